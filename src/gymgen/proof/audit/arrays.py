"""Working on groups of rows at once."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from gymgen.world.geometry.mesh import Floats, Ints

Flags = NDArray[np.bool_]
Array = NDArray[Any]  # Where a narrower type of number saves memory.
First = TypeVar("First")
Second = TypeVar("Second")
CHUNK = 60_000  # Rows handled at once. More would fall out of the processor's cache.


@dataclass(frozen=True)
class Records:
    """Fields that are all arrays of one length, which are picked from and joined together."""

    def __len__(self) -> int:
        return len(getattr(self, fields(self)[0].name))

    def __getitem__(self, which: Array | slice) -> Self:
        if isinstance(which, slice):
            return type(self)(*(getattr(self, each.name)[which] for each in fields(self)))
        rows = np.flatnonzero(which) if which.dtype == bool else which
        return type(self)(*(getattr(self, each.name).take(rows, axis=0) for each in fields(self)))

    @classmethod
    def joined(cls, tables: list[Self]) -> Self:
        return cls(*(np.concatenate([getattr(table, each.name) for table in tables]) for each in fields(cls)))


def ranges(counts: Ints) -> tuple[Ints, Ints]:
    """For counts of 2 and 3: the owners 0 0 1 1 1, and the ranks 0 1 0 1 2."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]


def chunks(count: int, size: int = CHUNK) -> Iterator[slice]:
    """There is always one, though it may be empty."""
    return (slice(start, min(count, start + size)) for start in range(0, max(count, 1), size))


def batches(weights: Array, most: int) -> Iterator[slice]:
    """Runs of rows whose weights add up to `most` or less, or single rows."""
    totals = np.cumsum(weights)
    start = 0
    while start < len(weights):
        end = max(start + 1, int(np.searchsorted(totals, totals[start] - weights[start] + most, "right")))
        yield slice(start, end)
        start = end


def numbered(*keys: Array) -> Ints:
    """From 0, with one number for each distinct combination of the keys."""
    number = np.zeros(len(keys[0]), np.int64)
    count = 1
    for key in keys if len(number) else ():
        size = int(np.ptp(key)) + 1
        if count * size >= 2**63:
            number, count = numbered(number), len(number)
        number = number * size + (key - key.min())
        count = count * size
    return np.unique(number, return_inverse=True)[1]


def ranks_in(groups: Array, costs: Array) -> Ints:
    """Each row's place in its group, cheapest first."""
    order = np.lexsort((costs, groups))
    ranks = np.empty(len(groups), np.int64)
    ranks[order] = ranges(np.diff(_starts(groups[order]), append=len(groups)))[1]
    return ranks


def _starts(ordered: Array) -> Ints:
    """Where each run of equal values begins."""
    return np.flatnonzero(np.diff(ordered, prepend=ordered[:1] - 1))


def least_of(groups: Array, costs: Array) -> Ints:
    """The index of the least cost in each group, in the order of the groups."""
    order = np.lexsort((costs, groups))
    return order[_starts(groups[order])]


def lowest_by(groups: Array, values: Array, count: int) -> Floats:
    lowest = np.full(count, np.inf)
    np.minimum.at(lowest, groups, values)
    return lowest


def highest_by(groups: Array, values: Array, count: int) -> Floats:
    return -lowest_by(groups, -values, count)


def middles(groups: Array, points: Floats) -> Ints:
    """The index of the point nearest to the mean of each group. Groups are numbered from 0, with none left out."""
    counts = np.bincount(groups)
    apart = sum((axis - (np.bincount(groups, axis) / counts)[groups]) ** 2 for axis in points.T)
    nearest = np.flatnonzero(apart == lowest_by(groups, np.asarray(apart), len(counts))[groups])
    return nearest[np.unique(groups[nearest], return_index=True)[1]]


def leading(holds: Flags) -> Ints:
    """For each column, how many of its first rows are all true."""
    return np.asarray(np.logical_and.accumulate(holds).sum(axis=0))


def lengths(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(vectors[..., 0] ** 2 + vectors[..., 1] ** 2))  # Several times quicker than hypot.


def directions(vectors: Floats) -> Floats:
    """Of vectors in plan. One with no length gets +X."""
    length = lengths(vectors)[..., None]
    return np.where(length > 1e-9, vectors / np.maximum(length, 1e-9), (1.0, 0.0))


def leftward(headings: Floats) -> Floats:
    return np.asarray(headings[..., ::-1] * (1, -1))


def graph(count: int, a: Array, b: Array, weights: Floats | None = None) -> "sparse.csr_array[np.float64]":
    return sparse.csr_array((np.ones(len(a)) if weights is None else weights, (a, b)), shape=(count, count))


def components(count: int, a: Array, b: Array, *, strong: bool = False) -> Ints:
    labels = csgraph.connected_components(graph(count, a, b), connection="strong" if strong else "weak")[1]
    return labels.astype(np.int64)


def side_by_side(first: Callable[[], First], second: Callable[[], Second]) -> tuple[First, Second]:
    """On two cores, since numpy and Pillow work without holding Python's lock. Neither may change what both read."""
    with ThreadPoolExecutor(1) as pool:
        aside = pool.submit(second)
        return first(), aside.result()
