"""Sampling triangles as spans of solid in the cells of the grid. Any cell that a triangle touches is solid there.

Each triangle is cut into rows of cells, and each row into cells. In each cell it makes one span, from its lowest point
there to its highest. The spans of a column that overlap or touch are then merged into one. So are the
underside of a solid and its top, since nothing gets in between those.

The grid is cut into square *tiles*. A triangle is called `local` once its x and z are in cells from its tile's corner.
Its y stays in metres.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from gymgen.proof.audit.arrays import (
    CHUNK_ROWS,
    Array,
    Flags,
    Records,
    chunks_by_weight,
    expanded,
    highest_by,
    on_all_cores,
)
from gymgen.proof.audit.surface.clipping import clip_to_range, heights_and_middles_over_unit_square
from gymgen.proof.audit.surface.faces import HAIR_M, NO_FLOOR, Boxes, Faces
from gymgen.proof.audit.surface.tiles import TILE_BITS, TILE_CELLS, Tiling, TrianglesByTile
from gymgen.proof.audit.vectors import xz_of
from gymgen.world.geometry.mesh import Floats, Ints, facings

# Up to this gradient, a face's plane says well enough how high it is in a cell. A steeper face is clipped to the cell,
# which is exact but slow. Too high, and the spans along a steep face's edges are too tall.
GENTLE_GRADIENT = 1.2
# Spans of one column with less air between them are merged. Too low, and cracks between meshes are floors. Too high,
# and a floor takes its slope from a face that is buried under it.
TOUCHING_CELLS = 1 / 8
# How many cells a triangle is reckoned to touch in a tile, to size a batch of tiles. It changes only speed and memory.
USUAL_CELLS_A_TRIANGLE = 16


@dataclass(frozen=True, eq=False)
class RasterSpans(Records):
    """Vertical stretches of solid, each in one cell."""

    column: Array  # As `column_number` gives it.
    bottom_y: Floats
    top_y: Floats
    face: Array  # The gentlest one at its top, unless a deadly one is there.
    wall_point_in_cell: Array  # (n, 2): a point that is really on its tallest face, as x and z from the cell's corner.
    wall_height_m: Array  # How tall that face is within the cell, or 0 if it is gentle.
    has_upward_face: Flags  # Anywhere under any hollow that was filled. The lid over a floor inside a solid has one.


@dataclass(frozen=True, eq=False)
class _Rows(Records):
    """The cells that one triangle touches in one row of its tile."""

    triangle: Ints
    z: Ints
    first_x: Ints
    count: Ints


def column_number(tile_number: Array, x: Array, z: Array) -> Array:
    """Returns one number for each cell, from its tile's number and its x and z within that tile."""
    return np.asarray((((tile_number << TILE_BITS) + x) << TILE_BITS) + z)


def column_parts(column: Array) -> tuple[Array, Array, Array]:
    """Returns the tile's number, the x and the z that `column_number` was given."""
    return column >> (2 * TILE_BITS), (column >> TILE_BITS) & (TILE_CELLS - 1), column & (TILE_CELLS - 1)


def _rows_touched(local: Floats, first_cell: Ints, last_cell: Ints) -> _Rows:
    """Returns the rows of cells that triangles touch, between the (n, 2) first and last cell that each may use.

    The x and z of `local` triangles are in cells from their tile's corner.
    """
    first_z = np.maximum(np.floor(local[:, :, 2].min(axis=1)), first_cell[:, 1]).astype(np.int64)
    last_z = np.minimum(np.floor(local[:, :, 2].max(axis=1)), last_cell[:, 1]).astype(np.int64)
    # This makes an entry for each row of each triangle: the triangle, and which of its rows that is.
    triangle, nth_row = expanded(np.maximum(last_z - first_z + 1, 0))
    z = first_z[triangle] + nth_row

    # Within a row, a triangle is widest where one of its edges enters or leaves the row.
    corners = local[triangle]
    least_x = np.full(len(z), np.inf)
    most_x = np.full(len(z), -np.inf)
    for i in range(3):
        start = corners[:, i - 1]
        end = corners[:, i]
        enter, leave = clip_to_range(start[:, 2], end[:, 2], z + 0.0, z + 1.0)
        for share in (enter, leave):
            x = np.where(enter <= leave, start[:, 0] + share * (end[:, 0] - start[:, 0]), np.nan)
            least_x = np.fmin(least_x, x)
            most_x = np.fmax(most_x, x)

    first_x = np.maximum(np.floor(least_x), first_cell[triangle, 0])
    last_x = np.minimum(np.floor(most_x), last_cell[triangle, 0])
    has_cells = first_x <= last_x
    counts = (last_x - first_x + 1)[has_cells].astype(np.int64)
    return _Rows(triangle[has_cells], z[has_cells], first_x[has_cells].astype(np.int64), counts)


