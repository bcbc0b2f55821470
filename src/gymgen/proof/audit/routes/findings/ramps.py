"""Telling a ramp that only some engines can walk up from a chamfer, which is as steep but too narrow to walk on."""

import math
from collections.abc import Iterator

import numpy as np

from gymgen.proof.audit.arrays import Flags, most_central_in
from gymgen.proof.audit.grades import Grade, is_sure
from gymgen.proof.audit.routes.findings.areas import Area, groups_on_foot, sizes_m2, smallest_area_m2
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.walking.survey import Survey
from gymgen.world.geometry.mesh import Ints

# How far the middle of a ramp is from all its edges, in body heights. Too low, and a chamfer is a ramp. Too high, and
# a ramp that is as wide as a door is missed.
MARGIN_HEIGHTS = 0.25


def _spans_well_onto_a_slope(survey: Survey) -> Ints:
    """Returns the spans of uncertain slopes that have the same kind of slope all round them, out to the margin."""
    ground = survey.ground
    is_inner = (ground.footing == Grade.UNCERTAIN) & ~ground.is_crest & is_sure(ground.overhead)
    spans = np.flatnonzero(is_inner)
    for _ in range(math.ceil(MARGIN_HEIGHTS * survey.body.height_m / survey.cell_m)):
        is_inner[spans] = is_inner[ground.neighbours[:, spans]].all(axis=0)
        spans = spans[is_inner[spans]]
    return spans


def ramps_among(reach: Reach, among: Flags) -> Iterator[Area]:
    """Yields the uncertain ramps that some patches make, but for small ones. `among` is by patch."""
    group_of_patch = groups_on_foot(reach, among)
    group_m2 = sizes_m2(reach, group_of_patch)
    is_large = among & (group_m2 >= smallest_area_m2(reach))[group_of_patch]

    spans = _spans_well_onto_a_slope(reach.survey)
    spans = spans[is_large[reach.patches.of_span[spans]]]
    groups, ramp_of_span = np.unique(group_of_patch[reach.patches.of_span[spans]], return_inverse=True)
    middles = spans[most_central_in(ramp_of_span, reach.columns.points(spans))]
    for group, middle in zip(groups.tolist(), middles.tolist(), strict=True):
        yield Area(middle, float(group_m2[group]), np.flatnonzero(group_of_patch == group))
