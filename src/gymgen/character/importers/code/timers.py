"""Reads two durations from the timers that count them: the coyote time, and how long a jump can be held.

It takes a character's scripts. A timer is a variable that is written in play, and its length is the first positive
constant that is assigned to it.
"""

import re
from collections.abc import Iterator, Sequence

from gymgen.character.importers.code.evaluator import Evaluator
from gymgen.character.importers.code.script_index import ScriptIndex
from gymgen.character.importers.code.statements import IDENTIFIER, Statement, true_conditions
from gymgen.character.importers.values import FoundValue
from gymgen.character.importers.words import mentions

# The longest timer that is taken for a held jump. Lower loses a floaty jump, and higher takes a count of frames.
LONGEST_JUMP_HOLD_S = 2


def _lengths(evaluator: Evaluator, timer: str) -> Iterator[FoundValue]:
    """Yields each positive constant that a timer is set to in play."""
    for write in evaluator.index.writes_in_play(timer):
        if write.kind == "=":
            terms = evaluator.terms(write.value, write, (timer,))
            yield from (term.found(write) for term in terms if term.value > 0 and term.is_constant)


def _counts_down(index: ScriptIndex, name: str) -> bool:
    """Returns whether something is subtracted from a variable in play."""
    for write in index.writes_in_play(name):
        subtractions = (part for part in write.value.walk() if part.kind == "-")
        if write.kind == "-=" or any(part.operands[0].text == name for part in subtractions):
            return True
    return False


def _reads(statement: Statement, name: str) -> bool:
    """Returns whether a name is in a statement's value or in one of its conditions."""
    is_in_value = any(part.text == name for part in statement.value.walk())
    return is_in_value or name in IDENTIFIER.findall(" ".join(statement.conditions))


def _names_behind_conditions(index: ScriptIndex, statement: Statement) -> Iterator[str]:
    """Yields each name in a statement's true conditions, and then the names that it is directly worked out from."""
    for name in IDENTIFIER.findall(" ".join(true_conditions(statement.conditions))):
        yield name
        for definition in index.statements:
            if definition.kind in ("return", "=") and definition.target.text == name:
                yield from (part.text for part in definition.value.walk() if part.kind == "name")
                if definition.kind == "return":
                    yield from IDENTIFIER.findall(" ".join(definition.conditions))


def whole_coyote_time(evaluator: Evaluator, setting: FoundValue) -> FoundValue:
    """Returns the coyote time that a player gets, from the setting that is named for it.

    If its timer is refilled for as long as another timer runs, the player gets the sum of the two, which is a guess.
    A setting that no script reads is a guess too.
    """
    index = evaluator.index
    readers = [statement for statement in index.statements if statement.function and _reads(statement, setting.remark)]
    if not readers:
        return setting.as_guess("no script was seen to use it")
    for refill in (statement for statement in readers if statement.kind == "="):
        for name in _names_behind_conditions(index, refill):
            is_another_timer = name != refill.target.text and _counts_down(index, name)
            earlier = next(_lengths(evaluator, name), None) if is_another_timer else None
            if earlier and earlier.remark != setting.remark:  # A timer that is set from the setting is its own.
                return setting.derive(setting.value + earlier.value, earlier).as_guess(f"it starts after {name} ends")
    return setting


def jump_hold_time(evaluator: Evaluator, conditions: Sequence[str]) -> FoundValue | None:
    """Returns the length of a jump's timer that the conditions name. It may be a member, as in `jump_timer.left`."""
    timers = [name for name in re.findall(r"\w+", " ".join(conditions)) if mentions(name, "jump")]
    targets = [statement.target for statement in evaluator.index.statements if statement.kind == "="]
    members = [target.text for target in targets if target.path.split(".")[0] in timers]
    lengths = (length for name in timers + members for length in _lengths(evaluator, name))
    return next((length for length in lengths if length.value <= LONGEST_JUMP_HOLD_S), None)
