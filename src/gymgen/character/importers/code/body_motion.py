"""Lists the numbers that finally move a character's body.

It takes the character's scripts, and looks for the statements that hand motion to the engine: a call such as `Move`,
or an assignment to the body's velocity. It gives each term of what they hand over.

A *term* is one product that an expression can be worth, such as `speed * delta` times an unknown direction.
"""

from typing import NamedTuple

from gymgen.character.importers.code.evaluator import Evaluator
from gymgen.character.importers.code.statements import Statement
from gymgen.character.importers.code.terms import Term
from gymgen.character.importers.code.uses import NumberUse
from gymgen.character.importers.words import mentions

# A variable with one of these words is not the body's velocity, though it may be called a velocity.
NOT_BODY_VELOCITY = (
    "pos|rot|scale|euler|angl|angular|cent|offset|cam|look|origin|mouse|pitch|size|bob|anim|recoil|input|bullet|proj"
)
# Unity's functions that move a body, each with the power of the timestep that it expects on a speed.
_MOVE_FUNCTIONS = {"Move": 1, "MovePosition": 1, "SimpleMove": 0}


class BodyMotion(NamedTuple):
    """One term that is handed to the engine to move the body."""

    use: NumberUse
    expected_power: int  # Of the timestep: 1 where the engine takes a distance, and 0 where it takes a velocity.

    @property
    def excess_power(self) -> int:
        """How many more timesteps the term has than the engine expects. Unless it is 0, the tick rate matters."""
        return self.use.term.timestep_power - self.expected_power


def _writes_body_velocity(statement: Statement, evaluator: Evaluator) -> bool:
    """Returns whether a statement sets the body's velocity, other than its y alone.

    That includes a velocity that a function is passed to fill in, as the Kinematic Character Controller does it.
    """
    if statement.kind != "=" or statement.target.text == "y" or mentions(statement.target.path, NOT_BODY_VELOCITY):
        return False
    name = statement.target.variable.text
    is_passed_in = name in evaluator.index.parameters_at(statement) and mentions(name, "velocity|motion")
    return is_passed_in or name.lower().replace("_", "") in ("velocity", "linearvelocity")


def _subtracts_present_velocity(terms: list[Term]) -> bool:
    """Returns whether terms have the form `wanted - velocity`. As a change of velocity, that sets the speed."""
    return any(term.has_unknown and term.value < 0 and not term.sources for term in terms)


def _motions_in(statement: Statement, evaluator: Evaluator) -> list[BodyMotion]:
    """Returns the terms that one statement moves the body by. Most statements have none."""

    def motions(terms: list[Term], expected_power: int) -> list[BodyMotion]:
        return [BodyMotion(NumberUse(term, statement), expected_power) for term in terms]

    if _writes_body_velocity(statement, evaluator):
        return motions(evaluator.terms(statement.value, statement), 0)
    call = statement.value
    if statement.kind != "call" or not call.arguments or call.receiver.kind == "other":
        return []
    if call.text in _MOVE_FUNCTIONS:
        return motions(evaluator.terms(call.arguments[0], statement), _MOVE_FUNCTIONS[call.text])
    if call.text == "AddForce" and call.arguments[-1].text == "VelocityChange":
        terms = evaluator.terms(call.arguments[0], statement)
        if _subtracts_present_velocity(terms):
            return motions(terms, 0)
    return []


def body_motions(evaluator: Evaluator) -> list[BodyMotion]:
    """Returns every term that moves the body, in the order of the source."""
    return [motion for statement in evaluator.index.statements for motion in _motions_in(statement, evaluator)]
