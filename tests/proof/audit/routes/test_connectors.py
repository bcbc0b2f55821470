"""The floor that each end of a lift or a teleporter takes, and the warnings about those that do nothing."""

import pytest
from levels import box, reported, slab, tiers_of, turn
from support import profile

SHAFT = {"Yard": slab((-5, 2)), "Landing": slab((2, 5), 5), "spawn": (-4, 0, 0), "goal": (4, 5, 0)}
ISLANDS = {"Yard": slab((-4, 0)), "Island": slab((14, 17)), "spawn": (-3, 0, 0), "goal": (16, 0, 0)}


def warnings_about(report, words):
    return [warning for warning in report.warnings if words in warning]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.sweep
def test_a_lift_that_is_declared_at_its_own_stops_leads_to_the_landing_beside_it(seed):
    report = reported(SHAFT | {"lift_bottom": (1, 0, 0), "lift_top": (1, 5, 0)}, place=turn(seed))

    (goal,) = report.goals
    assert (goal.tier, [move.kind for move in goal.route]) == ("comfortable", ["link"])
    assert goal.route[0].rise == pytest.approx(5, abs=0.05)
    assert report.warnings == ()


def test_a_lift_does_not_lead_through_the_wall_of_its_shaft():
    wall = box((1.7, 2), (0, 12), (-12, 12))

    assert tiers_of(reported(SHAFT | {"Wall": wall}, links=[((1, 0, 0), (1, 5, 0))])) == ["impossible"]


def test_a_lift_that_stops_far_from_any_landing_is_said_to_join_a_floor_to_itself():
    report = reported(SHAFT | {"lift_a_from": (-3, 0, 0), "lift_a_to": (-3, 5, 0)})

    (warning,) = warnings_about(report, "itself")
    assert "lift_a" in warning
    assert tiers_of(report) == ["impossible"]


def test_a_teleporter_across_a_long_floor_is_a_short_cut_and_gets_no_warning():
    hall = {"Hall": slab((-2, 32)), "spawn": (0, 0, 0), "teleporter_from": (1, 0, 0), "teleporter_to": (30, 0, 0)}

    assert warnings_about(reported(hall), "itself") == []


@pytest.mark.parametrize(("way_out_y", "is_survived"), [(3, True), (20, False)])
def test_the_fall_from_a_teleporters_way_out_must_be_survived(way_out_y, is_survived):
    report = reported(ISLANDS, profile("hero", fall_limit=4), links=[((-1, 0, 0), (15, way_out_y, 0))])

    assert (tiers_of(report) == ["comfortable"]) == is_survived


def test_a_teleporter_that_puts_the_feet_on_lava_is_no_sure_way_to_the_bank():
    report = reported(ISLANDS | {"deadly": slab((11, 14))}, links=[((-1, 0, 0), (12.5, 0, 0))])

    assert tiers_of(report) in (["uncertain"], ["impossible"])
