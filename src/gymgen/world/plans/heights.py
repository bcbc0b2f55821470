"""Ranges of height, and tables of the ranges that are taken at each place of a plan."""

import itertools
from collections.abc import Hashable, Iterable, Sequence
from typing import Generic, TypeVar

Heights = tuple[int, int]  # A bottom and a top, in the level's coordinates.
Place = TypeVar("Place", bound=Hashable)


def overlap(one: Heights, other: Heights) -> bool:
    """Returns whether two ranges share any height. Touching is no overlap."""
    return one[0] < other[1] and other[0] < one[1]


def without(heights: Heights, holes: Iterable[Heights]) -> list[Heights]:
    """Returns the parts of a range that are in none of the holes, the lowest first."""
    bottom, top = heights
    parts = []
    for hole_bottom, hole_top in sorted(holes):
        if bottom < min(hole_bottom, top):
            parts.append((bottom, min(hole_bottom, top)))
        bottom = max(bottom, hole_top)
    return [*parts, (bottom, top)] if bottom < top else parts


def cut(heights: Heights, at: Iterable[int]) -> list[Heights]:
    """Returns a range in parts, the lowest first, which meet at each of some heights that is inside it."""
    bottom, top = heights
    return list(itertools.pairwise([bottom, *sorted({y for y in at if bottom < y < top}), top]))


def in_storeys(heights: Heights, storey: int) -> list[Heights]:
    """Returns a range in parts that are a storey high. The last may be less."""
    return cut(heights, range(*heights, storey))


class HeightsAt(Generic[Place]):
    """The ranges of height that something takes at each place, such as a column of cells or a line between two."""

    def __init__(self, entries: Iterable[tuple[Place, Heights]] = ()) -> None:
        self._ranges: dict[Place, list[Heights]] = {}
        self.update(entries)

    def update(self, entries: Iterable[tuple[Place, Heights]]) -> None:
        for place, heights in entries:
            self._ranges.setdefault(place, []).append(heights)

    def __getitem__(self, place: Place) -> Sequence[Heights]:
        return self._ranges.get(place, ())

    @property
    def places(self) -> Iterable[Place]:
        return self._ranges.keys()

    def takes_any(self, place: Place, heights: Heights) -> bool:
        return any(overlap(heights, taken) for taken in self[place])

    def takes_all(self, place: Place, heights: Heights) -> bool:
        return not without(heights, self[place])

    def clashes_with(self, entries: Iterable[tuple[Place, Heights]]) -> bool:
        return any(self.takes_any(place, heights) for place, heights in entries)
