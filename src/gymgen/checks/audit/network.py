"""Patches and the moves between them, as a graph to search."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csgraph

from gymgen.checks.audit.links import Link, Survey
from gymgen.checks.audit.patches import components, graph
from gymgen.checks.audit.spans import Flags, least_of
from gymgen.world.geometry.mesh import Floats, Ints

JUMP_COST_M = 5.0  # A route takes a walk this much longer over a jump.


@dataclass(frozen=True)
class Network:
    """Moves are numbered: each walk one way, each walk back, then the links."""

    survey: Survey
    links: list[Link]

    @cached_property
    def ends(self) -> Ints:
        patches = self.survey.patches
        jumps = np.array([(patches.of_span[link.source], link.landing_patch) for link in self.links], np.int64)
        return np.hstack([patches.walks, patches.walks[::-1], jumps.reshape(-1, 2).T])

    @cached_property
    def is_easy(self) -> Flags:
        walks = self.survey.patches.is_easy_walk
        return np.concatenate(
            [walks, walks, np.array([link.verdict.tier == "comfortable" for link in self.links], bool)]
        )

    @cached_property
    def costs_m(self) -> Floats:
        centres, first_link = self.survey.patches.centres, self.ends.shape[1] - len(self.links)
        lengths_m: Floats = np.linalg.norm(centres[self.ends[0]] - centres[self.ends[1]], axis=1) + 1e-3
        lengths_m[first_link:] += JUMP_COST_M
        return lengths_m

    @cached_property
    def loops(self) -> Ints:
        """By patch: those that can each be reached from the other share a number."""
        return components(len(self.survey.patches), *self.ends, strong=True)

    def link(self, move: int) -> Link | None:
        index = move - (self.ends.shape[1] - len(self.links))
        return self.links[index] if index >= 0 else None

    def crossing(self, move: int) -> int:
        """A span where a walk passes from one patch to the next."""
        crossings = self.survey.patches.crossings
        return int(crossings[move % len(crossings)])

    def search(self, starts: Ints, *, easy: bool = False, extra_m: Floats | float = 0) -> "Search":
        count, costs_m = len(self.survey.patches), self.costs_m + extra_m
        moves = np.flatnonzero(self.is_easy | (not easy))
        moves = moves[least_of(self.ends[0, moves] * count + self.ends[1, moves], costs_m[moves])]
        if not len(starts):
            return Search(np.full(count, np.inf), np.full(count, -1), self.ends[0])
        matrix = graph(count, self.ends[0, moves], self.ends[1, moves], costs_m[moves])
        distances_m, parents, _ = csgraph.dijkstra(matrix, indices=starts, min_only=True, return_predecessors=True)
        used = moves[parents[self.ends[1, moves]] == self.ends[0, moves]]
        arrivals = np.full(count, -1)
        arrivals[self.ends[1, used]] = used
        return Search(distances_m, arrivals, self.ends[0])


@dataclass(frozen=True)
class Search:
    distances_m: Floats  # By patch. Infinite where it was not reached.
    _arrivals: Ints
    _sources: Ints

    def moves_to(self, patch: int) -> list[int]:
        moves = []
        while (move := int(self._arrivals[patch])) >= 0:
            moves.append(move)
            patch = int(self._sources[move])
        return moves[::-1]
