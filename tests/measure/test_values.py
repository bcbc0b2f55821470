"""What `measure` finds, against the settings of the character that was stepped."""

import random

import numpy as np
import pytest
from recordings import PLAIN, one_after_another, saved, scripted, seen_by_frames, wander
from support import run, run_json

SHARES = {"run_speed": 0.02, "sprint_speed": 0.02, "gravity": 0.03, "fall_gravity_multiplier": 0.03}
ABILITIES = {"air_jumps", "dash.speed", "glide.fall_speed", "jump_hold_time", "coyote_time", "terminal_fall_speed"}
WITH_AND_WITHOUT = pytest.mark.parametrize("columns", [5, 4], ids=["grounded", "no grounded"])


def measured(rows, **options):
    report = run_json("measure", saved(rows, **options))
    return {each["key"]: each["value"] for each in report["values"]} | {"report": report}


def apex_m(settings):
    def plan(_body, t):
        return (0, 0), {"jump": t > 0.1}

    return scripted(settings, lambda *_: 0, (0, 0, 0), plan, seconds=3)[:, 2].max()


def stated_apex_m(found):
    return apex_m(found | {"tick_rate": found.get("tick_rate", 60), "run_speed": 1})


def assert_true_to(settings, found, *, abilities=()):
    for key, share in SHARES.items():
        assert found[key] == pytest.approx(settings[key], rel=share), key
    assert stated_apex_m(found) == pytest.approx(apex_m(settings), rel=0.02)
    assert found.keys() & ABILITIES == set(abilities)
    assert found["report"]["unmodelled"] == []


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
def test_a_random_character_is_recovered_from_ordinary_play(seed, columns):
    settings = random_character(seed)

    found = measured(wander(settings, seed=seed)[:, :columns])

    assert_true_to(settings, found)
    assert found["tick_rate"] == settings["tick_rate"]
    assert found["accel_time"] == pytest.approx(settings["accel_time"], abs=0.025)
    if settings["tick_rate"] * settings["jump_velocity"] / settings["gravity"] > 15:  # Ticks to let go in.
        cut = found.get("jump_cut_gravity_multiplier", 1)
        assert cut == pytest.approx(settings["jump_cut_gravity_multiplier"], rel=0.03)


@pytest.mark.parametrize("integrator", ["move-first", "midpoint", "gravity-first"])
def test_the_integrator_is_the_one_that_gives_the_typed_launch_speed(integrator):
    found = measured(wander(PLAIN | {"integrator": integrator}, seconds=60))

    assert (found["integrator"], found["jump_velocity"]) == (integrator, 8)


@WITH_AND_WITHOUT
@pytest.mark.parametrize("frames", ["dropped", "jittered", "interpolated", "stuttering", "in millimetres"])
def test_uneven_frames_change_nothing(frames, columns):
    rows = wander(
        PLAIN | {"integrator": "midpoint"} if frames == "jittered" else PLAIN, jitter=0.3 * (frames == "jittered")
    )
    if frames == "dropped":
        rows = rows[np.random.default_rng(0).random(len(rows)) < 0.7]
    elif frames in ("interpolated", "stuttering"):
        rows = seen_by_frames(rows, 144, is_interpolated=frames == "interpolated")

    found = measured(rows[:, :columns], digits=3 if frames == "in millimetres" else 5)

    assert_true_to(PLAIN | {"integrator": "midpoint"} if frames == "jittered" else PLAIN, found)
    assert found.get("tick_rate") == (None if frames in ("jittered", "interpolated") else 60)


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
def test_each_ability_is_found_with_its_numbers_and_no_other_is(ability, expected, columns):
    found = measured(wander(PLAIN | ability, seed=1)[:, :columns])

    assert {key: found.get(key) for key in expected} == pytest.approx(expected, rel=0.05)
    assert_true_to(PLAIN | ability, found, abilities=expected.keys() & ABILITIES)


