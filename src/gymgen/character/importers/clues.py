"""Knows the names that suggest an ability, and the settings that switch one off or give its numbers.

It takes names from a project, and gives the abilities that they are clues to. Each pattern is matched against a name's
phrase: its words in lower case, with spaces. The patterns are generous, since one ability too many costs the user a
deleted line, and one too few makes an "impossible" label false.
"""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from gymgen.character.importers.project import Project
from gymgen.character.importers.values import Clue, Clues, FoundValue, Values
from gymgen.character.importers.words import phrase

# The most air jumps that are believed. Lower drops a true count, and higher takes a cheat or a force for one.
MOST_AIR_JUMPS = 8
# A dash is believed to last less than this. Lower drops a true one, and higher takes a distance or a count of frames.
LONGEST_DASH_S = 5
JUMP_WITHOUT_FLOOR = "a jump that was not seen to ask for the floor"  # The text of a clue that is no name.


class _Wording(NamedTuple):
    """Two regular expressions for the names of one ability."""

    suggests: str  # Whole words that are a clue to it.
    unless: str = "$^"  # Text that shows the name to be about something else. The default matches no name.


_EXTRA_JUMP = r"(double|air|midair|extra|multi|second|triple|additional|bonus) ?jump\w*|jump (double|in air)"
_JUMP_LIMIT = (
    r"(max|maximum|total|num|number|nb|amount)( of)?( allowed)? jumps?( count| amount)?|jumps? (max|amount|limit)"
)
_JUMP_COUNTER = r"jumps (left|remaining|available|used|done|allowed)|(remaining|available) jumps|jumps? count(er)?"
# By the ability's name in a trial's `needs` or a profile's `unmodelled`.
_WORDINGS = {
    "air_jump": _Wording(f"{_EXTRA_JUMP}|{_JUMP_LIMIT}$|{_JUMP_COUNTER}", unless="buffer|wall"),
    "dash": _Wording(
        r"(air)?dash(es|ing|ed)?|dodg(e|ing)|lunge|blink (speed|distance)|roll (speed|force|dur\w+)", unless="cam|line"
    ),
    "wall_jump": _Wording(r"wall ?(jump\w*|kick|bounce|hop)|jump (off|from) wall"),
    "glide": _Wording(r"glid(e|er|ing)|parachut\w+|paraglid\w+|wingsuit"),
    "mantle": _Wording(
        r"mantl\w+|vault\w*|clamber\w*|(ledge|edge) ?(grab|climb|hang)\w*|(grab|climb|hang)\w* ledge|on ledge"
    ),
    "held_jump": _Wording(
        r"jump (max )?(hold|held) (time|duration|force)|hold jump (time|force)|max jump (time|duration)"
    ),
    "sprint": _Wording(r"sprint\w*"),
    "crouch": _Wording(r"crouch\w*|duck(ing|ed)|crawl(ing)?|prone", unless="eye|half height|walk speed crouched"),
    "crouch_jump": _Wording(r"(crouch|duck) ?jump\w*|jump crouch\w*"),
    "bunny_hop": _Wording(r"b(unny)? ?hop\w*"),
    "teleport": _Wording(r"teleport\w*", unless="spawn|checkpoint|anim|physics|type"),
    "wall_run": _Wording(r"wall ?(run|rid|climb)\w*"),
    "slide": _Wording(
        r"slid(e|ing)", unless="move and|collision|ceiling|angle|slope|steep|wall|door|^slide$|max|audio|weapon|gun"
    ),
    "grapple": _Wording(
        r"grappl\w+|hookshot|(hook|rope|reel|tether|swing) (speed|force|length|point)|zip ?line", unless="arm|leg"
    ),
    "fly": _Wording(r"(free)?fly(ing)?|flight|jet ?pack|no ?clip", unless="braking|cam|in flight"),
    "swim": _Wording(r"swim\w*", unless="braking|can swim"),
    "ladder": _Wording(r"ladders?|climb(ing|able)?", unless="ledge|stair|step|wall|slope"),
    "launch": _Wording(
        r"(jump|bounc|launch|boost|spring)\w* ?pad|trampoline|launch (character|player)|knock ?back|bounce",
        unless="cam|head",
    ),
}
_SUGGESTS = {ability: re.compile(rf"\b(?:{wording.suggests})\b") for ability, wording in _WORDINGS.items()}

_SWITCH_WORD = re.compile(r"\b(enabled?|allow(ed)?|can|use|player)\b")
# The whole name of a setting that counts the jumps in the air, and of one that also counts the jump from the ground.
_AIR_JUMP_COUNT = (
    r"((max|num|number|nb|amount)( of)? )?((air|extra|additional|double) jumps?|jumps? in air)"
    r"( count| amount| allowed| max)?"
)
_TOTAL_JUMP_COUNT = rf"(?:{_JUMP_LIMIT})( count)?|jumps? count( max)?|jumps( allowed)?"
_DASH_TIME = r"(max )?dash(ing)? (time|duration|length)( seconds)?"
_STRENGTH_WORDS = ("velocity", "speed", "force", "power", "strength", "impulse", "height")
_PAD_OR_LADDER = re.compile(r"pad\b|trampoline|ladder")


def _abilities_suggested_by(name: str) -> list[str]:
    text = phrase(name)
    return [
        ability
        for ability, wording in _WORDINGS.items()
        if _SUGGESTS[ability].search(text) and not re.search(wording.unless, text)
    ]


def first_clues(names: Iterable[Clue]) -> Clues:
    """Returns, for each ability that any of the names suggests, the first name that does."""
    clues: Clues = {}
    seen: set[str] = set()
    for name in names:
        if name.text not in seen:
            seen.add(name.text)
            for ability in _abilities_suggested_by(name.text):
                clues.setdefault(ability, name)
    return clues


