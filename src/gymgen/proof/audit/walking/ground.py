"""Each span's top as something to stand on, and the step to each of its neighbours, whatever walls are near.

It takes the columns and a body, and gives `Ground`. A top is graded by its slope and by its headroom. Two kinds of
steep top are let off. A *bevel* is within a step of a gentler floor below it, so it is graded as that step. A *crest*
has nothing much higher round it, so a body may balance there. Then each floor is joined to the floor that a raised
foot comes down on in each of the four cells beside it.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from gymgen.proof.audit.arrays import Array, Flags, chunks, on_all_cores, rows_where
from gymgen.proof.audit.grades import Grade, Grades, graded, is_possible, is_sure
from gymgen.proof.audit.surface.columns import AROUND, SIDES, VOID, Columns
from gymgen.proof.audit.walking.body import Body
from gymgen.proof.envelope import FLAT_M
from gymgen.world.geometry.mesh import Floats, Ints

# The least headroom over a floor, in body heights. Too low, and the slit under a prop is reported as a low passage.
# Too high, and a real crawlway is not.
CRAWLWAY_HEIGHTS = 0.25
# The share of a slope's gradient that the nearest of eight directions surely sees. Above 0.92, parts of a plain slope
# pass for crests. Much lower, and real crests are missed.
CREST_SHARE = 0.9
# How far a top may be out where two slopes meet in its cell. Too low, and rolling ground has steps in it. Too high,
# and real steps on slopes are missed.
CREASE_CELLS = 0.15
LEVEL_GRADIENT = 0.01  # A gentler top is level, and is allowed no crease, so that steps between such tops are exact.
GRADIENT_ROUNDING = 1e-3  # How far off a limit a slope that was built right on it comes back from a mesh file.


class NeighbourPairs(NamedTuple):
    """Spans that are side by side, with each two listed once."""

    first: Ints
    second: Array
    step: Grades  # Of the way between them.


@dataclass(frozen=True, eq=False)
class Ground:
    """Each array has an entry for each span."""

    footing: Grades  # Of standing there, by its slope.
    overhead: Grades  # Of standing there, by its headroom.
    is_crest: Flags  # Too steep to walk, but with nothing higher round it, so that a body may balance there.
    can_rest: Flags  # Whether a body may stay there. On a bevel it only passes.
    neighbours: Array  # (4, spans): the span that is stepped to on each of SIDES, or VOID.
    steps: Grades  # (4, spans): of the way to each neighbour.

    def pairs(self, among: Flags, spans: slice = slice(0, None)) -> NeighbourPairs:
        """Returns the neighbours that are both in `among`, and of which the first is in `spans`."""
        own = np.flatnonzero(among[spans]) + spans.start
        # Two of the four sides are enough, since the other two give the same pairs the other way round.
        others = self.neighbours[:2].take(own, axis=1).ravel()
        steps = self.steps[:2].take(own, axis=1).ravel()
        is_among = among.take(others)
        return NeighbourPairs(np.tile(own, 2)[is_among], others[is_among], steps[is_among])

    def borders(self, labels: Array) -> NeighbourPairs:
        """Returns the neighbours that have different labels. `labels` is by span, and those with 0 are left out."""

        def is_on_a_border(side: int, spans: slice) -> Flags:
            beside = labels[self.neighbours[side, spans]]
            return np.asarray((beside != labels[spans]) & (beside != 0) & (labels[spans] != 0))

        by_side = [rows_where(len(labels), partial(is_on_a_border, side)) for side in (0, 1)]
        first = np.concatenate(by_side)
        side = np.repeat([0, 1], [len(spans) for spans in by_side])
        return NeighbourPairs(first, self.neighbours[side, first], self.steps[side, first])


def opposite(side: int) -> int:
    return (side + 2) % len(SIDES)


def _bases_y(columns: Columns, slopes: Grades, has_headroom: Flags, step_m: float) -> Floats:
    """Returns the height that each span is stepped onto from, or NaN if it is steep and there is none.

    A sure slope's base is its own top. A bevel's is the top of the gentler floor below it, which is handed up the bevel
    a cell at a time. Comfortable floors hand theirs up first, and then challenging ones.
    """
    bases_y = np.where(has_headroom & (slopes == Grade.COMFORTABLE.value), columns.top_y, np.nan)
    steep = np.flatnonzero(has_headroom & np.isnan(bases_y))
    below = np.array([columns.space_beside(steep, side, FLAT_M).span for side in SIDES])  # (4, steep)
    within_a_step = np.flatnonzero((columns.top_y[steep] - columns.top_y[below] <= step_m).any(axis=0))
    steep = steep[within_a_step]
    below = below.take(within_a_step, axis=1)

    for grade in (Grade.COMFORTABLE, Grade.CHALLENGING):
        is_own_base = has_headroom & (slopes == grade.value) & np.isnan(bases_y)
        bases_y[is_own_base] = columns.top_y[is_own_base]
        for _ in range(math.ceil(step_m / columns.cell_m) + 1):
            # Each steep span with no base yet takes its neighbours' highest that is no more than a step below it.
            asking = np.flatnonzero(np.isnan(bases_y[steep]) & ~np.isnan(bases_y[below]).all(axis=0))
            offered_y = bases_y.take(below[:, asking])
            rises_m = columns.top_y[steep[asking]] - offered_y
            taken_y = np.where((rises_m >= -FLAT_M) & (rises_m <= step_m), offered_y, -np.inf).max(axis=0)
            if not np.isfinite(taken_y).any():
                break
            bases_y[steep[asking]] = np.where(np.isfinite(taken_y), taken_y, np.nan)
    return bases_y


def _crests(columns: Columns, body: Body, steep: Ints) -> Ints:
    """Returns the steep spans from which the ground rises in no direction by more than a slope that may be walked."""
    crests = steep
    for offset in AROUND:
        most_rise_m = CREST_SHARE * body.slopes.never * columns.cell_m * math.hypot(*offset)
        beside_y = columns.space_beside(crests, offset, body.shoulder_m).floor_y
        crests = crests[beside_y <= columns.top_y[crests] + most_rise_m]
    return crests


def _step_grades(columns: Columns, body: Body, here: Array, there: Array, slopes: Grades, bases_y: Floats) -> Grades:
    """Returns the grade of the way between each two neighbours.

    That is the easier of two readings: they are slopes with a step between them, or one is a bevel, and the whole
    climb from its base is a step.
    """
    gradient_here = np.where(is_possible(slopes[here]), columns.gradient[here], 0)
    gradient_there = np.where(is_possible(slopes[there]), columns.gradient[there], 0)
    gradient = np.minimum(np.maximum(gradient_here, gradient_there), body.slopes.never)
    rise_of_slope_m = columns.cell_m * (gradient + np.where(gradient > LEVEL_GRADIENT, CREASE_CELLS, 0))
    step_alone = graded(body.steps, np.abs(columns.top_y[here] - columns.top_y[there]) - rise_of_slope_m)
    grades = np.maximum(step_alone, np.maximum(slopes[here], slopes[there]))

    # Only where the slope is the harder part can the second reading help.
    sloping = np.flatnonzero(grades != step_alone)
    here = here[sloping]
    there = there[sloping]
    climb_m = np.maximum(columns.top_y[here], columns.top_y[there]) - np.minimum(bases_y[here], bases_y[there])
    as_one_step = graded(body.steps, np.nan_to_num(climb_m, nan=np.inf))
    grades[sloping] = np.minimum(grades[sloping], as_one_step)
    return grades


def _stepped_onto(columns: Columns, spans: Ints, offset: Array, lift_m: Floats) -> Array:
    """Returns the span that a foot comes down on beside each of these. If it meets a low lintel, the one under that."""
    space = columns.space_beside(spans, offset, lift_m)
    blocked = np.flatnonzero(space.floor_y > columns.top_y[spans] + lift_m)
    at_lintels = blocked[columns.bottom_y[space.span[blocked]] > columns.top_y[spans[blocked]] + FLAT_M]
    space.span[at_lintels] = columns.space_beside(spans[at_lintels], offset, FLAT_M).span
    return space.span


def _neighbours_and_steps(
    columns: Columns, body: Body, footing: Grades, slopes: Grades, bases_y: Floats
) -> tuple[Array, Grades]:
    """Returns the tables `Ground.neighbours` and `Ground.steps`. Each step is found once, and entered both ways."""
    neighbours = np.full((len(SIDES), len(columns)), VOID, np.int32)
    steps = np.full((len(SIDES), len(columns)), Grade.IMPOSSIBLE, np.int8)
    highest_lift_m = body.steps.never + body.slopes.never * columns.cell_m

    def steps_from(chunk: slice) -> Iterator[NeighbourPairs]:
        """Yields the steps from the floors among some spans toward +X, and then those toward +Z."""
        spans = chunk.start + np.flatnonzero(is_possible(footing[chunk]))
        lift_m = np.minimum(highest_lift_m, columns.headroom_m(spans) - FLAT_M)
        crawlway_y = columns.top_y[spans] + CRAWLWAY_HEIGHTS * body.height_m
        for side in (0, 1):
            beside = _stepped_onto(columns, spans, SIDES[side], lift_m)
            is_open = is_possible(footing[beside]) & (columns.ceiling_y[beside] > crawlway_y)
            here = spans[is_open]
            there = beside[is_open]
            # Most neighbours are gentle and at one height, so only the rest are graded.
            step = np.maximum(slopes[here], slopes[there])
            is_level = (step == Grade.COMFORTABLE.value) & (columns.top_y[here] == columns.top_y[there])
            uneven = np.flatnonzero(~is_level)
            step[uneven] = _step_grades(columns, body, here[uneven], there[uneven], slopes, bases_y)
            can_step = is_possible(step)
            yield NeighbourPairs(here[can_step], there[can_step], step[can_step])

    for both_sides in on_all_cores(lambda chunk: list(steps_from(chunk)), chunks(len(columns))):
        for side, (here, there, step) in enumerate(both_sides):
            neighbours[side, here] = there
            neighbours[opposite(side), there] = here
            steps[side, here] = step
            steps[opposite(side), there] = step
    return neighbours, steps


def _feet_of_steep_stairs(columns: Columns, body: Body, neighbours: Array, steps: Grades) -> Ints:
    """Returns the spans before a step up that is sure alone, but not with the steps right after it.

    Those are the steps within the body's own width, which it must climb together. The two arrays are for one side.
    """
    body_cells = math.ceil(2 * body.radius_m / columns.cell_m)

    def is_a_sure_step_up(spans: slice) -> Flags:
        highest_slope_y = columns.top_y[spans] + (body.slopes.sure * columns.cell_m + FLAT_M)
        return is_sure(steps[spans]) & (columns.top_y[neighbours[spans]] > highest_slope_y)

    feet = rows_where(len(columns), is_a_sure_step_up)
    ahead = feet
    for _ in range(body_cells):
        ahead = np.where(is_sure(steps[ahead]), neighbours[ahead], ahead)
    sure_climb_m = body.steps.sure + body_cells * columns.cell_m * body.slopes.sure
    return np.asarray(feet[columns.top_y[ahead] - columns.top_y[feet] > sure_climb_m])


def ground_of(columns: Columns, body: Body, *, stands_on_backs: bool) -> Ground:
    """Returns the grade of every span as something to stand on, and of every step between two.

    If the body `stands_on_backs`, the back of a face that looks down is an uncertain floor, as it is in some engines.
    """
    headroom_m = columns.headroom_m(slice(None))
    headroom_m[VOID] = 0
    headroom_m[columns.is_deadly] = 0  # So it is no floor of any kind.
    if not stands_on_backs:
        headroom_m[columns.faces.looks_down[columns.face]] = 0
    has_headroom = headroom_m >= min(CRAWLWAY_HEIGHTS * body.height_m, body.ceilings.never)
    overhead = np.full(len(columns), Grade.COMFORTABLE, np.int8)
    covered = np.flatnonzero(np.isfinite(headroom_m))
    # Over a slope, a cell's highest floor and lowest ceiling are not in the same place.
    generous_m = headroom_m[covered] + 2 * columns.tilt_m(covered)
    overhead[covered] = body.headroom_grades(headroom_m[covered], generous_m=generous_m)
    slopes = graded(body.slopes, columns.gradient, rounding=GRADIENT_ROUNDING)
    bases_y = _bases_y(columns, slopes, has_headroom, body.steps.never)

    is_crest = np.zeros(len(columns), bool)
    is_crest[_crests(columns, body, np.flatnonzero(has_headroom & ~is_possible(slopes)))] = True
    slopes[is_crest] = Grade.UNCERTAIN
    footing = np.where(has_headroom, slopes, np.int8(Grade.IMPOSSIBLE))
    can_rest = is_possible(footing)

    bevels = np.flatnonzero(columns.top_y > bases_y)
    as_steps = graded(body.steps, columns.top_y[bevels] - bases_y[bevels])
    footing[bevels] = np.minimum(footing[bevels], as_steps)

    neighbours, steps = _neighbours_and_steps(columns, body, footing, slopes, bases_y)
    # Steep stairs are found on all four sides before any step is changed, since each search reads the steps.
    sides = zip(neighbours, steps, strict=True)
    feet_by_side = list(on_all_cores(lambda side: _feet_of_steep_stairs(columns, body, *side), sides))
    for side, feet in enumerate(feet_by_side):
        steps[side, feet] = Grade.UNCERTAIN
        steps[opposite(side), neighbours[side, feet]] = Grade.UNCERTAIN
    return Ground(footing, overhead, is_crest, can_rest, neighbours, steps)
