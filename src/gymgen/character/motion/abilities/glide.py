"""A fall whose speed is capped, perhaps with a forward speed of its own."""

import math
from functools import partial

from gymgen.character.motion.technique import Leap, Technique
from gymgen.character.profile.schema import Glide, Profile

SLOWEST_TURN_S = 0.1  # With partial air control and no acceleration time, to gain the run speed at full control.


def _capped(glide: Glide, leap: Leap) -> Leap:
    return leap._replace(falling=leap.falling._replace(terminal_mps=min(leap.falling.terminal_mps, glide.fall_speed)))


def _speeding_up_s(profile: Profile, gain_mps: float) -> float:
    if not profile.air_control:
        return math.inf
    run_s = max(profile.accel_time, SLOWEST_TURN_S if profile.air_control < 1 else 0)
    return gain_mps / profile.run_speed * run_s / profile.air_control


def _surely(profile: Profile, glide: Glide, leap: Leap) -> Leap:
    """All of the fall is one glide, from the top of the last jump."""
    leap = _capped(glide, leap)._replace(falls_m=(sum(leap.falls_m),))
    gain_mps = (glide.speed or leap.mps) - leap.mps
    gliding_s = max(0, leap.falling_s - _speeding_up_s(profile, gain_mps)) if gain_mps > 0 else leap.falling_s
    return leap._replace(extra_m=leap.extra_m + gain_mps * gliding_s)


def _at_most(profile: Profile, glide: Glide, leap: Leap) -> Leap:
    """Some games give the glide's speed on the way up too."""
    return _capped(glide, leap)._replace(mps=max(leap.mps, (glide.speed or 0) * (profile.speed_boost or 1)))


def is_in(profile: Profile) -> bool:
    return bool(profile.glide)


def added_to(technique: Technique, profile: Profile) -> Technique:
    assert profile.glide
    return technique._replace(
        needs=(*technique.needs, "glide"),
        sure_aids=(*technique.sure_aids, partial(_surely, profile, profile.glide)),
        most_aids=(*technique.most_aids, partial(_at_most, profile, profile.glide)),
        presses=technique.presses + 1,
        is_fitted=False,
    )
