"""Nodes as a glTF 2.0 document: what both of its formats, the packs and the pages are written from."""

import json
import math
import struct
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pygltflib as gltf
from numpy.typing import NDArray

from gymgen.core.grid import Grid
from gymgen.files.formats.scene import Node
from gymgen.files.formats.textures import cells_per_metre, texture_path, texture_png
from gymgen.world.geometry.materials import MATERIALS, exported_name, linear_rgb
from gymgen.world.geometry.mesh import Floats, Mesh

ROUGHNESS = 0.9
_ROOT_HALF = math.sqrt(0.5)
_ROTATIONS = (None, [0, _ROOT_HALF, 0, _ROOT_HALF], [0, 1, 0, 0], [0, -_ROOT_HALF, 0, _ROOT_HALF])
_COMPONENTS = {"float32": gltf.FLOAT, "uint16": gltf.UNSIGNED_SHORT, "uint32": gltf.UNSIGNED_INT}


class Texture(NamedTuple):
    name: str
    source: bytes | str  # A PNG to embed, or its address.


Textures = Callable[[str], Texture]  # By material.


def linked_images(to_root: str) -> Textures:
    """`to_root` leads from the file to the output folder."""
    return lambda material: Texture(exported_name(material), to_root + texture_path(material))


def embedded_images(grid: Grid, *, prefix: str = "") -> Textures:
    return lambda material: Texture(prefix + exported_name(material), texture_png(material, cells_per_metre(grid)))


class GltfDocument:
    def __init__(self, name: str, nodes: Sequence[Node], image: Textures) -> None:
        self.root = gltf.GLTF2(asset=gltf.Asset(generator="gymgen"), scene=0)
        self.blob = bytearray(b"gymgen\0\0")  # A .bin file has nowhere else to say who wrote it.
        self._image = image
        self._materials: dict[str, int] = {}
        self._meshes: dict[tuple[Mesh, ...], int] = {}
        self.root.scenes = [gltf.Scene(name=name, nodes=[self._node(node) for node in nodes])]

    def _view(self, data: bytes, target: int | None = None) -> int:
        view = gltf.BufferView(buffer=0, byteOffset=len(self.blob), byteLength=len(data), target=target)
        self.blob += data + b"\0" * (-len(data) % 4)
        return _appended(self.root.bufferViews, view)

    def _accessor(self, array: NDArray[Any], **bounds: list[float]) -> int:
        is_indices = array.ndim == 1
        accessor = gltf.Accessor(
            bufferView=self._view(array.tobytes(), gltf.ELEMENT_ARRAY_BUFFER if is_indices else gltf.ARRAY_BUFFER),
            byteOffset=None,
            normalized=None,
            componentType=_COMPONENTS[array.dtype.name],
            count=len(array),
            type="SCALAR" if is_indices else f"VEC{array.shape[1]}",
            **bounds,
        )
        return _appended(self.root.accessors, accessor)

    def _uv(self, uv: Floats | None) -> int | None:
        # glTF's v runs down the image.
        return None if uv is None else self._accessor(np.subtract((0, 1), uv * (-1, 1)).astype("<f4"))

    def _material(self, name: str) -> int:
        if name not in self._materials:
            surface = gltf.PbrMetallicRoughness(metallicFactor=0, roughnessFactor=ROUGHNESS)
            if MATERIALS[name].has_grid:
                image_name, source = self._image(name)
                place = {"uri": source} if isinstance(source, str) else {"bufferView": self._view(source)}
                image = _appended(self.root.images, gltf.Image(name=image_name, mimeType="image/png", **place))
                self.root.samplers = [gltf.Sampler(magFilter=gltf.LINEAR, minFilter=gltf.LINEAR_MIPMAP_LINEAR)]
                texture = _appended(self.root.textures, gltf.Texture(sampler=0, source=image))
                surface.baseColorTexture = gltf.TextureInfo(index=texture)
            else:
                surface.baseColorFactor = [*linear_rgb(name), 1]
            material = gltf.Material(name=exported_name(name), pbrMetallicRoughness=surface, alphaCutoff=None)
            self._materials[name] = _appended(self.root.materials, material)
        return self._materials[name]

    def _primitive(self, mesh: Mesh) -> Any:
        positions = mesh.positions.astype("<f4")
        attributes = gltf.Attributes(
            POSITION=self._accessor(positions, min=positions.min(axis=0).tolist(), max=positions.max(axis=0).tolist()),
            NORMAL=self._accessor(mesh.normals.astype("<f4")),
            TEXCOORD_0=self._uv(mesh.uv),
            TEXCOORD_1=self._uv(mesh.lightmap_uv),
        )
        indices = self._accessor(mesh.triangles.ravel().astype("<u2" if len(positions) < 0xFFFF else "<u4"))
        material = self._material(mesh.material) if mesh.material else None
        return gltf.Primitive(attributes=attributes, indices=indices, material=material)

    def _node(self, node: Node) -> int:
        own = gltf.Node(name=node.name, translation=list(node.at_m) if any(node.at_m) else None)
        own.rotation = _ROTATIONS[node.turns]
        index = _appended(self.root.nodes, own)
        own.children = [self._node(child) for child in node.children]
        if meshes := tuple(node.meshes):
            if meshes not in self._meshes:
                mesh = gltf.Mesh(
                    name=node.mesh_name or node.name, primitives=[self._primitive(each) for each in meshes]
                )
                self._meshes[meshes] = _appended(self.root.meshes, mesh)
            own.mesh, own.extras = self._meshes[meshes], {"solid": node.is_solid}
        return index

    def json(self, buffer_uri: str | None) -> bytes:
        self.root.buffers = [gltf.Buffer(uri=buffer_uri, byteLength=len(self.blob))]
        # pygltflib's own encoder would take several times as long as all the rest of a build.
        return json.dumps(self.root, default=_stated_fields, separators=(",", ":"), check_circular=False).encode()


def _appended(items: list[Any], item: object) -> int:
    items.append(item)
    return len(items) - 1


def _stated_fields(item: object) -> dict[str, Any]:
    return {key: value for key, value in vars(item).items() if (value or value == 0) and key[0] != "_"}


def glb(name: str, nodes: Sequence[Node], images: Textures) -> bytes:
    document = GltfDocument(name, nodes, images)
    text = document.json(None)
    text += b" " * (-len(text) % 4)
    body = (
        struct.pack("<I4s", len(text), b"JSON")
        + text
        + struct.pack("<I4s", len(document.blob), b"BIN\0")
        + document.blob
    )
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body
