"""Takes a plan's rooms, and gives the rooms in each column of cells, the place of each wall, and any overlaps.

A wall stands just inside a room's edge. Where two rooms touch, only one of them gets the wall between them.
A slab is a floor or a roof. A room's floor is just under its own heights, and its roof is the top of them.
"""

from collections.abc import Iterator, Sequence

from gymgen.character.metrics.sizes import Sizes
from gymgen.world.plans.cells import Column, Edge, Line, Panel
from gymgen.world.plans.heights import Heights, HeightsAt, cut, overlap, without
from gymgen.world.plans.plan import PlanRoom, Side


def _claim_to_a_wall(room: PlanRoom) -> tuple[bool, int, int, str]:
    """Returns a rank, and of two rooms that touch, the one with the greater gets the wall between them.

    That is the room that goes higher. If the wall were in the other, the wall above would meet it only at an edge.
    """
    return room.walls, room.top, -room.y, room.id


class RoomMap:
    """Where the rooms of a plan are, and their walls, before any link is placed."""

    def __init__(self, rooms: Sequence[PlanRoom], sizes: Sizes) -> None:
        self._sizes = sizes
        self.rooms: list[PlanRoom] = []  # A room that overlaps an earlier one is left out.
        self.overlaps: dict[PlanRoom, list[PlanRoom]] = {}  # By each room that is left out, those in its place.
        self._rooms_by_column: dict[Column, list[PlanRoom]] = {}
        for room in sorted(rooms, key=lambda room: bool(room.inside)):  # A gallery takes its space from its hall.
            self._add(room)
        self._by_id = {room.id: room for room in self.rooms}
        # The room that has each wall. A wall is one cell long, at most a storey high, and faces the cell that it is in.
        self.walls = {wall: room for room in self.rooms if room.walls for wall in self._walls_of(room)}
        self._walled = HeightsAt((wall.edge.line, wall.heights) for wall in self.walls)
        self.open_sides = self._open_sides()  # Where no wall is built, since a room names that side as open.

    # Rooms.

    def are_too_near(self, one: Heights, other: Heights) -> bool:
        """Returns whether two spaces overlap, or the floor of one is in the other and is not exactly its roof."""
        gap = max(one[0] - other[1], other[0] - one[1])
        return gap != 0 and gap < self._sizes.slab

    def _clashes(self, room: PlanRoom, other: PlanRoom) -> bool:
        if room.inside != other.id:
            return self.are_too_near(room.heights, other.heights)
        gaps = (room.y - other.y, other.top - room.top)
        return not room.is_gallery_of(other) or any(0 < gap < self._sizes.slab for gap in gaps)

    def _add(self, room: PlanRoom) -> None:
        columns = list(room.footprint.columns())
        over_or_under = dict.fromkeys(other for column in columns for other in self.rooms_in(column))
        if overlapped := [other for other in over_or_under if self._clashes(room, other)]:
            self.overlaps[room] = overlapped
            return
        self.rooms.append(room)
        for column in columns:
            self._rooms_by_column.setdefault(column, []).append(room)

    def rooms_in(self, column: Column) -> Sequence[PlanRoom]:
        """Returns the rooms in a column, at any height. A gallery comes after its hall."""
        return self._rooms_by_column.get(column, ())

    def room_at(self, column: Column, y: int) -> PlanRoom | None:
        return next((room for room in reversed(self.rooms_in(column)) if room.y <= y < room.top), None)

    def owner_of(self, edge: Edge) -> PlanRoom:
        """Returns the room that an edge faces into. There must be one."""
        room = self.room_at(edge.column(), edge.y)
        assert room is not None
        return room

    def hall_of(self, room: PlanRoom) -> PlanRoom:
        """Returns the room that a gallery is in. Any other room is its own hall."""
        return self._by_id.get(room.inside, room)

    def room_ends(self, column: Column) -> list[int]:
        """Returns the height of the floor and of the top of each room in a column."""
        return [y for room in self.rooms_in(column) for y in room.heights]

    def has_floor(self, column: Column, y: int) -> bool:
        return any(room.y == y for room in self.rooms_in(column))

    def slabs_in(self, column: Column) -> dict[Heights, PlanRoom]:
        """Returns the room of each slab in a column. Where a floor is also a roof, it is the room above."""
        rooms = self.rooms_in(column)
        by_top = {room.top: room for room in rooms if room.roof} | {room.y: room for room in rooms}
        return {(top - self._sizes.slab, top): room for top, room in by_top.items()}

    def rooms_with_a_slab(self, column: Column, heights: Heights) -> list[PlanRoom]:
        """Returns the rooms that have a floor or a roof in a column, at any of some heights."""
        return [room for slab, room in self.slabs_in(column).items() if overlap(slab, heights)]

    # Walls.

    def _gets_the_wall(self, room: PlanRoom, neighbour: PlanRoom | None) -> bool:
        hall = self.hall_of(room)
        if neighbour is None or self.hall_of(neighbour) is not hall:
            return room is hall and (
                not neighbour or _claim_to_a_wall(room) > _claim_to_a_wall(self.hall_of(neighbour))
            )
        return neighbour is hall or _claim_to_a_wall(room) > _claim_to_a_wall(neighbour)

    def _walls_of(self, room: PlanRoom) -> Iterator[Panel]:
        """Yields the walls all round a room, storey by storey, except where its neighbour gets the wall.

        A gallery has the walls between it and its hall, and the hall has those that are round them both.
        """
        edges = [outward for side in room.footprint.sides(room.y) for outward in side.parts()]
        for storey in room.storeys:
            for outward in edges:
                beyond = outward.column()
                parts = cut(storey, self.room_ends(beyond))
                lost = [part for part in parts if not self._gets_the_wall(room, self.room_at(beyond, part[0]))]
                yield from (outward.reversed.panel(heights) for heights in without(storey, lost))

    def _sides_named(self, *sides: Side) -> Iterator[tuple[Line, Heights]]:
        """Yields the lines, facing both ways, along each side that a room names as one of some kinds."""
        for room in self.rooms:
            edges = (room.footprint.side(turns, room.y) for turns, side in room.sides if side in sides)
            for part in (part for edge in edges for part in edge.parts()):
                yield part.line, room.heights
                yield part.reversed.line, room.heights

    def _open_sides(self) -> HeightsAt[Line]:
        """A side that is named a wall beats the same side named as open by the room beside it."""
        kept = HeightsAt(self._sides_named("wall"))
        named_open = self._sides_named("railing", "low", "none")
        return HeightsAt((line, rest) for line, heights in named_open for rest in without(heights, kept[line]))

    def unbuilt(self, edge: Edge, heights: Heights) -> list[Heights]:
        """Returns those of some heights at which no wall is built on the side of an edge that it faces."""
        built = (rest for wall in self._walled[edge.line] for rest in without(wall, self.open_sides[edge.line]))
        return without(heights, built)

    def _storey_over(self, edge: Edge) -> Heights:
        return edge.y, edge.y + self._sizes.storey

    def has_wall_on(self, edge: Edge) -> bool:
        """Returns whether any wall is built in the storey above the start of an edge, on either side of it."""
        storey = self._storey_over(edge)
        return any(self.unbuilt(side, storey) != [storey] for side in (edge.part(0), edge.part(0).reversed))

    def wall_on(self, edge: Edge) -> Edge | None:
        """Returns the stretch of wall along an edge, built or not, on whichever side of the edge it is, or None."""
        sides = (edge, edge.reversed)
        return next((side for side in sides if self._walled.takes_any(side.line, self._storey_over(edge))), None)

    def can_hold_an_opening(self, stretch: Edge) -> bool:
        """Returns whether a stretch of wall is built for a whole storey, with no slab in it but at the top."""
        below_the_slab = (stretch.y, stretch.y + self._sizes.ceiling_height)
        return not any(
            self.unbuilt(part, self._storey_over(part)) or self.rooms_with_a_slab(part.column(), below_the_slab)
            for part in stretch.parts()
        )
