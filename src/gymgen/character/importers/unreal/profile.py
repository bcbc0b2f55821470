"""From Unreal's settings, in centimetres and half-heights, to a profile's values."""

import math

from gymgen.character.importers.naming import gait_of, speed_values
from gymgen.character.importers.values import Found, Values, default, words

CM = 0.01


def profile_values(
    settings: dict[str, Found], members: dict[str, Found], world: dict[str, Found], *, picks_speed: bool
) -> Values:
    """`picks_speed` is for code that chooses a speed on every frame, whatever MaxWalkSpeed starts as."""

    def scaled(name: str, factor: float = CM) -> Found:
        return settings[name].giving(settings[name].value * factor)

    top = scaled("MaxWalkSpeed")
    scale = settings["GravityScale"]
    pull = world["DefaultGravityZ"]
    speeds = {
        name: each
        for name, each in members.items()
        if words(name) - {"max", "base", "default"} - {gait_of([name]), f"{gait_of([name])}ing"} == {"speed"}
    }
    gaits = {
        gait_of([name]): each.giving(each.value * CM)
        for name, each in speeds.items()
        if gait_of([name]) and each.value > 0
    }
    if picks_speed and not any(math.isclose(each.value, top.value) for each in gaits.values()):
        top = top.doubted("the code picks a speed on every frame") if "run" in gaits or "walk" in gaits else top
    if top.basis == "guessed" and ("run" in gaits or "walk" in gaits):
        gaits = {gait: each.doubted("going by its name") for gait, each in gaits.items()}
    elif not any(
        math.isclose(each.value, top.value) for gait, each in gaits.items() if gait in ("walk", "jog", "run")
    ) or gaits.keys() <= {"walk", "sprint", "crouch"}:
        gaits = {gait: each for gait, each in gaits.items() if not math.isclose(each.value, top.value)} | {"": top}
    values = speed_values(gaits)
    if top.basis == "default" and len(gaits) > 1:
        values = {key: each.doubted("the code that applies it was not followed") for key, each in values.items()}
    # A scale on the engine's own gravity is only as sure as that default, since the .ini may not have been given.
    stated = [pull] if scale.basis == "default" else [scale, pull]
    values |= {
        "height": scaled("CapsuleHalfHeight", 2 * CM),
        "radius": scaled("CapsuleRadius"),
        "skin": default(0.024, "the capsule hovers above the floor"),
        "step_height": scaled("MaxStepHeight"),
        "air_step": default("false", "Unreal steps up only while walking"),
        "max_slope": settings["WalkableFloorAngle"],
        "jump_velocity": scaled("JumpZVelocity"),
        "gravity": stated[0].giving(
            abs(scale.value * pull.value) * CM, *stated[1:], remark="GravityScale x DefaultGravityZ"
        ),
        "terminal_fall_speed": world["DefaultTerminalVelocity"].giving(world["DefaultTerminalVelocity"].value * CM),
        "air_control": settings["AirControl"],
        "integrator": default("midpoint", "Unreal's"),
    }
    if settings["MaxAcceleration"].value > 0 and "run_speed" in values:
        rate = settings["MaxAcceleration"]
        values["accel_time"] = rate.giving(values["run_speed"].value / (rate.value * CM), values["run_speed"])
    if settings["bCanCrouch"].value:
        values |= {
            "crouch_height": scaled("CrouchedHalfHeight", 2 * CM),
            "crouch_speed": scaled("MaxWalkSpeedCrouched"),
        }
    if settings["JumpMaxCount"].value > 1:
        values["air_jumps"] = settings["JumpMaxCount"].giving(settings["JumpMaxCount"].value - 1)
    if settings["JumpMaxHoldTime"].value:
        values["jump_hold_time"] = settings["JumpMaxHoldTime"]
    return values
