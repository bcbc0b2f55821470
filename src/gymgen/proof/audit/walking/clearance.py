"""How much room there is round each span: twice the distance to the nearest wall, or the width of its passage.

It takes the columns, the ground and a body, and gives `Clearance`. The spans at the edges of floors look for a wall
beside them, and hand it inward from neighbour to neighbour, as in a distance transform. Where two neighbours have
their walls on opposite sides, they are in the middle of a passage, and get the distance between those two walls. If
that is near a size at which the tier changes, it is measured on the triangles.

All this is done twice. Counting all that may be in the way says where the body surely fits. Counting only what is
surely in the way says where it cannot.
"""

import math
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import shapely

from gymgen.proof.audit.arrays import Array, Flags, distinct, grouped, rows_where
from gymgen.proof.audit.grades import Grade, Grades, graded, is_possible, is_sure
from gymgen.proof.audit.surface.columns import SIDES, VOID, Columns
from gymgen.proof.audit.surface.faces import Boxes
from gymgen.proof.audit.vectors import directions, dots, lengths
from gymgen.proof.audit.walking.body import Body
from gymgen.proof.audit.walking.ground import Ground
from gymgen.world.geometry.mesh import Floats, Ints

# These two are cosines of the angle between the ways to the walls of two neighbours.
# Below this, they are on either side of a passage's middle line. Too high, and a curved wall is a passage by itself.
MIDDLE_LINE_COSINE = 0.1
# Below this, they are at the passage's narrowest, or nearly. At 0 or more, the corner of a room is a squeeze.
NARROWEST_COSINE = -0.5
# How far from the middle of a wall's cell its triangles are measured. Too low, and its nearest point is missed. Too
# high, and the other side of the passage is taken in.
WALL_SEARCH_CELLS = 1.2
# A wall's outline is made once for all heights in one such band. Finer bands are slower, and coarser ones inexact.
HEIGHT_BANDS_A_CELL = 4
HIGHEST_STEP_SHARE = 0.9  # Of the head's height. It leaves a body that can step over its own head something to measure.
EXACT_FIT_M = 1e-3  # Leeway, so that a step or a lintel that is built right on a sure bound is no wall.
# How far from a wall there must be only air, for the body to hang over the drop beside a sill. It is 2 radii wide.
OVERHANG_RADII = (1.5, 1.9)
ROOMY_M = 99  # Wider passages count as equally wide in `passage_costs`, so that a width never outweighs a grade.


@dataclass(frozen=True, eq=False)
class Clearance:
    """Each array has an entry for each span."""

    width_m: Array  # Between all that may be in the way. It is infinite where no wall is near enough to matter.
    grades: Grades  # Of standing there, by that width.


class _WallRule(NamedTuple):
    """What counts as a wall: anything that is solid between two heights above the feet."""

    step_m: float  # The lower height.
    head_m: float  # The upper height.
    gradient: float  # Ground that rises no faster than this is no wall.
    walked: Grade  # Nor is a neighbour whose step has this grade, or an easier one.
    deciding_widths_m: tuple[float, ...]  # The widths at which a tier changes.


class _Widths(NamedTuple):
    """The room round every span, under one rule."""

    width_m: Array  # By span.
    nearest_wall: Array  # By span: a span of the wall, or VOID.
    at_narrowest: Ints  # The spans in the middle of a passage, where its walls face each other.


def passage_costs(grades: Grades, width_m: Array) -> Floats:
    """Returns costs that put places in order of ease: by grade, and within a grade the widest first."""
    return np.asarray((ROOMY_M + 1.0) * grades - np.minimum(width_m, ROOMY_M))


