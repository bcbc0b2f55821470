"""What a rebuild says, `diff`, `--keep-kit` and `--watch`."""

import contextlib
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import contents, manifest_in, profile, refused, run, run_json

import gymgen

BUILD = ("build", "--profile", "hero", "--format", "glb")


def test_a_rebuild_names_the_sizes_pieces_and_flips():
    run(*BUILD, "--out", "out")
    tuned = (*BUILD, "--out", "out", "--set", "jump_height=1.5", "--set", "sprint_speed=5.5")
    said = run(*tuned, "--check", "--details").stdout
    brief = [line for line in run(*tuned).stdout.splitlines() if line]

    assert brief[1] == "What this change broke" and brief[2].startswith("!") and "Metrics" not in brief
    assert "ledge_impossible" in brief[-2] and brief[-1].startswith("Wrote")
    assert "ledge_impossible" in said.partition("Metrics")[2]
    assert "block_impossible" in said.partition("resized:")[2]
    assert "2 m walls and ledges were impossible and are now uncertain" in said
    assert "5.75 m gaps were challenging and are now impossible" in said
    assert "gravity rose" not in said, "the slower sprint is what closed those gaps"


@pytest.mark.parametrize(
    ("before", "after", "reason"),
    [
        (["jump_height=1.6"], ["jump_height=0.8"], "A plain jump no longer clears that, so it is now judged with"),
        ([], ["jump_height=0.9"], "The jump is lower, but gravity fell from 24.4 m/s^2 to 20 m/s^2"),
        ([], ["jump_height=1.2"], "The jump is higher, but gravity rose from"),
    ],
)
@pytest.mark.sweep
def test_a_size_that_changes_tier_against_the_jump_says_why(before, after, reason):
    def built_with(settings):
        return run("build", "-p", "platformer", "--format=glb", "--out", "out", *(f"--set={each}" for each in settings))

    built_with(before)

    assert reason in built_with(after).stdout


def test_diff_reports_the_same_as_json_and_by_its_exit_code():
    run(*BUILD, "--out", "old")
    run(
        *BUILD,
        "--out",
        "new",
        "--set",
        "jump_height=1.5",
        "--set",
        "crouch_height=none",
        "--set",
        "rules.door_width_ratio=1.9",
    )
    run("build", "--profile", "hero", "--engine", "godot", "--out", "pack")
    changes = run_json("diff", "old", "new/manifest.json")
    pieces = {each["id"]: each["change"] for each in changes["pieces"]}

    assert {"id": "ledge_impossible", "old": 2, "new": 2.25} in changes["metrics"]
    assert [pieces.get(id) for id in ("block_impossible", "doorway", "crouch_tunnel", "wall")] == [
        "resized",
        "reshaped",
        "removed",
        None,
    ]
    assert ("ceiling", 1.5, "comfortable", "impossible") in [
        (f["kind"], f["size"], f["old"], f["new"]) for f in changes["flips"]
    ]
    assert [run("diff", "old", other).exit_code for other in ("old", "pack", "new", "nowhere")] == [0, 0, 1, 2]


@pytest.mark.parametrize("source", [["unreal-tournament"], ["hero", "--with", "kid"]], ids=str)
def test_a_build_does_not_differ_from_itself(source):
    run("build", "--profile", *source, "--format", "glb", "--out", "out")

    assert run("diff", "out", "out").exit_code == 0


@pytest.mark.parametrize("tuning", ["jump_height=1.5", "height=1.2", "step_height=0.12"])
@pytest.mark.sweep
def test_keep_kit_holds_every_piece_through_any_number_of_builds(tuning):
    def pieces():
        return {each["id"]: (each["min"], each["max"]) for each in manifest_in("out")["pieces"] if each["solid"]}

    run(*BUILD, "--out", "out")
    before = pieces()
    run(*BUILD, "--out", "out", "--keep-kit", "--set", tuning)
    assert pieces() == before

    result = run(*BUILD, "--out", "out", "--keep-kit", "--set", "jump_height=2")
    trials = {trial["id"]: trial for trial in manifest_in("out")["trials"]}
    assert pieces() == before
    assert "block_impossible was made impossible, and is now uncertain" in result.stderr
    assert "doorway" not in result.stderr
    assert trials["ledge_impossible"]["size"] > 2.5
    assert run(*BUILD, "--out", "out", "--keep-kit", "--set", "jump_height=2", "--check").exit_code == 0


def test_keep_kit_needs_the_same_grid_and_is_harmless_on_a_first_build():
    assert "no kit to keep" in run(*BUILD, "--out", "out", "--keep-kit").stderr
    assert "--grid 0.25m" in refused(*BUILD, "--out", "out", "--keep-kit", "--grid", "0.1m")


def save(path, text):
    """By renaming, as many editors do."""
    Path(path).parent.mkdir(exist_ok=True)
    Path("swap").write_text(text, "utf-8")
    Path("swap").replace(path)