def pad_and_ladder_clues(project: Project, suffix: str) -> Clues:
    """Returns clues from the names of all the project's files of one kind, since pads and ladders have their own."""
    paths = (path for path in project.by_suffix[suffix] if _PAD_OR_LADDER.search(phrase(path.stem)))
    clues = first_clues(Clue(path, 1, path.stem) for path in paths)
    return {ability: clue for ability, clue in clues.items() if ability in ("launch", "ladder")}


def _setting_called(pattern: str, settings: Mapping[str, FoundValue]) -> FoundValue | None:
    """Returns the first setting whose whole phrase matches a pattern, with guesses last."""
    matches = (found for name, found in settings.items() if re.fullmatch(pattern, phrase(name)))
    return min(matches, key=lambda found: found.is_guess, default=None)


def _ability_switched_by(name: str) -> str | None:
    """Returns the ability that a setting such as `can_dash` is for. `allow_air_dash` is for only a part of one."""
    subject = _SWITCH_WORD.sub("", phrase(name)).strip()
    if subject == phrase(name):
        return None
    return next((ability for ability, pattern in _SUGGESTS.items() if pattern.fullmatch(subject)), None)


def switched_off(settings: Mapping[str, FoundValue], is_set_elsewhere: Callable[[str], bool]) -> set[str]:
    """Returns the abilities whose switch is off or whose count allows none, unless a pickup may change that setting."""
    fixed = {
        name: found for name, found in settings.items() if _abilities_suggested_by(name) and not is_set_elsewhere(name)
    }
    off = set(filter(None, (_ability_switched_by(name) for name, found in fixed.items() if not found.value)))
    in_air = _setting_called(_AIR_JUMP_COUNT, fixed)
    if in_air and in_air.value == 0:
        off.add("air_jump")
    return off


def allows_one_jump(settings: Mapping[str, FoundValue], is_set_elsewhere: Callable[[str], bool]) -> bool:
    """Returns whether the only count of jumps is a total of one. That jump may still be made in a fall."""
    totals = [name for name in settings if re.fullmatch(_TOTAL_JUMP_COUNT, phrase(name))]
    is_one = bool(totals) and all(settings[name].value == 1 and not is_set_elsewhere(name) for name in totals)
    return is_one and not _setting_called(_AIR_JUMP_COUNT, settings)


def _air_jump_count(settings: Mapping[str, FoundValue], clue: Clue) -> FoundValue | None:
    """Returns how many jumps can be made in the air: by a setting, or else one if the clue says "double"."""
    if in_air := _setting_called(_AIR_JUMP_COUNT, settings):
        return in_air
    total = _setting_called(_TOTAL_JUMP_COUNT, settings)
    if total and total.value > 1:
        return total.derive(total.value - 1)
    if "double" in phrase(clue.text):
        return FoundValue(1, clue.file, clue.line, "derived", clue.text)
    return None


def _air_jump_velocity(settings: Mapping[str, FoundValue], jump_velocity: FoundValue) -> FoundValue | None:
    """Returns the air jump's speed, by the ratio of two settings such as `double_jump_force` and `jump_force`."""
    for strength in reversed(_STRENGTH_WORDS):
        in_air = _setting_called(rf"(?:{_EXTRA_JUMP}) {strength}", settings)
        from_ground = _setting_called(f"jump {strength}", settings)
        if in_air and from_ground and in_air.value * from_ground.value > 0 and in_air.value != from_ground.value:
            ratio = in_air.value / from_ground.value
            speed_ratio = math.sqrt(ratio) if strength == "height" else ratio
            return in_air.derive(jump_velocity.value * speed_ratio).as_guess("going by its name")
    return None


def _air_jump_values(settings: Mapping[str, FoundValue], clue: Clue, jump_velocity: FoundValue | None) -> Values:
    """Returns the count of air jumps if it is believable, with their speed if that differs from the first jump's."""
    count = _air_jump_count(settings, clue)
    if not count or count.value not in range(1, MOST_AIR_JUMPS + 1):
        return {}
    # The code may ignore the count, or refill it just after a jump, so it is never sure.
    values = {"air_jumps": count.as_guess("going by its name")}
    if jump_velocity and (velocity := _air_jump_velocity(settings, jump_velocity)):
        values["air_jump_velocity"] = velocity
    return values


def _dash_values(settings: Mapping[str, FoundValue], clue: Clue, speed: FoundValue) -> Values:
    """Returns a dash's values if its time is known. It is guessed to work once in the air, and to ignore gravity."""
    time = _setting_called(_DASH_TIME, settings)
    if not time or not 0 < time.value < LONGEST_DASH_S:
        return {}
    return {
        "dash.speed": speed,
        "dash.time": time,
        "dash.air": FoundValue(1, clue.file, clue.line).as_guess("this was not read"),
        "dash.gravity": FoundValue(0, clue.file, clue.line, word="false").as_guess("this was not read"),
    }


def ability_values(
    clues: Clues,
    settings: Mapping[str, FoundValue],
    *,
    jump_velocity: FoundValue | None,
    dash_speed: FoundValue | None,
) -> Values:
    """Returns the numbers of air jumps and of a dash, where there is a clue to them and the settings are plain.

    `jump_velocity` is that of the jump from the ground, and `dash_speed` is one that was seen to move the body.
    """
    values: Values = {}
    if "air_jump" in clues:
        values |= _air_jump_values(settings, clues["air_jump"], jump_velocity)
    if "dash" in clues and dash_speed:
        values |= _dash_values(settings, clues["dash"], dash_speed)
    return values
