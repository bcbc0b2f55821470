"""The uncertain zones of a level, such as water or the path of a lift, as uncertain crossings.

It takes the zones and the graph of sure crossings. For each zone it finds the floors that may lead into it, and those
that it may lead to. A floor that touches it does both. The player may be anywhere in it, so jumps into it and out of it
count too, and so do jumps from one zone to the next. Each way in is then joined to each way out.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csgraph

from gymgen.character.motion.tiers import Verdict
from gymgen.proof.audit.arrays import Array, Flags, adjacency, cheapest_in, components, ranks_in
from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.jumping.flight import Flights, flown
from gymgen.proof.audit.jumping.floor_edges import FloorEdges
from gymgen.proof.audit.routes.connectors import platform_stops
from gymgen.proof.audit.routes.graph import PatchGraph
from gymgen.proof.audit.scene import Scene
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
_LEVEL = np.array([1, 0, 1])


def _air_boxes(survey: Survey, zone: UncertainZone) -> Floats:
    """Returns a zone's boxes with their sides in open air: outside a solid, or inside water that runs into walls."""
    radius_m = survey.body.radius_m
    low, high = zone.boxes_m.transpose(1, 0, 2)
    if zone.is_solid:  # It reaches a body's height under a trap door, which is where the feet fall from.
        return np.stack([low - np.array([radius_m, survey.body.height_m, radius_m]), high + radius_m * _LEVEL], axis=1)
    inset = np.minimum(radius_m, (high - low) / 2) * _LEVEL
    return np.stack([low + inset, high - inset], axis=1)


def _left_from(zone: UncertainZone) -> UncertainZone:
    """Returns where a body leaves a zone from, which is the zone itself unless it is a teleporter."""
    if not zone.way_out_m:
        return zone
    return UncertainZone(zone.name, zone.doubt, np.array([[zone.way_out_m, zone.way_out_m]]))


def _is_in_range(survey: Survey, starts: Floats, ends: Floats, hang_m: float) -> Flags:
    gap_m = lengths(xz_of(ends - starts)) - 2 * survey.body.radius_m
    return np.asarray(gap_m <= survey.body.possible_range.gap_m(ends[:, 1] - hang_m - starts[:, 1]))


def _may_fly(survey: Survey, starts: Floats, ends: Floats, *, hang_m: float, groups: Array) -> Flags:
    """Returns which jumps might bring the feet within `hang_m` of their ends. A few of each group are tried."""
    tried = np.flatnonzero(_is_in_range(survey, starts, ends, hang_m))
    arrives = np.zeros(len(starts), bool)
    if not len(tried):
        return arrives
    tried = tried[ranks_in(groups[tried], lengths(xz_of(ends - starts))[tried]) < MOST_JUMPS_TRIED]
    flights = Flights.straight(starts[tried], ends[tried], slack_m=np.full(len(tried), 2 * survey.body.radius_m))
    arrives[tried] = flown(survey, replace(flights, hang_m=np.full(len(tried), hang_m))).arrives
    return arrives


def _may_get_from(survey: Survey, zone: UncertainZone, boxes: Floats) -> bool:
    """Returns whether a body in a zone might touch any of some (n, 2, 3) boxes."""
    ours = np.repeat(_air_boxes(survey, zone), len(boxes), axis=0)
    theirs = np.tile(boxes, (len(zone.boxes_m), 1, 1))
    apart_m = np.maximum(theirs[:, 0] - ours[:, 1], ours[:, 0] - theirs[:, 1])
    if (apart_m <= 2 * survey.body.radius_m).all(axis=1).any():
        return True
    if zone.way_out_m:
        return False
    starts = with_heights(xz_of(np.clip(theirs.mean(axis=1), ours[:, 0], ours[:, 1])), ours[:, 1, 1])
    ends = np.clip(starts, theirs[:, 0], theirs[:, 1])
    return bool(_may_fly(survey, starts, ends, hang_m=survey.body.height_m, groups=np.zeros(len(ends), int)).any())


