"""Hand-written Godot scenes, read by Godot itself."""

from pathlib import Path

import levels
import numpy as np
import pytest
from levels import tiers_of
from scenes import shapes_in, volume_of
from support import contents, heights_at, profile, refused

import gymgen
from gymgen.files.godot_program import Godot
from gymgen.files.meshes.level import read_level
from gymgen.files.meshes.readers import godot_reader

pytestmark = pytest.mark.slow
LEVEL = Path("game/level.tscn")
CUBE = '[sub_resource type="BoxShape3D" id="cube"]\n'


@pytest.fixture(autouse=True)
def _in_a_game(_in_an_empty_folder, godot_program):
    LEVEL.parent.mkdir()
    saved("project.godot", "config_version=5\n")


def saved(name, text):
    (LEVEL.parent / name).write_text(text, "utf-8")
    return LEVEL.parent / name


def node(name, kind, parent=".", *lines, more="", **properties):
    lines = [*lines, *(f"{key} = {value}" for key, value in properties.items())]
    return "\n".join([f'[node name="{name}" type="{kind}" parent="{parent}" {more}]', *lines, ""])


def body(name, at, size=(3, 1, 3), kind="StaticBody3D", parent=".", **properties):
    """A box whose middle is `at`."""
    path = name if parent == "." else f"{parent}/{name}"
    shape = node("Shape", "CollisionShape3D", path, shape='SubResource("cube")', scale=f"Vector3{size}")
    return node(name, kind, parent, position=f"Vector3{at}", **properties) + shape


def marker(name, *at):
    return node(name, "Marker3D", position=f"Vector3{at}")


def scene(*nodes, resources="", uses=(), name=LEVEL.name, root=""):
    """Each file that it `uses` has its own name for an id."""
    kinds = {".gd": "Script", ".png": "Texture2D", ".svg": "Texture2D"}
    files = "".join(
        f'[ext_resource type="{kinds.get(Path(each).suffix, "PackedScene")}" path="res://{each}" id="{each}"]\n'
        for each in uses
    )
    head = f'[gd_scene format=3]\n{files}{CUBE}{resources}\n[node name="Level" type="Node3D"]\n{root}\n'
    return saved(name, head + "".join(nodes))


def instance(name):
    return f'[node name="Part" parent="." instance=ExtResource("{name}")]\n'


def animations(target, **paths):
    """A library called `moves`, whose animations each take a node from one place to another."""
    tracks = (
        f'[sub_resource type="Animation" id="{title}"]\ntracks/0/type = "value"\n'
        f'tracks/0/path = NodePath("{target}:position")\ntracks/0/keys = {{"times": PackedFloat32Array(0, 1), '
        f'"transitions": PackedFloat32Array(1, 1), "update": 0, "values": [Vector3{start}, Vector3{end}]}}\n'
        for title, (start, end) in paths.items()
    )
    data = ", ".join(f'&"{title}": SubResource("{title}")' for title in paths)
    return "".join(tracks) + f'[sub_resource type="AnimationLibrary" id="moves"]\n_data = {{{data}}}\n'


def animator(**properties):
    return node("Animator", "AnimationPlayer", libraries='{&"": SubResource("moves")}', **properties)


def report_of(path, **options):
    return gymgen.audit(path, profile("hero"), **options)


def solids_in(path):
    return {part.name for part in read_level(path).solids}


FLOOR = body("Floor", (0, -0.5, 0))
SPAWN = marker("spawn", 0, 0, 0)
CHASM = FLOOR + SPAWN + body("Far", (18, -0.5, 0)) + marker("goal", 18, 0, 0)
CURVE = (
    '[sub_resource type="Curve3D" id="curve"]\n_data = {"points": PackedVector3Array(0, 0, 0, 0, 0, 0, 3, -0.5, 0, '
    '0, 0, 0, 0, 0, 0, 15, -0.5, 0), "tilts": PackedFloat32Array(0, 0)}\npoint_count = 2\n'
)
FOLLOWER = node("Path", "Path3D", curve='SubResource("curve")') + node(
    "Follower", "PathFollow3D", "Path", rotation_mode=0
)


