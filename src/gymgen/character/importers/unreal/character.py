"""Reads the values and abilities of one Unreal character.

It takes a C++ class, a Blueprint, or a Blueprint with the class under it, and gives a `CharacterReading`. The
Blueprints' values go over the class's, which go over the engine's defaults. Those settings describe the jump only if
the character uses the engine's own, so the code is checked for that. Whatever could not be read gets a note.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from gymgen.character.importers.clues import JUMP_WITHOUT_FLOOR, ability_values, pad_and_ladder_clues
from gymgen.character.importers.code.abilities import clues_in_scripts
from gymgen.character.importers.code.evaluator import Evaluator
from gymgen.character.importers.code.footing import needs_the_floor
from gymgen.character.importers.code.script_index import ScriptIndex
from gymgen.character.importers.code.statements import Script, true_conditions
from gymgen.character.importers.code.vertical import ARC_KEYS, VerticalMovement
from gymgen.character.importers.code.vertical_changes import JUMP_WORDS
from gymgen.character.importers.naming import SPECIAL_MOVES
from gymgen.character.importers.project import Project, shown
from gymgen.character.importers.unreal.blueprints import Blueprint, Blueprints
from gymgen.character.importers.unreal.classes import INPUT_FUNCTION, CppClasses
from gymgen.character.importers.unreal.construction import starting_settings
from gymgen.character.importers.unreal.overrides import clues_in_settings
from gymgen.character.importers.unreal.profile import profile_values
from gymgen.character.importers.unreal.settings import METRES_PER_CM, is_on_the_character, world_settings
from gymgen.character.importers.values import CharacterReading, Clue, Clues, Values, mark_guesses, without
from gymgen.character.importers.words import mentions

# Unreal has no fixed tick, so a common frame is assumed. It matters only to a gravity that has no timestep in it.
ASSUMED_TICK_S = 1 / 60

_NOT_IN_A_BLUEPRINT = {"skin", "air_step", "integrator", "terminal_fall_speed"}  # The engine or the world sets these.
_LAUNCH_FUNCTIONS = ("LaunchCharacter", "Launch", "AddImpulse")

# Each of these matches C++ source.
_PICKS_SPEED_EACH_FRAME = re.compile(
    r"::GetMaxSpeed\s*\(|::Tick\w*\s*\((?:(?!\n}).)*?\bMaxWalkSpeed\s*=[^=]", re.DOTALL
)
_CREATED_COMPONENT = re.compile(r"CreateDefaultSubobject<\s*(\w+)\s*>")
_CUSTOM_MOVEMENT_CLASS = re.compile(r"SetDefaultSubobjectClass<\s*(\w+)\s*>\s*\([^)]*CharacterMovementComponentName")
_DEFINES_JUMP = re.compile(r"void\s+\w+::Jump\s*\(")
_CALLS_BASE_JUMP = re.compile(r"(Super|ACharacter)::(Do)?Jump\b")
_BINDS_OR_CALLS_JUMP = re.compile(r"::Jump\b|(?<![\w:])Jump\s*\(\s*\)\s*;")


def _launch_in_the_air(scripts: Sequence[Script]) -> Clue | None:
    """Returns the first launch or upward push that is for a jump or a fall, and is not seen to need the floor."""
    index = ScriptIndex(scripts)
    for statement in index.statements:
        is_launch = statement.value.text in _LAUNCH_FUNCTIONS or statement.target.path.endswith("Velocity.z")
        callers = [call.function for call in index.calls_to(statement.function)]
        context = [statement.function, *true_conditions(statement.conditions)]
        # A launch on every frame of a fall is the character's own gravity.
        telling_words = JUMP_WORDS if statement.function == "Tick" else f"{JUMP_WORDS}|falling|air|ground"
        is_a_jump = mentions([*context, *statement.conditions, *callers], telling_words)
        if is_launch and is_a_jump and not mentions(context, SPECIAL_MOVES) and not needs_the_floor(statement, index):
            return Clue(statement.file, statement.line, JUMP_WITHOUT_FLOOR)
    return None


def _notes_on_lineage(class_name: str, blueprints: list[Blueprint]) -> list[str]:
    """Returns a note if the class below a character's Blueprints was not found."""
    if not blueprints:
        return []
    parent = blueprints[0].parent
    if not class_name and not parent.endswith(".Character"):
        return [f"Its parent class, {parent}, was not read, so the engine's defaults stand in for it."]
    return []


