"""A piece: solids at a pivot, with the sockets that join it to others."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import Literal, NamedTuple

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import TIERS, Obstacle, Tier
from gymgen.world.geometry.solids import Corner, Face, Point, Solid, coordinates_of

Facing = Literal["+x", "-x", "+z", "-z"]


class Socket(NamedTuple):
    """Two pieces join where a socket of each is at the same point, and they face each other."""

    id: str
    at: Point
    facing: Facing


class PiecePart(NamedTuple):
    """A part of a piece that is a child node of its own in a mesh file, so that a designer can move it."""

    piece: "Piece"  # Its id is the part's name.
    at: Point = (0, 0, 0)  # Its pivot, from that of the whole.


@dataclass(frozen=True, eq=False)
class Piece:
    """The pivot is the footprint's corner with the least x and z, at floor height. Travel runs along +Z."""

    solids: Sequence[Solid]
    sockets: Sequence[Socket] = ()
    colliders: Sequence[Solid] = ()  # Where it collides as something other than its solids.
    obstacles: Sequence[Obstacle] = ()  # What a character must manage in order to use it.
    way_round: Obstacle | None = None  # What gets past it without those, as the climb out of a pit does.
    run_up_m: float = math.inf  # Before its gap.
    waypoints: Sequence[Point] = ()  # Of a stairwell: a straight run from each to the next goes up it.
    parts: Sequence[PiecePart] = ()  # If it has any, they make up the same shape as its solids.
    material: str = "wall"
    is_solid: bool = True  # False for a mannequin.
    id: str = ""
    summary: str = ""

    @cached_property
    def faces(self) -> list[Face]:
        return [face for solid in self.solids for face in solid.faces()]

    @cached_property
    def collision_faces(self) -> list[Face]:
        return [face for solid in self.colliders for face in solid.faces()] or self.faces

    @property
    def hulls(self) -> list[Solid]:
        return (
            [part for solid in self.colliders or self.solids for part in solid.convex_parts()] if self.is_solid else []
        )

    @cached_property
    def _coordinates(self) -> list[list[float]]:
        return coordinates_of(self.solids)

    @cached_property
    def bounds(self) -> tuple[Point, Point]:
        x, y, z = self._coordinates
        return (x[0], y[0], z[0]), (x[-1], y[-1], z[-1])

    @property
    def far_corner(self) -> Corner:
        return Corner(*self.bounds[1])

    @property
    def curved(self) -> bool:
        """Whether any corner is off the fine grid."""
        return any(value % 1 for values in self._coordinates for value in values)

    def tier(self, mover: Mover) -> Tier | None:
        """That of its hardest obstacle, unless there is an easier way round."""
        tier = max((mover.judge(obstacle).tier for obstacle in self.obstacles), key=TIERS.index, default=None)
        return min(tier, mover.judge(self.way_round).tier, key=TIERS.index) if tier and self.way_round else tier

    def socket(self, id: str) -> Socket:
        return next(socket for socket in self.sockets if socket.id == id)


class Recipe(NamedTuple):
    """How to make a piece. `sizes` are the arguments of `make` that a user may choose, with the kit's values."""

    id: str
    summary: str
    make: Callable[..., Piece]
    sizes: Mapping[str, float] = MappingProxyType({})
    optional: tuple[str, ...] = ()  # More that a user may choose. They follow from the others unless given.
    is_barrier: bool = False  # It is meant to stop the character.


class BadSize(Exception):
    """A size that the piece's shape cannot take. The argument says what is needed."""


def require(holds: bool, need: str) -> None:
    if not holds:
        raise BadSize(need)
