"""Finding motion that is neither walking nor flying under gravity, and that no setting of a profile describes.

It takes a `Motion`, and gives the steps of each *carry*, such as a climb or a hover, and of each *blink*, a short
teleport. A carry is what is left once every step that the other finders explain is taken away.
"""

import numpy as np

from gymgen.measure.events.motion import Motion
from gymgen.measure.events.steady import STEEPEST_WALK
from gymgen.measure.reading.rounding import LONGEST_STEP_S
from gymgen.measure.reading.track import Track
from gymgen.measure.stretches import Flags, Stretches
from gymgen.world.geometry.mesh import Ints

# A carry lasts this long. Too low takes the top of a jump or a bump for one, and too high misses a quick mantle.
SHORTEST_CARRY_S = 0.25
# With no `grounded` column, a carry rises this fast. Too low takes the body's settling for a climb.
SLOWEST_CLIMB_MPS = 0.5
# A blink is shorter than this, and changes height by less than this. Higher limits take respawns for blinks, and lower
# ones miss a long or an upward blink.
LONGEST_BLINK_M = 30
HIGHEST_BLINK_M = 0.5
# On the ground, a blink goes the way that the body runs: the cosine between the two is above this. Too low takes
# respawns for blinks.
STRAIGHT_ON_COSINE = 0.98
# A slower body is not running. Too low gives a body that settles after a respawn a direction.
SLOWEST_RUN_MPS = 1.0


def carries(motion: Motion) -> Stretches:
    """Returns the stretches where the body went up, or stayed up, with neither a floor nor a jump to account for it."""
    track = motion.track
    count = track.step_count
    is_explained = motion.arcs.steps.mask(count) | motion.bursts.mask(count) | motion.steady.mask(count) | track.is_cut
    if track.grounded is None:
        is_carried = track.upward_mps > np.maximum(SLOWEST_CLIMB_MPS, STEEPEST_WALK * track.speed_mps)
    else:
        is_frozen = np.hypot(track.speed_mps, track.upward_mps) < track.noise_mps  # As when the game is paused.
        is_carried = motion.is_air & ~is_frozen & (track.upward_mps > -track.noise_mps)
    is_crouching = motion.tucks.steps.mask(count) | (track.growth_mps != 0)
    stretches = Stretches.where(is_carried & ~is_explained & ~is_crouching)

    # A jump that floats at its top still loses speed all the way, so time spent slowing does not count.
    is_slowing = np.diff(track.upward_mps, append=0) < -track.noise_mps
    carried_s = stretches.totals(np.where(is_slowing, 0, track.dt))
    return stretches.only(carried_s >= SHORTEST_CARRY_S)


def _goes_straight_on(track: Track, steps: Ints) -> Flags:
    """Returns whether the body moves the way of each of these steps, both just before it and just after it."""
    ways_m = (track.feet[steps + 1] - track.feet[steps])[:, ::2]
    lengths_m = track.distance_m(steps, steps + 1)

    def is_along(beside: Ints) -> Flags:
        along = (track.velocity_mps[beside, ::2] * ways_m).sum(axis=1)
        return np.asarray(along > STRAIGHT_ON_COSINE * lengths_m * np.maximum(track.speed_mps[beside], SLOWEST_RUN_MPS))

    return is_along(steps - 1) & is_along(steps + 1)


def blinks(motion: Motion) -> Ints:
    """Returns the steps that cross a few metres at once, in mid-air or in a run. The track has a cut at each."""
    track = motion.track
    steps = np.flatnonzero(track.is_cut[1:-1]) + 1
    is_in_mid_air = motion.is_air[steps - 1] & motion.is_air[steps + 1]
    steps = steps[is_in_mid_air | _goes_straight_on(track, steps)]
    is_level = np.abs(track.y[steps + 1] - track.y[steps]) < HIGHEST_BLINK_M
    is_no_pause = track.dt[steps] < LONGEST_STEP_S
    is_near = track.distance_m(steps, steps + 1) < LONGEST_BLINK_M
    return steps[is_level & is_no_pause & is_near]
