"""A number where a script uses it: the tests that lead there, and whether all such uses agree."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from gymgen.character.importers.code.forms import Expr, Statement, holding
from gymgen.character.importers.code.program import Program
from gymgen.character.importers.code.terms import Term
from gymgen.character.importers.naming import SPECIAL
from gymgen.character.importers.values import Found, mentions

NOT_VELOCITY = (
    "pos|rot|scale|euler|angl|angular|cent|offset|cam|look|origin|mouse|pitch|size|bob|anim|recoil|input|bullet|proj"
)
_NEGATED = re.compile(r"(!|\bnot\b)\s*[\w.]+(\([^)]*\))?|[\w.]+\s*(==\s*false|!=\s*[\w.\"]+)")
_FLAG = re.compile(r"(?!.*(?i:ground|floor|input|moving))[\w.]+")
_SWITCH = "can$|enable|allow"
_VELOCITIES = ("velocity", "linearvelocity")
_MOVES: "WeakKeyDictionary[Program, list[tuple[Use, int]]]" = WeakKeyDictionary()


def _ordinary(test: str) -> str:
    """`crouching or sliding` is also plain crouching."""
    return " or ".join(part for part in re.split(r"\|\||\bor\b", test) if not mentions([part], SPECIAL)) or test


class Use(NamedTuple):
    term: Term
    statement: Statement

    @property
    def tests(self) -> tuple[str, ...]:
        return (*self.term.when, *self.statement.when)

    @property
    def passed(self) -> list[str]:
        """The tests that hold, without the parts of them that are negated."""
        return [_ordinary(_NEGATED.sub("", test)) for test in holding(self.tests)]

    @property
    def context(self) -> list[str]:
        files = (self.statement.file, *(each.file for each in self.term.sources if each.file))
        states = [
            each.stem
            for each in files
            if not mentions([each.stem], "player$|character$|controller$") or mentions([each.stem], "state$")
        ]
        return [*self.term.names, self.statement.function, *self.passed, *states]

    @property
    def found(self) -> Found:
        return self.term.found(self.statement)


def choose(uses: list[Use], *, why: str) -> Found | None:
    """The plainest use. It is a fact only where every use agrees."""
    if not uses:
        return None

    def oddness(use: Use) -> tuple[bool, int, float]:
        """A flag mostly starts off, so the branch that needs none is the one that is live at the start."""
        flags = sum(bool(_FLAG.fullmatch(test)) for test in use.term.when)
        return use.found.basis == "guessed", flags, len(use.term.sources) or math.inf

    first = min(uses, key=oddness).found
    return first if all(math.isclose(abs(use.term.value), first.value) for use in uses) else first.doubted(why)


def unless_switched_off(found: Found, uses: list[Use], program: Program, ability: str) -> Found:
    """A setting such as `can_sprint` may leave an ability in the script, but not in the game."""
    for use in uses:
        for name in re.findall(r"\w+", " ".join(use.passed)):
            if mentions([name], _SWITCH) and mentions([name], ability) and not program.changes(name):
                terms = program.terms(Expr("name", name), use.statement)
                if not any(each.value for each in terms):
                    return found.doubted(f"but {name} is off")
    return found


def _is_velocity(statement: Statement, program: Program) -> bool:
    """The body's own, or one that a function is handed to fill in, as the Kinematic Character Controller does."""
    variable = statement.target.variable
    is_handed = program.is_parameter(variable.text, statement) and mentions([variable.text], "velocity|motion")
    return statement.target.text != "y" and (is_handed or variable.text.lower().replace("_", "") in _VELOCITIES)


def moves(program: Program) -> list[tuple[Use, int]]:
    """What reaches the body's motion, and the power of the timestep that a plain speed has there."""
    if program not in _MOVES:
        _MOVES[program] = list(_moves(program))
    return _MOVES[program]


def _moves(program: Program) -> Iterator[tuple[Use, int]]:
    for statement in program.statements:
        target = statement.target
        value = statement.value
        is_call = statement.op == "call" and len(value.args) > 1 and value.args[0].op != "other"
        if is_call and value.text in ("Move", "MovePosition", "SimpleMove"):
            terms = program.terms(value.args[1], statement)
            power = int(value.text != "SimpleMove")
        elif is_call and value.text == "AddForce" and value.args[-1].text == "VelocityChange":
            terms = program.terms(value.args[1], statement)
            power = 0
            # Only the wanted velocity less the present one is a speed. Anything else is a push.
            if not any(each.is_free and each.value < 0 and not each.sources for each in terms):
                continue
        elif statement.op == "=" and _is_velocity(statement, program):
            terms = program.terms(value, statement)
            power = 0
        else:
            continue
        if not mentions([target.path], NOT_VELOCITY):
            yield from ((Use(term, statement), power) for term in terms)
