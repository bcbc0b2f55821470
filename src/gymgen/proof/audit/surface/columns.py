"""The level as columns on a square grid, each with its spans of solid.

A *span* is an index into the arrays of `Columns`. The spans of one column are consecutive, from the lowest up, so the
span over `span` is `span + 1`. Two tables lead from a cell to its column: one to its tile, and one to its lowest span.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gymgen.proof.audit.arrays import Array, Flags, chunks_by_weight, expanded, grouped
from gymgen.proof.audit.surface.faces import NO_FLOOR, Boxes, Faces
from gymgen.proof.audit.surface.raster import GENTLE_GRADIENT, column_number, column_parts
from gymgen.proof.audit.surface.spans import spans_of
from gymgen.proof.audit.surface.tiles import TILE_BITS, TILE_CELLS, Tiling, TrianglesByTile
from gymgen.proof.audit.vectors import with_heights
from gymgen.world.geometry.mesh import Floats, Ints

VOID = 0  # The span under a point with nothing under it. It is no floor, so every table by span can be asked about it.
SIDES = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])  # Steps in x and z. Opposite sides are two apart.
AROUND = np.array([(x, z) for x in (-1, 0, 1) for z in (-1, 0, 1) if x or z])  # Steps to all eight neighbours.
# A top with a greater gradient is the edge of a wall, and is taken as level. Too high, and points on it sink into the
# wall. Too low, and they float over steep slopes.
STEEPEST_TILTED = 2 * GENTLE_GRADIENT
# How far the middle of a top is under its highest point, as a share of its tilt. The truth is from 0.35 along an axis
# to 0.5 along a diagonal, so other values put a route's points further above or under the slope.
MIDDLE_OF_TILT = 0.45


class OpenSpace(NamedTuple):
    """The air between two spans, for each of some points. For a point inside a solid, it is the air above it."""

    span: Array  # The one below, or VOID.
    floor_y: Floats  # That span's top, or minus infinity.
    ceiling_y: Floats  # The next span's bottom, or infinity.


@dataclass(frozen=True, eq=False)
class Columns:
    """Each public array has an entry for each span. Spans are in order of tile, then of column, then of height."""

    faces: Faces
    tiling: Tiling
    x: Array  # Its cell.
    z: Array
    bottom_y: Floats
    top_y: Floats  # The highest point in its cell.
    ceiling_y: Floats  # The bottom of the span over it, or infinity.
    face: Array  # The one at its top.
    gradient: Array  # Of that face.
    is_deadly: Flags  # That face is.
    is_under_upward_face: Flags  # True inside a closed solid, and also under a floor that has no underside.
    _wall_point_in_cell: Array  # (spans, 2): a point on its tallest face, from its cell's corner.
    _first_tile: list[int]  # The x and z of the tile at [0, 0] of the next table.
    _tile_numbers: Array  # (tiles in x, tiles in z). A tile that is not in play has 0, as the whole border does.
    _lowest_spans: Array  # By column number.
    _first_spans: Ints  # By tile number, with one more entry for the end of the last tile.
    _points: dict[int, Floats] = field(default_factory=dict)  # By span.

    @classmethod
    def of(
        cls, faces: Faces, tiling: Tiling, played: TrianglesByTile, box: Boxes, progress: Callable[[float], None]
    ) -> "Columns":
        """Returns the columns of the triangles that are in play, within the one box."""
        tile_of_row = grouped(*played.tile.T)
        tiles = played.tile[np.unique(tile_of_row, return_index=True)[1]]
        first_tile = tiles.min(axis=0) - 1
        tile_numbers = np.zeros(tiles.max(axis=0) - first_tile + 2, np.int32)
        tile_numbers[tuple((tiles - first_tile).T)] = np.arange(1, len(tiles) + 1)

        spans = spans_of(faces, tiling, played, tile_of_row + 1, box, progress)
        lowest_spans = np.zeros((len(tiles) + 1) * TILE_CELLS**2, np.int32)
        lowest_spans[spans.column[::-1]] = np.arange(len(spans), dtype=np.int32)[::-1]  # The last to be written wins.

        # Only VOID is in tile number 0, which is given the first real tile's corner.
        tile_corners = (np.vstack([tiles[:1], tiles]) * TILE_CELLS).astype(np.int32)
        tile_number, x_in_tile, z_in_tile = column_parts(spans.column)
        first_spans = np.searchsorted(tile_number, np.arange(len(tiles) + 2, dtype=np.int32))
        spans_by_tile = np.diff(first_spans)
        gradient = faces.gradients.astype(np.float32)[spans.face]
        gradient[VOID] = NO_FLOOR
        is_deadly = faces.is_deadly[spans.face]
        is_deadly[VOID] = False
        return cls(
            faces=faces,
            tiling=tiling,
            x=np.repeat(tile_corners[:, 0], spans_by_tile) + x_in_tile,
            z=np.repeat(tile_corners[:, 1], spans_by_tile) + z_in_tile,
            bottom_y=spans.bottom_y,
            top_y=spans.top_y,
            ceiling_y=spans.ceiling_y,
            face=spans.face,
            gradient=gradient,
            is_deadly=is_deadly,
            is_under_upward_face=spans.is_under_upward_face,
            _wall_point_in_cell=spans.wall_point_in_cell,
            _first_tile=first_tile.tolist(),
            _tile_numbers=tile_numbers,
            _lowest_spans=lowest_spans,
            _first_spans=first_spans,
        )

    def __len__(self) -> int:
        return len(self.top_y)

    @cached_property
    def cell_m(self) -> float:
        return self.tiling.cell_m

    @cached_property
    def height_m(self) -> float:
        """The distance from the lowest top to the highest."""
        return float(np.ptp(self.top_y[VOID + 1 :])) if len(self) > 1 else 0

    def lowest_in(self, x: Array, z: Array) -> Array:
        """Returns the lowest span in each cell, or VOID."""
        tiles_in_x, tiles_in_z = self._tile_numbers.shape
        # A cell beyond the table is looked up in its empty border.
        tile_x = np.minimum(np.maximum((x >> TILE_BITS) - self._first_tile[0], 0), tiles_in_x - 1)
        tile_z = np.minimum(np.maximum((z >> TILE_BITS) - self._first_tile[1], 0), tiles_in_z - 1)
        tile_number = self._tile_numbers.take(tile_x * tiles_in_z + tile_z)
        column = column_number(tile_number, x & (TILE_CELLS - 1), z & (TILE_CELLS - 1))
        return np.asarray(self._lowest_spans.take(column))

    def lowest_at(self, xz: Floats) -> Array:
        """Returns the lowest span in the cell of each point, or VOID."""
        x, z = (np.floor(self.tiling.in_cells(xz[..., axis])).astype(np.int64) for axis in (0, 1))
        return self.lowest_in(x, z)

    def chunks_of_whole_tiles(self, most_spans: int) -> Iterator[slice]:
        """Yields slices that cover all the spans, and of which none ends in the middle of a tile."""
        for tiles in chunks_by_weight(np.diff(self._first_spans), most_spans):
            yield slice(int(self._first_spans[tiles.start]), int(self._first_spans[tiles.stop]))

    def spans_within(self, low_xz: Floats, high_xz: Floats) -> Ints:
        """Returns the spans of all the cells that a rectangle touches, in order."""
        first, last = np.floor(self.tiling.in_cells(np.array([low_xz, high_xz]))).astype(np.int64)
        first_tile = np.maximum((first >> TILE_BITS) - self._first_tile, 0)
        past_last_tile = np.maximum((last >> TILE_BITS) - self._first_tile + 1, 0)
        tiles = self._tile_numbers[first_tile[0] : past_last_tile[0], first_tile[1] : past_last_tile[1]]
        tiles = tiles[tiles > 0]
        nth_tile, rank = expanded(self._first_spans[tiles + 1] - self._first_spans[tiles])
        spans = self._first_spans[tiles][nth_tile] + rank
        x = self.x[spans]
        z = self.z[spans]
        return np.asarray(spans[(x >= first[0]) & (x <= last[0]) & (z >= first[1]) & (z <= last[1])])

    def space_in(self, lowest_spans: Array, y: Floats) -> OpenSpace:
        """Returns the open space at a height in each of some columns, which are given by their lowest spans."""
        lowest_spans = lowest_spans.astype(np.intp, copy=False)
        bottom_y = self.bottom_y.take(lowest_spans)
        is_over_lowest = bottom_y <= y
        span = np.where(is_over_lowest, lowest_spans, VOID)
        ceiling_y = np.where(is_over_lowest, self.ceiling_y.take(lowest_spans), bottom_y)

        # The few points that are over more than one span climb their columns, a span at a time.
        climbing = (ceiling_y <= y).nonzero()[0]
        next_span = span.take(climbing) + 1
        while len(climbing):
            next_ceiling_y = self.ceiling_y.take(next_span)
            span[climbing] = next_span
            ceiling_y[climbing] = next_ceiling_y
            still_over = (next_ceiling_y <= y.take(climbing)).nonzero()[0]
            climbing = climbing.take(still_over)
            next_span = next_span.take(still_over) + 1
        return OpenSpace(span, self.top_y.take(span), ceiling_y)

    def space_at(self, xz: Floats, y: Floats) -> OpenSpace:
        """Returns the open space at each point."""
        return self.space_in(self.lowest_at(xz), y)

    def space_beside(self, spans: Array, offset: Array, up_m: Floats | float) -> OpenSpace:
        """Returns the open space that a foot meets if it is raised from each span, and moved by some cells."""
        lowest_spans = self.lowest_in(self.x[spans] + int(offset[0]), self.z[spans] + int(offset[1]))
        return self.space_in(lowest_spans, self.top_y[spans] + up_m)

    def _cells(self, spans: Array) -> Array:
        return np.stack([self.x.take(spans), self.z.take(spans)], axis=-1)

    def xz(self, spans: Array) -> Floats:
        """Returns the middle of each span's cell."""
        return self.tiling.in_metres(self._cells(spans) + 0.5)

    def wall_xz(self, spans: Array) -> Floats:
        """Returns a point that is really on the side of each span, as the middle of its cell need not be."""
        return self.tiling.in_metres(self._cells(spans) + self._wall_point_in_cell.take(spans, axis=0).astype(float))

    def toward_walls(self, spans: Array, walls: Array) -> Floats:
        """Returns the vector from the middle of each span's cell to the `wall_xz` of its wall."""
        from_middle = self._wall_point_in_cell.take(walls, axis=0).astype(float) - 0.5
        by_axis = [cell[walls] - cell[spans] + from_middle[:, axis] for axis, cell in enumerate((self.x, self.z))]
        return np.asarray(np.transpose(by_axis) * self.cell_m)

    def tilt_m(self, spans: Array | slice) -> Floats:
        """Returns the most by which each sloping top is lower at one corner of its cell than at another."""
        gradient = self.gradient[spans].astype(np.float64)
        return np.where(gradient < STEEPEST_TILTED, gradient, 0) * self.cell_m * math.sqrt(2)

    def points(self, spans: Array) -> Floats:
        """Returns the middle of each span's top, as (n, 3)."""
        return with_heights(self.xz(spans), self.top_y[spans] - MIDDLE_OF_TILT * self.tilt_m(spans))

    def point(self, span: int) -> Floats:
        """Returns the middle of one span's top."""
        if span not in self._points:  # The routes to many goals ask for the same few.
            self._points[span] = self.points(np.array([span]))[0]
        return self._points[span].copy()

    def headroom_m(self, spans: Array | slice) -> Floats:
        return self.ceiling_y[spans] - self.top_y[spans]
