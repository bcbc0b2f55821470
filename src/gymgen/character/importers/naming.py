"""What a field is, going by its name alone. Names mislead, so this is the last resort."""

import re
from collections.abc import Iterable, Mapping

from gymgen.character.importers.values import Found, Values, words
from gymgen.character.profile.fields import quantity_of
from gymgen.character.profile.schema import Profile

# Ways of moving that a profile does not describe.
SPECIAL = (
    "swim|water|climb|ladder|fly|freefly|wall|dash|slid|roll|dodge|glid|knock|grappl"
    "|noclip|prone|vault|ledge|zip|dead|dive|jet|mantl|rope|reel|hook|swing|tether|lunge|pole"
)
_GAITS = {
    "crouch": "crouch|sneak|duck",
    "sprint": "sprint|shift|fast",
    "jog": "jog",
    "run": "run(ning)?$",
    "walk": "walk",
}
_FILLER = {"player", "character", "base", "default", "normal", "the", "value", "amount", "stats", "standing", "capsule"}
_SPEED_WORDS = {"move", "movement", "moving", "max", "maximum", "top", "ground", "on", "forward", "travel"}
# Each key, with the sets of words that name it and nothing else.
_NAMES = {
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
_KEYS = {frozenset(name.split()): key for key, names in _NAMES.items() for name in names.split("|")}


def gait_of(texts: Iterable[str]) -> str:
    """Empty for a speed that names no gait."""
    for text in texts:
        for gait, stems in _GAITS.items():
            if any(re.match(stems, word) for word in words(text)):
                return gait
    return ""


def _ordinary_gaits(gaits: Mapping[str, Found]) -> tuple[Found | None, Found | None, Found | None]:
    """The walk, the run and the sprint. Projects also have a jog, and a speed with no gait in its name."""
    plain, walk, jog, run, sprint = (gaits.get(gait) for gait in ("", "walk", "jog", "run", "sprint"))
    if jog or (plain and walk and run and walk.value < plain.value < run.value):
        return walk, jog or plain, sprint or run
    if run:
        return walk or plain, run, sprint
    if plain:
        return walk, plain, sprint
    if walk:
        return walk, walk.doubted("there is no faster ordinary speed, so this is taken as the run"), sprint
    return None, sprint and sprint.doubted("this is the only speed"), sprint


def speed_values(gaits: Mapping[str, Found]) -> Values:
    """From the project's gaits to a profile's, where `run_speed` is the ordinary one."""
    walk, run, sprint = _ordinary_gaits(gaits)
    if sprint and run and sprint.value < run.value:
        is_multiplier = sprint.value > 1
        sprint = (
            sprint.giving(sprint.value * run.value, run).doubted("taken as a multiplier") if is_multiplier else None
        )
    if walk and run and walk.value > run.value:
        walk = None
        run = run.doubted("it is slower than the walk")
    found = {"walk_speed": walk, "run_speed": run, "sprint_speed": sprint, "crouch_speed": gaits.get("crouch")}
    return {key: each for key, each in found.items() if each}


def _may_be_zero(key: str) -> bool:
    quantity = quantity_of(Profile, key)
    return quantity is not None and quantity.low == 0 and quantity.kind != "angle"


def by_name(fields: Mapping[str, Found]) -> Values:
    values: Values = {}
    gaits: dict[str, Found] = {}
    multipliers: dict[str, Found] = {}
    for name, signed in fields.items():
        found = signed.giving(abs(signed.value))
        own = words(name) - _FILLER
        gait = gait_of([name])
        rest = {word for word in own if not gait_of([word])} - _SPEED_WORDS
        if key := _KEYS.get(frozenset(own)):
            if found.value or _may_be_zero(key):
                values.setdefault(key, found)
        elif rest == {"speed"} and found.value:
            gaits[gait] = gaits[gait].doubted("another field has a name like it") if gait in gaits else found
        elif gait and rest - {"speed"} in ({"multiplier"}, {"modifier"}, {"mult"}, {"factor"}):
            multipliers[gait] = found
    if base := gaits.get("") or gaits.get("walk"):
        gaits = {gait: each.giving(each.value * base.value, base) for gait, each in multipliers.items()} | gaits
    return values | speed_values(gaits)
