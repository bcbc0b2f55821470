"""Finding the value that many samples agree on.

Ordinary play is full of bumps and half-pushed sticks, which would spoil a mean. So samples are sorted into clusters of
nearly equal values, and a value is the median of one cluster. Every tolerance here is a share: 0.01 is 1%.
"""

from typing import NamedTuple

import numpy as np

from gymgen.world.geometry.mesh import Floats, Ints

# How many clusters are looked for. Too few lose a rarely used gait, and more only spend time on stray samples.
MOST_CLUSTERS = 12


class Cluster(NamedTuple):
    """Samples that agree."""

    value: float  # Their weighted median.
    weight: float  # The sum of their weights, which are usually seconds.
    members: Ints  # (size,) Their indices among all the samples.

    @property
    def size(self) -> int:
        return len(self.members)


def _heaviest_window(ordered: Floats, weights: Floats, width: float) -> slice:
    """Returns the heaviest slice of some ascending values whose last is at most the share `width` above its first."""
    running = np.r_[0, weights.cumsum()]
    ends = np.searchsorted(ordered, ordered * (1 + width), "right")
    first = int((running[ends] - running[:-1]).argmax())
    return slice(first, ends[first])


def clusters(values: Floats, *, within: float, weights: Floats | None = None) -> list[Cluster]:
    """Returns clusters of the positive values, heaviest first. Each reaches `within` to either side of its centre.

    The heaviest window is taken, the values near it are set aside, and the search is repeated on the rest.
    """
    if weights is None:
        weights = np.ones(len(values))
    width = 2 * within
    remaining = np.argsort(values)
    remaining = remaining[values[remaining] > 0]
    found: list[Cluster] = []
    while len(remaining) and len(found) < MOST_CLUSTERS:
        members = remaining[_heaviest_window(values[remaining], weights[remaining], width)]
        weight = weights[members].sum()
        median = values[members[np.searchsorted(weights[members].cumsum(), weight / 2)]]
        found.append(Cluster(float(median), float(weight), members))
        is_apart = np.abs(values[remaining] / median - 1) > width + 1e-9
        remaining = remaining[is_apart]
    return found


def heaviest_cluster(values: Floats, *, within: float, weights: Floats | None = None) -> Cluster | None:
    """Returns the cluster with the most weight, or None if no value is positive."""
    found = clusters(values, within=within, weights=weights)
    return found[0] if found else None


def greatest_repeated(values: Floats, *, within: float) -> Cluster | None:
    """Returns the greatest value that was seen twice. A limit is reached again and again, and an accident is not."""
    ordered = np.sort(values[values > 0])
    repeated = ordered[1:][ordered[1:] <= ordered[:-1] * (1 + within)]
    if not len(repeated):
        return None
    members = np.flatnonzero(np.abs(values / repeated[-1] - 1) <= within)
    return Cluster(float(np.median(values[members])), len(members), members)