@dataclass(frozen=True, eq=False)
class ZoneFloors:
    """A zone, with one span for each strong component that may lead into it, and for each that it may lead to."""

    zone: UncertainZone
    ways_in: Ints
    ways_out: Ints
    air: int | None = None  # The space of air that all those are in, unless the zone joins several.
    air_of_span: Ints | None = None  # Given with `air`.

    def _is_walled_off_from(self, survey: Survey, box_m: Floats) -> bool:
        """Returns whether all the air in and round a (2, 3) box is sealed from this space of air."""
        if self.air_of_span is None:
            return False
        columns = survey.columns
        low = box_m[0] - survey.body.radius_m
        high = box_m[1] + survey.body.radius_m
        spans = columns.spans_within(xz_of(low), xz_of(high))
        is_level = (columns.top_y[spans] <= high[1]) & (columns.ceiling_y[spans] >= low[1])
        corners = np.array(list(itertools.product(*zip(low, high, strict=True))))
        at_corners = columns.space_at(xz_of(corners), corners[:, 1]).span  # These find the air that has no floor.
        return self.air not in self.air_of_span[np.concatenate([spans[is_level], at_corners])]

    def may_touch(self, survey: Survey, box_m: Floats) -> bool:
        """Returns whether a body in the zone might touch a (2, 3) box."""
        return not self._is_walled_off_from(survey, box_m) and _may_get_from(survey, self.zone, box_m[None])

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


def _air_through_platforms(survey: Survey, scene: Scene) -> Ints:
    """Returns the survey's spaces of air, with those joined that only a platform at one of its stops keeps apart."""
    columns = survey.columns
    stops = np.flatnonzero(platform_stops(columns, scene))
    under = columns.space_at(columns.xz(stops), columns.bottom_y[stops] - FLAT_M).span
    return np.asarray(components(int(survey.air.max()) + 1, survey.air[stops], survey.air[under])[survey.air])


