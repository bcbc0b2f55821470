"""Finding the tapped jumps, and how hard letting go of the button slowed each.

It takes a `Motion` and its `FullJump`, and gives `Taps`. At each step of a rise, the height and the speed *promise* a
peak. The promise holds while the button is down, and shrinks once it is let go. That is so whether the game then adds
gravity or cuts the speed, and however few rows the rest of the rise has.
"""

from typing import NamedTuple

import numpy as np

from gymgen.measure.events.motion import Motion
from gymgen.measure.fitting.full_jump import FullJump, lone_jump_heights_m
from gymgen.measure.stretches import Stretches
from gymgen.world.geometry.mesh import Floats, Ints

# A tapped jump is under this share of the full height, and had promised over it. Too high takes rounding for a tap.
TAPPED_SHARE = 0.9
# A promise holds while it is within this share of the best. Too low ends it by rounding, and too high ends it late.
KEPT_PROMISE_SHARE = 0.985
# A rise stopped dead if it went on for under this many steps at its last speed. Too high passes over a hard cut.
DEAD_STOP_STEPS = 1.0


class Taps(NamedTuple):
    """The plain jumps that began as a full jump does, and ended lower."""

    flights: Ints  # (taps,) The index of each among the motion's flights.
    # (taps,) How many times stronger gravity would have to be, from the release on, to give the same peak. It is NaN
    # where the rise stopped dead, which a ceiling does too.
    cut_ratio: Floats


def taps_of(motion: Motion, jump: FullJump) -> Taps:
    track = motion.track
    heights_m = lone_jump_heights_m(motion)
    flights = np.flatnonzero(motion.is_plain_jump & (heights_m > 0) & (heights_m < TAPPED_SHARE * jump.height_m))
    floor_y = motion.floor_y[flights]
    in_air = motion.flights.only(flights)
    # A tap may be over before the first arc, so the steps of the take-off are searched too.
    steps, owners = Stretches(track.clamped(in_air.first - 2), in_air.end).members()

    rising_mps = np.maximum(np.nan_to_num(track.upward_mps[steps]), 0)
    lost_mps = jump.rising_gravity_mps2 * track.dt[steps] / 2
    end_mps = np.maximum(rising_mps - lost_mps, 0)
    to_come_m = end_mps**2 / (2 * jump.rising_gravity_mps2)
    promised_m = track.y[steps + 1] + to_come_m - floor_y[owners]
    best_m = np.zeros(len(flights))
    np.maximum.at(best_m, owners, promised_m)

    kept = np.flatnonzero((promised_m >= KEPT_PROMISE_SHARE * best_m[owners]) & (rising_mps > 0))
    releases = np.zeros(len(flights), int)
    np.maximum.at(releases, owners[kept], kept)
    came_m = motion.peak_y[flights] - track.y[steps[releases] + 1]
    stops_dead = came_m <= DEAD_STOP_STEPS * end_mps[releases] * track.dt[steps[releases]]
    cut_ratio = to_come_m[releases] / np.where(stops_dead, np.nan, came_m)
    if jump.hold_s:  # Letting go may only end the hold, and then the promise is kept.
        cut_ratio[heights_m[flights] >= KEPT_PROMISE_SHARE * best_m] = 1

    # A held jump promises more the longer it is held, so a tap of it never promised the full height.
    unheld_m = jump.height_m - jump.launch_mps * jump.hold_s
    began_in_full = best_m > TAPPED_SHARE * unheld_m
    return Taps(flights[began_in_full], cut_ratio[began_in_full])
