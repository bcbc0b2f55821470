"""Sampling triangles in the cells of the grid. Any cell that a triangle touches is solid there.

Each triangle is cut into rows of cells, and each row into cells. In each cell it leaves a *fragment*, from its lowest
point there to its highest. `spans` then merges the fragments of each column.

The grid is cut into square *tiles*. A triangle is called `local` once its x and z are in cells from its tile's corner.
Its y stays in metres.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gymgen.proof.audit.arrays import (
    Array,
    Flags,
    Records,
    chunks_by_weight,
    expanded,
)
from gymgen.proof.audit.surface.clipping import clip_to_range, heights_and_middles_over_unit_square
from gymgen.proof.audit.surface.faces import Boxes, Faces
from gymgen.proof.audit.surface.tiles import TILE_BITS, TILE_CELLS, Tiling, TrianglesByTile
from gymgen.proof.audit.vectors import xz_of
from gymgen.world.geometry.mesh import Floats, Ints, facings

# Up to this gradient, a face's plane says well enough how high it is in a cell. A steeper face is clipped to the cell,
# which is exact but slow. Too high, and the spans along a steep face's edges are too tall.
GENTLE_GRADIENT = 1.2
# Fragments that are clipped at once. Each takes dozens of numbers, so more fall out of the processor's cache.
CLIPPED_AT_ONCE = 10_000


@dataclass(frozen=True, eq=False)
class Fragments(Records):
    """What single triangles fill of single cells."""

    column: Array  # As `column_number` gives it.
    bottom_y: Floats
    top_y: Floats
    face: Array
    is_steep: Flags
    point_in_cell: Array  # (n, 2): a point that is really on the face, as x and z from the cell's corner.


@dataclass(frozen=True, eq=False)
class _LocalTriangles(Records):
    """Triangles, each in one tile that it touches."""

    corners: Floats  # (n, 3, 3)
    face: Array
    tile_number: Ints
    first_cell: Ints  # (n, 2): the least x and z in its tile that are within the audit's box.
    last_cell: Ints  # The greatest. Where the box misses the tile, they are less than the first.


@dataclass(frozen=True, eq=False)
class _Rows(Records):
    """The cells that one triangle touches in one row of its tile. Rows run along z, as column numbers do."""

    triangle: Ints
    x: Ints
    first_z: Ints
    count: Ints

    def by_cell(self, values: Array) -> Array:
        """Returns each row's value once for each of its cells."""
        return np.repeat(values, self.count)

    @cached_property
    def z_by_cell(self) -> Ints:
        first_of_row = np.cumsum(self.count) - self.count
        return np.asarray(np.arange(self.count.sum()) + self.by_cell(self.first_z - first_of_row))

    def columns(self, triangles: _LocalTriangles) -> Array:
        """Returns the column of each cell."""
        return self.by_cell(column_number(triangles.tile_number[self.triangle], self.x, 0)) + self.z_by_cell


def column_number(tile_number: Array, x: Array, z: Array | int) -> Array:
    """Returns one number for each cell, from its tile's number and its x and z within that tile."""
    return np.asarray((((tile_number << TILE_BITS) + x) << TILE_BITS) + z)


def column_parts(column: Array) -> tuple[Array, Array, Array]:
    """Returns the tile's number, the x and the z that `column_number` was given."""
    return column >> (2 * TILE_BITS), (column >> TILE_BITS) & (TILE_CELLS - 1), column & (TILE_CELLS - 1)


def _rows_touched(triangles: _LocalTriangles) -> _Rows:
    """Returns the rows of cells that triangles touch, between the first and the last cell that each may use."""
    corners_x, _, corners_z = triangles.corners.T
    first_x = np.maximum(np.floor(corners_x.min(axis=0)), triangles.first_cell[:, 0]).astype(np.int64)
    last_x = np.minimum(np.floor(corners_x.max(axis=0)), triangles.last_cell[:, 0]).astype(np.int64)
    # This makes an entry for each row of each triangle: the triangle, and which of its rows that is.
    triangle, nth_row = expanded(np.maximum(last_x - first_x + 1, 0))
    x = first_x[triangle] + nth_row

    # Within a row, a triangle is widest where one of its edges enters or leaves the row.
    corners_x = corners_x.take(triangle, axis=1)
    corners_z = corners_z.take(triangle, axis=1)
    least_z = np.full(len(x), np.inf)
    most_z = np.full(len(x), -np.inf)
    for start, end in ((0, 1), (1, 2), (2, 0)):
        enter, leave = clip_to_range(corners_x[start], corners_x[end], x + 0.0, x + 1.0)
        start_z = np.where(enter <= leave, corners_z[start], np.nan)
        for share in (enter, leave):
            z = start_z + share * (corners_z[end] - corners_z[start])
            least_z = np.fmin(least_z, z)
            most_z = np.fmax(most_z, z)

    first_z = np.maximum(np.floor(least_z), triangles.first_cell[:, 1][triangle])
    last_z = np.minimum(np.floor(most_z), triangles.last_cell[:, 1][triangle])
    has_cells = first_z <= last_z
    counts = (last_z - first_z + 1)[has_cells].astype(np.int64)
    return _Rows(triangle[has_cells], x[has_cells], first_z[has_cells].astype(np.int64), counts)


