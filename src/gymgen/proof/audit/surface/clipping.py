"""Cutting segments and triangles down to a range, a square or a level plane, many at once."""

from collections.abc import Iterable, Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np

from gymgen.proof.audit.arrays import Flags
from gymgen.world.geometry.mesh import Floats

ALMOST_ZERO = 1e-30  # Stands in for a divisor of 0, so that the quotient is huge and keeps its sign.
EDGE_ON_AREA = 1e-9  # A triangle that covers less of the square is upright, and has no one height over a point.
SQUARE_CORNERS = ((0, 0), (1, 0), (0, 1), (1, 1))


class _EdgeInSquare(NamedTuple):
    """For each triangle, the part of one edge that is over the square."""

    is_real: Flags
    start: Floats  # (3 axes, n): of the whole edge.
    vector: Floats
    enter: Floats  # The share of the edge at which it enters the square.
    leave: Floats

    def heights(self) -> list[Floats]:
        """Returns the y of its two ends, or NaN where there is no such part."""
        start_y = np.where(self.is_real, self.start[1], np.nan)
        return [start_y + share * self.vector[1] for share in (self.enter, self.leave)]

    def sum_of_ends(self) -> Floats:
        """Returns the (2, n) x and z of its two ends, added together, or 0 where there is no such part."""
        return np.asarray((2 * self.start[::2] + (self.enter + self.leave) * self.vector[::2]) * self.is_real)


def clip_to_range(start: Floats, end: Floats, low: Floats | float, high: Floats | float) -> tuple[Floats, Floats]:
    """Returns the shares of the way from `start` to `end` at which a value enters and leaves a range.

    Both are from 0 to 1 if it is ever in the range. If it never is, the first is greater than the second.
    """
    change = np.where(start == end, ALMOST_ZERO, end - start)
    at_low = (low - start) / change
    at_high = (high - start) / change
    return np.maximum(np.minimum(at_low, at_high), 0), np.minimum(np.maximum(at_low, at_high), 1)


def _edges_in_square(triangles: Floats) -> Iterator[_EdgeInSquare]:
    first, second, third = triangles
    for start, end in ((first, second), (second, third), (third, first)):
        enter_x, leave_x = clip_to_range(start[0], end[0], 0, 1)
        enter_z, leave_z = clip_to_range(start[2], end[2], 0, 1)
        enter = np.maximum(enter_x, enter_z)
        leave = np.minimum(leave_x, leave_z)
        yield _EdgeInSquare(enter <= leave, start, end - start, enter, leave)


def _heights_over_corners(triangles: Floats) -> Iterator[Floats]:
    """Yields each triangle's y over each of SQUARE_CORNERS, by barycentric weights, or NaN where it is not over it."""
    first, second, third = triangles
    to_second = second - first
    to_third = third - first
    area = to_second[0] * to_third[2] - to_second[2] * to_third[0]
    per_area = 1 / np.where(np.abs(area) < EDGE_ON_AREA, np.nan, area)
    for x, z in SQUARE_CORNERS:
        dx = (x - first[0]) * per_area
        dz = (z - first[2]) * per_area
        second_weight = dx * to_third[2] - dz * to_third[0]
        third_weight = dz * to_second[0] - dx * to_second[2]
        is_in_triangle = (second_weight >= 0) & (third_weight >= 0) & (second_weight + third_weight <= 1)
        yield np.where(is_in_triangle, first[1] + second_weight * to_second[1] + third_weight * to_third[1], np.nan)


def _lowest_and_highest(edges: Iterable[_EdgeInSquare], over_corners: Iterable[Floats]) -> tuple[Floats, Floats]:
    """The part of a triangle over the square is a polygon. Its corners are on the edges, or over the square's own."""
    heights = [*(y for edge in edges for y in edge.heights()), *over_corners]
    infinity = np.full(len(heights[0]), np.inf)
    return reduce(np.fmin, heights, infinity), reduce(np.fmax, heights, -infinity)


def heights_over_unit_square(triangles: Floats) -> tuple[Floats, Floats]:
    """Returns the lowest and the highest y of each triangle over the square from 0 to 1 in x and z.

    `triangles` is (3 corners, 3 axes, n). For one that misses the square, the lowest is above the highest.
    """
    return _lowest_and_highest(_edges_in_square(triangles), _heights_over_corners(triangles))


def heights_and_middles_over_unit_square(triangles: Floats) -> tuple[Floats, Floats, Floats]:
    """Returns what `heights_over_unit_square` does, and the (n, 2) x and z of a point of each triangle there."""
    edges = list(_edges_in_square(triangles))
    over_corners = list(_heights_over_corners(triangles))
    total = sum(edge.sum_of_ends() for edge in edges)
    count = sum(2 * edge.is_real for edge in edges)
    for corner, y in zip(SQUARE_CORNERS, over_corners, strict=True):
        is_covered = ~np.isnan(y)
        total = total + np.outer(corner, is_covered)
        count = count + is_covered
    return *_lowest_and_highest(edges, over_corners), (total / np.maximum(count, 1)).T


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
