"""The pack's exporter and its panel, in Blender itself. It has no window, so a stand-in takes what is drawn."""

import json
import os
import subprocess
from math import pi
from pathlib import Path

import numpy as np
import pytest
from editors import HOSTILE, Exported, box, gymgen_program, tiers_in
from support import manifest_in, run, run_json, tool

pytestmark = pytest.mark.slow


def in_blender(*arguments, options=()):
    python = tool("blender/bin/python", "Blender")
    run("build", "--profile", "hero", "--engine", "blender", "--out", "pack", *options)
    command = [python, Path(__file__).with_name("audit_in_blender.py"), "pack", *arguments]
    own_settings = {"BLENDER_USER_RESOURCES": str(Path("settings").resolve())}
    Path("settings").mkdir()
    done = subprocess.run(command, env=os.environ | own_settings, capture_output=True, text=True, timeout=600)
    assert Path("seen.json").exists() and "Traceback" not in done.stderr, done.stderr
    return json.loads(Path("seen.json").read_bytes())


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("blender"))
        path = Path(in_blender("every_kind"))
        assert path == Path("gymgen-scenes/港.gymscene").resolve()
    return Exported(path)


def test_each_mesh_is_where_blender_has_it_and_faces_outward(exported):
    assert exported.bounds("Turned") == box((-1, 16, -0.5), (1, 24, 0.5))
    assert exported.bounds("Mirrored") == box((-7, 39, -1), (-5, 41, 1))
    assert exported.bounds("First") == box((0.5, 59.5, -2), (1.5, 60.5, 2))
    assert exported.bounds("Second") == box((-0.5, 70.5, -2), (0.5, 71.5, 2))
    assert exported.bounds("Edited") == box((-0.5, 149.5, 4.5), (0.5, 150.5, 5.5))
    assert [exported.volume(name) for name in ("Turned", "Mirrored", "Second")] == pytest.approx([16, 8, 4])
    assert exported.volume("Pipe") == pytest.approx(pi * 0.5**2 * 4, rel=0.06), "a curve comes once"


def test_modifiers_are_applied_to_their_own_object_alone(exported):
    assert exported.bounds("Row") == box((-0.5, 49.5, -0.5), (2.5, 50.5, 0.5))
    assert exported.bounds("Linked") == box((-0.5, 54.5, -0.5), (0.5, 55.5, 0.5))
    assert exported.bounds("Cut") == box((-1, 99, -1), (0, 101, 1))


def test_a_hidden_mesh_is_solid_only_if_it_is_named_as_a_collider_and_keeps_its_place(exported):
    names = ("UCX_Eye", "UCX_Disabled", "Cutter", "Hidden", "Ghost")

    assert [name for name in names if exported.is_solid(name)] == ["UCX_Eye", "UCX_Disabled"]
    assert exported.bounds("UCX_Eye") == box((-0.5, 79.5, -0.5), (2.5, 80.5, 0.5))
    assert exported.bounds("UCX_Disabled") == box((1, 89, -1), (3, 91, 1))
    assert [each.rpartition(": ")[2] for each in exported.warnings] == ["UCX_Disabled."]


def test_each_face_keeps_its_material(exported):
    (painted,) = (part for part in exported.parts if part.name == "Painted")

    assert {name: len(triangles) for name, triangles in painted.surfaces.items()} == {"stone": 10, "deadly": 2}
    assert painted.surfaces["deadly"][..., 2] == pytest.approx(0.5)


def test_a_click_lists_the_goals_of_the_unsaved_scene_and_a_row_is_gone_to_and_drawn():
    seen = in_blender("click", gymgen_program(), HOSTILE)

    assert "'which gymgen'" in seen["missing"][0] and seen["missing"][1] == "(a box for gymgen_program)"
    assert seen["broken"] == seen["missing"]
    assert "surely reaches 2 of 3 goals" in seen["listed"][0]
    assert tiers_in(seen["listed"]) == {"goal_island": "impossible", "goal_step": "comfortable", HOSTILE: "comfortable"}
    assert 20 < seen["looks_at"][0] <= 84
    assert np.linalg.norm(np.array(seen["drawn"]) - (84, 2, 0), axis=1).min() < 1
    assert seen["is_unchanged"]
    assert gymgen_program() in seen["remembered"]
    assert seen["in_another_file"] == [None, "Audit the scene to see what the character can reach."]


def test_the_packs_own_levels_have_the_tiers_in_blender_that_their_collision_has():
    levels = ("--level=castle", "--level=course", "--no-audit")
    seen = in_blender("own_levels", gymgen_program(), options=levels)
    run("build", "--profile", "hero", "--out", "plain", *levels)
    gym = Exported(seen["gym"])

    for level in manifest_in("pack")["levels"]:
        goals = run_json("audit", f"plain/levels/{level['id']}_collision.glb", "--profile", "hero")["goals"]
        assert len(goals) == len(level["goals"])
        assert tiers_in(seen[level["id"]]) == {goal["name"]: goal["tier"] for goal in goals}, seen[level["id"]]
    assert gym.is_solid("ground_floor")
    assert [part.name for part in gym.parts if "mannequin" in part.name and len(part.triangles)] == []
