"""The grid texture: exactly one metre square, lines included, in each material's colour."""

import struct
import zlib
from collections.abc import Mapping
from functools import cache

import numpy as np
from numpy.typing import NDArray

from gymgen.character.profile.schema import Colors
from gymgen.core.grid import Grid
from gymgen.world.geometry.materials import Material, exported_name, palette_of

PIXELS = 256
MOST_CELLS = 10  # More lines than this in a metre turn to noise.
SHADES = (1.0, 0.95, 0.86, 0.62)  # The palette: field, chequer, cell line, metre line.


@cache
def cells_per_metre(grid: Grid) -> int:
    """Lines fall on the user's grid where that divides a metre. Otherwise they mark only halves."""
    per_metre = 1 / grid.size_m
    if per_metre.denominator != 1:
        return 2
    return max(count for count in range(1, MOST_CELLS + 1) if per_metre % count == 0)


def texture_path(material: str) -> str:
    return f"textures/{exported_name(material)}.png"


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def shades(cells: int) -> NDArray[np.uint8]:
    """The picture, as an index into `SHADES` for each pixel."""
    lines = np.zeros(PIXELS, np.uint8)
    for cell in range(cells):
        # A line straddles its boundary, so the tile is no longer than the metre that it measures.
        at = round(cell * PIXELS / cells)
        lines[[at - 1, at]] = 2
    lines[[-2, -1, 0, 1]] = 3
    half = (np.arange(PIXELS) >= PIXELS // 2) & (cells % 2 == 0)
    return np.asarray(np.maximum(np.maximum.outer(lines, lines), np.not_equal.outer(half, half)))


@cache
def _pattern(cells: int) -> bytes:
    rows = (shades(cells).reshape(PIXELS, -1, 4) << np.array([6, 4, 2, 0], np.uint8)).sum(axis=2, dtype=np.uint8)
    raw: bytes = np.insert(rows, 0, 0, axis=1).tobytes()
    # Stored, not compressed: zlib's output differs between Python builds, and equal input must give equal bytes.
    return (
        b"\x78\x01\x01" + struct.pack("<HH", len(raw), len(raw) ^ 0xFFFF) + raw + struct.pack(">I", zlib.adler32(raw))
    )


@cache
def texture_png(material: Material, cells: int) -> bytes:
    """Tinted, since OBJ importers disagree on whether a colour multiplies a texture."""
    palette = bytes(round(channel * shade) for shade in SHADES for channel in material.srgb)
    header = struct.pack(">IIBBBBB", PIXELS, PIXELS, 2, 3, 0, 0, 0)
    chunks = (
        (b"IHDR", header),
        (b"PLTE", palette),
        (b"tEXt", b"Software\0gymgen"),
        (b"IDAT", _pattern(cells)),
        (b"IEND", b""),
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(_chunk(*chunk) for chunk in chunks)


@cache
def texture_files(grid: Grid, colors: Colors) -> Mapping[str, bytes]:
    cells = cells_per_metre(grid)
    return {texture_path(name): texture_png(each, cells) for name, each in palette_of(colors).items() if each.has_grid}
