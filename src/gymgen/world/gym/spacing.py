"""Keeping the top of a barrier out of jumping range of everything that the player can get onto."""

import math
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from gymgen.world.geometry.solids import Point, Span
from gymgen.world.gym.site import Site
from gymgen.world.kit.placement import Placement

Direction = Literal["+x", "-x", "+z"]


class Landing(NamedTuple):
    """Somewhere to stand, other than the gym's floor."""

    x: Span
    z: Span
    y: float
    is_barred: bool = False  # Its label says that it cannot be reached.

    @classmethod
    def on(cls, placement: Placement, *, y: float | None = None, is_barred: bool = False) -> "Landing":
        (left, _, near), (right, top, far) = placement.bounds
        return cls((left, right), (near, far), top if y is None else y, is_barred)

    def moved(self, by: Point) -> "Landing":
        left, right = self.x
        near, far = self.z
        x, _, z = by
        return self._replace(x=(left + x, right + x), z=(near + z, far + z))


def leap(site: Site, *, start_y: float, end_y: float) -> float:
    """The distance past which no jump from one height lands at the other. Zero where it is too high at any."""
    never_m = site.cast.lead.bounded.gap_m("never", rise_m=site.grid.metres(end_y - start_y))
    return site.grid.counts(never_m) + 1 if never_m > 0 else 0


def _apart(a: Span, b: Span) -> float:
    return max(0, a[0] - b[1], b[0] - a[1])


def _shift(site: Site, moving: Landing, fixed: Landing, direction: Direction) -> float:
    start, end = (fixed, moving) if moving.is_barred else (moving, fixed)
    needed = leap(site, start_y=start.y, end_y=end.y)
    aside = _apart(moving.x, fixed.x) if direction == "+z" else _apart(moving.z, fixed.z)
    if aside >= needed:
        return 0
    ahead = {"+x": moving.x[0] - fixed.x[1], "-x": fixed.x[0] - moving.x[1], "+z": moving.z[0] - fixed.z[1]}
    return math.sqrt(needed**2 - aside**2) - ahead[direction]


def shift_clear(site: Site, moving: Iterable[Landing], fixed: Sequence[Landing], direction: Direction) -> int:
    """How much further `moving` must go for there to be no hop onto a barred landing, either way."""
    shifts = (_shift(site, a, b, direction) for a in moving for b in fixed if a.is_barred != b.is_barred)
    return site.grid.whole(max(0, max(shifts, default=0)))
