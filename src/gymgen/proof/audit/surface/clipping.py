"""Cutting segments and triangles down to a range, a square or a level plane, many at once."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gymgen.proof.audit.arrays import Flags
from gymgen.world.geometry.mesh import Floats

ALMOST_ZERO = 1e-30  # Stands in for a divisor of 0, so that the quotient is huge and keeps its sign.
EDGE_ON_AREA = 1e-9  # A triangle that covers less of the square is upright, and has no one height over a point.


class _Corner(NamedTuple):
    """For each triangle, one point that may be a corner of its part over the square."""

    is_real: Flags
    x: Floats | float
    y: Floats
    z: Floats | float


def clip_to_range(start: Floats, end: Floats, low: Floats | float, high: Floats | float) -> tuple[Floats, Floats]:
    """Returns the shares of the way from `start` to `end` at which a value enters and leaves a range.

    Both are from 0 to 1 if it is ever in the range. If it never is, the first is greater than the second.
    """
    change = np.where(start == end, ALMOST_ZERO, end - start)
    at_low = (low - start) / change
    at_high = (high - start) / change
    return np.maximum(np.minimum(at_low, at_high), 0), np.minimum(np.maximum(at_low, at_high), 1)


def _ends_of_edges_in_square(triangles: Floats) -> Iterator[_Corner]:
    """Yields the points at which each edge enters and leaves the unit square."""
    first, second, third = triangles
    for start, end in ((first, second), (second, third), (third, first)):
        enter_x, leave_x = clip_to_range(start[0], end[0], 0, 1)
        enter_z, leave_z = clip_to_range(start[2], end[2], 0, 1)
        enter = np.maximum(enter_x, enter_z)
        leave = np.minimum(leave_x, leave_z)
        meets_square = enter <= leave
        edge = end - start
        for share in (enter, leave):
            x, y, z = start + np.where(meets_square, share, 0) * edge
            yield _Corner(meets_square, x, y, z)


def _points_over_corners_of_square(triangles: Floats) -> Iterator[_Corner]:
    """Yields the point of each triangle's plane over each corner of the unit square, by barycentric weights."""
    first, second, third = triangles
    to_second = second - first
    to_third = third - first
    area = to_second[0] * to_third[2] - to_second[2] * to_third[0]
    per_area = 1 / np.where(np.abs(area) < EDGE_ON_AREA, np.nan, area)
    for x, z in ((0, 0), (1, 0), (0, 1), (1, 1)):
        dx = (x - first[0]) * per_area
        dz = (z - first[2]) * per_area
        second_weight = dx * to_third[2] - dz * to_third[0]
        third_weight = dz * to_second[0] - dx * to_second[2]
        is_in_triangle = (second_weight >= 0) & (third_weight >= 0) & (second_weight + third_weight <= 1)
        y = first[1] + second_weight * to_second[1] + third_weight * to_third[1]
        yield _Corner(is_in_triangle, x, y, z)


def _clipped_corners(triangles: Floats) -> Iterator[_Corner]:
    """Yields the ten points that may be corners of each triangle's part over the unit square."""
    yield from _ends_of_edges_in_square(triangles)
    yield from _points_over_corners_of_square(triangles)


def _lowest_and_highest(heights: list[Floats]) -> tuple[Floats, Floats]:
    """Returns the least and the greatest of several arrays at each index, leaving out NaN."""
    return np.fmin.reduce(heights, initial=np.inf), np.fmax.reduce(heights, initial=-np.inf)


def heights_over_unit_square(triangles: Floats) -> tuple[Floats, Floats]:
    """Returns the lowest and the highest y of each triangle over the square from 0 to 1 in x and z.

    `triangles` is (3 corners, 3 axes, n). For one that misses the square, the lowest is above the highest.
    """
    return _lowest_and_highest([np.where(corner.is_real, corner.y, np.nan) for corner in _clipped_corners(triangles)])


def heights_and_middles_over_unit_square(triangles: Floats) -> tuple[Floats, Floats, Floats]:
    """Returns what `heights_over_unit_square` does, and the (n, 2) x and z of a point of each triangle there."""
    heights = []
    sum_x, sum_z, count = np.zeros((3, triangles.shape[2]))
    for corner in _clipped_corners(triangles):
        heights.append(np.where(corner.is_real, corner.y, np.nan))
        sum_x += np.where(corner.is_real, corner.x, 0)
        sum_z += np.where(corner.is_real, corner.z, 0)
        count += corner.is_real
    lowest, highest = _lowest_and_highest(heights)
    middles = np.stack([sum_x, sum_z], axis=1) / np.maximum(count, 1)[:, None]
    return lowest, highest, middles


def level_cuts(triangles: Floats, y: Floats) -> tuple[Flags, Floats]:
    """Cuts each of (n, 3, 3) triangles at its own height. Returns which were cut, and their (cuts, 2, 3) segments."""
    is_above = triangles[:, :, 1] > y[:, None]
    is_cut = np.asarray(is_above.any(axis=1) & ~is_above.all(axis=1))
    # Exactly two edges of a cut triangle have one end above the plane.
    is_crossed = (is_above != np.roll(is_above, 1, axis=1))[is_cut]
    starts = triangles[is_cut][is_crossed]
    ends = np.roll(triangles[is_cut], 1, axis=1)[is_crossed]
    shares = (np.repeat(y[is_cut], 2) - starts[:, 1]) / (ends[:, 1] - starts[:, 1])
    points = starts + shares[:, None] * (ends - starts)
    return is_cut, points.reshape(-1, 2, 3)
