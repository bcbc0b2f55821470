"""A lone triangle fills the cells that shapely says it touches, up to the heights that it has in each."""

import itertools
import math

import numpy as np
import pytest
import shapely

from gymgen.proof.audit.surface.columns import Columns
from gymgen.proof.audit.surface.faces import Boxes, Faces
from gymgen.proof.audit.surface.tiles import Tiling

TILING = Tiling(0.15)
EVERYWHERE = Boxes(np.full((1, 3), -1e3), np.full((1, 3), 1e3))


def columns_of(triangles):
    no = np.zeros(len(triangles), bool)
    faces = Faces(np.array(triangles, float), no, no)
    played = TILING.triangles_over(faces, set(itertools.product(range(-2, 2), repeat=2)), EVERYWHERE)
    return Columns.of(faces, TILING, played[np.lexsort(played.tile.T[::-1])], EVERYWHERE, lambda share: None)


def parts_by_cell(triangle):
    """The part of a triangle over each cell that it touches, from above."""
    outline = shapely.Polygon(triangle[:, ::2])
    for x, z in itertools.product(range(-16, 17), repeat=2):
        part = outline & shapely.box(*TILING.in_metres(np.array([x, z, x + 1, z + 1])))
        if not part.is_empty:
            yield (x, z), part


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("gradient", "slack_m"), [(0.5, 0.15 * 0.5 * math.sqrt(2)), (6, 0)], ids=["gentle", "steep"])
def test_a_span_holds_its_triangles_part_of_the_cell_and_a_steep_one_no_more(seed, gradient, slack_m):
    rng = np.random.default_rng(seed)
    uphill = gradient * np.array([math.cos(seed + 1), math.sin(seed + 1)])
    xz = rng.uniform(-2, 2, (3, 2))
    triangle = np.column_stack([xz[:, 0], xz @ uphill, xz[:, 1]])

    columns = columns_of([triangle])

    parts = dict(parts_by_cell(triangle))
    span_of_cell = {(columns.x[span], columns.z[span]): span for span in range(1, len(columns))}
    assert span_of_cell.keys() == parts.keys()
    for cell, span in span_of_cell.items():
        heights = shapely.get_coordinates(parts[cell]) @ uphill
        assert -1e-9 <= columns.top_y[span] - heights.max() <= slack_m + 1e-9
        assert -1e-9 <= heights.min() - columns.bottom_y[span] <= slack_m + 1e-9
        if not slack_m:
            assert parts[cell].distance(shapely.Point(columns.wall_xz(np.array([span]))[0])) < 1e-4


def sheet(y, *, looks_up):
    triangle = [(-3, y, -3), (-3, y, 6), (6, y, -3)]
    return triangle if looks_up else triangle[::-1]


@pytest.mark.parametrize(
    ("sheets", "spans"),
    [
        ([(0, True), (0.01, True)], [(0, 0.01)]),
        ([(0, True), (0.03, True)], [(0, 0), (0.03, 0.03)]),
        ([(0, False), (2, True)], [(0, 2)]),
        ([(0, True), (2, False)], [(0, 0), (2, 2)]),
        ([(0, False), (1, True), (3, False), (4, True)], [(0, 1), (3, 4)]),
    ],
    ids=["a crack", "a slit", "a solid", "a room", "two solids"],
)
def test_what_touches_and_what_bounds_one_solid_are_one_span(sheets, spans):
    columns = columns_of([sheet(y, looks_up=looks_up) for y, looks_up in sheets])

    at_origin = columns.spans_within(np.zeros(2), np.zeros(2))

    assert list(zip(columns.bottom_y[at_origin], columns.top_y[at_origin], strict=True)) == spans
    assert columns.ceiling_y[at_origin].tolist() == [*(bottom for bottom, _ in spans[1:]), math.inf]
