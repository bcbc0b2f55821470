"""Reads gravity, and how much stronger it is in a fall, from the accelerations in a character's scripts.

It takes those accelerations and the engine's own gravity, and gives `gravity` and `fall_gravity_multiplier`. First it
drops the accelerations of special cases, such as swimming or a jump that is cut short. It sorts the rest by their
conditions and names into those that act on the way up and those that act only in a fall. Then it picks one of each.

A *use* is a number that the code works out, together with the statement that it reaches. Its *term* holds the number.
"""

import re
from typing import NamedTuple

from gymgen.character.importers.code.statements import ELSE, true_conditions
from gymgen.character.importers.code.uses import NumberUse, best_value
from gymgen.character.importers.code.vertical_changes import JUMP_WORDS, summed_where_stacked
from gymgen.character.importers.naming import SPECIAL_MOVES
from gymgen.character.importers.values import FoundValue, Values
from gymgen.character.importers.words import mentions

# Each of these four matches the source text of a condition.
_IS_FALLING = re.compile(r"(\.y|vel\w*|speed\w*)\s*<=?\s*-?0|falling|\.fall\b", re.IGNORECASE)
_IS_RISING = re.compile(r"(\.y|vel\w*|speed\w*)\s*>=?\s*0", re.IGNORECASE)
_READS_A_BUTTON = re.compile(r"pressed|getbutton|getkey|\bjump", re.IGNORECASE)
_JUMP_TIMER_HAS_ENDED = re.compile(
    r"(^else:|!|\bnot\b)[\s(]*\w*jump_?\w*(time|hold)|jump_?\w*time\w*\s*<=?\s*0", re.IGNORECASE
)
_SPECIAL_GRAVITY = f"{SPECIAL_MOVES}|low|cut|apex|hang|slope|crouch|stick|slam|pound"


class _AccelerationsByRole(NamedTuple):
    """The accelerations of an ordinary jump."""

    rising: list[NumberUse]  # Gravity that acts on the way up, and perhaps on the way down too.
    falling: list[NumberUse]  # Gravity that acts only on the way down.
    lifts: list[NumberUse]  # Upward accelerations of the jump itself, which work against gravity.


def waits_for_jump_timer(use: NumberUse) -> bool:
    """Returns whether an acceleration is gravity that starts only when a jump's timer has run out."""
    return use.term.value < 0 and any(map(_JUMP_TIMER_HAS_ENDED.search, use.conditions))


def _is_special_case(use: NumberUse) -> bool:
    """Returns whether an acceleration depends on a button or on an unusual state, and so is not plain gravity."""
    reads_a_button = any(map(_READS_A_BUTTON.search, true_conditions(use.conditions)))
    return (reads_a_button and not waits_for_jump_timer(use)) or mentions(use.context, _SPECIAL_GRAVITY)


def _means_falling(condition: str) -> bool:
    """Returns whether a condition says that the body is falling, or that it is not rising."""
    pattern = _IS_RISING if condition.startswith(ELSE) else _IS_FALLING
    return bool(pattern.search(condition))


def _is_lift(use: NumberUse) -> bool:
    """Returns whether an acceleration is upward and named for the jump. Gravity worked out from a jump is not one."""
    names = use.term.names
    return use.term.value > 0 and mentions(names, JUMP_WORDS) and not mentions(names, "grav|time|height")


def _by_role(accelerations: list[NumberUse]) -> _AccelerationsByRole:
    """Sorts the accelerations by their conditions, and then by their names."""
    rising: list[NumberUse] = []
    falling: list[NumberUse] = []
    lifts: list[NumberUse] = []
    for use in accelerations:
        if _is_special_case(use):
            continue
        if any(map(_means_falling, use.conditions)):
            falling.append(use)
        elif _is_lift(use):
            lifts.append(use)
        else:
            rising.append(use)

    # A `fall_gravity` is only for the fall where there is another gravity beside it.
    named_for_a_fall = [use for use in rising if mentions(use.term.names, "fall|down")]
    others = [use for use in rising if use not in named_for_a_fall]
    if others:
        return _AccelerationsByRole(others, falling + named_for_a_fall, lifts)
    return _AccelerationsByRole(rising, falling, lifts)


def _fall_adds_to_gravity(roles: _AccelerationsByRole) -> bool:
    """Returns whether the fall's lines run as well as ordinary gravity's, and not in their place."""
    return bool(roles.falling) and all(
        falling.statement != rising.statement and falling.statement.is_within_block_of(rising.statement)
        for rising in roles.rising
        for falling in roles.falling
    )


def gravity_values(accelerations: list[NumberUse], engine_gravity: FoundValue | None, *, do_both_act: bool) -> Values:
    """Returns `gravity` and `fall_gravity_multiplier`, as far as they are found.

    `engine_gravity` is what the engine applies to the body by itself. `do_both_act` says whether it still counts when
    the scripts have a gravity of their own.
    """
    roles = _by_role(accelerations)
    gravity = best_value(summed_where_stacked(roles.rising), if_they_differ="the script has more than one gravity")
    fall_gravity = best_value(roles.falling, if_they_differ="the script has more than one")
    if gravity and engine_gravity and do_both_act:
        gravity = gravity.derive(gravity.value + engine_gravity.value).as_guess("added to the engine's gravity")
    gravity = gravity or engine_gravity
    if not gravity or not gravity.value:
        return {"gravity": fall_gravity.as_guess("it acts only while falling")} if fall_gravity else {}

    if roles.lifts and roles.lifts[0].term.value < gravity.value:
        fall_gravity = fall_gravity or gravity
        net_mps2 = gravity.value - roles.lifts[0].term.value
        gravity = gravity.derive(net_mps2).as_guess("less the lift while jump is held")
    if not fall_gravity:
        return {"gravity": gravity}

    is_added = _fall_adds_to_gravity(roles)
    ratio = fall_gravity.value / gravity.value
    multiplier = fall_gravity.derive(ratio + 1 if is_added else ratio, gravity)
    if roles.rising and (is_added or engine_gravity):
        multiplier = multiplier.as_guess("added to gravity")
    return {"gravity": gravity, "fall_gravity_multiplier": multiplier}
