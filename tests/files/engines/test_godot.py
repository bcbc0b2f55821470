"""The pack in Godot 4 itself."""

import json
import os
import random
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pygltflib
import pytest
from plans import plan_file, room
from support import contents, manifest_in, profile, run, run_json, tool

from gymgen.character.motion.mover import Mover
from gymgen.files.meshes.level import read_level
from gymgen.files.meshes.places import TypedPlaces
from gymgen.files.meshes.scene import scene_of_mesh
from gymgen.files.recording import read_recording
from gymgen.proof.audit.audit import audit_of

PHYSICS = ("GodotPhysics3D", "Jolt Physics")
BUILD = ("build", "--profile", "godot", "--engine", "godot")


class Game:
    def __init__(self, folder, *settings, levels=()):
        self.runner, self.folder = tool("forky/tree/usr/bin/godot", "Godot 4").parents[3] / "run", folder
        self.configure(PHYSICS[0])
        run(*BUILD, "--out", folder / "gym", *settings, *(f"--level={each}" for each in levels))
        run(*BUILD, "--out", folder / "other" / "gym", *settings)
        for path in (folder / "other").rglob("*.glb"):  # Enough of a second pack, and much quicker to import.
            if path.stem != "wall":
                path.unlink()
                Path(f"{path}.import").unlink()
        (folder / "other" / "gym" / "gym.tscn").unlink()
        self.manifest, self.import_log = manifest_in(folder / "gym"), self.godot("--import")
        for script in Path(__file__).parent.glob("godot_*.gd"):
            shutil.copy(script, folder)

    def configure(self, physics):
        settings = f'config_version=5\n[physics]\n3d/physics_engine="{physics}"\n'
        (self.folder / "project.godot").write_text(settings, "utf-8")

    def godot(self, *arguments):
        homes = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"), str(self.folder / ".home"))
        command = [self.runner, "usr/bin/godot", "--headless", "--path", self.folder, *arguments]
        done = subprocess.run(command, env=os.environ | homes, capture_output=True, text=True, timeout=600)
        return done.stdout + done.stderr

    def task(self, task, physics=PHYSICS[0], **request):
        self.configure(physics)
        request |= {"task": task, "profile": self.manifest["profile"]}
        (self.folder / "request.json").write_text(json.dumps(request), "utf-8")
        (self.folder / "result.json").unlink(missing_ok=True)
        log = self.godot("--fixed-fps", "60", "--quit-after", "1000", "-s", "godot_runner.gd")
        assert "ERROR" not in log and (self.folder / "result.json").exists(), log
        return json.loads((self.folder / "result.json").read_text("utf-8"))


def random_settings(seed):
    rng = random.Random(seed)
    ranges = {"height": (1.3, 2.4), "radius": (0.25, 0.45), "run_speed": (4, 9), "jump_velocity": (6, 10)}
    return [f"--set={key}={rng.uniform(*span):.2f}" for key, span in (ranges | {"gravity": (15, 30)}).items()]


@pytest.mark.parametrize("settings", [[], random_settings(1)], ids=["template", "seed1"])
@pytest.mark.slow
def test_the_pack_imports_cleanly_plays_from_spawn_and_every_firm_label_is_true(tmp_path, settings):
    game = Game(tmp_path, *settings)
    firm = [trial for trial in game.manifest["trials"] if trial["tier"] != "uncertain"]
    paths = ["res://gym/gym.glb", "res://gym/kit/wall.glb", "res://gym/kit/arch.glb", "res://other/gym/kit/wall.glb"]
    gym, wall, arch, other = map(game.task("materials", paths=paths).get, paths)

    assert not re.search("ERROR|WARNING", game.import_log), game.import_log
    assert {path.parent.name for path in tmp_path.glob("**/gym/**/*.png")} == {"textures"}
    assert wall == arch == [["res://gym/materials/gym_wall.tres", "res://gym/textures/gym_wall.png"]]
    assert other == [["res://other/gym/materials/gym_wall.tres", "res://other/gym/textures/gym_wall.png"]]
    assert {material.rpartition("/")[0] for material, _ in gym} == {"res://gym/materials"}
    assert run(*BUILD, "--out", "gym", *settings, "--check").exit_code == 0
    for physics in PHYSICS:
        walk, passed = game.task("first_minute", physics), game.task("trials", physics, trials=firm)

        assert walk["feet"] == pytest.approx([0, 0, 2.5], abs=0.1) and walk["forward"] == pytest.approx(5)
        assert len(passed) > 40
        assert [each["id"] for each in firm if set(passed[each["id"]]) != {each["tier"] != "impossible"}] == []


