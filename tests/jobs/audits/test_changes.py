"""What counts as a change since the accepted results, and which changes are for the worse."""

import itertools

import pytest

from gymgen.jobs.audits.changes import changes_since
from gymgen.jobs.audits.summary import FindingSummary, LevelSummary, PlaceSummary

EASIEST_FIRST = ["comfortable", "challenging", "uncertain", "impossible"]


def level(name="a.map", **fields):
    return LevelSummary(level=name, profile="hero", **fields)


def place(tier, name="Coin", x=0):
    return PlaceSummary(name=name, tier=tier, at=(x, 0, 0))


def trap(x=0, offset=0, mesh="Pit"):
    return FindingSummary(kind="trap", at=(x, 0, 0), message="A trap.", meshes=(mesh,), offset=(offset, 0, 0))


def verdicts(old, new, fail_on=()):
    """For each change, whether it is for the worse."""
    return [change.severity.is_worse for change in changes_since([old], [(new, fail_on)])]


@pytest.mark.parametrize(("easier", "harder"), list(itertools.combinations(EASIEST_FIRST, 2)))
def test_a_harder_goal_is_worse_and_so_is_an_easier_forbidden_place(easier, harder):
    assert verdicts(level(goals=[place(easier)]), level(goals=[place(harder)])) == [True]
    assert verdicts(level(goals=[place(harder)]), level(goals=[place(easier)])) == [False]
    assert verdicts(level(forbidden=[place(harder)]), level(forbidden=[place(easier)])) == [True]
    assert verdicts(level(forbidden=[place(easier)]), level(forbidden=[place(harder)])) == [False]


@pytest.mark.parametrize(("tier", "is_worse"), list(zip(EASIEST_FIRST, [False, False, True, True], strict=True)))
def test_a_new_goal_is_worse_only_if_it_is_not_sure(tier, is_worse):
    assert verdicts(level(), level(goals=[place(tier)])) == [is_worse]


@pytest.mark.parametrize("now", [place("impossible", x=50), place("impossible", "Gem")], ids=["moved", "renamed"])
def test_a_goal_that_was_only_moved_or_only_renamed_has_not_changed(now):
    assert verdicts(level(goals=[place("impossible")]), level(goals=[now])) == []


def test_a_namesake_that_is_added_first_does_not_take_anothers_place():
    now = [place("comfortable", x=9), place("impossible", "Coin (2)")]

    assert verdicts(level(goals=[place("impossible")]), level(goals=now)) == [False]


def test_losing_one_goal_is_listed_and_losing_the_last_or_the_start_is_worse():
    both = [place("comfortable"), place("comfortable", "Gem", 5)]

    assert verdicts(level(goals=both), level(goals=both[:1])) == [False]
    assert verdicts(level(goals=both[:1]), level()) == [True, False]
    assert verdicts(level(goals=both), level(has_start=False)) == [True]


@pytest.mark.parametrize(("fail_on", "is_worse"), [(["trap"], True), (["narrow"], False)])
def test_a_new_finding_is_worse_only_if_its_kind_fails(fail_on, is_worse):
    assert verdicts(level(), level(findings=[trap()]), fail_on) == [is_worse]


@pytest.mark.parametrize(
    ("now", "is_same"),
    [(trap(90), True), (trap(90, mesh="Well"), False), (trap(3.9, 3.9), True), (trap(4.1, 4.1), False)],
)
def test_a_finding_is_the_same_if_it_moved_with_its_mesh_or_by_under_four_bodies(now, is_same):
    assert verdicts(level(findings=[trap()]), level(findings=[now]), ["trap"]) == ([] if is_same else [True, False])


def test_new_and_removed_levels_are_listed_after_what_is_broken_and_an_unread_one_is_not():
    accepted = [level("gone.map"), level("unread.map"), level(goals=[place("comfortable")])]
    now = [(level(goals=[place("challenging")]), ()), (level("new.map", goals=[place("impossible")]), ())]
    changes = changes_since(accepted, now, unread=["unread.map"])

    assert [(each.level.level, each.severity.is_worse) for each in changes] == [
        ("new.map", True),
        ("a.map", True),
        ("new.map", False),
        ("gone.map", False),
    ]
