"""Which floors are sealed off from a level that has no opening to the sky.

Such a level has roofs, lofts and gaps between its walls, which no player will ever see. They are told apart by their
air.
"""

import numpy as np

from gymgen.proof.audit.arrays import Flags
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.surface.columns import VOID


def outside_of_sealed_level(reach: Reach) -> Flags:
    """Returns, by patch, which floors share no air with any that is reached, if those share none with the outside."""
    columns = reach.columns
    middles = reach.patches.middles
    reached = middles[reach.has_route]
    if len(reached) and np.isfinite(columns.ceiling_y[reached]).all():
        air = reach.survey.air
        if air[VOID] not in air[reached]:
            return ~np.isin(air[middles], air[reached])
    return np.zeros(len(middles), bool)
