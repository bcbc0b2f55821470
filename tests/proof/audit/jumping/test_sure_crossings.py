"""A jump is sure only with the run-up that is really there, and over all that is really in its way."""

import math
import random

import numpy as np
import pytest
from levels import SURE, box, reported, slab
from support import SEEDS, profile

from gymgen.character.motion.mover import Mover
from gymgen.proof.audit.jumping.verdicts import JumpSizes, is_in_sure_range, jump_verdict
from gymgen.proof.audit.walking.body import Body


def tier_across(gap_m, character, *, run_up_m=8, far_y=0, **others):
    near = {"Near": slab((-run_up_m, 0), zs=(-0.6, 0.6)), "spawn": (-run_up_m / 2, 0, 0)}
    far = {"Far": slab((gap_m, gap_m + 3), far_y), "goal": (gap_m + 2, far_y, 0)}
    (goal,) = reported(near | far | others, character).goals
    return goal.tier


@pytest.mark.parametrize("measured_m", [4.5, 7], ids=["weaker", "stronger"])
@pytest.mark.parametrize(("run_up_m", "is_sure"), [(12, True), (0.8, False)])
def test_a_measured_gap_is_sure_after_a_full_run_up_and_not_after_a_short_one(measured_m, run_up_m, is_sure):
    slow_starter = profile("hero", accel_time=1, measured={"gap": measured_m})  # It needs 5.8 m to get to a sprint.

    assert (tier_across(measured_m - 0.1, slow_starter, run_up_m=run_up_m) in SURE) == is_sure


@pytest.mark.parametrize(("top", "is_sure"), [(-3, True), (1, False)], ids=["under the landing", "over the take-off"])
def test_a_fence_in_a_gap_counts_only_if_it_is_higher_than_the_landing(top, is_sure):
    fence = box((5.5, 5.52), (-30, top), (-20, 20))

    assert (tier_across(6.2, profile("hero"), far_y=-2, Fence=fence) in SURE) == is_sure


@pytest.mark.parametrize("source", ["hero", *SEEDS[:3]])
@pytest.mark.parametrize("measured_share", [None, 0.8, 1.2])
def test_the_quick_test_of_range_rules_out_many_jumps_and_none_that_is_sure(source, measured_share):
    rng = random.Random(source)
    sure_m = Mover(profile(source)).band("gap").sure
    mover = Mover(profile(source, **({"measured": {"gap": measured_share * sure_m}} if measured_share else {})))
    jumps = [
        JumpSizes(rng.uniform(0, 1.5 * sure_m), rng.choice([0, rng.uniform(-4, 2)]), math.inf, rng.uniform(0, 1.2) ** 3)
        for _ in range(200)
    ]
    gap_m, rise_m, _, run_up_m = np.array([jump[:4] for jump in jumps]).T

    is_in_range = is_in_sure_range(Body(mover, deepest_m=5), gap_m=gap_m, rise_m=rise_m, run_up_m=run_up_m)

    is_sure = np.array([jump_verdict(mover, jump).passable for jump in jumps])
    assert is_sure.sum() > 20
    assert is_in_range[is_sure].all()
    assert is_in_range[~is_sure].mean() < 0.3


@pytest.mark.parametrize(("measured", "is_sure"), [({}, True), ({"gap": 7}, True), ({"gap": 2.5}, False)])
@pytest.mark.parametrize("gap_m", [2.4, 3])  # The first is just within 2.5 m, but the whole body must clear the lava.
def test_a_deadly_floor_does_not_make_up_for_a_gap_that_was_measured_as_too_wide(gap_m, measured, is_sure):
    lava = box((0, gap_m), (-1, -0.1), (-20, 20))

    assert (tier_across(gap_m, profile("hero", measured=measured), deadly=lava) in SURE) == is_sure


@pytest.mark.parametrize(("measured", "is_sure"), [({}, True), ({"ledge": 0.5}, False)])
@pytest.mark.parametrize("goal_y", [2.35, 2.7])  # The hero is 1.8 m tall.
def test_a_goal_overhead_is_not_surely_touched_by_a_jump_that_was_measured_as_too_low(goal_y, measured, is_sure):
    yard = {"Yard": slab((-5, 5)), "spawn": (-4, 0, 0), "goal": (2, goal_y, 0)}

    (goal,) = reported(yard, profile("hero", measured=measured)).goals

    assert (goal.tier in SURE) == is_sure
