"""The grid texture: exactly one metre square, lines included, in each material's colour.

One pattern of four shades serves every material, as a PNG with a palette. The PNG is written here and not by Pillow,
whose compressed bytes differ between builds of zlib: equal input must give equal bytes.
"""

import struct
import zlib
from collections.abc import Mapping
from functools import cache

import numpy as np
from numpy.typing import NDArray

from gymgen.character.profile.schema import Colors
from gymgen.core.grid import Grid
from gymgen.world.geometry.materials import Material, exported_name, palette_of

PIXELS = 256  # Along each side. Fewer blur the lines, and twice as many overflow the one block of `_stored`.
MOST_LINES = 10  # To a metre. More turn to noise.
# The four shades are the field, the chequer, a cell's line and a metre's line. Each has an index, and a brightness.
CELL_LINE = 2
METRE_LINE = 3
BRIGHTNESSES = (1.0, 0.95, 0.86, 0.62)
_BITS_PER_PIXEL = 2
_SHIFTS_IN_A_BYTE = np.array([6, 4, 2, 0], np.uint8)  # Of each of its four pixels, from left to right.
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PALETTE_COLOUR_TYPE = 3  # PNG's own code.


@cache
def cells_per_metre(grid: Grid) -> int:
    """Returns how many cells the texture has along a side: the user's grid if that divides a metre, or else halves."""
    per_metre = 1 / grid.size_m
    if per_metre.denominator != 1:
        return 2
    return max(count for count in range(1, MOST_LINES + 1) if per_metre % count == 0)


def texture_path(material: str) -> str:
    """Returns the path of a material's texture in an output folder."""
    return f"textures/{exported_name(material)}.png"


def shades(cells: int) -> NDArray[np.uint8]:
    """Returns the pattern, (PIXELS, PIXELS), as the index of each pixel's shade."""
    along_a_side = np.zeros(PIXELS, np.uint8)
    for cell in range(cells):
        # A line straddles its boundary, so the tile is no longer than the metre that it measures.
        boundary = round(cell * PIXELS / cells)
        along_a_side[[boundary - 1, boundary]] = CELL_LINE
    along_a_side[[-2, -1, 0, 1]] = METRE_LINE
    lines = np.maximum.outer(along_a_side, along_a_side)
    if cells % 2:  # The squares of the chequer would not end at a line.
        return lines
    is_far_half = np.arange(PIXELS) >= PIXELS // 2
    chequer = np.not_equal.outer(is_far_half, is_far_half)
    return np.asarray(np.maximum(lines, chequer))


def _stored(data: bytes) -> bytes:
    """Returns under 64 KB of data as a zlib stream of one block that is not compressed."""
    stream_header = b"\x78\x01"
    block_header = struct.pack("<BHH", 1, len(data), len(data) ^ 0xFFFF)  # It is the last; its length, and inverted.
    return stream_header + block_header + data + struct.pack(">I", zlib.adler32(data))


@cache
def _png_pixels(cells: int) -> bytes:
    """Returns the pattern as a PNG's image data: four pixels to a byte, and a 0 before each row for "no filter"."""
    in_fours = shades(cells).reshape(PIXELS, -1, len(_SHIFTS_IN_A_BYTE))
    rows = (in_fours << _SHIFTS_IN_A_BYTE).sum(axis=2, dtype=np.uint8)
    return _stored(np.insert(rows, 0, 0, axis=1).tobytes())


def _png_chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


@cache
def texture_png(material: Material, cells: int) -> bytes:
    """Returns a material's texture. It is tinted, since OBJ importers disagree on whether a colour multiplies one."""
    header = struct.pack(">IIBBBBB", PIXELS, PIXELS, _BITS_PER_PIXEL, _PALETTE_COLOUR_TYPE, 0, 0, 0)
    palette = bytes(round(channel * brightness) for brightness in BRIGHTNESSES for channel in material.srgb)
    chunks = [
        _png_chunk(b"IHDR", header),
        _png_chunk(b"PLTE", palette),
        _png_chunk(b"tEXt", b"Software\0gymgen"),
        _png_chunk(b"IDAT", _png_pixels(cells)),
        _png_chunk(b"IEND", b""),
    ]
    return _PNG_SIGNATURE + b"".join(chunks)


@cache
def texture_files(grid: Grid, colors: Colors) -> Mapping[str, bytes]:
    """Returns the texture of each material that has one, by its path."""
    cells = cells_per_metre(grid)
    return {texture_path(name): texture_png(each, cells) for name, each in palette_of(colors).items() if each.has_grid}
