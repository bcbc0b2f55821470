"""Routes that share their legs are listed once."""

import re

from levels import level_file, slab
from support import run

# A sure gap of 3.5 m, and then an uncertain one of 6.5 m.
CHAIN = {"Near": slab((-4, 0)), "Mid": slab((3.5, 8)), "Far": slab((14.5, 19)), "spawn": (-3, 0, 0)}


def numbered_moves(level):
    printed = run("audit", level_file(level), "-p", "hero").stdout
    return printed, re.findall(r"^ +(\d+)\. +(?:comfortable|challenging|uncertain) +a ([\d.]+) m gap", printed, re.M)


def test_two_goals_at_the_end_of_one_route_have_it_listed_once():
    printed, moves = numbered_moves(CHAIN | {"goal_key": (17, 0, 1), "goal_door": (17, 0, -1)})

    assert "goal_key" in printed and "goal_door" in printed
    assert moves == [("1", "3.5"), ("2", "6.5")]


def test_a_route_that_goes_on_from_another_lists_only_its_own_moves():
    printed, moves = numbered_moves(CHAIN | {"goal_key": (17, 0, 0), "End": slab((21, 24)), "forbid_end": (23, 0, 0)})

    assert moves == [("1", "3.5"), ("2", "6.5"), ("3", "2")]
    assert "goal_key" in printed.partition("forbid_end")[2]
