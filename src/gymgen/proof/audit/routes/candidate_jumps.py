"""Choosing which of the possible jumps to follow through the air.

It takes the graph of sure crossings, and gives the uncertain crossings that connect something more. Following a jump is
slow, and a level may have millions in range. So a jump is a *candidate* only if no sure route does the same. The short
candidates are followed first. They join up most of the level, after which few of the long ones are still needed.
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gymgen.proof.audit.arrays import Array, Flags, ranks_in
from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.jumping.floor_edges import FloorEdges
from gymgen.proof.audit.jumping.possible_jumps import (
    EdgePairs,
    JumpFilter,
    PossibleJumps,
    edge_pairs,
    efforts_of,
    fanned_jumps,
    jumps_between,
    possible_crossings,
    sides_of_drop,
)
from gymgen.proof.audit.routes.graph import PatchGraph
from gymgen.proof.audit.routes.unconnected_pairs import UnconnectedPairs
from gymgen.proof.audit.walking.survey import Survey
from gymgen.world.geometry.mesh import Floats, Ints

# The lengths that part short jumps from middling ones, and those from long ones. With fewer classes more jumps are
# followed in vain, and each class costs a new table of what is connected.
LENGTH_CLASSES_RADII = (4, 12)
# The ranks of the jumps from a patch to a component that each round follows, easiest first. With too few in all, a
# place is called impossible that is not. With too many in the first, jumps are followed that were not needed.
RANKS_BY_ROUND = (range(2), range(2, 10))
# The ranks that are followed between large floors, and round walls. With fewer a finding is missed, and more are slow.
RANKS_FOR_FINDINGS = range(4)
# A component of this many cells is a floor, and not a sill. Too high, and a jump to a small platform goes unreported.
# Too low, and every prop adds jumps to follow.
LARGE_FLOOR_CELLS = 80
# How far out over the drop a player is taken to steer, to get round a wall. One that juts out farther is a barrier.
SWERVES_RADII = (3, 8)


@dataclass(frozen=True, eq=False)
class CandidateJumps:
    """Every jump that is in range, and that no sure route stands in for."""

    sure: PatchGraph
    unconnected: UnconnectedPairs  # By sure routes.
    edges: FloorEdges  # Of all the floors that the body may fit on.
    edge_to_edge: EdgePairs
    fanned: PossibleJumps  # Between an edge and the middle of a lower floor.

    @classmethod
    def of(cls, sure: PatchGraph, edges: FloorEdges) -> "CandidateJumps":
        unconnected = UnconnectedPairs.of(sure, Grade.CHALLENGING)
        edge_to_edge = edge_pairs(sure.survey, edges, unconnected.includes)
        fanned = fanned_jumps(sure.survey, edges, unconnected.includes)
        return cls(sure, unconnected, edges, edge_to_edge, fanned)

    @property
    def survey(self) -> Survey:
        return self.sure.survey

    def straight_crossings(self) -> list[Crossing]:
        """Returns enough uncertain crossings to connect all that straight jumps might."""
        crossings = self._between_large_floors()
        bounds_m = (-math.inf, *(radii * self.survey.body.radius_m for radii in LENGTH_CLASSES_RADII), math.inf)
        for over_m, up_to_m in itertools.pairwise(bounds_m):
            for ranks in RANKS_BY_ROUND:
                unconnected = UnconnectedPairs.of(self.sure.extended(crossings), Grade.UNCERTAIN)
                jumps = self._picked(unconnected.includes, over_m=over_m, up_to_m=up_to_m)
                crossings += self._followed(self._of_ranks(jumps, unconnected, ranks), unconnected)
        return crossings

    def steered_crossings(self, known: PatchGraph, *, is_from: Flags, is_to: Flags) -> Iterator[Crossing]:
        """Yields jumps round a wall, out over a drop and back, from one set of patches to another."""
        body = self.survey.body
        if not body.mover.profile.air_control:
            return
        covering = self.survey.patches.covering
        pairs = self.edge_to_edge
        pairs = pairs[is_from[covering[pairs.source]] & is_to[covering[pairs.target]]]
        unconnected = UnconnectedPairs.of(known, Grade.UNCERTAIN)
        jumps = self._of_ranks(jumps_between(self.survey, self.edges, pairs), unconnected, RANKS_FOR_FINDINGS)
        for radii in SWERVES_RADII:
            yield from self._followed(jumps, unconnected, sides_of_drop(self.edges, jumps) * radii * body.radius_m)

    def _between_large_floors(self) -> list[Crossing]:
        """Returns the jumps from one large floor to another. A designer must hear of them, even if sills would do."""
        patches = self.survey.patches
        component = self.sure.strong_components(Grade.CHALLENGING)
        is_large = np.bincount(component, patches.cells)[component] >= LARGE_FLOOR_CELLS
        is_on_large_floor = is_large[patches.covering] & self.survey.fits(slice(None))

        def joins_large_floors(source: Array, target: Array) -> Flags:
            return np.asarray(is_on_large_floor.take(source) & is_on_large_floor.take(target))

        jumps = self._of_ranks(self._picked(joins_large_floors), self.unconnected, RANKS_FOR_FINDINGS)
        return list(self._followed(jumps, self.unconnected))

    def _picked(self, is_wanted: JumpFilter, *, over_m: float = -math.inf, up_to_m: float = math.inf) -> PossibleJumps:
        """Returns the candidates between two lengths that a filter wants."""

        def wanted_rows(jumps: EdgePairs | PossibleJumps) -> Ints:
            rows = np.flatnonzero((jumps.apart_m > over_m) & (jumps.apart_m <= up_to_m))
            return rows[is_wanted(jumps.source.take(rows), jumps.target.take(rows))]

        edge_to_edge = jumps_between(self.survey, self.edges, self.edge_to_edge[wanted_rows(self.edge_to_edge)])
        return PossibleJumps.joined([self.fanned[wanted_rows(self.fanned)], edge_to_edge])

    def _of_ranks(self, jumps: PossibleJumps, unconnected: UnconnectedPairs, ranks: range) -> PossibleJumps:
        """Returns the jumps that have those ranks, by effort, among all from the same patch to the same component."""
        groups = unconnected.by_patch_and_component(jumps.source, jumps.target)
        rank = ranks_in(groups, efforts_of(self.survey, jumps))
        return jumps[(rank >= ranks.start) & (rank < ranks.stop)]

    def _followed(
        self, jumps: PossibleJumps, unconnected: UnconnectedPairs, swerve_m: Floats | None = None
    ) -> Iterator[Crossing]:
        """Yields one crossing for each two components that some of these jumps might join."""
        if swerve_m is None:
            swerve_m = np.zeros(len(jumps))
        connections = unconnected.by_components(jumps.source, jumps.target)
        return possible_crossings(self.survey, self.edges, jumps, connections=connections, swerve_m=swerve_m)
