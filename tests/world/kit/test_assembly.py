"""Levels put together as a designer would: by snapping pivots to half modules, and by quarter turns."""

import itertools
import random
from collections import defaultdict

import numpy as np
import pytest
import shapely
from levels import audited
from scipy import ndimage
from support import SEEDS, SHIPPED, built, heights_at, placed_triangles

from gymgen.world.geometry.solids import Box
from gymgen.world.kit.placement import Placement, joined

STUDIO = {"grid": "50uu", "kit.module": 400, "kit.storey": 400, "kit.door_width": 120, "kit.riser": 20}
KITS = {
    **{name: (name, {}) for name in SHIPPED + SEEDS},
    "studio": ("unreal-third-person", STUDIO),
    "coarse": ("hero", {"grid": "1m"}),
}
every_kit = pytest.mark.parametrize("name", KITS)
BAYS = ["stairwell_straight", "stairwell_l", "stairwell_u", "stairwell_narrow", "stairwell_spiral"]
# By quarter turns: the way that a wall runs, as x and z. Its thickness is along the one before.
RUNS = [(1, 0), (0, -1), (-1, 0), (0, 1)]


class Site:
    """Counts in half modules and storeys."""

    def __init__(self, name):
        source, settings = KITS[name]
        self.build = built(source, **settings)
        self.half, self.storey = self.build.metrics.sizes.module // 2, self.build.metrics.sizes.storey
        self.pieces, self.walls = [], []

    def point(self, x, z, storey=0):
        return x * self.half, storey * self.storey, z * self.half

    def put(self, id, x, z, storey=0, turns=0):
        self.pieces.append(Placement(id, self.build.kit[id], self.point(x, z, storey), turns))

    def tile(self, id, width, length, storey=0):
        for x, z in itertools.product(range(width), range(length)):
            self.put(f"{id}_half", x, z, storey)

    def wall(self, id, x, z, *, turns, halves, storey=0):
        across, along = RUNS[turns]
        self.walls += [(id, x + i * across, z + i * along, storey, turns) for i in range(halves)]

    def ring(self, id, width, length, storey=0):
        for turns, (x, z) in enumerate([(0, 0), (0, length), (width, length), (width, 0)]):
            self.wall(id, x, z, turns=turns, halves=length if turns % 2 else width, storey=storey)

    def finished(self, *, butts=True):
        """The rule in docs/kit.md: where another wall starts in the square at a wall's far end, use its butt."""
        starts = {wall[1:] for wall in self.walls}
        for id, x, z, storey, turns in self.walls:
            is_taken = (x + RUNS[turns][0], z + RUNS[turns][1], storey, (turns - 1) % 4) in starts
            self.put(f"{id}_half_butt" if is_taken and butts else f"{id}_half", x, z, storey, turns)
        return self.pieces


class Blocks:
    """Space, cut at every face of every box."""

    def __init__(self, placements):
        boxes = [
            (number, np.sort([each.point(corner) for corner in zip(hull.x, hull.y, hull.z, strict=True)], axis=0))
            for number, each in enumerate(placements)
            for hull in each.piece.hulls
            if isinstance(hull, Box)
        ]
        self.cuts = [np.unique([-1e9, 1e9, *(end for _, box in boxes for end in box[:, axis])]) for axis in range(3)]
        owners = np.full([len(each) - 1 for each in self.cuts], -1)
        self.overlaps = set()
        for number, box in boxes:
            cells = owners[tuple(slice(*np.searchsorted(each, box[:, axis])) for axis, each in enumerate(self.cuts))]
            self.overlaps |= {(placements[other].id, placements[number].id) for other in set(cells.flat) - {-1, number}}
            cells[...] = number
        # Air that touches even at a corner is joined: light gets through that.
        self.spaces, self.count = ndimage.label(owners < 0, np.ones((3, 3, 3)))

    def space_at(self, point):
        return self.spaces[
            tuple(np.searchsorted(each, value) - 1 for each, value in zip(self.cuts, point, strict=True))
        ]


def flickering_area(placements):
    planes = defaultdict(list)
    for triangle in np.concatenate([placed_triangles(each) for each in placements]):
        normal = np.cross(triangle[1] - triangle[0], triangle[2] - triangle[0])
        if np.count_nonzero(normal.round(6)) == 1:
            axis = np.abs(normal).argmax()
            planes[axis, normal[axis] > 0, round(triangle[0, axis], 4)].append(np.delete(triangle, axis, 1))
    groups = [shapely.polygons(np.array(each)) for each in planes.values()]
    return sum(shapely.area(each).sum() - shapely.union_all(each).area for each in groups)


def hall(name, lower="wall_storey", **options):
    site = Site(name)
    site.tile("floor", 5, 4)
    site.ring(lower, 5, 4)
    site.ring("wall", 5, 4, storey=1)
    site.tile("ceiling", 5, 4, storey=1)
    return site.finished(**options)


@every_kit
def test_a_hall_two_storeys_high_is_closed_with_no_overlap(name):
    blocks = Blocks(hall(name))

    assert (blocks.count, blocks.overlaps) == (2, set())


def test_the_same_hall_has_a_slot_without_storey_walls_and_flickers_without_butts():
    assert Blocks(hall("hero", lower="wall")).count == 1
    assert Blocks(hall("hero", butts=False)).overlaps
    assert flickering_area(hall("hero")) < 1e-6 < flickering_area(hall("hero", butts=False))


