"""Works out the settings that a C++ character has once it is constructed and has begun to play.

It takes the scripts of the character's classes and of its movement component, and gives `UnrealSettings`. It starts
from the engine's defaults, and replays the assignments in the order that the engine runs them: members' initial
values, the constructors, what its Blueprints save, and then start-up functions such as `BeginPlay`. A setting that is
given an unknown value, is set only under a condition, or is set again in play, becomes a guess.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from gymgen.character.importers.code.evaluator import Evaluator
from gymgen.character.importers.code.statements import ELSE, Expression, Script, Statement
from gymgen.character.importers.code.terms import named_term, only_known
from gymgen.character.importers.unreal.blueprints import Blueprint
from gymgen.character.importers.unreal.overrides import apply_changes_in_play, apply_saved_values, apply_scale
from gymgen.character.importers.unreal.settings import (
    CHARACTER_DEFAULTS,
    ChangesInPlay,
    UnrealSettings,
    default_settings,
    is_on_the_character,
)
from gymgen.character.importers.values import FoundValue

# How many calls deep a class's own functions are replayed. Fewer misses an `ApplyTuning()`; more reaches play's code.
DEEPEST_CALL = 2
# What the engine calls once after the constructors, in this order.
_STARTUP_FUNCTIONS = (
    "PostInitProperties",
    "OnConstruction",
    "InitializeComponent",
    "PostInitializeComponents",
    "BeginPlay",
)
_FLOOR_COSINE = "WalkableFloorZ"  # Another way to set `WalkableFloorAngle`.
# The settings that the arguments of each setter go to.
_SETTERS = {
    "InitCapsuleSize": ("CapsuleRadius", "CapsuleHalfHeight"),
    "SetCapsuleSize": ("CapsuleRadius", "CapsuleHalfHeight"),
    "SetCapsuleRadius": ("CapsuleRadius",),
    "SetCapsuleHalfHeight": ("CapsuleHalfHeight",),
    "SetCrouchedHalfHeight": ("CrouchedHalfHeight",),
    "SetWalkableFloorAngle": ("WalkableFloorAngle",),
    "SetWalkableFloorZ": (_FLOOR_COSINE,),
}


def _in_running_order(
    statements: list[Statement], class_name: str, function: str, callers: tuple[str, ...] = ()
) -> Iterator[Statement]:
    """Yields a function's statements, with those of each own function that it calls placed after the call."""
    in_progress = (*callers, function)
    for statement in statements:
        if statement.class_name != class_name or statement.function != function:
            continue
        yield statement
        call = statement.value
        calls_own_function = statement.kind == "call" and call.receiver.path in ("", "this")
        if calls_own_function and call.text not in in_progress and len(callers) < DEEPEST_CALL:
            for inner in _in_running_order(statements, class_name, call.text, in_progress):
                yield inner._replace(conditions=statement.conditions + inner.conditions)


def _is_null_check(condition: str) -> bool:
    """Returns whether a condition seems only to check that a component exists, and so is always true."""
    return bool(re.search(r"Movement|MoveComp|Capsule", condition)) and ELSE not in condition


def _only_constants(script: Script) -> Script:
    """Returns a script with only its declarations and returns, so that no write from play is traced."""
    return replace(script, statements=[each for each in script.statements if each.kind in ("declare", "return")])


