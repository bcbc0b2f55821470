"""Places jumps that rise, fall, run diagonally or bend. An impossible one is the bare void.

It tries a few pairs of entrances. For each it tries long platforms and then short ones, and for a path that falls,
jumps that can be made back up and then ones that cannot.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import shapely

from gymgen.character.motion.tiers import PASSABLE, TIERS, Bound, Obstacle
from gymgen.core.errors import BadValue
from gymgen.world.geometry.solids import Point, Point2
from gymgen.world.level import Trial
from gymgen.world.plans.cells import CELLS_PER_MODULE
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.faults import DoesNotFit
from gymgen.world.plans.links.entrances import opening_at, standing_depth, wide_entrances_along
from gymgen.world.plans.links.jumps import clearance
from gymgen.world.plans.links.jumps.decks import Causeway, PathCorner, Ray, causeway_of, leg_lengths
from gymgen.world.plans.links.jumps.ends import RoomEnd, run_up, take_off_length_m
from gymgen.world.plans.links.jumps.hops import HopChooser
from gymgen.world.plans.links.sizing import ObstacleSizer
from gymgen.world.plans.plan import PlanLink, PlanRoom
from gymgen.world.plans.platforms import Platforms
from gymgen.world.plans.proposal import Proposal

# With fewer of any of these, a crowded plan is refused more often. With more, a refusal is slow.
ENTRANCES_TO_A_SIDE = 2
MOST_PAIRS = 8  # Of entrances.
MOST_CAUSEWAYS = 6  # For each pair.
MOST_JUMPS_TRIED = 600  # In all the causeways that come to nothing.
LONGEST_MODULES = 250  # Of a path.


def _way_out(draft: Draft, end: RoomEnd) -> Ray:
    """Returns the ray from the middle of an entrance, straight out of its room."""
    middle = draft.frame_at_middle(end.entrance)
    return Ray.towards(middle.origin[::2], middle.point(0, 0, 1)[::2])


def _bends(draft: Draft, link: PlanLink) -> list[Point2]:
    """Returns the points of a link's `via`, on the grid."""
    cell = draft.sizes.grid.cell
    in_cells = draft.sizes.module / cell
    return [(round(x * in_cells) * cell, round(z * in_cells) * cell) for x, z in link.via]


def _ends_towards(draft: Draft, link: PlanLink, room: PlanRoom, target_cells: Point2) -> list[RoomEnd]:
    """Returns the best entrances on each side of a room that faces a point, the nearest to that or to `at` first."""
    wanted = link.at_cells if link.at_cells and room is link.start else target_cells
    aimed = link._replace(at=(wanted[0] / CELLS_PER_MODULE, wanted[1] / CELLS_PER_MODULE))
    entrances = []
    for side in room.footprint.sides(room.y):
        if math.dist(side.advanced(1).middle, target_cells) < math.dist(side.advanced(-1).middle, target_cells):
            with suppress(DoesNotFit):  # Another side may be long enough.
                entrances += wide_entrances_along(draft, side, aimed)[:ENTRANCES_TO_A_SIDE]
    return [RoomEnd(room, each) for each in sorted(entrances, key=lambda each: math.dist(each.middle, wanted))]


def _pairs_of_ends(draft: Draft, link: PlanLink) -> Iterator[tuple[RoomEnd, RoomEnd]]:
    """Yields the places where the path could leave one room and enter the other. Those that line up come first."""
    start, end = link.rooms
    facing = start.footprint.facing(end.footprint, start.y)
    if facing and not link.via:
        edge, cells_apart = facing
        for entrance in wide_entrances_along(draft, edge, link):
            yield RoomEnd(start, entrance), RoomEnd(end, entrance.advanced(cells_apart).reversed.at_height(end.y))
        return
    bends = [(CELLS_PER_MODULE * x, CELLS_PER_MODULE * z) for x, z in link.via]
    first, last = (bends[0], bends[-1]) if bends else (end.footprint.middle, start.footprint.middle)
    starts = enumerate(_ends_towards(draft, link, start, first))
    ends = enumerate(_ends_towards(draft, link, end, last))
    ranked = sorted(itertools.product(starts, ends), key=lambda pair: pair[0][0] + pair[1][0])
    yield from ((one, other) for (_, one), (_, other) in ranked)


