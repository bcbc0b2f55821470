"""Labels as flat geometry, which survives every importer."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from gymgen.core.text import unaccented
from gymgen.world.geometry import font
from gymgen.world.geometry.mesh import Floats, Ints, Mesh
from gymgen.world.geometry.solids import Point, Prism, Span

LINE_PITCH = 1.4  # Letter heights.
LATER_LINES = 0.6  # Of the first line's height.
LIFT_M = 0.008  # Any less flickers at the far end of a gym; any more shows a shadow.
# Right, up and outward for a reader who travels along +Z. In a right-handed world their right is -X.
FLOOR = ((-1, 0, 0), (0, 0, 1), (0, 1, 0))
ACROSS = ((0, 0, -1), (-1, 0, 0), (0, 1, 0))  # On the floor, for one who travels along -X.
WALL = ((-1, 0, 0), (0, 1, 0), (0, 0, -1))


class Label(NamedTuple):
    """Centred lines of text. Lengths are in fine-grid counts, like the solids that it is written on."""

    lines: tuple[str, ...]
    at: Point  # The middle of the block's top edge, on the surface.
    height: float  # Of the first line's letters. A line shrinks until it fits `width`.
    width: float
    axes: tuple[Point, Point, Point] = FLOOR

    def moved(self, by: Point) -> "Label":
        return self._replace(at=(self.at[0] + by[0], self.at[1] + by[1], self.at[2] + by[2]))


@cache
def spelt(text: str) -> str:
    """`text` in the letters that the font has."""
    return " ".join("".join(each if each in font.STROKES else " " for each in unaccented(text).upper()).split())


class _Line(NamedTuple):
    """In letter heights."""

    glyphs: list[font.Glyph]
    lefts: list[float]  # From the line's middle.
    width: float


@cache
def _line(text: str) -> _Line:
    glyphs = []
    lefts = []
    x = 0.0
    for letter in text:
        if letter == " ":
            x += font.SPACE / font.HEIGHT
        else:
            glyphs.append(font.glyph(letter))
            lefts.append(x)
            x = x + glyphs[-1].width + font.GAP / font.HEIGHT
    width = x - font.GAP / font.HEIGHT
    return _Line(glyphs, [left - width / 2 for left in lefts], width)


def width_of(text: str) -> float:
    """Returns the width of one line, in letter heights."""
    return _line(spelt(text)).width


def raised_letters(text: str, *, middle: float, bottom: float, height: float, z: Span) -> Iterator[Prism]:
    """Yields an upright solid for each letter and digit of one line, for a reader who travels along +Z."""
    line = _line(spelt("".join(each if each.isalnum() else " " for each in text)))
    for glyph, left in zip(line.glyphs, line.lefts, strict=True):
        points = np.round(np.add(glyph.points, (left, 0)) * (-height, height) + (middle, bottom), 6)
        yield Prism.from_front(*([(x, y) for x, y in corners] for corners in points[glyph.triangles].tolist()), z=z)


class _SetLine(NamedTuple):
    label: Label
    letters: _Line
    size: float
    down: float  # From the label's top edge to its own.


def _set_lines(label: Label) -> Iterator[_SetLine]:
    down = 0.0
    height = label.height
    for line in map(_line, filter(None, map(spelt, label.lines))):
        size = min(height, label.width / line.width)
        yield _SetLine(label, line, size, down)
        down = down + size + (LINE_PITCH - 1) * min(size, label.height / 2)
        height = label.height * LATER_LINES


class _Flat(NamedTuple):
    """Every letter of some lines, each in the plane of its own label."""

    across: Floats  # By point: from the middle of the label's top edge.
    upward: Floats
    line_of: Ints
    triangles: Ints


def _flat(lines: Sequence[_SetLine]) -> _Flat:
    points, triangles, _ = zip(*chain.from_iterable(line.letters.glyphs for line in lines), strict=True)
    point_counts = np.array(list(map(len, points)))
    line_of_glyph = np.repeat(np.arange(len(lines)), [len(line.letters.glyphs) for line in lines])
    line_of = line_of_glyph.repeat(point_counts)

    x, y = np.concatenate(points).T
    lefts = np.repeat([left for line in lines for left in line.letters.lefts], point_counts)
    size, down = np.array([(line.size, line.down) for line in lines]).T.take(line_of, axis=1)
    firsts = np.repeat(point_counts.cumsum() - point_counts, list(map(len, triangles)))
    return _Flat((x + lefts) * size, (y - 1) * size - down, line_of, np.concatenate(triangles) + firsts[:, None])


def lettering(labels: Sequence[Label], *, scale_m: float, material: str = "lettering") -> Mesh:
    lines = [line for label in labels for line in _set_lines(label)]
    flat = _flat(lines)
    planes = (WALL, FLOOR, ACROSS)
    sides = np.array([planes.index(line.label.axes) for line in lines])
    # A row for each axis, since numpy is slow along rows of three.
    right, up, outward = np.array(planes, np.float64)[sides].transpose(1, 2, 0)
    origins = np.array([line.label.at for line in lines]).T * scale_m + outward * LIFT_M
    right, up, origins = (each.take(flat.line_of, axis=1) for each in (right, up, origins))
    positions = flat.across * scale_m * right + flat.upward * scale_m * up + origins
    normals = np.array([outward for _, _, outward in planes], np.float64)
    return Mesh(material, np.ascontiguousarray(positions.round(5).T), sides[flat.line_of], normals, flat.triangles)
