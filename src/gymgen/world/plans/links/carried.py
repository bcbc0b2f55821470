"""Links by which the game carries the player: a ladder, a lift or a teleporter.

The game supplies the behaviour, so each is only something to see, and a connector with two marked ends. A ladder or a
lift stands at the edge of a higher room that is beside the lower, or in a hatch if that room is over the lower.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from gymgen.world.geometry.solids import Box, Point
from gymgen.world.kit import railings
from gymgen.world.kit.fittings import round_pillar
from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement
from gymgen.world.plans.cells import Edge, Footprint
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.faults import DoesNotFit
from gymgen.world.plans.floor_areas import FloorArea
from gymgen.world.plans.frames import LocalFrame
from gymgen.world.plans.heights import in_storeys
from gymgen.world.plans.links.ascent import AscentPlace, AscentSize, ascent_places
from gymgen.world.plans.links.entrances import is_clear_below, require_a_rise, standing_depth, where_a_hatch_may_be
from gymgen.world.plans.links.kind import LinkKind
from gymgen.world.plans.plan import PlanLink, PlanRoom
from gymgen.world.plans.proposal import Proposal
from gymgen.world.plans.wall_pieces import post_piece

PAD_THICKNESS = 1  # Fine-grid counts. A pad is only drawn, so that a character with no step-up can get onto it.
PAD_MATERIAL = "challenging"


class _Shaft(NamedTuple):
    """What stands between the two ends of a ladder or a lift."""

    noun: str  # For a message.
    # Takes the middle of its back on the lower floor, facing the way that the player leaves at the top, and its rise.
    placements: Callable[[Draft, LocalFrame, int], list[Placement]]


def _ladder(draft: Draft, back: LocalFrame, rise: int) -> list[Placement]:
    sizes = draft.sizes
    width = round(draft.kit["ladder"].far_corner.x)

    def section(height: int) -> Piece:
        if height == sizes.storey:
            return draft.kit["ladder"]
        make = partial(railings.ladder, sizes, width=width, height=height)
        return draft.extra_piece(f"ladder_{draft.height_id(height)}", f"A ladder, {draft.show(height)} high", make)

    storeys = in_storeys((0, rise), sizes.storey)
    return [back.moved(width // 2, y, 0, turns=2).placed(section(top - y)) for y, top in storeys]


def _lift(draft: Draft, back: LocalFrame, rise: int) -> list[Placement]:
    """Returns the car, and a guide at each side of its back."""
    side = draft.sizes.door_width
    thickness = draft.sizes.wall_thickness
    plate = Box((0, side), (0, PAD_THICKNESS), (0, side))
    car = draft.extra_piece("car", "The floor of a lift", lambda: Piece([plate], material=PAD_MATERIAL, is_solid=False))
    corner = back.moved(-(side // 2), 0, 0)
    guides = (
        corner.moved(x, y, -thickness).placed(post_piece(draft, top - y))
        for x, (y, top) in itertools.product((-thickness, side), in_storeys((0, rise), draft.sizes.storey))
    )
    return [corner.moved(0, 0, -side).placed(car), *guides]


def _shaft_width(draft: Draft) -> int:
    return draft.sizes.door_width + 2 * draft.sizes.wall_thickness


def _with_shaft(draft: Draft, link: PlanLink, shaft: _Shaft, space: Proposal, back: LocalFrame, top: Point) -> Proposal:
    """Returns a proposal for some space, with the shaft and its connector added."""
    bottom = back.point(0, 0, -(draft.sizes.wall_thickness + draft.sizes.body_width / 2))
    connector = draft.connector(bottom, top, is_two_way=True)
    placements = [*shaft.placements(draft, back, link.rise), *space.placements]
    return space._replace(placements=placements, connector=connector)


def _beside(draft: Draft, link: PlanLink, shaft: _Shaft) -> Iterator[Proposal]:
    clearance = draft.sizes.door_width
    size = AscentSize(_shaft_width(draft), length=clearance, landing=clearance, run_up=clearance, is_straight=True)

    def proposal_at(place: AscentPlace) -> Proposal:
        back = place.foot.moved(size.width // 2, 0, size.length)
        return _with_shaft(draft, link, shaft, place.proposal, back, place.top.point(0, 0, standing_depth(draft)))

    return map(proposal_at, ascent_places(draft, link, [size], noun=shaft.noun))


def _through_a_hatch(draft: Draft, link: PlanLink, shaft: _Shaft) -> Iterator[Proposal]:
    """Yields a proposal for each hatch that is a cell square, and a cell clear of every wall. Corners come first."""
    lower, upper = link.lower_first
    inner = where_a_hatch_may_be(link)
    if not inner.has_area:
        raise DoesNotFit(f"{shaft.noun} needs one room to be over the other by 1.5 modules each way")
    if draft.cell_size < _shaft_width(draft):
        raise DoesNotFit(f"{shaft.noun} needs {draft.show(_shaft_width(draft))}, and a hatch is half a module wide")

    def rank(edge: Edge) -> tuple[float, float]:
        from_wanted = math.dist(edge.middle, link.at_cells) if link.at_cells else 0
        return from_wanted, -math.dist(edge.middle, inner.middle)

    half = draft.cell_size / 2
    hatches = [Footprint(x, z, x + 1, z + 1) for x, z in inner.columns()]
    hatches = [hatch for hatch in hatches if is_clear_below(draft, link, hatch)]
    for edge in sorted((side for hatch in hatches for side in hatch.sides(lower.y)), key=rank):
        back = draft.frame_at_middle(edge)
        space = Proposal(
            floor_cells=edge.reversed.at_height(upper.y).cells_ahead(),
            occupied=[back.floor_area(room, (-half, half), (-2 * half, 0)) for room in link.rooms],
            kept_clear=[
                back.floor_area(lower, (-half, half), (-3 * half, -2 * half)),
                back.floor_area(upper, (-half, half), (0, half)),
            ],
        )
        top = draft.frame_at_middle(edge.at_height(upper.y)).point(0, 0, draft.sizes.body_width)
        yield _with_shaft(draft, link, shaft, space, back, top)


def _place_shaft(shaft: _Shaft, draft: Draft, link: PlanLink) -> Proposal:
    require_a_rise(link)
    proposals = _through_a_hatch(draft, link, shaft) if link.is_stacked else _beside(draft, link, shaft)
    return draft.first_fit(proposals, away_from=link.away_from)


def _pad_in(draft: Draft, link: PlanLink, room: PlanRoom) -> tuple[FloorArea, LocalFrame]:
    """Returns the free floor for a teleporter's pad, and its middle: the nearest to `at`, or else to a corner."""
    half = draft.sizes.door_width / 2

    def rank(cell: Footprint) -> tuple[float, float]:
        from_wanted = math.dist(cell.middle, link.at_cells) if link.at_cells else 0
        return from_wanted, -math.dist(cell.middle, room.footprint.middle)

    cells = (Footprint(x, z, x + 1, z + 1) for x, z in room.footprint.columns())
    for cell in sorted(cells, key=rank):
        middle = draft.frame_at_corner(cell, room.y).moved(draft.cell_size // 2, 0, draft.cell_size // 2)
        area = middle.floor_area(room, (-half, half), (-half, half))
        if draft.floor_inside(room).contains(area) and draft.fits(Proposal(occupied=[area])):
            return area, middle
    raise DoesNotFit(f"'{room.name}' has no free floor for its pad")


def _place_teleporter(draft: Draft, link: PlanLink) -> Proposal:
    width = draft.sizes.door_width
    disc = replace(round_pillar(draft.sizes, width=width, height=PAD_THICKNESS), sockets=())
    pad = draft.extra_piece(
        "disc", "An end of a teleporter", lambda: replace(disc, material=PAD_MATERIAL, is_solid=False)
    )
    areas, middles = zip(*(_pad_in(draft, link, room) for room in link.rooms), strict=True)
    return Proposal(
        placements=[middle.moved(-(width // 2), 0, -(width // 2)).placed(pad) for middle in middles],
        connector=draft.connector(*(middle.origin for middle in middles), is_two_way=False),
        occupied=areas,
    )


_MARKED = "two marked ends"
LADDER = LinkKind(
    "ladder", place=partial(_place_shaft, _Shaft("the ladder", _ladder)), built_as=_MARKED, is_movable=True
)
LIFT = LinkKind("lift", place=partial(_place_shaft, _Shaft("the lift", _lift)), built_as=_MARKED, is_movable=True)
TELEPORTER = LinkKind("teleporter", place=_place_teleporter, built_as=_MARKED, is_one_way=True)