@pytest.mark.parametrize("seed", [2, 3])
@pytest.mark.slow
def test_the_narrow_labels_of_godot_are_true_in_godot(tmp_path, seed):
    game = Game(tmp_path, *random_settings(seed), "--set=controller=godot", "--grid=0.02")
    narrow = [trial for trial in game.manifest["trials"] if trial.get("by_controller")]

    assert {"gap", "ledge"} <= {trial["kind"] for trial in narrow}
    for physics in PHYSICS:
        passed = game.task("trials", physics, trials=narrow)

        assert [each["id"] for each in narrow if set(passed[each["id"]]) != {each["tier"] != "impossible"}] == []


def test_what_godot_or_the_user_rewrites_is_written_once():
    run(*BUILD, "--out", "game")
    theirs = ["gym.tscn", "materials/gym_wall.tres", "kit/wall.glb.import"]
    for path in theirs:
        Path("game", path).write_bytes(b"mine")

    assert not run(*BUILD, "--out", "game", "--force", "--set", "height=2.2").stderr
    assert [contents("game")[path] for path in theirs] == [b"mine"] * 3


def test_a_piece_that_is_new_to_a_moved_pack_finds_the_materials_that_are_there():
    run(*BUILD, "--out", "game")
    Path("game").rename("moved")
    run(*BUILD, "--out", "moved", "--set", "crouch_height=1.2")
    files = contents("moved")

    assert files["kit/crouch_tunnel.glb.import"] == files["kit/wall.glb.import"]
    assert re.search(rb"uid://\w+", files["materials/gym_wall.tres"])[0] in files["kit/wall.glb.import"]


def test_a_step_height_is_warned_about():
    assert "does not step up" in run("build", "--profile", "hero", "--engine", "godot").stderr


@pytest.mark.slow
def test_a_users_name_for_a_move_is_not_taken_as_an_import_hint():
    Path("p.toml").write_text('extends = "godot"\n[[moves]]\nname = "cart wheel"\nspeed = 9', "utf-8")
    run("build", "--profile", "p.toml", "--engine", "godot", "--out", "game")

    assert "gap_move_cart_wheel_lane" in [node.name for node in pygltflib.GLTF2().load("game/gym.glb").nodes]


@pytest.mark.slow
def test_the_recorder_finds_the_player_and_its_file_gives_the_scripts_own_numbers(tmp_path):
    game = Game(tmp_path)

    log = game.godot("--fixed-fps", "60", "--quit-after", "2000", "-s", "godot_recorded.gd")
    report = run_json("measure", "gymgen-recordings", "--gym", "gym")
    (path,) = Path("gymgen-recordings").glob("*.csv")
    game.godot("--import")

    assert not re.search("ERROR|WARNING", log), log
    typed = {"height": 1.6, "radius": 0.4, "max_slope": 45, "run_speed": 3.5, "jump_velocity": 5.5, "gravity": 14}
    found = {each["key"]: each["value"] for each in report["values"]}
    assert {key: found[key] for key in typed} == pytest.approx(typed, rel=0.002)
    assert (found["tick_rate"], found["integrator"]) == (60, "move-first")
    assert read_recording(path).feet[200] == pytest.approx([0, 0, 10], abs=0.15), "in the frame of the gym's files"
    assert sorted(each.name for each in path.parent.iterdir()) == [".gdignore", path.name]


