"""Why a goal is not sure: the thing to fix by its name, with its size and the limit that the sheet gives."""

import re

import numpy as np
import pytest
from levels import box, findings_of, floor, ramp, reported, slab, turn
from support import profile

import gymgen

SHEET = {metric.id: metric.value for metric in gymgen.get_metrics(profile("hero"))}
YARD = {"Yard": slab((-5, 0)), "spawn": (-4, 0, 0)}


def sizes_in(text):
    return [float(size) for size in re.findall(r"([\d.]+) m\b", text)]


def crate(height_m, *, apart_m=0):
    return YARD | {"Crate": box((apart_m, 3), (-0.5, height_m), (-2, 2)), "goal": (2, height_m, 0)}


@pytest.mark.parametrize(
    ("height_m", "tier", "limit"), [(1.5, "uncertain", "ledge_sure"), (2.5, "impossible", "ledge_never")]
)
@pytest.mark.sweep
def test_a_ledge_is_given_by_its_name_its_height_and_the_limit(height_m, tier, limit):
    (goal,) = reported(crate(height_m)).goals

    assert goal.tier == tier and "Crate" in goal.reason
    assert sizes_in(goal.reason) == pytest.approx([height_m, SHEET[limit]], abs=0.02)


@pytest.mark.parametrize(("width_m", "tier", "limit"), [(6.5, "uncertain", "gap_sure"), (9, "impossible", "gap_never")])
@pytest.mark.sweep
def test_a_gap_is_given_by_both_its_banks_its_width_and_the_limit(width_m, tier, limit):
    (goal,) = reported(YARD | {"Boat": slab((width_m, width_m + 3)), "goal": (width_m + 2, 0, 0)}).goals

    assert goal.tier == tier and "Yard" in goal.reason and "Boat" in goal.reason
    assert sizes_in(goal.reason) == pytest.approx([width_m, SHEET[limit]], abs=0.05)


def test_a_fatal_drop_is_given_by_its_height_and_the_fall_limit():
    (goal,) = reported(YARD | {"Cellar": slab((0, 3), -7), "goal": (2, -7, 0)}, profile("hero", fall_limit=4)).goals

    assert "Cellar" in goal.reason
    assert sizes_in(goal.reason) == pytest.approx([7, 4], abs=0.02)


def test_a_goal_overhead_is_given_by_its_height_over_the_floor():
    (goal,) = reported(YARD | {"goal": (-2, 6, 0)}).goals

    assert sizes_in(goal.reason) == pytest.approx([6, SHEET["ledge_never"] + 1.8], abs=0.02)


def test_a_sure_goal_has_no_reason():
    assert reported(crate(0.5)).goals[0].reason == ""


@pytest.mark.parametrize(("apart_m", "seed"), [(0.3, 0), (0, 1), (0, 2), (0.1, 3), (0.4, 4)])
@pytest.mark.sweep
def test_a_ledge_is_never_called_a_gap(apart_m, seed):
    report = reported(crate(1.5, apart_m=apart_m), place=turn(seed))

    (finding,) = findings_of(report, "uncertain_ledge")
    for text in (finding.message, report.goals[0].reason):
        assert "Crate" in text and "gap" not in text


@pytest.mark.parametrize("height_m", [1.88, 1.5])
def test_a_low_tunnel_on_an_unbroken_floor_is_blamed_by_its_height_and_is_no_gap(height_m):
    level = {"Yard": slab((-5, 5)), "Lintel": box((0, 2), (height_m, 9), (-12, 12))}
    upright = profile(shape="box", jump_height=1, gravity=20)

    (goal,) = reported(level, upright, start=(-4, 0, 0), goals=[(4, 0, 0)]).goals

    assert "gap" not in goal.reason
    assert all(size == pytest.approx(height_m, abs=0.02) for size in sizes_in(goal.reason)[:1])


def test_a_goal_under_a_deadly_sheet_is_not_said_to_be_in_a_solid():
    sheet = box((-12, 12), (-3, -3), (-12, 12))[6:8]

    (goal,) = reported(YARD | {"Cellar": slab((0, 3), -6), "goal": (2, -6, 0), "deadly": sheet}).goals

    assert goal.tier == "impossible" and "solid" not in goal.reason


def test_a_slope_that_is_sure_is_not_blamed_for_a_step_in_it():
    zs = (-1.5, 1.5)
    bank = np.concatenate([ramp((0, 2), (0, 1.6), zs), ramp((2, 4), (1.95, 3.55), zs)])
    level = {"Yard": slab((-4, 0)), "Bank": bank, "Top": floor((4, 7), 3.55, zs), "spawn": (-2, 0, 0)}

    (goal,) = reported(level | {"goal": (6, 3.55, 0)}, profile("hero", jump_height=0)).goals

    assert goal.tier == "uncertain" and "a bump or a squeeze on a 38.7 degree slope" in goal.reason
