"""A storey of stairs: a stairwell where one room is over the other, or a flight where they are side by side."""

import itertools
import math
from collections.abc import Iterator, Sequence

from gymgen.character.motion.tiers import Obstacle
from gymgen.world.geometry.solids import Box, Point
from gymgen.world.kit.piece import Piece
from gymgen.world.level import Trial
from gymgen.world.plans.cells import Footprint
from gymgen.world.plans.draft import Draft, LinkKind, Way
from gymgen.world.plans.links.ascent import Ascent, Berth, berths
from gymgen.world.plans.links.openings import threshold
from gymgen.world.plans.plan import DoesNotFit, PlanLink

STAIRWELLS = ("stairwell_straight", "stairwell_u")


def _legs(draft: Draft, flight: Piece, waypoints: Sequence[Point]) -> list[Trial]:
    level = Obstacle("corridor", draft.sizes.grid.metres(draft.sizes.stair_width))
    return [draft.trial(flight.obstacles[0] if a[1] != b[1] else level, a, b) for a, b in itertools.pairwise(waypoints)]


def _cells_of(draft: Draft, bay: Piece) -> tuple[int, int]:
    return round(bay.far_corner.x / draft.half), round(bay.far_corner.z / draft.half)


def _bays(draft: Draft, link: PlanLink, bay: Piece, within: Footprint) -> Iterator[Way]:
    """Nearest to `at`; or else in a corner, with the flight against a wall."""
    lower, upper = link.lower_first
    width, length = _cells_of(draft, bay)
    places = list[tuple[Footprint, int]]()
    for turns in range(4):
        across, along = (length, width) if turns % 2 else (width, length)
        for x in range(within.left, within.right - across + 1):
            places += (
                (Footprint(x, z, x + across, z + along), turns) for z in range(within.near, within.far - along + 1)
            )

    def rank(place: tuple[Footprint, int]) -> tuple[float, float]:
        footprint, turns = place
        off_centre = math.dist(footprint.side((turns + 3) % 4, 0).middle, within.middle)
        return math.dist(footprint.middle, link.mark) if link.mark else 0, -off_centre

    (left, _, near), (right, _, far) = Piece(bay.solids[1:]).bounds  # The first is the floor around the flight.
    for footprint, turns in sorted(places, key=rank):
        stance = draft.stance(footprint.side((turns + 2) % 4, lower.storey).reversed)
        tower = (footprint, turns, bay.id)
        whole = (0, bay.far_corner.x), (0, bay.far_corner.z)
        yield Way(
            trials=_legs(draft, bay, [stance.point(*each) for each in bay.waypoints]),
            placements=[stance.placed(bay)],
            taken=[stance.plot(room, (left, right), (near, far), shares=tower) for room in (lower, upper)],
            clear=[stance.plot(room, *whole, shares=tower) for room in (lower, upper)],
            floors=list(footprint.cells(upper.storey)),
        )


def _stairwell(draft: Draft, link: PlanLink, within: Footprint) -> Way:
    def fits(bay: Piece) -> bool:
        needed = sorted(_cells_of(draft, bay))
        room = sorted((within.width, within.length))
        return needed[0] <= room[0] and needed[1] <= room[1]

    bays = [draft.kit[id] for id in STAIRWELLS]
    if not any(map(fits, bays)):
        needed = " or ".join(
            dict.fromkeys("{:g} x {:g}".format(*(n / 2 for n in _cells_of(draft, bay))) for bay in bays)
        )
        overlap = f"{within.width / 2:g} x {within.length / 2:g}"
        raise DoesNotFit(f"stairs need {needed} modules, and one room is over the other by {overlap}")
    return draft.first_fit(way for bay in bays for way in _bays(draft, link, bay, within))


def _flight(draft: Draft, link: PlanLink) -> Way:
    sizes = draft.sizes
    flight = draft.kit["stairs_straight"]
    width = sizes.stair_width
    run = round(flight.far_corner.z)
    rise = sizes.storey
    size = Ascent(width, run + width, landing=width, run_up=2 * sizes.body_width)
    block = Piece([Box((0, width), (0, rise), (0, width))])

    def built(berth: Berth) -> Way:
        foot = berth.foot
        top = berth.foot.point(width / 2, rise, run + width / 2)
        waypoints = [foot.point(width / 2, 0, -sizes.body_width), top, berth.brink.point(0, 0, threshold(draft))]
        landing = draft.fitted("landing_block", "A solid landing, a storey high", lambda: block)
        placements = [foot.placed(flight), foot.moved(0, 0, run).placed(landing), *berth.way.placements]
        return berth.way._replace(trials=_legs(draft, flight, waypoints), placements=placements)

    places = berths(draft, link, [size], noun="the flight")
    return draft.first_fit((built(berth) for _, berth in places), away_from=link.away_from)


def _way(draft: Draft, link: PlanLink) -> Way:
    lower, upper = link.lower_first
    if upper.storey - lower.storey != 1:
        storeys = upper.storey - lower.storey
        raise DoesNotFit(f"stairs rise one storey, and '{upper.name}' is {storeys} above '{lower.name}'")
    shared = lower.footprint.shared_with(upper.footprint)
    return _stairwell(draft, link, shared) if min(shared.width, shared.length) > 0 else _flight(draft, link)


STAIRS = LinkKind("stairs", way=_way, is_movable=True, is_plain=True)
