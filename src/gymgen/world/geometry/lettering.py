"""Labels as flat geometry, which survives every importer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from gymgen.core.text import unaccented
from gymgen.world.geometry import font
from gymgen.world.geometry.mesh import Floats, Ints, Mesh
from gymgen.world.geometry.solids import Point

LINE_PITCH = 1.4  # Letter heights.
LIFT_M = 0.008  # Any less flickers at the far end of a gym; any more shows a shadow.
# Right, up and outward for a reader who travels along +Z. In a right-handed world their right is -X.
FLOOR = ((-1, 0, 0), (0, 0, 1), (0, 1, 0))
WALL = ((-1, 0, 0), (0, 1, 0), (0, 0, -1))


@dataclass(frozen=True)
class Label:
    """Centred lines of text. Lengths are in fine-grid counts, like the solids that it is written on."""

    lines: tuple[str, ...]
    at: Point  # The middle of the block's top edge, on the surface.
    height: float  # Of the first line's letters. A line shrinks until it fits `width`.
    width: float
    on_floor: bool = True

    def moved(self, by: Point) -> "Label":
        return replace(self, at=(self.at[0] + by[0], self.at[1] + by[1], self.at[2] + by[2]))


def spelt(text: str) -> str:
    """`text` in the letters that the font has."""
    return " ".join("".join(each if each in font.STROKES else " " for each in unaccented(text).upper()).split())


@cache
def _line(text: str) -> tuple[Floats, Ints, float]:
    points, triangles, count, x = [], [], 0, 0.0
    for letter in text:
        if letter == " ":
            x += font.SPACE / font.HEIGHT
            continue
        glyph_points, glyph_triangles, width = font.glyph(letter)
        points.append(glyph_points + np.array((x, 0)))
        triangles.append(glyph_triangles + count)
        count, x = count + len(glyph_points), x + width + font.GAP / font.HEIGHT
    width = x - font.GAP / font.HEIGHT
    return np.concatenate(points) - (width / 2, 1), np.concatenate(triangles), width


def _set_lines(label: Label) -> Iterator[tuple[Floats, Ints]]:
    top, height = 0.0, label.height
    for text in filter(None, map(spelt, label.lines)):
        points, triangles, width = _line(text)
        size = min(height, label.width / width)
        yield points * size - (0, top), triangles
        top, height = top + size + (LINE_PITCH - 1) * min(size, label.height / 2), label.height * 0.6


def lettering(labels: Sequence[Label], *, scale_m: float, material: str = "lettering") -> Mesh:
    positions, triangles, sides, count = [], [], [], 0
    for label in labels:
        axes = np.array(FLOOR if label.on_floor else WALL, np.float64)
        origin = np.array(label.at) * scale_m + axes[2] * LIFT_M
        for points, line_triangles in _set_lines(label):
            positions.append(points * scale_m @ axes[:2] + origin)
            triangles.append(line_triangles + count)
            sides.append(np.full(len(points), int(label.on_floor)))
            count += len(points)
    normals = np.array((WALL[2], FLOOR[2]), np.float64)
    return Mesh(material, np.concatenate(positions).round(5), np.concatenate(sides), normals, np.concatenate(triangles))
