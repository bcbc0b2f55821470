"""The speed of each gait, found by what reaches a controller's horizontal velocity."""

import re

from gymgen.importers.code.program import Program
from gymgen.importers.code.terms import Term
from gymgen.importers.code.uses import Use, choose, moves, unless_switched_off
from gymgen.importers.naming import SPECIAL, gait_of, speed_values
from gymgen.importers.values import Found, Values, mentions

_STEERING = "accel|decel|deaccel|fric|damp|drag|air|back|strafe|side|sens|grav|jump|force|turn|rot|aim|fall|terminal"
_NOT_WALKING = f"{SPECIAL}|push|throw|kick|launch|shoot|attack"
_FACTOR = "mult|modif|factor|ratio|scale|boost"
_ON_GROUND = r"[\w.]*(on_?floor|ground(ed)?)(\(\))?"
_IN_AIR = re.compile(rf"(else:\(?|\(?(!|not )\s*){_ON_GROUND}\)?", re.IGNORECASE)
_LET_GO = re.compile(r"released|Get(Key|Button)Up|canceled", re.IGNORECASE)


def _gait(use: Use) -> str | None:
    """None for one gait's factor on another's speed, which no one moves at for long."""
    named = {gait_of([name]) for name in use.term.names}
    if named >= {"crouch", "sprint"}:
        return None
    return gait_of(reversed(use.term.names)) or gait_of(test for test in use.passed if not _LET_GO.search(test))


def _speed(uses: list[Use]) -> Found | None:
    grounded = [use for use in uses if not any(map(_IN_AIR.fullmatch, use.tests))] or uses
    found = choose(grounded, why="the script has more than one such speed")
    if found and all(mentions([name], _FACTOR) for use in grounded for name in use.term.names):
        return found.doubted("this may be a factor on a speed that was not found")
    return found


def speeds(program: Program, tick_s: float) -> Values:
    gaits: dict[str, list[Use]] = {}
    for use, power in moves(program):
        term = use.term
        if not (term.is_free and term.axis != "y" and term.sources and term.value and term.dt - power in (0, 1)):
            continue
        if mentions(term.names, _STEERING) or mentions(use.context, _NOT_WALKING) or (gait := _gait(use)) is None:
            continue
        if term.dt > power:
            step = Found(tick_s, remark="delta").doubted("this speed changes with the tick rate")
            term = term.times(Term(tick_s, dt=-1, sources=(step,)))
        gaits.setdefault(gait, []).append(Use(term, use.statement))
    return speed_values(
        {
            gait: unless_switched_off(found, uses, program, gait) if gait else found
            for gait, uses in gaits.items()
            if (found := _speed(uses))
        }
    )
