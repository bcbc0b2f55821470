"""Which room has each cell, and on which side of each boundary its wall stands."""

from collections.abc import Iterator, Sequence

from gymgen.core.errors import Problem
from gymgen.world.plans.cells import Edge, PlanCell, modules_text
from gymgen.world.plans.plan import PlanRoom, room_key


def above(cell: PlanCell, storeys: int = 1) -> PlanCell:
    x, z, storey = cell
    return x, z, storey + storeys


def _overlap(room: PlanRoom, other: PlanRoom, where: str) -> Problem:
    shared = room.footprint.shared_with(other.footprint)
    axis, cells = min(("x", shared.width), ("z", shared.length), key=lambda each: each[1])
    what = (
        f"it overlaps '{other.name}' on storey {max(room.storey, other.storey)}, "
        f"by {shared.width / 2:g} x {shared.length / 2:g} modules"
    )
    fix = f"move or shrink one of them by {modules_text(cells)} along {axis}, or put it on another storey"
    return Problem(f"{where}, {room_key(room.name)}", what, fix)


class Lattice:
    """A room that overlaps an earlier one is left out of `rooms`."""

    def __init__(self, rooms: Sequence[PlanRoom], where: str) -> None:
        self.rooms: list[PlanRoom] = []
        self.room_at: dict[PlanCell, PlanRoom] = {}
        self.problems: list[Problem] = []
        for room in rooms:
            cells = [cell for storey in room.storeys for cell in room.footprint.cells(storey)]
            if others := dict.fromkeys(self.room_at[cell] for cell in cells if cell in self.room_at):
                self.problems += (_overlap(room, other, where) for other in others)
            else:
                self.rooms.append(room)
                self.room_at |= dict.fromkeys(cells, room)
        # Each is one cell long, and faces into the cell that it stands in.
        self.walls = {edge: room for room in self.rooms if room.walls for edge in self._walls_of(room)}

    def _walls_of(self, room: PlanRoom) -> Iterator[Edge]:
        """A shared wall is in the room that goes higher. In the other, the wall above it would meet only its edge."""

        def claim(each: PlanRoom) -> tuple[bool, int, int, str]:
            return each.walls, each.top, each.height, each.id

        for edge in (each for storey in room.storeys for side in room.footprint.sides(storey) for each in side.parts()):
            other = self.room_at.get(edge.cell())
            if other is None or claim(room) > claim(other):
                yield edge.reversed

    def wall_on(self, edge: Edge) -> Edge | None:
        """The wall along it, whichever side that is on."""
        return next((each for each in (edge, edge.reversed) if each.part(0) in self.walls), None)

    def is_capped(self, cell: PlanCell) -> bool:
        """Whether a roof, or the floor of a room, is at the top of it."""
        own = self.room_at.get(cell)
        upper = self.room_at.get(above(cell))
        return own is not upper and bool(upper or (own and own.roof))
