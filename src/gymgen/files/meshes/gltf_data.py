"""A glTF or GLB file's document, and the numbers and triangles in its buffers."""

import base64
import json
import struct
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

import numpy as np
import pygltflib as gltf
from numpy.typing import NDArray

from gymgen.core.errors import quoted, refusal
from gymgen.core.platforms import needing
from gymgen.core.text import decoded, read_bytes
from gymgen.files.meshes.parts import LARGEST_FILE_BYTES, MOST_TRIANGLES, Surfaces, too_many_triangles
from gymgen.world.geometry.mesh import Floats, Ints

Json = dict[str, Any]
DRACO = "KHR_draco_mesh_compression"
_COMPONENTS = {
    gltf.BYTE: "i1",
    gltf.UNSIGNED_BYTE: "u1",
    gltf.SHORT: "<i2",
    gltf.UNSIGNED_SHORT: "<u2",
    gltf.UNSIGNED_INT: "<u4",
    gltf.FLOAT: "<f4",
}
_WIDTHS = {gltf.SCALAR: 1, gltf.VEC3: 3, gltf.VEC4: 4}


def split(data: bytes) -> tuple[Json, bytes]:
    """The document, and a GLB's own buffer."""
    if not data.startswith(b"glTF"):
        return json.loads(decoded(data)), b""
    version, length, size = struct.unpack_from("<III", data, 4)
    if version != 2 or length > len(data):
        raise ValueError("it is cut short" if version == 2 else f"it is glTF {version}, not 2")
    return json.loads(data[20 : 20 + size].rstrip(b"\0")), data[28 + size : length]


def buffer_at(path: Path, uri: str | None, embedded: bytes) -> bytes:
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


def _corners(count: int, mode: int) -> Ints:
    """(n, 3): which of `count` points make each triangle."""
    if mode == gltf.TRIANGLES:
        return np.arange(count - count % 3).reshape(-1, 3)
    corners = np.arange(max(0, count - 2))[:, None] + np.arange(3)
    if mode == gltf.TRIANGLE_FAN:
        corners[:, 0] = 0
    else:
        corners[1::2] = corners[1::2, ::-1]  # Every other one of a strip is wound the other way.
    return corners


@dataclass(frozen=True)
class GltfData:
    path: Path
    document: Json
    buffers: list[bytes]
    _meshes: dict[int, Surfaces] = field(default_factory=dict)

    def _rows(self, place: Json, *, component: int, shape: tuple[int, int]) -> NDArray[Any]:
        """A view of a buffer. numpy refuses one that reaches past the end."""
        view = self.document["bufferViews"][place["bufferView"]]
        kind = np.dtype(_COMPONENTS[component])
        offset = view.get("byteOffset", 0) + place.get("byteOffset", 0)
        stride = view.get("byteStride") or shape[1] * kind.itemsize
        if stride < shape[1] * kind.itemsize:
            raise ValueError("its geometry is larger than its buffers")
        return np.ndarray(shape, kind, self.buffers[view["buffer"]], offset, (stride, kind.itemsize))

    def count(self, accessor: int) -> int:
        return int(self.document["accessors"][accessor]["count"])

    def numbers(self, index: int) -> NDArray[Any]:
        """An accessor, with a row for each element."""
        accessor = self.document["accessors"][index]
        count = self.count(index)
        component = accessor["componentType"]
        width = _WIDTHS[accessor["type"]]
        if count > 3 * MOST_TRIANGLES:
            raise too_many_triangles(self.path, count // 3)
        if "bufferView" in accessor:
            rows = self._rows(accessor, component=component, shape=(count, width))
        else:
            rows = np.zeros((count, width), _COMPONENTS[component])
        if sparse := accessor.get("sparse"):
            indices = sparse["indices"]
            rows = rows.copy()
            which = self._rows(indices, component=indices["componentType"], shape=(sparse["count"], 1))
            rows[which.ravel()] = self._rows(sparse["values"], component=component, shape=(sparse["count"], width))
        return self._normalised(rows, accessor)

    @staticmethod
    def _normalised(rows: NDArray[Any], accessor: Json) -> NDArray[Any]:
        if not accessor.get("normalized"):
            return rows
        return np.asarray(np.maximum(rows / np.iinfo(_COMPONENTS[accessor["componentType"]]).max, -1))

    def _decompressed(self, primitive: Json) -> Floats:
        otherwise = "export it again with Draco compression off"
        with needing("the Draco library", job=str(self.path), lacking="Windows on ARM", otherwise=otherwise):
            import DracoPy

        view = self.document["bufferViews"][primitive["extensions"][DRACO]["bufferView"]]
        start = view.get("byteOffset", 0)
        try:
            mesh = DracoPy.decode(self.buffers[view["buffer"]][start : start + view["byteLength"]])
        except DracoPy.FileTypeException:
            raise ValueError("its Draco data cannot be decoded") from None
        accessor = self.document["accessors"][primitive["attributes"]["POSITION"]]
        return np.asarray(self._normalised(np.asarray(mesh.points), accessor)[mesh.faces], np.float64)

    def _triangles(self, primitive: Json) -> Floats:
        if DRACO in primitive.get("extensions", ()):
            return self._decompressed(primitive)
        points = self.numbers(primitive["attributes"]["POSITION"])
        if "indices" in primitive:
            points = points[self.numbers(primitive["indices"]).ravel()]
        return points[_corners(len(points), primitive.get("mode", gltf.TRIANGLES))].astype(np.float64).reshape(-1, 3, 3)

    def _faced(self, mesh: int) -> list[Json]:
        """A mesh's primitives, less its points and lines."""
        primitives = self.document["meshes"][mesh]["primitives"]
        return [
            p for p in primitives if p.get("mode", gltf.TRIANGLES) >= gltf.TRIANGLES and "POSITION" in p["attributes"]
        ]

    def triangle_count(self, mesh: int) -> int:
        """Without reading them."""
        total = 0
        for primitive in self._faced(mesh):
            corners = self.count(primitive.get("indices", primitive["attributes"]["POSITION"]))
            total += corners // 3 if primitive.get("mode", gltf.TRIANGLES) == gltf.TRIANGLES else corners
        return total

    def surfaces(self, mesh: int) -> Surfaces:
        if mesh not in self._meshes:
            by_material = defaultdict(list)
            for primitive in self._faced(mesh):
                material = self.document["materials"][primitive["material"]] if "material" in primitive else {}
                by_material[str(material.get("name", ""))].append(self._triangles(primitive))
            self._meshes[mesh] = {name: np.concatenate(each) for name, each in by_material.items()}
        return self._meshes[mesh]

    def points(self, mesh: int) -> Floats:
        """Of a mesh that stands for a convex hull, and so may have no faces."""
        if self._faced(mesh):
            return np.concatenate(list(self.surfaces(mesh).values())).reshape(-1, 3)
        primitives = self.document["meshes"][mesh]["primitives"]
        return np.concatenate([self.numbers(each["attributes"]["POSITION"]) for each in primitives]).astype(np.float64)
