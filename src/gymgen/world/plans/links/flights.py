"""A straight flight of stairs, or a ramp, that stands in one room and rises to a higher room beside it."""

import itertools
from collections.abc import Iterator, Sequence
from functools import partial

from gymgen.character.motion.tiers import Obstacle
from gymgen.world.geometry.solids import Box, Point
from gymgen.world.kit import ramps, stairs
from gymgen.world.kit.piece import Piece
from gymgen.world.level import Trial
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.faults import DoesNotFit
from gymgen.world.plans.links.ascent import AscentPlace, AscentSize, ascent_places
from gymgen.world.plans.links.entrances import clear_width, standing_depth
from gymgen.world.plans.links.kind import LinkKind
from gymgen.world.plans.plan import PlanLink
from gymgen.world.plans.proposal import Proposal

# Body widths of clear floor before a flight. With less, a player cannot turn onto it. More refuses small rooms.
FLIGHT_RUN_UP = 2


def trials_along(draft: Draft, waypoints: Sequence[Point], *, climb: Obstacle, width: Obstacle) -> Iterator[Trial]:
    """Yields a trial from each waypoint to the next: of the climb where it rises, and of its width where not."""
    for start, goal in itertools.pairwise(waypoints):
        is_level = start[1] == goal[1]
        yield draft.trial(width if is_level else climb, start, goal)


def _storeys_of(link: PlanLink) -> int:
    lower, upper = link.lower_first
    if lower.storey == upper.storey:
        raise DoesNotFit(f"'{lower.name}' and '{upper.name}' are on one storey")
    return upper.storey - lower.storey


def _width_of(draft: Draft, link: PlanLink) -> int:
    return clear_width(draft, link.width_cells) if link.width_cells else draft.sizes.stair_width


def _suffix_of(link: PlanLink) -> str:
    """Returns the end of the id of a piece that is made for a link's rise in storeys, and its width in cells."""
    return f"_{_storeys_of(link)}" + (f"_wide_{link.width_cells}" if link.width_cells else "")


def _placed(draft: Draft, link: PlanLink, flight: Piece, *, noun: str) -> Proposal:
    """Returns the best free place for a flight and its landing."""
    sizes = draft.sizes
    width, rise, run = map(round, flight.far_corner)
    depth = sizes.stair_width
    block = Box((0, width), (0, rise), (0, depth))
    is_usual = (width, rise) == (depth, sizes.storey)
    id = "landing_block" + ("" if is_usual else _suffix_of(link))
    landing = draft.extra_piece(id, f"A solid landing{', a storey high' * is_usual}", lambda: Piece([block]))
    limits = {"climb": flight.obstacles[0], "width": Obstacle("corridor", sizes.grid.metres(min(width, depth)))}

    def proposal_at(place: AscentPlace) -> Proposal:
        before_the_foot = place.foot.point(width / 2, 0, -sizes.body_width)
        on_the_landing = place.foot.point(width / 2, rise, run + depth / 2)
        in_the_higher_room = place.top.point(0, 0, standing_depth(draft))
        trials = list(trials_along(draft, [before_the_foot, on_the_landing, in_the_higher_room], **limits))
        placements = [place.foot.placed(flight), place.foot.moved(0, 0, run).placed(landing)]
        return place.proposal._replace(trials=trials, placements=[*placements, *place.proposal.placements])

    size = AscentSize(
        width,
        length=run + depth,
        landing=depth,
        run_up=FLIGHT_RUN_UP * sizes.body_width,
        is_straight=bool(link.width_cells),
    )
    return draft.first_fit(map(proposal_at, ascent_places(draft, link, [size], noun=noun)), away_from=link.away_from)


def place_flight(draft: Draft, link: PlanLink) -> Proposal:
    storeys = _storeys_of(link)
    flight = draft.kit["stairs_straight"]
    if storeys > 1 or link.width_cells:
        make = partial(stairs.straight, draft.sizes, rise=storeys * draft.sizes.storey, width=_width_of(draft, link))
        flight = draft.extra_piece(f"stairs{_suffix_of(link)}", "A straight flight", make)
    return _placed(draft, link, flight, noun="the flight")


def _place_ramp(draft: Draft, link: PlanLink) -> Proposal:
    sizes = draft.sizes
    rise = _storeys_of(link) * sizes.storey
    make = partial(ramps.ramp, sizes, rise=rise, width=_width_of(draft, link), angle=sizes.slope_comfortable)
    ramp = draft.extra_piece(f"ramp{_suffix_of(link)}", "A ramp at a comfortable slope", make)
    return _placed(draft, link, ramp, noun="the ramp")


RAMP = LinkKind("ramp", place=_place_ramp, is_movable=True, takes_a_width=True)
