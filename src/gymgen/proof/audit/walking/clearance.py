"""How much room there is round each span: twice the distance to the nearest wall, or the width of its passage."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from gymgen.proof.audit.arrays import Array, Flags, directions, lengths, numbered, side_by_side
from gymgen.proof.audit.grades import Grade, Grades, graded, is_possible, is_sure
from gymgen.proof.audit.surface.columns import SIDES, VOID, Columns
from gymgen.proof.audit.surface.faces import Boxes
from gymgen.proof.audit.walking.body import Body
from gymgen.proof.audit.walking.ground import Ground
from gymgen.world.geometry.mesh import Floats, Ints

# Cosines of the angle between the ways to the walls of two neighbours.
MIDWAY = 0.1  # Below this they are on either side of a passage's middle line.
SQUARELY = -0.5  # Below this they are at its narrowest, or nearly.


class _Wall(NamedTuple):
    """What counts as a wall: anything that is solid between two heights above the feet."""

    step_m: float
    head_m: float
    gradient: float  # Ground that only slopes up is none.
    walked: Grade  # Nor is a neighbour whose step has this grade.
    matters_m: tuple[float, ...]  # The widths at which a tier changes.


@dataclass(frozen=True)
class Room:
    width_m: Array  # Between all that may be in the way.
    grades: Grades


def widths_between(columns: Columns, a: Array, b: Array, *, bottom: Floats, top: Floats) -> Floats:
    """Between the triangles of two spans, and between two heights."""
    walls = np.concatenate([a, b])
    bottom = np.tile(bottom, 2)
    top = np.tile(top, 2)
    number = numbered(walls, np.round(bottom / columns.cell_m * 4).astype(np.int64))
    each = np.unique(number, return_index=True)[1]
    boxes = Boxes.around(columns.plan(walls[each]), 1.2 * columns.cell_m, bottom=bottom[each], top=top[each])
    outlines = columns.faces.outlines(boxes)[number]
    exact_m = shapely.distance(outlines[: len(a)], outlines[len(a) :])
    rough_m = lengths(columns.walls(a) - columns.walls(b))
    return np.where(np.isnan(exact_m), rough_m, exact_m)


class _Nearest:
    """For each span, the nearest wall found so far."""

    def __init__(self, columns: Columns) -> None:
        self.columns = columns
        self.wall = np.zeros(len(columns), np.int32)
        self.distance_m = np.full(len(columns), np.inf, np.float32)

    def offer(self, spans: Array, walls: Array) -> Array:
        """Returns the spans that took theirs."""
        distance_m = lengths(self.toward(spans, walls)).astype(np.float32)
        is_nearer = distance_m < self.distance_m[spans]
        spans = spans[is_nearer]
        self.distance_m[spans] = distance_m[is_nearer]
        self.wall[spans] = walls[is_nearer]
        return spans

    def toward(self, spans: Array, walls: Array) -> Floats:
        return self.columns.walls(walls) - self.columns.plan(spans)


def _look_round_edges(nearest: _Nearest, ground: Ground, kind: _Wall, is_upright: Flags, body: Body) -> None:
    columns = nearest.columns
    for side, offset in enumerate(SIDES):
        is_walked = (ground.steps[side] <= kind.walked) & is_upright[ground.neighbours[side]]
        edges = np.flatnonzero(is_upright & ~is_walked)
        # Past a drop there may be a wall that still crowds the body.
        for cells in range(1, math.ceil(body.radius_m / columns.cell_m) + 2):
            slot = columns.beside(edges, cells * offset, kind.head_m)
            is_wall = slot.floor > columns.top[edges] + kind.step_m + (cells - 1) * columns.cell_m * kind.gradient
            nearest.offer(edges[is_wall], slot.span[is_wall])
            edges = edges[~is_wall]


def _hand_inward(nearest: _Nearest, ground: Ground, kind: _Wall, is_upright: Flags) -> None:
    columns = nearest.columns
    far_m = max(kind.matters_m) / 2 + nearest.columns.cell_m
    changed = np.flatnonzero(nearest.wall)
    while len(changed := changed[nearest.distance_m[changed] < far_m]):
        taken = []
        for neighbours in ground.neighbours:
            others = neighbours[changed]
            walls = nearest.wall[changed]
            # A wall that is below the foot of a higher step is no longer in its way.
            is_new = is_upright[others] & (walls != nearest.wall[others])
            is_new &= columns.top[walls] > columns.top[others] + kind.step_m
            taken.append(nearest.offer(others[is_new], walls[is_new]))
        changed = np.unique(np.concatenate(taken))


def _widths(nearest: _Nearest, ground: Ground, kind: _Wall) -> tuple[Array, Ints]:
    """Also the spans in the middle of passages. No cell's own middle need be there, so they get the passage's width."""
    columns = nearest.columns
    wall = nearest.wall
    a, b, _ = ground.pairs(wall != VOID)
    cosine = (directions(nearest.toward(a, wall[a])) * directions(nearest.toward(b, wall[b]))).sum(axis=1)
    a = a[cosine < MIDWAY]
    b = b[cosine < MIDWAY]
    is_square = cosine[cosine < MIDWAY] < SQUARELY
    across_m = lengths(columns.walls(wall[a]) - columns.walls(wall[b]))

    is_close = (np.abs(across_m[:, None] - kind.matters_m) < columns.cell_m).any(axis=1)
    deciding = np.flatnonzero(is_square & is_close)
    feet = np.maximum(columns.top[a[deciding]], columns.top[b[deciding]])
    bottom = feet + min(kind.step_m, 0.9 * kind.head_m)
    top = feet + kind.head_m
    across_m[deciding] = widths_between(columns, wall[a[deciding]], wall[b[deciding]], bottom=bottom, top=top)

    width_m = 2 * nearest.distance_m
    # At a passage's narrowest its own width replaces that estimate. Elsewhere on its middle line it may raise it.
    width_m[a[is_square]] = width_m[b[is_square]] = 0
    for spans in (a, b):
        np.maximum.at(width_m, spans, across_m.astype(np.float32))
    return width_m, np.concatenate([a[is_square], b[is_square]])


def _measured(columns: Columns, ground: Ground, kind: _Wall, body: Body) -> tuple[_Nearest, Array, Ints]:
    nearest = _Nearest(columns)
    is_upright = is_possible(ground.footing) & (columns.headroom_m(slice(None)) > kind.head_m)
    _look_round_edges(nearest, ground, kind, is_upright, body)
    _hand_inward(nearest, ground, kind, is_upright)
    return nearest, *_widths(nearest, ground, kind)


def _sills(nearest: _Nearest, body: Body, narrow: Ints) -> Ints:
    """Of spans too near a wall, those on a ledge where the body may still hold on, by hanging over the drop."""
    columns = nearest.columns
    away = -directions(nearest.toward(narrow, nearest.wall[narrow]))
    walls = columns.walls(nearest.wall[narrow])
    feet = columns.top[narrow]
    holds = np.ones(len(narrow), bool)
    for radii in (1.5, 1.9):
        holds &= (
            columns.at(walls + away * radii * body.radius_m, feet + body.widest_to_m).floor < feet - body.steps.sure
        )
    return narrow[holds]


def room_of(columns: Columns, ground: Ground, body: Body) -> Room:
    openings = body.openings
    maybe = _Wall(
        step_m=body.steps.sure + 1e-3,
        head_m=body.ceilings.sure - 1e-3,
        gradient=body.slopes.sure,
        walked=Grade.CHALLENGING,
        matters_m=(openings.sure, openings.comfortable),
    )
    surely = _Wall(body.steps.never, body.widest_to_m, body.slopes.never, Grade.UNCERTAIN, (openings.never,))
    (_, width_m, _), (nearest, widest_m, in_passages) = side_by_side(
        lambda: _measured(columns, ground, maybe, body), lambda: _measured(columns, ground, surely, body)
    )
    grades = graded(openings, width_m, generous=widest_m)

    is_narrow = ~is_possible(grades) & is_possible(ground.overhead)
    is_narrow[in_passages] = False
    grades[_sills(nearest, body, np.flatnonzero(is_narrow))] = Grade.UNCERTAIN
    # The two surveys count different things as walls. Where they contradict each other, neither is believed.
    grades[is_sure(graded(openings, width_m)) & ~is_possible(grades)] = Grade.UNCERTAIN
    return Room(width_m, grades)
