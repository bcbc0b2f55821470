"""Godot 4: scenes, their scripts and the project's settings."""

import subprocess
import sys

import pytest
from game_projects import WALKER, assert_guessed, assert_sure, godot_scene, imported, write
from support import refused, run_json

pytest.importorskip("tree_sitter_gdscript", reason="GDScript's parser has no build for this platform")


def player_script(fields, steps):
    """Returns a body's script that declares `fields`, and runs the lines of `steps` on each physics tick."""
    lines = "".join(f"    {line}\n" for line in steps)
    return f"extends CharacterBody3D\n{fields}\nfunc _physics_process(delta):\n{lines}"


def test_a_jump_height_that_is_used_as_a_velocity_is_a_velocity():
    path = godot_scene(settings="[physics]\n3d/default_gravity=18.0\ncommon/physics_ticks_per_second=120")

    assert_sure(imported(path), jump_velocity=6, gravity=18, jump_height=1, run_speed=4, tick_rate=120)


def test_an_empty_capsule_has_the_engines_size_and_a_slope_is_in_radians():
    values = imported(godot_scene(shape="", saved="floor_max_angle = 0.872665"))

    assert_sure(values, height=2, radius=0.5, max_slope=50, gravity=9.8)
    assert [values[key]["basis"] for key in ("height", "gravity", "max_slope")] == ["default", "default", "derived"]


def test_an_inherited_scene_overrides_its_base_and_scales_it():
    godot_scene(saved="speed = 5.0\njump_height = 7.0")
    path = write(
        "big.tscn",
        """[gd_scene format=3]
[ext_resource type="PackedScene" path="res://player.tscn" id="1"]
[node name="Big" instance=ExtResource("1")]
transform = Transform3D(2, 0, 0, 0, 2, 0, 0, 0, 2, 0, 0, 0)
speed = 8.0
""",
    )

    assert_sure(imported(path), run_speed=8, jump_velocity=7, height=3.6, radius=0.8)


def test_a_sprint_speed_that_multiplies_is_a_multiplier():
    steps = [
        "var now = speed",
        'if Input.is_action_pressed("sprint"):',
        "    now *= sprint_speed",
        "velocity.x = x * now",
    ]

    assert_sure(
        imported(godot_scene(player_script("var speed = 5\nvar sprint_speed = 1.6", steps))),
        run_speed=5,
        sprint_speed=8,
    )


def test_a_speed_times_delta_is_worked_out_at_the_tick_rate_as_a_guess():
    assert_guessed(
        imported(godot_scene(player_script("var speed = 300", ["velocity.x = x * speed * delta"]))), run_speed=5
    )


def test_gravity_with_no_delta_is_worked_out_at_the_tick_rate_as_a_guess():
    assert_guessed(imported(godot_scene(player_script("const GRAVITY = 0.5", ["velocity.y -= GRAVITY"]))), gravity=30)


def test_a_gravity_that_is_the_running_fall_speed_is_not_gravity():
    steps = [
        "gravity += 25 * delta",
        'if Input.is_action_just_pressed("jump"):',
        "    gravity = -jump_strength",
        "velocity.y = -gravity",
    ]

    assert_sure(
        imported(godot_scene(player_script("var gravity = 0\nvar jump_strength = 7", steps))),
        gravity=25,
        jump_velocity=7,
    )


def test_a_heavier_fall_is_a_multiplier():
    steps = ["velocity.y -= (up if velocity.y > 0 else \\", "    heavy) * delta"]

    assert_sure(
        imported(godot_scene(player_script("var up = 20\nvar heavy = 30", steps))),
        gravity=20,
        fall_gravity_multiplier=1.5,
    )


def test_a_limit_on_the_fall_does_not_hide_gravity():
    steps = ["if velocity.y > -max_fall_speed:", "    velocity.y -= g * delta"]

    assert_sure(imported(godot_scene(player_script("var g = 20\nvar max_fall_speed = 30", steps))), gravity=20)


def test_gravity_that_is_applied_twice_is_summed_as_a_guess():
    steps = ["velocity.y -= g * delta / 2", "move_and_slide()", "velocity.y -= g * delta / 2"]

    assert_guessed(imported(godot_scene(player_script("var g = 20.0", steps))), gravity=20)


