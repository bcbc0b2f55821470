"""Reads the movement of a character that its own scripts drive, as in Unity and Godot.

It takes the scripts, the numbers that the editor saved over their fields, and the engine's physics. It gives a
profile's values and the clues to abilities. Values are read by their use in the code wherever that can be traced. The
rest go by their names, and most of those are guesses.

A reader builds two of these: one of the body's own scripts, and a wider one that adds its states and other parts.
`merge_with_wider` checks the first against the second.
"""

import math
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from gymgen.character.importers.clues import (
    JUMP_WITHOUT_FLOOR,
    ability_values,
    allows_one_jump,
    first_clues,
    switched_off,
)
from gymgen.character.importers.code.abilities import MOVES_A_BODY, clues_in_scripts, dash_speed
from gymgen.character.importers.code.evaluator import Evaluator
from gymgen.character.importers.code.speeds import ground_speeds
from gymgen.character.importers.code.statements import Expression, Script
from gymgen.character.importers.code.terms import Term, only_known
from gymgen.character.importers.code.timers import whole_coyote_time
from gymgen.character.importers.code.vertical import ARC_KEYS, VerticalMovement
from gymgen.character.importers.naming import values_by_name
from gymgen.character.importers.project import Project
from gymgen.character.importers.values import (
    CharacterReading,
    Clue,
    Clues,
    Fields,
    FoundValue,
    Values,
    mark_guesses,
    shared_by_two,
    without,
)
from gymgen.character.importers.words import mentions

# How many scripts are read for one character. Too few misses some of its states, and too many reads half the game.
MOST_SCRIPTS = 80
# The longest coyote time that is taken from a loosely named field. Lower loses a generous one; higher takes a cooldown.
LONGEST_COYOTE_S = 0.5

# Matches the source of a script that reads keys or buttons.
TAKES_INPUT = re.compile(r"\bInput\.|InputAction|InputSystem|PlayerInput|InputEvent|InputValue|InputHandler")
SPEED_KEYS = ("walk_speed", "run_speed", "sprint_speed", "crouch_speed")
_JUMP_SIZE_KEYS = ("jump_height", "time_to_apex", "jump_velocity")
# The names of these are hard to mistake. Any other value that goes by its name alone is a guess.
_UNMISTAKABLE_KEYS = ("coyote_time", "jump_buffer_time")
# Words that show whose `height` or `radius` a script sets.
_BODY_WORDS = "shape|capsule|coll|control|cc$|char|component|floor"
_NOT_BODY_WORDS = "agent|nav|sphere|rect|cam|trigger|mesh|hit|hurt|area|ray|cast|light|tex|crouch"


def _settle_speeds(by_use: Values, by_name: Values) -> tuple[Values, Values]:
    """Returns both sets of values, in the same order, without the speeds that the other set overrules."""
    if "run_speed" not in by_use:
        return by_use, by_name
    if by_use["run_speed"].is_guess and "walk_speed" in by_name and "run_speed" in by_name:
        return without(by_use, SPEED_KEYS), by_name
    if "run_speed" in by_name and by_name["run_speed"].value == by_use["run_speed"].value:
        return by_use, by_name  # The names proved right, so they may add a gait whose use was not traced.
    return by_use, without(by_name, SPEED_KEYS)


