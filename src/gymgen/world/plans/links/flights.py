"""A straight flight of stairs, or a ramp, that stands in one room and rises to a higher room beside it or over it."""

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import partial

from gymgen.character.motion.tiers import Obstacle
from gymgen.world.geometry.solids import Box, Point
from gymgen.world.kit import ramps, stairs
from gymgen.world.kit.piece import Piece
from gymgen.world.level import Trial
from gymgen.world.plans.cells import Footprint, as_modules
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.faults import DoesNotFit
from gymgen.world.plans.frames import LocalFrame
from gymgen.world.plans.links.ascent import AscentSize, ascent_places
from gymgen.world.plans.links.entrances import (
    clear_width,
    is_clear_below,
    require_a_rise,
    standing_depth,
    where_a_hatch_may_be,
)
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


def _width_of(draft: Draft, link: PlanLink) -> int:
    """A flight through a hatch fills whole cells, so that no crack is left beside it."""
    if link.is_stacked:
        return (link.width_cells or math.ceil(draft.sizes.stair_width / draft.cell_size)) * draft.cell_size
    return clear_width(draft, link.width_cells) if link.width_cells else draft.sizes.stair_width


def _is_usual(draft: Draft, link: PlanLink) -> bool:
    return link.rise == draft.sizes.storey and not link.width_cells and not link.is_stacked


def _suffix_of(draft: Draft, link: PlanLink) -> str:
    """Returns the end of the id of a piece that is made for a link's rise and width."""
    width = f"_wide_{link.width_cells}" if link.width_cells else ""
    return f"_{draft.height_id(link.rise)}{width}{'_hatch' * link.is_stacked}"


def _landing(draft: Draft, link: PlanLink, depth: int) -> Piece:
    block = partial(Piece, [Box((0, _width_of(draft, link)), (0, link.rise), (0, depth))])
    if _is_usual(draft, link):
        return draft.extra_piece("landing_block", "A solid landing, a storey high", block)
    stem = f"{link.by}_landing" if link.is_stacked else "landing_block"  # In a hatch, it fills what the flight leaves.
    return draft.extra_piece(stem + _suffix_of(draft, link), "A solid landing", block)


def _with_flight(draft: Draft, flight: Piece, landing: Piece, *, foot: LocalFrame, top: LocalFrame) -> Proposal:
    """Returns a flight and its landing, with trials. `top` is on the edge of the higher floor, and faces into it."""
    width, rise, run = flight.far_corner
    depth = landing.far_corner.z
    waypoints = [
        foot.point(width / 2, 0, -draft.sizes.body_width),
        foot.point(width / 2, rise, run + depth / 2),
        top.point(0, 0, standing_depth(draft)),
    ]
    narrowest = Obstacle("corridor", draft.sizes.grid.metres(min(width, draft.sizes.stair_width)))
    trials = list(trials_along(draft, waypoints, climb=flight.obstacles[0], width=narrowest))
    return Proposal(trials=trials, placements=[foot.placed(flight), foot.moved(0, 0, run).placed(landing)])


def _beside(draft: Draft, link: PlanLink, flight: Piece, noun: str) -> Iterator[Proposal]:
    """Yields each place for a flight that rises to the edge of the higher room."""
    width, _, run = map(round, flight.far_corner)
    depth = draft.sizes.stair_width
    run_up = FLIGHT_RUN_UP * draft.sizes.body_width
    size = AscentSize(
        width, length=run + depth, landing=depth, run_up=run_up, is_straight=bool(link.width_cells), may_be_apart=True
    )
    for place in ascent_places(draft, link, [size], noun=noun):
        built = _with_flight(draft, flight, _landing(draft, link, depth), foot=place.foot, top=place.top)
        yield place.proposal._replace(trials=built.trials, placements=[*built.placements, *place.proposal.placements])


def _through_a_hatch(draft: Draft, link: PlanLink, flight: Piece, noun: str) -> Iterator[Proposal]:
    """Yields each place for a flight under a hole in the higher floor: the nearest to `at`, or to a corner, first."""
    lower, upper = link.lower_first
    width, _, run = map(round, flight.far_corner)
    across = width // draft.cell_size
    along = run // draft.cell_size + 1
    length = along * draft.cell_size
    within = where_a_hatch_may_be(link)
    places = [place for place in within.places_for(across, along) if is_clear_below(draft, link, place[0])]
    if not places:
        needed = f"{as_modules(across + 2)} x {as_modules(along + 2)}"
        raise DoesNotFit(f"{noun} needs one room to be over the other by {needed} modules")

    def rank(place: tuple[Footprint, int]) -> tuple[float, float]:
        hatch, _ = place
        return math.dist(hatch.middle, link.at_cells) if link.at_cells else 0, -math.dist(hatch.middle, within.middle)

    landing = _landing(draft, link, length - run)
    clearance = min(FLIGHT_RUN_UP * draft.sizes.body_width, draft.cell_size)
    for hatch, turns in sorted(places, key=rank):
        foot = draft.frame_at_start(hatch.side((turns + 2) % 4, lower.y).reversed)
        top = draft.frame_at_middle(hatch.side(turns, upper.y))
        yield _with_flight(draft, flight, landing, foot=foot, top=top)._replace(
            floor_cells=list(hatch.cells(upper.y)),
            occupied=[draft.area_of(room, hatch) for room in link.rooms],
            kept_clear=[
                foot.floor_area(lower, (0, width), (-clearance, 0)),
                foot.floor_area(upper, (0, width), (length, length + clearance)),
            ],
        )


def _placed(draft: Draft, link: PlanLink, flight: Piece, *, noun: str) -> Proposal:
    """Returns the best free place for a flight and its landing."""
    places = _through_a_hatch if link.is_stacked else _beside
    return draft.first_fit(places(draft, link, flight, noun), away_from=link.away_from)


def place_flight(draft: Draft, link: PlanLink) -> Proposal:
    require_a_rise(link)
    flight = draft.kit["stairs_straight"]
    if not _is_usual(draft, link):
        make = partial(stairs.straight, draft.sizes, rise=link.rise, width=_width_of(draft, link))
        flight = draft.extra_piece(f"stairs{_suffix_of(draft, link)}", "A straight flight", make)
    return _placed(draft, link, flight, noun="the flight")


def _place_ramp(draft: Draft, link: PlanLink) -> Proposal:
    require_a_rise(link)
    sizes = draft.sizes
    make = partial(ramps.ramp, sizes, rise=link.rise, width=_width_of(draft, link), angle=sizes.slope_comfortable)
    ramp = draft.extra_piece(f"ramp{_suffix_of(draft, link)}", "A ramp at a comfortable slope", make)
    return _placed(draft, link, ramp, noun="the ramp")


RAMP = LinkKind("ramp", place=_place_ramp, is_movable=True, takes_a_width=True)
