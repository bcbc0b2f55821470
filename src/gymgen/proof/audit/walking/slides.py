"""Where a body comes to rest that is put on a slope too steep to stand on."""

import math

import numpy as np

from gymgen.proof.audit.arrays import Array
from gymgen.proof.audit.grades import Grade, is_possible
from gymgen.proof.audit.surface.columns import AROUND, VOID, Columns
from gymgen.proof.audit.surface.faces import NO_FLOOR
from gymgen.proof.audit.walking.body import Body
from gymgen.proof.audit.walking.ground import Ground
from gymgen.proof.audit.walking.patches import NOWHERE, Patches, spread
from gymgen.proof.envelope import FLAT_M
from gymgen.world.geometry.mesh import Ints

LONGEST_SLIDE_BITS = 12  # Of cells.
FOOT_RADII = 3  # How far from the foot of a slope the body may stop, since it cannot stand right against it.


def _downhill(columns: Columns, ground: Ground, steep: Ints) -> Array:
    """The next span of each. It keeps to the slope while that goes on, and only then falls off an edge."""
    onward = steep.copy()
    best = np.zeros(len(steep))
    for side in AROUND:
        other = columns.beside(steep, side, 0).span
        drop_m = (columns.top[steep] - columns.top[other]) / math.hypot(*side)
        is_lower = (other != VOID) & (drop_m > FLAT_M)
        is_on_it = (columns.gradient[other] < NO_FLOOR) & (drop_m <= 2 * columns.gradient[steep] * columns.cell_m)
        is_on_it &= is_possible(ground.overhead[other])
        score = np.where(is_lower, np.where(is_on_it, 1 + drop_m, 0.5 * (columns.gradient[other] < NO_FLOOR)), 0)
        onward = np.where(score > best, other, onward)
        best = np.maximum(score, best)
    return onward


def rests_of(columns: Columns, ground: Ground, patches: Patches, body: Body) -> Array:
    is_floor = is_possible(ground.footing)
    steep = np.flatnonzero(~is_floor & (columns.gradient < NO_FLOOR) & is_possible(ground.overhead))
    below = np.arange(len(columns), dtype=np.int32)
    below[steep] = _downhill(columns, ground, steep)
    for _ in range(LONGEST_SLIDE_BITS):
        below[steep] = below[below[steep]]

    is_covered = patches.covering != NOWHERE
    clear = np.where(is_covered, np.arange(len(columns), dtype=np.int32), VOID)
    cells = math.ceil(FOOT_RADII * body.radius_m / columns.cell_m)
    spread(clear, ground, np.flatnonzero(is_floor & ~is_covered), cells=cells, step=Grade.UNCERTAIN)
    below[steep] = np.where(clear[below[steep]] != VOID, clear[below[steep]], below[steep])
    return below
