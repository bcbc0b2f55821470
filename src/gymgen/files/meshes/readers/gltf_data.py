"""Takes a glTF document and its buffers, and gives the numbers of an accessor and the triangles of a mesh.

pygltflib describes an accessor but does not decode one. Here each is a numpy view of its buffer, so numpy refuses one
that reaches past the end. Counts are checked against the limit before anything is allocated.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pygltflib as gltf
from numpy.typing import NDArray

from gymgen.core.platforms import needing
from gymgen.files.meshes.parts import Surfaces, check_triangle_count
from gymgen.world.geometry.mesh import Floats, Ints

DRACO = "KHR_draco_mesh_compression"
_DTYPES = {
    gltf.BYTE: "i1",
    gltf.UNSIGNED_BYTE: "u1",
    gltf.SHORT: "<i2",
    gltf.UNSIGNED_SHORT: "<u2",
    gltf.UNSIGNED_INT: "<u4",
    gltf.FLOAT: "<f4",
}
_NUMBERS_PER_ELEMENT = {gltf.SCALAR: 1, gltf.VEC3: 3, gltf.VEC4: 4}


def _triangle_corners(count: int, mode: int) -> Ints:
    """Returns (n, 3): which of `count` points make each triangle of a list, a fan or a strip."""
    if mode == gltf.TRIANGLES:
        return np.arange(count - count % 3).reshape(-1, 3)
    corners = np.arange(max(0, count - 2))[:, None] + np.arange(3)
    if mode == gltf.TRIANGLE_FAN:
        corners[:, 0] = 0
    else:
        corners[1::2] = corners[1::2, ::-1]  # Every other one of a strip is wound the other way.
    return corners


def _dequantised(rows: NDArray[Any], accessor: gltf.Accessor) -> NDArray[Any]:
    """Returns a normalised accessor's integers as the fractions that they stand for, and other numbers as they are."""
    if not accessor.normalized:
        return rows
    largest = np.iinfo(_DTYPES[accessor.componentType]).max
    return np.asarray(np.maximum(rows / largest, -1))


@dataclass(frozen=True)
class GltfData:
    """A file's geometry. Its methods take an accessor or a mesh by its index in the document."""

    path: Path  # For messages.
    document: gltf.GLTF2
    buffers: list[bytes]  # One for each of the document's.
    _surfaces_by_mesh: dict[int, Surfaces] = field(default_factory=dict)  # Many nodes may share one mesh.

    def _rows(self, source: Any, *, component_type: int, shape: tuple[int, int]) -> NDArray[Any]:
        """Returns the numbers that `source` points to: an accessor, or the indices or the values of a sparse one."""
        view = self.document.bufferViews[source.bufferView]
        dtype = np.dtype(_DTYPES[component_type])
        row_bytes = shape[1] * dtype.itemsize
        stride = view.byteStride or row_bytes
        if stride < row_bytes:
            raise ValueError("its geometry is larger than its buffers")
        offset = view.byteOffset + source.byteOffset
        return np.ndarray(shape, dtype, self.buffers[view.buffer], offset, (stride, dtype.itemsize))

    def count(self, accessor: int) -> int:
        """Returns how many elements an accessor says that it has."""
        return int(self.document.accessors[accessor].count)

    def numbers(self, index: int) -> NDArray[Any]:
        """Returns an accessor's numbers, with a row for each element."""
        accessor = self.document.accessors[index]
        count = self.count(index)
        width = _NUMBERS_PER_ELEMENT[accessor.type]
        check_triangle_count(self.path, count // 3)
        if accessor.bufferView is None:
            rows = np.zeros((count, width), _DTYPES[accessor.componentType])
        else:
            rows = self._rows(accessor, component_type=accessor.componentType, shape=(count, width))
        if sparse := accessor.sparse:
            changed = self._rows(sparse.indices, component_type=sparse.indices.componentType, shape=(sparse.count, 1))
            values = self._rows(sparse.values, component_type=accessor.componentType, shape=(sparse.count, width))
            rows = rows.copy()
            rows[changed.ravel()] = values
        return _dequantised(rows, accessor)

    def _draco_triangles(self, primitive: gltf.Primitive) -> Floats:
        otherwise = "export it again with Draco compression off"
        with needing("the Draco library", job=str(self.path), lacking="Windows on ARM", otherwise=otherwise):
            import DracoPy

        view = self.document.bufferViews[primitive.extensions[DRACO]["bufferView"]]
        compressed = self.buffers[view.buffer][view.byteOffset : view.byteOffset + view.byteLength]
        try:
            mesh = DracoPy.decode(compressed)
        except DracoPy.FileTypeException:
            raise ValueError("its Draco data cannot be decoded") from None
        points = _dequantised(np.asarray(mesh.points), self.document.accessors[primitive.attributes.POSITION])
        return np.asarray(points[mesh.faces], np.float64)

    def _triangles(self, primitive: gltf.Primitive) -> Floats:
        if DRACO in primitive.extensions:
            return self._draco_triangles(primitive)
        points = self.numbers(primitive.attributes.POSITION)
        if primitive.indices is not None:
            points = points[self.numbers(primitive.indices).ravel()]
        corners = _triangle_corners(len(points), primitive.mode)
        return points[corners].astype(np.float64).reshape(-1, 3, 3)

    def _triangle_primitives(self, mesh: int) -> list[gltf.Primitive]:
        """Returns the primitives of a mesh that are made of triangles, and not of points or lines."""
        primitives = self.document.meshes[mesh].primitives
        return [each for each in primitives if each.mode >= gltf.TRIANGLES and each.attributes.POSITION is not None]

    def triangle_count(self, mesh: int) -> int:
        """Returns how many triangles a mesh has at most, without reading them."""
        total = 0
        for primitive in self._triangle_primitives(mesh):
            corners = self.count(primitive.attributes.POSITION if primitive.indices is None else primitive.indices)
            total += corners // 3 if primitive.mode == gltf.TRIANGLES else corners
        return total

    def _material_name(self, primitive: gltf.Primitive) -> str:
        if primitive.material is None:
            return ""
        return str(self.document.materials[primitive.material].name or "")

    def surfaces(self, mesh: int) -> Surfaces:
        """Returns a mesh's triangles, in its own space."""
        if mesh not in self._surfaces_by_mesh:
            by_material = defaultdict(list)
            for primitive in self._triangle_primitives(mesh):
                by_material[self._material_name(primitive)].append(self._triangles(primitive))
            self._surfaces_by_mesh[mesh] = {name: np.concatenate(each) for name, each in by_material.items()}
        return self._surfaces_by_mesh[mesh]

    def points(self, mesh: int) -> Floats:
        """Returns the (n, 3) points of a mesh that stands for a convex hull, and so may have no faces."""
        if self._triangle_primitives(mesh):
            return np.concatenate(list(self.surfaces(mesh).values())).reshape(-1, 3)
        primitives = self.document.meshes[mesh].primitives
        return np.concatenate([self.numbers(each.attributes.POSITION) for each in primitives]).astype(np.float64)
