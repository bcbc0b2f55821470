"""A measurement as a profile to edit.

It takes a `Measurement` and gives TOML. Beside each value is the evidence for it, and beside each that was never shown
is what to do about it. Numbers are in the unit of the user's own profile, if one was given.
"""

import re

from gymgen.character.profile.fields import kind_of, table_in
from gymgen.character.profile.schema import Profile
from gymgen.character.profile.template import GROUPS
from gymgen.character.profile.writing import ProfileWriter, toml_number, toml_text
from gymgen.core.units import Units
from gymgen.measure.measurement import Measurement, settings_of
from gymgen.measure.samples import Value

_REMARKS = {
    "integrator": "each of the three fits these positions, with its own jump_velocity",
    "jump_height": "follows from the next two",
}


def _in_units(key: str, value: object, units: Units) -> object:
    """Returns a quantity as a bare number of five figures in the profile's own unit, and any other value as it is."""
    table, _, name = key.rpartition(".")
    kind = kind_of((table and table_in(Profile, table)) or Profile, name)
    if kind and isinstance(value, int | float) and not isinstance(value, bool):
        return toml_number(f"{value / float(units.bare_size(kind)):.5g}")
    return value


def shown(key: str, value: object, units: Units) -> str:
    """Returns a setting's value as it would be typed in a profile with these units."""
    return toml_text(_in_units(key, value, units))


def evidence(value: Value) -> str:
    if value.basis == "read":
        return "read from the body"
    counted = value.counted if value.samples > 1 else re.sub(r"(?<=dash)es|(?<=[^e])s\b", "", value.counted, count=1)
    return f"{value.basis}, from {value.samples:,} {counted}"


def _write_settings(writer: ProfileWriter, measurement: Measurement, keys: list[str], title: str = "") -> None:
    known = measurement.known.profile if measurement.known else None
    units = known.notation if known else Units()
    settings = settings_of(measurement.values, known)
    stated = {each.key: each.stated for each in measurement.disagreements}
    listed = {*measurement.values, *settings, *measurement.missing}
    if measurement.unexplained:
        listed.add("unmodelled")
    if title and listed.intersection(keys):
        writer.heading(title)
    for key in keys:
        name = key.rpartition(".")[2]
        if value := measurement.values.get(key):
            was = f"was {shown(key, stated[key], units)}" if key in stated else ""
            remark = "; ".join(filter(None, [evidence(value), _REMARKS.get(key), was]))
            writer.setting(name, _in_units(key, value.value, units), remark=remark, commented_out=key not in settings)
        elif key in settings:
            writer.setting(name, settings[key], remark="it does not fit the measured values")
        elif key in measurement.missing:
            writer.blank_setting(name, remark=f"MISSING: {measurement.missing[key]}")
        elif key in listed:
            for each in measurement.unexplained:
                writer.comment(each.message)
            writer.setting("unmodelled", measurement.unmodelled)


def profile_text(measurement: Measurement, *, parent: str | None) -> str:
    """Returns the profile's text. `parent` is the user's profile, as this one must name it."""
    writer = ProfileWriter()
    track = measurement.motion.track
    writer.comment(
        f"Measured by gymgen from {track.dt[~track.is_cut].sum():.0f} s of play in {', '.join(track.names)}."
    )
    writer.comment(
        "What is MISSING was never shown. If the character has it, the labels are false until it is filled in."
    )
    if parent:
        writer.blank_line()
        writer.setting("extends", parent, remark="for all that was not measured")
    for title, keys in GROUPS.items():
        _write_settings(writer, measurement, list(keys), title.partition(":")[0])
    in_tables = [key for key in (*measurement.values, *measurement.missing) if "." in key]
    for table in dict.fromkeys(key.partition(".")[0] for key in in_tables):
        keys_in_it = [key for key in in_tables if key.startswith(f"{table}.")]
        writer.table(table, commented_out=measurement.values.keys().isdisjoint(keys_in_it))
        _write_settings(writer, measurement, keys_in_it)
    return writer.text()
