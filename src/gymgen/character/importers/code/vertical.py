"""Gravity and the jump, found by what a controller gives to its vertical speed."""

import math
import re
from dataclasses import dataclass, replace
from functools import cached_property

from gymgen.character.importers.code.forms import holding
from gymgen.character.importers.code.terms import Term
from gymgen.character.importers.code.timers import hold_time
from gymgen.character.importers.code.uses import Use, choose, moves, unless_switched_off
from gymgen.character.importers.code.vertical_uses import JUMP_WORDS, VerticalUses
from gymgen.character.importers.naming import SPECIAL
from gymgen.character.importers.values import Found, Values, all_doubted, mentions

_FALLING = re.compile(r"(\.y|vel\w*|speed\w*)\s*<=?\s*-?0|falling|\.fall\b", re.IGNORECASE)
_RISING = re.compile(r"(\.y|vel\w*|speed\w*)\s*>=?\s*0", re.IGNORECASE)
_PRESS = re.compile(r"pressed|getbutton|getkey|\bjump", re.IGNORECASE)
_OTHER_JUMP = f"{SPECIAL}|double|second|extra|air|min$|cut|low|short|bounce|spring|pad$|stomp|super|long$|high$|crouch"
LEAST_LAUNCH_MPS = 2
_FIXED_TICK = re.compile("_physics_?process|fixedupdate", re.IGNORECASE)
_NOT_AT_THE_START = f"{SPECIAL}|release|crouch|duck"
_WAITS_FOR_A_TIMER = re.compile(
    r"(^else:|!|\bnot\b)[\s(]*\w*jump_?\w*(time|hold)|jump_?\w*time\w*\s*<=?\s*0", re.IGNORECASE
)
_HELD = re.compile(r"is_action_pressed|Get(Key|Button)\s*\(|IsPressed|held|holding", re.IGNORECASE)
_ON_A_TIMER = re.compile(r"(time|duration|counter)\w*\s*[<>]|[<>]=?\s*\w*(time|duration)", re.IGNORECASE)
_GRACE = re.compile(r"coyote|buffer|grace|cool|timeout|ground|floor", re.IGNORECASE)


def _together(uses: list[Use]) -> list[Use]:
    """Additions in one function, where one runs whenever the other does, count as their sum."""
    kept: list[Use] = []
    for use in uses:
        for index, (term, other) in enumerate(kept):
            own = use.statement
            is_nested = all(a == b for a, b in zip(own.when, other.when, strict=False))
            is_beside = own != other and (own.file, own.function) == (other.file, other.function)
            if is_beside and is_nested and own.op != "=" and term.value * use.term.value > 0:
                doubt = Found(1).doubted("the sum of two lines")
                kept[index] = Use(
                    replace(term, value=term.value + use.term.value, sources=(*term.sources, doubt)), other
                )
                break
        else:
            kept.append(use)
    return kept


