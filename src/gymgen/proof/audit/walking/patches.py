"""Floors in patches a few metres across, joined by walking. Routes are found among these, not among cells."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from gymgen.proof.audit.arrays import Array, Flags, Records, components, graph, least_of, middles
from gymgen.proof.audit.grades import Grade, Grades, is_possible
from gymgen.proof.audit.surface.columns import Columns
from gymgen.proof.audit.surface.tiles import TILE_BITS
from gymgen.proof.audit.walking.body import Body
from gymgen.proof.audit.walking.clearance import Room
from gymgen.proof.audit.walking.ground import Ground
from gymgen.world.geometry.mesh import Floats, Ints

NOWHERE = 0  # The patch of a span where the body cannot be. Nothing leads to it.
PATCH_BITS = 5  # A patch stays within a square of this many bits of cells.
SPANS_AT_ONCE = 250_000
NEAR_WALKS = 3  # A jump between patches that are this few walks apart is no shortcut.


@dataclass(frozen=True)
class Walks(Records):
    """Each two patches that touch, once, by the easiest place to cross."""

    a: Ints
    b: Ints
    grade: Grades
    spans: Ints  # (n, 2): one on each side.


@dataclass(frozen=True)
class Patches:
    grades: Grades  # By span: of standing there.
    of_span: Array
    # As `of_span`, and with the floor beside walls, which the body covers though its middle is never over it.
    covering: Array
    middles: Ints  # By patch, a span.
    cells: Ints
    walks: Walks

    def __len__(self) -> int:
        return len(self.middles)

    def joined_at(self, grade: Grade) -> Ints:
        """By patch: those that are joined by walks of that grade, or easier ones, share a number."""
        walks = self.walks[self.walks.grade <= grade]
        return components(len(self), walks.a, walks.b)

    @cached_property
    def regions(self) -> Ints:
        return self.joined_at(Grade.COMFORTABLE)

    @cached_property
    def region_cells(self) -> Floats:
        """By patch: the size of its whole region."""
        return np.bincount(self.regions, self.cells).astype(np.float64)[self.regions]

    @cached_property
    def _near_pairs(self) -> Ints:
        walks = self.walks[self.walks.grade == Grade.COMFORTABLE]
        one = graph(len(self), walks.a, walks.b)
        within = one = one + one.T + sparse.eye_array(len(self), format="csr")
        for _ in range(NEAR_WALKS - 1):
            within = within @ one
        a, b = within.nonzero()
        return np.sort(a.astype(np.int64) * len(self) + b)

    def are_near(self, a: Array, b: Array) -> Flags:
        """Whether they are a short, comfortable walk apart."""
        pairs = a.astype(np.int64) * len(self) + b
        near = self._near_pairs
        return np.asarray(near[np.minimum(np.searchsorted(near, pairs), len(near) - 1)] == pairs)


def spread(labels: Array, ground: Ground, waiting: Ints, *, cells: int, step: Grade | Grades) -> None:
    """Hands labels on to the `waiting` spans, for a number of cells, over steps of that grade or easier."""
    neighbours = np.where(ground.steps[:, waiting] <= step, ground.neighbours[:, waiting], 0)
    for _ in range(cells):
        found = labels[neighbours].max(axis=0, initial=0)
        if not found.any():
            break
        labels[waiting] = found
        waiting = waiting[found == 0]
        neighbours = neighbours[:, found == 0]


def _whole_tiles(columns: Columns) -> Iterator[slice]:
    x = columns.x >> TILE_BITS
    z = columns.z >> TILE_BITS
    starts = np.flatnonzero((x[1:] != x[:-1]) | (z[1:] != z[:-1])) + 1
    ends = [*starts[np.unique(starts // SPANS_AT_ONCE, return_index=True)[1]].tolist(), len(columns)]
    return map(slice, [0, *ends], ends)


def _label_new(labels: Array, columns: Columns, ground: Ground, among: Flags, grade: Grade) -> None:
    """Each connected stretch of `among` within one square gets a label of its own."""
    for spans in _whole_tiles(columns):
        a, b, step = ground.pairs(among, spans)
        is_in_square = ((columns.x[a] ^ columns.x[b]) | (columns.z[a] ^ columns.z[b])) >> PATCH_BITS == 0
        kept = is_in_square & (step <= grade)
        members = np.flatnonzero(among[spans])
        stretches = components(spans.stop - spans.start, a[kept] - spans.start, b[kept] - spans.start)[members]
        labels[members + spans.start] = labels.max() + 1 + np.unique(stretches, return_inverse=True)[1]


def _walks(ground: Ground, room: Room, grades: Grades, labels: Array) -> Walks:
    side, a = np.nonzero((labels != NOWHERE) & (labels[ground.neighbours[:2]] != labels))
    b = ground.neighbours[side, a]
    side, a, b = (each[labels[b] != NOWHERE] for each in (side, a, b))
    grade = np.maximum(np.maximum(grades[a], grades[b]), ground.steps[side, a])
    first, second = np.sort([labels[a], labels[b]], axis=0).astype(np.int64)
    width_m = np.minimum(np.minimum(room.width_m[a], room.width_m[b]), 99)
    best = least_of(first * (labels.max() + 1) + second, 100.0 * grade - width_m)
    return Walks(first, second, grade, np.stack([a, b], axis=1))[best]


def patches_of(columns: Columns, ground: Ground, room: Room, body: Body) -> Patches:
    """The strip along a wall belongs with the room, so a squeeze is a border between two patches."""
    underfoot = ground.grades(slice(None))
    grades = np.maximum(underfoot, room.grades)
    labels = np.zeros(len(columns), np.int32)
    strip_cells = math.ceil(body.openings.comfortable / 2 / columns.cell_m)
    for grade in (Grade.COMFORTABLE, Grade.CHALLENGING, Grade.UNCERTAIN):
        if grade > Grade.COMFORTABLE:
            strips = np.flatnonzero((grades == grade) & ((underfoot < grade) | ground.is_crest))
            step = np.where(ground.is_crest[strips], np.int8(grade), np.int8(grade - 1))
            spread(labels, ground, strips, cells=strip_cells, step=step)
        _label_new(labels, columns, ground, (grades == grade) & (labels == NOWHERE), grade)

    covering = labels.copy()
    beside_walls = np.flatnonzero(is_possible(underfoot) & (labels == NOWHERE))
    spread(covering, ground, beside_walls, cells=math.ceil(body.radius_m / columns.cell_m), step=Grade.CHALLENGING)
    cells = np.bincount(covering, minlength=1)
    cells[NOWHERE] = 0
    centres = middles(labels, np.stack([columns.x, columns.z], axis=1))
    return Patches(grades, labels, covering, centres, cells, _walks(ground, room, grades, labels))
