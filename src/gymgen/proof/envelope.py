"""A character's range, for many rises at once."""

import math
from dataclasses import dataclass

import numpy as np

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Bound
from gymgen.world.geometry.mesh import Floats

FLAT_M = 0.01  # Floors that differ by less are one floor.
ENVELOPE_SAMPLES = 64


@dataclass(frozen=True)
class Envelope:
    """How far the character gets at each rise. It is for choosing what to measure, and never decides a tier."""

    rises_m: Floats  # Descending.
    gaps_m: Floats

    @classmethod
    def of(cls, mover: Mover, bound: Bound, *, deepest_m: float) -> "Envelope":
        top_m = getattr(mover.band("ledge"), bound)
        rises_m = top_m - 1e-6 - np.linspace(0, math.sqrt(top_m + deepest_m + 1), ENVELOPE_SAMPLES) ** 2
        gaps_m = [max(0, mover.gap_m(bound, rise_m=rise_m)) for rise_m in rises_m.tolist()]
        # Each rise gets the range of the next one down, so that the line between two samples is never short.
        return cls(rises_m, np.maximum.accumulate([*gaps_m[1:], gaps_m[-1]]) + np.arange(len(gaps_m)) * 1e-9)

    def gap_m(self, rise_m: Floats | float) -> Floats:
        return np.asarray(np.interp(-np.asarray(rise_m), -self.rises_m - FLAT_M, self.gaps_m, left=-np.inf))

    def rise_m(self, gap_m: Floats) -> Floats:
        return np.interp(gap_m, self.gaps_m, self.rises_m + FLAT_M, right=-np.inf)