def test_solid_is_what_the_players_mask_meets_and_the_player_is_the_start():
    path = scene(
        FLOOR,
        body("Player", (0, 1, 0), kind="CharacterBody3D", collision_mask=3),
        body("Glass", (5, 0, 0), collision_layer=2),
        body("Curtain", (5, 0, 0), collision_layer=4),
        body("Ball", (5, 0, 0), kind="RigidBody3D"),
        body("Frozen", (5, 0, 0), kind="RigidBody3D", freeze="true"),
        body("Enemy", (5, 0, 0), kind="CharacterBody3D", script='ExtResource("enemy.gd")'),
        body("Zone", (5, 0, 0), kind="Area3D"),
        body("Off", (5, 0, 0)) + "disabled = true\n",
        node("Carved", "CSGBox3D", use_collision="true"),
        node("Sketch", "CSGBox3D"),
        uses=[saved("enemy.gd", "extends CharacterBody3D\n").name],
    )
    level = read_level(path)

    assert {part.name for part in level.solids} == {"Floor", "Glass", "Frozen", "Carved"}
    assert [(part.name, part.origin.tolist()) for part in level.starts] == [("Player", [0, 1, 0])]


def test_an_area_may_be_a_goal_or_deadly_by_its_group():
    coin = body("Gem", (1, 1, 0), (0.5, 0.5, 0.5), "Area3D", more='groups=["coins"]')
    spikes = body("Spikes", (0, -5, 0), kind="Area3D", more='groups=["deadly"]')
    report = report_of(scene(FLOOR, SPAWN, coin, spikes), goals=["coins"])

    assert [(goal.name, goal.tier) for goal in report.goals] == [("Gem", "comfortable")]
    assert report.taken.deadly == ("Spikes",)


def test_with_no_player_the_mask_is_that_of_the_players_scenes_if_they_agree():
    path = scene(FLOOR, body("Curtain", (5, 0, 0), collision_layer=2))
    scene(body("Body", (0, 0, 0), kind="CharacterBody3D"), name="player.tscn")
    Path("game/.godot/old").mkdir(parents=True)
    scene(body("Body", (0, 0, 0), kind="CharacterBody3D", collision_mask=2), name=".godot/old/player.tscn")
    assert solids_in(path) == {"Floor"}

    scene(body("Body", (0, 0, 0), kind="CharacterBody3D", collision_mask=2), name="player_two.tscn")
    assert solids_in(path) == {"Floor", "Curtain"}


@pytest.mark.parametrize(
    ("platform", "resources"),
    [
        (
            body("Ferry", (3, -0.5, 0), kind="AnimatableBody3D") + animator(autoplay='"go"'),
            animations("Ferry", go=((3, -0.5, 0), (15, -0.5, 0))),
        ),
        (FOLLOWER + body("Ferry", (0, 0, 0), kind="AnimatableBody3D", parent="Path/Follower"), CURVE),
        (
            body("Ferry", (3, -0.5, 0), kind="AnimatableBody3D")
            + FOLLOWER
            + node("Remote", "RemoteTransform3D", "Path/Follower", remote_path='NodePath("../../../Ferry")'),
            CURVE,
        ),
    ],
    ids=["animation", "path", "remote"],
)
def test_a_platform_carries_the_player_over_a_chasm(platform, resources):
    report = report_of(scene(CHASM, platform, resources=resources))

    assert tiers_of(report) == ["comfortable"]
    assert report.taken.links == ("Ferry",)


@pytest.mark.parametrize(("autoplay", "tier"), [('""', "comfortable"), ('"nudge"', "impossible")])
def test_only_the_animation_that_plays_by_itself_is_followed_if_there_is_one(autoplay, tier):
    lift = body("Lift", (3, -0.5, 0), kind="AnimatableBody3D") + animator(autoplay=autoplay)
    moves = animations("Lift", rise=((3, -0.5, 0), (3, 8.5, 0)), nudge=((3, -0.5, 0), (3, 0.5, 0)))
    path = scene(FLOOR, SPAWN, lift, body("Roof", (6, 8.5, 0)), marker("goal", 6, 9, 0), resources=moves)

    assert tiers_of(report_of(path)) == [tier]


def test_a_platform_that_was_saved_off_the_path_that_it_plays_is_not_boarded_there():
    ferry = body("Ferry", (3, -0.5, 0), kind="AnimatableBody3D") + animator(autoplay='"go"')
    path = scene(CHASM, ferry, resources=animations("Ferry", go=((15, -0.5, 0), (15, -0.5, 9))))

    assert tiers_of(report_of(path)) == ["impossible"]


