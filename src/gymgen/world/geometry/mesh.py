"""Faces as a render mesh in metres: flat normals, world-scale UVs, and a second UV set for lightmaps."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain

import numpy as np
from numpy.typing import NDArray

from gymgen.world.geometry.lightmap import lightmap_uv
from gymgen.world.geometry.solids import Face

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Mesh:
    """What a file holds for one material of one node."""

    material: str  # Empty for collision.
    positions: Floats  # (n, 3). A corner is repeated for each face that meets there, so edges stay hard.
    face_of: Ints  # (n,)
    face_normals: Floats  # (faces, 3)
    triangles: Ints  # (m, 3)
    uv: Floats | None = None  # (n, 2), in metres, with v up. None for lettering and collision.
    lightmap_uv: Floats | None = None

    @property
    def normals(self) -> Floats:
        return self.face_normals.take(self.face_of, axis=0)

    def for_collision(self) -> "Mesh":
        return Mesh("", self.positions, self.face_of, self.face_normals, self.triangles)


# Levels are built on round numbers, and a line through an edge would meet two faces where it crosses one surface.
_OFF_THE_GRID = np.array([1.3e-5, 0, 0.7e-5])


def facings(triangles: Floats) -> Floats:
    """For (..., 3, 3) corners: each triangle's normal, as long as twice its area."""
    a, b, c = np.moveaxis(triangles, -2, 0)
    return np.asarray(np.cross(b - a, c - a))


def is_inside(triangles: Floats, point: Floats) -> bool:
    """Returns whether a point is within any of the closed solids that some triangles make.

    It counts the faces straight above the point. trimesh's `contains` would need rtree, a compiled library.
    """
    corners = triangles - point - _OFF_THE_GRID
    # Each corner's barycentric weight, where an upright line through the point meets the triangle's plane.
    following = np.roll(corners, -1, axis=1)
    preceding = np.roll(corners, 1, axis=1)
    weights = following[..., 2] * preceding[..., 0] - following[..., 0] * preceding[..., 2]
    areas = weights.sum(axis=1)  # Seen from above, doubled, and below 0 for a triangle that faces down.
    is_met = (weights * areas[:, None] >= 0).all(axis=1) & (areas != 0)
    heights = (weights * corners[..., 1]).sum(axis=1)[is_met] / areas[is_met]
    # Each solid that the point is in has one more top above it than bottom.
    return bool(np.sign(areas[is_met][heights > 0]).sum() > 0)


def _normals(triangles: Floats) -> Floats:
    facing = facings(triangles)
    return np.asarray(facing / np.sqrt((facing * facing).sum(axis=1, keepdims=True)) + 0.0)


def _uv(positions: Floats, normals: Floats) -> Floats:
    """On each face u runs level and v runs uphill, so that grid lines measure height."""
    x, y, z = normals.T
    level = np.sqrt(x * x + z * z)
    is_sloped = level > 1e-9
    ux = np.divide(z, level, out=np.ones_like(level), where=is_sloped)
    uz = np.divide(-x, level, out=np.zeros_like(level), where=is_sloped)
    px, py, pz = positions.T
    u = ux * px + uz * pz
    v = y * uz * px + (z * ux - x * uz) * py - y * ux * pz
    return np.asarray(np.stack([u, v], axis=1) + 0.0)


def _starts(counts: Iterable[int]) -> list[int]:
    """Where each of several lists starts once they are joined, and then the total."""
    return list(accumulate(counts, initial=0))


def meshes_of(shapes: Sequence[tuple[Sequence[Face], str]], *, scale_m: float) -> list[Mesh]:
    """A mesh for each list of faces and its material. `scale_m` is the length of one unit of their coordinates.

    Most are a few faces, on which numpy's calls would cost more than its sums, so all are worked out in one array.
    """
    if not shapes:
        return []
    points, indices = zip(*chain.from_iterable(faces for faces, _ in shapes), strict=True)
    first_faces = _starts(len(faces) for faces, _ in shapes)
    first_points = _starts(map(len, points))
    first_indices = _starts(map(len, indices))

    coordinates = np.fromiter(chain.from_iterable(chain.from_iterable(points)), np.float64).reshape(-1, 3)
    corners = np.fromiter(chain.from_iterable(indices), np.int64)
    corners += np.repeat(first_points[:-1], np.diff(first_indices))
    face_of = np.repeat(np.arange(len(points)), np.diff(first_points))
    first_triangles = corners[np.add.outer(first_indices[:-1], range(3))]
    normals = _normals(coordinates[first_triangles])
    positions = coordinates * scale_m
    uv = _uv(positions, normals.take(face_of, axis=0))
    charts = lightmap_uv(uv, first_points=first_points, first_faces=first_faces)

    def cut(material: str, first: int, end: int) -> Mesh:
        own = slice(first_points[first], first_points[end])
        triangles = corners[first_indices[first] : first_indices[end]].reshape(-1, 3) - own.start
        return Mesh(material, positions[own], face_of[own] - first, normals[first:end], triangles, uv[own], charts[own])

    return [cut(material, first_faces[i], first_faces[i + 1]) for i, (_, material) in enumerate(shapes)]
