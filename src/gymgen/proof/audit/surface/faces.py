"""The level's triangles, indexed so that sizes can be measured on them exactly."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from gymgen.proof.audit.arrays import Array, Flags, Records, chunks, highest_by, leftward, lowest_by
from gymgen.world.geometry.mesh import Floats, Ints, facings

NO_FLOOR = 100.0  # The gradient of a face that is upright or faces down.
QUERIES_AT_ONCE = 2000


def gradients_of(triangles: Floats) -> Floats:
    x, y, z = facings(triangles).T
    return np.where(y > 0, np.minimum(np.hypot(x, z) / np.maximum(y, 1e-30), NO_FLOOR), NO_FLOOR)


def between(a: Floats, b: Floats, low: Floats | float, high: Floats | float) -> tuple[Floats, Floats]:
    """The shares of the way from a to b at which it enters and leaves a range. They cross over if it never does."""
    delta = np.where(a == b, 1e-30, b - a)
    first = (low - a) / delta
    second = (high - a) / delta
    return np.maximum(np.minimum(first, second), 0), np.minimum(np.maximum(first, second), 1)


def _clipped(corners: Floats) -> Iterator[tuple[Flags, Floats | float, Floats, Floats | float]]:
    """Each point that may be a corner of what is over the square: whether it is, and its x, y and z."""
    a, b, c = corners
    for p, q in ((a, b), (b, c), (c, a)):
        enter_x, leave_x = between(p[0], q[0], 0, 1)
        enter_z, leave_z = between(p[2], q[2], 0, 1)
        enter = np.maximum(enter_x, enter_z)
        leave = np.minimum(leave_x, leave_z)
        edge = q - p
        is_in = enter <= leave
        for share in (enter, leave):
            x, y, z = p + share * is_in * edge
            yield is_in, x, y, z
    u = b - a
    v = c - a
    area = u[0] * v[2] - u[2] * v[0]
    per_area = 1 / np.where(np.abs(area) < 1e-9, np.nan, area)
    for x, z in ((0, 0), (1, 0), (0, 1), (1, 1)):
        dx = (x - a[0]) * per_area
        dz = (z - a[2]) * per_area
        s = dx * v[2] - dz * v[0]
        t = dz * u[0] - dx * u[2]
        yield (s >= 0) & (t >= 0) & (s + t <= 1), x, a[1] + s * u[1] + t * v[1], z


def _lowest_and_highest(heights: list[Floats]) -> tuple[Floats, Floats]:
    return np.fmin.reduce(heights, initial=np.inf), np.fmax.reduce(heights, initial=-np.inf)


def heights_over_unit_square(corners: Floats) -> tuple[Floats, Floats]:
    """For (3 corners, 3 axes, n) triangles: the lowest and highest of each over the square from 0 to 1 in x and z.

    The lowest is infinite where it misses the square.
    """
    return _lowest_and_highest([np.where(is_in, y, np.nan) for is_in, _, y, _ in _clipped(corners)])


def over_unit_square(corners: Floats) -> tuple[Floats, Floats, Floats]:
    """As `heights_over_unit_square`, with a point of each triangle there, in plan."""
    heights = []
    sum_x, sum_z, found = np.zeros((3, corners.shape[2]))
    for is_in, x, y, z in _clipped(corners):
        heights.append(np.where(is_in, y, np.nan))
        sum_x = sum_x + x * is_in
        sum_z = sum_z + z * is_in
        found = found + is_in
    return *_lowest_and_highest(heights), np.stack([sum_x, sum_z], axis=1) / np.maximum(found, 1)[:, None]


@dataclass(frozen=True)
class Boxes(Records):
    low: Floats  # (n, 3)
    high: Floats

    @classmethod
    def around(cls, plan: Floats, reach_m: float, *, bottom: Floats, top: Floats) -> "Boxes":
        return cls(in_space(plan - reach_m, bottom), in_space(plan + reach_m, top))


@dataclass(frozen=True)
class Strips(Records):
    """Rectangles in plan, each along a line."""

    start: Floats  # (n, 2)
    heading: Floats
    length_m: Floats


def in_space(plan: Floats, y: Array) -> Floats:
    return np.stack([plan[:, 0], y, plan[:, 1]], axis=1)


def _cuts(triangles: Floats, y: Floats) -> tuple[Flags, Floats]:
    """Which triangles a level plane goes through, and the (n, 2, 3) segments in which it does."""
    is_above = triangles[:, :, 1] > y[:, None]
    is_cut = np.asarray(is_above.any(axis=1) & ~is_above.all(axis=1))
    is_crossed = (is_above != np.roll(is_above, 1, axis=1))[is_cut]
    a = triangles[is_cut][is_crossed]
    b = np.roll(triangles[is_cut], 1, axis=1)[is_crossed]
    height = np.repeat(y[is_cut], 2)
    points = a + ((height - a[:, 1]) / (b[:, 1] - a[:, 1]))[:, None] * (b - a)
    return is_cut, points.reshape(-1, 2, 3)


@dataclass(frozen=True)
class Faces:
    triangles: Floats

    @cached_property
    def gradients(self) -> Floats:
        return gradients_of(self.triangles)

    @cached_property
    def bounds(self) -> Boxes:
        return Boxes(self.triangles.min(axis=1), self.triangles.max(axis=1))

    @cached_property
    def _by_axis(self) -> Floats:
        """(3 axes, 3 corners, n)"""
        return np.ascontiguousarray(self.triangles.transpose(2, 1, 0))

    @cached_property
    def _tree(self) -> shapely.STRtree:
        low = self.bounds.low
        high = self.bounds.high
        return shapely.STRtree(shapely.box(low[:, 0], low[:, 2], high[:, 0], high[:, 2]))

    def near(self, boxes: Boxes) -> tuple[Ints, Ints]:
        """Each box, with each triangle whose own box meets it."""
        low = boxes.low
        high = boxes.high
        box, face = self._tree.query(shapely.box(low[:, 0], low[:, 2], high[:, 0], high[:, 2]))
        bottoms = self.bounds.low[:, 1]
        tops = self.bounds.high[:, 1]
        level = np.flatnonzero((tops[face] >= low[:, 1][box]) & (bottoms[face] <= high[:, 1][box]))
        return box.take(level), face.take(level)

    def _segments(self, boxes: Boxes, steepest: float) -> tuple[Ints, Floats]:
        box, face = self.near(boxes)
        box = box[self.gradients[face] <= steepest]
        face = face[self.gradients[face] <= steepest]
        triangles = self.triangles[face]
        owners = [box] * 3
        segments = [triangles[:, edge] for edge in ([0, 1], [1, 2], [2, 0])]
        for y in (boxes.low[box, 1] + 1e-9, boxes.high[box, 1] - 1e-9):
            is_cut, cuts = _cuts(triangles, y)
            owners = [*owners, box[is_cut]]
            segments = [*segments, cuts]
        owner = np.concatenate(owners)
        a, b = np.concatenate(segments).transpose(1, 0, 2)
        enter, leave = between(a, b, boxes.low[owner], boxes.high[owner])
        shares = np.stack([enter.max(axis=1), leave.min(axis=1)], axis=1)
        inside = np.flatnonzero(shares[:, 0] <= shares[:, 1])
        inside = inside[np.argsort(owner[inside], kind="stable")]
        return owner[inside], (a[inside, None] + shares[inside, :, None] * (b - a)[inside, None])[:, :, ::2]

    def outlines(self, boxes: Boxes, *, steepest: float = NO_FLOOR) -> Array:
        """In each box, the edges of what is there, seen from above, as shapely's lines. None where there is nothing."""
        outlines = np.full(len(boxes), None)
        for some in chunks(len(boxes), QUERIES_AT_ONCE):
            owner, segments = self._segments(boxes[some], steepest)
            if len(owner):
                shapely.multilinestrings(np.asarray(shapely.linestrings(segments)), indices=owner, out=outlines[some])
        return outlines

    def _heights(
        self, strips: Strips, half_width_m: float, below: Floats, above: Floats
    ) -> tuple[Ints, Floats, Floats]:
        """Each strip, with the lowest and highest point over it of each triangle between two heights."""
        along = strips.heading * strips.length_m[:, None]
        across = leftward(strips.heading) * 2 * half_width_m
        corner = strips.start - across / 2
        corners = np.stack([corner, corner + along, corner + across, corner + along + across])
        strip, face = self.near(Boxes(in_space(corners.min(axis=0), below), in_space(corners.max(axis=0), above)))
        x, y, z = self._by_axis.take(face, axis=2)
        x = x - corner[:, 0].take(strip)
        z = z - corner[:, 1].take(strip)
        scaled = ((side / (side**2).sum(axis=1, keepdims=True)).T.take(strip, axis=1) for side in (along, across))
        u, v = (x * per_x + z * per_z for per_x, per_z in scaled)
        over = np.flatnonzero((u.max(axis=0) >= 0) & (u.min(axis=0) <= 1) & (v.max(axis=0) >= 0) & (v.min(axis=0) <= 1))
        return strip[over], *heights_over_unit_square(np.stack([u, y, v], axis=1).take(over, axis=2))

    def floors_and_ceilings(
        self, strips: Strips, *, half_width_m: float, below: Floats, middle: Floats, above: Floats
    ) -> tuple[Floats, Floats]:
        """Over each strip: the top of all that starts under `middle`, and the bottom of all that starts over it."""
        floors = []
        ceilings = []
        for some in chunks(len(strips), QUERIES_AT_ONCE):
            strip, low, high = self._heights(strips[some], half_width_m, below[some], above[some])
            is_under = low < middle[some][strip]
            count = len(middle[some])
            floors.append(highest_by(strip[is_under], high[is_under], count))
            ceilings.append(lowest_by(strip[~is_under], low[~is_under], count))
        return np.concatenate(floors), np.concatenate(ceilings)


def nearest_on(outlines: Array, points: Floats) -> Floats:
    """Where there is no outline, the point itself."""
    lines = shapely.shortest_line(outlines, shapely.points(points))
    nearest = points.copy()
    nearest[~shapely.is_missing(lines)] = shapely.get_coordinates(lines)[::2]
    return nearest
