"""Unreal's Blueprints, which are binary files from outside."""

import random
import struct
from pathlib import Path

import pytest
from game_projects import assert_guessed, assert_sure, imported, unreal_class, write
from support import refused, run, run_json
from uassets import VERSIONS, Asset, character, game_mode

from gymgen import GymgenError
from gymgen.character.importers.project import Project
from gymgen.character.importers.reading import import_character

CAPSULE = {"CapsuleHalfHeight": 90.0, "CapsuleRadius": 35.0}
MOVEMENT = {"MaxWalkSpeed": 500.0, "JumpZVelocity": 700.0, "GravityScale": 1.75, "NavAgentProps": {"bCanCrouch": True}}


def hero(**changes):
    """Writes a character's Blueprint with a capsule, a movement component and a double jump, and returns its path."""
    return character("BP_Hero", **({"capsule": CAPSULE, "movement": MOVEMENT, "own": {"JumpMaxCount": 2}} | changes))


@pytest.mark.parametrize("version", VERSIONS)
def test_each_version_gives_its_capsule_movement_and_variables(version):
    values = imported(hero(version=VERSIONS[version]))

    assert_sure(values, height=1.8, radius=0.35, run_speed=5, jump_velocity=7, air_jumps=1, crouch_height=0.8)
    assert_sure(values, gravity=17.15, step_height=0.45)
    assert (values["run_speed"]["file"], values["run_speed"]["line"]) == ("Content/BP_Hero.uasset", None)


def test_a_blueprint_beats_its_parent_blueprint_which_beats_its_class():
    unreal_class("AHero", "GetCharacterMovement()->MaxWalkSpeed = 300; GetCharacterMovement()->MaxStepHeight = 20;")
    character("BP_Base", parent="/Script/Game.Hero", movement={"MaxWalkSpeed": 400.0, "JumpZVelocity": 600.0})
    character("BP_Knight", parent="/Game/BP_Base.BP_Base_C", movement={"JumpZVelocity": 800.0})

    assert_sure(imported("."), step_height=0.2, run_speed=4, jump_velocity=8)
    assert run_json("import", ".")["character"] == "BP_Knight"


@pytest.mark.parametrize(("has_map", "speed"), [(False, 4), (True, 9)])
def test_the_default_pawn_is_the_player_and_the_first_map_may_choose_another(has_map, speed):
    for name, walk in (("BP_Ann", 400.0), ("BP_Bob", 900.0)):
        character(name, movement={"MaxWalkSpeed": walk})
        game_mode(f"GM_{name}", name)
    write(
        "Config/DefaultEngine.ini",
        "GameDefaultMap=/Game/Start.Start\nGlobalDefaultGameMode=/Game/GM_BP_Ann.GM_BP_Ann_C",
    )
    if has_map:
        mode = {"DefaultGameMode": ("class", "/Game/GM_BP_Bob.GM_BP_Bob_C")}
        Asset().add("WorldSettings", "WorldSettings", mode).saved("Content/Start.umap")

    assert_sure(imported("."), run_speed=speed)


def test_what_the_graph_sets_is_a_guess_and_its_calls_name_abilities():
    sets = [("MaxWalkSpeed", "950.000000"), ("MaxWalkSpeed", "500.000000"), ("GravityScale", "0.2")]
    path = hero(calls=["Jump", "LaunchCharacter", "StartWallRun"], sets=sets)

    assert_sure(imported(path), run_speed=5, jump_velocity=7)
    assert_guessed(imported(path), sprint_speed=9.5, gravity=17.15)
    assert run_json("import", path)["unmodelled"] == ["launch", "wall_run"]


def test_a_graph_that_never_calls_jump_may_have_none():
    assert_guessed(imported(hero(calls=[])), jump_velocity=7)


@pytest.mark.parametrize(
    ("at", "number", "words"),
    [
        (16, 999, "version 999"),
        (16, 1018, "version 1018"),
        (4, -7, "Unreal 4"),
        (12, 0, "cooked"),
        (0, 7, "not an Unreal"),
    ],
)
def test_another_version_is_refused_by_name(at, number, words):
    path = hero()
    data = bytearray(path.read_bytes())
    struct.pack_into("<i", data, at, number)
    path.write_bytes(data)

    assert words in refused("import", path)


def test_a_git_lfs_pointer_is_refused_or_makes_the_class_beneath_a_guess():
    write("Content/BP_PlayerCharacter.uasset", "version https://git-lfs.github.com/spec/v1\n")
    assert "git lfs pull" in refused("import", ".")

    unreal_class("AHero", "GetCharacterMovement()->MaxWalkSpeed = 300;")
    assert_guessed(imported("."), run_speed=3)
    assert "Git LFS pointer" in run("import", ".").stderr


def mutated(data, rng):
    """Returns a file's bytes either cut short, or with an extreme integer written over four of them."""
    data = bytearray(data)
    at = rng.randrange(len(data) - 4)
    if rng.random() < 0.2:
        return data[:at]
    wild = [-1, 0, 1, 2**31 - 1, -(2**31), len(data), 0x7F800000, 0x7F7FFFFF, rng.getrandbits(31)]
    struct.pack_into("<i", data, at, rng.choice(wild))
    return data


@pytest.mark.parametrize("version", ["5.0", "between", "5.6"])
@pytest.mark.slow
def test_a_damaged_blueprint_is_read_or_refused_and_never_crashes(version):
    path = hero(version=VERSIONS[version], sets=[("MaxWalkSpeed", "950.0")])
    whole = path.read_bytes()
    rng = random.Random(version)
    refusals = 0
    for _ in range(700):
        path.write_bytes(mutated(whole, rng))
        try:
            import_character(Project([Path(path)]))
        except GymgenError:
            refusals += 1

    assert 150 < refusals < 650
