"""What `measure` finds in ordinary play, against the settings of the character that was stepped."""

import random

import numpy as np
import pytest
from measuring import WITH_AND_WITHOUT, assert_true_to, flat, measured, plain_play
from recordings import PLAIN, one_after_another, scripted, wander

from gymgen.measure.events.motion import Motion
from gymgen.measure.fitting.fit import fit_values
from gymgen.measure.reading.track import Track


def random_character(seed):
    rng = random.Random(seed)
    run = rng.uniform(3, 8)
    return {
        "run_speed": run,
        "sprint_speed": run * rng.uniform(1.2, 1.9),
        "accel_time": rng.choice([0, 0.1, 0.3]),
        "jump_velocity": round(rng.uniform(5, 11), 1),
        "gravity": rng.uniform(10, 35),
        "fall_gravity_multiplier": rng.choice([1, 1.4, 2]),
        "jump_cut_gravity_multiplier": rng.choice([1, 2, 3]),
        "tick_rate": rng.choice([30, 50, 60, 120]),
        "integrator": rng.choice(["move-first", "midpoint", "gravity-first"]),
    }


@WITH_AND_WITHOUT
@pytest.mark.parametrize("seed", range(6))
@pytest.mark.slow
def test_a_random_character_is_recovered_from_ordinary_play(seed, columns):
    settings = random_character(seed)

    found = measured(wander(settings, seed=seed)[:, :columns])

    assert_true_to(settings, found)
    assert found["tick_rate"] == settings["tick_rate"]
    assert found["accel_time"] == pytest.approx(settings["accel_time"], abs=0.025)
    if settings["tick_rate"] * settings["jump_velocity"] / settings["gravity"] > 15:  # Ticks to let go in.
        cut = found.get("jump_cut_gravity_multiplier", 1)
        assert cut == pytest.approx(settings["jump_cut_gravity_multiplier"], rel=0.03)


@pytest.mark.parametrize(
    ("plan", "shown"),
    [
        (lambda _, t: ((0, 0), {}), set()),
        (lambda _, t: ((5.2, 0), {}), {"run_speed"}),
        (lambda _, t: ((5.2, 0), {"jump": t % 1 > 0.9}), {"run_speed"}),
        (lambda _, t: ((0, 0), {"jump": t % 2 > 1}), {"jump_height", "gravity"}),
    ],
    ids=["standing", "running", "tapping jump", "jumping on the spot"],
)
def test_what_was_never_shown_is_missing_and_not_guessed(plan, shown):
    found = measured(one_after_another([scripted(PLAIN, flat, (0, 0, 0), plan, seconds=9)]))
    keys = {"run_speed", "sprint_speed", "jump_height", "gravity", "air_jumps", "dash.speed"}

    assert (found.keys() & keys, set(found["report"]["missing"]) & keys) == (shown, keys - shown)
    assert "speed lane" in found["report"]["advice"]["sprint_speed"]


def test_a_track_that_came_from_no_recording_is_fitted():
    rows = plain_play()
    t = rows[:, 0]
    is_cut = np.linalg.norm(np.diff(rows[:, 1:4], axis=0), axis=1) > 1
    source = np.zeros(len(t), int)
    track = Track(t, rows[:, 1:4], rows[:, 4] > 0, 1 / PLAIN["tick_rate"], is_cut, ["script"], source, t)

    values = fit_values(Motion.of(track), body={}, stated=None)

    for key in ("run_speed", "sprint_speed", "jump_velocity", "gravity", "fall_gravity_multiplier"):
        assert values[key].value == pytest.approx(PLAIN[key], rel=0.02), key