def test_height_maps_boundaries_mirrored_nodes_and_turned_cells_are_where_godot_has_them():
    resources = (
        '[sub_resource type="HeightMapShape3D" id="hills"]\nmap_width = 3\nmap_depth = 3\n'
        "map_data = PackedFloat32Array(0, 1, 2, 10, 11, 12, 20, 21, nan)\n"
        '[sub_resource type="WorldBoundaryShape3D" id="sea"]\nplane = Plane(0, 1, 0, -7)\n'
        '[sub_resource type="MeshLibrary" id="tiles"]\nitem/0/name = "Beam"\n'
        'item/0/shapes = [SubResource("cube"), Transform3D(2, 0, 0, 0, 1, 0, 0, 0, 0.5, 0, 0, 0.5)]\n'
    )
    quarter_turn_about_y = 16 << 16
    parts = shapes_in(
        scene(
            node("Hills", "StaticBody3D", scale="Vector3(2, 1, 2)"),
            node("Shape", "CollisionShape3D", "Hills", shape='SubResource("hills")'),
            node("Sea", "StaticBody3D"),
            node("Shape", "CollisionShape3D", "Sea", shape='SubResource("sea")'),
            node("Mirror", "Node3D", scale="Vector3(-2, 1, 1)"),
            body("Twin", (5, 0, 0), (1, 2, 3), parent="Mirror"),
            node("Carved", "CSGBox3D", "Mirror", use_collision="true"),
            node(
                "Grid",
                "GridMap",
                mesh_library='SubResource("tiles")',
                data=f'{{"cells": PackedInt32Array(3, 0, {quarter_turn_about_y})}}',
            ),
            resources=resources,
        )
    )

    assert heights_at(parts["Hills"].triangles, -1.6, -1.4)[0] == pytest.approx([3.2])
    assert heights_at(parts["Hills"].triangles, 1.8, 1.8)[0].tolist() == []
    assert heights_at(parts["Sea"].triangles, 20, 3)[0] == pytest.approx([-7])
    assert parts["Twin"].bounds == pytest.approx(np.array([(-11, -1, -1.5), (-9, 1, 1.5)]))
    assert [volume_of(parts[name].triangles) for name in ("Twin", "Carved")] == pytest.approx([12, 2])
    assert parts["Grid"].bounds == pytest.approx(np.array([(7.25, 0.5, 0), (7.75, 1.5, 2)]))


def telling(name):
    """A script that leaves a file beside the game when it runs."""
    return f"extends Node\nfunc _init():\n\tFileAccess.open('{Path.cwd().as_posix()}/{name}.ran', FileAccess.WRITE)\n"


@pytest.mark.parametrize(("run_scripts", "ran"), [(False, set()), (True, {"file", "built_in", "nested", "autoload"})])
def test_scripts_built_in_scripts_and_autoloads_run_only_if_asked(run_scripts, ran):
    def built_in(name):
        return f'[sub_resource type="GDScript" id="code"]\nscript/source = "{telling(name)}"\n'

    saved("project.godot", 'config_version=5\n[autoload]\nGame="*res://autoload.gd"\n')
    for name in ("file", "autoload"):
        saved(f"{name}.gd", telling(name))
    scene(name="part.tscn", root='script = SubResource("code")', resources=built_in("nested"))
    nodes = [FLOOR, SPAWN, instance("part.tscn"), node("Logic", "Node", script='ExtResource("file.gd")')]
    path = scene(
        *nodes, root='script = SubResource("code")', resources=built_in("built_in"), uses=["file.gd", "part.tscn"]
    )
    report_of(path, run_scripts=run_scripts)

    assert {each.stem for each in Path().glob("*.ran")} == ran


def scripted_level(*lines):
    saved("level.gd", "\n\t".join(["extends Node3D\nfunc _ready():", *lines]) + "\n")
    Path("game/.godot").mkdir()
    saved(".godot/global_script_class_cache.cfg", "list=[]\n")  # As the editor leaves it, so that nothing is imported.
    return scene(SPAWN, marker("goal", 0.3, 0, 0), root='script = ExtResource("level.gd")', uses=["level.gd"])


def test_a_level_that_a_script_builds_is_read_once_its_scripts_may_run():
    path = scripted_level(
        "await get_tree().process_frame",
        "var box = CSGBox3D.new()",
        "box.use_collision = true",
        "box.size = Vector3(4, 1, 4)",
        "box.position.y = -0.5",
        "add_child(box)",
    )

    assert "--run-scripts" in refused("audit", path, "--profile", "hero")
    assert tiers_of(report_of(path, run_scripts=True)) == ["comfortable"]


@pytest.mark.parametrize(
    ("line", "said"), [("while true: pass", "never ends"), ("get_tree().quit()", "ended the game")]
)
def test_a_script_that_hangs_or_quits_is_refused(line, said, monkeypatch):
    if "while" in line:
        monkeypatch.setattr(godot_reader, "READING_S", 2)

    assert said in refused("audit", scripted_level(line), "--profile", "hero", "--run-scripts")


