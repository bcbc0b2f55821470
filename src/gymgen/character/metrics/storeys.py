"""Choosing a storey and its risers together, so that equal risers on the fine grid divide it exactly."""

import math
from collections.abc import Iterator

from gymgen.core.grid import Grid

STEP_COUNTS = range(4, 161)
# What a choice costs, on the scale of the natural logarithm of how far the riser is from ideal.
EXTRA_HEIGHT_COST = 2.0  # For a storey twice as high as it needs to be.
UNEVEN_HALVES_COST = 0.4
TALLEST_FOR_A_RISER = 4 / 3


def _cost(storey: int, steps: int, *, grid: Grid, lowest: int, ideal_riser: float) -> float:
    has_even_halves = steps % 2 == 0 and storey % (2 * grid.cell) == 0
    return (
        abs(math.log(storey / steps / ideal_riser))
        + EXTRA_HEIGHT_COST * (storey / lowest - 1)
        + (0 if has_even_halves else UNEVEN_HALVES_COST)
    )


def _candidates(grid: Grid, lowest: int, is_fixed: bool, step: int) -> Iterator[tuple[int, int]]:
    for steps in STEP_COUNTS:
        if is_fixed:
            yield from [] if lowest % steps else [(lowest, steps)]
            continue
        for cells in (1, 2):
            unit = math.lcm(steps * step, cells * grid.cell)
            yield math.ceil(lowest / unit) * unit, steps


def storey_and_riser(
    grid: Grid, *, lowest: int, is_fixed: bool, ideal_riser: float, riser_limit: int, step: int
) -> tuple[int, int] | None:
    """The riser is a multiple of `step`."""
    legal = [
        (storey, steps) for storey, steps in _candidates(grid, lowest, is_fixed, step) if storey <= steps * riser_limit
    ]
    if not legal:
        return None
    storey, steps = min(legal, key=lambda pair: _cost(*pair, grid=grid, lowest=lowest, ideal_riser=ideal_riser))
    return storey, storey // steps


def storey_of_risers(grid: Grid, *, lowest: int, riser: int) -> int:
    """A storey of whole risers: with even halves and on the grid, where those cost little height."""
    units = (math.lcm(2 * riser, grid.cell), math.lcm(riser, grid.cell), 2 * riser)
    storeys = [math.ceil(lowest / unit) * unit for unit in units]
    return next((storey for storey in storeys if storey <= TALLEST_FOR_A_RISER * lowest), storeys[-1])
