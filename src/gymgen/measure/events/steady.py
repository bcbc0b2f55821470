"""Finding steady rising and falling in the air: a held jump, a glide, and a fall at terminal speed.

It takes a track and its arcs, and gives `SteadyInAir`. Walking on a slope also rises or falls steadily. So a stretch
counts only if it joins an arc, and if its vertical speed comes back whatever the horizontal speed is.
"""

from typing import NamedTuple

import numpy as np

from gymgen.measure.clusters import Cluster, clusters
from gymgen.measure.events.arcs import Arcs
from gymgen.measure.reading.track import Track
from gymgen.measure.stretches import Flags, Stretches

# Slower rising or falling is passed over. Too low takes in nearly level floors, and too high misses a slow glide.
SLOWEST_VERTICAL_MPS = 0.2
# The share by which a steady vertical speed may change in a step. Any higher takes in a fast fall under gravity.
STEADY_VERTICAL_SHARE = 0.002
# The shares by which separate holds, and separate descents, agree in speed. Too low splits one ability into several,
# and too high lets different slopes agree.
SAME_HOLD_SHARE = 0.005
SAME_DESCENT_SHARE = 0.003
# The steepest ground that can be walked, as rise over run: about 60 degrees. Too low takes steep ramps for the air.
STEEPEST_WALK = 1.8
# Horizontal speeds that differ by this share could not give one vertical speed on one slope. Too low is met by noise.
VARIED_SPEED_SHARE = 0.1
# How many steps may lie between a steady stretch and the arc that it joins. More lie after a rise, whose top fits no
# arc. Too few miss a real join, and too many reach a slope that was landed on.
JOIN_STEPS = 2
JOIN_STEPS_AFTER_RISE = 6
# A steady rise that lasts longer is a lift or a ramp, and not a held jump.
LONGEST_HOLD_S = 2
# A held jump begins at least one in this many rises. A ramp's crest begins fewer, and would pass if this were higher.
RISES_PER_HOLD = 6
# A steady fall that is briefer may be chance. A longer limit misses a terminal speed reached just before landing.
SHORTEST_DESCENT_S = 0.1
# A steady fall is at terminal speed if it is this share of the fastest fall seen. Too low takes a fast glide for that.
TERMINAL_SHARE = 0.98
# A glide travels this fast. Too low takes a slide down a wall for a glide.
SLOWEST_GLIDE_MPS = 1


class Steady(NamedTuple):
    """All the times that the body rose, or fell, at one steady speed."""

    steps: Stretches
    speed_mps: float  # Vertical, and positive whether it is up or down.


class SteadyInAir(NamedTuple):
    """Each kind of steady motion in the air, or None for a kind that was never seen."""

    hold: Steady | None  # The first part of a jump, while the button keeps its launch speed.
    glide: Steady | None  # A fall that is slower than the fastest.
    terminal: Steady | None  # A fall at the fastest speed.

    def mask(self, step_count: int) -> Flags:
        """Returns whether each step is in any of the three."""
        is_inside = np.zeros(step_count, bool)
        for steady in self:
            if steady:
                is_inside |= steady.steps.mask(step_count)
        return is_inside


def _steady_stretches(track: Track, among: Flags) -> Stretches:
    """Returns the stretches, among the flagged steps, over which the vertical speed stays the same."""
    allowed_mps = STEADY_VERTICAL_SHARE * np.abs(track.upward_mps[1:]) + track.noise_mps[1:]
    is_like_the_next = np.abs(np.diff(track.upward_mps)) <= allowed_mps
    return Stretches.linked(among[1:] & among[:-1] & is_like_the_next)


def _is_off_the_ground(track: Track, stretches: Stretches, vertical: Cluster) -> bool:
    """Returns whether the stretches that share one vertical speed were in the air, and not on a slope."""
    stretches = stretches.only(vertical.members)
    if track.grounded is not None:
        return bool(stretches.totals(track.grounded).sum() < stretches.lengths.sum() / 2)
    horizontal_mps = track.means(stretches, track.speed_mps)
    is_too_steep = vertical.value > STEEPEST_WALK * horizontal_mps.min()
    is_at_varied_speeds = np.ptp(horizontal_mps) > VARIED_SPEED_SHARE * horizontal_mps.max()
    return bool(is_too_steep or is_at_varied_speeds)


