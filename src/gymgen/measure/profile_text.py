"""A measurement as a commented profile."""

import json
import re
from collections.abc import Iterator

from gymgen.character.profile.fields import kind_of, table_in
from gymgen.character.profile.schema import Profile
from gymgen.character.profile.template import GROUPS, commented
from gymgen.core.text import printable
from gymgen.core.units import Units
from gymgen.measure.measurement import Measurement, settings_of
from gymgen.measure.samples import Value

_REMARKS = {
    "integrator": "each of the three fits these positions, with its own jump_velocity",
    "jump_height": "follows from the next two",
}


def shown(key: str, value: object, units: Units) -> str:
    """As TOML, in the profile's own unit."""
    table, _, name = key.rpartition(".")
    kind = kind_of((table and table_in(Profile, table)) or Profile, name)
    if kind and isinstance(value, int | float) and not isinstance(value, bool):
        return f"{value / float(units.bare_size(kind)):.5g}"
    return json.dumps("none" if value is None else value)


def evidence(value: Value) -> str:
    if value.basis == "read":
        return "read from the body"
    counted = value.counted if value.samples > 1 else re.sub(r"(?<=dash)es|(?<=[^e])s\b", "", value.counted, count=1)
    return f"{value.basis}, from {value.samples:,} {counted}"


def _settings(measurement: Measurement, keys: list[str]) -> Iterator[str]:
    known = measurement.known.profile if measurement.known else None
    units = known.notation if known else Units()
    settings = settings_of(measurement.values, known)
    stated = {each.key: each.stated for each in measurement.disagreements}
    for key in keys:
        name = key.rpartition(".")[2]
        value = measurement.values.get(key)
        if value:
            was = f"was {shown(key, stated[key], units)}" if key in stated else ""
            remarks = [evidence(value), _REMARKS.get(key), was]
            setting = f"{name} = {shown(key, value.value, units)}"
            yield commented(setting if key in settings else f"# {setting}", "; ".join(filter(None, remarks)))
        elif key in settings:
            yield commented(f"{name} = {shown(key, settings[key], units)}", "it does not fit the measured values")
        elif key in measurement.missing:
            yield commented(f"# {name} =", f"MISSING: {measurement.missing[key]}")
        elif key == "unmodelled" and measurement.unexplained:
            yield from (f"# {printable(each.message)}" for each in measurement.unexplained)
            yield f"unmodelled = {json.dumps(measurement.unmodelled)}"


def _lines(measurement: Measurement, parent: str | None) -> Iterator[str]:
    track = measurement.motion.track
    yield printable(
        f"# Measured by gymgen from {track.dt[~track.is_cut].sum():.0f} s of play in {', '.join(track.names)}."
    )
    yield "# What is MISSING was never shown. If the character has it, the labels are false until it is filled in."
    if parent:
        yield "\n" + commented(f"extends = {json.dumps(parent, ensure_ascii=False)}", "for all that was not measured")
    for title, keys in GROUPS.items():
        if lines := list(_settings(measurement, list(keys))):
            yield from (f"\n# {title.partition(':')[0]}", *lines)
    in_tables = [key for key in (*measurement.values, *measurement.missing) if "." in key]
    for table in dict.fromkeys(key.partition(".")[0] for key in in_tables):
        keys_in_it = [key for key in in_tables if key.startswith(f"{table}.")]
        yield f"\n[{table}]" if measurement.values.keys() & keys_in_it else f"\n# [{table}]"
        yield from _settings(measurement, keys_in_it)


def profile_text(measurement: Measurement, *, parent: str | None) -> str:
    """`parent` is the user's profile, as this one must name it."""
    return "\n".join(_lines(measurement, parent)) + "\n"
