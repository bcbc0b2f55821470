"""The easiest way to each goal: onto its floor, up against its mesh, or through the air to touch it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Tier, Verdict
from gymgen.proof.audit.arrays import Flags, directions, least_of, lengths
from gymgen.proof.audit.grades import Grade, is_sure
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.jumping.flight import Flights, flown
from gymgen.proof.audit.jumping.jump_sizes import (
    JumpSizes,
    Lines,
    is_open_above,
    jump_verdict,
    over_the_way,
    run_ups,
    take_off_heights,
)
from gymgen.proof.audit.routes.candidate_jumps import is_in_range
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.scene import Scene
from gymgen.proof.audit.surface.columns import VOID
from gymgen.proof.audit.surface.faces import Strips, in_space
from gymgen.proof.audit.walking.patches import NOWHERE
from gymgen.proof.envelope import FLAT_M
from gymgen.world.geometry.mesh import Floats, Ints
from gymgen.world.landmarks import Landmark

TAKE_OFFS = 200  # The most patches from which a goal in the air is tried.
SURELY_INSIDE = 0.5  # Of the width of a goal's box: what is inside it, however it is turned or rounded.
TOUCH = 0.97  # Of the body's height: how far up it surely touches.


@dataclass(frozen=True)
class Goal:
    name: str
    at: Floats
    grade: Grade
    route: Sequence[Crossing] = ()
    span: int = VOID  # The last floor of the route.
    is_near_a_floor: bool = True

    @property
    def tier(self) -> Tier:
        return self.grade.tier

    @property
    def is_sure(self) -> bool:
        return self.grade <= Grade.CHALLENGING

    @property
    def hardest(self) -> Crossing | None:
        return max(self.route, key=lambda leg: (leg.grade, leg.effort[-1]), default=None)


def _apart_m(reach: Reach, spans: Ints, target: Landmark) -> Floats:
    plan = reach.columns.plan(spans)
    return lengths(plan - np.clip(plan, *target.box_m[:, ::2]))


def _floors_near(reach: Reach, target: Landmark, within_m: float) -> Ints:
    columns = reach.columns
    tiling = reach.columns.tiling
    (x0, z0), (x1, z1) = tiling.in_cells(target.box_m[:, ::2] + [[-within_m], [within_m]]).tolist()
    is_near = (columns.x >= x0 - 1) & (columns.x <= x1) & (columns.z >= z0 - 1) & (columns.z <= z1)
    return np.flatnonzero(is_near & (reach.survey.patches.covering != NOWHERE))


def _has_clear_line(reach: Reach, spans: Ints, target: Landmark, *, short_by_m: float = FLAT_M) -> Flags:
    """Whether no wall is between each place and the goal, at the height at which the body would touch it."""
    body = reach.survey.body
    plan = reach.columns.plan(spans)
    tops = reach.columns.top[spans]
    offset = np.clip(plan, *target.box_m[:, ::2]) - plan
    y = np.clip(target.at_m[1], tops + body.height_m / 3, tops + TOUCH * body.height_m)
    lines = Strips(plan, directions(offset), np.maximum(lengths(offset) - short_by_m, 1e-6))
    highest, _ = reach.columns.faces.floors_and_ceilings(lines, half_width_m=1e-3, below=y, middle=y, above=y)
    return np.asarray(highest <= y)


def _floor_under(reach: Reach, target: Landmark) -> Ints:
    """That of a point, if it has one within the body's reach. One inside a prop is reached from beside the prop."""
    survey = reach.survey
    tops = reach.columns.top
    spans, apart_m = survey.under(target.at_m, within_m=2 * survey.body.radius_m)
    is_in_reach = tops[spans] >= target.at_m[1] - survey.body.height_m
    is_clear = _has_clear_line(reach, spans, target)
    if not is_clear.any():
        is_clear = _has_clear_line(reach, spans, target, short_by_m=survey.body.radius_m / 2)
    is_in_reach &= is_clear
    spans, costs = spans[is_in_reach], (3 * apart_m + np.abs(tops[spans] - target.at_m[1]))[is_in_reach]
    return np.asarray(spans[np.argsort(costs)[:1]])


