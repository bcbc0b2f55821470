"""The easiest way to a landmark: onto its floor, up against its mesh, or through the air to touch it.

It takes a landmark, and gives a `Goal`. First it finds the floors on which the landmark is reached by standing, and
takes the one with the easiest route. If there is none, or that route is not sure, it tries jumping to touch it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gymgen.character.motion.tiers import Tier
from gymgen.proof.audit.arrays import Flags
from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.routes.legs import Leg, RouteLine
from gymgen.proof.audit.routes.outlines import floors_near, has_clear_line, heights_near, nearest_points
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.routes.touches import touches_of
from gymgen.proof.audit.scene import Scene
from gymgen.proof.audit.surface.columns import VOID
from gymgen.proof.audit.vectors import lengths, xz_of
from gymgen.proof.audit.walking.patches import NOWHERE
from gymgen.proof.audit.walking.survey import Survey
from gymgen.proof.envelope import FLAT_M
from gymgen.world.geometry.mesh import Floats, Ints
from gymgen.world.landmarks import Landmark

# In choosing a point's floor, how many metres of height count as one to the side. Too low, and a point over a floor is
# given to a shelf nearby. Too high, and one at the edge of a shelf is given to the floor below.
ASIDE_WEIGHT = 3


@dataclass(frozen=True, eq=False)
class Goal:
    """A landmark, and the easiest way to it that was found."""

    landmark: Landmark
    grade: Grade
    span: int = VOID  # The last floor of the route, or with no route, the floor nearest to it. It may have none.
    legs: Sequence[Leg] = ()  # One to each pickup on the way, and one from there. With no route, there are none.

    @property
    def name(self) -> str:
        return self.landmark.name

    @property
    def at(self) -> Floats:
        return self.landmark.at_m

    @property
    def tier(self) -> Tier:
        return self.grade.tier

    @property
    def is_sure(self) -> bool:
        return self.grade <= Grade.CHALLENGING

    @cached_property
    def route(self) -> list[Crossing]:
        """Its crossings in order. There are none for a comfortable walk, or where there is no way."""
        return [crossing for leg in self.legs for crossing in leg.crossings]

    @property
    def hardest(self) -> Crossing | None:
        """The largest of the route's crossings that have its worst grade."""
        return max(self.route, key=lambda crossing: (crossing.grade, crossing.effort.size_m), default=None)

    @property
    def needs(self) -> tuple[str, ...]:
        """The abilities on its route."""
        return tuple(dict.fromkeys(need for leg in self.legs for need in leg.needs))

    @property
    def lines(self) -> list[RouteLine]:
        """Its route as lines, to draw or to follow."""
        return [line for leg in self.legs for line in leg.lines]

    @property
    def time_s(self) -> float | None:
        """How long its route takes at a run, or None if it has none."""
        return sum(leg.time_s for leg in self.legs) if self.legs else None


def _floor_of_point(survey: Survey, landmark: Landmark) -> Ints:
    """Returns the one span from which a point is reached by standing, or none if it is over every nearby head."""
    point_y = landmark.at_m[1]
    spans, aside_m = survey.floors_under(landmark.at_m)
    tops_y = survey.columns.top_y[spans]
    is_within_reach = tops_y >= point_y - survey.body.height_m
    costs_m = ASIDE_WEIGHT * aside_m + np.abs(tops_y - point_y)
    best_first = spans[is_within_reach][np.argsort(costs_m[is_within_reach])]
    # The best is usually in the clear. Failing all, a point just inside a prop is reached from beside the prop.
    tries = ((best_first[:1], FLAT_M), (best_first, FLAT_M), (best_first, survey.body.radius_m / 2))
    for tried, short_by_m in tries if len(best_first) else ():
        clear = tried[has_clear_line(survey, tried, landmark, short_by_m=short_by_m)]
        if len(clear):
            return np.asarray(clear[:1])
    return np.zeros(0, np.int64)


def _is_level_with(reach: Reach, spans: Ints, low_y: Floats, high_y: Floats) -> Flags:
    """Returns whether a body on each span has any part between two heights."""
    feet_y = reach.columns.top_y[spans]
    head_y = np.minimum(feet_y + reach.body.height_m, reach.columns.ceiling_y[spans] + FLAT_M)
    return np.asarray((feet_y <= high_y + FLAT_M) & (head_y >= low_y))


