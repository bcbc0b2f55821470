import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from support import ROOT, SHIPPED, refused, run

import gymgen


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["256ut", "cm"], 487.68),
        (["1", "ft", "to", "ut"], 16),
        (["-9.8m/s^2", "cm/s^2"], -980),
        (["16384uru", "deg"], 90),
        (["3frame", "ms"], 50),
        (["16uu", "ft", "--profile", "quake"], 1),
    ],
)
def test_convert_prints_the_number_first(words, expected):
    assert float(run("convert", *words).stdout.split()[0]) == pytest.approx(expected)


@pytest.mark.parametrize("words", [["1m", "s"], ["1", "m"], ["1m"], ["1m", "furlong"]])
def test_convert_refuses_what_makes_no_sense(words):
    assert refused("convert", *words).startswith("convert: ")


def test_profiles_lists_shipped_local_and_broken_ones():
    run("init", "mine")
    Path("kits/broken.toml").write_text("height = ", "utf-8")
    output = run("profiles").stdout

    assert all(name in output for name in (*SHIPPED, "mine", "cannot be used"))


def test_help_loads_no_heavy_library():
    code = "import sys; from gymgen.cli import main; main(['--help'], standalone_mode=False); print(*sys.modules)"
    words = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()

    assert "build" in words
    assert not {"numpy", "pydantic", "shapely", "pygltflib", "trimesh"} & set(words)


def test_a_name_prints_on_a_console_without_unicode():
    command = [sys.executable, "-m", "gymgen", "metrics", "--profile", "hero", "--set", "name=\u52c7\u8005"]
    result = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"})

    assert result.returncode == 0 and b"gap_sure" in result.stdout


def test_the_python_api_loads_measures_builds_and_writes():
    hero = gymgen.load_profile("hero", {"grid": "0.5m"})
    paths = gymgen.write(gymgen.build(hero), "out", formats=["obj"])

    assert gymgen.get_metrics(hero)["door_width"].value == 1
    assert Path("out/gym.obj") in paths and all(path.is_file() for path in paths)
    assert all(getattr(gymgen, name) for name in gymgen.__all__)
    with pytest.raises(gymgen.GymgenError, match="choose from"):
        gymgen.write(gymgen.build(hero), "out", formats=["fbx"])


@pytest.mark.slow
def test_the_wheel_builds_a_gym_away_from_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall("site")
    code = "import gymgen; gymgen.write(gymgen.build(gymgen.load_profile('kid')), 'out'); print(gymgen.__file__)"
    result = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": "site"}, capture_output=True, text=True
    )

    assert str(Path("site", "gymgen")) in result.stdout, result.stderr
    assert Path("out/gym.glb").exists()
