"""Signs of abilities in scripts: in their names, and in what they do to the velocity."""

import re
from collections.abc import Iterator, Sequence

from gymgen.character.importers.code.forms import Script, Statement, holding
from gymgen.character.importers.code.program import Program
from gymgen.character.importers.code.uses import Use, choose, moves
from gymgen.character.importers.signs import signs_among
from gymgen.character.importers.values import Found, Sign, Signs, mentions

MOVES_A_BODY = re.compile(
    r"velocity|\.Move\s*\(|AddForce|\bmotion\b|move_and_|LaunchCharacter|MovementMode", re.IGNORECASE
)
_NAME = re.compile(r"[A-Za-z_]\w*")
_AT_A_WALL = re.compile(r"(?<![!\w.])(?<!not )[\w.]*(on_?wall|touching_?wall|against_?wall)", re.IGNORECASE)
_PRESSED = re.compile(r"just_?pressed|(Key|Button)Down|WasPressed|jump", re.IGNORECASE)


def _names_in(statement: Statement) -> Iterator[str]:
    yield from (statement.owner, statement.function)
    for expr in (*statement.target.walk(), *statement.value.walk()):
        if expr.op != "number" and len(expr.text) < 60:  # A longer string is a message, not an input action.
            yield from _NAME.findall(expr.text)


def _names(scripts: Sequence[Script]) -> Iterator[Sign]:
    """A script that never moves the body, such as a weapon's, counts only by its own name."""
    for script in scripts:
        if MOVES_A_BODY.search(script.text) or mentions([script.file.stem], "state|abilit|mov|controller|player"):
            tested = set[str]()
            for each in script.statements:
                yield from (Sign(each.file, each.line, name) for name in _names_in(each))
                tests = " ".join(test for test in each.when if test not in tested)
                tested.update(each.when)
                yield from (Sign(each.file, each.line, name) for name in _NAME.findall(tests))
    yield from (Sign(script.file, 1, script.file.stem) for script in scripts)


def _jumps_from_a_wall(statement: Statement) -> bool:
    tests = " ".join(holding(statement.when))
    is_a_push = mentions([statement.target.path, statement.value.text], "vel|force")
    return is_a_push and bool(_AT_A_WALL.search(tests) and _PRESSED.search(tests))


def signs_in(scripts: Sequence[Script]) -> Signs:
    kicks = (each for script in scripts for each in script.statements if _jumps_from_a_wall(each))
    by_use = {"wall_jump": Sign(kick.file, kick.line, "a jump at a wall")} if (kick := next(kicks, None)) else {}
    return by_use | signs_among(_names(scripts))


def dash_speed(program: Program) -> Found | None:
    """One that the body is moved at, and not one that is added to its velocity."""
    uses: list[Use] = [
        use
        for use, power in moves(program)
        if use.term.is_free and use.term.dt == power and any(mentions([name], "dash") for name in use.term.names)
    ]
    plain = [use for use in uses if len(use.term.sources) == 1 and mentions(use.term.names, "speed|velocity")]
    return choose(plain, why="the script has more than one dash")
