"""The union of axis-aligned boxes, as one closed shell with no inner faces and no T-junctions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gymgen.world.geometry.solids import QUAD, Box, Face, Solid, coordinates_of, doubled_area, reversed_triangles

Index = tuple[int, int, int]  # A corner, as the rank of each coordinate.
Square = tuple[int, int]  # Or its least corner, within a plane.
Rectangle = tuple[int, int, int, int]
RankedBox = tuple[tuple[int, int], ...]  # Its span along each axis, in ranks.
Plane = tuple[int, int, int]  # Its axis, its level, and the way it faces.


def _rectangles(squares: list[Square]) -> Iterator[Rectangle]:
    """Sorted unit squares, merged greedily."""
    left = set(squares)
    for u, v in squares:
        if (u, v) not in left:
            continue
        far_u = u + 1
        far_v = v + 1
        while (u, far_v) in left:
            far_v += 1
        while all((far_u, each) in left for each in range(v, far_v)):
            far_u += 1
        left.difference_update((i, j) for i in range(u, far_u) for j in range(v, far_v))
        yield u, v, far_u, far_v


def _rim(rectangle: Rectangle, corners: Set[Square]) -> list[Square]:
    """Counter-clockwise. A neighbour's corner on an edge must be a corner here too, or light leaks through the seam."""
    u, v, far_u, far_v = rectangle
    if far_u - u == far_v - v == 1:
        return [(u, v), (far_u, v), (far_u, far_v), (u, far_v)]
    lattice = [(i, v) for i in range(u, far_u)]
    lattice += [(far_u, j) for j in range(v, far_v)]
    lattice += [(i, far_v) for i in range(far_u, u, -1)]
    lattice += [(u, j) for j in range(far_v, v, -1)]
    return [point for point in lattice if point in corners]


def _clipped(ring: list[Square]) -> Sequence[int]:
    """Triangles for a rectangle with extra points along its edges. None has zero area."""
    if len(ring) == 4:
        return QUAD
    left = list(range(len(ring)))
    area = doubled_area(ring)
    triangles: list[int] = []
    while len(left) > 3:
        for i in range(len(left)):
            ear = (left[i - 2], left[i - 1], left[i])
            if 0 < (ear_area := doubled_area([ring[corner] for corner in ear])) < area:
                triangles += ear
                area -= ear_area
                del left[i - 1]
                break
    return triangles + left


def _index(axis: int, level: int, u: int, v: int) -> Index:
    """(u, v, axis) is right-handed for every axis."""
    return ((level, u, v), (v, level, u), (u, v, level))[axis]


def _corners_by_plane(planes: Mapping[Plane, list[Rectangle]]) -> dict[tuple[int, int], set[Square]]:
    """Every rectangle's corners, as each of the three planes through one sees it."""
    corners = {
        _index(axis, level, u, v)
        for (axis, level, _), rectangles in planes.items()
        for near_u, near_v, far_u, far_v in rectangles
        for u, v in ((near_u, near_v), (far_u, near_v), (far_u, far_v), (near_u, far_v))
    }
    seen = defaultdict(set)
    for i, j, k in corners:
        seen[0, i].add((j, k))
        seen[1, j].add((k, i))
        seen[2, k].add((i, j))
    return seen


def _planes(boxes: Sequence[RankedBox]) -> dict[Plane, list[Rectangle]]:
    """The outer surface, by axis, level and the way it faces."""
    filled = np.zeros(np.max(boxes, axis=(0, 2)) + 2, np.int8)  # With an empty layer on every side.
    for box in boxes:
        filled[tuple(slice(low + 1, high + 1) for low, high in box)] = 1
    squares = defaultdict(list)
    for axis in range(3):
        turned = filled.transpose(axis, (axis + 1) % 3, (axis + 2) % 3)
        change = (turned[:-1] - turned[1:])[:, 1:, 1:]
        found = change.nonzero()
        for level, u, v, sign in zip(*(each.tolist() for each in (*found, change[found])), strict=True):
            squares[axis, level, sign].append((u, v))
    return {plane: list(_rectangles(each)) for plane, each in squares.items()}


@lru_cache(maxsize=256)  # In ranks, every doorway is the same shape, whatever its size.
def _shell(boxes: tuple[RankedBox, ...]) -> list[tuple[list[Index], list[int]]]:
    """The corners and the triangles of each face."""
    planes = _planes(boxes)
    corners = _corners_by_plane(planes)
    shell = []
    for (axis, level, sign), rectangles in planes.items():
        used: dict[Square, int] = {}
        triangles: list[int] = []
        for rectangle in rectangles:
            ring = _rim(rectangle, corners[axis, level])
            triangles += [used.setdefault(ring[corner], len(used)) for corner in _clipped(ring)]
        indices = [_index(axis, level, u, v) for u, v in used]
        shell.append((indices, triangles if sign > 0 else reversed_triangles(triangles)))
    return shell


def _ranked(box: Box, levels: Sequence[list[float]]) -> RankedBox:
    spans = zip(levels, (box.x, box.y, box.z), strict=True)
    return tuple((each.index(low), each.index(high)) for each, (low, high) in spans)


class Blocks(NamedTuple):
    """The boxes may overlap. Each is one collider, so give a walking surface as one box."""

    boxes: tuple[Box, ...]

    @classmethod
    def of(cls, *boxes: Box) -> "Blocks":
        return cls(boxes)

    def coordinates(self) -> list[list[float]]:
        return coordinates_of(self.boxes)

    def faces(self) -> list[Face]:
        xs, ys, zs = levels = self.coordinates()
        shell = _shell(tuple(sorted(_ranked(box, levels) for box in self.boxes)))
        return [Face([(xs[i], ys[j], zs[k]) for i, j, k in corners], triangles) for corners, triangles in shell]

    def convex_parts(self) -> Sequence[Solid]:
        return self.boxes
