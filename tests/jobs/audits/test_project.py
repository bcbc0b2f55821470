"""`gymgen audit` on a whole project, from its file to its exit code."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from scenes import block, ground, marker, scene_file, tunnel
from support import refused, run, run_json

from gymgen.files.output.watch import Watcher

ACCEPTED = Path("gymgen-accepted.json")


@pytest.fixture(autouse=True)
def _on_one_core(monkeypatch):
    """Worker processes take seconds to start."""
    monkeypatch.setattr(os, "cpu_count", lambda: 1)


def level(name="a", *, gap_m=1, goal="Coin"):
    floors = [ground("Near", (-3, 0)), ground("Far", (gap_m, gap_m + 2))]
    return scene_file([*floors, marker("spawn", -2, 0, 0), marker(goal, gap_m + 1, 0, 0)], f"levels/{name}.gymscene")


def project(*lines, to='["Coin*"]'):
    Path("player.toml").write_text('extends = "hero"', "utf-8")
    text = "\n".join(["[[audit]]", 'levels = "levels/*.gymscene"', 'profile = "player.toml"', f"to = {to}", *lines])
    Path("gymgen.toml").write_text(text, "utf-8")


def outcome(*options):
    result = run("audit", *options)
    return result.exit_code, result.stdout.splitlines()[0]


def test_a_broken_level_fails_until_it_is_accepted_and_again_only_when_it_gets_worse():
    project()
    level(gap_m=12)
    assert outcome() == (1, "What is broken")
    assert outcome("--accept")[0] == 0
    assert outcome() == (0, "Nothing has changed.")

    level(gap_m=1)
    assert outcome("--accept") == (0, "Nothing got worse.")

    level(gap_m=12)
    worse = run("audit")
    assert worse.exit_code == 1
    assert worse.stdout.startswith(
        "What got worse\n  levels/a.gymscene, at 13,0,0: Coin was comfortable, and is now imp"
    )


def stepping_stone(*, x=4, coins=("Coin",), coin_y=0, crate_x=-3):
    """The hero needs the stone, since the banks are 9 m apart."""
    floors = [ground("Near", (-3, 0)), ground("Stone", (x, x + 1.5)), ground("Far", (9, 11))]
    crate = block("Crate", (crate_x, crate_x + 0.3), (0, 3), (1.2, 1.5))
    goals = [marker(name, 10, coin_y, 0) for name in coins]
    scene_file([*floors, crate, marker("spawn", -2, 0, 0), *goals], "levels/a.gymscene")


@pytest.mark.parametrize(
    ("edit", "profile", "cause"),
    [
        ({"x": 40, "crate_x": -1}, "", "On its old route, Stone has been moved, resized or removed. The gap"),
        ({"coin_y": 20}, "", "The goal has been moved. It is 20 m above Far"),
        (
            {"x": 40},
            'unit = "cm"\nheight = "1.7 m"',
            "On its old route, Stone has been moved, resized or removed. The gap",
        ),
        ({}, "jump_height = 0", "The character has changed: its highest sure ledge was 1.13 m and is "),
    ],
)
@pytest.mark.sweep
def test_a_goal_that_got_worse_names_the_edit_behind_it_and_no_other(edit, profile, cause):
    project()
    stepping_stone()
    run("audit", "--accept")
    stepping_stone(**edit)
    Path("player.toml").write_text(f'extends = "hero"\n{profile}', "utf-8")

    assert re.search(rf"and is now \w+\. {cause}", run("audit").stdout)
    assert "Crate" not in ACCEPTED.read_text("utf-8")


@pytest.mark.slow
def test_a_pickup_that_was_moved_out_of_reach_is_named_and_the_character_is_not():
    def with_pickup_at(y):
        floors = [ground("Near", (-12, 0)), ground("Far", (9, 12))]
        places = [marker("spawn", -11, 0, 0), marker("gives_dash", -10, y, 0), marker("Coin", 11, 0, 0)]
        scene_file([*floors, *places], "levels/a.gymscene")

    project('set = { "dash.speed" = 25, "dash.time" = 0.3 }')
    with_pickup_at(0)
    run("audit", "--accept")
    with_pickup_at(20)
    said = run("audit").stdout

    assert "On its old route, gives_dash has been moved" in said and "The character has" not in said


def test_goals_that_broke_alike_share_a_line_and_json_lists_each():
    coins = ("Coin1", "Coin2", "Coin3")
    project()
    stepping_stone(coins=coins)
    run("audit", "--accept")
    stepping_stone(coins=coins, x=40)
    lines = run("audit").stdout.splitlines()

    assert "Coin1 was" in lines[1] and lines[2] == "    The same goes for Coin2, Coin3."
    assert sum(change["worse"] for change in json.loads(run("audit", "--json").stdout)["changes"]) == 3


@pytest.mark.slow
def test_a_level_is_audited_again_only_if_it_its_profile_or_its_options_changed():
    def was_skipped():
        return "kept their last results" in run("audit").stdout

    project()
    level(gap_m=2)
    assert [was_skipped(), was_skipped()] == [False, True]

    project('ignore = "Far"')
    assert [was_skipped(), was_skipped()] == [False, True]

    Path("output/audits/levels_a/last-result.json").write_text("{", "utf-8")
    assert not was_skipped()


@pytest.mark.slow
def test_a_weaker_character_breaks_a_level_that_was_not_edited_and_json_says_so():
    project()
    level(gap_m=2)
    run("audit", "--accept")
    assert run_json("audit") == {"changes": [], "levels": json.loads(ACCEPTED.read_text("utf-8"))["levels"]}

    Path("player.toml").write_text('extends = "hero"\nrun_speed = 2.5\nsprint_speed = 4', "utf-8")
    (change,) = (each for each in run_json("audit")["changes"] if each["worse"])
    assert change.pop("message").startswith("Coin was comfortable, and is now challenging.")
    assert change == {"level": "levels/a.gymscene", "profile": "player.toml", "worse": True, "at": [3, 0, 0]}


@pytest.mark.slow
def test_a_trap_fails_only_if_the_table_or_the_command_says_so():
    pit = [*tunnel((-4, 4), 8), block("Edge", (-4, 0), (0, 4)), marker("spawn", -2, 4, 0), marker("Coin", -3, 4, 0)]
    scene_file(pit, "levels/pit.gymscene")
    project()
    assert [outcome()[0], outcome("--fail-on", "trap")[0]] == [0, 1]

    project('fail_on = ["trap"]')
    assert outcome()[0] == 1


@pytest.mark.slow
def test_a_name_need_not_be_in_every_level_but_must_be_in_one():
    level("a")
    level("b", goal="Flag")
    project(to='["Coin", "Flag"]')
    assert outcome() == (0, "Nothing is broken.")
    assert [goal["name"] for goal in run_json("audit", "levels/b.gymscene")["goals"]] == ["Flag"]
    assert "'Flagg'" in refused("audit", "levels/b.gymscene", "--to", "Flagg")

    project(to='["Coin", "Gem"]')
    assert "nothing in any of its levels is called 'Gem'" in refused("audit")


def test_a_deadly_name_that_is_not_in_the_only_level_is_a_mistake():
    project('deadly = "Lava*"')
    level()

    assert "'Lava*'" in refused("audit")


@pytest.mark.parametrize("cores", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_a_damaged_level_does_not_stop_the_others_and_nothing_is_accepted(cores, monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: cores)
    project()
    level("a").write_text("{", "utf-8")
    level("b", gap_m=12)
    level("c")
    result = run("audit", "--accept", "--json")
    tiers = {each["level"]: each["goals"][0]["tier"] for each in json.loads(result.stdout)["levels"]}

    assert tiers == {"levels/b.gymscene": "impossible", "levels/c.gymscene": "comfortable"}
    assert result.exit_code == 2 and "a.gymscene: this file is damaged" in result.stderr
    assert not ACCEPTED.exists()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "damaged"),
        ('{"version": 1, "levels": [{"level": "a"}]}', "levels.0.profile"),
        ('{\n<<<<<<< HEAD\n"version": 1', "merge conflict"),
        ('{"version": 2, "levels": {}}', "newer gymgen"),
    ],
)
def test_a_damaged_accepted_file_is_refused_and_left_alone(text, said):
    project()
    level()
    ACCEPTED.write_text(text, "utf-8")

    assert said in refused("audit", "--accept")
    assert ACCEPTED.read_text("utf-8") == text


def test_a_hostile_name_stays_on_its_line():
    project()
    level(gap_m=12, goal="Coin\x07\nforged")
    output = run("audit").output

    assert "Coin  forged is impossible" in output
    assert "\x07" not in output


def test_with_no_project_the_refusal_says_how_to_start_one():
    assert "[[audit]]" in refused("audit")
    assert "--profile" in refused("audit", level())


@pytest.mark.slow
def test_watch_follows_a_level_the_profile_and_a_new_level_and_outlives_a_mistake():
    project()
    level()
    command = [sys.executable, "-m", "gymgen", "audit", "--watch"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as watcher:

        def next_run():
            return "".join(iter(lambda: "" if "Waiting" in (line := watcher.stdout.readline()) else line, ""))

        try:
            assert "Nothing is broken" in next_run()
            level("../draft", gap_m=12).replace("levels/a.gymscene")
            assert "Coin is impossible" in next_run()
            level("../draft").replace("levels/b.gymscene")
            assert "levels/b.gymscene" in next_run()
            Path("draft").write_text("hieght = 2", "utf-8")
            Path("draft").replace("player.toml")
            assert "hieght" in next_run()
            assert watcher.poll() is None
        finally:
            watcher.kill()


def test_accepting_is_not_offered_as_the_cure_for_a_broken_level():
    project()
    level(gap_m=12)

    assert run("audit").stdout.splitlines()[-1].startswith("Mend the level or the character. Only if")


def test_a_level_with_no_goal_is_not_called_sound():
    project(to="[]")
    level("a")
    assert outcome() == (0, "No route was checked in levels/a.gymscene, for want of a start or a goal.")

    level("b", goal="goal")
    assert outcome() == (0, "Nothing is broken in the levels that have goals.")


def test_a_goal_that_is_no_longer_named_is_not_said_to_have_gone():
    project(to='["Coin", "Far"]')
    level()
    run("audit", "--accept")
    project(to='["Far"]')

    assert "Coin is no longer a goal" in run("audit").stdout


@pytest.mark.parametrize("named", [(), ("levels/a.gymscene",)], ids=["project", "level"])
def test_a_mistake_is_blamed_on_the_table_or_on_the_flag_that_made_it(named):
    project('from = "Nowhere"', 'set = ["run_speed=5"]')
    level()

    assert "gymgen.toml, audit 1, from: in " in refused("audit", *named)
    assert "--from: in " in refused("audit", *named, "--from", "Elsewhere")
    assert refused("audit", *named, "--set", "hieght=2").startswith("--set")
    assert refused("audit", *named, "--without", "wings").startswith("--without")


def test_a_mistake_in_a_typed_setting_is_not_blamed_on_a_projects_build():
    Path("gymgen.toml").write_text('[[build]]\nprofile = "hero"\nset = ["run_speed=5"]', "utf-8")

    assert refused("build", "--set", "hieght=2").startswith("--set")


def test_a_pattern_that_takes_in_a_prop_is_told_to_narrow_and_names_no_flag():
    project()
    level()
    scene_file([block("Coin", (0, 1), (0, 1))], "levels/coin.gymscene")
    result = run("audit")

    assert result.exit_code == 2
    assert "gymgen.toml, audit 1, to: in levels/coin.gymscene, a goal needs a start" in result.stderr
    assert "narrow the pattern" in result.stderr and "(--" not in result.stderr.partition("gymgen.toml")[2]


def test_a_folder_or_a_godot_address_is_refused_with_what_to_give_instead():
    level()

    assert "this is a folder" in refused("audit", "levels", "--profile", "hero")
    assert "that is levels/a.tscn" in refused("audit", "res://levels/a.tscn", "--profile", "hero")


def test_watching_a_missing_level_does_not_take_it_or_its_namesake_for_a_stand_in():
    Path("a.toml").touch()
    watcher = Watcher(lambda: ([Path("a.gymscene"), Path("a.toml")], True))
    next(watcher.saves())

    watcher.refuse_stand_ins()


def test_a_level_that_loses_what_the_table_names_is_a_mistake_and_not_a_change():
    project()
    level()
    run("audit", "--accept")

    level(goal="Gem")
    assert run("audit").exit_code == 2

    scene_file([ground("Near", (-3, 0)), marker("Coin", -1, 0, 0)], "levels/a.gymscene")
    assert run("audit").exit_code == 2
