"""Blender: the gym, the kit, and the script that loads and later updates them."""

from gymgen.exporters.folder import Destination, Folder, Output, resource
from gymgen.exporters.scene import Scenes
from gymgen.layout.build import Build

SCRIPT = "gymgen_blender.py"


def blender_pack(build: Build, destination: Destination) -> Output:
    folder, scenes = Folder(build.metrics.grid), Scenes(build.metrics.grid)
    folder.add_model("gym", [scenes.station(station) for station in build.stations], ["glb"])
    kit = folder.add_model("kit", scenes.station(build.showroom).children, ["glb"])
    folder.files[SCRIPT] = resource(__package__, SCRIPT)
    return Output(
        folder.finished(
            build,
            dict.fromkeys(build.kit, kit),
            engine="blender",
            showroom_length=build.metrics.grid.metres(build.showroom.depth),
        ),
        next_step=f"in Blender's Scripting tab, open {destination.path / SCRIPT} and run it",
    )
