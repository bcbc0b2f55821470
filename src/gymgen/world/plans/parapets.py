"""Takes a room or a corridor of a finished draft, and gives a parapet that closes the short cut over its top.

A parapet is higher than any ledge that the cast can get onto from where it stands, so a retune resizes it.
"""

import math
from collections.abc import Iterable, Sequence

from gymgen.world.geometry.solids import Box, Span
from gymgen.world.plans.cells import Edge, PlanCell, above
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.plan import PlanLink, PlanRoom
from gymgen.world.plans.resizable import ResizableBoxes


def _height(draft: Draft) -> int:
    """Returns the height of a ledge that nobody can get onto, or of a storey if the cast has no such ledge."""
    return draft.metrics.untyped_sizes.ledge_impossible or draft.sizes.storey


def _bottom_and_top(draft: Draft) -> Span:
    """Returns the heights of a parapet's bottom and top, above the floor of the storey that it stands on top of."""
    return draft.sizes.storey, draft.sizes.storey + _height(draft)


def _storeys_reached(draft: Draft) -> range:
    """Returns the storeys that a parapet reaches into, counted from the one that it stands on top of."""
    return range(1, 1 + math.ceil(_height(draft) / draft.sizes.storey))


def _has_space_above(draft: Draft, cell: PlanCell) -> bool:
    """Returns whether a parapet on top of a cell would be clear of every room, and of every link's floor."""
    reached = (above(cell, storeys) for storeys in _storeys_reached(draft))
    return not any(higher in draft.room_map.room_at or higher in draft.floor_cells for higher in reached)


def _would_shut_a_room_off(draft: Draft, wall: Edge) -> bool:
    """Returns whether a higher room is open toward the top of this wall, where a parapet would block its way out."""
    for storeys in _storeys_reached(draft):
        outward = wall.reversed.on_storey(wall.storey + storeys)
        neighbour = draft.room_map.room_at.get(outward.cell())
        if (neighbour and not neighbour.walls) or outward in draft.pierced_walls:
            return True
    return False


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
    top_walls = {wall for wall, owner in draft.room_map.walls.items() if owner == room and wall.storey == room.top - 1}
    walls = {
        wall
        for wall in top_walls - draft.removed_walls()
        if _has_space_above(draft, wall.cell()) and not _would_shut_a_room_off(draft, wall)
    }
    thickness = draft.sizes.wall_thickness
    boxes = []
    for wall in sorted(walls, key=lambda wall: (wall.turns, wall.x, wall.z)):
        short_by = thickness if wall.round_the_corner in walls else 0  # The next side fills the corner.
        along = (0, draft.cell_size - short_by)
        boxes.append(draft.frame_at_start(wall).box(along, _bottom_and_top(draft), (0, thickness)))
    pivot = draft.frame_at_corner(room.footprint, room.top)
    return ResizableBoxes(pivot, _merged(boxes)) if boxes else None


def of_corridor(draft: Draft, link: PlanLink, roof_cells: Sequence[PlanCell]) -> ResizableBoxes | None:
    """Returns a solid block over all of a corridor's roof that has space above it, or None if none has."""
    across_a_cell = (0, draft.cell_size)
    boxes = [
        draft.frame_at_start(Edge(*cell, turns=0)).box(across_a_cell, _bottom_and_top(draft), across_a_cell)
        for cell in sorted(roof_cells)
        if _has_space_above(draft, cell) and above(cell) not in draft.outdoor_cells
    ]
    pivot = draft.frame_at_corner(link.start.footprint.around(link.end.footprint), link.start.storey + 1)
    return ResizableBoxes(pivot, _merged(boxes)) if boxes else None