def _heights_by_planes(local: Floats, triangle: Ints, x: Ints, z: Ints) -> tuple[Floats, Floats]:
    """Returns the lowest and highest y of a triangle's plane in each cell, kept within the triangle's own heights.

    `triangle`, `x` and `z` have an entry for each cell of each triangle.
    """
    # A plane rises by a fixed height for each cell along x, and by another for each cell along z.
    normal = facings(local)
    upward = np.where(normal[:, 1], normal[:, 1], 1)  # An upright face is clipped instead, so any divisor will do.
    rise_per_x = -normal[:, 0] / upward
    rise_per_z = -normal[:, 2] / upward
    # From one corner of the triangle, that gives its height in the middle of cell (0, 0), and from there in any cell.
    anchor = local[:, 0]
    corner_cell_y = anchor[:, 1] + rise_per_x * (0.5 - anchor[:, 0]) + rise_per_z * (0.5 - anchor[:, 2])
    middle_y = corner_cell_y[triangle] + rise_per_x[triangle] * x + rise_per_z[triangle] * z
    # A cell's highest and lowest corners are half a cell from its middle, along both axes.
    rise_to_corner_m = (np.abs(rise_per_x) + np.abs(rise_per_z))[triangle] / 2
    lowest_y = local[:, :, 1].min(axis=1)[triangle]
    highest_y = local[:, :, 1].max(axis=1)[triangle]
    return np.clip(middle_y - rise_to_corner_m, lowest_y, highest_y), np.clip(
        middle_y + rise_to_corner_m, lowest_y, highest_y
    )


def _heights_by_clipping(local: Floats, x: Ints, z: Ints) -> tuple[Floats, Floats, Floats]:
    """Returns the exact lowest and highest y of each triangle in its own cell, and a point of it in that cell.

    The point is an x and a z from the cell's corner, each from 0 to 1.
    """
    in_cell = np.ascontiguousarray(local.transpose(1, 2, 0))  # By corner, then by axis, then by triangle.
    in_cell[:, 0] -= x
    in_cell[:, 2] -= z
    return heights_and_middles_over_unit_square(in_cell)


def _unmerged_spans(
    faces: Faces, tiling: Tiling, by_tile: TrianglesByTile, tile_numbers: Ints, box: Boxes
) -> Iterator[RasterSpans]:
    """Yields a span for each triangle in each cell that it touches within the box, a chunk at a time.

    `by_tile` has an entry for each triangle in each tile that it touches. `box` is a table of just one box.
    """
    tile_corner = by_tile.tile * TILE_CELLS
    triangles = faces.triangles[by_tile.face]
    facing_x, facing_y, facing_z = facings(triangles).T
    is_steep = np.hypot(facing_x, facing_z) >= GENTLE_GRADIENT * np.abs(facing_y)
    local = triangles  # Indexing made a copy, so its x and z can be changed in place.
    xz_of(local)[:] = tiling.in_cells(xz_of(triangles)) - tile_corner[:, None]

    # These are the cells of each tile that are in the box. Where the box misses the tile, the first is past the last.
    first_cell = np.clip(np.floor(tiling.in_cells(xz_of(box.low))) - tile_corner, 0, TILE_CELLS)
    last_cell = np.clip(np.floor(tiling.in_cells(xz_of(box.high))) - tile_corner, -1, TILE_CELLS - 1)
    all_rows = _rows_touched(local, first_cell.astype(np.int64), last_cell.astype(np.int64))
    for chunk in chunks_by_weight(all_rows.count, CHUNK_ROWS):
        rows = all_rows[chunk]
        row, along_row = expanded(rows.count)  # An entry for each cell: the row that it is in, and its place there.
        triangle = rows.triangle[row]
        x = rows.first_x[row] + along_row
        z = rows.z[row]

        bottom_y, top_y = _heights_by_planes(local, triangle, x, z)
        wall_point_in_cell = np.full((len(x), 2), 0.5, np.float32)
        steep = np.flatnonzero(is_steep[triangle])
        clipped = _heights_by_clipping(local[triangle[steep]], x[steep], z[steep])
        bottom_y[steep], top_y[steep], wall_point_in_cell[steep] = clipped

        face = by_tile.face[triangle].astype(np.int32)
        spans = RasterSpans(
            column=column_number(tile_numbers[triangle], x, z),
            bottom_y=bottom_y,
            top_y=top_y,
            face=face,
            wall_point_in_cell=wall_point_in_cell,
            wall_height_m=np.where(is_steep[triangle], top_y - bottom_y, 0).astype(np.float32),
            has_upward_face=faces.may_be_a_lid[face],
        )
        is_in_box = (top_y >= box.low[0, 1]) & (bottom_y <= box.high[0, 1])
        is_touched = bottom_y <= top_y  # Clipping leaves nothing of a triangle that only grazes the cell's edge.
        yield spans[is_touched & is_in_box]


