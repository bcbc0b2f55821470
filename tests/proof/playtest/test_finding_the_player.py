"""Finding a game's player and its safe buttons, from its files alone."""

import pytest
from game_projects import write
from players import GAME, body_scene, game
from support import refused

from gymgen import GymgenError
from gymgen.proof.playtest.game.buttons import Button, Buttons
from gymgen.proof.playtest.game.player_scene import GameFiles


def places(named=None):
    return [(each.scene, each.body) for each in GameFiles(GAME.resolve()).places_of_player(named)]


def add_a_guard():
    write(GAME / "guard.gd", "extends CharacterBody3D\n")
    write(GAME / "a_guard.tscn", body_scene("Guard", "guard.gd"))


@pytest.mark.parametrize("kind", ["CharacterBody3D", "RigidBody3D"])
def test_the_body_that_reads_input_is_tried_in_its_level_and_then_alone(kind):
    game(kind=kind)
    add_a_guard()

    assert places() == [("res://level.tscn", "Someone"), ("res://ada.tscn", ".")]


@pytest.mark.parametrize("named", ["res://a_guard.tscn", "a_guard.tscn", "my game/a_guard.tscn"])
def test_a_named_scene_is_taken_whatever_it_looks_like(named):
    game()
    add_a_guard()

    assert places(named) == [("res://a_guard.tscn", ".")]


def test_a_game_with_no_player_is_refused_with_the_way_to_name_one():
    game("extends CharacterBody3D\n")

    assert "--player SCENE" in refused("measure", "--game", GAME)


@pytest.mark.parametrize("named", ["res://ada.gd", "res://missing.tscn", "res://../outside.tscn"])
def test_what_is_no_scene_of_the_project_is_refused(named):
    game()
    write("outside.tscn", body_scene("Ada", "ada.gd"))

    assert "is not a scene of this project" in refused("measure", "--game", GAME, "--player", named)


def test_a_profile_is_not_replaced_unless_that_is_asked_for():
    mine = write("mine.toml", "height = 2\n")

    assert "--force" in refused("measure", "--game", game(), "--out", mine)
    assert mine.read_text("utf-8") == "height = 2\n"


def test_no_key_that_may_quit_is_pressed_even_for_another_action():
    buttons = Buttons({"quit_game": ["Q"], "lean": ["Q"], "jump": ["Space"], "toggle_noclip": ["W"]})

    assert buttons.avoided == ["quit_game", "toggle_noclip"]
    assert {"Q", "W"}.isdisjoint(each.name for each in buttons.safe)
    assert {Button("Action lean", "lean"), Button("Space", "jump"), Button("Shift")} < {*buttons.safe}


def test_a_button_is_named_by_its_action_or_its_key():
    buttons = Buttons({"hop": ["J"]})

    assert [buttons.called(text, where="jump").name for text in ("Hop", "j", "tab")] == ["J", "J", "Tab"]
    with pytest.raises(GymgenError, match="hop"):
        buttons.called("hopp", where="jump")