@dataclass
class ScriptedMovement:
    """A character's scripts and physics. A reader fills in the fields first, since every answer is cached."""

    engine_constants: Mapping[str, Term]  # By their names in lower case, such as `physics.gravity`.
    tick_s: float  # The length of one physics tick.
    scripts: list[Script] = field(default_factory=list)
    saved: Fields = field(default_factory=dict)  # What the editor saved over the fields of all the scripts.
    parts: list[Clue] = field(default_factory=list)  # The names of its nodes or components, whether read or not.
    mass: FoundValue | None = None  # Of a rigid body, in kilograms. None for any other body.
    engine_gravity: FoundValue | None = None  # In metres a second each second, if the engine itself pulls the body.

    def add_classes(self, scripts: Iterable[Script]) -> None:
        """Adds the scripts that it lacks, as far as there is room."""
        for script in scripts:
            if len(self.scripts) < MOST_SCRIPTS and all(known.file != script.file for known in self.scripts):
                self.scripts.append(script)

    def add_object(self, scripts: Iterable[Script]) -> None:
        """Adds the scripts of one node, behaviour or asset, each with that object's saved numbers.

        A class is read once. If another object of it was added, which of them a line means is not known.
        """
        for script in scripts:
            if known := next((each for each in self.scripts if each.file == script.file), None):
                known.saved = shared_by_two(known.saved or {}, script.saved or {})
            self.add_classes([script])

    @cached_property
    def evaluator(self) -> Evaluator:
        return Evaluator(self.scripts, self.saved, self.engine_constants)

    @cached_property
    def _vertical(self) -> VerticalMovement:
        return VerticalMovement(self.evaluator, self.tick_s, self.mass, self.engine_gravity)

    @cached_property
    def values_by_use(self) -> Values:
        """The values that were traced to the body's motion."""
        values = self._vertical.values() | ground_speeds(self._vertical.motions, self.evaluator, self.tick_s)
        for script in self.scripts:
            if script.has_syntax_error and MOVES_A_BODY.search(script.text):
                return mark_guesses(values, values.keys(), f"a part of {script.file.name} was not understood")
        return values

    @cached_property
    def _starting_fields(self) -> Fields:
        """The size of each field of the scripts that holds one known number as the game starts."""
        fields = {}
        for declaration in self.evaluator.index.statements:
            if declaration.kind == "declare" and not declaration.function:
                name = declaration.target.text
                at_startup = declaration._replace(function="_ready")
                terms = self.evaluator.terms(Expression("name", name), at_startup)
                if len(terms) == 1 and terms[0].is_constant:
                    fields[name] = terms[0].found(declaration)
        return fields

    @cached_property
    def _settings(self) -> Fields:
        """Each number that the editor saved, and each field that keeps its starting value."""
        saved_numbers = {name: found for name, found in self.saved.items() if "." not in name}
        return saved_numbers | self._unchanged_in_play(self._starting_fields)

    def _unchanged_in_play(self, fields: Fields) -> Fields:
        """Returns the fields that no script writes in play. A timer or a flag may be named like a setting."""
        return {name: found for name, found in fields.items() if not self.evaluator.index.writes_in_play(name)}

    def body_settings_at_startup(self, keys: Mapping[str, str]) -> dict[str, FoundValue | None]:
        """Returns the body's settings that a script overwrites as the game starts, with None for an unknown value.

        `keys` maps the engine's name for each setting of interest to the profile's key that it is returned under.
        """
        index = self.evaluator.index
        own_variables = {statement.target.text for statement in index.statements if statement.kind == "declare"}
        settings: dict[str, FoundValue | None] = {}
        for write in index.statements:
            target = write.target
            if write.kind != "=" or target.text not in keys or not index.runs_at_startup(write):
                continue
            if target.path in own_variables or mentions(target.path, _NOT_BODY_WORDS):
                continue
            term = only_known(self.evaluator.terms(write.value, write))
            found = term.found(write) if term else None
            if found and not mentions(target.path, _BODY_WORDS):
                found = found.as_guess("this may not be the body")
            settings[keys[target.text]] = found
        return settings

    def doubting_outside_writes(self, values: Values, project: Project) -> Values:
        """Returns the values, with a speed, jump or gravity as a guess if another script sets it on the player."""
        own_files = {script.file for script in self.scripts}
        writers = {name: file for name, file in project.writes_to_the_player if file not in own_files}
        doubted = dict(values)
        for key in values.keys() & {*SPEED_KEYS, *ARC_KEYS}:
            for name in sorted(writers.keys() & values[key].remark.split(" x ")):
                doubted[key] = values[key].as_guess(f"{writers[name].name} sets it")
        return doubted

    def values(self, *, trusted: Collection[str] = ()) -> Values:
        """Returns every value that was found, by use or else by name.

        `trusted` are the keys for which a name is enough, as it is in a well-known stock script.
        """
        by_use = self.values_by_use
        by_name = values_by_name(self._settings)
        if "jump_velocity" in by_use:
            jump = self._likelier_jump(by_use["jump_velocity"], by_name.get("jump_velocity"))
            by_use = by_use | {"jump_velocity": jump}
            by_name = without(by_name, _JUMP_SIZE_KEYS)
        by_use, by_name = _settle_speeds(by_use, by_name)

        if "coyote_time" not in by_name:
            if coyote_time := self._loosely_named_coyote_time():
                by_name["coyote_time"] = coyote_time.as_guess("going by its name")
        elif self.scripts and "coyote_time" not in trusted:
            by_name["coyote_time"] = whole_coyote_time(self.evaluator, by_name["coyote_time"])

        unsure = by_name.keys() - {*trusted, *_UNMISTAKABLE_KEYS}
        why = "going by its name" if self.scripts else "going by its name, since the script was not found"
        return mark_guesses(by_name, unsure, why) | by_use

    def _likelier_jump(self, by_use: FoundValue, by_name: FoundValue | None) -> FoundValue:
        """Returns the traced jump, unless its name says nothing of jumping and a field named for the jump differs.

        On a rigid body that field may be a force, so there the traced jump always stands.
        """
        if not by_name or self.mass or mentions(by_use.remark, "jump") or math.isclose(by_name.value, by_use.value):
            return by_use
        return by_name.as_guess("its use was not followed")

    def _loosely_named_coyote_time(self) -> FoundValue | None:
        """Returns the first field with "coyote" in its name that starts as a believable time, and is not for walls."""
        for name, found in self._starting_fields.items():
            if mentions(name, "coyote") and 0 < found.value <= LONGEST_COYOTE_S and not mentions(found.remark, "wall"):
                return found
        return None

    def _named_clues(self) -> Clues:
        """Returns the clues in the names of the scripts and the parts, and in the saved names if there is no script."""
        if self.scripts:
            return first_clues(self.parts) | clues_in_scripts(self.scripts)
        saved_names = [Clue(found.file, found.line, name) for name, found in self.saved.items() if found.file]
        return first_clues(saved_names + self.parts)

    def _ability_clues(self, fixed: Fields, project: Project) -> Clues:
        """Returns a clue to each ability that a name or a use suggests, unless a `fixed` setting switches it off."""
        clues = self._named_clues()
        if allows_one_jump(fixed, project.has_outside_write):
            clues.pop("air_jump", None)
        if jump := self._vertical.air_jump:
            clues.setdefault("air_jump", Clue(jump.statement.file, jump.statement.line, JUMP_WITHOUT_FLOOR))
        for ability, use in (("held_jump", self._vertical.held_jump), ("launch", self._vertical.unexplained_launch)):
            if use:
                clues[ability] = Clue(use.statement.file, use.statement.line, use.statement.target.path or "a force")
        off = switched_off(fixed, project.has_outside_write)
        return {ability: clue for ability, clue in clues.items() if ability not in off}

    def with_abilities(self, values: Values, project: Project) -> CharacterReading:
        """Returns a reading of `values`, with the abilities that are not switched off and such numbers as they have."""
        fixed = self._unchanged_in_play(self._settings)
        clues = self._ability_clues(fixed, project)
        # A counter of jumps may start full, and count down.
        counters = {
            name: found.as_guess("it changes in play") for name, found in self._starting_fields.items() if found.value
        }
        numbers = ability_values(
            clues,
            counters | fixed,
            jump_velocity=values.get("jump_velocity"),
            dash_speed=dash_speed(self._vertical.motions),
        )
        return CharacterReading(values | numbers, clues)


def merge_with_wider(own: Values, wider: Values, *, traced_only_in_wider: Collection[str]) -> Values:
    """Returns the values of a body's own scripts, checked against what they give with its states and other parts.

    The wider values fill gaps, and replace guesses where they know better. A sure speed, jump or gravity that they do
    not bear out becomes a guess. `traced_only_in_wider` are the keys whose use only the wider scripts show.
    """
    values = dict(own)
    for key, found in wider.items():
        if key not in own:
            values[key] = found
        elif own[key].is_guess:
            if key in traced_only_in_wider or not found.is_guess:
                values[key] = found
        elif key in (*SPEED_KEYS, *ARC_KEYS) and (found.is_guess or not math.isclose(own[key].value, found.value)):
            values[key] = own[key].as_guess("a state or another part may change it")
    if "run_speed" in values and values["run_speed"].is_guess:
        values = mark_guesses(values, SPEED_KEYS, "which gait is which is not sure")
    if "jump_velocity" in traced_only_in_wider:
        values = without(values, set(_JUMP_SIZE_KEYS) - wider.keys())  # The traced jump overrules their names.
    return values
