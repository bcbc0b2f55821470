"""The warnings about meshes that have no collision, and that gymgen's own files get none."""

import re

import pytest
from levels import level_file, reported, slab, tiers_of
from plans import link, plan_file, room
from support import profile, run

from gymgen.jobs.mesh import MeshRequest

BANKS = {"Near": slab((-3, 0)), "Far": slab((9, 12)), "spawn": (-2, 0, 0), "goal": (11, 0, 0)}
COLLIDERS = {"Near_collision": BANKS["Near"], "Far_collision": BANKS["Far"]}
BRIDGE = slab((0, 9))


def warnings_on_reading(path):
    return [str(each) for each in MeshRequest().scene(path, profile("hero")).warnings]


def test_a_drawn_mesh_with_no_collision_among_collision_meshes_is_named_in_a_warning():
    report = reported(BANKS | COLLIDERS | {"Bridge": BRIDGE})

    (warning,) = report.warnings
    assert "Bridge" in warning and "Near" not in warning
    assert tiers_of(report) == ["comfortable"]


@pytest.mark.parametrize(
    "more",
    [
        pytest.param({"Bridge": BRIDGE}, id="no mesh has one"),
        pytest.param(COLLIDERS | {"Bridge": BRIDGE, "Bridge_collision": BRIDGE}, id="each has one"),
        pytest.param(COLLIDERS | {"Bridge-col": BRIDGE}, id="it collides as drawn"),
        pytest.param(COLLIDERS | {"Bridge_nocol": BRIDGE}, id="it is not solid"),
        pytest.param(COLLIDERS | {"deadly_lava": BRIDGE}, id="it kills"),
    ],
)
def test_there_is_no_warning_if(more):
    assert warnings_on_reading(level_file(BANKS | more)) == []


def test_no_glb_of_the_gym_is_warned_of(hero_folder):
    paths = sorted(hero_folder.glob("*.glb"))

    assert len(paths) >= 2
    assert {path.name: found for path in paths if (found := warnings_on_reading(path))} == {}


@pytest.mark.parametrize("option", ["--format=glb", "--engine=godot", "--engine=unreal"])
@pytest.mark.slow
def test_no_glb_of_a_plan_is_warned_of(option, tmp_path):
    plan = plan_file({"a": room(0, 0), "b": room(2, 0, goal=True)}, [link("a", "b", "door")])
    run("build", "-p", "hero", "--set=gym.stations=steps", "--level", plan, "--no-audit", "--out=out", option)
    paths = [path for path in (tmp_path / "out").rglob("*.glb") if not re.search("mannequin|labels", path.name)]

    assert paths
    assert {path.name: found for path in paths if (found := warnings_on_reading(path))} == {}
