"""Unreal 5: one static mesh to a GLB, with its `UCX_` hulls, and the editor script that imports them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gymgen.engines.hulls import hull_nodes, placed_faces
from gymgen.exporters.folder import Destination, Folder, Output, resource
from gymgen.exporters.gltf import embedded_images
from gymgen.exporters.records import Record
from gymgen.exporters.scene import Node, Scenes
from gymgen.geometry.materials import exported_name
from gymgen.geometry.mesh import Mesh, mesh_of
from gymgen.geometry.solids import Face
from gymgen.layout.build import Build
from gymgen.pieces.placement import Placement

SCRIPT = "gymgen_unreal.py"


def _merged(folder: Folder, placements: Sequence[Placement]) -> list[Mesh]:
    """Unreal bakes a node's transform into its mesh anyway, so a station is one mesh in the gym's space."""
    faces: dict[str, list[Face]] = defaultdict(list)
    for placement in placements:
        faces[placement.piece.material] += placed_faces(placement, placement.piece.faces)
    return [mesh_of(each, material, scale_m=folder.grid.fine_m) for material, each in faces.items()]


def _with_uv(mesh: Mesh) -> Mesh:
    """Unreal warns about tangents on a mesh with no UVs. Any slanted projection gives lettering usable ones."""
    return mesh if mesh.uv is not None else replace(mesh, uv=mesh.positions @ np.array([(1.0, 0), (0, 1), (0, 1)]))


def unreal_pack(build: Build, destination: Destination) -> Output:
    folder, scenes = Folder(build.metrics.grid), Scenes(build.metrics.grid)
    images = embedded_images(folder.grid, prefix="T_")  # Two assets in one folder cannot share a name.
    models: list[Record] = []

    def add(group: str, name: str, meshes: Sequence[Mesh], solids: Sequence[Placement] = ()) -> list[str]:
        if not meshes:
            return []
        hulls = hull_nodes(folder.grid, solids, name=f"UCX_{name}_{{}}")
        paths = folder.add_glb(f"{group}/{name}", [Node(name, meshes, is_solid=bool(hulls)), *hulls], images)
        materials = sorted({exported_name(mesh.material) for mesh in meshes})
        models.append({"name": name, "path": paths[0], "group": group, "hulls": len(hulls), "materials": materials})
        return paths

    piece_files = {
        id: add("kit", f"SM_{id}", [scenes.mesh(piece)], [Placement(id, piece)]) for id, piece in build.kit.items()
    }
    for station in build.stations:
        solids = [each for each in station.placements if each.piece.is_solid]
        add("gym", f"SM_gym_{station.id}", _merged(folder, solids), solids)
        props = _merged(folder, [each for each in station.placements if not each.piece.is_solid])
        add(
            "gym",
            f"SM_gym_{station.id}_labels",
            [*props, *(_with_uv(mesh) for node in scenes.labels(station) for mesh in node.meshes)],
        )
    folder.files[SCRIPT] = resource(__package__, SCRIPT)
    return Output(
        folder.finished(build, piece_files, engine="unreal", models=models),
        next_step=f"in Unreal, choose Tools > Execute Python Script, pick {destination.path / SCRIPT}, and press Play",
    )