class _FloorFinder:
    """Finds the floors at the zones of one level."""

    def __init__(self, sure: PatchGraph, edges: FloorEdges, scene: Scene) -> None:
        self._survey = survey = sure.survey
        self._component = sure.strong_components(Grade.CHALLENGING)[survey.patches.covering]  # By span.
        self._jump_spans = np.concatenate([edges.span, survey.patches.middles[NOWHERE + 1 :]])
        self._air = _air_through_platforms(survey, scene)
        self._jump_feet = survey.columns.points(self._jump_spans)

    def one_for_each_component(self, spans: Ints) -> Ints:
        """Returns the first of these spans in each strong component."""
        return np.asarray(spans[cheapest_in(self._component[spans], np.arange(len(spans)))])

    def _touching(self, box: Floats) -> Ints:
        """Returns the spans from which a body is against a box, or would be if it jumped straight up, nearest first."""
        survey = self._survey
        columns = survey.columns
        within_m = survey.body.radius_m + survey.cell_m
        spans = columns.spans_within(xz_of(box[0]) - within_m, xz_of(box[1]) + within_m)
        feet_y = columns.top_y[spans]
        head_y = np.minimum(feet_y + survey.body.height_m + survey.body.ledges.never, columns.ceiling_y[spans])
        is_level = (feet_y <= box[1, 1] + FLAT_M) & (head_y >= box[0, 1] - FLAT_M)
        spans = spans[is_level & (survey.patches.of_span[spans] != NOWHERE)]
        return np.asarray(spans[np.argsort(lengths(columns.xz(spans) - xz_of(box.mean(axis=0))), kind="stable")])

    def _by_jumps(self, zone: UncertainZone) -> tuple[Ints, Ints]:
        """Returns the spans from which a jump may end at a zone, and those on which a jump or a fall from it may."""
        survey = self._survey
        feet = self._jump_feet
        boxes = _air_boxes(survey, zone)
        nearest_boxes = boxes[np.argmin([np.linalg.norm(feet - np.clip(feet, *box), axis=1) for box in boxes], axis=0)]
        nearest = np.clip(feet, nearest_boxes[:, 0], nearest_boxes[:, 1])
        # A jump from the top goes farther, unless a ceiling is in its way.
        tops = with_heights(xz_of(nearest), nearest_boxes[:, 1, 1])
        groups = self._component[self._jump_spans]
        leads_in = _may_fly(survey, feet, nearest, hang_m=survey.body.height_m, groups=groups)
        leads_out = _may_fly(survey, nearest, feet, hang_m=0, groups=groups)
        leads_out |= _may_fly(survey, tops, feet, hang_m=0, groups=groups)
        return self._jump_spans[leads_in], self._jump_spans[leads_out]

    def _landings_from(self, teleporter: UncertainZone) -> Ints:
        """Returns the floor at a teleporter's way out, or if that is in the air, each that a fall may be steered to."""
        survey = self._survey
        way_out = np.array(teleporter.way_out_m)
        under = survey.landing(way_out)
        landings = np.array([] if under == VOID else [under], np.int64)
        if under != VOID and way_out[1] - survey.columns.top_y[under] <= survey.body.height_m:
            return landings
        _, steered_to = self._by_jumps(_left_from(teleporter))
        return np.concatenate([landings, steered_to])

    def floors_of(self, zone: UncertainZone) -> Iterator[ZoneFloors]:
        """Yields a zone's floors. Water may reach through a wall, so it has a set of them for each space of air."""
        touching = np.concatenate([self._touching(box) for box in zone.boxes_m])
        jumps_in, jumps_out = self._by_jumps(zone)
        ways_in = np.concatenate([touching, jumps_in])
        ways_out = self._landings_from(zone) if zone.way_out_m else np.concatenate([touching, jumps_out])
        air = self._air
        spaces = np.union1d(air[ways_in], air[ways_out]).tolist()
        fewest = self.one_for_each_component
        # A zone with no floor in reach may still lead from one zone to the next.
        if zone.way_out_m or zone.may_open or zone.leads_anywhere or not spaces:
            yield ZoneFloors(zone, fewest(ways_in), fewest(ways_out))
            return
        for space in spaces:
            ways_in_here = ways_in[air[ways_in] == space]
            ways_out_here = ways_out[air[ways_out] == space]
            yield ZoneFloors(zone, fewest(ways_in_here), fewest(ways_out_here), space, air)


def _leads_on(survey: Survey, first: ZoneFloors, second: ZoneFloors) -> bool:
    """Returns whether a body may get from one zone into another, with no floor between."""
    is_walled_off = None not in (first.air, second.air) and first.air != second.air
    return not is_walled_off and _may_get_from(survey, _left_from(first.zone), _air_boxes(survey, second.zone))


def floors_of_zones(
    zones: Sequence[UncertainZone], sure: PatchGraph, edges: FloorEdges, scene: Scene
) -> list[ZoneFloors]:
    """`edges` are those of all the floors that the body may fit on."""
    if not zones:
        return []
    finder = _FloorFinder(sure, edges, scene)
    own = [floors for zone in zones for floors in finder.floors_of(zone)]
    pairs = itertools.permutations(range(len(own)), 2)
    steps = [(first, second) for first, second in pairs if _leads_on(sure.survey, own[first], own[second])]
    sources, targets = np.array(steps, np.int64).reshape(-1, 2).T
    leads = np.isfinite(csgraph.shortest_path(adjacency(len(own), sources, targets)))
    floors = []
    for number, each in enumerate(own):
        through_others = (own[other].ways_in for other in np.flatnonzero(leads[:, number]))
        ways_in = finder.one_for_each_component(np.concatenate([each.ways_in, *through_others]))
        floors.append(replace(each, ways_in=ways_in))
    return floors
