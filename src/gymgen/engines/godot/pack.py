"""Godot 4: GLB files whose colliders the importer finds by suffix, and a scene to open."""

import re
from collections.abc import Iterator
from dataclasses import replace

from gymgen.engines.godot.starters import starters
from gymgen.engines.hulls import hull_nodes
from gymgen.exporters.folder import Destination, Folder, Output
from gymgen.exporters.gltf import linked_images
from gymgen.exporters.scene import Node, Scenes
from gymgen.layout.build import Build
from gymgen.pieces.placement import Placement

# The importer acts on these endings, so a lane named after a user's move or character must not have one.
_HINT = re.compile(r"_(?:(?:conv)?col(?:only)?|occ(?:only)?|navmesh|vehicle|wheel|rigid|noimp)[\d_]*$")


def _with_hulls(scenes: Scenes, placement: Placement) -> Iterator[Node]:
    if _HINT.search(placement.id):
        placement = replace(placement, id=f"{placement.id}_lane")
    yield scenes.placed(placement)
    # Hulls, not triangles: on those, Godot Physics often stops a capsule at the foot of a slope within its limit.
    yield from hull_nodes(scenes.grid, [placement], name=f"{placement.id}_hull_{{}}-convcolonly")


def godot_pack(build: Build, destination: Destination) -> Output:
    grid, profile = build.metrics.grid, build.metrics.profile
    folder, scenes = Folder(grid), Scenes(grid)
    stations = [
        Node(
            station.id,
            children=[
                *(node for each in station.placements for node in _with_hulls(scenes, each)),
                *scenes.labels(station),
            ],
        )
        for station in build.stations
    ]
    # Godot would extract an embedded texture beside each file that has it.
    folder.add_textures()
    folder.add_glb("gym", stations, linked_images(""))
    piece_files = {
        id: folder.add_glb(f"kit/{id}", list(_with_hulls(scenes, Placement(id, piece))), linked_images("../"))
        for id, piece in build.kit.items()
    }
    imported = list(folder.files)
    leftovers = (
        "The pack's models now share the textures in textures/. Once Godot has imported them, you can delete the "
        "copies that it made before, which are the files named *_gym_*.png."
    )
    no_step = (
        f"{profile.name} has a step_height of {profile.notation.show(profile.step_height)}, but Godot's "
        "CharacterBody3D does not step up. Unless your controller adds that, the labels overstate it: "
        "build with --set step_height=0."
    )
    return Output(
        folder.finished(build, piece_files, engine="godot"),
        next_step=f"open {destination.path / 'gym.tscn'} in Godot, add your character under Spawn, and press F6",
        starters=starters(build, destination, imported),
        notices={"textures/gym_floor.png": leftovers} if destination.existing("gym_gym_floor.png") else {},
        warnings=(no_step,) if profile.step_height else (),
    )
