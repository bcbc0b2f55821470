"""Takes a draft whose links are all placed, and gives the floors, roofs, walls and posts that close its rooms.

No two pieces share any space, and none meet only at an edge, where light would leak. Three rules see to that:

- A wall that runs into another at an inside corner is a butt piece, which stops short by a wall's thickness.
- A wall stops at each slab. Where a wall has nothing under it, a lintel stands in for the slab.
- Where two walls would touch only along an upright line, a post fills a corner beside that line.
"""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement
from gymgen.world.level import DEADLY_SUFFIX
from gymgen.world.plans.cells import CELLS_PER_MODULE, Column, Edge, Line, Panel, PlanCell, Vertex
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.fences import fences
from gymgen.world.plans.heights import HeightsAt, cut, without
from gymgen.world.plans.plan import PlanRoom
from gymgen.world.plans.proposal import Opening
from gymgen.world.plans.wall_pieces import lintel, opening_piece, post_piece, wall_piece

RoomPlacement = tuple[PlanRoom, Placement]  # A placement, after the room whose group it goes in.


class _Corner(NamedTuple):
    """A square in one corner of a cell, as wide as a wall is thick. A post fills one, as does each end of a wall."""

    vertex: Vertex
    column: Column


def _end_corners(edge: Edge) -> tuple[_Corner, _Corner]:
    """Returns the corners at the start and at the far end of an edge that is one cell long."""
    column = edge.column()
    return _Corner(edge.vertex(0), column), _Corner(edge.vertex(1), column)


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
    """Returns ceiling tiles a storey over the cells, except where a floor is there already."""
    storey = draft.sizes.storey
    return _tiles(draft, "ceiling", ((x, z, y) for x, z, y in cells if not draft.has_floor((x, z), y + storey)))


