"""Lists every known change that a character's scripts make to its vertical speed.

It takes the scripts, and finds the writes to the y of a velocity, the writes to a variable that ends up there, and the
forces on a rigid body. It sorts their terms by the timestep. A term that is multiplied by it is an acceleration, which
may be gravity. A term that is not is a sudden change of speed, here called an impulse, which may be the jump.

A *use* is a number that the code works out, together with the statement that it reaches. Its *term* holds the number.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from gymgen.character.importers.code.body_motion import NOT_BODY_VELOCITY
from gymgen.character.importers.code.evaluator import Evaluator
from gymgen.character.importers.code.library_calls import MOVE_TOWARD
from gymgen.character.importers.code.statements import Expression, Statement
from gymgen.character.importers.code.terms import Term, named_term, negated
from gymgen.character.importers.code.uses import NumberUse
from gymgen.character.importers.values import FoundValue
from gymgen.character.importers.words import mentions

JUMP_WORDS = "jump|hop$|leap"
_VELOCITY_WORDS = "vel|move|motion|dir|speed"
# The y of a vector with one of these words is an angle, a size or a part of the view.
_NOT_MOTION_WORDS = "rot|euler|angl|angular|torque|scale|size|cam|look|mouse|bob|anim|recoil"
_UP_ARGUMENT = {"Vector3": 1, "FVector": 2}  # Which argument of a vector's constructor points up. Unreal's is z.
# How many running totals of vertical speed are left untraced inside another write. With too few, one change is counted
# twice. Each takes a place on the evaluator's trail, so with too many, nothing else can be traced.
MOST_RUNNING_TOTALS = 5


class VerticalChanges(NamedTuple):
    """The changes to a body's vertical speed, in the order of the source. A positive term is upward."""

    accelerations: list[NumberUse]  # In metres a second, each second.
    impulses: list[NumberUse]  # In metres a second, whatever the body's mass.


class _Force(NamedTuple):
    """One vertical term of a call to Unity's `AddForce`."""

    use: NumberUse  # For each kilogram of the body.
    is_continuous: bool  # It is an acceleration for one tick, and not a change of speed.


def _vertical_components(statements: list[Statement]) -> Iterator[Expression]:
    """Yields each expression that becomes the upward part of a motion, in `v.y = a`, `Vector3(0, a, 0)` or `up * a`."""
    for statement in statements:
        called = statement.value.text if statement.value.kind == "call" else ""
        if mentions([statement.target.path, called], _NOT_MOTION_WORDS):
            continue
        if statement.kind == "=" and statement.target.text == "y":
            yield statement.value
        for part in statement.value.walk():
            if part.kind == "call" and part.text in _UP_ARGUMENT and len(part.arguments) == 3:
                yield part.arguments[_UP_ARGUMENT[part.text]]
            elif part.kind == "*" and any(factor.text.lower() in ("up", "down") for factor in part.operands):
                yield from part.operands


def _written_terms(
    statement: Statement, evaluator: Evaluator, vertical_variables: set[str], running_totals: list[str]
) -> list[Term]:
    """Returns the known terms that one statement assigns or adds to the vertical speed."""
    target = statement.target
    if statement.kind not in ("=", "+=", "-=") or not statement.function or mentions(target.path, NOT_BODY_VELOCITY):
        return []
    is_y_of_velocity = target.text == "y" and mentions(target.path, f"{_VELOCITY_WORDS}|grav")
    is_vertical_number = is_y_of_velocity or target.text in vertical_variables
    if not (is_vertical_number or mentions(target.text, _VELOCITY_WORDS)):
        return []

    # Each change is counted where it is written, so the speed itself and the other totals are unknown here.
    itself = (target.variable.text, f".{target.variable.text}")
    if statement.value.kind == "call" and statement.value.text.lower() in MOVE_TOWARD:
        terms = evaluator.terms(statement.value.operands[-1], statement, itself)  # The change is its step.
    else:
        terms = evaluator.terms(statement.value, statement, (*itself, *running_totals))
    if statement.kind == "-=":
        terms = negated(terms)
    known = [term for term in terms if term.value and not term.has_unknown]
    return [term for term in known if term.is_vertical or (is_vertical_number and not term.axis)]


