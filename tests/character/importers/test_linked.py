"""Writing an imported profile, building from an engine's file, and input that is damaged or too large."""

import random
import subprocess
import sys
import time
from pathlib import Path

import pytest
from game_projects import (
    LEGS,
    WALKER,
    assert_sure,
    asset,
    behaviour,
    godot_scene,
    imported,
    metrics_asset,
    prefab,
    unreal_class,
    write,
)
from support import manifest_in, refused, run

import gymgen
from gymgen.character.importers import project
from gymgen.character.importers.unity.documents import DEEPEST_YAML

BUILD = ("build", "--format", "glb", "--out", "out", "--profile")


def unity_project(*, height=1.8, radius=0.4, speed=5, jump=6, gravity=18):
    asset("Legs.cs", LEGS)
    return prefab(behaviour(speed=speed, jumpForce=jump, gravity=-gravity), height=height, radius=radius)


def godot_project(*, height=1.8, radius=0.4, speed=5, jump=6, gravity=18):
    return godot_scene(
        shape=f"radius = {radius}\nheight = {height}",
        saved=f"speed = {speed}\njump_height = {jump}",
        settings=f"[physics]\n3d/default_gravity={gravity}",
    )


def unreal_project(*, height=1.8, radius=0.4, speed=5, jump=6, gravity=18):
    write("Config/DefaultEngine.ini", f"[/Script/Engine.PhysicsSettings]\nDefaultGravityZ={-100 * gravity}\n")
    return unreal_class(
        "AHero",
        f"""GetCapsuleComponent()->InitCapsuleSize({100 * radius}, {50 * height});
        GetCharacterMovement()->MaxWalkSpeed = {100 * speed};
        GetCharacterMovement()->JumpZVelocity = {100 * jump};""",
    )


each_engine = pytest.mark.parametrize("make", [unity_project, godot_project, unreal_project])


def text_files():
    """Returns every file that the test has written so far."""
    return sorted(path for path in Path().rglob("*") if path.is_file())


