"""The uncertain zones of a level, such as water or the path of a lift, as uncertain crossings.

It takes the zones and the graph of sure crossings. For each zone it finds the floors that may lead into it, and those
that it may lead to. A floor that touches it does both. If the zone holds the player up, jumps into it and out of it
count too, and so do jumps from one such zone to the next. Each way in is then joined to each way out.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csgraph

from gymgen.character.motion.tiers import Verdict
from gymgen.proof.audit.arrays import Array, Flags, adjacency, cheapest_in, ranks_in
from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.jumping.flight import Flights, flown
from gymgen.proof.audit.jumping.floor_edges import FloorEdges
from gymgen.proof.audit.routes.graph import PatchGraph
from gymgen.proof.audit.surface.columns import VOID
from gymgen.proof.audit.vectors import lengths, with_heights, xz_of
from gymgen.proof.audit.walking.patches import NOWHERE
from gymgen.proof.audit.walking.survey import Survey
from gymgen.proof.envelope import FLAT_M
from gymgen.world.geometry.mesh import Floats, Ints
from gymgen.world.landmarks import UncertainZone

# The jumps that are followed between one zone and one strong component, shortest first. With too few, the one open line
# is missed. More are slow.
MOST_JUMPS_TRIED = 12


def _touches(survey: Survey, boxes: Floats, feet: Floats) -> Flags:
    """Returns whether a body at each of some places is against its own box, or would be if it jumped straight up."""
    body = survey.body
    low, high = boxes[..., 0, :], boxes[..., 1, :]
    aside_m = lengths(xz_of(feet - np.clip(feet, low, high)))
    ceiling_y = survey.columns.space_at(xz_of(feet), feet[:, 1] + FLAT_M).ceiling_y
    head_y = np.minimum(feet[:, 1] + body.height_m + body.ledges.never, ceiling_y)
    is_level = (feet[:, 1] <= high[..., 1] + body.steps.never) & (head_y >= low[..., 1])
    return np.asarray(is_level & (aside_m <= body.radius_m + survey.cell_m))


def _nearest_within(survey: Survey, boxes: Floats, points: Floats) -> Floats:
    """Returns the point of each box that is nearest to its own point, and a little way in from the box's sides."""
    low, high = boxes[..., 0, :], boxes[..., 1, :]
    inset = np.minimum(survey.body.radius_m, (high - low) / 2) * (1, 0, 1)  # Water often reaches into its walls.
    return np.asarray(np.clip(points, low + inset, high - inset))


def _is_in_range(survey: Survey, starts: Floats, ends: Floats, hang_m: float) -> Flags:
    gap_m = lengths(xz_of(ends - starts)) - 2 * survey.body.radius_m
    return np.asarray(gap_m <= survey.body.possible_range.gap_m(ends[:, 1] - hang_m - starts[:, 1]))


def _may_fly(survey: Survey, starts: Floats, ends: Floats, *, hang_m: float, groups: Array) -> Flags:
    """Returns which jumps might bring the feet within `hang_m` of their ends. A few of each group are tried."""
    tried = np.flatnonzero(_is_in_range(survey, starts, ends, hang_m))
    tried = tried[ranks_in(groups[tried], lengths(xz_of(ends - starts))[tried]) < MOST_JUMPS_TRIED]
    flights = Flights.straight(starts[tried], ends[tried], slack_m=np.full(len(tried), 2 * survey.body.radius_m))
    arrives = np.zeros(len(starts), bool)
    arrives[tried] = flown(survey, replace(flights, hang_m=np.full(len(tried), hang_m))).arrives
    return arrives


def _may_get_from(survey: Survey, zone: UncertainZone, boxes: Floats) -> bool:
    """Returns whether a body in a zone might touch any of some (n, 2, 3) boxes."""
    ours, theirs = (np.array(each) for each in zip(*itertools.product(zone.boxes_m, boxes), strict=True))
    apart_m = np.maximum(theirs[:, 0] - ours[:, 1], ours[:, 0] - theirs[:, 1])
    if (apart_m <= survey.body.radius_m).all(axis=1).any():
        return True
    if not zone.holds_up or zone.way_out_m:
        return False
    starts = _nearest_within(survey, ours, theirs.mean(axis=1))
    starts[:, 1] = ours[:, 1, 1]
    ends = _nearest_within(survey, theirs, starts)
    return bool(_may_fly(survey, starts, ends, hang_m=survey.body.height_m, groups=np.zeros(len(ends), int)).any())


