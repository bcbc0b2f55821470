"""The time to each goal, against distances and the hero's run of 5.5 m/s."""

import math

import pytest
from levels import box, reported, slab, turn

RUN_MPS = 5.5


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.sweep
def test_a_straight_walk_takes_its_length_at_a_run_at_any_heading(seed):
    level = {"Hall": slab((-1, 12)), "spawn": (0, 0, 0), "goal": (11, 0, 0)}

    (goal,) = reported(level, place=turn(seed)).goals

    assert goal.time == pytest.approx(2, rel=0.1)
    assert goal.times == ()


def test_a_walk_round_a_wall_takes_the_way_round():
    level = {"Yard": slab((-4, 4), zs=(-1, 7)), "Wall": box((-0.1, 0.1), (0, 9), (-12, 5))}

    (goal,) = reported(level, start=(-3, 0, 0), goals=[(3, 0, 0)]).goals

    taut_m = 2 * math.hypot(3, 5.3)
    assert taut_m <= goal.time * RUN_MPS <= 1.2 * taut_m


def test_a_long_drop_takes_the_time_of_its_fall():
    """The hero falls at 30 m/s at most."""
    level = {"Top": slab((-3, 0)), "Foot": slab((0, 3), -45), "spawn": (-1, 0, 0), "goal": (1, -45, 0)}

    (goal,) = reported(level).goals

    assert 1.5 < goal.time < 3


def test_the_time_includes_going_back_for_a_pickup():
    level = {"Yard": slab((-12, 5)), "Lintel": box((2, 3), (1.5, 9), (-12, 12)), "gives_crouch": (-11, 0, 0)}

    (goal,) = reported(level, start=(0, 0, 0), goals=[(4, 0, 0)]).goals

    assert goal.time == pytest.approx((11 + 15) / RUN_MPS, rel=0.07)


def test_several_starts_give_a_time_from_each_and_none_where_there_is_no_route():
    level = {"Hall": slab((-1, 12)), "Island": slab((22, 25)), "goal": (11, 0, 0)}
    level |= {"spawn_red": (0, 0, 0), "spawn_blue": (5.5, 0, 0), "spawn_lost": (24, 0, 0)}

    (goal,) = reported(level).goals

    times = {each.from_: each.time for each in goal.times}
    assert times == pytest.approx({"spawn_red": 2, "spawn_blue": 1, "spawn_lost": None}, abs=0.1)
    assert goal.time == times["spawn_red"]


def test_a_goal_with_no_route_has_no_time():
    (goal,) = reported({"Yard": slab((-3, 0)), "Island": slab((12, 15))}, start=(-1, 0, 0), goals=[(13, 0, 0)]).goals

    assert (goal.tier, goal.time, goal.needs) == ("impossible", None, ())
