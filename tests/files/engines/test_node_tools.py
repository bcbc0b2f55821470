"""Khronos's validator and Recast, on the real files."""

import json
import math
import subprocess
from pathlib import Path

import pytest
import trimesh
from support import manifest_in, program, run, tool


def node(task, request):
    command = [program("node"), Path(__file__).with_name("node_tools.cjs"), task]
    folder = tool("node/node_modules", "Recast and the glTF validator").parent
    return json.loads(
        subprocess.run(
            command, input=json.dumps(request), cwd=folder, text=True, check=True, stdout=subprocess.PIPE
        ).stdout
    )


@pytest.mark.parametrize(
    "choice",
    [["--format", "glb", "--format", "gltf"], *(["--engine", each] for each in ("unreal", "godot", "blender"))],
    ids=str,
)
@pytest.mark.slow
def test_the_validator_finds_no_error_or_warning(choice, tmp_path):
    run("build", "--profile", "hero", "--set", "air_jumps=1", "--out", "out", *choice)
    paths = [str(path) for path in tmp_path.rglob("*") if path.suffix in (".glb", ".gltf")]
    Path("broken.glb").write_bytes(Path(paths[0]).read_bytes().replace(b'"count":', b'"Count":'))

    assert len(paths) >= 2
    assert node("validate", paths) == []
    assert node("validate", [str(tmp_path / "broken.glb")])


@pytest.mark.parametrize("source", ["hero", "heavy", "kid"])
@pytest.mark.slow
def test_a_navigation_mesh_goes_through_every_comfortable_opening_and_no_impossible_one(source):
    run("build", "--profile", source, "--out", "out", "--format", "glb")
    manifest = manifest_in("out")
    agent = {metric["id"]: metric["value"] for metric in manifest["metrics"]}
    cell, layer = agent["agent_cell"], agent["agent_height"] / 36
    config = {
        "cs": cell,
        "ch": layer,
        "walkableSlopeAngle": agent["agent_slope"],
        "walkableHeight": 36,
        "walkableClimb": int(agent["agent_climb"] / layer),
        "walkableRadius": math.ceil(agent["agent_radius"] / cell - 1e-6),
    }
    trials = [each for each in manifest["trials"] if each["kind"] in ("door", "corridor", "stairs")]
    lines = [(trial["start"], trial["goal"]) for trial in trials]
    points = trimesh.load_scene("out/gym_collision.glb").to_mesh().triangles.ravel().tolist()
    lengths = node("paths", {"points": points, "config": config, "lines": lines})

    assert len(trials) > 12
    for trial, length in zip(trials, lengths, strict=True):
        is_direct = length is not None and length < 1.05 * (trial["goal"][2] - trial["start"][2])
        if trial["tier"] in ("comfortable", "impossible"):
            assert is_direct is (trial["tier"] == "comfortable"), trial["id"]
