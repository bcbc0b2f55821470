"""Labels as flat geometry, which survives every importer."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from gymgen.core.text import unaccented
from gymgen.world.geometry import font
from gymgen.world.geometry.mesh import Floats, Ints, Mesh
from gymgen.world.geometry.solids import Point

LINE_PITCH = 1.4  # Letter heights.
LATER_LINES = 0.6  # Of the first line's height.
LIFT_M = 0.008  # Any less flickers at the far end of a gym; any more shows a shadow.
# Right, up and outward for a reader who travels along +Z. In a right-handed world their right is -X.
FLOOR = ((-1, 0, 0), (0, 0, 1), (0, 1, 0))
WALL = ((-1, 0, 0), (0, 1, 0), (0, 0, -1))


class Label(NamedTuple):
    """Centred lines of text. Lengths are in fine-grid counts, like the solids that it is written on."""

    lines: tuple[str, ...]
    at: Point  # The middle of the block's top edge, on the surface.
    height: float  # Of the first line's letters. A line shrinks until it fits `width`.
    width: float
    on_floor: bool = True

    def moved(self, by: Point) -> "Label":
        return self._replace(at=(self.at[0] + by[0], self.at[1] + by[1], self.at[2] + by[2]))


@cache
def spelt(text: str) -> str:
    """`text` in the letters that the font has."""
    return " ".join("".join(each if each in font.STROKES else " " for each in unaccented(text).upper()).split())


@cache
def _line(text: str) -> tuple[Floats, Ints, float]:
    """Points, triangles and width, with the middle of its top edge at the origin."""
    glyphs, lefts, x = [], [], 0.0
    for letter in text:
        if letter == " ":
            x += font.SPACE / font.HEIGHT
        else:
            glyphs.append(font.glyph(letter))
            lefts.append(x)
            x = x + glyphs[-1].width + font.GAP / font.HEIGHT
    width = x - font.GAP / font.HEIGHT
    points = np.concatenate([glyph.points for glyph in glyphs])
    points[:, 0] += np.repeat(lefts, [len(glyph.points) for glyph in glyphs])
    return points - (width / 2, 1), _joined([(len(glyph.points), glyph.triangles) for glyph in glyphs]), width


def _joined(parts: Sequence[tuple[int, Ints]]) -> Ints:
    """The triangles of several parts, each given with its count of points, once those points are in one list."""
    firsts = np.cumsum([0] + [count for count, _ in parts[:-1]])
    offsets = np.repeat(firsts, [len(triangles) for _, triangles in parts])
    return np.asarray(np.concatenate([triangles for _, triangles in parts]) + offsets[:, None])


class _SetLine(NamedTuple):
    label: Label
    points: Floats
    triangles: Ints
    size: float
    down: float  # From the label's top edge to its own.


def _set_lines(label: Label) -> Iterator[_SetLine]:
    down, height = 0.0, label.height
    for text in filter(None, map(spelt, label.lines)):
        points, triangles, width = _line(text)
        size = min(height, label.width / width)
        yield _SetLine(label, points, triangles, size, down)
        down = down + size + (LINE_PITCH - 1) * min(size, label.height / 2)
        height = label.height * LATER_LINES


def lettering(labels: Sequence[Label], *, scale_m: float, material: str = "lettering") -> Mesh:
    lines = [line for label in labels for line in _set_lines(label)]
    line_of = np.repeat(np.arange(len(lines)), [len(line.points) for line in lines])
    sides = np.array([int(line.label.on_floor) for line in lines])
    right, up, outward = np.array((WALL, FLOOR), np.float64)[sides].transpose(1, 0, 2)
    origins = np.array([line.label.at for line in lines]) * scale_m + outward * LIFT_M

    flat = np.concatenate([line.points for line in lines]) * np.array([[line.size] for line in lines])[line_of]
    flat[:, 1] -= np.array([line.down for line in lines])[line_of]
    flat *= scale_m
    right, up, origins = (each.take(line_of, axis=0) for each in (right, up, origins))
    positions = flat[:, :1] * right + flat[:, 1:] * up + origins
    triangles = _joined([(len(line.points), line.triangles) for line in lines])
    return Mesh(material, positions.round(5), sides[line_of], np.array((WALL[2], FLOOR[2]), np.float64), triangles)
