"""The keys that each of a plan's tables may have, with a function to read each.

Such a function takes the value as TOML gave it. It gives the value for a `Plan`, or raises `BadValue` with a fix.
"""

from collections.abc import Callable, Collection
from fractions import Fraction
from functools import partial
from typing import Any, get_args

from gymgen.character.profile.fields import Choice, Switch, key_of
from gymgen.core.errors import BadValue, quoted
from gymgen.core.units import Units, split
from gymgen.files.plans.names import room_id, room_name
from gymgen.world.plans.links.table import LINK_KINDS
from gymgen.world.plans.plan import COMPASS, FARTHEST_MODULES, HIGHEST_STOREY, Side

KeyReaders = dict[str, Callable[[object], Any]]  # The function that reads a value, by its key.

HALF_MODULE = Fraction(1, 2)
QUARTER_STOREY = Fraction(1, 4)
WHOLE_TURN_DEGREES = 360
MOST_BENDS = 32  # In one link's `via`. With more, a refusal is slow.
# What a message calls the multiples of each step.
_STEP_WORDS = {
    HALF_MODULE: "whole or half modules",
    QUARTER_STOREY: "whole, half or quarter storeys",
}


def _number(value: object, *, low: float, high: float, step: Fraction | None = None) -> Fraction:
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


def _storeys(value: object, *, low: float) -> int | Fraction:
    """A whole number is given as an `int`, which is far quicker to count with."""
    number = _number(value, low=low, high=HIGHEST_STOREY, step=QUARTER_STOREY)
    return number if number % 1 else int(number)


def _length(value: object) -> str:
    """Returns a length as it is written. It is read when the profile's unit is known."""
    split(value)
    return str(value).strip()


def _bends(value: object) -> tuple[tuple[float, float], ...]:
    if not isinstance(value, list) or not all(isinstance(each, list) for each in value):
        raise BadValue(f"{quoted(value)} is not a list of points", "write one such as [[4, 0], [4, 6.5]]")
    if len(value) > MOST_BENDS:
        raise BadValue(f"it has {len(value)} points, and the limit is {MOST_BENDS}", "put a room part of the way along")
    return tuple(map(_x_and_z, value))


def _degrees(value: object) -> float:
    """Returns an angle from 0 up to a whole turn."""
    return float(_number(value, low=-WHOLE_TURN_DEGREES, high=WHOLE_TURN_DEGREES) % WHOLE_TURN_DEGREES)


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


def _walls(value: object) -> bool | tuple[tuple[int, str], ...]:
    """Returns whether a room has walls, or else what stands on each side that is named, after that side's turns."""
    if value in ("railing", "low"):
        value = dict.fromkeys(COMPASS, value)
    if not isinstance(value, dict):
        return _switch(value)
    side_of = _one_of(get_args(Side))
    return tuple(sorted({COMPASS.index(_one_of(COMPASS)(key)): side_of(side) for key, side in value.items()}.items()))


def _spawn(value: object) -> bool | str:
    """Returns whether a room is the start, or else the name that it has among several, in plain letters."""
    try:
        return _switch(value)
    except BadValue:
        if isinstance(value, str):
            return room_id(room_name(value), taken=())
        raise


def _sizes(value: object) -> tuple[tuple[str, object], ...]:
    """Returns a piece's sizes as they are written. They are read when the profile's unit is known."""
    if not isinstance(value, dict) or any(isinstance(each, dict | list) for each in value.values()):
        raise BadValue(f"{quoted(value)} is not a table of sizes", 'write one such as { width = "2 m" }')
    return tuple(sorted({key_of(key): size for key, size in value.items()}.items()))


_tier = _one_of(("comfortable", "challenging", "impossible"))
ROOM_KEYS: KeyReaders = {
    "at": partial(_x_and_z, step=HALF_MODULE),
    "size": partial(_x_and_z, low=0.5, step=HALF_MODULE),
    "storey": partial(_storeys, low=-HIGHEST_STOREY),
    "floor": _length,
    "height": partial(_storeys, low=0.25),
    "roof": _switch,
    "walls": _walls,
    "spawn": _spawn,
    "inside": room_name,
    "gives": _name,
    "deadly": _switch,
    "goal": _switch,
}
LINK_KEYS: KeyReaders = {
    "from": room_name,
    "to": room_name,
    "by": _one_of(LINK_KINDS),
    "tier": _tier,
    "needs": _name,
    "otherwise": _tier,
    "width": lambda value: float(_number(value, low=0.5, high=FARTHEST_MODULES, step=HALF_MODULE)),
    "at": _x_and_z,
    "via": _bends,
}
PIECE_KEYS: KeyReaders = {
    "id": lambda value: _name(value).lower(),
    "room": room_name,
    "at": _x_and_z,
    "turn": _degrees,
    "size": _sizes,
    "up": lambda value: float(_number(value, low=0, high=HIGHEST_STOREY)),
}
