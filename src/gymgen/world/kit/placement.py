"""A piece in a level, and joining one to another by their sockets."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from gymgen.world.geometry.mesh import Floats
from gymgen.world.geometry.solids import Face, Point
from gymgen.world.kit.piece import Facing, Piece, Socket

# Each quarter turn about +Y takes one of these to the next.
FACINGS: tuple[Facing, ...] = ("+z", "+x", "-z", "-x")


def added(a: Point, b: Point) -> Point:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


def turned(point: Point, turns: int) -> Point:
    x, y, z = point
    return ((x, y, z), (z, y, -x), (-x, y, -z), (-z, y, x))[turns % 4]


@cache
def turn_matrix(turns: int) -> Floats:
    """For rows of points: `points @ turn_matrix(turns)`."""
    return np.array([turned(axis, turns) for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))], np.float64)


class Placement(NamedTuple):
    id: str
    piece: Piece
    at: Point = (0, 0, 0)
    turns: int = 0
    is_mapped: bool = True  # False for what would hide the rest in a view from above, such as a roof.

    def moved(self, by: Point) -> "Placement":
        return self._replace(at=added(self.at, by))

    def point(self, local: Point) -> Point:
        return added(self.at, turned(local, self.turns))

    def faces(self, local: Iterable[Face]) -> list[Face]:
        return [Face([self.point(point) for point in face.points], face.triangles) for face in local]

    @property
    def collision_triangles(self) -> Floats:
        corners = [face.points[i] for face in self.piece.collision_faces for i in face.triangles]
        return np.asarray(np.array(corners, np.float64).reshape(-1, 3, 3) @ turn_matrix(self.turns) + self.at)

    @property
    def bounds(self) -> tuple[Point, Point]:
        (ax, ay, az), (bx, by, bz) = map(self.point, self.piece.bounds)
        return (min(ax, bx), ay, min(az, bz)), (max(ax, bx), by, max(az, bz))

    @property
    def parts(self) -> list["Placement"]:
        """The parts of its piece, placed from its own pivot. In a level, each name begins with the placement's id."""
        prefix = "" if self.id == self.piece.id else f"{self.id}_"
        return [Placement(prefix + part.piece.id, *part) for part in self.piece.parts]

    def socket(self, id: str) -> Socket:
        own = self.piece.socket(id)
        return Socket(id, self.point(own.at), FACINGS[(FACINGS.index(own.facing) + self.turns) % 4])


def joined(id: str, piece: Piece, socket: str, *, to: Socket) -> Placement:
    """`piece`, turned and moved so that its `socket` meets `to`."""
    own = piece.socket(socket)
    turns = (FACINGS.index(to.facing) + 2 - FACINGS.index(own.facing)) % 4
    x, y, z = turned(own.at, turns)
    return Placement(id, piece, added(to.at, (-x, -y, -z)), turns)
