"""Wavefront OBJ and its material library."""

from collections.abc import Sequence
from functools import cache
from pathlib import PurePosixPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gymgen.character.profile.schema import Colors
from gymgen.files.formats.scene import Model, Node, leaves
from gymgen.files.formats.textures import texture_files, texture_path
from gymgen.world.geometry.materials import exported_name, palette_of
from gymgen.world.geometry.mesh import Floats, Ints
from gymgen.world.kit.placement import turn_matrix


def _lines(pattern: str, rows: NDArray[Any]) -> str:
    return pattern * len(rows) % tuple(rows.ravel().tolist())


def _numbers(tag: str, rows: Floats) -> str:
    return _lines(tag + " %.10g" * rows.shape[1] + "\n", rows.round(6) + 0.0)


def _welded(positions: Floats) -> tuple[Floats, Ints]:
    """OBJ keeps normals apart from positions, so corners can be shared, and the mesh arrives closed."""
    index: dict[tuple[float, ...], int] = {}
    corner_of = [index.setdefault(point, len(index)) for point in map(tuple, positions.round(6).tolist())]
    return np.array(list(index)), np.array(corner_of)


def _obj(nodes: Sequence[Node], *, library: str) -> bytes:
    text = ["# gymgen: metres, right-handed, +Y up\n", f"mtllib {library}\n" if library else ""]
    text.append("vt 0 0\n")  # For faces that have no UVs: some importers cannot mix faces with and without.
    corners, uvs, normals = 1, 2, 1
    for node in leaves(nodes):
        # Blender splits on "o"; Unity and Unreal on "g".
        text.append(f"o {node.name}\ng {node.name}\n")
        for mesh in node.meshes:
            is_lettering = mesh.material == "lettering"  # It shares no corners, and is most of the file.
            points, corner_of = (
                (mesh.positions, np.arange(len(mesh.positions))) if is_lettering else _welded(mesh.positions)
            )
            text.append(_numbers("v", points @ turn_matrix(node.turns) + node.at_m))
            text.append(_numbers("vn", mesh.face_normals @ turn_matrix(node.turns)))
            columns = [corner_of[mesh.triangles] + corners, mesh.face_of[mesh.triangles] + normals]
            corners, normals = corners + len(points), normals + len(mesh.face_normals)
            if mesh.uv is not None:
                text.append(_numbers("vt", mesh.uv))
                columns.insert(1, mesh.triangles + uvs)
                uvs += len(mesh.uv)
            if mesh.material:
                text.append(f"usemtl {exported_name(mesh.material)}\n")
            corner = " %d/1/%d" if mesh.uv is None else " %d/%d/%d"
            text.append(_lines(f"f{corner * 3}\n", np.stack(columns, axis=2)))
    return "".join(text).encode("ascii")


@cache
def _mtl(colors: Colors, to_root: str) -> bytes:
    text = ["# gymgen\n"]
    for name, material in palette_of(colors).items():
        colour = "1 1 1" if material.has_grid else " ".join(f"{channel / 255:.4f}" for channel in material.srgb)
        text.append(f"newmtl {exported_name(name)}\nKd {colour}\nKs 0 0 0\nNs 1\nillum 1\n")
        text.append(f"map_Kd {to_root}{texture_path(name)}\n\n" if material.has_grid else "\n")
    return "".join(text).encode("ascii")


def files(model: Model) -> dict[str, bytes]:
    library = model.family and f"{model.family}.mtl"
    written = {
        f"{model.stem}.obj": _obj(model.nodes, library=library),
        **texture_files(model.metrics.grid, model.colors),
    }
    if library:
        written[str(PurePosixPath(model.stem).with_name(library))] = _mtl(model.colors, model.to_root)
    return written
