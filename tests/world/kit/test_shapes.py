"""The pieces that are not square, each joined by its sockets to those that are."""

import math
from pathlib import Path

import numpy as np
import pytest
import shapely
from support import SEEDS, SHIPPED, built, heights_at, manifest_in, placed_triangles, run

from gymgen.world.kit.placement import Placement, joined

pytestmark = pytest.mark.sweep
every_kit = pytest.mark.parametrize("source", SHIPPED + SEEDS)
NUDGE = 1e-3  # Fine-grid counts.


def from_above(placement):
    return shapely.union_all(shapely.polygons(placed_triangles(placement)[:, :, ::2]).tolist(), grid_size=1e-6).buffer(
        0
    )


def top_at(placements, x, z):
    floors, _ = heights_at(np.concatenate([placed_triangles(each, collision=True) for each in placements]), x, z)
    return floors.max()


@every_kit
@pytest.mark.parametrize(("shape", "area"), [("diagonal", 1 / 2), ("curved", math.pi / 4)])
def test_a_cut_corner_meets_square_walls_and_floors_with_no_gap_and_no_overlap(source, shape, area):
    build = built(source)
    kit = build.kit
    sizes = build.metrics.sizes
    bend = Placement("bend", kit[f"wall_{shape}"])
    cut = Placement("cut", kit[f"floor_{shape}"])
    walls = [
        joined("a", kit["wall"], "left", to=bend.socket("right")),
        joined("b", kit["wall"], "right", to=bend.socket("left")),
    ]
    floors = [joined(side, kit["floor"], "back", to=cut.socket(side)) for side in ("front", "right")]

    for piece, others, seam in ((bend, walls, sizes.wall_thickness), (cut, floors, sizes.module)):
        for other in others:
            shared = from_above(piece).intersection(from_above(other))
            assert (shared.area, shared.length) == pytest.approx((0, seam), abs=1e-4)
            assert piece.bounds[0][1] == other.bounds[0][1] and piece.bounds[1][1] == other.bounds[1][1]
    assert from_above(cut).area == pytest.approx(area * sizes.module**2, rel=0.01)
    assert from_above(cut).buffer(NUDGE).contains(from_above(bend))


@every_kit
@pytest.mark.parametrize(("shape", "of_the_two"), [("outer", min), ("inner", max)])
def test_a_ramps_corner_carries_on_the_slope_of_the_ramp_at_each_side(source, shape, of_the_two):
    kit = built(source).kit
    corner = Placement("corner", kit[f"ramp_corner_{shape}"])
    ramps = [
        joined(own, kit["ramp_wide"], other, to=corner.socket(own))
        for own, other in (("left", "right"), ("right", "left"))
    ]
    length = corner.piece.far_corner.z
    beyond = length + NUDGE if shape == "outer" else -NUDGE

    for x, z in np.random.default_rng(0).uniform(0, length, (20, 2)):
        beside = of_the_two(top_at(ramps, beyond, z), top_at(ramps, x, beyond))
        assert top_at([corner], x, z) == pytest.approx(beside, abs=1e-4)


@every_kit
def test_a_sloped_railing_stands_on_its_stairs_and_joins_the_railing_above(source):
    build = built(source)
    sizes = build.metrics.sizes
    stairs = Placement("stairs", build.kit["stairs_half"])
    railing = Placement("railing", build.kit["railing_sloped"], (sizes.stair_width, 0, 0), turns=3)
    above = joined("above", build.kit["railing"], "left", to=railing.socket("right"))
    x = sizes.stair_width - 0.5

    assert above.at[1:] == stairs.socket("top").at[1:]
    assert above.bounds[1][1] == railing.bounds[1][1]
    for z in np.linspace(NUDGE, stairs.piece.far_corner.z - NUDGE, 15):
        tops, undersides = heights_at(placed_triangles(railing, collision=True), x, z)
        assert undersides.min() <= top_at([stairs], x, z) + NUDGE
        assert tops.max() - top_at([stairs], x, z) == pytest.approx(sizes.railing_height, rel=0.3)


@every_kit
def test_two_roofs_make_a_gable_on_the_walls(source):
    kit = built(source).kit
    near = Placement("near", kit["roof_pitched"])
    far = joined("far", kit["roof_pitched"], "front", to=near.socket("front"))
    module = near.piece.far_corner.z
    heights = [top_at([near, far], 1.3, z) for z in (NUDGE, module - NUDGE, module + NUDGE, 2 * module - NUDGE)]

    assert near.bounds[0][1] == kit["wall"].far_corner.y
    assert heights == pytest.approx(heights[::-1])
    assert heights[0] == pytest.approx(kit["wall_storey"].far_corner.y, abs=0.01) and heights[1] > 1.4 * heights[0]


@every_kit
def test_a_ladder_reaches_from_one_floor_to_the_edge_of_the_next_and_is_as_wide_as_the_body(source):
    build = built(source)
    metrics = build.metrics
    upper = Placement("upper", build.kit["floor"], (0, metrics.sizes.storey, 0))
    ladder = joined("ladder", build.kit["ladder"], "top", to=upper.socket("front"))
    (left, foot, back), (right, top, _) = ladder.bounds

    assert (foot, top, back) == (0, metrics.sizes.storey, metrics.sizes.module)
    assert metrics.grid.metres(right - left) >= 2 * metrics.profile.radius
    assert metrics["ladder_clearance"].value >= metrics["door_sure"].value
    assert metrics["ladder_headroom"].value >= metrics["ceiling_sure"].value


@pytest.mark.parametrize(("size", "piece"), [([1, 2], "stairwell_narrow"), ([2, 3], "stairwell_straight")])
def test_a_plan_uses_the_narrow_bay_only_where_no_other_fits(size, piece):
    rooms = (
        "[rooms.low]\nat = [0, 0]\nsize = [3, 4]\nspawn = true\n"
        f"[rooms.high]\nat = [0, 1]\nsize = {size}\nstorey = 1\ngoal = true\n"
    )
    Path("flat.toml").write_text(f'{rooms}[[links]]\nfrom = "low"\nto = "high"\nby = "stairs"\n', "utf-8")
    result = run("build", "--profile", "platformer", "--level", "flat.toml", "--out", "out")
    (level,) = manifest_in("out")["levels"]

    assert result.exit_code == 0, result.output
    assert {each["piece"] for each in level["placements"] if "stairwell" in each["piece"]} == {piece}
