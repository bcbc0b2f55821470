"""The settings that Unreal moves a character by, with the engine's defaults and the project's own gravity.

All are in the engine's units: centimetres, seconds and degrees. `world_settings` takes a project, and gives the two
numbers that its `DefaultEngine.ini` may change, by a scan of that file's lines.
"""

import re
from pathlib import Path
from typing import NamedTuple

from gymgen.character.importers.project import Project
from gymgen.character.importers.values import Fields, FoundValue, engine_default
from gymgen.core.text import number

METRES_PER_CM = 0.01
# The defaults of a character, its capsule and its movement component.
CHARACTER_DEFAULTS = {
    "CapsuleRadius": 34,
    "CapsuleHalfHeight": 88,
    "CrouchedHalfHeight": 40,
    "bCanCrouch": 0,
    "MaxWalkSpeed": 600,
    "MaxWalkSpeedCrouched": 300,
    "MaxAcceleration": 2048,
    "MaxStepHeight": 45,
    "WalkableFloorAngle": 44.765,
    "JumpZVelocity": 420,
    "GravityScale": 1,
    "AirControl": 0.05,
    "JumpMaxCount": 1,
    "JumpMaxHoldTime": 0,
}
_WORLD_DEFAULTS = {"DefaultGravityZ": -980, "DefaultTerminalVelocity": 4000}


class UnrealSettings(NamedTuple):
    """The numbers of one character, as far as they have been worked out. Each stage updates both in place."""

    engine: Fields  # Has every name in CHARACTER_DEFAULTS.
    members: Fields  # The other numbers of its classes and Blueprints, such as a `SprintSpeed`.


class ChangesInPlay(NamedTuple):
    """The engine's settings that one Blueprint's graph or one C++ file sets while the game is played."""

    file: Path
    numbers: dict[str, list[float]]  # By setting: those of its new values that are known.


def default_settings() -> UnrealSettings:
    """Returns the settings of a character that changes nothing."""
    return UnrealSettings({name: engine_default(value, name) for name, value in CHARACTER_DEFAULTS.items()}, {})


def is_on_the_character(name: str) -> bool:
    """Returns whether a setting is a member of the character itself, as `JumpMaxCount` is, and not of a component."""
    return name.startswith("JumpMax")


def world_settings(project: Project, near: Path) -> Fields:
    """Returns `DefaultGravityZ` and `DefaultTerminalVelocity`, from the .ini that was given or is nearest to a file.

    No other line of it is kept, since an .ini may hold secrets.
    """
    settings = {name: engine_default(value, name) for name, value in _WORLD_DEFAULTS.items()}
    given = next((path for path in project.given if path.suffix.lower() == ".ini"), None)
    path = given or project.nearest_named("DefaultEngine.ini", near=near)
    if path is None:
        return settings
    names = {name.lower(): name for name in settings}
    section = ""
    for line, text in enumerate(project.read_text(path).split("\n"), 1):
        key, _, value = text.partition("=")
        key = key.strip().lower()
        if key.startswith("["):
            section = key
        elif key in names and "engine.physicssettings" in section:
            digits = re.split("[;f]", value.strip())[0].strip('" ')  # Without a comment, or the f of `-980.f`.
            if (stated := number(digits)) is not None:
                settings[names[key]] = FoundValue(stated, path, line, remark=names[key])
    return settings
