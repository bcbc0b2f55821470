"""Reads how a character rises and falls, from what its scripts do to its vertical speed.

It takes the scripts and the body's physics. It gives `gravity`, `fall_gravity_multiplier`, `jump_velocity`,
`jump_hold_time` and `integrator`, as far as the code shows them.

`vertical_changes` lists each change to the vertical speed, and `gravity` and `jump` pick theirs from that list. This
module joins the results and asks whether the jump really is their plain parabola. If a held button or a change of
gravity at the top bends it, they become guesses. If not, the order of the lines may also give the integrator.

A *use* is a number that the code works out, together with the statement that it reaches. Its *term* holds the number.
"""

import math
import re
from dataclasses import dataclass
from functools import cached_property

from gymgen.character.importers.code.body_motion import BodyMotion, body_motions
from gymgen.character.importers.code.evaluator import Evaluator
from gymgen.character.importers.code.gravity import gravity_values, waits_for_jump_timer
from gymgen.character.importers.code.interference import doubt_about_arc
from gymgen.character.importers.code.jump import find_air_jump, find_held_jump, find_unexplained_launch, ordinary_jumps
from gymgen.character.importers.code.statements import Statement
from gymgen.character.importers.code.timers import jump_hold_time
from gymgen.character.importers.code.uses import NumberUse, best_value, guess_if_switched_off
from gymgen.character.importers.code.vertical_changes import (
    JUMP_WORDS,
    VerticalChanges,
    summed_where_stacked,
    vertical_changes,
)
from gymgen.character.importers.naming import SPECIAL_MOVES
from gymgen.character.importers.values import FoundValue, Values, mark_guesses
from gymgen.character.importers.words import mentions

ARC_KEYS = ("gravity", "jump_velocity")  # The two values that fix the parabola of a jump.
_FIXED_TICK_FUNCTION = re.compile("_physics_?process|fixedupdate", re.IGNORECASE)
_MOVE_CALLS = ("move_and_slide", "MoveAndSlide", "Move")


def _acts_near_the_top(acceleration: NumberUse) -> bool:
    """Returns whether an acceleration is for the top of a jump. One worked out from a `time_to_apex` is not."""
    return mentions(acceleration.context, "apex|hang$|peak") and not mentions(acceleration.term.names, "time")


def _integrator_by_order(jump: Statement, gravities: list[NumberUse], statements: list[Statement]) -> str | None:
    """Returns "gravity-first" if gravity slows a jump before its first move, and "move-first" if it does not.

    Returns None unless one function has the jump and all the gravity, and moves the body after them.
    """
    function = [statement for statement in statements if statement.function_key == jump.function_key]
    move = next((statement for statement in function if statement.value.text in _MOVE_CALLS), None)
    if move is None or not gravities or jump.line >= move.line:
        return None
    if not all(use.statement in function and use.statement.line < move.line for use in gravities):
        return None
    # On the tick of a jump the body is still on the floor, so gravity that tests for the floor does not act yet.
    acts_at_once = [
        use.statement.line > jump.line and not mentions(use.conditions, "floor|ground") for use in gravities
    ]
    if all(acts_at_once):
        return "gravity-first"
    return None if any(acts_at_once) else "move-first"


