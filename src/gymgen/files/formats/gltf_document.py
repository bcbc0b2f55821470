"""Nodes as a glTF 2.0 document: what both of its formats, the packs and the pages are written from.

It is made as plain JSON. Importing pygltflib's document model and encoding it would add a tenth to every build.
"""

import math
import struct
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import orjson

from gymgen.character.metrics.sheet import Metrics
from gymgen.character.profile.schema import Colors
from gymgen.core.json_text import JsonObject
from gymgen.files.formats.scene import Node
from gymgen.files.formats.textures import cells_per_metre, texture_path, texture_png
from gymgen.world.geometry.materials import exported_name, palette_of
from gymgen.world.geometry.mesh import Floats, Mesh

ROUGHNESS = 0.9
# glTF's own codes.
UNSIGNED_SHORT = 5123
UNSIGNED_INT = 5125
FLOAT = 5126
ARRAY_BUFFER = 34962
ELEMENT_ARRAY_BUFFER = 34963
TRIANGLES = 4
_SAMPLER = {"magFilter": 9729, "minFilter": 9987, "wrapS": 10497, "wrapT": 10497}  # Smooth, mipmapped, repeating.
_SIGNATURE = b"gymgen\0\0"  # A .bin file has nowhere else to say who wrote it.
_LISTS = (
    "accessors",
    "bufferViews",
    "buffers",
    "images",
    "materials",
    "meshes",
    "nodes",
    "samplers",
    "scenes",
    "textures",
)
_ROOT_HALF = math.sqrt(0.5)
_ROTATIONS = (None, [0, _ROOT_HALF, 0, _ROOT_HALF], [0, 1, 0, 0], [0, -_ROOT_HALF, 0, _ROOT_HALF])


class Looks(NamedTuple):
    """A document's colours, and where its textures are."""

    colors: Colors
    cells: int = 0  # Grid lines to a metre, for textures that are embedded.
    to_root: str | None = None  # From the file to the output folder, for textures that are linked instead.
    prefix: str = ""  # Of an image's name.

    @classmethod
    def embedded(cls, metrics: Metrics, *, prefix: str = "") -> "Looks":
        return cls(metrics.profile.colors, cells_per_metre(metrics.grid), prefix=prefix)

    @classmethod
    def linked(cls, metrics: Metrics, *, to_root: str) -> "Looks":
        return cls(metrics.profile.colors, to_root=to_root)


class _Column(NamedTuple):
    """One accessor's worth of a mesh."""

    data: bytes
    target: int
    accessor: dict[str, object]


def _vectors(rows: Floats, **bounds: list[float]) -> _Column:
    accessor = {"componentType": FLOAT, "count": len(rows), "type": f"VEC{rows.shape[1]}", **bounds}
    return _Column(rows.astype("<f4").tobytes(), ARRAY_BUFFER, accessor)


def _v_down(uv: Floats) -> Floats:
    """glTF's v runs down the image."""
    flipped = uv.copy()
    flipped[:, 1] = 1 - uv[:, 1]
    return flipped


def _indices(mesh: Mesh) -> _Column:
    dtype, component = ("<u2", UNSIGNED_SHORT) if len(mesh.positions) < 0xFFFF else ("<u4", UNSIGNED_INT)
    accessor = {"componentType": component, "count": mesh.triangles.size, "type": "SCALAR"}
    return _Column(mesh.triangles.astype(dtype).tobytes(), ELEMENT_ARRAY_BUFFER, accessor)


@lru_cache(maxsize=512)  # A piece is in its own file, in the showroom, and perhaps in the gym.
def _columns(mesh: Mesh) -> dict[str, _Column]:
    by_axis = mesh.positions.T.astype("<f4", order="C")
    bounds = {"max": by_axis.max(axis=1).tolist(), "min": by_axis.min(axis=1).tolist()}
    columns = {"POSITION": _vectors(mesh.positions, **bounds), "NORMAL": _vectors(mesh.normals)}
    for name, uv in (("TEXCOORD_0", mesh.uv), ("TEXCOORD_1", mesh.lightmap_uv)):
        if uv is not None:
            columns[name] = _vectors(_v_down(uv))
    return columns | {"indices": _indices(mesh)}


