"""The jumps that touch a goal in the air.

It takes a landmark, and gives crossings that end in mid-air, with the head against the landmark's underside. From each
patch in range that has a route, the span nearest to the goal is tried. Those jumps are first measured as sure ones.
Only if none is sure are they followed as possible ones.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from gymgen.character.motion.mover import Mover
from gymgen.proof.audit.arrays import cheapest_in
from gymgen.proof.audit.grades import is_sure
from gymgen.proof.audit.jumping.air_space import can_come_down, obstructions
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.jumping.flight import Flights, flown
from gymgen.proof.audit.jumping.lines import JumpLines
from gymgen.proof.audit.jumping.runways import run_ups
from gymgen.proof.audit.jumping.verdicts import JumpSizes, is_in_possible_range, jump_verdict, possible_verdict
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.vectors import directions, lengths, with_heights, xz_of
from gymgen.proof.audit.walking.patches import NOWHERE
from gymgen.proof.audit.walking.survey import Survey
from gymgen.proof.envelope import FLAT_M
from gymgen.world.geometry.mesh import Floats, Ints
from gymgen.world.landmarks import Landmark

# The most patches from which a goal is tried, nearest first. With too few, the one open line is missed. More are slow.
MOST_TAKE_OFFS = 200
# The share of the width of a goal's box that is inside the goal, however that is turned or rounded. Too high, and a
# sure jump may only touch an empty corner of the box.
SURELY_INSIDE = 0.5
# How far up the body surely touches things, in body heights. At 1, only the very crown of a rounded head would.
TOUCH_HEIGHTS = 0.97
UNDER_A_SOLID_M = 5 * FLAT_M  # How far under a solid goal the head is aimed. With less, the goal blocks its own jump.


def floors_near(survey: Survey, landmark: Landmark, within_m: float) -> Ints:
    """Returns the spans of all patches, at any height, whose cells are within some distance of a landmark's box."""
    columns = survey.columns
    corners = np.add(xz_of(landmark.box_m), [[-within_m], [within_m]])
    (least_x, least_z), (most_x, most_z) = columns.tiling.in_cells(corners).tolist()
    is_near = (columns.x >= least_x - 1) & (columns.x <= most_x) & (columns.z >= least_z - 1) & (columns.z <= most_z)
    return np.flatnonzero(is_near & (survey.patches.covering != NOWHERE))


def offsets_to(landmark: Landmark, xz: Floats) -> Floats:
    """Returns the vector from each point to the nearest point of a landmark's box, seen from above."""
    low, high = xz_of(landmark.box_m)
    return np.asarray(np.clip(xz, low, high) - xz)


def _aims(landmark: Landmark, from_xz: Floats, *, share: float) -> Floats:
    """Returns the point just under a landmark that is nearest to each take-off, within that share of its width."""
    corners = xz_of(landmark.box_m)
    middle = corners.mean(axis=0)
    low, high = middle + share * (corners - middle)
    under_m = FLAT_M if landmark.solid is None else UNDER_A_SOLID_M
    return with_heights(np.clip(from_xz, low, high), np.full(len(from_xz), landmark.low_m[1] - under_m))


@lru_cache(maxsize=4)
def _without_ledge_help(mover: Mover) -> Mover:
    """Returns the character without all that only helps it onto an edge, since there is none in mid-air."""
    changes = {"controller": "any", "mantle_reach": None, "wall_jump": None, "crouch_lift": 0}
    return Mover(mover.estimate.profile.model_copy(update=changes))


