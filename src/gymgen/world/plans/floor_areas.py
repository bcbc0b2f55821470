"""Rectangles of a room's floor, by which links and pieces keep out of each other's way."""

from typing import NamedTuple

from gymgen.world.geometry.solids import Span


class FloorArea(NamedTuple):
    """A rectangle of one room's floor, in the level's coordinates."""

    room_id: str
    x: Span  # Its low end and its high end.
    z: Span
    shared_by: object = None  # Areas with the same value here may overlap, as the flights of a stair tower do.

    def clashes_with(self, other: "FloorArea") -> bool:
        """Returns whether two areas of one room overlap when they may not. Touching is no clash."""
        overlaps_in_x = self.x[0] < other.x[1] and other.x[0] < self.x[1]
        overlaps_in_z = self.z[0] < other.z[1] and other.z[0] < self.z[1]
        return overlaps_in_x and overlaps_in_z and (self.shared_by is None or self.shared_by != other.shared_by)

    def contains(self, other: "FloorArea") -> bool:
        contains_x = self.x[0] <= other.x[0] and other.x[1] <= self.x[1]
        contains_z = self.z[0] <= other.z[0] and other.z[1] <= self.z[1]
        return contains_x and contains_z