@dataclass(frozen=True, eq=False)
class ZoneFloors:
    """A zone, with one span for each strong component that may lead into it, and for each that it may lead to."""

    zone: UncertainZone
    ways_in: Ints
    ways_out: Ints

    def may_touch(self, survey: Survey, box_m: Floats) -> bool:
        """Returns whether a body in the zone might touch a (2, 3) box."""
        return _may_get_from(survey, self.zone, box_m[None])

    def crossing(self, survey: Survey, source: int, target: int) -> Crossing:
        start = survey.columns.point(source)
        end = survey.columns.point(target)
        verdict = Verdict("uncertain", survey.body.mover.profile.run_speed)
        rise_m = float(end[1] - start[1])
        return Crossing("link", start, end, source, target, verdict, 0, rise_m, self.zone.name, zone=self.zone)

    def crossings(self, survey: Survey) -> Iterator[Crossing]:
        """Yields enough crossings to join each way in to each way out: by way of one floor, if any is both."""
        ways_in = self.ways_in.tolist()
        ways_out = self.ways_out.tolist()
        both = np.intersect1d(self.ways_in, self.ways_out)
        pairs = list(itertools.product(ways_in, ways_out))
        if len(both):
            hub = int(both[survey.region_m2[survey.patches.covering[both]].argmax()])
            pairs = [*((span, hub) for span in ways_in), *((hub, span) for span in ways_out)]
        return (self.crossing(survey, source, target) for source, target in pairs if source != target)


class _FloorFinder:
    """Finds the floors at the zones of one level."""

    def __init__(self, sure: PatchGraph, edges: FloorEdges) -> None:
        self._survey = survey = sure.survey
        self._component = sure.strong_components(Grade.CHALLENGING)[survey.patches.covering]  # By span.
        self._jump_spans = np.concatenate([edges.span, survey.patches.middles[NOWHERE + 1 :]])
        self._jump_feet = survey.columns.points(self._jump_spans)

    def one_for_each_component(self, spans: Ints) -> Ints:
        """Returns the first of these spans in each strong component."""
        return np.asarray(spans[cheapest_in(self._component[spans], np.arange(len(spans)))])

    def _touching(self, box: Floats) -> Ints:
        survey = self._survey
        within_m = survey.body.radius_m + survey.cell_m
        spans = survey.columns.spans_within(xz_of(box[0]) - within_m, xz_of(box[1]) + within_m)
        spans = spans[survey.patches.of_span[spans] != NOWHERE]
        feet = survey.columns.points(spans)
        is_touching = _touches(survey, box, feet)
        nearest_first = np.argsort(lengths(xz_of(feet - box.mean(axis=0)))[is_touching], kind="stable")
        return np.asarray(spans[is_touching][nearest_first])

    def _by_jumps(self, zone: UncertainZone) -> tuple[Ints, Ints]:
        """Returns the spans from which a jump may end in a zone, and those on which one from it may end."""
        survey = self._survey
        feet = self._jump_feet
        apart_m = [np.linalg.norm(feet - np.clip(feet, *box), axis=1) for box in zone.boxes_m]
        nearest_boxes = zone.boxes_m[np.argmin(apart_m, axis=0)]
        within = _nearest_within(survey, nearest_boxes, feet)
        # A jump out is tried from the top of the zone too, which goes farther unless a ceiling is in the way.
        tops = with_heights(xz_of(within), nearest_boxes[:, 1, 1])
        components = self._component[self._jump_spans]
        leads_in = _may_fly(survey, feet, within, hang_m=survey.body.height_m, groups=components)
        leads_out = _may_fly(survey, within, feet, hang_m=0, groups=components)
        leads_out |= _may_fly(survey, tops, feet, hang_m=0, groups=components)
        return self._jump_spans[leads_in], self._jump_spans[leads_out]

    def floors_of(self, zone: UncertainZone) -> ZoneFloors:
        touching = np.concatenate([self._touching(box) for box in zone.boxes_m])
        jumps_in, jumps_out = self._by_jumps(zone) if zone.holds_up else (touching[:0], touching[:0])
        ways_out = np.concatenate([touching, jumps_out])
        if zone.way_out_m:
            landing = self._survey.landing(np.array(zone.way_out_m))
            ways_out = np.array([] if landing == VOID else [landing], np.int64)
        ways_in = np.concatenate([touching, jumps_in])
        return ZoneFloors(zone, self.one_for_each_component(ways_in), self.one_for_each_component(ways_out))


def _leading_to(survey: Survey, zones: Sequence[UncertainZone]) -> Flags:
    """Returns a square table: whether the zone of each row may lead to that of each column, with no floor between."""
    holding = [number for number, zone in enumerate(zones) if zone.holds_up]
    pairs = itertools.permutations(holding, 2)
    steps = [(first, second) for first, second in pairs if _may_get_from(survey, zones[first], zones[second].boxes_m)]
    sources, targets = np.array(steps, np.int64).reshape(-1, 2).T
    return np.asarray(np.isfinite(csgraph.shortest_path(adjacency(len(zones), sources, targets))))


def floors_of_zones(sure: PatchGraph, edges: FloorEdges, zones: Sequence[UncertainZone]) -> list[ZoneFloors]:
    """`edges` are those of all the floors that the body may fit on."""
    if not zones:
        return []
    finder = _FloorFinder(sure, edges)
    own = [finder.floors_of(zone) for zone in zones]
    leads = _leading_to(sure.survey, zones)
    floors = []
    for number, each in enumerate(own):
        through_others = (own[other].ways_in for other in np.flatnonzero(leads[:, number]))
        ways_in = finder.one_for_each_component(np.concatenate([each.ways_in, *through_others]))
        floors.append(replace(each, ways_in=ways_in))
    return floors
