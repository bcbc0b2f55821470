"""The table of engines. Each is a folder here, whose `pack.py` has a function `pack(build, destination)`."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gymgen.files.folder import Destination, Output
    from gymgen.world.build import Build

ENGINES = ("unity", "unreal", "godot", "blender")
# The engines whose import scripts stop at a pack that lacks its gym or its kit.
NEED_EVERY_PART = ("unity", "unreal", "blender")


def pack_for(engine: str, build: "Build", destination: "Destination") -> "Output":
    output: Output = importlib.import_module(f"{__package__}.{engine}.pack").pack(build, destination)
    return output