def off_an_edge(settings, late_s, presses=1):
    def plan(body, t):
        past_s = (body.at[0] - 3) / settings["run_speed"] - late_s
        return (settings["run_speed"], 0), {"jump": 0 <= past_s < 0.4 * presses and past_s % 0.4 < 0.35}

    return scripted(settings, lambda x, _: 0 if x < 3 else -4, (0, 0, 0), plan, seconds=3)


@WITH_AND_WITHOUT
@pytest.mark.parametrize(("air_jumps", "presses", "used_s"), [(0, 1, 0.12), (1, 2, 0.12), (1, 1, None)])
def test_coyote_time_is_as_far_as_it_was_used_and_is_told_from_an_air_jump(air_jumps, presses, used_s, columns):
    settings = PLAIN | {"coyote_time": 0.2, "air_jumps": air_jumps}
    ordinary = wander(settings, seconds=60, floor=lambda *_: 0)
    rows = one_after_another([ordinary, *(off_an_edge(settings, late_s, presses) for late_s in (0.08, 0.12))])

    assert measured(rows[:, :columns]).get("coyote_time") == pytest.approx(used_s, abs=0.025)


@WITH_AND_WITHOUT
def test_jumping_again_on_landing_is_no_air_jump(columns):
    def hopping(body, _t):
        return (5.2, 0), {"jump": body.is_grounded or body.velocity[1] > 0}

    def hills(x, _z):
        return 0.5 * np.sin(x / 3)

    hops = [scripted(PLAIN, floor, (0, 0, 0), hopping, seconds=30) for floor in (hills, lambda *_: 0)]

    assert_true_to(PLAIN, measured(one_after_another([wander(PLAIN, seconds=90), *hops])[:, :columns]))


def test_a_jump_that_floats_at_its_top_keeps_its_real_height_and_time():
    settings = PLAIN | {"hang_speed": 3}
    found = measured(wander(settings))

    def air_s(each):
        rows = scripted(each, lambda *_: 0, (0, 0, 0), lambda _, t: ((0, 0), {"jump": t > 0.1}), seconds=3)
        return (rows[:, 4] == 0).sum() / 60

    assert stated_apex_m(found) == pytest.approx(apex_m(settings), rel=0.02)
    assert air_s(found) == pytest.approx(air_s(settings), rel=0.04)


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
    found = measured(one_after_another([scripted(PLAIN, lambda *_: 0, (0, 0, 0), plan, seconds=9)]))
    keys = {"run_speed", "sprint_speed", "jump_height", "gravity", "air_jumps", "dash.speed"}

    assert (found.keys() & keys, set(found["report"]["missing"]) & keys) == (shown, keys - shown)
    assert "speed lane" in found["report"]["advice"]["sprint_speed"]


@pytest.mark.parametrize("seed", range(20))
def test_noise_is_measured_or_refused_and_never_crashes(seed):
    rng = np.random.default_rng(seed)
    count = rng.choice([3, 5, 40, 400])
    steps = rng.normal(0, rng.choice([0.001, 0.05, 2]), (count, 3)) * (rng.random((count, 3)) < rng.random())
    rows = np.c_[np.cumsum(rng.choice([1 / 60, 1 / 60, 1 / 30], count)), steps.cumsum(axis=0), rng.random(count) < 0.5]

    assert run("measure", saved(rows[:, : rng.choice([4, 5])]), "--profile", "hero").exit_code in (0, 1, 2)


def test_sliding_along_a_wall_with_two_keys_held_is_no_gait():
    def plan(_body, t):
        return (3.6, 3.6 * (t % 3 < 1.5)), {}

    rows = scripted(PLAIN | {"accel_time": 0}, lambda *_: 0, (0, 0, 0), plan, seconds=20)
    found = measured(one_after_another([rows]))

    assert (found["run_speed"], found.get("sprint_speed")) == (pytest.approx(3.6 * 2**0.5, rel=0.01), None)
