"""The vocabulary of labels: an obstacle, the band of sizes that decides it, and the verdict."""

import math
from collections.abc import Iterable
from typing import Literal, NamedTuple, get_args

from gymgen.core.units import Kind

Tier = Literal["comfortable", "challenging", "uncertain", "impossible"]
TIERS: tuple[Tier, ...] = get_args(Tier)
PASSABLE: tuple[Tier, ...] = ("comfortable", "challenging")
MEANINGS = dict(zip(TIERS, ("easy at a run", "hard but sure", "do not build", "never possible"), strict=True))
ObstacleKind = Literal["gap", "ledge", "step", "slope", "stairs", "door", "corridor", "ceiling", "headroom", "chimney"]
OPENINGS = ("door", "corridor", "ceiling")  # The kinds of which a smaller one is harder.
Bound = Literal["comfortable", "sure", "never"]  # The fields of a `Band`.
BOUNDS: tuple[Bound, ...] = get_args(Bound)
EPSILON = 1e-7  # Sizes that were snapped onto a bound must not fall off it by float error.

_WALKED_UP = ("step", "slope", "stairs")  # Their tiers are about walking. A jump may still get past.


def tier_words(kind: str, tier: Tier) -> str:
    """Returns a tier as a label says it of that kind of obstacle."""
    return "impossible on foot" if tier == "impossible" and kind in _WALKED_UP else tier


def needs_words(needs: Iterable[str]) -> str:
    """Returns what a move takes as a label says it, such as "sprint + air jump"."""
    return " + ".join(needs).replace("_", " ")


def measure_of(kind: str) -> Kind:
    return "angle" if kind == "slope" else "length"


class Obstacle(NamedTuple):
    kind: ObstacleKind
    size: float  # Metres; degrees for a slope.
    rise_m: float = 0  # A gap's landing above its take-off, or a chimney's height.
    span_m: float = 0  # The gap under a `headroom` ceiling, or the tread of `stairs`.
    ramped: bool = False  # Stairs that collide as a ramp.
    using: tuple[str, ...] = ()  # The abilities that it is there to try, even if a plain jump would do.

    @property
    def measure(self) -> Kind:
        return measure_of(self.kind)

    @property
    def ceiling_m(self) -> float:
        """Over a gap."""
        return self.size if self.kind == "headroom" else math.inf

    @property
    def jump(self) -> bool:
        return self.kind in ("gap", "ledge", "headroom", "chimney")


class Verdict(NamedTuple):
    tier: Tier
    speed_mps: float
    needs: tuple[str, ...] = ()
    measured: bool = False  # The tier rests on the designer's playtest, not on the bounds.
    by_controller: bool = False  # It holds in the controller that the profile names, and may not in another.

    @property
    def passable(self) -> bool:
        return self.tier in PASSABLE


class Band(NamedTuple):
    """Where the tiers change along one dimension. An opening gets harder as it shrinks; all else, as it grows."""

    comfortable: float
    sure: float
    never: float
    is_opening: bool = False

    def tier(self, size: float) -> Tier:
        sign = -1 if self.is_opening else 1
        if sign * (size - self.never) > EPSILON:
            return "impossible"
        if sign * (size - self.sure) > EPSILON:
            return "uncertain"
        return "challenging" if sign * (size - self.comfortable) > EPSILON else "comfortable"
