"""Water, ladders and teleporters, past which a level is uncertain."""

import pytest
from levels import findings_of, tiers_of
from scenes import block, brush, entity, ground, map_file, marker, scene_report, tier_of, tunnel, volume
from support import profile

import gymgen

SHORES = [ground("Near", (-3, 0)), ground("Far", (30, 33)), marker("spawn", -2, 0, 0), marker("goal", 32, 0, 0)]


def test_what_lies_past_water_is_uncertain_and_a_warning_names_the_water():
    report = scene_report([*SHORES, volume("LakeWater", (0, 30), (-3, -0.2))])

    assert tiers_of(report) == ["uncertain"]
    assert any("LakeWater" in warning for warning in report.warnings)


@pytest.mark.parametrize(("ends_at_x", "tier"), [(26, "uncertain"), (18, "impossible")])
@pytest.mark.sweep
def test_water_leads_only_as_far_as_a_jump_from_it(ends_at_x, tier):
    assert tier_of([*SHORES, volume("Water", (0, ends_at_x), (-3, -0.2))]) == tier


@pytest.mark.slow
def test_a_chain_of_ropes_leads_on_though_the_middle_one_is_far_from_any_floor():
    ropes = [volume("Rope", (x, x + 0.5), (0, 1), (0, 0.5)) for x in range(3, 30, 4)]

    assert tier_of([*SHORES, *ropes]) == "uncertain"


def test_a_ladders_volume_may_be_climbed():
    cliff = [ground("Low", (-3, 0)), ground("Top", (0, 3), 8), marker("spawn", -2, 0, 0), marker("goal", 2, 8, 0)]

    assert tier_of([*cliff, volume("Ladder", (-0.5, 0), (0, 8))]) == "uncertain"


@pytest.mark.parametrize(("wall_top_y", "tier"), [(6, "impossible"), (4, "uncertain")])
def test_water_leads_over_a_wall_and_not_through_it(wall_top_y, tier):
    rooms = [*tunnel((0, 12), 6), block("Wall", (3, 3.5), (0, wall_top_y)), marker("spawn", 1, 0, 0)]

    assert tier_of([*rooms, volume("Water", (0, 5), (0, 5)), marker("goal", 11, 0, 0)]) == tier


@pytest.mark.parametrize(("x", "tier"), [(1.5, "uncertain"), (4.5, "impossible")])
@pytest.mark.sweep
def test_a_goal_high_in_a_flooded_room_may_be_swum_to_only_from_that_room(x, tier):
    rooms = [*tunnel((0, 6), 9), block("Wall", (3, 3.5), (0, 9)), marker("spawn", 1, 0, 0)]

    assert tier_of([*rooms, volume("Water", (0, 6), (0, 9)), marker("goal", x, 8, 0)]) == tier


@pytest.mark.parametrize(("x", "tier"), [(10, "uncertain"), (45, "impossible")])
@pytest.mark.sweep
def test_a_goal_under_water_is_uncertain_though_it_has_no_floor(x, tier):
    lake = [ground("Near", (-3, 0)), volume("Water", (0, 20), (-3, 0)), marker("spawn", -2, 0, 0)]

    assert tier_of([*lake, marker("goal", x, -2, 0)]) == tier


@pytest.mark.parametrize(("water", "traps"), [([], 1), ([volume("Water", (0, 4), (0, 4))], 0)])
@pytest.mark.sweep
def test_a_pit_is_no_trap_if_it_is_full_of_water(water, traps):
    pit = [*tunnel((-4, 4), 8), block("Edge", (-4, 0), (0, 4)), marker("spawn", -2, 4, 0), marker("goal", -3, 4, 0)]

    assert len(findings_of(scene_report([*pit, *water]), "trap")) == traps


def teleported_to(way_out, *brushes):
    """The tier of a goal on an island, with a teleporter on another."""
    islands = [brush((x, x + 128), (-64, 64), (-16, 0)) for x in (0, 1000)]
    path = map_file(
        entity("worldspawn", *islands, *brushes),
        entity("info_player_start", origin="24 0 24"),
        entity("info_notnull", targetname="goal", origin="1100 0 0"),
        entity("trigger_teleport", brush((96, 128), (-32, 32), (0, 64), "trigger"), target="there"),
        entity("info_teleport_destination", targetname="there", origin=way_out),
    )
    return gymgen.audit(path, profile("quake")).goals[0].tier


@pytest.mark.slow
def test_a_teleporter_that_ends_in_the_air_may_be_steered_from():
    assert teleported_to("920 0 300") == "uncertain"
    assert teleported_to("500 0 100") == "impossible"


@pytest.mark.slow
def test_a_teleporter_that_ends_in_deep_water_leads_where_the_water_does():
    assert teleported_to("600 0 -64", brush((500, 1000), (-64, 64), (-128, 0), "*water1")) == "uncertain"
