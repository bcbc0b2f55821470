"""Solids, in fine-grid counts. Each gives a closed shell with no inner faces, and the convex parts that fill it."""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple, Protocol

import numpy as np
import shapely

Point = tuple[float, float, float]  # Whole numbers, except in curved pieces.
Point2 = tuple[float, float]
Span = tuple[float, float]
Coordinates = Sequence[Sequence[float]]  # Along each axis, those that a solid's corners have.
Cell = Sequence[Point2]  # A convex polygon.


class Corner(NamedTuple):
    """A point whose coordinates are wanted one at a time."""

    x: float
    y: float
    z: float


class Face(NamedTuple):
    """Triangles in one plane, counter-clockwise from outside. `triangles` holds three indices for each."""

    points: Sequence[Point]
    triangles: Sequence[int]

    @property
    def normal(self) -> Point:
        points, triangles = self
        ax, ay, az = points[triangles[0]]
        bx, by, bz = points[triangles[1]]
        cx, cy, cz = points[triangles[2]]
        bx = bx - ax
        by = by - ay
        bz = bz - az
        cx = cx - ax
        cy = cy - ay
        cz = cz - az
        x = by * cz - bz * cy
        y = bz * cx - bx * cz
        z = bx * cy - by * cx
        length = math.sqrt(x * x + y * y + z * z)
        return x / length, y / length, z / length


class Solid(Protocol):
    def faces(self) -> list[Face]: ...

    def coordinates(self) -> Coordinates: ...

    def convex_parts(self) -> "Sequence[Solid]": ...


QUAD = (0, 1, 2, 0, 2, 3)


class NoVolume(ValueError):
    """A solid that is flat, or inside out."""


@dataclass(frozen=True)
class Box:
    x: Span
    y: Span
    z: Span

    def __post_init__(self) -> None:
        if not (self.x[0] < self.x[1] and self.y[0] < self.y[1] and self.z[0] < self.z[1]):
            raise NoVolume(self)

    def faces(self) -> list[Face]:
        a, b, c, d, e, f, g, h = itertools.product(self.x, self.y, self.z)
        quads = ((a, b, d, c), (e, g, h, f), (a, e, f, b), (c, d, h, g), (a, c, g, e), (b, f, h, d))
        return [Face(quad, QUAD) for quad in quads]

    def coordinates(self) -> Coordinates:
        return self.x, self.y, self.z

    def convex_parts(self) -> Sequence[Solid]:
        return (self,)


def doubled_area(ring: Cell) -> float:
    """Positive where the ring runs counter-clockwise."""
    area: float = 0
    last_x, last_y = ring[-1]
    for x, y in ring:
        area += last_x * y - x * last_y
        last_x = x
        last_y = y
    return area


@lru_cache
def fan(corners: int) -> Sequence[int]:
    return tuple(index for i in range(1, corners - 1) for index in (0, i, i + 1))


def reversed_triangles(triangles: Sequence[int]) -> list[int]:
    return list(reversed(triangles))


def triangulated(shape: shapely.Geometry) -> tuple[list[Point2], list[int]]:
    """Any polygon, holes and all, as counter-clockwise triangles on its own corners."""
    index: dict[Point2, int] = {}
    triangles: list[int] = []
    for ring in shapely.get_coordinates(shapely.constrained_delaunay_triangles(shape)).reshape(-1, 4, 2).tolist():
        corners = [(x, y) for x, y in ring[:3]]
        ordered = corners if doubled_area(corners) > 0 else reversed(corners)
        triangles += (index.setdefault(corner, len(index)) for corner in ordered)
    return list(index), triangles


def _corners(ring: shapely.Geometry) -> Cell:
    return [(x, y) for x, y in shapely.get_coordinates(ring)[:-1].tolist()]


class Prism(NamedTuple):
    """Convex 2D cells, joined edge to edge and swept along an axis."""

    axis: Literal["x", "y", "z"]
    cells: tuple[Cell, ...]
    span: Span

    @classmethod
    def from_side(cls, *cells: Cell, x: Span) -> "Prism":
        """Cells of (z, y) points."""
        return cls("x", cells, x)

    @classmethod
    def from_above(cls, *cells: Cell, y: Span) -> "Prism":
        """Cells of (x, z) points."""
        return cls("y", cells, y)

    @classmethod
    def from_front(cls, *cells: Cell, z: Span) -> "Prism":
        """Cells of (x, y) points."""
        return cls("z", cells, z)

    def _outline(self) -> tuple[list[Cell], Cell, Sequence[int]]:
        """The rings, with the solid on their left, then the cap's points and triangles."""
        if len(self.cells) == 1:
            ring = self.cells[0] if doubled_area(self.cells[0]) > 0 else self.cells[0][::-1]
            return [ring], ring, fan(len(ring))
        corners = np.array(list(itertools.chain(*self.cells)), np.float64)
        owners = np.repeat(np.arange(len(self.cells)), list(map(len, self.cells)))
        cells = shapely.polygons(shapely.linearrings(corners, indices=owners))
        union = shapely.simplify(shapely.union_all(cells), 0)
        if not isinstance(union, shapely.Polygon) or abs(union.area / shapely.area(cells).sum() - 1) > 1e-9:
            raise ValueError("a prism's cells must share edges, and must not overlap")
        union = shapely.orient_polygons(shapely.normalize(union))
        rings: list[Cell] = [_corners(ring) for ring in (union.exterior, *union.interiors)]
        return rings, *triangulated(union)

    def _placed(self, points: Iterable[Point2], along: float) -> list[Point]:
        if self.axis == "x":
            return [(along, b, a) for a, b in points]
        if self.axis == "y":
            return [(a, along, b) for a, b in points]
        return [(a, b, along) for a, b in points]

    def faces(self) -> list[Face]:
        rings, cap, triangles = self._outline()
        # (z, y, x) and (x, z, y) are left-handed, so there the far end is the low one.
        near, far = self.span if self.axis == "z" else self.span[::-1]
        faces = [Face(self._placed(cap, far), triangles), Face(self._placed(cap, near), reversed_triangles(triangles))]
        for ring in rings:
            low = self._placed(ring, near)
            high = self._placed(ring, far)
            faces += (Face((low[i - 1], low[i], high[i], high[i - 1]), QUAD) for i in range(len(ring)))
        return faces

    def coordinates(self) -> Coordinates:
        a, b = zip(*itertools.chain(*self.cells), strict=True)
        return {"x": (self.span, b, a), "y": (a, self.span, b), "z": (a, b, self.span)}[self.axis]

    def convex_parts(self) -> Sequence[Solid]:
        return [Prism(self.axis, (cell,), self.span) for cell in self.cells]