def _floors_of(reach: Reach, scene: Scene, target: Landmark) -> Ints:
    """Those on which the goal is reached by standing."""
    if target.reached_as == "point":
        return _floor_under(reach, target)
    survey = reach.survey
    body = reach.survey.body
    tops = reach.columns.top
    spans = _floors_near(reach, target, body.radius_m + survey.cell_m)
    is_shown = reach.is_shown[survey.patches.covering[spans]]
    is_on_it = (scene.mesh_of[reach.columns.face[spans]] == target.solid) & is_shown
    if target.reached_as == "stood on" and is_on_it.any():
        return np.asarray(spans[is_on_it])
    is_beside = _apart_m(reach, spans, target) <= body.radius_m + survey.cell_m
    is_level_with = (tops[spans] <= target.box_m[1, 1] + FLAT_M) & (tops[spans] + body.height_m >= target.box_m[0, 1])
    beside = spans[is_beside & is_level_with & (survey.patches.of_span[spans] != NOWHERE)]
    return np.concatenate([spans[is_on_it], beside[_has_clear_line(reach, beside, target)]])


def _aims(reach: Reach, spans: Ints, target: Landmark, *, share: float) -> Floats:
    """For each take-off, the nearest point of the goal's underside, when that is shrunk to a share of its width."""
    middle = target.box_m[:, ::2].mean(axis=0)
    low, high = middle + share * (target.box_m[:, ::2] - middle)
    y = target.box_m[0, 1] - (FLAT_M if target.solid is None else 5 * FLAT_M)
    return in_space(np.clip(reach.columns.plan(spans), low, high), np.full(len(spans), y))


@lru_cache(maxsize=4)
def _with_no_ledge(mover: Mover) -> Mover:
    """The character without what only helps it onto an edge."""
    changes = {"controller": "any", "mantle_reach": None, "wall_jump": None, "crouch_lift": 0}
    return Mover(mover.estimate.profile.model_copy(update=changes))


def _sure_touches(reach: Reach, spans: Ints, target: Landmark) -> Iterator[Crossing]:
    survey = reach.survey
    body = reach.survey.body
    plan = reach.columns.plan(spans)
    points = _aims(reach, spans, target, share=SURELY_INSIDE)
    gap_m = lengths(points[:, ::2] - plan)
    feet = points[:, 1] - TOUCH * body.height_m
    lines = Lines(spans, spans, spans, plan, directions(points[:, ::2] - plan), gap_m)
    starts = run_ups(survey, lines)
    take_off = take_off_heights(survey, lines)
    none = np.zeros(len(spans))
    highest, ceiling = over_the_way(survey, lines, lead_m=none + body.radius_m, past_m=none, landing=feet)
    ends = in_space(points[:, ::2], feet)
    for i in np.flatnonzero(is_open_above(survey, ends, lines.heading, up_to=np.maximum(take_off, highest))).tolist():
        # The sheet's gap ends at an edge, which the body lands on before its middle is over it.
        far_m = 0 if gap_m[i] <= body.radius_m else float(gap_m[i]) + body.radius_m + survey.cell_m
        sizes = JumpSizes(
            far_m, float(highest[i] - take_off[i]), float(ceiling[i] - take_off[i]), float(starts.last_m[i])
        )
        verdict = jump_verdict(_with_no_ledge(body.mover), sizes)
        if verdict.passable:
            start = starts.end[i] if far_m else reach.columns.point(spans[i])
            span = int(spans[i])
            yield Crossing("jump", start, ends[i], span, span, verdict, float(gap_m[i]), sizes.rise_m, about="touch")