def _hold(track: Track, arcs: Arcs) -> Steady | None:
    """Returns the steady rises of a held jump: they begin suddenly, and run on into an arc at the same speed."""
    rising_arcs = arcs.only(arcs.is_rising)
    if not rising_arcs.size:
        return None
    rises = _steady_stretches(track, track.upward_mps > SLOWEST_VERTICAL_MPS)
    rise_mps = track.means(rises, track.upward_mps)
    last_steps = rises.end - 1
    next_indices = np.searchsorted(rising_arcs.steps.first, last_steps)
    next_arcs = rising_arcs.only(np.minimum(next_indices, rising_arcs.size - 1))

    is_joined = np.abs(next_arcs.steps.first - rises.end) <= JOIN_STEPS
    change_mps = np.abs(next_arcs.upward_mps_at(track.t[rises.end]) - rise_mps)
    is_smooth = change_mps <= JOIN_STEPS * next_arcs.gravity_mps2 * track.dt[last_steps]
    is_sudden = track.upward_mps[track.clamped(rises.first - 2)] < rise_mps / 2
    is_brief = track.seconds(rises) <= LONGEST_HOLD_S
    rises = rises.only(is_joined & is_smooth & is_sudden & is_brief)

    for speed in clusters(track.means(rises, track.upward_mps), within=SAME_HOLD_SHARE):
        is_common = speed.size >= max(2, rising_arcs.size / RISES_PER_HOLD)
        if is_common and _is_off_the_ground(track, rises, speed):
            return Steady(rises.only(speed.members), speed.value)
    return None


def _descents(track: Track, arcs: Arcs) -> list[Steady]:
    """Returns the steady falls that follow an arc, grouped by their speed, with the slowest first."""
    if not arcs.size:
        return []
    falls = _steady_stretches(track, track.upward_mps < -SLOWEST_VERTICAL_MPS)
    previous_indices = np.searchsorted(arcs.steps.end, falls.first + 1, "right") - 1
    previous_arcs = arcs.only(np.maximum(previous_indices, 0))
    join_steps = np.where(previous_arcs.is_rising, JOIN_STEPS_AFTER_RISE, JOIN_STEPS)
    is_joined = np.abs(falls.first - previous_arcs.steps.end) <= join_steps
    is_kept = is_joined & (track.seconds(falls) >= SHORTEST_DESCENT_S)
    falls = falls.only(is_kept)
    previous_arcs = previous_arcs.only(is_kept)

    # Landing on a slope changes the vertical speed at once, and reaching a limit in the air does not.
    fall_mps = -track.means(falls, track.upward_mps)
    change_mps = np.abs(previous_arcs.upward_mps_at(track.t[falls.first]) + fall_mps)
    is_smooth = change_mps <= previous_arcs.gravity_mps2 * track.dt[falls.first]

    descents = []
    for speed in clusters(fall_mps, within=SAME_DESCENT_SHARE):
        is_eased_into = track.grounded is None and is_smooth[speed.members].sum() >= max(2, speed.size / 2)
        if is_eased_into or _is_off_the_ground(track, falls, speed):
            descents.append(Steady(falls.only(speed.members), speed.value))
    return sorted(descents, key=lambda descent: descent.speed_mps)


def _travels(track: Track, descent: Steady) -> bool:
    """Returns whether a descent went somewhere at least twice, as a glide does and a slide down a wall does not."""
    return bool((track.means(descent.steps, track.speed_mps) > SLOWEST_GLIDE_MPS).sum() >= 2)


def steady_in_air(track: Track, arcs: Arcs) -> SteadyInAir:
    """Returns the held jumps, glides and falls at terminal speed. Of several glides, the most used is taken."""
    descents = _descents(track, arcs)
    fastest_fall_mps = float(arcs.steps.greatest(-track.upward_mps).max(initial=0))
    terminal = None
    if descents and descents[-1].speed_mps >= TERMINAL_SHARE * fastest_fall_mps:
        terminal = descents.pop()
    glides = [descent for descent in descents if _travels(track, descent)]
    glide = max(glides, key=lambda descent: descent.steps.size, default=None)
    return SteadyInAir(_hold(track, arcs), glide, terminal)
