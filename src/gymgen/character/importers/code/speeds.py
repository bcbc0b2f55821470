"""The speed of each gait, found by what reaches a controller's horizontal velocity."""

import re
from dataclasses import replace

from gymgen.character.importers.code.program import Program
from gymgen.character.importers.code.terms import Term
from gymgen.character.importers.code.uses import Use, choose, moves, unless_switched_off
from gymgen.character.importers.naming import SPECIAL, gait_of, speed_values
from gymgen.character.importers.values import Found, Values, mentions

LONGEST_STEP_M = 0.5  # Of a move with no timestep in it. A longer one has had its timestep elsewhere.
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


def _is_only_a_start(uses: list[Use], program: Program) -> bool:
    """Whether this is what a variable for the present speed holds before a gait is chosen."""
    return all(
        not use.term.when
        and (changes := program.changes(source.remark))
        and all((each.file, each.line) != (source.file, source.line) for each in changes)
        for use in uses
        for source in use.term.sources
    )


def _on_top(use: Use, earlier: list[Use]) -> Use:
    """A second `Move` in one frame adds to the first."""
    own = use.statement
    for term, other in earlier:
        is_within = len(own.when) > len(other.when) and own.when[: len(other.when)] == other.when
        if own.op == other.op == "call" and own.function == other.function and is_within and not term.when:
            doubt = Found(1, remark=" x ".join(term.names)).doubted("both of these move it")
            total = abs(use.term.value) + abs(term.value)
            return Use(replace(use.term, value=total, sources=(*use.term.sources, doubt)), own)
    return use


def speeds(program: Program, tick_s: float) -> Values:
    gaits: dict[str, list[Use]] = {}
    for use, power in moves(program):
        term = use.term
        if not (term.is_free and term.axis != "y" and term.sources and term.value and term.dt - power in (-1, 0, 1)):
            continue
        if mentions(term.names, _STEERING) or mentions(use.context, _NOT_WALKING) or (gait := _gait(use)) is None:
            continue
        if term.dt < power and (abs(term.value) > LONGEST_STEP_M or not mentions(term.names, "speed")):
            continue
        if term.dt != power:
            step = Found(tick_s, remark="delta").doubted("this speed changes with the tick rate")
            term = term.times(Term(tick_s, dt=-1, sources=(step,)), term.dt - power)
        slower = [each for other in ("", "walk") if gait in ("run", "sprint") for each in gaits.get(other, ())]
        gaits.setdefault(gait, []).append(_on_top(Use(term, use.statement), slower))
    if "walk" in gaits and _is_only_a_start(gaits.get("", []), program):
        gaits.pop("", None)
    return speed_values(
        {
            gait: unless_switched_off(found, uses, program, gait) if gait else found
            for gait, uses in gaits.items()
            if (found := _speed(uses))
        }
    )
