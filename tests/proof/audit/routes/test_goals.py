"""A place that is a mesh or a volume is reached by touching any part of it, and in no other way."""

import numpy as np
import pytest
from levels import SURE, box, ramp, reported, slab, tiers_of, turn, walls_round

YARD = {"Yard": slab((-4, 4)), "spawn": (-3, 0, 0)}


@pytest.mark.parametrize(
    ("ys", "tiers"),
    [((1, 30), {"comfortable"}), ((2.5, 30), SURE), ((4, 30), {"impossible"})],
    ids=["at the waist", "a jump up", "past any jump"],
)
@pytest.mark.sweep
def test_a_tall_volume_is_reached_at_its_underside_though_its_middle_is_far_up(ys, tiers):
    (goal,) = reported(YARD | {"goal_trigger": box((1, 3), ys, (-1, 1))}, place=turn(1)).goals

    assert goal.tier in tiers


@pytest.mark.parametrize(("near_x", "tiers"), [(3.5, {"comfortable"}), (6, SURE), (14, {"impossible"})])
@pytest.mark.sweep
def test_a_long_volume_is_reached_at_its_nearest_side(near_x, tiers):
    (goal,) = reported(YARD | {"goal_trigger": box((near_x, 60), (0, 3), (-2, 2))}).goals

    assert goal.tier in tiers


def test_a_volume_round_the_level_is_not_touched_from_its_empty_middle():
    report = reported(YARD | {"goal_trigger": walls_round((-16, 16), (-1, 5), (-14, 14))})

    assert tiers_of(report) == ["impossible"]


@pytest.mark.parametrize(
    "mesh",
    [ramp((-3, 30), (12, 0)), np.concatenate([box((-2, -1), (8, 9), (0, 1)), box((20, 21), (0, 1), (0, 1))])],
    ids=["slope", "two parts"],
)
def test_a_mesh_that_is_high_overhead_and_low_only_far_away_is_not_surely_touched(mesh):
    (goal,) = reported(YARD | {"Dome": mesh}, goals=["Dome"]).goals

    assert goal.tier not in SURE


@pytest.mark.parametrize("name", ["Coin_trigger", "Coin"], ids=["volume", "solid"])
def test_a_coin_at_half_the_height_of_a_jump_over_the_head_is_sure(name):
    """The hero is 1.8 m tall, and jumps 1.25 m."""
    (goal,) = reported(YARD | {name: box((0, 0.4), (2.4, 2.8), (0, 0.4))}, goals=[name]).goals

    assert goal.tier in SURE


@pytest.mark.parametrize(
    "volume",
    [box((4.5, 7), (0, 3), (-2, 2)), box((-2, 2), (-3, -0.5), (-1, 1))],
    ids=["behind a wall", "under the floor"],
)
def test_a_volume_is_not_touched_through_half_a_metre_of_a_sealed_room(volume):
    room = YARD | {"Walls": walls_round((-4, 4), (-0.5, 4), (-2, 2)), "Lid": slab((-4, 4), 4)}

    (place,) = reported(room | {"forbid_trigger": volume}).forbidden

    assert place.tier == "impossible"
