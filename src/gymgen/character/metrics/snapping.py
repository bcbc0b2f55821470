"""Putting a raw size on the user's grid, or on the fine grid where the user's is too coarse to hold it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from gymgen.character.metrics.metric import Metric
from gymgen.character.motion.tiers import Band, Tier
from gymgen.core.grid import Grid

MOST_OVERSHOOT = 1.5  # An opening that the grid makes this much too large no longer reads as what it is.
GROUP = "Design sizes"


class TooCoarse(Exception):
    """Not even the fine grid holds this size."""

    def __init__(self, id: str, *, is_typed: bool = False) -> None:
        super().__init__(id)
        self.id, self.is_typed = id, is_typed


@dataclass
class Snapper:
    """Collects the design sizes on one grid. Each method records a metric and returns it in fine counts."""

    grid: Grid
    is_last_resort: bool = False  # No finer grid is left to try, so a size that can be done without is left out.
    rows: list[Metric] = field(default_factory=list)

    def record(self, id: str, counts: int, raw_m: float, rule: str, *, wants_grid: bool = True) -> int:
        is_off = wants_grid and counts % self.grid.cell != 0
        self.rows.append(Metric(id, GROUP, self.grid.metres(counts), raw_m, rule, on_fine_grid=is_off))
        return counts

    def absent(self, id: str, reason: str) -> None:
        self.rows.append(Metric(id, GROUP, None, None, reason))

    def leave_out(self, id: str) -> None:
        self.rows.append(Metric(id, GROUP, None, None, "the fine grid has no line in this tier", is_left_out=True))

    def angle(self, id: str, degrees: float | None, rule: str) -> None:
        self.rows.append(Metric(id, GROUP, degrees, degrees, rule, "angle"))

    def _first(self, id: str, steps: Iterable[int], snap: Callable[[int], int], holds: Callable[[float], bool]) -> int:
        for step in steps:
            if (counts := snap(step)) > 0 and holds(self.grid.metres(counts)):
                return counts
        raise TooCoarse(id)

    def at_least(self, id: str, raw_m: float, rule: str, *, most_m: float | None = None) -> int:
        limit_m = most_m or MOST_OVERSHOOT * raw_m
        steps = (self.grid.cell, 2)  # An even count, so that an opening can be centred.
        counts = self._first(id, steps, lambda step: self.grid.at_least(raw_m, step), lambda m: m <= limit_m)
        return self.record(id, counts, raw_m, f"{rule}, rounded up")

    def in_tier(self, id: str, band: Band, tier: Tier, rule: str, *, wants_grid: bool = True) -> int:
        """The size nearest to the tier's bound that is still in the tier after snapping."""
        steps = (self.grid.cell, 1) if wants_grid else (1,)
        if tier == "impossible":
            raw_m, limit_m = band.never, MOST_OVERSHOOT * band.never + self.grid.fine_m
            counts = self._first(id, steps, lambda step: self.grid.beyond(raw_m, step), lambda m: m <= limit_m)
        else:
            raw_m, rule = band.comfortable if tier == "comfortable" else band.sure, f"{rule}, rounded down"
            counts = self._first(id, steps, lambda step: self.grid.at_most(raw_m, step), lambda m: band.tier(m) == tier)
        return self.record(id, counts, raw_m, rule, wants_grid=wants_grid)


def tier_size(grid: Grid, band: Band, tier: Tier) -> int | None:
    """A size in `tier` for a trial that is not a design size, or None where the grid or the band has none."""
    try:
        return Snapper(grid).in_tier(tier, band, tier, "")
    except TooCoarse:
        return None
