"""A script can do what the commands do."""

import json
import pickle
from dataclasses import asdict
from pathlib import Path

import pytest
import trimesh
from levels import box, level_file, slab, write_obj
from plans import link, open_room, plan_file
from support import built, contents, manifest_in, profile, run, run_json

import gymgen

SMALL_GYM = {"gym.stations": "steps"}


@pytest.mark.slow
def test_a_script_builds_a_plan_as_the_command_does(capsys):
    build = gymgen.build(profile("hero", **SMALL_GYM), levels=["course"])
    gymgen.write(pickle.loads(pickle.dumps(build)), "scripted", formats=["glb"])
    assert capsys.readouterr() == ("", "")

    run("build", "-p", "hero", "--set=gym.stations=steps", "--level=course", "--format=glb", "--out=typed")
    assert contents("scripted") == contents("typed")


def test_a_goal_that_is_not_as_its_links_say_is_a_warning_of_the_build():
    rooms = {"a": open_room(0, 0), "b": open_room(4, 0, goal=True), "stone": open_room(2, 2, 2, 1)}
    plan = Path(plan_file(rooms, [link("a", "b", "jumps", tier="impossible")]))
    warnings = gymgen.build(profile("hero", **SMALL_GYM), levels=[plan]).warnings

    assert "plan: b is comfortable, and its links say impossible." in warnings


def test_a_locked_kit_holds_the_rooms_of_a_scripts_level():
    plan = plan_file({"a": open_room(1, 1)})
    rooms = []
    for height in (1.8, 3.6):
        locked = profile("hero", height=height, **SMALL_GYM, **{"kit.locked": True})
        gymgen.write(gymgen.build(locked, levels=[plan]), "out", formats=["glb"])
        rooms.append(manifest_in("out")["levels"][0]["rooms"])

    assert rooms[0] == rooms[1]


def test_each_pieces_mesh_is_closed_and_is_the_one_in_its_file(hero_folder):
    for id in built("hero").kit:
        mesh = built("hero").mesh(id)
        saved = trimesh.load(hero_folder / "kit" / f"{id}.glb", force="mesh")

        assert isinstance(mesh, trimesh.Trimesh) and mesh.is_watertight, id
        assert (mesh.volume, *mesh.extents) == pytest.approx((saved.volume, *saved.extents), rel=1e-4), id
    with pytest.raises(gymgen.GymgenError, match="did you mean 'wall'"):
        built("hero").mesh("wal")


def test_a_scripts_audit_is_the_commands_json_and_writes_nothing(capsys):
    write_obj(
        "level.obj",
        {
            "near": box((-5, 5), (-1, 0), (-5, 0)),
            "far": box((-5, 5), (-1, 0), (4, 9)),
            "high": box((20, 25), (8, 9), (0, 5)),
        },
    )
    report = gymgen.audit(
        "level.obj", profile("hero"), start=(0, 0, -3), goals=[(0, 0, 6), "22,9,2"], links=[((0, 0, 8), (22, 9, 2))]
    )
    assert capsys.readouterr() == ("", "") and list(contents(".")) == ["level.obj"]

    typed = run_json(
        "audit", "level.obj", "-p", "hero", "--from=0,0,-3", "--to=0,0,6", "--to=22,9,2", "--link=0,0,8:22,9,2"
    )
    scripted = json.loads(json.dumps(asdict(report)).replace('"from_"', '"from"'))
    assert isinstance(report, gymgen.Report) and [goal.tier for goal in report.goals] == ["challenging"] * 2
    assert {key: scripted[key] for key in typed} == typed


@pytest.mark.parametrize("mistake", [{"start": (1, 2)}, {"goals": (1, 2, 3)}, {"up": "x"}, {"unit": "furlong"}])
def test_a_scripts_mistake_names_the_argument_and_no_flag(mistake):
    write_obj("level.obj", {"yard": box((-5, 5), (-1, 0), (-5, 5))})

    with pytest.raises(gymgen.GymgenError, match=f"^{next(iter(mistake))}: ") as caught:
        gymgen.audit("level.obj", profile("hero"), **mistake)

    assert "--" not in str(caught.value)


def test_formats_may_be_any_iterable_and_a_name_is_no_profile():
    gymgen.write(gymgen.build(profile("hero", **SMALL_GYM)), "out", formats=(each for each in ["glb"]))

    assert Path("out/gym.glb").exists()
    with pytest.raises(gymgen.GymgenError, match="'hero' is not a Profile"):
        gymgen.build("hero")


def test_a_script_gives_the_same_rules_as_the_flags_do():
    things = {"Yard": slab((-4, 3)), "Lava": slab((3, 12), -0.2), "Vault": slab((12, 15)), "Boots": (-2, 0, 1)}
    level = level_file(things | {"Lintel": box((0, 1), (1.5, 9), (-9, 9)), "spawn": (-3, 0, 0), "goal": (2, 0, 0)})

    report = gymgen.audit(level, profile("hero"), forbid=[(14, 0, 0)], deadly="Lava", gives={"crouch": "Boots"})

    typed = run_json("audit", level, "-p", "hero", "--forbid=14,0,0", "--deadly=Lava", "--gives=crouch=Boots")
    scripted = json.loads(json.dumps(asdict(report)).replace('"from_"', '"from"'))
    assert (report.goals[0].needs, report.forbidden[0].tier) == (("crouch",), "impossible")
    assert (report.taken.deadly, report.taken.pickups) == (("Lava",), ("Boots",))
    assert {key: scripted[key] for key in typed} == typed
