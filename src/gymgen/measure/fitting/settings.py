"""Making a profile of measured values, and listing what it still lacks.

It takes the values by key, and perhaps a profile that the user gave, which the new one extends. It gives the settings
that the new profile must state, that `Profile` itself, and advice on each value that was never shown.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from gymgen.character.loading import load_settings
from gymgen.character.profile.schema import Profile
from gymgen.measure.fitting.value import MeasuredValue

# No profile can be made without these.
REQUIRED = ("height", "radius", "run_speed")
_FROM_THE_BODY = "copy it from the character's controller"
# The values that are looked for, each with what to do if it was never shown.
ADVICE = {
    "height": _FROM_THE_BODY,
    "radius": _FROM_THE_BODY,
    "crouch_height": f"if it can crouch, record a crouch with an up-to-date pack, or {_FROM_THE_BODY}",
    "step_height": f"if it steps up, {_FROM_THE_BODY}",
    "max_slope": _FROM_THE_BODY,
    "run_speed": "run along the speed lane",
    "sprint_speed": "if it can sprint, run and then sprint on the speed lane",
    "accel_time": "stand still, then run",
    "jump_height": "if it can jump, jump from level ground and hold the button",
    "gravity": "as for jump_height",
    "fall_gravity_multiplier": "as for jump_height",
    "jump_cut_gravity_multiplier": "if a tap jumps lower, tap jump a few times",
    "terminal_fall_speed": "if falls have a top speed, fall from a height",
    "coyote_time": "run off an edge, and jump as late as still works",
    "air_jumps": "if it has any, use them all, in two jumps",
    "dash.speed": "if it can dash, run for a second, and dash twice",
    "glide.fall_speed": "if it can glide, glide twice",
    "tick_rate": "if movement has a fixed tick, record on that tick",
}
# These are looked for only once the value that they are listed under has been seen.
_FURTHER_ADVICE = {
    "dash.speed": {"dash.gravity": "dash in mid-air", "dash.air": "dash in mid-air as often as it will"},
    "crouch_height": {
        "crouch_speed": "run along the speed lane, crouched",
        "crouch_lift": "if a crouch in mid-air raises the feet, jump and then crouch",
    },
}


class GivenProfile(NamedTuple):
    """The profile that the user gave, to check against the play and to take the rest from."""

    source: str  # Its name or path, as it was typed.
    profile: Profile


def stated_value(profile: Profile | None, key: str) -> object:
    """Returns a profile's value for a key such as `dash.speed`, or None if there is no profile, table or value."""
    value: object = profile
    for name in key.split("."):
        value = getattr(value, name, None)
    return value


def _contradicted_settings(values: Mapping[str, MeasuredValue], stated: Profile) -> dict[str, object]:
    """Returns a setting to undo each of the stated profile's values that could not stand beside the measured ones."""
    undone: dict[str, object] = {}
    if "run_speed" in values:
        run_mps = float(values["run_speed"].value)
        if stated.sprint_speed and stated.sprint_speed < run_mps:
            undone["sprint_speed"] = "none"
        if stated.walk_speed and stated.walk_speed > run_mps:
            undone["walk_speed"] = "none"
    if stated.controller == "godot" and "step_height" in values:  # Godot's own controller has no step-up.
        undone["controller"] = "any"
    return undone


def settings_of(values: Mapping[str, MeasuredValue], stated: Profile | None) -> dict[str, object]:
    """Returns what the new profile sets, by key. It leaves out `jump_height`, which follows from launch and gravity."""
    settings: dict[str, object] = {key: each.value for key, each in values.items() if key != "jump_height"}
    if stated:
        for key, value in _contradicted_settings(values, stated).items():
            settings.setdefault(key, value)
    return settings


def profile_of(values: Mapping[str, MeasuredValue], given: GivenProfile | None, path: Path) -> Profile | None:
    """Returns the profile that the values make, named after `path`, or None while a required value is missing."""
    where = f"what {path} shows"
    if given:
        return load_settings(settings_of(values, given.profile), where=where, name=path.stem, parent=given.source)
    if all(key in values for key in REQUIRED):
        return load_settings(settings_of(values, None), where=where, name=path.stem, parent=None)
    return None


def missing_values(values: Mapping[str, MeasuredValue], stated: Profile | None) -> dict[str, str]:
    """Returns, by key, what to do about each value that was neither shown nor stated."""
    wanted = dict(ADVICE)
    for seen_key, further in _FURTHER_ADVICE.items():
        if seen_key in values:
            wanted |= further
    return {key: advice for key, advice in wanted.items() if key not in values and not stated_value(stated, key)}