def _gentle_fragments(triangles: _LocalTriangles) -> Fragments:
    """Returns the heights of each triangle's plane in each of its cells, kept within the triangle's own heights."""
    rows = _rows_touched(triangles)
    # A plane rises by a fixed height for each cell along x, and by another for each cell along z.
    normal_x, normal_y, normal_z = facings(triangles.corners).T
    normal_y = np.where(normal_y, normal_y, 1)  # Rounding may leave a sliver with no area.
    rise_per_x = -normal_x / normal_y
    rise_per_z = -normal_z / normal_y
    # From one corner of the triangle, that gives its height in the middle of cell (0, 0), and from there in any cell.
    anchor_x, anchor_y, anchor_z = triangles.corners[:, 0].T
    corner_cell_y = anchor_y + rise_per_x * (0.5 - anchor_x) + rise_per_z * (0.5 - anchor_z)
    row_y = corner_cell_y[rows.triangle] + rise_per_x[rows.triangle] * rows.x

    def by_cell(by_triangle: Array) -> Array:
        return rows.by_cell(by_triangle[rows.triangle])

    middle_y = rows.by_cell(row_y) + by_cell(rise_per_z) * rows.z_by_cell
    # A cell's highest and lowest corners are half a cell from its middle, along both axes.
    rise_to_corner_m = by_cell((np.abs(rise_per_x) + np.abs(rise_per_z)) / 2)
    lowest_y = by_cell(triangles.corners[:, :, 1].min(axis=1))
    highest_y = by_cell(triangles.corners[:, :, 1].max(axis=1))
    return Fragments(
        column=rows.columns(triangles),
        bottom_y=np.clip(middle_y - rise_to_corner_m, lowest_y, highest_y),
        top_y=np.clip(middle_y + rise_to_corner_m, lowest_y, highest_y),
        face=by_cell(triangles.face),
        is_steep=np.zeros(len(middle_y), bool),
        point_in_cell=np.full((len(middle_y), 2), 0.5, np.float32),
    )


def _steep_fragments(triangles: _LocalTriangles) -> Iterator[Fragments]:
    """Yields the exact heights of each triangle in each of its cells, a chunk at a time."""
    all_rows = _rows_touched(triangles)
    by_corner_and_axis = np.ascontiguousarray(triangles.corners.transpose(1, 2, 0))
    for chunk in chunks_by_weight(all_rows.count, CLIPPED_AT_ONCE):
        rows = all_rows[chunk]
        triangle = rows.by_cell(rows.triangle)
        in_cell = by_corner_and_axis.take(triangle, axis=2)
        in_cell[:, 0] -= rows.by_cell(rows.x)
        in_cell[:, 2] -= rows.z_by_cell
        bottom_y, top_y, middles = heights_and_middles_over_unit_square(in_cell)
        yield Fragments(
            column=rows.columns(triangles),
            bottom_y=bottom_y,
            top_y=top_y,
            face=triangles.face[triangle],
            is_steep=np.ones(len(triangle), bool),
            point_in_cell=middles.astype(np.float32),
        )


def fragments_of(faces: Faces, tiling: Tiling, by_tile: TrianglesByTile, tile_numbers: Ints, box: Boxes) -> Fragments:
    """Returns a fragment for each triangle in each cell that it touches within the box.

    `tile_numbers` has the number of the tile of each entry of `by_tile`. `box` is a table of just one box.
    """
    tile_corner = by_tile.tile * TILE_CELLS
    corners = faces.triangles[by_tile.face]
    facing_x, facing_y, facing_z = facings(corners).T
    is_steep = np.hypot(facing_x, facing_z) >= GENTLE_GRADIENT * np.abs(facing_y)
    xz_of(corners)[:] = tiling.in_cells(xz_of(corners)) - tile_corner[:, None]  # Indexing made a copy.
    triangles = _LocalTriangles(
        corners=corners,
        face=by_tile.face,
        tile_number=tile_numbers,
        first_cell=np.clip(np.floor(tiling.in_cells(xz_of(box.low))) - tile_corner, 0, TILE_CELLS).astype(np.int64),
        last_cell=np.clip(np.floor(tiling.in_cells(xz_of(box.high))) - tile_corner, -1, TILE_CELLS - 1).astype(
            np.int64
        ),
    )
    fragments = Fragments.joined([_gentle_fragments(triangles[~is_steep]), *_steep_fragments(triangles[is_steep])])
    is_in_box = (fragments.top_y >= box.low[0, 1]) & (fragments.bottom_y <= box.high[0, 1])
    is_touched = fragments.bottom_y <= fragments.top_y  # Nothing is left of a triangle that only grazes the cell.
    is_kept = is_touched & is_in_box
    return fragments if is_kept.all() else fragments[is_kept]
