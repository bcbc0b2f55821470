"""The jumps that touch a goal in the air.

It takes a landmark, and gives crossings that end in mid-air, with the head against the landmark's underside, or the
waist against its side. From each patch in range that has a route, the span nearest to the goal is tried. Those jumps
are first measured as sure ones. Only if none is sure are they followed as possible ones.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from gymgen.proof.audit.arrays import Flags, cheapest_in
from gymgen.proof.audit.grades import Grade, is_sure
from gymgen.proof.audit.jumping.air_space import can_come_down, obstructions
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.jumping.flight import Flights, flown
from gymgen.proof.audit.jumping.lines import JumpLines
from gymgen.proof.audit.jumping.runways import run_ups
from gymgen.proof.audit.jumping.verdicts import (
    JumpSizes,
    is_in_possible_range,
    jump_verdict,
    possible_verdict,
    survives,
    without_edge_help,
)
from gymgen.proof.audit.routes.outlines import TOUCH_HEIGHTS, floors_near, heights_near, is_clear_from, nearest_points
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.vectors import directions, lengths, with_heights, xz_of
from gymgen.proof.audit.walking.body import Body
from gymgen.proof.audit.walking.survey import Survey
from gymgen.proof.envelope import FLAT_M
from gymgen.world.geometry.mesh import Floats, Ints
from gymgen.world.landmarks import Landmark

NEAR_HEIGHTS = 0.5  # How far from a goal take-offs are tried first, in body heights. It changes only the speed.
# The most patches from which a goal is tried, nearest first. With too few, the one open line is missed. More are slow.
MOST_TAKE_OFFS = 200
# The share of the width of a goal's box that is inside the goal, however that is turned or rounded. Too high, and a
# sure jump may only touch an empty corner of the box.
SURELY_INSIDE = 0.5
UNDER_A_SOLID_M = 5 * FLAT_M  # How far under a solid goal the head is aimed. With less, the goal blocks its own jump.
# How far short of a goal's side the body's middle is aimed. Over 1 it does not touch. Under 0.7, a solid goal is in the
# way of its own jump.
BESIDE_RADII = 0.8

# Gives the (n, 3) point that the top of the head is aimed at from each of some (n, 3) take-offs.
Aim = Callable[[Floats], Floats]


def _at_underside(landmark: Landmark, *, share: float) -> Aim:
    """Aims just under a landmark, within that share of its width."""
    under_y = landmark.low_m[1] - (UNDER_A_SOLID_M if landmark.solids else FLAT_M)
    return lambda feet: with_heights(nearest_points(landmark, xz_of(feet), share=share), np.full(len(feet), under_y))


def _at_side(landmark: Landmark, body: Body) -> Aim:
    """Aims the waist at a landmark's side, as nearly level with the take-off as it allows."""

    def aim(feet: Floats) -> Floats:
        offset = nearest_points(landmark, xz_of(feet)) - xz_of(feet)
        out_m = np.maximum(lengths(offset) - BESIDE_RADII * body.radius_m, 0)
        waist_y = np.clip(feet[:, 1] + body.height_m / 2, landmark.low_m[1], landmark.high_m[1])
        return with_heights(xz_of(feet) + directions(offset) * out_m[:, None], waist_y + body.height_m / 2)

    return aim


def _is_touching(survey: Survey, landmark: Landmark, feet: Floats) -> Flags:
    """Returns whether a body at each of some places is really against a landmark, which need not fill its box."""
    body = survey.body
    low_y, high_y = heights_near(landmark, xz_of(feet), body.radius_m)
    is_level_with = (low_y <= feet[:, 1] + body.height_m + UNDER_A_SOLID_M) & (high_y >= feet[:, 1])
    return is_level_with & (landmark.reached_as == "point" or is_clear_from(survey, feet, landmark))


def _sure_touches(survey: Survey, landmark: Landmark, spans: Ints, aim: Aim) -> Iterator[Crossing]:
    """Yields a jump from each span from which the head surely gets to its aim."""
    body = survey.body
    columns = survey.columns
    take_off = columns.xz(spans)
    aims = aim(columns.points(spans))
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
    is_straight_up = lines.gap_m <= body.radius_m
    run_up = None if is_straight_up.all() else run_ups(survey, lines)
    take_off_y = lines.take_off_y(columns)
    highest_y, ceiling_y, deadly_y, deadly_ceiling_y = obstructions(
        survey, lines, before_m=np.full(len(spans), body.radius_m), after_m=np.zeros(len(spans)), landing_y=feet[:, 1]
    )
    has_room = can_come_down(survey, feet, lines.heading, from_y=np.maximum(take_off_y, highest_y))
    # What is higher than the aim does not hinder a jump straight up. It may be the goal itself.
    ceiling_y[is_straight_up & (ceiling_y >= aims[:, 1])] = np.inf

    for i in np.flatnonzero(has_room & _is_touching(survey, landmark, feet)).tolist():
        span = int(spans[i])
        out_m = float(lines.gap_m[i])
        sizes = JumpSizes(
            # The sheet's gap ends at an edge, which the body lands on before its middle is over it.
            gap_m=0 if is_straight_up[i] else out_m + body.radius_m + survey.cell_m,
            rise_m=float(highest_y[i] - take_off_y[i]),
            ceiling_m=float(ceiling_y[i] - take_off_y[i]),
            run_up_m=float(run_up.last_m[i]) if run_up else 0,
            deadly_m=-math.inf if is_straight_up[i] else float(deadly_y[i] - take_off_y[i]),
            deadly_ceiling_m=float(deadly_ceiling_y[i] - take_off_y[i]),
        )
        verdict = jump_verdict(without_edge_help(body.mover), sizes)
        if verdict.passable and survives(body, verdict, drop_m=take_off_y[i] - feet[i, 1], is_jump=True):
            start = run_up.end[i] if run_up and not is_straight_up[i] else columns.point(span)
            yield Crossing("jump", start, feet[i], span, span, verdict, out_m, sizes.rise_m, is_touch=True)


