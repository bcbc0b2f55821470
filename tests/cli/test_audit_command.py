"""The rules of a game as options of `gymgen audit`, and its exit code."""

import json
from pathlib import Path

import pytest
from levels import box, floor, level_file, slab, walls_round
from support import refused, run

HERO = ("--profile", "hero")
YARD = {"Yard": slab((-4, 0)), "spawn": (-3, 0, 0)}
PIT = {
    "Yard": floor((-4, 0), zs=(-2, 2)),
    "Pit": slab((0, 2), -4),
    "Walls": walls_round((-4, 2), (-5, 4), (-2, 2)),
    "spawn": (-3, 0, 0),
    "goal": (-1, 0, 0),
}


def audit(level, *arguments):
    return run("audit", level_file(level), *HERO, *arguments)


@pytest.mark.parametrize(
    ("gap_m", "tier", "code"), [(2, "comfortable", 1), (7.5, "uncertain", 1), (7.8, "impossible", 0)]
)
@pytest.mark.sweep
def test_a_forbidden_place_fails_the_audit_unless_it_is_impossible(gap_m, tier, code):
    result = audit(YARD | {"Vault": slab((gap_m, gap_m + 3))}, f"--forbid={gap_m + 2},0,0", "--json")

    report = json.loads(result.stdout)
    assert (result.exit_code, report["goals"], [each["tier"] for each in report["forbidden"]]) == (code, [], [tier])


def test_a_forbidden_place_that_is_open_comes_first_with_the_way_there():
    result = audit(YARD | {"Vault": slab((2, 5)), "forbid_vault": (4, 0, 0), "goal": (-1, 0, 0)})

    first, second, *_ = result.stdout.strip().splitlines()
    assert result.exit_code == 1
    assert "forbid_vault" in first and "2 m gap" in second


def test_a_forbidden_place_that_the_second_start_walks_to_fails_the_audit():
    level = YARD | {"Island": slab((12, 17)), "spawn_blue": (13, 0, 0), "forbid_vault": (16, 0, 0)}

    assert audit(level).exit_code == 1


@pytest.mark.parametrize(
    ("arguments", "code"),
    [(["--fail-on=trap"], 1), ([], 0), (["--fail-on=narrow"], 0), (["--fail-on=narrow", "--fail-on=one_way"], 1)],
)
@pytest.mark.sweep
def test_a_finding_fails_the_audit_only_if_its_kind_is_named(arguments, code):
    assert audit(PIT, *arguments).exit_code == code


def test_a_pit_is_printed_as_a_trap_and_not_again_as_a_drop():
    assert len([line for line in audit(PIT).stdout.splitlines() if "Pit" in line]) == 1


def test_the_json_has_each_goals_needs_and_its_time_from_each_start():
    level = {"Hall": slab((-1, 12)), "Lintel": box((8, 9), (1.5, 9), (-9, 9)), "Flag": (11, 0, 0)}
    level |= {"Red": (0, 0, 0), "Rose": (5.5, 0, 0), "Boots": (6, 0, 0)}

    (goal,) = json.loads(audit(level, "--from=R*", "--to=Flag", "--gives=crouch=Boots", "--json").stdout)["goals"]

    assert (goal["needs"], goal["time"]) == (["crouch"], pytest.approx(2, abs=0.1))
    assert goal["times"] == [{"from": "Red", "time": goal["time"]}, {"from": "Rose", "time": pytest.approx(1, abs=0.1)}]


def test_a_level_with_nothing_wrong_gets_a_few_lines_however_many_goals_it_has():
    coins = {f"Coin{i}": (-3 + i / 10, 1, 0) for i in range(20)}

    result = audit(YARD | coins, "--to=Coin*")

    assert result.exit_code == 0 and "warning" not in result.stderr.lower()
    assert len(result.stdout.splitlines()) <= 6


@pytest.mark.parametrize(
    ("argument", "words"),
    [
        ("--fail-on=trapp", ["--fail-on", "'trap'"]),
        ("--gives=dash", ["--gives", "no place"]),
        ("--gives=dsh=0,0,0", ["--gives", "'dsh'", "dash"]),
        ("--gives=crouch=Boots", ["--gives", "'Boots'"]),
        ("--forbid=Yrad", ["--forbid", "'Yrad'", "yard"]),
        ("--deadly=*", ["--from", "deadly"]),
    ],
)
def test_a_mistaken_rule_is_refused_by_its_flag_and_writes_nothing(argument, words):
    message = refused("audit", level_file(YARD), *HERO, argument)

    assert [word for word in words if word not in message] == []
    assert not Path("output").exists()


def test_a_start_on_lava_is_refused_with_one_that_works():
    level = level_file(YARD | {"deadly": slab((0, 4))})

    offered = refused("audit", level, *HERO, "--from=3,0,0").partition("nearest is ")[2].split()[0].rstrip(".")

    assert run("audit", level, *HERO, f"--from={offered}").exit_code == 0


def test_a_start_in_the_middle_of_a_block_is_refused_as_that():
    assert "inside a solid" in refused("audit", level_file({"Block": floor((-4, 4))}), *HERO, "--from=0,-6,0")
