"""Godot 4: GLB files whose colliders the importer finds by suffix, and a scene to open."""

import re
from collections.abc import Iterator
from dataclasses import replace

from gymgen.core.errors import Caution, Option
from gymgen.core.resources import resource
from gymgen.files.engines.godot.levels import pieces_scene
from gymgen.files.engines.godot.starters import starters
from gymgen.files.engines.hulls import hull_nodes
from gymgen.files.folder import Destination, Folder, Output
from gymgen.files.formats.gltf_document import Looks, glb
from gymgen.files.formats.scene import Mesher, Node
from gymgen.files.formats.textures import texture_files
from gymgen.world.build import Build
from gymgen.world.kit.placement import Placement
from gymgen.world.level import Level

SCRIPTS = (
    "gymgen_recorder.gd",
    "show_audit_dock.gd",
    "plugin/plugin.cfg",
    "plugin/plugin.gd",
    "plugin/dock.gd",
    "plugin/marks.gd",
)
# The importer acts on these endings, so a lane named after a user's move or character must not have one.
_HINT = re.compile(r"_(?:(?:conv)?col(?:only)?|occ(?:only)?|navmesh|vehicle|wheel|rigid|noimp)[\d_]*$")


def _with_hulls(mesher: Mesher, placement: Placement) -> Iterator[Node]:
    if _HINT.search(placement.id):
        placement = placement._replace(id=f"{placement.id}_lane")
    if placement.parts:  # Each part has its hull under it, so that the two are moved together.
        parts = [_part_with_hulls(mesher, part) for part in placement.parts]
        yield Node(placement.id, at_m=mesher.grid.point_m(placement.at), children=parts)
        return
    yield mesher.placed(placement)
    # Hulls, not triangles: on those, Godot Physics often stops a capsule at the foot of a slope within its limit.
    yield from hull_nodes(mesher.grid, [placement], name=f"{placement.id}_hull_{{}}-convcolonly")


def _part_with_hulls(mesher: Mesher, part: Placement) -> Node:
    mesh, *hulls = _with_hulls(mesher, part._replace(at=(0, 0, 0)))
    return mesh._replace(at_m=mesher.grid.point_m(part.at), children=hulls)


def _group_nodes(mesher: Mesher, level: Level) -> Iterator[Node]:
    labels = mesher.labels(level.groups)
    for group in level.groups:
        placed = [node for placement in group.placements for node in _with_hulls(mesher, placement)]
        yield Node(group.id, children=[*placed, *labels[group.id]])


def pack(build: Build, destination: Destination) -> Output:
    folder = Folder()
    mesher = Mesher(build.metrics)
    profile = build.metrics.profile
    mesher.prepare([*build.kit.values(), *(placement.piece for placement in build.gym.placements)])
    # Godot would extract an embedded texture beside each file that has it.
    folder.files.update(texture_files(mesher.grid, profile.colors))
    folder.files["gym.glb"] = glb("gym", list(_group_nodes(mesher, build.gym)), Looks.linked(build.metrics, to_root=""))
    piece_files = {id: [f"kit/{id}.glb"] for id in build.kit}
    for id, piece in build.kit.items():
        folder.files[f"kit/{id}.glb"] = glb(
            id, list(_with_hulls(mesher, Placement(id, piece))), Looks.linked(build.metrics, to_root="../")
        )
    imported = list(folder.files)
    folder.files.update({f"{level.stem}.tscn": pieces_scene(level) for level in build.levels})
    folder.files.update({name: resource(__package__, name) for name in SCRIPTS})
    leftovers = (
        "The pack's models now share the textures in textures/. Once Godot has imported them, you can delete the "
        "copies that it made before, which are the files named *_gym_*.png."
    )
    no_step = (
        f"{profile.name} has a step_height of {profile.notation.show(profile.step_height)}, but Godot's "
        "CharacterBody3D does not step up. Unless your controller adds that, the labels overstate it: "
        "build with no step."
    )
    return replace(
        folder.finished(build, piece_files, {"engine": "godot"}),
        next_step=f"open {destination.path / 'gym.tscn'} in Godot, add your character under Spawn, and press F6",
        about_levels="In levels/, NAME.game.tscn is yours to play and add to. Each build rewrites the NAME.tscn in it",
        starters=starters(build, destination, imported),
        notices={"textures/gym_floor.png": leftovers} if destination.existing("gym_gym_floor.png") else {},
        warnings=(Caution(no_step, Option("overrides", "step_height=0")),) if profile.step_height else (),
    )
