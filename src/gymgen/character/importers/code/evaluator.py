"""Works out what an expression in a character's scripts can be worth, without running them.

It takes the scripts, the numbers that the editor saved over their fields, and the engine's constants. For any
expression it gives a list of terms: the products that it can be worth, such as `speed * delta` times an unknown.

The method is to trace backward. A name is worth whatever is assigned to it anywhere, a parameter is worth whatever
its callers pass, and a call is worth whatever its function returns. Conditions are never decided: each branch gives
its own terms, labelled with its condition. Input, a name that depends on itself, and anything past the limits below
are unknown.
"""

import math
import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from gymgen.character.importers.code.assignments import after_declaration, after_write, axis_written, saved_terms
from gymgen.character.importers.code.library_calls import library_call_terms
from gymgen.character.importers.code.script_index import STARTUP_FUNCTIONS, ScriptIndex
from gymgen.character.importers.code.statements import ELSE, Expression, Script, Statement, true_conditions
from gymgen.character.importers.code.terms import (
    MOST_TERMS,
    UNKNOWN,
    Term,
    applied,
    negated,
    only_known,
    products,
    sums,
)
from gymgen.character.importers.values import FoundValue
from gymgen.character.importers.words import mentions

# How many expressions are evaluated for one character, after which the rest are unknown. Too few loses the values of
# a large controller, and too many lets a tangled one run for minutes.
MOST_STEPS = 200_000
# How many steps one question takes by every path, after which each variable's first answer is reused. Too few makes
# answers depend on the order of the search. Too many lets states that all write the velocity use up MOST_STEPS.
EXACT_STEPS = 300
# How many variables and functions one number is traced through. Too few loses it, and too many overflows the stack.
LONGEST_TRAIL = 14

# The variables and functions that are being traced, outermost first. Another object's field starts with a dot.
Trail = tuple[str, ...]

_EVERY_FRAME_FUNCTION = re.compile(r"(fixed)?update|_(physics_?)?process", re.IGNORECASE)
_TIMESTEP = re.compile(
    r"(.*\.)?_?((fixed|smooth)?_?delta_?(time)?|dt|get_(physics_)?process_delta_time)", re.IGNORECASE
)
_DIRECTION = re.compile(
    r"normalized|normalize|get_vector|get_axis|getaxis(raw)?|direction_to|signf?|forward|right|basis"
)
_FACTOR_WORDS = "mult$|multiplier|modifier|factor$|boost$|bonus|buff$"
_WRAPPED_NUMBER = ("value", "runtimevalue", "initialvalue")  # The member of an asset that holds just one number.
_CONSTANTS = {"pi": math.pi, "tau": math.tau, "deg2rad": math.pi / 180, "true": 1.0, "false": 0.0}
_VECTOR_HEIGHTS = {"up": 1, "down": -1, "zero": 0}  # The y of `Vector3.up` and its like.


def _component(vector: list[Term], member: str) -> list[Term]:
    """Returns the terms of a vector's `x`, `y`, `z` or `magnitude`."""
    if member == "magnitude":
        term = only_known(vector)
        return [replace(term, value=abs(term.value), axis="")] if term else UNKNOWN
    along = [term for term in vector if not term.axis or term.is_vertical == (member == "y")]
    return [replace(term, axis="") for term in along] or UNKNOWN


def _under(condition: str, terms: list[Term]) -> list[Term]:
    """Returns the terms of one branch of a choice, each labelled with the branch's condition."""
    return [replace(term, conditions=(*term.conditions, condition)) for term in terms]


def _doubted_if_a_factor(expression: Expression, terms: list[Term], trail: Trail) -> list[Term]:
    """Returns a name's or a call's terms. An unknown multiplier is no direction, so it makes its product a guess."""
    name = expression.text
    if terms == UNKNOWN and name not in trail and mentions(name, _FACTOR_WORDS):
        return [terms[0].adjusted(1, f"{name} acts on it, and was not found")]
    return terms


