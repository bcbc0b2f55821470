"""Fitting what the character does in the air: air jumps, late jumps, a glide, and its fastest fall.

It takes a `Motion`, and gives `MeasuredValue`s. A count or a time that the player need not use to its end is given as
"at least". Air jumps must be seen in two flights, since one alone may be an accident.
"""

from collections.abc import Iterator

import numpy as np

from gymgen.character.profile.schema import Integrator
from gymgen.measure.clusters import heaviest_cluster
from gymgen.measure.events.motion import Motion
from gymgen.measure.fitting.full_jump import SAME_JUMP_SHARE, FullJump
from gymgen.measure.fitting.gaits import SAME_GAIT_SHARE, held_speeds
from gymgen.measure.fitting.jump import typed_mps
from gymgen.measure.fitting.speeds import fastest_steady_speed
from gymgen.measure.fitting.value import MeasuredValue
from gymgen.world.geometry.mesh import Ints

# The most air jumps, or dashes in the air, that a profile can hold. A higher count would be refused by its schema.
MOST_IN_A_FLIGHT = 8


def _air_jumps_by_flight(motion: Motion) -> Ints:
    return motion.count_by_flight(motion.launches.steps[motion.is_air_jump])


def _most_air_jumps(motion: Motion) -> int:
    """Returns how many air jumps the character was shown to have, which is 0 unless two flights had some."""
    counts = np.sort(_air_jumps_by_flight(motion))
    if np.count_nonzero(counts) < 2:
        return 0
    # With no `grounded` column, the flight with the most may hold a bounce off a floor.
    most = counts[-2] if motion.track.grounded is None else counts[-1]
    return min(int(most), MOST_IN_A_FLIGHT)


def _air_jump_velocity(motion: Motion, jump: FullJump, integrator: Integrator) -> Iterator[MeasuredValue]:
    """Yields the launch speed of an air jump, unless it is just like the first jump."""
    launches_mps = np.nan_to_num(motion.launches.upward_mps[motion.is_air_jump])
    launch = heaviest_cluster(launches_mps, within=SAME_JUMP_SHARE)
    if launch and (jump.hold_s or abs(launch.value / jump.launch_mps - 1) > SAME_JUMP_SHARE):
        speed_mps = typed_mps(launch.value, jump, integrator, motion.track.tick_s)
        yield MeasuredValue("air_jump_velocity", speed_mps, launch.size, "air jumps")


def _coyote_time(motion: Motion, air_jumps: int) -> Iterator[MeasuredValue]:
    """Yields the latest jump off an edge. It might have been an air jump, unless all of those were used after it."""
    used_them_all = _air_jumps_by_flight(motion) >= air_jumps
    after_a_fall_s = motion.late_s[used_them_all[motion.flight_at(motion.launches.steps)]]
    late_s = np.r_[after_a_fall_s, motion.barely_late_s[used_them_all]]
    late_s = late_s[np.isfinite(late_s)]
    # With no `grounded` column, one alone may be a jump from a slope that was barely touched.
    fewest = 2 if motion.track.grounded is None else 1
    if len(late_s) >= fewest:
        yield MeasuredValue("coyote_time", round(float(late_s.max()), 3), len(late_s), "late jumps", "at least")


def launch_values(motion: Motion, jump: FullJump, integrator: Integrator) -> Iterator[MeasuredValue]:
    """Yields the values of the jumps that were made in mid-air: air jumps, and coyote time."""
    air_jumps = _most_air_jumps(motion)
    if air_jumps:
        yield MeasuredValue("air_jumps", air_jumps, int(motion.is_air_jump.sum()), "air jumps", "at least")
        yield from _air_jump_velocity(motion, jump, integrator)
    yield from _coyote_time(motion, air_jumps)


def fall_values(motion: Motion) -> Iterator[MeasuredValue]:
    """Yields the terminal speed and the glide. A glide has a forward speed of its own only if that is no gait."""
    if terminal := motion.steady.terminal:
        yield MeasuredValue("terminal_fall_speed", terminal.speed_mps, terminal.steps.size, "long falls")
    if glide := motion.steady.glide:
        yield MeasuredValue("glide.fall_speed", glide.speed_mps, glide.steps.size, "glides")
        forward = fastest_steady_speed(motion, glide.steps)
        if forward and all(abs(forward.value / gait.value - 1) > SAME_GAIT_SHARE for gait in held_speeds(motion)):
            yield MeasuredValue("glide.speed", forward.value, forward.size, "glides")