@contextlib.contextmanager
def running(*arguments):
    """Yields a function that waits until the command has said something a number of times."""

    def wait_for(words, count=1):
        deadline = time.monotonic() + 90
        while Path("log").read_text("utf-8").count(words) < count:
            assert time.monotonic() < deadline and process.poll() is None, Path("log").read_text("utf-8")
            time.sleep(0.05)

    command = [sys.executable, "-m", "gymgen", *arguments, "--set=gym.stations=steps"]
    with Path("log").open("wb") as log, subprocess.Popen(command, stdout=log, stderr=log) as process:
        try:
            yield wait_for
        finally:
            process.kill()


WATCH = ("build", "--out", "out", "--format", "glb", "--watch")


def test_watch_follows_a_parent_saved_by_renaming_and_survives_a_bad_save():
    save("team/base.toml", 'extends = "hero"')
    save("mine.toml", 'extends = "team/base.toml"')
    with running(*WATCH, "--profile", "mine.toml") as wait_for:
        wait_for("Waiting for a save")
        good = contents("out")
        save("team/base.toml", "height = ")
        wait_for("Waiting for a save", 2)
        assert "base.toml, line 1" in Path("log").read_text("utf-8")
        assert contents("out") == good

        save("team/base.toml", 'extends = "hero"\njump_height = 1.5')
        wait_for("Waiting for a save", 3)
        assert manifest_in("out")["profile"]["jump_height"] == 1.5


# Each has the name of a shipped file.
OWN_FILES = {
    "levels/course.toml": "[rooms.mine]\nat = [0, 0]\nsize = [1, 1]\nspawn = true\n",
    "kits/kid.toml": 'extends = "heavy"\n',
    "kits/heavy.toml": 'extends = "heavy"\nrun_speed = 3.25\n',
}


@pytest.mark.slow
def test_watch_never_swaps_in_a_shipped_file_for_one_that_is_missing_for_a_moment():
    for path, text in OWN_FILES.items():
        save(path, text)
    with running(*WATCH, "--profile", "kid", "--level", "course") as wait_for:
        wait_for("Waiting for a save")
        good = contents("out")
        for number, (path, text) in enumerate(OWN_FILES.items(), 1):
            Path(path).unlink()
            wait_for(f"{Path(path).name}: this file has gone")
            assert contents("out") == good
            save(path, text)
            wait_for("Nothing needed writing", number)


@pytest.mark.slow
def test_play_keeps_the_users_plan_while_it_is_missing_and_sees_it_come_back():
    pytest.importorskip("rapier3d", reason="Rapier has no build for this platform")
    path = "levels/course.toml"
    save(path, OWN_FILES[path])
    with running("play", "--profile", "hero", "--level", "course", "--no-browser", "--port", "0") as wait_for:
        wait_for("Ctrl+C stops")
        Path(path).unlink()
        wait_for("course.toml: this file has gone")
        assert "Rebuilt" not in Path("log").read_text("utf-8")
        save(path, OWN_FILES[path])
        wait_for("Rebuilt")


LOCKED = ("build", "--profile", "hero", "--out", "out", "--format", "glb", "--set", "kit.locked=true")


def shapes():
    return {each["id"]: (each["min"], each["max"]) for each in manifest_in("out")["pieces"] if each["solid"]}


def test_a_locked_kit_is_fresh_after_its_first_build_and_holds_with_no_flag():
    assert not run(*LOCKED).stderr
    was = shapes()

    assert run(*LOCKED, "--check").exit_code == 0
    assert "kept at 1 m" in run(*LOCKED, "--set", "height=2.4", "--set", "kit.door_width=1.25").stderr
    gymgen.write(gymgen.build(profile("hero", radius=0.5, **{"kit.locked": True})), "out", formats=["glb"])
    assert shapes() == was


def test_a_build_that_resizes_a_kept_kit_first_gives_the_lines_that_restore_it():
    run(*LOCKED)
    was, tuned = shapes(), 'extends = "hero"\nunit = "cm"\nheight = 220\nradius = 40\njump_height = 90\n'
    Path("hero.toml").write_text(tuned, "utf-8")
    build = ("build", "--profile", "hero.toml", "--out", "out", "--format", "glb")
    said = run(*build).output
    resized = shapes()
    Path("hero.toml").write_text(tuned + re.search(r" +\[kit\]\n( +\w+ = .*\n)+", said)[0], "utf-8")
    run(*build)

    assert said.index("this build resizes it") < said.index("Wrote")
    assert resized != was == shapes()


@pytest.mark.parametrize("setting", ["riser=0.18", "wall_thickness=0.12", "door_width=0.93"])
@pytest.mark.sweep
def test_a_locked_kit_with_typed_sizes_is_fresh_after_its_first_build(setting):
    run(*LOCKED, f"--set=kit.{setting}")

    assert run(*LOCKED, f"--set=kit.{setting}", "--check").exit_code == 0


def test_a_locked_kit_is_not_reshaped_by_a_finer_grid_nor_lost_in_silence():
    run(*LOCKED)

    assert "reshaped" not in run(*LOCKED, "--set", "kit.door_width=0.6").stdout
    assert "pit_impossible was made impossible, and is now c" in run(*LOCKED, "--set", "mantle_reach=1.6").stderr
    Path("out/manifest.json").write_text("<<<<<<< ours", "utf-8")
    assert "cannot be kept" in run(*LOCKED, "--force").stderr