class Evaluator:
    """Answers what expressions are worth in one character's scripts. `terms` is the only way in."""

    def __init__(
        self, scripts: Sequence[Script], saved: Mapping[str, FoundValue], engine_constants: Mapping[str, Term]
    ) -> None:
        """`saved` serves each script with no saved numbers of its own. The constants' names are in lower case."""
        self.index = ScriptIndex(scripts)
        self._saved = saved
        self._saved_by_file = {script.file: script.saved for script in scripts if script.saved is not None}
        self._engine_constants = engine_constants
        self._steps = 0  # Expressions evaluated so far.
        self._depth = 0  # Calls to `terms` now in progress. A question is a call at depth 0.
        self._steps_before_question = 0
        self._answers: dict[Hashable, list[Term]] = {}  # For variables met after EXACT_STEPS in this question.

    def terms(self, expression: Expression, at: Statement, trail: Trail = ()) -> list[Term]:
        """Returns what an expression can be worth at a statement. Any variable named in `trail` counts as unknown."""
        if not self._depth:
            self._steps_before_question = self._steps
            self._answers = {}
        self._steps += 1
        if self._steps > MOST_STEPS or len(trail) > LONGEST_TRAIL:
            return UNKNOWN
        self._depth += 1
        try:
            terms = self._evaluate(expression, at, trail)
            return list(dict.fromkeys(terms))[:MOST_TERMS] if len(terms) > 1 else list(terms)
        except (ArithmeticError, RecursionError):
            return UNKNOWN
        finally:
            self._depth -= 1

    def _evaluate(self, expression: Expression, at: Statement, trail: Trail) -> list[Term]:
        """Returns an expression's terms by its kind, before repeats are dropped."""
        match expression.kind:
            case "number":
                return [Term(float(expression.text))]
            case "name" | "member":
                held = self._name(expression, at, trail)
                return _doubted_if_a_factor(expression, [term for term in held if term.value] or held, trail)
            case "call":
                return _doubted_if_a_factor(expression, self._call(expression, at, trail), trail)
            case "other":
                return UNKNOWN
        evaluate = self._addend if expression.kind in ("+", "-") else self.terms
        sides = [evaluate(operand, at, trail) for operand in expression.operands]
        if expression.kind == "negate":
            return negated(sides[0])
        left, right = sides
        match expression.kind:
            case "choice":
                return _under(expression.text, left) + _under(ELSE + expression.text, right)
            case "+":
                return sums(left, right)
            case "-":
                return sums(left, negated(right))
            case "*":
                return products(left, right, 1)
            case "/" if self.index.is_integer(expression):
                return applied(math.trunc, [products(left, right, -1)])
            case "/":
                return products(left, right, -1)
            case "**":
                return applied(math.pow, sides)
        return UNKNOWN

    def _addend(self, expression: Expression, at: Statement, trail: Trail) -> list[Term]:
        """Returns the terms of one side of a sum. Only there does it count that a variable may also hold zero."""
        terms = self.terms(expression, at, trail)
        if expression.kind in ("name", "member") and all(term.is_constant for term in terms):
            return self._name(expression, at, trail)
        return terms

    def _with_conditions(self, expression: Expression, at: Statement, trail: Trail) -> list[Term]:
        """Returns an expression's terms, each labelled also with the conditions that lead to its statement."""
        return [
            replace(term, conditions=tuple(dict.fromkeys(term.conditions + at.conditions)))
            for term in self.terms(expression, at, trail)
        ]

    def _call(self, call: Expression, at: Statement, trail: Trail) -> list[Term]:
        """Returns the result of a call to one of the scripts' own functions, or else to one of the engine's."""
        if self.index.returns_from(call.text) and call.text not in trail:
            return self._returned(call.text, (*trail, call.text))
        name = call.text.lower()
        reads_a_setting = name in ("get_setting", "getsetting", "get") and call.arguments
        constant = call.arguments[0].text if reads_a_setting else name
        if constant in self._engine_constants:
            return [self._engine_constants[constant]]
        if _TIMESTEP.fullmatch(name):
            return [Term(timestep_power=1)]
        return library_call_terms(call, partial(self.terms, at=at, trail=trail))

    def _returned(self, function: str, trail: Trail) -> list[Term]:
        """Returns everything that a function or a property's getter can return."""
        returns = self.index.returns_from(function)
        return [term for each in returns for term in self._with_conditions(each.value, each, trail)] or UNKNOWN

    def _built_in(self, expression: Expression) -> Term | None:
        """Returns the term of a name that the engine or the language defines, such as the timestep or `PI`."""
        path = expression.path.lower()
        name = expression.text.lower()
        if _TIMESTEP.fullmatch(path):
            return Term(timestep_power=1)
        for constant, term in self._engine_constants.items():
            if f".{path}".endswith(f".{constant}"):
                return term
        if name in _CONSTANTS:
            return Term(_CONSTANTS[name])
        if expression.kind == "member" and name in _VECTOR_HEIGHTS:
            return Term(_VECTOR_HEIGHTS[name], axis="vertical")
        return None

    def _name(self, expression: Expression, at: Statement, trail: Trail) -> list[Term]:
        """Returns the terms of a name or a member: a built-in, a part of a vector, or a variable."""
        name = expression.text
        is_member = expression.kind == "member"
        if built_in := self._built_in(expression):
            return [built_in]
        if is_member and name in ("x", "y", "z", "magnitude"):
            return _component(self.terms(expression.receiver, at, trail), name)

        is_own = expression.is_own
        trail_name = name if is_own else f".{name}"
        # At start-up a field may be worked out from its own earlier value, as in `gravity = -abs(gravity)`.
        allowed_visits = 1 if at.function.lower() in STARTUP_FUNCTIONS else 0
        if trail.count(trail_name) > allowed_visits or _DIRECTION.fullmatch(name.lower()):
            return UNKNOWN
        if is_member and name.lower() in _WRAPPED_NUMBER and expression.receiver.text in self._saved:
            return saved_terms(expression.receiver.text, self._saved)

        trail = (*trail, trail_name)
        if self._steps - self._steps_before_question <= EXACT_STEPS:
            return self._variable(name, at, trail, is_own=is_own)
        key = (trail_name, at.function_key, at.line if is_own else 0)
        if key not in self._answers:
            self._answers[key] = self._variable(name, at, trail, is_own=is_own)
        return self._answers[key]

    def _variable(self, name: str, at: Statement, trail: Trail, *, is_own: bool) -> list[Term]:
        """Returns what a local variable, a field or a property can hold."""
        is_declared_here = any(write.kind == "declare" for write in self.index.writes_beside(name, at))
        is_local = is_own and bool(at.function) and (is_declared_here or name in self.index.parameters_at(at))
        terms, writes = self._local(name, at, trail) if is_local else self._field(name, at, trail, is_own=is_own)
        for write in writes:
            if write.value.kind != "other":
                terms = self._after(write, terms, trail, is_local=is_local)
                terms = list(dict.fromkeys(terms))[:MOST_TERMS]
        return terms or self._returned(name, trail)

    def _local(self, name: str, at: Statement, trail: Trail) -> tuple[list[Term], list[Statement]]:
        """Returns what a parameter or a local variable starts as, and the writes that may change it before `at`."""
        writes = [each for each in self.index.writes_beside(name, at) if each.target.is_own and each.line <= at.line]
        parameters = self.index.parameters_at(at)
        if name in parameters:
            position = parameters.index(name)
            passed: list[Term] = []
            for call in self.index.calls_to(at.function):
                if position < len(call.value.arguments):
                    passed += self._with_conditions(call.value.arguments[position], call, trail)
            return passed or UNKNOWN, writes
        if all(write.value.kind == "other" for write in writes):
            return [], list(self.index.writes_by_callees(name, at))
        return [], writes

    def _field(self, name: str, at: Statement, trail: Trail, *, is_own: bool) -> tuple[list[Term], list[Statement]]:
        """Returns what a field holds once the game has started, and the writes that may change it in play."""
        declaration, writes, is_certain = self.index.field(name, at, is_own=is_own)
        terms = self._initial(name, declaration, trail)
        if not is_certain:
            terms = [term.as_guess("this may be another object's field") for term in terms]

        startup_writes = [write for write in writes if self.index.runs_at_startup(write)]
        writes_in_play = [write for write in writes if not self.index.runs_at_startup(write)]
        if at.function.lower() in STARTUP_FUNCTIONS:  # Nothing has been played yet, and later lines have not run.
            beside = self.index.writes_beside(name, at)
            not_yet_run = beside[beside.index(at) :] if at in beside else [one for one in beside if one.line > at.line]
            startup_writes = [write for write in startup_writes if write not in not_yet_run]
            writes_in_play = []
        for write in startup_writes:
            terms = self._after(write, terms, trail, is_local=False)
        if any(self._overwrites_every_frame(write, trail) for write in writes_in_play):
            terms = []
        return terms, writes_in_play

    def _initial(self, name: str, declaration: Statement | None, trail: Trail) -> list[Term]:
        """Returns what a field holds before any code runs: what the editor saved, or else what it is declared as."""
        if declaration is None:
            return saved_terms(name, self._saved)
        if terms := saved_terms(name, self._saved_by_file.get(declaration.file, self._saved)):
            return terms
        return after_declaration(name, declaration, self.terms(declaration.value, declaration, trail))

    def _after(self, write: Statement, held: list[Term], trail: Trail, *, is_local: bool) -> list[Term]:
        """Returns what a variable that held `held` can hold once `write` may have run."""
        assigned = self._with_conditions(write.value, write, trail)
        return after_write(held, write, assigned, is_local=is_local, at_startup=self.index.runs_at_startup(write))

    def _overwrites_every_frame(self, write: Statement, trail: Trail) -> bool:
        """Returns whether a write gives a field a known value on every frame, so that its first value never counts."""
        if write.kind != "=" or axis_written(write) or true_conditions(write.conditions):
            return False
        callers = [call.function for call in self.index.calls_to(write.function) if not call.conditions]
        if not any(map(_EVERY_FRAME_FUNCTION.fullmatch, (write.function, *callers))):
            return False
        return all(term.value and not term.has_unknown for term in self.terms(write.value, write, trail))
