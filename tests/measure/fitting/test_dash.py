"""A fitted dash is never slower, and never covers less ground, than one that was recorded."""

import random

import numpy as np
import pytest
from measuring import basis_of, measured
from recordings import one_after_another

RUN_MPS = 5


def dashing(speeds_mps, tick_rate=60, *, lead_ticks=0):
    """Returns rows of a run, then one tick at each of these speeds, and then a run."""
    run = [RUN_MPS] * (2 * tick_rate + lead_ticks)
    x = np.cumsum([*run, *speeds_mps, *run]) / tick_rate
    return np.c_[0 * x, x, 0 * x, 0 * x, np.ones(len(x))]


@pytest.mark.parametrize("seed", range(24))
def test_a_dash_of_any_shape_is_covered(seed):
    rng = random.Random(seed)
    tick_rate = rng.choice([50, 60, 120])
    peak_mps = rng.uniform(40, 120)
    kept = [peak_mps] * round(rng.uniform(0.035, 0.15) * tick_rate)
    shares = np.linspace(1, 0, round(rng.choice([0, 0.1, 0.4]) * tick_rate), endpoint=False)
    speeds_mps = [*kept, *(RUN_MPS + (peak_mps - RUN_MPS) * shares ** rng.choice([1, 3]))]
    takes = [dashing(speeds_mps, tick_rate, lead_ticks=lead) for lead in range(3)]

    found = measured(one_after_another(takes, tick_rate))

    assert found["dash.speed"] == pytest.approx(peak_mps, rel=0.01)
    assert found["dash.speed"] * found["dash.time"] == pytest.approx(sum(speeds_mps) / tick_rate, rel=0.03)
    assert (basis_of(found, "dash.time"), found["report"]["unmodelled"]) == (
        "fitted" if len(shares) else "measured",
        [],
    )


def test_the_longest_dash_counts_though_walls_cut_most_short():
    found = measured(one_after_another([dashing([20] * ticks) for ticks in (6, 6, 6, 6, 6, 6, 18)]))

    assert (found["dash.speed"], found["dash.time"]) == pytest.approx((20, 0.3), abs=0.002)


@pytest.mark.parametrize(("speed_mps", "is_a_dash"), [(36, True), (34, False)])
def test_a_burst_of_two_ticks_is_a_dash_if_it_gains_a_metre(speed_mps, is_a_dash):
    assert ("dash.speed" in measured(one_after_another([dashing([speed_mps] * 2)] * 3))) == is_a_dash


def test_a_dash_that_falls_between_the_rows_is_only_fitted():
    found = measured(one_after_another([dashing([100] * 2, 120, lead_ticks=lead) for lead in range(6)], 120))

    assert basis_of(found, "dash.speed") == "fitted"
    assert found["dash.speed"] * found["dash.time"] >= 100 * 2 / 120


def test_a_dash_that_fades_in_mid_air_has_no_gravity_if_it_began_level():
    speeds_mps = np.r_[[60] * 5, np.linspace(50, RUN_MPS, 16)]
    rows = dashing([*[RUN_MPS] * 24, *speeds_mps, *[RUN_MPS] * 8])
    arc_m = 1.6 - 10 * (np.arange(-23, 25) / 60) ** 2
    rows[120:173, 2] = np.insert(arc_m, 24, [1.6] * 5)
    rows[:, 4] = rows[:, 2] < 1e-9
    plain = dashing([RUN_MPS] * 48)
    plain[120:168, 2] = arc_m
    plain[:, 4] = plain[:, 2] < 1e-9

    found = measured(one_after_another([plain, rows] * 2))

    assert (found["dash.speed"], found["dash.gravity"], found["report"]["unmodelled"]) == (60, False, [])


def test_a_dash_of_one_tick_is_named():
    assert measured(one_after_another([dashing([150])] * 3))["report"]["unmodelled"] == ["blink"]


def test_one_shove_is_no_part_of_the_dash_and_is_named():
    found = measured(one_after_another([dashing([speed] * 12) for speed in (20, 20, 40)]))

    assert (found["dash.speed"], found["report"]["unmodelled"]) == (20, ["dash"])


@pytest.mark.parametrize("preamble", [("# height = 1.8", "# radius = 0.3"), ()], ids=["body", "no body"])
def test_one_dash_is_named_and_not_called_never_shown(preamble):
    report = measured(one_after_another([dashing([20] * 12)]), preamble=preamble)["report"]

    assert "at 2 s" in report["unsettled"]["dash.speed"] and report["unmodelled"] == ["dash"]
