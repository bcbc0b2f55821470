"""A bare `gymgen build`, and `gymgen.toml`."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import contents, manifest_in, refused, run

PROJECT = """
[[build]]
profile = "kits/player.toml"
out = 'Art\\Gym'
format = "glb"
with = ["kid"]
set = { jump_height = 1.5, kit.module = "6 m" }

[[build]]
profile = "godot"
engine = "godot"
grid = "0.5m"
"""
ONE = '[[build]]\nprofile = "hero"\nformat = "glb"\n'


def saved(text=PROJECT):
    Path("kits").mkdir(exist_ok=True)
    Path("kits/player.toml").write_text('extends = "hero"', "utf-8")
    Path("gymgen.toml").write_text(text, "utf-8")


@pytest.mark.slow
def test_a_bare_build_from_any_folder_below_is_each_build_by_its_options(tmp_path):
    saved()
    Path("deep/down").mkdir(parents=True)
    os.chdir("deep/down")
    stale, built, fresh = run("build", "--check"), run("build"), run("build", "--check")
    os.chdir(tmp_path)
    options = ("--format", "glb", "--with", "kid", "--set", "jump_height=1.5", "--set", "kit.module=6")
    run("build", "--profile", "player", "--out", "by_hand", *options)

    assert [stale.exit_code, built.exit_code, fresh.exit_code] == [1, 0, 0]
    assert contents("Art/Gym") == contents("by_hand") and contents("deep") == {}
    assert manifest_in("output/godot-godot")["grid"]["size"] == 0.5


@pytest.mark.slow
def test_check_fails_if_any_one_build_is_stale():
    saved()
    run("build")
    Path("kits/player.toml").write_text('extends = "heavy"', "utf-8")
    result = run("build", "--check")

    assert result.exit_code == 1 and "Gym is out of date" in result.stdout and "godot is up to date" in result.stdout


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "from 1 to 64 builds"),
        (ONE * 65, "from 1 to 64 builds"),
        ('profile = "hero"', "is not inside a [[build]]"),
        (ONE + '[[build]]\nout = "x"', "build 2: 'profile' is missing"),
        (ONE + 'engin = "unity"', "did you mean 'engine'?"),
        (ONE + 'engine = "unreall"', "did you mean 'unreal'?"),
        (ONE + 'engine = "unity"', "gymgen.toml, build 1, formats"),
        (ONE + "out = 3", "not a name or a path"),
        (ONE + 'out = "C:\\Users\\me"', "forward slashes"),
        (ONE + 'grid = "fine"', "gymgen.toml, build 1, grid"),
        (ONE + "set = { hieght = 2 }", "did you mean 'height'?"),
        (ONE + '[[build]]\nprofile = "nobody"', "build 2, profile: there is no profile called 'nobody'"),
        (ONE + ONE + 'out = "Output/hero"', "another build also writes"),
    ],
    ids=range(13),
)
def test_a_mistake_in_any_build_is_named_and_none_is_written(text, said):
    saved(text)

    assert said in refused("build")
    assert not Path("output").exists()


def test_options_for_one_build_need_a_profile_and_settings_reach_every_build():
    assert "no gymgen.toml" in refused("build")
    saved()
    assert "name a profile" in refused("build", "--engine", "unity")
    run("build", "--set", "height=2")
    assert manifest_in("Art/Gym")["profile"]["height"] == manifest_in("output/godot-godot")["profile"]["height"] == 2


def test_init_starts_a_project_on_request_and_never_rewrites_one():
    assert "--project" in run("init", "first").stdout and not Path("gymgen.toml").exists()
    run("init", "second", "--project")
    project = Path("gymgen.toml").read_bytes()

    assert 'profile = "kits/third.toml"' in run("init", "third", "--project").stdout
    assert Path("gymgen.toml").read_bytes() == project
    assert run("build").exit_code == 0 and manifest_in("output/second")["profile"]["name"] == "second"


@pytest.mark.slow
def test_watch_follows_the_project_file_and_a_profile_that_it_gains():
    saved(ONE)
    command = [sys.executable, "-m", "gymgen", "build", "--watch"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as watcher:

        def after_saving(path, text):
            Path("new").write_text(text, "utf-8")
            Path("new").replace(path)
            next(line for line in watcher.stderr if "Waiting" in line)

        try:
            next(line for line in watcher.stderr if "Waiting" in line)
            after_saving("gymgen.toml", "[[build")
            after_saving("gymgen.toml", ONE + ONE.replace("hero", "player"))
            after_saving("kits/player.toml", 'extends = "hero"\nheight = 2')
        finally:
            watcher.kill()

    assert manifest_in("output/player")["profile"]["height"] == 2