def _floors_of_mesh(reach: Reach, scene: Scene, landmark: Landmark) -> Ints:
    """Returns the spans on top of a mesh, and unless it must be stood on, those from which the body touches it."""
    survey = reach.survey
    columns = reach.columns
    touching_m = reach.body.radius_m + survey.cell_m
    spans = floors_near(survey, landmark, touching_m)
    is_its_top = np.isin(scene.mesh_of[columns.face[spans]], landmark.solids)
    on_it = spans[is_its_top & reach.is_real_floor[reach.patches.covering[spans]]]
    if landmark.reached_as == "stood on" and len(on_it):
        return np.asarray(on_it)

    spans = spans[(reach.patches.of_span[spans] != NOWHERE) & _is_level_with(reach, spans, *landmark.box_m[:, 1])]
    xz = columns.xz(spans)
    beside = spans[lengths(nearest_points(landmark, xz) - xz) <= touching_m]
    beside = beside[_is_level_with(reach, beside, *heights_near(landmark, columns.xz(beside), touching_m))]
    return np.concatenate([on_it, beside[has_clear_line(survey, beside, landmark)]])


def _by_standing(reach: Reach, scene: Scene, landmark: Landmark) -> Goal | None:
    """Returns the goal as it is reached on the first of its easiest floors, or None if it has no floor."""
    is_point = landmark.reached_as == "point"
    spans = _floor_of_point(reach.survey, landmark) if is_point else _floors_of_mesh(reach, scene, landmark)
    if not len(spans):
        return None
    grades = reach.grades[reach.patches.covering[spans]]
    grade = Grade(grades.min())
    easiest = spans[grades == grade]
    span = int(easiest[lengths(reach.columns.xz(easiest) - xz_of(landmark.at_m)).argmin()])
    has_route = reach.has_route[reach.patch_at(span)]
    return Goal(landmark, grade, span, [Leg(reach, span, grade, landmark)] if has_route else [])


def _by_touching(reach: Reach, landmark: Landmark) -> Goal | None:
    """Returns the goal as it is reached by the easiest jump that touches it, or None if there is no such jump."""

    def grade_with_route(touch: Crossing) -> Grade:
        return max(reach.grade_at(touch.source), touch.grade)

    touches = touches_of(reach, landmark)
    if not touches:
        return None
    touch = min(touches, key=lambda touch: (grade_with_route(touch), len(touch.verdict.needs), touch.effort))
    grade = grade_with_route(touch)
    return Goal(landmark, grade, touch.source, [Leg(reach, touch.source, grade, landmark, touch)])


def _from_a_zone(reach: Reach, landmark: Landmark) -> Goal | None:
    """Returns the goal as it may be reached from the first zone that it is in or near, such as water."""
    for floors in reach.zones:
        span = reach.entrance_of(floors)
        if span != VOID and floors.may_touch(reach.survey, landmark.box_m):
            touch = replace(floors.crossing(reach.survey, span, span), end=landmark.at_m, is_touch=True)
            return Goal(landmark, Grade.UNCERTAIN, span, [Leg(reach, span, reach.grade_at(span), landmark, touch)])
    return None


def _is_a_touch_enough(reach: Reach, landmark: Landmark, floor: int) -> bool:
    """Returns whether a goal with a floor may be touched instead. A point right on its floor asks for that floor."""
    if landmark.reached_as != "point":
        return landmark.reached_as == "touched"
    dx, dy, dz = np.abs(landmark.at_m - reach.columns.point(floor)).tolist()
    return math.hypot(dx, dz) > reach.survey.cell_m or dy > reach.body.radius_m


def _by_own_means(reach: Reach, scene: Scene, landmark: Landmark) -> Goal:
    """Returns the easiest way to a landmark from a floor. At one grade, standing comes before touching."""
    standing = _by_standing(reach, scene, landmark)
    if standing and (standing.is_sure or not _is_a_touch_enough(reach, landmark, standing.span)):
        return standing
    ways = [way for way in (standing, _by_touching(reach, landmark)) if way]
    if not ways:
        return Goal(landmark, reach.grade_with_no_route, reach.survey.landing(landmark.at_m))
    return min(ways, key=lambda way: (way.grade, not way.legs))


def goal_of(reach: Reach, scene: Scene, landmark: Landmark) -> Goal:
    """Returns the easiest way to a landmark."""
    goal = _by_own_means(reach, scene, landmark)
    return goal if goal.legs else _from_a_zone(reach, landmark) or goal
