import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
import trimesh
from support import contents, program, run

PACK = Path("Assets/Gym")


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
    compiler, runtime = program("mcs"), program("mono")
    build()
    build(out="Assets/Gym2")
    sources = [Path(__file__).with_name("UnityStubs.cs"), *PACK.glob("Editor/*.cs")]
    subprocess.run(
        [compiler, "-warnaserror", "-d:GYMGEN_NAVIGATION", "-r:System.Web.Extensions", "-out:unity.exe", *sources],
        check=True,
    )
    models = ["Assets/Gym/gym.obj", "Assets/Gym/kit/stairs_l.obj", "Assets/Gym2/kit/wall.obj"]
    seen = json.loads(subprocess.run([runtime, "unity.exe", *models], check=True, stdout=subprocess.PIPE).stdout)

    for model in models[:2]:
        for name, points in mirrored_groups(Path(model)).items():
            is_prop = re.search("labels|mannequin|axis|posts|jump_arc", name)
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
    assert len(names) == 3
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
