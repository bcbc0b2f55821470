"""Takes a glTF or GLB file, and gives a `Part` for each of its nodes, and one more for each physics shape.

The triangles are counted, copies and all, before any is read, so a small file cannot fill the memory. trimesh's loader
is not used, since it trusts a file's counts and addresses, and drops nodes whose names repeat.
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pygltflib as gltf

from gymgen.core.errors import quoted, refusal
from gymgen.core.json_text import JsonObject
from gymgen.files.meshes.parts import NO_TRIANGLES, Contents, LevelFile, Part, check_triangle_count, moved
from gymgen.files.meshes.readers.gltf_data import DRACO, GltfData
from gymgen.files.meshes.readers.gltf_file import buffer_files, buffers_of, document_of
from gymgen.files.meshes.readers.gltf_nodes import (
    INSTANCING,
    PlacedNode,
    instance_count,
    instances_to_world,
    placed_nodes,
    root_nodes,
)
from gymgen.files.meshes.readers.gltf_physics import PHYSICS_EXTENSIONS, physics_of
from gymgen.world.geometry.mesh import Floats

_READ_EXTENSIONS = (DRACO, "KHR_mesh_quantization", INSTANCING, *PHYSICS_EXTENSIONS)
# An extension with one of these words in its name moves no triangle, so it need not be read.
_HARMLESS_WORDS = ("material", "texture", "light", "audio", "animation", "visibility")


def _check_extensions(path: Path, document: gltf.GLTF2) -> None:
    """Refuses a file whose geometry would be wrong without an extension that is not read."""
    for name in document.extensionsRequired:
        is_harmless = any(word in name.lower() for word in _HARMLESS_WORDS)
        if name not in _READ_EXTENSIONS and not is_harmless:
            what = f"it needs the extension {quoted(name)}, which gymgen does not read"
            raise refusal(path, what, "export it again with that option off")


def _check_size(data: GltfData, nodes: Iterable[PlacedNode]) -> None:
    """Refuses nodes that draw too many triangles between them."""
    drawn = [placed.node for placed in nodes if placed.node.mesh is not None]
    count_by_mesh = {mesh: data.triangle_count(mesh) for mesh in {node.mesh for node in drawn}}
    check_triangle_count(data.path, sum(count_by_mesh[node.mesh] * instance_count(data, node) for node in drawn))


def _drawn_part(data: GltfData, placed: PlacedNode) -> Part:
    """Returns a node with the triangles that it draws, if any."""
    surfaces = {} if placed.node.mesh is None else data.surfaces(placed.node.mesh)
    has_triangles = any(len(triangles) for triangles in surfaces.values())
    # Instances of nothing add no triangles, so their number has not been checked.
    matrices = instances_to_world(data, placed) if has_triangles else placed.to_world[None]
    in_world = {material: moved(triangles, matrices) for material, triangles in surfaces.items()}
    return Part(placed.names, in_world, placed.to_world[:3, 3], placed.is_solid and not placed.is_in_a_trigger)


def _triangles_under(data: GltfData, root: int) -> Floats:
    """Returns all that a node and those under it draw, in that node's own space."""
    nodes = list(placed_nodes(data, [root]))
    _check_size(data, nodes)
    triangles = np.concatenate([NO_TRIANGLES, *(_drawn_part(data, placed).triangles for placed in nodes)])
    to_root = np.asarray(np.linalg.pinv(nodes[0].to_world), np.float64)
    return moved(triangles, to_root[None])


def _collision_triangles(data: GltfData, shape: JsonObject) -> Floats:
    """Returns the triangles of a physics shape, whether it is given by its sizes, by a mesh or by a node."""
    # Most files have no physics shapes, and importing trimesh would be an eighth of a small level's audit.
    from gymgen.files.meshes.readers.shapes import PRIMITIVES, hull_of

    kind = shape["type"]
    if "node" in shape:
        triangles = _triangles_under(data, shape["node"])
        return hull_of(triangles.reshape(-1, 3)) if kind == "convex" else triangles
    sizes = shape.get(kind, shape)  # The older forms keep them beside the type.
    if kind in PRIMITIVES:
        return PRIMITIVES[kind](sizes)
    if kind not in ("convex", "hull", "trimesh", "mesh"):
        what = f"it has a physics shape of type {quoted(kind)}, which is not read"
        raise refusal(data.path, what, "use a mesh for it")
    if kind in ("convex", "hull") or sizes.get("convexHull"):
        return hull_of(data.points(sizes["mesh"]))
    return np.concatenate([NO_TRIANGLES, *data.surfaces(sizes["mesh"]).values()])


def _shape_parts(data: GltfData, nodes: list[PlacedNode]) -> dict[int, Part]:
    """Returns the collider or the trigger volume of each node that has one, by the node's number."""
    physics = {placed.number: physics_of(data.document, placed.node) for placed in nodes}
    trigger_members = {member for each in physics.values() for member in each.members}
    triangles_by_shape: dict[str, Floats] = {}  # Many nodes may share one shape.
    parts = {}
    count = 0
    for placed in nodes:
        shape, is_trigger, follows_its_body, _ = physics[placed.number]
        is_trigger |= placed.number in trigger_members or (follows_its_body and placed.is_in_a_trigger)
        if shape is None or not (placed.is_solid or is_trigger):
            continue
        key = repr(shape)
        if key not in triangles_by_shape:
            triangles_by_shape[key] = _collision_triangles(data, shape)
        triangles = triangles_by_shape[key]
        count += len(triangles)
        check_triangle_count(data.path, count)
        surfaces = {"": moved(triangles, placed.to_world[None])}
        origin = placed.to_world[:3, 3]
        parts[placed.number] = Part(placed.names, surfaces, origin, is_solid=not is_trigger, is_shape=True)
    return parts


def read(file: LevelFile) -> Contents:
    path = file.path
    document = document_of(path, file.data())
    _check_extensions(path, document)
    data = GltfData(path, document, buffers_of(path, document))
    nodes = list(placed_nodes(data, root_nodes(document)))
    _check_size(data, nodes)
    shapes = _shape_parts(data, nodes)
    parts = [part for placed in nodes for part in (_drawn_part(data, placed), shapes.get(placed.number)) if part]
    return Contents(parts, other_files=buffer_files(path, document))