def widths_between(columns: Columns, first: Array, second: Array, *, bottom_y: Floats, top_y: Floats) -> Floats:
    """Returns the distance between each two spans of wall, measured on their triangles between two heights."""
    walls = np.concatenate([first, second])
    bottom_y = np.tile(bottom_y, 2)
    top_y = np.tile(top_y, 2)
    height_band = np.round(bottom_y / columns.cell_m * HEIGHT_BANDS_A_CELL).astype(np.int64)
    group = grouped(walls, height_band)
    one_of_each = np.unique(group, return_index=True)[1]
    half_width_m = WALL_SEARCH_CELLS * columns.cell_m
    boxes = Boxes.around(
        columns.xz(walls[one_of_each]), half_width_m, bottom_y=bottom_y[one_of_each], top_y=top_y[one_of_each]
    )
    first_outlines, second_outlines = np.split(columns.faces.outlines(boxes)[group], 2)
    exact_m = shapely.distance(first_outlines, second_outlines)
    rough_m = lengths(columns.wall_xz(first) - columns.wall_xz(second))
    return np.where(np.isnan(exact_m), rough_m, exact_m)


class _WallSearch:
    """The search for each span's nearest wall, under one rule."""

    def __init__(self, columns: Columns, ground: Ground, rule: _WallRule) -> None:
        self.columns = columns
        self.ground = ground
        self.rule = rule
        self.is_floor = is_possible(ground.footing) & (columns.headroom_m(slice(None)) > rule.head_m)
        self.wall = np.full(len(columns), VOID, np.int32)  # By span, the nearest found so far.
        self.distance_m = np.full(len(columns), np.inf, np.float32)  # By span, to that wall.

    def _offer(self, spans: Array, walls: Array) -> Array:
        """Gives each span a wall, if it is nearer than the one that it has. Returns the spans that took theirs."""
        distance_m = lengths(self.columns.toward_walls(spans, walls)).astype(np.float32)
        is_nearer = distance_m < self.distance_m[spans]
        takers = spans[is_nearer]
        self.distance_m[takers] = distance_m[is_nearer]
        self.wall[takers] = walls[is_nearer]
        return takers

    def _is_at_edge(self, side: int, spans: slice) -> Flags:
        is_walked = self.ground.steps[side, spans] <= self.rule.walked.value
        return self.is_floor[spans] & ~(is_walked & self.is_floor.take(self.ground.neighbours[side, spans]))

    def look_out_from_edges(self, radius_m: float) -> None:
        """Gives each span at the edge of a floor the first wall straight out from it, within the body's radius."""
        columns = self.columns
        rule = self.rule
        for side, offset in enumerate(SIDES):
            looking = rows_where(len(columns), partial(self._is_at_edge, side))
            # Past a drop there may be a wall that still crowds the body.
            for cells in range(1, math.ceil(radius_m / columns.cell_m) + 2):
                space = columns.space_beside(looking, cells * offset, rule.head_m)
                rise_of_slope_m = (cells - 1) * columns.cell_m * rule.gradient
                is_wall = space.floor_y > columns.top_y[looking] + rule.step_m + rise_of_slope_m
                self._offer(looking[is_wall], space.span[is_wall])
                looking = looking[~is_wall]

    def hand_inward(self) -> None:
        """Offers each span's wall to its neighbours, and so on, until the walls are too far off to change a tier."""
        top_y = self.columns.top_y
        farthest_m = max(self.rule.deciding_widths_m) / 2 + self.columns.cell_m
        changed = np.flatnonzero(self.wall != VOID)
        while len(changed):
            givers = changed[self.distance_m[changed] < farthest_m]
            takers = []
            for neighbours in self.ground.neighbours:
                others = neighbours[givers]
                walls = self.wall[givers]
                is_new = self.is_floor[others] & (walls != self.wall[others])
                # From a higher floor, a low wall may be only a step.
                is_in_the_way = top_y[walls] > top_y[others] + self.rule.step_m
                is_offered = is_new & is_in_the_way
                takers.append(self._offer(others[is_offered], walls[is_offered]))
            changed = distinct(np.concatenate(takers))

    def _passage_widths_m(self, first: Array, second: Array, is_narrowest: Array) -> Floats:
        """Returns the distance between the walls of each two neighbours. It is exact where it may decide a tier."""
        columns = self.columns
        rule = self.rule
        width_m = lengths(columns.wall_xz(self.wall[first]) - columns.wall_xz(self.wall[second]))
        is_near_a_bound = (np.abs(width_m[:, None] - rule.deciding_widths_m) < columns.cell_m).any(axis=1)
        deciding = np.flatnonzero(is_narrowest & is_near_a_bound)
        feet_y = np.maximum(columns.top_y[first[deciding]], columns.top_y[second[deciding]])
        width_m[deciding] = widths_between(
            columns,
            self.wall[first[deciding]],
            self.wall[second[deciding]],
            bottom_y=feet_y + min(rule.step_m, HIGHEST_STEP_SHARE * rule.head_m),
            top_y=feet_y + rule.head_m,
        )
        return width_m

    def widths(self) -> _Widths:
        """Returns the room round each span.

        No cell's middle need be on a passage's middle line, so twice the distance to a wall would be too little there.
        The spans on both sides of that line get the passage's own width.
        """
        first, second, _ = self.ground.pairs(self.wall != VOID)
        first_way, second_way = (
            directions(self.columns.toward_walls(each, self.wall[each])) for each in (first, second)
        )
        cosine = dots(first_way, second_way)
        is_on_middle_line = cosine < MIDDLE_LINE_COSINE
        first = first[is_on_middle_line]
        second = second[is_on_middle_line]
        is_narrowest = cosine[is_on_middle_line] < NARROWEST_COSINE
        passage_m = self._passage_widths_m(first, second, is_narrowest).astype(np.float32)

        # At a passage's narrowest its width replaces the estimate. Elsewhere on its middle line it may only raise it.
        at_narrowest = np.concatenate([first[is_narrowest], second[is_narrowest]])
        width_m = 2 * self.distance_m
        width_m[at_narrowest] = 0
        np.maximum.at(width_m, first, passage_m)
        np.maximum.at(width_m, second, passage_m)
        return _Widths(width_m, self.wall, at_narrowest)


