"""The table of formats. The options, the writers and what gymgen may delete all come from it.

A format is a file in this folder with a function `files(model: Model) -> dict[str, bytes]`, and a line here. It is
imported when it is first used, so that the help stays quick.
"""

import importlib
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from gymgen.files.formats.scene import Model


class Format(NamedTuple):
    module: str  # Its file in this folder.
    # Whether it gets the gym's collision and the kit's showroom too. "alone": only if no other format has them.
    overviews: Literal["always", "alone", "never"]
    text: tuple[str, ...] = ()  # The suffixes of the text files that it writes.
    binary: tuple[str, ...] = ()  # The suffixes of its other files.
    is_default: bool = False  # It is written when the user names no format.
    notices: tuple[tuple[str, str], ...] = ()  # Each is a path, and what the user must know when that file arrives.

    def files(self, model: "Model") -> dict[str, bytes]:
        """Returns a model's files in this format, by their paths in the output folder."""
        written: dict[str, bytes] = importlib.import_module(f"{__package__}.{self.module}").files(model)
        return written


WAD = "textures/map_textures.wad"  # The archive that holds the textures of every .map file.
PALETTE_NOTICE = (
    "TrenchBroom shows these textures only with Quake's palette, which gymgen cannot ship: in its preferences, set "
    "Quake's game path to a copy of the game. Without one, set the Generic game's path to this output folder, and "
    "open a copy of the map whose first line is '// Game: Generic'."
)
# By the suffix of the main file.
FORMATS = {
    "glb": Format("glb", "always", binary=("glb",), is_default=True),
    "gltf": Format("gltf", "always", text=("gltf",), binary=("bin", "png")),
    "obj": Format("obj", "alone", text=("obj", "mtl"), binary=("png",), is_default=True),
    "map": Format("quake_map", "never", text=("map",), binary=("wad", "png"), notices=((WAD, PALETTE_NOTICE),)),
}
DEFAULT_FORMATS = tuple(name for name, each in FORMATS.items() if each.is_default)
NOTICES = {path: notice for each in FORMATS.values() for path, notice in each.notices}
