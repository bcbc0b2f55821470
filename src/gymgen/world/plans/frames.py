"""Local frames, which let a link be drawn once, facing +Z, and be put anywhere at any quarter turn."""

from typing import NamedTuple

from gymgen.world.geometry.solids import Box, Point, Span
from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement, added, turned
from gymgen.world.plans.floor_areas import FloorArea
from gymgen.world.plans.plan import PlanRoom


class LocalFrame(NamedTuple):
    """A position and a heading in the level. In its own coordinates, z is ahead, x is across and y is up."""

    origin: Point  # In the level's coordinates.
    turns: int  # Quarter turns about the upright axis, from 0 to 3.

    def point(self, x: float, y: float, z: float) -> Point:
        """Returns a point of this frame in the level's coordinates."""
        return added(self.origin, turned((x, y, z), self.turns))

    def moved(self, x: float, y: float, z: float, *, turns: int = 0) -> "LocalFrame":
        """Returns a frame whose origin is at a point of this one, and that is turned further by `turns`."""
        return LocalFrame(self.point(x, y, z), (self.turns + turns) % 4)

    @property
    def inverse(self) -> "LocalFrame":
        """The frame whose `point` takes the level's coordinates to this frame's."""
        x, y, z = turned(self.origin, -self.turns)
        return LocalFrame((-x, -y, -z), -self.turns % 4)

    def placed(self, piece: Piece) -> Placement:
        """Returns a piece placed with its pivot at the origin, facing ahead. The placement has no id yet."""
        return Placement("", piece, self.origin, self.turns)

    def box(self, x: Span, y: Span, z: Span) -> Box:
        """Returns a box of this frame in the level's coordinates."""
        return Box(*self._level_spans(x, y, z))

    def floor_area(self, room: PlanRoom, x: Span, z: Span, *, shared_by: object = None) -> FloorArea:
        """Returns a rectangle of this frame as an area of a room's floor."""
        level_x, _, level_z = self._level_spans(x, (0, 0), z)
        return FloorArea(room.id, level_x, level_z, shared_by)

    def _level_spans(self, x: Span, y: Span, z: Span) -> list[Span]:
        """Returns the low and high ends, along each of the level's axes, of a box of this frame."""
        one_corner = self.point(x[0], y[0], z[0])
        opposite_corner = self.point(x[1], y[1], z[1])
        return [(min(ends), max(ends)) for ends in zip(one_corner, opposite_corner, strict=True)]
