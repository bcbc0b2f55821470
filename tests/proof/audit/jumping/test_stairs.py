"""Flights whose risers are too high to walk up, and whose treads are too short to stand on."""

import numpy as np
import pytest
from levels import SURE, box, reported, slab, turn
from support import profile

RISERS = 8
NO_STEP_UP = {"step_height": 0, "integrator": "gravity-first"}


def flight(riser_m, tread_m):
    steps = [box((tread_m * i, tread_m * RISERS + 2), (riser_m * i, riser_m * (i + 1)), (-1, 1)) for i in range(RISERS)]
    top = (tread_m * RISERS + 1, riser_m * RISERS, 0)
    return {"Yard": slab((-3, 0)), "Stairs": np.concatenate(steps), "spawn": (-2, 0, 0), "goal": top}


def hops_up(level, character):
    """Whether the Rapier character stands at the goal's height after it holds forward and keeps jumping."""
    pytest.importorskip("rapier3d", reason="Rapier has no build for this platform")
    from gymgen.proof.playtest.character import Character
    from gymgen.proof.playtest.physics import World
    from gymgen.proof.playtest.state import Input

    player = Character(World(np.concatenate([level["Yard"], level["Stairs"]])), character)
    state = player.spawned(level["spawn"])
    goal_x, goal_y, _ = level["goal"]
    for tick in range(900):
        state = player.step(state, Input(x=0.4 * (state.feet[0] < goal_x), jump=tick % 45 < 30))
        if state.grounded and state.feet[1] > goal_y - 0.05:
            return True
    return False


@pytest.mark.parametrize(("riser_m", "tread_m"), [(0.25, 0.3), (0.18, 0.28), (0.2, 0.25), (0.3, 0.35)])
@pytest.mark.sweep
def test_stairs_that_rapier_hops_up_are_sure_for_a_body_with_no_step_up(riser_m, tread_m):
    character = profile("hero", **NO_STEP_UP)
    level = flight(riser_m, tread_m)

    (goal,) = reported(level, character, place=turn(round(100 * riser_m))).goals

    assert goal.tier in SURE
    assert hops_up(level, character)


def test_a_flight_that_is_steeper_than_the_body_can_rest_on_is_not_sure():
    (goal,) = reported(flight(0.45, 0.15), profile("hero", **NO_STEP_UP)).goals

    assert goal.tier not in SURE


def test_a_body_that_can_neither_step_up_nor_jump_is_not_sure_of_them():
    (goal,) = reported(flight(0.25, 0.3), profile(step_height=0)).goals

    assert goal.tier not in SURE


@pytest.mark.parametrize(
    "across",
    [{"Gate": box((1.2, 1.3), (0, 9), (-9, 9))}, {"deadly_trigger": box((1.2, 1.3), (0, 9), (-9, 9))}],
    ids=["solid", "deadly"],
)
@pytest.mark.sweep
def test_they_are_not_hopped_through_a_gate(across):
    (goal,) = reported(flight(0.25, 0.3) | across, profile("hero", **NO_STEP_UP)).goals

    assert goal.tier == "impossible"


def test_a_route_up_them_holds_plain_floats():
    (goal,) = reported(flight(0.25, 0.3), profile("hero", **NO_STEP_UP)).goals

    assert {type(size) for move in goal.route for size in (move.rise, move.speed)} == {float}
