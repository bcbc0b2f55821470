"""Speeds that are held, and are no gait."""

import pytest
from measuring import flat, measured
from recordings import PLAIN, one_after_another, scripted


def test_sliding_along_a_wall_with_two_keys_held_is_no_gait():
    def plan(_body, t):
        is_against_the_wall = t % 3 >= 1.5
        return (3.6, 0 if is_against_the_wall else 3.6), {}

    rows = scripted(PLAIN | {"accel_time": 0}, flat, (0, 0, 0), plan, seconds=20)
    found = measured(one_after_another([rows]))

    assert (found["run_speed"], found.get("sprint_speed")) == (pytest.approx(3.6 * 2**0.5, rel=0.01), None)


def test_a_faster_run_that_was_too_brief_for_a_gait_is_named():
    rows = scripted(PLAIN, flat, (0, 0, 0), lambda _, t: ((6 if 4 < t < 4.6 else 5.2, 0), {}), seconds=8)

    found = measured(one_after_another([rows]))

    assert "sprint_speed" not in found and "at 4 s" in found["report"]["unsettled"]["sprint_speed"]
