"""One character in one level: the tier of every surface, and the route to any point."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import TIERS, Tier, Verdict
from gymgen.checks.audit.candidates import ELBOW_ROOM_CELLS, Envelope
from gymgen.checks.audit.floors import Limits, floors_of
from gymgen.checks.audit.links import Link, Survey, possible_links, sure_links
from gymgen.checks.audit.network import Network, Search
from gymgen.checks.audit.patches import components, pairs_of, patches_of, spread
from gymgen.checks.audit.spans import Flags, Spans
from gymgen.world.geometry.mesh import Floats, Ints

CELLS_PER_RADIUS = 3.3
HARD_MOVE_COST_M = 1e4  # A route takes any detour rather than one more hard move.
FARTHEST_DROP = 1.5  # Body heights: how far above a floor a marker may float.
Progress = Callable[[float], None]


def cell_for(mover: Mover) -> float:
    return mover.profile.radius / CELLS_PER_RADIUS


@dataclass(frozen=True)
class Leg:
    """One step of a route. `walk` stands for a squeeze, a step or a slope that is not comfortable."""

    kind: str
    start: Floats
    end: Floats
    verdict: Verdict
    gap_m: float = 0
    rise_m: float = 0


@dataclass(frozen=True)
class Goal:
    name: str
    at: Floats
    tier: Tier
    route: Sequence[Leg]
    has_floor: bool = True

    @property
    def hardest(self) -> Leg | None:
        return max(
            self.route,
            key=lambda move: (TIERS.index(move.verdict.tier), move.gap_m + max(0, 3 * move.rise_m)),
            default=None,
        )


@dataclass(frozen=True)
class Reach:
    sure: Network
    possible: Network
    start: Floats | None

    @classmethod
    def of(cls, spans: Spans, mover: Mover, start: Floats | None, progress: Progress) -> "Reach":
        height_m, mover = mover.profile.height, mover.bounded
        easy, sure, never = (Limits.of(mover, bound, spans.cell_m) for bound in ("comfortable", "sure", "never"))

        def survey(bound: str, limits: Limits, easy: Limits) -> Survey:
            envelope = Envelope.of(mover, bound, deepest_m=spans.height_m)
            reach_m = max(easy.clearance_m, limits.clearance_m + (ELBOW_ROOM_CELLS - 1) * spans.cell_m) + spans.cell_m
            floors = floors_of(spans, limits, height_m=height_m, reach_m=reach_m)
            return Survey(spans, floors, patches_of(spans, floors, easy), mover, envelope)

        surely = survey("sure", sure, easy)
        sure_network = Network(surely, sure_links(surely, lambda share: progress(share / 2)))
        possibly = survey("never", never, never)
        return cls(
            sure_network, Network(possibly, possible_links(possibly, lambda share: progress(0.5 + share / 2))), start
        )

    @property
    def spans(self) -> Spans:
        return self.sure.survey.spans

    @property
    def mover(self) -> Mover:
        return self.sure.survey.mover

    def span_under(self, point: Floats) -> int:
        """The floor that a point stands on or floats over, within the body's width of it. -1 if there is none."""
        spans, profile, patch = self.spans, self.mover.profile, self.possible.survey.patches.of_span
        around = np.arange(-2 * profile.radius, 2 * profile.radius, spans.cell_m)
        x, z = (each.ravel() for each in np.meshgrid(around, around))
        found = spans.slot(
            spans.column_at(point[0] + x, point[2] + z), np.full(len(x), point[1] + profile.height / 4)
        ).span
        drop_m = point[1] - spans.top[found]
        is_near = (
            (found >= 0)
            & (patch[found] >= 0)
            & (drop_m > -profile.height / 3)
            & (drop_m < FARTHEST_DROP * profile.height)
        )
        return (
            int(found[np.where(is_near, 3 * np.hypot(x, z) + np.abs(drop_m), np.inf).argmin()]) if is_near.any() else -1
        )

    @cached_property
    def sure_patch(self) -> Ints:
        """By span. The floor right beside a wall counts with the nearest place where the body is sure to fit."""
        survey = self.sure.survey
        return spread(
            survey.patches.of_span,
            survey.floors,
            survey.floors.is_floor & (self.spans.headroom >= survey.floors.limits.headroom_m),
            round(survey.floors.limits.clearance_m / self.spans.cell_m) + 1,
        )

    @cached_property
    def is_backed(self) -> Flags:
        """By move of the possible network: whether it only joins places that a sure route joins too."""
        sure_patch, network = self.sure_patch, self.possible
        loops = np.append(self.sure.loops, -1)
        both = np.flatnonzero((sure_patch >= 0) & (network.survey.patches.of_span >= 0))
        loop_of = np.full(len(network.survey.patches), -1)
        loop_of[network.survey.patches.of_span[both]] = loops[sure_patch[both]]
        a, b = loop_of[network.ends]
        count = len(loops)
        is_backed: Flags = (a >= 0) & (
            (a == b) | np.isin(a * count + b, loops[self.sure.ends[0]] * count + loops[self.sure.ends[1]])
        )
        return is_backed

    @cached_property
    def doubtful_links(self) -> list[Link]:
        """The possible links between sure floors that no sure route stands in for."""
        links = self.possible.links
        return [
            link
            for link, is_backed in zip(links, self.is_backed[len(self.is_backed) - len(links) :], strict=True)
            if not is_backed and min(self.sure_patch[link.source], self.sure_patch[link.target]) >= 0
        ]

    @cached_property
    def searches(self) -> tuple[Search, Search, Search]:
        """From the start: comfortably, surely and possibly."""
        span = -1 if self.start is None else self.span_under(self.start)
        sure_start = self.sure_patch[[span] if span >= 0 else []]
        sure_start = sure_start[sure_start >= 0]
        surely = self.sure.search(sure_start, extra_m=np.where(self.sure.is_easy, 0.0, HARD_MOVE_COST_M))
        # Whatever is surely reached is a start for the rest, so that the two can never contradict each other.
        is_reached = np.append(np.isfinite(surely.distances_m), False)[self.sure.survey.patches.of_span]
        is_reached[span] |= span >= 0
        starts = np.unique(self.possible.survey.patches.of_span[is_reached])
        possibly = self.possible.search(starts[starts >= 0], extra_m=np.where(self.is_backed, 0.0, HARD_MOVE_COST_M))
        return self.sure.search(sure_start, easy=True), surely, possibly

    @property
    def _beyond(self) -> int:
        """The tier of what no route was found to. Wall jumps between two walls are not searched, so may lead there."""
        return TIERS.index("uncertain" if self.mover.profile.wall_jump else "impossible")

    @cached_property
    def tiers(self) -> Ints:
        """By span, an index into `TIERS`; -1 where the body cannot stand."""
        patch = self.possible.survey.patches.of_span
        easy, sure, possible = (np.append(np.isfinite(search.distances_m), False) for search in self.searches)
        tiers = np.select([easy[self.sure_patch], sure[self.sure_patch], possible[patch]], [0, 1, 2], self._beyond)
        return np.where((patch >= 0) | (self.sure_patch >= 0), tiers, -1)

    @cached_property
    def shown_tiers(self) -> Ints:
        """`tiers`, less the floor inside solids. With no start there is no route, only whether the body fits."""
        tiers = self.tiers
        if self.start is None:
            return np.where(self.sure_patch >= 0, 0, np.where(tiers >= 0, 2, -1))
        return np.where(self.spans.is_covered_by_a_top & (tiers == 3), -1, tiers)

    def leg_of(self, link: Link) -> Leg:
        points = self.spans.points
        return Leg(link.kind, points[link.source], points[link.target], link.verdict, link.gap_m, link.rise_m)

    def _sure_route(self, span: int) -> list[Leg]:
        route: list[Leg] = []
        for move in self.searches[self.tiers[span]].moves_to(int(self.sure_patch[span])):
            if link := self.sure.link(move):
                route.append(self.leg_of(link))
            elif not self.sure.is_easy[move] and not (route and route[-1].kind == "walk"):
                at = self.spans.points[self.sure.crossing(move)]
                route.append(Leg("walk", at, at, Verdict("challenging", self.mover.profile.run_speed)))
        return route

    @cached_property
    def _frontier(self) -> tuple[Ints, Ints]:
        """By span, a number for each stretch of uncertain floor; and the spans where those meet sure floor."""
        floors, is_uncertain = self.possible.survey.floors, self.tiers == 2
        is_sure = np.append(np.isin(self.tiers, (0, 1)), False)
        a, b, _ = pairs_of(floors, is_uncertain)
        return components(len(self.spans), a, b), np.flatnonzero(is_uncertain & is_sure[floors.neighbours].any(axis=0))

    def doubts(self, span: int) -> list[Leg]:
        """The way to an uncertain floor, from where it leaves the sure ones."""
        network, points, profile = self.possible, self.spans.points, self.mover.profile
        moves = self.searches[2].moves_to(int(network.survey.patches.of_span[span]))
        links = list(filter(None, map(network.link, moves)))
        first, (stretch, borders) = links[0].source if links else span, self._frontier
        borders = points[borders[stretch[borders] == stretch[first]]]
        at = borders[np.linalg.norm(borders - points[first], axis=1).argmin()] if len(borders) else points[first]
        starts_on_foot = not links or np.linalg.norm(at - points[first]) > profile.height
        on_foot = Leg("walk", at, at, Verdict("uncertain", profile.run_speed))
        return [*([on_foot] if starts_on_foot else []), *map(self.leg_of, links)]

    def goal(self, name: str, at: Floats) -> Goal:
        span = self.span_under(at)
        if span < 0 or self.tiers[span] == TIERS.index("impossible"):
            return Goal(name, at, "impossible", (), has_floor=span >= 0)
        tier = TIERS[self.tiers[span]]
        if tier != "uncertain":
            return Goal(name, at, tier, self._sure_route(span))
        if not np.isfinite(np.append(self.searches[2].distances_m, np.inf)[self.possible.survey.patches.of_span[span]]):
            return Goal(name, at, tier, ())
        doubts, sure = self.doubts(span), np.flatnonzero(np.isin(self.tiers, (0, 1)))
        if not len(sure):
            return Goal(name, at, tier, doubts)
        last_sure = sure[np.linalg.norm(self.spans.points[sure] - doubts[0].start, axis=1).argmin()]
        return Goal(name, at, tier, [*self._sure_route(int(last_sure)), *doubts])
