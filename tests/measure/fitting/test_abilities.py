"""Each ability is found where the stepped character has it, and nowhere else."""

import numpy as np
import pytest
from measuring import ABILITIES, WITH_AND_WITHOUT, assert_true_to, flat, jump_counts, measured
from recordings import PLAIN, one_after_another, scripted, wander


@WITH_AND_WITHOUT
@pytest.mark.parametrize(
    ("ability", "expected"),
    [
        ({"air_jumps": 1}, {"air_jumps": 1}),
        ({"air_jumps": 2, "air_jump_velocity": 6.5}, {"air_jumps": 2, "air_jump_velocity": 6.5}),
        (
            {"dash": {"speed": 20, "time": 0.2}},
            {"dash.speed": 20, "dash.time": 0.2, "dash.gravity": False, "dash.air": 1},
        ),
        (
            {"dash": {"speed": 14, "time": 0.4, "gravity": True}},
            {"dash.speed": 14, "dash.time": 0.4, "dash.gravity": True},
        ),
        ({"glide": {"fall_speed": 2.2}}, {"glide.fall_speed": 2.2}),
        ({"jump_hold_time": 0.2, "jump_velocity": 5}, {"jump_velocity": 5, "jump_hold_time": 0.2}),
        ({"terminal_fall_speed": 7}, {"terminal_fall_speed": 7}),
        ({"air_speed": 6}, {"air_speed": 6}),
    ],
    ids=["double", "triple", "dash", "falling dash", "glide", "held", "terminal", "air speed"],
)
@pytest.mark.sweep
def test_each_ability_is_found_with_its_numbers_and_no_other_is(ability, expected, columns):
    found = measured(wander(PLAIN | ability, seed=1)[:, :columns])

    assert {key: found.get(key) for key in expected} == pytest.approx(expected, rel=0.05)
    assert_true_to(PLAIN | ability, found, abilities=expected.keys() & ABILITIES)


def off_an_edge(settings, late_s, presses=1):
    """Returns rows of a run off an edge, with the first press of jump `late_s` after it."""

    def plan(body, t):
        past_s = (body.at[0] - 3) / settings["run_speed"] - late_s
        return (settings["run_speed"], 0), {"jump": 0 <= past_s < 0.4 * presses and past_s % 0.4 < 0.35}

    return scripted(settings, lambda x, _: 0 if x < 3 else -4, (0, 0, 0), plan, seconds=3)


@WITH_AND_WITHOUT
@pytest.mark.parametrize(("air_jumps", "presses", "used_s"), [(0, 1, 0.12), (1, 2, 0.12), (1, 1, None)])
@pytest.mark.sweep
def test_coyote_time_is_as_far_as_it_was_used_and_is_told_from_an_air_jump(air_jumps, presses, used_s, columns):
    settings = PLAIN | {"coyote_time": 0.2, "air_jumps": air_jumps}
    ordinary = wander(settings, seconds=60, floor=flat)
    rows = one_after_another([ordinary, *(off_an_edge(settings, late_s, presses) for late_s in (0.08, 0.12))])

    assert measured(rows[:, :columns]).get("coyote_time") == pytest.approx(used_s, abs=0.025)


@WITH_AND_WITHOUT
@pytest.mark.sweep
def test_jumping_again_on_landing_is_no_air_jump(columns):
    def hopping(body, _t):
        return (5.2, 0), {"jump": body.is_grounded or body.velocity[1] > 0}

    def hills(x, _z):
        return 0.5 * np.sin(x / 3)

    hops = [scripted(PLAIN, floor, (0, 0, 0), hopping, seconds=30) for floor in (hills, flat)]

    assert_true_to(PLAIN, measured(one_after_another([wander(PLAIN, seconds=90), *hops])[:, :columns]))


@pytest.mark.parametrize("tick_rate", [30, 60, 120])
@pytest.mark.parametrize("late_s", [0.04, 0.07, 0.15])
def test_a_late_jump_counts_however_little_it_fell(late_s, tick_rate):
    settings = PLAIN | {"coyote_time": 0.2, "tick_rate": tick_rate}
    takes = [wander(settings, seconds=20, floor=flat), off_an_edge(settings, late_s)]

    found = measured(one_after_another(takes, tick_rate))

    assert found["coyote_time"] == pytest.approx(late_s, abs=max(1.1 / tick_rate, 0.017))
    assert (jump_counts(found)["late"], found["report"]["unmodelled"]) == (1, [])


@pytest.mark.parametrize(("air_jumps", "late_s", "columns"), [(1, 0.12, 5), (0, 0.03, 4)])
def test_a_late_jump_that_settles_nothing_is_not_called_never_shown(air_jumps, late_s, columns):
    settings = PLAIN | {"coyote_time": 0.2, "air_jumps": air_jumps}
    rows = one_after_another([wander(settings, seconds=60, floor=flat), off_an_edge(settings, late_s)])

    report = measured(rows[:, :columns])["report"]

    assert "coyote_time" in report["missing"] and "you jumped" in report["unsettled"]["coyote_time"]


@pytest.mark.parametrize("tick_rate", [60, 120])
def test_jumps_down_a_slope_show_no_coyote_time(tick_rate):
    def plan(_body, t):
        return (5.2, 0), {"jump": t > 0.7}

    settings = PLAIN | {"tick_rate": tick_rate}
    slopes = [scripted(settings, lambda x, _: min(0, 1 - x / 3), (0.1 * i, 0, 0), plan, seconds=3) for i in range(4)]

    assert "coyote_time" not in measured(one_after_another([wander(settings, seconds=30), *slopes], tick_rate))
