"""Putting a size on the user's grid; or on halves, quarters or the fine grid, where that would change it too much."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from gymgen.character.metrics.metric import Metric
from gymgen.character.motion.tiers import Band, Tier
from gymgen.core.grid import Grid

# How far from its ideal a size may be snapped, as a ratio, before a finer step is tried.
BLOAT = 1.3
SHRINK: dict[Tier, float] = {"comfortable": 0.7, "challenging": 0.8}
MOST_OVERSHOOT = 1.5  # An opening that even the finest step makes this much too large no longer reads as what it is.
GROUP = "Design sizes"
TYPED = "typed in [kit]"


class TooCoarse(Exception):
    """Not even the fine grid holds this size."""

    def __init__(self, id: str, *, is_typed: bool = False) -> None:
        super().__init__(id)
        self.id = id
        self.is_typed = is_typed


@dataclass
class Snapper:
    """Collects the design sizes on one grid. Each method records a metric and returns it in fine counts.

    A size that is typed is recorded as typed, whatever the rule would give.
    """

    grid: Grid
    typed: Mapping[str, float] = field(default_factory=dict)
    is_last_resort: bool = False  # No finer grid is left to try, so a size that can be done without is left out.
    detail: int = 1  # The finest step for a size that is not typed, on a grid that was made finer for one that is.
    rows: dict[str, Metric] = field(default_factory=dict)

    def __getitem__(self, id: str) -> int:
        """A recorded length, or 0 for one that does not apply."""
        return round(self.grid.counts(self.rows[id].value or 0))

    def fixed(self, id: str) -> int | None:
        return round(self.grid.counts(self.typed[id])) if id in self.typed else None

    def steps(self, finest: int) -> list[int]:
        """Cells, halves and quarters, and then `finest`."""
        parts = (self.grid.cell // count for count in (1, 2, 4) if self.grid.cell % count == 0)
        return list(dict.fromkeys([*(part for part in parts if part % finest == 0 or part == self.grid.cell), finest]))

    def record(self, id: str, counts: int, raw_m: float | None, rule: str, *, wants_grid: bool = True) -> int:
        if typed := self.fixed(id):
            self.rows[id] = Metric(id, GROUP, self.grid.metres(typed), raw_m, TYPED)
            return typed
        is_off = wants_grid and counts % self.grid.cell != 0
        self.rows[id] = Metric(id, GROUP, self.grid.metres(counts), raw_m, rule, on_fine_grid=is_off)
        return counts

    def refit(self, id: str, counts: int, why: str) -> None:
        """Changes a size that was not typed, to suit another."""
        self.rows[id] = replace(self.rows[id], value=self.grid.metres(counts), rule=why, on_fine_grid=False)

    def regroup(self, id: str, group: str) -> None:
        self.rows[id] = replace(self.rows[id], group=group)

    def absent(self, id: str, reason: str, *, is_left_out: bool = False) -> None:
        if id in self.typed:
            self.record(id, 0, None, TYPED)
        else:
            self.rows[id] = Metric(id, GROUP, None, None, reason, is_left_out=is_left_out)

    def angle(self, id: str, degrees: float | None, rule: str) -> None:
        self.rows[id] = Metric(
            id, GROUP, self.typed.get(id, degrees), degrees, TYPED if id in self.typed else rule, "angle"
        )

    def _coarsest(
        self, id: str, options: list[int], *, is_legal: Callable[[float], bool], is_near: Callable[[float], bool]
    ) -> int:
        """The first that is near its ideal; or else the last that is legal, which is the nearest."""
        legal = [counts for counts in options if counts > 0 and is_legal(self.grid.metres(counts))]
        if not legal and id not in self.typed:
            raise TooCoarse(id)
        return next((counts for counts in legal if is_near(self.grid.metres(counts))), legal[-1] if legal else 0)

    def at_least(self, id: str, raw_m: float, rule: str, *, most_m: float | None = None) -> int:
        limit_m = most_m or MOST_OVERSHOOT * raw_m
        # An even count, so that an opening can be centred.
        options = [self.grid.at_least(raw_m, step) for step in self.steps(2 * self.detail)]
        counts = self._coarsest(id, options, is_legal=lambda m: m <= limit_m, is_near=lambda m: m <= BLOAT * raw_m)
        return self.record(id, counts, raw_m, f"{rule}, rounded up")

    def barrier(self, id: str, band: Band, rule: str, *, wants_grid: bool = True) -> int:
        """0, where there is none."""
        if math.isinf(band.never):
            self.absent(id, "one wall can be climbed without end")
            return self[id]
        steps = self.steps(self.detail) if wants_grid else [self.detail]
        limit_m = MOST_OVERSHOOT * band.never + self.grid.metres(self.detail)
        options = [self.grid.beyond(band.never, step) for step in steps]
        counts = self._coarsest(id, options, is_legal=lambda m: m <= limit_m, is_near=lambda m: m <= BLOAT * band.never)
        return self.record(id, counts, band.never, rule, wants_grid=wants_grid)

    def passable(
        self,
        id: str,
        band: Band,
        tier: Tier,
        rule: str,
        *,
        wants_grid: bool = True,
        within_m: tuple[float, float] | None = None,
    ) -> int:
        """A size near the tier's bound that is still in the tier after snapping; and `within_m`, if it can be."""
        raw_m = band.comfortable if tier == "comfortable" else band.sure
        least_m, most_m = within_m or (0, raw_m)
        steps = self.steps(self.detail) if wants_grid else [self.detail]
        options = [self.grid.at_most(min(raw_m, most_m), step) for step in steps]
        options = options if any(options) else [self.grid.at_most(raw_m, self.detail)]
        counts = self._coarsest(
            id,
            options,
            is_legal=lambda m: band.tier(m) == tier,
            is_near=lambda m: m >= max(SHRINK[tier] * raw_m, least_m) - 1e-9,
        )
        return self.record(id, counts, raw_m, f"{rule}, rounded down", wants_grid=wants_grid)


def tier_size(grid: Grid, band: Band, tier: Tier, *, detail: int = 1) -> int | None:
    """A size in `tier` for a trial that is not a design size, or None where the grid or the band has none."""
    try:
        snap = Snapper(grid, detail=detail)
        return (snap.barrier(tier, band, "") if tier == "impossible" else snap.passable(tier, band, tier, "")) or None
    except TooCoarse:
        return None
