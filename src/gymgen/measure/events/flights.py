"""Times off the ground, and the launches in them. Where it cannot be told, the body is taken to have touched down."""

from typing import NamedTuple

import numpy as np

from gymgen.measure.events.arcs import Arcs
from gymgen.measure.events.steady import Aloft
from gymgen.measure.reading.track import Track
from gymgen.measure.samples import Flags, Stretches
from gymgen.world.geometry.mesh import Floats, Ints

LONGEST_UNEXPLAINED_S = 0.2  # Between two arcs of one flight.
LEAST_LAUNCH_MPS = 1.0  # Of upward speed gained at once.
ON_TICK = 0.03  # Of a tick.
NEAR_THE_TOP_S = 0.08  # A landing so soon after rising is too rare to allow for.
SURE_GAIN_MPS = 3.0
SAME_FLOOR_M = 0.02


class AirLaunches(NamedTuple):
    arc: Ints
    t: Floats
    speed: Floats
    is_kick: Flags  # It also turned the body sharply, as a wall does.


def level_steps(track: Track) -> Flags:
    return np.abs(track.rising) <= 2 * track.blur_mps


def _explained(track: Track, arcs: Arcs, aloft: Aloft, bursts: Stretches) -> Flags:
    """By step: surely in the air."""
    count = len(track.dt)
    is_aloft = arcs.steps.mask(count)
    for steady in filter(None, aloft):
        is_aloft |= steady.steps.mask(count)
    if track.grounded is None:
        before = np.maximum(bursts.first - np.array([[1], [2]]), 0)
        is_aloft |= bursts.only(is_aloft[before].any(axis=0) & ~level_steps(track)[before[0]]).mask(count)
    return is_aloft


def _in_the_air(track: Track, is_explained: Flags) -> Flags:
    """With the short stretches between, such as the top of a jump, that show no sign of a floor."""
    gaps = Stretches.where(~is_explained)
    if track.grounded is not None:
        return is_explained | ~(track.grounded[1:] | track.grounded[:-1] | track.is_cut)
    is_level = level_steps(track)
    is_at_rest = is_level & (np.r_[False, is_level[:-1]] | np.r_[is_level[1:], False])
    is_inner = (gaps.first > 0) & (gaps.end < len(is_explained))
    is_bridged = (track.seconds(gaps) <= LONGEST_UNEXPLAINED_S) & (gaps.totals(is_at_rest | track.is_cut) == 0)
    return is_explained | gaps.only(is_inner & is_bridged).mask(len(is_explained))


def _is_on_a_floor(track: Track, is_air: Flags, y: Floats) -> Flags:
    """Whether the feet have stood at that height, anywhere."""
    standing = np.flatnonzero(~is_air & level_steps(track))
    heights = np.round(track.y[standing] / SAME_FLOOR_M)
    floors, which = np.unique(heights, return_inverse=True)
    floors = floors[np.bincount(which, track.dt[standing]) >= 0.3]
    return np.asarray((np.abs(y[:, None] / SAME_FLOOR_M - floors) <= 1).any(axis=1))


def _meeting_t(track: Track, before: Arcs, after: Arcs) -> Floats:
    t = track.t[after.steps.first]
    for _ in range(3):  # Newton's method.
        t = t - (after.y_at(t) - before.y_at(t)) / np.maximum(after.rising_at(t) - before.rising_at(t), 0.1)
    return t


def _is_kick(track: Track, first: Ints) -> Flags:
    before, after = (track.velocity[np.clip(first + by, 0, len(track.dt) - 1), ::2] for by in (-2, 1))
    speed = np.hypot(*after.T)
    return np.asarray((speed > 1.5) & (((after - before) * after).sum(axis=1) > 0.4 * speed**2))


