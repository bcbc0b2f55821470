"""Abilities that are won on the way, and the fewest that a route can do with."""

import random

import pytest
from levels import SURE, box, findings_of, reported, slab, tiers_of, walls_round
from support import profile

JUMPER = profile("hero", air_jumps=1)
WIDE = (-12, 12)
# No plain jump climbs 2.1 m, and an air jump surely does.
SHELF = {"Yard": slab((-5, 2)), "Shelf": box((2, 5), (-0.5, 2.1), (-2, 2)), "spawn": (-4, 0, 0), "goal": (4, 2.1, 0)}
TUNNEL = {"Yard": slab((-5, 5)), "Lintel": box((0, 1), (1.5, 9), WIDE), "spawn": (-4, 0, 0), "goal": (4, 0, 0)}


def test_a_pickup_before_its_gate_opens_it():
    report = reported(SHELF | {"gives_air_jump": (-1, 0, 1)}, JUMPER)

    (goal,) = report.goals
    assert goal.tier in SURE and goal.needs == ("air_jump",)
    assert (report.taken.pickups, report.warnings) == (("gives_air_jump",), ())


def test_a_pickup_behind_its_own_gate_is_never_won():
    report = reported(SHELF | {"gives_air_jump": (3, 2.1, 1)}, JUMPER)

    assert tiers_of(report) == ["impossible"]
    assert any("never wins" in warning and "gives_air_jump" in warning for warning in report.warnings)


@pytest.mark.parametrize(("x", "tier", "needs"), [(-2, "comfortable", ("crouch",)), (3, "impossible", ())])
@pytest.mark.sweep
def test_a_crouch_is_withheld_like_any_other_ability(x, tier, needs):
    (goal,) = reported(TUNNEL, gives={"crouch": (x, 0, 1)}).goals

    assert (goal.tier, goal.needs) == (tier, needs)


@pytest.mark.parametrize(
    ("crouch_x", "air_jump_x", "is_open"),
    [(-4, 0, True), (0, -4, False)],
    ids=["crouch first", "crouch past its tunnel"],
)
@pytest.mark.sweep
def test_pickups_are_won_in_the_order_that_the_level_allows(crouch_x, air_jump_x, is_open):
    """A low tunnel comes before the shelf."""
    level = SHELF | {"Lintel": box((-2.5, -2), (1.5, 12), WIDE)}

    (goal,) = reported(level, JUMPER, gives={"air_jump": (air_jump_x, 0, 1), "crouch": (crouch_x, 0, -1)}).goals

    assert (goal.tier in SURE) == is_open
    assert set(goal.needs) == ({"crouch", "air_jump"} if is_open else set())


def test_a_goal_is_as_hard_as_the_way_to_the_pickup_that_it_needs():
    level = TUNNEL | {"Island": slab((-14, -10)), "gives_crouch": (-12, 0, 0)}

    (goal,) = reported(level).goals

    assert goal.tier == "challenging"
    assert [move.gap for move in goal.route] == pytest.approx([5, 5], abs=0.2)


@pytest.mark.parametrize("y", [-9, -4], ids=["on its floor", "on the way down"])
def test_a_pickup_in_a_pit_with_no_way_out_opens_nothing(y):
    pit = {"Pit": slab((-8, -5), -9), "Cliff": box((-5, -4.5), (-9, -0.5), (-2, 2))}
    pit["Walls"] = walls_round((-8, 5), (-10, 9), (-2, 2))

    assert tiers_of(reported(SHELF | pit, JUMPER, gives={"air_jump": (-6.5, y, 0)})) == ["impossible"]


@pytest.mark.slow
def test_a_pit_that_takes_an_ability_to_leave_is_a_trap_only_if_that_can_be_missed():
    level = {"Deck": box((-5, 0), (-2.1, 0), (-2, 2)), "Pit": slab((0, 3), -2.1), "spawn": (-2, 0, 0)}
    level |= {"Walls": walls_round((-5, 3), (-3, 6), (-2, 2)), "goal": (-4, 0, 0)}

    (trap,) = findings_of(reported(level, JUMPER, gives={"air_jump": (-4, 0, 1)}), "trap")

    assert "Pit" in trap.message and "air" in trap.message
    assert findings_of(reported(level, JUMPER, gives={"air_jump": (1.5, -2.1, 0)}), "trap") == []


def test_a_pickup_of_what_the_character_lacks_gives_nothing_and_is_warned_of():
    report = reported(SHELF | {"gives_air_jump": (-1, 0, 1)})

    assert tiers_of(report) == ["impossible"]
    assert any("gives_air_jump" in warning for warning in report.warnings)


def test_a_pickup_that_is_named_as_a_trigger_too_withholds_its_ability():
    report = reported(SHELF | {"gives_air_jump_trigger": box((3, 4), (15, 16), (0, 1))}, JUMPER)

    assert tiers_of(report) == ["impossible"]


def test_a_route_takes_two_plain_jumps_and_not_one_dash_of_the_same_tier():
    dasher = profile("hero", **{"dash.speed": 24, "dash.time": 0.3})
    banks = {"Near": slab((-5, 0)), "Far": slab((10, 13)), "spawn": (-4, 0, 0), "goal": (12, 0, 0)}

    (direct,) = reported(banks, dasher).goals
    (by_stone,) = reported(banks | {"Stone": slab((3.5, 6.5))}, dasher).goals

    assert (direct.tier, direct.needs) == ("challenging", ("dash",))
    assert (by_stone.tier, by_stone.needs, len(by_stone.route)) == ("challenging", (), 2)


def test_a_route_walks_round_and_does_not_crouch_through():
    level = TUNNEL | {"Yard": slab((-5, 5), zs=(-2, 6)), "Lintel": box((0, 1), (1.5, 9), (-2, 4))}

    (goal,) = reported(level).goals

    assert (goal.tier, goal.needs) == ("comfortable", ())


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.sweep
def test_an_ability_that_must_be_won_is_no_better_than_having_it_and_no_worse_than_lacking_it(seed):
    rng = random.Random(seed)
    order = ["comfortable", "challenging", "uncertain", "impossible"]
    top = rng.uniform(0.5, 3.5)
    level = SHELF | {"Shelf": box((2, 5), (-0.5, top), (-2, 2)), "goal": (4, top, 0)}
    pickup = rng.choice([(-1, rng.uniform(0, 4), 0), (3, top, 1)])

    reports = [reported(level, JUMPER), reported(level, JUMPER, gives={"air_jump": pickup}), reported(level)]

    had, won, lacked = (order.index(report.goals[0].tier) for report in reports)
    assert had <= won <= lacked
