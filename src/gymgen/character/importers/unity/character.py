"""Reads the values and abilities of one Unity character.

It takes a body in a prefab or a scene, an asset of settings, or bare scripts, and gives a `CharacterReading`. For a
body, it reads the scripts on it, checks the result against a wider set with its states and parts, and then lays the
shape's own size on top. Two well-known stock scripts are recognised by their fields, and their names are trusted.
"""

from collections.abc import Collection, Sequence
from pathlib import Path

from gymgen.character.importers.clues import pad_and_ladder_clues
from gymgen.character.importers.code.vertical import ARC_KEYS
from gymgen.character.importers.naming import values_by_name
from gymgen.character.importers.project import Project
from gymgen.character.importers.scripted import SPEED_KEYS, ScriptedMovement, merge_with_wider
from gymgen.character.importers.unity.assets import UnityClass, UnityObject
from gymgen.character.importers.unity.body import gravity_on, has_drag, mass_of, shape_values
from gymgen.character.importers.unity.hierarchy import Hierarchy, UnityBody
from gymgen.character.importers.unity.scripts import UnityScripts, saved_numbers
from gymgen.character.importers.values import CharacterReading, Clue, Values, engine_default, mark_guesses, without

# By how many metres or degrees a script's value may differ from the shape's. Less doubts rounding; more hides a clash.
SAME_SIZE_TOLERANCE = 1e-3

# The fields that together identify each stock script.
_MOVEMENT_METRICS = {"jumpHeight", "timeToApex", "runSpeed"}
_STARTER_ASSETS = {"MoveSpeed", "SprintSpeed", "JumpHeight", "Gravity", "SpeedChangeRate"}


def _movement_values(movement: ScriptedMovement, *, has_character_controller: bool) -> Values:
    """Returns the values of a character's own scripts, trusting names where their meaning is known."""
    saved = movement.saved
    is_movement_metrics = saved.keys() >= _MOVEMENT_METRICS
    is_starter_assets = saved.keys() >= _STARTER_ASSETS
    trusted: Collection[str] = ()
    if is_movement_metrics or is_starter_assets:
        trusted = values_by_name(saved).keys()
    elif has_character_controller and not movement.scripts:
        trusted = (*SPEED_KEYS, "gravity")  # It is moved by plain speeds. On a Rigidbody these are often forces.

    values = movement.values(trusted=trusted)
    if is_movement_metrics:  # Its jump is stated as a height and a time.
        values = without(values, ARC_KEYS) | values_by_name(saved)
        if "turnSpeed" in saved:
            values["turn_speed"] = saved["turnSpeed"]
    if is_starter_assets:  # Its test for the terminal speed has the wrong sign, so that limit never applies.
        values = without(values, ["terminal_fall_speed"])
    return values


def _stock_script_notes(movement: ScriptedMovement) -> list[str]:
    """Returns a warning for a stock script whose real jump is known to differ from its settings."""
    if movement.saved.keys() >= _STARTER_ASSETS:
        return ["Starter Assets jumps 10 to 20% higher than its Jump Height. 'gymgen measure' finds the real one."]
    return []


def _with_shape(values: Values, shape: Values) -> Values:
    """Returns the values with the shape's laid over them. One that a sure value of a script disputes is a guess."""
    joined = values | shape
    for key, found in shape.items():
        scripted = values.get(key)
        if scripted and not scripted.is_guess and abs(scripted.value - found.value) > SAME_SIZE_TOLERANCE:
            joined[key] = found.as_guess(f"but {scripted.remark} is {scripted.value:g}")
    return joined


def _behaviours(
    scripts: UnityScripts, hierarchy: Hierarchy, body: UnityBody
) -> tuple[list[UnityObject], list[UnityObject]]:
    """Returns a body's own behaviours, and then those on its parent and below it that may help to move it.

    If no behaviour on the body has a movement setting, those on its parent count as its own.
    """
    body_and_parent = hierarchy.with_parents(body.game_object)[:2]
    nearby = [each for holder in body_and_parent for each in hierarchy.components(holder, UnityClass.BEHAVIOUR)]
    on_body = hierarchy.components(body.game_object, UnityClass.BEHAVIOUR)
    own = on_body if any(values_by_name(saved_numbers(behaviour)) for behaviour in on_body) else nearby
    others = [each for each in nearby + hierarchy.behaviours_below(body.game_object) if each not in own]
    return own, list(filter(scripts.helps_to_move, others))


