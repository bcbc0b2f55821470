"""Finding steady horizontal speeds, and the short bursts that are far faster than any of them.

It takes a track, and gives stretches of steps. The fastest speed that is ever held for longer than a dash is taken for
the character's top speed, and a burst is a sudden, brief stretch well above that.
"""

import numpy as np

from gymgen.measure.reading.track import Track
from gymgen.measure.stretches import Flags, Stretches

# The share by which a steady speed may change from one step to the next, and from the first half of a stretch to the
# second. If they are too low, a gentle turn breaks a run up. If they are too high, speeding up passes for a gait.
STEADY_STEP_SHARE = 0.004
STEADY_HALVES_SHARE = 0.01
# Anything slower is not travel. Too low makes a gait of creeping along a wall, and too high misses a slow walk.
SLOWEST_TRAVEL_MPS = 0.2
# A speed that is held this long is a gait. Too low takes a long dash for a sprint, and too high does the reverse.
LONGEST_DASH_S = 0.75
# A burst lasts this long, and is this many times the top speed. Lower values take a shove for a dash, and higher ones
# miss a short or a weak dash.
SHORTEST_BURST_S = 0.04
BURST_RATIO = 1.25
# A briefer one counts if it gains this much ground on the top speed. Too low takes a push out of a wall for a dash.
LEAST_BRIEF_GAIN_M = 1.0
# A burst reaches this share of its peak within this many steps. Stricter misses a dash that eases in, and looser takes
# a slide down a slope for a dash.
SUDDEN_SHARE = 0.8
SUDDEN_STEPS = 3


def steady_speeds(track: Track, among: Flags, *, least_s: float) -> Stretches:
    """Returns the stretches, among the flagged steps, over which one horizontal speed is held for `least_s` or more."""
    speed_mps = track.speed_mps
    is_moving = among & (speed_mps > SLOWEST_TRAVEL_MPS)
    is_like_the_next = np.abs(np.diff(speed_mps)) <= STEADY_STEP_SHARE * speed_mps[1:] + track.noise_mps[1:]
    steady = Stretches.linked(is_moving[1:] & is_moving[:-1] & is_like_the_next)
    steady = steady.only(track.seconds(steady) >= least_s)

    # A slow change passes that test at every step, so the two halves must agree too.
    early_mps = track.means(Stretches(steady.first, steady.middles), speed_mps)
    late_mps = track.means(Stretches(steady.middles, steady.end), speed_mps)
    return steady.only(np.abs(late_mps / early_mps - 1) < STEADY_HALVES_SHARE)


def bursts_above(track: Track, top_speed_mps: float) -> Stretches:
    """Returns the stretches, of any length, that are well above a speed, begin suddenly, and are not mainly a fall."""
    fast = Stretches.where(track.speed_mps > BURST_RATIO * top_speed_mps)
    gains_m = fast.totals((track.speed_mps - top_speed_mps) * track.dt)
    is_enough = (track.seconds(fast) >= SHORTEST_BURST_S) | (gains_m >= LEAST_BRIEF_GAIN_M)
    fast = fast.only(is_enough & (fast.lengths > 1))
    peak_mps = fast.greatest(track.speed_mps)
    starts = Stretches(fast.first, np.minimum(fast.first + SUDDEN_STEPS, fast.end))
    is_sudden = starts.greatest(track.speed_mps) >= SUDDEN_SHARE * peak_mps
    is_no_plunge = track.means(fast, track.upward_mps) > -peak_mps / 2
    return fast.only(is_sudden & is_no_plunge)


def lasting_speed_mps(track: Track) -> float | None:
    """Returns the fastest speed that was held for longer than a dash, or None if none was."""
    lasting = steady_speeds(track, ~track.is_cut, least_s=LONGEST_DASH_S)
    return float(track.means(lasting, track.speed_mps).max()) if lasting.size else None


def bursts_of(track: Track) -> Stretches:
    """Returns the bursts that may be dashes. There are none if no speed was held for long enough to compare with."""
    top_speed_mps = lasting_speed_mps(track)
    if top_speed_mps is None:
        return Stretches.where(np.zeros(0, bool))
    bursts = bursts_above(track, top_speed_mps)
    return bursts.only(track.seconds(bursts) < LONGEST_DASH_S)
