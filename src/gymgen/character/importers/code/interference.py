"""Finds the lines that act on a body's velocity besides those that its speeds, jump and gravity were read from.

It takes the scripts and the uses that were read, and gives the reason to doubt them, if there is one. Friction, drag,
a multiplier or a cap is known by its shape or its name. What it does to the number is never worked out.

A *use* is a number that the code works out, together with the statement that it reaches. Its *term* holds the number.
"""

import re
from collections.abc import Iterator, Sequence

from gymgen.character.importers.code.body_motion import NOT_BODY_VELOCITY
from gymgen.character.importers.code.evaluator import Evaluator
from gymgen.character.importers.code.library_calls import EASING_FUNCTIONS
from gymgen.character.importers.code.statements import ELSE, Expression, Statement
from gymgen.character.importers.code.terms import Term
from gymgen.character.importers.code.uses import NumberUse
from gymgen.character.importers.naming import SPECIAL_MOVES
from gymgen.character.importers.words import mentions

_DRAG_WORDS = "fric|drag|damping|resist"
_DRAG_SETTINGS = ("drag", "linearDamping")  # Those of Unity's Rigidbody.
_FORCE_FUNCTIONS = ("AddForce", "AddRelativeForce")
_CAP_FUNCTIONS = ("clamp", "clampf", "min", "minf")
_HORIZONTAL_WORDS = "horiz|planar|flat|lateral|xz$|h$|hvel"
_TURNING_WORDS = "basis|rot|quat|transform"
_VERTICAL_WORDS = "vertical|y$"
_OTHER_STATE_WORDS = f"{SPECIAL_MOVES}|ceiling|death|die$|hurt|damage|stun|attack"
# Matches the source text around a jump that is cut short, which leaves the full jump as it is.
_BUTTON_IS_LET_GO = re.compile(r"release|(Key|Button)Up|cancel|cut|(!|\bnot\b)[^&|]*(jump|pressed)", re.IGNORECASE)


def _names(expression: Expression) -> set[str]:
    return {part.text for part in expression.walk() if part.kind in ("name", "member", "call")}


def _is_zero(expression: Expression) -> bool:
    return expression.text.lower() == "zero" or (expression.kind == "number" and not float(expression.text))


def _slows_or_scales(write: Statement, evaluator: Evaluator) -> bool:
    """Returns whether a write multiplies a velocity, takes a share off it, eases it to zero or names a drag."""
    value = write.value
    if write.kind in ("*=", "/="):
        is_timestep = evaluator.terms(value, write) == [Term(timestep_power=1)]
        return not is_timestep and not mentions(_names(value), _TURNING_WORDS)
    reads_itself = write.target.variable.text in _names(value)
    for part in value.walk():
        if part.kind == "call" and part.text.lower() in EASING_FUNCTIONS:
            return reads_itself and any(map(_is_zero, part.arguments))
    products = (part for part in value.walk() if part.kind == "*" and write.target in part.operands)
    is_scaled = write.kind == "-=" or any(not mentions(_names(product), _TURNING_WORDS) for product in products)
    return (reads_itself and is_scaled) or mentions(_names(value), _DRAG_WORDS)


def _other_changes(uses: Sequence[NumberUse], evaluator: Evaluator) -> Iterator[Statement]:
    """Yields each statement of ordinary play that may change the body's velocity, and that no use accounts for."""
    index = evaluator.index
    read_statements = {use.statement for use in uses}
    read_names = {name for use in uses for name in use.term.names if not mentions(name, _DRAG_WORDS)}
    variables = {use.statement.target.variable.text for use in uses} - {""}
    for statement in index.statements:
        target = statement.target
        if statement in read_statements or not statement.function or statement.kind in ("declare", "return"):
            continue
        if mentions(NumberUse(Term(), statement).context, _OTHER_STATE_WORDS):
            continue
        if statement.kind == "call":
            if statement.value.text in _FORCE_FUNCTIONS:
                yield statement
        elif target.kind == "member" and target.text in _DRAG_SETTINGS:
            is_another_body = any(
                each.kind == "declare" for each in index.writes_beside(target.receiver.text, statement)
            )
            if not is_another_body and not _is_zero(statement.value):
                yield statement
        elif target.variable.text in variables or mentions(target.variable.text, "vel$|velocity$"):
            is_traced_factor = statement.kind == "*=" and statement.value.text in read_names
            if not is_traced_factor and not mentions(target.path, NOT_BODY_VELOCITY):
                yield statement


def _is_drag(statement: Statement, evaluator: Evaluator) -> bool:
    """Returns whether a write or a force slows or scales the velocity."""
    if statement.kind == "call":
        return mentions([statement.function, *_names(statement.value)], f"{_DRAG_WORDS}|counter")
    return statement.target.text in _DRAG_SETTINGS or _slows_or_scales(statement, evaluator)


def _are_exclusive(first: Sequence[str], second: Sequence[str]) -> bool:
    """Returns whether one list of conditions needs a condition to hold that the other needs to fail."""
    return any(ELSE + each in second for each in first) or any(ELSE + each in first for each in second)


def _reason(statement: Statement) -> str:
    return f"{statement.file.name}:{statement.line} also acts on the velocity"


def _is_cap(write: Statement) -> bool:
    """Returns whether a write limits a variable to a range, as `v = clamp(v, -3, 3)` does."""
    return write.value.text.lower() in _CAP_FUNCTIONS and write.target in write.value.operands


def _scales_a_running_total(write: Statement) -> bool:
    """Returns whether a write has the form `v = (v + push) * friction`, whose top speed is neither number."""
    factors = (factor for part in write.value.walk() if part.kind == "*" for factor in part.operands)
    return any(factor.kind == "+" and write.target in factor.operands for factor in factors)


def doubt_about_speeds(uses: Sequence[NumberUse], evaluator: Evaluator) -> str | None:
    """Returns why a gait's top speed may not be that of its uses, or None. Braking in another branch is no reason."""
    for use in uses:
        if _is_cap(use.statement) or _scales_a_running_total(use.statement):
            return _reason(use.statement)
    for other in _other_changes(uses, evaluator):
        is_vertical = mentions(other.target.text, f"{_VERTICAL_WORDS}|jump|grav|fall")
        runs_with_a_use = not all(_are_exclusive(use.conditions, other.conditions) for use in uses)
        if runs_with_a_use and not is_vertical and (_is_cap(other) or _is_drag(other, evaluator)):
            return _reason(other)
    return None


def doubt_about_arc(uses: Sequence[NumberUse], evaluator: Evaluator) -> str | None:
    """Returns why a full jump may not be the parabola that its uses give, or None."""
    for other in _other_changes(uses, evaluator):
        is_horizontal = other.target.text in ("x", "z") or mentions(other.target.text, _HORIZONTAL_WORDS)
        is_flat = "Vector2" in _names(other.value)
        if is_horizontal or is_flat or _BUTTON_IS_LET_GO.search(" & ".join((other.function, *other.conditions))):
            continue
        if other.kind == "call":
            is_unread_pull = mentions(_names(other.value), "grav|down$")
        else:
            is_unread_pull = other.kind in ("+=", "-=") and mentions(other.target.text, _VERTICAL_WORDS)
        if is_unread_pull or _is_drag(other, evaluator):
            return _reason(other)
    return None
