"""Triangles as runs of solid in the cells of a grid. Any cell that a triangle touches is solid there."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from gymgen.proof.audit.arrays import CHUNK, Array, Flags, Records, batches, ranges
from gymgen.proof.audit.surface.faces import NO_FLOOR, Boxes, Faces, between, over_unit_square
from gymgen.proof.audit.surface.tiles import TILE_BITS, TILE_CELLS, Shares, Tiling
from gymgen.world.geometry.mesh import Floats, Ints, facings

GENTLE = 1.2  # Up to this gradient, a face's plane says well enough how high it is in a cell.
TOUCHING_CELLS = 1 / 8  # Runs that are nearer than this are one.


@dataclass(frozen=True)
class Runs(Records):
    column: Array  # Its tile's rank, then its x and z in that tile.
    bottom: Floats
    top: Floats
    face: Array  # The gentlest at its top.
    wall: Array  # (n, 2): a point in plan that is really on its tallest face, from the cell's corner, in cells.
    tallest: Array  # That face's height in the cell.
    is_capped: Flags  # Whether it has a face that looks up, as the ceiling of a solid's hollow inside has.


@dataclass(frozen=True)
class _Rows(Records):
    """The cells that a triangle touches in one row of a tile."""

    share: Ints
    z: Ints
    first_x: Ints
    count: Ints


def _rows(local: Floats, low: Ints, high: Ints) -> _Rows:
    """`local` triangles are in cells from their tile's corner. `low` and `high` are the (n, 2) cells to keep within."""
    first_z = np.maximum(np.floor(local[:, :, 2].min(axis=1)), low[:, 1]).astype(np.int64)
    last_z = np.minimum(np.floor(local[:, :, 2].max(axis=1)), high[:, 1]).astype(np.int64)
    share, rank = ranges(np.maximum(last_z - first_z + 1, 0))
    z = first_z[share] + rank
    corners = local[share]
    least = np.full(len(z), np.inf)
    most = np.full(len(z), -np.inf)
    for i in range(3):
        a = corners[:, i - 1]
        b = corners[:, i]
        enter, leave = between(a[:, 2], b[:, 2], z + 0.0, z + 1.0)
        for along in (enter, leave):
            x = np.where(enter <= leave, a[:, 0] + along * (b[:, 0] - a[:, 0]), np.nan)
            least = np.fmin(least, x)
            most = np.fmax(most, x)
    first_x = np.maximum(np.floor(least), low[share, 0])
    last_x = np.minimum(np.floor(most), high[share, 0])
    kept = first_x <= last_x
    return _Rows(share[kept], z[kept], first_x[kept].astype(np.int64), (last_x - first_x + 1)[kept].astype(np.int64))


def _by_planes(local: Floats, share: Ints, x: Ints, z: Ints) -> tuple[Floats, Floats]:
    normal = facings(local)
    anchor = local[:, 0]
    per_x, per_z = (-normal[:, axis] / np.where(normal[:, 1], normal[:, 1], 1) for axis in (0, 2))
    at_origin = anchor[:, 1] + per_x * (0.5 - anchor[:, 0]) + per_z * (0.5 - anchor[:, 2])
    middle = at_origin[share] + per_x[share] * x + per_z[share] * z
    lean = (np.abs(per_x) + np.abs(per_z))[share] / 2
    lowest = local[:, :, 1].min(axis=1)[share]
    highest = local[:, :, 1].max(axis=1)[share]
    return np.clip(middle - lean, lowest, highest), np.clip(middle + lean, lowest, highest)


def _merged(runs: Runs, faces: Faces, touching_m: float) -> Runs:
    if not len(runs):
        return runs
    # Each column is lifted clear of the one before, so that one sort and one sweep serve them all.
    lift = (runs.column - runs.column.min()) * (runs.top.max() - runs.bottom.min() + 1)
    order = np.argsort(lift + runs.bottom, kind="stable")
    runs = runs[order]
    lift = lift[order]
    is_first = np.r_[True, (lift + runs.bottom)[1:] > np.maximum.accumulate(lift + runs.top)[:-1] + touching_m]
    starts = np.flatnonzero(is_first)
    group = np.cumsum(is_first) - 1
    index = np.arange(len(runs))

    def with_most(values: Array) -> Ints:
        is_most = values == np.maximum.reduceat(values, starts)[group]
        return np.maximum.reduceat(np.where(is_most, index, 0), starts)

    top = np.maximum.reduceat(runs.top, starts)
    is_at_top = runs.top >= top[group] - touching_m
    gentlest = with_most(np.where(is_at_top, -faces.gradients[runs.face], -np.inf))
    tallest = with_most(runs.tallest)
    return Runs(
        column=runs.column[starts],
        bottom=runs.bottom[starts],
        top=top,
        face=runs.face[gentlest],
        wall=runs.wall[tallest],
        tallest=runs.tallest[tallest],
        is_capped=np.logical_or.reduceat(runs.is_capped, starts),
    )


def _runs(faces: Faces, tiling: Tiling, shares: Shares, ranks: Ints, box: Boxes) -> Iterator[Runs]:
    corner = shares.tile * TILE_CELLS
    local = faces.triangles[shares.face]
    local[:, :, ::2] = tiling.in_cells(local[:, :, ::2]) - corner[:, None]
    low = np.clip(np.floor(tiling.in_cells(box.low[:, ::2])) - corner, 0, TILE_CELLS).astype(np.int64)
    high = np.clip(np.floor(tiling.in_cells(box.high[:, ::2])) - corner, -1, TILE_CELLS - 1).astype(np.int64)
    across, up, deep = facings(faces.triangles[shares.face]).T
    is_steep = np.hypot(across, deep) >= GENTLE * np.abs(up)
    rows = _rows(local, low, high)
    for some in batches(rows.count, CHUNK):
        row, rank = ranges(rows.count[some])
        share = rows.share[some][row]
        x = rows.first_x[some][row] + rank
        z = rows.z[some][row]
        bottom, top = _by_planes(local, share, x, z)
        wall = np.full((len(x), 2), 0.5, np.float32)
        steep = np.flatnonzero(is_steep[share])
        corners = np.ascontiguousarray(local[share[steep]].transpose(1, 2, 0))
        corners[:, 0], corners[:, 2] = corners[:, 0] - x[steep], corners[:, 2] - z[steep]
        bottom[steep], top[steep], wall[steep] = over_unit_square(corners)
        face = shares.face[share].astype(np.int32)
        column = ((ranks[share] << TILE_BITS) + x << TILE_BITS) + z
        tallest = np.where(is_steep[share], top - bottom, 0).astype(np.float32)
        runs = Runs(column, bottom, top, face, wall, tallest, faces.gradients[face] < NO_FLOOR)
        yield runs[(bottom <= top) & (top >= box.low[0, 1]) & (bottom <= box.high[0, 1])]


def rasterised(
    faces: Faces, tiling: Tiling, shares: Shares, ranks: Ints, box: Boxes, progress: Callable[[float], None]
) -> Iterator[Runs]:
    """A few tiles at a time, sorted by column and height. `ranks` numbers the tile of each share, from 1."""
    touching_m = TOUCHING_CELLS * tiling.cell_m
    firsts = np.searchsorted(ranks, np.arange(1, ranks[-1] + 2))
    for tiles in batches(TILE_CELLS**2 + 16 * np.diff(firsts), CHUNK):
        some = slice(firsts[tiles.start], firsts[tiles.stop])
        if found := list(_runs(faces, tiling, shares[some], ranks[some], box)):
            yield _merged(Runs.joined(found), faces, touching_m)
        progress(some.stop / len(shares))
