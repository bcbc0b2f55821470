"""Says what a project's fields are by their names alone. Names mislead, so this is the last resort.

It takes numbers under the project's names, and gives them under a profile's keys. A name is split into words, filler
such as "player" is dropped, and what is left must match a known name exactly, in any order. This module also maps a
project's gaits onto a profile's, however their speeds were found.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from gymgen.character.importers.values import FoundValue, Values
from gymgen.character.importers.words import words
from gymgen.character.profile.fields import quantity_of
from gymgen.character.profile.schema import Profile

# The stems of words for ways of moving other than walking and jumping. A number near one is not an ordinary setting.
SPECIAL_MOVES = (
    "swim|water|climb|ladder|fly|freefly|wall|dash|slid|roll|dodge|glid|knock|grappl"
    "|noclip|prone|vault|ledge|zip|dead|dive|jet|mantl|rope|reel|hook|swing|tether|lunge|pole"
)
NO_GAIT = ""  # The gait of a speed whose name mentions none, such as `move_speed`.
# The stems that name each gait. The first match wins, so a `crouch_walk_speed` is the crouch's.
_GAIT_STEMS = {
    "crouch": "crouch|sneak|duck",
    "sprint": "sprint|shift|fast",
    "jog": "jog",
    "run": "run(ning)?$",
    "walk": "walk",
}
# Words that add nothing to any name, and words that add nothing to the name of a speed.
_FILLER = {"player", "character", "base", "default", "normal", "the", "value", "amount", "stats", "standing", "capsule"}
_SPEED_FILLER = {"move", "movement", "moving", "max", "maximum", "top", "ground", "on", "forward", "travel"}
# Each key of a profile, with the names that mean it and nothing else.
_NAMES_BY_KEY = {
    "height": "height | body height | controller height",
    "radius": "radius | body radius | controller radius",
    "crouch_height": "crouch height | crouching height | crouched height | height crouching",
    "step_height": "step height | max step height | step offset",
    "max_slope": "max slope | slope limit | max slope angle",
    "accel_time": "accel time | acceleration time",
    "decel_time": "decel time | deceleration time",
    "air_control": "air control",
    "jump_height": "jump height | max jump height",
    "time_to_apex": "time to apex | time to jump apex | jump time to peak | time to peak | seconds to peak",
    "jump_velocity": "jump velocity | jump speed | jump force | jump power | jump strength | jump impulse"
    " | jump up speed",
    "gravity": "gravity | gravity force | gravity down force | gravity strength | gravity acceleration",
    "fall_gravity_multiplier": "fall gravity multiplier | fall multiplier",
    "jump_cut_gravity_multiplier": "jump cut gravity multiplier | low jump multiplier",
    "terminal_fall_speed": "terminal fall speed | terminal velocity | max fall speed",
    "coyote_time": "coyote time | coyote duration | coyote time duration",
    "jump_buffer_time": "jump buffer time | jump buffer | jump buffer duration",
}
_KEY_BY_WORDS = {frozenset(name.split()): key for key, names in _NAMES_BY_KEY.items() for name in names.split("|")}


class _UprightSpeeds(NamedTuple):
    """A profile's three upright speeds. Each is None where the project has none."""

    walk: FoundValue | None
    run: FoundValue | None  # The ordinary speed, with no button held.
    sprint: FoundValue | None


def gait_of(*texts: str) -> str:
    """Returns the gait of the first text that mentions one, or NO_GAIT."""
    for text in texts:
        for gait, stems in _GAIT_STEMS.items():
            if any(re.match(stems, word) for word in words(text)):
                return gait
    return NO_GAIT


def _upright_speeds(by_gait: Mapping[str, FoundValue]) -> _UprightSpeeds:
    """Fits a project's speeds, which may include a jog and one with no gait in its name, to a profile's three."""
    unnamed = by_gait.get(NO_GAIT)
    walk = by_gait.get("walk")
    jog = by_gait.get("jog")
    run = by_gait.get("run")
    sprint = by_gait.get("sprint")
    is_unnamed_a_jog = unnamed and walk and run and walk.value < unnamed.value < run.value
    if jog or is_unnamed_a_jog:
        return _UprightSpeeds(walk, jog or unnamed, sprint or run)
    if run:
        return _UprightSpeeds(walk or unnamed, run, sprint)
    if unnamed:
        return _UprightSpeeds(walk, unnamed, sprint)
    if walk:
        why = "there is no faster ordinary speed, so this is taken as the run"
        return _UprightSpeeds(walk, walk.as_guess(why), sprint)
    return _UprightSpeeds(None, None, sprint)


def speed_values(by_gait: Mapping[str, FoundValue]) -> Values:
    """Returns the speeds of a project's gaits under a profile's keys, with the walk, run and sprint in rising order."""
    walk, run, sprint = _upright_speeds(by_gait)
    if sprint and run and sprint.value < run.value:
        as_multiplier = sprint.derive(sprint.value * run.value, run).as_guess("taken as a multiplier")
        sprint = as_multiplier if sprint.value > 1 else None
    if walk and run and walk.value > run.value:
        walk = None
        run = run.as_guess("it is slower than the walk")
    speeds = {"walk_speed": walk, "run_speed": run, "sprint_speed": sprint, "crouch_speed": by_gait.get("crouch")}
    return {key: found for key, found in speeds.items() if found}


def _may_be_zero(key: str) -> bool:
    """Returns whether zero is a real value for a key. For the other keys, it shows a field that was never set."""
    quantity = quantity_of(Profile, key)
    return quantity is not None and quantity.low == 0 and quantity.kind != "angle"


def values_by_name(fields: Mapping[str, FoundValue]) -> Values:
    """Returns the size of each field whose name is that of a profile's setting, or of a gait's speed or multiplier."""
    values: Values = {}
    speeds: dict[str, FoundValue] = {}
    multipliers: dict[str, FoundValue] = {}
    for name, signed in fields.items():
        found = signed.derive(abs(signed.value))
        telling_words = words(name) - _FILLER
        gait = gait_of(name)
        besides_gait = {word for word in telling_words if gait_of(word) == NO_GAIT} - _SPEED_FILLER
        if key := _KEY_BY_WORDS.get(telling_words):
            if found.value or _may_be_zero(key):
                values.setdefault(key, found)
        elif besides_gait == {"speed"} and found.value:
            speeds[gait] = speeds[gait].as_guess("another field has a name like it") if gait in speeds else found
        elif gait != NO_GAIT and besides_gait - {"speed"} in ({"multiplier"}, {"modifier"}, {"mult"}, {"factor"}):
            multipliers[gait] = found
    if base := speeds.get(NO_GAIT) or speeds.get("walk"):
        for gait, multiplier in multipliers.items():
            speeds.setdefault(gait, multiplier.derive(multiplier.value * base.value, base))
    return values | speed_values(speeds)
