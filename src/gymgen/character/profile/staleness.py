"""Telling whether a profile's `[limits]` still belong to its other settings, and leaving out those that do not."""

import math
from collections.abc import Iterator

from gymgen.character.profile.played import WALKED, Limits
from gymgen.character.profile.schema import Profile
from gymgen.core.errors import listing
from gymgen.core.text import number

# The settings that what is walked rests on, and the further ones that a jump rests on.
BODY_KEYS = ("shape", "height", "radius", "crouch_height", "skin", "step_height", "max_slope")
MOVING_KEYS = (
    "run_speed",
    "sprint_speed",
    "speed_boost",
    "accel_time",
    "jump_velocity",
    "gravity",
    "fall_gravity_multiplier",
    "jump_hold_time",
    "terminal_fall_speed",
    "air_speed",
    "air_step",
    "coyote_time",
    "mantle_reach",
    "air_jumps",
    "air_jump_velocity",
    "crouch_lift",
    "moves",
    "dash",
    "glide",
    "wall_jump",
    "tick_rate",
    "integrator",
)
# Two numbers that differ by less than this share are one. With less, writing a profile in other units makes it stale.
SAME_SHARE = 2e-3


def _flattened(key: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for inner, each in value.items():
            yield from _flattened(f"{key}.{inner}", each)
    elif isinstance(value, tuple):
        for place, each in enumerate(value, 1):
            yield from _flattened(f"{key}.{place}", each)
    else:
        yield key, f"{value:.4g}" if isinstance(value, float) else "_".join(str(value).lower().split())


def _movement_of(profile: Profile) -> dict[str, str]:
    stated = profile.model_dump(include={*BODY_KEYS, *MOVING_KEYS}, exclude_defaults=True)
    return dict(pair for key, value in stated.items() for pair in _flattened(key, value))


def measured_with(profile: Profile) -> str:
    """Returns the settings that limits rest on, as the text that `[limits]` keeps. It is in metres and seconds."""
    return " ".join(f"{key}={value}" for key, value in _movement_of(profile).items())


def _is_same(then: str, now: str) -> bool:
    old = number(then)
    new = number(now)
    return then == now if old is None or new is None else math.isclose(old, new, rel_tol=SAME_SHARE)


def without_stale_limits(profile: Profile) -> tuple[Profile, list[str]]:
    """Returns a profile with only the limits that still hold, and a note if any do not."""
    limits = profile.limits
    if not (limits.jumps or any(map(limits.of, WALKED))):
        return profile, []
    then = dict(each.partition("=")[::2] for each in (limits.measured_with or "").split())
    now = _movement_of(profile)
    changed = [key for key in then | now if not _is_same(then.get(key, ""), now.get(key, ""))]
    if not changed:
        return profile, []
    has_same_body = set(changed).isdisjoint(BODY_KEYS)
    of_walking = {"jumps": (), "counted": (), "run_up": None, "measured_with": measured_with(profile)}
    of_any_body = Limits.model_construct(climbs_walls=limits.climbs_walls)
    kept = limits.model_copy(update=of_walking) if has_same_body else of_any_body
    note = (
        f"The measured limits{' of gaps and ledges' if has_same_body else ''} are stale, since {listing(changed)} "
        "changed after they were measured. The wider estimated bounds are used until you measure the game again."
    )
    is_news = bool(limits.jumps) or not has_same_body
    return profile.model_copy(update={"limits": kept}), [note] if is_news else []
