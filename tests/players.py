"""Small Godot games with a player in each."""

from pathlib import Path

from game_projects import write

GAME = Path("my game")
# A box, 0.6 m wide and 1.6 m tall, that runs at 5 m/s. Its numbers can be changed by a script that is added to it.
WALKER = """extends CharacterBody3D
var speed := 5.0
var launch := 7.0
var air_jumps := 0
var spare := 0

func _physics_process(delta):
	var pace := speed * (1.5 if Input.is_physical_key_pressed(KEY_SHIFT) and air_jumps else 1.0)
	velocity.x = pace * Input.get_action_strength("onward")
	velocity.y -= 20 * delta
	if is_on_floor():
		spare = air_jumps
	if Input.is_action_just_pressed("up_we_go") and (is_on_floor() or spare > 0):
		spare -= 0 if is_on_floor() else 1
		velocity.y = launch
	if Input.is_action_pressed("quit"):
		get_tree().quit()
	move_and_slide()
"""


def _action(name, key):
    return f'{name}={{"deadzone": 0.5, "events": [Object(InputEventKey,"physical_keycode":{ord(key)})]}}\n'


def body_scene(name, script, *, kind="CharacterBody3D"):
    return f"""[gd_scene format=3]
[ext_resource type="Script" path="res://{script}" id="1"]
[sub_resource type="BoxShape3D" id="1"]
size = Vector3(0.6, 1.6, 0.6)
[node name="{name}" type="{kind}"]
script = ExtResource("1")
[node name="Shape" type="CollisionShape3D" parent="."]
shape = SubResource("1")
"""


def level_scene(instance, settings=""):
    return f"""[gd_scene format=3]
[ext_resource type="PackedScene" path="res://{instance}" id="1"]
[node name="Level" type="Node3D"]
[node name="Ground" type="CSGBox3D" parent="."]
[node name="Someone" parent="." instance=ExtResource("1")]
{settings}
"""


def game(script=WALKER, *, kind="CharacterBody3D", in_level=""):
    """Its player is not called one, and its actions have no usual names or keys."""
    actions = _action("onward", "I") + _action("up_we_go", "J") + _action("quit", "Q") + _action("wave", "V")
    settings = f'config_version=5\n[application]\nrun/main_scene="res://level.tscn"\n[input]\n{actions}'
    write(GAME / "project.godot", settings)
    write(GAME / "ada.gd", script)
    write(GAME / "ada.tscn", body_scene("Ada", "ada.gd", kind=kind))
    write(GAME / "level.tscn", level_scene("ada.tscn", in_level))
    return GAME
