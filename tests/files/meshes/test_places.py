"""Places by name: what a pattern finds, what it is refused for, and how many there may be."""

from pathlib import Path

import pytest
from levels import box, gltf, level_file, reported, slab, tiers_of, write_glb, write_obj
from support import profile

import gymgen
from gymgen import GymgenError
from gymgen.files.meshes.places import MOST_PLACES, MOST_STARTS
from gymgen.jobs.mesh import MeshRequest

YARD = {"Yard": slab((-4, 4)), "spawn": (-3, 0, 0)}
COINS = {"Coin.001": (0, 1, 0), "coin.002": (1, 1, 0), "Coin[3]": (2, 1, 0), "Bitcoin": (3, 1, 0)}


def landmarks(level, **request):
    path = level if isinstance(level, Path) else level_file(level)
    return MeshRequest(**request).scene(path, profile("hero")).landmarks


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("COIN*", ["Coin.001", "coin.002", "Coin[3]"]),
        ("*coin", ["Bitcoin"]),
        ("Coin.00?", ["Coin.001", "coin.002"]),
        ("Coin[3]", ["Coin[3]"]),
        ("Coin.00[2-9]", ["coin.002"]),
    ],
)
def test_a_pattern_matches_whole_names_in_any_case(pattern, names):
    goals = landmarks(YARD | COINS, goals=(pattern,)).goals

    assert {goal.name: tuple(goal.at_m) for goal in goals} == {name: COINS[name] for name in names}


def test_typed_goals_replace_the_files_own_and_typed_forbidden_places_add_to_them():
    level = YARD | COINS | {"goal": (0, 0, 1), "forbid_loft": (0, 9, 0)}

    found = landmarks(level, goals=("Bitcoin",), forbid=("Coin.001",))

    assert [goal.name for goal in found.goals] == ["Bitcoin"]
    assert {place.name for place in found.forbidden} == {"Coin.001", "forbid_loft"}


def test_a_node_that_two_patterns_match_is_one_goal():
    assert len(landmarks(YARD | COINS, goals=("Coin.*", "*.001")).goals) == 2


def test_nodes_that_share_a_name_are_told_apart_and_their_group_is_no_goal():
    coins = [{"name": "Coin", "translation": [x, 1, 0]} for x in (0, 1)]
    path = write_glb("level.glb", *gltf([{"mesh": YARD["Yard"]}, {"name": "Coins", "children": coins}]))

    goals = landmarks(path, start="0,0,0", goals=("Coin*",)).goals

    assert [goal.at_m[0] for goal in goals] == [0, 1]
    assert len({goal.name for goal in goals}) == 2


def test_a_named_place_is_in_the_files_unit_and_axes():
    level = {"Yard": box((-400, 400), (-200, 200), (-50, 0)), "Door": (100, 200, 300)}

    (start,) = landmarks(level, start="Door", unit="cm", up="z").starts

    assert start.at_m == pytest.approx([1, 3, -2])


def test_the_objects_of_an_obj_are_a_start_a_goal_and_the_ends_of_a_link():
    level = write_obj("level.obj", {"Dock": slab((-3, 0)), "Isle": slab((12, 15))})
    places = {"start": "Dock", "goals": ["Isle"]}

    assert tiers_of(gymgen.audit(level, profile("hero"), **places)) == ["impossible"]
    assert tiers_of(gymgen.audit(level, profile("hero"), **places, links=[("Dock", "Isle")])) == ["comfortable"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"start": "Spwan"}, r"(?s)^start: 'Spwan'.*'spawn'"),
        ({"goals": ["Gem*"]}, r"^goals: 'Gem\*'"),
        ({"forbid": ["1,2"]}, r"(?s)^forbid: .*three numbers"),
        ({"gives": {"crouch": "Boots"}}, "^gives: 'Boots'"),
        ({"links": [("Coin.*", "Bitcoin")]}, "^links: .*2 nodes"),
    ],
    ids=lambda each: next(iter(each)) if isinstance(each, dict) else "",
)
def test_a_name_that_finds_no_one_place_is_refused_by_its_argument(options, words):
    with pytest.raises(GymgenError, match=words):
        reported(YARD | COINS, **options)


@pytest.mark.parametrize(
    "options", [{"forbid": ["Bitcoin"]}, {"gives": {"crouch": "Bitcoin"}}], ids=["forbid", "gives"]
)
def test_a_typed_rule_with_no_start_is_refused(options):
    with pytest.raises(GymgenError, match="needs a start"):
        reported({"Yard": YARD["Yard"]} | COINS, **options)


def test_a_forbidden_node_with_no_start_is_said_to_be_unchecked():
    (warning,) = reported({"Yard": YARD["Yard"], "forbid_loft": (0, 0, 0)}).warnings

    assert "forbid_loft" in warning


@pytest.mark.parametrize(
    ("word", "kind", "limit"),
    [("spawn", "starts", MOST_STARTS), pytest.param("goal", "goals", MOST_PLACES, marks=pytest.mark.slow)],
)
def test_there_may_be_as_many_places_as_the_limit_and_no_more(word, kind, limit):
    def level(count):
        return YARD | {f"{word}.{i}" if i else word: (i / count, 0, 0) for i in range(count)}

    assert len(getattr(landmarks(level(limit)), kind)) == limit
    with pytest.raises(GymgenError, match=f"limit of {limit:,}"):
        landmarks(level(limit + 1))