def _widths_under(rule: _WallRule, columns: Columns, ground: Ground, body: Body) -> _Widths:
    search = _WallSearch(columns, ground, rule)
    search.look_out_from_edges(body.radius_m)
    search.hand_inward()
    return search.widths()


def _sills(columns: Columns, body: Body, spans: Ints, walls: Array) -> Ints:
    """Returns those of some spans too near their walls where the body may still hold on, by hanging over a drop."""
    away = -directions(columns.toward_walls(spans, walls))
    wall_xz = columns.wall_xz(walls)
    feet_y = columns.top_y[spans]
    has_drop = np.ones(len(spans), bool)
    for radii in OVERHANG_RADII:
        space = columns.space_at(wall_xz + away * radii * body.radius_m, feet_y + body.shoulder_m)
        has_drop &= space.floor_y < feet_y - body.steps.sure
    return spans[has_drop]


def clearance_of(columns: Columns, ground: Ground, body: Body) -> Clearance:
    """Returns the room round every span, and its grade."""
    openings = body.openings
    maybe_a_wall = _WallRule(
        step_m=body.steps.sure + EXACT_FIT_M,
        head_m=body.ceilings.sure - EXACT_FIT_M,
        gradient=body.slopes.sure,
        walked=Grade.CHALLENGING,
        deciding_widths_m=(openings.sure, openings.comfortable),
    )
    surely_a_wall = _WallRule(
        step_m=body.steps.never,
        head_m=body.shoulder_m,
        gradient=body.slopes.never,
        walked=Grade.UNCERTAIN,
        deciding_widths_m=(openings.never,),
    )
    cautious = _widths_under(maybe_a_wall, columns, ground, body)
    generous = _widths_under(surely_a_wall, columns, ground, body)
    grades = graded(openings, cautious.width_m, generous=generous.width_m)

    is_against_a_wall = ~is_possible(grades) & is_possible(ground.overhead)
    is_against_a_wall[generous.at_narrowest] = False
    against_walls = np.flatnonzero(is_against_a_wall)
    grades[_sills(columns, body, against_walls, generous.nearest_wall[against_walls])] = Grade.UNCERTAIN

    # The two rules count different things as walls. Where they contradict each other, neither is believed.
    grades[is_sure(graded(openings, cautious.width_m)) & ~is_possible(grades)] = Grade.UNCERTAIN
    return Clearance(cautious.width_m, grades)
