"""Which part of a level is in play, and which triangles are over each tile of that part.

A *tile* is a square of cells. The flood begins with the tiles of some seed points. It takes in every tile within a
jump's range of one that has a floor, and every triangle there that is not too far above or below the floors found so
far. It ends when a round adds nothing. Nothing else is ever sampled, so a skybox costs nothing.
"""

import itertools
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gymgen.proof.audit.arrays import Array, Records
from gymgen.proof.audit.surface.clipping import heights_over_unit_square
from gymgen.proof.audit.surface.faces import NO_FLOOR, Boxes, Faces
from gymgen.proof.audit.vectors import with_heights, xz_of
from gymgen.world.geometry.mesh import Floats, Ints, facings

# A tile is 2 ** TILE_BITS cells wide. Larger ones sample more scenery, and smaller ones make the flood slow.
TILE_BITS = 6
TILE_CELLS = 1 << TILE_BITS
# Cells that triangles touch. Each million takes about 0.15 GB, so more would exhaust a laptop's memory.
MOST_CELLS = 16_000_000
# Tiles from one side of what is in play to the other. The table that finds a tile grows as the square of this.
MOST_TILES_ACROSS = 2000
# How many tiles the flood spreads in one round. A glider's range may be more, but each round's work is its square.
MOST_TILES_A_JUMP = 40
# How far the grid is shifted. Levels are often built on round numbers, and a wall on a cell's edge would fill two.
OFFSET_CELLS = 0.3719

Tile = tuple[int, int]  # Its x and z, counted in tiles.


class TooLarge(Exception):
    """What is in play is past MOST_CELLS or MOST_TILES_ACROSS."""

    def __init__(self, cells: Floats) -> None:
        self.cells = cells  # By face, how many it was found to touch.


class PlayRange(NamedTuple):
    """How far from a floor that is in play a triangle may be, and be in play too."""

    across_m: float
    up_m: float
    down_m: float


@dataclass(frozen=True, eq=False)
class TrianglesByTile(Records):
    """A row for each triangle and each tile that it is over."""

    tile: Ints  # (n, 2): x and z, counted in tiles.
    face: Ints
    low_y: Floats  # The triangle's lowest point over that tile.
    high_y: Floats  # Its highest.


@dataclass(frozen=True)
class Tiling:
    """The grid of cells and tiles that the level is sampled on."""

    cell_m: float

    @property
    def tile_m(self) -> float:
        return TILE_CELLS * self.cell_m

    def in_cells(self, metres: Floats) -> Floats:
        """Returns x or z coordinates in cells. The whole part of each is the cell that it is in."""
        return metres / self.cell_m + OFFSET_CELLS

    def in_metres(self, cells: Array) -> Floats:
        return np.asarray((cells - OFFSET_CELLS) * self.cell_m)

    def tiles_at(self, points: Floats) -> set[Tile]:
        return _distinct(np.floor(self.in_cells(xz_of(points))).astype(np.int64) >> TILE_BITS)

    def triangles_over(self, faces: Faces, wanted: set[Tile], box: Boxes) -> TrianglesByTile:
        """Returns the triangles that are over some tiles, and whose bounds meet the one box."""
        tiles = np.array(sorted(wanted), np.int64).reshape(-1, 2)
        corners = self.in_metres(tiles * TILE_CELLS)
        endless = np.full(len(tiles), np.inf)
        low = np.maximum(with_heights(corners, -endless), box.low)
        high = np.minimum(with_heights(corners + self.tile_m, endless), box.high)
        in_box = np.flatnonzero((low <= high).all(axis=1))
        nearby, face = faces.near(Boxes(low, high)[in_box])
        tile = in_box[nearby]

        # Each triangle goes into coordinates in which its tile is the unit square.
        local = faces.triangles[face]
        local[:, :, ::2] = (xz_of(local) - corners[tile, None]) / self.tile_m
        low_y, high_y = heights_over_unit_square(local.transpose(1, 2, 0))
        return TrianglesByTile(tiles[tile], face, low_y, high_y)[low_y <= high_y]

    def cells_touched(self, faces: Faces, face_of_row: Ints) -> Floats:
        """Returns roughly how many cells in play each face touches. `face_of_row` has it once for each of its tiles."""
        size_m = faces.bounds.high - faces.bounds.low
        footprint_m2 = np.abs(facings(faces.triangles)[:, 1]) / 2
        outline_m = size_m[:, 0] + size_m[:, 2]
        cells_of_whole = footprint_m2 / self.cell_m**2 + outline_m / self.cell_m + 1
        cells_of_its_tiles = np.bincount(face_of_row, minlength=len(cells_of_whole)) * TILE_CELLS**2
        return np.asarray(np.minimum(cells_of_whole, cells_of_its_tiles))


def _distinct(tiles: Ints) -> set[Tile]:
    return set(zip(*tiles.T.tolist(), strict=True))


def _grown(tiles: set[Tile], by: int) -> set[Tile]:
    """Returns all the tiles within `by` of these. It grows one axis at a time, since a glider's range is many tiles."""
    steps = range(-by, by + 1)
    wider = {(x + step, z) for (x, z), step in itertools.product(tiles, steps)}
    return {(x, z + step) for (x, z), step in itertools.product(wider, steps)}


def in_play(faces: Faces, tiling: Tiling, *, seeds: Floats, play_range: PlayRange, box: Boxes) -> TrianglesByTile:
    """Returns the triangles that a flood from the (n, 3) `seeds` comes near, sorted by tile, or raises `TooLarge`."""
    tiles_a_jump = min(math.ceil(play_range.across_m / tiling.tile_m), MOST_TILES_A_JUMP)
    lowest_floor_y = seeds[:, 1].min()
    highest_floor_y = seeds[:, 1].max()
    frontier = tiling.tiles_at(seeds)
    spread_from: set[Tile] = set()
    looked_at: set[Tile] = set()
    nothing = tiling.triangles_over(faces, set(), box)
    waiting = nothing  # Too high or too low so far, though a floor that is found later may bring them in.
    taken = [nothing]
    most_cells = 0.0
    while True:
        new_tiles = _grown(frontier, tiles_a_jump) - looked_at
        looked_at |= new_tiles
        spread_from |= frontier
        waiting = TrianglesByTile.joined([waiting, tiling.triangles_over(faces, new_tiles, box)])
        is_high_enough = waiting.high_y >= lowest_floor_y - play_range.down_m
        is_in_range = is_high_enough & (waiting.low_y <= highest_floor_y + play_range.up_m)
        found = waiting[is_in_range]
        waiting = waiting[~is_in_range]
        if not len(found):
            break
        taken.append(found)

        floors = found[(faces.gradients[found.face] < NO_FLOOR) & ~faces.is_deadly[found.face]]
        lowest_floor_y = floors.low_y.min(initial=lowest_floor_y)
        highest_floor_y = floors.high_y.max(initial=highest_floor_y)
        frontier = _distinct(floors.tile) - spread_from

        # A triangle touches at most every cell of its tile. Only when that bound is too many are they counted.
        most_cells += len(found) * TILE_CELLS**2
        if most_cells > MOST_CELLS:
            cells_by_face = tiling.cells_touched(faces, np.concatenate([each.face for each in taken]))
            most_cells = cells_by_face.sum()
            if most_cells > MOST_CELLS:
                raise TooLarge(cells_by_face)

    played = TrianglesByTile.joined(taken)
    if len(played) and np.ptp(played.tile, axis=0).max() > MOST_TILES_ACROSS:
        raise TooLarge(tiling.cells_touched(faces, played.face))
    return played[np.lexsort((played.tile[:, 1], played.tile[:, 0]))]
