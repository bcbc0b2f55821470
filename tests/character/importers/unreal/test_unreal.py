"""Unreal: C++ classes, their headers and DefaultEngine.ini."""

import pytest
from game_projects import assert_guessed, assert_sure, imported, unreal_class, write
from support import run, run_json

MOVEMENT = "GetCharacterMovement()->"


def test_centimetres_half_heights_and_cosines_are_converted():
    constructor = f"""GetCapsuleComponent()->InitCapsuleSize(40.f, 90.f);
        {MOVEMENT}MaxWalkSpeed = 500.f; // {MOVEMENT}MaxWalkSpeed = 900.f;
        {MOVEMENT}SetWalkableFloorZ(0.5f);"""
    values = imported(unreal_class("AHero", constructor))

    assert_sure(values, height=1.8, radius=0.4, run_speed=5, max_slope=60, jump_velocity=4.2, step_height=0.45)
    assert values["jump_velocity"]["basis"] == "default"


def test_a_headers_members_count_and_a_stun_is_no_gait():
    members = 'UPROPERTY(EditAnywhere, meta=(ClampMin="0"))\nfloat RunSpeed = 450.f;\nfloat SprintSpeed{700.f};'
    rest = f"void AHero::Stun() {{ {MOVEMENT}MaxWalkSpeed = 10.f; }}"
    path = unreal_class("AHero", f"{MOVEMENT}MaxWalkSpeed = RunSpeed;", members=members, rest=rest)

    for given in (path, path.with_suffix(".h"), "."):
        assert_sure(imported(given), run_speed=4.5, sprint_speed=7)


def test_a_subclass_beats_its_base_which_beats_its_movement_component():
    unreal_class(
        "ULegs", "MaxWalkSpeed = 300; JumpZVelocity = 500; MaxStepHeight = 30;", base="UCharacterMovementComponent"
    )
    swap = " : Super(Init.SetDefaultSubobjectClass<ULegs>(ACharacter::CharacterMovementComponentName))"
    unreal_class("ABase", f"{MOVEMENT}MaxWalkSpeed = 400; {MOVEMENT}JumpZVelocity = 600;", initialisers=swap)
    unreal_class("AHero", f"{MOVEMENT}MaxWalkSpeed *= 2;", base="ABase")

    assert_sure(imported("."), run_speed=8, jump_velocity=6, step_height=0.3)


@pytest.mark.parametrize("stage", ["BeginPlay", "PostInitializeComponents"])
def test_what_runs_at_the_start_beats_the_constructor(stage):
    rest = f"void AHero::{stage}() {{ Super::{stage}(); Tune(); }}\n"
    rest += f"void AHero::Tune() {{ {MOVEMENT}JumpZVelocity = 800; }}"

    assert_sure(imported(unreal_class("AHero", f"{MOVEMENT}JumpZVelocity = 500;", rest=rest)), jump_velocity=8)


def test_the_capsule_is_followed_through_a_pointer_and_a_hitbox_is_not_it():
    constructor = "auto* Body = GetCapsuleComponent(); Body->InitCapsuleSize(30, 80); Hitbox->InitCapsuleSize(5, 9);"

    assert_sure(imported(unreal_class("AHero", constructor)), radius=0.3, height=1.6)


def test_a_value_from_outside_the_code_is_a_guess():
    assert_guessed(imported(unreal_class("AHero", f"{MOVEMENT}MaxWalkSpeed = Table->Pace;")), run_speed=6)


def test_a_speed_chosen_on_every_frame_is_a_guess():
    rest = f"void AHero::Tick(float Delta)\n{{\n{MOVEMENT}MaxWalkSpeed = RunSpeed;\n}}"
    path = unreal_class("AHero", f"{MOVEMENT}MaxWalkSpeed = 100;", members="float RunSpeed = 450;", rest=rest)

    assert_guessed(imported(path), run_speed=4.5)


@pytest.mark.parametrize("options", [(), ("--json",)])
@pytest.mark.parametrize("gravity", ["-1500.0", "hunter2"])
def test_an_ini_gives_gravity_and_is_never_echoed(gravity, options):
    ini = "[Online]\nKey=hunter2\nDefaultGravityZ=-1\n"
    ini += f"[/Script/Engine.PhysicsSettings]\nDefaultGravityZ={gravity} ;hunter2\n"
    path = write("Config/DefaultEngine.ini", ini)
    unreal_class("AHero", f"{MOVEMENT}GravityScale = 2.f;")

    assert_sure(imported("."), gravity=30 if gravity == "-1500.0" else 19.6)
    assert not any("hunter2" in run("import", given, *options).output for given in (".", path))


def test_a_held_jump_and_a_second_jump_are_read():
    report = run_json("import", unreal_class("AHero", "JumpMaxCount = 2; JumpMaxHoldTime = 0.25f;"))

    assert_sure(imported("."), air_jumps=1, jump_hold_time=0.25)
    assert ([each["name"] for each in report["abilities"]], report["unmodelled"]) == (["air_jump", "held_jump"], [])


@pytest.mark.parametrize(("body", "basis"), [("Super::Jump();", "derived"), ("Rise = 1;", "guessed")])
def test_the_engines_jump_is_a_guess_for_a_class_that_replaces_it(body, basis):
    path = unreal_class("AHero", f"{MOVEMENT}JumpZVelocity = 500;", rest=f"void AHero::Jump() {{ {body} }}")

    assert imported(path)["jump_velocity"]["basis"] == basis
