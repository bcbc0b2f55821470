"""A link by stairs.

Where one room is a storey over the other, it is a stairwell, which brings its own part of the upper floor. Any other
is one of the `flights`, as is one that has a `width`.
"""

import itertools
import math
from collections.abc import Iterator

from gymgen.world.kit.piece import Piece
from gymgen.world.plans.cells import Footprint, as_modules
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.faults import DoesNotFit
from gymgen.world.plans.links.flights import place_flight, trials_along
from gymgen.world.plans.links.kind import LinkKind
from gymgen.world.plans.plan import PlanLink
from gymgen.world.plans.proposal import Proposal

STAIRWELLS = ("stairwell_straight", "stairwell_u")  # Ids in the kit, in the order in which they are tried.
SMALLEST_STAIRWELL = "stairwell_narrow"  # It is used only where the rooms overlap too little for any of those.


def _size_in_cells(draft: Draft, stairwell: Piece) -> tuple[int, int]:
    """Returns the width and the length of a stairwell that is not turned."""
    return round(stairwell.far_corner.x / draft.cell_size), round(stairwell.far_corner.z / draft.cell_size)


def _stairwell_proposals(draft: Draft, link: PlanLink, stairwell: Piece, within: Footprint) -> Iterator[Proposal]:
    """Yields a proposal for each place: the nearest to `at` first, or else in a corner with the flight by a wall."""

    def rank(place: tuple[Footprint, int]) -> tuple[float, float]:
        footprint, turns = place
        from_wanted = math.dist(footprint.middle, link.at_cells) if link.at_cells else 0
        flight_side = footprint.side((turns + 3) % 4, y=0)
        return from_wanted, -math.dist(flight_side.middle, within.middle)

    lower, upper = link.lower_first
    steps, width, _ = stairwell.obstacles
    flight_solids = stairwell.solids[1:]  # The first solid is the floor around the flight.
    (left, _, near), (right, _, far) = Piece(flight_solids).bounds
    whole_x = (0, stairwell.far_corner.x)
    whole_z = (0, stairwell.far_corner.z)
    for footprint, turns in sorted(within.places_for(*_size_in_cells(draft, stairwell)), key=rank):
        back_side = footprint.side((turns + 2) % 4, lower.y)
        frame = draft.frame_at_start(back_side.reversed)
        tower = (footprint, turns, stairwell.id)  # Stairwells that are alike in these can be stacked.
        waypoints = [frame.point(*waypoint) for waypoint in stairwell.waypoints]
        yield Proposal(
            trials=list(trials_along(draft, waypoints, climb=steps, width=width)),
            placements=[frame.placed(stairwell)],
            floor_cells=list(footprint.cells(upper.y)),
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


def _place_stairs(draft: Draft, link: PlanLink) -> Proposal:
    lower, upper = link.lower_first
    if not link.is_stacked or link.width_cells or not (lower.top == upper.y == lower.y + draft.sizes.storey):
        return place_flight(draft, link)
    return _place_stairwell(draft, link, lower.footprint.shared_with(upper.footprint))


STAIRS = LinkKind("stairs", place=_place_stairs, is_movable=True, is_plain=True, takes_a_width=True)