class GltfDocument:
    def __init__(self, name: str, nodes: Sequence[Node], looks: Looks) -> None:
        self.blob, self.length = [_SIGNATURE], len(_SIGNATURE)  # The binary buffer in parts, and its bytes in all.
        self._lists: dict[str, list[JsonObject]] = {key: [] for key in _LISTS}
        self._looks = looks
        self._palette = palette_of(looks.colors)
        self._materials: dict[str, int] = {}
        self._meshes: dict[tuple[Mesh, ...], int] = {}
        self._add("scenes", {"name": name, "nodes": [self._node(node) for node in nodes]})

    def _add(self, key: str, item: JsonObject) -> int:
        self._lists[key].append(item)
        return len(self._lists[key]) - 1

    def _view(self, data: bytes, target: int | None = None) -> int:
        view = {"buffer": 0, "byteOffset": self.length, "byteLength": len(data)}
        if target:
            view["target"] = target
        padding = bytes(-len(data) % 4)
        self.blob += (data, padding)
        self.length += len(data) + len(padding)
        return self._add("bufferViews", view)

    def _accessor(self, column: _Column) -> int:
        return self._add("accessors", {"bufferView": self._view(column.data, column.target), **column.accessor})

    def _grid_texture(self, material: str) -> int:
        looks = self._looks
        if looks.to_root is None:
            place: JsonObject = {"bufferView": self._view(texture_png(self._palette[material], looks.cells))}
        else:
            place = {"uri": looks.to_root + texture_path(material)}
        image = self._add("images", {"mimeType": "image/png", **place, "name": looks.prefix + exported_name(material)})
        self._lists["samplers"] = [_SAMPLER]
        return self._add("textures", {"sampler": 0, "source": image})

    def _material(self, name: str) -> int:
        if name not in self._materials:
            surface: JsonObject = {"baseColorFactor": [1.0] * 4, "metallicFactor": 0, "roughnessFactor": ROUGHNESS}
            if self._palette[name].has_grid:
                surface["baseColorTexture"] = {"index": self._grid_texture(name), "texCoord": 0}
            else:
                surface["baseColorFactor"] = [*self._palette[name].linear_rgb, 1]
            opaque = {"emissiveFactor": [0.0] * 3, "alphaMode": "OPAQUE", "doubleSided": False}
            material = {"pbrMetallicRoughness": surface, **opaque, "name": exported_name(name)}
            self._materials[name] = self._add("materials", material)
        return self._materials[name]

    def _primitive(self, mesh: Mesh) -> JsonObject:
        attributes = {name: self._accessor(column) for name, column in _columns(mesh).items()}
        indices = attributes.pop("indices")
        primitive = {"attributes": attributes, "indices": indices, "mode": TRIANGLES}
        if mesh.material:
            primitive["material"] = self._material(mesh.material)
        return primitive

    def _mesh(self, node: Node) -> int:
        meshes = tuple(node.meshes)
        if meshes not in self._meshes:
            primitives = [self._primitive(each) for each in meshes]
            self._meshes[meshes] = self._add("meshes", {"primitives": primitives, "name": node.mesh_name or node.name})
        return self._meshes[meshes]

    def _node(self, node: Node) -> int:
        own: JsonObject = {}
        index = self._add("nodes", own)
        if node.meshes:
            own |= {"extras": {"solid": node.is_solid}, "mesh": self._mesh(node)}
        if node.turns:
            own["rotation"] = _ROTATIONS[node.turns]
        if any(node.at_m):
            own["translation"] = node.at_m
        if node.children:
            own["children"] = [self._node(child) for child in node.children]
        own["name"] = node.name
        return index

    def json(self, buffer_uri: str | None) -> bytes:
        place = {"uri": buffer_uri} if buffer_uri else {}
        self._lists["buffers"] = [{**place, "byteLength": self.length}]
        root = {"asset": {"generator": "gymgen", "version": "2.0"}, "scene": 0}
        root |= {key: items for key, items in self._lists.items() if items}
        return orjson.dumps(dict(sorted(root.items())))


def glb(name: str, nodes: Sequence[Node], looks: Looks) -> bytes:
    document = GltfDocument(name, nodes, looks)
    text = document.json(None)
    text += b" " * (-len(text) % 4)
    text_head = struct.pack("<I4s", len(text), b"JSON")
    blob_head = struct.pack("<I4s", document.length, b"BIN\0")
    chunks = (text_head, text, blob_head, *document.blob)
    return b"".join((struct.pack("<4sII", b"glTF", 2, 12 + sum(map(len, chunks))), *chunks))
