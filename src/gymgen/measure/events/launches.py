"""Telling a jump made in mid-air from a bounce: a jump on the very tick of landing.

It takes a track with its arcs and its steps in the air, and gives `AirLaunches` and the steps of the bounces. Both show
as a sudden gain of upward speed where one arc follows another. A false air jump would widen every gap in a gym, so a
gain is a bounce unless something shows that no floor was there:

- the `grounded` column is false on every row around it; or
- it is large, is at a height where the feet never stood, and comes near the top of a jump or exactly on a tick.
"""

from typing import NamedTuple

import numpy as np

from gymgen.measure.events.arcs import Arcs
from gymgen.measure.reading.track import Track
from gymgen.measure.stretches import Flags, Stretches
from gymgen.world.geometry.mesh import Floats, Ints

# The least gain of upward speed that counts. Too low takes a change of gravity for one, and too high misses weak jumps.
LEAST_GAIN_MPS = 1.0
# The least gain that is believed without the word of `grounded`. Too low takes a bump against an edge for a launch.
LARGE_GAIN_MPS = 3.0
# A launch that leaves the body rising more slowly is a scrape over an edge. Too high misses a weak air jump.
SLOWEST_LAUNCH_MPS = 1.5
# How near to a tick a launch begins, as a share of one. The higher it is, the more bounces fall there by chance.
ON_TICK_SHARE = 0.03
# A landing this soon after a rise is too rare to allow for. Too high takes hops up a hill for air jumps.
NEAR_THE_TOP_S = 0.08
# A floor is a height, to within this much, at which the feet stood for this long in all. Looser values find floors
# everywhere and hide real air jumps. Stricter ones let bounces through.
SAME_FLOOR_M = 0.02
LEAST_STANDING_S = 0.3
# A kick leaves the body this fast horizontally, and gave it this share of that speed. Lower values take steering for a
# wall jump, and higher ones take a glancing wall jump for an air jump.
SLOWEST_KICK_MPS = 1.5
KICK_SHARE = 0.4


class AirLaunches(NamedTuple):
    """Jumps made in mid-air, in order of time: air jumps, wall jumps, and late jumps off an edge."""

    steps: Ints  # (launches,) The first step of the arc that each begins.
    t: Floats  # (launches,) When each was made, in seconds.
    upward_mps: Floats  # (launches,) Its launch speed. NaN where the rows are too far apart to time it.
    is_kick: Flags  # (launches,) Whether it also turned the body sharply, as a wall jump does.


class _Joints(NamedTuple):
    """The places where one arc follows another with no sign of a floor between them."""

    before: Arcs  # The earlier arc at each.
    after: Arcs  # The later arc at each.
    between: Stretches  # The steps that belong to neither.

    @classmethod
    def of(cls, arcs: Arcs, is_air: Flags) -> "_Joints":
        next_first = arcs.steps.first[1:]
        between = Stretches(np.minimum(arcs.steps.end[:-1], next_first), next_first)
        earlier = np.flatnonzero(between.totals(~is_air) == 0)
        return cls(arcs.only(earlier), arcs.only(earlier + 1), between.only(earlier))

    @property
    def steps(self) -> Ints:
        """The first step of each later arc."""
        return self.after.steps.first

    @property
    def is_direct(self) -> Flags:
        """Whether at most one step lies between the two arcs."""
        return self.between.lengths <= 1


def _joint_t(track: Track, joints: _Joints) -> Floats:
    """Returns when the body changed arcs: where the parabolas cross at a direct joint, or else as the later begins."""
    start_t = track.t[joints.steps]
    t = start_t
    for _ in range(3):  # Newton's method. The least slope keeps it finite where the two are parallel.
        apart_m = joints.after.y_at(t) - joints.before.y_at(t)
        parting_mps = joints.after.upward_mps_at(t) - joints.before.upward_mps_at(t)
        t = t - apart_m / np.maximum(parting_mps, 0.1)
    return np.where(joints.is_direct, t, start_t)


def _is_at_a_floors_height(track: Track, is_air: Flags, y: Floats) -> Flags:
    """Returns whether the feet have stood at each of these heights, anywhere in the level."""
    standing = np.flatnonzero(~is_air & track.is_level)
    levels, level_by_step = np.unique(np.round(track.y[standing] / SAME_FLOOR_M), return_inverse=True)
    floors = levels[np.bincount(level_by_step, track.dt[standing]) >= LEAST_STANDING_S]
    return np.asarray((np.abs(y[:, None] / SAME_FLOOR_M - floors) <= 1).any(axis=1))


