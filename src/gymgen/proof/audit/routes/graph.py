"""The patches, and the walks and crossings between them, as a directed graph to search."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csgraph

from gymgen.proof.audit.arrays import Flags, Records, adjacency, cheapest_in, components
from gymgen.proof.audit.grades import Grade, Grades
from gymgen.proof.audit.jumping.crossing import Crossing, spans_joined_by
from gymgen.proof.audit.routes.walk_lines import WalkLines
from gymgen.proof.audit.walking.survey import Survey
from gymgen.world.geometry.mesh import Floats, Ints

# A route takes a walk this much longer to save a crossing. Too low, and it hops over every crate. Too high, and it
# takes long detours.
CROSSING_COST_M = 5.0
# By grade. Each must outweigh any number of the one before, so that a route takes any detour to save a hard move.
GRADE_COSTS_M = np.array([0, 1e4, 1e8])
LEAST_COST_M = 1e-3  # scipy may take a cost of 0 for no connection.
ON_FOOT = -1  # The crossing of a transition that is a walk.
ANY_ABILITY = -1  # It has every bit set.
NO_ARRIVAL = -1  # The transition into the start, or into a patch that was not reached.


@dataclass(frozen=True, eq=False)
class Transitions(Records):
    """Ways from one patch into another, each in one direction."""

    source: Ints  # The patch that it leaves.
    target: Ints  # The patch that it enters.
    grade: Grades
    crossing: Ints  # An index into `PatchGraph.crossings`, or ON_FOOT.
    spans: Ints  # (n, 2): where it leaves the one, and where it enters the other.
    needs: Ints  # A bit for each of `PatchGraph.abilities` that it takes.


@dataclass(frozen=True, eq=False)
class CheapestRoutes:
    """The cheapest route from one patch to each of the others."""

    costs_m: Floats  # By patch. It is infinite where there is no route.
    _arrivals: Ints  # By patch: the transition that its route ends with.
    _transitions: Transitions

    def route_to(self, patch: int) -> Transitions:
        """Returns the transitions that lead to a patch, in order. There are none if it has no route."""
        backward = []
        while self._arrivals[patch] != NO_ARRIVAL:
            backward.append(self._arrivals[patch])
            patch = int(self._transitions.source[backward[-1]])
        return self._transitions[np.array(backward[::-1], np.int64)]


@dataclass(frozen=True, eq=False)
class PatchGraph:
    survey: Survey
    crossings: Sequence[Crossing]

    def extended(self, crossings: Sequence[Crossing]) -> "PatchGraph":
        """Returns the graph with these crossings as well."""
        return PatchGraph(self.survey, [*self.crossings, *crossings])

    @cached_property
    def walk_lines(self) -> WalkLines:
        return WalkLines(self.survey)

    @cached_property
    def abilities(self) -> list[str]:
        """Those that some transition may take. A crouch is the first, since it is the only one that a walk may."""
        return list(dict.fromkeys(["crouch", *(need for each in self.crossings for need in each.verdict.needs)]))

    def abilities_of(self, transitions: Transitions) -> list[str]:
        """Returns the abilities that some transitions take between them."""
        needs = int(np.bitwise_or.reduce(transitions.needs))
        return [ability for bit, ability in enumerate(self.abilities) if needs >> bit & 1]

    def _needs(self, walk_spans: Ints) -> Ints:
        """Returns the needs of the walks between some (n, 2) spans, and then those of the crossings."""
        bits = {ability: 1 << bit for bit, ability in enumerate(self.abilities)}
        is_crouched = self.survey.body.must_crouch(self.survey.columns.headroom_m(walk_spans).min(axis=1))
        needs = [each.verdict.needs for each in self.crossings]
        as_bits = {each: sum(bits[need] for need in set(each)) for each in set(needs)}
        of_crossings = [as_bits[each] for each in needs]
        return np.concatenate([np.where(is_crouched, bits["crouch"], 0), np.array(of_crossings, np.int64)])

    @cached_property
    def transitions(self) -> Transitions:
        """Each walk in both its directions, and then each crossing."""
        walks = self.survey.patches.walks
        crossing_grades = np.array([each.grade for each in self.crossings], np.int8)
        spans = np.vstack([walks.spans, walks.spans[:, ::-1], spans_joined_by(self.crossings)])
        source, target = self.survey.patches.covering[spans].T.astype(np.int64)
        return Transitions(
            source=source,
            target=target,
            grade=np.concatenate([walks.grade, walks.grade, crossing_grades]),
            crossing=np.concatenate([np.full(2 * len(walks), ON_FOOT), np.arange(len(self.crossings))]),
            spans=spans,
            needs=self._needs(spans[: 2 * len(walks)]),
        )

    def transitions_up_to(self, grade: Grade) -> Transitions:
        return self.transitions[self.transitions.grade <= grade]

    @cached_property
    def _lengths_m(self) -> Floats:
        """By transition: the distance between the middles of its patches, and the cost of its crossing."""
        transitions = self.transitions
        middles = self.survey.columns.points(self.survey.patches.middles[1:])  # Patch 0 is NOWHERE, and has no place.
        apart_m = np.linalg.norm(middles[transitions.source - 1] - middles[transitions.target - 1], axis=1)
        return np.asarray(apart_m + LEAST_COST_M + np.where(transitions.crossing == ON_FOOT, 0, CROSSING_COST_M))

    def strong_components(self, grade: Grade) -> Ints:
        """Returns a number for each patch, shared by those that can be reached from each other at that grade."""
        allowed = self.transitions_up_to(grade)
        return components(len(self.survey.patches), allowed.source, allowed.target, strong=True)

    def leading_to(self, patch: int) -> Flags:
        """Returns, by patch, whether any route leads from there to this one."""
        count = len(self.survey.patches)
        backward = adjacency(count, self.transitions.target, self.transitions.source)
        return np.isin(np.arange(count), csgraph.breadth_first_order(backward, patch, return_predecessors=False))

    def search(self, start: int, grade: Grade, *, by_length: bool = False, using: int = ANY_ABILITY) -> CheapestRoutes:
        """Returns the routes from a patch that are no harder than a grade: the easiest, or else the shortest.

        `using` has a bit for each ability that they may take.
        """
        count = len(self.survey.patches)
        every = self.transitions
        costs_m = self._lengths_m if by_length else self._lengths_m + GRADE_COSTS_M[every.grade]

        # scipy would add up the costs of two transitions between the same patches, so only the cheaper is given.
        allowed = np.flatnonzero((every.grade <= grade) & (every.needs & ~using == 0))
        pair_of_patches = every.source[allowed] * count + every.target[allowed]
        cheapest = allowed[cheapest_in(pair_of_patches, costs_m[allowed])]
        transitions = every[cheapest]
        matrix = adjacency(count, transitions.source, transitions.target, costs_m[cheapest])
        route_costs_m, came_from = csgraph.dijkstra(matrix, indices=np.array(start), return_predecessors=True)

        used = np.flatnonzero(came_from[transitions.target] == transitions.source)
        arrivals = np.full(count, NO_ARRIVAL)
        arrivals[transitions.target[used]] = used
        return CheapestRoutes(route_costs_m, arrivals, transitions)
