"""Rounded numbers are read rightly, or refused by name."""

import random

import numpy as np
import pytest
from measuring import assert_true_to, flat, measured, plain_play
from recordings import PLAIN, one_after_another, saved, scripted, wander
from support import refused


def with_rounded_times(rows, decimals):
    return np.c_[rows[:, 0].round(decimals), rows[:, 1:]]


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.sweep
def test_rounded_times_of_evenly_spaced_rows_are_restored(seed):
    rng = random.Random(seed)
    settings = PLAIN | {"tick_rate": rng.choice([30, 50, 60, 64, 90, 120, 144]), "gravity": rng.uniform(12, 30)}
    rows = wander(settings, seconds=90)
    rows[:, 0] += rng.uniform(0, 500)
    rows[len(rows) // 2 :, 0] += rng.uniform(1, 9)  # A pause.

    found = measured(with_rounded_times(rows, rng.choice([2, 2, 3])))

    assert_true_to(settings, found)
    assert found["tick_rate"] == settings["tick_rate"]


def test_a_skipped_row_does_not_hide_the_even_spacing():
    rows = with_rounded_times(plain_play(), 2)
    rows[500, 2] = np.nan

    assert_true_to(PLAIN, measured(rows))


@pytest.mark.parametrize("decimals", [2, 3])
def test_rounded_times_of_uneven_frames_are_refused(decimals):
    rows = with_rounded_times(wander(PLAIN, seconds=20, jitter=0.3), decimals)

    assert f"times are rounded to {10**-decimals} s" in refused("measure", saved(rows))


@pytest.mark.parametrize(("tick_rate", "decimals"), [(50, 2), (100, 2), (60, 3)])
@pytest.mark.sweep
def test_lost_rows_do_no_harm_where_the_times_still_show_the_ticks(tick_rate, decimals):
    rows = wander(PLAIN | {"tick_rate": tick_rate})
    rows = rows[np.random.default_rng(0).random(len(rows)) < 0.9]

    assert_true_to(PLAIN | {"tick_rate": tick_rate}, measured(with_rounded_times(rows, decimals)))


@pytest.mark.parametrize(
    ("unit", "unit_m", "digits", "words"),
    [("m", 1, 2, "10 mm"), ("m", 1, 1, "100 mm"), ("cm", 0.01, 0, "10 mm"), ("ft", 0.3048, 2, "3.05 mm")],
)
def test_coarse_positions_are_refused_in_any_unit(unit, unit_m, digits, words):
    rows = plain_play() / (1, unit_m, unit_m, unit_m, 1)

    assert f"rounded to {words}" in refused("measure", saved(rows, digits=digits, preamble=(f"# unit = {unit}",)))


@pytest.mark.parametrize(("unit", "unit_m", "digits"), [("m", 1, 3), ("cm", 0.01, 1), ("ft", 0.3048, 3)])
def test_positions_to_a_millimetre_are_read_in_any_unit(unit, unit_m, digits):
    rows = plain_play() / (1, unit_m, unit_m, unit_m, 1)

    assert_true_to(PLAIN, measured(rows, digits=digits, preamble=(f"# unit = {unit}",)))


def test_positions_that_are_round_by_nature_are_not_refused():
    rows = scripted(PLAIN | {"accel_time": 0}, flat, (0, 0, 0), lambda *_: ((6, 0), {}), seconds=5)

    assert measured(one_after_another([rows]), digits=2)["run_speed"] == 6
