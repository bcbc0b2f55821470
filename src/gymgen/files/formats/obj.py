"""Wavefront OBJ and its material library."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np
from pydantic_core import to_json

from gymgen.character.profile.schema import Colors
from gymgen.files.formats.scene import Model, Node, leaves
from gymgen.files.formats.textures import texture_files, texture_path
from gymgen.world.geometry.materials import exported_name, palette_of
from gymgen.world.geometry.mesh import Floats, Ints, Mesh
from gymgen.world.kit.placement import turn_matrix


def _numbers(tag: bytes, rows: Floats) -> bytes:
    """By way of JSON, which pydantic writes several times faster than Python formats numbers."""
    text = to_json((rows.round(6) + 0.0).tolist())[2:-2].replace(b"],[", b" \n" + tag + b" ").replace(b",", b" ")
    return (b"%s %s \n" % (tag, text)).replace(b".0 ", b" ").replace(b" \n", b"\n")


class _Shape(NamedTuple):
    """What is the same wherever a mesh is placed."""

    points: Floats
    corners: Ints  # For each corner of each triangle: its point, its UV if it has one, and its normal.
    uv_lines: bytes


@lru_cache(maxsize=512)  # A piece is in its own file, in the showroom, and perhaps in the gym.
def _shape(mesh: Mesh) -> _Shape:
    """OBJ keeps normals apart from positions, so corners can be shared, and the mesh arrives closed."""
    points, point_of = mesh.positions, mesh.triangles
    if mesh.material != "lettering":  # That shares no corners, and is most of the file.
        index: dict[tuple[float, ...], int] = {}
        welded = [index.setdefault(point, len(index)) for point in map(tuple, points.round(6).tolist())]
        points, point_of = np.array(list(index)), np.array(welded)[mesh.triangles]
    if mesh.uv is None:
        return _Shape(points, np.stack([point_of, mesh.face_of[mesh.triangles]], axis=2), b"")
    corners = np.stack([point_of, mesh.triangles, mesh.face_of[mesh.triangles]], axis=2)
    return _Shape(points, corners, _numbers(b"vt", mesh.uv))


@lru_cache(maxsize=512)
def _normal_lines(mesh: Mesh, turns: int) -> bytes:
    return _numbers(b"vn", mesh.face_normals @ turn_matrix(turns))


def _obj(nodes: Sequence[Node], *, library: str) -> bytes:
    text = [b"# gymgen: metres, right-handed, +Y up\n", f"mtllib {library}\n".encode("ascii") if library else b""]
    text.append(b"vt 0 0\n")  # For faces that have no UVs: some importers cannot mix faces with and without.
    points, uvs, normals = 1, 2, 1
    for node in leaves(nodes):
        # Blender splits on "o"; Unity and Unreal on "g".
        text.append(f"o {node.name}\ng {node.name}\n".encode("ascii"))
        for mesh in node.meshes:
            shape = _shape(mesh)
            text.append(_numbers(b"v", shape.points @ turn_matrix(node.turns) + node.at_m))
            text += (_normal_lines(mesh, node.turns), shape.uv_lines)
            if mesh.material:
                text.append(f"usemtl {exported_name(mesh.material)}\n".encode("ascii"))
            corner, firsts = (
                (b" %d/1/%d", (points, normals)) if mesh.uv is None else (b" %d/%d/%d", (points, uvs, normals))
            )
            text.append(
                (b"f" + corner * 3 + b"\n") * len(shape.corners) % tuple((shape.corners + firsts).ravel().tolist())
            )
            points, normals = points + len(shape.points), normals + len(mesh.face_normals)
            uvs += 0 if mesh.uv is None else len(mesh.uv)
    return b"".join(text)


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
