"""A glTF or GLB file as named nodes with their triangles.

It is read here, and not by trimesh, which trusts a file's counts and addresses, and drops nodes whose names repeat.
"""

import base64
import json
import struct
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

import numpy as np
import pygltflib as gltf
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from gymgen.core.errors import quoted, refusal
from gymgen.core.text import decoded, read_bytes
from gymgen.files.meshes.parts import LARGEST_FILE_BYTES, MOST_TRIANGLES, Part, too_many_triangles
from gymgen.world.geometry.mesh import Floats

MOST_NODES = 200_000
DEEPEST_HIERARCHY = 256
_COMPRESSED = ("KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression")
_UNREAD = ("KHR_mesh_quantization", "EXT_mesh_gpu_instancing")
_COMPONENTS = {
    gltf.BYTE: "i1",
    gltf.UNSIGNED_BYTE: "u1",
    gltf.SHORT: "<i2",
    gltf.UNSIGNED_SHORT: "<u2",
    gltf.UNSIGNED_INT: "<u4",
    gltf.FLOAT: "<f4",
}
_WIDTHS = {gltf.SCALAR: 1, gltf.VEC3: 3}


def _split(data: bytes) -> tuple[dict[str, Any], bytes]:
    if not data.startswith(b"glTF"):
        return json.loads(decoded(data)), b""
    version, length, size = struct.unpack_from("<III", data, 4)
    if version != 2 or length > len(data):
        raise ValueError("it is cut short" if version == 2 else f"it is glTF {version}, not 2")
    return json.loads(data[20 : 20 + size].rstrip(b"\0")), data[28 + size : length]


def _buffer(path: Path, uri: str | None, embedded: bytes) -> bytes:
    if uri is None:
        return embedded
    if uri.startswith("data:"):
        return base64.b64decode(uri.partition(",")[2])
    name = PurePosixPath(unquote(uri).replace("\\", "/"))
    folder = path.resolve().parent
    # Decided from the text first: on Windows, even resolving a network path would contact its host.
    if ":" in str(name) or name.is_absolute() or not (folder / name).resolve().is_relative_to(folder):
        what = f"it points to {quoted(uri)}, which is outside its own folder"
        raise refusal(path, what, "export it as one .glb, or put that file beside it")
    return read_bytes(folder / name, where=str(path.parent / name), most_bytes=LARGEST_FILE_BYTES)


def _matrix(node: dict[str, Any]) -> Floats:
    if "matrix" in node:
        return np.array(node["matrix"], np.float64).reshape(4, 4).T
    matrix = np.eye(4)
    matrix[:3, :3] = np.diag(np.array(node.get("scale", (1, 1, 1)), np.float64))
    if any(node.get("rotation", ())):
        matrix[:3, :3] = Rotation.from_quat(node["rotation"]).as_matrix() @ matrix[:3, :3]
    matrix[:3, 3] = node.get("translation", (0, 0, 0))
    return matrix


def _nodes(document: dict[str, Any]) -> Iterator[tuple[dict[str, Any], tuple[str, ...], bool, Floats]]:
    """Each node of the scene, with the names from the root down, whether it is solid, and its place in the world."""
    nodes = document.get("nodes", [])
    if "scenes" in document:
        roots = document["scenes"][document.get("scene", 0)].get("nodes", [])
    else:
        roots = sorted(set(range(len(nodes))) - {child for node in nodes for child in node.get("children", ())})
    stack: list[tuple[int, tuple[str, ...], bool, Floats]] = [(root, (), True, np.eye(4)) for root in reversed(roots)]
    seen: set[int] = set()
    while stack:
        index, names, is_solid, parent = stack.pop()
        if index in seen or len(names) >= DEEPEST_HIERARCHY or len(seen) >= MOST_NODES:
            raise ValueError(f"its nodes form a loop, nest over {DEEPEST_HIERARCHY} deep or number over {MOST_NODES:,}")
        seen.add(index)
        node = nodes[index]
        mesh_name = document["meshes"][node["mesh"]].get("name", "") if "mesh" in node else ""
        stated = node["extras"].get("solid") if isinstance(node.get("extras"), dict) else None
        is_solid = is_solid if stated is None else stated not in (False, "false", "False", "0")
        names, world = (*names, str(node.get("name") or mesh_name)), parent @ _matrix(node)
        yield node, names, is_solid, world
        stack += ((child, names, is_solid, world) for child in reversed(node.get("children", ())))


