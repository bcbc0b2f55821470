"""Stretches of consecutive samples, groups of samples that agree, and the value that a group gives."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gymgen.world.geometry.mesh import Floats, Ints

Flags = NDArray[np.bool_]
MOST_CLUSTERS = 12


class Value(NamedTuple):
    key: str  # As `dash.speed` for one in a table.
    value: float | str | bool
    samples: int
    counted: str  # What those were, such as "jumps".
    # `read` from the body by the recorder; `at least` as far as it was used; `fitted` to what a profile can say.
    basis: Literal["measured", "read", "at least", "fitted"] = "measured"


class Stretches(NamedTuple):
    first: Ints
    end: Ints  # One past the last.

    @classmethod
    def where(cls, holds: Flags) -> "Stretches":
        edges = np.flatnonzero(np.diff(holds, prepend=False, append=False))
        return cls(edges[::2], edges[1::2])

    @classmethod
    def linked(cls, is_like_the_next: Flags) -> "Stretches":
        """Of two or more."""
        first, end = cls.where(is_like_the_next)
        return cls(first, end + 1)

    def only(self, which: Flags | Ints) -> "Stretches":
        return Stretches(self.first[which], self.end[which])

    def totals(self, values: Floats | Flags) -> Floats:
        running = np.r_[0, np.nan_to_num(values).cumsum()]
        return np.asarray(running[self.end] - running[self.first], np.float64)

    def members(self) -> tuple[Ints, Ints]:
        """Each index in them, with the number of its stretch."""
        counts = self.end - self.first
        owner = np.repeat(np.arange(len(counts)), counts)
        return np.arange(len(owner)) + (self.end - counts.cumsum())[owner], owner

    def greatest(self, values: Floats) -> Floats:
        index, owner = self.members()
        most = np.full(len(self.first), -np.inf)
        np.fmax.at(most, owner, values[index])
        return most

    def mask(self, count: int) -> Flags:
        is_in = np.zeros(count, bool)
        is_in[self.members()[0]] = True
        return is_in


class Cluster(NamedTuple):
    value: float
    weight: float
    members: Ints

    @property
    def size(self) -> int:
        return len(self.members)


def clusters(values: Floats, *, within: float, weights: Floats | None = None) -> list[Cluster]:
    """Groups of positive values that are within a share of each other, the heaviest first."""
    weights = np.ones(len(values)) if weights is None else weights
    left = np.argsort(values)
    found = list[Cluster]()
    left = left[values[left] > 0]
    while len(left) and len(found) < MOST_CLUSTERS:
        ordered = values[left]
        running = np.r_[0, weights[left].cumsum()]
        ends = np.searchsorted(ordered, ordered * (1 + 2 * within), "right")
        first = int((running[ends] - running[:-1]).argmax())
        members = left[first : ends[first]]
        middle = members[np.searchsorted(weights[members].cumsum(), weights[members].sum() / 2)]
        found.append(Cluster(float(values[middle]), float(weights[members].sum()), members))
        left = left[np.abs(ordered / values[middle] - 1) > 2 * within + 1e-9]
    return found


def usual(values: Floats, *, within: float, weights: Floats | None = None) -> Cluster | None:
    return next(iter(clusters(values, within=within, weights=weights)), None)


def greatest_repeated(values: Floats, *, within: float) -> Cluster | None:
    """The greatest that was seen twice, since a limit is reached again and again, and an accident is not."""
    ordered = np.sort(values[values > 0])
    repeated = ordered[1:][ordered[1:] <= ordered[:-1] * (1 + within)]
    if not len(repeated):
        return None
    members = np.flatnonzero(np.abs(values / repeated[-1] - 1) <= within)
    return Cluster(float(np.median(values[members])), len(members), members)
