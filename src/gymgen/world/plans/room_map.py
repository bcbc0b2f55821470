"""Takes a plan's rooms, and gives the room that has each cell, the place of each wall, and any overlaps.

A wall stands just inside a room's edge. Where two rooms touch, only one of them gets the wall between them.
"""

from collections.abc import Iterator, Sequence

from gymgen.world.plans.cells import Edge, PlanCell, above
from gymgen.world.plans.plan import PlanRoom, Side


def _claim_to_a_wall(room: PlanRoom) -> tuple[bool, int, int, str]:
    """Returns a rank, and of two rooms that touch, the one with the greater gets the wall between them.

    That is the room that goes higher. If the wall were in the other, the wall above would meet it only at an edge.
    """
    return room.walls, room.top, room.height, room.id


class RoomMap:
    """Where the rooms of a plan are, and their walls, before any link is placed."""

    def __init__(self, rooms: Sequence[PlanRoom]) -> None:
        self.rooms: list[PlanRoom] = []  # A room that overlaps an earlier one is left out.
        self.room_at: dict[PlanCell, PlanRoom] = {}
        self.overlaps: dict[PlanRoom, list[PlanRoom]] = {}  # By each room that is left out, those in its place.
        for room in sorted(rooms, key=lambda room: bool(room.inside)):  # A gallery takes its cells from its hall.
            self._add(room)
        self._by_id = {room.id: room for room in self.rooms}
        # The room that has each wall. A wall is one cell long, and faces into the cell that it stands in.
        self.walls = {wall: room for room in self.rooms if room.walls for wall in self._walls_of(room)}
        # Those of the walls that are not built, since a room names that side as open. One that is named a wall stays.
        self.open_sides = self._walls_named("railing", "low", "none") - self._walls_named("wall")

    def _add(self, room: PlanRoom) -> None:
        cells = [cell for storey in room.storeys for cell in room.footprint.cells(storey)]
        in_its_place = dict.fromkeys(self.room_at[cell] for cell in cells if cell in self.room_at)
        overlapped = [other for other in in_its_place if not room.is_gallery_of(other)]
        if overlapped:
            self.overlaps[room] = overlapped
        else:
            self.rooms.append(room)
            self.room_at |= dict.fromkeys(cells, room)

    def hall_of(self, room: PlanRoom) -> PlanRoom:
        """Returns the room that a gallery is in. Any other room is its own hall."""
        return self._by_id.get(room.inside, room)

    def _gets_the_wall(self, room: PlanRoom, neighbour: PlanRoom | None) -> bool:
        hall = self.hall_of(room)
        if neighbour is None or self.hall_of(neighbour) is not hall:
            return room is hall and (
                not neighbour or _claim_to_a_wall(room) > _claim_to_a_wall(self.hall_of(neighbour))
            )
        return neighbour is hall or _claim_to_a_wall(room) > _claim_to_a_wall(neighbour)

    def _walls_of(self, room: PlanRoom) -> Iterator[Edge]:
        """Yields the walls all round a room, except where its neighbour gets the wall.

        A gallery has the walls between it and its hall, and the hall has those that are round them both.
        """
        sides = (side for storey in room.storeys for side in room.footprint.sides(storey))
        for side in sides:
            for outward in side.parts():
                neighbour = self.room_at.get(outward.cell())
                if self._gets_the_wall(room, neighbour):
                    yield outward.reversed

    def _walls_named(self, *sides: Side) -> set[Edge]:
        """Returns the walls along each side that a room names as one of some kinds, whichever room has them."""
        edges = (
            room.footprint.side(turns, storey)
            for room in self.rooms
            for turns, side in room.sides
            if side in sides
            for storey in room.storeys
        )
        return {wall for edge in edges for part in edge.parts() for wall in (part, part.reversed) if wall in self.walls}

    def is_built(self, wall: Edge) -> bool:
        return wall in self.walls and wall not in self.open_sides

    def has_wall_on(self, edge: Edge) -> bool:
        """Returns whether a wall is built along an edge, on either side of it."""
        return self.is_built(edge.part(0)) or self.is_built(edge.part(0).reversed)

    def wall_on(self, edge: Edge) -> Edge | None:
        """Returns the stretch of wall along an edge, whichever side of the edge it stands on, or None."""
        for stretch in (edge, edge.reversed):
            if stretch.part(0) in self.walls:
                return stretch
        return None

    def has_floor(self, cell: PlanCell) -> bool:
        """Returns whether a room's floor is at the bottom of a cell."""
        _, _, storey = cell
        return cell in self.room_at and self.room_at[cell].storey == storey

    def has_ceiling(self, cell: PlanCell) -> bool:
        """Returns whether a roof, or the floor of another room, is at the top of a cell."""
        room = self.room_at.get(cell)
        _, _, storey = cell
        round_it = (room, self.hall_of(room)) if room else ()
        return self.has_floor(above(cell)) or any(each.roof and each.top == storey + 1 for each in round_it)
