"""Every place where a controller changes its vertical speed: at once, or over time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from gymgen.character.importers.code.forms import Expr, Statement
from gymgen.character.importers.code.program import Program
from gymgen.character.importers.code.terms import Term, negated
from gymgen.character.importers.code.uses import NOT_VELOCITY, Use
from gymgen.character.importers.values import Found, mentions

_VELOCITY = "vel|move|motion|dir|speed"
JUMP_WORDS = "jump|hop$|leap"


@dataclass(frozen=True)
class VerticalUses:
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
            elif expr.op == "call" and expr.text == "FVector" and len(expr.args) == 4:
                slots.append(expr.args[3])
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

    @cached_property
    def _pulls(self) -> list[Use]:
        """Everything that may be gravity, in metres a second each second."""
        uses = [use for use in self._vertical_uses if use.term.dt == 1]
        uses += (use for use, is_lasting in self._forces() if is_lasting and use.term.value < 0)
        rate = Found(1 / self.tick_s, remark="tick rate").doubted("this gravity changes with the tick rate")
        return uses or [
            Use(term.times(Term(rate.value, sources=(rate,))), statement)
            for term, statement in self._vertical_uses
            if statement.op != "="
            and not term.dt
            and mentions(term.names, "grav")
            and not mentions(term.names, JUMP_WORDS)
        ]

    @cached_property
    def _pushes(self) -> list[Use]:
        """Every speed that is given at once, up or down."""
        step = Term(self.tick_s, sources=(Found(self.tick_s).doubted("taken as a force for one step"),))
        forces = [
            Use(use.term.times(step), use.statement) if is_lasting else use
            for use, is_lasting in self._forces()
            if use.term.value > 0
        ]
        return [use for use in (*self._vertical_uses, *forces) if use.term.dt == 0]
