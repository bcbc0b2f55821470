"""What is taken to kill on touch: by its own name, or by a pattern for nodes and materials."""

import pytest
from levels import box, gltf, level_file, reported, slab, tiers_of, write_glb, write_obj
from scenes import ground, marker, scene_report, volume
from support import profile

import gymgen
from gymgen.files.meshes.level import read_level

CUBE = box((0, 1), (0, 1), (0, 1))
BANKS = {"Near": slab((-3, 0)), "Far": slab((9, 12)), "spawn": (-2, 0, 0), "goal": (11, 0, 0)}


@pytest.mark.parametrize(
    ("name", "kills"),
    [
        ("deadly", True),
        ("Deadly_Lava", True),
        ("Spikes_deadly", True),
        ("Spikes_deadly.001", True),
        ("Deadlyish", False),
        ("Undeadly", False),
        ("Lava", False),
    ],
)
def test_a_node_kills_if_its_name_begins_or_ends_with_the_word(name, kills):
    assert read_level(level_file({"Yard": CUBE + 2, name: CUBE})).deadly.names == [name] * kills


@pytest.mark.parametrize(
    ("name", "deadly", "is_asked"),
    [
        ("DeathPlane", [], True),
        ("kill_zone2", [], True),
        ("PlayerKillZone", [], True),
        ("dead_end", [], False),
        ("DeathPlane", ["Death*"], False),
        ("SkillPickup", [], False),
    ],
)
def test_a_volume_that_only_sounds_deadly_is_harmless_and_gets_a_warning(name, deadly, is_asked):
    level = [ground("Yard", (-3, 3)), volume(name, (5, 6), (0, 1)), marker("spawn", -2, 0, 0)]

    report = scene_report(level, deadly=deadly)

    assert bool(report.taken.deadly) == bool(deadly)
    assert any(f"harmless: {name}" in warning for warning in report.warnings) == is_asked


def test_all_that_is_under_a_deadly_group_kills():
    group = {"name": "deadly", "children": [{"name": name, "mesh": CUBE} for name in ("Saw", "Spike")]}

    level = read_level(write_glb("level.glb", *gltf([{"name": "Yard", "mesh": CUBE + 2}, group])))

    assert [part.name for part in level.deadly.triangles] == ["Saw", "Spike"]


@pytest.mark.parametrize(("deadly", "tier"), [(["lav*"], "impossible"), (["Water"], "comfortable")])
def test_a_material_kills_without_the_rest_of_its_mesh_and_a_pattern_for_nothing_is_warned_of(deadly, tier):
    path = write_obj("level.obj", {"Stone": [*BANKS["Near"], *BANKS["Far"]], "Lava": slab((0, 9))})
    path.write_text("o Cave\n" + path.read_text("utf-8").replace("o ", "usemtl "), "utf-8")

    report = gymgen.audit(path, profile("hero"), start=(-2, 0, 0), goals=[(-1, 0, 1), (11, 0, 0)], deadly=deadly)

    assert tiers_of(report) == ["comfortable", tier]
    assert report.taken.deadly == (("Lava",) if tier == "impossible" else ())
    assert any("'Water'" in warning for warning in report.warnings) == (tier == "comfortable")


@pytest.mark.parametrize("collider", ["Lava_collision", "UCX_Lava_00"])
def test_the_collision_mesh_of_something_deadly_is_no_safe_floor(collider):
    level = BANKS | {"Lava": slab((0, 9), -0.2), collider: slab((0, 9))}

    assert tiers_of(reported(level, deadly=["Lava"])) == ["impossible"]
