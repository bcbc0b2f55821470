"""Players that are played in Godot itself. The limits of a box can be worked out by hand."""

import json
import math
import subprocess
from pathlib import Path

import pytest
from game_projects import write
from players import GAME, WALKER, game
from support import contents, refused, run, run_json

import gymgen
from gymgen.proof.playtest.game import connection
from gymgen.proof.playtest.game.discovery import found_player
from gymgen.proof.playtest.game.godot import GodotGame

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("godot_program")]
RIGID = """extends RigidBody3D
func _ready():
	lock_rotation = true
	linear_damp_mode = DAMP_MODE_REPLACE
	gravity_scale = 20 / 9.8
	physics_material_override = PhysicsMaterial.new()
	physics_material_override.friction = 0

func _physics_process(_delta):
	linear_velocity.x = 5 * Input.get_action_strength("onward")
	if Input.is_action_just_pressed("up_we_go") and abs(linear_velocity.y) < 0.01 and position.y > 48.7:
		linear_velocity.y = 7
"""


@pytest.fixture
def games_started(monkeypatch):
    started = []
    start = subprocess.Popen

    def noting(*arguments, **options):
        started.append(start(*arguments, **options))
        return started[-1]

    monkeypatch.setattr(subprocess, "Popen", noting)
    return started


def level_gap(row):
    return row["gaps"][row["rises"].index(0)]


def own_files():
    return {name: data for name, data in contents(GAME).items() if ".godot/" not in str(name)}


def test_a_plain_player_is_measured_with_no_settings_and_a_weaker_jump_then_fails_verify():
    game()
    before = own_files()
    said = run_json("measure", "--game", GAME, "--out", "ada.toml")
    measured = gymgen.load_profile("ada.toml")
    (row,) = said["limits"]["jumps"]

    assert {each["does"]: each["action"] for each in said["controls"]} == {"forward": "onward", "jump": "up_we_go"}
    assert said["never_pressed"] == ["quit"]
    assert {"button": "V", "action": "wave"} in said["no_effect"]
    assert (measured.run_speed, measured.gravity, measured.height) == pytest.approx((5, 20, 1.6), rel=0.01)
    assert row["ledge"] == pytest.approx(7**2 / 40 + 7 / 120, abs=0.02)  # It moves before it falls, by half a tick.
    for rise, gap in zip(row["rises"], row["gaps"], strict=True):
        air_s = 7 / 20 + math.sqrt(2 * (row["ledge"] - rise) / 20)
        assert gap == pytest.approx(5 * air_s + 0.6, abs=0.2)
    assert not said["limits"]["climbs_walls"]
    assert own_files() == before

    run("build", "--profile", "ada.toml", "--level", "course", "--out", "gym")
    played = run_json("verify", "gym", "--game", GAME)["trials"]
    assert [each for each in played if not each["agrees"]] == []
    assert any(each["id"].startswith("course/") for each in played)

    game(WALKER.replace("launch := 7.0", "launch := 5.0"))
    result = run("verify", "gym", "--game", GAME, "--json")
    faults = {each["id"]: each["fault"] for each in json.loads(result.stdout)["trials"]}
    assert result.exit_code == 1
    assert "the player's limit is 0.67 m, so it is out by" in faults["ledge_challenging"]
    assert faults["ledge_impossible"] is None


def test_abilities_that_only_the_level_turns_on_are_found_and_each_has_its_limits():
    game(WALKER.replace("var air_jumps", "@export var air_jumps"), in_level="air_jumps = 1")
    rows = run_json("measure", "--game", GAME)["limits"]["jumps"]
    gaps = {(row["speed"], *row["needs"]): level_gap(row) for row in rows}

    flight_s = 14 / 20 + 1 / 60
    assert gaps == pytest.approx(
        {
            (speed, *needs): speed * flight_s * (1 + len(needs)) + 0.6
            for speed in (5, 7.5)
            for needs in ((), ("air_jump",))
        },
        rel=0.04,
    )


def test_a_box_that_is_askew_in_jolt_climbs_slopes_and_may_need_any_door_from_its_side_to_its_diagonal():
    game(WALKER + "\nfunc _enter_tree():\n\tget_child(0).rotation.y = 0.4\n")
    with (GAME / "project.godot").open("a", encoding="utf-8") as settings:
        settings.write('\n[physics]\n3d/physics_engine="Jolt Physics"\n')

    limits = run_json("measure", "--game", GAME)["limits"]

    assert limits["slope_sure"] < 45 < limits["slope_never"]
    assert limits["door_never"] < 0.6 and limits["door_sure"] > 0.6 * math.sqrt(2)


def test_a_rigid_body_is_measured():
    (row,) = run_json("measure", "--game", game(RIGID, kind="RigidBody3D"))["limits"]["jumps"]

    assert row["ledge"] == pytest.approx(7**2 / 40, abs=0.1)


