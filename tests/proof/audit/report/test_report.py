"""What `gymgen audit` prints and saves."""

import io
import re
from pathlib import Path

import numpy as np
import pytest
import trimesh
from levels import audited, box, floor, gltf, turn, write_glb, write_obj
from PIL import Image
from support import profile, refused, run, run_json

from gymgen.world.geometry.materials import MATERIALS

HERO = ("--profile", "hero")
ENDS = ("--from=-10,0,0", "--to=8.5,0,0")


def gap(width_m, name="level.obj"):
    return write_obj(name, {"near": floor((-12, 0)), "far": floor((width_m, 12))})


def findings(parts, start=None, **changes):
    return [(each.kind, each.at) for each in audited(parts, profile("hero"), start, **changes).findings]


@pytest.mark.parametrize(
    ("width_m", "tier", "code"),
    [(2, "comfortable", 0), (5, "challenging", 0), (6.8, "uncertain", 1), (8.2, "impossible", 1)],
)
def test_the_goals_tier_decides_the_exit_code(width_m, tier, code):
    result = run("audit", gap(width_m), *HERO, *ENDS)

    assert result.exit_code == code
    assert f"Goal 8.5,0,0: {tier}" in result.stdout
    assert result.stdout.isascii()


def test_a_route_names_its_hardest_move_and_starts_from_a_run_up():
    level = write_obj("level.obj", {"a": floor((-12, -6)), "b": floor((-4.5, 0)), "c": floor((5, 12))})

    (goal,) = run_json("audit", level, *HERO, *ENDS)["goals"]

    assert [(move["kind"], move["tier"]) for move in goal["route"]] == [
        ("jump", "comfortable"),
        ("jump", "challenging"),
    ]
    assert goal["hardest"] == goal["route"][1]
    assert goal["hardest"]["gap"] == pytest.approx(5, abs=0.2)
    assert goal["hardest"]["speed"] == 8
    assert goal["hardest"]["from"][0] < -1.5 and goal["hardest"]["to"][0] > 5


def test_the_easiest_route_is_the_long_walk_round():
    parts = [floor((-12, 0)), floor((5, 12)), floor((-12, 12), zs=(14, 17))]
    parts += [floor(xs, zs=(3, 14)) for xs in ((-12, -9), (9, 12))]

    (goal,) = audited(parts, profile("hero"), (-2, 0, 0), (7, 0, 0)).goals

    assert (goal.tier, goal.route) == ("comfortable", [])


def walled(*openings):
    return [floor((-9, 9)), *(box((0, 0.4), ys, zs) for ys, zs in openings)]


@pytest.mark.parametrize(
    ("parts", "kind", "x"),
    [
        ([floor((-9, 0)), floor((12, 18))], "unreachable", 15),
        ([floor((-9, 0)), floor((0, 6), -4)], "one_way", 0),
        ([floor((-9, 0)), floor((6.7, 12))], "uncertain_jump", 0),
        ([floor((-9, 0)), floor((0, 6), 1.6)], "uncertain_ledge", 0),
        (walled(((0, 6), (-9, -0.2)), ((0, 6), (0.2, 9))), "narrow", 0),
        ([floor((-9, 0)), floor((0, 6)) @ [(1, 1, 0), (0, 1, 0), (0, 0, 1)], floor((6, 9), 6)], "uncertain_walk", 0),
        (walled(((0.7, 6), (-9, 9))), "low", 0),
    ],
)
def test_each_fault_is_found_once_and_in_its_place(parts, kind, x):
    (at,) = [at for each, at in findings(parts, (-7, 0, 0)) if each == kind]

    assert at[0] == pytest.approx(x, abs=1.5)


def test_a_sound_level_has_no_findings():
    assert findings([floor((-9, 0)), floor((2, 8)), floor((8, 12), 0.7)], (-7, 0, 0), place=turn(2)) == []


def test_the_largest_area_comes_first_and_the_list_stays_short():
    islands = {f"i{i}": floor((12 * i, 12 * i + 2), zs=(0, 2 + i)) for i in range(9)}

    result = run("audit", write_obj("level.obj", islands), *HERO, "--from=1,0,1")

    assert "Unreachable areas (and 3 smaller, in the report)" in result.stdout
    assert re.search(r"1\.  at .* i8 \(2\d square m\) cannot be reached", result.stdout)


def test_without_a_start_links_and_findings_are_still_reported():
    report = run_json("audit", write_obj("level.obj", {"top": floor((-9, 0)), "pit": floor((0, 6), -4)}), *HERO)

    assert report["goals"] == []
    assert {link["kind"] for link in report["links"]} == {"drop"}
    assert "one_way" in [finding["kind"] for finding in report["findings"]]


@pytest.mark.parametrize(
    ("now", "before", "kinds"),
    [("hero", "heavy", {"new_skip"}), ("heavy", "hero", {"lost_route"}), ("hero", "hero", set())],
)
@pytest.mark.sweep
def test_against_an_older_profile_changes_are_named(now, before, kinds):
    arguments = ("audit", gap(5.2), "--profile", now, "--against", before, "--from=-10,0,0")

    found = {finding["kind"] for finding in run_json(*arguments)["findings"]}

    assert found & {"new_skip", "lost_route"} == kinds
    assert run(*arguments).exit_code == bool(kinds)


