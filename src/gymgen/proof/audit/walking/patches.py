"""Floors in patches a few metres across, joined by walks. Routes are found among these, and not among spans.

It takes the graded spans, and gives `Patches`. A *patch* is a connected set of spans of one grade, within one square of
the grid. Comfortable patches are made first. Each then takes in the cramped strip along its walls, which would
otherwise be a ring of its own round every room. So a squeeze is the border where two patches meet, and the walk across
that border has the squeeze's grade. What is left is made into challenging patches, and then uncertain ones.

A *region* is all the patches that are joined by comfortable walks.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from gymgen.proof.audit.arrays import (
    Array,
    Flags,
    Records,
    adjacency,
    cheapest_in,
    chunks,
    components,
    distinct,
    most_central_in,
    on_all_cores,
)
from gymgen.proof.audit.grades import Grade, Grades, is_possible
from gymgen.proof.audit.surface.columns import VOID, Columns
from gymgen.proof.audit.walking.body import Body
from gymgen.proof.audit.walking.clearance import Clearance, passage_costs
from gymgen.proof.audit.walking.ground import Ground
from gymgen.world.geometry.mesh import Floats, Ints

NOWHERE = 0  # The patch of a span where the body cannot be. Nothing leads to it.
# A patch begins within a square 2 ** PATCH_BITS cells wide, which must divide a tile. Larger patches make the lengths
# of routes rougher, and smaller ones make many more jumps to measure.
PATCH_BITS = 5
SPANS_AT_ONCE = 250_000  # In one search for connected spans. More take much memory, and fewer take more calls.
# A jump between patches that are this few walks apart is no short cut, and is not measured. Too high, and real short
# cuts are missed. Too low, and every corner of every pit is jumped.
NEAR_WALKS = 3


@dataclass(frozen=True, eq=False)
class Walks(Records):
    """Each two patches that touch, once, with the easiest place to walk between them."""

    first: Ints  # The patch with the lower number.
    second: Ints
    grade: Grades
    spans: Ints  # (n, 2): the neighbours on the two sides of that place, in either order.


@dataclass(frozen=True, eq=False)
class Patches:
    span_grades: Grades  # By span: of standing there, by slope, headroom and clearance together.
    of_span: Array  # By span: its patch, or NOWHERE if the body's middle cannot be over it.
    covering: Array  # By span: as `of_span`, but with the floor right beside walls, which the body's side covers.
    middles: Ints  # By patch: a span near its middle.
    cells: Ints  # By patch: how many spans it covers.
    walks: Walks

    def __len__(self) -> int:
        return len(self.middles)

    def cells_where(self, holds: Flags) -> Floats:
        """Returns, by patch, of how many of the spans that it covers something holds."""
        return np.bincount(self.covering.compress(holds), minlength=len(self)).astype(np.float64)

    @cached_property
    def _comfortable_walks(self) -> Walks:
        return self.walks[self.walks.grade == Grade.COMFORTABLE]

    @cached_property
    def regions(self) -> Ints:
        """By patch, the number of its region."""
        return components(len(self), self._comfortable_walks.first, self._comfortable_walks.second)

    @cached_property
    def region_cells(self) -> Floats:
        """By patch, how many spans its whole region covers."""
        return np.bincount(self.regions, self.cells).astype(np.float64)[self.regions]

    def _pair_numbers(self, first: Array, second: Array) -> Ints:
        return np.asarray(first.astype(np.int64) * len(self) + second)

    @cached_property
    def _near_pairs(self) -> Ints:
        """The sorted numbers of all the pairs of patches that are at most NEAR_WALKS comfortable walks apart."""
        one_way = adjacency(len(self), self._comfortable_walks.first, self._comfortable_walks.second)
        within_one_walk = one_way + one_way.T + sparse.eye_array(len(self), format="csr")
        within_reach = within_one_walk
        for _ in range(NEAR_WALKS - 1):
            within_reach = within_reach @ within_one_walk
        return np.sort(self._pair_numbers(*within_reach.nonzero()))

    def are_near(self, first: Array, second: Array) -> Flags:
        """Returns whether each two patches are a short, comfortable walk apart."""
        pairs = self._pair_numbers(first, second)
        positions = np.minimum(np.searchsorted(self._near_pairs, pairs), len(self._near_pairs) - 1)
        return np.asarray(self._near_pairs[positions] == pairs)


def spread_labels(labels: Array, ground: Ground, waiting: Ints, *, cells: int, step: Grade | Grades) -> None:
    """Grows the labelled areas into the `waiting` spans, by up to `cells` cells, over steps no harder than `step`.

    `labels` is by span, with 0 for none, and is changed in place. Where two arrive at once, the greater wins.
    """
    is_waiting = np.zeros(len(labels), bool)
    is_waiting[waiting] = True
    hardest_step = np.zeros(len(labels), np.int8)
    hardest_step[waiting] = step

    def label_beside(spans: Ints) -> Array:
        is_open = ground.steps.take(spans, axis=1) <= hardest_step[spans]
        return np.asarray((labels[ground.neighbours.take(spans, axis=1)] * is_open).max(axis=0, initial=0))

    asking = waiting
    for _ in range(cells):
        arrived = np.concatenate([label_beside(asking[chunk]) for chunk in chunks(len(asking))])
        front = asking[arrived != 0]
        labels[front] = arrived[arrived != 0]
        is_waiting[front] = False
        # Only the spans beside the front can be reached in the next round.
        beside = ground.neighbours.take(front, axis=1)
        asking = distinct(beside[is_waiting[beside]])
        if not len(asking):
            break


def _add_patches(
    of_span: Array, columns: Columns, ground: Ground, among: Flags, grade: Grade, is_low: Flags
) -> list[Ints]:
    """Enters a new patch in `of_span` for each set of `among`, within one square, that steps of that grade connect.

    Floor that `is_low` gets patches of its own, so that a route knows where it must crouch. It returns the middle
    span of each new patch, in order.
    """

    def new_patches_in(chunk: slice) -> tuple[Ints, Ints]:
        """Returns a patch for each of the chunk's spans that is in `among`, numbered from 0, and their middles."""
        first, second, step = ground.pairs(among, chunk)
        differing_bits = (columns.x[first] ^ columns.x[second]) | (columns.z[first] ^ columns.z[second])
        is_in_one_square = (differing_bits >> PATCH_BITS) == 0
        is_joined = is_in_one_square & (step <= grade.value) & (is_low[first] == is_low[second])
        rank_among = np.cumsum(among[chunk]) - 1
        ends = (rank_among[each[is_joined] - chunk.start] for each in (first, second))
        spans = chunk.start + np.flatnonzero(among[chunk])
        patch = components(len(spans), *ends)
        return patch, spans[most_central_in(patch, np.array([columns.x[spans], columns.z[spans]]).T)]

    wanted = [chunk for chunk in columns.chunks_of_whole_tiles(SPANS_AT_ONCE) if among[chunk].any()]
    count = int(of_span.max()) + 1
    middles = []
    for chunk, (new_patches, new_middles) in zip(wanted, on_all_cores(new_patches_in, wanted), strict=True):
        of_span[chunk][among[chunk]] = count + new_patches
        count += len(new_middles)
        middles.append(new_middles)
    return middles