def _possible_touches(reach: Reach, spans: Ints, target: Landmark) -> Iterator[Crossing]:
    survey = reach.survey
    body = reach.survey.body
    count = len(spans)
    starts = in_space(reach.columns.plan(spans), reach.columns.top[spans])
    ends = _aims(reach, spans, target, share=1)
    gap_m = np.maximum(_apart_m(reach, spans, target) - survey.cell_m, 0)
    rise_m = ends[:, 1] - body.height_m - starts[:, 1]
    slack_m = lengths((ends - starts)[:, ::2]) - gap_m
    flights = replace(Flights.between(starts, ends, slack_m=slack_m), hang_m=np.full(count, body.height_m))
    is_made = flown(survey, flights, minds_width=True).arrives
    is_made &= is_in_range(survey, gap_m=gap_m, rise_m=rise_m, ceiling_m=np.full(count, np.inf))
    verdict = Verdict("uncertain", body.mover.top_speed_mps)
    for i in np.flatnonzero(is_made).tolist():
        end = ends[i] - (0, body.height_m, 0)
        span = int(spans[i])
        yield Crossing("jump", starts[i], end, span, span, verdict, float(gap_m[i]), float(rise_m[i]), about="touch")


def _touches(reach: Reach, target: Landmark) -> list[Crossing]:
    """Jumps that touch a goal in the air, from the nearest place in each patch that has a route."""
    survey = reach.survey
    spans = _floors_near(reach, target, survey.body.at_most.gaps_m[-1])
    spans = spans[reach.has_route[survey.patches.covering[spans]]]
    range_m = survey.body.at_most.gap_m(target.box_m[0, 1] - FLAT_M - survey.body.height_m - reach.columns.top[spans])
    spans = spans[range_m > 0]
    range_m = range_m[range_m > 0]
    efforts = lengths(reach.columns.plan(spans) - _aims(reach, spans, target, share=SURELY_INSIDE)[:, ::2]) / range_m

    def nearest(among: Ints) -> Ints:
        best = among[least_of(survey.patches.covering[spans[among]], efforts[among])]
        return spans[best[np.argsort(efforts[best])[:TAKE_OFFS]]]

    can_jump = survey.stands(spans) & is_sure(reach.grades[survey.patches.covering[spans]])
    sure = _sure_touches(reach, nearest(np.flatnonzero(can_jump)), target)
    return list(sure) or list(_possible_touches(reach, nearest(np.arange(len(spans))), target))


def _by_standing(reach: Reach, target: Landmark, spans: Ints) -> Goal:
    grades = reach.grades[reach.survey.patches.covering[spans]]
    easiest = spans[grades == grades.min()]
    span = int(easiest[lengths(reach.columns.plan(easiest) - target.at_m[::2]).argmin()])
    return Goal(target.name, target.at_m, reach.grade_at(span), reach.legs(reach.moves_to(span)), span)


def _by_touch(reach: Reach, target: Landmark, touch: Crossing) -> Goal:
    route = [*reach.legs(reach.moves_to(touch.source)), touch]
    return Goal(target.name, target.at_m, max(reach.grade_at(touch.source), touch.grade), route, touch.source)


def _can_be_touched(reach: Reach, target: Landmark, span: int) -> bool:
    """A point on a floor asks for that floor, and not for a brush with the head from below."""
    if target.reached_as != "point":
        return target.reached_as == "touched"
    x, y, z = np.abs(target.at_m - reach.columns.point(span)).tolist()
    return math.hypot(x, z) > reach.survey.cell_m or y > reach.survey.body.radius_m


def goal_of(reach: Reach, scene: Scene, target: Landmark) -> Goal:
    floors = _floors_of(reach, scene, target)
    found = [_by_standing(reach, target, floors)] if len(floors) else []
    is_in_the_air = not found or (not found[0].is_sure and _can_be_touched(reach, target, found[0].span))
    if is_in_the_air and (touches := _touches(reach, target)):
        easiest = min(touches, key=lambda each: (max(reach.grade_at(each.source), each.grade), each.effort))
        found.append(_by_touch(reach, target, easiest))
    none = Goal(target.name, target.at_m, reach.beyond, is_near_a_floor=False)
    return min(found, key=lambda goal: goal.grade, default=none)
