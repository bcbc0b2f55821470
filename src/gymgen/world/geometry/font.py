"""A stroke font. A glyph is 4 wide and 6 high; each stroke is a run of xy digit pairs."""

from functools import cache
from typing import NamedTuple

import numpy as np
import shapely

from gymgen.world.geometry.mesh import Floats, Ints
from gymgen.world.geometry.solids import triangulated

HEIGHT = 7.0  # With the width of the stroke.
STROKE = 1.0
GAP = 0.9
SPACE = 3.0
STROKES = {
    "A": "00 04 26 44 40,02 42",
    "B": "00 06 36 33,03 43 40 00",
    "C": "46 06 00 40",
    "D": "00 06 26 44 42 20 00",
    "E": "46 06 00 40,03 33",
    "F": "46 06 00,03 33",
    "G": "46 06 00 40 43 23",
    "H": "00 06,40 46,03 43",
    "I": "00 06",
    "J": "46 40 00 02",
    "K": "00 06,46 13 40,03 13",
    "L": "06 00 40",
    "M": "00 06 33 66 60",
    "N": "00 06 40 46",
    "O": "00 06 46 40 00",
    "P": "00 06 46 43 03",
    "Q": "00 06 46 42 20 00,22 40",
    "R": "00 06 46 43 03,23 40",
    "S": "46 16 05 04 42 41 30 00",
    "T": "06 46,26 20",
    "U": "06 00 40 46",
    "V": "06 20 46",
    "W": "06 00 33 60 66",
    "X": "00 46,06 40",
    "Y": "06 23 46,23 20",
    "Z": "06 46 00 40",
    "0": "00 06 36 30 00",
    "1": "05 16 10",
    "2": "06 36 33 03 00 30",
    "3": "06 36 30 00,13 33",
    "4": "06 02 32,36 30",
    "5": "36 06 03 33 30 00",
    "6": "36 06 00 30 33 03",
    "7": "06 36 35 10",
    "8": "00 06 36 30 00,03 33",
    "9": "33 03 06 36 30 00",
    ".": "00 00",
    ":": "01 01,04 04",
    "-": "03 23",
    "+": "03 43,21 25",
    "/": "00 36",
}


class Glyph(NamedTuple):
    """With a height of 1, and the lower left corner at the origin."""

    points: Floats
    triangles: Ints
    width: float


@cache
def glyph(letter: str) -> Glyph:
    lines = [[(int(x), int(y)) for x, y in map(tuple, stroke.split())] for stroke in STROKES[letter].split(",")]
    width = max(x for line in lines for x, _ in line) + STROKE
    strokes = shapely.buffer(shapely.MultiLineString(lines), STROKE / 2, cap_style="square", join_style="mitre")
    # One shape, so that strokes do not flicker where they cross; and cut square, so that mitres do not stick out.
    shape = shapely.clip_by_rect(strokes, -STROKE / 2, -STROKE / 2, width - STROKE / 2, HEIGHT - STROKE / 2)
    points, triangles = triangulated(shapely.simplify(shape, STROKE / 20))
    return Glyph((np.array(points) + STROKE / 2) / HEIGHT, np.array(triangles).reshape(-1, 3), width / HEIGHT)
