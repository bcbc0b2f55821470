"""Converts Unreal's settings to a profile's values.

It takes a character's settings and the world's, in centimetres and half-heights, and gives values in metres. Most are
one setting times a factor. The gaits need judgement: the engine has only `MaxWalkSpeed`, which a project switches
between members of its own, such as `SprintSpeed`.
"""

import math

from gymgen.character.importers.naming import NO_GAIT, gait_of, speed_values
from gymgen.character.importers.unreal.settings import METRES_PER_CM, UnrealSettings
from gymgen.character.importers.values import Fields, FoundValue, Values, engine_default, mark_guesses
from gymgen.character.importers.words import words

FLOOR_GAP_M = 0.024  # The most that the engine keeps between a walking capsule and the floor.


def _named_gaits(members: Fields) -> dict[str, FoundValue]:
    """Returns the members that are named as a gait's speed and nothing else, by gait, in metres a second."""
    speeds = {}
    for name, found in members.items():
        gait = gait_of(name)
        other_words = words(name) - {"max", "base", "default", gait, f"{gait}ing"}
        if gait != NO_GAIT and other_words == {"speed"} and found.value > 0:
            speeds[gait] = found.scaled(METRES_PER_CM)
    return speeds


def _speeds(settings: UnrealSettings, *, picks_speed_each_frame: bool) -> Values:
    """Returns the speeds of the gaits, from `MaxWalkSpeed` and the members that are named for a gait."""
    starting = settings.engine["MaxWalkSpeed"].scaled(METRES_PER_CM)
    gaits = _named_gaits(settings.members)
    # A project mostly copies one gait's speed into `MaxWalkSpeed`, which shows the gait that it starts in.
    starting_gaits = {gait for gait, speed in gaits.items() if math.isclose(speed.value, starting.value)}
    names_an_ordinary_gait = "run" in gaits or "walk" in gaits
    if picks_speed_each_frame and names_an_ordinary_gait and not starting_gaits:
        starting = starting.as_guess("the code picks a speed on every frame")

    if starting.is_guess and names_an_ordinary_gait:
        gaits = mark_guesses(gaits, gaits.keys(), "going by its name")
    elif starting_gaits.isdisjoint({"walk", "jog", "run"}) or gaits.keys().isdisjoint({"jog", "run"}):
        # The members do not settle the ordinary speed, so it is the one that the character starts with.
        gaits = {gait: speed for gait, speed in gaits.items() if gait not in starting_gaits} | {NO_GAIT: starting}

    values = speed_values(gaits)
    if starting.basis == "default" and len(gaits) > 1:
        return mark_guesses(values, values.keys(), "the code that applies it was not followed")
    return values


def _gravity(scale: FoundValue, world_gravity: FoundValue) -> FoundValue:
    """Returns the character's gravity, in metres a second each second.

    A scale on the engine's default is only as sure as that default, since the .ini may not have been given.
    """
    gravity_mps2 = abs(scale.value * world_gravity.value) * METRES_PER_CM
    remark = "GravityScale x DefaultGravityZ"
    if scale.basis == "default":
        return world_gravity.derive(gravity_mps2, remark=remark)
    return scale.derive(gravity_mps2, world_gravity, remark=remark)


def profile_values(settings: UnrealSettings, world: Fields, *, picks_speed_each_frame: bool) -> Values:
    """Returns a profile's values. Code that picks a speed on each frame makes the saved `MaxWalkSpeed` unsure."""
    engine = settings.engine
    values = _speeds(settings, picks_speed_each_frame=picks_speed_each_frame)
    values |= {
        "height": engine["CapsuleHalfHeight"].scaled(2 * METRES_PER_CM),
        "radius": engine["CapsuleRadius"].scaled(METRES_PER_CM),
        "skin": engine_default(FLOOR_GAP_M, "the capsule hovers above the floor"),
        "step_height": engine["MaxStepHeight"].scaled(METRES_PER_CM),
        "air_step": engine_default("false", "Unreal steps up only while walking"),
        "max_slope": engine["WalkableFloorAngle"],
        "jump_velocity": engine["JumpZVelocity"].scaled(METRES_PER_CM),
        "gravity": _gravity(engine["GravityScale"], world["DefaultGravityZ"]),
        "terminal_fall_speed": world["DefaultTerminalVelocity"].scaled(METRES_PER_CM),
        "air_control": engine["AirControl"],
        "integrator": engine_default("midpoint", "Unreal's"),
    }
    acceleration = engine["MaxAcceleration"]
    if acceleration.value > 0 and "run_speed" in values:
        run = values["run_speed"]
        values["accel_time"] = acceleration.derive(run.value / (acceleration.value * METRES_PER_CM), run)
    if engine["bCanCrouch"].value:
        values["crouch_height"] = engine["CrouchedHalfHeight"].scaled(2 * METRES_PER_CM)
        values["crouch_speed"] = engine["MaxWalkSpeedCrouched"].scaled(METRES_PER_CM)
    if engine["JumpMaxCount"].value > 1:
        values["air_jumps"] = engine["JumpMaxCount"].derive(engine["JumpMaxCount"].value - 1)
    if engine["JumpMaxHoldTime"].value:
        values["jump_hold_time"] = engine["JumpMaxHoldTime"]
    return values