def test_a_shortcut_to_somewhere_already_reachable_is_a_skip():
    parts = [floor((-9, 0), zs=(-3, 3)), floor((5.2, 14), zs=(-3, 3)), floor((-9, 14), zs=(30, 33))]
    parts += [floor(xs, zs=(3, 30)) for xs in ((-9, -6), (11, 14))]

    audit = audited(
        parts, profile("hero"), (-7, 0, 0), (9, 0, 0), against=profile("hero", jump_height=0.5, time_to_apex=0.2)
    )

    assert audit.goals[0].tier == "comfortable"
    assert {change.kind for change in audit.changes} == {"new_skip"}
    assert "a way round" in audit.changes[0].message


def test_points_go_in_and_out_in_the_files_own_unit_and_axes():
    def exported(points):
        return 100 * points[..., [0, 2, 1]] * (1, -1, 1)

    level = write_obj("level.obj", {"near": exported(floor((-12, 0))), "far": exported(floor((2, 12), 0.5))})

    (goal,) = run_json("audit", level, *HERO, "--unit", "cm", "--up", "z", "--from=-1000,0,0", "--to=800,0,50")["goals"]

    assert (goal["tier"], goal["at"]) == ("comfortable", [800, 0, 50])
    assert goal["route"][0]["to"][2] == pytest.approx(50, abs=1)
    assert trimesh.load_scene("output/level-audit/overlay.glb").bounds[:, 0] == pytest.approx([-1200, 1200], abs=15)


@pytest.mark.parametrize(("scale", "is_warned"), [(1, False), (0.01, True)])
def test_an_implausible_size_gets_a_warning(scale, is_warned):
    result = run("audit", write_obj("level.obj", {"floor": scale * floor((-12, 12))}), *HERO)

    assert ("unit (--unit)" in result.stderr) == is_warned


def test_the_start_and_goals_come_from_nodes():
    nodes = [{"mesh": floor((-12, 0))}, {"mesh": floor((9, 12))}, {"name": "PlayerStart", "translation": [-9, 1, 0]}]
    nodes += [{"name": "goal_near", "translation": [-2, 0, 0]}, {"name": "Goal far", "translation": [10, 0, 0]}]

    goals = run_json("audit", write_glb("level.glb", *gltf(nodes)), *HERO)["goals"]

    assert {goal["name"]: goal["tier"] for goal in goals} == {"goal_near": "comfortable", "Goal far": "impossible"}


def test_the_overlay_and_the_map_colour_each_floor_by_its_tier():
    parts = {"a": floor((-12, 0)), "b": floor((5, 12)), "c": floor((24, 30))}
    run("audit", write_obj("level.obj", parts), *HERO, "--from=-10,0,0", "--out", "seen")

    scene = trimesh.load_scene("seen/overlay.glb")
    spans = {name: scene.geometry[scene.graph[name][1]].bounds[:, 0] for name in scene.graph.nodes_geometry}
    assert spans["surfaces_comfortable"] == pytest.approx([-12, 0], abs=0.2)
    assert spans["surfaces_challenging"] == pytest.approx([5, 12], abs=0.2)
    assert spans["surfaces_impossible"] == pytest.approx([24, 30], abs=0.2)
    assert spans["links_challenging"][0] < 0 and spans["links_challenging"][1] > 5

    pixels = np.array(Image.open(io.BytesIO(Path("seen/map.png").read_bytes())))
    areas = {tier: (abs(pixels - np.array(MATERIALS[tier].srgb)) <= 1).all(axis=2).sum() for tier in MATERIALS}
    assert areas["comfortable"] / areas["impossible"] == pytest.approx(2, rel=0.1)
    assert areas["challenging"] / areas["impossible"] == pytest.approx(7 / 6, rel=0.1)


def test_a_second_audit_replaces_its_own_pictures_and_no_one_elses():
    assert [run("audit", gap(2), *HERO, "--out", "seen").exit_code for _ in range(2)] == [0, 0]
    Path("seen/map.png").write_bytes(b"mine")

    assert "in the way" in refused("audit", gap(2), *HERO, "--out", "seen")
    assert Path("seen/map.png").read_bytes() == b"mine"


def test_a_start_in_mid_air_is_refused_with_one_that_works():
    nearest = re.search(r"nearest is (\S+)\.", refused("audit", gap(2), *HERO, "--from=50,0,0"))[1]

    assert run("audit", gap(2), *HERO, f"--from={nearest}", "--to=-10,0,0").exit_code == 0


@pytest.mark.slow
def test_the_gym_has_its_own_spawn(hero_folder):
    result = run("audit", hero_folder / "gym_collision.glb", *HERO)

    assert "Floor for hero, from 0,0,0:" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--from=1,2"], "three numbers"),
        (["--to=1,0,0"], "needs a start"),
        (["--unit", "furlong"], "--unit"),
        (["--unit", "100m"], "past the limit"),
        (["--against", "nobody"], "--against"),
        (["--link=1,2,3"], "six numbers"),
        (["--box=0,0,0"], "six numbers"),
        (["--box=90,0,90,99,9,99"], "nothing of the level is in it"),
        (["--box=2,-1,-3,9,3,3", "--from=-10,0,0"], "inside the box"),
        (["--ignore", "*"], "leaves nothing solid"),
    ],
)
def test_mistakes_are_refused_and_write_nothing(arguments, words):
    assert words in refused("audit", gap(2), *HERO, *arguments)
    assert not Path("output").exists()
