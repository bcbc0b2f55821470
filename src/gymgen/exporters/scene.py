"""A build as trees of named meshes in metres: what every mesh format is written from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from gymgen.core.grid import Grid
from gymgen.geometry.lettering import lettering
from gymgen.geometry.mesh import Mesh, mesh_of
from gymgen.geometry.solids import Point
from gymgen.pieces.piece import Piece
from gymgen.pieces.placement import Placement
from gymgen.stations.station import Station


@dataclass(frozen=True)
class Node:
    """A group stands at the origin, so a mesh's `at_m` is also its place in the world."""

    name: str
    meshes: Sequence[Mesh] = ()
    is_solid: bool = False
    at_m: Point = (0, 0, 0)
    turns: int = 0
    children: Sequence["Node"] = ()
    mesh_name: str = ""  # Where copies of one piece share a mesh. Otherwise it has the node's name.


SPAWN = Node("spawn")


def leaves(nodes: Iterable[Node]) -> Iterator[Node]:
    """The nodes that have a mesh."""
    for node in nodes:
        yield from (node,) if node.meshes else leaves(node.children)


@dataclass(frozen=True)
class Scenes:
    """Makes each piece's mesh once, however many files it goes into."""

    grid: Grid
    _meshes: dict[Piece, Mesh] = field(default_factory=dict)

    def mesh(self, piece: Piece) -> Mesh:
        if piece not in self._meshes:
            self._meshes[piece] = mesh_of(piece.faces, piece.material, scale_m=self.grid.fine_m)
        return self._meshes[piece]

    def placed(self, placement: Placement) -> Node:
        x, y, z = map(self.grid.metres, placement.at)
        piece = placement.piece
        return Node(placement.id, [self.mesh(piece)], piece.is_solid, (x, y, z), placement.turns, mesh_name=piece.id)

    def piece(self, piece: Piece) -> Node:
        return self.placed(Placement(piece.id, piece))

    def collision(self, placement: Placement) -> Node:
        piece = placement.piece
        mesh = mesh_of(piece.collision_faces, "", scale_m=self.grid.fine_m) if piece.colliders else self.mesh(piece)
        return replace(self.placed(placement), meshes=[replace(mesh, material="", uv=None)], mesh_name="")

    def labels(self, station: Station) -> Iterator[Node]:
        patches = defaultdict(list)
        for patch in station.paint:
            patches[patch.material].append(patch.face(self.grid))
        meshes = [mesh_of(faces, material, scale_m=self.grid.fine_m) for material, faces in patches.items()]
        if station.labels:
            yield Node(f"{station.id}_labels", [*meshes, lettering(station.labels, scale_m=self.grid.fine_m)])

    def station(self, station: Station) -> Node:
        return Node(station.id, children=[*map(self.placed, station.placements), *self.labels(station)])

    def gym_collision(self, stations: Iterable[Station]) -> list[Node]:
        return [self.collision(each) for station in stations for each in station.placements if each.piece.is_solid]
