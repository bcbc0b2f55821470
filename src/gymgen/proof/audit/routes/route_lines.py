"""Routes as lines to draw, and which links are worth drawing beside them."""

from typing import NamedTuple

import numpy as np
import shapely
from scipy.sparse import csgraph

from gymgen.proof.audit.arrays import graph, lengths
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.routes.goals import Goal
from gymgen.proof.audit.routes.graph import NO_LINK
from gymgen.proof.audit.routes.reach import Reach
from gymgen.world.geometry.mesh import Floats

CRAMPED_COST = 3  # For each grade of a cell, so that a path keeps off the walls.


class Stretch(NamedTuple):
    points: Floats
    link: Crossing | None = None  # None on foot.


def _simplified(points: Floats, within_m: float) -> Floats:
    """Shapely looks at two coordinates, so it is given the view from above and then the rise along the way."""
    along_m = np.r_[0, lengths(np.diff(points[:, ::2], axis=0)).cumsum()]
    numbered = [np.c_[view, np.arange(len(points))] for view in (points[:, ::2], np.c_[along_m, points[:, 1]])]
    lines = shapely.simplify(shapely.linestrings(numbered), within_m, preserve_topology=False)
    kept = np.unique([0, *shapely.get_coordinates(lines, include_z=True)[:, 2], len(points) - 1])
    return np.asarray(points[kept.astype(int)])


def _walked(reach: Reach, patches: list[int], start: int, end: int) -> Stretch:
    """From one span to another, within some patches."""
    survey = reach.survey
    is_used = np.zeros(len(reach.survey.patches), bool)
    is_used[patches] = True
    spans = np.flatnonzero(is_used[survey.patches.covering])
    sides = survey.ground.neighbours[:, spans]
    others = np.vstack([sides, [survey.ground.neighbours[(side + 1) % 4, sides[side]] for side in range(4)]])
    way, here = np.nonzero(is_used[survey.patches.covering[others]])
    costs = np.where(way < 4, 1, 2**0.5) * (1.0 + CRAMPED_COST * survey.patches.grades[others[way, here]])
    first, last = np.searchsorted(spans, [start, end]).tolist()
    matrix = graph(len(spans), here, np.searchsorted(spans, others[way, here]), costs)
    parents = csgraph.dijkstra(matrix, indices=first, return_predecessors=True)[1]
    path = [last]
    while parents[path[-1]] >= 0:
        path.append(int(parents[path[-1]]))
    return Stretch(_simplified(reach.columns.points(spans[[first, *path[::-1]]]), survey.cell_m))


def route_of(reach: Reach, goal: Goal) -> list[Stretch]:
    covering = reach.survey.patches.covering
    if not reach.has_route[covering[goal.span]]:
        return []
    moves = reach.moves_to(goal.span)
    stretches = []
    here = reach.start
    patches = [int(covering[here])]
    for number, patch in zip(moves.link.tolist(), moves.target.tolist(), strict=True):
        if number != NO_LINK:
            link = reach.network.links[number]
            stretches.append(_walked(reach, patches, here, link.source))
            stretches.append(Stretch(np.array([reach.columns.point(link.source), link.end]), link))
            here = link.target
            patches = []
        patches.append(patch)
    stretches.append(_walked(reach, patches, here, goal.span))
    return stretches + [Stretch(np.array([leg.start, goal.at]), leg) for leg in goal.route if leg.about == "touch"]