def _walks(ground: Ground, clearance: Clearance, span_grades: Grades, of_span: Array) -> Walks:
    """Returns the easiest and widest place on the border between each two patches."""
    here, there, step = ground.borders(of_span)
    grade = np.maximum(np.maximum(span_grades[here], span_grades[there]), step)
    width_m = np.minimum(clearance.width_m[here], clearance.width_m[there])
    first, second = np.sort([of_span[here], of_span[there]], axis=0).astype(np.int64)
    border = first * (of_span.max() + 1) + second
    easiest = cheapest_in(border, passage_costs(grade, width_m))
    return Walks(first, second, grade, np.stack([here, there], axis=1))[easiest]


def patches_of(columns: Columns, ground: Ground, clearance: Clearance, body: Body) -> Patches:
    """Returns the patches of all the spans where the body may stand."""
    without_walls = np.maximum(ground.footing, ground.overhead)
    span_grades = np.maximum(without_walls, clearance.grades)
    of_span = np.full(len(columns), NOWHERE, np.int32)
    is_low = body.must_crouch(columns.headroom_m(slice(None)))
    strip_cells = math.ceil(body.openings.comfortable / 2 / columns.cell_m)
    middles = [np.array([VOID])]  # That of NOWHERE.
    for grade in (Grade.COMFORTABLE, Grade.CHALLENGING, Grade.UNCERTAIN):
        has_grade = span_grades == grade.value
        if grade > Grade.COMFORTABLE:
            # A span that has this grade only because of a wall, or as a crest, joins the easier patch beside it.
            strips = np.flatnonzero(has_grade & ((without_walls < grade.value) | ground.is_crest))
            step = np.where(ground.is_crest[strips], np.int8(grade), np.int8(grade - 1))
            spread_labels(of_span, ground, strips, cells=strip_cells, step=step)
        middles += _add_patches(of_span, columns, ground, has_grade & (of_span == NOWHERE), grade, is_low)

    covering = of_span.copy()
    beside_walls = np.flatnonzero(is_possible(without_walls) & (of_span == NOWHERE))
    radius_cells = math.ceil(body.radius_m / columns.cell_m)
    spread_labels(covering, ground, beside_walls, cells=radius_cells, step=Grade.CHALLENGING)
    cells = np.bincount(covering, minlength=1)
    cells[NOWHERE] = 0
    return Patches(
        span_grades=span_grades,
        of_span=of_span,
        covering=covering,
        middles=np.concatenate(middles),
        cells=cells,
        walks=_walks(ground, clearance, span_grades, of_span),
    )
