"""Imports a project's player: asks the engines' readers, and checks what they find against the profile's schema.

It takes a `Project`, and gives an `ImportedCharacter`. Once the player is chosen and read, impossible values are
dropped and unlikely ones become guesses. Any two of the jump's four values give the other two. Whatever a profile
needs and still lacks is listed as missing.
"""

import math
from dataclasses import dataclass
from pathlib import Path

from gymgen.character.importers.choosing import choose_player, read_instances
from gymgen.character.importers.godot import reader as godot
from gymgen.character.importers.project import Project, shown
from gymgen.character.importers.unity import reader as unity
from gymgen.character.importers.unreal import reader as unreal
from gymgen.character.importers.values import Clues, FoundValue, PlayerCandidate, Values, mark_guesses, without
from gymgen.character.profile.fields import quantity_of, table_in
from gymgen.character.profile.jump import solved
from gymgen.character.profile.schema import JUMP, Profile
from gymgen.core.errors import refusal
from gymgen.core.text import printable

# Each has `candidates(project)`, and the `TELLTALE_SUFFIXES` of files that only its engine has.
READERS = (unity, godot, unreal)
# A value under this is a field that was never set. Higher drops a small true value, and lower keeps rounding noise.
NEARLY_ZERO = 1e-6

_REQUIRED_KEYS = ("height", "radius", "run_speed")
# A number outside the usual range of one of these is something else under the same name, and is left out.
_EASILY_MISTAKEN_KEYS = (
    "accel_time",
    "air_control",
    "coyote_time",
    "decel_time",
    "fall_gravity_multiplier",
    "jump_buffer_time",
    "jump_cut_gravity_multiplier",
    "terminal_fall_speed",
)
_KEYS_THAT_NEED_A_JUMP = ("air_jumps", "air_jump_velocity", "jump_hold_time", "integrator")
# For each ability whose numbers can be read, the key that shows that they were.
_KEY_BY_ABILITY = {"air_jump": "air_jumps", "dash": "dash.speed", "held_jump": "jump_hold_time"}


@dataclass(frozen=True)
class ImportedCharacter:
    """All that was learnt about a project's player."""

    name: str  # As the project calls it.
    file: Path  # The prefab, scene or class that it was read from.
    values: Values  # In metres, seconds and degrees.
    stated_jump: tuple[str, ...]  # The keys of the jump's values that were found, at most two. The others follow.
    missing: tuple[str, ...]  # The keys that a profile needs, and that were not found.
    notes: tuple[str, ...]  # Sentences for the user, about what could not be read.
    abilities: Clues  # In alphabetical order.
    godot_folder: Path | None = None  # That of its game, if it is a Godot project, which can be measured by playing.

    @property
    def unmodelled(self) -> Clues:
        """The abilities whose numbers were not read."""
        return {name: clue for name, clue in self.abilities.items() if _KEY_BY_ABILITY.get(name) not in self.values}


def _candidates(project: Project) -> list[PlayerCandidate]:
    """Returns the characters of the first engine that finds any, or refuses the project.

    Godot also has .cs files, and any project may have an .ini, so the engines with telltale files are asked first.
    """
    suffixes = {path.suffix.lower() for path in project.given_files}
    for reader in sorted(READERS, key=lambda reader: suffixes.isdisjoint(reader.TELLTALE_SUFFIXES)):
        candidates: list[PlayerCandidate] = reader.candidates(project)
        if candidates:
            return candidates
    fix = (
        "give a Unity prefab, scene or movement asset, a Godot 4 scene, an Unreal character, or the project's "
        "folder; or write a profile with 'gymgen init NAME'"
    )
    raise refusal(shown(project.given[0]), "no character was found here", fix)


def _checked(key: str, found: FoundValue) -> FoundValue | None:
    """Returns a value as it is if it is usual for its key, as a guess if it is unlikely, and None if it is wrong."""
    if not 0 <= found.value < math.inf:
        return None
    table_name, _, name = key.rpartition(".")
    table = table_in(Profile, table_name) if table_name else None
    quantity = quantity_of(table or Profile, name)
    if quantity is None or quantity.is_usual(found.value):
        return found
    if key in _EASILY_MISTAKEN_KEYS or found.value < NEARLY_ZERO < quantity.low:
        return None
    return found.as_guess("this is an unlikely value")


def _all_checked(values: Values) -> Values:
    """Returns the values without those that are wrong, and with the unlikely ones as guesses."""
    checked = {key: _checked(key, found) for key, found in values.items()}
    return {key: found for key, found in checked.items() if found}


def _surest_jump_keys(values: Values) -> tuple[str, ...]:
    """Returns the keys of up to two of the jump's values that were found, taking guesses last."""
    found_keys = [key for key in JUMP if key in values]
    return tuple(sorted(found_keys, key=lambda key: values[key].is_guess)[:2])


def _rest_of_jump(values: Values, stated_keys: tuple[str, ...]) -> Values:
    """Returns the two values of the jump that follow from the two stated ones."""
    first, second = (values[key] for key in stated_keys)
    whole_jump = solved({key: values[key].value for key in stated_keys})
    remark = f"from {' and '.join(stated_keys)}"
    return {
        key: first.derive(value, second, remark=remark) for key, value in whole_jump.items() if key not in stated_keys
    }


def _without_read_gaits(clues: Clues, values: Values) -> Clues:
    """Returns the clues with a sprint or a crouch only if its number is lacking, since the profile shows the others."""
    # Where a project has a walk and a faster run, the run is what it calls sprinting.
    has_two_gaits = (
        "walk_speed" in values and "run_speed" in values and values["walk_speed"].value < values["run_speed"].value
    )
    is_read = {"sprint": "sprint_speed" in values or has_two_gaits, "crouch": "crouch_height" in values}
    return {ability: clue for ability, clue in clues.items() if not is_read.get(ability)}


def _godot_folder(player: Path) -> Path | None:
    """Returns the folder of the Godot project that a player's file is in, or None."""
    return next((folder for folder in player.parents if (folder / "project.godot").is_file()), None)


def import_character(project: Project, wanted: str | None = None) -> ImportedCharacter:
    """Returns a project's player, or the character that `wanted` gives by its name, its file or its number."""
    instances = choose_player(_candidates(project), wanted, shown(project.given[0]))
    player, reading = read_instances(instances, project)
    values = _all_checked(reading.values)
    if not values:
        fix = "give the character's prefab or scene, or write a profile with 'gymgen init NAME'"
        raise refusal(shown(player.file), "no movement numbers were found in it", fix)

    missing = [key for key in _REQUIRED_KEYS if key not in values]
    abilities = _without_read_gaits(reading.abilities, values)
    if "crouch_height" not in values and ("crouch_speed" in values or "crouch" in abilities):
        missing.append("crouch_height")
    stated_jump = _surest_jump_keys(values)
    if len(stated_jump) == 2:
        values |= _rest_of_jump(values, stated_jump)
    else:
        missing += [key for key in JUMP if key not in values and key != "time_to_apex"]
        values = without(values, _KEYS_THAT_NEED_A_JUMP)
    if "held_jump" in reading.abilities:
        values = mark_guesses(values, set(JUMP) - set(stated_jump), "holding the button adds to it")
    return ImportedCharacter(
        name=printable(player.name),
        file=player.file,
        values=_all_checked(values),
        stated_jump=stated_jump,
        missing=tuple(missing),
        notes=tuple(reading.notes),
        abilities=dict(sorted(abilities.items())),
        godot_folder=_godot_folder(player.file),
    )
