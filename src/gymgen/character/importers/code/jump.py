"""Picks out the ordinary jump from the changes that a character's scripts make to its vertical speed.

It takes those changes, and gives the uses that are the jump from the ground. An impulse is a jump if a name or a
condition near it says so, and is ordinary if none of them names another kind, such as a wall jump. The same search
shows three abilities: a jump in the air, one that rises further while its button is held, and a launch that is no jump.

A *use* is a number that the code works out, together with the statement that it reaches. Its *term* holds the number.
"""

import math
import re

from gymgen.character.importers.code.evaluator import Evaluator
from gymgen.character.importers.code.footing import needs_the_floor
from gymgen.character.importers.code.gravity import waits_for_jump_timer
from gymgen.character.importers.code.statements import Statement, true_conditions
from gymgen.character.importers.code.terms import Term
from gymgen.character.importers.code.uses import NumberUse
from gymgen.character.importers.code.vertical_changes import JUMP_WORDS, VerticalChanges
from gymgen.character.importers.naming import SPECIAL_MOVES
from gymgen.character.importers.words import mentions

# An upward impulse over this counts as a launch. Lower reports small nudges as abilities, and higher misses weak pads.
LEAST_LAUNCH_MPS = 2
# A literal impulse up to this only holds the body on the floor. Lower takes that for the jump; higher loses a hop.
MOST_GROUNDING_MPS = 1

_GROUNDING_WORDS = "grav|stick|terminal|fall"
_OTHER_JUMP_WORDS = (
    f"{SPECIAL_MOVES}|double|second|extra|air|min$|cut|low|short|bounce|spring|pad$|stomp|super|long$|high$|crouch"
)
_OTHER_STATE_WORDS = f"{SPECIAL_MOVES}|release|crouch|duck"
_NOT_AIR_JUMP_WORDS = f"{SPECIAL_MOVES}|release|cancel|cut|min$|bounce|spring|pad$|stomp"
_EXPLAINED_IMPULSE_WORDS = f"{SPECIAL_MOVES}|{_GROUNDING_WORDS}|step|stair|snap|double|air"
# Each of these three matches the source text of a condition.
_BUTTON_IS_HELD = re.compile(r"is_action_pressed|Get(Key|Button)\s*\(|IsPressed|held|holding|want", re.IGNORECASE)
_COMPARES_A_TIMER = re.compile(r"(time|duration|counter)\w*\s*[<>]|[<>]=?\s*\w*(time|duration)", re.IGNORECASE)
_IS_ANOTHER_TIMER = re.compile(r"coyote|buffer|grace|cool|timeout|ground|floor", re.IGNORECASE)


def _is_about_jumping(use: NumberUse, evaluator: Evaluator) -> bool:
    """Returns whether a use is named for a jump, is in code that is, or follows the press of a button."""
    statement = use.statement
    calls = evaluator.index.calls_to(statement.function)
    callers_conditions = [condition for call in calls for condition in call.conditions]
    texts = [*use.context, *callers_conditions, statement.class_name, statement.file.stem]
    return mentions(texts, JUMP_WORDS) or any("just_pressed" in text for text in use.context)


def _is_another_kind_of_jump(use: NumberUse) -> bool:
    """Returns whether an impulse is a double jump, a bounce, the cut when the button is let go, or the like."""
    own_names = [*use.term.names, use.statement.function, use.statement.file.stem]
    return mentions(own_names, _OTHER_JUMP_WORDS) or mentions(use.context, _OTHER_STATE_WORDS)


def _only_grounds_the_body(term: Term) -> bool:
    """Returns whether an impulse is gravity by itself or a small literal, either of which keeps a body on the floor."""
    if not term.sources:
        return term.value <= MOST_GROUNDING_MPS
    return all(mentions(name, _GROUNDING_WORDS) for name in term.names) and not mentions(term.names, JUMP_WORDS)


