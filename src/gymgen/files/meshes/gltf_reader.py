"""A glTF or GLB file as named nodes with their triangles.

It is read here, and not by trimesh, which trusts a file's counts and addresses, and drops nodes whose names repeat.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from gymgen.core.errors import quoted, refusal
from gymgen.files.meshes import gltf_shapes
from gymgen.files.meshes.gltf_data import DRACO, GltfData, Json, buffer_at, split
from gymgen.files.meshes.gltf_shapes import hull_of, physics_of, shape_triangles
from gymgen.files.meshes.parts import MOST_TRIANGLES, NO_TRIANGLES, Part, too_many_triangles
from gymgen.world.geometry.mesh import Floats

MOST_NODES = 200_000
DEEPEST_HIERARCHY = 256
_INSTANCING = "EXT_mesh_gpu_instancing"
_READ = (DRACO, "KHR_mesh_quantization", _INSTANCING, *gltf_shapes.EXTENSIONS)
_ABOUT_LOOKS = ("material", "texture", "light", "audio", "animation", "visibility")  # So they move no triangle.


class _Placed(NamedTuple):
    node: Json
    names: tuple[str, ...]  # From the root down.
    is_solid: bool
    world: Floats


def _composed(translations: Floats, rotations: Floats, scales: Floats) -> Floats:
    """(n, 4, 4)"""
    matrices = np.tile(np.eye(4), (len(translations), 1, 1))
    is_turned = rotations.any(axis=1)
    if is_turned.any():
        matrices[is_turned, :3, :3] = Rotation.from_quat(rotations[is_turned]).as_matrix()
    matrices[:, :3, :3] *= scales[:, None]
    matrices[:, :3, 3] = translations
    return matrices


_UNMOVED = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 0), "scale": (1, 1, 1)}


def _matrix(node: Json) -> Floats:
    if "matrix" in node:
        return np.array(node["matrix"], np.float64).reshape(4, 4).T
    matrix: Floats = _composed(*(np.array([node.get(key, usual)], np.float64) for key, usual in _UNMOVED.items()))[0]
    return matrix


def _instance_accessors(node: Json) -> dict[str, int]:
    attributes = node.get("extensions", {}).get(_INSTANCING, {}).get("attributes", {})
    return {key: attributes[key.upper()] for key in _UNMOVED if key.upper() in attributes}


def _instance_count(data: GltfData, node: Json) -> int:
    return max(map(data.count, _instance_accessors(node).values()), default=1)


def _instances(data: GltfData, placed: _Placed) -> Floats:
    """Where each copy of a node's mesh is."""
    accessors = _instance_accessors(placed.node)
    count = _instance_count(data, placed.node)
    if not accessors:
        return placed.world[None]
    columns = (data.numbers(accessors[key]) if key in accessors else [usual] * count for key, usual in _UNMOVED.items())
    return placed.world @ _composed(*(np.array(each, np.float64) for each in columns))


def _moved(triangles: Floats, matrices: Floats) -> Floats:
    copies = triangles @ matrices[:, None, :3, :3].transpose(0, 1, 3, 2) + matrices[:, None, None, :3, 3]
    is_mirrored = np.linalg.det(matrices[:, :3, :3]) < 0
    copies[is_mirrored] = copies[is_mirrored][:, :, ::-1]
    return np.asarray(copies.reshape(-1, 3, 3))


def _roots(document: Json) -> list[int]:
    if "scenes" in document:
        return list(document["scenes"][document.get("scene", 0)].get("nodes", []))
    nodes = document.get("nodes", [])
    return sorted(set(range(len(nodes))) - {child for node in nodes for child in node.get("children", ())})


