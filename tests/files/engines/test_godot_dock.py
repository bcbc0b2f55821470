"""The pack's dock, in Godot's own editor with no window."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from editors import HOSTILE, gymgen_program, tiers_in
from game_projects import write
from support import run, tool

pytestmark = pytest.mark.slow

DRIVER = '[plugin]\nname="driver"\ndescription=""\nauthor=""\nversion="1"\nscript="dock_driver.gd"\n'
PROJECT = 'config_version=5\n[editor_plugins]\nenabled=PackedStringArray("res://addons/driver/plugin.cfg")\n'
# Its floor ends at an x of 10. The hero jumps a metre with ease, and nowhere near 30 m.
HARBOUR = """[gd_scene format=3]
[sub_resource type="BoxShape3D" id="1"]
size = Vector3(4, 1, 4)
[node name="Harbour" type="Node3D"]
[node name="Floor" type="CSGBox3D" parent="."]
position = Vector3(0, -0.5, 0)
use_collision = true
size = Vector3(20, 1, 6)
[node name="spawn" type="Marker3D" parent="."]
position = Vector3(-8, 0, 1)
[node name="goal_near" type="Marker3D" parent="."]
[node name="Island" type="StaticBody3D" parent="."]
position = Vector3(42, -0.5, 0)
[node name="Shape" type="CollisionShape3D" parent="Island"]
shape = SubResource("1")
[node name="goal_island" type="Marker3D" parent="Island"]
position = Vector3(0, 0.5, 1)
"""


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    runner = tool("forky/tree/usr/bin/godot", "Godot 4").parents[3] / "run"
    folder = tmp_path_factory.mktemp("dock")
    game = folder / "my game"
    godot = write(folder / "godot", f'#!/bin/sh\nexec "{runner}" usr/bin/godot "$@"\n')
    godot.chmod(0o755)
    run("build", "--profile", "hero", "--engine", "godot", "--out", folder / "pack")
    models = shutil.ignore_patterns("kit", "textures", "materials", "gym.*")  # They are slow to import.
    shutil.copytree(folder / "pack", game / "gym", ignore=models)
    write(game / "project.godot", PROJECT)
    write(game / "harbour.tscn", HARBOUR)
    write(game / "addons/driver/plugin.cfg", DRIVER)
    shutil.copy(Path(__file__).with_name("dock_driver.gd"), game / "addons/driver")
    write(game / "request.json", json.dumps({"program": gymgen_program(), "hostile": HOSTILE}))
    homes = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"), str(folder / "home"))
    command = [godot, "--headless", "--editor", "--path", game]
    done = subprocess.run(
        command, env=os.environ | homes | {"GODOT": str(godot)}, capture_output=True, text=True, timeout=600
    )
    log = done.stdout + done.stderr
    assert (game / "seen.json").exists() and "SCRIPT ERROR" not in log, log
    return json.loads((game / "seen.json").read_bytes()) | {"file": (game / "harbour.tscn").read_text("utf-8")}


def test_the_button_lists_the_goals_and_a_row_is_gone_to_and_drawn(seen):
    assert "surely reaches 1 of 2 goals" in seen["saved"]["status"]
    assert tiers_in(seen["saved"]["rows"]) == {"goal_island": "impossible", "goal_near": "comfortable"}
    assert seen["degrees_off"] < 5
    assert seen["strokes"] >= 3


def test_the_scene_its_selection_and_its_file_are_not_changed(seen):
    assert seen["is_unchanged"]
    assert seen["file"] == HARBOUR


def test_an_edit_that_is_not_saved_is_audited_and_a_name_stays_text(seen):
    assert "<b>" in seen["hostile"] and "[url=x]" in seen["hostile"]
    assert tiers_in(seen["unsaved"]["rows"]) == {seen["hostile"]: "comfortable", "goal_near": "comfortable"}


def test_the_dock_says_what_to_do_with_no_scene_or_no_gymgen(seen):
    assert "Open a level" in seen["no_scene"]["status"]
    assert "'which gymgen'" in seen["missing"]["status"]
    assert [seen[step]["asks_for_path"] for step in ("missing", "saved")] == [True, False]


def test_an_audit_can_be_stopped_and_the_dock_taken_away(seen):
    assert seen["stopped"]["status"].startswith("Audit the open scene")
    assert (seen["stopped"]["rows"], seen["strokes_left"]) == ([], 0)
    assert seen["is_taken_away"]
