"""A second UV set. Each face's own UVs are moved onto shelves in the unit square, so that texels are all one size."""

import itertools

import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float64]
CHART_PADDING = 1 / 48  # Of the lightmap's side, roughly: a texel or two at the smallest usual size.


def _shelved(widths: list[float], heights: list[float], *, side: float) -> tuple[list[float], float]:
    """For charts that come tallest first: the u and v of each one's least corner in turn, and the height of all."""
    corners: list[float] = []
    u = v = top = 0.0
    for width, height in zip(widths, heights, strict=True):
        if u + width > side + 1e-9:
            u = 0.0
            v = top
        corners += (u, v)
        u += width
        if v + height > top:
            top = v + height
    return corners, top


def _square_sides(sizes: _Floats, first_faces: list[int]) -> _Floats:
    """By mesh: of a square with the area of its charts."""
    return np.sqrt(np.add.reduceat(sizes.prod(axis=1), first_faces[:-1]))


def _tallest_first(heights: _Floats, first_faces: list[int]) -> NDArray[np.intp]:
    """Mesh by mesh. numpy's rounding would order a few otherwise, and so spoil lightmaps that users have baked."""
    distinct, which = np.unique(heights, return_inverse=True)
    rounded = np.array([round(height, 6) for height in distinct.tolist()])[which]
    mesh_of = np.repeat(np.arange(len(first_faces) - 1), np.diff(first_faces))
    return np.lexsort((-rounded, mesh_of))


def _packed(sizes: _Floats, first_faces: list[int]) -> tuple[_Floats, list[float]]:
    """Each chart's least corner, and the side of the square that each mesh's charts fill."""
    widest = np.maximum.reduceat(sizes[:, 0], first_faces[:-1])
    shelf_lengths = np.maximum(_square_sides(sizes, first_faces), widest).tolist()
    order = _tallest_first(sizes[:, 1], first_faces)
    widths, heights = sizes[order].T.tolist()
    shelved: list[float] = []
    sides = []
    for (first, end), length in zip(itertools.pairwise(first_faces), shelf_lengths, strict=True):
        own_corners, top = _shelved(widths[first:end], heights[first:end], side=length)
        shelved += own_corners
        sides.append(max(length, top))
    corners = np.empty_like(sizes)
    corners[order] = np.reshape(shelved, (-1, 2))
    return corners, sides


def lightmap_uv(uv: _Floats, *, first_points: list[int], first_faces: list[int]) -> _Floats:
    """For many meshes at once, each in a square of its own. A chart is one face.

    `first_points` is where each face starts in `uv`, and `first_faces` is each mesh's first face. Both end in a total.
    """
    point_counts = np.diff(first_points)
    face_counts = np.diff(first_faces)
    low = np.minimum.reduceat(uv, first_points[:-1])
    sizes = np.maximum.reduceat(uv, first_points[:-1]) - low
    longest = np.maximum.reduceat(sizes, first_faces[:-1]).max(axis=1)
    padding = np.repeat(CHART_PADDING * np.maximum(_square_sides(sizes, first_faces), longest), face_counts)[:, None]
    corners, sides = _packed(sizes + padding, first_faces)

    shifts = corners - low + padding / 2
    scales = np.repeat(sides, face_counts)[:, None]
    return np.asarray((uv + shifts.repeat(point_counts, axis=0)) / scales.repeat(point_counts, axis=0))
