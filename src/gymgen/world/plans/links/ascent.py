"""Finds places for an ascent: blocks or a flight that stand in one room, and rise to a higher room beside it.

It takes the ascent's size. At each entrance to the higher room it tries the ascent along the wall in both directions,
and straight at the wall. It gives the places that are inside the lower room and have nothing overhead.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from gymgen.core.errors import listing
from gymgen.world.geometry.solids import Box, Span
from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement
from gymgen.world.plans.cells import Edge, Panel
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.faults import DoesNotFit
from gymgen.world.plans.floor_areas import FloorArea
from gymgen.world.plans.frames import LocalFrame
from gymgen.world.plans.heights import without
from gymgen.world.plans.links.corridor import straight_corridor
from gymgen.world.plans.links.entrances import (
    clear_width,
    floor_at_entrance,
    opening_at,
    shared_edge,
    wide_entrances_along,
)
from gymgen.world.plans.plan import PlanLink, PlanRoom
from gymgen.world.plans.proposal import Opening, Proposal
from gymgen.world.plans.wall_pieces import opening_width


class AscentSize(NamedTuple):
    """The floor that an ascent needs."""

    width: int
    length: int  # From its foot to the far end of its landing.
    landing: int  # The length of the level part at its top.
    run_up: int  # The length of clear floor before its foot.
    is_straight: bool = False  # It must face the higher room, and cannot run along the wall.
    may_be_apart: bool = False  # If the higher room is across a gap, a corridor goes on to it from the landing.


class AscentPlace(NamedTuple):
    """One place where the lower room has the floor for an ascent."""

    size: AscentSize
    foot: LocalFrame  # At a corner of its foot, facing up it. It lies toward +X and +Z from there.
    top: LocalFrame  # On the edge of the higher floor, in the middle of the entrance, facing into that room.
    proposal: Proposal  # The space that it needs, and the entrance. The caller adds the ascent itself, and its trials.
    rooms_overhead: Sequence[PlanRoom]  # The rooms that leave it no headroom.


def _entrances_to_gallery(draft: Draft, link: PlanLink) -> list[Edge]:
    """Returns the entrances on each side of a gallery that faces into its hall: by `at`, or the longest side first."""
    hall, gallery = link.lower_first
    sides = [side for side in gallery.footprint.sides(hall.y) if hall in draft.room_map.rooms_in(side.column())]
    if not sides:
        raise DoesNotFit(f"'{gallery.name}' fills '{hall.name}' from wall to wall")
    longest, *others = sorted(sides, key=lambda side: -side.cells)
    entrances = wide_entrances_along(draft, longest.reversed, link)
    for side in others:
        with suppress(DoesNotFit):
            entrances += wide_entrances_along(draft, side.reversed, link)
    wanted = link.at_cells
    return sorted(entrances, key=lambda each: math.dist(each.middle, wanted)) if wanted else entrances


def entrances_to_higher_room(draft: Draft, link: PlanLink, *, may_be_apart: bool = False) -> list[Edge]:
    """Returns where a link's higher room can be entered, as edges on the lower room's floor that face out of that."""
    lower, upper = link.lower_first
    if upper.is_gallery_of(lower):
        return _entrances_to_gallery(draft, link)
    facing = lower.footprint.facing(upper.footprint, lower.y) if may_be_apart else None
    edge = facing[0] if facing else shared_edge(lower, upper, lower.y)
    if lower.roof and lower.top < upper.y + draft.sizes.storey:
        raise DoesNotFit(f"the roof of '{lower.name}' is in the way")
    return wide_entrances_along(draft, edge, link)


def rooms_over(draft: Draft, link: PlanLink, area: FloorArea) -> list[PlanRoom]:
    """Returns the rooms whose slabs are over an area of a link's lower room, up to a ceiling over its higher floor."""
    lower, upper = link.lower_first
    heights = (lower.y, upper.y + draft.sizes.ceiling_height)
    rooms = (room for column in draft.columns_over(area) for room in draft.room_map.rooms_with_a_slab(column, heights))
    return list(dict.fromkeys(rooms))


def no_headroom(noun: str, rooms_overhead: Sequence[PlanRoom]) -> DoesNotFit:
    """Returns the error that every place for something, such as "the flight", is under these rooms."""
    names = listing([f"'{room.name}'" for room in rooms_overhead])
    what = f"{noun} must have open air overhead, and every place for that is under {names}"
    return DoesNotFit(what, in_the_way=rooms_overhead)


