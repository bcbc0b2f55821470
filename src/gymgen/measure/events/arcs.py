"""Finding the arcs: each stretch of rising, or of falling, under one steady gravity.

It takes a track, and gives `Arcs`. A parabola is fitted by least squares to the heights in each steady downward pull.
Rising and falling are separate arcs, since many games fall faster than they rise. Curved ground bends the path too, so
the arcs that were made on the ground are then dropped.
"""

from typing import NamedTuple

import numpy as np

from gymgen.measure.clusters import clusters
from gymgen.measure.reading.pulls import steady_pulls
from gymgen.measure.reading.track import Track
from gymgen.measure.stretches import Flags, Stretches
from gymgen.world.geometry.mesh import Floats, Ints

# These three tell gravity from curved ground where the recording has no `grounded` column. If they are too strict, a
# floaty part of the jump is lost. If they are too loose, hilltops become jumps.
REPEATED_GRAVITY_SHARE = 0.015  # How closely two arcs agree, for one to repeat the other.
WEAKEST_GRAVITY_DIVISOR = 3  # A pull that is this many times weaker than the main one counts only if it is repeated.
FEWEST_REPEATS = 4  # How often it must be, and also at least a quarter as often as the main one.


class Arcs(NamedTuple):
    """Parabolas of height against time. Each method takes one value for each arc."""

    steps: Stretches  # The steps that follow each parabola.
    gravity_mps2: Floats  # (arcs,) Positive.
    apex_t: Floats  # (arcs,) When the whole parabola peaks, in seconds. The body may follow only a part of it.
    apex_y: Floats  # (arcs,) How high it peaks, in metres.
    is_rising: Flags  # (arcs,) Whether the part that the body follows goes up.

    @property
    def size(self) -> int:
        """How many arcs there are."""
        return self.steps.size

    def only(self, which: Flags | Ints) -> "Arcs":
        """Returns the arcs that some flags or indices choose."""
        return Arcs(
            steps=self.steps.only(which),
            gravity_mps2=self.gravity_mps2[which],
            apex_t=self.apex_t[which],
            apex_y=self.apex_y[which],
            is_rising=self.is_rising[which],
        )

    def y_at(self, t: Floats) -> Floats:
        """Returns each parabola's height at a time."""
        return self.apex_y - self.gravity_mps2 / 2 * (t - self.apex_t) ** 2

    def upward_mps_at(self, t: Floats) -> Floats:
        """Returns each parabola's vertical speed at a time."""
        return self.gravity_mps2 * (self.apex_t - t)

    def launch_mps_from(self, y: Floats) -> Floats:
        """Returns the speed at which each parabola rises through a height, or 0 if it peaks below it."""
        return np.sqrt(2 * self.gravity_mps2 * np.maximum(self.apex_y - y, 0))


def _fitted_arcs(track: Track, steps: Stretches) -> Arcs:
    """Returns the least-squares parabola through each stretch. All are solved at once, by the normal equations."""
    rows, arcs = steps.one_longer().members()
    # Time is counted from each arc's middle, since the fourth power of an hour's seconds would lose every digit.
    middle_t = (track.t[steps.first] + track.t[steps.end]) / 2
    powers_of_t = (track.t[rows] - middle_t[arcs]) ** np.arange(5)[:, None]

    power_sums = np.array([np.bincount(arcs, power, steps.size) for power in powers_of_t])
    height_sums = np.array([np.bincount(arcs, power * track.y[rows], steps.size) for power in powers_of_t[:3]])
    matrices = power_sums[np.add.outer(range(3), range(3))].transpose(2, 0, 1)  # Cell (i, j) sums t ** (i + j).
    coefficients = np.linalg.solve(matrices, height_sums.T[..., None])[..., 0]

    middle_y, middle_mps, half_acceleration = coefficients.T
    gravity_mps2 = np.maximum(-2 * half_acceleration, 1e-6)
    return Arcs(
        steps=steps,
        gravity_mps2=gravity_mps2,
        apex_t=middle_t + middle_mps / gravity_mps2,
        apex_y=middle_y + middle_mps**2 / (2 * gravity_mps2),
        is_rising=track.upward_mps[steps.first] > 0,
    )


def _is_under_gravity(track: Track, arcs: Arcs) -> Flags:
    """Returns whether each arc is strong or often repeated. A hilltop bends the path weakly, and never twice alike."""
    speed_lost_mps = arcs.gravity_mps2 * track.seconds(arcs.steps)
    gravities = clusters(arcs.gravity_mps2, within=REPEATED_GRAVITY_SHARE, weights=speed_lost_mps)
    if not gravities:
        return np.ones(arcs.size, bool)
    main = gravities[0]
    is_gravity = arcs.gravity_mps2 >= main.value / WEAKEST_GRAVITY_DIVISOR
    for gravity in gravities:
        if gravity.size >= max(FEWEST_REPEATS, main.size / 4):
            is_gravity[gravity.members] = True
    return is_gravity


def arcs_of(track: Track) -> Arcs:
    """Returns the arcs that the body followed in the air, in order of time."""
    arcs = _fitted_arcs(track, steady_pulls(track, track.upward_mps))
    if track.grounded is None:
        return arcs.only(_is_under_gravity(track, arcs))
    is_mostly_in_air = arcs.steps.totals(track.grounded) < arcs.steps.lengths / 2
    return arcs.only(is_mostly_in_air)
