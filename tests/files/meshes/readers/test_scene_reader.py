"""The `.gymscene` file, field by field."""

import json
import math
import random
from pathlib import Path

import numpy as np
import pytest
from levels import tiers_of
from scenes import UNMOVED, block, example_in_docs, ground, marker, scene_file, shapes_in, volume, volume_of
from support import heights_at, profile, refused, run

import gymgen
from gymgen.files.meshes.level import read_level
from gymgen.files.meshes.parts import PartMotion

FLOOR = ground("Floor", (-3, 3))
CORNER = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1]
UPWARD = [0, 0, 0, 0, 0, 1, 1, 0, 0]


def triangles_of(shape, matrix=(*UNMOVED, 0, 0, 0), **fields):
    thing = {"name": "Thing", "colliders": [{"shape": 0, "matrix": matrix}]}
    return shapes_in(scene_file([thing], shapes=[shape], **fields))["Thing"].triangles


def solids_of(objects):
    return {part.name for part in read_level(scene_file(objects)).solids}


def test_the_example_in_the_docs_is_a_walk_to_its_goal():
    Path("level.gymscene").write_text(example_in_docs("json"), "utf-8")
    report = gymgen.audit("level.gymscene", profile("hero"))

    assert report.taken.spawn == ("Player",)
    assert [(goal.at, goal.tier) for goal in report.goals] == [((8, 0, 0), "comfortable")]


@pytest.mark.parametrize(
    ("shape", "size", "volume_m3"),
    [
        ({"type": "box", "size": [1, 2, 3]}, (1, 2, 3), 6),
        ({"type": "sphere", "radius": 2}, (4, 4, 4), 32 / 3 * math.pi),
        ({"type": "cylinder", "radius": 1, "height": 3}, (2, 3, 2), 3 * math.pi),
        ({"type": "capsule", "radius": 1, "height": 3}, (2, 3, 2), 7 / 3 * math.pi),
        ({"type": "convex", "points": [*CORNER, 0.1, 0.1, 0.1]}, (1, 1, 1), 1 / 6),
        ({"type": "mesh", "points": CORNER, "triangles": [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3]}, (1, 1, 1), 1 / 6),
    ],
)
@pytest.mark.parametrize("mirror", [1, -1])
def test_a_shape_has_its_size_and_faces_outward_though_it_is_mirrored(shape, size, volume_m3, mirror):
    triangles = triangles_of(shape, [mirror, *UNMOVED[1:], 5, 6, 7])

    assert np.ptp(triangles, axis=(0, 1)) == pytest.approx(size)
    assert volume_of(triangles) == pytest.approx(volume_m3, rel=0.07)


@pytest.mark.parametrize(
    ("is_reversed", "is_two_sided", "ups_and_downs"),
    [(False, False, [1, 0]), (True, False, [0, 1]), (True, True, [1, 1])],
)
def test_a_mesh_faces_the_way_that_its_file_says(is_reversed, is_two_sided, ups_and_downs):
    shape = {"type": "mesh", "points": UPWARD, "is_two_sided": is_two_sided}

    assert list(map(len, heights_at(triangles_of(shape, are_faces_reversed=is_reversed), 0.2, 0.2))) == ups_and_downs


def test_heights_run_row_by_row_and_leave_out_holes_and_nulls():
    heights = [0, 1, 2, 10, 11, 12, 20, 21, None]
    triangles = triangles_of({"type": "heights", "columns": 3, "heights": heights, "holes": [1]})
    tops = [heights_at(triangles, x, z)[0].tolist() for x, z in [(0.2, 0.3), (1.5, 0.4), (0.2, 1.3), (1.9, 1.9)]]

    assert tops == [[pytest.approx(3.2)], [], [pytest.approx(13.2)], []]


def test_an_endless_plane_lies_under_everything():
    sea = {"name": "Sea", "colliders": [{"shape": 1, "matrix": [*UNMOVED, 0, -2, 0]}]}
    path = scene_file([sea, ground("Far", (500, 503))], shapes=[{"type": "box"}, {"type": "plane"}])

    assert heights_at(shapes_in(path)["Sea"].triangles, 520, 11)[0] == pytest.approx([-2])


