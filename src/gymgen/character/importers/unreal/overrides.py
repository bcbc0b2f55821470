"""A character's settings once its Blueprints have had their say, and what its code and graphs put in doubt."""

import math
from collections.abc import Sequence

from gymgen.character.importers.naming import gait_of
from gymgen.character.importers.unreal.blueprints import Blueprint
from gymgen.character.importers.values import Found, Sign, Signs

_SET_IN_PLAY = ("JumpZVelocity", "GravityScale", "JumpMaxCount", "MaxStepHeight")
LEAST_SPEED = 50  # A smaller number on a node that sets the speed is a stop, or something else.


def _speeds_set(blueprint: Blueprint, settings: dict[str, Found], members: dict[str, Found]) -> None:
    """A graph that sets the speed has gaits. Its wires are not followed, so they are guesses."""
    top = settings["MaxWalkSpeed"]
    typed = [each for each in blueprint.sets["MaxWalkSpeed"] if each >= LEAST_SPEED]
    named = [each.value for name, each in members.items() if gait_of([name])]
    if not any(math.isclose(each, top.value) for each in (*typed, *named)):
        settings["MaxWalkSpeed"] = top.doubted(f"the graph of {blueprint.name} sets it")
    if not any(gait_of([name]) in ("sprint", "run") for name in members) and max(typed, default=0) > top.value:
        members["SprintSpeed"] = Found(max(typed), blueprint.path).doubted("the highest MaxWalkSpeed in its graph")


def apply(blueprints: Sequence[Blueprint], settings: dict[str, Found], members: dict[str, Found]) -> None:
    for blueprint in blueprints:
        for name, found in (blueprint.parts | blueprint.variables).items():
            is_the_engines = name in settings and (name in blueprint.parts or name.startswith("JumpMax"))
            (settings if is_the_engines else members)[name] = found
    for names, axis in ((["CapsuleHalfHeight", "CrouchedHalfHeight"], "z"), (["CapsuleRadius"], "x")):
        if scale := members.get(f"RelativeScale3D.{axis}"):
            settings |= {name: scale.giving(settings[name].value * abs(scale.value), settings[name]) for name in names}
    for blueprint in blueprints:
        why = f"the graph of {blueprint.name} sets it"
        settings |= {name: settings[name].doubted(why) for name in _SET_IN_PLAY if name in blueprint.sets}
        if "MaxWalkSpeed" in blueprint.sets:
            _speeds_set(blueprint, settings, members)


def signs_of(blueprints: Sequence[Blueprint], settings: dict[str, Found]) -> Signs:
    signs = {name: sign for blueprint in blueprints for name, sign in blueprint.signs.items()}
    for name, key, least in (("air_jump", "JumpMaxCount", 1), ("held_jump", "JumpMaxHoldTime", 0)):
        found = settings[key]
        if found.value > least and found.file:
            signs[name] = Sign(found.file, found.line, key)
    for blueprint in (each for each in blueprints if "JumpMaxCount" in each.sets):
        signs.setdefault("air_jump", Sign(blueprint.path, None, "JumpMaxCount"))
    return signs