def _walk(document: Json, roots: list[int]) -> Iterator[_Placed]:
    above = _Placed({}, (), True, np.eye(4))
    stack = [(root, above) for root in reversed(roots)]
    seen = set[int]()
    while stack:
        index, parent = stack.pop()
        if index in seen or len(parent.names) >= DEEPEST_HIERARCHY or len(seen) >= MOST_NODES:
            raise ValueError(f"its nodes form a loop, nest over {DEEPEST_HIERARCHY} deep or number over {MOST_NODES:,}")
        seen.add(index)
        node = document["nodes"][index]
        mesh_name = document["meshes"][node["mesh"]].get("name", "") if "mesh" in node else ""
        stated = node["extras"].get("solid") if isinstance(node.get("extras"), dict) else None
        is_solid = parent.is_solid if stated is None else stated not in (False, "false", "False", "0")
        is_solid = is_solid and not physics_of(document, node).is_trigger
        placed = _Placed(
            node, (*parent.names, str(node.get("name") or mesh_name)), is_solid, parent.world @ _matrix(node)
        )
        yield placed
        stack += ((child, placed) for child in reversed(node.get("children", ())))


def _drawn(data: GltfData, placed: _Placed) -> Part:
    surfaces = data.surfaces(placed.node["mesh"]) if "mesh" in placed.node else {}
    matrices = _instances(data, placed) if any(map(len, surfaces.values())) else placed.world[None]
    moved = {material: _moved(triangles, matrices) for material, triangles in surfaces.items()}
    return Part(placed.names, moved, placed.world[:3, 3], placed.is_solid)


def _check_count(data: GltfData, nodes: Iterable[_Placed]) -> None:
    drawn = [each.node for each in nodes if "mesh" in each.node]
    counts = {mesh: data.triangle_count(mesh) for mesh in {node["mesh"] for node in drawn}}
    count = sum(counts[node["mesh"]] * _instance_count(data, node) for node in drawn)
    if count > MOST_TRIANGLES:
        raise too_many_triangles(data.path, count)


def _shape_of_nodes(data: GltfData, root: int, *, is_convex: bool) -> Floats:
    nodes = list(_walk(data.document, [root]))
    _check_count(data, nodes)
    triangles = np.concatenate([NO_TRIANGLES, *(_drawn(data, each).triangles for each in nodes)])
    triangles = _moved(
        triangles, np.asarray(np.linalg.pinv(nodes[0].world[None]), np.float64)
    )  # Its own place is no part of the shape.
    return hull_of(triangles.reshape(-1, 3)) if is_convex else triangles


def _shapes(data: GltfData, nodes: list[_Placed]) -> Iterator[Part]:
    count = 0
    made = dict[str, Floats]()
    for placed in nodes:
        shape = physics_of(data.document, placed.node).shape
        if shape is None or not placed.is_solid:
            continue
        key = repr(shape)
        if key not in made and "node" in shape:
            made[key] = _shape_of_nodes(data, shape["node"], is_convex=shape["type"] == "convex")
        elif key not in made:
            made[key] = shape_triangles(data, shape)
        count += len(made[key])
        if count > MOST_TRIANGLES:
            raise too_many_triangles(data.path, count)
        yield Part(placed.names, {"": _moved(made[key], placed.world[None])}, placed.world[:3, 3], is_shape=True)


def _check_extensions(path: Path, document: Json) -> None:
    for name in document.get("extensionsRequired", ()):
        if name not in _READ and not any(word in name.lower() for word in _ABOUT_LOOKS):
            what = f"it needs the extension {quoted(name)}, which gymgen does not read"
            raise refusal(path, what, "export it again with that option off")


def gltf_parts(path: Path, contents: bytes) -> list[Part]:
    document, embedded = split(contents)
    _check_extensions(path, document)
    buffers = [buffer_at(path, buffer.get("uri"), embedded) for buffer in document.get("buffers", ())]
    data = GltfData(path, document, buffers)
    nodes = list(_walk(document, _roots(document)))
    _check_count(data, nodes)
    return [*(_drawn(data, each) for each in nodes), *_shapes(data, nodes)]
