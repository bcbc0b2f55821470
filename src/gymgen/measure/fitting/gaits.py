"""The speeds that the character keeps coming back to, how soon it reaches them, and its speed in the air."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from gymgen.character.profile.schema import Profile
from gymgen.measure.events.bursts import SLOWEST_MPS, plateaus
from gymgen.measure.events.motion import Motion
from gymgen.measure.reading.track import Track
from gymgen.measure.samples import Cluster, Flags, Stretches, Value, clusters, greatest_repeated

GAITS = ("walk_speed", "run_speed", "sprint_speed")
SHORTEST_RUN_S = 0.25
SHOWN_S = 0.8  # At the top speed, in all. No stick is pushed past that, so once is enough.
# A half-pushed stick is never twice the same. A slower gait is come back to, or is kept for much of the time.
FEWEST_RETURNS = 4
LEAST_SHARE = 0.2
LARGEST_SPRINT = 2.8  # Times the run. Anything slower is a walk.
SAME_SPEED = 0.03
LONGEST_START_S = 4
WALL_STEPS = 45  # How long before a steady run the wall may have been met.


def steady_runs(motion: Motion) -> Stretches:
    is_on_foot = motion.is_level_ground & ~motion.bursts.mask(len(motion.is_air))
    return plateaus(motion.track, is_on_foot, least_s=SHORTEST_RUN_S)


def _begins_at_a_wall(track: Track, runs: Stretches) -> Flags:
    """A wall takes the speed toward it at once, and leaves the speed along it as it was."""
    heading = track.velocity[runs.first, ::2] / track.speed[runs.first, None]
    earlier = track.velocity[np.maximum(runs.first - np.arange(WALL_STEPS)[:, None], 0)]
    along = earlier[..., 0] * heading[:, 0] + earlier[..., 2] * heading[:, 1]
    across = np.abs(earlier[..., 0] * heading[:, 1] - earlier[..., 2] * heading[:, 0])
    before = np.minimum((across > 0.1).argmax(axis=0) + 1, WALL_STEPS - 1)
    each = np.arange(len(heading))
    speed = track.speed[runs.first]
    return np.asarray((across[before, each] > 0.3 * speed) & (np.abs(along[before, each] / speed - 1) < 0.1))


def speeds_of(motion: Motion) -> list[Cluster]:
    """Up to three, slowest first."""
    runs = steady_runs(motion)
    track = motion.track
    speeds = track.means(runs, track.speed)
    seconds = track.seconds(runs)
    found = [each for each in clusters(speeds, within=0.003, weights=seconds) if each.weight >= SHOWN_S]
    if not found:
        return []
    top = max(found, key=lambda each: each.value)
    is_a_return = np.abs(np.diff(speeds, prepend=0)) > 0.01 * speeds

    def is_a_gait(group: Cluster) -> bool:
        share = group.weight / seconds.sum()
        returns = is_a_return[group.members].sum()
        # Two keys held against a wall give the same share of the speed every time.
        if _begins_at_a_wall(track, runs.only(group.members)).sum() >= max(2, returns / 3):
            return False
        is_returned_to = returns >= FEWEST_RETURNS and share >= LEAST_SHARE / 4
        return group.value < (1 - SAME_SPEED) * top.value and (is_returned_to or share >= LEAST_SHARE)

    slower = list(filter(is_a_gait, found))
    run = next((each for each in slower if each.value * LARGEST_SPRINT >= top.value), None)
    walk = next((each for each in slower if each.value < 0.8 * (run or top).value), None)
    return [each for each in (walk, run, top) if each]


def gaits_of(motion: Motion, known: Profile | None) -> list[Cluster]:
    """Less the speeds that a profile has for something else: a crouch, or a dash that lasts as long as a sprint."""
    others = {known.crouch_speed, known.dash.speed if known.dash else None} if known else set()
    others -= {None, *(getattr(known, key, None) for key in GAITS)}
    return [each for each in speeds_of(motion) if all(abs(each.value / (mps or 1) - 1) > SAME_SPEED for mps in others)]


def _names(speeds: list[Cluster], known: Profile | None) -> tuple[str, ...]:
    """Those of the profile's gaits that they are nearest to, if it has as many."""
    stated = {key: speed for key in GAITS if (speed := getattr(known, key, None))}

    def misfit(keys: tuple[str, ...]) -> float:
        return sum(abs(math.log(each.value / stated[key])) for key, each in zip(keys, speeds, strict=True))

    if len(stated) >= len(speeds):
        return min(itertools.combinations(stated, len(speeds)), key=misfit)
    if known and len(speeds) == 2 and abs(speeds[1].value / known.run_speed - 1) < SAME_SPEED:
        return GAITS[:2]
    has_walk = len(speeds) == 3 or speeds[-1].value > LARGEST_SPRINT * speeds[0].value
    return GAITS[0 if has_walk else 1 :]


