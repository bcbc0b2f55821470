"""Fitting the horizontal values: the speed of each gait, the time to reach a run, and the top speed in the air.

It takes a `Motion`, and gives `MeasuredValue`s. The time to reach a run is found from how far the body lags behind one
that set off at full speed. That suits a speed that eases in as well as one that rises evenly.
"""

from collections.abc import Iterator

import numpy as np

from gymgen.character.profile.schema import Profile
from gymgen.measure.clusters import Cluster, greatest_repeated
from gymgen.measure.events.bursts import steady_speeds
from gymgen.measure.events.motion import Motion
from gymgen.measure.fitting.gaits import SAME_GAIT_SHARE, SHORTEST_RUN_S, gaits_by_key, steady_runs
from gymgen.measure.fitting.value import MeasuredValue
from gymgen.measure.stretches import Flags, Stretches

# A slower body is at rest. Too high hides the first ticks of a start, and too low misses rests in a jittery engine.
RESTING_MPS = 0.02
# A start is not used if it takes longer than this, if it ever slows by this much in a step, or if its first step is
# this many times the usual one. Looser values let in starts with a stop or a lost row, which seem slower than they are.
LONGEST_START_S = 4
SLOWING_MPS = 0.05
LONGEST_FIRST_STEP_RATIO = 1.2
# A smaller lag is rounding, and the start was instant. Too low gives an instant start a tick of acceleration.
LEAST_LAG_S = 0.002
# A stick that is eased over only makes a start slower, so one of the quicker starts is taken: this share are quicker.
START_QUANTILE = 0.3
# The share within which two steady speeds in the air are one limit. Too high lets accidents agree.
SAME_AIR_SPEED_SHARE = 0.01
# The air is slower than the ground if this many jumps left at top speed, and none kept this share of it. Fewer jumps,
# or a higher share, take a player who eases off for a limit.
FEWEST_FAST_JUMPS = 3
SLOWER_AIR_SHARE = 0.95


def _runs_at_gaits(motion: Motion, gaits: list[Cluster]) -> Stretches:
    """Returns the steady runs whose speed is one of the gaits."""
    runs = steady_runs(motion)
    ratios = motion.track.means(runs, motion.track.speed_mps)[:, None] / [gait.value for gait in gaits]
    return runs.only(np.abs(ratios - 1).min(axis=1) < SAME_GAIT_SHARE)


def _is_clean_start(motion: Motion, starts: Stretches) -> Flags:
    """Returns whether each stretch of speeding up is brief, is on level ground, never slows, and lost no row."""
    track = motion.track
    is_slowing = np.diff(track.speed_mps, append=0) < -SLOWING_MPS - track.noise_mps
    is_smooth = starts.totals(is_slowing | ~motion.is_level_ground) == 0
    is_brief = track.seconds(starts) < LONGEST_START_S
    has_first_row = track.dt[starts.first] <= LONGEST_FIRST_STEP_RATIO * np.median(track.dt)
    return np.asarray(is_smooth & is_brief & has_first_row)


def _accel_time(motion: Motion, gaits: list[Cluster], run_mps: float) -> Iterator[MeasuredValue]:
    """Yields the time from standing to `run_mps`, if any run at a gait began cleanly from rest."""
    track = motion.track
    resting_steps = np.flatnonzero(track.speed_mps < RESTING_MPS)
    if not len(resting_steps):
        return
    runs = _runs_at_gaits(motion, gaits)
    last_rests = resting_steps[np.maximum(np.searchsorted(resting_steps, runs.first) - 1, 0)]
    follows_a_rest = last_rests < runs.first
    runs = runs.only(follows_a_rest)
    starts = Stretches(last_rests[follows_a_rest] + 1, runs.first)
    is_clean = _is_clean_start(motion, starts)
    runs = runs.only(is_clean)
    if not runs.size:
        return

    from_rest = Stretches(starts.first[is_clean], runs.end)
    speed_mps = track.means(runs, track.speed_mps)
    covered_m = from_rest.totals(track.speed_mps * track.dt)
    lags_s = track.seconds(from_rest) - covered_m / speed_mps
    # An even start lags by half its time. Each tick moves at the speed that it ends with, which hides half a tick.
    to_gait_s = np.where(lags_s > LEAST_LAG_S, 2 * lags_s + (track.tick_s or 0), 0)
    to_run_s = to_gait_s * run_mps / speed_mps
    time_s = float(np.quantile(to_run_s, START_QUANTILE, method="lower"))
    yield MeasuredValue("accel_time", round(time_s, 3), runs.size, "starts")


def fastest_steady_speed(motion: Motion, stretches: Stretches) -> Cluster | None:
    """Returns the greatest horizontal speed that was held twice within these stretches, if any was."""
    track = motion.track
    steady = steady_speeds(track, stretches.mask(track.step_count), least_s=SHORTEST_RUN_S)
    return greatest_repeated(track.means(steady, track.speed_mps), within=SAME_AIR_SPEED_SHARE)


def _air_speed(motion: Motion, top_mps: float) -> Iterator[MeasuredValue]:
    """Yields the top speed in the air, if that is clearly not the top speed on the ground."""
    jumps = motion.flights.only(motion.is_plain_jump)
    fastest = fastest_steady_speed(motion, jumps)
    if not fastest:
        return
    take_offs_mps = motion.track.speed_mps[motion.track.clamped(jumps.first - 2)]
    fast_jumps = np.count_nonzero(take_offs_mps > (1 - SAME_GAIT_SHARE) * top_mps)
    is_faster = fastest.value > (1 + SAME_GAIT_SHARE) * top_mps
    is_slower = fast_jumps >= FEWEST_FAST_JUMPS and fastest.value < SLOWER_AIR_SHARE * top_mps
    if is_faster or is_slower:
        yield MeasuredValue("air_speed", fastest.value, fastest.size, "jumps")


def speed_values(motion: Motion, stated: Profile | None) -> Iterator[MeasuredValue]:
    """Yields the horizontal values that were shown. The stated profile helps only to tell which gait is which."""
    by_key = gaits_by_key(motion, stated)
    if not by_key:
        return
    for key, gait in by_key.items():
        yield MeasuredValue(key, gait.value, gait.size, "runs")

    gaits = list(by_key.values())
    if "run_speed" in by_key:
        run_mps = by_key["run_speed"].value
    elif stated:
        run_mps = stated.run_speed
    else:
        run_mps = gaits[0].value
    yield from _accel_time(motion, gaits, run_mps)
    yield from _air_speed(motion, gaits[-1].value)
