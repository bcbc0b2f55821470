"""Telling a ledge from a gap.

A jump is measured between two places where the body fits, and those may be some way apart though the floors touch. If
the ground between them is nowhere lower than both, there is nothing to fall into, so the jump is a ledge or a drop.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gymgen.proof.audit.arrays import Flags
from gymgen.proof.audit.jumping.crossing import Crossing, spans_joined_by
from gymgen.proof.audit.jumping.lines import LARGEST_BUMP_M, STRIDE_CELLS
from gymgen.proof.audit.vectors import lengths
from gymgen.proof.audit.walking.survey import Survey
from gymgen.proof.envelope import FLAT_M
from gymgen.world.geometry.mesh import Ints

# The points that are looked at along each jump. One that is more strides long than this keeps its gap.
SAMPLES = 24


def _is_ground_unbroken(survey: Survey, source: Ints, target: Ints) -> Flags:
    columns = survey.columns
    start = columns.xz(source)
    offset = columns.xz(target) - start
    ends = np.stack([source, target])
    lower_y = (columns.top_y[ends] - columns.tilt_m(ends)).min(axis=0)
    upper_y = columns.top_y[ends].max(axis=0)
    is_unbroken = lengths(offset) <= SAMPLES * STRIDE_CELLS * survey.cell_m
    for share in np.linspace(0, 1, SAMPLES + 1):
        space = columns.space_at(start + share * offset, upper_y + FLAT_M)
        is_unbroken &= (space.floor_y >= lower_y - LARGEST_BUMP_M) & ~columns.is_deadly[space.span]
    return is_unbroken


def without_false_gaps(survey: Survey, crossings: Sequence[Crossing]) -> list[Crossing]:
    """Returns the crossings, with a gap of 0 for each that only goes up or down a ledge."""
    suspects = [each for each in crossings if each.gap_m and abs(each.rise_m) > LARGEST_BUMP_M]
    source, target = spans_joined_by(suspects).T
    ledges = {suspects[i] for i in np.flatnonzero(_is_ground_unbroken(survey, source, target)).tolist()}
    return [replace(each, gap_m=0) if each in ledges else each for each in crossings]
