import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import trimesh
from editors import UNITY_PACK as PACK
from editors import in_unity
from plans import DASH, bounds_of, drawn_bounds, link, plan_file, room
from support import contents, program, run, run_json

from gymgen.files.recording import read_recording


def build(*options, out=PACK):
    return run("build", "--profile", "hero", "--engine", "unity", "--out", out, *options)


def mirrored_groups(path):
    """Each group's corners, with x negated as Unity's importer does."""
    blocks = path.read_text("ascii").split("\ng ")[1:]
    return {
        each.partition("\n")[0]: np.array(re.findall(r"^v (\S+) (\S+) (\S+)", each, re.M), float) * (-1, 1, 1)
        for each in blocks
    }


def xyz(vector):
    return np.array([vector[axis] for axis in "xyz"])


def corners(collider):
    if "sharedMesh" not in collider:
        return xyz(collider["center"]) + np.outer((-0.5, 0.5), xyz(collider["size"]))
    mesh = collider["sharedMesh"]
    hull = trimesh.Trimesh([xyz(each) for each in mesh["vertices"]], np.reshape(mesh["triangles"], (-1, 3)))
    assert collider["convex"] and hull.volume > 0
    return hull.vertices


def test_the_scripts_compile_and_put_each_collider_on_its_mirrored_mesh():
    build()
    build(out="Assets/Gym2")
    models = ["Assets/Gym/gym.obj", "Assets/Gym/kit/stairs_l.obj", "Assets/Gym2/kit/wall.obj"]
    seen = in_unity(*models)

    for model in models[:2]:
        for name, points in mirrored_groups(Path(model)).items():
            is_prop = re.search("labels|mannequin|axis|posts|jump_arc|arrows", name)
            assert bool(seen[model][name]) is not bool(is_prop), name
            if not is_prop:
                hulls = np.concatenate([corners(each) for each in seen[model][name]])
                assert np.array([hulls.min(0), hulls.max(0)]) == pytest.approx(
                    np.array([points.min(0), points.max(0)]), abs=1e-3
                ), name
    assert seen[models[2]] == {"wall": []}, "another pack's models are left to its own script"
    controller = seen["controller"]
    assert [controller[key] for key in ("height", "radius", "stepOffset", "slopeLimit")] == pytest.approx(
        [1.8, 0.3, 0.35, 45]
    )
    assert controller["center"]["y"] == pytest.approx(0.9)
    assert seen["spawn"]["y"] > 1 + 0.02, "a new controller is 2 m tall and centred, and has a skin"
    assert seen["errors"] == []
    assert seen["scripts"] == 1, "the recorder is on the gym's prefab"


def test_a_material_has_its_texture_or_else_its_colour_and_the_users_own_is_kept():
    build()
    (PACK / "textures/gym_impossible.png.meta").write_bytes(b"textureShape: 2")
    materials = in_unity()["materials"]
    painted = {id: (bool(each["mainTexture"]), list(each["color"].values())) for id, each in materials.items()}

    assert painted["gym_comfortable"] == painted["gym_floor"] == (True, [1, 1, 1])
    assert painted["gym_impossible"] == (False, pytest.approx([213 / 255, 94 / 255, 0]))
    assert painted["gym_pit"] == (False, [1, 0, 0])


@pytest.mark.slow
def test_colliders_are_added_without_an_assembly_definition_and_their_lack_is_reported():
    build()
    (PACK / "Editor/Gymgen.asmdef").unlink()
    wall = "Assets/Gym/kit/wall.obj"
    assert len(in_unity(wall, assembly="Assembly-CSharp-Editor")[wall]["wall"]) == 1

    (PACK / "manifest.json").unlink()
    assert "has no colliders" in in_unity(wall, assembly="Assembly-CSharp-Editor")["errors"][0]


def test_the_first_build_says_that_unity_will_import_every_model_again():
    assert ["every model" in build(*more).stderr for more in ((), ("--set", "jump_height=2"))] == [True, False]


def test_two_packs_share_no_guid_and_no_assembly_name():
    build()
    build("--grid", "0.5m", out="Assets/Coarse/Gym")
    build(out="Assets/Twin")
    guids = [
        re.search(r"^guid: ([0-9a-f]{32})$", path.read_text("ascii"), re.M)[1]
        for path in Path("Assets").rglob("*.meta")
    ]
    names = {json.loads(path.read_text("ascii"))["name"] for path in Path("Assets").rglob("*.asmdef")}

    assert len(guids) == len(set(guids)) > 200
    assert len(names) == 6
    assert all(Path(f"{path}.meta").exists() for path in PACK.rglob("*") if path.suffix != ".meta")


def test_teammates_get_the_same_guids():
    build(out="ann/game/Assets/Gym")
    build(out="bo/Assets/Gym")

    assert contents("ann/game/Assets") == contents("bo/Assets")


def test_a_meta_file_is_written_once_whatever_the_options():
    build()
    meta = PACK / "kit" / "wall.obj.meta"
    meta.write_bytes(b"rewritten by Unity")

    assert build("--check").exit_code == 0
    assert "wall.obj.meta" not in build("--force", "--grid", "0.5m").output
    assert meta.read_bytes() == b"rewritten by Unity"


