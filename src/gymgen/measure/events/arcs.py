"""Parabolas: each stretch of rising or of falling under one steady gravity."""

from typing import NamedTuple

import numpy as np

from gymgen.measure.reading.track import Track
from gymgen.measure.samples import Flags, Stretches, clusters
from gymgen.world.geometry.mesh import Floats, Ints

LEAST_GRAVITY_MPS2 = 1.0
STEADY = 0.03  # How much gravity may seem to change from one row to the next, as a share.
JITTERS = 5  # Or this many times as much as it usually does, since uneven frames make it waver.


class Arcs(NamedTuple):
    steps: Stretches
    gravity: Floats
    apex_t: Floats  # Of the whole parabola, which the body may follow only in part.
    apex_y: Floats
    is_rising: Flags

    def only(self, which: Flags | Ints) -> "Arcs":
        gravity, apex_t, apex_y = (each[which] for each in (self.gravity, self.apex_t, self.apex_y))
        return Arcs(self.steps.only(which), gravity, apex_t, apex_y, self.is_rising[which])

    def rising_at(self, t: Floats) -> Floats:
        return self.gravity * (self.apex_t - t)

    def y_at(self, t: Floats) -> Floats:
        return self.apex_y - self.gravity / 2 * (t - self.apex_t) ** 2

    def rising_through(self, y: Floats) -> Floats:
        """The upward speed at a height."""
        return np.sqrt(2 * self.gravity * np.maximum(self.apex_y - y, 0))


def steady_falls(track: Track, rising: Floats) -> Stretches:
    """Steps over which a velocity drops steadily, and keeps its sign."""
    between_s = (track.dt[1:] + track.dt[:-1]) / 2
    gravity = -np.diff(rising) / between_s
    blur = (track.blur_mps[1:] + track.blur_mps[:-1]) / between_s
    is_pulled = (gravity > np.maximum(LEAST_GRAVITY_MPS2, blur)) & (rising[1:] * rising[:-1] > 0)
    both = is_pulled[1:] & is_pulled[:-1]
    change = np.abs(np.diff(gravity))
    jitter = np.median((change / np.maximum(gravity[1:], 1e-9))[both]) if both.any() and not track.tick_s else 0
    first, end = Stretches.linked(both & (change <= max(STEADY, JITTERS * jitter) * gravity[1:] + blur[1:]))
    return Stretches(first, end + 1)


def _is_gravity(track: Track, arcs: Arcs) -> Flags:
    """A hilltop, or a turn on a ramp, also bends the path. It does so weakly, and never twice alike."""
    found = clusters(arcs.gravity, within=0.015, weights=arcs.gravity * track.seconds(arcs.steps))
    is_real = arcs.gravity >= (found[0].value / 3 if found else 0)
    for group in found:
        is_real[group.members] |= group.size >= max(4, found[0].size / 4)
    return is_real


def arcs_of(track: Track) -> Arcs:
    steps = steady_falls(track, track.rising)
    row, arc = Stretches(steps.first, steps.end + 1).members()
    middle_t = (track.t[steps.first] + track.t[steps.end]) / 2
    count = len(steps.first)
    # Least squares for all of them at once, by the normal equations.
    powers = (track.t[row] - middle_t[arc]) ** np.arange(5)[:, None]
    moments = np.array([np.bincount(arc, each, count) for each in powers])
    weighed = np.array([np.bincount(arc, each * track.y[row], count) for each in powers[:3]])
    matrices = moments[np.add.outer(range(3), range(3))].transpose(2, 0, 1)
    y, rising, half = np.linalg.solve(matrices, weighed.T[..., None])[..., 0].T
    gravity = np.maximum(-2 * half, 1e-6)
    arcs = Arcs(
        steps, gravity, middle_t + rising / gravity, y + rising**2 / (2 * gravity), track.rising[steps.first] > 0
    )
    if track.grounded is None:
        return arcs.only(_is_gravity(track, arcs))
    return arcs.only(steps.totals(track.grounded) < (steps.end - steps.first) / 2)
