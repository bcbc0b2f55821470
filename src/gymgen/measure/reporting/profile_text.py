"""Writing a measurement as a profile to edit.

It takes a `Measurement`, and gives TOML. Beside each value is the evidence for it, and beside each that was never shown
is what to do about it. Numbers are in the unit of the user's own profile, if one was given.
"""

import re

from gymgen.character.profile.fields import kind_of, table_in
from gymgen.character.profile.schema import Profile
from gymgen.character.profile.template import GROUPS
from gymgen.character.profile.writing import ProfileWriter, toml_number, toml_text
from gymgen.core.units import Units
from gymgen.measure.fitting.settings import settings_of
from gymgen.measure.fitting.value import MeasuredValue
from gymgen.measure.measurement import Measurement

# What is said of a key besides its evidence.
_REMARKS = {
    "integrator": "each of the three fits these positions, with its own jump_velocity",
    "jump_height": "follows from the next two",
}
# The ending that makes a plural of what is counted, as in "air jumps" and "dashes in the air".
_PLURAL_ENDING = re.compile(r"(?<=dash)es|(?<=crouch)es|(?<=[^e])s\b")
_ABOUT_MISSING = (
    "What is MISSING was not measured. If the character has it, the labels are false until it is filled in."
)


def in_units(key: str, value: object, units: Units) -> object:
    """Returns a quantity as a bare number of five figures in the profile's own unit, and any other value as it is."""
    table, _, name = key.rpartition(".")
    kind = kind_of(table_in(Profile, table) or Profile, name) if table else kind_of(Profile, name)
    if kind and isinstance(value, int | float) and not isinstance(value, bool):
        return toml_number(f"{value / float(units.bare_size(kind)):.5g}")
    return value


def as_typed(key: str, value: object, units: Units) -> str:
    """Returns a setting's value as it would be typed in a profile with these units."""
    return toml_text(in_units(key, value, units))


def evidence(measured: MeasuredValue) -> str:
    """Returns why a value is believed, such as "measured, from 12 runs"."""
    if measured.basis == "read":
        return "read from the body"
    counted = measured.counted if measured.samples > 1 else _PLURAL_ENDING.sub("", measured.counted, count=1)
    return f"{measured.basis}, from {measured.samples:,} {counted}"


def _remark(measurement: Measurement, key: str, units: Units) -> str:
    """Returns the comment for a measured value: its evidence, and what the stated profile had if that differs."""
    parts = [evidence(measurement.values[key])]
    if key in _REMARKS:
        parts.append(_REMARKS[key])
    if key in measurement.unsettled:
        parts.append(measurement.unsettled[key])
    parts += [f"was {as_typed(key, each.stated, units)}" for each in measurement.disagreements if each.key == key]
    return "; ".join(parts)


def _write_key(writer: ProfileWriter, measurement: Measurement, settings: dict[str, object], key: str) -> None:
    """Writes one key: as measured, as undone because it contradicts what was, as missing, or as `unmodelled`."""
    units = measurement.stated.notation if measurement.stated else Units()
    name = key.rpartition(".")[2]
    if key in measurement.values:
        value = in_units(key, measurement.values[key].value, units)
        writer.setting(name, value, remark=_remark(measurement, key, units), commented_out=key not in settings)
    elif key in settings:
        writer.setting(name, settings[key], remark="it does not fit the measured values")
    elif key in measurement.missing:
        writer.blank_setting(name, remark=f"MISSING: {measurement.missing[key]}")
    elif key == "unmodelled":
        for feat in measurement.unexplained:
            writer.comment(feat.message)
        writer.setting(name, measurement.unmodelled)


def profile_text(measurement: Measurement, *, parent: str | None) -> str:
    """Returns the profile's text. `parent` is the user's profile, as this one must name it."""
    track = measurement.motion.track
    writer = ProfileWriter()
    writer.comment(f"Measured by gymgen from {track.played_s:.0f} s of play in {', '.join(track.names)}.")
    writer.comment(_ABOUT_MISSING)
    if parent:
        writer.blank_line()
        writer.setting("extends", parent, remark="for all that was not measured")

    settings = settings_of(measurement.values, measurement.stated)
    keys = list(measurement.values | settings | measurement.missing)
    if measurement.unexplained:
        keys.append("unmodelled")

    for title, group in GROUPS.items():
        keys_in_group = [key for key in group if key in keys]
        if keys_in_group:
            writer.heading(title.partition(":")[0])  # What follows the colon is advice on filling it in by hand.
        for key in keys_in_group:
            _write_key(writer, measurement, settings, key)

    tables = dict.fromkeys(key.partition(".")[0] for key in keys if "." in key)
    for table in tables:
        keys_in_table = [key for key in keys if key.startswith(f"{table}.")]
        writer.table(table, commented_out=settings.keys().isdisjoint(keys_in_table))
        for key in keys_in_table:
            _write_key(writer, measurement, settings, key)
    return writer.text()
