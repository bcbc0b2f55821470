"""The triangles of a brush, against scipy's hull of the points that it was made from."""

import numpy as np
import pytest
from scenes import brush, entity, map_file, shapes_in, side, volume_of
from scipy.spatial import ConvexHull
from support import refused

CUBE = brush((0, 64), (0, 64), (0, 64)).splitlines()[1:-1]


def map_of(sides):
    return map_file(entity("worldspawn", "\n".join(["{", *sides, "}"])))


def sides_of(hull):
    """One for each of the hull's triangles, so a plane may be written twice."""
    for corners, plane in zip(hull.points[hull.simplices], hull.equations, strict=True):
        is_anticlockwise = np.cross(corners[1] - corners[0], corners[2] - corners[0]) @ plane[:3] > 0
        yield side(corners[::-1] if is_anticlockwise else corners)


@pytest.mark.parametrize("seed", range(20))
def test_a_random_brush_is_closed_and_has_the_volume_and_area_of_its_hull(seed):
    rng = np.random.default_rng(seed)
    points = rng.integers(-4, 5, (12, 3)) * 16 if seed % 2 else rng.uniform(-200, 200, (12, 3))
    hull = ConvexHull(points + rng.integers(-4000, 4000, 3))
    triangles = shapes_in(map_of(sides_of(hull)))["rock brush"].triangles
    doubled_areas = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])

    assert volume_of(triangles) == pytest.approx(hull.volume, rel=1e-4)
    assert np.linalg.norm(doubled_areas, axis=1).sum() / 2 == pytest.approx(hull.area, rel=1e-4)


@pytest.mark.parametrize(
    "spare", [CUBE[0], side([(0, 0, 0)] * 3), side([(99, 0, 0), (99, 0, 1), (99, 1, 0)])], ids=["twice", "point", "far"]
)
def test_a_side_that_cuts_nothing_off_changes_nothing(spare):
    triangles = shapes_in(map_of([*CUBE, spare]))["rock brush"].triangles

    assert (len(triangles), volume_of(triangles)) == (12, pytest.approx(64**3))


@pytest.mark.parametrize("sides", [[], CUBE[:2], CUBE[:5], brush((64, 0), (0, 64), (0, 64)).splitlines()[1:-1]])
def test_a_brush_that_encloses_nothing_is_left_out(sides):
    assert shapes_in(map_of(sides)) == {}


def test_a_brush_may_have_128_sides_and_no_more():
    sides = CUBE + CUBE[:1] * 122

    assert len(shapes_in(map_of(sides))["rock brush"].triangles) == 12
    assert "limit of 128" in refused("audit", map_of([*sides, CUBE[0]]), "--profile", "quake")
