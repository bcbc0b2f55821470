"""Wavefront OBJ and its material library."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import orjson

from gymgen.character.profile.schema import Colors
from gymgen.files.formats.scene import Model, Node, leaves
from gymgen.files.formats.textures import texture_files, texture_path
from gymgen.world.geometry.materials import exported_name, palette_of
from gymgen.world.geometry.mesh import Floats, Ints, Mesh
from gymgen.world.kit.placement import turn_matrix

_FACE_SEPARATORS = b"// // //"  # As in 1/2/3 4/5/6 7/8/9.


def _listed(rows: Floats | Ints) -> bytes:
    """Each number and a comma. By way of JSON, which orjson writes many times faster than Python formats numbers."""
    return orjson.dumps(rows.ravel(), option=orjson.OPT_SERIALIZE_NUMPY)[1:-1] + b","


def _lines(tag: bytes, listed: bytes, separators: bytes, *, count: int) -> bytes:
    """`separators` has a character for each comma within a line."""
    text = np.frombuffer(bytearray(listed), np.uint8)
    text[(text == ord(",")).nonzero()] = np.frombuffer((separators + b"\n") * count, np.uint8)
    return tag + b" " + text.tobytes().replace(b"\n", b"\n%s " % tag, count - 1)


def _numbers(tag: bytes, rows: Floats) -> bytes:
    listed = _listed(rows.round(6) + 0.0).replace(b".0,", b",")
    return _lines(tag, listed, b" " * (rows.shape[1] - 1), count=len(rows))


class _Shape(NamedTuple):
    """What is the same wherever a mesh is placed."""

    points: Floats
    references: Ints  # For each vertex of the mesh: its point, its UV and its normal.
    uv_lines: bytes


def _welded(positions: Floats) -> tuple[Floats, list[int]]:
    """The distinct points, and which of them each position is."""
    # Each row's bytes are its key.
    keys = (positions.round(6) + 0.0).view(f"V{3 * positions.itemsize}").ravel().tolist()
    index: dict[bytes, int] = {}
    point_of = [index.setdefault(key, len(index)) for key in keys]
    return np.frombuffer(b"".join(index)).reshape(-1, 3), point_of


@lru_cache(maxsize=512)  # A piece is in its own file, in the showroom, and perhaps in the gym.
def _shape(mesh: Mesh) -> _Shape:
    """OBJ keeps normals apart from positions, so corners can be shared, and the mesh arrives closed."""
    own = np.arange(len(mesh.positions))
    # Lettering shares no corners, and is most of the file.
    points, point_of = (mesh.positions, own) if mesh.material == "lettering" else _welded(mesh.positions)
    if mesh.uv is None:
        uv_of, uv_lines = np.zeros_like(own), b""  # All use the file's first UV.
    else:
        uv_of = own
        uv_lines = _numbers(b"vt", mesh.uv)
    return _Shape(points, np.array([point_of, uv_of, mesh.face_of]).T, uv_lines)


@lru_cache(maxsize=512)  # By value, since every box has the same.
def _normal_lines(normals: bytes, turns: int) -> bytes:
    return _numbers(b"vn", np.frombuffer(normals).reshape(-1, 3) @ turn_matrix(turns))


def _obj(nodes: Sequence[Node], *, library: str) -> bytes:
    text = [b"# gymgen: metres, right-handed, +Y up\n", f"mtllib {library}\n".encode("ascii") if library else b""]
    text.append(b"vt 0 0\n")  # For faces that have no UVs: some importers cannot mix faces with and without.
    points = 1
    uvs = 2
    normals = 1
    for node in leaves(nodes):
        # Blender splits on "o"; Unity and Unreal on "g".
        text.append(f"o {node.name}\ng {node.name}\n".encode("ascii"))
        for mesh in node.meshes:
            shape = _shape(mesh)
            text.append(_numbers(b"v", shape.points @ turn_matrix(node.turns) + node.at_m))
            text += (_normal_lines(mesh.face_normals.tobytes(), node.turns), shape.uv_lines)
            if mesh.material:
                text.append(f"usemtl {exported_name(mesh.material)}\n".encode("ascii"))
            firsts = (points, 1 if mesh.uv is None else uvs, normals)
            corners = (shape.references + firsts).take(mesh.triangles, axis=0)
            text.append(_lines(b"f", _listed(corners), _FACE_SEPARATORS, count=len(corners)))
            points = points + len(shape.points)
            normals = normals + len(mesh.face_normals)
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
        written[model.stem.removesuffix(model.name) + library] = _mtl(model.colors, model.to_root)
    return written
