"""A number at the place where a script uses it, and the choice among several such uses.

A use pairs a term with the statement that it reaches. The names and conditions around the pair show what the number
is for. Given every use that may be one setting, `best_value` gives the value that is live as the game starts, and
marks it as a guess if the others disagree.

A *term* is one product that an expression can be worth, such as `speed * delta` times an unknown direction.
"""

import math
import re
from typing import NamedTuple

from gymgen.character.importers.code.evaluator import Evaluator
from gymgen.character.importers.code.statements import Expression, Statement, true_conditions
from gymgen.character.importers.code.terms import Term
from gymgen.character.importers.naming import SPECIAL_MOVES
from gymgen.character.importers.values import FoundValue
from gymgen.character.importers.words import mentions

# A negated part of a condition: `!sliding`, `not is_dead()`, `flying == false` or `state != SWIM`.
_NEGATED_PART = re.compile(r"(!|\bnot\b)\s*[\w.]+(\([^)]*\))?|[\w.]+\s*(==\s*false|!=\s*[\w.\"]+)")
# A condition that is one bare name, other than those that are true in ordinary walking.
_FLAG = re.compile(r"(?!.*(?i:ground|floor|input|moving))[\w.]+")
_SWITCH_WORDS = "can$|enable|allow"


def _without_special_moves(condition: str) -> str:
    """Returns a condition's ordinary alternatives, if it has any: `crouching or sliding` is also plain crouching."""
    alternatives = re.split(r"\|\||\bor\b", condition)
    return " or ".join(each for each in alternatives if not mentions(each, SPECIAL_MOVES)) or condition


def _may_name_a_state(file_name: str) -> bool:
    """Returns whether a script's name may say when it acts, as `DashState` does and `DashPlayer` does not."""
    return mentions(file_name, "state$") or not mentions(file_name, "player$|character$|controller$")


class NumberUse(NamedTuple):
    """One term of a statement's value, together with that statement."""

    term: Term
    statement: Statement

    @property
    def conditions(self) -> tuple[str, ...]:
        """Every condition under which the statement runs with this term."""
        return self.term.conditions + self.statement.conditions

    @property
    def required_states(self) -> list[str]:
        """The conditions that must be true, cut down to the parts that say what the character is doing."""
        return [_without_special_moves(_NEGATED_PART.sub("", each)) for each in true_conditions(self.conditions)]

    @property
    def context(self) -> list[str]:
        """The texts that may say what this use is for: its numbers' names, its function, its states and its files."""
        files = [self.statement.file, *(source.file for source in self.term.sources if source.file)]
        file_names = [file.stem for file in files if _may_name_a_state(file.stem)]
        return [*self.term.names, self.statement.function, *self.required_states, *file_names]

    @property
    def found(self) -> FoundValue:
        """The size of the term, with its origin."""
        return self.term.found(self.statement)


def _unusualness(use: NumberUse) -> tuple[bool, int, float]:
    """Returns a key that sorts the most ordinary use first.

    That use is not a guess. It needs the fewest flags, since a flag mostly starts off. Then it has the fewest named
    numbers, though a bare literal comes last.
    """
    flag_count = sum(1 for condition in use.term.conditions if _FLAG.fullmatch(condition))
    return use.found.is_guess, flag_count, len(use.term.sources) or math.inf


def best_value(uses: list[NumberUse], *, if_they_differ: str) -> FoundValue | None:
    """Returns the size of the most ordinary use. Unless all agree it is a guess, with `if_they_differ` as reason."""
    if not uses:
        return None
    best = min(uses, key=_unusualness).found
    do_all_agree = all(math.isclose(abs(use.term.value), best.value) for use in uses)
    return best if do_all_agree else best.as_guess(if_they_differ)


def guess_if_switched_off(found: FoundValue, uses: list[NumberUse], evaluator: Evaluator, stems: str) -> FoundValue:
    """Returns `found`, as a guess if one of its uses needs a setting such as `can_sprint` that is always false.

    `stems` are the words for the ability, one of which the setting's name must have.
    """
    for use in uses:
        for name in re.findall(r"\w+", " ".join(use.required_states)):
            is_its_switch = mentions(name, _SWITCH_WORDS) and mentions(name, stems)
            if is_its_switch and not evaluator.index.writes_in_play(name):
                terms = evaluator.terms(Expression("name", name), use.statement)
                if not any(term.value for term in terms):
                    return found.as_guess(f"but {name} is off")
    return found
