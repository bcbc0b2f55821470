import json
import subprocess
from pathlib import Path

import pytest
from plans import DASH, drawn_bounds
from support import manifest_in, run, tool


@pytest.mark.slow
def test_blender_loads_the_pack_and_a_second_run_updates_placed_copies(hero_folder):
    python = tool("blender/bin/python", "Blender")
    build = ("build", "--profile", "hero", "--engine", "blender", "--set", "gym.block_ruler.to=2")  # Of one length.
    build += ("--level", "arena", "--level", "tower", "--no-audit", *DASH)
    run(*build, "--out", "pack")
    run(*build, "--out", "tuned", "--set", "jump_height=2")
    manifest, tuned = manifest_in("pack"), {metric["id"]: metric["value"] for metric in manifest_in("tuned")["metrics"]}
    command = [python, Path(__file__).with_name("in_blender.py"), "pack", "tuned", hero_folder]
    result = subprocess.run(command, capture_output=True, text=True)
    assert "SEEN" in result.stdout, result.stderr
    seen = json.loads(result.stdout.partition("SEEN")[2].splitlines()[0])
    doorway = {"size": [4, 0.25, 2.75], "uv_sets": 2, "materials": ["gym_wall"], "textured": True, "is_closed": True}
    take_off = next(each for each in manifest["placements"] if each["id"] == "ground_floor")["colliders"][0]["max"][2]

    assert seen["doorway"] == doorway
    assert seen["obj"] == doorway | {"size": [4, 2.75, 0.25], "uv_sets": 1}, "an OBJ is turned upright by its object"
    assert seen["ground_y"] == -take_off
    assert seen["assets"] == sorted(piece["id"] for piece in manifest["pieces"])
    assert seen["grids"] == [0.25]
    assert seen["first"] == seen["again"] == seen["tuned"]
    assert seen["copies"] == {
        "linked": [tuned["ledge_impossible"], "my_brick", [7, 8, 9]],
        "copied": [tuned["ledge_impossible"], "gym_impossible", [7, 8, 9]],
        "remodelled": [2, "gym_impossible", [7, 8, 9]],
    }
    assert seen["level"] == drawn_bounds("arena", *DASH) | drawn_bounds("tower", *DASH) and seen["level_is_of_the_kit"]
    assert "has been edited" in result.stdout
