"""Tiers as numbers in order, so that arrays can hold them. The worse of two is the greater."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from gymgen.character.motion.tiers import TIERS, Band, Tier
from gymgen.proof.audit.arrays import Array

Grades = NDArray[np.int8]
# A size that was built right on a bound comes back from a mesh file up to this far off it.
ROUNDING_M = 5e-4


class Grade(IntEnum):
    COMFORTABLE = 0
    CHALLENGING = 1
    UNCERTAIN = 2
    IMPOSSIBLE = 3

    @classmethod
    def of(cls, tier: Tier) -> "Grade":
        return cls(TIERS.index(tier))

    @property
    def tier(self) -> Tier:
        return TIERS[self]


def is_sure(grades: Grades) -> NDArray[np.bool_]:
    return grades <= Grade.CHALLENGING.value  # numpy would widen the array to compare it with an enum.


def is_possible(grades: Grades) -> NDArray[np.bool_]:
    return grades <= Grade.UNCERTAIN.value


def graded(band: Band, sizes: Array, *, generous: Array | None = None, rounding: float = ROUNDING_M) -> Grades:
    """As `Band.tier`. Where sizes are known only roughly, `generous` has the other end of their range."""
    sign = -1 if band.is_opening else 1
    grades = (sign * sizes > sign * band.comfortable + rounding).astype(np.int8)
    grades[sign * sizes > sign * band.sure + rounding] = Grade.UNCERTAIN
    grades[sign * (sizes if generous is None else generous) > sign * band.never + rounding] = Grade.IMPOSSIBLE
    return grades
