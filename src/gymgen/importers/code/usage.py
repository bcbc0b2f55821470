"""Gravity, the jump and the speeds, found by what a controller does with its numbers."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from gymgen.importers.code.syntax import Expr, Statement
from gymgen.importers.code.terms import Program, Term
from gymgen.importers.naming import SPECIAL, gait_of, speed_values
from gymgen.importers.values import Found, Values, mentions

_NOT_VELOCITY = (
    "pos|rot|scale|euler|angl|angular|cent|offset|cam|look|origin|mouse|pitch|size|bob|anim|recoil|input|bullet|proj"
)
_VELOCITY = "vel|move|motion|dir|speed"
_FALLING = re.compile(r"(\.y|vel\w*|speed\w*)\s*<=?\s*-?0|fall", re.IGNORECASE)
_RISING = re.compile(r"(\.y|vel\w*|speed\w*)\s*>=?\s*0", re.IGNORECASE)
_PRESS = re.compile(r"pressed|getbutton|getkey|\bjump", re.IGNORECASE)
_OTHER_JUMP = f"{SPECIAL}|double|second|extra|air|min$|cut|low|short|bounce|spring|pad$|stomp|super|long$|high$|crouch"
Use = tuple[Term, Statement]


def _passed(term: Term, statement: Statement) -> list[str]:
    """The tests that hold, without the parts of them that are negated."""
    tests = (test for test in (*term.when, *statement.when) if not test.startswith("else:"))
    return [re.sub(r"(!|\bnot\b)\s*[\w.]+(\([^)]*\))?", "", test) for test in tests]


def _choose(uses: list[Use], *, why: str) -> Found | None:
    """A fact only where every use agrees."""
    if not uses:
        return None
    first = uses[0][0].found(uses[0][1])
    return first if all(math.isclose(abs(term.value), first.value) for term, _ in uses) else first.doubted(why)


@dataclass(frozen=True)
class Usage:
    program: Program
    tick_s: float
    mass: Found | None = None  # Of a rigid body.

    @cached_property
    def _vertical_scalars(self) -> set[str]:
        """Variables that end up as the y of a vector."""
        slots: list[Expr] = [
            each.value for each in self.program.statements if each.target.text == "y" and each.op == "="
        ]
        for expr in (expr for each in self.program.statements for expr in each.value.walk()):
            if expr.op == "call" and expr.text == "Vector3" and len(expr.args) == 4:
                slots.append(expr.args[2])
            elif expr.op == "*" and any(arg.text.lower() in ("up", "down") for arg in expr.args):
                slots += expr.args
        return {each.text for slot in slots for each in slot.walk() if each.op == "name"}

    def _vertical(self, statement: Statement) -> list[Term]:
        """What a statement gives to the vertical speed."""
        target = statement.target
        if statement.op not in ("=", "+=", "-=") or not statement.function or mentions([target.path], _NOT_VELOCITY):
            return []
        is_scalar = (
            target.text == "y" and mentions([target.path], f"{_VELOCITY}|grav")
        ) or target.text in self._vertical_scalars
        if not (is_scalar or mentions([target.text], _VELOCITY)):
            return []
        own = target.args[0].text if target.text == "y" and target.args else target.text
        # Other vertical speeds are read where they are written, so here they count as unknown.
        written = {each.target.text for each in self.program.statements if each.op in ("+=", "-=")}
        terms = self.program.terms(statement.value, statement, (own, *sorted(self._vertical_scalars & written)[:6]))
        if statement.value.text.lower() in ("move_toward", "movetowards"):
            terms = self.program.terms(statement.value.args[-1], statement, (own,))
        return [
            term
            for term in terms
            if term.value and not term.is_free and (term.axis == "y" or (is_scalar and not term.axis))
        ]

    @cached_property
    def _vertical_uses(self) -> list[Use]:
        return [(term, each) for each in self.program.statements for term in self._vertical(each)]

    def _context(self, term: Term, statement: Statement) -> list[str]:
        return [*term.names, statement.function, *_passed(term, statement)]

    def gravity(self) -> Values:
        rising: list[Use] = []
        falling: list[Use] = []
        for term, statement in self._vertical_uses:
            tests, context = (*term.when, *statement.when), self._context(term, statement)
            is_held = any(_PRESS.search(test) for test in tests if not test.startswith("else:"))
            if term.dt != 1 or is_held or mentions(context, f"{SPECIAL}|low|cut|apex|hang"):
                continue
            is_falling = any((_RISING if test.startswith("else:") else _FALLING).search(test) for test in tests)
            (falling if is_falling or mentions(term.names, "fall|down") else rising).append((term, statement))
        gravity = _choose(rising or falling, why="the script has more than one gravity")
        values = {"gravity": gravity} if gravity else {}
        if gravity and rising and (fall := _choose(falling, why="the script has more than one")):
            ratio = fall.giving(fall.value / gravity.value, gravity)
            is_added = all(not statement.when for _, statement in rising) and falling[0][1] != rising[0][1]
            values["fall_gravity_multiplier"] = (
                replace(ratio, value=ratio.value + 1).doubted("added to gravity") if is_added else ratio
            )
        return values

    def _pushes(self) -> Iterator[Use]:
        """A rigid body's upward forces, as the speed that each gives."""
        for statement in self.program.statements if self.mass else ():
            call = statement.value
            if self.mass and statement.op == "call" and call.text in ("AddForce", "AddRelativeForce") and call.args[1:]:
                mode = call.args[-1].text if "ForceMode" in call.args[-1].path else "Force"
                force = call.args[2] if len(call.args) > 3 else call.args[1]
                scale = self.mass.giving(1 / self.mass.value) if mode in ("Force", "Impulse") else Found(1)
                if mode in ("Force", "Acceleration"):
                    scale = replace(scale, value=scale.value * self.tick_s).doubted("taken as a force for one step")
                for term in self.program.terms(force, statement):
                    if not term.is_free and (term.axis == "y" or len(call.args) > 3):
                        yield (
                            term.times(Term(scale.value, sources=(scale,) if mode != "VelocityChange" else ())),
                            statement,
                        )

    def jump(self) -> Values:
        uses = []
        for term, statement in (*self._vertical_uses, *self._pushes()):
            context = self._context(term, statement)
            calls = [test for call in self.program.callers(statement.function) for test in call.when]
            is_jump = mentions([*context, *calls], "jump|hop$|leap") or any("just_pressed" in each for each in context)
            is_other = mentions([*term.names, statement.function], _OTHER_JUMP) or mentions(
                context, f"{SPECIAL}|release"
            )
            if term.dt == 0 and is_jump and not is_other and (term.sources or term.value > 1):
                uses.append((term, statement))
        named = [use for use in uses if mentions(use[0].names, "jump|hop$|leap")]
        found = _choose(named or uses, why="the script has more than one jump")
        return {"jump_velocity": found} if found else {}

    def _level_uses(self) -> Iterator[tuple[Term, Statement, int]]:
        """What reaches the horizontal velocity, and the power of the timestep that a plain speed has there."""
        for statement in self.program.statements:
            target, value = statement.target, statement.value
            if (
                statement.op == "call"
                and value.text in ("Move", "MovePosition", "SimpleMove")
                and value.args[0].op != "other"
            ):
                source, power = value.args[-1], int(value.text != "SimpleMove")
            elif statement.op == "=" and re.search(r"(^|\.)(linear_?)?velocity(\.[xz])?$", target.path, re.IGNORECASE):
                source, power = value, 0
            else:
                continue
            for term in () if mentions([target.path], _NOT_VELOCITY) else self.program.terms(source, statement):
                if term.is_free and term.axis != "y" and term.sources and term.value:
                    yield term, statement, power

    def speeds(self) -> Values:
        gaits: dict[str, list[Use]] = {}
        for term, statement, power in self._level_uses():
            names, passed = term.names, _passed(term, statement)
            is_steering = mentions(
                names, "accel|decel|fric|damp|drag|air|back|strafe|side|sens|grav|jump|force|turn|rot|aim"
            )
            if is_steering or mentions([*names, statement.function, *passed], SPECIAL) or term.dt - power not in (0, 1):
                continue
            if term.dt > power:
                step = Found(self.tick_s, remark="delta").doubted("this speed changes with the tick rate")
                term = term.times(Term(self.tick_s, dt=-1, sources=(step,)))
            gaits.setdefault(gait_of(reversed(names)) or gait_of(passed), []).append((term, statement))
        found = {gait: _choose(uses, why="the script has more than one such speed") for gait, uses in gaits.items()}
        return speed_values({gait: each for gait, each in found.items() if each})

    def values(self) -> Values:
        return self.gravity() | self.jump() | self.speeds()
