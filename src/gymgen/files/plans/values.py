"""The keys that each of a plan's tables may have, with a function to read each.

Such a function takes the value as TOML gave it. It gives the value for a `Plan`, or raises `BadValue` with a fix.
"""

from collections.abc import Callable, Collection
from fractions import Fraction
from functools import partial
from typing import Any

from gymgen.character.profile.fields import Choice, Switch
from gymgen.core.errors import BadValue, quoted
from gymgen.core.units import Units, split
from gymgen.files.plans.names import room_name
from gymgen.world.plans.links.table import LINK_KINDS
from gymgen.world.plans.plan import FARTHEST_MODULES, HIGHEST_STOREY

KeyReaders = dict[str, Callable[[object], Any]]  # The function that reads a value, by its key.

HALF_MODULE = Fraction(1, 2)
QUARTER_TURN_DEGREES = 90
WHOLE_TURN_DEGREES = 360
# What a message calls the multiples of each step.
_STEP_WORDS = {
    HALF_MODULE: "whole or half modules",
    1: "whole storeys",
    QUARTER_TURN_DEGREES: "quarter turns, in degrees",
}


def _number(value: object, *, low: float, high: float, step: Fraction | int | None = None) -> Fraction:
    """Returns a number that has no unit, is from `low` to `high`, and is a multiple of `step` if that is given."""
    try:
        number, unit = split(value)
    except BadValue:
        raise BadValue(f"{quoted(value)} is not a number", "write one such as 2") from None
    if unit:
        raise BadValue(f"{quoted(value)} has a unit", "a plan is counted in modules and storeys: write a bare number")
    if not low <= number <= high:
        raise BadValue(f"{quoted(value)} is out of range", f"give a number from {low:g} to {high:g}")
    if step and number % step:
        next_below = number // step * step
        fix = f"write {float(next_below):g} or {float(next_below + step):g}"
        raise BadValue(f"{quoted(value)} is not in {_STEP_WORDS[step]}", fix)
    return number


def _x_and_z(value: object, *, low: float = -FARTHEST_MODULES, step: Fraction | None = None) -> tuple[float, float]:
    """Returns the x and the z, in modules, of a list of two numbers."""
    if not isinstance(value, list) or len(value) != 2:
        raise BadValue(f"{quoted(value)} is not two numbers", "write [x, z] in modules, such as [2, 1.5]")
    x, z = (float(_number(each, low=low, high=FARTHEST_MODULES, step=step)) for each in value)
    return x, z


def _whole_storeys(value: object, *, low: int) -> int:
    return int(_number(value, low=low, high=HIGHEST_STOREY, step=1))


def _quarter_turns(value: object) -> int:
    """Returns an angle in degrees as quarter turns, from 0 to 3."""
    degrees = _number(value, low=-WHOLE_TURN_DEGREES, high=WHOLE_TURN_DEGREES, step=QUARTER_TURN_DEGREES)
    return int(degrees) % WHOLE_TURN_DEGREES // QUARTER_TURN_DEGREES


def _switch(value: object) -> bool:
    return Switch().read(value, Units())


def _one_of(names: Collection[str]) -> Callable[[object], str]:
    """Returns a function that reads one of the names."""
    return lambda value: Choice(tuple(names)).read(value, Units())


def _name(value: object) -> str:
    """Returns the name of an ability or a piece. Whether there is such a thing is checked when the plan is laid out."""
    if not isinstance(value, str) or not value.strip() or not value.isprintable():
        raise BadValue(f"{quoted(value)} is not a name", "write it in quotes")
    return value.strip()


_tier = _one_of(("comfortable", "challenging", "impossible"))
ROOM_KEYS: KeyReaders = {
    "at": partial(_x_and_z, step=HALF_MODULE),
    "size": partial(_x_and_z, low=0.5, step=HALF_MODULE),
    "storey": partial(_whole_storeys, low=-HIGHEST_STOREY),
    "height": partial(_whole_storeys, low=1),
    "roof": _switch,
    "walls": _switch,
    "spawn": _switch,
    "goal": _switch,
}
LINK_KEYS: KeyReaders = {
    "from": room_name,
    "to": room_name,
    "by": _one_of(LINK_KINDS),
    "tier": _tier,
    "needs": _name,
    "otherwise": _tier,
    "at": _x_and_z,
}
PIECE_KEYS: KeyReaders = {
    "id": lambda value: _name(value).lower(),
    "room": room_name,
    "at": _x_and_z,
    "turn": _quarter_turns,
    "up": lambda value: float(_number(value, low=0, high=HIGHEST_STOREY)),
}
