"""Takes a level or a piece, and gives a `Model`: the tree of named meshes, in metres, that a format writes."""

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
from gymgen.world.kit.placement import Placement, added
from gymgen.world.level import Group, Level


class Node(NamedTuple):
    """A mesh, a marker, or a group of nodes. Only a piece with parts is a group that is moved, and none is turned."""

    name: str
    meshes: Sequence[Mesh] = ()  # One for each material. A marker or a group has none.
    is_solid: bool = False  # A character collides with its meshes.
    at_m: Point = (0, 0, 0)  # Where its pivot is, from that of its parent.
    turns: int = 0  # Quarter turns about +Y, from 0 to 3.
    children: Sequence["Node"] = ()
    mesh_name: str = ""  # The name of a mesh that copies of one piece share. If empty, the mesh has the node's name.


class Model(NamedTuple):
    """What one file shows: as meshes, and as the solids that they were made from."""

    stem: str  # Its path in the output folder, with no suffix.
    metrics: Metrics
    nodes: Sequence[Node]  # The roots of its tree of meshes.
    groups: Sequence[Group] = ()  # The same things as solids, for a format that has no meshes.
    level: Level | None = None  # The level, if the groups are a whole one.
    family: str = ""  # The name of a material file that models share. It is empty for collision, which has none.

    @property
    def name(self) -> str:
        return posixpath.basename(self.stem)

    @property
    def colors(self) -> Colors:
        return self.metrics.profile.colors

    @property
    def to_root(self) -> str:
        """Returns the path from its folder to the output folder, such as "../"."""
        return "../" * self.stem.count("/")


def leaves(nodes: Iterable[Node]) -> Iterator[Node]:
    """Yields every node of a tree that has a mesh, with its place counted from the root."""
    for node in nodes:
        if node.meshes:
            yield node
        else:
            yield from (leaf._replace(at_m=added(node.at_m, leaf.at_m)) for leaf in leaves(node.children))


class Mesher:
    """Makes models, and their nodes. It makes each piece's mesh once, however many files that goes into."""

    def __init__(self, metrics: Metrics) -> None:
        self.metrics = metrics
        self.grid = metrics.grid
        self._meshes: dict[Piece, Mesh] = {}

    def prepare(self, pieces: Iterable[Piece]) -> None:
        """Makes the meshes of many pieces together, which is far quicker than one at a time."""
        new = [piece for piece in dict.fromkeys(pieces) if piece not in self._meshes]
        made = meshes_of([(piece.faces, piece.material) for piece in new], scale_m=self.grid.fine_m)
        self._meshes.update(zip(new, made, strict=True))

    def mesh(self, piece: Piece) -> Mesh:
        if piece not in self._meshes:
            self.prepare([piece])
        return self._meshes[piece]

    def placed(self, placement: Placement) -> Node:
        """Returns the node of a piece in its place, with a child for each of its parts if it has any."""
        if not placement.parts:
            return self.placed_whole(placement)
        children = [self.placed_whole(part)._replace(mesh_name="") for part in placement.parts]
        return Node(placement.id, at_m=self.grid.point_m(placement.at), children=children)

    def placed_whole(self, placement: Placement) -> Node:
        """Returns a piece in its place as one mesh."""
        piece = placement.piece
        at_m = self.grid.point_m(placement.at)
        return Node(placement.id, [self.mesh(piece)], piece.is_solid, at_m, placement.turns, mesh_name=piece.id)

    def _paint(self, groups: Sequence[Group]) -> dict[str, list[Mesh]]:
        """Returns, by each group's id, a mesh for each colour of the patches that are painted on its ground."""
        faces_by_key = defaultdict(list)
        for group in groups:
            for patch in group.paint:
                faces_by_key[group.id, patch.material].append(patch.face(self.grid))
        shapes = [(faces, material) for (_, material), faces in faces_by_key.items()]
        meshes_by_group = defaultdict(list)
        for (group_id, _), mesh in zip(faces_by_key, meshes_of(shapes, scale_m=self.grid.fine_m), strict=True):
            meshes_by_group[group_id].append(mesh)
        return meshes_by_group

    def labels(self, groups: Sequence[Group]) -> dict[str, list[Node]]:
        """Returns, by each group's id, one node with its paint and its lettering, or none if it has no lettering."""
        labelled = [group for group in groups if group.labels]
        paint = self._paint(labelled)
        nodes: dict[str, list[Node]] = {group.id: [] for group in groups}
        for group in labelled:
            letters = lettering(group.labels, scale_m=self.grid.fine_m)
            nodes[group.id].append(Node(f"{group.id}_labels", [*paint.get(group.id, ()), letters]))
        return nodes

    def groups(self, groups: Sequence[Group]) -> list[Node]:
        """Returns a node for each group, whose children are its placements and its labels."""
        self.prepare(placement.piece for group in groups for placement in group.placements)
        labels = self.labels(groups)
        return [Node(group.id, children=[*map(self.placed, group.placements), *labels[group.id]]) for group in groups]

    def _markers(self, level: Level) -> list[Node]:
        """Returns an empty node for each of a level's landmarks, named so that the audit reads it back."""
        return [Node(name, at_m=at_m) for name, at_m in level.landmarks.markers()]

    def level(self, level: Level, *, marks_spawn: bool = True) -> Model:
        """Returns a level as it is drawn. A pack turns off `marks_spawn`, and marks it in its engine's own way."""
        nodes = self.groups(level.groups)
        if marks_spawn:
            nodes += self._markers(level)
        return Model(level.stem, self.metrics, nodes, level.groups, level, family=level.id)

    def _collision_meshes(self, pieces: Sequence[Piece]) -> dict[Piece, Mesh]:
        """Returns the mesh that each piece collides as: its own colliders if it has any, or else what is drawn."""
        with_colliders = [piece for piece in pieces if piece.colliders]
        made = meshes_of([(piece.collision_faces, "") for piece in with_colliders], scale_m=self.grid.fine_m)
        meshes = dict(zip(with_colliders, made, strict=True))
        return meshes | {piece: self.mesh(piece) for piece in pieces if not piece.colliders}

    def collision(self, level: Level) -> Model:
        """Returns a level as a character collides with it, with no groups, labels or materials."""
        solids = [placement for placement in level.placements if placement.piece.is_solid]
        pieces = list(dict.fromkeys(placement.piece for placement in solids))
        bare = {piece: mesh.for_collision() for piece, mesh in self._collision_meshes(pieces).items()}
        nodes = [
            self.placed_whole(placement)._replace(meshes=[bare[placement.piece]], mesh_name="") for placement in solids
        ]
        return Model(f"{level.stem}_collision", self.metrics, [*nodes, *self._markers(level)])

    def showroom(self, group: Group) -> Model:
        """Returns the model that has every piece of the kit laid out. It shares the gym's material file."""
        self.prepare(placement.piece for placement in group.placements)
        nodes = [*map(self.placed_whole, group.placements), *self.labels([group])[group.id]]
        return Model("kit", self.metrics, nodes, [group], family="gym")

    def piece(self, piece: Piece, *, folder: str = "") -> Model:
        """Returns one piece, with its pivot at the origin. The pieces in a folder share a material file."""
        placement = Placement(piece.id, piece)
        stem = posixpath.join(folder, piece.id)
        nodes = [self.placed(placement)]
        return Model(stem, self.metrics, nodes, [Group(piece.id, [placement])], family=folder or piece.id)
