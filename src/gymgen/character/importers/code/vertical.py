"""Gravity and the jump, found by what a controller gives to its vertical speed."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from gymgen.character.importers.code.forms import Expr, Statement
from gymgen.character.importers.code.program import Program
from gymgen.character.importers.code.terms import Term, negated
from gymgen.character.importers.code.uses import NOT_VELOCITY, Use, choose, moves, unless_switched_off
from gymgen.character.importers.naming import SPECIAL
from gymgen.character.importers.values import Found, Values, mentions

_VELOCITY = "vel|move|motion|dir|speed"
_FALLING = re.compile(r"(\.y|vel\w*|speed\w*)\s*<=?\s*-?0|falling|\.fall\b", re.IGNORECASE)
_RISING = re.compile(r"(\.y|vel\w*|speed\w*)\s*>=?\s*0", re.IGNORECASE)
_PRESS = re.compile(r"pressed|getbutton|getkey|\bjump", re.IGNORECASE)
_OTHER_JUMP = f"{SPECIAL}|double|second|extra|air|min$|cut|low|short|bounce|spring|pad$|stomp|super|long$|high$|crouch"
_JUMP = "jump|hop$|leap"


def _together(uses: list[Use]) -> list[Use]:
    """Additions in one function, where one runs whenever the other does, count as their sum."""
    kept: list[Use] = []
    for use in uses:
        for index, (term, other) in enumerate(kept):
            own = use.statement
            is_nested = all(a == b for a, b in zip(own.when, other.when, strict=False))
            is_beside = own != other and (own.file, own.function) == (other.file, other.function)
            if is_beside and is_nested and own.op != "=" and term.value * use.term.value > 0:
                doubt = Found(1).doubted("the sum of two lines")
                kept[index] = Use(
                    replace(term, value=term.value + use.term.value, sources=(*term.sources, doubt)), other
                )
                break
        else:
            kept.append(use)
    return kept


@dataclass(frozen=True)
class Vertical:
    program: Program
    tick_s: float
    mass: Found | None = None  # Of a rigid body.
    pull: Found | None = None  # The engine's gravity, where it acts on the body by itself.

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

    @cached_property
    def _totals(self) -> list[str]:
        written = {each.target.text for each in self.program.statements if each.op in ("+=", "-=")}
        return sorted(self._vertical_scalars & written)[:5]

    def _vertical(self, statement: Statement) -> list[Term]:
        """What a statement gives to the vertical speed."""
        target = statement.target
        if statement.op not in ("=", "+=", "-=") or not statement.function or mentions([target.path], NOT_VELOCITY):
            return []
        is_scalar = (
            target.text == "y" and mentions([target.path], f"{_VELOCITY}|grav")
        ) or target.text in self._vertical_scalars
        if not (is_scalar or mentions([target.text], _VELOCITY)):
            return []
        own = (target.variable.text, f".{target.variable.text}")
        # Other vertical speeds are read where they are written, so here they count as unknown.
        terms = self.program.terms(statement.value, statement, (*own, *self._totals))
        if statement.value.text.lower() in ("move_toward", "movetoward", "movetowards"):
            terms = self.program.terms(statement.value.args[-1], statement, own)
        terms = negated(terms) if statement.op == "-=" else terms
        return [
            term
            for term in terms
            if term.value and not term.is_free and (term.axis == "y" or (is_scalar and not term.axis))
        ]

    @cached_property
    def _vertical_uses(self) -> list[Use]:
        return [Use(term, each) for each in self.program.statements for term in self._vertical(each)]

    def _forces(self) -> Iterator[tuple[Use, bool]]:
        """A rigid body's vertical forces for each unit of its mass, and whether each acts over time."""
        for statement in self.program.statements if self.mass else ():
            call = statement.value
            if self.mass and statement.op == "call" and call.text in ("AddForce", "AddRelativeForce") and call.args[1:]:
                mode = call.args[-1].text if "ForceMode" in call.args[-1].path else "Force"
                force = call.args[2] if len(call.args) > 3 else call.args[1]
                for term in self.program.terms(force, statement):
                    if term.value and not term.is_free and (term.axis == "y" or len(call.args) > 3):
                        term = replace(term, value=term.value * self.tick_s**term.dt, dt=0) if term.dt else term
                        if mode in ("Force", "Impulse"):
                            term = term.times(Term(self.mass.value, sources=(self.mass,)), -1)
                        yield Use(term, statement), mode in ("Force", "Acceleration")

    def _pulls(self) -> list[Use]:
        """Everything that may be gravity, in metres a second each second."""
        uses = [use for use in self._vertical_uses if use.term.dt == 1]
        uses += (use for use, is_lasting in self._forces() if is_lasting and use.term.value < 0)
        rate = Found(1 / self.tick_s, remark="tick rate").doubted("this gravity changes with the tick rate")
        return uses or [
            Use(term.times(Term(rate.value, sources=(rate,))), statement)
            for term, statement in self._vertical_uses
            if statement.op != "=" and not term.dt and mentions(term.names, "grav") and not mentions(term.names, _JUMP)
        ]

    def gravity(self) -> Values:
        rising: list[Use] = []
        falling: list[Use] = []
        for use in self._pulls():
            is_held = any(_PRESS.search(test) for test in use.tests if not test.startswith("else:"))
            if is_held or mentions(use.context, f"{SPECIAL}|low|cut|apex|hang|slope|crouch|stick|slam|pound"):
                continue
            is_falling = any((_RISING if test.startswith("else:") else _FALLING).search(test) for test in use.tests)
            (falling if is_falling else rising).append(use)
        if any(not mentions(use.term.names, "fall|down") for use in rising):
            falling += (use for use in rising if mentions(use.term.names, "fall|down"))
            rising = [use for use in rising if use not in falling]
        gravity = choose(_together(rising), why="the script has more than one gravity")
        fall = choose(falling, why="the script has more than one")
        is_added = all(
            use.statement != other.statement and other.statement.when[: len(use.statement.when)] == use.statement.when
            for use in rising
            for other in falling
        )
        if self.pull and gravity:
            gravity = gravity.giving(gravity.value + self.pull.value).doubted("added to the engine's gravity")
        gravity = gravity or self.pull
        if not gravity or not gravity.value:
            return {"gravity": fall.doubted("it acts only while falling")} if fall else {}
        if not fall:
            return {"gravity": gravity}
        ratio = fall.giving(fall.value / gravity.value + is_added, gravity)
        is_sure = not rising or not (is_added or self.pull)
        return {"gravity": gravity, "fall_gravity_multiplier": ratio if is_sure else ratio.doubted("added to gravity")}

    def _scaled_next(self, use: Use) -> Use:
        """The same block may go on to scale what it has just set."""
        term, own = use
        block = (own.file, own.function, own.when, own.target)
        for each in self.program.statements:
            if each.op == "*=" and each.line > own.line and (each.file, each.function, each.when, each.target) == block:
                term = term.times(self.program.terms(each.value, each)[0]).times(
                    Term(sources=(Found(1).doubted("a later line scales it"),))
                )
        return Use(term, own)

    def jump(self) -> Values:
        step = Term(self.tick_s, sources=(Found(self.tick_s).doubted("taken as a force for one step"),))
        pushes = [
            Use(use.term.times(step), use.statement) if is_lasting else use
            for use, is_lasting in self._forces()
            if use.term.value > 0
        ]
        uses = []
        for use in (*self._vertical_uses, *pushes):
            term, context = use.term, use.context
            calls = [test for call in self.program.callers(use.statement.function) for test in call.when]
            is_jump = mentions([*context, *calls], _JUMP) or any("just_pressed" in each for each in context)
            is_other = mentions([*term.names, use.statement.function], _OTHER_JUMP) or mentions(
                context, f"{SPECIAL}|release"
            )
            # Gravity by itself, or a little speed downwards, holds a body to the floor.
            is_hold = all(mentions([name], "grav|stick|terminal|fall") for name in term.names) and (
                bool(term.sources) or term.value <= 1
            )
            if term.dt == 0 and is_jump and not is_other and not (is_hold and not mentions(term.names, _JUMP)):
                uses.append(self._scaled_next(use))
        uses = [use for use in uses if mentions(use.term.names, _JUMP)] or uses
        uses.sort(key=lambda use: mentions(use.context, "sprint|run"))
        found = choose(_together(uses), why="the script has more than one jump")
        return {"jump_velocity": unless_switched_off(found, uses, self.program, _JUMP)} if found else {}

    def _on_the_way(self, found: Found) -> Found:
        """The vertical speed may be multiplied again before it moves the body, as in `Move(move * speed)`."""
        factors = [
            abs(term.value) * self.tick_s ** (term.dt - power)
            for (term, _), power in moves(self.program)
            if term.is_running and term.axis == "y"
        ]
        if not factors or any(math.isclose(factor, 1) for factor in factors):
            return found
        return found.giving(found.value * factors[0]).doubted("the script scales it again when it moves the body")

    def values(self) -> Values:
        values = self.gravity() | self.jump()
        return values | {key: self._on_the_way(values[key]) for key in ("gravity", "jump_velocity") if key in values}
