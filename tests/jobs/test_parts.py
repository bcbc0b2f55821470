"""`--only` writes some parts of a build, and leaves the others as they are, in the folder and in its manifest."""

from pathlib import Path

import pytest
from plans import link, open_room, plan_file
from support import contents, manifest_in, refused, run

BUILD = ("build", "-p", "hero", "--out", "out", "--set=gym.stations=gaps", "--no-audit")
WEAKER = ("--set=jump_height=0.8", "--set=radius=0.45")


@pytest.fixture
def level():
    return "--level", plan_file({"a": open_room(0, 0), "b": open_room(7, 0)}, [link("a", "b", "jumps")])


def parts_in(paths):
    samples = {"gym": "gym.glb", "kit": "kit/wall.glb", "levels": "levels/plan.glb"}
    return {part for part, path in samples.items() if path in paths}


@pytest.mark.parametrize(
    ("asked", "written"),
    [(["gym"], {"gym"}), (["kit"], {"kit"}), (["levels"], {"kit", "levels"}), (["gym", "kit"], {"gym", "kit"})],
)
@pytest.mark.sweep
def test_a_new_folder_gets_those_parts_and_its_manifest_lists_no_more(level, asked, written):
    assert run(*BUILD, *level, *(f"--only={part}" for part in asked)).exit_code == 0
    manifest = manifest_in("out")
    paths = contents("out").keys()

    assert parts_in(paths) == written
    assert {each["path"] for each in manifest["files"]} == paths - {"manifest.json"}
    assert {path for piece in manifest["pieces"] for path in piece["files"]} <= paths
    assert (bool(manifest["trials"]), bool(manifest["levels"])) == ("gym" in written, "levels" in written)
    assert run("diff", "out", "out").exit_code == 0


@pytest.mark.parametrize("engine", [(), ("--engine=unreal",)])
@pytest.mark.parametrize("part", ["gym", "kit", "levels"])
@pytest.mark.sweep
def test_with_nothing_changed_one_part_leaves_a_whole_build_up_to_date(level, part, engine):
    run(*BUILD, *level, *engine)
    whole = contents("out")
    result = run(*BUILD, *level, *engine, "--only", part)

    assert contents("out") == whole and "earlier build" not in result.stderr


@pytest.mark.slow
def test_after_a_retune_the_other_parts_keep_their_files_and_their_records(level):
    run(*BUILD, *level)
    before = contents("out")
    was = manifest_in("out")
    said = run(*BUILD, *WEAKER, "--only=gym").stderr
    after = contents("out")
    now = manifest_in("out")

    assert parts_in({path for path in before if before[path] != after[path]}) == {"gym"}
    assert (now["pieces"], now["levels"]) == (was["pieces"], was["levels"]) and now["trials"] != was["trials"]
    assert "labels may not hold: levels, kit" in said and "no longer has" not in said

    assert "--force" not in run(*BUILD, *WEAKER, "--keep-kit").stderr
    assert contents("out")["kit/doorway.glb"] == before["kit/doorway.glb"]
    assert not Path("out/levels").exists(), "a whole build still knows which files are its own"


def test_a_pack_whose_script_needs_every_part_gets_them_the_first_time(level):
    run(*BUILD, *level, "--engine=blender", "--only=levels")
    run(*BUILD, *level, "--engine=godot", "--only=levels", "--out=godot")

    assert Path("out/gym.glb").exists()
    assert Path("godot/kit/floor.glb").exists() and not list(Path("godot").glob("gym.*"))


@pytest.mark.parametrize(
    ("option", "word"), [("--engine=godot", "engine"), ("--with=kid", "cast"), ("--grid=0.5", "grid")]
)
@pytest.mark.sweep
def test_parts_that_cannot_share_a_manifest_are_refused(option, word):
    run(*BUILD)
    before = contents("out")

    assert f"has another {word}" in refused(*BUILD, option, "--only=kit")
    assert contents("out") == before


def test_a_project_may_ask_for_one_part():
    Path("gymgen.toml").write_text('[[build]]\nprofile = "hero"\nout = "out"\nonly = "kit"\n', "utf-8")

    assert run("build").exit_code == 0 and parts_in(contents("out")) == {"kit"}


def test_a_gym_alone_says_nothing_of_levels_and_leaves_no_kit_that_seems_kept(level):
    run(*BUILD, *level)
    alone = run(*BUILD, *level, *WEAKER, "--only=gym")
    whole = run(*BUILD, *level, *WEAKER)

    assert "moves the rooms" not in alone.stderr and "Level plan" not in alone.stdout
    assert "moves the rooms" in whole.stderr and "was kept" not in whole.stderr


def test_a_part_that_is_written_leaves_none_of_its_old_files():
    run(*BUILD, "--format=glb")
    run(*BUILD, "--format=obj", "--only=gym")

    assert [Path("out", name).exists() for name in ("gym_collision.glb", "gym.obj", "kit.glb")] == [False, True, True]


def test_levels_with_no_plan_and_a_build_with_no_trial_are_refused():
    pytest.importorskip("rapier3d", reason="Rapier has no build for this platform")
    assert "no plan is named" in refused(*BUILD, "--only=levels")
    run(*BUILD, "--only=kit")
    assert "no trial to play" in refused("verify", "out")
