"""Stretches of consecutive indices, and sums over all of them at once.

An hour of play has 200,000 rows, so no stage loops over rows. Each marks the steps that it wants with an array of
flags, turns those into `Stretches`, and asks for a total or a greatest value in each.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gymgen.world.geometry.mesh import Floats, Ints

Flags = NDArray[np.bool_]


class Stretches(NamedTuple):
    """Many ranges of indices. For a stretch of a track's steps, `first` and `end` are also its first and last rows."""

    first: Ints  # (stretches,) The first index of each.
    end: Ints  # (stretches,) One past the last index of each.

    @classmethod
    def where(cls, holds: Flags) -> "Stretches":
        """Returns each unbroken stretch over which the flags are true."""
        changes = np.flatnonzero(np.diff(holds, prepend=False, append=False))
        return cls(changes[::2], changes[1::2])

    @classmethod
    def linked(cls, is_like_the_next: Flags) -> "Stretches":
        """Returns each stretch of two or more items in which every item is like the next."""
        return cls.where(is_like_the_next).one_longer()

    @property
    def size(self) -> int:
        """How many stretches there are."""
        return len(self.first)

    @property
    def lengths(self) -> Ints:
        """How many indices are in each stretch."""
        return self.end - self.first

    @property
    def middles(self) -> Ints:
        """The index at the middle of each stretch."""
        return (self.first + self.end) // 2

    def only(self, which: Flags | Ints) -> "Stretches":
        """Returns the stretches that some flags or indices choose."""
        return Stretches(self.first[which], self.end[which])

    def one_longer(self) -> "Stretches":
        """Returns each stretch with one more index at its end. That turns steps into the rows that they join."""
        return Stretches(self.first, self.end + 1)

    def totals(self, values: Floats | Flags) -> Floats:
        """Returns the sum of the values, or the count of true flags, in each stretch. NaN counts as 0."""
        running = np.r_[0, np.nan_to_num(values).cumsum()]
        return np.asarray(running[self.end] - running[self.first], np.float64)

    def members(self) -> tuple[Ints, Ints]:
        """Returns every index in the stretches, and for each of those the number of the stretch that holds it."""
        owners = np.repeat(np.arange(self.size), self.lengths)
        skipped_before = self.end - self.lengths.cumsum()
        return np.arange(len(owners)) + skipped_before[owners], owners

    def greatest(self, values: Floats) -> Floats:
        """Returns the greatest value in each stretch, ignoring NaN."""
        indices, owners = self.members()
        greatest = np.full(self.size, -np.inf)
        np.fmax.at(greatest, owners, values[indices])
        return greatest

    def mask(self, count: int) -> Flags:
        """Returns `count` flags, which are true at each index that is in a stretch."""
        indices, _ = self.members()
        is_inside = np.zeros(count, bool)
        is_inside[indices] = True
        return is_inside
