"""The textures of a `.map` file: the grid pattern in Quake's own palette, as a WAD2 archive and as loose PNGs."""

import struct
from functools import cache

import numpy as np

from gymgen.character.profile.schema import Colors
from gymgen.files.formats.textures import PIXELS, shades, texture_png
from gymgen.world.geometry.materials import palette_of

CELLS = 8  # Along a side. A pixel covers one unit of the map, so there is a line every 32.
MATERIAL_PREFIX = "map_"  # With a material's name, it makes the name of that material's texture.
# Compilers know these textures by name.
CLIP = "clip"
SKIP = "skip"
TRIGGER = "trigger"
SKY = "sky_gym"
# Each texture's four shades, as indices into Quake's palette.
PALETTE = {
    "map_floor": (11, 10, 9, 6),
    "map_wall": (14, 13, 12, 9),
    "map_pit": (6, 5, 4, 3),
    "map_comfortable": (47, 46, 44, 41),
    "map_challenging": (192, 193, 194, 197),
    "map_uncertain": (144, 145, 146, 149),
    "map_impossible": (106, 105, 103, 100),
    "map_mannequin": (176, 177, 178, 181),
    "map_axis_x": (79, 78, 77, 74),
    "map_axis_y": (176, 177, 178, 181),
    "map_axis_z": (208, 209, 210, 213),
    CLIP: (128, 130, 132, 135),
    SKIP: (112, 114, 116, 119),
    TRIGGER: (124, 122, 120, 117),
    SKY: (38, 38, 38, 38),
}
_MIP_STEPS = (1, 2, 4, 8)  # The format holds each texture at these four reductions.
_SIGNATURE = b"gymgen\0\0"  # Says who wrote the archive. No entry of its directory points here.
_WAD_HEADER = struct.Struct("<4sii")  # The word "WAD2", the number of entries, and where the directory starts.
_TEXTURE_HEADER = struct.Struct("<16s6I")  # Its name, width and height, and where each reduction starts.
_ENTRY = struct.Struct("<3i2b2x16s")  # Where a lump starts, its size on disk and whole, its type, compression and name.
_TEXTURE_TYPE = ord("D")


def _texture_lump(name: str) -> bytes:
    """Returns one texture as an archive holds it."""
    picture = np.array(PALETTE[name], np.uint8)[shades(CELLS)]
    if name == SKY:  # A sky is two square layers, side by side.
        picture = picture[: PIXELS // 2]
    height, width = picture.shape
    mips = [picture[::step, ::step].tobytes() for step in _MIP_STEPS]
    starts = [_TEXTURE_HEADER.size + sum(map(len, mips[:i])) for i in range(len(mips))]
    return _TEXTURE_HEADER.pack(name.encode(), width, height, *starts) + b"".join(mips)


@cache
def wad() -> bytes:
    """Returns the archive: a header, each texture, and then a directory of them."""
    lumps = bytearray(_SIGNATURE)
    directory = bytearray()
    for name in PALETTE:
        lump = _texture_lump(name)
        directory += _ENTRY.pack(_WAD_HEADER.size + len(lumps), len(lump), len(lump), _TEXTURE_TYPE, 0, name.encode())
        lumps += lump
    return _WAD_HEADER.pack(b"WAD2", len(PALETTE), _WAD_HEADER.size + len(lumps)) + lumps + directory


def loose_textures(colors: Colors) -> dict[str, bytes]:
    """Returns each material's texture as a PNG, by its path, for the tools that read no archive."""
    materials = palette_of(colors)
    return {
        f"textures/{name}.png": texture_png(materials[name.removeprefix(MATERIAL_PREFIX)], CELLS)
        for name in PALETTE
        if name.startswith(MATERIAL_PREFIX)
    }
