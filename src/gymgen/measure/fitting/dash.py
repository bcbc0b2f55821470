"""Fitting the dash: its speed, its time, and how it acts in the air.

It takes a `Motion`, and gives `MeasuredValue`s. The dashes are the bursts whose peaks agree, and there must be two.
A profile's dash has one speed and ends at once. So a dash that fades, or that leaves the body sliding, is given its
peak speed for as long as it takes to cover the most ground that any dash did, and is marked as fitted.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gymgen.measure.clusters import greatest_repeated, heaviest_cluster
from gymgen.measure.events.bursts import lasting_speed_mps
from gymgen.measure.events.motion import Motion
from gymgen.measure.fitting.abilities import MOST_IN_A_FLIGHT
from gymgen.measure.fitting.value import MeasuredBasis, MeasuredValue
from gymgen.measure.reading.track import Track
from gymgen.measure.stretches import Flags, Stretches
from gymgen.world.geometry.mesh import Floats, Ints

# A step is at full speed if it has this share of its burst's peak. Too low takes in the steps that are only partly in
# the dash, and too high breaks the dash up by rounding.
FULL_SPEED_SHARE = 0.97
# The share within which dashes agree in speed. Too high mixes in shoves and boosts.
SAME_DASH_SHARE = 0.02
# A wall or a jump may end a dash early, so one of the longer dashes is taken: this share are shorter.
DASH_TIME_QUANTILE = 0.7
# The share within which the peaks of dashes agree. The rows catch a fading dash at different moments, so it is wide.
SAME_PEAK_SHARE = 0.15
# A steady dash stands for them all if none is faster, or covers more ground, by this share. Too low marks a steady
# dash as only fitted, and too high understates one.
COVERED_SHARE = 0.03
# The body slides on from a dash while it is this many times the top speed. Too low takes rounding for a slide.
SLIDING_RATIO = 1.02
# A dash is in the air if this share of its steps are. Too low counts one that only runs off an edge.
IN_AIR_SHARE = 0.7
# The briefest dash that a profile can hold.
SHORTEST_DASH_S = 0.01


class _Dash(NamedTuple):
    speed_mps: float
    time_s: float
    samples: int  # How many dashes it was taken from.
    basis: MeasuredBasis


def _is_at_full_speed(track: Track, bursts: Stretches) -> Flags:
    """Returns whether each step of the track is in a burst, and at that burst's peak speed."""
    steps, owners = bursts.members()
    peaks_mps = bursts.greatest(track.speed_mps)
    is_full_speed = np.zeros(track.step_count, bool)
    is_full_speed[steps] = track.speed_mps[steps] > FULL_SPEED_SHARE * peaks_mps[owners]
    return is_full_speed


def _dashing_s(track: Track, steps: Ints, dash_mps: float, *, outward: int) -> Floats:
    """Returns how much of each step beside a dash was spent dashing. `outward` is -1 before a dash, and 1 after it.

    Such a step's speed lies between the dash's and that of the next step out. A single tick cannot be split.
    """
    steps = track.clamped(steps)
    outside_mps = np.nan_to_num(track.speed_mps[track.clamped(steps + outward)])
    shares = (track.speed_mps[steps] - outside_mps) / np.maximum(dash_mps - outside_mps, 1)
    shares = np.clip(np.nan_to_num(shares), 0, 1)
    return np.where(track.is_one_tick(steps), 0, shares * track.dt[steps])


def _dash_time_s(track: Track, dashes: Stretches, dash_mps: float) -> float:
    """Returns how long a dash lasts when nothing ends it early, to the millisecond."""
    before_s = _dashing_s(track, dashes.first - 1, dash_mps, outward=-1)
    after_s = _dashing_s(track, dashes.end, dash_mps, outward=1)
    times_s = track.seconds(dashes) + (before_s + after_s)
    return round(float(np.quantile(times_s, DASH_TIME_QUANTILE, method="higher")), 3)