@pytest.mark.parametrize(("saved", "check"), [("", assert_guessed), ("can_sprint = true", assert_sure)])
def test_a_sprint_that_is_switched_off_is_a_guess(saved, check):
    fields = "@export var can_sprint = false\nvar speed = 4\nvar sprint_speed = 7"
    steps = ["velocity.x = x * (sprint_speed if can_sprint and held else speed)"]

    check(imported(godot_scene(player_script(fields, steps), saved=saved)), sprint_speed=7)


def test_what_the_present_speed_starts_as_is_not_a_gait():
    fields = "var current_speed = 1.0\nconst WALK_SPEED = 3.0\nconst RUN_SPEED = 6.0"
    steps = [
        "if is_on_floor():",
        "    current_speed = RUN_SPEED if held else WALK_SPEED",
        "velocity.x = x * current_speed",
    ]

    assert_sure(imported(godot_scene(player_script(fields, steps))), walk_speed=3, run_speed=6)


def test_a_factor_on_an_unknown_speed_is_not_stated_as_the_speed():
    script = player_script("var speed_multiplier = 1.5", ["velocity.x = x * Stats.speed * speed_multiplier"])

    assert_guessed(imported(godot_scene(script)), run_speed=1.5)


def test_a_flag_named_like_a_setting_is_not_one():
    assert "jump_buffer_time" not in imported(
        godot_scene(player_script("var jump_buffer = false", ["jump_buffer = true"]))
    )


def test_a_script_may_resize_the_body_but_a_hitbox_is_not_the_body():
    ready = "func _ready():\n    $Shape.shape.height = 1.5\n    $Hitbox/Shape.shape.radius = 2.0\n"

    assert_sure(imported(godot_scene(WALKER + ready)), height=1.5, radius=0.4)


def test_a_csharp_script_is_read_too():
    path = godot_scene(saved="Leap = 6.0")
    write(path, path.read_text("utf-8").replace("player.gd", "Player.cs"))
    write(
        "Player.cs",
        """public partial class Player : CharacterBody3D {
            const float Pace = 5f;
            [Export] public float Leap { get; set; } = 4f;
            public override void _PhysicsProcess(double delta) {
                Vector3 velocity = Velocity;
                velocity += GetGravity() * (float)delta;
                if (Input.IsActionJustPressed("jump")) velocity.Y = Leap;
                velocity.X = stick.X * Pace;
                Velocity = velocity;
            }
        }""",
    )

    assert_sure(imported(path), run_speed=5, jump_velocity=6, gravity=9.8)


def test_a_missing_script_leaves_the_speed_missing():
    path = godot_scene()
    path.with_suffix(".gd").unlink()

    assert "run_speed" in run_json("import", path)["missing"]


def test_a_godot_3_scene_is_refused_by_name():
    assert "Godot 3" in refused(
        "import", write("a.tscn", '[gd_scene format=2]\n[node name="A" type="KinematicBody"]\n')
    )


@pytest.mark.parametrize(
    ("fields", "speed"),
    [
        ("const SPEED = 7 / 2", 3),
        ("const SPEED = 7.0 / 2", 3.5),
        ("const TOP := 7\nconst SPEED = TOP / 2", 3),
        ("const TOP: float = 7\nconst SPEED = TOP / 2", 3.5),
    ],
)
def test_dividing_integers_drops_the_remainder(fields, speed):
    assert_sure(imported(godot_scene(player_script(fields, ["velocity.x = x * SPEED"]))), run_speed=speed)


def test_halving_a_real_speed_keeps_its_fraction():
    steps = ["var now = speed", "now = now / 2", "velocity.x = x * now"]

    assert_sure(imported(godot_scene(player_script("var speed = 7.0", steps))), run_speed=3.5)


def test_without_the_gdscript_parser_import_says_why():
    code = "import sys; sys.modules['tree_sitter_gdscript'] = None; from gymgen.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", code, "import", godot_scene()], capture_output=True, text=True)

    assert done.returncode == 2 and "Intel Macs" in done.stderr and "gymgen init" in done.stderr


@pytest.mark.parametrize(
    ("comment", "encoding"),
    [
        ("プレイヤーの移動速度を設定する", "shift_jis"),
        ("玩家的移动速度和跳跃高度", "gbk"),
        ("플레이어 이동 속도", "cp949"),
    ],
)
def test_a_script_with_comments_in_its_authors_code_page_is_read(comment, encoding):
    path = godot_scene()
    path.with_suffix(".gd").write_bytes((f"# {comment}\n" * 12 + WALKER).encode(encoding).ljust(2000))

    assert_sure(imported(path), run_speed=4)
