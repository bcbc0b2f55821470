"""How far a character can jump at each rise, as a table that answers for whole arrays at once.

`Mover.gap_m` is exact, but takes one rise at a time. An envelope samples it, and interpolates so as to err long. So it
is for choosing what to measure, and never decides a tier.
"""

import math
from dataclasses import dataclass

import numpy as np

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Bound
from gymgen.world.geometry.mesh import Floats

# Floors that differ in height by less are one floor. Too low, and seams between meshes are steps. Too high, and real
# steps vanish.
FLAT_M = 0.01
# Rises in the table. With fewer it errs longer, so more jumps are measured in vain. Each costs a call to `Mover`.
ENVELOPE_SAMPLES = 64
UNDER_THE_TOP_M = 1e-6  # Where the first sample is, since float error may put the highest rise itself out of reach.
GAP_INCREMENT_M = 1e-9  # Added from each sample to the next, since `np.interp` needs gaps that strictly grow.


@dataclass(frozen=True)
class Envelope:
    rises_m: Floats  # Of the landing over the take-off, descending.
    gaps_m: Floats  # The widest gap at each rise, ascending.

    @classmethod
    def of(cls, mover: Mover, bound: Bound, *, deepest_m: float) -> "Envelope":
        """Returns the envelope of one of a character's bounds, from its highest ledge to a fall of `deepest_m`."""
        top_m = getattr(mover.band("ledge"), bound)
        # The gap grows as the root of the fall, so samples at squares are evenly spaced in gap.
        falls_m = np.linspace(0, math.sqrt(top_m + deepest_m + 1), ENVELOPE_SAMPLES) ** 2
        rises_m = top_m - UNDER_THE_TOP_M - falls_m
        exact_m = np.array([mover.gap_m(bound, rise_m=rise_m) for rise_m in rises_m.tolist()])
        # A level gap that the designer measured may be wider than is estimated at any rise near it.
        exact_m = np.maximum(exact_m, np.where(rises_m <= 0, max(0, mover.gap_m(bound)), 0))
        # Each rise gets the gap of the next one down, so that the line between two samples is never short.
        generous_m = np.maximum.accumulate([*exact_m[1:], exact_m[-1]])
        return cls(rises_m, generous_m + np.arange(len(exact_m)) * GAP_INCREMENT_M)

    @property
    def widest_gap_m(self) -> float:
        """The gap at the deepest fall."""
        return float(self.gaps_m[-1])

    def gap_m(self, rise_m: Floats | float) -> Floats:
        """Returns the widest gap at each rise, or minus infinity where the rise is out of reach."""
        return np.asarray(np.interp(-np.asarray(rise_m), -self.rises_m - FLAT_M, self.gaps_m, left=-np.inf))

    def rise_m(self, gap_m: Floats) -> Floats:
        """Returns the highest rise at each gap, or minus infinity where the gap is out of reach."""
        return np.interp(gap_m, self.gaps_m, self.rises_m + FLAT_M, right=-np.inf)
