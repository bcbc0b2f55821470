"""Small Unity, Godot and Unreal projects, written in each engine's own text formats."""

import hashlib
from pathlib import Path

import pytest
from support import run_json

HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
METRICS = {
    "height": 1.7,
    "radius": 0.32,
    "stepHeight": 0.3,
    "maxSlope": 48,
    "walkSpeed": 2.2,
    "runSpeed": 5,
    "sprintSpeed": 7.5,
    "accelTime": 0.15,
    "decelTime": 0.07,
    "airControl": 0.4,
    "turnSpeed": 600,
    "jumpHeight": 1.2,
    "timeToApex": 0.4,
    "fallGravityMultiplier": 1.5,
    "jumpCutGravityMultiplier": 2.1,
    "terminalFallSpeed": 28,
    "coyoteTime": 0.1,
    "jumpBufferTime": 0.13,
}
LEGS = """using UnityEngine;
public class Legs : MonoBehaviour {
    public float speed = 4f;
    public float jumpForce = 6f;
    public float gravity = -18f;
    Vector3 velocity;
    void Update() {
        body.Move(transform.forward * Input.GetAxis("Vertical") * speed * Time.deltaTime);
        if (Input.GetButtonDown("Jump")) velocity.y = jumpForce;
        velocity.y += gravity * Time.deltaTime;
        body.Move(velocity * Time.deltaTime);
    }
}
"""
WALKER = """extends CharacterBody3D
@export var speed := 4.0
@export var jump_height := 6.0
func _physics_process(delta):
    velocity += get_gravity() * delta
    if Input.is_action_just_pressed("jump"):
        velocity.y = jump_height
    velocity.x = Input.get_axis("left", "right") * speed
    move_and_slide()
"""


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def imported(*arguments):
    return {each["key"]: each for each in run_json("import", *arguments)["values"]}


def assert_sure(values, **expected):
    """Each has this value, and is not a guess."""
    assert {key: values[key]["value"] for key in expected if key in values} == pytest.approx(expected, rel=1e-4)
    assert [key for key in expected if values[key]["basis"] == "guessed"] == []


def assert_guessed(values, **expected):
    assert {key: values[key]["value"] for key in expected} == pytest.approx(expected, rel=1e-4)
    assert {values[key]["basis"] for key in expected} == {"guessed"}


def guid(name):
    return hashlib.sha256(name.encode()).hexdigest()[:32]


def asset(name, text):
    Path("ProjectSettings").mkdir(exist_ok=True)
    write(f"Assets/{name}.meta", f"fileFormatVersion: 2\nguid: {guid(name)}\n")
    return write(f"Assets/{name}", text if name.endswith(".cs") else HEADER + text)


def document(kind, id, title, **fields):
    return f"--- !u!{kind} &{id}\n{title}:\n" + "".join(f"  {key}: {value}\n" for key, value in fields.items())


def behaviour(script="Legs.cs", id=14, **fields):
    link = f"{{fileID: 11500000, guid: {guid(script)}, type: 3}}"
    return document(114, id, "MonoBehaviour", m_GameObject="{fileID: 11}", m_Script=link, **fields)


def metrics_asset(**changes):
    return asset("MovementMetrics.asset", behaviour("MovementMetrics.cs", **METRICS | changes))


def prefab(*behaviours, name="Player", mass=None, height=1.8, radius=0.4):
    """Its GameObject is 11, its Transform 12 and its shape 13. With a mass it is a rigid body."""
    own = {"m_GameObject": "{fileID: 11}"}
    size = {"m_Height": height, "m_Radius": radius}
    text = document(1, 11, "GameObject", m_Name=name)
    text += document(4, 12, "Transform", **own, m_LocalScale="{x: 1, y: 1, z: 1}", m_Father="{fileID: 0}")
    if mass:
        text += document(136, 13, "CapsuleCollider", **own, **size)
        text += document(54, 19, "Rigidbody", **own, m_Mass=mass, m_UseGravity=1)
    else:
        text += document(143, 13, "CharacterController", **own, **size, m_SlopeLimit=50, m_StepOffset=0.25)
    return asset(f"{name}.prefab", text + "".join(behaviours))


