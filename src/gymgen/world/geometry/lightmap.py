"""A second UV set. Each face's own UVs are moved onto shelves in the unit square, so that texels are all one size."""

import itertools

import numpy as np
from numpy.typing import NDArray

CHART_PADDING = 1 / 48  # Of the lightmap's side, roughly: a texel or two at the smallest usual size.


def _shelved(widths: list[float], heights: list[float], *, side: float) -> tuple[list[float], float]:
    """For charts that come tallest first: the u and v of each one's least corner in turn, and the height of all."""
    corners: list[float] = []
    u = v = top = 0.0
    for width, height in zip(widths, heights, strict=True):
        if u + width > side + 1e-9:
            u, v = 0.0, top
        corners += (u, v)
        u += width
        if v + height > top:
            top = v + height
    return corners, top


def lightmap_uv(uv: NDArray[np.float64], *, first_points: list[int], first_faces: list[int]) -> NDArray[np.float64]:
    """For many meshes at once, each in a square of its own.

    `first_points` is where each face starts in `uv`, and `first_faces` is each mesh's first face. Both end in a total.
    """
    starts, point_counts, face_counts = first_faces[:-1], np.diff(first_points), np.diff(first_faces)

    def square_sides(sizes: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.sqrt(np.add.reduceat(sizes.prod(axis=1), starts))

    low = np.minimum.reduceat(uv, first_points[:-1])
    sizes = np.maximum.reduceat(uv, first_points[:-1]) - low
    extents = np.maximum(square_sides(sizes), np.maximum.reduceat(sizes, starts).max(axis=1))
    padding = np.repeat(CHART_PADDING * extents, face_counts)[:, None]
    sizes += padding
    sides = np.maximum(square_sides(sizes), np.maximum.reduceat(sizes[:, 0], starts)).tolist()

    mesh_of = np.repeat(np.arange(len(starts)), face_counts)
    tallest_first = np.lexsort((-sizes[:, 1].round(6), mesh_of))
    widths, heights = sizes[tallest_first].T.tolist()
    shelved: list[float] = []
    for mesh, (start, end) in enumerate(itertools.pairwise(first_faces)):
        own_corners, top = _shelved(widths[start:end], heights[start:end], side=sides[mesh])
        shelved += own_corners
        sides[mesh] = max(sides[mesh], top)
    corners = np.empty_like(sizes)
    corners[tallest_first] = np.reshape(shelved, (-1, 2))

    shifts, scales = corners - low + padding / 2, np.repeat(sides, face_counts)[:, None]
    return np.asarray((uv + shifts.repeat(point_counts, axis=0)) / scales.repeat(point_counts, axis=0))