@pytest.mark.parametrize("symbol", ["UNITY_EDITOR", "SHIPPED"])
def test_the_recorder_logs_the_feet_in_the_editor_and_nothing_in_a_shipped_game(symbol):
    build()
    sources = [Path(__file__).with_name("UnityPlayStubs.cs"), PACK / "Runtime/GymgenRecorder.cs"]
    subprocess.run([program("mcs"), "-warnaserror", f"-d:{symbol}", "-out:game.exe", *sources], check=True)
    subprocess.run([program("mono"), "game.exe"], check=True)

    assert Path("gymgen-recordings").exists() == (symbol == "UNITY_EDITOR")
    for path in Path().glob("gymgen-recordings/*.csv"):
        found = {each["key"]: each["value"] for each in run_json("measure", path)["values"]}
        typed = {"height": 1.7, "radius": 0.35, "step_height": 0.25, "run_speed": 4, "jump_velocity": 6, "gravity": 15}
        typed["crouch_height"] = 1.1
        assert {key: found[key] for key in typed} == pytest.approx(typed, rel=0.02)
        assert read_recording(path).feet[0] == pytest.approx([0.04, 0, 0], abs=0.01), "x is negated, as on import"


@pytest.mark.slow
@pytest.mark.parametrize(("plan", "nodes"), [("arena", {"room_hall", "goal_nest"}), ("tower", {"gives_dash"})])
def test_a_level_is_one_prefab_of_the_kits_prefabs_where_the_meshes_have_them(plan, nodes):
    build("--level", plan, "--no-audit", *DASH)
    (root,) = in_unity(*map(str, PACK.glob("kit/*.obj")))["levels"]  # Once, though the scripts ran twice.
    found = {}
    for piece in (each for group in root["below"] for each in group["below"]):
        points = np.concatenate(list(mirrored_groups(Path(piece["model"])).values()))
        # Unity's positive yaw takes +Z to +X.
        turn = trimesh.transformations.rotation_matrix(np.radians(piece["yaw"]), (0, 1, 0))[:3, :3]
        found[piece["name"]] = bounds_of((points @ turn.T + xyz(piece["at"])) * (-1, 1, 1))

    assert found == drawn_bounds(plan, *DASH)
    assert {*nodes, "Spawn"} <= {each["name"] for each in root["below"]}


@pytest.mark.slow
def test_each_platform_has_its_own_collider_and_a_gates_sign_has_none():
    build("--level", "tower", "--no-audit", *DASH)
    model = "Assets/Gym/kit/plan_tower_jumps_top_prize_platform_set.obj"
    colliders = in_unity(model)[model]
    *platforms, (sign, _) = mirrored_groups(Path(model)).items()

    assert (sign, colliders[sign], len(platforms)) == ("sign", [], 3)
    for name, points in platforms:
        assert bounds_of(corners(*colliders[name])) == pytest.approx(bounds_of(points), abs=1e-3)


def after_steps(steps):
    """Runs `steps` in an editor that has a level with a yard. The step "rebuild" puts a garden in its place."""
    for name in ("garden", "yard"):
        plan = plan_file({"hall": room(0, 0), name: room(2, 0)}, [link("hall", name, "door")])
        build("--level", plan, "--no-audit")
        if name == "garden":
            shutil.copy(PACK / "manifest.json", "rebuilt.json")
    return in_unity(*steps.split(), driver="PlayModeDriver")


@pytest.mark.parametrize(
    "steps",
    [
        "ExitingEditMode reload EnteredPlayMode tick rebuild tick ExitingPlayMode tick look EnteredEditMode",
        "ExitingEditMode EnteredPlayMode rebuild tick ExitingPlayMode look EnteredEditMode",
        "ExitingEditMode EnteredPlayMode rebuild tick reload tick ExitingPlayMode look EnteredEditMode",
        "rebuild ExitingEditMode reload EnteredPlayMode tick ExitingPlayMode look EnteredEditMode",
        "ExitingEditMode EnteredPlayMode rebuild ExitingPlayMode tick look EnteredEditMode",
        "rebuild reload look",
    ],
    ids=["in play", "no domain reload", "recompiled in play", "just before play", "as play ends", "recompiled"],
)
@pytest.mark.slow
def test_a_rebuild_reaches_the_levels_prefab_once_the_editor_is_back_in_edit_mode(steps):
    seen = after_steps(f"{steps} tick look")

    assert seen["looks"] == [["room_hall", "room_yard"], ["room_hall", "room_garden"]]
    assert seen["errors"] == []


@pytest.mark.slow
def test_a_prefab_or_scene_that_cannot_be_saved_is_an_error_that_names_it():
    errors = after_steps("lock rebuild tick")["errors"]

    for name in ("Levels/plan.prefab", "Levels/plan.unity", "Prefabs/wall.prefab"):
        assert any(f"{name} could not be saved" in each for each in errors), name