@pytest.mark.slow
@pytest.mark.parametrize("way", ["resize", "ease", "swap"])
def test_the_recorder_shows_a_crouch_however_the_game_makes_it(way, tmp_path):
    game = Game(tmp_path)

    log = game.godot("--fixed-fps", "60", "--quit-after", "3000", "-s", "godot_crouching.gd", "--", way)
    report = run_json("measure", "gymgen-recordings")

    assert not re.search("ERROR|WARNING", log), log
    found = {each["key"]: each["value"] for each in report["values"]}
    typed = {"height": 1.8, "crouch_height": 1.0, "run_speed": 4, "crouch_speed": 1.5, "crouch_lift": 0.8}
    typed |= {"jump_velocity": 5.5, "gravity": 14}
    assert {key: found.get(key) for key in typed} == pytest.approx(typed, rel=0.02)
    assert (report["unmodelled"], found.keys() & {"sprint_speed", "air_jumps"}) == ([], set())
    assert run("measure", "gymgen-recordings").stderr.endswith("gymgen measure --game .\n")


def waypoints(goal):
    """The audit's route. A jump is aimed a little past the edge that it lands on."""
    for points, link in goal.lines:
        if link:
            way = (points[1] - points[0]) * (1, 0, 1)
            yield {"at": (points[1] + 0.4 * way / np.linalg.norm(way)).tolist(), "jump": True}
        else:
            yield from ({"at": each, "jump": False} for each in points[1:].tolist())


@pytest.mark.slow
def test_a_planned_level_is_a_scene_of_pieces_that_is_walked_from_spawn_to_each_goal(tmp_path):
    game = Game(tmp_path, levels=["castle"])
    run("build", "--profile", "godot", "--level", "castle", "--no-audit", "--out", ".plain")
    path, (level,) = Path(".plain/levels/castle_collision.glb"), game.manifest["levels"]
    audit = audit_of(
        scene_of_mesh(read_level(path), TypedPlaces(), where=path, profile=profile("godot")), [Mover(profile("godot"))]
    )
    routes = [list(waypoints(goal)) for goal in audit.goals]

    assert not re.search("ERROR|WARNING", game.import_log), game.import_log
    assert Path("gym/levels/castle.tscn").read_text("utf-8").count("instance=") == len(level["placements"])
    assert len(routes) == 3 and any(point["jump"] for point in routes[1])
    for physics in PHYSICS:
        ends = game.task("routes", physics, scene="res://gym/levels/castle.game.tscn", routes=routes)

        assert np.array(ends) == pytest.approx(np.array([goal["at"] for goal in level["goals"]]), abs=0.3)


@pytest.mark.slow
def test_the_tower_and_the_arena_import_cleanly_and_the_towers_platforms_are_jumped(tmp_path):
    game = Game(tmp_path, "--set=gym.stations=steps", levels=["tower", "arena"])
    run("build", "--profile", "godot", "--level", "tower", "--no-audit", "--out", ".plain")
    path = Path(".plain/levels/tower_collision.glb")
    scene = scene_of_mesh(read_level(path), TypedPlaces(), where=path, profile=profile("godot"))
    (top,) = (goal for goal in audit_of(scene, [Mover(profile("godot"))]).goals if goal.name == "goal_top")
    (tower,) = (level for level in game.manifest["levels"] if level["id"] == "tower")
    ends = game.task("routes", scene="res://gym/levels/tower.game.tscn", routes=[list(waypoints(top))])

    assert not re.search("ERROR|WARNING", game.import_log), game.import_log
    assert ends[0] == pytest.approx(tower["goals"][1]["at"], abs=0.3)


@pytest.mark.slow
def test_the_users_scene_of_a_level_follows_its_spawn_until_it_is_saved():
    def scene(x):
        run(*BUILD, "--out", "game", "--level", plan_file({"a": room(x, 0)}))
        return Path("game/levels/plan.game.tscn")

    assert scene(0).read_bytes() != scene(5).read_bytes()
    scene(5).write_bytes(b"mine")
    assert scene(0).read_bytes() == b"mine"
