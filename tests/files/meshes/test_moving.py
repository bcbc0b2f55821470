"""Platforms, doors and the other things that move, in levels whose answers are known."""

import pytest
from levels import SURE, findings_of, tiers_of
from scenes import block, ground, marker, scene_report, tier_of, tunnel, volume

from gymgen.core.errors import GymgenError

CHASM = [ground("Near", (-3, 0)), ground("Far", (14, 17)), marker("spawn", -2, 0, 0), marker("goal", 16, 0, 0)]
CLIFF = [ground("Low", (-3, 0)), ground("Roof", (2, 5), 7), marker("spawn", -2, 0, 0), marker("goal", 4, 7, 0)]
CORRIDOR = [*tunnel((0, 6)), marker("spawn", 1, 0, 0), marker("goal", 5, 0, 0)]
IN_THE_WAY = ((2.9, 3.1), (0, 3))
OVER_THE_CHASM = [(x, 0, 0) for x in range(1, 13)]


def ferry(zs=(-1, 1), **fields):
    return ground("Ferry", (0, 2), zs=zs, **{"body": "moving", "path": OVER_THE_CHASM} | fields)


def test_a_platform_carries_the_player_over_a_gap_that_is_otherwise_impossible():
    report = scene_report([*CHASM, ferry()])

    assert tiers_of(report) == ["comfortable"]
    assert report.taken.links == ("Ferry",)
    assert tier_of([*CHASM, ferry(body="static", path=())]) == "impossible"


def test_a_lift_carries_the_player_up_a_cliff_and_down_again():
    report = scene_report([*CLIFF, ground("Lift", (0, 2), path=[(0, 7, 0)])])

    assert tiers_of(report) == ["comfortable"]
    assert findings_of(report, "trap") == findings_of(report, "one_way") == []


def test_a_platform_is_a_floor_along_the_way():
    assert tier_of([*CHASM, ferry(), ground("Isle", (6, 8), zs=(1.5, 4))], goals=["7,0,3"]) == "comfortable"


def test_a_lift_that_stops_far_short_does_not_reach_the_top():
    assert tier_of([*CLIFF, ground("Lift", (0, 2), path=[(0, 2, 0)])]) == "impossible"


@pytest.mark.parametrize(("lintel_y", "is_sure"), [(-3, False), (0.7, False), (2.2, True)])
@pytest.mark.sweep
def test_a_ride_is_sure_only_where_the_body_fits_past_a_wall(lintel_y, is_sure):
    wall = block("Wall", (6.9, 7.1), (lintel_y, 9), (-9, 9))

    assert (tier_of([*CHASM, ferry(), wall]) in SURE) == is_sure


def test_a_ride_through_something_deadly_is_not_sure():
    assert tier_of([*CHASM, ferry(), volume("deadly", (6.5, 7.5), (-3, 9), (-9, 9))]) not in SURE


def test_a_lift_through_a_ceiling_is_not_sure():
    ceiling = ground("Ceiling", (-3, 5), 4, (-4, 4))

    assert tier_of([*CLIFF, ceiling, ground("Lift", (0, 2), path=[(0, 7, 0)])]) not in SURE


@pytest.mark.parametrize(("width_m", "doors"), [(0.41, ("Ferry",)), (0.43, ())])
def test_a_platform_too_narrow_to_ride_is_a_door_and_still_makes_nothing_impossible(width_m, doors):
    report = scene_report([*CHASM, ferry(zs=(0, width_m))])

    assert report.taken.doors == doors
    assert tiers_of(report) != ["impossible"]


def test_a_pole_that_crosses_a_gap_may_be_ridden():
    assert tier_of([*CHASM, block("Pole", (0, 0.3), (-3, 0), (0, 0.3), path=OVER_THE_CHASM)]) == "uncertain"


@pytest.mark.parametrize("path", [(0, 3, 0), (0, -3, 0), (0, 0, 3)], ids=["up", "down", "aside"])
@pytest.mark.sweep
def test_a_sliding_door_is_open(path):
    report = scene_report([*CORRIDOR, block("Slab", *IN_THE_WAY, path=[path])])

    assert tiers_of(report) == ["comfortable"]
    assert report.taken.doors == ("Slab",)


@pytest.mark.parametrize(
    ("name", "script", "tier"), [("Wall", None, "impossible"), ("Gate", None, "uncertain"), ("Wall", "", "uncertain")]
)
def test_a_solid_with_a_script_or_the_name_of_a_door_may_open(name, script, tier):
    assert tier_of([*CORRIDOR, block(name, *IN_THE_WAY, script=script)]) == tier


@pytest.mark.parametrize(("height_m", "tier"), [(21, "uncertain"), (22, "impossible")])
@pytest.mark.sweep
def test_a_scripted_solid_of_over_twelve_bodies_does_not_open(height_m, tier):
    assert tier_of([*CORRIDOR, block("Wall", (2.9, 3.1), (0, height_m), script="")]) == tier


