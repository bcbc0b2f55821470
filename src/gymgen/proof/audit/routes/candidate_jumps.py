"""Moves that might work: at the best speed, with every ability, and with every doubt settled for the player."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely

from gymgen.character.motion.tiers import Verdict
from gymgen.proof.audit.arrays import Array, Flags, Records, least_of, leftward, lengths, ranks_in, side_by_side
from gymgen.proof.audit.grades import ROUNDING_M, Grade
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.jumping.flight import Flights, flown
from gymgen.proof.audit.jumping.floor_edges import Brinks, facing_pairs
from gymgen.proof.audit.jumping.jump_sizes import OVERREACH_CELLS
from gymgen.proof.audit.routes.graph import Network
from gymgen.proof.audit.routes.unconnected_pairs import Wanted
from gymgen.proof.audit.surface.faces import in_space
from gymgen.proof.audit.walking.patches import NOWHERE
from gymgen.proof.audit.walking.survey import Survey
from gymgen.proof.envelope import FLAT_M
from gymgen.world.geometry.mesh import Floats, Ints

LENGTHS_RADII = (4, 12)
ROUNDS = (range(2), range(2, 10))  # Which of the lines from each patch to each loop are tried, easiest first.
FLOOR_TRIES = 4
LARGE_FLOOR_CELLS = 80
FACING = -0.35  # A jump may run along an edge, or even a little behind it.
FAN = (0, -0.9, 0.9)  # Radians from square to a brink, in which floors with no brink of their own are looked for.
FAN_GROWTH = 1.4  # From each distance that is tried to the next.
BOWS_RADII = (3, 8)  # How far out over the drop a player may steer, to get round a wall.
SURELY_IN_RANGE = 0.7  # Of the envelope. A longer jump is judged on its exact sizes.
NO_BRINK = -1


@dataclass(frozen=True)
class _Tries(Records):
    source: Array  # Spans.
    target: Array  # Where the body comes to rest.
    start: Floats  # (n, 3)
    end: Floats
    slack_m: Floats
    source_brink: Ints
    target_brink: Ints

    @cached_property
    def apart_m(self) -> Floats:
        return lengths((self.end - self.start)[:, ::2])

    @property
    def rise_m(self) -> Floats:
        return self.end[:, 1] - self.start[:, 1]


@dataclass(frozen=True)
class _Pairs(Records):
    """Brinks that face each other. There are very many, so only those that are followed are made into tries."""

    source: Array  # Spans.
    target: Array
    source_brink: Ints
    target_brink: Ints
    apart_m: Floats


def _inner_points(survey: Survey, brinks: Brinks, heights: Floats) -> Floats:
    """The middles of their cells, since a lip may be in a cell of a wall."""
    return in_space(survey.columns.plan(brinks.span), heights)


def _facing(survey: Survey, brinks: Brinks, wanted: Wanted) -> Iterator[_Pairs]:
    none = np.zeros(0, np.int64)
    yield _Pairs(none, none, none, none, np.zeros(0))
    for a, b, apart_m in facing_pairs(brinks, survey.body.at_most, cosine=FACING, band_m=2 * survey.body.height_m):
        pairs = _Pairs(brinks.span.take(a), brinks.span.take(b), a, b, apart_m)
        yield pairs[wanted(pairs.source, pairs.target)]


def _between(survey: Survey, brinks: Brinks, pairs: _Pairs) -> _Tries:
    a = pairs.source_brink
    b = pairs.target_brink
    starts = _inner_points(survey, brinks, brinks.highest)
    ends = _inner_points(survey, brinks, brinks.lowest)
    slack_m = brinks.extent_m[a] + brinks.extent_m[b] + 2 * survey.cell_m
    return _Tries(pairs.source, pairs.target, starts.take(a, axis=0), ends.take(b, axis=0), slack_m, a, b)


def _fanned(survey: Survey, brinks: Brinks, wanted: Wanted) -> Iterator[_Tries]:
    """Down from each brink to the floors before it, and up from those."""
    columns = survey.columns
    body = survey.body
    covering = survey.patches.covering
    starts = _inner_points(survey, brinks, brinks.highest)
    ends = _inner_points(survey, brinks, brinks.lowest)
    nearest_m = body.radius_m
    farthest_m = max(body.at_most.gaps_m[-1], 2 * body.radius_m)
    distances_m = np.geomspace(nearest_m, farthest_m, math.ceil(math.log(farthest_m / nearest_m, FAN_GROWTH)) + 1)
    for turn in FAN:
        headings = brinks.outward * math.cos(turn) + leftward(brinks.outward) * math.sin(turn)
        brink = np.tile(np.arange(len(brinks)), len(distances_m))
        out_m = np.repeat(distances_m, len(brinks))
        plan = brinks.lip[brink] + headings[brink] * out_m[:, None]
        above = columns.top[brinks.span[brink]] + FLAT_M
        floor = columns.at(plan, above).span
        is_below = (covering[survey.rests[floor]] != NOWHERE) & (columns.top[floor] < brinks.highest[brink] - FLAT_M)
        brink, out_m, plan, floor, above = (each[is_below] for each in (brink, out_m, plan, floor, above))

        # A floor with an edge right here is measured from that edge, exactly.
        before = columns.at(plan - headings[brink] * OVERREACH_CELLS * survey.cell_m, above).floor
        is_inner = (before > columns.top[floor] - body.steps.never) | ~survey.ground.is_perch[floor]
        point = in_space(plan, columns.top[floor])
        rest = survey.rests[floor]
        span = brinks.span[brink]
        slack_m = np.full(len(floor), 2 * survey.cell_m)
        none = np.full(len(floor), NO_BRINK)

        is_down = is_inner & (out_m <= body.at_most.gap_m(point[:, 1] - brinks.highest[brink])) & wanted(span, rest)
        yield _Tries(span, rest, starts[brink], point, slack_m, brink, none)[is_down]
        is_up = is_inner & survey.ground.is_perch[floor] & wanted(floor, span)
        is_up &= out_m <= body.at_most.gap_m(brinks.lowest[brink] - point[:, 1])
        yield _Tries(floor, span, point, ends[brink], slack_m, none, brink)[is_up]


def _efforts(survey: Survey, tries: _Tries) -> Floats:
    return tries.apart_m / np.maximum(survey.body.at_most.gap_m(tries.rise_m), survey.cell_m)


def _ranks(survey: Survey, tries: _Tries, wanted: Wanted) -> Ints:
    return ranks_in(wanted.groups(tries.source, tries.target), _efforts(survey, tries))


def _gaps_m(brinks: Brinks, tries: _Tries) -> Floats:
    """The least that each can be: exact wherever its brinks have outlines."""

    def shapes(brink: Ints, points: Floats) -> Array:
        found = brinks.outline[brink]
        is_point = brink == NO_BRINK
        found[is_point] = shapely.points(points[is_point, ::2])
        return np.asarray(found)

    exact_m = shapely.distance(shapes(tries.source_brink, tries.start), shapes(tries.target_brink, tries.end))
    return np.asarray(np.maximum(np.fmax(exact_m, tries.apart_m - tries.slack_m), 0))


def is_in_range(survey: Survey, *, gap_m: Floats, rise_m: Floats, ceiling_m: Floats) -> Flags:
    """By the sheet's own bounds, where it is close."""
    mover = survey.body.mover
    envelope_m = survey.body.at_most.gap_m(rise_m)
    is_roofed = ceiling_m < mover.band("ledge").never + survey.body.height_m
    holds = (gap_m <= envelope_m) & (rise_m <= mover.band("ledge").never + ROUNDING_M)
    is_close = gap_m > np.where(is_roofed, SURELY_IN_RANGE / 2, SURELY_IN_RANGE) * envelope_m
    for i in np.flatnonzero(holds & is_close).tolist():
        rise = 0 if abs(rise_m[i]) < ROUNDING_M else float(rise_m[i]) - ROUNDING_M
        never_m = mover.gap_m("never", rise_m=rise, ceiling_m=float(ceiling_m[i]) if is_roofed[i] else math.inf)
        holds[i] = gap_m[i] <= never_m + ROUNDING_M
    return holds


