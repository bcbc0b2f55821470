"""Takes a room or a corridor of a finished draft, and gives a parapet that closes the short cut over its top.

A parapet is higher than any ledge that the cast can get onto from where it stands, so a retune resizes it.
"""

from collections.abc import Iterable, Sequence

from gymgen.world.geometry.solids import Box
from gymgen.world.plans.cells import Column, Edge, PlanCell
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.heights import Heights, overlap
from gymgen.world.plans.plan import PlanLink, PlanRoom
from gymgen.world.plans.resizable import ResizableBoxes


def _height(draft: Draft) -> int:
    """Returns the height of a ledge that nobody can get onto, or of a storey if the cast has no such ledge."""
    return draft.metrics.untyped_sizes.ledge_impossible or draft.sizes.storey


def _has_space(draft: Draft, column: Column, heights: Heights) -> bool:
    """Returns whether a parapet in a column would be clear of every room, and of every link's floor."""
    bottom, top = heights
    floors = (slab for slab in draft.slabs_in(column) if draft.has_floor(column, slab[1]))
    rooms = (room.heights for room in draft.room_map.rooms_in(column))
    return not any(overlap((bottom - 1, top), floor) for floor in floors) and not any(
        overlap(heights, room) for room in rooms
    )


def _would_shut_a_room_off(draft: Draft, wall: Edge, heights: Heights) -> bool:
    """Returns whether a higher room is open toward the top of this wall, where a parapet would block its way out."""
    outward = wall.reversed
    neighbours = (room for room in draft.room_map.rooms_in(outward.column()) if overlap(room.heights, heights))
    return any(not room.walls for room in neighbours) or draft.pierced.takes_any(outward.line, heights)


def _merged(boxes: Iterable[Box]) -> list[Box]:
    """Joins each box to the one before it where they meet end to end, so that a straight run is one collider."""
    runs: list[Box] = []
    for box in boxes:
        last = runs[-1] if runs else None
        if last and last.z == box.z and last.x[1] == box.x[0]:
            runs[-1] = Box((last.x[0], box.x[1]), box.y, box.z)
        elif last and last.x == box.x and last.z[1] == box.z[0]:
            runs[-1] = Box(box.x, box.y, (last.z[0], box.z[1]))
        else:
            runs.append(box)
    return runs


def of_room(draft: Draft, room: PlanRoom) -> ResizableBoxes | None:
    """Returns the parapet on the walls of a room that has no roof, or None if none of its walls can have one."""
    heights = (room.top, room.top + _height(draft))
    just_below = (room.top - 1, room.top)
    tops = (wall.edge for wall, owner in draft.room_map.walls.items() if owner == room and wall.top == room.top)
    walls = {
        wall.at_height(room.top)
        for wall in tops
        if not any(overlap(just_below, removed) for removed in draft.removed_from(wall.line))
        and _has_space(draft, wall.column(), heights)
        and not _would_shut_a_room_off(draft, wall, heights)
    }
    thickness = draft.sizes.wall_thickness
    boxes = []
    for wall in sorted(walls, key=lambda wall: (wall.turns, wall.x, wall.z)):
        short_by = thickness if wall.round_the_corner in walls else 0  # The next side fills the corner.
        along = (0, draft.cell_size - short_by)
        boxes.append(draft.frame_at_start(wall).box(along, (0, _height(draft)), (0, thickness)))
    pivot = draft.frame_at_corner(room.footprint, room.top)
    return ResizableBoxes(pivot, _merged(boxes)) if boxes else None


def of_corridor(draft: Draft, link: PlanLink, roof_cells: Sequence[PlanCell]) -> ResizableBoxes | None:
    """Returns a solid block over all of a corridor's roof that has space above it, or None if none has."""
    top = link.start.y + draft.sizes.storey
    heights = (top, top + _height(draft))
    across_a_cell = (0, draft.cell_size)
    boxes = [
        draft.frame_at_start(Edge(x, z, top, turns=0)).box(across_a_cell, (0, _height(draft)), across_a_cell)
        for x, z, _ in sorted(roof_cells)
        if _has_space(draft, (x, z), heights) and draft.fits_outdoors([((x, z), (top, top + draft.sizes.storey))])
    ]
    pivot = draft.frame_at_corner(link.start.footprint.around(link.end.footprint), top)
    return ResizableBoxes(pivot, _merged(boxes)) if boxes else None
