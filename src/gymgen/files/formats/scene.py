"""Levels and pieces as trees of named meshes in metres: what every format is written from."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gymgen.character.metrics.sheet import Metrics
from gymgen.character.profile.schema import Colors
from gymgen.world.geometry.lettering import lettering
from gymgen.world.geometry.mesh import Mesh, meshes_of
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
        return posixpath.basename(self.stem)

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


class Mesher:
    """Makes each piece's mesh once, however many files it goes into."""

    def __init__(self, metrics: Metrics) -> None:
        self.metrics = metrics
        self.grid = metrics.grid
        self._meshes: dict[Piece, Mesh] = {}

    def prepare(self, pieces: Iterable[Piece]) -> None:
        """Makes their meshes together, which is far quicker than one at a time."""
        new = [piece for piece in dict.fromkeys(pieces) if piece not in self._meshes]
        made = meshes_of([(piece.faces, piece.material) for piece in new], scale_m=self.grid.fine_m)
        self._meshes.update(zip(new, made, strict=True))

    def mesh(self, piece: Piece) -> Mesh:
        if piece not in self._meshes:
            self.prepare([piece])
        return self._meshes[piece]

    def placed(self, placement: Placement) -> Node:
        piece = placement.piece
        at_m = self.grid.point_m(placement.at)
        return Node(placement.id, [self.mesh(piece)], piece.is_solid, at_m, placement.turns, mesh_name=piece.id)

    def labels(self, groups: Sequence[Group]) -> dict[str, list[Node]]:
        """By each group's id: one node of its paint and its lettering, if it has any lettering."""
        labelled = [group for group in groups if group.labels]
        patches = defaultdict(list)
        for group in labelled:
            for patch in group.paint:
                patches[group.id, patch.material].append(patch.face(self.grid))
        made = meshes_of([(faces, material) for (_, material), faces in patches.items()], scale_m=self.grid.fine_m)
        paint = dict(zip(patches, made, strict=True))
        nodes: dict[str, list[Node]] = {group.id: [] for group in groups}
        for group in labelled:
            own = [mesh for (id, _), mesh in paint.items() if id == group.id]
            letters = lettering(group.labels, scale_m=self.grid.fine_m)
            nodes[group.id].append(Node(f"{group.id}_labels", [*own, letters]))
        return nodes

    def groups(self, groups: Sequence[Group]) -> list[Node]:
        self.prepare(placement.piece for group in groups for placement in group.placements)
        labels = self.labels(groups)
        return [Node(group.id, children=[*map(self.placed, group.placements), *labels[group.id]]) for group in groups]

    def _markers(self, level: Level) -> list[Node]:
        return [Node(name, at_m=at_m) for name, at_m in level.landmarks.markers()]

    def level(self, level: Level, *, marks_spawn: bool = True) -> Model:
        """A pack marks the spawn in its engine's own way."""
        nodes = [*self.groups(level.groups), *(self._markers(level) if marks_spawn else ())]
        return Model(level.stem, self.metrics, nodes, level.groups, level, family=level.id)

    def collision(self, level: Level) -> Model:
        solids = [placement for placement in level.placements if placement.piece.is_solid]
        pieces = list(dict.fromkeys(placement.piece for placement in solids))
        unlike = [piece for piece in pieces if piece.colliders]  # They do not collide as they look.
        made = meshes_of([(piece.collision_faces, "") for piece in unlike], scale_m=self.grid.fine_m)
        own = dict(zip(unlike, made, strict=True))
        meshes = {piece: [(own.get(piece) or self.mesh(piece)).for_collision()] for piece in pieces}
        nodes = [self.placed(each)._replace(meshes=meshes[each.piece], mesh_name="") for each in solids]
        return Model(f"{level.stem}_collision", self.metrics, [*nodes, *self._markers(level)])

    def showroom(self, group: Group) -> Model:
        (node,) = self.groups([group])
        return Model("kit", self.metrics, node.children, [group], family="gym")

    def piece(self, piece: Piece, *, folder: str = "") -> Model:
        placement = Placement(piece.id, piece)
        stem = posixpath.join(folder, piece.id)
        nodes = [self.placed(placement)]
        return Model(stem, self.metrics, nodes, [Group(piece.id, [placement])], family=folder or piece.id)
