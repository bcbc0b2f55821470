"""Steady rising and falling in the air, told from walking on a slope: a held jump, a glide, and the fastest fall."""

from typing import NamedTuple

import numpy as np

from gymgen.measure.events.arcs import Arcs
from gymgen.measure.reading.track import Track
from gymgen.measure.samples import Cluster, Flags, Stretches, clusters

SLOWEST_MPS = 0.2
SHORTEST_DESCENT_S = 0.1
STEEPEST_WALK = 1.8  # As a gradient.


class Steady(NamedTuple):
    steps: Stretches
    speed_mps: float  # Up or down.


class Aloft(NamedTuple):
    held: Steady | None
    glide: Steady | None
    terminal: Steady | None


def _steady_steps(track: Track, is_wanted: Flags) -> Stretches:
    is_alike = np.abs(np.diff(track.rising)) <= 0.002 * np.abs(track.rising[1:]) + 2 * track.blur_mps[1:]
    return Stretches.linked(is_wanted[1:] & is_wanted[:-1] & is_alike)


def _is_no_slope(track: Track, steps: Stretches, group: Cluster) -> bool:
    """On a slope, the speed up or down follows the speed over the ground."""
    steps = steps.only(group.members)
    if track.grounded is not None:
        return bool(steps.totals(track.grounded).sum() < (steps.end - steps.first).sum() / 2)
    across = track.means(steps, track.speed)
    return bool(group.value > STEEPEST_WALK * across.min() or (group.size > 1 and np.ptp(across) > 0.1 * across.max()))


def _held(track: Track, arcs: Arcs) -> Steady | None:
    steps = _steady_steps(track, track.rising > SLOWEST_MPS)
    ups = arcs.only(arcs.is_rising)
    if not len(ups.gravity):
        return None
    after = ups.only(np.minimum(np.searchsorted(ups.steps.first, steps.end - 1), len(ups.gravity) - 1))
    speed = track.means(steps, track.rising)
    end_t = track.t[steps.end]
    runs_on = np.abs(after.rising_at(end_t) - speed) <= 2 * after.gravity * track.dt[steps.end - 1]
    is_sudden = track.rising[np.maximum(steps.first - 2, 0)] < speed / 2
    steps = steps.only((np.abs(after.steps.first - steps.end) <= 2) & runs_on & is_sudden & (track.seconds(steps) <= 2))
    for group in clusters(track.means(steps, track.rising), within=0.005):
        # A held jump begins most of the rises, and a ramp's crest only some.
        if group.size >= max(2, len(ups.gravity) / 6) and _is_no_slope(track, steps, group):
            return Steady(steps.only(group.members), group.value)
    return None


def _descents(track: Track, arcs: Arcs) -> list[Steady]:
    """Slowest first."""
    steps = _steady_steps(track, track.rising < -SLOWEST_MPS)
    ends = arcs.steps.end
    if not len(ends):
        return []
    before = arcs.only(np.maximum(np.searchsorted(ends, steps.first + 1, "right") - 1, 0))
    follows = np.abs(steps.first - before.steps.end) <= np.where(before.is_rising, 6, 2)
    kept = follows & (track.seconds(steps) >= SHORTEST_DESCENT_S)
    steps = steps.only(kept)
    before = before.only(kept)
    speed = -track.means(steps, track.rising)
    is_smooth = np.abs(before.rising_at(track.t[steps.first]) + speed) <= before.gravity * track.dt[steps.first]

    def is_in_the_air(group: Cluster) -> bool:
        is_eased_into = track.grounded is None and is_smooth[group.members].sum() >= max(2, group.size / 2)
        return is_eased_into or _is_no_slope(track, steps, group)

    found = (group for group in clusters(speed, within=0.003) if is_in_the_air(group))
    return sorted((Steady(steps.only(group.members), group.value) for group in found), key=lambda each: each.speed_mps)


def aloft_of(track: Track, arcs: Arcs) -> Aloft:
    descents = _descents(track, arcs)
    fastest_mps = float(arcs.steps.greatest(-track.rising).max(initial=0))
    terminal = descents.pop() if descents and descents[-1].speed_mps >= 0.98 * fastest_mps else None
    # One that goes nowhere is a slide down a wall.
    glides = [each for each in descents if (track.means(each.steps, track.speed) > 1).sum() >= 2]
    return Aloft(_held(track, arcs), max(glides, key=lambda each: len(each.steps.first), default=None), terminal)