def _surfaces(document: dict[str, Any], mesh: int) -> list[dict[str, Any]]:
    primitives = document["meshes"][mesh]["primitives"]
    return [
        each
        for each in primitives
        if each.get("mode", gltf.TRIANGLES) >= gltf.TRIANGLES and "POSITION" in each["attributes"]
    ]


def _corner_count(document: dict[str, Any], primitive: dict[str, Any]) -> int:
    return int(document["accessors"][primitive.get("indices", primitive["attributes"]["POSITION"])]["count"])


def _accessor(document: dict[str, Any], buffers: list[bytes], index: int) -> NDArray[Any]:
    """A view of its buffer, with a row for each element. numpy refuses one that reaches past the end."""
    accessor = document["accessors"][index]
    if "sparse" in accessor or "bufferView" not in accessor:
        raise ValueError("it has sparse geometry, which is not read")
    view = document["bufferViews"][accessor["bufferView"]]
    component, width = np.dtype(_COMPONENTS[accessor["componentType"]]), _WIDTHS[accessor["type"]]
    offset = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
    stride = view.get("byteStride") or width * component.itemsize
    if stride < width * component.itemsize:
        raise ValueError("its geometry is larger than its buffers")
    shape, strides = (accessor["count"], width), (stride, component.itemsize)
    return np.ndarray(shape, component, buffers[view["buffer"]], offset, strides)


def _triangles(document: dict[str, Any], buffers: list[bytes], primitive: dict[str, Any]) -> Floats:
    if primitive.get("mode") == gltf.TRIANGLE_FAN:
        raise ValueError("it has triangle fans, which are not read")
    points = _accessor(document, buffers, primitive["attributes"]["POSITION"])
    if "indices" in primitive:
        points = points[_accessor(document, buffers, primitive["indices"]).ravel()]
    if primitive.get("mode") == gltf.TRIANGLE_STRIP:
        corners = np.arange(len(points) - 2)[:, None] + (0, 1, 2)
        corners[1::2] = corners[1::2, ::-1]  # Every other one is wound the other way.
        points = points[corners.ravel()]
    return points.astype(np.float64).reshape(len(points) // 3, 3, 3)


def _geometry(document: dict[str, Any], buffers: list[bytes], mesh: int) -> Floats:
    surfaces = (each for each in _surfaces(document, mesh) if _corner_count(document, each) >= 3)
    return np.concatenate([np.empty((0, 3, 3)), *(_triangles(document, buffers, each) for each in surfaces)])


def gltf_parts(path: Path, data: bytes) -> list[Part]:
    document, embedded = _split(data)
    needed = [
        *document.get("extensionsRequired", ()),
        *(each for each in document.get("extensionsUsed", ()) if each in _UNREAD),
    ]
    if unread := next((each for each in needed if each in (*_COMPRESSED, *_UNREAD)), None):
        raise refusal(path, f"it uses {unread}, which gymgen does not read", "export it again with that option off")
    buffers = [_buffer(path, buffer.get("uri"), embedded) for buffer in document.get("buffers", ())]
    nodes = list(_nodes(document))
    used = [node["mesh"] for node, _, is_solid, _ in nodes if "mesh" in node and is_solid]
    counts = {mesh: sum(_corner_count(document, each) for each in _surfaces(document, mesh)) // 3 for mesh in set(used)}
    if (count := sum(counts[mesh] for mesh in used)) > MOST_TRIANGLES:
        raise too_many_triangles(path, count)
    geometry = {mesh: _geometry(document, buffers, mesh) for mesh in counts}
    parts = []
    for node, names, is_solid, world in nodes:
        triangles = geometry[node["mesh"]] if "mesh" in node and is_solid else np.empty((0, 3, 3))
        triangles = triangles @ world[:3, :3].T + world[:3, 3]
        is_mirrored = np.linalg.det(world[:3, :3]) < 0
        parts.append(Part(names, triangles[:, ::-1] if is_mirrored else triangles, world[:3, 3], is_solid))
    return parts
