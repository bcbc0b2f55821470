"""Patches and the moves between them, as a graph to search."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csgraph

from gymgen.proof.audit.arrays import Records, components, graph, least_of
from gymgen.proof.audit.grades import Grade, Grades
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.walking.survey import Survey
from gymgen.world.geometry.mesh import Floats, Ints

JUMP_COST_M = 5.0  # A route takes a walk this much longer over a jump,
GRADE_COSTS_M = np.array([0, 1e4, 1e8])  # and any detour rather than one more hard move.
NO_MOVE = NO_LINK = -1


@dataclass(frozen=True)
class PatchMoves(Records):
    source: Ints  # Patches.
    target: Ints
    grade: Grades
    link: Ints
    spans: Ints  # (n, 2): where it leaves one patch and enters the other.


@dataclass(frozen=True)
class Search:
    distances_m: Floats  # By patch. Infinite where it was not reached.
    _arrivals: Ints  # By patch, the move that it was reached by.
    _moves: PatchMoves

    def moves_to(self, patch: int) -> PatchMoves:
        moves = []
        while (move := int(self._arrivals[patch])) != NO_MOVE:
            moves.append(move)
            patch = int(self._moves.source[move])
        return self._moves[np.array(moves[::-1], np.int64)]


@dataclass(frozen=True)
class Network:
    survey: Survey
    links: list[Crossing]

    @cached_property
    def moves(self) -> PatchMoves:
        walks = self.survey.patches.walks
        covering = self.survey.patches.covering
        ends = np.array([(link.source, link.target) for link in self.links], np.int64).reshape(-1, 2)
        spans = np.vstack([walks.spans, walks.spans[:, ::-1], ends])
        source, target = covering[spans].T.astype(np.int64)
        grade = np.concatenate([walks.grade, walks.grade, np.array([link.grade for link in self.links], np.int8)])
        return PatchMoves(source, target, grade, np.r_[np.full(2 * len(walks), NO_LINK), np.arange(len(ends))], spans)

    @cached_property
    def _lengths_m(self) -> Floats:
        moves = self.moves
        middles = self.survey.columns.points(self.survey.patches.middles[1:])
        apart_m = np.linalg.norm(middles[moves.source - 1] - middles[moves.target - 1], axis=1)
        return np.asarray(apart_m + 1e-3 + JUMP_COST_M * (moves.link != NO_LINK))

    def loops(self, grade: Grade) -> Ints:
        """By patch: those that can each be reached from the other, at that grade, share a number."""
        moves = self.moves[self.moves.grade <= grade]
        return components(len(self.survey.patches), moves.source, moves.target, strong=True)

    def search(self, start: int, grade: Grade, *, by_length: bool = False) -> Search:
        """From a patch, by moves of that grade or easier."""
        count = len(self.survey.patches)
        costs_m = self._lengths_m + (0 if by_length else GRADE_COSTS_M[self.moves.grade])
        allowed = np.flatnonzero(self.moves.grade <= grade)
        allowed = allowed[least_of(self.moves.source[allowed] * count + self.moves.target[allowed], costs_m[allowed])]
        moves = self.moves[allowed]
        matrix = graph(count, moves.source, moves.target, costs_m[allowed])
        distances_m, parents = csgraph.dijkstra(matrix, indices=np.array(start), return_predecessors=True)
        used = np.flatnonzero(parents[moves.target] == moves.source)
        arrivals = np.full(count, NO_MOVE)
        arrivals[moves.target[used]] = used
        return Search(distances_m, arrivals, moves)