def _feet(draft: Draft, middle: LocalFrame, size: AscentSize, wall_margin: int) -> Iterator[tuple[LocalFrame, Span]]:
    """Yields the foot of each ascent whose landing is at the middle of an entrance, with the span of x to keep clear.

    Two run along the wall, and need a door's width beside them for players to get by. The last runs straight at it.
    """
    walkway = draft.sizes.door_width
    to_mid_landing = size.length - size.landing // 2
    if not size.is_straight:
        yield middle.moved(-to_mid_landing, 0, -wall_margin, turns=1), (0, size.width + walkway)
        yield middle.moved(to_mid_landing, 0, -wall_margin - size.width, turns=3), (-walkway, size.width)
    yield middle.moved(-(size.width // 2), 0, -wall_margin - size.length), (0, size.width)


def _sill(draft: Draft, link: PlanLink, top: LocalFrame) -> Placement:
    """Returns a strip of floor from the landing to the higher floor, for where no wall's top bridges that gap."""
    sizes = draft.sizes
    width = opening_width(sizes, "arch", cells=1) or sizes.door_width
    id = "sill"
    if link.width_cells:
        width = clear_width(draft, link.width_cells)
        id = f"sill_wide_{link.width_cells}"
    strip = Piece([Box((0, width), (-sizes.slab, 0), (0, sizes.wall_thickness))], material="floor")
    piece = draft.extra_piece(id, "A strip of floor, as deep as a wall", lambda: strip)
    return top.moved(-(width // 2), 0, -sizes.wall_thickness).placed(piece)


def _way_in(draft: Draft, link: PlanLink, entrance: Edge) -> tuple[Proposal, Edge] | None:
    """Returns what leads from a landing into the higher room, and the entrance to that, or None if nothing can.

    Out of doors, an opening that has a `width` is a gap and not an arch.
    """
    lower, upper = link.lower_first
    is_wide = bool(link.width_cells)
    _, cells_apart = lower.footprint.facing(upper.footprint, lower.y) or (entrance, 0)
    if cells_apart:
        corridor = straight_corridor(draft, entrance, cells_apart)
        far_entrance = entrance.advanced(cells_apart)
        openings = opening_at(draft, entrance, is_wide=is_wide) + opening_at(draft, far_entrance, is_wide=is_wide)
        return (corridor._replace(openings=openings), far_entrance) if corridor else None
    wall = draft.room_map.wall_on(entrance)
    if wall and is_wide and not (draft.room_map.hall_of(lower).roof or draft.room_map.hall_of(upper).roof):
        return Proposal(openings=[Opening(Panel(wall, upper.top), "open")]), entrance
    return Proposal(openings=opening_at(draft, entrance, is_wide=is_wide)), entrance


def _places_at(draft: Draft, link: PlanLink, size: AscentSize, entrance: Edge) -> Iterator[AscentPlace]:
    """Yields the places at one entrance where the lower room has the floor for an ascent, whatever is overhead."""
    lower, upper = link.lower_first
    sill_heights = (max(lower.y, upper.y - draft.sizes.slab), upper.y)
    unbuilt = [draft.room_map.unbuilt(part.reversed, sill_heights) for part in entrance.parts()]
    has_wall_below = not any(unbuilt)
    if not has_wall_below and any(heights != [sill_heights] for heights in unbuilt):
        return  # A sill would be half inside the wall, and without one there would be a hole.
    wall_margin = draft.wall_margin(lower)
    needs_sill = wall_margin > 0 and not has_wall_below
    upper_entrance = entrance.at_height(upper.y)
    top = draft.frame_at_middle(upper_entrance)
    over_the_room = without((lower.y, upper.y + draft.sizes.storey), [lower.heights])

    onward = _way_in(draft, link, upper_entrance)
    if not onward:
        return
    way_in, far_entrance = onward

    for foot, clear_x in _feet(draft, draft.frame_at_middle(entrance), size, wall_margin):
        kept_clear = foot.floor_area(lower, clear_x, (-size.run_up, size.length))
        if not draft.floor_inside(lower).contains(kept_clear):
            continue
        occupied = foot.floor_area(lower, (0, size.width), (0, size.length))
        proposal = way_in._replace(
            placements=[*([_sill(draft, link, top)] if needs_sill else []), *way_in.placements],
            occupied=[occupied],
            kept_clear=[kept_clear, floor_at_entrance(draft, upper, far_entrance.reversed)],
            outdoors=[*itertools.product(draft.columns_over(occupied), over_the_room), *way_in.outdoors],
        )
        yield AscentPlace(
            size, foot, draft.frame_at_middle(far_entrance), proposal, rooms_over(draft, link, kept_clear)
        )


def ascent_places(draft: Draft, link: PlanLink, sizes: Sequence[AscentSize], *, noun: str) -> list[AscentPlace]:
    """Returns each place for an ascent of each size, or raises with the reason why there is none.

    The sizes come largest first. The noun, such as "the flight", names the ascent in a message.
    """
    entrances = entrances_to_higher_room(draft, link, may_be_apart=sizes[0].may_be_apart)
    places = [place for size in sizes for entrance in entrances for place in _places_at(draft, link, size, entrance)]
    with_headroom = [place for place in places if not place.rooms_overhead]
    if with_headroom:
        return with_headroom
    if places:
        raise no_headroom(noun, min((place.rooms_overhead for place in places), key=len))
    lower, upper = link.lower_first
    smallest = sizes[-1]
    needed = draft.show(smallest.length + smallest.run_up + 2 * draft.sizes.wall_thickness)
    raise DoesNotFit(f"{noun} must have {needed} of floor that leads up to '{upper.name}', which '{lower.name}' lacks")
