"""Fitting the gaits: the speeds on foot that the character keeps coming back to.

It takes a `Motion`, and gives up to three gaits, each with its key in a profile. A *steady run* is a stretch at one
speed on level ground. The fastest cluster of those is a gait, since no stick is pushed past its end. A slower cluster
might be a half-pushed stick, so it is a gait only if it is often come back to, or is kept for much of the time.
"""

import itertools
import math

import numpy as np

from gymgen.character.profile.schema import Profile
from gymgen.measure.clusters import Cluster, clusters
from gymgen.measure.events.bursts import steady_speeds
from gymgen.measure.events.motion import Motion
from gymgen.measure.reading.track import Track
from gymgen.measure.stretches import Flags, Stretches

GAIT_KEYS = ("walk_speed", "run_speed", "sprint_speed")
# A steady run lasts this long, and a gait is held this long in all. Lower values make gaits of accidents, and higher
# ones miss a sprint that was barely shown.
SHORTEST_RUN_S = 0.25
LEAST_GAIT_S = 0.8
# The share within which the runs of one gait agree. Any higher lets half-pushed sticks agree by chance.
SAME_RUN_SHARE = 0.003
# Two speeds within this share are one gait. Too low reports rounding as a new speed, and too high hides a real one.
SAME_GAIT_SHARE = 0.03
# A run is a return to its speed if the run before differed by this share. Too low counts a broken run as several.
RETURN_SHARE = 0.01
# A slower gait takes the first share of all steady running. Or it takes the second, and is returned to this often.
# Lower values make gaits of half-pushed sticks, and higher ones miss a walk that is seldom used.
KEPT_GAIT_SHARE = 0.2
RETURNED_GAIT_SHARE = 0.05
FEWEST_RETURNS = 4
# A sprint is at most this many times the run. Too low calls a run and a sprint a walk and a run, and too high does the
# reverse.
LARGEST_SPRINT_RATIO = 2.8
# A walk is under this share of the run. Any higher takes a strafe or a backward run for a walk.
FASTEST_WALK_SHARE = 0.8
# How many steps before a steady run a wall may have been met. Too few miss the wall, and too many find an old turn.
WALL_STEPS = 45
# The body was moving sideways if it did so faster than this. It met a wall if that had been this share of the run's
# speed, while its forward speed was already within this share of it. Looser values take a sharp turn for a wall.
SIDEWAYS_MPS = 0.1
WALL_SIDEWAYS_SHARE = 0.3
WALL_FORWARD_SHARE = 0.1


def steady_runs(motion: Motion) -> Stretches:
    """Returns the stretches at one speed on level ground, other than in a burst or a crouch."""
    is_on_foot = motion.is_level_ground & ~motion.is_crouched & ~motion.bursts.mask(motion.track.step_count)
    return steady_speeds(motion.track, is_on_foot, least_s=SHORTEST_RUN_S)


def _begins_at_a_wall(track: Track, runs: Stretches) -> Flags:
    """Returns whether each run began as a slide along a wall, which takes the sideways speed and leaves the rest."""
    speed_mps = track.speed_mps[runs.first]
    heading_x = track.velocity_mps[runs.first, 0] / speed_mps
    heading_z = track.velocity_mps[runs.first, 2] / speed_mps

    # These are (WALL_STEPS, runs), and go back in time from the start of each run.
    earlier_steps = track.clamped(runs.first - np.arange(WALL_STEPS)[:, None])
    x_mps = track.velocity_mps[earlier_steps, 0]
    z_mps = track.velocity_mps[earlier_steps, 2]
    forward_mps = x_mps * heading_x + z_mps * heading_z
    sideways_mps = np.abs(x_mps * heading_z - z_mps * heading_x)

    # The last step that went sideways may be partly against the wall, so the one before it is used.
    steps_back = np.minimum((sideways_mps > SIDEWAYS_MPS).argmax(axis=0) + 1, WALL_STEPS - 1)
    before_wall = (steps_back, np.arange(runs.size))
    lost_sideways_speed = sideways_mps[before_wall] > WALL_SIDEWAYS_SHARE * speed_mps
    kept_forward_speed = np.abs(forward_mps[before_wall] / speed_mps - 1) < WALL_FORWARD_SHARE
    return np.asarray(lost_sideways_speed & kept_forward_speed)


