"""The jump's values, against a character that is stepped tick by tick."""

import pytest
from measuring import apex_m, flat, measured, stated_apex_m
from recordings import PLAIN, scripted, wander


@pytest.mark.parametrize("integrator", ["move-first", "midpoint", "gravity-first"])
@pytest.mark.sweep
def test_the_integrator_is_the_one_that_gives_the_typed_launch_speed(integrator):
    found = measured(wander(PLAIN | {"integrator": integrator}, seconds=60))

    assert (found["integrator"], found["jump_velocity"]) == (integrator, 8)


def test_a_jump_that_floats_at_its_top_keeps_its_real_height_and_time():
    settings = PLAIN | {"hang_speed": 3}
    found = measured(wander(settings))

    def air_s(each):
        rows = scripted(each, flat, (0, 0, 0), lambda _, t: ((0, 0), {"jump": t > 0.1}), seconds=3)
        return (rows[:, 4] == 0).sum() / 60

    assert stated_apex_m(found) == pytest.approx(apex_m(settings), rel=0.02)
    assert air_s(found) == pytest.approx(air_s(settings), rel=0.04)
