"""A glTF or GLB file as named nodes with their triangles.

The document is checked and its hierarchy walked here, because trimesh trusts a file's counts and addresses, and drops
nodes whose names repeat. trimesh decodes the geometry.
"""

import base64
import io
import json
import struct
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

import numpy as np
import trimesh

from gymgen.core.errors import quoted, refusal
from gymgen.core.text import decoded, read_bytes
from gymgen.geometry.mesh import Floats
from gymgen.meshfiles.parts import LARGEST_FILE_BYTES, MOST_TRIANGLES, Part, too_many_triangles

MOST_NODES = 200_000
DEEPEST_HIERARCHY = 256
TRIANGLES, STRIP, FAN = 4, 5, 6
_COMPRESSED = ("KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression")
_UNREAD = ("KHR_mesh_quantization", "EXT_mesh_gpu_instancing")
_COMPONENT_BYTES = {5120: 1, 5121: 1, 5122: 2, 5123: 2, 5125: 4, 5126: 4}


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
    x, y, z, w = node.get("rotation", (0, 0, 0, 1))
    matrix: Floats = trimesh.transformations.quaternion_matrix([w, x, y, z])  # type: ignore[no-untyped-call]
    matrix[:3, :3] *= np.array(node.get("scale", (1, 1, 1)), np.float64)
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
        each for each in primitives if each.get("mode", TRIANGLES) >= TRIANGLES and "POSITION" in each["attributes"]
    ]


def _corner_count(document: dict[str, Any], primitive: dict[str, Any]) -> int:
    return int(document["accessors"][primitive.get("indices", primitive["attributes"]["POSITION"])]["count"])


def _geometry(document: dict[str, Any], buffers: list[bytes], meshes: list[int]) -> dict[int, Floats]:
    """Each mesh's triangles. trimesh is given a GLB of positions and indices alone, rebuilt within its bounds."""
    blob = bytearray()
    bare: dict[str, Any] = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], "meshes": [], "nodes": []}
    copies: dict[int, int] = {}

    def copied(index: int) -> int:
        if index not in copies:
            accessor = document["accessors"][index]
            if "sparse" in accessor or "bufferView" not in accessor:
                raise ValueError("it has sparse geometry, which is not read")
            view = document["bufferViews"][accessor["bufferView"]]
            size = _COMPONENT_BYTES[accessor["componentType"]] * {"SCALAR": 1, "VEC3": 3}[accessor["type"]]
            offset, stride = view.get("byteOffset", 0) + accessor.get("byteOffset", 0), view.get("byteStride") or size
            if stride < size or len(blob) + accessor["count"] * size > LARGEST_FILE_BYTES:
                raise ValueError("its geometry is larger than its buffers")
            data = np.ndarray(
                (accessor["count"], size), np.uint8, buffers[view["buffer"]], offset, (stride, 1)
            ).tobytes()
            copies[index] = len(copies)
            bare["bufferViews"].append({"buffer": 0, "byteOffset": len(blob), "byteLength": len(data)})
            bare["accessors"].append(
                {"bufferView": copies[index], **{key: accessor[key] for key in ("componentType", "count", "type")}}
            )
            blob.extend(data + b"\0" * (-len(data) % 4))
        return copies[index]

    owners: list[int] = []
    for mesh in meshes:
        for primitive in _surfaces(document, mesh):
            if primitive.get("mode") == FAN:
                raise ValueError("it has triangle fans, which are not read")
            if _corner_count(document, primitive) >= 3:
                own = {
                    "attributes": {"POSITION": copied(primitive["attributes"]["POSITION"])},
                    "mode": primitive.get("mode", TRIANGLES),
                }
                own |= {"indices": copied(primitive["indices"])} if "indices" in primitive else {}
                bare["meshes"].append({"name": f"m{len(owners)}", "primitives": [own]})
                owners.append(mesh)
    found: dict[int, list[Floats]] = {mesh: [np.empty((0, 3, 3))] for mesh in meshes}
    if owners:
        text = json.dumps(bare | {"buffers": [{"byteLength": len(blob)}], "scenes": [{"nodes": []}]}).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(blob), b"BIN\0") + blob
        loaded = trimesh.exchange.gltf.load_glb(io.BytesIO(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body))
        for i, mesh in enumerate(owners):
            geometry = loaded["geometry"][f"m{i}"]
            found[mesh].append(np.asarray(geometry["vertices"], np.float64)[np.reshape(geometry["faces"], (-1, 3))])
    return {mesh: np.concatenate(parts) for mesh, parts in found.items()}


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
    geometry = _geometry(document, buffers, sorted(counts))
    parts = []
    for node, names, is_solid, world in nodes:
        triangles = geometry[node["mesh"]] if "mesh" in node and is_solid else np.empty((0, 3, 3))
        triangles = triangles @ world[:3, :3].T + world[:3, 3]
        is_mirrored = np.linalg.det(world[:3, :3]) < 0
        parts.append(Part(names, triangles[:, ::-1] if is_mirrored else triangles, world[:3, 3], is_solid))
    return parts
