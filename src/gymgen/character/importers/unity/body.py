"""Reads a Unity character's physical body: the size of its shape, and the mass and gravity of its Rigidbody.

It takes the components as the editor saved them, and gives their values as the game has them once it has started.
Start-up scripts may overwrite them, and the transforms above a shape scale it.
"""

from gymgen.character.importers.code.terms import only_known
from gymgen.character.importers.scripted import ScriptedMovement
from gymgen.character.importers.unity.assets import UnityObject
from gymgen.character.importers.unity.hierarchy import Hierarchy
from gymgen.character.importers.unity.scripts import GRAVITY_CONSTANT, MOTOR_FIELD
from gymgen.character.importers.values import Fields, FoundValue, Values, mark_guesses

LEAST_MASS_KG = 1e-7  # Unity allows no less, so a smaller mass is damage, and forces cannot be divided by it.

# A profile's keys, by the names that a shape is saved with, that the motor is saved with, and that a script uses.
_KEY_BY_SHAPE_FIELD = {
    "m_Height": "height",
    "m_Radius": "radius",
    "m_StepOffset": "step_height",
    "m_SlopeLimit": "max_slope",
    "m_SkinWidth": "skin",
}
_KEY_BY_MOTOR_FIELD = {
    "CapsuleHeight": "height",
    "CapsuleRadius": "radius",
    "MaxStepHeight": "step_height",
    "MaxStableSlopeAngle": "max_slope",
}
_KEY_BY_SCRIPT_NAME = {"height": "height", "radius": "radius", "stepOffset": "step_height", "slopeLimit": "max_slope"}


def mass_of(rigid_body: UnityObject) -> FoundValue | None:
    """Returns a Rigidbody's mass in kilograms, or None if it has none that Unity would accept."""
    mass = rigid_body.found("m_Mass")
    return mass if mass and mass.value >= LEAST_MASS_KG else None


def has_drag(rigid_body: UnityObject) -> bool:
    """Returns whether the air slows a Rigidbody. Unity 6 renamed that setting."""
    return any(drag.value for drag in filter(None, map(rigid_body.found, ("m_Drag", "m_LinearDamping"))))


def gravity_on(rigid_body: UnityObject, movement: ScriptedMovement) -> FoundValue | None:
    """Returns the size of the engine's gravity as the scripts leave it, or None if it does not pull this Rigidbody."""
    evaluator = movement.evaluator
    world_gravity = movement.engine_constants[GRAVITY_CONSTANT].sources[0]
    gravity = world_gravity.derive(abs(world_gravity.value))
    uses_gravity = rigid_body.text("m_UseGravity") == "1"
    for write in evaluator.index.statements:
        if write.target.text == "useGravity":
            term = only_known(evaluator.terms(write.value, write))
            if term and evaluator.index.runs_at_startup(write):
                uses_gravity = bool(term.value)
        elif write.target.path == "Physics.gravity":
            term = only_known([term for term in evaluator.terms(write.value, write) if term.value])
            if not term or write.kind not in ("=", "*=") or not evaluator.index.runs_at_startup(write):
                gravity = gravity.as_guess("a script changes it")
            elif write.kind == "=":
                gravity = term.found(write)
            else:
                factor = term.found(write)
                gravity = factor.derive(factor.value * gravity.value, gravity)
    return gravity if uses_gravity and rigid_body.text("m_IsKinematic") != "1" else None


def _motor_values(saved: Fields) -> Values:
    """Returns what the Kinematic Character Controller's motor sets its capsule to, if the character has one."""
    if MOTOR_FIELD not in saved:
        return {}
    values = {key: saved[field] for field, key in _KEY_BY_MOTOR_FIELD.items() if field in saved}
    step_handling = saved.get("StepHandling")
    if step_handling and step_handling.value == 0:  # It climbs no steps.
        values["step_height"] = step_handling
    return values


def _scaled_to_world(values: Values, hierarchy: Hierarchy, game_object: int) -> Values:
    """Returns a shape's values with its lengths multiplied by the scale of its GameObject."""
    across = max(hierarchy.world_scale(game_object, "x"), hierarchy.world_scale(game_object, "z"))
    upward = hierarchy.world_scale(game_object, "y")
    scaled = dict(values)
    for key, scale in (("height", upward), ("radius", across), ("step_height", upward)):
        if key in values and scale != 1:
            scaled[key] = values[key].derive(values[key].value * scale, remark=f"{values[key].remark} x scale")
    if upward != 1:
        return mark_guesses(scaled, ["step_height"], "Unity does not say whether a step is scaled")
    return scaled


def shape_values(hierarchy: Hierarchy, shape: UnityObject, movement: ScriptedMovement) -> Values:
    """Returns the height, radius, step height, slope limit and skin that a controller or a capsule has."""
    values = {key: found for field, key in _KEY_BY_SHAPE_FIELD.items() if (found := shape.found(field))}
    values |= _motor_values(movement.saved)
    for key, at_startup in movement.body_settings_at_startup(_KEY_BY_SCRIPT_NAME).items():
        if at_startup:
            values[key] = at_startup
        elif key in values:
            values[key] = values[key].as_guess("a script changes it when the game starts")
    values = _scaled_to_world(values, hierarchy, shape.game_object)
    if shape.text("m_Direction") not in ("", "1"):  # Direction 1 is along y.
        return mark_guesses(values, values.keys(), "the capsule is not upright")
    return values
