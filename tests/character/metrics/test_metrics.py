import re
from fractions import Fraction

import pytest
from support import SEEDS, SHIPPED, profile, refused, run, run_json

import gymgen
from gymgen.character.motion.tiers import Obstacle


def test_the_heros_textbook_figures_are_the_known_ones():
    known = {"air_time": 0.6446, "jump_distance_run": 3.545, "jump_distance_run_down_1m": 4.080, "max_ledge": 1.175}
    metrics = gymgen.get_metrics(profile("hero"))

    assert {id: metrics[id].value for id in known} == pytest.approx(known, abs=1e-3)


@pytest.mark.parametrize("source", SHIPPED + SEEDS)
def test_each_size_is_in_its_tier_after_snapping_and_on_the_grid_that_it_claims(source):
    metrics = gymgen.get_metrics(profile(source))
    grid = metrics.grid
    for kind in ("gap", "ledge", "step"):
        for tier in ("comfortable", "challenging", "impossible"):
            metric = metrics[f"{kind}_{tier}"]
            if metric.value:
                assert metrics.cast.lead.judge(Obstacle(kind, metric.value)).tier == tier
                step = grid.size_m / (grid.cell if metric.on_fine_grid or kind == "step" else 1)
                assert Fraction(str(metric.value)) % step == 0

    assert metrics.sizes.storey % metrics.sizes.riser == 0
    assert metrics["door_width"].value < metrics["corridor_tight"].value <= metrics["corridor_width"].value
    assert metrics["ceiling_height"].value > metrics["door_height"].value > metrics.profile.height


def test_a_coarse_grid_falls_back_to_the_fine_one_and_says_so():
    result = run("metrics", "--profile", "hero", "--grid", "1m")

    assert re.search("too coarse for .*ledge_comfortable", result.stderr)
    assert not run("metrics", "--profile", "hero", "--grid", "0.25m").stderr


@pytest.mark.parametrize(("source", "grid", "step"), [("hero", "0.5m", 0.1), ("hero", "1m", 0.1), ("kid", "1m", 0.22)])
def test_a_lane_that_no_fine_grid_holds_is_left_out_and_named(source, grid, step):
    build = gymgen.build(profile(source, grid=grid, step_height=step))
    ids = {trial.id for trial in build.gym.trials}

    assert any("leave out" in each and "step_challenging" in each for each in build.warnings)
    assert "step_challenging" not in ids and {"step_impossible", "gap_challenging", "building_stairs"} <= ids


def test_a_hopeless_grid_is_refused_with_one_that_works():
    suggested = re.search(r"\(--grid (\S+?)\)", refused("metrics", "--profile", "hero", "--grid", "16"))[1]

    assert run("metrics", "--profile", "hero", "--grid", suggested).exit_code == 0


def test_a_camera_widens_and_raises_the_openings():
    plain, roomy = (gymgen.get_metrics(profile("hero", **{"rules.camera_clearance": each})) for each in (0, 0.5))

    assert all(
        roomy[id].raw == pytest.approx(plain[id].raw + 0.5) for id in ("door_width", "door_height", "ceiling_height")
    )


def test_the_sheet_is_printed_in_the_profiles_unit():
    assert re.search(r"door_width +64 ut", run("metrics", "--profile", "unreal-tournament").stdout)


def test_a_cast_shares_routes_and_barriers_and_each_gate_admits_one():
    names = ("hero", "heavy", "kid")
    alone = {name: gymgen.get_metrics(profile(name)) for name in names}
    document = run_json("metrics", "--profile", "hero", "--with", "heavy", "--with", "kid")
    sizes = {metric["id"]: metric["value"] for metric in document["metrics"]}

    assert sizes["gap_challenging"] <= min(each["gap_sure"].value for each in alone.values())
    assert sizes["ledge_impossible"] > max(each["ledge_never"].value for each in alone.values())
    assert sizes["door_width"] >= alone["heavy"]["door_width"].raw
    assert {(gate["kind"], gate["name"]) for gate in document["gates"]} >= {("door", "kid"), ("gap", "hero")}
    for gate in document["gates"]:
        tiers = {name: each.cast.lead.judge(Obstacle(gate["kind"], gate["size"])).tier for name, each in alone.items()}
        assert tiers.pop(gate["name"]) in ("comfortable", "challenging")
        assert set(tiers.values()) == {"impossible"}


@pytest.mark.parametrize("source", ["hero", "kid", "half-life"])
def test_the_advised_grid_holds_every_size(source):
    output = run("grids", "--profile", source).stdout
    result = run("metrics", "--profile", source, "--grid", output.split()[-1])

    assert "base-2" in output and "decimal" in output
    assert (result.exit_code, result.stderr) == (0, "")