@dataclass(frozen=True)
class UnrealCharacters:
    """Reads any of one project's characters."""

    project: Project
    cpp: CppClasses
    blueprints: Blueprints

    def _custom_movement_class(self, classes: list[str]) -> str:
        """Returns the class that these classes last put in place of the engine's movement component, or ""."""
        names = [name for each in classes for name in _CUSTOM_MOVEMENT_CLASS.findall(self.cpp.source(each))]
        return names[-1] if names else ""

    def _with_custom_jump(self, values: Values, classes: list[str], blueprints: list[Blueprint]) -> Values:
        """Returns the values, with the jump as a guess if the character is not seen to use the engine's.

        If its class replaces `Jump`, the guess is whatever that code gives to the vertical speed.
        """
        why = "the character was not seen to use the engine's jump"
        source = "\n".join(map(self.cpp.source, classes))
        if _DEFINES_JUMP.search(source) and not _CALLS_BASE_JUMP.search(source):
            traced = VerticalMovement(Evaluator(self.cpp.scripts(classes), {}, {}), ASSUMED_TICK_S).values()
            custom = {key: traced[key].scaled(METRES_PER_CM) for key in ARC_KEYS if key in traced}
            return mark_guesses(values | custom, {"jump_velocity", *custom}, why)
        is_called = _BINDS_OR_CALLS_JUMP.search(source) or any("Jump" in each.graph_calls for each in blueprints)
        is_input_in_sight = bool(blueprints) or INPUT_FUNCTION in source
        if is_input_in_sight and not is_called:
            return mark_guesses(values, ["jump_velocity"], why)
        return values

    def _clues_in_code(self, classes: list[str], movement_classes: list[str]) -> Clues:
        """Returns the clues in a character's classes, and in the project's components that they create.

        The names `JumpMaxCount` and `JumpMaxHoldTime` are no clues, since only their values show an ability.
        """
        created = [name for each in classes for name in _CREATED_COMPONENT.findall(self.cpp.source(each))]
        components = [name for name in created if name in self.cpp.files]
        scripts = self.cpp.scripts(classes + movement_classes + components)
        clues = {name: clue for name, clue in clues_in_scripts(scripts).items() if not is_on_the_character(clue.text)}
        if launch := _launch_in_the_air(scripts):
            clues.setdefault("air_jump", launch)
        return clues

    def _possible_override(self, class_name: str, *, is_default_pawn: bool) -> str | None:
        """Returns a note on why a C++ class may be played through a Blueprint that was not read, or None."""
        assets = self.project.by_suffix[".uasset"]
        if not assets and not is_default_pawn:
            return "The project's Content was not found, and a Blueprint in it may override any of these values."
        for blueprint in self.blueprints.possible_characters(assets):
            parent = f"A{blueprint.parent.rpartition('.')[2]}"
            if class_name in self.cpp.lineage(parent):
                return f"{shown(blueprint.path)} is built on this class. If it is what is played, import it instead."
        for error in self.blueprints.unreadable.values():
            return f"A Blueprint was not read. {error.problems[0].where}: {error.problems[0].what}."
        return None

    def read(
        self, class_name: str, blueprint: Blueprint | None = None, *, is_default_pawn: bool = False
    ) -> CharacterReading:
        """Returns the reading of a C++ class, or of a Blueprint that is built on it.

        The class may be a movement component by itself. It is "" for a Blueprint on no class of the project's.
        """
        blueprints = self.blueprints.lineage(blueprint) if blueprint else []
        classes = self.cpp.lineage(class_name) if class_name in self.cpp.characters else []
        movement_class = self._custom_movement_class(classes) if classes else class_name
        movement_classes = self.cpp.lineage(movement_class) if movement_class in self.cpp.files else []

        world = world_settings(self.project, blueprint.path if blueprint else self.cpp.files[class_name][0])
        settings = starting_settings(
            self.cpp.scripts(movement_classes + classes),
            blueprints,
            character_classes=classes,
            movement_classes=movement_classes,
            world_gravity=world["DefaultGravityZ"],
        )
        picks_speed = any(_PICKS_SPEED_EACH_FRAME.search(self.cpp.source(each)) for each in classes + movement_classes)
        values = profile_values(settings, world, picks_speed_each_frame=picks_speed)
        values = self._with_custom_jump(values, classes, blueprints)

        notes = _notes_on_lineage(class_name, blueprints)
        if movement_class not in ("", "UCharacterMovementComponent") and not movement_classes:
            notes.append(
                f"Its movement component, {movement_class}, was not found, so the engine's defaults stand in for it."
            )
        if not blueprints and (doubt := self._possible_override(class_name, is_default_pawn=is_default_pawn)):
            notes.append(doubt)
            values = mark_guesses(values, values.keys() - _NOT_IN_A_BLUEPRINT, "a Blueprint may override it")

        clues = pad_and_ladder_clues(self.project, ".uasset")
        clues |= self._clues_in_code(classes, movement_classes) | clues_in_settings(blueprints, settings)
        own_members = without(settings.members, settings.engine.keys())
        numbers = ability_values(clues, own_members, jump_velocity=values["jump_velocity"], dash_speed=None)
        return CharacterReading(numbers | values, clues, notes)
