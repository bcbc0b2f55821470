"""Levels and pieces as trees of named meshes in metres: what every format is written from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import NamedTuple

from gymgen.character.metrics.sheet import Metrics
from gymgen.character.profile.schema import Colors
from gymgen.core.grid import Grid
from gymgen.world.geometry.lettering import lettering
from gymgen.world.geometry.mesh import Mesh, mesh_of
from gymgen.world.geometry.solids import Point
from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement
from gymgen.world.level import Group, Level


class Node(NamedTuple):
    """A group stands at the origin, so a mesh's `at_m` is also its place in the world."""

    name: str
    meshes: Sequence[Mesh] = ()
    is_solid: bool = False
    at_m: Point = (0, 0, 0)
    turns: int = 0
    children: Sequence["Node"] = ()
    mesh_name: str = ""  # Where copies of one piece share a mesh. Otherwise it has the node's name.


class Model(NamedTuple):
    """What one file shows: as meshes, and as the solids that they were made from."""

    stem: str  # Its path in the output folder, with no suffix.
    metrics: Metrics
    nodes: Sequence[Node]
    groups: Sequence[Group] = ()
    level: Level | None = None  # Where the groups are a whole level.
    family: str = ""  # Models of one family share their material file. Collision has no materials.

    @property
    def name(self) -> str:
        return PurePosixPath(self.stem).name

    @property
    def colors(self) -> Colors:
        return self.metrics.profile.colors

    @property
    def to_root(self) -> str:
        """The way from its folder to the output folder."""
        return "../" * self.stem.count("/")


def leaves(nodes: Iterable[Node]) -> Iterator[Node]:
    """The nodes that have a mesh."""
    for node in nodes:
        yield from (node,) if node.meshes else leaves(node.children)


@dataclass(frozen=True)
class Mesher:
    """Makes each piece's mesh once, however many files it goes into."""

    metrics: Metrics
    _meshes: dict[Piece, Mesh] = field(default_factory=dict)
    _colliders: dict[Piece, Mesh] = field(default_factory=dict)

    @property
    def grid(self) -> Grid:
        return self.metrics.grid

    def mesh(self, piece: Piece) -> Mesh:
        if piece not in self._meshes:
            self._meshes[piece] = mesh_of(piece.faces, piece.material, scale_m=self.grid.fine_m)
        return self._meshes[piece]

    def placed(self, placement: Placement) -> Node:
        piece, at_m = placement.piece, self.grid.point_m(placement.at)
        return Node(placement.id, [self.mesh(piece)], piece.is_solid, at_m, placement.turns, mesh_name=piece.id)

    def _colliding(self, placement: Placement) -> Node:
        piece = placement.piece
        if piece not in self._colliders:
            mesh = mesh_of(piece.collision_faces, "", scale_m=self.grid.fine_m) if piece.colliders else self.mesh(piece)
            self._colliders[piece] = replace(mesh, material="", uv=None)
        return self.placed(placement)._replace(meshes=[self._colliders[piece]], mesh_name="")

    def labels(self, group: Group) -> Iterator[Node]:
        patches = defaultdict(list)
        for patch in group.paint:
            patches[patch.material].append(patch.face(self.grid))
        meshes = [mesh_of(faces, material, scale_m=self.grid.fine_m) for material, faces in patches.items()]
        if group.labels:
            yield Node(f"{group.id}_labels", [*meshes, lettering(group.labels, scale_m=self.grid.fine_m)])

    def group(self, group: Group) -> Node:
        return Node(group.id, children=[*map(self.placed, group.placements), *self.labels(group)])

    def _markers(self, level: Level) -> list[Node]:
        return [Node(name, at_m=self.grid.point_m(at)) for name, at in {"spawn": level.spawn, **level.goals}.items()]

    def level(self, level: Level, *, marks_spawn: bool = True) -> Model:
        """A pack marks the spawn in its engine's own way."""
        nodes = [*map(self.group, level.groups), *(self._markers(level) if marks_spawn else ())]
        return Model(level.stem, self.metrics, nodes, level.groups, level, family=level.id)

    def collision(self, level: Level) -> Model:
        nodes = [self._colliding(placement) for placement in level.placements if placement.piece.is_solid]
        return Model(f"{level.stem}_collision", self.metrics, [*nodes, *self._markers(level)])

    def showroom(self, group: Group) -> Model:
        return Model("kit", self.metrics, self.group(group).children, [group], family="gym")

    def piece(self, piece: Piece, *, folder: str = "") -> Model:
        placement = Placement(piece.id, piece)
        stem, nodes = str(PurePosixPath(folder, piece.id)), [self.placed(placement)]
        return Model(stem, self.metrics, nodes, [Group(piece.id, [placement])], family=folder or piece.id)