def _has_any(group: Ints, holds: Flags) -> Flags:
    """Returns, for each group, whether something holds of any of its spans. The groups ascend from 0."""
    has_any = np.zeros(group[-1] + 1, bool)
    has_any[group[holds]] = True
    return has_any


def _greatest_in_each(group: Ints, values: Array) -> Ints:
    """Returns the index of the greatest value in each group, and of the last if there are several."""
    greatest = np.full(group[-1] + 1, -np.inf, values.dtype)
    np.maximum.at(greatest, group, values)
    rows = np.flatnonzero(values == greatest[group])
    return rows[np.diff(group[rows], append=len(greatest)) > 0]


def _is_over_a_hollow(spans: RasterSpans, faces: Faces, begins_group: Flags) -> Flags:
    """Returns, for each span, whether the air under its group is the hollow inside of a solid.

    That is so where all of the group below looks down, and all of its own looks up.
    """
    group = np.cumsum(begins_group) - 1
    looks_up = ~_has_any(group, faces.gradients[spans.face] >= NO_FLOOR)
    looks_down = ~_has_any(group, ~faces.looks_down[spans.face])
    column = spans.column[begins_group]
    return np.asarray(np.r_[False, looks_down[:-1] & looks_up[1:] & (column[1:] == column[:-1])][group])


def _merged(spans: RasterSpans, faces: Faces, touching_m: float) -> RasterSpans:
    """Returns the spans in order of column and height, with those that touch or bound one solid made into one."""
    if not len(spans):
        return spans
    # Each column is lifted clear of the one before, so that one sort and one sweep serve them all.
    lift_m = (spans.column - spans.column.min()) * (spans.top_y.max() - spans.bottom_y.min() + 1)
    order = np.argsort(lift_m + spans.bottom_y, kind="stable")
    spans = spans[order]
    lift_m = lift_m[order]

    # A new group begins at each span that has air between it and all that came before.
    highest_so_far_y = np.maximum.accumulate(lift_m + spans.top_y)
    begins_group = np.r_[True, (lift_m + spans.bottom_y)[1:] > highest_so_far_y[:-1] + touching_m]
    is_filled_under = _is_over_a_hollow(spans, faces, begins_group)
    begins_group &= ~is_filled_under
    firsts = np.flatnonzero(begins_group)
    group = np.cumsum(begins_group) - 1

    top_y = highest_by(group, spans.top_y, len(firsts))
    under_top_m = top_y[group] - spans.top_y
    preference = np.where(under_top_m <= touching_m, -faces.gradients[spans.face], -np.inf)
    if faces.deadly:
        preference[faces.is_deadly[spans.face] & (under_top_m <= HAIR_M)] += 2 * NO_FLOOR
    tallest = _greatest_in_each(group, spans.wall_height_m)
    return RasterSpans(
        column=spans.column[firsts],
        bottom_y=spans.bottom_y[firsts],
        top_y=top_y,
        face=spans.face[_greatest_in_each(group, preference)],
        wall_point_in_cell=spans.wall_point_in_cell.take(tallest, axis=0),
        wall_height_m=spans.wall_height_m[tallest],
        has_upward_face=_has_any(group, spans.has_upward_face & ~is_filled_under),
    )


def rasterised(
    faces: Faces,
    tiling: Tiling,
    by_tile: TrianglesByTile,
    tile_numbers: Ints,
    box: Boxes,
    progress: Callable[[float], None],
) -> Iterator[RasterSpans]:
    """Yields the spans of a few tiles at a time, in order of column and height.

    `tile_numbers` has the number of the tile of each entry of `by_tile`. They begin at 1 and ascend.
    """
    touching_m = TOUCHING_CELLS * tiling.cell_m
    first_entry_of_tile = np.searchsorted(tile_numbers, np.arange(1, tile_numbers[-1] + 2))
    likely_spans = TILE_CELLS**2 + USUAL_CELLS_A_TRIANGLE * np.diff(first_entry_of_tile)
    batches = [
        slice(first_entry_of_tile[tiles.start], first_entry_of_tile[tiles.stop])
        for tiles in chunks_by_weight(likely_spans, CHUNK_ROWS)
    ]

    def spans_of(entries: slice) -> list[RasterSpans]:
        unmerged = list(_unmerged_spans(faces, tiling, by_tile[entries], tile_numbers[entries], box))
        return [_merged(RasterSpans.joined(unmerged), faces, touching_m)] if unmerged else []

    for entries, spans in zip(batches, on_all_cores(spans_of, batches), strict=True):
        yield from spans
        progress(entries.stop / len(by_tile))
