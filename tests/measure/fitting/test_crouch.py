"""A crouch is measured where the body's height was recorded, and is asked for where it was not."""

import random

import numpy as np
import pytest
from measuring import apex_m, basis_of, flat, jump_counts, measured, plain_play, stated, stated_apex_m
from recordings import PLAIN, one_after_another, saved, scripted
from support import run, run_json

STANDING_M = 1.8


def take(*, speed=5.2, jumps=False, crouch=(9, 9), low_m=1.0, lift_m=0.0, ease_s=1e-9, settings=PLAIN):
    """Returns three seconds of rows, with the body's height. A jump comes after one, and `crouch` is from and until."""
    heights_m = [STANDING_M]

    def plan(body, t):
        share = np.clip((t - crouch[0]) / ease_s, 0, 1) * (t < crouch[1])
        heights_m.append(STANDING_M - share * (STANDING_M - low_m))
        if not body.is_grounded:
            body.at[1] += lift_m * (heights_m[-2] - heights_m[-1]) / (STANDING_M - low_m)
        return (speed, 0), {"jump": jumps and t > 1}

    return np.c_[scripted(settings, flat, (0, 0, 0), plan, seconds=3), heights_m[1:]]


def creeping(**changes):
    return one_after_another([take(), take(), *[take(speed=2, crouch=(0, 2.5), **changes)] * 2])


def test_a_crouch_gives_its_height_and_its_speed_which_is_no_gait():
    found = measured(creeping())

    assert (found["crouch_height"], found["crouch_speed"], found["run_speed"]) == (1, 2, 5.2)
    assert found.keys().isdisjoint({"walk_speed", "sprint_speed"})
    assert "crouch_lift" in found["report"]["missing"]


@pytest.mark.parametrize(("low_m", "expected"), [(1.7, 1.7), (1.72, None), (0.05, 0.05), (0.04, None)])
def test_a_slight_bob_and_a_hidden_body_are_no_crouch(low_m, expected):
    assert measured(creeping(low_m=low_m)).get("crouch_height") == expected


@pytest.mark.parametrize(("until_s", "basis"), [(1.2, "fitted"), (2, "read")])
def test_a_crouch_that_was_let_go_on_the_way_down_is_not_given_as_fact(until_s, basis):
    found = measured(one_after_another([take(), take(crouch=(1, until_s), ease_s=0.4)]))

    assert basis_of(found, "crouch_height") == basis


def test_half_a_crouch_does_not_replace_the_stated_one():
    path = saved(one_after_another([take(), take(crouch=(1, 1.2), ease_s=0.4)]))

    report = run_json("measure", path, "--profile", stated(crouch_height=1))

    assert "crouch_height" not in [each["key"] for each in report["values"]]


@pytest.mark.parametrize(("height_m", "is_a_lift"), [(1.0, True), (0.8, False)])
def test_a_crouch_lifts_the_feet_no_higher_than_the_head(height_m, is_a_lift):
    rows = one_after_another([take(jumps=True), take(jumps=True, crouch=(1.15, 2.8), lift_m=0.9)] * 2)

    found = measured(rows[:, :5], preamble=(f"# height = {height_m}", "# radius = 0.3"))

    assert ("crouch_lift" in found) == is_a_lift


def test_a_body_that_changes_height_all_through_each_jump_is_asked_about():
    found = measured(one_after_another([take(jumps=True, crouch=(0.9, 2.8), ease_s=1)] * 3))

    assert "gravity" not in found and "body_height" in found["report"]["unsettled"]["jump_height"]


def test_a_body_that_began_crouched_gets_its_standing_height():
    found = measured(creeping(), preamble=("# height = 1", "# radius = 0.3"))

    assert (found["height"], found["crouch_height"]) == (1.8, 1)


@pytest.mark.parametrize("columns", [6, 5], ids=["never crouched", "older recording"])
def test_a_crouch_that_was_not_seen_is_asked_for(columns):
    rows = np.c_[plain_play(), np.full(len(plain_play()), STANDING_M)]

    result = run("measure", saved(rows[:, :columns]))

    assert "# crouch_height =" in result.stdout and "Never shown: crouch_height" in result.stderr


@pytest.mark.parametrize(("stated_m", "kinds"), [(None, ["crouch"]), (1.04, ["crouch"]), (1.02, [])])
def test_a_crouch_that_the_profile_lacks_is_a_finding(stated_m, kinds):
    report = run_json("measure", saved(creeping()), "--profile", stated(crouch_height=stated_m))

    assert [each["kind"] for each in report["findings"]] == kinds


@pytest.mark.parametrize("columns", [6, 5, 4], ids=["heights", "grounded", "feet alone"])
@pytest.mark.parametrize("seed", range(8))
@pytest.mark.sweep
def test_crouch_jumps_give_a_lift_and_leave_the_jump_alone(seed, columns):
    rng = random.Random(seed)
    settings = PLAIN | {"gravity": rng.uniform(12, 22), "tick_rate": rng.choice([50, 60, 120])}
    crouch = {"lift_m": rng.uniform(0.3, 0.8), "ease_s": rng.choice([1e-9, 0.12])}
    plain, crouched = rng.choice([(15, 3), (3, 9), (0, 4)])
    takes = [take(jumps=True, settings=settings)] * plain
    for _ in range(crouched):
        takes.append(take(jumps=True, crouch=(rng.uniform(1.1, 1.15), 2.8), settings=settings, **crouch))

    found = measured(one_after_another(takes, settings["tick_rate"])[:, :columns])

    assert (found["gravity"], stated_apex_m(found)) == pytest.approx((settings["gravity"], apex_m(settings)), rel=0.01)
    assert found["crouch_lift"] == pytest.approx(crouch["lift_m"], abs=0.02)
    assert jump_counts(found) == {"crouch": crouched} | ({"full": plain} if plain else {})
    assert ("air_jumps" in found, found["report"]["unmodelled"]) == (False, [])
    assert ("crouch_height" in found["report"]["unsettled"]) == (columns < 6)


def test_one_lift_with_no_record_of_height_is_named_and_not_believed():
    takes = [take(jumps=True)] * 3 + [take(jumps=True, crouch=(1.15, 2.8), lift_m=0.6)]

    found = measured(one_after_another(takes)[:, :5])

    assert ("crouch_lift" in found, found["gravity"]) == (False, 22)
    assert "at 10 s" in found["report"]["unsettled"]["crouch_lift"]
