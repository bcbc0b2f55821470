"""Takes a glTF document's hierarchy, and gives each node's names, its place in the world, and its copies.

trimesh's scene graph is not used, since it knows a node by its name, and so drops nodes whose names repeat.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pygltflib as gltf

from gymgen.files.meshes.parts import check_depth
from gymgen.files.meshes.readers.gltf_data import GltfData
from gymgen.files.meshes.readers.gltf_physics import physics_of
from gymgen.world.geometry.mesh import Floats

INSTANCING = "EXT_mesh_gpu_instancing"
# The three parts of a transform, by the names of an instance's attributes, each with the value that moves nothing.
_UNMOVED = {"TRANSLATION": (0, 0, 0), "ROTATION": (0, 0, 0, 0), "SCALE": (1, 1, 1)}
_FALSE_VALUES = (False, "false", "False", "0")  # As editors write a custom property that is off.


class PlacedNode(NamedTuple):
    number: int  # Its index among the document's nodes.
    node: gltf.Node
    names: tuple[str, ...]  # From the root down to its own. A node with no name has its mesh's.
    is_solid: bool  # No `solid` in its extras, or in those above it, says otherwise.
    is_in_a_trigger: bool  # It is a trigger, or is under one.
    to_world: Floats  # (4, 4): from its own space to the file's.


def _transforms(translations: Floats, rotations: Floats, scales: Floats) -> Floats:
    """Returns (n, 4, 4) matrices that scale, turn by a quaternion, and then move. A quaternion of zeros is no turn."""
    matrices = np.tile(np.eye(4), (len(translations), 1, 1))
    is_turned = rotations.any(axis=1)
    if is_turned.any():
        from scipy.spatial.transform import Rotation  # It is slow to import.

        matrices[is_turned, :3, :3] = Rotation.from_quat(rotations[is_turned]).as_matrix()
    matrices[:, :3, :3] *= scales[:, None]
    matrices[:, :3, 3] = translations
    return matrices


def _to_parent(node: gltf.Node) -> Floats:
    """Returns the (4, 4) matrix from a node's own space to its parent's."""
    if node.matrix is not None:
        return np.array(node.matrix, np.float64).reshape(4, 4).T  # glTF lists it by columns.
    translations = np.array([node.translation or _UNMOVED["TRANSLATION"]], np.float64)
    rotations = np.array([node.rotation or _UNMOVED["ROTATION"]], np.float64)
    scales = np.array([node.scale or _UNMOVED["SCALE"]], np.float64)
    return np.asarray(_transforms(translations, rotations, scales)[0])


def _instance_accessors(node: gltf.Node) -> dict[str, int]:
    """Returns the accessor of each part of a transform that differs among a node's instances."""
    attributes = node.extensions.get(INSTANCING, {}).get("attributes", {})
    return {name: attributes[name] for name in _UNMOVED if name in attributes}


def instance_count(data: GltfData, node: gltf.Node) -> int:
    """Returns how many copies of its mesh a node draws."""
    return max(map(data.count, _instance_accessors(node).values()), default=1)


def instances_to_world(data: GltfData, placed: PlacedNode) -> Floats:
    """Returns a (4, 4) matrix for each copy of a node's mesh."""
    accessors = _instance_accessors(placed.node)
    if not accessors:
        return placed.to_world[None]
    count = instance_count(data, placed.node)

    def rows(name: str) -> Floats:
        values = data.numbers(accessors[name]) if name in accessors else np.tile(_UNMOVED[name], (count, 1))
        return np.array(values, np.float64)

    return placed.to_world @ _transforms(rows("TRANSLATION"), rows("ROTATION"), rows("SCALE"))


def root_nodes(document: gltf.GLTF2) -> list[int]:
    """Returns the roots of the default scene. In a file with no scene, they are all the nodes that have no parent."""
    if document.scenes:
        return list(document.scenes[document.scene].nodes)
    children = {child for node in document.nodes for child in node.children}
    return [index for index in range(len(document.nodes)) if index not in children]


def _name(document: gltf.GLTF2, node: gltf.Node) -> str:
    mesh_name = None if node.mesh is None else document.meshes[node.mesh].name
    return str(node.name or mesh_name or "")


def _is_solid(node: gltf.Node, *, is_parent_solid: bool) -> bool:
    stated = node.extras.get("solid") if isinstance(node.extras, dict) else None
    return is_parent_solid if stated is None else stated not in _FALSE_VALUES


def placed_nodes(data: GltfData, roots: list[int]) -> Iterator[PlacedNode]:
    """Yields the roots and all the nodes under them, depth first."""
    document = data.document
    world = PlacedNode(-1, gltf.Node(), names=(), is_solid=True, is_in_a_trigger=False, to_world=np.eye(4))
    waiting = [(root, world) for root in reversed(roots)]
    seen = set[int]()
    while waiting:
        index, parent = waiting.pop()
        if index in seen:
            raise ValueError("its nodes form a loop")
        check_depth(data.path, len(parent.names) + 1)
        seen.add(index)
        node = document.nodes[index]
        placed = PlacedNode(
            index,
            node,
            names=(*parent.names, _name(document, node)),
            is_solid=_is_solid(node, is_parent_solid=parent.is_solid),
            is_in_a_trigger=parent.is_in_a_trigger or physics_of(document, node).is_trigger,
            to_world=parent.to_world @ _to_parent(node),
        )
        yield placed
        waiting += [(child, placed) for child in reversed(node.children)]
