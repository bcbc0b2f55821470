"""Writes a model as Wavefront OBJ, with its material library.

OBJ has no hierarchy and no transforms, so each node that has a mesh becomes an object, moved into its place. A corner
of a face names a point, a UV and a normal, by their numbers among all those of the file.
"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from gymgen.character.profile.schema import Colors
from gymgen.core.json_text import with_small_numbers_respelt
from gymgen.files.formats.scene import Model, Node, leaves
from gymgen.files.formats.textures import texture_files, texture_path
from gymgen.world.geometry.materials import exported_name, palette_of
from gymgen.world.geometry.mesh import Floats, Ints, Mesh
from gymgen.world.kit.placement import turn_matrix

DECIMALS = 6  # A micrometre. With more, float error would show, and keep corners that meet from being shared.
SPARE_UV = 1  # The number of the UV of faces that have none: some importers cannot mix faces with and without.
_NUMBER = "%.14g"  # With no needless zeros. It holds every decimal of a coordinate under 100,000 km.
_FACE_LINE = "f %d/%d/%d %d/%d/%d %d/%d/%d\n"


def _rounded(values: Floats) -> Floats:
    return values.round(DECIMALS) + 0.0  # Adding zero turns -0 into 0.


def _filled(line: str, rows: Floats | Ints) -> str:
    """Returns a copy of `line` for each row, with the row's numbers in place of its % fields."""
    return (line * len(rows)) % tuple(rows.ravel().tolist())


def _vector_lines(tag: str, rows: Floats) -> str:
    """Returns a line such as `v 1 0.5 2` for each row."""
    line = " ".join([tag, *(_NUMBER for _ in range(rows.shape[1]))]) + "\n"
    return with_small_numbers_respelt(_filled(line, _rounded(rows)))


class _IndexedMesh(NamedTuple):
    """The part of a mesh's text and numbering that is the same wherever it is placed."""

    points: Floats  # (n, 3), in metres.
    indices: Ints  # (vertices, 3): the point, the UV and the normal of each of the mesh's vertices, from 0.
    uv_lines: str


def _welded(positions: Floats) -> tuple[Floats, Ints]:
    """Returns the distinct points, in the order in which they first come, and which of them each position is."""
    index_by_point: dict[tuple[float, ...], int] = {}
    point_of = [index_by_point.setdefault(tuple(row), len(index_by_point)) for row in _rounded(positions).tolist()]
    return np.array(list(index_by_point)), np.array(point_of)


@lru_cache(maxsize=512)  # A piece is in its own file, in the showroom, and perhaps in the gym.
def _indexed(mesh: Mesh) -> _IndexedMesh:
    """OBJ keeps normals apart from points, so faces can share their corners, and the mesh arrives closed."""
    vertices = np.arange(len(mesh.positions))
    if mesh.material == "lettering":  # It is most of the file, and has no corners to share.
        points = mesh.positions
        point_of = vertices
    else:
        points, point_of = _welded(mesh.positions)
    if mesh.uv is None:
        return _IndexedMesh(points, np.column_stack([point_of, np.zeros_like(vertices), mesh.face_of]), "")
    return _IndexedMesh(points, np.column_stack([point_of, vertices, mesh.face_of]), _vector_lines("vt", mesh.uv))


def _obj_text(nodes: Sequence[Node], *, library: str) -> Iterator[str]:
    """Yields the file a few lines at a time. `library` is the name of its material file, if it has one."""
    yield "# gymgen: metres, right-handed, +Y up\n"
    if library:
        yield f"mtllib {library}\n"
    yield "vt 0 0\n"
    next_point = 1
    next_uv = SPARE_UV + 1
    next_normal = 1
    for node in leaves(nodes):
        yield f"o {node.name}\ng {node.name}\n"  # Blender splits on "o"; Unity and Unreal on "g".
        turn = turn_matrix(node.turns)
        for mesh in node.meshes:
            indexed = _indexed(mesh)
            yield _vector_lines("v", indexed.points @ turn + node.at_m)
            yield _vector_lines("vn", mesh.face_normals @ turn)
            yield indexed.uv_lines
            if mesh.material:
                yield f"usemtl {exported_name(mesh.material)}\n"
            first_uv = SPARE_UV if mesh.uv is None else next_uv
            numbers = np.add(indexed.indices, (next_point, first_uv, next_normal))
            yield _filled(_FACE_LINE, numbers[mesh.triangles])
            next_point += len(indexed.points)
            next_normal += len(mesh.face_normals)
            if mesh.uv is not None:
                next_uv += len(mesh.uv)


@cache
def _material_library(colors: Colors, to_root: str) -> bytes:
    """Returns a .mtl file. A textured material is white, since its texture is already tinted."""
    text = ["# gymgen\n"]
    for name, material in palette_of(colors).items():
        colour = "1 1 1" if material.has_grid else " ".join(f"{channel / 255:.4f}" for channel in material.srgb)
        text.append(f"newmtl {exported_name(name)}\nKd {colour}\nKs 0 0 0\nNs 1\nillum 1\n")
        if material.has_grid:
            text.append(f"map_Kd {to_root}{texture_path(name)}\n")
        text.append("\n")
    return "".join(text).encode("ascii")


def files(model: Model) -> dict[str, bytes]:
    library = f"{model.family}.mtl" if model.family else ""
    written = {
        f"{model.stem}.obj": "".join(_obj_text(model.nodes, library=library)).encode("ascii"),
        **texture_files(model.metrics.grid, model.colors),
    }
    if library:
        folder = model.stem.removesuffix(model.name)
        written[folder + library] = _material_library(model.colors, model.to_root)
    return written
