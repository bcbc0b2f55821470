"""Finding the tucks: crouches in mid-air, which draw the feet up.

It takes a track with its arcs, and gives `Tucks`. A tuck moves the feet and leaves their speed alone. So the arc after
it peaks at the same moment as the arc before it, but higher. That shows with no record of the body's height.
"""

from typing import NamedTuple

import numpy as np

from gymgen.measure.events.arcs import Arcs
from gymgen.measure.reading.track import Track
from gymgen.measure.stretches import Flags, Stretches
from gymgen.world.geometry.mesh import Floats

# The least lift that counts. Too low takes the change of gravity at the top of a jump for one.
LEAST_LIFT_M = 0.08
# Two arcs peak at the same moment if they do so within this many steps. Too low misses a tuck across the top of a jump
# that falls faster than it rose, and too high takes a jump that floats there for a tuck.
SAME_APEX_STEPS = 1.1
# A tuck takes at most this long. Too low misses a slow crouch, and too high joins arcs that peak together by chance.
LONGEST_TUCK_S = 0.5
# The share within which two tucks agree in lift. Too high lets accidents agree.
SAME_LIFT_SHARE = 0.02


class Tucks(NamedTuple):
    steps: Stretches  # From the end of the arc before each to the first step of the arc after it.
    lift_m: Floats  # (tucks,) How far each raised the feet.


def _lifts_between(track: Track, arcs: Arcs, is_air: Flags, *, apart: int) -> Tucks:
    """Returns the tucks between each arc and the one that is `apart` arcs later."""
    earlier = np.arange(max(arcs.size - apart, 0))
    before = arcs.only(earlier)
    after = arcs.only(earlier + apart)
    steps = Stretches(np.minimum(before.steps.end, after.steps.first), after.steps.first + 1)
    lift_m = after.apex_y - before.apex_y

    is_one_flight = (steps.totals(~is_air) == 0) & (track.seconds(steps) <= LONGEST_TUCK_S)
    peak_together = np.abs(after.apex_t - before.apex_t) <= SAME_APEX_STEPS * np.median(track.dt)
    # Far from the top, a small error in a parabola is a large one in its peak. So the feet must be seen to rise too.
    seen_m = track.y[after.steps.first] - before.y_at(track.t[after.steps.first])
    is_tuck = is_one_flight & peak_together & (np.minimum(lift_m, seen_m) > LEAST_LIFT_M)
    return Tucks(steps.only(is_tuck), lift_m[is_tuck])


def tucks_of(track: Track, arcs: Arcs, is_air: Flags) -> Tucks:
    """Returns the tucks, in no order.

    One that draws the feet up at an even rate makes an arc of its own, as a weak air jump does. So it counts only if
    another has the same lift, and there is no record of the body's height to say otherwise.
    """
    sudden = _lifts_between(track, arcs, is_air, apart=1)
    even = _lifts_between(track, arcs, is_air, apart=2)
    is_alike = np.abs(even.lift_m[:, None] / even.lift_m - 1) < SAME_LIFT_SHARE
    holds_a_sudden_one = even.steps.totals(sudden.steps.mask(track.step_count)) > 0
    is_kept = (is_alike.sum(axis=1) > 1) & ~holds_a_sudden_one & (track.body_height_m is None)
    first = np.r_[sudden.steps.first, even.steps.first[is_kept]]
    end = np.r_[sudden.steps.end, even.steps.end[is_kept]]
    return Tucks(Stretches(first, end), np.r_[sudden.lift_m, even.lift_m[is_kept]])
