"""A ramp at the hero's slope limit of 45 degrees is reported, even where its top has another way up."""

import math

import pytest
from levels import box, findings_of, ramp, reported, slab, tiers_of, turn

YARD = {"Yard": slab((-8, 3), zs=(-6, 6)), "spawn": (-7, 0, 0)}
DECK = {"Deck": box((0, 3), (0, 2), (-6, 6)), "goal": (1.5, 2, 0)}
GENTLE_WAY_UP = {"Road": ramp((-6, 0), (0, 2), zs=(3, 6))}


def ramp_to_the_deck(degrees, width_m=4):
    return {"Ramp": ramp((-2 / math.tan(math.radians(degrees)), 0), (0, 2), zs=(-4, width_m - 4))}


@pytest.mark.parametrize("seed", [1, 2])
def test_a_ramp_at_the_limit_is_reported_though_its_top_is_comfortable(seed):
    report = reported(YARD | DECK | GENTLE_WAY_UP | ramp_to_the_deck(45), place=turn(seed))

    (finding,) = findings_of(report, "uncertain_walk")
    assert (tiers_of(report), finding.meshes) == (["comfortable"], ("Ramp",))
    assert "45 degree" in finding.message


@pytest.mark.parametrize(
    ("degrees", "width_m"), [(40, 4), (60, 4), (45, 0.7)], ids=["surely walked", "never walked", "narrow"]
)
def test_no_other_slope_is_reported(degrees, width_m):
    report = reported(YARD | DECK | GENTLE_WAY_UP | ramp_to_the_deck(degrees, width_m))

    assert findings_of(report, "uncertain_walk") == []


def test_a_ramp_that_is_the_only_way_up_is_reported_once_with_what_lies_past_it():
    (finding,) = reported(YARD | DECK | ramp_to_the_deck(45)).findings

    assert "Deck" in finding.message