def _is_grounded_near(track: Track, rows: Ints) -> Flags:
    """Returns whether the `grounded` column is true at or beside each row. With no such column, it never is."""
    if track.grounded is None:
        return np.zeros(len(rows), bool)
    near = np.clip([rows - 1, rows, rows + 1], 0, len(track.t) - 1)
    return np.asarray(track.grounded[near].any(axis=0))


def _is_recorded_in_air(track: Track, rows: Ints) -> Flags:
    """Returns whether the `grounded` column is false around each row, with no row lost that could hide a landing."""
    if track.is_written_in_air is None:
        return np.zeros(len(rows), bool)
    return track.is_written_in_air[rows - 1] & ~_is_grounded_near(track, rows)


def _is_inferred_in_air(track: Track, joints: _Joints, t: Floats, is_air: Flags) -> Flags:
    """Returns whether the path alone shows that each joint, at its time `t`, was clear of the ground."""
    may_be_on_floor = _is_grounded_near(track, joints.steps) | _is_at_a_floors_height(
        track, is_air, joints.after.y_at(t)
    )
    is_large = joints.after.upward_mps_at(t) > joints.before.upward_mps_at(t) + LARGE_GAIN_MPS
    is_likely = is_large & ~may_be_on_floor
    is_near_the_top = is_likely & joints.before.is_rising & (track.seconds(joints.between) <= NEAR_THE_TOP_S)
    is_from_a_fall = is_likely & joints.is_direct & ~joints.before.is_rising

    if track.tick_s:
        # A launch in the air begins on a tick, but a floor is met between two. Some bounces fall on one by chance, so
        # the ticks are believed only if over a third of these gains are on them.
        off_tick = np.abs((t / track.tick_s + 0.5) % 1 - 0.5)
        is_on_tick = is_from_a_fall & (off_tick <= ON_TICK_SHARE)
        if is_on_tick.sum() > is_from_a_fall.sum() / 3:
            return is_near_the_top | is_on_tick
    elif is_near_the_top.sum() >= 2:  # It is known to have air jumps, so it gets the benefit of the doubt.
        return is_near_the_top | is_from_a_fall
    return is_near_the_top


def _is_kick(track: Track, steps: Ints) -> Flags:
    """Returns whether much of the horizontal speed just after each step was gained at that step."""
    before_mps = track.velocity_mps[track.clamped(steps - 2), ::2]
    after_mps = track.velocity_mps[track.clamped(steps + 1), ::2]
    speed_mps = np.hypot(*after_mps.T)
    gain_times_speed = ((after_mps - before_mps) * after_mps).sum(axis=1)
    return np.asarray((speed_mps > SLOWEST_KICK_MPS) & (gain_times_speed > KICK_SHARE * speed_mps**2))


def launches_and_bounces(track: Track, arcs: Arcs, *, is_air: Flags, is_surely_air: Flags) -> tuple[AirLaunches, Ints]:
    """Returns the launches in mid-air, and the steps that were taken for air but hold a touch of the ground."""
    joints = _Joints.of(arcs, is_air)
    start_t = track.t[joints.steps]
    start_mps = joints.after.upward_mps_at(start_t)
    # After a dash or a glide, the earlier parabola no longer says how fast the body was rising.
    follows_an_ability = joints.between.totals(is_surely_air) > 0
    recorded_mps = track.upward_mps[track.clamped(joints.steps - 2)]
    earlier_mps = np.where(follows_an_ability, recorded_mps, joints.before.upward_mps_at(start_t))
    is_gain = start_mps > earlier_mps + LEAST_GAIN_MPS

    t = _joint_t(track, joints)
    is_clear_of_ground = _is_recorded_in_air(track, joints.steps) | _is_inferred_in_air(track, joints, t, is_air)
    is_launch = is_gain & joints.after.is_rising & is_clear_of_ground
    is_bounce = is_gain & ~is_launch & (joints.after.is_rising | ~follows_an_ability)

    is_timed = joints.is_direct | track.is_one_tick(joints.steps - 1)
    launch_mps = np.where(is_timed, joints.after.upward_mps_at(t), np.nan)
    is_kept = is_launch & (start_mps > SLOWEST_LAUNCH_MPS)
    steps = joints.steps[is_kept]
    launches = AirLaunches(steps, t[is_kept], launch_mps[is_kept], _is_kick(track, steps))
    return launches, joints.steps[is_bounce] - 1
