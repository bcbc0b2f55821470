"""Jumps that rise, fall, run diagonally or bend, and the signs of gates."""

import itertools
import math
import random

import numpy as np
import pytest
import shapely
import trimesh
from plans import DASH, build, level_of, link, mended, open_room, plan_file, room
from support import manifest_in, run, run_json

ROUND_THE_TOWER = [[5.5, 6.5], [11.5, 6.5], [11.5, 0.5], [5.5, 0.5]]


def two_rooms(x, z, storey, **keys):
    rooms = {"a": open_room(0, 0), "b": open_room(x, z, storey=storey, goal=True)}
    return plan_file(rooms, [link("a", "b", "jumps", **keys)])


def tier_in_the_mesh(*options):
    return run_json("audit", "out/levels/plan_collision.glb", "-p", "hero", *options)["goals"][0]["tier"]


def platforms():
    """Returns the outline and the top of each platform in the level's GLB file, by the name of its node."""
    scene = trimesh.load("out/levels/plan.glb")
    found = {}
    for name in (each for each in scene.graph.nodes_geometry if "_platform_" in each):
        matrix, mesh = scene.graph[name]
        points = trimesh.transform_points(scene.geometry[mesh].vertices, matrix)
        found[name] = shapely.MultiPoint(points[:, ::2]).convex_hull, points[:, 1].max()
    return dict(sorted(found.items(), key=lambda pair: int(pair[0].rpartition("_")[2])))


@pytest.mark.parametrize("tier", ["challenging", "comfortable"])
@pytest.mark.parametrize("place", [(8, 6, 1), (9, 0, 0.5), (-7, -7, 0), (3, 9, -1), (0, 5, -3)], ids=str)
@pytest.mark.sweep
def test_the_hardest_jump_is_of_the_tier_asked_for_before_and_after_a_retune(place, tier):
    plan = two_rooms(*place, tier=tier)
    origins = []
    for tuning in ((), ("--set=jump_height=1.6", "--set=run_speed=4.5")):
        level = level_of(plan, *tuning)
        origins += [(each["piece"], each["at"]) for each in level["placements"] if each["piece"].startswith("plan_")]

        assert level["links"][0]["tier"] == tier == tier_in_the_mesh(*tuning)
        assert run("verify", "out").exit_code == 0
    assert origins[0] == origins[1]


def test_each_platform_is_a_named_child_and_each_gap_measures_what_its_trial_says():
    level = level_of(two_rooms(9, 7, 1, tier="challenging"), "--no-audit")
    found = platforms()
    pairs = list(itertools.pairwise(found.values()))

    assert list(found) == [f"jumps_a_b_platforms_platform_{n + 1}" for n in range(len(level["trials"]) + 1)]
    assert [one.distance(other) for (one, _), (other, _) in pairs] == pytest.approx(
        [trial["size"] for trial in level["trials"]], abs=1e-3
    )
    assert [high - low for (_, low), (_, high) in pairs] == pytest.approx([each["rise"] for each in level["trials"]])


@pytest.mark.slow
def test_a_path_goes_round_a_tower_by_its_bends_and_is_refused_through_it():
    rooms = {
        "a": open_room(2, 3),
        "tower": room(7, 2, 3, 3, height=3),
        "top": open_room(7, 2, 3, 3, storey=3, goal=True),
    }
    level_of(plan_file(rooms, [link("a", "top", "jumps", via=ROUND_THE_TOWER)]))
    outlines = [outline for outline, _ in platforms().values()]

    assert all(any(each.contains(shapely.Point(4 * x, 4 * z)) for each in outlines) for x, z in ROUND_THE_TOWER)
    assert run("verify", "out").exit_code == 0
    through = build(plan_file(rooms, [link("a", "top", "jumps", via=[[13, 3.5], [13, 12], [8.5, 12]])]))
    assert through.exit_code == 2 and "'tower' is in the way" in through.stderr


@pytest.mark.parametrize("place", [(8, 7, 0.5), (8, 0, 0), (5, 0, 0), (7, 7, -0.5)], ids=str)
@pytest.mark.sweep
def test_a_gate_has_a_sign_that_nobody_collides_with_and_is_shut_without_its_ability(place):
    level = level_of(two_rooms(*place, needs="dash"), *DASH)
    scene = trimesh.load("out/levels/plan.glb")
    (sign,) = (each for each in scene.graph.nodes_geometry if each.endswith("_sign"))
    gate = next(trial for trial in level["trials"] if trial["needs"])
    points = trimesh.transform_points(scene.geometry[scene.graph[sign][1]].vertices, scene.graph[sign][0])
    (piece,) = (each for each in level["placements"] if each["piece"].startswith("plan_"))

    assert math.dist(points[points[:, 1] == points[:, 1].min()].mean(axis=0), gate["start"]) < 0.2
    assert len(piece["colliders"]) == len(platforms())
    assert (tier_in_the_mesh(*DASH) != "impossible", tier_in_the_mesh()) == (True, "impossible")


@pytest.mark.parametrize(("x", "is_built"), [(3.5, True), (3, False)])
def test_an_impossible_diagonal_is_a_bare_void_that_is_wide_enough(x, is_built):
    result = build(two_rooms(x, 3.5, 0, tier="impossible"))

    assert result.exit_code == (0 if is_built else 2)
    assert ("b impossible" in result.stdout) == is_built


@pytest.mark.slow
def test_a_path_that_is_too_short_for_its_rise_is_mended_by_a_detour_and_one_that_falls_says_that_it_is_one_way():
    plan = two_rooms(6, 0, 3)
    assert "write via = [[" in mended(plan) and level_of(plan)["goals"][0]["at"][1] == 9

    falling = build(two_rooms(6, 0, -3), out="falling")
    assert "too steep to jump back up" in falling.stderr and "impossible going back" in falling.stdout


@pytest.mark.slow
def test_no_jump_falls_farther_than_is_survived():
    plan = two_rooms(8, 0, -3)
    mended(plan, "--set=fall_limit=4")

    assert min(trial["rise"] for trial in level_of(plan, "--set=fall_limit=4")["trials"]) > 1.25 - 4


@pytest.mark.parametrize("seed", [67, *range(15)])
@pytest.mark.sweep
def test_random_jumps_pass_their_own_audit_and_their_trials_once_their_fixes_are_followed(seed):
    rng = random.Random(seed)
    heading = rng.uniform(0, math.tau)
    x, z = (np.round(2 * rng.uniform(5, 12) * np.array([math.cos(heading), math.sin(heading)])) / 2).tolist()
    far = rng.choice([room, open_room])(x, z, storey=rng.randint(-6, 8) / 4, goal=True)
    via = [[round(x * share + rng.uniform(-5, 5), 1), round(z * share + rng.uniform(-5, 5), 1)] for share in (0.3, 0.7)]
    keys = rng.choice([{}, {"tier": "challenging"}, {"needs": "dash"}]) | {"via": via[: rng.randrange(3)]}
    plan = plan_file({"a": rng.choice([room, open_room])(0, 0), "b": far}, [link("a", "b", "jumps", **keys)])
    tuning = (*DASH * ("needs" in keys), f"--set=jump_height={rng.uniform(0.9, 2):.2f}")
    profile = rng.choice(["hero", "heavy", "kid"])
    said = mended(plan, *tuning, profile=profile)
    level_of(plan, *tuning, profile=profile)

    assert manifest_in("out")["levels"][0]["links"] or "take it out" in said
    assert run("verify", "out").exit_code == 0
