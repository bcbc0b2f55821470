"""The numpy idioms that all the stages share: tables of arrays, work in chunks, and questions about groups of rows.

A grouping is an array of whole numbers, one for each row. Rows with the same number are in the same group.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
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

# Rows that are handled at once. More fall out of the processor's cache, and with fewer, numpy's overhead takes over.
CHUNK_ROWS = 60_000
MOST_THREADS = 4  # More would only wait for Python's lock.


@dataclass(frozen=True, eq=False)
class Records:
    """A table. Each field of a subclass is an array with one entry for each row."""

    def _arrays(self) -> list[Array]:
        return [getattr(self, name) for name in self.__dataclass_fields__]

    def __len__(self) -> int:
        return len(self._arrays()[0])

    def __getitem__(self, which: Array | slice) -> Self:
        """Returns a table of the rows that a slice, a mask or an array of indices picks."""
        if isinstance(which, slice):
            return type(self)(*(array[which] for array in self._arrays()))
        rows = np.flatnonzero(which) if which.dtype == bool else which
        return type(self)(*(array.take(rows, axis=0) for array in self._arrays()))

    @classmethod
    def joined(cls, tables: list[Self]) -> Self:
        """Returns one table with the rows of all these, of which there must be at least one."""
        return cls(*map(np.concatenate, zip(*(table._arrays() for table in tables), strict=True)))

    def _with_room(self, count: int) -> Self:
        """Returns a table of so many rows that begins with these. The rest take no memory until they are written."""
        longer = type(self)(*(np.empty((count, *array.shape[1:]), array.dtype) for array in self._arrays()))
        longer._write(0, self)
        return longer

    def _write(self, start: int, rows: Self) -> None:
        for array, values in zip(self._arrays(), rows._arrays(), strict=True):
            array[start : start + len(values)] = values

    def followed_by(self, tables: Iterable[Self], *, likely_rows: int) -> Self:
        """Returns these rows and then the others, all in this table's types of number.

        It takes half the memory that `joined` does, since each table is let go as soon as it is copied.
        """
        count = len(self)
        whole = self._with_room(count + likely_rows)
        for table in tables:
            if count + len(table) > len(whole):
                whole = whole[:count]._with_room(2 * (count + len(table)))
            whole._write(count, table)
            count += len(table)
        return whole[:count]


def chunks(count: int, size: int = CHUNK_ROWS) -> Iterator[slice]:
    """Yields slices of at most `size` that cover `count` rows. There is always one, though it may be empty."""
    for start in range(0, max(count, 1), size):
        yield slice(start, min(count, start + size))


def chunks_by_weight(weights: Array, most: int) -> Iterator[slice]:
    """Yields slices of rows whose weights add up to `most` or less. A heavier row gets a slice to itself."""
    totals = np.cumsum(weights)
    start = 0
    while start < len(weights):
        total_before = totals[start] - weights[start]
        end = max(start + 1, int(np.searchsorted(totals, total_before + most, "right")))
        yield slice(start, end)
        start = end


def rows_where(count: int, holds: Callable[[slice], Flags]) -> Ints:
    """Returns the rows of which something holds. It is asked a chunk at a time, which for millions is much quicker."""
    return np.concatenate([chunk.start + np.flatnonzero(holds(chunk)) for chunk in chunks(count)])


def expanded(counts: Ints) -> tuple[Ints, Ints]:
    """Makes `counts[i]` rows of each row `i`. Returns the row that each came from, and its rank among those.

    Counts of 2 and 3 give the rows 0 0 1 1 1, and the ranks 0 1 0 1 2.
    """
    origin = np.repeat(np.arange(len(counts)), counts)
    first_of_origin = np.cumsum(counts) - counts
    return origin, np.arange(len(origin)) - first_of_origin[origin]


def grouped(*keys: Array) -> Ints:
    """Returns a grouping, numbered from 0, with one group for each distinct combination of whole-number keys."""
    packed = np.zeros(len(keys[0]), np.int64)
    if not len(packed):
        return packed
    # The keys are packed into one integer as its digits, and renumbered whenever the next would overflow it.
    packed_range = 1
    for key in keys:
        key_range = int(np.ptp(key)) + 1
        if packed_range * key_range >= 2**63:
            packed = grouped(packed)
            packed_range = len(packed)
        packed = packed * key_range + (key - key.min())
        packed_range *= key_range
    return np.unique(packed, return_inverse=True)[1]


def distinct(values: Array) -> Array:
    """Returns each value once, in order. From numpy 2.3, `np.unique` hashes them, which is many times slower."""
    in_order = np.sort(values, axis=None)
    return in_order[_first_of_each(in_order)]


def _first_of_each(sorted_groups: Array) -> Ints:
    """Returns the index at which each group begins."""
    return np.flatnonzero(np.diff(sorted_groups, prepend=sorted_groups[:1] - 1))


def ranks_in(groups: Array, costs: Array) -> Ints:
    """Returns each row's place in its group, from 0 for the cheapest."""
    order = np.lexsort((costs, groups))
    group_sizes = np.diff(_first_of_each(groups[order]), append=len(groups))
    ranks = np.empty(len(groups), np.int64)
    ranks[order] = expanded(group_sizes)[1]
    return ranks


