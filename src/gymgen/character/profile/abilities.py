"""The abilities by name: the settings behind each, and how to take one away."""

import re
from collections.abc import Iterable

from gymgen.character.profile.fields import key_of
from gymgen.character.profile.schema import Profile
from gymgen.core.errors import BadValue, quoted
from gymgen.core.text import unaccented

# By the name in a trial's `needs`. An ability is taken away by giving its settings their defaults.
SETTINGS = {
    "sprint": ("sprint_speed",),
    "crouch": ("crouch_height", "crouch_speed"),
    "speed_boost": ("speed_boost",),
    "held_jump": ("jump_hold_time",),
    "crouch_jump": ("crouch_lift",),
    "air_jump": ("air_jumps", "air_jump_velocity"),
    "mantle": ("mantle_reach",),
    "dash": ("dash",),
    "glide": ("glide",),
    "wall_jump": ("wall_jump",),
}
PLAIN = "plain"  # What a jump with none of them is called.
# Ways of moving that no setting describes.
_UNMODELLED = re.compile(
    "wall(run|climb|slid)|ladder|grappl|hook|swim|fly|flight|jetpack|slid(e|ing)|teleport|blink|zipline|swing|climb"
    "|rocketjump|groundpound|launch|jumppad|bunnyhop|hover"
)


def move_id(name: str) -> str:
    """A move's name as part of an id. It may be empty."""
    return re.sub(r"[^a-z0-9]+", "_", unaccented(name).lower()).strip("_")


def has(profile: Profile, name: str) -> bool:
    return bool(getattr(profile, SETTINGS[name][0]))


def abilities_of(profile: Profile) -> list[str]:
    """Returns the names of all that a profile has, and that `without` can take away."""
    own = (name for name in SETTINGS if has(profile, name))
    return [*own, *(move.name for move in profile.moves), *profile.unmodelled]


def id_of(profile: Profile, name: str) -> str:
    """An ability's or a move's name as the end of a metric's id."""
    moves = [move.name for move in profile.moves]
    id = move_id(name)
    return f"move_{moves.index(name)}" if name in moves and id in ("", PLAIN) else id


def unmodelled_advice(key: str) -> str | None:
    """For a key that names such a way of moving."""
    if not _UNMODELLED.search(key_of(key)):
        return None
    name = move_id(key)[:40]
    return f'gymgen cannot model that. Write unmodelled = ["{name}"], and it will say that its barriers leave it out'


def ability_called(profile: Profile, name: str) -> str:
    """As gymgen or the profile spells it. It may be one that the profile lacks. Raises `BadValue` for any other."""
    known = [*SETTINGS, *(move.name for move in profile.moves), *profile.unmodelled]
    if found := next((each for each in known if key_of(each) == key_of(name)), None):
        return found
    raise BadValue(f"there is no ability called {quoted(name)}", f"give one of {', '.join(known)}")


def owned(profile: Profile, names: Iterable[str]) -> list[str]:
    """Returns those of some names that are abilities of the profile's, as it spells them."""
    keys = set(map(key_of, names))
    return [each for each in abilities_of(profile) if key_of(each) in keys]


def without(profile: Profile, names: Iterable[str]) -> Profile:
    for name in names:
        key = key_of(ability_called(profile, name))
        changes: dict[str, object] = {
            "moves": tuple(move for move in profile.moves if key_of(move.name) != key),
            "unmodelled": tuple(each for each in profile.unmodelled if key_of(each) != key),
        }
        for settings in (each for ability, each in SETTINGS.items() if key_of(ability) == key):
            changes |= {setting: Profile.model_fields[setting].default for setting in settings}
        profile = profile.model_copy(update=changes)
    return profile