@dataclass(frozen=True)
class Shell:
    """The pieces that close the rooms of a finished draft."""

    draft: Draft

    def placements(self) -> Iterator[RoomPlacement]:
        yield from self._floors_and_roofs()
        yield from self._opening_pieces()
        yield from self._plain_wall_pieces()
        yield from self._lintels_over_removed_walls()
        yield from self._post_pieces()
        yield from fences(self.draft, self._filled_ends)

    def _filled_ends(self, panel: Panel) -> tuple[bool, bool]:
        """Returns whether a wall or a post is in the corner at the start of a panel, and in that at its far end."""
        start, end = (self._filled_corners.takes_any(corner, panel.heights) for corner in _end_corners(panel.edge))
        return start, end

    def _made_deadly(self, tile: Placement) -> Placement:
        deadly = partial(replace, tile.piece, material="impossible")
        return tile._replace(piece=self.draft.extra_piece(tile.piece.id + DEADLY_SUFFIX, "A floor that kills", deadly))

    def _floors_and_roofs(self) -> Iterator[RoomPlacement]:
        draft = self.draft
        for room in draft.room_map.rooms:
            floor_cells = (cell for cell in room.footprint.cells(room.y) if cell not in draft.floor_cells)
            hall = draft.room_map.hall_of(room)
            is_under_its_halls_roof = hall is not room and hall.roof and hall.top == room.top
            has_own_roof = room.roof and not is_under_its_halls_roof
            roof_cells = room.footprint.cells(room.top - draft.sizes.storey) if has_own_roof else ()
            floor = _tiles(draft, "floor", floor_cells)
            for tile in (*(map(self._made_deadly, floor) if room.deadly else floor), *roof_over(draft, roof_cells)):
                yield room, tile

    # Walls.

    @cached_property
    def _walls(self) -> dict[Panel, PlanRoom]:
        """The room of each wall that no link has taken away. It goes on through openings and slabs."""
        return {
            wall.edge.panel(heights): room
            for wall, room in self.draft.room_map.walls.items()
            for heights in without(wall.heights, self.draft.removed_from(wall.edge.line))
        }

    @cached_property
    def _walled(self) -> HeightsAt[Line]:
        return HeightsAt((wall.edge.line, wall.heights) for wall in self._walls)

    @cached_property
    def _wall_corners(self) -> HeightsAt[_Corner]:
        """The corners that the ends of walls fill."""
        return HeightsAt((corner, wall.heights) for wall in self._walls for corner in _end_corners(wall.edge))

    def _is_butt(self, panel: Panel) -> bool:
        return self._walled.takes_any(panel.edge.round_the_corner.line, panel.heights)

    def _wall_placed(self, panel: Panel, piece: Piece) -> Iterator[Placement]:
        """Yields a piece of wall, and posts in its far corner wherever the wall that it stops short for is missing."""
        draft = self.draft
        yield draft.frame_at_start(panel.edge).placed(piece)
        if self._is_butt(panel):
            across = panel.edge.round_the_corner
            for bottom, top in without(panel.heights, self._walled[across.line]):
                yield draft.frame_at_start(across.at_height(bottom)).placed(post_piece(draft, top - bottom))

    def _opening_placed(self, opening: Opening) -> Iterator[Placement]:
        """Yields an opening's piece, and a lintel on each cell of it that lacks the slab that another cell has."""
        draft = self.draft
        stretch, top = opening.panel
        at_the_top = (top - draft.sizes.slab, top)
        uncovered = [part.panel(at_the_top) for part in stretch.parts() if not draft.has_slab(part.column(), top)]
        is_tall = len(uncovered) == stretch.cells
        panel = Panel(stretch, top if is_tall else top - draft.sizes.slab)
        piece = opening_piece(draft, opening, is_tall=is_tall, is_butt=self._is_butt(panel))
        yield from self._wall_placed(panel, piece)
        if not is_tall:
            yield from (self._lintel(beam, meets_start=False, meets_end=self._is_butt(beam)) for beam in uncovered)

    def _opening_pieces(self) -> Iterator[RoomPlacement]:
        for opening in self.draft.openings:
            if opening.kind != "open":
                room = self.draft.room_map.owner_of(opening.panel.edge)
                yield from ((room, placement) for placement in self._opening_placed(opening))

    def _plain_wall_pieces(self) -> Iterator[RoomPlacement]:
        """Yields the walls between the openings and the slabs, in whole modules where it can."""
        draft = self.draft
        plain = {
            wall.edge.panel(heights): room
            for wall, room in self._walls.items()
            for heights in without(wall.heights, [*draft.pierced[wall.edge.line], *draft.slabs_in(wall.edge.column())])
        }
        done = set[Panel]()
        for wall, room in plain.items():
            if wall in done:
                continue
            neighbour = Panel(wall.edge.part(-1), wall.top)  # A side's walls are listed from its far end.
            is_spare = neighbour not in done and plain.get(neighbour) is room
            done.update((wall, neighbour) if is_spare else (wall,))
            stretch = Panel(wall.edge.part(-1, CELLS_PER_MODULE), wall.top) if is_spare else wall
            piece = wall_piece(draft, stretch, is_butt=self._is_butt(stretch))
            yield from ((room, placement) for placement in self._wall_placed(stretch, piece))

    def _lintel(self, beam: Panel, *, meets_start: bool, meets_end: bool) -> Placement:
        """Returns a lintel, which stops short at each end where it meets a wall or a post."""
        sizes = self.draft.sizes
        inset = sizes.wall_thickness if meets_start else 0
        piece = lintel(self.draft, walls_met=meets_start + meets_end)
        pivot = self.draft.frame_at_start(beam.edge).moved(inset, -sizes.ceiling_height, 0)
        return pivot.placed(piece)._replace(is_mapped=False)

    def _lintels_over_removed_walls(self) -> Iterator[RoomPlacement]:
        """Yields a lintel under each wall whose lower part has been taken away, unless something is there."""
        draft = self.draft
        beams = {}
        for wall, room in self._walls.items():
            edge = wall.edge
            beam = edge.panel((edge.y - draft.sizes.slab, edge.y))
            is_taken_away = not without(beam.heights, draft.removed_from(edge.line))
            if is_taken_away and without(beam.heights, draft.slabs_in(edge.column())) == [beam.heights]:
                beams[beam] = room
        for beam in sorted(beams):
            meets_start, is_end_filled = self._filled_ends(beam)
            meets_end = is_end_filled or Panel(beam.edge.round_the_corner, beam.top) in beams
            yield beams[beam], self._lintel(beam, meets_start=meets_start, meets_end=meets_end)

    # Posts. The place of a post is a panel that starts at the post's corner.

    def _posts_at(self, vertex: Vertex) -> Iterator[Panel]:
        """Yields a place for a post, inside a room, wherever two walls touch only along the line up a vertex."""
        room_map = self.draft.room_map
        corners = {edge: _Corner(vertex, edge.column()) for edge in (Edge(*vertex, 0, turns) for turns in range(4))}
        ends = {y for corner in corners.values() for heights in self._wall_corners[corner] for y in heights}
        ends.update(y for corner in corners.values() for y in room_map.room_ends(corner.column))
        for heights in itertools.pairwise(sorted(ends)):
            empty = [edge for edge, corner in corners.items() if not self._wall_corners.takes_any(corner, heights)]
            are_diagonal = len(empty) == 2 and empty[1].turns - empty[0].turns == 2
            if are_diagonal:
                indoors = [edge for edge in empty if room_map.room_at(edge.column(), heights[0])]
                yield from (edge.panel(heights) for edge in indoors[:1])

    def _posts_under_roofs(self) -> Iterator[Panel]:
        """Yields a place for a post in each corner of each room that has a roof and no walls."""
        for room in self.draft.room_map.rooms:
            if room.roof and not room.walls:
                for storey, side in itertools.product(room.storeys, room.footprint.sides(room.y)):
                    yield side.reversed.part(0).panel(storey)

    def _lowest_for_post(self, place: Edge, room: PlanRoom) -> int:
        """Returns the height of a room's floor, unless a post that came down to that would be in a link's way."""
        sizes = self.draft.sizes
        square = (0, sizes.wall_thickness)
        is_in_the_way = self.draft.is_kept_clear(self.draft.frame_at_start(place).floor_area(room, square, square))
        return max(room.y, place.y - sizes.slab) if is_in_the_way else room.y

    @cached_property
    def _posts(self) -> dict[Panel, PlanRoom]:
        """The room of each storey of each post. A post goes down to its room's floor, or to a wall."""
        vertices = sorted({corner.vertex for corner in self._wall_corners.places})
        between_walls = (place for vertex in vertices for place in self._posts_at(vertex))
        posts: dict[Panel, PlanRoom] = {}
        posted = HeightsAt[_Corner]()
        for edge, top in (*between_walls, *self._posts_under_roofs()):
            corner, _ = _end_corners(edge)
            room = self.draft.room_map.owner_of(edge)
            walls = self._wall_corners[corner]
            bottom = max([self._lowest_for_post(edge, room), *(y for _, y in walls if y <= edge.y)])
            for heights in without((bottom, top), [*walls, *posted[corner]]):
                posted.update([(corner, heights)])
                storeys = cut(heights, (y for y, _ in room.storeys))
                posts |= {edge.panel(storey): room for storey in reversed(storeys)}
        return posts

    @cached_property
    def _filled_corners(self) -> HeightsAt[_Corner]:
        """The corners that walls and posts fill."""
        filled = HeightsAt((_end_corners(post.edge)[0], post.heights) for post in self._posts)
        filled.update((corner, each) for corner in self._wall_corners.places for each in self._wall_corners[corner])
        return filled

    def _post_pieces(self) -> Iterator[RoomPlacement]:
        draft = self.draft
        for post, room in self._posts.items():
            for bottom, top in without(post.heights, draft.slabs_in(post.edge.column())):
                yield room, draft.frame_at_start(post.edge.at_height(bottom)).placed(post_piece(draft, top - bottom))
