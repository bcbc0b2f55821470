"""Takes a `GameMeasurement`, and gives it as a profile to keep, with the evidence beside each value."""

from gymgen.character.profile.staleness import BODY_KEYS, MOVING_KEYS
from gymgen.character.profile.template import GROUPS, write_table
from gymgen.character.profile.writing import ProfileWriter
from gymgen.core.units import Units
from gymgen.measure.driving.measurement import GameMeasurement
from gymgen.measure.fitting.settings import GivenProfile, settings_of
from gymgen.measure.reporting.profile_text import evidence, in_units

_ABOUT_LIMITS = "What the player really passed. If you change how it moves, these go stale: measure the game again."
_OF_THE_GAME = (
    *BODY_KEYS,
    *MOVING_KEYS,
    "walk_speed",
    "crouch_speed",
    "jump_cut_gravity_multiplier",
    "controller",
    "measured",
)


def _inherited_keys(given: GivenProfile | None) -> list[str]:
    """Returns the keys by which the user's profile says how the character moves. None may show through."""
    stated = given.profile.model_dump(exclude_defaults=True) if given else {}
    return [key for key in (*_OF_THE_GAME, "unmodelled") if key in stated]


def game_profile_text(measurement: GameMeasurement, given: GivenProfile | None) -> str:
    """`given` is the profile for it to extend, under the name by which it must do so."""
    profile = measurement.profile
    values = measurement.values
    units = given.profile.notation if given else Units()
    writer = ProfileWriter()
    writer.comment(f"Measured by gymgen, by playing {measurement.player.place.own_scene} of {profile.name}.")
    if given:
        writer.blank_line()
        writer.setting("extends", given.source, remark="for all that is not about how the character moves")
    own_keys = {key.partition(".")[0] for key in values} | ({"unmodelled"} if profile.unmodelled else set())
    for key in (each for each in _inherited_keys(given) if each not in own_keys):
        writer.setting(key, None, remark="the game does not have it")

    settings = settings_of(values, None)
    for title, group in GROUPS.items():
        keys = [key for key in group if key in values or (key == "unmodelled" and profile.unmodelled)]
        if keys:
            writer.heading(title.partition(":")[0])
        for key in keys:
            if key == "unmodelled":
                writer.setting(key, list(profile.unmodelled), remark="no setting explains these")
            else:
                value = in_units(key, values[key].value, units)
                writer.setting(key, value, remark=evidence(values[key]), commented_out=key not in settings)
    for table in dict.fromkeys(key.partition(".")[0] for key in values if "." in key):
        writer.table(table)
        for key in (each for each in values if each.startswith(f"{table}.")):
            writer.setting(key.partition(".")[2], in_units(key, values[key].value, units), remark=evidence(values[key]))
    write_table(writer, profile.controls, units, "controls")
    writer.heading(_ABOUT_LIMITS)
    write_table(writer, profile.limits, units, "limits")
    return writer.text()