def _made(survey: Survey, brinks: Brinks, tries: _Tries, wanted: Wanted, *, bow_m: Floats) -> Iterator[Crossing]:
    """One for each connection that some try makes. The cheap tests come first."""
    flights = replace(Flights.between(tries.start, tries.end, slack_m=tries.slack_m), bow_m=bow_m)
    is_open = flown(survey, flights).arrives
    tries = tries[is_open]
    flights = flights[is_open]
    gaps_m = _gaps_m(brinks, tries)
    path_m = np.hypot(gaps_m, 2 * np.maximum(np.abs(flights.bow_m) - 2 * survey.body.radius_m, 0))
    waiting = np.flatnonzero(path_m <= survey.body.at_most.gap_m(tries.rise_m))
    verdict = Verdict("uncertain", survey.body.mover.top_speed_mps)
    pairs = wanted.pairs(tries.source, tries.target)
    while len(waiting):
        first = waiting[least_of(pairs[waiting], path_m[waiting])]
        arrives, ceiling = flown(survey, flights[first], minds_width=True)
        made = first[arrives]
        ceiling_m = (ceiling - tries.start[first, 1])[arrives]
        made = made[is_in_range(survey, gap_m=path_m[made], rise_m=tries.rise_m[made], ceiling_m=ceiling_m)]
        sources = tries.source[made]
        targets = tries.target[made]
        starts = survey.columns.points(sources)
        ends = survey.columns.points(targets)
        for i, (source, target) in enumerate(zip(sources.tolist(), targets.tolist(), strict=True)):
            gap_m = float(gaps_m[made[i]])
            gap_m = gap_m if gap_m > OVERREACH_CELLS * survey.cell_m else 0
            yield Crossing("jump", starts[i], ends[i], source, target, verdict, gap_m, float(ends[i, 1] - starts[i, 1]))
        waiting = np.setdiff1d(waiting, first)
        waiting = waiting[~np.isin(pairs[waiting], pairs[made])]