def _corners(draft: Draft, link: PlanLink, ends: Sequence[RoomEnd], platform: int) -> list[PathCorner]:
    """Returns the corners of a path. Unless it goes straight out of a room, it turns on a platform at the entrance."""
    reach = platform / 2
    ways_out = [_way_out(draft, end) for end in ends]
    points = [ways_out[0].point(reach), *_bends(draft, link), ways_out[1].point(reach)]

    def corner_at(end: RoomEnd, way_out: Ray, neighbour: Point2) -> PathCorner:
        if Ray.towards(way_out.origin, neighbour).direction == way_out.direction:
            return PathCorner(way_out.origin, end.least_pier(draft))
        return PathCorner(way_out.point(reach), reach, door=way_out.origin)

    if not link.via and link.start.footprint.facing(link.end.footprint, link.start.y):
        return [PathCorner(way.origin, end.least_pier(draft)) for way, end in zip(ways_out, ends, strict=True)]
    first, last = map(corner_at, ends, ways_out, (points[1], points[-2]))
    return [first, *(PathCorner(point, reach) for point in points[1:-1]), last]


def _platform_lengths(draft: Draft) -> list[int]:
    """Returns the usual length of a platform, and the least in which a player gets up speed and times a jump."""
    grid = draft.sizes.grid
    least_m = max(mover.run_up_m for mover in draft.cast) + take_off_length_m(draft)
    lengths = (run_up(draft), min(run_up(draft), grid.at_least(least_m)))
    return list(dict.fromkeys(grid.whole(max(length, draft.sizes.stair_width), cells=2) for length in lengths))


def _causeways(sizer: ObstacleSizer, link: PlanLink, ends: Sequence[RoomEnd]) -> Iterator[Causeway]:
    """Yields each causeway between two entrances that has the rise and is as hard as was asked, the best first."""
    draft = sizer.draft
    sizes = draft.sizes
    rise = link.end.y - link.start.y
    bounds: list[Bound] = ["comfortable", "sure"] if sizer.tier == "challenging" else ["comfortable"]
    directions = [True, False] if rise < 0 else [True]
    for is_two_way, bound, platform in itertools.product(directions, bounds, _platform_lengths(draft)):
        corners = _corners(draft, link, ends, platform)
        lengths = leg_lengths(corners)
        if min(lengths) >= sizes.body_width:
            for legs in HopChooser(sizer, lengths, rise, platform, bound, is_two_way).choices():
                yield causeway_of(
                    corners, legs, y=link.start.y, width=sizes.stair_width, platform=platform, cell=sizes.grid.cell
                )


def _too_short(sizer: ObstacleSizer, link: PlanLink, ends: Sequence[RoomEnd]) -> DoesNotFit:
    draft = sizer.draft
    start, end = (_way_out(draft, each).origin for each in ends)
    legs = [math.dist(*pair) for pair in itertools.pairwise([start, *_bends(draft, link), end])]
    show = draft.metrics.units.about
    metres = draft.sizes.grid.metres
    if link.via and min(legs) < _platform_lengths(draft)[-1] + draft.sizes.body_width:
        return DoesNotFit(f"one leg of its path is only {show(metres(min(legs)))} long, which is too short for a jump")
    with_rise = f" and a rise of {draft.show(link.rise)}" if link.end.y > link.start.y else ""
    return DoesNotFit(
        f"its path is {show(metres(sum(legs)))} long, which is too short for {sizer.description}{with_rise}"
    )


def _on_floor(point: Point2, y: int) -> Point:
    x, z = point
    return x, y, z


def _trials(draft: Draft, causeway: Causeway, start: RoomEnd) -> Iterator[Trial]:
    """Yields a trial for each jump. It starts a run-up before the gap, or as far back as there is floor."""
    metres = draft.sizes.grid.metres
    goes_straight_out = causeway.jumps[0].ray.direction == _way_out(draft, start).direction
    for number, (hop, ray, y, platform) in enumerate(causeway.jumps):
        behind = start.floor_depth(draft) if number == 0 and goes_straight_out else -draft.sizes.body_width / 2
        run_from = _on_floor(ray.point(-min(run_up(draft), platform + behind)), y)
        goal = _on_floor(ray.point(hop.gap + standing_depth(draft)), y + hop.rise)
        yield draft.trial(Obstacle("gap", metres(hop.gap), rise_m=metres(hop.rise)), run_from, goal)


def _with_way_back(draft: Draft, link: PlanLink, proposal: Proposal) -> Proposal:
    """Returns the proposal with the tier of its jumps in the other direction, if that may differ."""
    if not link.rise:
        return proposal
    back = (trial.obstacle._replace(rise_m=-trial.obstacle.rise_m) for trial in proposal.trials)
    way_back = max((draft.cast.lead.judge(each).tier for each in back), key=TIERS.index)
    if way_back in PASSABLE or proposal.note or not proposal.resizable:
        return proposal._replace(way_back=way_back)
    note = f"it is too steep to jump back up to '{link.start.name}'. A longer path, by 'via', would go both ways"
    return proposal._replace(way_back=way_back, note=note)