def _net_of_grounding_speed(use: NumberUse, impulses: list[NumberUse]) -> NumberUse:
    """Returns a jump made with `+=`, less the small downward speed that the script keeps while on the floor."""
    term, jump = use
    if jump.kind != "+=":
        return use
    for grounding, write in impulses:
        is_set_on_floor = (
            write.kind == "=" and write.target == jump.target and mentions(write.conditions, "ground|floor")
        )
        if is_set_on_floor and -term.value < grounding.value < 0:
            why = f"the jump is added to the {grounding.value:g} that holds it to the floor"
            return NumberUse(term.adjusted(term.value + grounding.value, why), jump)
    return use


def ordinary_jumps(impulses: list[NumberUse], evaluator: Evaluator) -> list[NumberUse]:
    """Returns the impulses that may be the jump from the ground, with any that need a run or a sprint last.

    If some have a number that is named for a jump, only those are returned.
    """
    jumps = [
        _net_of_grounding_speed(use, impulses)
        for use in impulses
        if _is_about_jumping(use, evaluator)
        if not (_is_another_kind_of_jump(use) or _only_grounds_the_body(use.term))
    ]
    named = [use for use in jumps if mentions(use.term.names, JUMP_WORDS)]
    return sorted(named or jumps, key=lambda use: mentions(use.context, "sprint|run"))


def _repeats_while_held(use: NumberUse) -> bool:
    """Returns whether a use pushes upward for as long as a button is held and a timer runs."""
    clauses = [clause for each in true_conditions(use.conditions) for clause in re.split(r"&&|\band\b", each)]
    is_timed = any(_COMPARES_A_TIMER.search(clause) and not _IS_ANOTHER_TIMER.search(clause) for clause in clauses)
    return use.term.value > 0 and is_timed and any(map(_BUTTON_IS_HELD.search, clauses))


def find_held_jump(changes: VerticalChanges, evaluator: Evaluator) -> NumberUse | None:
    """Returns the first use by which holding the button keeps the body going up, or None.

    That is either gravity that waits for a jump's timer, or a jump that is given again on each tick.
    """
    for use in changes.accelerations:
        if waits_for_jump_timer(use):
            return use
    for use in changes.impulses + changes.accelerations:
        if _repeats_while_held(use) and _is_about_jumping(use, evaluator):
            return use
    return None


def _only_sets_a_setting(write: Statement, evaluator: Evaluator) -> bool:
    """Returns whether a line seems to work a jump's speed out or hand it over, as `hop.lift = jump_speed` does."""
    is_anothers = not write.target.is_own and not mentions(write.target.path, "vel|motion|vertical|y$")
    return is_anothers or mentions(write.target.text, JUMP_WORDS) or evaluator.index.runs_at_startup(write)


def find_air_jump(impulses: list[NumberUse], evaluator: Evaluator) -> NumberUse | None:
    """Returns the first jump that is not seen to need the floor, whatever allows it in the air, or None."""
    jumps = [
        use
        for use in impulses
        if _is_about_jumping(use, evaluator) and not _only_grounds_the_body(use.term)
        if not (mentions(use.context, _NOT_AIR_JUMP_WORDS) or _repeats_while_held(use))
    ]
    jumps = [use for use in jumps if not _only_sets_a_setting(use.statement, evaluator)] or jumps
    targets = {use.statement.target.variable.text for use in jumps} - {""}
    for use in jumps:
        other_targets = targets - {use.statement.target.variable.text}
        passes_one_on = any(part.text in other_targets for part in use.statement.value.walk())
        if not passes_one_on and not needs_the_floor(use.statement, evaluator.index, use.term.conditions):
            return use
    return None


def find_unexplained_launch(impulses: list[NumberUse], jumps: list[NumberUse]) -> NumberUse | None:
    """Returns the first upward impulse that is not one of `jumps` and belongs to no ability with a name, or None.

    One that is named for a jump, as a `super_jump` is, counts only if it is stronger than they are.
    """
    jump_statements = {use.statement for use in jumps}
    strongest_jump_mps = max((abs(use.term.value) for use in jumps), default=math.inf)
    for use in impulses:
        texts = [*use.context, use.statement.file.stem, use.statement.target.text]
        least_mps = strongest_jump_mps if mentions(texts, JUMP_WORDS) else LEAST_LAUNCH_MPS
        is_launch = use.term.value > least_mps and use.statement not in jump_statements
        if is_launch and not mentions(texts, _EXPLAINED_IMPULSE_WORDS):
            return use
    return None
