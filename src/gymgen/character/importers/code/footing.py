"""Says whether a statement can run only while the body is on the floor.

It takes a statement, and reads the text of the conditions that lead to it: its own, those of the early returns above
it, and those of its callers. A flag such as `can_jump` is not followed, so the answer errs toward the air.
"""

import re
from collections.abc import Iterator, Sequence

from gymgen.character.importers.code.script_index import ScriptIndex
from gymgen.character.importers.code.statements import ELSE, Statement
from gymgen.character.importers.words import mentions

# How many callers up a test for the floor is looked for. Fewer reports air jumps that are not there; more is slow.
MOST_CALLERS = 3
# A longer condition is not read. Lower misses a wordy test for the floor, and higher could overflow the stack.
LONGEST_CONDITION_CHARS = 400

_GRACE_WORDS = "coyote|grace"  # A jump just after an edge counts as one from the floor.
_FLOOR_WORDS = "floor|ground|(ray|sphere|box|capsule)cast"
_AIR_WORDS = "air|midair|falling"
_COUNTER_WORDS = "jumps$|count$"
# Each of these matches the source text of a condition.
_OR = re.compile(r"\|\|?|\bor\b")
_AND = re.compile(r"&&?|\band\b")
_NEGATION = re.compile(r"^(?:!|not\b)|==\s*false$|!=(?!\s*null)")


def _split(condition: str, operator: re.Pattern[str]) -> list[str]:
    """Returns the parts of a condition between those of an operator's matches that are outside all brackets."""
    parts = [""]
    for piece in operator.split(condition):
        is_open = parts[-1].count("(") > parts[-1].count(")")
        if is_open:
            parts[-1] += f" {operator.findall(condition)[0]} {piece}"
        else:
            parts.append(piece)
    return parts[1:]


def _shows_the_floor(condition: str, *, holds: bool) -> bool:
    """Returns whether the body must be on the floor when a condition holds, or else when it fails."""
    condition = condition.strip()
    if len(condition) > LONGEST_CONDITION_CHARS:
        return False
    if condition.startswith(ELSE):
        return _shows_the_floor(condition.removeprefix(ELSE), holds=not holds)
    for operator, is_any_enough in ((_OR, not holds), (_AND, holds)):
        parts = _split(condition, operator)
        if len(parts) > 1:
            answers = [_shows_the_floor(part, holds=holds) for part in parts]
            return any(answers) if is_any_enough else all(answers)
    if condition.startswith("(") and condition.endswith(")"):
        return _shows_the_floor(condition[1:-1], holds=holds)
    if _NEGATION.match(condition) or ("(" not in condition and _NEGATION.search(condition)):
        return _shows_the_floor(_NEGATION.sub(" ", condition, count=1), holds=not holds)
    if mentions(condition, _GRACE_WORDS):
        return True
    return mentions(condition, _FLOOR_WORDS if holds else _AIR_WORDS) and not mentions(condition, _COUNTER_WORDS)


def _passed_guards(statement: Statement, index: ScriptIndex) -> Iterator[str]:
    """Yields the failure of each condition under which the function would have returned before a statement."""
    for earlier in index.statements:
        if earlier.kind == "return" and earlier.function_key == statement.function_key and earlier.conditions:
            *outer, guard = earlier.conditions
            if earlier.line < statement.line and list(statement.conditions[: len(outer)]) == outer:
                yield ELSE + guard


def needs_the_floor(
    statement: Statement, index: ScriptIndex, conditions: Sequence[str] = (), *, callers_left: int = MOST_CALLERS
) -> bool:
    """Returns whether a statement is seen to run only on the floor. `conditions` are any that hold beside its own."""
    known = (*conditions, *statement.conditions, *_passed_guards(statement, index))
    if any(_shows_the_floor(condition, holds=True) for condition in known):
        return True
    calls = [call for call in index.calls_to(statement.function) if call.function_key != statement.function_key]
    if not calls or not callers_left:
        return False
    return all(needs_the_floor(call, index, callers_left=callers_left - 1) for call in calls)