@pytest.mark.parametrize(
    ("fields", "to_file"),
    [
        ({"up": "z", "is_left_handed": True, "unit": 0.01}, [[100, 0, 0], [0, 0, 100], [0, 100, 0]]),
        ({"up": "y", "is_left_handed": True}, [[-1, 0, 0], [0, 1, 0], [0, 0, 1]]),
        ({"up": "z"}, [[1, 0, 0], [0, 0, 1], [0, -1, 0]]),
        ({"up": "y"}, np.eye(3)),
    ],
    ids=["unreal", "unity", "blender", "godot"],
)
@pytest.mark.sweep
def test_a_level_with_a_lift_has_the_same_tiers_in_each_editors_axes_and_points_in_its_own(fields, to_file):
    def converted(points):
        return (np.reshape(points, (-1, 3)) @ to_file).ravel().tolist()

    def in_file(each):
        colliders = [one | {"matrix": converted(one["matrix"])} for one in each.get("colliders", ())]
        moves = [[*UNMOVED, *converted(move[9:])] for move in each.get("moves", ())]
        return each | {"at": converted(each["at"]), "colliders": colliders, "moves": moves}

    goals = [(4, 7, 1), (4, 15, -1)]
    floors = [ground("Low", (-3, 0)), ground("High", (2, 5), 7), ground("Sky", (2, 5), 15)]
    level = [*floors, ground("Lift", (0, 2), path=[(0, 7, 0)]), marker("spawn", -2, 0, 0)]
    level += [marker("goal", *at) for at in goals]
    report = gymgen.audit(scene_file(list(map(in_file, level)), **fields), profile("hero"))

    assert tiers_of(report) == ["comfortable", "impossible"]
    assert [list(goal.at) for goal in report.goals] == list(map(converted, goals))


def test_only_what_meets_the_players_mask_and_stands_still_is_solid():
    box = ((0, 1), (0, 1))
    objects = [
        block("Player", *box, body="character", mask=0b101),
        block("Sword", *box, parent=0),
        block("OnFirst", *box, layer=0b001),
        block("OnSecond", *box, layer=0b010),
        block("OnBoth", *box, layer=0b110),
        block("Enemy", *box, body="character", script=""),
        block("Ball", *box, body="loose"),
        volume("Zone", *box),
    ]

    assert solids_of(objects) == {"OnFirst", "OnBoth"}


def test_a_hidden_mesh_is_solid_only_if_it_is_named_as_a_collider():
    hidden = [ground(name, (5, 6), body="drawn", is_hidden=True) for name in ("Cutter", "UCX_Wall")]

    assert solids_of([ground("Floor", (-3, 3), body="drawn"), *hidden]) == {"Floor", "UCX_Wall"}


@pytest.mark.parametrize(
    ("name", "script", "is_camera", "starts"),
    [
        ("ThePlayer", None, False, ["ThePlayer"]),
        ("Bob", "Input.get_axis()", False, ["Bob"]),
        ("Bob", None, True, ["Bob"]),
        ("Bob", "", False, []),
    ],
)
@pytest.mark.parametrize("body", ["character", "loose"])
def test_the_player_is_called_so_or_reads_input_or_carries_a_camera(name, script, is_camera, starts, body):
    someone = block(name, (0, 1), (0, 2), body=body, script=script)
    level = read_level(scene_file([FLOOR, someone, marker("Eye", 0, 2, 0, parent=1, is_camera=is_camera)]))

    assert [part.name for part in level.starts] == starts


def test_a_group_is_one_more_name_and_namesakes_are_told_apart_by_their_parents():
    rooms = [marker("North", 0, 0, 0), marker("South", 0, 0, 0)]
    coins = [volume("Area3D", (x, x + 0.5), (0, 1), parent=x, groups=["coins"]) for x in (0, 1)]
    path = scene_file(
        [*rooms, *coins, FLOOR, marker("spawn", -2, 0, 0), volume("Pit", (2, 3), (0, 1), groups=["deadly"])]
    )
    report = gymgen.audit(path, profile("hero"), goals=["coins"])

    assert [goal.name for goal in report.goals] == ["North", "South"]
    assert report.taken.deadly == ("Pit",)


@pytest.mark.parametrize(
    ("fields", "motion"),
    [
        ({"script": "body.velocity.y = 20"}, PartMotion.MAY_EXIT),
        ({"script": "who.velocity.y += 20"}, PartMotion.MAY_EXIT),
        ({"script": "(body as Hero).velocity = push"}, PartMotion.MAY_EXIT),
        ({"script": "body.set_global_position(exit)"}, PartMotion.MAY_EXIT),
        ({"script": "other.transform.position = exit;"}, PartMotion.MAY_EXIT),
        ({"pushes": True}, PartMotion.UNKNOWN),
        ({"script": "body.is_swimming = true"}, PartMotion.HOLDS_UP),
        ({"script": "if body.velocity.y == 0: score += 1"}, PartMotion.NONE),
        ({"script": "body.position = start", "groups": ["respawn"]}, PartMotion.NONE),
    ],
)
def test_a_volume_may_move_the_player_only_if_something_suggests_it(fields, motion):
    assert shapes_in(scene_file([volume("Thing", (0, 1), (0, 1), **fields)]))["Thing"].motion is motion