def _outward_sides(brinks: Brinks, tries: _Tries) -> Floats:
    """1 where the drop is to the left of the line, and -1 where it is to the right."""
    left = leftward((tries.end - tries.start)[:, ::2])
    outward = brinks.outward[tries.source_brink] + brinks.outward[tries.target_brink]
    return np.where((left * outward).sum(axis=1) >= 0, 1.0, -1.0)


@dataclass(frozen=True)
class Doubts:
    """Every move that is within range and that no sure route stands in for. Few of them need be followed."""

    sure: Network
    brinks: Brinks
    pairs: _Pairs
    fanned: _Tries

    @classmethod
    def of(cls, sure: Network, brinks: Brinks) -> "Doubts":
        survey = sure.survey
        wanted = Wanted.beyond(sure, Grade.CHALLENGING)
        pairs, fanned = side_by_side(
            lambda: list(_facing(survey, brinks, wanted)), lambda: list(_fanned(survey, brinks, wanted))
        )
        return cls(sure, brinks, _Pairs.joined(pairs), _Tries.joined(fanned))

    def _tries(self, is_wanted: Callable[[Array, Array], Flags], *, over_m: float, up_to_m: float) -> _Tries:
        """Those of some lengths, between spans that are wanted."""

        def chosen(among: _Pairs | _Tries) -> Ints:
            apart_m = among.apart_m
            rows = np.flatnonzero((apart_m > over_m) & (apart_m <= up_to_m))
            return rows[is_wanted(among.source.take(rows), among.target.take(rows))]

        between = _between(self.sure.survey, self.brinks, self.pairs[chosen(self.pairs)])
        return _Tries.joined([self.fanned[chosen(self.fanned)], between])

    def _straight(self, tries: _Tries, wanted: Wanted, ranks: range) -> Iterator[Crossing]:
        rank = _ranks(self.sure.survey, tries, wanted)
        tries = tries[(rank >= ranks.start) & (rank < ranks.stop)]
        return _made(self.sure.survey, self.brinks, tries, wanted, bow_m=np.zeros(len(tries)))

    def between_floors(self) -> list[Crossing]:
        """From one large floor to another. A designer must hear of these, even where a string of sills would do."""
        survey = self.sure.survey
        loops = self.sure.loops(Grade.CHALLENGING)
        is_large = (np.bincount(loops, survey.patches.cells) >= LARGE_FLOOR_CELLS)[loops]
        is_floor = is_large[survey.patches.covering] & survey.fits(slice(None))
        tries = self._tries(lambda a, b: is_floor.take(a) & is_floor.take(b), over_m=-1, up_to_m=math.inf)
        return list(self._straight(tries, Wanted.beyond(self.sure, Grade.CHALLENGING), range(FLOOR_TRIES)))

    def links(self) -> list[Crossing]:
        """Short moves are followed first, and join up most of the loops, so that few long ones are news."""
        survey = self.sure.survey
        links = self.between_floors()
        lengths_m = (-1, *(radii * survey.body.radius_m for radii in LENGTHS_RADII), math.inf)
        for (over_m, up_to_m), ranks in itertools.product(itertools.pairwise(lengths_m), ROUNDS):
            wanted = Wanted.beyond(Network(survey, [*self.sure.links, *links]), Grade.UNCERTAIN)
            links += self._straight(self._tries(wanted, over_m=over_m, up_to_m=up_to_m), wanted, ranks)
        return links

    def steered(self, known: Network, is_from: Flags, is_to: Flags) -> Iterator[Crossing]:
        """Round a wall, by steering out over a drop and back, between two sets of patches."""
        survey = known.survey
        wanted = Wanted.beyond(known, Grade.UNCERTAIN)
        leaves, enters = (survey.patches.covering[spans] for spans in (self.pairs.source, self.pairs.target))
        tries = _between(survey, self.brinks, self.pairs[is_from[leaves] & is_to[enters]])
        tries = tries[_ranks(survey, tries, wanted) < FLOOR_TRIES]
        for radii in BOWS_RADII if survey.body.mover.profile.air_control else ():
            bow_m = _outward_sides(self.brinks, tries) * radii * survey.body.radius_m
            yield from _made(survey, self.brinks, tries, wanted, bow_m=bow_m)