@dataclass(frozen=True)
class VerticalMovement:
    """What one character's scripts show of its jump and its fall. Each part is worked out when it is first needed."""

    evaluator: Evaluator
    tick_s: float  # The length of one physics tick.
    mass: FoundValue | None = None  # Of a rigid body, in kilograms. None for any other body.
    engine_gravity: FoundValue | None = None  # In metres a second each second, if the engine itself pulls the body.

    @cached_property
    def motions(self) -> list[BodyMotion]:
        """Every term that the scripts move the body by, along any axis."""
        return body_motions(self.evaluator)

    @cached_property
    def held_jump(self) -> NumberUse | None:
        """The use by which holding the button keeps the body going up, if there is one."""
        return find_held_jump(self._changes, self.evaluator)

    @cached_property
    def air_jump(self) -> NumberUse | None:
        """A jump that is not seen to need the floor, if there is one."""
        return find_air_jump(self._changes.impulses, self.evaluator)

    @cached_property
    def unexplained_launch(self) -> NumberUse | None:
        """An upward impulse that is no jump and belongs to no ability with a name, if there is one."""
        return find_unexplained_launch(self._changes.impulses, self._jumps)

    @cached_property
    def _changes(self) -> VerticalChanges:
        """Every known acceleration and impulse that the scripts give to the vertical speed."""
        return vertical_changes(self.evaluator, tick_s=self.tick_s, mass=self.mass)

    @cached_property
    def _jumps(self) -> list[NumberUse]:
        """The impulses that may be the ordinary jump from the ground."""
        return ordinary_jumps(self._changes.impulses, self.evaluator)

    @cached_property
    def _own_speed_motions(self) -> list[BodyMotion]:
        """The motions that pass on a vertical speed which the scripts add up for themselves, tick by tick."""
        return [motion for motion in self.motions if motion.use.term.accumulates and motion.use.term.is_vertical]

    def values(self) -> Values:
        """Returns the values of the jump and the fall that were found, by a profile's keys."""
        values = self._gravity() | self._jump_velocity()
        for key in ARC_KEYS:
            if key in values:
                values[key] = self._with_final_scaling(values[key])
        if doubt := doubt_about_arc(self._changes.accelerations + self._changes.impulses, self.evaluator):
            values = mark_guesses(values, values.keys(), doubt)

        if hold_time := self._hold_time():
            return values | {"jump_hold_time": hold_time.as_guess("gravity waits for it")}
        if self.held_jump:
            return mark_guesses(values, ARC_KEYS, "holding the button changes the jump")
        if any(map(_acts_near_the_top, self._changes.accelerations)):
            return mark_guesses(values, ARC_KEYS, "gravity changes near the top of a jump")
        if integrator := self._integrator():
            values["integrator"] = integrator
        return values

    def _gravity(self) -> Values:
        """Returns gravity's values. A script that sets the vertical speed on every tick wipes out the engine's."""
        accelerations = self._changes.accelerations
        do_both_act = self.engine_gravity is not None and all(
            motion.use.statement.conditions for motion in self._own_speed_motions
        )
        return gravity_values(accelerations, self.engine_gravity, do_both_act=do_both_act)

    def _jump_velocity(self) -> Values:
        """Returns `jump_velocity` under its key, or nothing if no jump was found."""
        found = best_value(summed_where_stacked(self._jumps), if_they_differ="the script has more than one jump")
        if found is None:
            return {}
        return {"jump_velocity": guess_if_switched_off(found, self._jumps, self.evaluator, JUMP_WORDS)}

    def _with_final_scaling(self, found: FoundValue) -> FoundValue:
        """Returns a value times any factor that the vertical speed gets as it moves the body: `Move(way * speed)`."""
        factors = [abs(motion.use.term.value) * self.tick_s**motion.excess_power for motion in self._own_speed_motions]
        if not factors or any(math.isclose(factor, 1) for factor in factors):
            return found
        return found.scaled(factors[0]).as_guess("the script scales it again when it moves the body")

    def _hold_time(self) -> FoundValue | None:
        """Returns how long gravity waits after a jump, if it waits for a timer whose length is known."""
        held = self.held_jump
        if held and held in self._changes.accelerations and waits_for_jump_timer(held):
            return jump_hold_time(self.evaluator, held.conditions)
        return None

    def _integrator(self) -> FoundValue | None:
        """Returns whether gravity or the move comes first in a tick, if the jump is made on a fixed tick."""
        if not self._jumps:
            return None
        jump = self._jumps[0].statement
        if not _FIXED_TICK_FUNCTION.fullmatch(jump.function):
            return None
        gravities = [use for use in self._changes.accelerations if not mentions(use.context, SPECIAL_MOVES)]
        if self.engine_gravity and not gravities:
            return FoundValue(0, jump.file, jump.line, "derived", "the physics engine's", word="gravity-first")
        if order := _integrator_by_order(jump, gravities, self.evaluator.index.statements):
            return FoundValue(0, jump.file, jump.line, "derived", "the order of its lines", word=order)
        return None