def test_a_material_names_its_collider_and_unknown_fields_are_passed_over():
    hot = FLOOR | {"colliders": [FLOOR["colliders"][0] | {"material": "Magma", "friction": 2}], "colour": "red"}

    assert read_level(scene_file([hot], editor="mine"), deadly=["magma"]).deadly.names == ["Magma"]


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"gymscene": 2, "objects": "another form"}, "upgrade gymgen"),
        ({"objects": []}, "no solid"),
        ({"unit": 0}, "unit"),
        ({"up": "x"}, "up"),
        ({"shapes": []}, "objects.0.colliders: there is no shape 0"),
        ({"shapes": [{"type": "torus"}]}, "shapes.0.type"),
        ({"shapes": [{"type": "convex"}]}, "no points"),
        ({"shapes": [{"type": "mesh", "points": [0, 1]}]}, "shapes.0.points"),
        ({"shapes": [{"type": "mesh", "points": CORNER}]}, "shapes.0.triangles"),
        ({"shapes": [{"type": "mesh", "points": CORNER, "triangles": [0, 1, 4]}]}, "there is no point 4"),
        ({"shapes": [{"type": "heights", "heights": [0, 0, 0]}]}, "shapes.0.heights"),
        ({"shapes": [{"type": "heights", "heights": [0, 0, 0, 0], "holes": [1]}]}, "there is no square 1"),
        ({"objects": [FLOOR | {"scripts": [0]}]}, "there is no script 0"),
        ({"objects": [FLOOR | {"parent": 0}]}, "before its parent"),
        ({"objects": [FLOOR | {"at": [0, math.nan, 0]}]}, "objects.0.at.1"),
        ({"objects": [FLOOR | {"moves": [[*UNMOVED, 1e300, 0, 0]]}]}, "'Floor' moves absurdly far"),
        ({"objects": [marker("Link", 0, 0, 0, parent=i - 1) for i in range(257)]}, "deeper than the limit"),
    ],
)
def test_a_damaged_file_is_refused_with_the_field_that_is_at_fault(fields, said):
    path = scene_file([FLOOR])
    path.write_text(json.dumps(json.loads(path.read_text("utf-8")) | fields), "utf-8")

    assert said in refused("audit", path, "--profile", "hero")


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.slow
def test_a_file_with_odd_numbers_is_audited_or_refused_and_never_crashes(seed):
    rng = random.Random(seed)
    for _ in range(6):
        things = [
            ground("Lift", (0, 2), path=[(0, 4, 0)]),
            volume("Water", (0, 2), (0, 1)),
            block("Gate", (0, 1), (0, 2)),
        ]
        matrices = [things[0]["moves"][0], *(each["colliders"][0]["matrix"] for each in things)]
        for matrix in rng.sample(matrices, 2):
            matrix[rng.choice([0, 4, 4, 8, 1, 9, 10])] = rng.choice([0, 0, -1, 1e-12, 60, -1e300])
        path = scene_file([FLOOR, *things, marker("spawn", -2, 0, 0), marker("goal", 1, 9, 0)])

        assert run("audit", path, "--profile", "hero").exit_code in (0, 1, 2)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_as_windows_saves_it(encoding):
    path = scene_file([ground("Entrée du château", (0, 1))])
    text = json.dumps(json.loads(path.read_text("utf-8")), ensure_ascii=False, indent=1)
    path.write_text(text, encoding, newline="\r\n")

    assert list(shapes_in(path)) == ["Entrée du château"]


def test_hostile_names_stay_text_in_the_terminal_and_in_the_report():
    hostile = "<img src=x onerror=alert(1)></script>\x1b[2J\x07\nforged"
    things = [
        volume(f"JumpPad {hostile}", (0, 1), (0, 1)),
        marker(f"goal {hostile}", 0, 9, 0),
        ground(hostile, (9, 12), 9),
    ]
    path = scene_file([FLOOR, marker("spawn", -2, 0, 0), *things], warnings=[f"Exporter: {hostile}"])
    result = run("audit", path, "--profile", "hero", "--out", "report")
    page = Path("report/report.html").read_text("utf-8")

    assert "Exporter: <img" in result.stderr
    assert "\x07" not in result.output and "\nforged" not in result.output
    assert "onerror" in page and "<img src=x" not in page