def _steady_dash(track: Track, bursts: Stretches) -> _Dash | None:
    """Returns the speed that two or more bursts kept, and for how long."""
    kept = Stretches.where(_is_at_full_speed(track, bursts))
    kept = kept.only(kept.lengths > 1)
    speed = heaviest_cluster(track.means(kept, track.speed_mps), within=SAME_DASH_SHARE, weights=track.seconds(kept))
    if not speed or speed.size < 2:
        return None
    dashes = kept.only(speed.members)
    # Two steps of several ticks may each be only partly in the dash, which was then faster and briefer than it seems.
    shows_its_speed = (dashes.lengths > 2) | track.is_one_tick(dashes.first)
    basis: MeasuredBasis = "measured" if shows_its_speed.any() else "fitted"
    return _Dash(speed.value, _dash_time_s(track, dashes, speed.value), speed.size, basis)


def _ground_covered_m(track: Track, bursts: Stretches, top_mps: float) -> Floats:
    """Returns the length of each burst, with what it gained on the top speed in the slide that followed it."""
    fast = Stretches.where(track.speed_mps > SLIDING_RATIO * top_mps)
    slide_ends = fast.end[np.searchsorted(fast.first, bursts.first, "right") - 1]
    next_firsts = np.r_[bursts.first[1:], track.step_count]
    slides = Stretches(bursts.end, np.minimum(slide_ends, next_firsts))
    return bursts.totals(track.speed_mps * track.dt) + slides.totals((track.speed_mps - top_mps) * track.dt)


def _dash_of(track: Track, bursts: Stretches) -> _Dash:
    """Returns a dash that is as fast as any of these bursts, and covers as much ground."""
    top_mps = lasting_speed_mps(track) or 0
    peak_mps = float(bursts.greatest(track.speed_mps).max())
    covered_m = _ground_covered_m(track, bursts, top_mps)

    if steady := _steady_dash(track, bursts):
        # A step at either end of a burst may be partly a run.
        running_s = np.maximum(track.seconds(bursts) - steady.time_s, 0)
        allowed_m = steady.speed_mps * steady.time_s + top_mps * running_s
        if max(peak_mps / steady.speed_mps, (covered_m / allowed_m).max()) <= 1 + COVERED_SHARE:
            return steady
    time_s = math.ceil(covered_m.max() / peak_mps * 1000) / 1000
    return _Dash(peak_mps, max(time_s, SHORTEST_DASH_S), bursts.size, "fitted")


def _air_dash_values(motion: Motion, dashes: Stretches) -> Iterator[MeasuredValue]:
    """Yields whether gravity acts during a dash, and how many fit in a flight, if any dash was made in the air."""
    track = motion.track
    is_full_speed = _is_at_full_speed(track, dashes)  # The body may fall, or land, as a dash fades.
    in_air = dashes.only(dashes.totals(is_full_speed & motion.is_air) > IN_AIR_SHARE * dashes.totals(is_full_speed))
    if not in_air.size:
        return
    is_level = in_air.totals(is_full_speed & track.is_level) >= in_air.totals(is_full_speed) / 2
    yield MeasuredValue("dash.gravity", bool(is_level.mean() < 0.5), in_air.size, "dashes in the air")
    most = int(motion.count_by_flight(in_air.first + 1).max(initial=1))
    yield MeasuredValue("dash.air", min(most, MOST_IN_A_FLIGHT), in_air.size, "dashes in the air", "at least")


def dash_values(motion: Motion) -> Iterator[MeasuredValue]:
    """Yields the values of the `[dash]` table, or nothing unless two bursts agree in their peak."""
    peaks_mps = motion.bursts.greatest(motion.track.speed_mps)
    peak = greatest_repeated(peaks_mps, within=SAME_PEAK_SHARE)
    if not peak:
        return
    # One burst that is faster than all the others is a shove, which checking reports.
    dashes = motion.bursts.only(peaks_mps <= peaks_mps[peak.members].max())
    dash = _dash_of(motion.track, dashes)
    yield MeasuredValue("dash.speed", dash.speed_mps, dash.samples, "dashes", dash.basis)
    yield MeasuredValue("dash.time", dash.time_s, dash.samples, "dashes", dash.basis)
    yield from _air_dash_values(motion, dashes)
