"""What a Quake map's entities and textures are taken as. Quake's player never jumps 400 units, or climbs 100."""

import pytest
from levels import tiers_of
from scenes import brush, entity, map_file, shapes_in
from support import profile

import gymgen
from gymgen.files.meshes.level import read_level

ACROSS = (-48, 48)
START = entity("info_player_start", origin="24 0 24")


def slab(xs, top=0, texture="rock", ys=ACROSS):
    return brush(xs, ys, (top - 16, top), texture)


def goal(x, y=0, z=0):
    return entity("info_notnull", targetname="goal", origin=f"{x} {y} {z}")


def report_of(*entities, **options):
    return gymgen.audit(map_file(*entities), profile("quake"), **options)


def across_a_chasm(*entities, brushes=()):
    return report_of(entity("worldspawn", slab((0, 96)), slab((600, 696)), *brushes), START, goal(660), *entities)


def along_a_corridor(*entities):
    sides = [brush((0, 256), (y, y + 16), (0, 96)) for y in (-64, 48)]
    ends = [brush((x, x + 16), ACROSS, (0, 96)) for x in (-16, 256)]
    return report_of(
        entity("worldspawn", slab((0, 256)), slab((0, 256), 112), *sides, *ends), START, goal(220), *entities
    )


def barrier(classname, texture="rock", **keys):
    return entity(classname, brush((120, 128), ACROSS, (0, 96), texture), **keys)


@pytest.mark.parametrize(
    ("thing", "tier"),
    [
        (barrier("func_detail"), "impossible"),
        (barrier("func_group", "clip"), "impossible"),
        (barrier("func_group", "sky1"), "impossible"),
        (barrier("func_group", "hint"), "comfortable"),
        (barrier("func_group", "*lava1"), "impossible"),
        (barrier("func_illusionary"), "comfortable"),
        (barrier("func_door", angle=-1), "comfortable"),
        (barrier("func_door_secret"), "comfortable"),
        (barrier("func_pushable"), "comfortable"),
        (barrier("func_wall"), "impossible"),
        (barrier("func_wall", targetname="bars"), "uncertain"),
        (barrier("func_wall", spawnflags=1792), "comfortable"),
        (barrier("func_of_a_mod"), "uncertain"),
        (barrier("trigger_hurt", dmg=99), "comfortable"),
        (barrier("trigger_hurt", dmg=100), "impossible"),
    ],
    ids=lambda value: value.split('"')[3] if "{" in value else value,
)
@pytest.mark.sweep
def test_a_thing_across_a_corridor_is_taken_as_the_game_takes_it(thing, tier):
    assert tiers_of(along_a_corridor(thing)) == [tier]


@pytest.mark.parametrize(
    ("texture", "tier"), [("*water1", "uncertain"), ("*slime", "uncertain"), ("*lava1", "impossible")]
)
@pytest.mark.sweep
def test_water_and_slime_may_be_swum_and_lava_may_not(texture, tier):
    assert tiers_of(across_a_chasm(brushes=[brush((96, 600), ACROSS, (-64, -8), texture)])) == [tier]


@pytest.mark.parametrize("classname", ["trigger_push", "func_of_a_mod"])
@pytest.mark.sweep
def test_a_push_or_an_unknown_platform_may_lead_anywhere(classname):
    report = across_a_chasm(entity(classname, brush((60, 96), ACROSS, (0, 8))))

    assert tiers_of(report) == ["uncertain"]
    assert any(classname in warning for warning in report.warnings)


@pytest.mark.slow
def test_a_secret_door_that_is_a_floor_may_be_walked_on():
    assert tiers_of(across_a_chasm(entity("func_door_secret", slab((96, 600))))) == ["uncertain"]


TELEPORTER = entity("trigger_teleport", brush((64, 96), ACROSS, (0, 64), "trigger"), target="far")


def test_a_teleporter_is_a_link_one_way():
    report = across_a_chasm(TELEPORTER, entity("info_teleport_destination", targetname="far", origin="630 0 8"))

    assert tiers_of(report) == ["comfortable"]
    assert all(link.from_[0] < link.to[0] for link in report.links if link.kind == "link")


def test_a_teleporter_with_no_target_leads_nowhere_and_is_named():
    report = across_a_chasm(TELEPORTER)

    assert tiers_of(report) == ["impossible"]
    assert "These have no target, so they lead nowhere: trigger_teleport." in report.warnings


