"""Unreal 5: one static mesh to a GLB, with its `UCX_` hulls, and the editor script that imports them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gymgen.core.grid import Grid
from gymgen.core.resources import resource
from gymgen.files.engines.hulls import hull_nodes
from gymgen.files.folder import Destination, Folder, Output
from gymgen.files.formats.gltf_document import Looks, glb
from gymgen.files.formats.scene import Mesher, Node
from gymgen.files.manifest.model import ModelRecord
from gymgen.world.build import Build
from gymgen.world.geometry.materials import exported_name
from gymgen.world.geometry.mesh import Mesh, meshes_of
from gymgen.world.geometry.solids import Face
from gymgen.world.kit.placement import Placement
from gymgen.world.level import Level

SCRIPT = "gymgen_unreal.py"
OTHER_SCRIPTS = ("gymgen_recorder.py", "gymgen_audit.py", "gymgen_exporter.py")


def _merged(grid: Grid, placements: Sequence[Placement]) -> list[Mesh]:
    """Unreal bakes a node's transform into its mesh anyway, so a group is one mesh in its level's space."""
    faces: dict[str, list[Face]] = defaultdict(list)
    for placement in placements:
        faces[placement.piece.material] += placement.faces(placement.piece.faces)
    return meshes_of([(each, material) for material, each in faces.items()], scale_m=grid.fine_m)


def _with_uv(mesh: Mesh) -> Mesh:
    """Unreal warns about tangents on a mesh with no UVs. Any slanted projection gives lettering usable ones."""
    if mesh.uv is not None:
        return mesh
    return replace(mesh, uv=mesh.positions @ np.array([(1.0, 0), (0, 1), (0, 1)]))


def pack(build: Build, destination: Destination) -> Output:
    folder = Folder()
    mesher = Mesher(build.metrics)
    grid = build.metrics.grid
    looks = Looks.embedded(build.metrics, prefix="T_")  # Two assets in one folder cannot share a name.
    models: list[ModelRecord] = []

    def add(group: str, name: str, meshes: Sequence[Mesh], solids: Sequence[Placement] = ()) -> list[str]:
        if not meshes:
            return []
        hulls = hull_nodes(grid, solids, name=f"UCX_{name}_{{}}")
        path = f"{group}/{name}.glb"
        folder.files[path] = glb(name, [Node(name, meshes, is_solid=bool(hulls)), *hulls], looks)
        materials = sorted({exported_name(mesh.material) for mesh in meshes})
        models.append({"name": name, "path": path, "group": group, "hulls": len(hulls), "materials": materials})
        return [path]

    def add_level(level: Level) -> None:
        labels = mesher.labels(level.groups)
        for group in level.groups:
            solids = [each for each in group.placements if each.piece.is_solid]
            props = [each for each in group.placements if not each.piece.is_solid]
            lettering = [_with_uv(mesh) for node in labels[group.id] for mesh in node.meshes]
            add(level.id, f"SM_{level.id}_{group.id}", _merged(grid, solids), solids)
            add(level.id, f"SM_{level.id}_{group.id}_labels", [*_merged(grid, props), *lettering])

    mesher.prepare(build.kit.values())
    piece_files = {
        id: add("kit", f"SM_{id}", [mesher.mesh(piece)], [Placement(id, piece)]) for id, piece in build.kit.items()
    }
    add_level(build.gym)
    folder.files.update({name: resource(__package__, name) for name in (SCRIPT, *OTHER_SCRIPTS)})
    return replace(
        folder.finished(build, piece_files, {"engine": "unreal", "models": models}),
        next_step=f"in Unreal, choose Tools > Execute Python Script, pick {destination.path / SCRIPT}, and press Play",
        about_levels="Each level is a map in Levels. The script puts its pieces as planned, and leaves what you add",
    )
