"""Places in a plan. All are counted in cells, which are half a module square and a storey high."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

PlanCell = tuple[int, int, int]  # Its x, its z and its storey.
Vertex = tuple[int, int]
# By quarter turns, as x and z: the way along an edge, and the way that it faces.
_ALONG = ((1, 0), (0, -1), (-1, 0), (0, 1))
_AHEAD = ((0, 1), (1, 0), (0, -1), (-1, 0))


class Edge(NamedTuple):
    """A stretch of a line between cells, facing one way. A piece that is placed on it has its +X along it."""

    x: int
    z: int
    storey: int
    turns: int
    cells: int = 1

    def vertex(self, along: int, ahead: int = 0) -> Vertex:
        ax, az = _ALONG[self.turns]
        fx, fz = _AHEAD[self.turns]
        return self.x + ax * along + fx * ahead, self.z + az * along + fz * ahead

    def cell(self, along: int = 0, ahead: int = 0) -> PlanCell:
        """The one behind it is -1 ahead."""
        ax, az = self.vertex(along, ahead)
        bx, bz = self.vertex(along + 1, ahead + 1)
        return min(ax, bx), min(az, bz), self.storey

    def cells_ahead(self, count: int = 1) -> list[PlanCell]:
        return [self.cell(along, ahead) for ahead in range(count) for along in range(self.cells)]

    def part(self, along: int, cells: int = 1) -> "Edge":
        return Edge(*self.vertex(along), self.storey, self.turns, cells)

    def parts(self, cells: int = 1) -> list["Edge"]:
        return [self.part(along, cells) for along in range(self.cells - cells + 1)]

    def advanced(self, ahead: int) -> "Edge":
        return Edge(*self.vertex(0, ahead), self.storey, self.turns, self.cells)

    def on(self, storey: int) -> "Edge":
        return Edge(self.x, self.z, storey, self.turns, self.cells)

    @property
    def reversed(self) -> "Edge":
        return Edge(*self.vertex(self.cells), self.storey, (self.turns + 2) % 4, self.cells)

    @property
    def next_side(self) -> "Edge":
        """Of the cell that is ahead of its far end, also facing into that cell."""
        return Edge(*self.vertex(self.cells), self.storey, (self.turns + 3) % 4)

    @property
    def middle(self) -> tuple[float, float]:
        x, z = self.vertex(self.cells)
        return (self.x + x) / 2, (self.z + z) / 2


class Footprint(NamedTuple):
    left: int
    near: int
    right: int
    far: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def length(self) -> int:
        return self.far - self.near

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.near + self.far) / 2

    def cells(self, storey: int) -> Iterator[PlanCell]:
        return itertools.product(range(self.left, self.right), range(self.near, self.far), [storey])

    def side(self, turns: int, storey: int) -> Edge:
        """Facing out."""
        left, near, right, far = self
        x, z = ((left, far), (right, far), (right, near), (left, near))[turns]
        return Edge(x, z, storey, turns, self.length if turns % 2 else self.width)

    def sides(self, storey: int) -> list[Edge]:
        return [self.side(turns, storey) for turns in range(4)]

    def shared_with(self, other: "Footprint") -> "Footprint":
        """Its width or its length is 0 where they touch, and less by as much as they are apart."""
        left, near, right, far = self
        other_left, other_near, other_right, other_far = other
        return Footprint(max(left, other_left), max(near, other_near), min(right, other_right), min(far, other_far))

    def between(self, other: "Footprint") -> "Footprint":
        """The void that separates two footprints which face each other."""
        shared = self.shared_with(other)
        left, right = sorted((shared.left, shared.right))
        near, far = sorted((shared.near, shared.far))
        return Footprint(left, near, right, far)

    def around(self, other: "Footprint", margin: int = 0) -> "Footprint":
        """The least that holds both."""
        left = min(self.left, other.left)
        near = min(self.near, other.near)
        return Footprint(
            left - margin, near - margin, max(self.right, other.right) + margin, max(self.far, other.far) + margin
        )

    def facing(self, other: "Footprint", storey: int) -> tuple[Edge, int] | None:
        """The part of a side that is opposite the other, and how far apart they are."""
        left, near, right, far = shared = self.shared_with(other)
        if shared.width > 0 >= shared.length:
            return Footprint(left, self.near, right, self.far).side(0 if far == self.far else 2, storey), near - far
        if shared.length > 0 >= shared.width:
            return Footprint(self.left, near, self.right, far).side(
                1 if right == self.right else 3, storey
            ), left - right
        return None


def modules_text(cells: float) -> str:
    return {1: "half a module", 2: "one module"}.get(round(cells), f"{round(cells) / 2:g} modules")