def _sure_touches(survey: Survey, spans: Ints, landmark: Landmark) -> Iterator[Crossing]:
    """Yields a jump from each span from which the landmark is surely touched."""
    body = survey.body
    columns = survey.columns
    take_off = columns.xz(spans)
    aims = _aims(landmark, take_off, share=SURELY_INSIDE)
    feet = with_heights(xz_of(aims), aims[:, 1] - TOUCH_HEIGHTS * body.height_m)
    offset = xz_of(aims) - take_off
    lines = JumpLines(
        connection=spans,
        source=spans,
        target=spans,
        take_off=take_off,
        heading=directions(offset),
        gap_m=lengths(offset),
    )
    run_up = run_ups(survey, lines)
    take_off_y = lines.take_off_y(columns)
    highest_y, ceiling_y = obstructions(
        survey, lines, before_m=np.full(len(spans), body.radius_m), after_m=np.zeros(len(spans)), landing_y=feet[:, 1]
    )
    has_room = can_come_down(survey, feet, lines.heading, from_y=np.maximum(take_off_y, highest_y))

    for i in np.flatnonzero(has_room).tolist():
        span = int(spans[i])
        out_m = float(lines.gap_m[i])
        is_straight_up = out_m <= body.radius_m
        sizes = JumpSizes(
            # The sheet's gap ends at an edge, which the body lands on before its middle is over it.
            gap_m=0 if is_straight_up else out_m + body.radius_m + survey.cell_m,
            rise_m=float(highest_y[i] - take_off_y[i]),
            ceiling_m=float(ceiling_y[i] - take_off_y[i]),
            run_up_m=float(run_up.last_m[i]),
        )
        verdict = jump_verdict(_without_ledge_help(body.mover), sizes)
        if verdict.passable:
            start = columns.point(span) if is_straight_up else run_up.end[i]
            yield Crossing("jump", start, feet[i], span, span, verdict, out_m, sizes.rise_m, is_touch=True)


def _possible_touches(survey: Survey, spans: Ints, landmark: Landmark) -> Iterator[Crossing]:
    """Yields a jump from each span from which the landmark might be touched."""
    body = survey.body
    take_off = survey.columns.xz(spans)
    starts = with_heights(take_off, survey.columns.top_y[spans])
    aims = _aims(landmark, take_off, share=1)
    feet = with_heights(xz_of(aims), aims[:, 1] - body.height_m)
    gap_m = np.maximum(lengths(offsets_to(landmark, take_off)) - survey.cell_m, 0)
    rise_m = feet[:, 1] - starts[:, 1]

    flights = Flights.straight(starts, aims, slack_m=lengths(xz_of(aims - starts)) - gap_m)
    flights = replace(flights, hang_m=np.full(len(spans), body.height_m))
    is_open = flown(survey, flights, minds_width=True).arrives
    is_in_range = is_in_possible_range(body, gap_m=gap_m, rise_m=rise_m, ceiling_m=np.full(len(spans), np.inf))
    verdict = possible_verdict(body)
    for i in np.flatnonzero(is_open & is_in_range).tolist():
        span = int(spans[i])
        yield Crossing(
            "jump", starts[i], feet[i], span, span, verdict, float(gap_m[i]), float(rise_m[i]), is_touch=True
        )


def _best_take_offs(reach: Reach, spans: Ints, efforts: Floats) -> Ints:
    """Returns the span of least effort in each patch, for the MOST_TAKE_OFFS best patches."""
    best = cheapest_in(reach.patches.covering[spans], efforts)
    return spans[best[np.argsort(efforts[best])[:MOST_TAKE_OFFS]]]


def touches_of(reach: Reach, landmark: Landmark) -> list[Crossing]:
    """Returns the sure jumps that touch a landmark from floors with a route, or failing that the possible ones."""
    survey = reach.survey
    possible_range = reach.body.possible_range
    spans = floors_near(survey, landmark, possible_range.widest_gap_m)
    spans = spans[reach.has_route[reach.patches.covering[spans]]]
    feet_y = landmark.low_m[1] - FLAT_M - reach.body.height_m
    range_m = possible_range.gap_m(feet_y - reach.columns.top_y[spans])
    is_high_enough = range_m > 0
    spans = spans[is_high_enough]
    take_off = reach.columns.xz(spans)
    efforts = lengths(take_off - xz_of(_aims(landmark, take_off, share=SURELY_INSIDE))) / range_m[is_high_enough]

    is_sure_footing = survey.stands(spans) & is_sure(reach.grades[reach.patches.covering[spans]])
    sure_take_offs = _best_take_offs(reach, spans[is_sure_footing], efforts[is_sure_footing])
    sure = list(_sure_touches(survey, sure_take_offs, landmark))
    return sure or list(_possible_touches(survey, _best_take_offs(reach, spans, efforts), landmark))