def train(*corners):
    """It is drawn far from its path, which is a loop."""
    stops = (
        entity("path_corner", targetname=f"p{i}", target=f"p{(i + 1) % len(corners)}", origin=corner)
        for i, corner in enumerate(corners)
    )
    return entity("func_train", brush((0, 64), (0, 64), (900, 916)), target="p0") + "".join(stops)


def test_a_train_follows_its_corners_wherever_it_was_drawn():
    assert tiers_of(across_a_chasm(train("96 -32 -16", "536 -32 -16"))) == ["comfortable"]


@pytest.mark.slow
def test_a_train_may_be_left_on_its_way_back_to_its_first_corner():
    world = entity("worldspawn", slab((0, 96)), slab((700, 796)))
    loop = train("96 -32 -16", "96 900 -16", "1400 900 -16", "1400 -32 -16")

    assert tiers_of(report_of(world, START, goal(750), loop)) == ["uncertain"]


@pytest.mark.parametrize(
    ("thing", "tier"),
    [
        (entity("func_plat", brush((96, 160), ACROSS, (-8, 256))), "comfortable"),
        (entity("func_plat", slab((96, 160), 256), height=256), "comfortable"),
        (entity("func_plat", slab((96, 160), 256), height=32), "impossible"),
        (entity("func_door", slab((96, 160)), angle=-1, lip=-240), "comfortable"),
    ],
    ids=["by_size", "by_height", "too_short", "door"],
)
@pytest.mark.sweep
def test_a_plat_or_a_wide_door_is_a_lift_as_far_as_it_travels(thing, tier):
    world = entity("worldspawn", slab((0, 96)), slab((160, 256), 256))

    assert tiers_of(report_of(world, START, goal(220, z=256), thing)) == [tier]


def test_an_exit_is_a_goal_and_a_classname_or_a_target_name_finds_others():
    level = [entity("worldspawn", slab((0, 256))), START, entity("item_key1", origin="100 8 16", targetname="silver")]
    level.append(entity("trigger_changelevel", brush((200, 232), ACROSS, (0, 64), "trigger"), map="next"))
    keys = report_of(*level, goals=["item_key*"]).goals

    assert [(each.name, each.tier) for each in report_of(*level).goals] == [("exit to next", "comfortable")]
    assert [(each.name, each.at) for each in keys] == [("item_key1 silver", (100, 8, 20))]


@pytest.mark.parametrize(("ledge_z", "tier"), [(48, "comfortable"), (160, "impossible")])
def test_an_item_at_the_edge_of_a_ledge_that_cannot_be_climbed_is_picked_up_from_below(ledge_z, tier):
    world = entity("worldspawn", slab((0, 96)), brush((96, 160), ACROSS, (0, ledge_z)))
    nails = entity("item_spikes", origin=f"96 0 {ledge_z}")

    assert tiers_of(report_of(world, START, nails, goals=["item_spikes"])) == [tier]


@pytest.mark.parametrize(("single", "starts"), [(START, ["info_player_start"]), ("", ["info_player_deathmatch"] * 2)])
def test_deathmatch_starts_count_only_if_there_is_no_other(single, starts):
    others = (entity("info_player_deathmatch", origin=f"{x} 0 24") for x in (50, 70))
    level = read_level(map_file(entity("worldspawn", slab((0, 96))), single, *others))

    assert [part.name for part in level.starts] == starts


def test_a_brush_is_called_by_the_texture_that_covers_most_of_it():
    thin = slab((0, 96), texture="trim").splitlines()
    thin[3:5] = [line.replace("trim", "grass") for line in thin[3:5]]

    assert list(shapes_in(map_file(entity("worldspawn", "\n".join(thin))))) == ["grass brush"]


def test_an_origin_brush_is_no_part_of_its_entity():
    door = entity("func_door_rotating", slab((0, 96)), slab((200, 216), texture="origin"))

    assert shapes_in(map_file(door))["func_door_rotating"].bounds[1, 0] == 96


def test_all_that_is_in_a_layer_that_is_not_exported_is_left_out():
    layer = entity("func_group", slab((0, 8), texture="sketch"), _tb_id=1, _tb_layer_omit_from_export=1)
    group = entity("func_group", slab((0, 8), texture="grouped"), _tb_id=2, _tb_layer=1)
    path = map_file(entity("worldspawn", slab((0, 96))), layer, group, barrier("func_wall", _tb_group=2))

    assert list(shapes_in(path)) == ["rock brush"]


def test_a_metric_profile_reads_32_units_to_the_metre():
    assert read_level(map_file(entity("worldspawn", slab((0, 96))))).triangles[..., 0].max() == pytest.approx(3)
