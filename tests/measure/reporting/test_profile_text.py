"""The profile that `measure` writes."""

import tomllib
from pathlib import Path

from measuring import flat, plain_play, stated
from recordings import PLAIN, one_after_another, saved, scripted
from support import refused, run, run_json

import gymgen


def test_the_profile_builds_and_counts_the_samples_behind_each_value():
    assert run("measure", saved(plain_play()), "--out", "kits/mine.toml").exit_code == 0
    text = Path("kits/mine.toml").read_text("utf-8")
    profile = gymgen.load_profile("mine")

    assert (profile.height, profile.run_speed, profile.jump_velocity) == (1.8, 5.2, 8)
    assert all("from" in line for line in text.splitlines() if line[:1].isalpha())
    assert "MISSING: if it has any" in text
    assert run("build", "--profile", "mine").exit_code == 0
    assert "already" in refused("measure", "play.csv", "--out", "kits/mine.toml")


def test_stdout_is_the_profile_alone():
    assert tomllib.loads(run("measure", saved(plain_play()), "--profile", stated()).stdout)["run_speed"] == 5.2


def test_the_rest_comes_from_the_profile_in_its_own_unit_and_disagreements_are_listed():
    in_cm = {"height": 180, "radius": 30, "run_speed": 600, "sprint_speed": 790, "jump_velocity": 800, "gravity": 2200}
    old = stated("old/stated.toml", unit="cm", coyote_time=0.1, crouch_height=100, **in_cm)

    result = run("measure", saved(plain_play()), "--profile", old, "--out", "new/mine.toml")
    profile = gymgen.load_profile("new/mine.toml")

    assert (profile.unit, profile.run_speed, profile.coyote_time, profile.crouch_height) == ("cm", 5.2, 0.1, 1)
    assert ["run_speed", "600", "520"] in [line.split() for line in result.stdout.splitlines()]
    assert [each["key"] for each in run_json("measure", "play.csv", "-p", old)["disagreements"]] == ["run_speed"]


def test_what_the_values_do_not_explain_goes_into_unmodelled():
    pad = scripted(PLAIN | {"jump_velocity": 15}, flat, (0, 0, 0), lambda _, t: ((3, 0), {"jump": t > 1}), seconds=4)

    result = run("measure", saved(one_after_another([plain_play(), pad])), "--out", "mine.toml")

    assert gymgen.load_profile("mine.toml").unmodelled == ("launch",)
    assert gymgen.load_profile("mine.toml").jump_velocity == 8 and "a jump pad?" in result.stderr


def test_a_stated_value_that_could_not_stand_beside_the_measured_ones_is_undone():
    old = stated(controller="godot", step_height=0)

    run("measure", saved(plain_play(), preamble=("# step_height = 0.3",)), "--profile", old, "--out", "mine.toml")
    profile = gymgen.load_profile("mine.toml")

    assert (profile.step_height, profile.controller) == (0.3, "any")
