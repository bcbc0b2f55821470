"""What the engines' own functions do to a number, such as `lerp`, `clamp` and `sqrt`.

It takes a call, and gives the terms of its result. Only the steady result matters to a profile, so a function that
eases toward a target is worth that target, and one that only turns a vector is worth that vector. All names here are
in lower case, and cover Unity, Godot and Unreal.

A *term* is one product that an expression can be worth, such as `speed * delta` times an unknown direction.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from gymgen.character.importers.code.statements import Expression
from gymgen.character.importers.code.terms import UNKNOWN, Axis, Term, applied

MOVE_TOWARD = ("move_toward", "movetoward", "movetowards")
# For each function that eases toward a target, where that target is among the call's operands. Most are counted
# from the end, since both `lerp(a, b, t)` and `a.lerp(b, t)` occur.
_TARGET_OPERAND = dict.fromkeys(("lerp", "lerpf", "slerp", "lerpunclamped", *MOVE_TOWARD), -2) | {"smoothdamp": 2}
EASING_FUNCTIONS = tuple(_TARGET_OPERAND)
_WORTH_FIRST_ARGUMENT = {
    "clamp",
    "clampf",
    "float",
    "projectonplane",
    "round",
    "static_cast<float>",
    "transformdirection",
    "transformvector",
}
_WORTH_RECEIVER = {"rotated", "slide", "assingle", "asdouble"}
_LIMIT_LENGTH = {"limit_length", "limitlength", "clampmagnitude"}
_EXTREMES: dict[str, Callable[..., float]] = {"max": max, "maxf": max, "min": min, "minf": min}
_MATHS: dict[str, Callable[..., float]] = {
    "sqrt": math.sqrt,
    "pow": math.pow,
    "abs": abs,
    "absf": abs,
    "square": lambda x: x * x,
    "cos": math.cos,
    "deg_to_rad": math.radians,
    "degtorad": math.radians,
    "degreestoradians": math.radians,
}
# The axis of each argument of a vector's constructor, by how many it has. A 2D vector is a direction on the ground.
_VECTOR_AXES: dict[int, tuple[Axis, ...]] = {
    2: ("horizontal", "horizontal"),
    3: ("horizontal", "vertical", "horizontal"),
}


def _length_limited(vector: list[Term], limit: list[Term]) -> list[Term]:
    """Returns a vector's speeds once its length is limited. One with no speed under the limit grows to the limit."""
    limits = [replace(term, has_unknown=True) for term in limit if term.sources and term.is_constant]
    if not limits:
        return UNKNOWN
    highest = max(abs(term.value) for term in limits)
    speeds = [term for term in vector if term.sources and term.has_unknown and not term.timestep_power]
    return [term for term in speeds if abs(term.value) <= highest] or limits


def _extreme(function: Callable[..., float], arguments: Sequence[list[Term]]) -> list[Term]:
    """Returns the result of `min` or `max`. If an argument varies, it is the result, and the others only limit it."""
    for terms in arguments:
        if not all(term.is_constant for term in terms):
            return terms
    return applied(function, arguments)


def library_call_terms(call: Expression, evaluate: Callable[[Expression], list[Term]]) -> list[Term]:
    """Returns the terms of a call to an engine's function. `evaluate` gives those of each operand that matters."""
    name = call.text.lower()
    arguments = call.arguments
    if name in _WORTH_RECEIVER:
        return evaluate(call.receiver)
    if not arguments:
        return UNKNOWN
    if name in ("vector3", "vector2") and len(arguments) in _VECTOR_AXES:
        components = zip(arguments, _VECTOR_AXES[len(arguments)], strict=True)
        return [replace(term, axis=axis) for argument, axis in components for term in evaluate(argument)]
    if name in _TARGET_OPERAND and len(arguments) >= 2:
        return evaluate(call.operands[_TARGET_OPERAND[name]])
    if name in _LIMIT_LENGTH:
        vector, limit = call.operands[-2:]
        return _length_limited(evaluate(vector), evaluate(limit))
    if name in _WORTH_FIRST_ARGUMENT:
        return evaluate(arguments[0])
    if name in _EXTREMES:
        return _extreme(_EXTREMES[name], [evaluate(argument) for argument in arguments])
    if name in _MATHS:
        return applied(_MATHS[name], [evaluate(argument) for argument in arguments])
    return UNKNOWN
