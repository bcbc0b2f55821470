"""The level as columns on a square grid, each with the heights that are solid in it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gymgen.world.geometry.mesh import Floats, Ints, facings

Flags = NDArray[np.bool_]
CHUNK = 40_000  # Cells handled at once. More would fall out of the processor's cache.
BLOCK_BITS = 6
BLOCK_MASK = (1 << BLOCK_BITS) - 1
NO_FLOOR = 100.0  # The gradient of a face that is upright or faces down.
# LevelMesh geometry often lies on round numbers. This keeps a cell's edge off them.
OFFSET_CELLS = 2.3719


class Slot(NamedTuple):
    """The open space at some points. `floor` is above the point where that is inside a solid."""

    span: Ints  # The one below, or -1.
    floor: Floats
    ceiling: Floats


@dataclass(frozen=True)
class _Pieces:
    column: Ints
    bottom: Floats
    top: Floats
    gradient: Floats  # Of the face at the top.
    x: Floats  # A point that is really on the tallest face, for measuring the width of a passage.
    z: Floats
    tallest: Floats
    is_capped: Flags  # Whether it has a face that looks up, as the ceiling of a solid's hollow inside has.

    def taken(self, index: Ints) -> "_Pieces":
        return _Pieces(*(getattr(self, each.name)[index] for each in fields(self)))


def ranges(counts: Ints) -> tuple[Ints, Ints]:
    """For counts of 2 and 3: the owners 0 0 1 1 1, and the ranks 0 1 0 1 2."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]


def least_of(groups: Ints, costs: Floats) -> Ints:
    """The index of the least cost in each group, in the order of the groups."""
    if not len(groups):
        return groups
    order = np.argsort(groups, kind="stable")
    is_first, costs = np.r_[True, np.diff(groups[order]) != 0], costs[order]
    rank = np.cumsum(is_first) - 1
    best = np.flatnonzero(costs == np.minimum.reduceat(costs, np.flatnonzero(is_first))[rank])
    firsts: Ints = order[best[np.diff(rank[best], prepend=-1) != 0]]
    return firsts


def middles(groups: Ints, points: Floats) -> Ints:
    """The index of the point nearest to the mean of each group. Groups are numbered from 0, with none left out."""
    means = np.stack([np.bincount(groups, each) for each in points.T], axis=1) / np.bincount(groups)[:, None]
    return least_of(groups, np.linalg.norm(points - means[groups], axis=1))


def batches(counts: Ints, most: int) -> Iterator[slice]:
    totals = np.cumsum(counts)
    start = 0
    while start < len(counts):
        end = max(start + 1, int(np.searchsorted(totals, totals[start] - counts[start] + most, "right")))
        yield slice(start, end)
        start = end


def _clipped(a: Floats, b: Floats, low: Floats) -> tuple[Floats, Floats]:
    """The part of the way from a to b that lies between `low` and `low + 1`."""
    delta = np.where(a == b, 1e-30, b - a)
    first, second = (low - a) / delta, (low + 1 - a) / delta
    return np.minimum(first, second), np.maximum(first, second)


def _rows(triangles: Floats) -> tuple[Ints, Ints, Ints, Ints]:
    """For each row that a triangle touches: the triangle, the row, its first cell and how many it has."""
    first = np.floor(triangles[:, :, 2].min(axis=1)).astype(np.int64)
    triangle, rank = ranges(np.floor(triangles[:, :, 2].max(axis=1)).astype(np.int64) - first + 1)
    row, corners = first[triangle] + rank, triangles[triangle]
    low, high = np.full(len(row), np.inf), np.full(len(row), -np.inf)
    for i in range(3):
        a, b = corners[:, i - 1], corners[:, i]
        enter, leave = _clipped(a[:, 2], b[:, 2], row.astype(np.float64))
        enter, leave = np.maximum(enter, 0), np.minimum(leave, 1)
        for share in (enter, leave):
            x = np.where(enter <= leave, a[:, 0] + share * (b[:, 0] - a[:, 0]), np.nan)
            low, high = np.fmin(low, x), np.fmax(high, x)
    kept = low <= high
    start = np.floor(low[kept]).astype(np.int64)
    return triangle[kept], row[kept], start, np.floor(high[kept]).astype(np.int64) - start + 1