def test_a_missing_part_is_refused_by_name_and_a_missing_picture_is_not():
    assert solids_in(scene(FLOOR, uses=["gone.png"])) == {"Floor"}
    assert "res://gone.tscn" in refused(
        "audit", scene(FLOOR, instance("gone.tscn"), uses=["gone.tscn"]), "--profile", "hero"
    )


@pytest.mark.parametrize("text", ["", "[gd_scene format=3]\n[node name="], ids=["empty", "cut_short"])
def test_a_damaged_scene_is_refused(text):
    assert "Godot could not load it" in refused("audit", saved(LEVEL.name, text), "--profile", "hero")


def test_a_scene_outside_any_project_is_refused():
    assert "no project.godot" in refused("audit", scene(FLOOR).rename("loose.tscn"), "--profile", "hero")


def test_a_project_that_makes_every_warning_an_error_is_read():
    warnings = (
        "untyped_declaration inferred_declaration unsafe_method_access unsafe_property_access unsafe_call_argument "
        "unsafe_cast return_value_discarded integer_division unused_variable unused_parameter shadowed_variable "
        "shadowed_variable_base_class incompatible_ternary narrowing_conversion confusable_local_declaration "
        "int_as_enum_without_cast missing_await static_called_on_instance standalone_expression"
    )
    saved("project.godot", "[debug]\n" + "".join(f"gdscript/warnings/{each}=2\n" for each in warnings.split()))

    assert solids_in(scene(FLOOR)) == {"Floor"}


def test_what_was_read_is_kept_until_a_part_of_the_scene_changes_or_the_cache_is_damaged(monkeypatch):
    runs = []
    run_script = Godot.run_script
    monkeypatch.setattr(Godot, "run_script", lambda *given, **named: runs.append(1) or run_script(*given, **named))
    scene(body("Old", (5, 0, 0)), name="part.tscn")
    path = scene(FLOOR, instance("part.tscn"), uses=["part.tscn"])
    assert (solids_in(path), solids_in(path), len(runs)) == ({"Floor", "Old"}, {"Floor", "Old"}, 1)

    scene(body("New", (5, 0, 0)), name="part.tscn")
    assert (solids_in(path), len(runs)) == ({"Floor", "New"}, 2)

    next(Path("game/.godot/gymgen").glob("*.json")).write_text("7", "utf-8")
    assert (solids_in(path), len(runs)) == ({"Floor", "New"}, 3)


def test_a_model_is_imported_in_a_copy_and_again_when_it_changes_and_no_file_of_the_game_does():
    def length_of_model(length_m):
        levels.write_glb("game/rock.glb", *levels.gltf([{"name": "Rock-col", "mesh": levels.slab((0, length_m))}]))
        before = {name: data for name, data in contents("game").items() if not name.startswith(".godot/gymgen/")}
        read_m = shapes_in(path)["Rock"].bounds[1, 0]
        assert {
            name: data for name, data in contents("game").items() if not name.startswith(".godot/gymgen/")
        } == before
        return read_m

    path = scene(instance("rock.glb"), uses=["rock.glb"])
    assert length_of_model(4) == pytest.approx(4, abs=0.01)

    saved(".godot/gymgen/project.json", '{"cut sho')
    assert length_of_model(6) == pytest.approx(6, abs=0.01)


def test_a_fresh_clone_is_read_whole_though_only_a_picture_is_unimported_and_it_holds_a_blend_file():
    saved("paint.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>')
    cached = "res://.godot/imported/paint.svg-0.ctex"
    saved("paint.svg.import", f'[remap]\nimporter="texture"\ntype="CompressedTexture2D"\npath="{cached}"\n')
    saved("draft.blend", "BLENDER")
    sign = node("Sign", "Sprite3D", texture='ExtResource("paint.svg")')
    scene(body("Bridge", (0, 0, 0)), sign, uses=["paint.svg"], name="bridge.tscn")

    assert solids_in(scene(FLOOR, instance("bridge.tscn"), uses=["bridge.tscn"])) == {"Floor", "Bridge"}
    assert Path("game/project.godot").read_text("utf-8") == "config_version=5\n"


def test_a_scene_that_needs_an_unimported_blend_file_is_refused_and_not_read_without_it():
    saved("bridge.blend", "BLENDER")
    said = refused("audit", scene(FLOOR, instance("bridge.blend"), uses=["bridge.blend"]), "--profile", "hero")

    assert "res://bridge.blend" in said and "let it import" in said


def test_a_script_may_hold_control_characters():
    saved("odd.gd", "extends StaticBody3D\n# \x01 \x0b \x1b \\v\n")

    assert solids_in(scene(body("Odd", (0, 0, 0), script='ExtResource("odd.gd")'), uses=["odd.gd"])) == {"Odd"}
