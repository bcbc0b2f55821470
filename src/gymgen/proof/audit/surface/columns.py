"""The level as columns on a square grid, each with its spans of solid."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gymgen.proof.audit.arrays import Array, Flags
from gymgen.proof.audit.surface.faces import NO_FLOOR, Boxes, Faces, in_space
from gymgen.proof.audit.surface.raster import GENTLE, Runs, rasterised
from gymgen.proof.audit.surface.tiles import TILE_BITS, TILE_CELLS, Shares, Tiling
from gymgen.world.geometry.mesh import Floats

VOID = 0  # The span under a point with nothing under it. It is no floor, so every table by span can be asked about it.
SIDES = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])  # Opposite sides are two apart.
AROUND = np.array([(x, z) for x in (-1, 0, 1) for z in (-1, 0, 1) if x or z])
_IN_TILE = TILE_CELLS - 1


class Slot(NamedTuple):
    """The open space at some points. `floor` is above the point where that is inside a solid."""

    span: Array  # The one below.
    floor: Floats
    ceiling: Floats


@dataclass(frozen=True)
class Columns:
    """Each array has an entry for each span. Spans are in order of tile, then of column, then of height."""

    faces: Faces
    tiling: Tiling
    x: Array  # Cells.
    z: Array
    bottom: Floats
    top: Floats
    ceiling: Floats
    face: Array
    gradient: Array  # Of that face.
    is_under_a_top: Flags  # True inside a closed solid, and also under a floor that has no underside.
    _wall: Array
    _first_tile: list[int]
    _tile_ranks: Array  # (tiles in x, tiles in z), with a border of 0 for those that are not in play.
    _lowest: Array  # By column, its first span.

    @classmethod
    def of(
        cls, faces: Faces, tiling: Tiling, shares: Shares, box: Boxes, progress: Callable[[float], None]
    ) -> "Columns":
        tiles, ranks = np.unique(shares.tile, axis=0, return_inverse=True)
        first_tile = tiles.min(axis=0) - 1
        tile_ranks = np.zeros(tiles.max(axis=0) - first_tile + 2, np.int32)
        tile_ranks[tuple((tiles - first_tile).T)] = np.arange(1, len(tiles) + 1)

        none = np.zeros(1, np.int32)
        no_end = np.full(1, np.inf)
        void = Runs(none, no_end, -no_end, none, np.zeros((1, 2), np.float32), np.zeros(1, np.float32), none > 0)
        runs = Runs.joined([void, *rasterised(faces, tiling, shares, ranks.ravel() + 1, box, progress)])
        is_stacked = np.r_[runs.column[1:] == runs.column[:-1], False]
        lowest = np.zeros((len(tiles) + 1) << 2 * TILE_BITS, np.int32)
        firsts = np.flatnonzero(~np.roll(is_stacked, 1))
        lowest[runs.column[firsts]] = firsts
        corners = (np.vstack([tiles[:1], tiles]) << TILE_BITS).astype(np.int32)
        rank = runs.column >> 2 * TILE_BITS
        gradient = faces.gradients.astype(np.float32)[runs.face]
        gradient[VOID] = NO_FLOOR
        return cls(
            faces=faces,
            tiling=tiling,
            x=corners[rank, 0] + (runs.column >> TILE_BITS & _IN_TILE).astype(np.int32),
            z=corners[rank, 1] + (runs.column & _IN_TILE).astype(np.int32),
            bottom=runs.bottom,
            top=runs.top,
            ceiling=np.where(is_stacked, np.roll(runs.bottom, -1), np.inf),
            face=runs.face,
            gradient=gradient,
            is_under_a_top=is_stacked & np.roll(runs.is_capped, -1),
            _wall=runs.wall,
            _first_tile=first_tile.tolist(),
            _tile_ranks=tile_ranks,
            _lowest=lowest,
        )

    def __len__(self) -> int:
        return len(self.top)

    @cached_property
    def cell_m(self) -> float:
        return self.tiling.cell_m

    @cached_property
    def height_m(self) -> float:
        """From the lowest top to the highest."""
        return float(np.ptp(self.top[1:])) if len(self) > 1 else 0

    def lowest_in(self, x: Array, z: Array) -> Array:
        """The first span of each cell's column, or VOID."""
        across, deep = self._tile_ranks.shape
        tile_x = np.minimum(np.maximum((x >> TILE_BITS) - self._first_tile[0], 0), across - 1)
        tile_z = np.minimum(np.maximum((z >> TILE_BITS) - self._first_tile[1], 0), deep - 1)
        rank = self._tile_ranks.take(tile_x * deep + tile_z)
        column = ((rank << TILE_BITS) + (x & _IN_TILE) << TILE_BITS) + (z & _IN_TILE)
        return np.asarray(self._lowest.take(column))

    def lowest_at(self, plan: Floats) -> Array:
        x, z = (np.floor(self.tiling.in_cells(plan[..., axis])).astype(np.int64) for axis in (0, 1))
        return self.lowest_in(x, z)

    def slot(self, lowest: Array, y: Floats) -> Slot:
        """At a height in each column, which is given by its first span."""
        lowest = lowest.astype(np.intp)
        bottom = self.bottom.take(lowest)
        is_over = bottom <= y
        span = lowest * is_over
        ceiling = np.where(is_over, self.ceiling.take(lowest), bottom)
        rising = (ceiling <= y).nonzero()[0]  # The few that are over more than one span.
        higher = span.take(rising) + 1
        while len(rising):
            span[rising] = higher
            ceiling[rising] = above = self.ceiling.take(higher)
            goes_on = (above <= y.take(rising)).nonzero()[0]
            rising = rising.take(goes_on)
            higher = higher.take(goes_on) + 1
        return Slot(span, self.top.take(span), ceiling)

    def at(self, plan: Floats, y: Floats) -> Slot:
        return self.slot(self.lowest_at(plan), y)

    def beside(self, spans: Array | slice, offset: Array, up_m: Floats | float) -> Slot:
        """What a foot meets that is raised by `up_m`, and moved by some cells in x and z."""
        lowest = self.lowest_in(self.x[spans] + int(offset[0]), self.z[spans] + int(offset[1]))
        return self.slot(lowest, self.top[spans] + up_m)

    def plan(self, spans: Array) -> Floats:
        """The middles of their cells."""
        return self.tiling.in_metres(np.stack([self.x[spans], self.z[spans]], axis=-1) + 0.5)

    def lean_m(self, spans: Array | slice) -> Floats:
        """The most by which a sloping top is lower on one side of its cell than on the other."""
        gradient = self.gradient[spans].astype(np.float64)
        return np.where(gradient < 2 * GENTLE, gradient, 0) * self.cell_m * 2**0.5

    def points(self, spans: Array) -> Floats:
        """The middles of their tops."""
        return in_space(self.plan(spans), self.top[spans] - 0.45 * self.lean_m(spans))

    def point(self, span: int) -> Floats:
        point: Floats = self.points(np.array([span]))[0]
        return point

    def walls(self, spans: Array) -> Floats:
        """A point in plan that is really on the side of each."""
        return self.tiling.in_metres(
            np.stack([self.x[spans], self.z[spans]], axis=-1) + self._wall[spans].astype(float)
        )

    def headroom_m(self, spans: Array | slice) -> Floats:
        return self.ceiling[spans] - self.top[spans]
