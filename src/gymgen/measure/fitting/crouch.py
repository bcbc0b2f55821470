"""Fitting the crouch: how low the body gets, how fast it then moves, and how far a crouch in mid-air lifts the feet.

It takes a `Motion`, and gives `MeasuredValue`s. The first two need a record of the body's height. The lift shows in the
feet alone.
"""

from collections.abc import Iterator

import numpy as np

from gymgen.measure.clusters import clusters, greatest_repeated
from gymgen.measure.events.bursts import steady_speeds
from gymgen.measure.events.motion import Motion
from gymgen.measure.events.tucks import LEAST_LIFT_M, SAME_LIFT_SHARE
from gymgen.measure.fitting.full_jump import FullJump
from gymgen.measure.fitting.gaits import SAME_RUN_SHARE, SHORTEST_RUN_S
from gymgen.measure.fitting.value import MeasuredBasis, MeasuredValue
from gymgen.measure.stretches import Stretches

# The lowest crouch that a profile can hold. A body that is lower has been hidden, as at a death.
LOWEST_CROUCH_M = 0.05
# A crouch is at its end if it stays within this much of its lowest for this long. Looser values call a tap a whole one.
AT_LOWEST_M = 0.005
SHORTEST_HOLD_S = 0.1


def _standing_height(motion: Motion, first_height_m: float | None) -> Iterator[MeasuredValue]:
    """Yields the standing height, unless the recorder read it as it began. The body may have been crouched then."""
    standing_m = motion.standing_height_m
    if standing_m and (first_height_m is None or abs(standing_m - first_height_m) > AT_LOWEST_M):
        yield MeasuredValue("height", standing_m, 1, "the body", "read")


def _crouch_height(motion: Motion) -> Iterator[MeasuredValue]:
    """Yields the lowest that the body was on the ground. If it never stayed there, it may go lower."""
    track = motion.track
    if track.body_height_m is None:
        return
    heights_m = track.body_height_m[1:]
    is_low = motion.is_crouched & ~motion.is_air & (heights_m >= LOWEST_CROUCH_M)
    if not is_low.any():
        return
    lowest_m = float(heights_m[is_low].min())
    at_lowest = Stretches.where(is_low & (heights_m <= lowest_m + AT_LOWEST_M))
    is_held = track.seconds(at_lowest).max() >= SHORTEST_HOLD_S
    yield MeasuredValue("crouch_height", lowest_m, at_lowest.size, "crouches", "read" if is_held else "fitted")


def _crouch_speed(motion: Motion) -> Iterator[MeasuredValue]:
    """Yields the fastest speed that was held while crouched."""
    track = motion.track
    is_creeping = motion.is_crouched & motion.is_level_ground & ~motion.bursts.mask(track.step_count)
    runs = steady_speeds(track, is_creeping, least_s=SHORTEST_RUN_S)
    if speeds := clusters(track.means(runs, track.speed_mps), within=SAME_RUN_SHARE):
        fastest = max(speeds, key=lambda speed: speed.value)
        basis: MeasuredBasis = "measured" if fastest.size > 1 else "at least"
        yield MeasuredValue("crouch_speed", fastest.value, fastest.size, "runs", basis)


def crouch_values(motion: Motion, first_height_m: float | None) -> Iterator[MeasuredValue]:
    """Yields what the record of the body's height shows. `first_height_m` is from above the recording's rows."""
    yield from _standing_height(motion, first_height_m)
    yield from _crouch_height(motion)
    yield from _crouch_speed(motion)


def crouch_lift(motion: Motion, jump: FullJump, height_m: float | None) -> Iterator[MeasuredValue]:
    """Yields the most that a crouch in mid-air lifted the feet. That is no more than `height_m`, if it is known.

    With no record of the body's height, two lifts must agree, since one may be a scrape over an edge.
    """
    heights_m = motion.track.body_height_m
    if heights_m is None:
        lift = greatest_repeated(motion.tucks.lift_m, within=SAME_LIFT_SHARE)
        if lift and lift.value < (height_m or np.inf):
            yield MeasuredValue("crouch_lift", lift.value, lift.size, "crouch jumps", "at least")
        return

    # A slow crouch may leave no arc before it or after it, and then shows only in the height of the jump.
    is_compared = motion.is_lone_jump & motion.is_crouch_jump
    gains_m = (motion.peak_y - motion.floor_y - jump.height_m)[is_compared]
    is_by_crouching = motion.tucks.steps.totals(motion.track.growth_mps < 0) > 0
    lifts_m = [each[each > LEAST_LIFT_M] for each in (gains_m, motion.tucks.lift_m[is_by_crouching])]
    if count := max(map(len, lifts_m)):
        lift_m = min(np.concatenate(lifts_m).max(), np.nanmax(heights_m) - np.nanmin(heights_m))
        yield MeasuredValue("crouch_lift", float(lift_m), count, "crouch jumps", "at least")