def _proposal_of(sizer: ObstacleSizer, link: PlanLink, ends: Sequence[RoomEnd], causeway: Causeway) -> Proposal:
    """Returns the proposal for a causeway, or raises with the reason why it cannot be built."""
    draft = sizer.draft
    air = clearance.air_of(draft, causeway)
    clearance.check_nothing_is_in_the_way(draft, causeway, air)
    clearance.check_it_cannot_be_skipped(sizer, link, causeway)

    decks = [deck for deck in causeway.decks if not deck.outline.is_empty]
    solids = [clearance.solid_of(draft, deck) for deck in decks]
    in_rooms = (
        volume.area_in(room)
        for room, volume in itertools.product(clearance.rooms_under(draft, air), solids)
        if volume.meets(clearance.Volume(clearance.floor_outline(draft, room), room.heights))
    )
    trials = list(_trials(draft, causeway, ends[0]))
    hardest = next((trial for jump, trial in zip(causeway.jumps, trials, strict=True) if jump.hop.is_hard), trials[0])
    pivot = draft.frame_at_corner(link.start.footprint, link.start.y).origin
    return Proposal(
        trials=trials,
        resizable=Platforms(pivot, decks, draft.sizes.slab, hardest.verdict.tier, [hardest.obstacle]),
        openings=[opening for end in ends for opening in opening_at(draft, end.entrance)],
        occupied=list(in_rooms),
        kept_clear=[end.floor_needed(draft, end.least_pier(draft)) for end in ends],
        outdoors=clearance.spaces_of(draft, solids),
        open_air=[*clearance.spaces_of(draft, air), *(space for end in ends for space in end.air_inside(draft))],
        needs=sizer.needs,
        note=sizer.note,
    )


def _proposals(sizer: ObstacleSizer, link: PlanLink) -> Iterator[Proposal]:
    """Yields each causeway that could be built. If none could, it raises with what is wrong with the best."""
    faults = []
    is_any_sound = False
    jumps_tried = 0
    for ends in itertools.islice(_pairs_of_ends(sizer.draft, link), MOST_PAIRS):
        for causeway in itertools.islice(_causeways(sizer, link, ends), MOST_CAUSEWAYS):
            try:
                proposal = _proposal_of(sizer, link, ends, causeway)
            except DoesNotFit as fault:
                faults.append(fault)
                jumps_tried += len(causeway.jumps)
                if jumps_tried > MOST_JUMPS_TRIED and not is_any_sound:
                    raise faults[0] from None
            else:
                is_any_sound = True
                yield _with_way_back(sizer.draft, link, proposal)
        faults.append(_too_short(sizer, link, ends))
    if not is_any_sound:
        raise faults[0] if faults else DoesNotFit("its path has nowhere to go outside its rooms")


def _bare_void(sizer: ObstacleSizer, link: PlanLink, ends: Sequence[RoomEnd]) -> Proposal:
    """Returns the proposal for an impossible jump, with a trial that shows it."""
    draft = sizer.draft
    metres = draft.sizes.grid.metres
    sizer = replace(sizer, rise_m=metres(link.end.y - link.start.y))
    apart = math.floor(shapely.distance(*(clearance.floor_outline(draft, room) for room in link.rooms)))
    if metres(apart) <= sizer.too_easy_m:
        raise sizer.too_near(needed=sizer.least_size, apart=apart)
    start, goal = (_on_floor(_way_out(draft, end).point(-standing_depth(draft)), end.room.y) for end in ends)
    proposal = Proposal(
        trials=[draft.trial(sizer.obstacle(apart), start, goal)],
        openings=[opening for end in ends for opening in opening_at(draft, end.entrance)],
        kept_clear=[end.floor_needed(draft, run_up(draft)) for end in ends],
        note=sizer.note,
    )
    return _with_way_back(draft, link, proposal)


def place_path(draft: Draft, link: PlanLink) -> Proposal:
    sizer = ObstacleSizer.for_link(draft, link, "gap")
    if sum(itertools.starmap(math.dist, itertools.pairwise(link.via))) > LONGEST_MODULES:
        raise BadValue(f"its path is over {LONGEST_MODULES} modules long", "put a room part of the way along")
    if sizer.tier != "impossible":
        return draft.first_fit(_proposals(sizer, link), away_from=link.away_from)
    if link.via:
        raise BadValue("an impossible jump has no platforms, so it has no path to bend", "take away 'via'")
    if link.start.footprint.shared_with(link.end.footprint).has_area:
        raise DoesNotFit("one of its rooms is over the other, so there is no void between them")
    return draft.first_fit(_bare_void(sizer, link, ends) for ends in _pairs_of_ends(draft, link))
