"""An import names every ability, and states nothing as a fact that the code does not settle."""

from pathlib import Path

import pytest
from game_projects import (
    FALLS,
    PLAIN,
    UNITY_FALLS,
    abilities_of,
    assert_guessed,
    assert_sure,
    asset,
    godot_player,
    godot_scene,
    imported,
    unity_player,
    with_states,
    write,
)
from support import refused, run, run_json

import gymgen

pytest.importorskip("tree_sitter_gdscript", reason="GDScript's parser has no build for this platform")


@pytest.mark.parametrize(
    ("fields", "line", "abilities"),
    [
        ("", "velocity = velocity.slide(get_slide_collision(0).get_normal()) # No dash or glide here.", []),
        ("var dashboard = 1\nvar max_jumps = 1\nvar camera_roll = 2", "pass", []),
        ("", 'if Input.is_action_pressed("glide"): velocity.y = -2', ["glide"]),
        ("", 'if is_on_wall() and Input.is_action_just_pressed("jump"): velocity = get_wall_normal()', ["wall_jump"]),
        ("var _wallRunTimer = 0\nconst LEDGE_GRAB_RANGE = 1", "pass", ["mantle", "wall_run"]),
        ("var auto_bhop = true\nvar teleport_range = 9", "pass", ["bunny_hop", "teleport"]),
        ("", "if hit: velocity.y = 14", ["launch"]),
        ("var t = 0", 'if Input.is_action_pressed("jump") and hold_time < 0.2: velocity.y = jump_speed', ["held_jump"]),
        ("@export var can_fly = false\nvar fly_speed = 9", "pass", []),
        ("@export var can_fly = true\nvar fly_speed = 9", "pass", ["fly"]),
        ("@export var allow_air_dash = false\nvar is_dashing = false", "pass", ["dash"]),
    ],
)
def test_an_ability_is_named_by_its_words_or_its_use_and_a_lookalike_is_not(fields, line, abilities):
    assert abilities_of(godot_player(fields, line)) == abilities


def test_an_ability_that_a_pickup_switches_on_is_named():
    write("pickup.gd", "func take(player):\n    player.can_dash = true\n")

    assert abilities_of(godot_player("var can_dash = false")) == ["dash"]


@pytest.mark.parametrize(
    ("fields", "count"), [("var max_jumps = 3", 2), ("const EXTRA_JUMPS = 2", 2), ("var has_double_jumped = false", 1)]
)
def test_a_count_of_jumps_is_guessed_since_the_code_may_ignore_it(fields, count):
    assert_guessed(imported(godot_player(fields)), air_jumps=count)
    assert run_json("import", ".")["unmodelled"] == []


def test_a_build_repeats_each_guess_and_each_unread_ability_until_it_is_dealt_with():
    godot_player(
        "var dash_speed = 20\nvar dash_time = 0.2\nvar rope_length = 5", "if dashing: velocity.x = way * dash_speed"
    )
    result = run("import", ".", "--out", "mine.toml")
    path = Path("mine.toml")
    profile = gymgen.load_profile(path)

    assert (profile.dash.speed, profile.dash.time, profile.unmodelled) == (20, 0.2, ("grapple",))
    assert "grapple: rope_length, player.gd:7" in result.stderr and "gymgen measure" in result.stderr.splitlines()[-1]
    for source in ("mine.toml", "player.tscn"):
        said = run("build", "--profile", source, "--format", "glb", "--set", "gym.stations=gaps").stderr
        assert "dash.air = 1" in said and "leaves out grapple" in said
    path.write_text(path.read_text("utf-8").replace("GUESSED", ""), "utf-8")
    assert "is a guess" not in run("metrics", "--profile", "mine.toml").stderr


@pytest.mark.parametrize(
    ("before", "after", "integrator"),
    [
        (FALLS, "pass", "move-first"),
        ("pass", FALLS, "gravity-first"),
        ("pass", f"if not is_on_floor(): {FALLS}", "move-first"),
    ],
)
def test_the_order_of_the_lines_gives_the_integrator(before, after, integrator):
    assert imported(godot_player(before=before, after=after))["integrator"]["value"] == integrator


@pytest.mark.parametrize(
    ("line", "is_named"), [("pass", True), ("if test_move(transform, UP): position.y += 0.3", False)]
)
def test_the_controller_is_named_only_for_move_and_slide_alone(line, is_named):
    assert ("controller" in imported(godot_player(after=line))) == is_named


def test_a_jump_whose_gravity_changes_at_its_top_is_a_guess():
    path = godot_player("var apex_gravity = 8", "if near_apex: velocity.y += apex_gravity * delta")

    assert_guessed(imported(path), gravity=20, jump_velocity=8)


def test_a_speed_is_read_after_its_cap():
    path = godot_scene(
        "extends CharacterBody3D\nvar top = 7\n"
        "func _physics_process(d):\n    velocity = (velocity + push).limit_length(top)"
    )

    assert_sure(imported(path), run_speed=7)