class Plate(NamedTuple):
    """A triangle at any tilt, thickened straight down. Twisted ramps are made of these."""

    top: tuple[Point, Point, Point]
    thickness: float

    def faces(self) -> list[Face]:
        top = self.top if doubled_area([(x, z) for x, _, z in self.top]) < 0 else self.top[::-1]
        under = [(x, y - self.thickness, z) for x, y, z in top]
        sides = [Face((under[i - 1], under[i], top[i], top[i - 1]), QUAD) for i in range(3)]
        return [Face(top, (0, 1, 2)), Face(under, (2, 1, 0)), *sides]

    def coordinates(self) -> Coordinates:
        x, y, z = zip(*self.top, strict=True)
        return x, (*y, *(each - self.thickness for each in y)), z

    def convex_parts(self) -> Sequence[Solid]:
        return (self,)


class Polyhedron(NamedTuple):
    """A convex solid that is given by the corners of each face, in order either way round."""

    polygons: Sequence[Sequence[Point]]

    def faces(self) -> list[Face]:
        middle = np.mean(list(itertools.chain(*self.polygons)), axis=0)
        faces = (Face(polygon, fan(len(polygon))) for polygon in self.polygons)
        return [
            face if np.dot(face.normal, face.points[0] - middle) > 0 else Face(face.points[::-1], face.triangles)
            for face in faces
        ]

    def coordinates(self) -> Coordinates:
        return list(zip(*itertools.chain(*self.polygons), strict=True))

    def convex_parts(self) -> Sequence[Solid]:
        return (self,)


class Hull(NamedTuple):
    """A convex solid that is known only by its triangles, as a saved collider is."""

    points: Sequence[Point]
    triangles: Sequence[int]

    def faces(self) -> list[Face]:
        corners = [self.points[i] for i in self.triangles]
        return [Face(corners[i : i + 3], (0, 1, 2)) for i in range(0, len(corners), 3)]

    def coordinates(self) -> Coordinates:
        return list(zip(*self.points, strict=True))

    def convex_parts(self) -> Sequence[Solid]:
        return (self,)


class _Scaled(NamedTuple):
    solid: Solid
    factor: int

    def faces(self) -> list[Face]:
        k = self.factor
        return [Face([(k * x, k * y, k * z) for x, y, z in face.points], face.triangles) for face in self.solid.faces()]

    def coordinates(self) -> Coordinates:
        return [[self.factor * each for each in along] for along in self.solid.coordinates()]

    def convex_parts(self) -> Sequence[Solid]:
        return [scaled(part, self.factor) for part in self.solid.convex_parts()]


class Turned(NamedTuple):
    """A solid that is turned about the upright axis, the same way as a placement's quarter turns."""

    solid: Solid
    degrees: float

    def _point(self, point: Point) -> Point:
        x, y, z = point
        cos = math.cos(math.radians(self.degrees))
        sin = math.sin(math.radians(self.degrees))
        return round(x * cos + z * sin, 6), y, round(z * cos - x * sin, 6)

    def faces(self) -> list[Face]:
        return [Face(list(map(self._point, face.points)), face.triangles) for face in self.solid.faces()]

    def coordinates(self) -> Coordinates:
        return list(zip(*(point for face in self.faces() for point in face.points), strict=True))

    def convex_parts(self) -> Sequence[Solid]:
        return [Turned(part, self.degrees) for part in self.solid.convex_parts()]


def coordinates_of(solids: Iterable[Solid]) -> list[list[float]]:
    """Along each axis, in order."""
    by_axis = zip(*(solid.coordinates() for solid in solids), strict=True)
    return [sorted(set(itertools.chain(*along))) for along in by_axis]


def scaled(solid: Solid, factor: int) -> Solid:
    """The same solid, counted on a fine grid `factor` times as fine."""
    if isinstance(solid, Box):
        return Box(*((factor * low, factor * high) for low, high in (solid.x, solid.y, solid.z)))
    return _Scaled(solid, factor)
