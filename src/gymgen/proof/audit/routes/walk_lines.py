"""Where to walk, between two crossings of a route.

A route is found among patches, so it says which crossings to take, but not where to walk between them. Each walk is
found here by a search among the spans of the patches that the route passes through, and is then simplified.
"""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import shapely
from scipy.sparse import csgraph

from gymgen.proof.audit.arrays import adjacency
from gymgen.proof.audit.grades import is_sure
from gymgen.proof.audit.jumping.lines import STRIDE_CELLS
from gymgen.proof.audit.surface.columns import SIDES
from gymgen.proof.audit.vectors import lengths, xz_of
from gymgen.proof.audit.walking.survey import Survey
from gymgen.proof.envelope import FLAT_M
from gymgen.world.geometry.mesh import Floats, Ints

# The cells that a walk goes out of its way to avoid one that is a grade worse. Too low, and it scrapes along walls.
CELLS_A_GRADE = 3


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


def _cheapest_path(survey: Survey, spans: Ints, start: int, end: int) -> Ints:
    """Returns a path from one span to another that stays among some spans, which must be in order."""
    neighbours = survey.ground.neighbours
    # A diagonal neighbour is reached by one side and then the next.
    straight = neighbours[:, spans]
    diagonal = [neighbours[(side + 1) % len(SIDES), straight[side]] for side in range(len(SIDES))]
    around = np.vstack([straight, diagonal]).T  # The graph's nodes are indices into `spans`, and each has a row here.
    next_node = np.minimum(np.searchsorted(spans, around), len(spans) - 1)
    is_allowed = spans[next_node] == around
    length_cells = np.repeat([1, math.sqrt(2)], len(SIDES))
    costs = length_cells * (1.0 + CELLS_A_GRADE * survey.patches.span_grades[around])
    matrix = adjacency(len(spans), is_allowed.nonzero()[0], next_node[is_allowed], costs[is_allowed])

    first, last = np.searchsorted(spans, [start, end]).tolist()
    _, came_from = csgraph.dijkstra(matrix, indices=first, return_predecessors=True)
    backward = [last]
    while came_from[backward[-1]] >= 0:
        backward.append(int(came_from[backward[-1]]))
    # The start is put in again, so that a line has two points even if the search did not get to its end.
    return spans[[first, *reversed(backward)]]


def spans_under_line(survey: Survey, start: int, end: int) -> Ints:
    """Returns the floors along the straight line between two spans, as a foot that is raised by a step finds them."""
    first, last = survey.columns.points(np.array([start, end]))
    points = np.linspace(first, last, math.ceil(math.dist(first, last) / (STRIDE_CELLS * survey.cell_m)) + 2)
    return np.asarray(survey.columns.space_at(xz_of(points), points[:, 1] + survey.body.steps.sure + FLAT_M).span)


def is_unbroken(survey: Survey, spans: Ints) -> bool:
    """Returns whether each of some spans is a sure floor, and no more than a sure step from the one before."""
    if not is_sure(survey.ground.footing[spans]).all():
        return False
    steps_m = np.abs(np.diff(survey.columns.top_y[spans])) - survey.columns.tilt_m(spans[1:])
    return bool((steps_m <= survey.body.steps.sure).all())


class WalkLines:
    """Finds walks in one survey. Each is found once, since the routes to most goals share most of theirs."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._found: dict[tuple[int, ...], Floats] = {}

    @cached_property
    def _spans_by_patch(self) -> list[Ints]:
        covering = self._survey.patches.covering
        spans = np.flatnonzero(covering)
        counts = np.bincount(covering[spans], minlength=len(self._survey.patches))
        return np.split(spans[np.argsort(covering[spans], kind="stable")], counts.cumsum()[:-1])

    def _path(self, start: int, end: int, patches: Sequence[int]) -> Floats:
        """Returns a point in each cell of a walk. It is straight if the body can walk upright all along that line."""
        survey = self._survey
        spans = spans_under_line(survey, start, end)
        if not (survey.stands(spans).all() and is_unbroken(survey, spans)):
            among = np.sort(np.concatenate([self._spans_by_patch[patch] for patch in set(patches)]))
            spans = _cheapest_path(survey, among, start, end)
        return survey.columns.points(spans)

    def between(self, start: int, end: int, patches: Sequence[int]) -> Floats:
        """Returns the (n, 3) points of the walk from one span to another, by way of some patches."""
        key = (start, end, *patches)
        if key not in self._found:
            self._found[key] = _simplified(self._path(start, end, patches), self._survey.cell_m)
        return self._found[key]
