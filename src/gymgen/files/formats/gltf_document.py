"""Takes a tree of nodes, and gives a glTF 2.0 document and its buffer, for both glTF formats, the packs and the pages.

A mesh or a material is added when a node first uses it, and shared from then on. The document is made as plain JSON,
since importing pygltflib and encoding its records would add a tenth to every build.
"""

import math
import struct
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from gymgen.character.metrics.sheet import Metrics
from gymgen.character.profile.schema import Colors
from gymgen.core.json_text import JsonObject, compact_json
from gymgen.files.formats.scene import Node
from gymgen.files.formats.textures import cells_per_metre, texture_path, texture_png
from gymgen.world.geometry.materials import exported_name, palette_of
from gymgen.world.geometry.mesh import Floats, Mesh

ROUGHNESS = 0.9  # Of every material. With less, highlights hide the grid lines.
# glTF's own codes. pygltflib has them too, but a build does not import it.
UNSIGNED_SHORT = 5123
UNSIGNED_INT = 5125
FLOAT = 5126
ARRAY_BUFFER = 34962
ELEMENT_ARRAY_BUFFER = 34963
TRIANGLES = 4
_SAMPLER = {"magFilter": 9729, "minFilter": 9987, "wrapS": 10497, "wrapT": 10497}  # Smooth, mipmapped, repeating.
RESTART_INDEX = 0xFFFF  # glTF forbids it among 16-bit indices, so a mesh with this many vertices needs 32.
ALIGNMENT = 4  # glTF starts each view of a buffer, and each chunk of a GLB file, at a multiple of this many bytes.
_SIGNATURE = b"gymgen\0\0"  # Starts the buffer, since a .bin file has nowhere else to say who wrote it.
_GLB_HEADER = struct.Struct("<4sII")  # The word "glTF", the version, and the length of the file.
_CHUNK_HEADER = struct.Struct("<I4s")  # The length of the chunk's data, and its type.
_ROOT_HALF = math.sqrt(0.5)
_QUATERNIONS = {1: [0, _ROOT_HALF, 0, _ROOT_HALF], 2: [0, 1, 0, 0], 3: [0, -_ROOT_HALF, 0, _ROOT_HALF]}  # By turns.


class Looks(NamedTuple):
    """A document's colours, and where its textures are."""

    colors: Colors
    cells: int = 0  # Grid lines to a metre, for textures that are embedded.
    to_root: str | None = None  # The path from the file to the output folder, for textures that are linked instead.
    prefix: str = ""  # Goes before the name of each image.

    @classmethod
    def embedded(cls, metrics: Metrics, *, prefix: str = "") -> "Looks":
        return cls(metrics.profile.colors, cells_per_metre(metrics.grid), prefix=prefix)

    @classmethod
    def linked(cls, metrics: Metrics, *, to_root: str) -> "Looks":
        return cls(metrics.profile.colors, to_root=to_root)


class _Array(NamedTuple):
    """One attribute of a mesh's vertices, or its indices, ready for the buffer."""

    data: bytes
    target: int  # ARRAY_BUFFER or ELEMENT_ARRAY_BUFFER.
    accessor: JsonObject  # All the fields of its accessor but the buffer view.


def _vector_array(rows: Floats, **bounds: list[float]) -> _Array:
    accessor = {"componentType": FLOAT, "count": len(rows), "type": f"VEC{rows.shape[1]}", **bounds}
    return _Array(rows.astype("<f4").tobytes(), ARRAY_BUFFER, accessor)


def _position_array(positions: Floats) -> _Array:
    """glTF requires the bounds of positions, and they must be those of the 32-bit floats that are stored."""
    by_axis = positions.T.astype("<f4", order="C")
    return _vector_array(positions, max=by_axis.max(axis=1).tolist(), min=by_axis.min(axis=1).tolist())


def _uv_array(uv: Floats) -> _Array:
    """A mesh's v runs up the image, and glTF's runs down."""
    flipped = uv.copy()
    flipped[:, 1] = 1 - uv[:, 1]
    return _vector_array(flipped)


def _index_array(mesh: Mesh) -> _Array:
    dtype, component_type = ("<u2", UNSIGNED_SHORT) if len(mesh.positions) < RESTART_INDEX else ("<u4", UNSIGNED_INT)
    accessor = {"componentType": component_type, "count": mesh.triangles.size, "type": "SCALAR"}
    return _Array(mesh.triangles.astype(dtype).tobytes(), ELEMENT_ARRAY_BUFFER, accessor)


@lru_cache(maxsize=512)  # A piece is in its own file, in the showroom, and perhaps in the gym.
def _arrays(mesh: Mesh) -> tuple[dict[str, _Array], _Array]:
    """Returns a mesh's attributes, by glTF's names for them, and its indices."""
    attributes = {"POSITION": _position_array(mesh.positions), "NORMAL": _vector_array(mesh.normals)}
    if mesh.uv is not None:
        attributes["TEXCOORD_0"] = _uv_array(mesh.uv)
    if mesh.lightmap_uv is not None:
        attributes["TEXCOORD_1"] = _uv_array(mesh.lightmap_uv)
    return attributes, _index_array(mesh)


def _padded(data: bytes, filler: bytes) -> bytes:
    return data + filler * (-len(data) % ALIGNMENT)


