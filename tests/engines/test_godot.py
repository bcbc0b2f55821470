import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
import pygltflib
import pytest
from support import manifest_in, program, run


def import_project(godot, env):
    """The editor imports on start, and does not quit by itself."""
    wanted, deadline = [Path(f"{path}.import") for path in Path("game").rglob("*.glb")], time.monotonic() + 180
    with subprocess.Popen(
        [godot, "--path", "game", "-e"], env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as editor:
        while (
            not all(path.exists() and b"[params]" in path.read_bytes() for path in wanted)
            and time.monotonic() < deadline
        ):
            time.sleep(0.2)
        editor.kill()


def test_a_body_walks_through_the_doorway_and_up_the_stairs_on_the_imported_collision(tmp_path):
    godot, env = program("godot3-server"), os.environ | {"HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}
    run("build", "--profile", "hero", "--set", "step_height=0", "--engine", "godot", "--out", "game")
    trials = {trial["id"]: (trial["start"], trial["goal"]) for trial in manifest_in("game")["trials"]}
    passable = {id: trials[id] for id in ("building_door", "building_stairs", "stairs_comfortable", "door_comfortable")}
    passable["kit_doorway"] = ([202, 0, -1.5], [202, 0, 1.5])
    blocked = {"door_impossible": trials["door_impossible"], "kit_jamb": ([200.5, 0, -1.5], [200.5, 0, 1.5])}
    # The physics that Godot 4 kept. Godot 3's default, Bullet, squeezes a capsule through a slot narrower than itself.
    Path("game/project.godot").write_text('config_version=4\n[physics]\n3d/physics_engine="GodotPhysics"\n', "utf-8")
    Path("game/lines.json").write_text(json.dumps(passable | blocked), "utf-8")
    for path in (*Path("game").glob("*.tscn"), *Path("game/kit").iterdir()):  # The scene is in Godot 4's format.
        if path.stem not in ("doorway", "floor"):
            path.unlink()
    shutil.copy(Path(__file__).with_name("walk.gd"), "game")
    import_project(godot, env)
    result = subprocess.run(
        [godot, "--path", "game", "--fixed-fps", "60", "-s", "walk.gd"],
        env=env,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert "ENDS" in result.stdout, result.stderr
    ends = json.loads(result.stdout.partition("ENDS")[2].splitlines()[0])

    for id, (_, goal) in passable.items():
        assert ends[id] == pytest.approx(goal, abs=0.1), id
    for id, (_, goal) in blocked.items():
        assert ends[id][2] < goal[2] - 0.5, id


def test_the_scene_is_whole_and_is_the_users_once_written():
    result = run("build", "--profile", "hero", "--engine", "godot", "--out", "game")
    scene = Path("game/gym.tscn").read_text("utf-8")
    bases = [np.array(each.split(","), float)[:9].reshape(3, 3) for each in re.findall(r"Transform3D\((.*)\)", scene)]
    Path("game/gym.tscn").write_text(scene + '[node name="Player" parent="Spawn"]\n', "utf-8")
    run("build", "--profile", "hero", "--engine", "godot", "--out", "game", "--force")

    assert set(re.findall(r'Resource\("(\w+)"\)', scene)) == set(re.findall(r' id="(\w+)"', scene))
    assert all(basis @ basis.T == pytest.approx(np.eye(3), abs=1e-5) and np.linalg.det(basis) > 0 for basis in bases)
    assert bases[0][1, 2] > 0, "a light shines along its -Z, so this one shines down"
    assert bases[1] @ (0, 0, -1) == pytest.approx((0, 0, 1)), "Godot's forward is -Z, and the gym runs along +Z"
    assert "Player" in Path("game/gym.tscn").read_text("utf-8")
    assert "does not step up" in result.stderr
    assert not run("build", "--profile", "godot", "--engine", "godot").stderr


def test_a_users_name_for_a_move_is_not_taken_as_an_import_hint():
    Path("p.toml").write_text('extends = "godot"\n[[moves]]\nname = "cart wheel"\nspeed = 9', "utf-8")
    run("build", "--profile", "p.toml", "--engine", "godot", "--out", "game")

    assert "gap_move_cart_wheel_lane" in [node.name for node in pygltflib.GLTF2().load("game/gym.glb").nodes]
