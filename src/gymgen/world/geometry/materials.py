"""The materials. Users' overrides hang on these names, so they never change."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from gymgen.character.profile.schema import Colors

DARK = 0.12  # The luminance below which black text is hard to read.


class Material(NamedTuple):
    srgb: tuple[int, int, int]
    has_grid: bool = True

    @property
    def hex(self) -> str:
        return f"#{bytes(self.srgb).hex()}"

    @property
    def linear_rgb(self) -> list[float]:
        shares = (channel / 255 for channel in self.srgb)
        return [round(share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4, 5) for share in shares]

    @property
    def ink(self) -> str:
        """Text that can be read on it."""
        red, green, blue = self.linear_rgb
        return "#101216" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > DARK else "#f4f5f7"


Palette = Mapping[str, Material]


# The four tiers are from Okabe and Ito's palette, and differ in lightness as well as in hue.
MATERIALS = {
    "floor": Material((176, 178, 182)),
    "wall": Material((222, 220, 214)),
    "pit": Material((96, 100, 110)),
    "comfortable": Material((86, 180, 233)),
    "challenging": Material((240, 228, 66)),
    "uncertain": Material((204, 121, 167)),
    "impossible": Material((213, 94, 0)),
    "lettering": Material((16, 18, 22), has_grid=False),
    "prop": Material((250, 250, 250), has_grid=False),
    "mannequin": Material((0, 158, 115), has_grid=False),
    "axis_x": Material((220, 50, 47), has_grid=False),
    "axis_y": Material((90, 190, 60), has_grid=False),
    "axis_z": Material((30, 90, 220), has_grid=False),
}


def exported_name(material: str) -> str:
    return f"gym_{material}"


@cache
def palette_of(colors: Colors) -> Palette:
    """The materials, in a profile's colours."""
    palette = dict(MATERIALS)
    for name, text in colors:
        if text:
            red, green, blue = bytes.fromhex(text.removeprefix("#"))
            palette[name] = palette[name]._replace(srgb=(red, green, blue))
    return palette
