"""One character in one level: the tier of every floor, and the route to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Obstacle, Verdict
from gymgen.proof.audit.arrays import Flags, side_by_side
from gymgen.proof.audit.grades import Grade, Grades, is_sure
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.jumping.floor_edges import brinks_of
from gymgen.proof.audit.jumping.sure_crossings import sure_links
from gymgen.proof.audit.routes.candidate_jumps import Doubts
from gymgen.proof.audit.routes.graph import NO_LINK, Network, PatchMoves, Search
from gymgen.proof.audit.routes.wording import opening_text
from gymgen.proof.audit.surface.columns import VOID, Columns
from gymgen.proof.audit.walking.patches import NOWHERE
from gymgen.proof.audit.walking.survey import Survey
from gymgen.world.geometry.mesh import Ints

_REACHED_AT = (Grade.COMFORTABLE, Grade.CHALLENGING, Grade.UNCERTAIN)


@dataclass(frozen=True)
class Reach:
    network: Network
    doubts: Doubts
    start: int  # A span. VOID if there is none.

    @classmethod
    def of(cls, survey: Survey, start: int, declared: Sequence[Crossing], progress: Callable[[float], None]) -> "Reach":
        sure, brinks = side_by_side(lambda: sure_links(survey), lambda: brinks_of(survey, surely=False))
        doubts = Doubts.of(Network(survey, [*declared, *sure]), brinks)
        progress(0.5)
        return cls(Network(survey, [*doubts.sure.links, *doubts.links()]), doubts, start)

    @property
    def survey(self) -> Survey:
        return self.network.survey

    @property
    def columns(self) -> Columns:
        return self.survey.columns

    @property
    def mover(self) -> Mover:
        return self.survey.body.mover

    @property
    def has_start(self) -> bool:
        return self.start != VOID

    @cached_property
    def sure_loops(self) -> Ints:
        return self.network.loops(Grade.CHALLENGING)

    @cached_property
    def possible_loops(self) -> Ints:
        return self.network.loops(Grade.UNCERTAIN)

    @cached_property
    def searches(self) -> dict[Grade, Search]:
        patch = int(self.survey.patches.covering[self.start])
        return {grade: self.network.search(patch, grade) for grade in _REACHED_AT}

    @property
    def beyond(self) -> Grade:
        """Of what no route was found to. Wall jumps between two walls are not searched, and may lead there."""
        return Grade.UNCERTAIN if self.mover.profile.wall_jump else Grade.IMPOSSIBLE

    @cached_property
    def has_route(self) -> Flags:
        """By patch."""
        return np.isfinite(self.searches[Grade.UNCERTAIN].distances_m) & self.has_start

    @cached_property
    def grades(self) -> Grades:
        """By patch: of the easiest way there. With no start, only of standing there."""
        patches = self.survey.patches
        if self.has_start:
            is_reached = [np.isfinite(self.searches[grade].distances_m) for grade in _REACHED_AT]
            grades = np.select(is_reached, _REACHED_AT, self.beyond).astype(np.int8)
        else:
            grades = np.full(len(patches), Grade.UNCERTAIN, np.int8)
            grades[patches.of_span[is_sure(patches.grades)]] = Grade.COMFORTABLE
        grades[NOWHERE] = Grade.IMPOSSIBLE
        return grades

    def grade_at(self, span: int) -> Grade:
        return Grade(self.grades[self.survey.patches.covering[span]])

    @cached_property
    def is_shown(self) -> Flags:
        """By patch: a real floor, and not the bottom of a solid's hollow inside."""
        patches = self.survey.patches
        is_hollow = np.bincount(patches.covering, self.columns.is_under_a_top) > patches.cells / 2
        is_shown = self.has_route | ~is_hollow
        is_shown[NOWHERE] = False
        return is_shown

    @property
    def is_buried(self) -> bool:
        """Whether all that can be reached from the start is under faces that look up."""
        is_reached = self.has_route[self.survey.patches.covering]
        return self.has_start and bool(self.columns.is_under_a_top[is_reached].all())

    @cached_property
    def shown_spans(self) -> Ints:
        return np.flatnonzero(self.is_shown[self.survey.patches.covering])

    @cached_property
    def doubtful_links(self) -> list[Crossing]:
        """The possible links between floors where the body surely fits."""
        fits = self.survey.fits
        doubtful = (link for link in self.network.links if link.grade is Grade.UNCERTAIN)
        return [link for link in doubtful if fits(np.array([link.source, link.target])).all()]

    @cached_property
    def ways_round(self) -> list[Crossing]:
        """Jumps that steer round a wall to where no straight one goes. They change no tier, but are reported."""
        if not self.has_start:
            return []
        return list(self.doubts.steered(self.network, self.has_route, self.is_shown & ~self.has_route))

    def _hardship(self, spans: Ints, grade: Grade) -> str:
        """What makes the walk between two neighbours hard."""
        survey = self.survey
        columns = self.columns
        units = self.mover.profile.notation
        if survey.ground.overhead[spans].max() >= grade:
            return f"a {units.about(columns.headroom_m(spans).min())} ceiling"
        if (gradient := float(columns.gradient[spans].max())) > survey.body.slopes.comfortable:
            is_slope = gradient <= survey.body.slopes.never
            return f"a {np.degrees(np.arctan(gradient)):.0f} degree slope" if is_slope else "a steep edge"
        step_m = float(np.ptp(columns.top[spans]))
        if survey.room.grades[spans].max() >= grade and step_m <= survey.body.steps.sure:
            return opening_text(survey.body, float(survey.room.width_m[spans].min()), grade)
        is_too_high = Grade.of(self.mover.judge(Obstacle("step", step_m)).tier) >= grade
        return f"a {units.about(step_m)} step" if is_too_high else "steep stairs"

    def legs(self, moves: PatchMoves) -> list[Crossing]:
        """The links, and one `walk` for each stretch on foot that is not comfortable."""
        legs: list[Crossing] = []
        for i in range(len(moves)):
            grade = Grade(moves.grade[i])
            source, target = moves.spans[i].tolist()
            if moves.link[i] != NO_LINK:
                legs.append(self.network.links[moves.link[i]])
            elif grade > Grade.COMFORTABLE and not (legs and legs[-1].kind == "walk" and legs[-1].grade >= grade):
                at = self.columns.point(source)
                verdict = Verdict(grade.tier, self.mover.profile.run_speed)
                legs.append(
                    Crossing("walk", at, at, source, target, verdict, about=self._hardship(moves.spans[i], grade))
                )
        return legs

    def moves_to(self, span: int) -> PatchMoves:
        """None where there is no route."""
        patch = int(self.survey.patches.covering[span])
        return self.searches[min(self.grade_at(span), Grade.UNCERTAIN)].moves_to(patch)
