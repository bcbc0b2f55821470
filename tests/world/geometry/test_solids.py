import itertools
import random

import numpy as np
import pytest
import shapely
from support import built, solid_mesh

from gymgen.world.geometry import font
from gymgen.world.geometry.blocks import Blocks
from gymgen.world.geometry.lettering import ACROSS, FLOOR, WALL, Label, lettering
from gymgen.world.geometry.solids import Box, Plate, Prism, scaled


@pytest.mark.parametrize("seed", range(30))
def test_a_union_of_boxes_has_the_volume_and_area_of_its_voxels(seed):
    rng = random.Random(seed)
    spans = [[tuple(sorted(rng.sample(range(7), 2))) for _ in "xyz"] for _ in range(rng.randint(1, 6))]
    voxels = {voxel for box in spans for voxel in itertools.product(*(range(*span) for span in box))}
    steps = [step for axis in np.eye(3, dtype=int) for step in (axis, -axis)]
    mesh = solid_mesh(Blocks.of(*(Box(*box) for box in spans)).faces())
    edges = mesh.edges.tolist()

    assert mesh.volume == pytest.approx(len(voxels))
    assert mesh.area == pytest.approx(sum(tuple(voxel + step) not in voxels for voxel in voxels for step in steps))
    assert sorted(edges) == sorted(edge[::-1] for edge in edges)
    assert mesh.area_faces.min() > 0


@pytest.mark.parametrize("axis", "xyz")
@pytest.mark.parametrize("winding", [1, -1])
def test_a_prism_faces_outward_on_every_axis(axis, winding):
    cells = ([(0, 0), (4, 0), (4, 1), (0, 1)][::winding], [(0, 1), (2, 1), (0, 3)])

    assert solid_mesh(Prism(axis, cells, (0, 5)).faces()).volume == pytest.approx(30)
    assert solid_mesh(Prism(axis, cells[:1], (0, 5)).faces()).volume == pytest.approx(20)
    assert solid_mesh(Plate(((0, 0, 0), (2, 1, 0), (0, 3, 2))[::winding], 3).faces()).volume == pytest.approx(6)


@pytest.mark.parametrize("other", [[(1, 1), (3, 1), (3, 3)], [(2, 2), (3, 2), (3, 3)]], ids=["overlap", "corner"])
def test_cells_must_share_an_edge(other):
    with pytest.raises(ValueError, match="share edges"):
        Prism.from_side([(0, 0), (2, 0), (2, 2), (0, 2)], other, x=(0, 1)).faces()


@pytest.mark.parametrize("letter", font.STROKES)
def test_no_glyph_covers_itself_twice(letter):
    points, triangles, _ = font.glyph(letter)
    shapes = shapely.polygons(points[triangles])

    assert shapely.union_all(shapes).area == pytest.approx(shapely.area(shapes).sum())
    assert 0 < len(triangles) < 32


@pytest.mark.parametrize("letter", font.STROKES)
def test_a_glyph_is_inked_along_its_strokes_and_nowhere_else(letter):
    points, triangles, _ = font.glyph(letter)
    ink = shapely.union_all(shapely.polygons(points[triangles] * font.HEIGHT - font.STROKE / 2))
    runs = [[tuple(map(int, pair)) for pair in stroke.split()] for stroke in font.STROKES[letter].split(",")]
    strokes = shapely.MultiLineString(runs)

    assert ink.covers(strokes.buffer(0.4 * font.STROKE))
    assert strokes.buffer(1.5 * font.STROKE).covers(ink)


def test_a_solid_gives_the_same_bounds_as_its_faces():
    for piece in built("parkour").kit.values():
        for solid in (*piece.solids, *piece.hulls, scaled(piece.solids[0], 3)):
            corners = np.concatenate([face.points for face in solid.faces()])
            ends = [(min(along), max(along)) for along in solid.coordinates()]

            assert np.transpose(ends) == pytest.approx(np.array([corners.min(axis=0), corners.max(axis=0)])), piece.id


@pytest.mark.parametrize(
    ("axes", "up", "toward_reader"),
    [(FLOOR, (0, 0, 1), (0, 1, 0)), (WALL, (0, 1, 0), (0, 0, -1)), (ACROSS, (-1, 0, 0), (0, 1, 0))],
)
def test_lettering_is_not_mirrored_for_its_reader(axes, up, toward_reader):
    mesh = lettering([Label(("L",), (0, 0, 0), 1, 5, axes)], scale_m=1)
    across, height = mesh.positions @ np.cross(up, toward_reader), mesh.positions @ up
    a, b, c = mesh.positions[mesh.triangles].transpose(1, 0, 2)

    assert across[height > height.mean()].max() < 0 < across.max(), "the stem of an L is on the left"
    assert (np.cross(b - a, c - a) @ toward_reader > 0).all()
