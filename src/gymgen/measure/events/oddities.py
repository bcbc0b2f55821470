"""Motion that is neither walking nor falling, and that no setting of a profile describes."""

import numpy as np

from gymgen.measure.events.motion import Motion
from gymgen.measure.events.steady import STEEPEST_WALK
from gymgen.measure.samples import Stretches
from gymgen.world.geometry.mesh import Ints

SHORTEST_CARRY_S = 0.25  # Longer than the top of a jump, or a bump.
SLOWEST_CLIMB_MPS = 0.5
LONGEST_BLINK_M = 30
LEVEL_M = 0.5  # A respawn from a fall goes up by more.


def carries(motion: Motion) -> Stretches:
    """Where the body went up, or stayed up, with neither a floor nor a jump to account for it."""
    track = motion.track
    count = len(motion.is_air)
    is_left = ~(motion.arcs.steps.mask(count) | motion.bursts.mask(count) | track.is_cut)
    for steady in filter(None, motion.aloft):
        is_left &= ~steady.steps.mask(count)
    if track.grounded is None:
        is_left &= track.rising > np.maximum(SLOWEST_CLIMB_MPS, STEEPEST_WALK * track.speed)
    else:
        is_at_rest = np.hypot(track.speed, track.rising) < 2 * track.blur_mps  # As when the game is paused.
        is_left &= motion.is_air & ~is_at_rest & (track.rising > -2 * track.blur_mps)
    steps = Stretches.where(is_left)
    # A jump that floats at its top still loses speed all the way.
    is_slowing = np.diff(track.rising, append=0) < -2 * track.blur_mps
    return steps.only(steps.totals(~is_slowing * track.dt) >= SHORTEST_CARRY_S)


def blinks(motion: Motion) -> Ints:
    """The steps that cross a few metres at once, from mid-air to mid-air."""
    track = motion.track
    steps = np.flatnonzero(track.is_cut[1:-1] & motion.is_air[:-2] & motion.is_air[2:]) + 1
    is_level = np.abs(track.y[steps + 1] - track.y[steps]) < LEVEL_M
    is_at_once = track.dt[steps] < SHORTEST_CARRY_S
    return steps[is_level & is_at_once & (track.apart_m(steps, steps + 1) < LONGEST_BLINK_M)]
