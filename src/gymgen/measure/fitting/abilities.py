"""What the character does in the air: late jumps, air jumps, a dash, a glide, and its fastest fall."""

from collections.abc import Iterator

import numpy as np

from gymgen.character.profile.schema import Integrator
from gymgen.measure.events.bursts import plateaus
from gymgen.measure.events.flights import level_steps
from gymgen.measure.events.motion import Motion
from gymgen.measure.fitting.gaits import SAME_SPEED, SHORTEST_RUN_S, speeds_of
from gymgen.measure.fitting.jump import SeenJump, typed_mps
from gymgen.measure.samples import Flags, Stretches, Value, greatest_repeated, usual

MOST_IN_A_FLIGHT = 8  # That a profile can hold.


def is_air_jump(motion: Motion) -> Flags:
    """By launch: neither a late jump nor a kick off a wall. One that turns is an air jump if it is as fast as those."""
    launches = motion.launches
    is_free = np.isnan(motion.late_s)
    straight = usual(np.nan_to_num(launches.speed[is_free & ~launches.is_kick]), within=0.02)
    is_as_fast = np.abs(launches.speed / straight.value - 1) < 0.04 if straight else False
    return np.asarray(is_free & (~launches.is_kick | is_as_fast))


def _air_jumps(motion: Motion, jump: SeenJump, integrator: Integrator) -> Iterator[Value]:
    is_own = is_air_jump(motion)
    counts = np.sort(motion.per_flight(motion.launch_steps[is_own]))
    if np.count_nonzero(counts) < 2:
        return
    count = int(counts[-1] if motion.track.grounded is not None else counts[-2])
    yield Value("air_jumps", min(count, MOST_IN_A_FLIGHT), int(is_own.sum()), "air jumps", "at least")
    launch = usual(np.nan_to_num(motion.launches.speed[is_own]), within=0.01)
    if launch and (jump.hold_s or abs(launch.value / jump.launch_mps - 1) > 0.01):
        yield Value("air_jump_velocity", typed_mps(motion, jump, launch.value, integrator), launch.size, "air jumps")


def _coyote_time(motion: Motion, air_jumps: float) -> Iterator[Value]:
    """With air jumps, a late jump is known only by all of them being left after it."""
    left = motion.per_flight(motion.launch_steps[is_air_jump(motion)])[motion.flight_at(motion.launch_steps)]
    late_s = motion.late_s[np.isfinite(motion.late_s) & (left >= air_jumps)]
    # With no word of the ground, one alone may be a jump from a slope that was barely touched.
    if len(late_s) > (motion.track.grounded is None):
        yield Value("coyote_time", round(float(late_s.max()), 3), len(late_s), "late jumps", "at least")


def _cores(motion: Motion) -> Stretches:
    """Each burst, less the steps at its ends that are only partly in it."""
    bursts = motion.bursts
    speed = motion.track.speed
    step, burst = bursts.members()
    is_fast = np.zeros(len(speed), bool)
    is_fast[step[speed[step] > 0.97 * bursts.greatest(speed)[burst]]] = True
    steady = Stretches.where(is_fast)
    is_mostly_steady = bursts.totals(is_fast * motion.track.dt).sum() > 0.6 * motion.track.seconds(bursts).sum()
    return steady.only(steady.end - steady.first > 1) if is_mostly_steady else bursts


def _dash(motion: Motion) -> Iterator[Value]:
    track = motion.track
    cores = _cores(motion)
    speed = usual(track.means(cores, track.speed), within=0.02, weights=track.seconds(cores))
    if not speed or speed.size < 2:
        return
    dashes = cores.only(speed.members)
    # A step at either end may hold part of it. A wall or a jump may end it early.
    ends = np.clip([dashes.first - 1, dashes.end], 0, len(track.dt) - 1)
    beyond = np.nan_to_num(track.speed[np.clip(ends + np.array([[-1], [1]]), 0, len(track.dt) - 1)])
    parts = np.clip(np.nan_to_num((track.speed[ends] - beyond) / np.maximum(speed.value - beyond, 1)), 0, 1)
    is_split = track.dt[ends] > 1.5 * (track.tick_s or 0)
    times_s = track.seconds(dashes) + (parts * track.dt[ends] * is_split).sum(axis=0)
    time_s = round(float(np.quantile(times_s, 0.7, method="higher")), 3)
    is_steady = np.median(dashes.greatest(track.speed)) < 1.1 * speed.value
    for key, value in {"dash.speed": speed.value, "dash.time": time_s}.items():
        yield Value(key, value, speed.size, "dashes", "measured" if is_steady else "fitted")

    in_air = dashes.only(dashes.totals(motion.is_air) > 0.7 * (dashes.end - dashes.first))
    if count := len(in_air.first):
        is_level = track.means(in_air, level_steps(track).astype(np.float64)) > 0.5
        yield Value("dash.gravity", bool(is_level.mean() < 0.5), count, "dashes in the air")
        most = int(motion.per_flight((in_air.first + in_air.end) // 2).max(initial=1))
        yield Value("dash.air", min(max(most, 1), MOST_IN_A_FLIGHT), count, "dashes in the air", "at least")


def _falls(motion: Motion) -> Iterator[Value]:
    track = motion.track
    _, glide, terminal = motion.aloft
    if terminal:
        yield Value("terminal_fall_speed", terminal.speed_mps, len(terminal.steps.first), "long falls")
    if glide:
        yield Value("glide.fall_speed", glide.speed_mps, len(glide.steps.first), "glides")
        steady = plateaus(track, glide.steps.mask(len(track.dt)), least_s=SHORTEST_RUN_S)
        fastest = greatest_repeated(track.means(steady, track.speed), within=0.01)
        if fastest and all(abs(fastest.value / gait.value - 1) > SAME_SPEED for gait in speeds_of(motion)):
            yield Value("glide.speed", fastest.value, fastest.size, "glides")


def ability_values(motion: Motion, jump: SeenJump | None, integrator: Integrator) -> Iterator[Value]:
    if jump:
        air_jumps = list(_air_jumps(motion, jump, integrator))
        yield from air_jumps
        yield from _coyote_time(motion, float(air_jumps[0].value) if air_jumps else 0)
    yield from _dash(motion)
    yield from _falls(motion)
