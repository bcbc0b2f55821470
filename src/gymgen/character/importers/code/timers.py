"""Grace after an edge and a held jump, by the timers that count them."""

import re
from collections.abc import Iterator

from gymgen.character.importers.code.forms import Statement, holding
from gymgen.character.importers.code.program import Program
from gymgen.character.importers.values import Found, mentions

_NAME = re.compile(r"[A-Za-z_]\w*")


def _counts_down(program: Program, name: str) -> bool:
    return any(
        each.op == "-=" or any(part.op == "-" and part.args[0].text == name for part in each.value.walk())
        for each in program.changes(name)
    )


def starts_of(program: Program, timer: str) -> Iterator[Found]:
    """The lengths that a timer is set to."""
    for statement in program.changes(timer):
        terms = program.terms(statement.value, statement, (timer,)) if statement.op == "=" else []
        yield from (each.found(statement) for each in terms if each.value > 0 and not each.is_free and not each.dt)


def _uses(program: Program, name: str) -> list[Statement]:
    def has_it(each: Statement) -> bool:
        return any(part.text == name for part in each.value.walk()) or any(name in test for test in each.when)

    return [each for each in program.statements if each.function and has_it(each)]


def _looked_at(program: Program, statement: Statement) -> Iterator[str]:
    """The names in the tests that lead to a statement, and those that each of them is worked out from."""
    for name in _NAME.findall(" ".join(holding(statement.when))):
        yield name
        for source in (each for each in program.statements if each.op in ("return", "=") and each.target.text == name):
            yield from (part.text for part in source.value.walk() if part.op == "name")
            yield from _NAME.findall(" ".join(source.when)) if source.op == "return" else ()


def whole_coyote_time(program: Program, named: Found) -> Found:
    """A timer that starts only when another runs out makes their sum."""
    uses = _uses(program, named.remark)
    if not uses:
        return named.doubted("no script was seen to use it")
    for statement in (each for each in uses if each.op == "="):
        for other in _looked_at(program, statement):
            is_a_grace = other != statement.target.text and _counts_down(program, other)
            if is_a_grace and (before := next(starts_of(program, other), None)):
                return named.giving(named.value + before.value, before).doubted(f"it starts after {other} ends")
    return named


def hold_time(program: Program, tests: str) -> Found | None:
    """Of a jump timer that the tests look at, directly or through a property of its own."""
    timers = [name for name in re.findall(r"\w+", tests) if mentions([name], "jump")]
    members = [
        each.target.text for each in program.statements if each.op == "=" and each.target.path.split(".")[0] in timers
    ]
    return next((start for name in (*timers, *members) for start in starts_of(program, name) if start.value <= 2), None)
