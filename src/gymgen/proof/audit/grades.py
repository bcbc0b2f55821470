"""Tiers as numbers in order, so that arrays can hold them. The worse of two grades is the greater."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from gymgen.character.motion.tiers import TIERS, Band, Tier
from gymgen.proof.audit.arrays import Array, Flags

Grades = NDArray[np.int8]

# How far off a bound a size that was built right on it comes back from a mesh file. With less, such a size gets the
# wrong tier. With more, so does one that is really past the bound.
ROUNDING_M = 5e-4


class Grade(IntEnum):
    COMFORTABLE = 0
    CHALLENGING = 1
    UNCERTAIN = 2
    IMPOSSIBLE = 3

    @classmethod
    def of(cls, tier: Tier) -> "Grade":
        return _GRADE_OF_TIER[tier]

    @property
    def tier(self) -> Tier:
        return TIERS[self]


_GRADE_OF_TIER = dict(zip(TIERS, Grade, strict=True))


def is_sure(grades: Grades) -> Flags:
    """Returns which grades are comfortable or challenging."""
    return grades <= Grade.CHALLENGING.value  # numpy would widen the array to compare it with an enum.


def is_possible(grades: Grades) -> Flags:
    """Returns which grades are anything but impossible."""
    return grades <= Grade.UNCERTAIN.value


def graded(band: Band, sizes: Array, *, generous: Array | None = None, rounding: float = ROUNDING_M) -> Grades:
    """Returns the grade of each size, as `Band.tier` does for one.

    Where a size is known only roughly, `sizes` has the hard end of its range and `generous` the easy end. It is then
    impossible only if the easy end is.
    """
    if generous is None:
        generous = sizes
    is_past, margin = (np.less, -rounding) if band.is_opening else (np.greater, rounding)
    if_hard = is_past(sizes, band.comfortable + margin) * np.int8(Grade.CHALLENGING)
    if_not_sure = is_past(sizes, band.sure + margin) * np.int8(Grade.UNCERTAIN)
    if_never = is_past(generous, band.never + margin) * np.int8(Grade.IMPOSSIBLE)
    return np.asarray(np.maximum(np.maximum(if_hard, if_not_sure), if_never))