class GltfDocument:
    """A document with one scene. Each method that adds something returns its index, by which others refer to it."""

    def __init__(self, name: str, nodes: Sequence[Node], looks: Looks) -> None:
        self.buffer = bytearray(_SIGNATURE)
        self._lists: dict[str, list[JsonObject]] = defaultdict(list)  # By their keys in the document.
        self._looks = looks
        self._palette = palette_of(looks.colors)
        self._material_indices: dict[str, int] = {}
        self._mesh_indices: dict[tuple[Mesh, ...], int] = {}
        self._add("scenes", {"name": name, "nodes": [self._add_node(node) for node in nodes]})

    def _add(self, key: str, item: JsonObject) -> int:
        self._lists[key].append(item)
        return len(self._lists[key]) - 1

    def _add_view(self, data: bytes, target: int | None = None) -> int:
        view = {"buffer": 0, "byteOffset": len(self.buffer), "byteLength": len(data)}
        if target:
            view["target"] = target
        self.buffer += _padded(data, b"\0")
        return self._add("bufferViews", view)

    def _add_accessor(self, array: _Array) -> int:
        return self._add("accessors", {"bufferView": self._add_view(array.data, array.target), **array.accessor})

    def _add_grid_texture(self, material: str) -> int:
        looks = self._looks
        image: JsonObject = {"mimeType": "image/png"}
        if looks.to_root is None:
            image["bufferView"] = self._add_view(texture_png(self._palette[material], looks.cells))
        else:
            image["uri"] = looks.to_root + texture_path(material)
        image["name"] = looks.prefix + exported_name(material)
        self._lists["samplers"] = [_SAMPLER]
        return self._add("textures", {"sampler": 0, "source": self._add("images", image)})

    def _add_material(self, name: str) -> int:
        """A material with a grid is white, since its texture is already tinted."""
        if name not in self._material_indices:
            surface: JsonObject = {"baseColorFactor": [1.0] * 4, "metallicFactor": 0, "roughnessFactor": ROUGHNESS}
            if self._palette[name].has_grid:
                surface["baseColorTexture"] = {"index": self._add_grid_texture(name), "texCoord": 0}
            else:
                surface["baseColorFactor"] = [*self._palette[name].linear_rgb, 1]
            material = {
                "pbrMetallicRoughness": surface,
                "emissiveFactor": [0.0, 0.0, 0.0],
                "alphaMode": "OPAQUE",
                "doubleSided": False,
                "name": exported_name(name),
            }
            self._material_indices[name] = self._add("materials", material)
        return self._material_indices[name]

    def _primitive(self, mesh: Mesh) -> JsonObject:
        """Adds a mesh's arrays and its material, and returns the primitive that refers to them."""
        attributes, indices = _arrays(mesh)
        primitive = {
            "attributes": {name: self._add_accessor(array) for name, array in attributes.items()},
            "indices": self._add_accessor(indices),
            "mode": TRIANGLES,
        }
        if mesh.material:
            primitive["material"] = self._add_material(mesh.material)
        return primitive

    def _add_mesh(self, node: Node) -> int:
        """A glTF mesh holds all of a node's meshes, each as a primitive."""
        meshes = tuple(node.meshes)
        if meshes not in self._mesh_indices:
            fields = {"primitives": [self._primitive(mesh) for mesh in meshes], "name": node.mesh_name or node.name}
            self._mesh_indices[meshes] = self._add("meshes", fields)
        return self._mesh_indices[meshes]

    def _add_node(self, node: Node) -> int:
        fields: JsonObject = {}
        index = self._add("nodes", fields)  # Before it is filled in, so that it comes before its children.
        if node.meshes:
            fields["extras"] = {"solid": node.is_solid}
            fields["mesh"] = self._add_mesh(node)
        if node.turns:
            fields["rotation"] = _QUATERNIONS[node.turns]
        if any(node.at_m):
            fields["translation"] = node.at_m
        if node.children:
            fields["children"] = [self._add_node(child) for child in node.children]
        fields["name"] = node.name
        return index

    def json(self, buffer_uri: str | None) -> bytes:
        """Returns the document's text. `buffer_uri` names the file of its buffer, and is None within a GLB file."""
        buffer: JsonObject = {"uri": buffer_uri} if buffer_uri else {}
        buffer["byteLength"] = len(self.buffer)
        root = {"asset": {"generator": "gymgen", "version": "2.0"}, "scene": 0, "buffers": [buffer], **self._lists}
        return compact_json(dict(sorted(root.items())), is_ascii=False).encode()


def glb(name: str, nodes: Sequence[Node], looks: Looks) -> bytes:
    """Returns a whole GLB file, whose scene is called `name`."""
    document = GltfDocument(name, nodes, looks)
    text = _padded(document.json(None), b" ")
    chunks = [
        _CHUNK_HEADER.pack(len(text), b"JSON"),
        text,
        _CHUNK_HEADER.pack(len(document.buffer), b"BIN\0"),
        bytes(document.buffer),
    ]
    file_length = _GLB_HEADER.size + sum(map(len, chunks))
    return b"".join([_GLB_HEADER.pack(b"glTF", 2, file_length), *chunks])