def _possible_touches(survey: Survey, landmark: Landmark, spans: Ints, aim: Aim) -> Iterator[Crossing]:
    """Yields a jump from each span from which the head might get to its aim."""
    body = survey.body
    starts = with_heights(survey.columns.xz(spans), survey.columns.top_y[spans])
    aims = aim(starts)
    feet = with_heights(xz_of(aims), aims[:, 1] - body.height_m)
    gap_m = np.maximum(lengths(xz_of(aims - starts)) - survey.cell_m, 0)
    rise_m = feet[:, 1] - starts[:, 1]

    flights = Flights.straight(starts, aims, slack_m=lengths(xz_of(aims - starts)) - gap_m)
    flights = replace(flights, hang_m=np.full(len(spans), body.height_m))
    is_open = flown(survey, flights, minds_width=True).arrives
    floor_at_aim = survey.columns.space_at(xz_of(aims), aims[:, 1])
    is_buried = floor_at_aim.floor_y - survey.columns.tilt_m(floor_at_aim.span) > landmark.high_m[1] + body.radius_m
    is_in_range = is_in_possible_range(body, gap_m=gap_m, rise_m=rise_m, ceiling_m=np.full(len(spans), np.inf))
    verdict = possible_verdict(body)
    for i in np.flatnonzero(is_open & is_in_range & ~is_buried).tolist():
        span = int(spans[i])
        yield Crossing(
            "jump", starts[i], feet[i], span, span, verdict, float(gap_m[i]), float(rise_m[i]), is_touch=True
        )


def _best_take_offs(reach: Reach, spans: Ints, aim: Aim) -> Ints:
    """Returns the span in each patch with the least effort to its aim, for the MOST_TAKE_OFFS best patches in range."""
    feet = with_heights(reach.columns.xz(spans), reach.columns.top_y[spans])
    offsets = aim(feet) - feet
    range_m = reach.body.possible_range.gap_m(offsets[:, 1] - reach.body.height_m)
    is_in_range = (range_m > 0) & (lengths(xz_of(offsets)) <= range_m + reach.survey.cell_m)
    spans = spans[is_in_range]
    efforts = lengths(xz_of(offsets))[is_in_range] / range_m[is_in_range]
    best = cheapest_in(reach.patches.covering[spans], efforts)
    return np.asarray(spans[best[np.argsort(efforts[best])[:MOST_TAKE_OFFS]]])


def touches_of(reach: Reach, landmark: Landmark) -> list[Crossing]:
    """Returns the sure jumps that touch a landmark from floors with a route, or failing that the possible ones."""
    survey = reach.survey
    body = reach.body
    at_side = [] if landmark.reached_as == "point" else [_at_side(landmark, body)]
    sure_aims = [_at_underside(landmark, share=SURELY_INSIDE), *at_side]

    # Most goals are touched in comfort from right under them, and then no floor farther off can do better.
    for within_m in (survey.cell_m, NEAR_HEIGHTS * body.height_m, body.possible_range.widest_gap_m):
        spans = floors_near(survey, landmark, within_m)
        spans = spans[reach.has_route[reach.patches.covering[spans]]]
        footings = spans[survey.stands(spans) & is_sure(reach.grades[reach.patches.covering[spans]])]
        sure = [
            each
            for aim in sure_aims
            for each in _sure_touches(survey, landmark, _best_take_offs(reach, footings, aim), aim)
        ]
        if any(max(each.grade, reach.grade_at(each.source)) is Grade.COMFORTABLE for each in sure):
            break
    if sure:
        return sure

    spans = spans[reach.columns.top_y[spans] - landmark.high_m[1] <= body.possible_fall_m]
    aims = [_at_underside(landmark, share=1), *at_side]
    return [
        each for aim in aims for each in _possible_touches(survey, landmark, _best_take_offs(reach, spans, aim), aim)
    ]