@each_engine
@pytest.mark.parametrize("seed", range(6))
def test_any_character_comes_back_as_it_was_saved_whatever_the_encoding(make, seed):
    rng = random.Random(seed)
    ranges = {"height": (1.2, 2.5), "radius": (0.2, 0.5), "speed": (2, 12), "jump": (4, 9), "gravity": (9, 30)}
    true = {key: round(rng.uniform(*limits), 3) for key, limits in ranges.items()}
    make(**true)
    for path in text_files():
        text = path.read_text("utf-8").replace("\n", rng.choice(["\n", "\r\n"]))
        write(path, text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"])))
    true["run_speed"] = true.pop("speed")
    true["jump_velocity"] = true.pop("jump")

    assert_sure(imported("."), **true, jump_height=true["jump_velocity"] ** 2 / (2 * true["gravity"]))


@each_engine
@pytest.mark.sweep
def test_the_written_profile_is_the_same_as_the_linked_one(make):
    path = make()
    run("import", path, "--out", "mine.toml")
    written = gymgen.load_profile("mine.toml")
    linked = gymgen.load_profile(path)

    assert Path("mine.toml").read_text("utf-8") == run("import", path).stdout
    assert run(*BUILD, "mine.toml").exit_code == 0
    assert manifest_in("out")["profile"]["jump_height"] == pytest.approx(1)
    assert written.model_dump(exclude={"name"}) == linked.model_dump(exclude={"name"})


def test_out_never_overwrites():
    write("mine.toml", "mine")
    refused("import", metrics_asset(), "--out", "mine.toml")

    assert Path("mine.toml").read_text("utf-8") == "mine"


def test_a_missing_value_has_a_line_to_fill_in_and_stops_a_build():
    path = prefab()

    assert any("run_speed" in line and "MISSING" in line for line in run("import", path).stdout.split("\n"))
    assert "run_speed" in refused(*BUILD, path)


def test_an_asset_builds_directly():
    result = run(*BUILD, metrics_asset())

    assert (result.exit_code, manifest_in("out")["profile"]["jump_height"]) == (0, 1.2)
    assert "GUESSED" not in result.output


def test_a_build_names_each_guess_until_a_profile_corrects_it():
    path = godot_scene(WALKER.replace("* speed", "* speed * delta"), saved="speed = 300")
    write("mine.toml", f'extends = "{path}"\nrun_speed = 6')

    assert "run_speed = 5.0 is GUESSED" in run(*BUILD, path).stderr
    assert "GUESSED" not in run(*BUILD, "mine.toml").output
    assert [manifest_in("out")["profile"][key] for key in ("run_speed", "height")] == [6, 1.8]


@pytest.mark.slow
def test_watch_follows_the_script_behind_a_prefab_and_survives_a_bad_save():
    def save(path, text):
        """Replaces a file in one step, so that the watcher never sees half of it."""
        write("swap", text).replace(path)

    def wait_for_builds(count):
        deadline = time.monotonic() + 60
        while Path("log").read_text("utf-8").count("Waiting for a save") < count:
            assert time.monotonic() < deadline and process.poll() is None, Path("log").read_text("utf-8")
            time.sleep(0.05)

    script = asset("Legs.cs", LEGS)
    path = prefab(behaviour(speed=5))
    good = path.read_text("utf-8")
    write("mine.toml", f'extends = "{path.as_posix()}"')
    command = [sys.executable, "-m", "gymgen", *BUILD, "mine.toml", "--watch"]
    with Path("log").open("wb") as log, subprocess.Popen(command, stdout=log, stderr=log) as process:
        try:
            wait_for_builds(1)
            save(path, "")
            wait_for_builds(2)
            save(path, good.replace("speed: 5", "speed: 7"))
            wait_for_builds(3)
            assert manifest_in("out")["profile"]["run_speed"] == 7

            save(script, LEGS.replace("-18f", "-12f"))
            wait_for_builds(4)
            assert manifest_in("out")["profile"]["jump_height"] == pytest.approx(1.5)
        finally:
            process.kill()


@pytest.mark.parametrize(
    "suffix", [".asset", ".prefab", ".unity", ".cs", ".tscn", ".gd", ".cpp", ".h", ".uasset", ".txt"]
)
@pytest.mark.parametrize("data", [b"", b"nothing {[( here", random.Random(0).randbytes(2000)], ids=len)
def test_garbage_is_refused(suffix, data):
    refused("import", write(f"hero{suffix}", data))


@pytest.mark.parametrize(
    ("make", "file", "after"),
    [
        (unity_project, "Assets/Player.prefab", "m_Script: {fileID"),
        (unity_project, "Assets/Legs.cs", "velocity.y += grav"),
        (godot_project, "player.tscn", "shape = SubResource("),
        (unreal_project, "Source/Hero.cpp", "JumpZVelocity = 6"),
    ],
)
def test_a_file_that_is_cut_short_is_refused_by_name(make, file, after):
    path = make()
    write(file, "".join(Path(file).read_text("utf-8").partition(after)[:2]))

    assert file in refused("import", path)


@each_engine
@pytest.mark.slow
def test_no_damage_ends_in_a_traceback(make):
    rng = random.Random(1)
    path = make()
    scraps = ["", "0", "-", "1e999", "nan", "(", "}", '"', "\n", "\0", "[", ": ", "*a", "9" * 400]
    for file in text_files():
        good = file.read_text("utf-8")
        for _ in range(40):
            at = rng.randint(0, len(good))
            write(file, good[:at] + rng.choice(scraps) + good[at + rng.choice([0, 1, 5, len(good)]) :])
            assert run("import", path).exit_code in (0, 2)
        write(file, good)


def test_a_merge_conflict_is_refused_with_its_line():
    path = godot_scene(saved="<<<<<<< HEAD\nspeed = 5\n=======\nspeed = 6\n>>>>>>> other")

    assert "line 11" in refused("import", path)


@pytest.mark.slow
def test_a_script_may_be_as_large_as_the_limit_and_no_larger():
    script = WALKER + "#" * (project.LARGEST_SCRIPT_BYTES - len(WALKER))

    assert_sure(imported(godot_scene(script)), run_speed=4)
    assert "larger than the limit" in refused("import", godot_scene(script + "#"))


def test_an_asset_may_be_nested_as_deep_as_the_limit_and_no_deeper():
    def nested(depth):
        return metrics_asset(notes="[" * (depth - 2) + "]" * (depth - 2))

    assert_sure(imported(nested(DEEPEST_YAML)), height=1.7)
    assert "nested" in refused("import", nested(DEEPEST_YAML + 1))


def test_a_folder_may_hold_as_many_files_as_the_limit_and_no_more(monkeypatch):
    godot_project()
    monkeypatch.setattr(project, "MOST_FILES", len(text_files()))

    assert_sure(imported("."), run_speed=5)
    write("one_more.txt", "")
    assert "holds over" in refused("import", ".")


@pytest.mark.parametrize(("speed", "basis"), [(0.29, "guessed"), (0.3, "read"), (40, "read"), (40.1, "guessed")])
def test_an_unlikely_speed_is_a_guess(speed, basis):
    assert imported(unity_project(speed=speed))["run_speed"]["basis"] == basis