def test_a_speed_that_a_state_overwrites_is_a_guess_and_a_ropes_is_no_gait():
    rope = ("hooked_state", "const PULL = 40\nfunc step(p):\n    p.velocity = way * PULL")
    assert_sure(imported(with_states(rope)), run_speed=6)

    walk = ("ground_state", "func _physics_process(d):\n    player.speed = 9\n    player.velocity.y = 0")
    assert imported(with_states(rope, walk))["run_speed"]["basis"] == "guessed"


def test_many_states_that_all_stir_the_velocity_do_not_use_up_the_search():
    stirs = "\n    ".join(
        f"var v{i} = player.velocity * 0.9 + player.velocity.slide(n)\n    player.velocity = v{i}" for i in range(3)
    )

    path = with_states(*((f"state{i}", f"func step(d):\n    {stirs}") for i in range(12)))

    assert_sure(imported(path), jump_velocity=8, gravity=20)


def test_a_base_class_whose_name_ends_in_3d_is_followed():
    write("addons/walker.gd", "class_name Walker3D\n" + PLAIN.format(fields="", before=FALLS, after="pass"))

    assert_sure(imported(godot_scene("extends Walker3D")), run_speed=6, jump_velocity=8)


@pytest.mark.parametrize("is_alike", [True, False])
def test_two_characters_of_one_name_need_no_choice_if_they_agree_and_can_be_chosen_if_not(is_alike):
    text = godot_player().read_text("utf-8")
    write("other/player.tscn", text if is_alike else text.replace("height = 1.8", "height = 1.2"))

    if is_alike:
        assert_sure(imported("."), height=1.8)
    else:
        assert "2. Player" in refused("import", ".")
        for choices in (["1", "2"], ["other/player.tscn", "2"]):
            reports = (run_json("import", ".", "--character", each)["values"] for each in choices)
            assert {each["value"] for values in reports for each in values if each["key"] == "height"} == {1.2, 1.8}


def test_a_jump_that_is_added_to_the_speed_that_holds_it_down_is_less():
    path = unity_player(f"if (body.isGrounded) rise = -2; if (jumped) rise += jumpSpeed; {UNITY_FALLS}")

    assert_guessed(imported(path), jump_velocity=6)
    assert "controller" not in imported(path)


def test_the_branch_that_is_live_at_the_start_is_taken():
    path = unity_player(f"if (jumped) rise = jumpSpeed * (crouched ? 0.5f : 0.75f); {UNITY_FALLS}")

    assert_sure(imported(path), jump_velocity=6)


def test_a_jump_whose_gravity_waits_for_a_timer_is_held():
    lines = f"if (jumped) {{ rise = jumpSpeed; jumpTimer = 0.3f; }} if (jumpTimer <= 0) {UNITY_FALLS}"
    values = imported(unity_player(lines, "float jumpTimer;"))

    assert_sure(values, gravity=20, jump_velocity=8)
    assert_guessed(values, jump_hold_time=0.3, jump_height=1.6)


@pytest.mark.parametrize(
    ("test", "basis", "seconds"), [("body.isGrounded", "read", 0.1), ("IsSettled", "guessed", 0.25)]
)
def test_two_graces_in_turn_are_added(test, basis, seconds):
    fields = "float coyoteTime = 0.1f, left, settle; bool IsSettled => settle > 0;"
    lines = f"if (body.isGrounded) settle = 0.15f; else settle -= Time.deltaTime; if ({test}) left = coyoteTime;"
    found = imported(unity_player(lines, fields))["coyote_time"]

    assert (found["basis"], found["value"]) == (basis, pytest.approx(seconds))


def test_a_state_in_a_class_of_its_own_is_followed():
    asset(
        "Aloft.cs",
        "public class Aloft { float wallJumpSpeed; "
        "void Step(ref Vector3 velocity) { velocity += Vector3.down * 31 * Time.deltaTime; } }",
    )

    path = unity_player("if (jumped && body.isGrounded) rise = jumpSpeed;", "Aloft aloft = new Aloft();")

    assert (imported(path)["gravity"]["value"], abilities_of(path)) == (31, ["wall_jump"])


def test_the_kinematic_character_controllers_motor_gives_the_body():
    path = unity_player(UNITY_FALLS, CapsuleHeight=1.6, MaxStableSlopeAngle=55, MaxStepHeight=0.4, StepHandling=0)

    assert_sure(imported(path), height=1.6, max_slope=55, step_height=0)


def test_an_editors_crash_copy_is_not_read():
    text = unity_player(UNITY_FALLS).read_text("utf-8")
    asset("_Recovery/0.unity", text.replace("m_Height: 1.8", "m_Height: 9"))

    assert_sure(imported("."), height=1.8)
