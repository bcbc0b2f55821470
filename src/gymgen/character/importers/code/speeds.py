"""Reads the speed of each gait from what moves a character's body along the ground.

It takes the terms that move the body, and gives `walk_speed`, `run_speed`, `sprint_speed` and `crouch_speed`. A speed
is a named number times an unknown direction. Each is filed under the gait that its names or its conditions mention,
and the most ordinary use of each gait gives its value.

A *use* is a number that the code works out, together with the statement that it reaches. Its *term* holds the number.
"""

import re

from gymgen.character.importers.code.body_motion import BodyMotion
from gymgen.character.importers.code.evaluator import Evaluator
from gymgen.character.importers.code.interference import doubt_about_speeds
from gymgen.character.importers.code.terms import Term
from gymgen.character.importers.code.uses import NumberUse, best_value, guess_if_switched_off
from gymgen.character.importers.naming import NO_GAIT, SPECIAL_MOVES, gait_of, speed_values
from gymgen.character.importers.values import FoundValue, Values
from gymgen.character.importers.words import mentions

# The longest move with no timestep in it that is taken as one tick's distance. Lower loses such speeds. Higher takes
# a speed whose timestep was applied out of sight for a distance, and reports it many times too fast.
LONGEST_MOVE_PER_TICK_M = 0.5

_NOT_TOP_SPEED_WORDS = (
    "accel|decel|deaccel|fric|damp|drag|air|back|strafe|side|sens|grav|jump|force|turn|rot|aim|fall|terminal"
)
_NOT_WALKING_WORDS = f"{SPECIAL_MOVES}|push|throw|kick|launch|shoot|attack"
_FACTOR_WORDS = "mult|modif|factor|ratio|scale|boost"
# Each of these three matches the source text of a condition.
_ON_GROUND = r"[\w.]*(on_?floor|ground(ed)?)(\(\))?"
_IN_AIR = re.compile(rf"(else:\(?|\(?(!|not )\s*){_ON_GROUND}\)?", re.IGNORECASE)
_BUTTON_IS_LET_GO = re.compile(r"released|Get(Key|Button)Up|canceled", re.IGNORECASE)


def _is_ground_speed(motion: BodyMotion) -> bool:
    """Returns whether a motion is a named speed in a direction that the player chooses, in ordinary movement."""
    term = motion.use.term
    if not (term.has_unknown and term.sources and term.value) or term.is_vertical or abs(motion.excess_power) > 1:
        return False
    if mentions(term.names, _NOT_TOP_SPEED_WORDS) or mentions(motion.use.context, _NOT_WALKING_WORDS):
        return False
    if motion.excess_power < 0:
        return abs(term.value) <= LONGEST_MOVE_PER_TICK_M and mentions(term.names, "speed")
    return True


def _gait(use: NumberUse) -> str | None:
    """Returns the gait that a use's names or conditions mention. A crouched sprint is no gait, and gives None."""
    if {gait_of(name) for name in use.term.names} >= {"crouch", "sprint"}:
        return None
    # Letting go of the sprint key leads to another gait than the sprint.
    states = [state for state in use.required_states if not _BUTTON_IS_LET_GO.search(state)]
    if gait := gait_of(*reversed(use.term.names), *states):
        return gait
    # A plain `speed` in a sprinting state is the sprint. A `RunState` or a `walk()` may serve every gait.
    tested_gaits = {gait_of(condition) for condition in use.conditions}
    gaits_of_place = {gait_of(text) for text in (*use.context, use.statement.class_name)} - tested_gaits
    return next((gait for gait in ("crouch", "sprint") if gait in gaits_of_place), NO_GAIT)


def _per_second(motion: BodyMotion, tick_s: float) -> NumberUse:
    """Returns a motion as a speed. One with a timestep too many or too few is a guess, true at this tick rate alone."""
    if not motion.excess_power:
        return motion.use
    source = FoundValue(tick_s, remark="delta").as_guess("this speed changes with the tick rate")
    tick = Term(tick_s, timestep_power=-1, sources=(source,))
    return motion.use._replace(term=motion.use.term.times(tick, motion.excess_power))


def _plus_earlier_move(use: NumberUse, slower_uses: list[NumberUse]) -> NumberUse:
    """Returns a speed with a slower one added, where both are calls to `Move` that run in the same frame."""
    move = use.statement
    for term, earlier in slower_uses:
        are_both_calls = move.kind == earlier.kind == "call" and move.function == earlier.function
        is_nested = move.is_within_block_of(earlier) and move.conditions != earlier.conditions
        if are_both_calls and is_nested and not term.conditions:
            total_mps = abs(use.term.value) + abs(term.value)
            return NumberUse(use.term.adjusted(total_mps, "both of these move it", remark=" x ".join(term.names)), move)
    return use


def _uses_by_gait(motions: list[BodyMotion], tick_s: float) -> dict[str, list[NumberUse]]:
    """Returns the ground speeds among the motions, in metres a second, under their gaits."""
    by_gait: dict[str, list[NumberUse]] = {}
    for motion in filter(_is_ground_speed, motions):
        gait = _gait(motion.use)
        if gait is None:
            continue
        use = _per_second(motion, tick_s)
        if gait in ("run", "sprint"):
            use = _plus_earlier_move(use, by_gait.get(NO_GAIT, []) + by_gait.get("walk", []))
        by_gait.setdefault(gait, []).append(use)
    return by_gait


def _is_only_a_first_value(use: NumberUse, evaluator: Evaluator) -> bool:
    """Returns whether a speed is just what a variable such as `current_speed` holds before a gait is chosen."""
    for source in use.term.sources:
        lines_written = [(write.file, write.line) for write in evaluator.index.writes_in_play(source.remark)]
        if not lines_written or (source.file, source.line) in lines_written:
            return False
    return not use.term.conditions


def _speed_of_gait(uses: list[NumberUse]) -> FoundValue | None:
    """Returns the speed that one gait's uses give. Those in the air count only if there are no others."""
    on_ground = [use for use in uses if not any(map(_IN_AIR.fullmatch, use.conditions))] or uses
    found = best_value(on_ground, if_they_differ="the script has more than one such speed")
    if found and all(mentions(name, _FACTOR_WORDS) for use in on_ground for name in use.term.names):
        return found.as_guess("this may be a factor on a speed that was not found")
    return found


def ground_speeds(motions: list[BodyMotion], evaluator: Evaluator, tick_s: float) -> Values:
    """Returns the speed of each gait that the motions show, by a profile's keys."""
    by_gait = _uses_by_gait(motions, tick_s)
    if "walk" in by_gait and all(_is_only_a_first_value(use, evaluator) for use in by_gait.get(NO_GAIT, [])):
        by_gait.pop(NO_GAIT, None)
    speeds = {}
    for gait, uses in by_gait.items():
        if found := _speed_of_gait(uses):
            if doubt := doubt_about_speeds(uses, evaluator):
                found = found.as_guess(doubt)
            speeds[gait] = found if gait == NO_GAIT else guess_if_switched_off(found, uses, evaluator, gait)
    return speed_values(speeds)
