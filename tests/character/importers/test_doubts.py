"""A value is stated as a fact only if nothing else acts on it."""

from pathlib import Path

import pytest
from game_projects import (
    FALLS,
    assert_guessed,
    assert_sure,
    asset,
    behaviour,
    godot_player,
    godot_scene,
    guid,
    imported,
    prefab,
    unity_player,
    unreal_class,
    with_states,
    write,
)
from support import run, run_json
from uassets import character

MOVEMENT = "GetCharacterMovement()->"
EVERYTHING = {"run_speed", "gravity", "jump_velocity"}


def guessed_among(values, keys=EVERYTHING):
    return {key for key in keys if values[key]["basis"] == "guessed"}


@pytest.mark.parametrize(
    ("line", "guessed"),
    [
        ("velocity *= 0.9", EVERYTHING),
        ("velocity -= velocity * 2 * delta", EVERYTHING),
        ("velocity = velocity.lerp(Vector3.ZERO, 0.1)", EVERYTHING),
        ("velocity = apply_friction(velocity)", EVERYTHING),
        ("velocity.x /= 2", {"run_speed"}),
        ("velocity.x = move_toward(velocity.x, 0, 3)", {"run_speed"}),
        ("velocity.x = clamp(velocity.x, -3, 3)", {"run_speed"}),
        ("velocity.y *= 0.98", {"gravity", "jump_velocity"}),
        ("velocity.y -= pull_here() * delta", {"gravity", "jump_velocity"}),
        ('if Input.is_action_just_released("jump"): velocity.y *= 0.5', set()),
        ("velocity.y = max(velocity.y, -40)", set()),
        ("velocity = basis * velocity", set()),
        ("if swimming: velocity *= 0.5", set()),
        ("bullet.velocity *= 0.5", set()),
    ],
)
def test_friction_drag_or_a_multiplier_makes_a_guess_of_what_it_acts_on(line, guessed):
    values = imported(godot_player(after=line))

    assert guessed_among(values) == guessed
    assert all("player.gd:11" in values[key]["note"] for key in guessed)


def runner(*lines, fields=""):
    """Writes a Godot player with a `speed` of 5 that runs these lines on each tick. Returns its scene."""
    body = "\n    ".join(lines)
    return godot_scene(f"extends CharacterBody3D\nvar speed = 5\n{fields}\nfunc _physics_process(delta):\n    {body}")


def test_a_push_against_friction_is_not_the_top_speed():
    assert imported(runner("velocity = (velocity + way * speed) * 0.8"))["run_speed"]["basis"] == "guessed"


@pytest.mark.parametrize("speed", ["speed * Game.speed_multiplier", "(speed + Game.bonus())"])
def test_a_factor_that_is_not_found_makes_a_guess(speed):
    assert imported(runner(f"velocity.x = way.x * {speed}"))["run_speed"]["basis"] == "guessed"


def test_a_speed_that_a_pickup_sets_is_a_guess():
    write("boots.gd", "func take(player):\n    player.speed *= 2\n    arrow.gravity = 1\n")
    values = imported(godot_player())

    assert guessed_among(values) == {"run_speed"}
    assert "boots.gd sets it" in values["run_speed"]["note"]


def test_a_boost_that_may_be_zero_gives_the_run_and_the_sprint():
    lines = ['if Input.is_action_pressed("sprint"): more = 3', "else: more = 0", "velocity.x = way.x * (speed + more)"]

    assert_sure(imported(runner(*lines, fields="var more: float")), run_speed=5, sprint_speed=8)


def test_the_speed_of_a_sprinting_state_is_not_the_run():
    sprint = ("sprint_state", "var pace = 11\nfunc step(p):\n    p.velocity.x = way.x * pace")
    assert_sure(imported(with_states(sprint)), run_speed=6, sprint_speed=11)

    write("player.gd", "extends CharacterBody3D\n")
    assert imported("player.tscn")["sprint_speed"]["value"] == 11
    assert "run_speed" in run_json("import", "player.tscn")["missing"]


def test_a_body_with_its_own_way_up_stairs_has_no_sure_step():
    assert_guessed(imported(godot_player(after="snap_up_stairs()")), step_height=0)
    assert_sure(imported(godot_player(after="play_footstep_upbeat() # No stairs.")), step_height=0)


@pytest.mark.parametrize(
    "line", ["rb.drag = grounded ? 5 : 0;", "rb.AddForce(-rb.velocity * friction);", "rb.velocity *= 0.9f;"]
)
def test_a_script_that_slows_a_rigid_body_makes_guesses(line):
    moves = "rb.velocity = way * speed; if (grounded && jumped) rb.AddForce(Vector3.up * jump, ForceMode.Impulse);"
    source = "class Legs : MonoBehaviour {{ float speed = 6, jump = 5;\nvoid FixedUpdate() {{ {}\n{} }} }}"
    path = prefab(behaviour(), mass=1)
    asset("Legs.cs", source.format(moves, ""))
    assert guessed_among(imported(path)) == set()

    asset("Legs.cs", source.format(moves, line))
    assert guessed_among(imported(path)) == EVERYTHING


