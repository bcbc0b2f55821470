"""The floors, roofs and walls that close the rooms. No two pieces share any space, and none meet only at an edge."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from gymgen.world.kit.placement import Placement
from gymgen.world.plans.cells import Edge, PlanCell, Vertex
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.lattice import above
from gymgen.world.plans.plan import PlanRoom
from gymgen.world.plans.wall_pieces import lintel, wall_piece

Square = tuple[Vertex, PlanCell]  # A corner of a cell, one wall thick each way.
InRoom = tuple[PlanRoom, Placement]


def tiles(draft: Draft, id: str, cells: Iterable[PlanCell]) -> Iterator[Placement]:
    """Whole modules where they fit."""
    left = dict.fromkeys(sorted(cells))
    for x, z, storey in list(left):
        if (x, z, storey) not in left:
            continue
        whole = Edge(x, z, storey, 0, 2).cells_ahead(2)
        is_whole = all(cell in left for cell in whole)
        for cell in whole if is_whole else whole[:1]:
            del left[cell]
        placement = draft.stance(Edge(x, z, storey, 0)).placed(draft.kit[id if is_whole else f"{id}_half"])
        yield placement._replace(is_mapped=id == "floor")


def roof_over(draft: Draft, cells: Iterable[PlanCell]) -> Iterator[Placement]:
    """Less where a floor is above."""
    bare = (cell for cell in cells if above(cell) not in draft.floors and above(cell) not in draft.lattice.room_at)
    return tiles(draft, "ceiling", bare)


def _ends(edge: Edge) -> tuple[Square, Square]:
    cell = edge.cell()
    return (edge.vertex(0), cell), (edge.vertex(1), cell)


@dataclass(frozen=True)
class Shell:
    draft: Draft

    def _is_capped(self, cell: PlanCell) -> bool:
        return self.draft.lattice.is_capped(cell) or above(cell) in self.draft.floors

    @cached_property
    def _removed(self) -> set[Edge]:
        return {part for edge, kind in self.draft.openings.items() if kind == "open" for part in edge.parts()}

    @cached_property
    def _walls(self) -> dict[Edge, PlanRoom]:
        return {edge: room for edge, room in self.draft.lattice.walls.items() if edge not in self._removed}

    @cached_property
    def _filled(self) -> set[Square]:
        return {square for edge in self._walls for square in _ends(edge)}

    def _seams(self) -> Iterator[Edge]:
        """Where two walls touch only along an upright line: a corner beside that line, in a room."""
        filled = self._filled
        room_at = self.draft.lattice.room_at
        for x, z, storey in sorted({(*vertex, cell[2]) for vertex, cell in filled}):
            corners = [Edge(x, z, storey, turns) for turns in range(4)]
            empty = [each for each in corners if ((x, z), each.cell()) not in filled]
            if len(empty) == 2 and empty[1].turns - empty[0].turns == 2:
                yield from [each for each in empty if each.cell() in room_at][:1]

    def _props(self) -> Iterator[Edge]:
        """A roof with no walls stands on its corners."""
        for room in (each for each in self.draft.lattice.rooms if each.roof and not each.walls):
            yield from (side.reversed.part(0) for storey in room.storeys for side in room.footprint.sides(storey))

    @cached_property
    def _posts(self) -> dict[Square, Edge]:
        """Each goes down to its room's floor, or to a wall."""
        posts = {}
        for edge in (*self._seams(), *self._props()):
            for storey in range(edge.storey, self.draft.lattice.room_at[edge.cell()].storey - 1, -1):
                if (square := _ends(edge.on(storey))[0]) in self._filled:
                    break
                posts[square] = edge.on(storey)
        return posts

    def _stretches(self) -> Iterator[tuple[Edge, str]]:
        """Each opening, and the plain wall around them in whole modules where it can be."""
        openings = {edge: kind for edge, kind in self.draft.openings.items() if kind != "open"}
        yield from openings.items()
        done = {part for edge in openings for part in edge.parts()}
        for edge, room in self._walls.items():
            if edge in done:
                continue
            before = edge.part(-1)  # A side's walls are listed from its far end.
            is_paired = before not in done and self._walls.get(before) is room
            is_paired = is_paired and self._is_capped(before.cell()) == self._is_capped(edge.cell())
            done.update((edge, before) if is_paired else (edge,))
            yield before.part(0, 2) if is_paired else edge, "wall"

    def _lintel(self, edge: Edge, *, meets_near: bool, meets_far: bool) -> Placement:
        stance = self.draft.stance(edge).moved(self.draft.sizes.wall_thickness * meets_near, 0, 0)
        return stance.placed(lintel(self.draft, walls_met=meets_near + meets_far))._replace(is_mapped=False)

    def _wall_pieces(self) -> Iterator[InRoom]:
        for edge, kind in self._stretches():
            room = self._walls[edge.part(0)]
            bare = [each for each in edge.parts() if not self._is_capped(each.cell())]
            is_tall = len(bare) == edge.cells
            is_butt = edge.next_side in self._walls
            piece = wall_piece(self.draft, kind, cells=edge.cells, is_tall=is_tall, is_butt=is_butt)
            yield room, self.draft.stance(edge).placed(piece)
            for part in () if is_tall else bare:
                yield room, self._lintel(part, meets_near=False, meets_far=part.next_side in self._walls)

    def _lintels(self) -> Iterator[InRoom]:
        """Under a wall whose lower part was taken away."""
        walls = self.draft.lattice.walls
        standing = self._filled | self._posts.keys()
        edges = [each for each in self._removed if each.on(each.storey + 1) in self._walls]
        bare = dict.fromkeys(each for each in sorted(edges) if not self._is_capped(each.cell()))
        for edge in bare:
            near, far = _ends(edge)
            meets_far = far in standing or edge.next_side in bare
            yield walls[edge], self._lintel(edge, meets_near=near in standing, meets_far=meets_far)

    def placements(self) -> Iterator[InRoom]:
        draft = self.draft
        for room in draft.lattice.rooms:
            floor = (cell for cell in room.footprint.cells(room.storey) if cell not in draft.floors)
            roof = roof_over(draft, room.footprint.cells(room.top - 1) if room.roof else ())
            yield from ((room, each) for each in (*tiles(draft, "floor", floor), *roof))
        yield from self._wall_pieces()
        yield from self._lintels()
        for (_, cell), edge in self._posts.items():
            post = draft.kit["wall_post" if self._is_capped(cell) else "wall_storey_post"]
            yield draft.lattice.room_at[cell], draft.stance(edge).placed(post)
