"""Each span's top as something to stand on, and the step to each of its neighbours, whatever walls are near."""

import math
from dataclasses import dataclass

import numpy as np

from gymgen.proof.audit.arrays import Array, Flags, chunks
from gymgen.proof.audit.grades import Grade, Grades, graded, is_possible, is_sure
from gymgen.proof.audit.surface.columns import AROUND, SIDES, VOID, Columns
from gymgen.proof.audit.walking.body import Body
from gymgen.proof.envelope import FLAT_M
from gymgen.world.geometry.mesh import Floats, Ints

CRAWLWAY = 0.25  # Of the body's height. Anything lower is not even a passage that is too low.
CREST_SHARE = 0.9  # Eight directions see at least this share of a slope's gradient.
CREASE_CELLS = 0.15  # How far a top may be out where two slopes meet in its cell.


@dataclass(frozen=True)
class Ground:
    footing: Grades  # By its slope.
    overhead: Grades  # By its headroom.
    is_crest: Flags  # Too steep to walk, but with nothing higher round it: a body may balance there.
    is_perch: Flags  # A body may rest there. On a steep face that is part of a step, it only passes.
    neighbours: Array  # (4, spans), or VOID.
    steps: Grades  # (4, spans): of the way to each.

    def grades(self, spans: Array | slice) -> Grades:
        return np.maximum(self.footing[spans], self.overhead[spans])

    def pairs(self, among: Flags, spans: slice = slice(0, None)) -> tuple[Ints, Array, Grades]:
        """Each two neighbours that are both in `among`, once, with their step."""
        own = np.flatnonzero(among[spans]) + spans.start
        others = self.neighbours[:2].take(own, axis=1).ravel()
        kept = among.take(others)
        return np.tile(own, 2)[kept], others[kept], self.steps[:2].take(own, axis=1).ravel()[kept]


def _feet(columns: Columns, slopes: Grades, has_room: Flags, step_m: float) -> Floats:
    """The height that each span is stepped from. A steep face within a step of a gentler floor is part of that step."""
    feet = np.where(has_room & (slopes == Grade.COMFORTABLE), columns.top, np.nan)
    waiting = np.flatnonzero(has_room & np.isnan(feet))
    below = np.array([columns.beside(waiting, side, FLAT_M).span for side in SIDES])
    is_near = (columns.top[waiting] - columns.top[below] <= step_m).any(axis=0)
    waiting = waiting[is_near]
    below = below[:, is_near]
    for grade in (Grade.COMFORTABLE, Grade.CHALLENGING):
        is_new = has_room & (slopes == grade) & np.isnan(feet)
        feet[is_new] = columns.top[is_new]
        for _ in range(math.ceil(step_m / columns.cell_m) + 1):
            has_foot = ~np.isnan(feet)
            asked = np.flatnonzero(has_foot.take(below).any(axis=0) & ~has_foot.take(waiting))
            theirs = feet.take(below[:, asked])
            rises_m = columns.top[waiting[asked]] - theirs
            found = np.where((rises_m >= -FLAT_M) & (rises_m <= step_m), theirs, -np.inf).max(axis=0)
            if not np.isfinite(found).any():
                break
            feet[waiting[asked]] = np.where(np.isfinite(found), found, np.nan)
    return feet


def _crests(columns: Columns, body: Body, steep: Ints) -> Ints:
    for offset in AROUND:
        most_m = CREST_SHARE * body.slopes.never * columns.cell_m * math.hypot(*offset)
        steep = steep[columns.beside(steep, offset, body.widest_to_m).floor <= columns.top[steep] + most_m]
    return steep


def _steps(columns: Columns, body: Body, a: Array, b: Array, slopes: Grades, feet: Floats) -> Grades:
    """Either they are slopes with a step between, or the steep one is part of a step from its foot."""
    gradient_a, gradient_b = (np.where(is_possible(slopes[each]), columns.gradient[each], 0) for each in (a, b))
    gradient = np.minimum(np.maximum(gradient_a, gradient_b), body.slopes.never)
    lean_m = columns.cell_m * (gradient + CREASE_CELLS * (gradient > 0.01))
    direct = graded(body.steps, np.abs(columns.top[a] - columns.top[b]) - lean_m)
    as_slopes = np.maximum(direct, np.maximum(slopes[a], slopes[b]))

    bevelled = np.flatnonzero(as_slopes != direct)
    a = a[bevelled]
    b = b[bevelled]
    climb_m = np.maximum(columns.top[a], columns.top[b]) - np.minimum(feet[a], feet[b])
    as_slopes[bevelled] = np.minimum(as_slopes[bevelled], graded(body.steps, np.nan_to_num(climb_m, nan=np.inf)))
    return as_slopes