def test_a_player_whose_jump_works_on_a_wall_is_found_to_climb():
    on_a_wall = '\tif is_on_wall() and Input.is_action_pressed("up_we_go") and run_into:\n\t\tvelocity.y = launch\n'
    notes_an_impact = "\trun_into = is_on_wall() and (run_into or is_on_floor())\n"
    said = run_json("measure", "--game", game(f"{WALKER}{notes_an_impact}{on_a_wall}var run_into := false\n"))

    assert said["limits"]["climbs_walls"]


def found_in(script):
    game(script.replace("onward", "forward"))
    write(GAME / "project.godot", (GAME / "project.godot").read_text("utf-8").replace("onward", "forward"))
    with found_player(GodotGame.at(GAME, player=None, godot=None), {}, lambda _: None) as (_, player):
        return player.controls


@pytest.mark.parametrize(
    "push",
    [
        '15 if Input.is_action_just_pressed("wave") else lerpf(push, 0, 3 * delta)',
        '12 if Input.is_action_pressed("wave") else 0',
    ],
    ids=["eases out", "held"],
)
def test_a_button_that_moves_a_standing_player_is_not_taken_for_steering(push):
    script = WALKER.replace("\tmove_and_slide", f"\tpush = {push}\n\tvelocity.x += push\n\tmove_and_slide")
    controls = found_in(f"{script}var push := 0.0\n")

    assert {each.action for each in controls.roles.values()} >= {"forward", "wave"}


@pytest.mark.parametrize(
    ("old", "new", "uncounted"),
    [
        ("spare > 0)", "spare > 0 or velocity.y > 2)", ["extra_air_jumps"]),
        ("\tvelocity.y -=", "\tspeed += delta / 2\n\tvelocity.y -=", ["speed_build_up"]),
        ("air_jumps := 0", "air_jumps := 2", []),
    ],
)
def test_what_no_limit_allows_for_is_named(old, new, uncounted):
    assert found_in(WALKER.replace(old, new)).uncounted == uncounted


def test_a_wrong_jump_button_and_a_player_who_vanishes_are_refused_by_their_causes():
    write("buttons.toml", '[controls]\njump = "wave"\n')
    assert "V (wave) does not make the player jump" in refused("measure", "--game", game(), "--profile", "buttons.toml")

    game(f"{WALKER}\tif velocity.x > 0 and velocity.y > 0 and velocity.y < 3:\n\t\tqueue_free()\n")
    assert "took its player away" in refused("measure", "--game", GAME)


def test_measuring_again_through_a_profile_that_extends_the_measured_one_makes_no_loop():
    write("ada.toml", "height = 2\nradius = 0.4\nrun_speed = 3\n")
    write("mine.toml", 'extends = "ada.toml"\ngrid = 0.5\n')
    run("measure", "--game", game(), "--profile", "mine.toml", "--out", "ada.toml", "--force")
    mine = gymgen.load_profile("mine.toml")

    assert (mine.run_speed, mine.grid) == (5, 0.5)


def test_a_named_button_is_pressed_though_its_name_looks_dangerous():
    game()
    for name in ("ada.gd", "project.godot"):
        write(GAME / name, (GAME / name).read_text("utf-8").replace("up_we_go", "fly"))
    write("buttons.toml", '[controls]\njump = "fly"\n')

    assert "No button made the player jump" in run("measure", "--game", GAME).output
    assert run_json("measure", "--game", GAME, "--profile", "buttons.toml")["limits"]["jumps"][0]["ledge"] > 1.2


@pytest.mark.parametrize(
    ("statement", "what"),
    [
        ("get_tree().quit()", "the game quit"),
        ("OS.kill(OS.get_process_id())", "the game crashed"),
        ("while true: pass", "did not answer for 3 s"),
    ],
)
def test_a_game_that_ends_or_hangs_is_refused_with_its_log(statement, what, monkeypatch, games_started):
    monkeypatch.setattr(connection, "ANSWER_S", 3)
    game(f'{WALKER}\tif Input.is_action_pressed("wave"):\n\t\tprinterr("my last words")\n\t\t{statement}\n')
    said = refused("measure", "--game", GAME, "--out", "ada.toml")

    assert what in said
    assert "my last words" in said
    assert not Path("ada.toml").exists()
    assert [each for each in games_started if each.poll() is None] == []


def test_a_script_with_a_mistake_is_refused_with_godots_words():
    assert "Parse Error" in refused("measure", "--game", game(f"{WALKER}\tnonsense(\n"))


def test_an_interruption_during_the_search_leaves_no_game_running(monkeypatch, games_started):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("gymgen.measure.driving.measurement.jump_limits", interrupted)

    assert run("measure", "--game", game()).exit_code != 0
    assert len(games_started) >= 3
    assert [each for each in games_started if each.poll() is None] == []