@pytest.mark.parametrize(
    ("fields", "tier"),
    [
        ({"body": "trigger"}, "impossible"),
        ({"body": "trigger", "path": [(0, 3, 0)]}, "uncertain"),
        ({"body": "trigger", "is_animated": True}, "uncertain"),
        ({"body": "trigger", "script": "position.y = sin(time)"}, "uncertain"),
        ({"body": "moving", "path": [(0, 3, 0)]}, "uncertain"),
        ({"body": "moving"}, "uncertain"),
    ],
)
@pytest.mark.sweep
def test_something_deadly_may_be_got_past_only_if_it_moves(fields, tier):
    assert tier_of([*CORRIDOR, block("Saw", *IN_THE_WAY, groups=["deadly"], **fields)]) == tier


@pytest.mark.parametrize(("fields", "tier"), [({}, "impossible"), ({"path": [(2, 0, 0)]}, "uncertain")])
def test_a_trap_door_may_drop_the_player_into_a_sealed_cellar(fields, tier):
    cellar = [each for each in tunnel((0, 6)) if each["name"] != "Roof"]
    roof = [ground("Roof", xs, 3.2, (-2, 2)) for xs in ((-0.5, 2), (4, 6.5))]
    hatch = ground("Lid", (2, 4), 3.2, (-2, 2), **fields)

    assert tier_of([*cellar, *roof, hatch, marker("spawn", 1, 3.2, 0), marker("goal", 1, 0, 0)]) == tier


def test_a_crate_that_can_be_pushed_is_no_wall_and_may_be_a_step():
    ledge = [ground("Low", (-3, 2)), ground("Ledge", (2, 5), 2.2), marker("spawn", -2, 0, 0), marker("goal", 4, 2.2, 0)]
    report = scene_report([*ledge, block("Crate", (0, 1), (0, 1), (0, 1), body="loose")])

    assert tiers_of(report) == ["uncertain"]
    assert any("Crate" in warning for warning in report.warnings)
    assert tier_of([*CORRIDOR, block("Crate", (2, 4), (0, 3), body="loose")]) == "comfortable"


PAD = volume("JumpPad", (-1, 0), (0, 0.3))


def test_a_jump_pad_in_reach_makes_nothing_impossible_and_is_named():
    report = scene_report([*CLIFF, PAD])

    assert tiers_of(report) == ["uncertain"]
    assert any("JumpPad" in warning for warning in report.warnings)


def test_a_jump_pad_out_of_reach_changes_nothing():
    assert tier_of([*CHASM, volume("JumpPad", (15, 16), (0, 0.3))]) == "impossible"


def test_a_link_or_ignoring_it_settles_a_jump_pad():
    level = [*CLIFF, PAD, ground("Sky", (2, 5), 14), marker("goal_sky", 4, 14, 0)]

    assert tiers_of(scene_report(level, links=[("JumpPad", "Roof")])) == ["comfortable", "impossible"]
    assert tiers_of(scene_report(level, ignore=["JumpPad"])) == ["impossible", "impossible"]


@pytest.mark.parametrize(
    ("link", "said"),
    [
        (((1, 0, 0), (8, 0, 0)), "where they end, and are left out: 1,0,0:8,0,0 (at 8,0,0)"),
        (((1, 0, 0), (-1, 9, 0)), "join a floor to itself"),
    ],
)
def test_a_link_that_leads_nowhere_does_not_settle_a_scripted_platform(link, said):
    report = scene_report([*CHASM, ferry(path=(), script="")], links=[link])

    assert tiers_of(report) == ["uncertain"]
    assert any(said in str(each) for each in report.warnings), report.warnings


def test_the_warning_of_a_link_that_begins_in_the_void_names_only_that_end():
    (warning,) = scene_report(CHASM, links=[((8, 0, 0), "Far")]).warnings

    assert "where they begin" in warning and "(at 8,0,0)" in warning


def test_a_goal_that_moves_the_player_is_the_levels_exit_unless_it_throws_them():
    def tier_past(name, *goals):
        trigger = volume(name, (-1, 0), (0, 1), script="body.position = next_level")
        return scene_report([*CHASM, trigger], goals=["goal", *goals]).goals[0].tier

    assert tier_past("LevelSwitcher") == "uncertain"
    assert tier_past("LevelSwitcher", "LevelSwitcher") == "impossible"
    assert tier_past("JumpPad", "JumpPad") == "uncertain"


def test_a_goal_that_was_taken_for_an_exit_is_named_if_another_is_impossible():
    level = [*CHASM, volume("Portal", (-1, 0), (0, 1))]

    assert scene_report(level, goals=["Portal"]).warnings == ()
    assert "taken to end the level: Portal" in scene_report(level, goals=["Portal", "goal"]).warnings[0]


def test_a_platform_that_only_a_script_moves_may_lead_anywhere():
    assert tier_of([*CHASM, ferry(path=(), script="")]) == "uncertain"


@pytest.mark.parametrize("astray", [ground("goal_astray", (2, 5), 1e8), ground("Astray", (0, 2), path=[(0, 1e8, 0)])])
def test_a_floor_in_play_that_is_absurdly_high_is_refused_by_name(astray):
    with pytest.raises(GymgenError, match=f"19.2 km from the lowest floor.*'{astray['name']}'"):
        scene_report([*CHASM, astray])


def test_a_floor_that_is_absurdly_high_and_out_of_play_is_only_scenery():
    assert scene_report([*CHASM, ground("Astray", (2, 5), 1e8)]).taken.scenery == ("Astray",)
