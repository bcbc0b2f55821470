"""Faces as a render mesh in metres: flat normals, world-scale UVs, and a second UV set for lightmaps."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from gymgen.world.geometry.solids import Face, Point

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
CHART_PADDING = 1 / 48  # Of the lightmap's side, roughly: a texel or two at the smallest usual size.


@dataclass(frozen=True, eq=False)
class Mesh:
    material: str
    positions: Floats  # (n, 3). A corner is repeated for each face that meets there, so edges stay hard.
    face_of: Ints  # (n,)
    face_normals: Floats  # (faces, 3)
    triangles: Ints  # (m, 3)
    uv: Floats | None = None  # (n, 2), in metres, with v up. None for lettering.
    is_lightmapped: bool = True

    @property
    def normals(self) -> Floats:
        return self.face_normals.take(self.face_of, axis=0)

    @cached_property
    def lightmap_uv(self) -> Floats | None:
        return _packed(self.uv, self.face_of) if self.uv is not None and self.is_lightmapped else None


def facings(triangles: Floats) -> Floats:
    """For (..., 3, 3) corners: each triangle's normal, as long as twice its area."""
    a, b, c = np.moveaxis(triangles, -2, 0)
    return np.asarray(np.cross(b - a, c - a))


def _packed(uv: Floats, face_of: Ints) -> Floats:
    """Each face's own UVs, moved onto shelves in the unit square, so that texels are the same size everywhere."""
    starts = np.searchsorted(face_of, np.arange(face_of[-1] + 1))
    low = np.minimum.reduceat(uv, starts)
    sizes = np.maximum.reduceat(uv, starts) - low
    padding = CHART_PADDING * max(math.sqrt(sizes.prod(axis=1).sum()), sizes.max())
    sizes += padding
    side = max(math.sqrt(sizes.prod(axis=1).sum()), sizes[:, 0].max())
    widths, heights = sizes.T.tolist()
    corners = [(0.0, 0.0)] * len(widths)
    u = v = top = 0.0
    for face in sorted(range(len(widths)), key=lambda face: -round(heights[face], 6)):
        if u + widths[face] > side + 1e-9:
            u, v = 0.0, top
        corners[face] = (u, v)
        u, top = u + widths[face], max(top, v + heights[face])
    packed: Floats = (uv + (np.array(corners) - low + padding / 2)[face_of]) / max(side, top)
    return packed


@lru_cache(maxsize=256)
def _frame(normal: Point) -> tuple[float, ...]:
    """A face's normal, then the directions of u and v: level and uphill, so that grid lines measure height."""
    x, y, z = normal
    level = math.sqrt(x * x + z * z)
    ux, uz = (z / level, -x / level) if level > 1e-9 else (1.0, 0.0)
    return x, y, z, ux, 0.0, uz, y * uz, z * ux - x * uz, -y * ux


def mesh_of(faces: Sequence[Face], material: str, *, scale_m: float) -> Mesh:
    """`scale_m` is the length of one unit of the faces' coordinates."""
    # Flat lists, which numpy takes in several times faster than nested ones.
    coordinates: list[float] = []
    frames: list[float] = []
    triangles: list[int] = []
    owners: list[int] = []
    for number, face in enumerate(faces):
        first = len(owners)
        coordinates += itertools.chain(*face.points)
        frames += _frame(face.normal)
        triangles += [first + i for i in face.triangles]
        owners += [number] * len(face.points)
    positions, face_of = np.array(coordinates, np.float64).reshape(-1, 3) * scale_m, np.array(owners)
    axes = np.array(frames).reshape(-1, 3, 3) + 0.0
    uv = (axes[face_of, 1:] * positions[:, None]).sum(axis=2)
    return Mesh(material, positions, face_of, axes[:, 0], np.array(triangles).reshape(-1, 3), uv)
