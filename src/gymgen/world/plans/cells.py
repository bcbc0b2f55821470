"""Places in a plan: cells, the edges between them, and rectangles of them.

A cell is half a module square and a storey high. Everything here is counted in cells, so none of it depends on the kit.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

CELLS_PER_MODULE = 2  # Along x or z. The kit has whole and half pieces, so no other number can be built.

PlanCell = tuple[int, int, int]  # Its least x, its least z and its storey.
Vertex = tuple[int, int]  # The x and z of a point where four cells meet.

# For each number of quarter turns, as x and z: the direction that an edge runs in, and the direction that it faces.
_ALONG = ((1, 0), (0, -1), (-1, 0), (0, 1))
_AHEAD = ((0, 1), (1, 0), (0, -1), (-1, 0))


def above(cell: PlanCell, storeys: int = 1) -> PlanCell:
    x, z, storey = cell
    return x, z, storey + storeys


class Edge(NamedTuple):
    """A stretch of a line between cells, which faces one way. A piece on it has +X along it and +Z ahead of it."""

    x: int  # With `z`, the vertex that it starts at.
    z: int
    storey: int
    turns: int  # Quarter turns, from 0 to 3, at which it faces +Z, +X, -Z and -X.
    cells: int = 1  # Its length.

    @property
    def faces_along_x(self) -> bool:
        return self.turns % 2 == 1

    @property
    def middle(self) -> tuple[float, float]:
        """The x and z of the point halfway along the edge."""
        end_x, end_z = self.vertex(self.cells)
        return (self.x + end_x) / 2, (self.z + end_z) / 2

    def vertex(self, along: int, ahead: int = 0) -> Vertex:
        """Returns the vertex that is so many cells along the edge from its start, and so many ahead of it."""
        along_x, along_z = _ALONG[self.turns]
        ahead_x, ahead_z = _AHEAD[self.turns]
        return self.x + along_x * along + ahead_x * ahead, self.z + along_z * along + ahead_z * ahead

    def cell(self, along: int = 0, ahead: int = 0) -> PlanCell:
        """Returns the cell that the edge faces into at its start, or one that is further along or further ahead."""
        x, z = self.vertex(along, ahead)
        opposite_x, opposite_z = self.vertex(along + 1, ahead + 1)
        return min(x, opposite_x), min(z, opposite_z), self.storey

    def cells_ahead(self, rows: int = 1) -> list[PlanCell]:
        """Returns the cells in front of the whole edge, row by row."""
        return [self.cell(along, ahead) for ahead in range(rows) for along in range(self.cells)]

    def part(self, along: int, cells: int = 1) -> "Edge":
        """Returns an edge of the given length on the same line, which starts so many cells along this one."""
        return Edge(*self.vertex(along), self.storey, self.turns, cells)

    def parts(self, cells: int = 1) -> list["Edge"]:
        """Returns every part of the edge that has the given length. Parts that are longer than a cell overlap."""
        return [self.part(along, cells) for along in range(self.cells - cells + 1)]

    def advanced(self, cells: int) -> "Edge":
        """Returns the edge moved in the direction that it faces."""
        return Edge(*self.vertex(0, cells), self.storey, self.turns, self.cells)

    def on_storey(self, storey: int) -> "Edge":
        return Edge(self.x, self.z, storey, self.turns, self.cells)

    @property
    def reversed(self) -> "Edge":
        """The same stretch of line, facing the other way."""
        return Edge(*self.vertex(self.cells), self.storey, (self.turns + 2) % 4, self.cells)

    @property
    def round_the_corner(self) -> "Edge":
        """The edge that makes an inside corner with this one's far end. It is one cell long."""
        return Edge(*self.vertex(self.cells), self.storey, (self.turns + 3) % 4)


class Footprint(NamedTuple):
    """A rectangle of cells, as seen from above."""

    left: int  # Its least x.
    near: int  # Its least z.
    right: int  # Its greatest x.
    far: int  # Its greatest z.

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def length(self) -> int:
        return self.far - self.near

    @property
    def has_area(self) -> bool:
        return self.width > 0 and self.length > 0

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.near + self.far) / 2

    def cells(self, storey: int) -> Iterator[PlanCell]:
        return itertools.product(range(self.left, self.right), range(self.near, self.far), [storey])

    def side(self, turns: int, storey: int) -> Edge:
        """Returns the side that faces outward at this number of quarter turns."""
        left, near, right, far = self
        starts = ((left, far), (right, far), (right, near), (left, near))
        x, z = starts[turns]
        return Edge(x, z, storey, turns, self.length if turns % 2 else self.width)

    def sides(self, storey: int) -> list[Edge]:
        """Returns the four sides, each facing outward."""
        return [self.side(turns, storey) for turns in range(4)]

    def shared_with(self, other: "Footprint") -> "Footprint":
        """Returns the overlap of two footprints. Its width or length is 0 if they touch, and negative across a gap."""
        return Footprint(
            max(self.left, other.left),
            max(self.near, other.near),
            min(self.right, other.right),
            min(self.far, other.far),
        )

    def between(self, other: "Footprint") -> "Footprint":
        """Returns the gap that separates two footprints which face each other."""
        shared = self.shared_with(other)
        left, right = sorted((shared.left, shared.right))
        near, far = sorted((shared.near, shared.far))
        return Footprint(left, near, right, far)

    def around(self, other: "Footprint", margin: int = 0) -> "Footprint":
        """Returns the smallest footprint that holds both, with a margin on every side."""
        return Footprint(
            min(self.left, other.left) - margin,
            min(self.near, other.near) - margin,
            max(self.right, other.right) + margin,
            max(self.far, other.far) + margin,
        )

    def facing(self, other: "Footprint", storey: int) -> tuple[Edge, int] | None:
        """Returns the part of a side that is opposite another footprint, if any is, and how many cells lie between."""
        shared = self.shared_with(other)
        if shared.width > 0 and shared.length <= 0:
            strip = Footprint(shared.left, self.near, shared.right, self.far)
            turns = 0 if shared.far == self.far else 2
            return strip.side(turns, storey), -shared.length
        if shared.length > 0 and shared.width <= 0:
            strip = Footprint(self.left, shared.near, self.right, shared.far)
            turns = 1 if shared.right == self.right else 3
            return strip.side(turns, storey), -shared.width
        return None


def as_modules(cells: int) -> str:
    """Returns a number of cells as the bare number of modules that a plan's file would have, such as `1.5`."""
    return f"{cells / CELLS_PER_MODULE:g}"


def modules_text(cells: int) -> str:
    """Returns a number of cells in words for a message, such as `half a module` or `3 modules`."""
    return {1: "half a module", 2: "one module"}.get(cells, f"{as_modules(cells)} modules")
