"""The keys of each of a plan's tables, and how each value is read."""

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

Keys = dict[str, Callable[[object], Any]]
HALF = Fraction(1, 2)
_STEP_WORDS = {HALF: "whole or half modules", 1: "whole storeys", 90: "quarter turns, in degrees"}


def _number(value: object, *, low: float, high: float, step: Fraction | int | None = None) -> Fraction:
    try:
        number, unit = split(value)
    except BadValue:
        raise BadValue(f"{quoted(value)} is not a number", "write one such as 2") from None
    if unit:
        raise BadValue(f"{quoted(value)} has a unit", "a plan is counted in modules and storeys: write a bare number")
    if not low <= number <= high:
        raise BadValue(f"{quoted(value)} is out of range", f"give a number from {low:g} to {high:g}")
    if step and number % step:
        fix = f"write {float(number // step * step):g} or {float((number // step + 1) * step):g}"
        raise BadValue(f"{quoted(value)} is not in {_STEP_WORDS[step]}", fix)
    return number


def _pair(value: object, *, low: float = -FARTHEST_MODULES, step: Fraction | None = None) -> tuple[float, float]:
    if not isinstance(value, list) or len(value) != 2:
        raise BadValue(f"{quoted(value)} is not two numbers", "write [x, z] in modules, such as [2, 1.5]")
    x, z = (float(_number(each, low=low, high=FARTHEST_MODULES, step=step)) for each in value)
    return x, z


def _switch(value: object) -> bool:
    return Switch().read(value, Units())


def _one_of(names: Collection[str]) -> Callable[[object], str]:
    return lambda value: Choice(tuple(names)).read(value, Units())


def _text(value: object) -> str:
    if not isinstance(value, str) or not value.strip() or not value.isprintable():
        raise BadValue(f"{quoted(value)} is not a name", "write it in quotes")
    return value.strip()


_tier = _one_of(("comfortable", "challenging", "impossible"))
ROOM_KEYS: Keys = {
    "at": partial(_pair, step=HALF),
    "size": partial(_pair, low=0.5, step=HALF),
    "storey": lambda value: int(_number(value, low=-HIGHEST_STOREY, high=HIGHEST_STOREY, step=1)),
    "height": lambda value: int(_number(value, low=1, high=HIGHEST_STOREY, step=1)),
    **dict.fromkeys(("roof", "walls", "spawn", "goal"), _switch),
}
LINK_KEYS: Keys = {
    "from": room_name,
    "to": room_name,
    "by": _one_of(LINK_KINDS),
    "tier": _tier,
    "needs": _text,
    "otherwise": _tier,
    "at": _pair,
}
PIECE_KEYS: Keys = {
    "id": lambda value: _text(value).lower(),
    "room": room_name,
    "at": _pair,
    "turn": lambda value: int(_number(value, low=-360, high=360, step=90)) // 90 % 4,
    "up": lambda value: float(_number(value, low=0, high=HIGHEST_STOREY)),
}