def _is_deliberate(track: Track, runs: Stretches, speed: Cluster) -> bool:
    """Returns whether a cluster of the runs is a speed of the character's own, and not an accident of steering."""
    speeds_mps = track.means(runs, track.speed_mps)
    is_a_return = np.abs(np.diff(speeds_mps, prepend=0)) > RETURN_SHARE * speeds_mps
    returns = is_a_return[speed.members].sum()
    # Two keys held against a wall give the same share of the top speed every time.
    if _begins_at_a_wall(track, runs.only(speed.members)).sum() >= max(2, returns / 3):
        return False
    share = speed.weight / track.seconds(runs).sum()
    return bool(share >= KEPT_GAIT_SHARE or (returns >= FEWEST_RETURNS and share >= RETURNED_GAIT_SHARE))


def held_speeds(motion: Motion) -> list[Cluster]:
    """Returns up to three speeds that look like gaits, slowest first. Their members index `steady_runs`."""
    track = motion.track
    runs = steady_runs(motion)
    speeds = clusters(track.means(runs, track.speed_mps), within=SAME_RUN_SHARE, weights=track.seconds(runs))
    speeds = [speed for speed in speeds if speed.weight >= LEAST_GAIT_S]
    if not speeds:
        return []
    top = max(speeds, key=lambda speed: speed.value)
    slower = [speed for speed in speeds if speed.value < (1 - SAME_GAIT_SHARE) * top.value]
    slower = [speed for speed in slower if _is_deliberate(track, runs, speed)]

    # Where several would do, the first is the most used.
    run = next((speed for speed in slower if speed.value * LARGEST_SPRINT_RATIO >= top.value), None)
    walk = next((speed for speed in slower if speed.value < FASTEST_WALK_SHARE * (run or top).value), None)
    return [speed for speed in (walk, run, top) if speed]


def _stated_gaits(stated: Profile) -> dict[str, float]:
    """Returns the speed of each gait that a profile has, by its key, slowest first."""
    return {key: getattr(stated, key) for key in GAIT_KEYS if getattr(stated, key)}


def gaits_of(motion: Motion, stated: Profile | None) -> list[Cluster]:
    """Returns the held speeds, without any that the stated profile explains as a crouch or a long dash."""
    speeds = held_speeds(motion)
    if not stated:
        return speeds
    dash_mps = stated.dash.speed if stated.dash else None
    gaits_mps = _stated_gaits(stated).values()
    for other_mps in (stated.crouch_speed, dash_mps):
        if other_mps and other_mps not in gaits_mps:
            speeds = [speed for speed in speeds if abs(speed.value / other_mps - 1) > SAME_GAIT_SHARE]
    return speeds


def _gait_keys(gaits: list[Cluster], stated: Profile | None) -> tuple[str, ...]:
    """Returns the key of each gait: the nearest of the stated profile's if it has enough, and else by their ratio."""
    stated_mps = _stated_gaits(stated) if stated else {}

    def misfit(keys: tuple[str, ...]) -> float:
        return sum(abs(math.log(gait.value / stated_mps[key])) for key, gait in zip(keys, gaits, strict=True))

    if len(stated_mps) >= len(gaits):
        return min(itertools.combinations(stated_mps, len(gaits)), key=misfit)
    top_mps = gaits[-1].value
    is_top_the_run = stated is not None and abs(top_mps / stated.run_speed - 1) < SAME_GAIT_SHARE
    has_walk = len(gaits) == len(GAIT_KEYS) or is_top_the_run or top_mps > LARGEST_SPRINT_RATIO * gaits[0].value
    keys = GAIT_KEYS if has_walk else GAIT_KEYS[1:]
    return keys[: len(gaits)]


def gaits_by_key(motion: Motion, stated: Profile | None) -> dict[str, Cluster]:
    """Returns each gait under its key in a profile, slowest first."""
    gaits = gaits_of(motion, stated)
    return dict(zip(_gait_keys(gaits, stated), gaits, strict=True))
