"""Finds clues to a character's abilities in its scripts, and the speed of its dash.

It takes parsed scripts, and gives the first clue to each ability. Every name and input action in the code is matched
against the patterns in `clues`. Comments are not. A wall jump often has no name, so it is also known by its shape.
"""

import re
from collections.abc import Iterator, Sequence

from gymgen.character.importers.clues import first_clues
from gymgen.character.importers.code.body_motion import BodyMotion
from gymgen.character.importers.code.statements import IDENTIFIER, Script, Statement, true_conditions
from gymgen.character.importers.code.uses import best_value
from gymgen.character.importers.values import Clue, Clues, FoundValue
from gymgen.character.importers.words import mentions

# A string this long is a message, and is not searched. Lower misses long input actions; higher finds words in prose.
SHORTEST_MESSAGE_CHARS = 60

# Matches the source of a script that may move a body, in any of the three engines.
MOVES_A_BODY = re.compile(
    r"velocity|\.Move\s*\(|AddForce|\bmotion\b|move_and_|LaunchCharacter|MovementMode", re.IGNORECASE
)
# Each of these two matches the source text of a condition.
_IS_AT_A_WALL = re.compile(r"(?<![!\w.])(?<!not )[\w.]*(on_?wall|touching_?wall|against_?wall)", re.IGNORECASE)
_IS_PRESSED = re.compile(r"just_?pressed|(Key|Button)Down|WasPressed|jump", re.IGNORECASE)


def _names_in_statement(statement: Statement) -> Iterator[str]:
    """Yields a statement's class, its function, and each name in its target and its value."""
    yield statement.class_name
    yield statement.function
    for part in (*statement.target.walk(), *statement.value.walk()):
        if part.kind != "number" and len(part.text) < SHORTEST_MESSAGE_CHARS:
            yield from IDENTIFIER.findall(part.text)


def _names_in_script(script: Script) -> Iterator[Clue]:
    """Yields each name in a script, with its line. A condition's names go with the first statement under it."""
    seen_conditions: set[str] = set()
    for statement in script.statements:
        new_conditions = " ".join(each for each in statement.conditions if each not in seen_conditions)
        seen_conditions.update(statement.conditions)
        for name in (*_names_in_statement(statement), *IDENTIFIER.findall(new_conditions)):
            yield Clue(statement.file, statement.line, name)


def _names(scripts: Sequence[Script]) -> Iterator[Clue]:
    """Yields the names inside each script that is about movement, and then the name of every script's file."""
    for script in scripts:
        if MOVES_A_BODY.search(script.text) or mentions(script.file.stem, "state|abilit|mov|controller|player"):
            yield from _names_in_script(script)
    for script in scripts:
        yield Clue(script.file, 1, script.file.stem)


def _jumps_from_a_wall(statement: Statement) -> bool:
    """Returns whether a statement pushes the body when a button is pressed at a wall."""
    conditions = " ".join(true_conditions(statement.conditions))
    is_a_push = mentions([statement.target.path, statement.value.text], "vel|force")
    return is_a_push and bool(_IS_AT_A_WALL.search(conditions) and _IS_PRESSED.search(conditions))


def clues_in_scripts(scripts: Sequence[Script]) -> Clues:
    """Returns the first clue to each ability that the scripts suggest."""
    clues = first_clues(_names(scripts))
    statements = (statement for script in scripts for statement in script.statements)
    if wall_jump := next(filter(_jumps_from_a_wall, statements), None):
        clues.setdefault("wall_jump", Clue(wall_jump.file, wall_jump.line, "a jump at a wall"))
    return clues


def _is_dash_speed(motion: BodyMotion) -> bool:
    """Returns whether a motion is a direction times one number, whose name says that it is a dash's speed."""
    term = motion.use.term
    is_one_speed = term.has_unknown and not motion.excess_power and len(term.sources) == 1
    return is_one_speed and mentions(term.names, "dash") and mentions(term.names, "speed|velocity")


def dash_speed(motions: list[BodyMotion]) -> FoundValue | None:
    """Returns the speed that a dash moves the body at. A dash that only adds to the velocity has none."""
    uses = [motion.use for motion in motions if _is_dash_speed(motion)]
    return best_value(uses, if_they_differ="the script has more than one dash")
