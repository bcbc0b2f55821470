"""How much floor there is to run up on before a jump, and to land on after it.

A *runway* is the unbroken floor along a straight line from an edge. The line is walked over the grid a stride at a
time, until the floor ends or has a step in it. The runway is the part of that on which the body fits.
"""

import math
from dataclasses import dataclass

import numpy as np

from gymgen.proof.audit.arrays import Array, Records, leading_count
from gymgen.proof.audit.grades import is_sure
from gymgen.proof.audit.jumping.lines import LARGEST_BUMP_M, OVERREACH_CELLS, STRIDE_CELLS, JumpLines
from gymgen.proof.audit.surface.columns import VOID
from gymgen.proof.audit.vectors import along, leftward, with_heights
from gymgen.proof.audit.walking.survey import Survey
from gymgen.world.geometry.mesh import Floats

# The least time at top speed that a whole run-up allows for. It sets how far back a jump's `start` is. With less, a
# replay of the jump has no time to settle before the edge.
RUN_UP_S = 0.3
# How far over one stride's floor the next is looked for. Too low, and a steep ramp is a wall. Too high, and a low
# ceiling hides the floor.
LOOK_UP_CELLS = 2
# Where a run-up is searched for bumps: across the body, which is 4 cells wide. Wider spacing would miss a thin post.
ASIDE_CELLS = (-1.7, -0.85, 0.85, 1.7)
# The highest bump beside the line that does not slow the body. Too high, and a run-up brushes a kerb and falls short.
BUMP_RADII = 0.2
# On a slope, the floor at the body's side may be higher by this many cells' tilt. With less, no slope has a run-up.
SIDE_TILTS = 3
SHORTEST_STRIDES = 0.2  # The least length of a runway, so that its end is on the floor and not right on the lip.


@dataclass(frozen=True, eq=False)
class Runways(Records):
    first_m: Floats  # From the origin to where the body first fits. It is infinite if it never does.
    last_m: Floats  # From the origin to the last place that is surely floor.
    end: Floats  # (n, 3): that last place.
    span: Array  # Where the body first fits.


def _spans_along(survey: Survey, spans: Array, xz: Floats) -> Array:
    """Returns the span under each of some (strides, lines) points, with VOID from where a line's floor is broken."""
    columns = survey.columns
    path = np.full(xz.shape[:2], VOID, np.int32)
    path[0] = spans
    unbroken = np.arange(len(spans))
    for stride in range(1, len(path)):
        previous = path[stride - 1, unbroken]
        previous_y = columns.top_y[previous]
        span, top_y, _ = columns.space_at(xz[stride, unbroken], previous_y + LOOK_UP_CELLS * survey.cell_m)
        largest_step_m = np.maximum(columns.tilt_m(span), columns.tilt_m(previous)) + LARGEST_BUMP_M
        goes_on = is_sure(survey.ground.footing[span]) & (np.abs(top_y - previous_y) <= largest_step_m)
        unbroken = unbroken[goes_on]
        path[stride, unbroken] = span[goes_on]
        if not len(unbroken):
            break
    return path


def _up_to_first_bump(survey: Survey, path: Array, xz: Floats, heading: Floats) -> Array:
    """Returns a path with VOID from where something beside it would first slow the body."""
    columns = survey.columns
    radius_m = survey.body.radius_m
    before, line = (path[1:] != VOID).nonzero()
    stride = before + 1
    spans = path[stride, line]
    allowed_y = columns.top_y[spans] + SIDE_TILTS * columns.tilt_m(spans) + BUMP_RADII * radius_m
    from_y = columns.top_y[path[before, line]] + 2 * radius_m
    on_line = xz[stride, line]
    cell_to_left = leftward(heading).take(line, axis=0) * survey.cell_m
    is_at_a_bump = np.zeros(path.shape, bool)
    for cells in ASIDE_CELLS:
        bumps = np.flatnonzero(columns.space_at(on_line + cells * cell_to_left, from_y).floor_y > allowed_y)
        is_at_a_bump[stride[bumps], line[bumps]] = True
    return np.where(np.logical_or.accumulate(is_at_a_bump), VOID, path)


def runways(
    survey: Survey, spans: Array, origin: Floats, heading: Floats, *, length_m: float, is_run_on: bool = False
) -> Runways:
    """Returns the runway from each (n, 2) origin along its heading, up to `length_m`. `spans` are at the origins.

    A runway that `is_run_on` also ends at any bump to the side that would slow the body.
    """
    stride_m = STRIDE_CELLS * survey.cell_m
    strides = math.ceil(length_m / stride_m) + 1
    xz = along(origin, heading, np.arange(strides, dtype=np.float64)[:, None] * stride_m)
    path = _spans_along(survey, spans, xz)
    if is_run_on:
        path = _up_to_first_bump(survey, path, xz, heading)

    # Each of these is a stride for each line. The body may not fit at first, as at the foot of a ledge.
    fits = survey.fits(path)
    first_fit = np.minimum(leading_count(~fits), strides - 1)
    is_before_first_fit = np.arange(strides)[:, None] < first_fit
    last_fit = leading_count(fits | is_before_first_fit) - 1
    strides_on_floor = leading_count(path != VOID)
    # Where the floor ends, its last cells may be past its real edge.
    last_on_floor = np.where(strides_on_floor < strides, strides_on_floor - 1 - OVERREACH_CELLS / STRIDE_CELLS, np.inf)
    last = np.maximum(np.minimum(last_fit, last_on_floor), SHORTEST_STRIDES)

    every_line = np.arange(len(spans))
    last_span = path[np.round(last).astype(np.int64), every_line]
    last_m = last * stride_m
    return Runways(
        first_m=np.where(fits.any(axis=0), first_fit * stride_m, np.inf),
        last_m=last_m,
        end=with_heights(origin + heading * last_m[:, None], survey.columns.points(last_span)[:, 1]),
        span=path[first_fit, every_line],
    )


def run_ups(survey: Survey, lines: JumpLines) -> Runways:
    """Returns the runway back from each take-off, as far as the character has any use for it."""
    mover = survey.body.mover
    at_top_speed_m = max(RUN_UP_S, mover.profile.rules.jump_window) * mover.top_speed_mps
    length_m = mover.run_up_m + at_top_speed_m + survey.body.radius_m
    return runways(survey, lines.source, lines.take_off, -lines.heading, length_m=length_m, is_run_on=True)
