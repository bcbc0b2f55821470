"""A goal's route as lines, to draw or to follow.

A route is found among patches, so it says which crossings to take, but not where to walk between them. Each walk is
found here by a search among the spans of the patches that the route passes through, and is then simplified.
"""

import math
from typing import NamedTuple

import numpy as np
import shapely
from scipy.sparse import csgraph

from gymgen.proof.audit.arrays import adjacency
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.routes.goals import Goal
from gymgen.proof.audit.routes.graph import ON_FOOT
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.surface.columns import SIDES
from gymgen.proof.audit.vectors import lengths, xz_of
from gymgen.proof.audit.walking.survey import Survey
from gymgen.world.geometry.mesh import Floats, Ints

# The cells that a walk goes out of its way to avoid one that is a grade worse. Too low, and it scrapes along walls.
CELLS_A_GRADE = 3


class RouteLine(NamedTuple):
    """One stretch of a route: a walk, or a crossing."""

    points: Floats  # (n, 3)
    crossing: Crossing | None = None  # None on foot.


def _simplified(points: Floats, within_m: float) -> Floats:
    """Returns the fewest of a path's points that keep its shape, both seen from above and in its rise and fall.

    Shapely looks at only two coordinates, so it is given each view in turn, with the points' indices as the third.
    """
    from_above = xz_of(points)
    along_m = np.r_[0, lengths(np.diff(from_above, axis=0)).cumsum()]
    from_the_side = np.column_stack([along_m, points[:, 1]])
    views = [np.column_stack([view, np.arange(len(points))]) for view in (from_above, from_the_side)]
    lines = shapely.simplify(shapely.linestrings(views), within_m, preserve_topology=False)
    kept = np.unique([0, *shapely.get_coordinates(lines, include_z=True)[:, 2], len(points) - 1])
    return np.asarray(points[kept.astype(int)])


def _cheapest_path(survey: Survey, patches: list[int], start: int, end: int) -> Ints:
    """Returns the spans of a path from one span to another that stays within some patches."""
    covering = survey.patches.covering
    neighbours = survey.ground.neighbours
    is_allowed = np.zeros(len(survey.patches), bool)
    is_allowed[patches] = True
    spans = np.flatnonzero(is_allowed[covering])  # The graph's nodes are indices into these.

    # A diagonal neighbour is reached by one side and then the next.
    straight = neighbours[:, spans]
    diagonal = [neighbours[(side + 1) % len(SIDES), straight[side]] for side in range(len(SIDES))]
    around = np.vstack([straight, diagonal])
    direction, node = np.nonzero(is_allowed[covering[around]])
    next_span = around[direction, node]
    length_cells = np.where(direction < len(SIDES), 1, math.sqrt(2))
    costs = length_cells * (1.0 + CELLS_A_GRADE * survey.patches.span_grades[next_span])
    matrix = adjacency(len(spans), node, np.searchsorted(spans, next_span), costs)

    first, last = np.searchsorted(spans, [start, end]).tolist()
    _, came_from = csgraph.dijkstra(matrix, indices=first, return_predecessors=True)
    backward = [last]
    while came_from[backward[-1]] >= 0:
        backward.append(int(came_from[backward[-1]]))
    # The start is put in again, so that a line has two points even if the search did not get to its end.
    return spans[[first, *reversed(backward)]]


def _walk_line(survey: Survey, patches: list[int], start: int, end: int) -> RouteLine:
    points = survey.columns.points(_cheapest_path(survey, patches, start, end))
    return RouteLine(_simplified(points, survey.cell_m))


def route_lines_of(reach: Reach, goal: Goal) -> list[RouteLine]:
    """Returns the walks and the crossings from the start to a goal, in order. There are none if it has no route."""
    if not reach.has_route[reach.patch_at(goal.span)]:
        return []
    transitions = reach.transitions_to(goal.span)
    lines = []
    walk_start = reach.start
    walk_patches = [reach.patch_at(walk_start)]
    for index, patch in zip(transitions.crossing.tolist(), transitions.target.tolist(), strict=True):
        if index != ON_FOOT:
            crossing = reach.graph.crossings[index]
            lines.append(_walk_line(reach.survey, walk_patches, walk_start, crossing.source))
            lines.append(RouteLine(np.array([reach.columns.point(crossing.source), crossing.end]), crossing))
            walk_start = crossing.target
            walk_patches = []
        walk_patches.append(patch)
    lines.append(_walk_line(reach.survey, walk_patches, walk_start, goal.span))
    lines += (RouteLine(np.array([each.start, goal.at]), each) for each in goal.route if each.is_touch)
    return lines
