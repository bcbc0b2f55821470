"""Which squares of a level are in play: those that a flood from its start comes near, by jumps and falls."""

import itertools
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gymgen.proof.audit.arrays import Array, Flags, Records
from gymgen.proof.audit.surface.faces import NO_FLOOR, Boxes, Faces, heights_over_unit_square, in_space
from gymgen.world.geometry.mesh import Floats, Ints, facings

TILE_BITS = 6
TILE_CELLS = 1 << TILE_BITS
MOST_CELLS = 16_000_000  # That triangles touch. Each million takes about 0.15 GB.
MOST_TILES_ACROSS = 2000
# Levels are often built on round numbers. This keeps the cells' edges off them.
OFFSET_CELLS = 0.3719


class TooLarge(Exception):
    """It carries how many cells each triangle had been found to touch."""

    def __init__(self, cells: Floats) -> None:
        self.cells = cells


class Range(NamedTuple):
    """How far from one floor another may be, and be in play."""

    across_m: float
    up_m: float
    down_m: float


@dataclass(frozen=True)
class Shares(Records):
    """The part of a triangle that is over one tile."""

    tile: Ints  # (n, 2)
    face: Ints
    low: Floats
    high: Floats


@dataclass(frozen=True)
class Tiling:
    cell_m: float

    @property
    def tile_m(self) -> float:
        return TILE_CELLS * self.cell_m

    def in_cells(self, metres: Floats) -> Floats:
        return metres / self.cell_m + OFFSET_CELLS

    def in_metres(self, cells: Array) -> Floats:
        return np.asarray((cells - OFFSET_CELLS) * self.cell_m)

    def tiles_at(self, points: Floats) -> set[tuple[int, int]]:
        tiles = np.floor(self.in_cells(points[:, ::2])).astype(np.int64) >> TILE_BITS
        return {(x, z) for x, z in np.unique(tiles, axis=0).tolist()}

    def shares(self, faces: Faces, wanted: set[tuple[int, int]], box: Boxes) -> Shares:
        tiles = np.array(sorted(wanted), np.int64).reshape(-1, 2)
        corner = self.in_metres(tiles * TILE_CELLS)
        no_end = np.full(len(tiles), np.inf)
        low = np.maximum(in_space(corner, -no_end), box.low)
        high = np.minimum(in_space(corner + self.tile_m, no_end), box.high)
        in_box = np.flatnonzero((low <= high).all(axis=1))
        tile, face = faces.near(Boxes(low, high)[in_box])
        tile = in_box[tile]
        local = faces.triangles[face]
        local[:, :, ::2] = (local[:, :, ::2] - corner[tile, None]) / self.tile_m
        lowest, highest = heights_over_unit_square(local.transpose(1, 2, 0))
        return Shares(tiles[tile], face, lowest, highest)[lowest <= highest]

    def cells_touched(self, faces: Faces, face: Ints) -> Floats:
        """By triangle, roughly, where `face` lists it once for each tile."""
        size = faces.bounds.high - faces.bounds.low
        inside = np.abs(facings(faces.triangles)[:, 1]) / 2
        outline = size[:, 0] + size[:, 2]
        whole = inside / self.cell_m**2 + outline / self.cell_m + 1
        return np.asarray(np.minimum(whole, np.bincount(face, minlength=len(whole)) * TILE_CELLS**2))


def _grown(tiles: set[tuple[int, int]], by: int) -> set[tuple[int, int]]:
    """One axis at a time, since a glider's range is many tiles."""
    steps = range(-by, by + 1)
    wider = {(x + step, z) for (x, z), step in itertools.product(tiles, steps)}
    return {(x, z + step) for (x, z), step in itertools.product(wider, steps)}


def _within(shares: Shares, lowest_m: float, highest_m: float) -> Flags:
    return (shares.high >= lowest_m) & (shares.low <= highest_m)


def in_play(faces: Faces, tiling: Tiling, *, seeds: Floats, reach: Range, box: Boxes) -> Shares:
    """Sorted by tile. Nothing is read of a triangle but its parts over these, so a skybox costs nothing."""
    rings = min(math.ceil(reach.across_m / tiling.tile_m), MOST_TILES_ACROSS // 50)
    lowest_m = seeds[:, 1].min()
    highest_m = seeds[:, 1].max()
    frontier = tiling.tiles_at(seeds)
    floored = set[tuple[int, int]]()
    seen = set[tuple[int, int]]()
    waiting = tiling.shares(faces, set(), box)  # Those that are too high or too low so far.
    taken = [waiting]
    cells = 0.0
    while True:
        fresh = _grown(frontier, rings) - seen
        seen = seen | fresh
        floored = floored | frontier
        waiting = Shares.joined([waiting, tiling.shares(faces, fresh, box)])
        is_near = _within(waiting, lowest_m - reach.down_m, highest_m + reach.up_m)
        found = waiting[is_near]
        waiting = waiting[~is_near]
        if not len(found):
            break
        taken.append(found)
        floors = found[faces.gradients[found.face] < NO_FLOOR]
        lowest_m = floors.low.min(initial=lowest_m)
        highest_m = floors.high.max(initial=highest_m)
        frontier = {(x, z) for x, z in np.unique(floors.tile, axis=0).tolist()} - floored
        cells += len(found) * TILE_CELLS**2
        if cells > MOST_CELLS:  # That was only the most that it could be, so count them.
            counts = tiling.cells_touched(faces, np.concatenate([each.face for each in taken]))
            if (cells := counts.sum()) > MOST_CELLS:
                raise TooLarge(counts)
    shares = Shares.joined(taken)
    if len(shares) and np.ptp(shares.tile, axis=0).max() > MOST_TILES_ACROSS:
        raise TooLarge(tiling.cells_touched(faces, shares.face))
    return shares[np.lexsort(shares.tile.T[::-1])]