def partition(site, rng, x, z):
    """Splits a room again and again, from either side, and yields the middle of each that is left."""
    axis = rng.choice([each for each, (low, high) in enumerate((x, z)) if high - low > 1] or [None])
    if axis is None or (rng.random() < 0.2 and max(np.ptp([x, z], axis=1)) < 4):
        yield site.point(sum(x) / 2, sum(z) / 2, 0.5)
        return
    (low, high), (near, far) = ((x, z), (z, x))[axis]
    cut, is_forward = rng.randrange(low + 1, high), rng.random() < 0.5
    start = (cut, near if is_forward else far)[:: -1 if axis else 1]
    site.wall("wall", *start, turns=[[1, 3], [2, 0]][axis][is_forward], halves=far - near)
    for part in ((low, cut), (cut, high)):
        yield from partition(site, rng, *((x, part) if axis else (part, z)))


@every_kit
@pytest.mark.parametrize("seed", range(3))
def test_any_partitioned_floor_has_closed_rooms_and_no_overlap(name, seed):
    site = Site(name)
    site.tile("floor", 7, 6)
    site.tile("floor", 7, 6, storey=1)
    site.ring("wall", 7, 6)
    middles = list(partition(site, random.Random(f"{name}{seed}"), (0, 7), (0, 6)))
    blocks = Blocks(site.finished())

    assert blocks.overlaps == set()
    assert len({blocks.space_at(each) for each in middles}) == len(middles) == blocks.count - 1 > 3


@every_kit
def test_a_door_fits_beside_a_corner_and_the_stems_of_facing_tees_line_up(name):
    site = Site(name)
    site.put("doorway_half_butt", 0, 0)
    site.put("wall_half", 1, 0, turns=3)
    site.put("wall_tee", 4, 0)
    site.put("wall_tee_facing", 6, 2, turns=2)
    door, side, tee, facing = site.pieces
    stems = [placed_triangles(each).reshape(-1, 3) for each in (tee, facing)]
    tips = [set(points[points[:, 2] == site.half][:, 0]) for points in stems]

    assert Blocks(site.pieces).overlaps == set() and door.bounds[1][0] == side.bounds[0][0]
    assert tips[0] == tips[1] and len(tips[0]) == 2
    assert joined("wall", side.piece, "left", to=door.socket("right")).bounds == side.bounds


def tower(name, bay):
    site = Site(name)
    width, _, length = (round(each / site.half) for each in site.build.kit[bay].far_corner)
    site.tile("floor", width, length)
    for storey in range(3):
        site.ring("wall", width, length, storey)
        if storey < 2:
            site.put(bay, 0, 0, storey)
    site.tile("ceiling", width, length, storey=2)
    return site, site.finished()


@every_kit
@pytest.mark.parametrize("bay", BAYS)
@pytest.mark.sweep
def test_a_tower_of_bays_is_closed_and_has_headroom_on_every_step(name, bay):
    site, placements = tower(name, bay)
    sizes, piece, blocks = site.build.metrics.sizes, site.build.kit[bay], Blocks(placements)
    own = placed_triangles(Placement(bay, piece))
    below_floor = own[own[:, :, 1].max(axis=1) < sizes.ceiling_height][:, :, ::2]
    ramps = placed_triangles(Placement(bay, piece), collision=True)
    normals = np.cross(ramps[:, 1] - ramps[:, 0], ramps[:, 2] - ramps[:, 0])
    spots = ramps[(normals[:, 1] > 1e-6) & (np.abs(normals[:, ::2]).max(axis=1) > 1e-6)].mean(axis=1)
    both = np.concatenate([own, np.add(np.concatenate([own, ramps]), (0, sizes.storey, 0))])
    body = sizes.grid.counts(site.build.metrics.profile.height)

    assert piece.far_corner.x % sizes.module == piece.far_corner.z % sizes.module == 0
    assert (blocks.count, blocks.overlaps) == (2, set())
    assert (below_floor >= sizes.wall_thickness).all() and (
        below_floor <= np.subtract(piece.far_corner[::2], sizes.wall_thickness)
    ).all()
    assert len(spots)
    for x, y, z in spots:
        assert not [roof for roof in heights_at(both, x, z)[1] if y + 1e-6 < roof < y + body]


@pytest.mark.parametrize("name", ["hero", "studio", "kid"])
@pytest.mark.parametrize("bay", BAYS)
@pytest.mark.sweep
def test_a_tower_does_not_flicker_and_is_walked_to_the_top(name, bay):
    site, placements = tower(name, bay)
    metrics, piece = site.build.metrics, site.build.kit[bay]
    triangles = np.concatenate([placed_triangles(each, collision=True) for each in placements]) * metrics.grid.fine_m
    inside = metrics.sizes.wall_thickness + metrics.sizes.door_width / 2
    start, goal = (metrics.grid.point_m((piece.socket("bottom").at[0], y, inside)) for y in (0, 2 * site.storey))
    (top,) = audited([triangles], metrics.profile, start, goal).goals

    assert flickering_area(placements) < 1e-3
    assert top.tier in ("comfortable", "challenging") and top.route == []


@pytest.mark.parametrize("name", ["hero", "heavy"])
@pytest.mark.sweep
def test_nothing_in_the_gym_flickers_props_included(name):
    assert flickering_area(built(name).gym.placements) < 1e-3