def cheapest_in(groups: Array, costs: Array) -> Ints:
    """Returns the index of the cheapest row of each group, in the order of the groups."""
    order = np.lexsort((costs, groups))
    return order[_first_of_each(groups[order])]


def lowest_by(groups: Array, values: Array, count: int) -> Floats:
    """Returns the least value in each of `count` groups, or infinity for an empty one."""
    lowest = np.full(count, np.inf)
    np.minimum.at(lowest, groups, values)
    return lowest


def highest_by(groups: Array, values: Array, count: int) -> Floats:
    """Returns the greatest value in each of `count` groups, or minus infinity for an empty one."""
    highest = np.full(count, -np.inf)
    np.maximum.at(highest, groups, values)
    return highest


def most_central_in(groups: Array, points: Floats) -> Ints:
    """Returns the index of the point nearest to the mean of each group. No group from 0 to the last may be empty."""
    counts = np.bincount(groups)
    offsets = (axis - (np.bincount(groups, axis) / counts)[groups] for axis in points.T)
    squared_distances = np.asarray(sum(offset**2 for offset in offsets))
    nearest = np.flatnonzero(squared_distances == lowest_by(groups, squared_distances, len(counts))[groups])
    first_of_ties = np.unique(groups[nearest], return_index=True)[1]
    return nearest[first_of_ties]


def leading_count(holds: Flags) -> Ints:
    """Returns, for each column of a 2D mask, how many rows are true before the first that is false."""
    return np.asarray(np.logical_and.accumulate(holds).sum(axis=0))


def adjacency(
    count: int, sources: Array, targets: Array, weights: Floats | None = None
) -> "sparse.csr_array[np.float64]":
    """Returns scipy's form of a directed graph of `count` nodes. Without `weights`, each connection weighs 1."""
    if weights is None:
        weights = np.ones(len(sources))
    ends = (sources.astype(np.int32), targets.astype(np.int32))  # scipy 1.12 searches no graph with wider numbers.
    return sparse.csr_array((weights, ends), shape=(count, count))


def components(count: int, sources: Array, targets: Array, *, strong: bool = False) -> Ints:
    """Returns a grouping of a graph's nodes by what is connected: in either direction, or in both if `strong`."""
    matrix = adjacency(count, sources, targets)
    _, labels = csgraph.connected_components(matrix, connection="strong" if strong else "weak")
    return labels.astype(np.int64)


def in_parallel(first: Callable[[], First], second: Callable[[], Second]) -> tuple[First, Second]:
    """Calls two functions at once, and returns both results. Neither may change what the other reads.

    They use two cores, since numpy and Pillow work without holding Python's lock.
    """
    with ThreadPoolExecutor(1) as pool:
        second_result = pool.submit(second)
        return first(), second_result.result()


def on_all_cores(function: Callable[[First], Second], items: Iterable[First]) -> Iterator[Second]:
    """Yields what `map` would, with several calls under way at once. None may change what another reads."""
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS))
    try:
        yield from pool.map(function, items)
    finally:
        pool.shutdown(cancel_futures=True)  # Ctrl+C need not wait for the calls that have not begun.