def _next_to(columns: Columns, spans: Ints, side: Array, lift_m: Floats) -> Array:
    """The floor that a raised foot comes down on. If it meets a low lintel, the floor under that."""
    slot = columns.beside(spans, side, lift_m)
    is_lintel = (slot.floor > columns.top[spans] + lift_m) & (columns.bottom[slot.span] > columns.top[spans] + FLAT_M)
    slot.span[is_lintel] = columns.beside(spans[is_lintel], side, FLAT_M).span
    return slot.span


def _cramped_stairs(columns: Columns, body: Body, ground: Ground, side: int) -> Ints:
    """Spans before a step that, with those right after it, is too steep a climb to be sure of."""
    onward = ground.neighbours[side]
    cells = math.ceil(2 * body.radius_m / columns.cell_m)
    first = np.flatnonzero(is_sure(ground.steps[side]))
    first = first[columns.top[onward[first]] - columns.top[first] > body.slopes.sure * columns.cell_m + FLAT_M]
    last = first
    for _ in range(cells):
        last = np.where(is_sure(ground.steps[side, last]), onward[last], last)
    most_m = body.steps.sure + cells * columns.cell_m * body.slopes.sure
    return np.asarray(first[columns.top[last] - columns.top[first] > most_m])


def ground_of(columns: Columns, body: Body) -> Ground:
    everywhere = slice(None)
    count = len(columns)
    headroom_m = columns.headroom_m(everywhere)
    headroom_m[VOID] = 0
    has_room = headroom_m >= min(CRAWLWAY * body.height_m, body.ceilings.never)
    # Over a slope, a cell's highest floor and lowest ceiling are not in the same place.
    overhead = body.under(headroom_m, generous_m=headroom_m + 2 * columns.lean_m(everywhere))
    slopes = graded(body.slopes, columns.gradient, rounding=1e-3)
    feet = _feet(columns, slopes, has_room, body.steps.never)

    is_crest = np.zeros(count, bool)
    is_crest[_crests(columns, body, np.flatnonzero(has_room & ~is_possible(slopes)))] = True
    slopes[is_crest] = Grade.UNCERTAIN
    footing = np.where(has_room, slopes, np.int8(Grade.IMPOSSIBLE))
    is_perch = is_possible(footing)
    bevels = np.flatnonzero(columns.top > feet)
    footing[bevels] = np.minimum(footing[bevels], graded(body.steps, columns.top[bevels] - feet[bevels]))

    neighbours = np.zeros((4, count), np.int32)
    steps = np.full((4, count), Grade.IMPOSSIBLE, np.int8)
    floors = np.flatnonzero(is_possible(footing))
    lift_m = body.steps.never + body.slopes.never * columns.cell_m
    for some in chunks(len(floors)):
        for side in (0, 1):
            a = floors[some]
            b = _next_to(columns, a, SIDES[side], np.minimum(lift_m, headroom_m[a] - FLAT_M))
            is_open = is_possible(footing[b]) & (columns.ceiling[b] > columns.top[a] + CRAWLWAY * body.height_m)
            a = a[is_open]
            b = b[is_open]
            step = _steps(columns, body, a, b, slopes, feet)
            a = a[is_possible(step)]
            b = b[is_possible(step)]
            step = step[is_possible(step)]
            neighbours[side, a], neighbours[side + 2, b], steps[side, a], steps[side + 2, b] = b, a, step, step

    ground = Ground(footing, overhead, is_crest, is_perch, neighbours, steps)
    for side, cramped in [(side, _cramped_stairs(columns, body, ground, side)) for side in range(4)]:
        steps[side, cramped] = steps[(side + 2) % 4, neighbours[side, cramped]] = Grade.UNCERTAIN
    return ground