def _rigid_body(hierarchy: Hierarchy, body: UnityBody) -> UnityObject | None:
    """Returns the Rigidbody that moves a capsule. One beside a CharacterController does not move it."""
    if body.shape.unity_class != UnityClass.CAPSULE_COLLIDER:
        return None
    return next(iter(hierarchy.components(body.game_object, UnityClass.RIGID_BODY)), None)


def read_body(
    project: Project, scripts: UnityScripts, file: Path, hierarchy: Hierarchy, body: UnityBody
) -> CharacterReading:
    """Returns the values and abilities of a body in the hierarchy of a prefab or a scene."""
    own_behaviours, helping_behaviours = _behaviours(scripts, hierarchy, body)
    own = scripts.movement(file, own_behaviours)
    rigid_body = _rigid_body(hierarchy, body)
    if rigid_body:
        own.mass = mass_of(rigid_body)
        own.engine_gravity = gravity_on(rigid_body, own)
    values = _movement_values(own, has_character_controller=body.shape.unity_class == UnityClass.CHARACTER_CONTROLLER)

    wider, unsure_files = scripts.wider_movement(file, own_behaviours + helping_behaviours)
    if len(wider.scripts) > len(own.scripts):
        wider.mass = own.mass
        wider.engine_gravity = own.engine_gravity
        wider_values = wider.values()
        unsure_keys = [key for key, found in wider_values.items() if found.file in unsure_files]
        wider_values = mark_guesses(wider_values, unsure_keys, "it may be handed another of its class")
        newly_traced = wider.values_by_use.keys() - own.values_by_use.keys()
        values = merge_with_wider(values, wider_values, traced_only_in_wider=newly_traced)
    else:
        wider = own

    attached = hierarchy.components(body.game_object, UnityClass.BEHAVIOUR) + hierarchy.behaviours_below(
        body.game_object
    )
    wider.parts = [Clue(script, 1, script.stem) for script in map(scripts.file_of, attached) if script]
    reading = wider.with_abilities(wider.doubting_outside_writes(values, project), project)
    values = reading.values
    notes = _stock_script_notes(own)
    if rigid_body and has_drag(rigid_body):
        notes.append("Its Rigidbody has drag, which shortens a jump. 'gymgen measure' finds the real one.")
        values = mark_guesses(values, (*SPEED_KEYS, *ARC_KEYS), "its Rigidbody has drag")
    if own.engine_gravity or "integrator" in values:  # Otherwise it may move on each frame, at no fixed rate.
        values["tick_rate"] = scripts.tick_rate(file)
    values = _with_shape(values, shape_values(hierarchy, body.shape, own))
    return CharacterReading(values, pad_and_ladder_clues(project, ".cs") | reading.abilities, notes)


def _read_without_body(project: Project, movement: ScriptedMovement) -> CharacterReading:
    """Returns what scripts and saved numbers give when there is no shape or Rigidbody to go with them."""
    reading = movement.with_abilities(_movement_values(movement, has_character_controller=False), project)
    return CharacterReading(reading.values, reading.abilities, _stock_script_notes(movement))


def read_settings_asset(project: Project, scripts: UnityScripts, file: Path, asset: UnityObject) -> CharacterReading:
    """Returns the values and abilities in an asset of movement settings."""
    return _read_without_body(project, scripts.movement(file, [asset]))


def read_scripts(project: Project, scripts: UnityScripts, files: Sequence[Path]) -> CharacterReading:
    """Returns what scripts give with no prefab. All of their values are guesses."""
    movement = scripts.movement(files[0], [], files)
    if any("AddForce" in script.text for script in movement.scripts):
        movement.mass = engine_default(1, "").as_guess("the body's mass is not known")
    reading = _read_without_body(project, movement)
    sure_keys = [key for key, found in reading.values.items() if not found.is_guess]
    values = mark_guesses(reading.values, sure_keys, "the script's default, which a prefab may override")
    return CharacterReading(values, reading.abilities, reading.notes)
