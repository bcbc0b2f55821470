"""One file, or the command line, as a layer of entries under the schema's own key names."""

import copy
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import Any, NamedTuple

from pydantic import BaseModel

from gymgen.character.profile import own_pieces
from gymgen.character.profile.abilities import unmodelled_advice
from gymgen.character.profile.fields import Entry, key_of, keys_of, table_in
from gymgen.character.profile.schema import OWN_UNIT, Dash, Glide, KitSettings, Measured, Move, Profile, WallJump, exact
from gymgen.core.errors import BadValue, GymgenError, Problem, quoted, refusal, suggestion
from gymgen.core.text import printable
from gymgen.core.units import Units, plain

MOST_MOVES = 8
DEEPEST_TABLE = 2
MOST_OWN_UNITS = 32
_OTHER_NAMES: dict[type[BaseModel], dict[str, str]] = {
    Profile: {"colours": "colors"},
    KitSettings: {"story": "storey", "wall": "wall_thickness", "half_story": "half_storey"},
    Measured: {
        "widest_gap": "gap",
        "highest_ledge": "ledge",
        "highest_step": "step",
        "steepest_slope": "slope",
        "narrowest_door": "door",
        "lowest_ceiling": "ceiling",
    },
}
GUESSED = "GUESSED"  # In the comment after a value that an import was not sure of.
TO_THE_TOP = "move it to the top of the file, above the first [table]"


class Layer(NamedTuple):
    where: str
    values: Mapping[str, Any]  # Keys inside a table are dotted: "kit.module".
    problems: tuple[Problem, ...]
    notes: Mapping[str, str] = MappingProxyType({})  # By key. Each is dropped once a later layer sets that key.
    is_linked: bool = False  # Read from a game project.


def is_unset(value: object) -> bool:
    return value is None or (isinstance(value, str) and plain(value) in ("none", "null"))


def _advice(key: str, table: type[BaseModel]) -> str:
    """In TOML a key below a [table] belongs to it, so a right key is often in the wrong place."""
    is_top_key = key_of(key) in map(key_of, keys_of(Profile))
    if table in (Dash, Glide, WallJump):
        own = suggestion(key, keys_of(table), f"this table takes {', '.join(keys_of(table))}")
        return f"{own}; or, if it is the character's own, {TO_THE_TOP}" if is_top_key else own
    if table is not Profile and is_top_key:
        return TO_THE_TOP
    for name, info in keys_of(Profile).items():
        other = table_in(Profile, name)
        if (
            other
            and key_of(key).startswith(key_of(name))
            and (rest := key_of(key).removeprefix(key_of(name))) in keys_of(other)
        ):
            return f"put {rest} under [{name}], or write {name}.{rest}"
        if other and info.default and other is not table and key_of(key) in map(key_of, keys_of(other)):
            return f"put it under [{name}], or write {name}.{key}"
    if table is Profile and (advice := unmodelled_advice(key)):
        return advice
    return suggestion(key, keys_of(table), "see docs/profiles.md for the settings")


def _named(
    pairs: Iterable[tuple[str, Any]], table: type[BaseModel], where: str, problems: list[Problem], prefix: str = ""
) -> dict[str, Any]:
    names = {key_of(name): name for name in keys_of(table)}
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


def _flattened(
    document: Mapping[str, Any], table: type[BaseModel], where: str, problems: list[Problem], prefix: str = ""
) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, value in _named(document.items(), table, where, problems, prefix).items():
        key = prefix + name
        inner = table_in(table, name)
        if inner is None or is_unset(value):
            values[key] = value
        elif isinstance(value, dict) and (value or keys_of(table)[name].default):
            values |= _flattened(value, inner, where, problems, f"{key}.")
        else:
            example = next(iter(keys_of(inner)))
            problems.append(Problem(where, f"'{key}' is a table of settings", f"write {key}.{example} = ..."))
    return values


def layer_of(document: Mapping[str, Any], where: str) -> Layer:
    problems: list[Problem] = []
    values = _flattened(document, Profile, where, problems)
    if not is_unset(values.get("pieces")):
        values |= own_pieces.flattened(values.pop("pieces"), where, problems)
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
    for dotted, value in overrides.items():
        *tables, key = dotted.split(".", DEEPEST_TABLE)
        inner = document
        for depth, table in enumerate(tables):
            name = table if depth else key_of(table)
            if not isinstance(inner.setdefault(name, {}), dict):
                raise refusal(
                    where, f"{quoted(dotted)} is inside a setting that is given whole", "give one or the other"
                )
            inner = inner[name]
        inner[key] = copy.deepcopy(value)
    return layer_of(document, where)


def merged(stack: Iterable[Mapping[str, Entry]]) -> dict[str, Entry]:
    """The last word on each key. To unset a table is to unset all that is in it."""
    entries: dict[str, Entry] = {}
    for layer in stack:
        for key, entry in layer.items():
            if is_unset(entry.value):
                entries = {each: kept for each, kept in entries.items() if not f"{each}.".startswith(f"{key}.")}
            else:
                entries[key] = entry
    return entries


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
    units = inherited
    key = "units"
    try:
        if not is_unset(table := layer.values.get("units")):
            units = _with_own_units(table, units)
        key = "unit"
        if not is_unset(unit := layer.values.get("unit")):
            if re.match(r"\s*[\d.]", str(unit)):  # unit = "2.5 cm" defines one on the spot.
                units = _with_own_units({"u": unit}, units)
                unit = "u"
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


def guesses_in(text: str, where: str) -> dict[str, str]:
    """By key, a reminder of each value that is still marked as a guess."""
    found = {}
    table = ""
    for line in text.split("\n") if GUESSED in text else ():
        if header := re.match(r"\s*\[+\s*([\w.]+)", line):
            table = f"{header[1]}."
        elif setting := re.match(rf"\s*(\w+)\s*=\s*([^#]*?)\s*#\s*{GUESSED}\b", line):
            key = table + setting[1]
            found[key] = (
                f"{key} = {printable(setting[2])} in {where} is a guess. Check it, and delete the word {GUESSED}."
            )
    return found