SHARING = """public class Legs : MonoBehaviour {
    public Amount pace, hop, pull;
    float rise;
    void Update() {
        if (body.isGrounded && jumped) rise = hop.size;
        rise -= pull.size * Time.deltaTime;
        body.Move((way * pace.size + Vector3.up * rise) * Time.deltaTime);
    }
}"""


def test_several_assets_of_one_class_are_not_read_from_one():
    asset("Legs.cs", SHARING)
    asset("Amount.cs", "public class Amount : ScriptableObject { public float size; }")
    links = {}
    for field, name, size in (("pace", "Pace", 6), ("hop", "Jump", 8), ("pull", "Pull", 20)):
        asset(f"{name}.asset", behaviour("Amount.cs", m_Name=name, size=size))
        links[field] = f"{{fileID: 14, guid: {guid(f'{name}.asset')}, type: 2}}"

    assert guessed_among(imported(prefab(behaviour(**links)))) == EVERYTHING


def test_several_serialised_objects_of_one_class_are_not_read_from_one():
    asset("Legs.cs", SHARING + "\n[Serializable] public class Amount { public float size; }")
    path = prefab(behaviour(pace="\n    size: 6", hop="\n    size: 8", pull="\n    size: 20"))

    assert guessed_among(imported(path)) == EVERYTHING


def test_several_godot_resources_of_one_class_are_not_read_from_one():
    write("amount.gd", "extends Resource\n@export var size = 1.0")
    script = "extends CharacterBody3D\nfunc _physics_process(delta):\n    velocity.x = way.x * pace.size"
    scene = godot_scene(script, saved='hop = SubResource("a")\npace = SubResource("b")')
    resources = '\n[ext_resource type="Script" path="res://amount.gd" id="r"]\n'
    for name, size in (("a", 8), ("b", 6)):
        resources += f'[sub_resource type="Resource" id="{name}"]\nscript = ExtResource("r")\nsize = {size}\n'
    write(scene, scene.read_text("utf-8").replace("\n", resources, 1))

    assert imported(scene)["run_speed"]["basis"] == "guessed"


@pytest.mark.parametrize("timer", ["coyoteTimeLeft", "left"])
def test_a_timer_that_is_set_from_its_limit_is_not_counted_twice(timer):
    lines = f"if (body.isGrounded) {timer} = coyoteTime; else {timer} -= Time.deltaTime;"
    lines += f"if (jumped && {timer} > 0 && {timer} <= coyoteTime) rise = jumpSpeed;"

    assert_sure(imported(unity_player(lines, f"float coyoteTime = 0.2f, {timer};")), coyote_time=0.2)


def test_a_limit_on_the_fall_that_goes_by_its_name_is_a_guess():
    assert_guessed(imported(godot_player("var max_fall_speed = 15")), terminal_fall_speed=15)


@pytest.mark.parametrize("comment", ["# Jumping", "  #velocity.y = 3", "\t# It's \"quoted", "#region Jump"])
def test_a_comment_at_any_indent_changes_nothing(comment):
    path = godot_player('var colour = "#fff"', before=f"{FALLS}\n{comment}")

    assert_sure(imported(path), jump_velocity=8, gravity=20, run_speed=6)


@pytest.mark.parametrize("name", ["move_toward", "lerp", "limit_length", "clamp", "self.move_toward"])
def test_a_function_that_is_named_and_not_called_is_no_crash(name):
    assert imported(godot_player(after=f"velocity = {name}"))["jump_velocity"]["value"] == 8


def test_a_script_with_a_syntax_error_gives_guesses():
    assert guessed_among(imported(godot_player(after="velocity.z = = 2"))) == EVERYTHING


def test_a_class_is_a_guess_while_a_blueprint_that_was_not_read_may_override_it():
    path = unreal_class("AHero", f"{MOVEMENT}MaxWalkSpeed = 500;")
    assert_sure(imported(path), run_speed=5)

    Path("Content/Floor.uasset").unlink()
    assert_guessed(imported(path), run_speed=5, jump_velocity=4.2)

    character("BP_Knight", parent="/Script/Game.Hero", movement={"MaxWalkSpeed": 900.0})
    assert_guessed(imported(path), run_speed=5)
    assert "BP_Knight.uasset is built on this class" in run("import", path).stderr
    assert_sure(imported("."), run_speed=9)


def test_begin_play_sees_what_a_blueprint_saves_and_overrules_it():
    rest = f"void AHero::BeginPlay() {{ {MOVEMENT}MaxWalkSpeed = Pace; }}"
    unreal_class("AHero", "", members="float Pace = 300;", rest=rest)
    character("BP_Knight", parent="/Script/Game.Hero", movement={"MaxWalkSpeed": 900.0}, own={"Pace": 700.0})

    assert_sure(imported("."), run_speed=7)


def test_what_unreal_code_sets_in_play_is_a_guess_and_a_faster_speed_is_the_sprint():
    rest = f"void AHero::Hurry() {{ {MOVEMENT}MaxWalkSpeed = 900; {MOVEMENT}GravityScale = 3; }}\n"
    rest += f"void AHero::Calm() {{ {MOVEMENT}MaxWalkSpeed = 500; }}"
    values = imported(unreal_class("AHero", f"{MOVEMENT}MaxWalkSpeed = 500;", rest=rest))

    assert_sure(values, run_speed=5)
    assert_guessed(values, sprint_speed=9, gravity=9.8)
