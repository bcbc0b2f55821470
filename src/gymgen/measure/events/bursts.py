"""Steady speeds over the ground, and short bursts that are far faster than any of them."""

import numpy as np

from gymgen.measure.reading.track import Track
from gymgen.measure.samples import Flags, Stretches

STEADY = 0.004  # How much a steady speed may change from one step to the next, as a share.
SLOWEST_MPS = 0.2
LONGEST_DASH_S = 0.75
SHORTEST_BURST_S = 0.04
BURST_RATIO = 1.25
SUDDEN_STEPS = 3


def plateaus(track: Track, among: Flags, *, least_s: float) -> Stretches:
    speed = track.speed
    is_moving = among & (track.speed > SLOWEST_MPS)
    is_alike = np.abs(np.diff(speed)) <= STEADY * speed[1:] + 2 * track.blur_mps[1:]
    steps = Stretches.linked(is_moving[1:] & is_moving[:-1] & is_alike)
    steps = steps.only(track.seconds(steps) >= least_s)
    # A slow change passes that test at every step.
    middle = (steps.first + steps.end) // 2
    early, late = (track.means(Stretches(a, b), speed) for a, b in ((steps.first, middle), (middle, steps.end)))
    return steps.only(np.abs(late / early - 1) < 2.5 * STEADY)


def faster_than(track: Track, speed_mps: float) -> Stretches:
    """Bursts that begin suddenly, as a slide down a slope does not."""
    steps = Stretches.where(track.speed > BURST_RATIO * speed_mps)
    steps = steps.only((track.seconds(steps) >= SHORTEST_BURST_S) & (steps.end - steps.first > 1))
    early = Stretches(steps.first, np.minimum(steps.first + SUDDEN_STEPS, steps.end))
    peak = steps.greatest(track.speed)
    return steps.only((early.greatest(track.speed) >= 0.8 * peak) & (track.means(steps, track.rising) > -peak / 2))


def bursts_of(track: Track) -> Stretches:
    lasting = plateaus(track, ~track.is_cut, least_s=LONGEST_DASH_S)
    if not len(lasting.first):
        return lasting
    steps = faster_than(track, float(track.means(lasting, track.speed).max()))
    return steps.only(track.seconds(steps) < LONGEST_DASH_S)