def _writes(evaluator: Evaluator) -> list[NumberUse]:
    """Returns every known term that the scripts assign or add to the vertical speed."""
    statements = evaluator.index.statements
    components = _vertical_components(statements)
    vertical_variables = {part.text for component in components for part in component.walk() if part.kind == "name"}
    added_to = {statement.target.text for statement in statements if statement.kind in ("+=", "-=")}
    running_totals = sorted(vertical_variables & added_to)[:MOST_RUNNING_TOTALS]
    return [
        NumberUse(term, statement)
        for statement in statements
        for term in _written_terms(statement, evaluator, vertical_variables, running_totals)
    ]


def _forces(evaluator: Evaluator, mass: FoundValue, tick_s: float) -> Iterator[_Force]:
    """Yields each known vertical force that the scripts put on a rigid body of this mass."""
    for statement in evaluator.index.statements:
        call = statement.value
        if statement.kind != "call" or call.text not in ("AddForce", "AddRelativeForce") or not call.arguments:
            continue
        last = call.arguments[-1]
        mode = last.text if "ForceMode" in last.path else "Force"
        is_by_component = len(call.arguments) >= 3  # As in `AddForce(x, y, z)`.
        for term in evaluator.terms(call.arguments[1 if is_by_component else 0], statement):
            if not term.value or term.has_unknown or not (term.is_vertical or is_by_component):
                continue
            if term.timestep_power:
                term = replace(term, value=term.value * tick_s**term.timestep_power, timestep_power=0)
            if mode in ("Force", "Impulse"):  # The other two modes ignore the mass.
                term = term.times(named_term(mass), -1)
            yield _Force(NumberUse(term, statement), is_continuous=mode in ("Force", "Acceleration"))


def _gravity_per_tick(writes: list[NumberUse], tick_s: float) -> list[NumberUse]:
    """Returns, as accelerations, the numbers called gravity that are added on each tick with no timestep."""
    rate = FoundValue(1 / tick_s, remark="tick rate").as_guess("this gravity changes with the tick rate")
    additions = [use for use in writes if use.statement.kind != "=" and not use.term.timestep_power]
    return [
        NumberUse(term.times(named_term(rate)), statement)
        for term, statement in additions
        if mentions(term.names, "grav") and not mentions(term.names, JUMP_WORDS)
    ]


def _as_impulse(force: _Force, tick_s: float) -> NumberUse:
    """Returns the change of speed that a force makes, if it is applied once."""
    if not force.is_continuous:
        return force.use
    one_tick = named_term(FoundValue(tick_s).as_guess("taken as a force for one step"))
    return force.use._replace(term=force.use.term.times(one_tick))


def vertical_changes(evaluator: Evaluator, *, tick_s: float, mass: FoundValue | None) -> VerticalChanges:
    """Returns the scripts' accelerations and impulses. `mass` is a rigid body's, and None for any other body."""
    writes = _writes(evaluator)
    forces = list(_forces(evaluator, mass, tick_s)) if mass else []

    accelerations = [use for use in writes if use.term.timestep_power == 1]
    accelerations += [force.use for force in forces if force.is_continuous and force.use.term.value < 0]
    impulses = [use for use in writes if use.term.timestep_power == 0]
    impulses += [_as_impulse(force, tick_s) for force in forces if force.use.term.value > 0]
    return VerticalChanges(accelerations or _gravity_per_tick(writes, tick_s), impulses)


def _adds_to(use: NumberUse, earlier: NumberUse) -> bool:
    """Returns whether `use` is another line of `earlier`'s function, which runs with it and pushes the same way."""
    line = use.statement
    earlier_line = earlier.statement
    is_beside = line != earlier_line and line.function_key == earlier_line.function_key
    runs_with_it = line.is_within_block_of(earlier_line) or earlier_line.is_within_block_of(line)
    return is_beside and runs_with_it and line.kind != "=" and use.term.value * earlier.term.value > 0


def summed_where_stacked(uses: list[NumberUse]) -> list[NumberUse]:
    """Returns the uses, with those that add to each other on one tick replaced by their sum, which is a guess."""
    totals: list[NumberUse] = []
    for use in uses:
        for i, earlier in enumerate(totals):
            if _adds_to(use, earlier):
                total = earlier.term.adjusted(earlier.term.value + use.term.value, "the sum of two lines")
                totals[i] = earlier._replace(term=total)
                break
        else:
            totals.append(use)
    return totals
