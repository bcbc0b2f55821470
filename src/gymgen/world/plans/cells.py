"""Places in a plan: cells, the edges between them, and rectangles of them.

A cell is half a module square. Here, x and z are counted in cells, and a height in counts of the fine grid.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from gymgen.world.plans.heights import Heights

CELLS_PER_MODULE = 2  # Along x or z. The kit has whole and half pieces, so no other number can be built.

Column = tuple[int, int]  # The least x and z of a cell, at any height.
PlanCell = tuple[int, int, int]  # A column, and a height in it.
Line = tuple[int, int, int]  # The x, z and turns of an edge that is one cell long, at any height.
Space = tuple[Column, Heights]  # A part of a column.
Vertex = tuple[int, int]  # The x and z of a point where four cells meet.

# For each number of quarter turns, as x and z: the direction that an edge runs in, and the direction that it faces.
_ALONG = ((1, 0), (0, -1), (-1, 0), (0, 1))
_AHEAD = ((0, 1), (1, 0), (0, -1), (-1, 0))


class Edge(NamedTuple):
    """A stretch of a line between cells, which faces one way. A piece on it has +X along it and +Z ahead of it."""

    x: int  # With `z`, the vertex that it starts at.
    z: int
    y: int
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

    def column(self, along: int = 0, ahead: int = 0) -> Column:
        """Returns the column that the edge faces into at its start, or one that is further along or ahead."""
        x, z = self.vertex(along, ahead)
        opposite_x, opposite_z = self.vertex(along + 1, ahead + 1)
        return min(x, opposite_x), min(z, opposite_z)

    def columns_ahead(self, rows: int = 1) -> list[Column]:
        """Returns the columns in front of the whole edge, row by row."""
        return [self.column(along, ahead) for ahead in range(rows) for along in range(self.cells)]

    def cells_ahead(self, rows: int = 1) -> list[PlanCell]:
        return [(x, z, self.y) for x, z in self.columns_ahead(rows)]

    @property
    def line(self) -> Line:
        """The line of its first cell."""
        return self.x, self.z, self.turns

    def part(self, along: int, cells: int = 1) -> "Edge":
        """Returns an edge of the given length on the same line, which starts so many cells along this one."""
        return Edge(*self.vertex(along), self.y, self.turns, cells)

    def parts(self, cells: int = 1) -> list["Edge"]:
        """Returns every part of the edge that has the given length. Parts that are longer than a cell overlap."""
        return [self.part(along, cells) for along in range(self.cells - cells + 1)]

    def advanced(self, cells: int) -> "Edge":
        """Returns the edge moved in the direction that it faces."""
        return Edge(*self.vertex(0, cells), self.y, self.turns, self.cells)

    def at_height(self, y: int) -> "Edge":
        return Edge(self.x, self.z, y, self.turns, self.cells)

    def panel(self, heights: Heights) -> "Panel":
        bottom, top = heights
        return Panel(self.at_height(bottom), top)

    @property
    def reversed(self) -> "Edge":
        """The same stretch of line, facing the other way."""
        return Edge(*self.vertex(self.cells), self.y, (self.turns + 2) % 4, self.cells)

    @property
    def round_the_corner(self) -> "Edge":
        """The edge that makes an inside corner with this one's far end. It is one cell long."""
        return Edge(*self.vertex(self.cells), self.y, (self.turns + 3) % 4)


class Panel(NamedTuple):
    """An upright rectangle that stands on an edge, such as a stretch of wall."""

    edge: Edge
    top: int

    @property
    def heights(self) -> Heights:
        return self.edge.y, self.top

    @property
    def lines(self) -> list[tuple[Line, Heights]]:
        """What it takes of the line of each of its cells."""
        return [(part.line, self.heights) for part in self.edge.parts()]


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

    def columns(self) -> Iterator[Column]:
        return itertools.product(range(self.left, self.right), range(self.near, self.far))

    def cells(self, y: int) -> Iterator[PlanCell]:
        return ((x, z, y) for x, z in self.columns())

    def side(self, turns: int, y: int) -> Edge:
        """Returns the side that faces outward at this number of quarter turns."""
        left, near, right, far = self
        starts = ((left, far), (right, far), (right, near), (left, near))
        x, z = starts[turns]
        return Edge(x, z, y, turns, self.length if turns % 2 else self.width)

    def sides(self, y: int) -> list[Edge]:
        """Returns the four sides, each facing outward."""
        return [self.side(turns, y) for turns in range(4)]

    def shared_with(self, other: "Footprint") -> "Footprint":
        """Returns the overlap of two footprints. Its width or length is 0 if they touch, and negative across a gap."""
        return Footprint(
            max(self.left, other.left),
            max(self.near, other.near),
            min(self.right, other.right),
            min(self.far, other.far),
        )

    def holds(self, other: "Footprint") -> bool:
        return self.shared_with(other) == other

    def places_for(self, width: int, length: int) -> Iterator[tuple["Footprint", int]]:
        """Yields every place within it for a rectangle of so many cells, with the quarter turns that it has there."""
        for turns in range(4):
            cells_x, cells_z = (length, width) if turns % 2 else (width, length)
            for x, z in Footprint(self.left, self.near, self.right - cells_x + 1, self.far - cells_z + 1).columns():
                yield Footprint(x, z, x + cells_x, z + cells_z), turns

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

    def facing(self, other: "Footprint", y: int) -> tuple[Edge, int] | None:
        """Returns the part of a side that is opposite another footprint, if any is, and how many cells lie between."""
        shared = self.shared_with(other)
        if shared.width > 0 and shared.length <= 0:
            strip = Footprint(shared.left, self.near, shared.right, self.far)
            turns = 0 if shared.far == self.far else 2
            return strip.side(turns, y), -shared.length
        if shared.length > 0 and shared.width <= 0:
            strip = Footprint(self.left, shared.near, self.right, shared.far)
            turns = 1 if shared.right == self.right else 3
            return strip.side(turns, y), -shared.width
        return None


def as_modules(cells: int) -> str:
    """Returns a number of cells as the bare number of modules that a plan's file would have, such as `1.5`."""
    return f"{cells / CELLS_PER_MODULE:g}"


def modules_text(cells: int) -> str:
    """Returns a number of cells in words for a message, such as `half a module` or `3 modules`."""
    return {1: "half a module", 2: "one module"}.get(cells, f"{as_modules(cells)} modules")
