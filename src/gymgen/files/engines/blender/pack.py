"""Blender: the gym, the kit, and the script that loads and later updates them."""

from dataclasses import replace

from gymgen.core.resources import resource
from gymgen.files.folder import Destination, Folder, Output
from gymgen.files.formats.scene import Mesher
from gymgen.world.build import Build

SCRIPT = "gymgen_blender.py"
AUDIT_PANEL = "gymgen_audit.py"


def pack(build: Build, destination: Destination) -> Output:
    folder = Folder()
    mesher = Mesher(build.metrics)
    folder.add(mesher.level(build.gym, marks_spawn=False), ["glb"])
    for level in build.levels:
        folder.add(mesher.level(level), ["glb"])
    showroom = folder.add(mesher.showroom(build.showroom.group), ["glb"])
    folder.files.update({name: resource(__package__, name) for name in (SCRIPT, AUDIT_PANEL)})
    length_m = build.metrics.grid.metres(build.showroom.length)
    return replace(
        folder.finished(build, dict.fromkeys(build.kit, showroom), {"engine": "blender", "showroom_length": length_m}),
        next_step=f"in Blender's Scripting tab, open {destination.path / SCRIPT} and run it",
        about_levels="Each level gets a scene. The script puts its pieces as planned, and leaves what you add",
    )