class _Replay:
    """The settings of one character, updated one statement at a time."""

    def __init__(self, scripts: Sequence[Script], movement_classes: Sequence[str], world_gravity: FoundValue) -> None:
        self.settings = default_settings()
        self.statements = [statement for script in scripts for statement in script.statements]
        self._replayed: set[tuple[Path, int]] = set()  # The file and the line of each statement that has run.
        self._movement_classes = movement_classes
        self._constant_scripts = [_only_constants(script) for script in scripts]
        self._engine_constants = dict.fromkeys(("defaultgravityz", "getdefaultgravityz"), named_term(world_gravity))
        # The names by which the code reaches the character's own capsule. A hitbox has the same setters.
        self._capsule_names = {"GetCapsuleComponent", "CapsuleComponent"}
        self._capsule_names |= {
            each.target.text for each in self.statements if each.value.text == "GetCapsuleComponent"
        }

    def _evaluated(self, value: Expression, at: Statement, name: str) -> FoundValue | None:
        """Returns what an expression is worth now, called `name` and credited to `at`, or None if that is unknown."""
        known_so_far = self.settings.engine | self.settings.members
        term = only_known(Evaluator(self._constant_scripts, known_so_far, self._engine_constants).terms(value, at))
        if term is None:
            return None
        found = term.found(at, keep_sign=True)
        basis = "derived" if found.basis == "default" else found.basis
        return replace(found, file=at.file, line=at.line, basis=basis, remark=name)

    def _engine_writes(self, statement: Statement) -> list[tuple[str, Expression]]:
        """Returns each of the engine's settings that a statement writes, with the expression that it is given."""
        target = statement.target
        value = statement.value
        if statement.kind == "call" and value.text in _SETTERS:
            is_another_capsule = (
                "Capsule" in value.text and value.receiver.path.split(".")[-1] not in self._capsule_names
            )
            return [] if is_another_capsule else list(zip(_SETTERS[value.text], value.arguments, strict=False))
        is_assignment = statement.kind in ("=", "*=", "+=", "-=", "/=")
        if not is_assignment or target.text not in (*CHARACTER_DEFAULTS, _FLOOR_COSINE):
            return []
        # In a character's class, a bare `MaxWalkSpeed` is a member of its own that only shares the name.
        is_bare = target.path == target.text
        if is_bare and statement.class_name not in self._movement_classes and not is_on_the_character(target.text):
            return []
        if statement.kind != "=":
            value = Expression(statement.kind.removesuffix("="), "", (target, value))
        return [(target.text, value)]

    def _set_engine_setting(self, name: str, value: Expression, statement: Statement) -> None:
        """Gives a setting its new value. If that is unknown, the old value stays as a guess."""
        found = self._evaluated(value, statement, name)
        if name == _FLOOR_COSINE:
            name = "WalkableFloorAngle"
            if found:
                cosine = min(1, max(0, found.value))
                found = found.derive(math.degrees(math.acos(cosine)))
        if found is None:
            previous = replace(self.settings.engine[name], file=statement.file, line=statement.line)
            found = previous.as_guess("set from something that is not in the code")
        if not all(map(_is_null_check, statement.conditions)):
            found = found.as_guess("set only under a condition")
        self.settings.engine[name] = found

    def set_member(self, statement: Statement) -> None:
        """Gives one of the project's own members the value that a statement assigns, if that is known."""
        name = statement.target.text
        if found := self._evaluated(statement.value, statement, name):
            self.settings.members[name] = found

    def run_function(self, class_name: str, function: str) -> None:
        """Applies each write that one function makes to a setting or a member."""
        for statement in _in_running_order(self.statements, class_name, function):
            self._replayed.add((statement.file, statement.line))
            writes = self._engine_writes(statement)
            for name, value in writes:
                self._set_engine_setting(name, value, statement)
            if not writes and statement.kind == "=" and statement.target.kind == "name":
                self.set_member(statement)

    def changes_in_play(self) -> list[ChangesInPlay]:
        """Returns, for each file, the settings that are written by statements that have not been run."""
        by_file: dict[Path, dict[str, list[float]]] = {}
        for statement in self.statements:
            if (statement.file, statement.line) not in self._replayed:
                for name, value in self._engine_writes(statement):
                    found = self._evaluated(value, statement, name)
                    numbers = by_file.setdefault(statement.file, {}).setdefault(name, [])
                    numbers += [found.value] if found else []
        return [ChangesInPlay(file, numbers) for file, numbers in by_file.items()]


def starting_settings(
    scripts: Sequence[Script],
    blueprints: Sequence[Blueprint],
    *,
    character_classes: Sequence[str],
    movement_classes: Sequence[str],
    world_gravity: FoundValue,
) -> UnrealSettings:
    """Returns a character's settings as play begins. The Blueprints and each list of classes run from the base down."""
    replay = _Replay(scripts, movement_classes, world_gravity)
    for statement in replay.statements:
        if statement.kind == "declare" and statement.class_name and not statement.function:
            replay.set_member(statement)
    classes = (*movement_classes, *character_classes)
    for class_name in classes:
        replay.run_function(class_name, function=class_name)  # Its constructor.
    apply_saved_values(blueprints, replay.settings)
    for function in _STARTUP_FUNCTIONS:
        for class_name in classes:
            replay.run_function(class_name, function)
    apply_scale(replay.settings)
    in_graphs = [ChangesInPlay(blueprint.path, blueprint.graph_writes) for blueprint in blueprints]
    for changes in replay.changes_in_play() + in_graphs:
        apply_changes_in_play(changes, replay.settings)
    return replay.settings
