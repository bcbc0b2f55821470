"""One character in one level: the tier of every floor, and the route to it.

It takes a survey, the start and the level's landmarks. It finds the sure crossings and then the possible ones, and
searches the graph from the start once for each grade. A patch's grade is that of the easiest search that reaches it.

A *span* is one cell's worth of floor, and a *patch* is a few square metres of spans that are joined on foot. A
*crossing* is a way between patches that is not a walk. It is *sure* if it is comfortable or challenging, and *possible*
if it is no worse than uncertain. A *grade* is a tier as a number, and a greater grade is harder.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Verdict
from gymgen.core.units import Units
from gymgen.proof.audit.arrays import Flags
from gymgen.proof.audit.grades import Grade, Grades, is_possible, is_sure
from gymgen.proof.audit.jumping.crossing import Crossing, spans_joined_by
from gymgen.proof.audit.jumping.floor_edges import floor_edges_of
from gymgen.proof.audit.jumping.ledges import without_false_gaps
from gymgen.proof.audit.jumping.sure_crossings import sure_crossings_of
from gymgen.proof.audit.routes.candidate_jumps import CandidateJumps
from gymgen.proof.audit.routes.connectors import connector_crossings, unsettled_zones
from gymgen.proof.audit.routes.graph import ON_FOOT, CheapestRoutes, PatchGraph, Transitions
from gymgen.proof.audit.routes.wording import hard_walk
from gymgen.proof.audit.routes.zones import ZoneFloors, floors_of_zones
from gymgen.proof.audit.scene import Scene
from gymgen.proof.audit.surface.columns import VOID, Columns
from gymgen.proof.audit.walking.body import Body
from gymgen.proof.audit.walking.patches import NOWHERE, Patches
from gymgen.proof.audit.walking.survey import Survey
from gymgen.world.geometry.mesh import Ints

# Each takes a search. With too few, the route of a character with many abilities may take one more than it needs.
MOST_SETS_OF_ABILITIES = 256
_SEARCHED_GRADES = (Grade.COMFORTABLE, Grade.CHALLENGING, Grade.UNCERTAIN)


@dataclass(frozen=True, eq=False)
class Reach:
    graph: PatchGraph  # With the connectors, the sure crossings, the possible ones and those through zones.
    candidates: CandidateJumps
    zones: Sequence[ZoneFloors]
    start: int = VOID  # The span that the player starts on, or VOID if there is none.
    # By patch, where the floors were reached in several chapters, the easiest grade of any. It replaces the searches'.
    known_grades: Grades | None = None
    _routes_using: dict[tuple[Grade, int], CheapestRoutes] = field(default_factory=dict)  # By grade and abilities.

    @classmethod
    def of(cls, survey: Survey, scene: Scene, progress: Callable[[float], None]) -> "Reach":
        """Finds the sure crossings, and then the possible ones that connect something more. It has no start yet."""
        trips = list(connector_crossings(survey, scene))
        sure_graph = PatchGraph(survey, [*trips, *sure_crossings_of(survey)])
        possible_edges = floor_edges_of(survey, surely=False)
        candidates = CandidateJumps.of(sure_graph, possible_edges)
        progress(0.5)
        crossings = without_false_gaps(survey, [*sure_graph.crossings, *candidates.straight_crossings()])
        zones = floors_of_zones(unsettled_zones(survey, scene, trips), sure_graph, possible_edges, scene)
        through_zones = (crossing for zone in zones for crossing in zone.crossings(survey))
        return cls(PatchGraph(survey, [*crossings, *through_zones]), candidates, zones)

    def starting_at(self, span: int) -> "Reach":
        return Reach(self.graph, self.candidates, self.zones, span)

    @property
    def survey(self) -> Survey:
        return self.graph.survey

    @property
    def columns(self) -> Columns:
        return self.survey.columns

    @property
    def patches(self) -> Patches:
        return self.survey.patches

    @property
    def body(self) -> Body:
        return self.survey.body

    @property
    def mover(self) -> Mover:
        return self.body.mover

    @property
    def units(self) -> Units:
        """The units in which the profile's author writes sizes."""
        return self.mover.profile.notation

    @property
    def has_start(self) -> bool:
        return self.start != VOID

    def patch_at(self, span: int) -> int:
        return int(self.patches.covering[span])

    def patches_joined_by(self, crossing: Crossing) -> tuple[int, int]:
        """Returns the patch that a crossing leaves, and the patch that it enters."""
        return self.patch_at(crossing.source), self.patch_at(crossing.target)

    @cached_property
    def sure_components(self) -> Ints:
        """By patch, a number shared by those that can surely be reached from each other."""
        return self.graph.strong_components(Grade.CHALLENGING)

    @cached_property
    def possible_components(self) -> Ints:
        """By patch, a number shared by those that can possibly be reached from each other."""
        return self.graph.strong_components(Grade.UNCERTAIN)

    @cached_property
    def routes(self) -> dict[Grade, CheapestRoutes]:
        """By grade, the routes from the start that are no harder than that."""
        return {grade: self.graph.search(self.patch_at(self.start), grade) for grade in _SEARCHED_GRADES}

    def entrance_of(self, floors: ZoneFloors) -> int:
        """Returns the span with the easiest route from which a zone may be entered, or VOID if none has a route."""
        spans = floors.ways_in[self.has_route[self.patches.covering[floors.ways_in]]]
        costs_m = self.routes[Grade.UNCERTAIN].costs_m[self.patches.covering[spans]]
        return int(spans[costs_m.argmin()]) if len(spans) else VOID

    @cached_property
    def unsearched_means(self) -> list[str]:
        """What may lead where no route was found: wall jumps, and each zone in reach that may lead anywhere."""
        zones = (each for each in self.zones if each.zone.leads_anywhere and self.entrance_of(each) != VOID)
        means = [self.survey.use_of_walls, *(each.zone.name for each in zones)]
        return list(dict.fromkeys(filter(None, means)))

    @property
    def grade_with_no_route(self) -> Grade:
        return Grade.UNCERTAIN if self.unsearched_means else Grade.IMPOSSIBLE

    @cached_property
    def has_route(self) -> Flags:
        """By patch, whether any route from the start was found."""
        if self.known_grades is not None:
            return is_possible(self.known_grades)
        if not self.has_start:
            return np.zeros(len(self.patches), bool)
        return np.isfinite(self.routes[Grade.UNCERTAIN].costs_m)

    @cached_property
    def grades(self) -> Grades:
        """By patch, the grade of the easiest way there. With no start, it says only whether the body surely fits."""
        if self.known_grades is not None:
            grades = np.minimum(self.known_grades, np.int8(self.grade_with_no_route))
        elif self.has_start:
            is_reached = [np.isfinite(self.routes[grade].costs_m) for grade in _SEARCHED_GRADES]
            grades = np.select(is_reached, _SEARCHED_GRADES, self.grade_with_no_route).astype(np.int8)
        else:
            grades = np.full(len(self.patches), Grade.UNCERTAIN, np.int8)
            # `of_span` leaves out the strip along each wall, where the body's middle cannot be. `covering` has it.
            grades[self.patches.of_span[is_sure(self.patches.span_grades)]] = Grade.COMFORTABLE
        grades[NOWHERE] = Grade.IMPOSSIBLE  # That is the dummy patch of all the spans where the body cannot be.
        return grades

    def grade_at(self, span: int) -> Grade:
        return Grade(self.grades[self.patch_at(span)])

    @cached_property
    def is_real_floor(self) -> Flags:
        """By patch, whether it is a floor of the level, and not the bottom of a solid's hollow inside.

        A mesh is only a skin, so a floor runs on inside a block that stands on it. What gives that away is overhead:
        the back of the block's lid, which faces up, where a real ceiling would face down.
        """
        enclosed_cells = self.patches.cells_where(self.columns.is_under_upward_face)
        is_inside_a_solid = enclosed_cells > self.patches.cells / 2
        is_real_floor = self.has_route | ~is_inside_a_solid
        is_real_floor[NOWHERE] = False
        return is_real_floor

    @cached_property
    def real_floor_spans(self) -> Ints:
        return np.flatnonzero(self.is_real_floor[self.patches.covering])

    @property
    def is_start_inside_a_solid(self) -> bool:
        """Whether all that can be reached from the start is under the back of a lid, as in `is_real_floor`."""
        is_reached = self.has_route[self.patches.covering]
        return self.has_start and bool(self.columns.is_under_upward_face[is_reached].all())

    @cached_property
    def sure_crossings(self) -> list[Crossing]:
        return [crossing for crossing in self.graph.crossings if crossing.verdict.passable]

    @cached_property
    def uncertain_crossings(self) -> list[Crossing]:
        """The uncertain crossings between floors where the body surely fits, but for the guesses at zones."""
        uncertain = [each for each in self.graph.crossings if each.grade is Grade.UNCERTAIN and not each.zone]
        sources, targets = spans_joined_by(uncertain).T
        return list(itertools.compress(uncertain, self.survey.fits(sources) & self.survey.fits(targets)))

    def steered_crossings_to(self, is_wanted: Flags) -> list[Crossing]:
        """Returns the jumps that steer round a wall to some patches. They change no tier, but are reported."""
        if not (self.has_start and is_wanted.any()):
            return []
        return list(self.candidates.steered_crossings(self.graph, is_from=self.has_route, is_to=is_wanted))

    def with_steering(self) -> "Reach":
        """Returns what could be reached if the jumps that steer round walls were counted."""
        steered = self.steered_crossings_to(self.is_real_floor & ~self.has_route)
        return Reach(self.graph.extended(steered), self.candidates, self.zones, self.start)

    def _sets_of_abilities(self, fewer_than: int) -> Iterator[int]:
        """Yields the sets of fewer than so many of the graph's abilities, as bits, from the smallest up."""
        bits = [1 << bit for bit in range(len(self.graph.abilities))]
        sets = (sum(chosen) for size in range(fewer_than) for chosen in itertools.combinations(bits, size))
        return itertools.islice(sets, MOST_SETS_OF_ABILITIES)

    def transitions_to(self, span: int, grade: Grade) -> Transitions:
        """Returns a way from the start to a span that is no harder than a grade, or none if there is no such way.

        If the grade is sure, it is the easiest of the ways that take the fewest abilities.
        """
        patch = self.patch_at(span)
        easiest = self.routes[min(grade, Grade.UNCERTAIN)].route_to(patch)
        if grade >= Grade.UNCERTAIN:
            return easiest
        for using in self._sets_of_abilities(fewer_than=len(self.graph.abilities_of(easiest))):
            if (grade, using) not in self._routes_using:
                self._routes_using[grade, using] = self.graph.search(self.patch_at(self.start), grade, using=using)
            routes = self._routes_using[grade, using]
            if np.isfinite(routes.costs_m[patch]):
                return routes.route_to(patch)
        return easiest

    def route_to(self, span: int) -> list[Crossing]:
        """Returns the crossings on the easiest way to a span."""
        return self.crossings_along(self.transitions_to(span, self.grade_at(span)))

    def crossings_along(self, transitions: Transitions) -> list[Crossing]:
        """Returns the crossings of some transitions, with a `walk` for each hard stretch on foot."""
        route: list[Crossing] = []
        for index, grade, spans in zip(transitions.crossing, transitions.grade, transitions.spans, strict=True):
            if index != ON_FOOT:
                route.append(self.graph.crossings[index])
                continue
            # One hard stretch may cross many patches. It is listed once, unless it gets harder.
            is_part_of_last_walk = bool(route) and route[-1].is_on_the_spot and route[-1].grade >= grade
            if grade > Grade.COMFORTABLE and not is_part_of_last_walk:
                route.append(self._hard_walk(spans, Grade(grade)))
        return route

    def _hard_walk(self, spans: Ints, grade: Grade) -> Crossing:
        """Returns the walk between two neighbouring spans as a crossing, with what makes it hard."""
        source, target = spans.tolist()
        point = self.columns.point(source)
        verdict = Verdict(grade.tier, self.mover.profile.run_speed)
        return Crossing("walk", point, point, source, target, verdict, about=hard_walk(self.survey, spans, grade).text)
