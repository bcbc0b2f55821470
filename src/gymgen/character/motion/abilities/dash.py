"""A burst of level speed in mid-air. Without gravity it also stops the fall, which then starts again from rest."""

import math
from functools import partial

from gymgen.character.motion.technique import Leap, Technique
from gymgen.character.profile.schema import Dash, Profile

# The share of the last fall after which a sure dash starts. Half would go furthest, but this is easy to time.
EARLY = 0.08


def _surely(profile: Profile, dash: Dash, leap: Leap) -> Leap:
    whole_ticks_s = math.floor(round(dash.time * profile.tick_rate, 6)) / profile.tick_rate
    dashing_s = dash.air * whole_ticks_s
    *earlier_m, last_m = leap.falls_m
    if dash.gravity:
        # It takes the place of ordinary flight, or of a glide, and is over at the landing.
        ordinary_mps = max(leap.mps, (profile.glide and profile.glide.speed) or 0)
        gain_m = max(0, dash.speed - ordinary_mps) * min(dashing_s, leap.falling.fall_s(last_m))
        return leap._replace(extra_m=leap.extra_m + gain_m)
    falls_m = (*earlier_m, EARLY * last_m, (1 - EARLY) * last_m) if dash.air else leap.falls_m
    return leap._replace(falls_m=falls_m, extra_m=leap.extra_m + dash.speed * dashing_s)


def _at_most(profile: Profile, dash: Dash, leap: Leap) -> Leap:
    # With none in the air, one on the ground still carries its last tick over the edge.
    dashing_s = dash.air * dash.time + max(1, dash.air) / profile.tick_rate
    speed_mps = dash.speed * (profile.speed_boost or 1)
    if dash.gravity:
        aloft_s = math.inf if profile.glide else leap.time_s + profile.coyote_time
        return leap._replace(extra_m=leap.extra_m + max(0, speed_mps - leap.mps) * min(dashing_s, aloft_s))
    count = len(leap.falls_m) + dash.air
    return leap._replace(falls_m=(sum(leap.falls_m) / count,) * count, extra_m=leap.extra_m + speed_mps * dashing_s)


def is_in(profile: Profile) -> bool:
    return bool(profile.dash)


def added_to(technique: Technique, profile: Profile) -> Technique:
    assert profile.dash
    return technique._replace(
        needs=(*technique.needs, "dash"),
        sure_aids=(*technique.sure_aids, partial(_surely, profile, profile.dash)),
        most_aids=(*technique.most_aids, partial(_at_most, profile, profile.dash)),
        presses=technique.presses + profile.dash.air,
        is_fitted=False,
    )
