"""The jump's values, against a character that is stepped tick by tick."""

import pytest
from measuring import WITH_AND_WITHOUT, apex_m, basis_of, flat, jump_counts, measured, stated_apex_m
from recordings import PLAIN, one_after_another, scripted, wander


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


def hop(settings, *, held_s=9, kept_share=1):
    """Returns rows of one running jump. When the button is let go, the body keeps this share of its upward speed."""

    def plan(body, t):
        is_held = 1 < t < 1 + held_s
        if body.was_jumping and not is_held:
            body.velocity[1] *= kept_share
        return (5.2, 0), {"jump": is_held}

    return scripted(settings, flat, (0, 0, 0), plan, seconds=2.5)


@WITH_AND_WITHOUT
@pytest.mark.parametrize(("kept_share", "tick_rate"), [(0.5, 60), (0.7, 120), (0.4, 50), (0.6, 30)])
def test_taps_that_cut_the_speed_get_the_gravity_that_gives_their_heights(kept_share, tick_rate, columns):
    settings = PLAIN | {"jump_cut_gravity_multiplier": 1, "tick_rate": tick_rate, "gravity": 16}
    taps = [hop(settings, held_s=held_s, kept_share=kept_share) for held_s in (0.05, 0.1, 0.15) * 3]

    found = measured(one_after_another([hop(settings)] * 3 + taps, tick_rate)[:, :columns])

    assert (found["jump_velocity"], basis_of(found, "jump_velocity")) == (8, "measured")
    assert (jump_counts(found), basis_of(found, "jump_cut_gravity_multiplier")) == ({"full": 3, "tapped": 9}, "fitted")
    assert hop(found, held_s=0.1)[:, 2].max() == pytest.approx(taps[1][:, 2].max(), rel=0.15)


def test_taps_of_a_held_jump_show_that_it_has_no_cut():
    settings = PLAIN | {"jump_cut_gravity_multiplier": 1, "jump_hold_time": 0.2, "jump_velocity": 5}

    found = measured(one_after_another([hop(settings, held_s=held_s) for held_s in (9, 9, 9, 0.06, 0.1)]))

    assert (found["jump_cut_gravity_multiplier"], jump_counts(found)) == (1, {"full": 3, "tapped": 2})


def test_a_rise_that_stops_dead_may_be_a_ceiling_and_is_asked_about():
    found = measured(one_after_another([hop(PLAIN)] * 3 + [hop(PLAIN, held_s=0.15, kept_share=0)] * 3))

    assert "jump_cut_gravity_multiplier" not in found
    assert "a tap or a ceiling" in found["report"]["unsettled"]["jump_cut_gravity_multiplier"]


@pytest.mark.parametrize(
    ("faster_mps", "count", "expected"),
    [
        (9.8, 2, (9.8, "fitted", {"full": 2, "lower": 6}, False)),
        (9.8, 1, (8, "measured", {"full": 6, "higher": 1}, True)),
        (10.2, 2, (8, "measured", {"full": 6, "higher": 2}, True)),
    ],
)
def test_a_repeated_better_launch_is_the_jump_and_a_far_better_one_is_named(faster_mps, count, expected):
    found = measured(one_after_another([hop(PLAIN)] * 6 + [hop(PLAIN | {"jump_velocity": faster_mps})] * count))

    basis = basis_of(found, "jump_velocity")
    assert (found["jump_velocity"], basis, jump_counts(found), "launch" in found["report"]["unmodelled"]) == expected
