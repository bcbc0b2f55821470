"""Takes the columns, and says which of their open spaces share their air.

The open space over each span is joined to each that it overlaps in the next column. All that has no ceiling, or no
floor, is the outside.
"""

import numpy as np

from gymgen.proof.audit.arrays import components
from gymgen.proof.audit.surface.columns import SIDES, VOID, Columns
from gymgen.proof.envelope import FLAT_M
from gymgen.world.geometry.mesh import Ints

# The lowest slit that joins two spaces, in body heights. Too low, and a seam opens a sealed level. Too high, and a
# window does not.
SLIT_HEIGHTS = 0.1


def air_spaces(columns: Columns, *, body_height_m: float) -> Ints:
    """Returns a number for each span, shared by those whose open spaces are joined. That of VOID is the outside's."""
    slit_m = SLIT_HEIGHTS * body_height_m
    is_roofed = np.isfinite(columns.ceiling_y)
    roofed = np.flatnonzero(is_roofed & (columns.headroom_m(slice(None)) >= slit_m))
    floor_y = columns.top_y[roofed]
    ceiling_y = columns.ceiling_y[roofed]
    outdoors = np.flatnonzero(~is_roofed)
    sources = [outdoors]
    targets = [np.full(len(outdoors), VOID)]
    for x, z in SIDES.tolist():
        beside = columns.lowest_in(columns.x[roofed] + x, columns.z[roofed] + z)
        # A space that lies between these two heights has a ceiling of its own, and so finds this one.
        for y in (floor_y + FLAT_M, ceiling_y - FLAT_M):
            space = columns.space_in(beside, y)
            is_joined = np.minimum(ceiling_y, space.ceiling_y) - np.maximum(floor_y, space.floor_y) >= slit_m
            sources.append(roofed[is_joined])
            targets.append(space.span[is_joined])
    return components(len(columns), np.concatenate(sources), np.concatenate(targets))
