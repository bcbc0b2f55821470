"""An ability is found by the shape of its code or the name of a part, and the user is told of a better way."""

import pytest
from game_projects import (
    abilities_of,
    assert_sure,
    godot_player,
    godot_scene,
    imported,
    unity_player,
    unreal_class,
    write,
)
from support import refused, run, run_json
from uassets import character

JUMPER = """extends CharacterBody3D
var lift = 8.0
var spare = 2
func _physics_process(delta):
    velocity.y -= 20 * delta
    velocity.x = Input.get_axis("left", "right") * speed
    if Input.is_action_just_pressed("jump"):
        {lines}
    move_and_slide()
{functions}
"""
LEAP = "func leap():\n    velocity.y = lift"
GUARDED_LEAP = "func leap():\n    if not is_on_floor():\n        return\n    velocity.y = lift"


@pytest.mark.parametrize(
    ("lines", "functions", "is_in_air"),
    [
        ("velocity.y = lift", "", True),
        ("if spare > 0: velocity.y = lift", "", True),
        ("if is_on_floor() or spare > 0: velocity.y = lift", "", True),
        ("if not is_on_floor() and spare: velocity.y = lift", "", True),
        ("if jumps_since_floor < 2: velocity.y = lift", "", True),
        ("if is_on_floor(): velocity.y = lift\n        elif spare: velocity.y = 5", "", True),
        ("if is_on_floor(): leap()\n        elif spare: leap()", LEAP, True),
        ("if is_on_floor(): velocity.y = lift", "", False),
        ("if spare and (is_on_floor() or coyote_left > 0): velocity.y = lift", "", False),
        ("if not is_on_floor() or tired: pass\n        else: velocity.y = lift", "", False),
        ("if in_air == false: velocity.y = lift", "", False),
        ("if is_on_floor(): leap()", LEAP, False),
        ("leap()", GUARDED_LEAP, False),
    ],
)
def test_a_jump_that_does_not_ask_for_the_floor_is_an_air_jump(lines, functions, is_in_air):
    assert ("air_jump" in abilities_of(godot_scene(JUMPER.format(lines=lines, functions=functions)))) == is_in_air


def test_a_single_jump_that_can_be_saved_for_a_fall_is_an_air_jump():
    script = JUMPER.format(lines="if spare > 0: velocity.y = lift", functions="var max_jumps = 1")

    assert run_json("import", godot_scene(script))["unmodelled"] == ["air_jump"]


@pytest.mark.parametrize(("test", "abilities"), [("left > 0", ["air_jump"]), ("body.isGrounded", [])])
def test_a_unity_jump_is_asked_the_same(test, abilities):
    assert abilities_of(unity_player(f"if (jumped && {test}) rise = jumpSpeed;")) == abilities


@pytest.mark.parametrize(
    ("function", "body", "is_in_air"),
    [
        ("Jump", "if (!Move->IsFalling()) Super::Jump(); else if (bSpare) LaunchCharacter(Up, false, true);", True),
        ("OnSpace", "if (Move->IsFalling()) Move->Velocity.Z = 400;", True),
        ("Jump", "if (Move->IsFalling()) return; LaunchCharacter(Up, false, true);", False),
        ("Jump", "if (Move->IsMovingOnGround()) LaunchCharacter(Up, false, true);", False),
        ("Tick", "if (Move->IsFalling()) LaunchCharacter(Pull, false, true);", False),
        ("OnHit", "LaunchCharacter(Away, false, true);", False),
    ],
)
def test_a_launch_in_the_air_is_an_air_jump_in_unreal(function, body, is_in_air):
    rest = f"void AHero::{function}()\n{{\n" + body.replace("; ", ";\n") + "\n}"

    assert ("air_jump" in abilities_of(unreal_class("AHero", "", rest=rest))) == is_in_air


def test_a_graph_that_launches_and_asks_whether_it_is_falling_may_jump_in_the_air():
    path = character("BP_Hero", movement={"MaxWalkSpeed": 500.0}, calls=["Jump", "IsFalling", "LaunchCharacter"])

    assert abilities_of(path) == ["air_jump", "launch"]


def test_an_add_ons_nodes_name_their_abilities_even_with_its_files_absent():
    text = godot_player().read_text("utf-8")
    text = text.replace("\n", '\n[ext_resource type="Script" path="res://addons/kit/swim_3d.gd" id="s"]\n', 1)
    text = text.replace("\n", '\n[ext_resource type="PackedScene" path="res://addons/kit/part.tscn" id="p"]\n', 1)
    text += '\n[node name="Part" type="Node" parent="."]\nscript = ExtResource("s")\n'
    text += '\n[node name="Fly Mode" parent="." instance=ExtResource("p")]\n'
    text += '\n[node name="DashSound" type="AudioStreamPlayer" parent="."]\n'

    assert abilities_of(write("player.tscn", text)) == ["fly", "swim"]


def test_a_turn_is_no_launch_and_a_stronger_jump_is_one():
    turns = "if turned: dir_final += 90\n    $Pivot.rotation.y = lerp($Pivot.rotation.y, deg_to_rad(dir_final), 0.2)"
    assert abilities_of(godot_player("var dir_final = 0.0", turns)) == []

    leaps = "if charged and is_on_floor(): velocity.y = super_jump"
    assert abilities_of(godot_player("var super_jump = 15", leaps)) == ["launch"]


@pytest.mark.parametrize("field", ["var crouch_speed = 2", "var is_crouching = false"])
def test_a_crouch_with_no_height_is_missing_and_unmodelled(field):
    path = godot_player(field)
    report = run_json("import", path)
    (line,) = [line for line in run("import", path).stdout.splitlines() if "crouch_height" in line]

    assert (report["missing"], report["unmodelled"]) == (["crouch_height"], ["crouch"])
    assert "MISSING" in line
    assert "out of unmodelled" in line
    assert (
        "leaves out crouch" in run("build", "--profile", path, "--format", "glb", "--set", "gym.stations=gaps").stderr
    )


def test_a_crouch_or_a_sprint_is_listed_only_while_its_number_is_lacking():
    assert abilities_of(godot_player("var crouch_height = 1.1\nvar is_sprinting = false")) == ["sprint"]
    assert abilities_of(godot_player("var sprint_speed = 9")) == []


@pytest.mark.parametrize(("kind", "advice"), [("RigidBody3D", "--game FOLDER"), ("CharacterBody2D", "gymgen init")])
@pytest.mark.parametrize("name", ["Player", "Marble"])
def test_a_player_of_another_kind_is_refused_by_its_cause_and_not_with_a_list_of_lifts(name, kind, advice):
    for lift in ("LiftA", "LiftB"):
        godot_scene("extends CharacterBody3D", name=lift)
    player = godot_scene(name=name)
    write(player, player.read_text("utf-8").replace("CharacterBody3D", kind))

    message = refused("import", ".")

    assert f"the player, {name}, is a {kind}" in message
    assert advice in message
    assert "Lift" not in message


def test_a_players_rigid_ragdoll_does_not_hide_the_player():
    doll = godot_scene(name="PlayerDoll")
    write(doll, doll.read_text("utf-8").replace("CharacterBody3D", "RigidBody3D"))
    godot_player()

    assert_sure(imported("."), run_speed=6)


def test_an_import_ends_by_naming_the_better_way():
    unity = run("import", unity_player("rise = 1;"), "--out", "mine.toml").stderr
    godot = run("import", godot_player()).stderr

    assert unity.splitlines()[-1].endswith("gymgen measure gymgen-recordings --profile mine.toml")
    assert godot.splitlines()[-1].endswith("gymgen measure --game .")
