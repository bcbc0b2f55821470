"""The easiest way to each goal: onto its floor, up against its mesh, or through the air to touch it.

It takes a landmark, and gives a `Goal`. First it finds the floors on which the landmark is reached by standing, and
takes the one with the easiest route. If there is none, or that route is not sure, it tries jumping to touch it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gymgen.character.motion.tiers import Tier
from gymgen.proof.audit.arrays import Flags
from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.routes.touches import TOUCH_HEIGHTS, floors_near, offsets_to, touches_of
from gymgen.proof.audit.scene import Scene
from gymgen.proof.audit.surface.columns import VOID
from gymgen.proof.audit.surface.faces import HAIR_M, Strips
from gymgen.proof.audit.vectors import directions, lengths, xz_of
from gymgen.proof.audit.walking.patches import NOWHERE
from gymgen.proof.audit.walking.survey import Survey
from gymgen.proof.envelope import FLAT_M
from gymgen.world.geometry.mesh import Floats, Ints
from gymgen.world.landmarks import Landmark

# In choosing a point's floor, how many metres of height count as one to the side. Too low, and a point over a floor is
# given to a shelf nearby. Too high, and one at the edge of a shelf is given to the floor below.
ASIDE_WEIGHT = 3
SHORTEST_SIGHT_M = 1e-6  # The line from a span right at the goal still needs a length.


@dataclass(frozen=True)
class Goal:
    """A landmark, and the easiest way to it that was found."""

    name: str
    at: Floats  # (3,)
    grade: Grade
    route: Sequence[Crossing] = ()  # It is empty for a comfortable walk, and where there is no way.
    span: int = VOID  # The last floor of the route.
    is_near_a_floor: bool = True  # False if there is nowhere to stand or to jump from.

    @property
    def tier(self) -> Tier:
        return self.grade.tier

    @property
    def is_sure(self) -> bool:
        return self.grade <= Grade.CHALLENGING

    @property
    def hardest(self) -> Crossing | None:
        """The largest of the route's crossings that have its worst grade."""
        return max(self.route, key=lambda crossing: (crossing.grade, crossing.effort.size_m), default=None)


def _has_clear_line(survey: Survey, spans: Ints, landmark: Landmark, *, short_by_m: float = FLAT_M) -> Flags:
    """Returns whether no wall is between each span and a landmark, at the height at which the body would touch it."""
    height_m = survey.body.height_m
    xz = survey.columns.xz(spans)
    feet_y = survey.columns.top_y[spans]
    knee_y = feet_y + height_m / 3
    y = np.clip(landmark.at_m[1], knee_y, feet_y + TOUCH_HEIGHTS * height_m)
    offset = offsets_to(landmark, xz)
    lines = Strips(xz, directions(offset), np.maximum(lengths(offset) - short_by_m, SHORTEST_SIGHT_M))
    highest_y, _ = survey.columns.faces.floors_and_ceilings(lines, half_width_m=HAIR_M, from_y=y, split_y=y, to_y=y)
    return np.asarray(highest_y <= y)


def _floor_of_point(survey: Survey, landmark: Landmark) -> Ints:
    """Returns the one span from which a point is reached by standing, or none if it is over every nearby head."""
    point_y = landmark.at_m[1]
    spans, aside_m = survey.floors_under(landmark.at_m)
    tops_y = survey.columns.top_y[spans]
    is_clear = _has_clear_line(survey, spans, landmark)
    if not is_clear.any():  # A point that is just inside a prop is reached from beside the prop.
        is_clear = _has_clear_line(survey, spans, landmark, short_by_m=survey.body.radius_m / 2)
    is_in_reach = is_clear & (tops_y >= point_y - survey.body.height_m)
    costs_m = ASIDE_WEIGHT * aside_m + np.abs(tops_y - point_y)
    return np.asarray(spans[is_in_reach][np.argsort(costs_m[is_in_reach])[:1]])


def _floors_of_mesh(reach: Reach, scene: Scene, landmark: Landmark) -> Ints:
    """Returns the spans on top of a mesh, and unless it must be stood on, those from which the body touches it."""
    survey = reach.survey
    columns = reach.columns
    touching_m = reach.body.radius_m + survey.cell_m
    spans = floors_near(survey, landmark, touching_m)
    is_its_top = scene.mesh_of[columns.face[spans]] == landmark.solid
    on_it = spans[is_its_top & reach.is_real_floor[reach.patches.covering[spans]]]
    if landmark.reached_as == "stood on" and len(on_it):
        return np.asarray(on_it)

    feet_y = columns.top_y[spans]
    is_beside = lengths(offsets_to(landmark, columns.xz(spans))) <= touching_m
    is_level_with = (feet_y <= landmark.high_m[1] + FLAT_M) & (feet_y + reach.body.height_m >= landmark.low_m[1])
    beside = spans[is_beside & is_level_with & (reach.patches.of_span[spans] != NOWHERE)]
    return np.concatenate([on_it, beside[_has_clear_line(survey, beside, landmark)]])


def _by_standing(reach: Reach, scene: Scene, landmark: Landmark) -> Goal | None:
    """Returns the goal as it is reached on the nearest of its easiest floors, or None if it has no floor."""
    is_point = landmark.reached_as == "point"
    spans = _floor_of_point(reach.survey, landmark) if is_point else _floors_of_mesh(reach, scene, landmark)
    if not len(spans):
        return None
    grades = reach.grades[reach.patches.covering[spans]]
    easiest = spans[grades == grades.min()]
    span = int(easiest[lengths(reach.columns.xz(easiest) - xz_of(landmark.at_m)).argmin()])
    return Goal(landmark.name, landmark.at_m, reach.grade_at(span), reach.route_to(span), span)


def _by_touching(reach: Reach, landmark: Landmark) -> Goal | None:
    """Returns the goal as it is reached by the easiest jump that touches it, or None if there is no such jump."""

    def grade_with_route(touch: Crossing) -> Grade:
        return max(reach.grade_at(touch.source), touch.grade)

    touches = touches_of(reach, landmark)
    if not touches:
        return None
    easiest = min(touches, key=lambda touch: (grade_with_route(touch), touch.effort))
    route = [*reach.route_to(easiest.source), easiest]
    return Goal(landmark.name, landmark.at_m, grade_with_route(easiest), route, easiest.source)


def _is_a_touch_enough(reach: Reach, landmark: Landmark, floor: int) -> bool:
    """Returns whether a goal with a floor may be touched instead. A point right on its floor asks for that floor."""
    if landmark.reached_as != "point":
        return landmark.reached_as == "touched"
    dx, dy, dz = np.abs(landmark.at_m - reach.columns.point(floor)).tolist()
    return math.hypot(dx, dz) > reach.survey.cell_m or dy > reach.body.radius_m


def goal_of(reach: Reach, scene: Scene, landmark: Landmark) -> Goal:
    """Returns the easiest way to a landmark. Of standing and touching at the same grade, it is by standing."""
    standing = _by_standing(reach, scene, landmark)
    if standing and (standing.is_sure or not _is_a_touch_enough(reach, landmark, standing.span)):
        return standing
    ways = [way for way in (standing, _by_touching(reach, landmark)) if way]
    if not ways:
        return Goal(landmark.name, landmark.at_m, reach.grade_with_no_route, is_near_a_floor=False)
    return min(ways, key=lambda way: way.grade)
