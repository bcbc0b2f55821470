"""The pairs of edges that face each other, and may be within a jump.

A level may have millions. So the edges are taken a *cluster* at a time: a few that are close together. An R-tree finds
the edges that may be in range of the cluster as a whole, and each of those is then compared with each of its own.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from gymgen.proof.audit.arrays import chunks, grouped
from gymgen.proof.audit.jumping.floor_edges import FLOAT_ERROR_M, FloorEdges
from gymgen.proof.audit.vectors import lengths
from gymgen.proof.envelope import Envelope
from gymgen.world.geometry.mesh import Floats, Ints

# A cluster is within a square this many body heights wide, and has at most this many edges. Larger clusters compare
# more pairs that are out of range, and smaller ones take more calls.
CLUSTER_HEIGHTS = 10
CLUSTER_EDGES = 64


class FacingPairs(NamedTuple):
    source: Ints  # Indices into `FloorEdges`.
    target: Ints
    apart_m: Floats  # From lip to lip.


def _clusters(edges: FloorEdges, side_m: float) -> Iterator[Ints]:
    """Yields the edges of each square. Those of a crowded one come a few at a time, from the lowest up."""
    square = grouped(*np.floor(edges.lip / side_m).astype(np.int64).T)
    in_order = np.lexsort((edges.highest_y, square))
    for start, end in itertools.pairwise([0, *np.bincount(square).cumsum()]):
        in_square = in_order[start:end]
        yield from (in_square[chunk] for chunk in chunks(len(in_square), CLUSTER_EDGES))


class _PairSearch:
    def __init__(self, edges: FloorEdges, envelope: Envelope, cosine: float) -> None:
        self._edges = edges
        self._envelope = envelope
        self._cosine = cosine
        self._lips = shapely.STRtree(np.asarray(shapely.points(edges.lip)))
        self._longest_m = envelope.widest_gap_m + 2 * edges.extent_m.max(initial=0)

    def _targets_near(self, sources: Ints) -> Ints:
        """Returns the edges that may be in range of the box round some others."""
        edges = self._edges
        low = edges.lip[sources].min(axis=0)
        high = edges.lip[sources].max(axis=0)
        targets = np.sort(self._lips.query(shapely.box(*(low - self._longest_m), *(high + self._longest_m))))
        lips = edges.lip[targets]
        to_box_m = lengths(lips - np.clip(lips, low, high))
        least_gap_m = to_box_m - edges.extent_m[sources].max() - edges.extent_m[targets]
        least_rise_m = edges.lowest_y[targets] - edges.highest_y[sources].max()
        return np.compress(least_gap_m <= self._envelope.gap_m(least_rise_m), targets)

    def _facing(self, sources: Ints, targets: Ints) -> FacingPairs:
        """Returns the pairs that face each other. Each array here has a row for a source and a column for a target."""
        lip_x, lip_z = self._edges.lip.T
        outward_x, outward_z = self._edges.outward.T
        rows = sources[:, None]
        dx = lip_x[targets] - lip_x[rows]
        dz = lip_z[targets] - lip_z[rows]
        apart_m = np.sqrt(dx**2 + dz**2)
        out_from_source_m = dx * outward_x[rows] + dz * outward_z[rows]
        out_from_target_m = dx * -outward_x[targets] + dz * -outward_z[targets]
        is_facing = np.minimum(out_from_source_m, out_from_target_m) >= self._cosine * apart_m - FLOAT_ERROR_M
        is_facing &= rows != targets
        source, target = is_facing.nonzero()
        return FacingPairs(sources[source], targets[target], apart_m[is_facing])

    def pairs_from(self, sources: Ints) -> FacingPairs:
        edges = self._edges
        source, target, apart_m = self._facing(sources, self._targets_near(sources))
        least_gap_m = apart_m - edges.extent_m[source] - edges.extent_m[target]
        is_in_range = least_gap_m <= self._envelope.gap_m(edges.lowest_y[target] - edges.highest_y[source])
        return FacingPairs(source[is_in_range], target[is_in_range], apart_m[is_in_range])


def facing_pairs(edges: FloorEdges, envelope: Envelope, *, cosine: float, height_m: float) -> Iterator[FacingPairs]:
    """Yields the pairs of edges that face each other and may be within the envelope, a cluster of sources at a time.

    The line between their lips must leave one and meet the other at an angle to `outward` with at least that `cosine`.
    `height_m` is the body's.
    """
    search = _PairSearch(edges, envelope, cosine)
    return map(search.pairs_from, _clusters(edges, CLUSTER_HEIGHTS * height_m))
