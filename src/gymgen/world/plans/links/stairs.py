"""A link that is one storey of the kit's stairs.

Where one room is over the other, it is a stairwell, which brings its own part of the upper floor. Where the rooms are
side by side, it is a straight flight in the lower room, with a landing at the higher room's edge.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gymgen.world.geometry.solids import Box, Point
from gymgen.world.kit.piece import Piece
from gymgen.world.level import Trial
from gymgen.world.plans.cells import Footprint, as_modules
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.faults import DoesNotFit
from gymgen.world.plans.links.ascent import AscentPlace, AscentSize, ascent_places
from gymgen.world.plans.links.entrances import standing_depth
from gymgen.world.plans.links.kind import LinkKind
from gymgen.world.plans.plan import PlanLink
from gymgen.world.plans.proposal import Proposal

STAIRWELLS = ("stairwell_straight", "stairwell_u")  # Ids in the kit, in the order in which they are tried.
SMALLEST_STAIRWELL = "stairwell_narrow"  # It is used only where the rooms overlap too little for any of those.
# Body widths of clear floor before a flight. With less, a player cannot turn onto it. More refuses small rooms.
FLIGHT_RUN_UP = 2


class _StairwellPlace(NamedTuple):
    footprint: Footprint  # The cells that the stairwell covers.
    turns: int  # Its quarter turns.


def _trials(draft: Draft, stairs: Piece, waypoints: Sequence[Point]) -> Iterator[Trial]:
    """Yields a trial from each waypoint to the next: of the steps where it rises, and of their width where not."""
    steps, width, *_ = stairs.obstacles
    for start, goal in itertools.pairwise(waypoints):
        is_level = start[1] == goal[1]
        yield draft.trial(width if is_level else steps, start, goal)


def _size_in_cells(draft: Draft, stairwell: Piece) -> tuple[int, int]:
    """Returns the width and the length of a stairwell that is not turned."""
    return round(stairwell.far_corner.x / draft.cell_size), round(stairwell.far_corner.z / draft.cell_size)


def _stairwell_places(draft: Draft, stairwell: Piece, within: Footprint) -> Iterator[_StairwellPlace]:
    """Yields every place, at every turn, where a stairwell is wholly within a footprint."""
    width, length = _size_in_cells(draft, stairwell)
    for turns in range(4):
        cells_x, cells_z = (length, width) if turns % 2 else (width, length)
        for x in range(within.left, within.right - cells_x + 1):
            for z in range(within.near, within.far - cells_z + 1):
                yield _StairwellPlace(Footprint(x, z, x + cells_x, z + cells_z), turns)


def _stairwell_proposals(draft: Draft, link: PlanLink, stairwell: Piece, within: Footprint) -> Iterator[Proposal]:
    """Yields a proposal for each place: the nearest to `at` first, or else in a corner with the flight by a wall."""

    def rank(place: _StairwellPlace) -> tuple[float, float]:
        from_wanted = math.dist(place.footprint.middle, link.at_cells) if link.at_cells else 0
        flight_side = place.footprint.side((place.turns + 3) % 4, storey=0)
        return from_wanted, -math.dist(flight_side.middle, within.middle)

    lower, upper = link.lower_first
    flight_solids = stairwell.solids[1:]  # The first solid is the floor around the flight.
    (left, _, near), (right, _, far) = Piece(flight_solids).bounds
    whole_x = (0, stairwell.far_corner.x)
    whole_z = (0, stairwell.far_corner.z)
    for footprint, turns in sorted(_stairwell_places(draft, stairwell, within), key=rank):
        back_side = footprint.side((turns + 2) % 4, lower.storey)
        frame = draft.frame_at_start(back_side.reversed)
        tower = (footprint, turns, stairwell.id)  # Stairwells that are alike in these can be stacked.
        waypoints = [frame.point(*waypoint) for waypoint in stairwell.waypoints]
        yield Proposal(
            trials=list(_trials(draft, stairwell, waypoints)),
            placements=[frame.placed(stairwell)],
            floor_cells=list(footprint.cells(upper.storey)),
            occupied=[frame.floor_area(room, (left, right), (near, far), shared_by=tower) for room in (lower, upper)],
            kept_clear=[frame.floor_area(room, whole_x, whole_z, shared_by=tower) for room in (lower, upper)],
        )


def _place_stairwell(draft: Draft, link: PlanLink, overlap: Footprint) -> Proposal:
    """Returns the best free place for a stairwell, in the cells where one of a link's rooms is over the other."""
    short_side, long_side = sorted((overlap.width, overlap.length))

    def fits(stairwell: Piece) -> bool:
        size = _size_in_cells(draft, stairwell)
        return min(size) <= short_side and max(size) <= long_side

    smallest = draft.kit[SMALLEST_STAIRWELL]
    stairwells = [draft.kit[id] for id in STAIRWELLS if fits(draft.kit[id])] or [smallest]
    if not fits(stairwells[0]):
        needed = " x ".join(map(as_modules, _size_in_cells(draft, smallest)))
        actual = f"{as_modules(overlap.width)} x {as_modules(overlap.length)}"
        raise DoesNotFit(f"stairs need {needed} modules, and one room is over the other by {actual}")
    proposals = (_stairwell_proposals(draft, link, stairwell, overlap) for stairwell in stairwells)
    return draft.first_fit(itertools.chain.from_iterable(proposals), away_from=link.away_from)


def _place_flight(draft: Draft, link: PlanLink) -> Proposal:
    """Returns the best free place for a straight flight and its landing, up to a higher room beside the lower."""
    sizes = draft.sizes
    flight = draft.kit["stairs_straight"]
    width = sizes.stair_width
    run = round(flight.far_corner.z)
    block = Box((0, width), (0, sizes.storey), (0, width))
    landing = draft.extra_piece("landing_block", "A solid landing, a storey high", lambda: Piece([block]))

    def proposal_at(place: AscentPlace) -> Proposal:
        before_the_foot = place.foot.point(width / 2, 0, -sizes.body_width)
        on_the_landing = place.foot.point(width / 2, sizes.storey, run + width / 2)
        in_the_higher_room = place.top.point(0, 0, standing_depth(draft))
        trials = list(_trials(draft, flight, [before_the_foot, on_the_landing, in_the_higher_room]))
        placements = [place.foot.placed(flight), place.foot.moved(0, 0, run).placed(landing)]
        return place.proposal._replace(trials=trials, placements=[*placements, *place.proposal.placements])

    size = AscentSize(width, length=run + width, landing=width, run_up=FLIGHT_RUN_UP * sizes.body_width)
    places = ascent_places(draft, link, [size], noun="the flight")
    return draft.first_fit(map(proposal_at, places), away_from=link.away_from)


def _place_stairs(draft: Draft, link: PlanLink) -> Proposal:
    lower, upper = link.lower_first
    storeys = upper.storey - lower.storey
    if storeys != 1:
        raise DoesNotFit(f"stairs rise one storey, and '{upper.name}' is {storeys} above '{lower.name}'")
    overlap = lower.footprint.shared_with(upper.footprint)
    return _place_stairwell(draft, link, overlap) if overlap.has_area else _place_flight(draft, link)


STAIRS = LinkKind("stairs", place=_place_stairs, is_movable=True, is_plain=True)
