"""The table of engines."""

from collections.abc import Callable

from gymgen.engines.blender.pack import blender_pack
from gymgen.engines.godot.pack import godot_pack
from gymgen.engines.unity.pack import unity_pack
from gymgen.engines.unreal.pack import unreal_pack
from gymgen.exporters.folder import Destination, Output
from gymgen.layout.build import Build

PACKS: dict[str, Callable[[Build, Destination], Output]] = {
    "unity": unity_pack,
    "unreal": unreal_pack,
    "godot": godot_pack,
    "blender": blender_pack,
}
