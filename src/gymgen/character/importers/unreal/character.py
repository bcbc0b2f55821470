"""Reads the values and abilities of one Unreal character.

It takes a C++ class, a Blueprint, or a Blueprint with the class under it, and gives a `CharacterReading`. The
Blueprints' values go over the class's, which go over the engine's defaults. Those settings describe the jump only if
the character uses the engine's own, so the code is checked for that. Whatever could not be read gets a note.
"""

import re
from dataclasses import dataclass

from gymgen.character.importers.clues import ability_values, pad_and_ladder_clues
from gymgen.character.importers.code.abilities import clues_in_scripts
from gymgen.character.importers.code.evaluator import Evaluator
from gymgen.character.importers.code.vertical import ARC_KEYS, VerticalMovement
from gymgen.character.importers.project import Project
from gymgen.character.importers.unreal.blueprints import Blueprint, Blueprints
from gymgen.character.importers.unreal.classes import INPUT_FUNCTION, CppClasses
from gymgen.character.importers.unreal.construction import constructed_settings
from gymgen.character.importers.unreal.overrides import apply_blueprints, clues_in_settings
from gymgen.character.importers.unreal.profile import profile_values
from gymgen.character.importers.unreal.settings import METRES_PER_CM, is_on_the_character, world_settings
from gymgen.character.importers.values import CharacterReading, Clues, Values, mark_guesses, without

# Unreal has no fixed tick, so a common frame is assumed. It matters only to a gravity that has no timestep in it.
ASSUMED_TICK_S = 1 / 60

# Each of these matches C++ source.
_PICKS_SPEED_EACH_FRAME = re.compile(
    r"::GetMaxSpeed\s*\(|::Tick\w*\s*\((?:(?!\n}).)*?\bMaxWalkSpeed\s*=[^=]", re.DOTALL
)
_CREATED_COMPONENT = re.compile(r"CreateDefaultSubobject<\s*(\w+)\s*>")
_CUSTOM_MOVEMENT_CLASS = re.compile(r"SetDefaultSubobjectClass<\s*(\w+)\s*>\s*\([^)]*CharacterMovementComponentName")
_DEFINES_JUMP = re.compile(r"void\s+\w+::Jump\s*\(")
_CALLS_BASE_JUMP = re.compile(r"(Super|ACharacter)::(Do)?Jump\b")
_BINDS_OR_CALLS_JUMP = re.compile(r"::Jump\b|(?<![\w:])Jump\s*\(\s*\)\s*;")


def _notes_on_lineage(class_name: str, blueprints: list[Blueprint]) -> list[str]:
    """Returns a note if a Blueprint above the character, or the class below it, may be missing."""
    if not blueprints:
        return ["A Blueprint made from this class can override any of these values. Check its Details panel."]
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
        clues = clues_in_scripts(self.cpp.scripts(classes + movement_classes + components))
        return {ability: clue for ability, clue in clues.items() if not is_on_the_character(clue.text)}

    def read(self, class_name: str, blueprint: Blueprint | None = None) -> CharacterReading:
        """Returns the reading of a C++ class, or of a Blueprint that is built on it.

        The class may be a movement component by itself. It is "" for a Blueprint on no class of the project's.
        """
        blueprints = self.blueprints.lineage(blueprint) if blueprint else []
        classes = self.cpp.lineage(class_name) if class_name in self.cpp.characters else []
        movement_class = self._custom_movement_class(classes) if classes else class_name
        movement_classes = self.cpp.lineage(movement_class) if movement_class in self.cpp.files else []

        world = world_settings(self.project, blueprint.path if blueprint else self.cpp.files[class_name][0])
        settings = constructed_settings(
            self.cpp.scripts(movement_classes + classes),
            character_classes=classes,
            movement_classes=movement_classes,
            world_gravity=world["DefaultGravityZ"],
        )
        apply_blueprints(blueprints, settings)
        picks_speed = any(_PICKS_SPEED_EACH_FRAME.search(self.cpp.source(each)) for each in classes + movement_classes)
        values = profile_values(settings, world, picks_speed_each_frame=picks_speed)
        values = self._with_custom_jump(values, classes, blueprints)

        notes = _notes_on_lineage(class_name, blueprints)
        if movement_class and not movement_classes:
            notes.append(
                f"Its movement component, {movement_class}, was not found, so the engine's defaults stand in for it."
            )
        if not blueprints and self.blueprints.unreadable:
            problem = next(iter(self.blueprints.unreadable.values())).problems[0]
            notes.append(f"A Blueprint was not read. {problem.where}: {problem.what}.")
            stated_keys = [key for key, found in values.items() if found.file]
            values = mark_guesses(values, stated_keys, "a Blueprint may override it")

        clues = pad_and_ladder_clues(self.project, ".uasset")
        clues |= self._clues_in_code(classes, movement_classes) | clues_in_settings(blueprints, settings)
        own_members = without(settings.members, settings.engine.keys())
        numbers = ability_values(clues, own_members, jump_velocity=values["jump_velocity"], dash_speed=None)
        return CharacterReading(numbers | values, clues, notes)
