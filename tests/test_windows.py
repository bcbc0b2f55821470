"""Windows' own CPython, under Wine: the mission's command, equal bytes, and the tests that touch the disk."""

import subprocess
import sys

import pytest
from support import ROOT, contents, run, tool

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="platform: Wine is for testing Windows from Linux"),
]


def on_windows(*arguments, cwd=None):
    done = subprocess.run([tool("windows/python", "Windows' Python"), *arguments], cwd=cwd, capture_output=True)
    assert done.returncode == 0, done.stdout.decode(errors="replace")
    return done.stdout.decode(errors="replace")


def test_the_main_job_runs_and_verifies(hero_folder):
    launcher = "import subprocess, sys; sys.exit(subprocess.call([sys.prefix + '/Scripts/gymgen.exe', *sys.argv[1:]]))"

    assert r"output\hero" in on_windows("-c", launcher, "build", "--profile", "hero", "--grid", "0.25m")
    assert "labels hold" in on_windows("-c", launcher, "verify", r"output\hero")
    assert contents("output/hero")["gym.glb"] == (hero_folder / "gym.glb").read_bytes()


@pytest.mark.parametrize(
    "choice",
    [
        "--format=gltf",
        "--format=obj",
        "--format=map",
        "--engine=unity",
        "--engine=unreal",
        "--engine=godot",
        "--engine=blender",
    ],
)
def test_windows_writes_the_same_bytes(choice):
    build = ("build", "--profile", "ut2003", "--with", "hero", choice)
    on_windows("-m", "gymgen", *build, "--out", r"windows\Assets\Gym")
    run(*build, "--out", "linux/Assets/Gym")

    assert contents("windows") == contents("linux")


@pytest.mark.parametrize("tests", ["tests/files/output", "tests/character/profile"])
def test_the_tests_of_writing_locking_and_profiles_pass(tests):
    options = ("-q", "-n", "0", "-p", "no:cacheprovider", "-m", "slow or not slow")

    assert " passed" in on_windows("-m", "pytest", *options, tests, cwd=ROOT)
