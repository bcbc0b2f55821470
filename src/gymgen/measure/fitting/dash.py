"""Fitting the dash: its speed, its time, and how it acts in the air.

It takes a `Motion`, and gives `MeasuredValue`s. The dashes are the bursts that agree in speed, and there must be two.
A profile's dash has one speed, so a dash that fades is given its mean speed, and is marked as fitted.
"""

from collections.abc import Iterator

import numpy as np

from gymgen.measure.clusters import heaviest_cluster
from gymgen.measure.events.motion import Motion
from gymgen.measure.fitting.abilities import MOST_IN_A_FLIGHT
from gymgen.measure.fitting.value import MeasuredBasis, MeasuredValue
from gymgen.measure.reading.track import Track
from gymgen.measure.stretches import Stretches
from gymgen.world.geometry.mesh import Floats, Ints

# A step is at full speed if it has this share of its burst's peak. Too low takes in the steps that are only partly in
# the dash, and too high breaks the dash up by rounding.
FULL_SPEED_SHARE = 0.97
# Bursts have one speed if they are at full speed for this share of their time. Too low cuts a fading dash to its peak.
STEADY_TIME_SHARE = 0.6
# The share within which dashes agree in speed. Too high mixes in shoves and boosts.
SAME_DASH_SHARE = 0.02
# A wall or a jump may end a dash early, so one of the longer dashes is taken: this share are shorter.
DASH_TIME_QUANTILE = 0.7
# A dash fades if its peak is this many times its mean. Too low marks a steady dash as only fitted.
FADING_RATIO = 1.1
# A dash is in the air if this share of its steps are. Too low counts one that only runs off an edge.
IN_AIR_SHARE = 0.7


def _at_full_speed(motion: Motion) -> Stretches:
    """Returns the bursts without the steps at their ends that are only partly in them. Fading bursts are left whole."""
    track = motion.track
    bursts = motion.bursts
    steps, owners = bursts.members()
    peaks_mps = bursts.greatest(track.speed_mps)
    is_full_speed = np.zeros(track.step_count, bool)
    is_full_speed[steps] = track.speed_mps[steps] > FULL_SPEED_SHARE * peaks_mps[owners]

    full_speed_s = bursts.totals(np.where(is_full_speed, track.dt, 0)).sum()
    if full_speed_s <= STEADY_TIME_SHARE * track.seconds(bursts).sum():
        return bursts
    stretches = Stretches.where(is_full_speed)
    return stretches.only(stretches.lengths > 1)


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


def _air_dash_values(motion: Motion, dashes: Stretches) -> Iterator[MeasuredValue]:
    """Yields whether gravity acts during a dash, and how many fit in a flight, if any dash was made in the air."""
    in_air = dashes.only(dashes.totals(motion.is_air) > IN_AIR_SHARE * dashes.lengths)
    if not in_air.size:
        return
    is_mostly_level = motion.track.means(in_air, motion.track.is_level.astype(np.float64)) > 0.5
    has_gravity = bool(is_mostly_level.mean() < 0.5)
    yield MeasuredValue("dash.gravity", has_gravity, in_air.size, "dashes in the air")
    most = int(motion.count_by_flight(in_air.middles).max(initial=1))
    yield MeasuredValue("dash.air", min(most, MOST_IN_A_FLIGHT), in_air.size, "dashes in the air", "at least")


def dash_values(motion: Motion) -> Iterator[MeasuredValue]:
    """Yields the values of the `[dash]` table, or nothing unless two bursts agree in speed."""
    track = motion.track
    bursts = _at_full_speed(motion)
    speeds_mps = track.means(bursts, track.speed_mps)
    speed = heaviest_cluster(speeds_mps, within=SAME_DASH_SHARE, weights=track.seconds(bursts))
    if not speed or speed.size < 2:
        return
    dashes = bursts.only(speed.members)
    is_steady = np.median(dashes.greatest(track.speed_mps)) < FADING_RATIO * speed.value
    basis: MeasuredBasis = "measured" if is_steady else "fitted"
    yield MeasuredValue("dash.speed", speed.value, dashes.size, "dashes", basis)
    yield MeasuredValue("dash.time", _dash_time_s(track, dashes, speed.value), dashes.size, "dashes", basis)
    yield from _air_dash_values(motion, dashes)