class _Joints(NamedTuple):
    """Where one arc follows another with no sign of a floor between."""

    arc: Ints  # The later one.
    before: Arcs
    after: Arcs
    between: Stretches

    @classmethod
    def of(cls, arcs: Arcs, is_air: Flags) -> "_Joints":
        between = Stretches(np.minimum(arcs.steps.end[:-1], arcs.steps.first[1:]), arcs.steps.first[1:])
        earlier = np.flatnonzero(between.totals(~is_air) == 0)
        return cls(earlier + 1, arcs.only(earlier), arcs.only(earlier + 1), between.only(earlier))

    @property
    def is_direct(self) -> Flags:
        return self.between.end - self.between.first <= 1


def _is_no_bounce(track: Track, joints: _Joints, t: Floats, is_air: Flags) -> Flags:
    """A jump on the very tick of landing looks much like one in mid-air."""
    before = joints.before
    after = joints.after
    first = joints.after.steps.first
    if track.grounded is not None:
        has_every_row = track.dt[first - 1] <= 1.5 * (track.tick_s or np.median(track.dt))
        is_seen = has_every_row & ~_touches(track, first)
    else:
        is_seen = np.zeros(len(first), bool)
    is_off_floors = ~_touches(track, first) & ~_is_on_a_floor(track, is_air, after.y_at(t))
    is_likely = is_off_floors & (after.rising_at(t) > before.rising_at(t) + SURE_GAIN_MPS)
    is_near_the_top = is_likely & before.is_rising & (track.seconds(joints.between) <= NEAR_THE_TOP_S)
    is_from_a_fall = is_likely & joints.is_direct & ~before.is_rising
    if track.tick_s:
        # A launch in the air begins on a tick, but a floor is met between two. Some bounces fall on one by chance.
        is_on_tick = is_from_a_fall & (np.abs((t / track.tick_s + 0.5) % 1 - 0.5) <= ON_TICK)
        is_from_a_fall = is_on_tick & (is_on_tick.sum() > is_from_a_fall.sum() / 3)
    else:  # Only a character that is known to have air jumps gets the benefit of the doubt.
        is_from_a_fall &= is_near_the_top.sum() >= 2
    return np.asarray(is_seen | is_near_the_top | is_from_a_fall)


def _gains(track: Track, arcs: Arcs, is_air: Flags, is_explained: Flags) -> tuple[AirLaunches, Ints]:
    """Each sudden gain of upward speed in a flight is a launch, or else a touch of the ground: the steps of those."""
    joints = _Joints.of(arcs, is_air)
    before = joints.before
    after = joints.after
    first = joints.after.steps.first
    is_after_aid = joints.between.totals(is_explained) > 0  # A dash or a glide came between.
    was_mps = np.where(is_after_aid, track.rising[np.maximum(first - 2, 0)], before.rising_at(track.t[first]))
    is_gain = after.rising_at(track.t[first]) > was_mps + LEAST_LAUNCH_MPS

    t = np.where(joints.is_direct, _meeting_t(track, before, after), track.t[first])
    is_launch = is_gain & after.is_rising & _is_no_bounce(track, joints, t, is_air)
    is_timed = joints.is_direct | (track.dt[first - 1] <= 1.5 * (track.tick_s or 0))
    speed = np.where(is_timed, after.rising_at(t), np.nan)
    launches = AirLaunches(joints.arc[is_launch], t[is_launch], speed[is_launch], _is_kick(track, first)[is_launch])
    return launches, first[is_gain & ~is_launch & (after.is_rising | ~is_after_aid)] - 1


def _touches(track: Track, rows: Ints) -> Flags:
    if track.grounded is None:
        return np.zeros(len(rows), bool)
    return np.asarray(track.grounded[np.clip(rows + np.array([[-1], [0], [1]]), 0, len(track.t) - 1)].any(axis=0))


def flights_of(track: Track, arcs: Arcs, aloft: Aloft, bursts: Stretches) -> tuple[Flags, Stretches, AirLaunches]:
    """Which steps are in the air, and those in stretches that have an arc."""
    is_explained = _explained(track, arcs, aloft, bursts)
    is_air = _in_the_air(track, is_explained)
    launches, touches = _gains(track, arcs, is_air, is_explained)
    is_air[touches] = False
    flights = Stretches.where(is_air)
    return is_air, flights.only(flights.totals(arcs.steps.mask(len(is_air))) > 1), launches
