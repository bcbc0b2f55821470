"""Where a body comes to rest that is put on a slope too steep to stand on.

Each steep span points to the neighbour that a body slides to. Following those pointers gives the foot of the slope,
and the body ends on the nearest floor there that it fits on.
"""

import math

import numpy as np

from gymgen.proof.audit.arrays import Array
from gymgen.proof.audit.grades import Grade, is_possible
from gymgen.proof.audit.surface.columns import AROUND, VOID, Columns
from gymgen.proof.audit.surface.faces import NO_FLOOR
from gymgen.proof.audit.walking.body import Body
from gymgen.proof.audit.walking.ground import Ground
from gymgen.proof.audit.walking.patches import NOWHERE, Patches, spread_labels
from gymgen.proof.envelope import FLAT_M
from gymgen.world.geometry.mesh import Ints

# A slide is followed for 2 ** SLIDE_DOUBLINGS cells. A longer one ends on its slope, and so leads nowhere.
SLIDE_DOUBLINGS = 12
# How far from the foot of a slope the body may stop, since it cannot stand right against it. Too low, and slides lead
# nowhere. Too high, and they lead through openings that are too narrow.
FOOT_RADII = 3
# A neighbour is on the same slope if the drop to it is at most this many times what the gradient gives. Too low, and a
# slope that curves is a cliff. Too high, and a cliff is a slope.
SAME_SLOPE_FACTOR = 2
# How a sliding body rates a lower neighbour. Staying on the slope scores 1 and more, so it is always preferred.
FALL_SCORE = 0.5


def _next_downhill(columns: Columns, ground: Ground, steep: Ints) -> Array:
    """Returns the span that a body slides to from each steep one, or the same span if nothing round it is lower.

    It takes the steepest way down the slope while that goes on, and only then falls off an edge.
    """
    downhill = steep.copy()
    best_score = np.zeros(len(steep))
    longest_drop_on_slope_m = SAME_SLOPE_FACTOR * columns.gradient[steep] * columns.cell_m
    for offset in AROUND:
        other = columns.space_beside(steep, offset, 0).span
        drop_a_cell_m = (columns.top_y[steep] - columns.top_y[other]) / math.hypot(*offset)
        is_way_down = (other != VOID) & (drop_a_cell_m > FLAT_M) & (columns.gradient[other] < NO_FLOOR)
        is_on_slope = (drop_a_cell_m <= longest_drop_on_slope_m) & is_possible(ground.overhead[other])
        score = np.where(is_on_slope, 1 + drop_a_cell_m, FALL_SCORE)
        score[~is_way_down] = 0
        downhill = np.where(score > best_score, other, downhill)
        best_score = np.maximum(score, best_score)
    return downhill


def resting_spans_of(columns: Columns, ground: Ground, patches: Patches, body: Body) -> Array:
    """Returns, by span, the one that a body put there ends on: itself, or a floor at the foot of its steep slope."""
    every_span = np.arange(len(columns), dtype=np.int32)
    is_floor = is_possible(ground.footing)
    steep = np.flatnonzero(~is_floor & (columns.gradient < NO_FLOOR) & is_possible(ground.overhead))
    steep = steep[~columns.is_deadly[steep]]
    resting = every_span.copy()
    resting[steep] = _next_downhill(columns, ground, steep)
    for _ in range(SLIDE_DOUBLINGS):
        resting[steep] = resting[resting[steep]]

    # Each floor that is too cramped for the body is given a nearby span that is not.
    is_in_a_patch = patches.covering != NOWHERE
    roomy_nearby = np.where(is_in_a_patch, every_span, VOID)
    cramped = np.flatnonzero(is_floor & ~is_in_a_patch)
    cells = math.ceil(FOOT_RADII * body.radius_m / columns.cell_m)
    spread_labels(roomy_nearby, ground, cramped, cells=cells, step=Grade.UNCERTAIN)

    feet = resting[steep]
    resting[steep] = np.where(roomy_nearby[feet] != VOID, roomy_nearby[feet], feet)
    return resting
