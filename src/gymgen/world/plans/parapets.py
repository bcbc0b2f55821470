"""Parapets, which close a short cut along the tops of a room's walls or over a corridor's roof.

A parapet is higher than any ledge that the cast can get onto from where it stands, so a retune resizes it.
"""

import math
from collections.abc import Iterable, Sequence

from gymgen.world.geometry.solids import Box
from gymgen.world.plans.cells import Edge, PlanCell
from gymgen.world.plans.draft import Draft, Retuned
from gymgen.world.plans.lattice import above
from gymgen.world.plans.plan import PlanLink, PlanRoom


def _height(draft: Draft) -> int:
    return draft.metrics.untyped_sizes.ledge_impossible or draft.sizes.storey


def _storeys(draft: Draft) -> range:
    """The storeys that a parapet reaches into, counted from the one that it stands on top of."""
    return range(1, 1 + math.ceil(_height(draft) / draft.sizes.storey))


def _is_open_above(draft: Draft, cell: PlanCell) -> bool:
    cells = [above(cell, storeys) for storeys in _storeys(draft)]
    return not any(each in draft.lattice.room_at or each in draft.floors for each in cells)


def _is_a_way_out(draft: Draft, wall: Edge) -> bool:
    """Whether a higher room is open toward the top of this wall, so that a parapet there would shut that room off."""
    for storeys in _storeys(draft):
        outward = wall.reversed.on(wall.storey + storeys)
        neighbour = draft.lattice.room_at.get(outward.cell())
        if (neighbour and not neighbour.walls) or draft.is_pierced(outward):
            return True
    return False


def _merged(boxes: Iterable[Box]) -> list[Box]:
    """Joins boxes that meet end to end along x or z, so that each straight run is one collider."""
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


def of_room(draft: Draft, room: PlanRoom) -> Retuned | None:
    """Returns the parapet on the walls of a room that has no roof."""
    walls = [wall for wall, owner in draft.lattice.walls.items() if owner == room and wall.storey == room.top - 1]
    bare = {wall for wall in walls if _is_open_above(draft, wall.cell()) and not _is_a_way_out(draft, wall)}
    bare = {wall for wall in bare if not draft.is_removed(wall)}
    thickness = draft.sizes.wall_thickness
    rise = (draft.sizes.storey, draft.sizes.storey + _height(draft))
    boxes = []
    for wall in sorted(bare, key=lambda wall: (wall.turns, wall.x, wall.z)):
        length = draft.half - thickness if wall.next_side in bare else draft.half  # The next side fills the corner.
        boxes.append(draft.stance(wall).box((0, length), rise, (0, thickness)))
    return Retuned(draft.corner(room.footprint, room.top), _merged(boxes)) if boxes else None


def of_corridor(draft: Draft, link: PlanLink, roofs: Sequence[PlanCell]) -> Retuned | None:
    """Returns a solid block over all of a corridor's roof."""
    side = (0, draft.half)
    rise = (draft.sizes.storey, draft.sizes.storey + _height(draft))
    bare = [cell for cell in sorted(roofs) if _is_open_above(draft, cell) and above(cell) not in draft.outdoors]
    boxes = [draft.stance(Edge(*cell, 0)).box(side, rise, side) for cell in bare]
    anchor = draft.corner(link.start.footprint.around(link.end.footprint), link.start.storey + 1)
    return Retuned(anchor, _merged(boxes)) if boxes else None
