"""Takes a draft whose links are all placed, and gives the floors, roofs, walls and posts that close its rooms.

No two pieces share any space, and none meet only at an edge, where light would leak. Three rules see to that:

- A wall that runs into another at an inside corner is a butt piece, which stops short by a wall's thickness.
- A wall under a slab stops at that slab. Any other is a whole storey high, or has a lintel in place of the slab.
- Where two walls would touch only along an upright line, a post fills a corner beside that line.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

from gymgen.world.kit.placement import Placement
from gymgen.world.level import DEADLY_SUFFIX
from gymgen.world.plans.cells import CELLS_PER_MODULE, Edge, PlanCell, Vertex, above
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.fences import fences
from gymgen.world.plans.plan import PlanRoom
from gymgen.world.plans.wall_pieces import WallKind, lintel, wall_piece

RoomPlacement = tuple[PlanRoom, Placement]  # A placement, after the room whose group it goes in.


class _Corner(NamedTuple):
    """A square in one corner of a cell, as wide as a wall is thick. A post fills one, as does each end of a wall."""

    vertex: Vertex
    cell: PlanCell


def _end_corners(edge: Edge) -> tuple[_Corner, _Corner]:
    """Returns the corners at the start and at the far end of an edge that is one cell long."""
    cell = edge.cell()
    return _Corner(edge.vertex(0), cell), _Corner(edge.vertex(1), cell)


def _tiles(draft: Draft, piece_id: str, cells: Iterable[PlanCell]) -> Iterator[Placement]:
    """Yields floor or ceiling tiles that cover the cells: a whole module where one fits, and else a single cell."""
    in_order = sorted(cells)
    uncovered = set(in_order)
    for cell in in_order:
        if cell not in uncovered:
            continue
        near_side = Edge(*cell, turns=0, cells=CELLS_PER_MODULE)
        module = near_side.cells_ahead(CELLS_PER_MODULE)
        if uncovered.issuperset(module):
            uncovered.difference_update(module)
            piece = draft.kit[piece_id]
        else:
            uncovered.remove(cell)
            piece = draft.kit[f"{piece_id}_half"]
        yield draft.frame_at_start(near_side).placed(piece)._replace(is_mapped=piece_id == "floor")


def roof_over(draft: Draft, cells: Iterable[PlanCell]) -> Iterator[Placement]:
    """Returns ceiling tiles over the cells, except where a floor above covers them already."""
    has_floor = draft.room_map.has_floor
    uncovered = (cell for cell in cells if above(cell) not in draft.floor_cells and not has_floor(above(cell)))
    return _tiles(draft, "ceiling", uncovered)


@dataclass(frozen=True)
class Shell:
    """The pieces that close the rooms of a finished draft."""

    draft: Draft

    def placements(self) -> Iterator[RoomPlacement]:
        yield from self._floors_and_roofs()
        yield from self._wall_pieces()
        yield from self._lintels_over_removed_walls()
        yield from self._post_pieces()
        yield from fences(self.draft, self._filled_ends)

    def _filled_ends(self, edge: Edge) -> tuple[bool, bool]:
        """Returns whether a wall or a post fills the corner at the start of an edge, and that at its far end."""
        start, end = (corner in self._wall_corners or corner in self._posts for corner in _end_corners(edge))
        return start, end

    def _is_under_a_slab(self, cell: PlanCell) -> bool:
        """Returns whether a roof, a room's floor or a link's floor is at the top of a cell."""
        return self.draft.room_map.has_ceiling(cell) or above(cell) in self.draft.floor_cells

    def _made_deadly(self, tile: Placement) -> Placement:
        deadly = partial(replace, tile.piece, material="impossible")
        return tile._replace(piece=self.draft.extra_piece(tile.piece.id + DEADLY_SUFFIX, "A floor that kills", deadly))

    def _floors_and_roofs(self) -> Iterator[RoomPlacement]:
        draft = self.draft
        for room in draft.room_map.rooms:
            floor_cells = (cell for cell in room.footprint.cells(room.storey) if cell not in draft.floor_cells)
            hall = draft.room_map.hall_of(room)
            is_under_its_halls_roof = hall is not room and hall.roof and hall.top == room.top
            roof_cells = room.footprint.cells(room.top - 1) if room.roof and not is_under_its_halls_roof else ()
            floor = _tiles(draft, "floor", floor_cells)
            for tile in (*(map(self._made_deadly, floor) if room.deadly else floor), *roof_over(draft, roof_cells)):
                yield room, tile

    # Walls.

    @cached_property
    def _walls(self) -> dict[Edge, PlanRoom]:
        """The room of each wall that no link has taken away. Each wall is one cell long."""
        removed = self.draft.removed_walls()
        return {wall: room for wall, room in self.draft.room_map.walls.items() if wall not in removed}

    @cached_property
    def _wall_corners(self) -> set[_Corner]:
        """The corners that the ends of walls fill."""
        return {corner for wall in self._walls for corner in _end_corners(wall)}

    def _stretches(self) -> Iterator[tuple[Edge, WallKind]]:
        """Yields the stretch of each piece of wall: the openings, then the plain wall, in whole modules if it can."""
        done = set[Edge]()
        for stretch, kind in self.draft.openings.items():
            if kind != "open":
                done.update(stretch.parts())
                yield stretch, kind
        for wall, room in self._walls.items():
            if wall in done:
                continue
            neighbour = wall.part(-1)  # A side's walls are listed from its far end, so this one comes next.
            is_spare = neighbour not in done and self._walls.get(neighbour) is room
            if is_spare and self._is_under_a_slab(neighbour.cell()) == self._is_under_a_slab(wall.cell()):
                stretch = neighbour.part(0, CELLS_PER_MODULE)
            else:
                stretch = wall
            done.update(stretch.parts())
            yield stretch, "wall"

    def _wall_pieces(self) -> Iterator[RoomPlacement]:
        """Yields each piece of wall, and a lintel on any half of one that lacks the slab that its other half has."""
        for stretch, kind in self._stretches():
            room = self._walls[stretch.part(0)]
            without_slab = [wall for wall in stretch.parts() if not self._is_under_a_slab(wall.cell())]
            is_tall = len(without_slab) == stretch.cells
            is_butt = stretch.round_the_corner in self._walls
            piece = wall_piece(self.draft, kind, cells=stretch.cells, is_tall=is_tall, is_butt=is_butt)
            yield room, self.draft.frame_at_start(stretch).placed(piece)
            if not is_tall:
                for wall in without_slab:
                    yield room, self._lintel(wall, meets_start=False, meets_end=wall.round_the_corner in self._walls)

    def _lintel(self, edge: Edge, *, meets_start: bool, meets_end: bool) -> Placement:
        """Returns a lintel along an edge. It stops short at each end where it meets a wall or a post."""
        inset = self.draft.sizes.wall_thickness if meets_start else 0
        piece = lintel(self.draft, walls_met=[meets_start, meets_end].count(True))
        return self.draft.frame_at_start(edge).moved(inset, 0, 0).placed(piece)._replace(is_mapped=False)

    def _lintels_over_removed_walls(self) -> Iterator[RoomPlacement]:
        """Yields a lintel under each wall whose lower part a link has taken away, unless a slab is there."""
        under_a_wall = (wall for wall in self.draft.removed_walls() if wall.on_storey(wall.storey + 1) in self._walls)
        edges = {edge for edge in under_a_wall if not self._is_under_a_slab(edge.cell())}
        for edge in sorted(edges):
            meets_start, is_end_filled = self._filled_ends(edge)
            meets_end = is_end_filled or edge.round_the_corner in edges
            yield self.draft.room_map.walls[edge], self._lintel(edge, meets_start=meets_start, meets_end=meets_end)

    # Posts. The place of a post is an edge that starts at the post's corner.

    def _posts_between_walls(self) -> Iterator[Edge]:
        """Yields a place for a post, inside a room, wherever two walls touch only along an upright line."""
        vertices = {(x, z, storey) for (x, z), (_, _, storey) in self._wall_corners}
        for x, z, storey in sorted(vertices):
            places = [Edge(x, z, storey, turns) for turns in range(4)]
            empty = [place for place in places if _Corner((x, z), place.cell()) not in self._wall_corners]
            are_diagonal = len(empty) == 2 and empty[1].turns - empty[0].turns == 2
            if are_diagonal:
                indoors = [place for place in empty if place.cell() in self.draft.room_map.room_at]
                yield from indoors[:1]

    def _posts_under_roofs(self) -> Iterator[Edge]:
        """Yields a place for a post in each corner of each room that has a roof and no walls."""
        for room in self.draft.room_map.rooms:
            if room.roof and not room.walls:
                for storey in room.storeys:
                    yield from (side.reversed.part(0) for side in room.footprint.sides(storey))

    @cached_property
    def _posts(self) -> dict[_Corner, Edge]:
        """The place of each storey of each post, by its corner. A post goes down to its room's floor, or to a wall."""
        posts = {}
        for top in (*self._posts_between_walls(), *self._posts_under_roofs()):
            room = self.draft.room_map.room_at[top.cell()]
            for storey in reversed(range(room.storey, top.storey + 1)):
                place = top.on_storey(storey)
                corner, _ = _end_corners(place)
                if corner in self._wall_corners:
                    break
                posts[corner] = place
        return posts

    def _post_pieces(self) -> Iterator[RoomPlacement]:
        draft = self.draft
        for corner, place in self._posts.items():
            post = draft.kit["wall_post" if self._is_under_a_slab(corner.cell) else "wall_storey_post"]
            yield draft.room_map.room_at[corner.cell], draft.frame_at_start(place).placed(post)
