"""The edges of floors, where a jump can start or land.

It takes a survey, and gives `FloorEdges`. A span is at an edge if the floor falls away on one of its sides. Such spans
are grouped into short edges by their patch, their open side and their square of the grid. Each edge is then found
exactly on the triangles, as a point on its *lip* and the outline round that.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import shapely

from gymgen.proof.audit.arrays import Array, Flags, Records, cheapest_in, grouped, highest_by, lowest_by, rows_where
from gymgen.proof.audit.grades import is_sure
from gymgen.proof.audit.surface.columns import SIDES, Columns
from gymgen.proof.audit.surface.faces import Boxes, nearest_on
from gymgen.proof.audit.surface.spans import TOUCHING_CELLS
from gymgen.proof.audit.vectors import directions, dots, lengths, with_heights, xz_of
from gymgen.proof.audit.walking.ground import GRADIENT_ROUNDING
from gymgen.proof.audit.walking.patches import NOWHERE
from gymgen.proof.audit.walking.survey import Survey
from gymgen.proof.envelope import FLAT_M
from gymgen.world.geometry.mesh import Floats, Ints

# An edge stays within a square 2 ** EDGE_BITS cells wide. Longer edges offer fewer places to jump from, and shorter
# ones make many more pairs.
EDGE_BITS = 3
LEAST_DROP_M = 0.002  # How much lower the next cell must be. With less, float error makes edges at the feet of walls.
# How far from an edge's middle its span is chosen, to gain a unit of room. Too low, and jumps start against walls.
CRAMPED_WEIGHT = 4
FLOAT_ERROR_M = 1e-6  # Two points that are nearer than this are the same.
FOOT_RADII = 1.5  # How far out from an edge the floor at its foot is looked for. Under 1, it is the ledge's own cell.


@dataclass(frozen=True, eq=False)
class FloorEdges(Records):
    span: Ints  # One of its own, near its middle and clear of walls.
    patch: Ints
    lip: Floats  # (n, 2): a point of the edge itself, beside that span.
    outward: Floats  # (n, 2): the direction over the drop, square to the edge.
    outline: Array  # The edges of the floor's triangles there, as shapely's lines, or None.
    extent_m: Floats  # How far from `lip` the rest of it may be.
    lowest_y: Floats
    highest_y: Floats

    def feet(self, survey: Survey) -> Array:
        """Returns the span at the foot of each edge, which is VOID where there is nothing to land on."""
        outside = self.lip + self.outward * FOOT_RADII * survey.body.radius_m
        return survey.columns.space_at(outside, self.lowest_y - FLAT_M).span

    def nearest_to(self, xz: Floats) -> Floats:
        """Returns the point of each edge that is nearest to its own point. One with no outline has only its lip."""
        return np.where(shapely.is_missing(self.outline)[:, None], self.lip, nearest_on(self.outline, xz))


def _is_before_a_hazard(survey: Survey, spans: Ints, offset: Array) -> Flags:
    """Returns which spans have something deadly just ahead that is no lower than they are, and so must be jumped."""
    columns = survey.columns
    is_before = np.zeros(len(spans), bool)
    for cells in range(1, math.ceil(survey.body.openings.sure / 2 / survey.cell_m) + 2):
        space = columns.space_beside(spans, cells * offset, survey.body.shoulder_m)
        is_before |= columns.is_deadly[space.span] & (space.floor_y >= columns.top_y[spans] - LEAST_DROP_M)
    return is_before


@dataclass(frozen=True, eq=False)
class _OpenSides(Records):
    """The places where a floor ends, and the body could go on through the air."""

    span: Ints
    side: Ints
    is_hazard: Flags  # It ends at something deadly, and does not fall away.


def _open_sides(survey: Survey, among: Flags) -> Iterator[_OpenSides]:
    """Yields where the floor falls away and cannot surely be walked back up, and where it meets something deadly."""
    columns = survey.columns
    ground = survey.ground

    def floor_ends(side: int, spans: slice) -> Flags:
        goes_on = is_sure(ground.steps[side, spans]) & is_sure(ground.footing[ground.neighbours[side, spans]])
        return among[spans] & ~goes_on

    for side, offset in enumerate(SIDES):
        spans = rows_where(len(columns), partial(floor_ends, side))
        beyond_y = columns.space_beside(spans, offset, survey.body.shoulder_m).floor_y
        spans = spans[beyond_y < columns.top_y[spans] - LEAST_DROP_M]
        yield _OpenSides(spans, np.full(len(spans), side), np.zeros(len(spans), bool))
        if columns.faces.deadly:
            spans = np.setdiff1d(np.flatnonzero(among & ~among[ground.neighbours[side]]), spans)
            spans = spans[_is_before_a_hazard(survey, spans, offset)]
            yield _OpenSides(spans, np.full(len(spans), side), np.ones(len(spans), bool))


def _edge_numbers(survey: Survey, spans: Ints, sides: Ints) -> Ints:
    """Returns the edge that each open side belongs to. There is one for each patch, side and square."""
    square_x = survey.columns.x[spans] >> EDGE_BITS
    square_z = survey.columns.z[spans] >> EDGE_BITS
    return grouped(survey.patches.of_span[spans], sides, square_x, square_z)


def _is_main_side(survey: Survey, spans: Ints, sides: Ints) -> Flags:
    """Returns which open sides to keep, so that an edge that runs across the grid is not counted twice.

    Some cells of such an edge are open on two adjacent sides. Each keeps the side that is commoner in its square.
    """
    edge = _edge_numbers(survey, spans, sides)
    votes = np.bincount(edge)[edge] + sides / len(SIDES)  # The fraction breaks ties.
    span_number = grouped(spans)
    votes_by_side = np.zeros((len(spans), len(SIDES)))
    votes_by_side[span_number, sides] = votes
    next_side = votes_by_side[span_number, (sides + 1) % len(SIDES)]
    previous_side = votes_by_side[span_number, (sides - 1) % len(SIDES)]
    return np.asarray(votes > np.maximum(next_side, previous_side))


def _bounds_by_edge(columns: Columns, spans: Ints, edge: Ints) -> Boxes:
    """Returns, for each edge, the box round the middles of its cells, from its lowest point to its highest."""
    count = int(edge.max(initial=-1)) + 1
    xz = columns.xz(spans)
    low_points = with_heights(xz, columns.top_y[spans] - columns.tilt_m(spans))
    high_points = with_heights(xz, columns.top_y[spans])
    return Boxes(
        low=np.stack([lowest_by(edge, axis, count) for axis in low_points.T], axis=1),
        high=np.stack([highest_by(edge, axis, count) for axis in high_points.T], axis=1),
    )


def _lips(outlines: Array, cell_xz: Floats, open_side: Floats, cell_m: float) -> tuple[Floats, Floats]:
    """Returns the lip of each edge, and the direction outward from it.

    The lip is the point of the outline that is nearest to the middle of the next cell out. Where there is none on the
    floor's side of that, it is the side of the edge's own cell.
    """
    outside = cell_xz + open_side * cell_m
    nearest = nearest_on(outlines, outside)
    is_found = (lengths(outside - nearest) > FLOAT_ERROR_M) & (dots(outside - nearest, open_side) > 0)
    lips = np.where(is_found[:, None], nearest, cell_xz + open_side * cell_m / 2)
    return lips, directions(outside - lips)


def floor_edges_of(survey: Survey, *, surely: bool) -> FloorEdges:
    """Returns the edges of the floors that the body surely fits on, or of all that it may fit on."""
    columns = survey.columns
    cell_m = survey.cell_m
    is_floor = is_sure(survey.patches.span_grades) if surely else survey.patches.of_span != NOWHERE
    open_sides = _OpenSides.joined(list(_open_sides(survey, is_floor & survey.ground.can_rest)))
    open_sides = open_sides[_is_main_side(survey, open_sides.span, open_sides.side)]
    spans = open_sides.span
    sides = open_sides.side
    edge = _edge_numbers(survey, spans, sides)
    bounds = _bounds_by_edge(columns, spans, edge)

    # One span stands for each edge: near its middle, but away from walls.
    xz = columns.xz(spans)
    off_middle_m = lengths(xz - xz_of(bounds.low + bounds.high)[edge] / 2)
    chosen = cheapest_in(edge, off_middle_m + CRAMPED_WEIGHT * survey.cramped_by_m(spans))

    margin_m = np.array([1, TOUCHING_CELLS, 1]) * cell_m
    steepest = GRADIENT_ROUNDING + (survey.body.slopes.sure if surely else survey.body.slopes.never)
    outlines = columns.faces.outlines(Boxes(bounds.low - margin_m, bounds.high + margin_m), steepest=steepest)
    # A crest has no floor to measure, and a floor has no edge of its own at a hazard. Each is taken to fill its cells.
    outlines[edge[survey.ground.is_crest[spans] | open_sides.is_hazard]] = None
    lips, outward = _lips(outlines, xz[chosen], SIDES[sides[chosen]].astype(np.float64), cell_m)
    to_farthest_cell = np.maximum(xz_of(bounds.high) - lips, lips - xz_of(bounds.low))
    return FloorEdges(
        span=spans[chosen],
        patch=survey.patches.of_span[spans[chosen]].astype(np.int64),
        lip=lips,
        outward=outward,
        outline=outlines,
        extent_m=lengths(to_farthest_cell + cell_m / 2),
        lowest_y=bounds.low[:, 1],
        highest_y=bounds.high[:, 1],
    )