def _in_cells(corners: Floats, x: Floats, z: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The lowest and highest point of each triangle within its cell, and a point of it there."""
    low, high, (sum_x, sum_z, count) = np.full(len(x), np.inf), np.full(len(x), -np.inf), np.zeros((3, len(x)))

    def include(is_in: Flags, px: Floats, py: Floats, pz: Floats) -> None:
        np.minimum(low, py, out=low, where=is_in)
        np.maximum(high, py, out=high, where=is_in)
        for total, value in ((sum_x, px), (sum_z, pz), (count, 1.0)):
            np.add(total, value, out=total, where=is_in)

    a, b, c = corners
    for p, q in ((a, b), (b, c), (c, a)):
        (enter_x, leave_x), (enter_z, leave_z) = _clipped(p[0], q[0], x), _clipped(p[2], q[2], z)
        enter, leave = np.maximum(np.maximum(enter_x, enter_z), 0), np.minimum(np.minimum(leave_x, leave_z), 1)
        for share in (enter, leave):
            include(enter <= leave, *(p + np.clip(share, 0, 1) * (q - p)))
    u, v = b - a, c - a
    area = u[0] * v[2] - u[2] * v[0]
    area = np.where(np.abs(area) < 1e-9, np.nan, area)
    for px, pz in ((x, z), (x + 1, z), (x, z + 1), (x + 1, z + 1)):
        s, t = ((px - a[0]) * v[2] - (pz - a[2]) * v[0]) / area, ((pz - a[2]) * u[0] - (px - a[0]) * u[2]) / area
        include((s >= 0) & (t >= 0) & (s + t <= 1), px, a[1] + s * u[1] + t * v[1], pz)
    return low, high, sum_x / np.maximum(count, 1), sum_z / np.maximum(count, 1)


def _merged(pieces: _Pieces, *, stride_m: float, touch_m: float) -> _Pieces:
    """`stride_m` is more than the level's height, so that a column and a height make one sortable key."""
    base = pieces.column * stride_m
    order = np.argsort(base + pieces.bottom, kind="stable")
    pieces, base = pieces.taken(order), base[order]
    is_first = np.r_[True, (base + pieces.bottom)[1:] > np.maximum.accumulate(base + pieces.top)[:-1] + touch_m]
    starts, group = np.flatnonzero(is_first), np.cumsum(is_first) - 1
    top, tallest = (np.maximum.reduceat(each, starts) for each in (pieces.top, pieces.tallest))
    gradient = np.minimum.reduceat(np.where(pieces.top >= top[group] - touch_m, pieces.gradient, NO_FLOOR), starts)
    wall = np.maximum.reduceat(np.where(pieces.tallest == tallest[group], np.arange(len(group)), 0), starts)
    is_capped = np.logical_or.reduceat(pieces.is_capped, starts)
    return _Pieces(
        pieces.column[starts], pieces.bottom[starts], top, gradient, pieces.x[wall], pieces.z[wall], tallest, is_capped
    )


@dataclass(frozen=True)
class Spans(_Pieces):
    """Sorted by column and height. Any cell that a triangle touches is solid there. x and z are in metres."""

    cell_m: float
    origin: Floats  # The corner of the first cell, below everything.
    rows: int
    height_m: float

    @classmethod
    def of(cls, triangles: Floats, cell_m: float, progress: Callable[[float], None]) -> "Spans":
        origin = triangles.min(axis=(0, 1)) - (OFFSET_CELLS * cell_m, 1, OFFSET_CELLS * cell_m)
        local = (triangles - origin) / (cell_m, 1, cell_m)
        rows, stride_m = int(local[:, :, 2].max()) + 4, float(local[:, :, 1].max()) + 2
        normals = facings(triangles)
        gradients = np.minimum(np.hypot(normals[:, 0], normals[:, 2]) / np.maximum(normals[:, 1], 1e-30), NO_FLOOR)
        gradients[normals[:, 1] <= 0] = NO_FLOOR
        depths, parts, touch_m = np.ptp(local[:, :, 2], axis=1).astype(np.int64) + 2, [], cell_m / 8
        for some in batches(depths, CHUNK):
            triangle, row, start, counts = _rows(local[some])
            for batch in batches(counts, CHUNK):
                owner, rank = ranges(counts[batch])
                which, x, z = triangle[batch][owner] + some.start, start[batch][owner] + rank, row[batch][owner]
                corners = np.ascontiguousarray(local[which].transpose(1, 2, 0))
                low, high, px, pz = _in_cells(corners, x.astype(np.float64), z.astype(np.float64))
                slope = gradients[which]
                pieces = _Pieces(
                    x * rows + z,
                    low,
                    high,
                    slope,
                    px * cell_m + origin[0],
                    pz * cell_m + origin[2],
                    high - low,
                    slope < NO_FLOOR,
                )
                parts.append(_merged(pieces.taken(np.flatnonzero(low <= high)), stride_m=stride_m, touch_m=touch_m))
                progress(which[-1] / len(triangles))
        joined = _Pieces(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(_Pieces)))
        parts.clear()
        whole = vars(_merged(joined, stride_m=stride_m, touch_m=touch_m))
        heights = {key: whole[key] + origin[1] for key in ("bottom", "top")}
        return cls(**whole | heights, cell_m=cell_m, origin=origin, rows=rows, height_m=stride_m)

    def __len__(self) -> int:
        return len(self.column)

    @cached_property
    def _index(self) -> tuple[Ints, Ints, Slot]:
        """Every slot, column by column, and a two-level table of each column's first. Empty space takes no room."""
        is_first = np.diff(self.column, prepend=-1) != 0
        place = np.arange(len(self)) + np.cumsum(is_first) + 1  # Slot 0 is that of every empty column.
        slots = Slot(*(np.full(place[-1] + 1, each) for each in (-1, -np.inf, np.inf)))
        slots.span[place], slots.floor[place], slots.ceiling[place - 1] = np.arange(len(self)), self.top, self.bottom
        columns = self.column[is_first]
        used, rank = np.unique(columns >> BLOCK_BITS, return_inverse=True)
        blocks, firsts = np.zeros(used[-1] + 3, np.int64), np.zeros((len(used) + 1) << BLOCK_BITS, np.int64)
        blocks[used + 1] = np.arange(1, len(used) + 1) << BLOCK_BITS
        firsts[((rank + 1) << BLOCK_BITS) + (columns & BLOCK_MASK)] = place[is_first] - 1
        return blocks, firsts, slots

    def column_at(self, x: Floats, z: Floats) -> Ints:
        """Beyond the level's edge, a column that is empty."""
        row = np.clip(np.floor((z - self.origin[2]) / self.cell_m), 0, self.rows - 1)
        column: Ints = (np.floor((x - self.origin[0]) / self.cell_m) * self.rows + row).astype(np.int64)
        return column

    def slot(self, column: Ints, y: Floats) -> Slot:
        if len(y) > CHUNK:
            parts = (self.slot(column[i : i + CHUNK], y[i : i + CHUNK]) for i in range(0, len(y), CHUNK))
            return Slot(*map(np.concatenate, zip(*parts, strict=True)))
        blocks, firsts, slots = self._index
        at = firsts[blocks.take((column >> BLOCK_BITS) + 1, mode="clip") + (column & BLOCK_MASK)]
        rising = np.flatnonzero(slots.ceiling[at] <= y)
        while len(rising):
            at[rising] += 1
            rising = rising[slots.ceiling[at[rising]] <= y[rising]]
        return Slot(slots.span[at], slots.floor[at], slots.ceiling[at])

    @cached_property
    def headroom(self) -> Floats:
        return np.where(np.r_[self.column[1:] == self.column[:-1], False], np.roll(self.bottom, -1) - self.top, np.inf)

    @cached_property
    def is_covered_by_a_top(self) -> Flags:
        """True inside a closed solid, and also under a floor that has no underside."""
        return np.isfinite(self.headroom) & np.roll(self.is_capped, -1)

    @cached_property
    def points(self) -> Floats:
        """The middle of each span's top."""
        x, z = np.divmod(self.column, self.rows)
        lean_m = np.where(self.gradient < 2, self.gradient, 0) * self.cell_m * 0.55
        return np.stack(
            [self.origin[0] + (x + 0.5) * self.cell_m, self.top - lean_m, self.origin[2] + (z + 0.5) * self.cell_m],
            axis=1,
        )
