"""Ranking candidate grids for a character."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from gymgen.character.metrics.cast import Cast
from gymgen.character.metrics.fine_grid import snapped
from gymgen.character.metrics.snapping import TooCoarse
from gymgen.character.motion.tiers import ObstacleKind
from gymgen.core.errors import GymgenError
from gymgen.core.grid import is_base_2
from gymgen.core.units import CLASSIC, LENGTHS

# Candidates, in body heights. Finer is no longer a grid to block out on; coarser holds nothing.
FINEST = 1 / 40
COARSEST = 1 / 1.5
HELD = (
    *("gap_comfortable", "gap_challenging", "ledge_comfortable", "ledge_challenging", "step_comfortable"),
    *("door_width", "door_height", "corridor_width", "cover_half", "cover_full"),
)
BANDS: tuple[ObstacleKind, ...] = ("gap", "ledge", "step", "door")
# Points lost from 100.
DRIFT_COST = 200  # For sizes that move by their whole length, on average.
MISFIT_COST = 6  # For each size that falls back to the fine grid.
UNCERTAIN_COST = 8  # For each doubling of the number of multiples in an uncertain band.


@dataclass(frozen=True)
class Advice:
    text: str  # As it would be typed.
    is_base_2: bool
    score: float
    drift: float  # The mean share by which snapping moves a size.
    worst: tuple[str, float]
    misfits: tuple[str, ...]
    uncertain: dict[str, int]  # By kind: the multiples of the grid that no label holds for.


def _candidates(cast: Cast) -> dict[Fraction, str]:
    profile = cast.lead.profile
    unit = profile.unit if profile.unit in CLASSIC else "uu"
    doubles = {LENGTHS.get(unit, LENGTHS["cm"]) * 2**power: f"{2**power}{unit}" for power in range(12)}
    halves = {Fraction(2) ** power: f"{2.0**power:g}m" for power in range(-6, 5)}
    tens = {digit * Fraction(10) ** power: f"{digit * 10.0**power:g}m" for power in range(-3, 2) for digit in (1, 2, 5)}
    return {
        size: text for size, text in (doubles | halves | tens).items() if FINEST <= size / profile.height <= COARSEST
    }


def _advice(cast: Cast, size_m: Fraction, text: str) -> Advice:
    snap, rows = snapped(cast, size_m)
    grid = snap.grid
    drifts = {row.id: abs(row.value / row.raw - 1) for row in rows if row.id in HELD and row.value and row.raw}
    uncertain: dict[str, int] = {}
    for kind in BANDS if cast.jumpers else BANDS[2:]:
        band = cast.bounded.band(kind)
        multiples = range(grid.cell, grid.beyond(max(band.sure, band.never)), grid.cell)
        uncertain[kind] = sum(band.tier(grid.metres(counts)) == "uncertain" for counts in multiples)
    drift = sum(drifts.values()) / len(drifts)
    misfits = tuple(row.id for row in rows if row.on_fine_grid or row.is_left_out)
    cost = DRIFT_COST * drift + MISFIT_COST * len(misfits) + UNCERTAIN_COST * math.log2(1 + sum(uncertain.values()))
    worst = max(drifts.items(), key=lambda item: item[1])
    return Advice(text, is_base_2(size_m), max(0, 100 - cost), drift, worst, misfits, uncertain)


def ranked_grids(cast: Cast) -> list[Advice]:
    """Returns the usable grids, the best first. For a profile in metres, those in Unreal's units come last."""

    def usable() -> Iterator[Advice]:
        for size_m, text in sorted(_candidates(cast).items(), reverse=True):
            try:
                yield _advice(cast, size_m, text)
            except (TooCoarse, GymgenError):
                continue

    is_in_metres = cast.lead.profile.unit == "m"
    return sorted(usable(), key=lambda advice: (is_in_metres and not advice.text.endswith("m"), -advice.score))
