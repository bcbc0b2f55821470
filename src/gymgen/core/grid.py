"""The snap grid: the only place where a length is rounded.

Geometry is kept as whole counts of the fine grid, so that nothing drifts. Each rounding names its direction.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from gymgen.core.units import LENGTHS

# Ratios are rounded to this many decimals first: 0.35 / 0.05 is 6.999..., and must count as 7.
RATIO_DECIMALS = 6
# Fine counts to a cell. Past the usual most, only to hold a typed size: half a millimetre on a grid of a metre.
USUAL_MOST_CELL = 16
MOST_CELL = 2000


def _is_power_of_two(value: Fraction) -> bool:
    return (value.numerator * value.denominator).bit_count() == 1


def is_base_2(size_m: Fraction) -> bool:
    return any(_is_power_of_two(size_m / LENGTHS[unit]) for unit in ("m", "cm", "in", "ut"))


def subdivisions(size_m: Fraction) -> tuple[int, ...]:
    """The ways to cut a cell, coarsest first. All are even, so that an opening can be centred in a wall."""
    return (2, 4, 8, 16) if is_base_2(size_m) else (2, 4, 10, 16)


class _MetresByCounts(dict[float, float]):
    """A build has few distinct coordinates, and rounding to decimals is slow."""

    def __init__(self, fine_m: float) -> None:
        self.fine_m = fine_m

    def __missing__(self, counts: float) -> float:
        return self.setdefault(counts, round(float(counts) * self.fine_m, 9) + 0.0)


@dataclass(frozen=True)
class Grid:
    size_m: Fraction
    cell: int  # Fine counts in one cell of the user's grid.

    @cached_property
    def fine_m(self) -> float:
        return float(self.size_m / self.cell)

    @cached_property
    def metres(self) -> Callable[[float], float]:
        """Of a number of counts."""
        return _MetresByCounts(self.fine_m).__getitem__

    def point_m(self, point: tuple[float, float, float]) -> tuple[float, float, float]:
        x, y, z = point
        return self.metres(x), self.metres(y), self.metres(z)

    def counts(self, length_m: float) -> float:
        return round(length_m / self.fine_m, RATIO_DECIMALS)

    def _steps(self, length_m: float, step: int | None) -> tuple[float, int]:
        step = step or self.cell
        return round(length_m / (self.fine_m * step), RATIO_DECIMALS), step

    def at_most(self, length_m: float, step: int | None = None) -> int:
        """For what the player must overcome. `step` is in fine counts, and defaults to one cell."""
        ratio, step = self._steps(length_m, step)
        return math.floor(ratio) * step

    def at_least(self, length_m: float, step: int | None = None) -> int:
        """For what the player must fit through."""
        ratio, step = self._steps(length_m, step)
        return math.ceil(ratio) * step

    def beyond(self, length_m: float, step: int | None = None) -> int:
        """For barriers: strictly more."""
        return self.at_most(length_m, step) + (step or self.cell)

    def below(self, length_m: float, step: int | None = None) -> int:
        """For openings that must stop the player: strictly less."""
        return self.at_least(length_m, step) - (step or self.cell)

    def nearest(self, length_m: float, step: int | None = None) -> int:
        """For rulers and trim, where no tier depends on the direction."""
        ratio, step = self._steps(length_m, step)
        return max(1, math.floor(ratio + 0.5)) * step

    def holds(self, length_m: float, step: int | None = None) -> bool:
        return self.at_most(length_m, step) == self.at_least(length_m, step)

    def whole(self, counts: float, cells: int = 1) -> int:
        """`counts`, rounded up to a multiple of `cells` cells."""
        return self.at_least(counts * self.fine_m, cells * self.cell)

    def middle(self, counts: int) -> int:
        """The grid line at the middle of a span, or the last one before it."""
        return counts // (2 * self.cell) * self.cell
