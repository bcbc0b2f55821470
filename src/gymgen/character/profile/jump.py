"""The four jump values: any two give the rest, and an override of one holds another."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gymgen.character.profile.fields import Entry
from gymgen.character.profile.layers import is_unset
from gymgen.character.profile.schema import JUMP
from gymgen.core.errors import BadValue, Problem
from gymgen.core.units import Units, split

AGREEMENT = 0.01  # Three or four stated values may differ by this share: people round to three figures.
# Changing one value holds another that the parent states, as typing into the game's own inspector would.
# Where that leaves a choice, the first of these is held.
HOLDS = {
    "jump_height": ("gravity", "time_to_apex", "jump_velocity"),
    "time_to_apex": ("jump_height", "jump_velocity", "gravity"),
    "jump_velocity": ("gravity", "time_to_apex", "jump_height"),
    "gravity": ("jump_height", "jump_velocity", "time_to_apex"),
}


class Jump(NamedTuple):
    values: Mapping[str, float]  # All four, or none for a character who cannot jump.
    stated: tuple[str, ...] = ()  # The two from which the others follow.
    notes: tuple[str, ...] = ()
    problems: tuple[Problem, ...] = ()
    is_half: bool = False  # Its one problem is that only one value is stated.


def solved(stated: Mapping[str, float]) -> dict[str, float]:
    """All four values, from any two."""
    height, time, speed, gravity = (stated.get(key) for key in JUMP)
    if height:
        time = time or (2 * height / speed if speed else math.sqrt(2 * height / stated["gravity"]))
        speed = 2 * height / time
    else:
        time = time or stated["jump_velocity"] / stated["gravity"]
        speed = speed or time * stated["gravity"]
    return {
        "jump_height": height or speed * time / 2,
        "time_to_apex": time,
        "jump_velocity": speed,
        "gravity": gravity if gravity and len(stated) == 2 else speed / time,
    }


def _listed(values: Mapping[str, float], units: Units) -> str:
    return " and ".join(f"{key} {units.show(value, JUMP[key].kind)}" for key, value in values.items())


def _stated(entries: Mapping[str, Entry], problems: list[Problem]) -> dict[str, float] | None:
    """The jump values in one layer, or None where it takes the jump away."""
    stated = {}
    given = {key: entries[key] for key in JUMP if key in entries}
    for key, entry in given.items():
        try:
            if is_unset(entry.value):
                continue
            if key in ("jump_height", "jump_velocity") and split(entry.value)[0] == 0:
                return None
            stated[key] = JUMP[key].read(entry.value, entry.units)
        except BadValue as error:
            problems.append(Problem(entry.where, f"{key}: {error.what}", error.fix))
    return None if given and not stated else stated


def _checked(stated: Mapping[str, float], where: str, units: Units) -> Jump:
    if len(stated) == 1:
        others = ", ".join(HOLDS[next(iter(stated))])
        fix = f"add one of {others}; or remove it, for a character who cannot jump"
        return Jump(
            {}, problems=(Problem(where, f"{_listed(stated, units)} alone does not make a jump", fix),), is_half=True
        )
    # time_to_apex is the value that people round hardest, so it is trusted last.
    pair = {key: stated[key] for key in sorted(stated, key="time_to_apex".__eq__)[:2]}
    values = solved(pair)
    problems = []
    for key, value in values.items():
        what = f"{_listed(pair, units)} give {_listed({key: value}, units)}"
        if key in stated and abs(stated[key] - value) > AGREEMENT * value:
            fix = f"keep any two of {', '.join(stated)}, and remove the rest"
            problems.append(Problem(where, f"{what}, not {units.number(stated[key], JUMP[key].kind)}", fix))
        elif not JUMP[key].low <= value <= JUMP[key].high:
            fix = "check that both are in the same unit: cm and m are easily mixed"
            problems.append(Problem(where, f"{what}, which is out of range", fix))
    return Jump({}, problems=tuple(problems)) if problems else Jump(values, tuple(pair))


def resolve(layers: Sequence[Mapping[str, Entry]], units: Units) -> Jump:
    """The jump after each layer, oldest first, has had its say."""
    stated: dict[str, float] = {}
    problems: list[Problem] = []
    where = ""
    change = None
    for entries in layers:
        own = _stated(entries, problems)
        if own is None:
            stated = {}
            change = None
        elif own:
            key = next(iter(own))
            where = entries[key].where
            held = [other for other in HOLDS[key] if other in stated][:1] if len(own) == 1 else []
            change = (key, held[0]) if held and len(stated) > 1 else None
            stated = own | {other: stated[other] for other in held}
    if problems or not stated:
        return Jump({}, problems=tuple(problems))
    jump = _checked(stated, where, units)
    if jump.problems or not change:
        return jump
    changed, kept = ({key: stated[key]} for key in change)
    followed = {key: value for key, value in jump.values.items() if key not in change}
    note = f"{where} sets {_listed(changed, units)}. "
    note += f"With {_listed(kept, units)} held, that gives {_listed(followed, units)}."
    return Jump(jump.values, jump.stated, (note,))
