"""Where a route through a planned level leaves the plan's links."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gymgen.character.motion.tiers import PASSABLE
from gymgen.world.geometry.solids import Point
from gymgen.world.kit.placement import Placement
from gymgen.world.level import Level, LevelLink, LevelRoom

# How far a route's points may be from the surface that they stand on, in body heights. The audit's cells are coarser
# than the geometry. With less, feet on an edge are on nothing; with more, a low block is taken for the floor.
SLACK = 0.12


class Foothold(NamedTuple):
    """What a point of a route stands on."""

    owner: LevelRoom | LevelLink
    at: Point
    is_on_top: bool = False  # On its roof or its walls, where the plan means nobody to be.
    is_on_furniture: bool = False  # On one of the pieces that the plan puts in the room.


class ShortCut(NamedTuple):
    """A move from one room or link to another that it does not join."""

    start: Foothold
    over: Sequence[Foothold]  # The roofs and the tops of walls on the way.
    end: Foothold


def _bounds_of(placement: Placement) -> list[tuple[Point, Point]]:
    """Returns the bounds of each solid part of a placement, since a path of platforms may go all round a room."""
    parts = [part.moved(placement.at) for part in placement.parts] or [placement]
    return [part.bounds for part in parts if part.piece.is_solid]


class _Footholds:
    def __init__(self, level: Level) -> None:
        profile = level.cast.lead.profile
        groups = {group.id: group for group in level.groups}
        self.rooms = level.rooms
        self.slack = level.grid.counts(SLACK * profile.height)
        self.overhang = level.grid.counts(profile.radius) + self.slack
        self.headroom = level.grid.counts(profile.height)
        self.link_bounds = [
            (link, bounds) for link in level.links for each in groups[link.id].placements for bounds in _bounds_of(each)
        ]

    def _is_over(self, point: Point, low: Point, high: Point, *, margin: float) -> bool:
        return all(low[axis] - margin <= point[axis] <= high[axis] + margin for axis in (0, 2))

    def _candidates(self, point: Point, margin: float) -> Iterator[Foothold]:
        height = point[1]
        rooms = [room for room in self.rooms if self._is_over(point, room.low, room.high, margin=margin)]
        yield from (Foothold(room, point) for room in rooms if abs(height - room.low[1]) <= self.slack)
        for link, (low, high) in self.link_bounds:
            if self._is_over(point, low, high, margin=margin) and low[1] <= height <= high[1] + self.slack:
                yield Foothold(link, point, is_on_top=height > max(y for _, y, _ in link.path) + self.headroom)
        for room in sorted(rooms, key=lambda room: -room.low[1]):
            if height > room.low[1]:
                is_on_top = height >= room.high[1] - self.slack
                yield Foothold(room, point, is_on_top, is_on_furniture=not is_on_top)

    def under(self, point: Point) -> Foothold | None:
        """A body may stand with its middle past an edge, so it looks farther if nothing is right under the point."""
        return next(itertools.chain(self._candidates(point, 0), self._candidates(point, self.overhang)), None)


def _are_joined(level: Level, one: LevelRoom | LevelLink, other: LevelRoom | LevelLink) -> bool:
    if isinstance(one, LevelLink):
        return one == other or (isinstance(other, LevelRoom) and other.id in (one.start, one.end))
    if isinstance(other, LevelLink):
        return _are_joined(level, other, one)
    ids = {one.id, other.id}
    return one == other or any(link.tier in PASSABLE and {link.start, link.end} == ids for link in level.links)


def _close_together(points: Sequence[Point], step: float) -> Iterator[Point]:
    for start, end in itertools.pairwise(points):
        count = max(1, math.ceil(math.dist(start, end) / step))
        for number in range(count + 1):
            x, y, z = (near + (far - near) * number / count for near, far in zip(start, end, strict=True))
            yield x, y, z


def short_cuts(level: Level, walks: Iterable[Sequence[Point]]) -> Iterator[ShortCut]:
    """`walks` are the parts of a route that are on foot, in order, in counts of the level's grid."""
    footholds = _Footholds(level)
    points = (point for walk in walks for point in _close_together(walk, footholds.overhang))
    last = None
    tops: dict[str, Foothold] = {}
    for foothold in filter(None, map(footholds.under, points)):
        if foothold.is_on_top:
            tops.setdefault(foothold.owner.id, foothold)
            continue
        # Stepping over the wall between a link and its own room is no short cut, but going over one between rooms is.
        is_between_rooms = last and isinstance(last.owner, LevelRoom) and isinstance(foothold.owner, LevelRoom)
        goes_round_a_link = tops and is_between_rooms and last and last.owner != foothold.owner
        if last and (goes_round_a_link or not _are_joined(level, last.owner, foothold.owner)):
            yield ShortCut(last, list(tops.values()), foothold)
        last = foothold
        tops = {}
