"""Godot 4: GLB files whose colliders the importer finds by suffix, and a scene to open."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from gymgen.engines.hulls import hull_nodes
from gymgen.exporters.folder import Folder, Output, resource
from gymgen.exporters.scene import Node, Scenes
from gymgen.layout.build import Build
from gymgen.pieces.placement import Placement

# The importer acts on these endings, so a lane named after a user's move or character must not have one.
_HINT = re.compile(r"_(?:(?:conv)?col(?:only)?|occ(?:only)?|navmesh|vehicle|wheel|rigid|noimp)[\d_]*$")

# A piece may be put on a moving body, which needs solid hulls. The gym stands still, and takes its triangles as they
# are: an importer that fits a hull by voxels, as Godot 3.2 does, lifts a floor of this size by 0.45 m.
_CONVEX, _EXACT = "convcolonly", "colonly"


def _with_hulls(scenes: Scenes, placement: Placement, hint: str) -> Iterator[Node]:
    if _HINT.search(placement.id):
        placement = replace(placement, id=f"{placement.id}_lane")
    yield scenes.placed(placement)
    yield from hull_nodes(scenes.grid, [placement], name=f"{placement.id}_hull_{{}}-{hint}")


def godot_pack(build: Build, destination: Path) -> Output:
    grid, profile = build.metrics.grid, build.metrics.profile
    folder, scenes = Folder(grid), Scenes(grid)
    stations = [
        Node(
            station.id,
            children=[
                *(node for each in station.placements for node in _with_hulls(scenes, each, _EXACT)),
                *scenes.labels(station),
            ],
        )
        for station in build.stations
    ]
    folder.add_model("gym", stations, ["glb"])
    piece_files = {
        id: folder.add_model(f"kit/{id}", list(_with_hulls(scenes, Placement(id, piece), _CONVEX)), ["glb"])
        for id, piece in build.kit.items()
    }
    no_step = (
        f"{profile.name} has a step_height of {profile.notation.show(profile.step_height)}, but Godot's "
        "CharacterBody3D does not step up. Unless your controller adds that, the labels overstate it: "
        "build with --set step_height=0."
    )
    return Output(
        folder.finished(build, piece_files, engine="godot"),
        next_step=f"open {destination / 'gym.tscn'} in Godot, add your character under Spawn, and press F6",
        starters={"gym.tscn": resource(__package__, "gym.tscn")},
        warnings=(no_step,) if profile.step_height else (),
    )