def _accel_time(motion: Motion, speeds: list[Cluster], run_mps: float) -> Iterator[Value]:
    """By how far the body lags one that set off at full speed, which suits a curve as well as a straight ramp."""
    track = motion.track
    runs = steady_runs(motion)
    shares = track.means(runs, track.speed)[:, None] / [each.value for each in speeds]
    runs = runs.only(np.flatnonzero(np.abs(shares - 1).min(axis=1) < SAME_SPEED))
    rests = np.flatnonzero(track.speed < SLOWEST_MPS / 10)
    if not len(rests):
        return
    start = rests[np.maximum(np.searchsorted(rests, runs.first) - 1, 0)] + 1
    runs, start = runs.only(start <= runs.first), start[start <= runs.first]
    speed = track.means(runs, track.speed)
    climb = Stretches(start, runs.first)
    whole = Stretches(start, runs.end)
    is_spoilt = ~motion.is_level_ground | (np.diff(track.speed, append=0) < -0.05 - 2 * track.blur_mps)
    is_clean = (climb.totals(is_spoilt) == 0) & (track.seconds(climb) < LONGEST_START_S)
    is_clean &= track.dt[start] <= 1.2 * np.median(track.dt)
    lags_s = (track.seconds(whole) - whole.totals(track.speed * track.dt) / speed)[is_clean]
    if len(lags_s):
        # Each tick moves at the speed that it ends with, which hides half a tick of the lag.
        times_s = np.where(lags_s > 0.002, 2 * lags_s + (track.tick_s or 0), 0) * run_mps / speed[is_clean]
        yield Value("accel_time", round(float(np.quantile(times_s, 0.3, method="lower")), 3), len(lags_s), "starts")


def _air_speed(motion: Motion, top_mps: float) -> Iterator[Value]:
    """Only where the air has a top speed of its own."""
    track = motion.track
    flights = motion.flights.only(motion.is_plain)
    is_free = flights.mask(len(motion.is_air))
    steady = plateaus(track, is_free, least_s=SHORTEST_RUN_S)
    fastest = greatest_repeated(track.means(steady, track.speed), within=0.01)
    at_top_speed = np.count_nonzero(track.speed[np.maximum(flights.first - 2, 0)] > (1 - SAME_SPEED) * top_mps)
    if fastest and (
        fastest.value > (1 + SAME_SPEED) * top_mps or (at_top_speed > 2 and fastest.value < 0.95 * top_mps)
    ):
        yield Value("air_speed", fastest.value, fastest.size, "jumps")


def gait_values(motion: Motion, known: Profile | None) -> Iterator[Value]:
    if not (speeds := gaits_of(motion, known)):
        return
    named = dict(zip(_names(speeds, known), speeds, strict=False))
    yield from (Value(key, each.value, each.size, "runs") for key, each in named.items())
    run_mps = named["run_speed"].value if "run_speed" in named else getattr(known, "run_speed", speeds[0].value)
    yield from _accel_time(motion, speeds, run_mps)
    yield from _air_speed(motion, speeds[-1].value)
