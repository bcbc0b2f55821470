"""Unity: assets, prefabs, scenes and the scripts on them."""

import re

import pytest
from game_projects import (
    HEADER,
    LEGS,
    METRICS,
    assert_guessed,
    assert_sure,
    asset,
    behaviour,
    document,
    guid,
    imported,
    instance,
    metrics_asset,
    prefab,
    write,
)
from support import refused, run_json


def write_script(members, name="Legs"):
    """Writes a MonoBehaviour that has these fields and functions."""
    asset(f"{name}.cs", f"using UnityEngine;\npublic class {name} : MonoBehaviour {{\n{members}\n}}\n")


def test_every_field_of_a_movement_asset_is_read_from_its_own_line():
    path = metrics_asset()
    values = imported(path)
    lines = path.read_text("utf-8").split("\n")

    for name, value in METRICS.items():
        found = values[re.sub(r"[A-Z]", lambda match: f"_{match[0].lower()}", name)]
        assert (found["value"], found["basis"], lines[found["line"] - 1]) == (value, "read", f"  {name}: {value}")
    assert_sure(values, gravity=15, jump_velocity=6)
    assert values["gravity"]["basis"] == "derived"


def test_a_prefab_beats_the_script_whose_defaults_fill_the_rest():
    asset("Legs.cs", LEGS)
    values = imported(prefab(behaviour(speed=5.5)))

    assert_sure(values, height=1.8, radius=0.4, step_height=0.25, max_slope=50, run_speed=5.5, jump_height=1)
    assert (values["gravity"]["file"], values["gravity"]["line"]) == ("Assets/Legs.cs", 5)


def test_a_scene_beats_a_variant_which_beats_its_base_and_scale_applies():
    asset("Legs.cs", LEGS)
    prefab(behaviour(speed=5, jumpForce=7, gravity=-20))
    variant = asset("Big.prefab", instance(900, "Player.prefab", (14, "speed", 6), (14, "jumpForce", 8)))
    overrides = (900 ^ 14, "speed", 9), (900 ^ 12, "m_LocalScale.y", 2), (900 ^ 12, "m_LocalScale.z", 1.5)
    scene = asset("Level.unity", instance(77, "Big.prefab", *overrides))

    assert_sure(imported(variant), run_speed=6, jump_velocity=8, gravity=20, height=1.8)
    for path in (scene, "."):
        assert_sure(imported(path), run_speed=9, jump_velocity=8, gravity=20, height=3.6, radius=0.6)


def test_a_scene_from_before_nested_prefabs_overrides_too():
    asset("Legs.cs", LEGS)
    prefab(behaviour(speed=5))
    asset("Level.unity", instance(77, "Player.prefab", (14, "speed", 9), link="m_ParentPrefab"))

    assert_sure(imported("."), run_speed=9)


def test_a_value_that_levels_disagree_on_is_a_guess():
    asset("Legs.cs", LEGS)
    prefab(behaviour())
    for name, speed in (("A", 5), ("B", 7)):
        asset(f"{name}.unity", instance(77, "Player.prefab", (14, "speed", speed)))

    assert_guessed(imported("."), run_speed=5)


def test_a_script_alone_gives_only_guesses_and_lists_the_body_as_missing():
    path = asset("Legs.cs", LEGS)

    assert_guessed(imported(path), run_speed=4, gravity=18)
    assert run_json("import", path)["missing"] == ["height", "radius"]


@pytest.mark.parametrize(
    ("declaration", "saved", "speed"),
    [
        ("private float speed = 4f;", {"speed": 9}, 4),
        ("public const float speed = 4f;", {"speed": 9}, 4),
        ("[SerializeField] float speed = 4f;", {"speed": 9}, 9),
        ('[FormerlySerializedAs("pace")] public float speed = 4f;', {"pace": 9}, 9),
        ("[field: SerializeField] public float speed { get; set; } = 4f;", {"<speed>k__BackingField": 9}, 9),
    ],
)
def test_a_saved_number_counts_only_where_unity_loads_it(declaration, saved, speed):
    asset("Legs.cs", LEGS.replace("public float speed = 4f;", declaration))

    assert_sure(imported(prefab(behaviour(**saved))), run_speed=speed)


def test_a_field_of_the_same_name_elsewhere_is_not_the_speed():
    asset("Legs.cs", LEGS.replace("void Update", "void Start() { animator.speed = 2f; }\nvoid Update"))
    write_script("public float speed = 1f; void Start() { speed = 30f; }", "Look")

    assert_sure(imported(prefab(behaviour("Look.cs", 15, speed=25), behaviour(speed=5))), run_speed=5)


def test_a_linked_settings_asset_is_followed():
    asset("Legs.cs", LEGS.replace("void Update", "void Awake() { speed = stats.speed; }\nvoid Update"))
    write_script("public float speed = 1f;", "Stats")
    asset("Stats.asset", behaviour("Stats.cs", speed=7))
    link = f"{{fileID: 11400000, guid: {guid('Stats.asset')}, type: 2}}"

    assert_sure(imported(prefab(behaviour(speed=5, stats=link))), run_speed=7)


