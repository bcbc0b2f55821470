"""One file, or the command line, as a layer of entries under the schema's own key names."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from gymgen.character.profile.fields import Entry, key_of
from gymgen.character.profile.schema import OWN_UNIT, KitSettings, Measured, Move, Profile, Rules, Table, exact
from gymgen.core.errors import BadValue, GymgenError, Problem, quoted, refusal, suggestion
from gymgen.core.units import Units, plain

TABLES: dict[str, type[Table]] = {"kit": KitSettings, "rules": Rules, "measured": Measured}
MOST_MOVES = 8
MOST_OWN_UNITS = 32
_OTHER_NAMES: dict[type[Table], dict[str, str]] = {
    KitSettings: {"story": "storey", "wall": "wall_thickness"},
    Measured: {
        "widest_gap": "gap",
        "highest_ledge": "ledge",
        "highest_step": "step",
        "steepest_slope": "slope",
        "narrowest_door": "door",
        "lowest_ceiling": "ceiling",
    },
}


@dataclass(frozen=True)
class Layer:
    where: str
    values: Mapping[str, Any]  # Keys inside a table are dotted: "kit.module".
    problems: tuple[Problem, ...]
    notes: Mapping[str, str] = field(default_factory=dict)  # By key. Each is dropped once a later layer sets that key.
    is_linked: bool = False  # Read from a game project.


def is_unset(value: object) -> bool:
    return value is None or (isinstance(value, str) and plain(value) in ("none", "null"))


def _advice(key: str, table: type[Table]) -> str:
    """In TOML a key below a [table] belongs to it, so a right key is often in the wrong place."""
    if table is not Profile and key_of(key) in map(key_of, Profile.model_fields):
        return "move it to the top of the file, above the first [table]"
    for name, other in TABLES.items():
        if other is not table and key_of(key) in map(key_of, other.model_fields):
            return f"put it under [{name}], or write {name}.{key}"
    return suggestion(key, table.model_fields, "see docs/profiles.md for the settings")


def _named(
    pairs: Iterable[tuple[str, Any]], table: type[Table], where: str, problems: list[Problem], prefix: str = ""
) -> dict[str, Any]:
    names = {key_of(name): name for name in table.model_fields}
    names |= {key_of(other): name for other, name in _OTHER_NAMES.get(table, {}).items()}
    values: dict[str, Any] = {}
    for key, value in pairs:
        name = names.get(key_of(key))
        if name is None:
            problems.append(Problem(where, f"there is no setting called {quoted(prefix + key)}", _advice(key, table)))
        elif name in values:
            problems.append(Problem(where, f"'{prefix}{name}' is set twice", f"remove {quoted(key)} or the other one"))
        else:
            values[name] = value
    return values


def layer_of(document: Mapping[str, Any], where: str) -> Layer:
    problems: list[Problem] = []
    values = _named(document.items(), Profile, where, problems)
    for name, table in TABLES.items():
        inner = values.pop(name, None)
        if isinstance(inner, dict):
            found = _named(inner.items(), table, where, problems, f"{name}.")
            values |= {f"{name}.{key}": value for key, value in found.items()}
        elif inner is not None:
            example = next(iter(table.model_fields))
            problems.append(Problem(where, f"'{name}' is a table of settings", f"write {name}.{example} = ..."))
    if not is_unset(moves := values.get("moves")):
        moves = [moves] if isinstance(moves, dict) else moves
        if isinstance(moves, list) and len(moves) <= MOST_MOVES and all(isinstance(move, dict) for move in moves):
            values["moves"] = [_named(move.items(), Move, where, problems, "moves.") for move in moves]
        else:
            del values["moves"]
            what = f"'moves' must be a list of at most {MOST_MOVES} tables"
            problems.append(Problem(where, what, "start each with [[moves]], then name, speed and jump_velocity"))
    return Layer(where, values, tuple(problems))


def overrides_layer(overrides: Mapping[str, object], where: str) -> Layer:
    document: dict[str, Any] = {}
    for key, value in overrides.items():
        table, dot, inner = key.partition(".")
        if dot and isinstance(document.setdefault(key_of(table), {}), dict):
            document[key_of(table)][inner] = value
        else:
            document[key] = value
    return layer_of(document, where)


def _with_own_units(table: object, units: Units) -> Units:
    if isinstance(table, list) and all(isinstance(own, dict) for own in table):  # As a manifest lists them.
        table = {str(own.get("name")): f"{own.get('size')} m" for own in table}
    if not isinstance(table, dict) or len(table) > MOST_OWN_UNITS:
        raise BadValue(f"this must be a table of at most {MOST_OWN_UNITS} units", 'write [units], then tile = "50 cm"')
    for text, size in table.items():
        name = plain(text)
        try:
            is_taken = bool(Units().measure(name))
        except BadValue:
            is_taken = False
        if is_taken or not re.fullmatch(r"[a-df-z][a-z_]{0,15}|e[a-z_]{1,15}", name):
            raise BadValue(f"{quoted(text)} cannot name a new unit", "use up to 16 letters that no other unit has")
        own = dict(units.own) | {name: exact(OWN_UNIT.read(size, replace(units, length="m")))}
        units = replace(units, own=tuple(own.items()))
    return units


def units_of(layer: Layer, inherited: Units) -> Units:
    """The units in which this layer's bare numbers are written."""
    units, key = inherited, "units"
    try:
        if not is_unset(table := layer.values.get("units")):
            units = _with_own_units(table, units)
        key = "unit"
        if not is_unset(unit := layer.values.get("unit")):
            if re.match(r"\s*[\d.]", str(unit)):  # unit = "2.5 cm" defines one on the spot.
                units, unit = _with_own_units({"u": unit}, units), "u"
            name = units.length_name(str(unit))
            is_classic_uu = name == "uu" and units.lengths["uu"] != Units().lengths["uu"]
            units = units if is_classic_uu else replace(units, length=name)
    except BadValue as error:
        raise GymgenError(*layer.problems, Problem(layer.where, f"{key}: {error.what}", error.fix)) from None
    return units


def entries_of(layer: Layer, units: Units) -> dict[str, Entry]:
    return {key: Entry(value, layer.where, units) for key, value in layer.values.items()}


def parent_of(layer: Layer) -> str | None:
    parent = layer.values.get("extends")
    if is_unset(parent):
        return None
    if not isinstance(parent, str):
        raise refusal(layer.where, "'extends' must name one profile", 'write it like extends = "hero"')
    return parent.strip()
