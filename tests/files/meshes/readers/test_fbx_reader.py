"""FBX files as Blender writes them, and damaged ones."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from scenes import shapes_in, volume_of
from support import profile, refused, tool

import gymgen

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fbx")
    command = [tool("blender/bin/python", "Blender"), Path(__file__).with_name("fbx_in_blender.py")]
    subprocess.run(command, cwd=folder, capture_output=True, check=True)
    return folder


@pytest.mark.parametrize("name", ["y_up.fbx", "z_up.fbx", "in_metres.fbx"])
def test_a_level_is_in_metres_with_y_up_whatever_it_was_exported_in(exported, name):
    floor = shapes_in(exported / name)["Floor"]
    (goal,) = gymgen.audit(exported / name, profile("hero")).goals

    assert floor.bounds == pytest.approx(np.array([(-3, -1, -4), (5, 0, 0)]), abs=1e-4)
    assert volume_of(floor.triangles) == pytest.approx(32, rel=1e-4)
    assert list(floor.surfaces) == ["Stone"]
    assert (goal.name, goal.tier, goal.at) == ("goal_été", "comfortable", pytest.approx((4, 0, -3), abs=1e-3))


@pytest.mark.parametrize(
    "damaged",
    [lambda _: b"", lambda data: data[: len(data) // 2], lambda data: data[:27] + b"\xff" * 4000, lambda _: b"hello\n"],
    ids=["empty", "cut_short", "overwritten", "text"],
)
def test_a_damaged_file_is_refused(exported, damaged):
    Path("level.fbx").write_bytes(damaged((exported / "y_up.fbx").read_bytes()))

    assert "level.fbx: this file is damaged" in refused("audit", "level.fbx", "--profile", "hero")