@dataclass(frozen=True)
class Vertical(VerticalUses):
    @cached_property
    def _waiting(self) -> list[Use]:
        """Gravity that waits while a jump's timer runs."""
        return [use for use in self._pulls if any(map(_WAITS_FOR_A_TIMER.search, use.tests)) and use.term.value < 0]

    @cached_property
    def _overwrites_the_body(self) -> bool:
        """Whether a rigid body is given the script's own vertical speed on each tick, so that the engine's is lost."""
        return any(
            use.term.is_running and use.term.axis == "y" and not use.statement.when for use, _ in moves(self.program)
        )

    def _pulls_by_role(self) -> tuple[list[Use], list[Use], list[Use]]:
        """Gravity on the way up; gravity that acts only in a fall; and the lift of a held button."""
        rising: list[Use] = []
        falling: list[Use] = []
        for use in self._pulls:
            is_held = use not in self._waiting and any(map(_PRESS.search, holding(use.tests)))
            if is_held or mentions(use.context, f"{SPECIAL}|low|cut|apex|hang|slope|crouch|stick|slam|pound"):
                continue
            is_falling = any((_RISING if test.startswith("else:") else _FALLING).search(test) for test in use.tests)
            (falling if is_falling else rising).append(use)
        lifts = [
            use
            for use in rising
            if use.term.value > 0
            and mentions(use.term.names, JUMP_WORDS)
            and not mentions(use.term.names, "grav|time|height")
        ]
        rising = [use for use in rising if use not in lifts]
        if any(not mentions(use.term.names, "fall|down") for use in rising):
            falling += (use for use in rising if mentions(use.term.names, "fall|down"))
            rising = [use for use in rising if use not in falling]
        return rising, falling, lifts

    def gravity(self) -> Values:
        rising, falling, lifts = self._pulls_by_role()
        gravity = choose(_together(rising), why="the script has more than one gravity")
        fall = choose(falling, why="the script has more than one")
        is_added = all(
            use.statement != other.statement and other.statement.when[: len(use.statement.when)] == use.statement.when
            for use in rising
            for other in falling
        ) and bool(falling)
        if self.pull and gravity and not self._overwrites_the_body:
            gravity = gravity.giving(gravity.value + self.pull.value).doubted("added to the engine's gravity")
        gravity = gravity or self.pull
        if not gravity or not gravity.value:
            return {"gravity": fall.doubted("it acts only while falling")} if fall else {}
        if lifts and lifts[0].term.value < gravity.value:
            fall = fall or gravity
            gravity = gravity.giving(gravity.value - lifts[0].term.value).doubted("less the lift while jump is held")
        if not fall:
            return {"gravity": gravity}
        ratio = fall.giving(fall.value / gravity.value + (1 if is_added else 0), gravity)
        is_sure = not rising or not (is_added or self.pull)
        return {"gravity": gravity, "fall_gravity_multiplier": ratio if is_sure else ratio.doubted("added to gravity")}

    def _scaled_next(self, use: Use) -> Use:
        """The same block may go on to scale what it has just set."""
        term, own = use
        block = (own.file, own.function, own.when, own.target)
        for each in self.program.statements:
            if each.op == "*=" and each.line > own.line and (each.file, each.function, each.when, each.target) == block:
                term = term.times(self.program.terms(each.value, each)[0]).times(
                    Term(sources=(Found(1).doubted("a later line scales it"),))
                )
        return Use(term, own)

    def _is_a_jump(self, use: Use) -> bool:
        calls = [test for call in self.program.callers(use.statement.function) for test in call.when]
        names = [*use.context, *calls, use.statement.owner, use.statement.file.stem]
        return mentions(names, JUMP_WORDS) or any("just_pressed" in each for each in use.context)

    def _less_the_hold_down(self, use: Use) -> Use:
        """A jump that is added starts from the small speed that keeps the body on the floor."""
        own = use.statement
        for term, other in self._pushes if own.op == "+=" else ():
            is_before = other.op == "=" and other.target == own.target and mentions(other.when, "ground|floor")
            if is_before and -use.term.value < term.value < 0:
                doubt = Found(1).doubted(f"the jump is added to the {term.value:g} that holds it to the floor")
                return Use(
                    replace(use.term, value=use.term.value + term.value, sources=(*use.term.sources, doubt)), own
                )
        return use

    @cached_property
    def _jumps(self) -> list[Use]:
        uses = []
        for use in filter(self._is_a_jump, self._pushes):
            term, own = use
            is_other = mentions([*term.names, own.function, own.file.stem], _OTHER_JUMP)
            # Gravity by itself, or a little speed downwards, holds a body to the floor.
            is_hold = all(mentions([name], "grav|stick|terminal|fall") for name in term.names) and (
                bool(term.sources) or term.value <= 1
            )
            is_other = is_other or mentions(use.context, _NOT_AT_THE_START)
            if not is_other and not (is_hold and not mentions(term.names, JUMP_WORDS)):
                uses.append(self._less_the_hold_down(self._scaled_next(use)))
        uses = [use for use in uses if mentions(use.term.names, JUMP_WORDS)] or uses
        return sorted(uses, key=lambda use: mentions(use.context, "sprint|run"))

    def jump(self) -> Values:
        found = choose(_together(self._jumps), why="the script has more than one jump")
        return {"jump_velocity": unless_switched_off(found, self._jumps, self.program, JUMP_WORDS)} if found else {}

    @cached_property
    def held(self) -> Use | None:
        """Where holding the button keeps the body going up: gravity waits, or the jump is given again and again."""

        def is_kept_up(use: Use) -> bool:
            tests = [part for test in holding(use.tests) for part in re.split(r"&&|\band\b", test)]
            is_timed = any(_ON_A_TIMER.search(test) and not _GRACE.search(test) for test in tests)
            return use.term.value > 0 and is_timed and any(map(_HELD.search, tests)) and self._is_a_jump(use)

        return next(iter(self._waiting), None) or next(filter(is_kept_up, (*self._pushes, *self._pulls)), None)

    @cached_property
    def stray(self) -> Use | None:
        """An upward speed that is no jump, and belongs to no ability with a name."""
        counted = {use.statement for use in self._jumps}
        others = (use for use in self._pushes if use.statement not in counted and use.term.value > LEAST_LAUNCH_MPS)
        known = f"{SPECIAL}|{JUMP_WORDS}|grav|stick|terminal|fall|step|stair|snap|mantl"
        return next((use for use in others if not mentions([*use.context, use.statement.file.stem], known)), None)

    def _misgiving(self) -> str:
        """Why the jump may not be the plain parabola of the values that were read."""
        if self.held:
            return "holding the button changes the jump"
        if any(
            mentions(use.context, "apex|hang$|peak") and not mentions(use.term.names, "time") for use in self._pulls
        ):
            return "gravity changes near the top of a jump"
        return ""

    def integrator(self) -> Found | None:
        """Where one function, on a fixed tick, has the jump, then the move, and gravity somewhere before that."""
        pulls = [use for use in self._pulls if not mentions(use.context, SPECIAL)]
        if not self._jumps or not _FIXED_TICK.fullmatch((jump := self._jumps[0].statement).function):
            return None
        if self.pull and not pulls:
            return Found(0, jump.file, jump.line, "derived", "the physics engine's", "gravity-first")
        here = [each for each in self.program.statements if (each.file, each.function) == (jump.file, jump.function)]
        move = next((each for each in here if each.value.text in ("move_and_slide", "MoveAndSlide", "Move")), None)
        if not (move and pulls and all(use.statement in here and use.statement.line < move.line for use in pulls)):
            return None
        # On the tick of a jump the body is still on the floor.
        acts = {use.statement.line > jump.line and not mentions(use.tests, "floor|ground") for use in pulls}
        word = "gravity-first" if acts == {True} else "move-first"
        return (
            Found(0, jump.file, jump.line, "derived", "the order of its lines", word)
            if jump.line < move.line and len(acts) == 1
            else None
        )

    def _on_the_way(self, found: Found) -> Found:
        """The vertical speed may be multiplied again before it moves the body, as in `Move(move * speed)`."""
        factors = [
            abs(term.value) * self.tick_s ** (term.dt - power)
            for (term, _), power in moves(self.program)
            if term.is_running and term.axis == "y"
        ]
        if not factors or any(math.isclose(factor, 1) for factor in factors):
            return found
        return found.giving(found.value * factors[0]).doubted("the script scales it again when it moves the body")

    def values(self) -> Values:
        values = self.gravity() | self.jump()
        values |= {key: self._on_the_way(values[key]) for key in ("gravity", "jump_velocity") if key in values}
        if self.held in self._waiting and self.held and (hold := hold_time(self.program, " ".join(self.held.tests))):
            return values | {"jump_hold_time": hold.doubted("gravity waits for it")}
        if why := self._misgiving():
            return all_doubted(values, ("gravity", "jump_velocity"), why)
        return values | ({"integrator": found} if (found := self.integrator()) else {})
