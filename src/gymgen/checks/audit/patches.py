"""Floors in patches a few metres across, joined by walking. Routes are found among these, not among cells."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from gymgen.checks.audit.floors import Floors, Limits
from gymgen.checks.audit.spans import Flags, Spans, least_of, middles
from gymgen.world.geometry.mesh import Floats, Ints

TILE_CELLS = 64
NEAR_HOPS = 3  # A jump between patches that are this few walks apart is no shortcut.


def graph(count: int, a: Ints, b: Ints, weights: Floats | None = None) -> "sparse.csr_array[np.float64]":
    return sparse.csr_array((np.ones(len(a)) if weights is None else weights, (a, b)), shape=(count, count))


def components(count: int, a: Ints, b: Ints, *, strong: bool = False) -> Ints:
    labels = csgraph.connected_components(graph(count, a, b), connection="strong" if strong else "weak")[1]
    return labels.astype(np.int64)


def pairs_of(floors: Floors, among: Flags) -> tuple[Ints, Ints, Floats]:
    """Each link between two of `among`, once, with its step."""
    side, a = np.nonzero(among & (floors.neighbours[:2] >= 0) & among[floors.neighbours[:2]])
    return a, floors.neighbours[side, a].astype(np.int64), floors.steps_m[side, a].astype(np.float64)


def spread(labels: Ints, floors: Floors, among: Flags, cells: int) -> Ints:
    """`labels`, handed on to unlabelled spans of `among` for a number of cells."""
    labels, waiting = labels.copy(), np.flatnonzero(among & (labels < 0))
    for _ in range(cells):
        others = floors.neighbours[:, waiting]
        found = np.where(others >= 0, labels[others], -1).max(axis=0, initial=-1)
        labels[waiting] = found
        beside = floors.neighbours[:, waiting[found >= 0]]
        waiting = np.unique(beside[(beside >= 0) & among[beside] & (labels[beside] < 0)]).astype(np.int64)
    return labels


@dataclass(frozen=True)
class Patches:
    of_span: Ints  # -1 where the body does not fit.
    is_easy: Flags  # By span: comfortable to stand on.
    centres: Floats
    cells: Ints
    cell_m: float
    walks: Ints  # (2, n) pairs of patches, each once.
    is_easy_walk: Flags
    crossings: Ints  # For each walk, a span on the border.

    def __len__(self) -> int:
        return len(self.centres)

    @cached_property
    def regions(self) -> Ints:
        """By patch: those that are joined by comfortable walking share a number."""
        return components(len(self), *self.walks[:, self.is_easy_walk])

    @cached_property
    def region_of_span(self) -> Ints:
        regions: Ints = np.append(self.regions, -1)[self.of_span]
        return regions

    @property
    def areas_m2(self) -> Floats:
        return self.cells.astype(np.float64) * self.cell_m**2

    @cached_property
    def region_cells(self) -> Floats:
        """By patch: the size of its whole region."""
        return np.bincount(self.regions, self.cells).astype(np.float64)[self.regions]

    @cached_property
    def near_keys(self) -> Ints:
        """Sorted `a * count + b` for each two patches that are a short, comfortable walk apart."""
        one = graph(len(self), *self.walks[:, self.is_easy_walk])
        one = one + one.T + sparse.eye_array(len(self), format="csr")
        reach = one
        for _ in range(NEAR_HOPS - 1):
            reach = reach @ one
        a, b = reach.nonzero()
        return np.sort(a.astype(np.int64) * len(self) + b)


def patches_of(spans: Spans, floors: Floors, easy: Limits) -> Patches:
    """`easy` is at least as strict as the limits that `floors` was made with."""
    fits = floors.fits(spans, floors.limits)
    is_easy = fits & floors.fits(spans, easy)
    x, z = np.divmod(spans.column, spans.rows)
    tile = x // TILE_CELLS * spans.rows + z // TILE_CELLS
    a, b, step_m = pairs_of(floors, fits)
    is_easy_link, is_in_tile = is_easy[a] & is_easy[b] & (step_m <= easy.step_m), tile[a] == tile[b]

    inner = is_easy_link & is_in_tile
    labels = np.where(is_easy, components(len(spans), a[inner], b[inner]), -1)
    # The strip along a wall belongs with the room. A squeeze is then a border between two patches.
    labels = spread(labels, floors, fits, round(easy.clearance_m / spans.cell_m) + 1)
    rest = (labels[a] < 0) & (labels[b] < 0) & is_in_tile
    labels = np.where(fits & (labels < 0), len(spans) + components(len(spans), a[rest], b[rest]), labels)

    members = np.flatnonzero(fits)
    _, patch, counts = np.unique(labels[members], return_inverse=True, return_counts=True)
    of_span = np.full(len(spans), -1)
    of_span[members] = patch
    points = spans.points[members]
    centres = points[middles(patch, points)]

    border = np.flatnonzero(of_span[a] != of_span[b])
    ends = np.sort([of_span[a[border]], of_span[b[border]]], axis=0)
    best = least_of(
        ends[0] * len(counts) + ends[1], -1e3 * is_easy_link[border] - np.minimum(floors.clearance_m[a[border]], 99)
    )
    return Patches(
        of_span,
        is_easy,
        centres,
        counts,
        spans.cell_m,
        ends[:, best],
        is_easy_link[border[best]],
        a[border[best]],
    )