def test_a_speed_replaced_at_the_start_by_something_unknown_is_a_guess():
    asset("Legs.cs", LEGS.replace("void Update", "void Awake() { speed = Load(); }\nvoid Update"))

    assert_guessed(imported(prefab(behaviour(speed=5))), run_speed=5)


def test_a_saved_vector_beats_its_default():
    write_script("""public Vector3 pull = new Vector3(0, -30f, 0); Vector3 velocity;
        void Update() { velocity += pull * Time.deltaTime; body.Move(velocity * Time.deltaTime); }""")

    assert_sure(imported(prefab(behaviour(pull="{x: 0, y: -12, z: 0}"))), gravity=12)


@pytest.mark.parametrize(
    "timestep", ["0.01", "\n    m_Count: 1000\n    m_Rate:\n      m_Denominator: 1\n      m_Numerator: 100000"]
)
def test_a_rigid_body_uses_the_projects_gravity_and_timestep(timestep):
    write(
        "ProjectSettings/DynamicsManager.asset",
        HEADER + document(55, 1, "PhysicsManager", m_Gravity="{x: 0, y: -24, z: 0}"),
    )
    write("ProjectSettings/TimeManager.asset", HEADER + document(5, 1, "TimeManager", **{"Fixed Timestep": timestep}))
    write_script("public float jumpForce = 1600; void Jump() { body.AddForce(Vector3.up * jumpForce); }")
    values = imported(prefab(behaviour(), mass=2))

    assert_sure(values, gravity=24, tick_rate=100)
    assert_guessed(values, jump_velocity=8)


def test_an_impulse_is_divided_by_mass_and_a_script_may_scale_the_worlds_gravity():
    write_script("""public float jumpForce = 12, heaviness = 2;
        void Start() { Physics.gravity *= heaviness; }
        void Jump() { body.AddForce(Vector3.up * jumpForce, ForceMode.Impulse); }""")

    assert_sure(imported(prefab(behaviour(), mass=2)), jump_velocity=6, gravity=19.62)


def test_a_steady_downward_force_adds_to_gravity():
    write_script(
        "public float extra = 10; void FixedUpdate() { body.AddForce(Vector3.down * extra, ForceMode.Acceleration); }"
    )

    assert_guessed(imported(prefab(behaviour(), mass=2)), gravity=19.81)


def test_a_vertical_speed_that_is_scaled_again_on_its_way_is_a_guess():
    asset("Legs.cs", LEGS.replace("Move(velocity *", "Move(velocity * 2 *"))

    assert_guessed(imported(prefab(behaviour())), jump_velocity=12, gravity=36)


@pytest.mark.parametrize(
    "update",
    [
        "float now; Read(out now); body.Move(stick * now * Time.deltaTime);",
        "var move = Stick(); if (isSprinting) move *= speed * 2; else move *= speed; body.SimpleMove(move);",
        "var now = speed; if (isSprinting) now = now + 4; body.SimpleMove(stick * now);",
        "var v = stick * (isSprinting ? 2 * speed : speed); rb.AddForce(v - rb.velocity, ForceMode.VelocityChange);",
    ],
)
def test_speeds_are_followed_through_locals(update):
    read = "void Read(out float pace) { pace = isSprinting ? speed * 2 : speed; }"
    write_script(f"public float speed = 4; {read}\nvoid Update() {{ {update} }}")

    assert_sure(imported(prefab(behaviour())), run_speed=4, sprint_speed=8)


def test_characters_that_tie_are_listed_and_one_can_be_named():
    prefab(name="Knight", height=2)
    prefab(name="Thief", height=1.5)
    message = refused("import", ".")

    assert all(text in message for text in ("Knight", "Assets/Thief.prefab", "--character"))
    assert_sure(imported(".", "--character", "thief"), height=1.5)
    assert "Knight" in refused("import", ".", "--character", "Knigt")


def test_the_player_is_chosen_over_an_enemy():
    prefab(name="Enemy", height=3)
    prefab(name="Player", height=1.5)

    assert_sure(imported("."), height=1.5)


@pytest.mark.parametrize("folder", ["Library/PackageCache", "Packages/tool", "Temp", "Assets/Samples~", ".git"])
def test_caches_and_packages_are_skipped(folder):
    write(f"{folder}/Player.prefab", prefab(name="Knight").read_text("utf-8").replace("Knight", "Player"))

    assert run_json("import", ".")["character"] == "Knight"


def test_a_binary_asset_says_how_to_save_it_as_text():
    assert "Force Text" in refused("import", write("Player.prefab", b"\0\0\x12\x34\0\0\0\x11" + bytes(range(256))))


@pytest.mark.parametrize(
    ("kind", "half", "speed"),
    [("int", "top / 2", 3), ("float", "top / 2", 3.5), ("int", "top / 2f", 3.5), ("int", "(float)top / 2", 3.5)],
)
def test_dividing_integers_drops_the_remainder(kind, half, speed):
    write_script(
        f"const {kind} top = 7;\nfloat speed = {half};\nvoid Update() {{ body.Move(stick * speed * Time.deltaTime); }}"
    )

    assert_sure(imported(prefab(behaviour())), run_speed=speed)