def instance(id, source, *overrides, link="m_SourcePrefab"):
    text = f"--- !u!1001 &{id}\nPrefabInstance:\n  m_Modification:\n    m_Modifications:\n"
    for target, key, value in overrides:
        text += f"    - target: {{fileID: {target}, guid: {guid(source)},\n        type: 3}}\n"
        text += f"      propertyPath: {key}\n      value: {value}\n      objectReference: {{fileID: 0}}\n"
    return text + f"  {link}: {{fileID: 100100000, guid: {guid(source)}, type: 3}}\n"


def godot_scene(script=WALKER, *, name="Player", shape="radius = 0.4\nheight = 1.8", saved="", settings=""):
    stem = name.lower()
    pytest.importorskip("tree_sitter_gdscript", reason="GDScript's parser has no build for this platform")
    write("project.godot", f"config_version=5\n{settings}\n")
    write(f"{stem}.gd", script)
    return write(
        f"{stem}.tscn",
        f"""[gd_scene load_steps=3 format=3]

[ext_resource type="Script" path="res://{stem}.gd" id="1_a"]

[sub_resource type="CapsuleShape3D" id="Capsule_a"]
{shape}

[node name="{name}" type="CharacterBody3D"]
script = ExtResource("1_a")
{saved}

[node name="Shape" type="CollisionShape3D" parent="."]
shape = SubResource("Capsule_a")
""",
    )


def unreal_class(name, constructor, *, base="ACharacter", members="", initialisers="", rest=""):
    write("Game.uproject", "{}")
    write("Content/Floor.uasset", "")
    write(
        f"Source/{name[1:]}.h",
        f"UCLASS()\nclass GAME_API {name} : public {base}\n{{\n\tGENERATED_BODY()\npublic:\n{members}\n}};\n",
    )
    return write(f"Source/{name[1:]}.cpp", f"{name}::{name}(){initialisers}\n{{\n{constructor}\n}}\n{rest}\n")


PLAIN = """extends CharacterBody3D
var speed = 6.0
var jump_speed = 8.0
var gravity = 20.0
{fields}
func _physics_process(delta):
    velocity.x = Input.get_axis("left", "right") * speed
    {before}
    if Input.is_action_just_pressed("jump") and is_on_floor():
        velocity.y = jump_speed
    {after}
    move_and_slide()
"""
FALLS = "velocity.y -= gravity * delta"


def godot_player(fields="", after="pass", before=FALLS, **scene):
    """Writes a Godot player with further fields, and with a line before and after its jump. Returns its scene."""
    return godot_scene(PLAIN.format(fields=fields, before=before, after=after), **scene)


def abilities_of(path):
    """Returns the names of the abilities that importing a path reports."""
    return [each["name"] for each in run_json("import", path)["abilities"]]


def with_states(*scripts):
    """Writes a Godot player with a child node for each pair of a name and a script's lines. Returns its scene."""
    scene = godot_player()
    text = scene.read_text("utf-8")
    for i, (name, lines) in enumerate(scripts):
        write(f"{name}.gd", f"extends Node\n{lines}\n")
        text = text.replace("\n", f'\n[ext_resource type="Script" path="res://{name}.gd" id="s{i}"]\n', 1)
        text += f'\n[node name="{name}" type="Node" parent="."]\nscript = ExtResource("s{i}")\n'
    return write("player.tscn", text)


UNITY = """using UnityEngine;
public class Legs : MonoBehaviour {{
    float speed = 6, jumpSpeed = 8, gravity = -20, rise; {fields}
    void Update() {{
        {lines}
        body.Move((way * speed + Vector3.up * rise) * Time.deltaTime);
    }}
}}"""
UNITY_FALLS = "rise += gravity * Time.deltaTime;"


def unity_player(lines, fields="", **saved):
    """Writes a Unity player that runs `lines` on each frame before it moves. Returns its prefab."""
    asset("Legs.cs", UNITY.format(fields=fields, lines=lines))
    return prefab(behaviour(**saved))
