"""Applies a character's Blueprints to the settings of its C++ class.

It takes the Blueprints, from the base down, and the settings so far. Their saved values replace the class's. The wires
of a graph are not followed, so any setting that a graph writes in play becomes a guess.
"""

import math
from collections.abc import Sequence

from gymgen.character.importers.naming import NO_GAIT, gait_of
from gymgen.character.importers.unreal.blueprints import Blueprint
from gymgen.character.importers.unreal.settings import UnrealSettings, is_on_the_character
from gymgen.character.importers.values import Clue, Clues, FoundValue, mark_guesses

# The least number on a node that sets the speed that is taken for a gait. Lower takes in a stop or an unrelated pin,
# and higher loses a slow walk.
LEAST_GAIT_CM_PER_S = 50
_GUESSED_IF_A_GRAPH_SETS = ("JumpZVelocity", "GravityScale", "JumpMaxCount", "MaxStepHeight")
_SCALE_AXES = {"CapsuleHalfHeight": "z", "CrouchedHalfHeight": "z", "CapsuleRadius": "x"}


def _apply_speeds_in_graph(blueprint: Blueprint, settings: UnrealSettings) -> None:
    """Allows for a graph that sets `MaxWalkSpeed`, as one with several gaits does.

    The saved speed stays sure only if it is one of those gaits. A faster number in the graph is guessed to be a sprint.
    """
    saved = settings.engine["MaxWalkSpeed"]
    typed_speeds = [speed for speed in blueprint.graph_writes["MaxWalkSpeed"] if speed >= LEAST_GAIT_CM_PER_S]
    named_speeds = [found.value for name, found in settings.members.items() if gait_of(name) != NO_GAIT]
    if not any(math.isclose(speed, saved.value) for speed in typed_speeds + named_speeds):
        settings.engine["MaxWalkSpeed"] = saved.as_guess(f"the graph of {blueprint.name} sets it")
    fastest = max(typed_speeds, default=0)
    if fastest > saved.value and not any(gait_of(name) in ("sprint", "run") for name in settings.members):
        sprint = FoundValue(fastest, blueprint.path).as_guess("the highest MaxWalkSpeed in its graph")
        settings.members["SprintSpeed"] = sprint


def apply_blueprints(blueprints: Sequence[Blueprint], settings: UnrealSettings) -> None:
    """Updates the settings with the Blueprints' saved values, then the capsule's scale, then what their graphs set."""
    engine, members = settings
    for blueprint in blueprints:
        for name, found in (blueprint.component_values | blueprint.variables).items():
            if name in engine and (name in blueprint.component_values or is_on_the_character(name)):
                engine[name] = found
            else:
                members[name] = found
    for name, axis in _SCALE_AXES.items():
        if scale := members.get(f"RelativeScale3D.{axis}"):
            engine[name] = scale.derive(engine[name].value * abs(scale.value), engine[name])
    for blueprint in blueprints:
        written = [name for name in _GUESSED_IF_A_GRAPH_SETS if name in blueprint.graph_writes]
        engine |= mark_guesses(engine, written, f"the graph of {blueprint.name} sets it")
        if "MaxWalkSpeed" in blueprint.graph_writes:
            _apply_speeds_in_graph(blueprint, settings)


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
    return clues
