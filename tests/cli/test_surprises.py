"""Each of these succeeds, with a warning whose way back works."""

import re
import shlex

import pytest
from support import contents, manifest_in, run

BUILD = ("build", "--out", "out")


@pytest.mark.parametrize("then", [(), ("--engine", "blender")], ids=["none", "another"])
@pytest.mark.slow
def test_building_over_a_pack_names_its_engine(then):
    run(*BUILD, "--profile", "hero", "--engine", "unity")
    pack = contents("out")
    result = run(*BUILD, "--profile", "hero", *then)

    assert result.exit_code == 0 and "again with --engine unity" in result.stderr
    run(*BUILD, "--profile", "hero", "--engine", "unity")
    assert pack.items() <= contents("out").items()


def test_another_profile_in_a_folder_names_the_first_and_a_retune_is_silent():
    def build(*arguments):
        return run(*BUILD, "--format", "glb", "--profile", *arguments).stderr

    build("hero")

    assert "warning" not in build("hero", "--set", "run_speed=6")
    assert "again with --profile hero" in build("kid")


def test_a_repeated_profile_takes_the_last_and_points_to_with():
    result = run(*BUILD, "--format", "glb", "--profile", "hero", "-p", "kid")

    assert manifest_in("out")["profile"]["name"] == "kid"
    assert "--profile hero --with kid" in result.stderr
    assert not run("metrics", "-p", "hero", "-p", "hero").stderr
    assert "once for each" in run("convert", "1uu", "m", "-p", "hero", "-p", "quake").stderr


def test_a_piece_over_one_of_other_proportions_names_the_earlier_sizes():
    piece = ("piece", "ramp", "--profile", "hero", "--out", "out")
    run(*piece, "--size", "rise=1", "--size", "angle=20")
    first = contents("out")
    way_back = re.search(r"again with (.*?)\. To have", run(*piece, "--size", "rise=2").stderr)[1]
    run(*piece, *shlex.split(way_back))

    assert contents("out") == first
    assert not run(*piece, "--size", "rise=100cm", "--size", "angle=20").stderr
