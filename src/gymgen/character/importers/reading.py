"""From a project to its player's values, checked against the profile's schema."""

import math
from dataclasses import dataclass
from pathlib import Path

from gymgen.character.importers.choosing import agreed, chosen
from gymgen.character.importers.godot import reader as godot
from gymgen.character.importers.project import Project, shown
from gymgen.character.importers.unity import reader as unity
from gymgen.character.importers.unreal import reader as unreal
from gymgen.character.importers.values import Found, Signs, Values, all_doubted
from gymgen.character.profile.fields import quantity_of, table_in
from gymgen.character.profile.jump import solved
from gymgen.character.profile.schema import JUMP, Profile
from gymgen.core.errors import refusal
from gymgen.core.text import printable

ENGINES = (unity, godot, unreal)
REQUIRED = ("height", "radius", "run_speed")
# A number outside one of these settings' usual range is something else under the same name, and is left out.
EASILY_MISTAKEN = (
    *("coyote_time", "jump_buffer_time", "air_control", "accel_time", "decel_time"),
    *("fall_gravity_multiplier", "jump_cut_gravity_multiplier", "terminal_fall_speed"),
)
NUMBERS = {"air_jump": "air_jumps", "dash": "dash.speed", "held_jump": "jump_hold_time"}
NEED_A_JUMP = ("air_jumps", "air_jump_velocity", "jump_hold_time", "integrator")
ZERO = 1e-6


@dataclass(frozen=True)
class Imported:
    name: str
    file: Path
    values: Values
    stated_jump: tuple[str, ...]  # Those of the jump's values from which the rest follow.
    missing: tuple[str, ...]
    notes: tuple[str, ...]
    abilities: Signs

    @property
    def unmodelled(self) -> Signs:
        """The abilities whose numbers were not read."""
        return {name: sign for name, sign in self.abilities.items() if NUMBERS.get(name) not in self.values}


def _whole_jump(values: Values) -> tuple[str, ...]:
    """Adds the rest of the four where two are known, and returns those two."""
    surest_first = sorted((key for key in JUMP if key in values), key=lambda key: values[key].basis == "guessed")
    known = {key: values[key] for key in surest_first[:2]}
    if len(known) == 2:
        first, second = known.values()
        for key, value in solved({key: found.value for key, found in known.items()}).items():
            if key not in known:
                values[key] = first.giving(value, second, remark=f"from {' and '.join(known)}")
    return tuple(known)


def _sensible(key: str, found: Found) -> Found | None:
    table, _, name = key.rpartition(".")
    quantity = quantity_of((table and table_in(Profile, table)) or Profile, name)
    if not 0 <= found.value < math.inf:
        return None
    if quantity is None or quantity.is_usual(found.value):
        return found
    if key in EASILY_MISTAKEN or (found.value < ZERO < quantity.low):
        return None
    return found.doubted("this is an unlikely value")


def _all_sensible(values: Values) -> Values:
    return {key: sensible for key, found in values.items() if (sensible := _sensible(key, found))}


def import_character(project: Project, wanted: str | None = None) -> Imported:
    where = shown(project.given[0])
    suffixes = {path.suffix.lower() for path in project.entries}
    # Godot also has .cs files, and any project may have an .ini, so the engines are asked in turn.
    engines = sorted(ENGINES, key=lambda engine: suffixes.isdisjoint(engine.SUFFIXES[:2]))
    candidates = next(filter(None, (engine.candidates(project) for engine in engines)), None)
    if not candidates:
        fix = (
            "give a Unity prefab, scene or movement asset, a Godot 4 scene, an Unreal character, or the project's "
            "folder; or write a profile with 'gymgen init NAME'"
        )
        raise refusal(where, "no character was found here", fix)
    candidate, reading = agreed(chosen(candidates, wanted, where), project)
    values = _all_sensible(reading.values)
    if not values:
        fix = "give the character's prefab or scene, or write a profile with 'gymgen init NAME'"
        raise refusal(shown(candidate.file), "no movement numbers were found in it", fix)
    stated = _whole_jump(values)
    missing = [key for key in REQUIRED if key not in values]
    if len(stated) < 2:
        missing += (key for key in JUMP if key not in values and key != "time_to_apex")
        values = {key: each for key, each in values.items() if key not in NEED_A_JUMP}
    if "held_jump" in reading.abilities:
        values = all_doubted(values, set(JUMP) - set(stated), "holding the button adds to it")
    abilities = dict(sorted(reading.abilities.items()))
    name = printable(candidate.name)
    notes = tuple(reading.notes)
    return Imported(name, candidate.file, _all_sensible(values), stated, tuple(missing), notes, abilities)
