"""What a level means, beside its solids: where the player starts, what they must reach, and what carries them.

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
    solid: int | None = None  # If the character collides with it, its index among the level's solids.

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


class Landmarks(NamedTuple):
    start: Landmark | None = None
    goals: Sequence[Landmark] = ()
    connectors: Sequence[Connector] = ()

    def markers(self) -> Iterator[tuple[str, Point]]:
        """Yields the name and the place of each empty node that marks these in a file."""
        for landmark in filter(None, (self.start, *self.goals)):
            yield landmark.name, as_point(landmark.at_m)
        for connector in self.connectors:
            yield from connector.markers.items()
