"""What a level means, beside its solids: where the player starts, what they must reach, what carries them,
what they win on the way, and what kills them.

A plan, a mesh and an engine's scene each give one `Landmarks`. Every point is in metres, with +Y up.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from gymgen.world.geometry.mesh import Floats
from gymgen.world.geometry.solids import Point


def as_point(coordinates: Floats) -> Point:
    x, y, z = coordinates.tolist()
    return x, y, z


class Landmark(NamedTuple):
    """A place with a name: a point, or the box of a mesh."""

    name: str
    low_m: Point  # The least corner of its box. A point's two corners are the same.
    high_m: Point
    reached_as: Literal["point", "touched", "stood on"] = "point"
    solids: tuple[int, ...] = ()  # The parts of it that the character collides with, as indices into the level's.
    triangles_m: Floats | None = None  # (n, 3, 3), unless it is a point.

    @classmethod
    def at(cls, name: str, point_m: Point) -> "Landmark":
        return cls(name, point_m, point_m)

    @property
    def box_m(self) -> Floats:
        """Its two corners, as a (2, 3) array."""
        return np.array([self.low_m, self.high_m], np.float64)

    @property
    def at_m(self) -> Floats:
        """Its middle, or the middle of its top if it is stood on."""
        middle: Floats = self.box_m.mean(axis=0)
        if self.reached_as == "stood on":
            middle[1] = self.high_m[1]
        return middle


class Connector(NamedTuple):
    """A ladder, lift, pad or teleporter: something that the game supplies to carry the player between two places."""

    name: str
    start_m: Point
    end_m: Point
    is_two_way: bool = False
    is_ride: bool = False  # Its ends are the top of a platform, so it goes only where there is room to stand on that.

    @property
    def trips(self) -> list[tuple[Point, Point]]:
        """The entrance and the way out, for each direction in which it goes."""
        there = (self.start_m, self.end_m)
        return [there, there[::-1]] if self.is_two_way else [there]

    @property
    def markers(self) -> dict[str, Point]:
        """Its two ends, under the names by which the audit knows them in a mesh."""
        start, end = ("bottom", "top") if self.is_two_way else ("from", "to")
        return {f"link_{self.name}_{start}": self.start_m, f"link_{self.name}_{end}": self.end_m}


class UncertainZone(NamedTuple):
    """Somewhere that the game may move the player in a way that is not known, as water, a lift or a trap door may.

    Every floor at it may be got to from every other, so what lies past it is uncertain, and never impossible.
    """

    name: str
    doubt: str  # What it may do, as the rest of a sentence that begins with its name.
    boxes_m: Floats  # (n, 2, 3): the least and the greatest corner of each of its parts.
    is_solid: bool = False  # It is among the level's solids, and may be elsewhere.
    may_open: bool = False  # It may be all that parts two spaces. No other zone leads through a wall.
    way_out_m: Point | None = None  # It leads only to here, as a teleporter does.
    leads_anywhere: bool = False  # Nothing is known of where it leads.
    settled_by: tuple[str, ...] = ()  # The user's links that begin at it. If they all work, they take its place.


class Pickup(NamedTuple):
    """A place where an ability is won. The character lacks that ability until it has been there."""

    ability: str
    place: Landmark


class Hazard(NamedTuple):
    """A surface or a volume that kills on touch. It may be part of a solid too."""

    name: str
    triangles_m: Floats  # (n, 3, 3)


class Landmarks(NamedTuple):
    starts: Sequence[Landmark] = ()  # Tiers are judged from the first.
    goals: Sequence[Landmark] = ()
    connectors: Sequence[Connector] = ()
    forbidden: Sequence[Landmark] = ()  # Places that must be impossible to reach.
    pickups: Sequence[Pickup] = ()
    deadly: Sequence[Hazard] = ()
    zones: Sequence[UncertainZone] = ()
    exits: Sequence[str] = ()  # The names of the goals that move the player, and are taken to end the level.

    def markers(self) -> Iterator[tuple[str, Point]]:
        """Yields the name and the place of each empty node that marks these in a file."""
        for landmark in (*self.starts, *self.goals, *(pickup.place for pickup in self.pickups)):
            yield landmark.name, as_point(landmark.at_m)
        for connector in self.connectors:
            yield from connector.markers.items()
