"""Applies a character's Blueprints to the settings of its C++ class.

It takes the Blueprints, from the base down, and the settings so far. Their saved values replace the class's. The wires
of a graph are not followed, so any setting that a graph or the code writes in play becomes a guess.
"""

import math
from collections.abc import Sequence

from gymgen.character.importers.naming import NO_GAIT, gait_of
from gymgen.character.importers.unreal.blueprints import Blueprint
from gymgen.character.importers.unreal.settings import ChangesInPlay, UnrealSettings, is_on_the_character
from gymgen.character.importers.values import Clue, Clues, FoundValue, mark_guesses

# The least number on a node that sets the speed that is taken for a gait. Lower takes in a stop or an unrelated pin,
# and higher loses a slow walk.
LEAST_GAIT_CM_PER_S = 50
_SCALE_AXES = {"CapsuleHalfHeight": "z", "CrouchedHalfHeight": "z", "CapsuleRadius": "x"}


def apply_saved_values(blueprints: Sequence[Blueprint], settings: UnrealSettings) -> None:
    """Updates the settings with what the Blueprints save."""
    engine, members = settings
    for blueprint in blueprints:
        for name, found in (blueprint.component_values | blueprint.variables).items():
            if name in engine and (name in blueprint.component_values or is_on_the_character(name)):
                engine[name] = found
            else:
                members[name] = found


def apply_scale(settings: UnrealSettings) -> None:
    """Multiplies the capsule's sizes by the scale that a Blueprint gives it."""
    engine, members = settings
    for name, axis in _SCALE_AXES.items():
        if scale := members.get(f"RelativeScale3D.{axis}"):
            engine[name] = scale.derive(engine[name].value * abs(scale.value), engine[name])


def _apply_speeds_in_play(changes: ChangesInPlay, settings: UnrealSettings) -> None:
    """Allows for a graph or code that sets `MaxWalkSpeed`, as one with several gaits does.

    The starting speed stays sure only if it is one of those gaits. A faster number is guessed to be a sprint.
    """
    starting = settings.engine["MaxWalkSpeed"]
    typed_speeds = [speed for speed in changes.numbers["MaxWalkSpeed"] if speed >= LEAST_GAIT_CM_PER_S]
    named_speeds = [found.value for name, found in settings.members.items() if gait_of(name) != NO_GAIT]
    if not any(math.isclose(speed, starting.value) for speed in typed_speeds + named_speeds):
        settings.engine["MaxWalkSpeed"] = starting.as_guess(f"{changes.file.name} sets it in play")
    fastest = max(typed_speeds, default=0)
    if fastest > starting.value and not any(gait_of(name) in ("sprint", "run") for name in settings.members):
        sprint = FoundValue(fastest, changes.file).as_guess("the highest MaxWalkSpeed that it sets")
        settings.members["SprintSpeed"] = sprint


def apply_changes_in_play(changes: ChangesInPlay, settings: UnrealSettings) -> None:
    """Makes a guess of each setting that is changed in play. The capsule is left, since a crouch changes it."""
    written = [name for name in changes.numbers if name != "MaxWalkSpeed" and not name.startswith("Capsule")]
    settings.engine.update(mark_guesses(settings.engine, written, f"{changes.file.name} sets it in play"))
    if "MaxWalkSpeed" in changes.numbers:
        _apply_speeds_in_play(changes, settings)


def clues_in_settings(blueprints: Sequence[Blueprint], settings: UnrealSettings) -> Clues:
    """Returns the Blueprints' clues to abilities, with those from the engine's count of jumps and its held jump."""
    clues = {ability: clue for blueprint in blueprints for ability, clue in blueprint.clues.items()}
    for ability, name, value_without_it in (("air_jump", "JumpMaxCount", 1), ("held_jump", "JumpMaxHoldTime", 0)):
        found = settings.engine[name]
        if found.value > value_without_it and found.file:
            clues[ability] = Clue(found.file, found.line, name)
    for blueprint in blueprints:
        if "JumpMaxCount" in blueprint.graph_writes:
            clues.setdefault("air_jump", Clue(blueprint.path, None, "JumpMaxCount"))
        if "LaunchCharacter" in blueprint.graph_calls and blueprint.minds_the_floor:
            clues.setdefault("air_jump", Clue(blueprint.path, None, "a launch that may be made in the air"))
    return clues
