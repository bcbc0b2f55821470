"""Sizes that let exactly one member of a cast through."""

from collections.abc import Iterator
from typing import NamedTuple

from gymgen.character.metrics.cast import Cast
from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Band, Obstacle, ObstacleKind
from gymgen.core.grid import Grid

KINDS: tuple[ObstacleKind, ...] = ("gap", "ledge", "step", "door", "ceiling")


class Gate(NamedTuple):
    kind: ObstacleKind
    name: str
    low_m: float  # Every size between these two is sure for `name`, and impossible for all the others.
    high_m: float
    size: int  # The one of them to build: on the grid if possible, and with room on both sides.


def _band(mover: Mover, kind: ObstacleKind) -> Band:
    return (kind == "ceiling" and mover.crouch_band) or mover.band(kind)


def gates(cast: Cast, grid: Grid) -> Iterator[Gate]:
    for kind in () if cast.is_solo else KINDS:
        for mover in cast:
            own = _band(mover, kind)
            others = [_band(other, kind).never for other in cast if other is not mover]
            low_m, high_m = (own.sure, min(others)) if own.is_opening else (max(others), own.sure)
            if low_m >= high_m + grid.fine_m:
                continue
            for size in (grid.nearest((low_m + high_m) / 2, step) for step in (grid.cell, 1)):
                verdicts = zip(cast, cast.judge(Obstacle(kind, grid.metres(size))), strict=True)
                if all(each.passable if who is mover else each.tier == "impossible" for who, each in verdicts):
                    yield Gate(kind, mover.profile.name, low_m, high_m, size)
                    break
