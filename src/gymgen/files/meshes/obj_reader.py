"""An OBJ file as named objects with their triangles.

trimesh fans every polygon from its first corner, which covers the notch of a concave floor, and it merges objects that
share a material. So faces are read here, and shapely triangulates the concave ones.
"""

from collections import defaultdict
from pathlib import Path

import numpy as np
import shapely

from gymgen.core.errors import quoted, refusal
from gymgen.core.text import decoded
from gymgen.files.meshes.parts import MOST_TRIANGLES, Part, too_many_triangles
from gymgen.world.geometry.mesh import Floats, facings
from gymgen.world.geometry.solids import doubled_area, fan, triangulated


def _concave(polygon: Floats, normal: Floats) -> Floats:
    flat = [(u, v) for u, v in np.delete(polygon, np.abs(normal).argmax(), axis=1).tolist()]
    if not shapely.Polygon(flat).is_valid:
        return polygon.take(fan(len(polygon)), axis=0).reshape(-1, 3, 3)
    points, triangles = triangulated(shapely.Polygon(flat))
    ranks = {point: rank for rank, point in enumerate(flat)}
    corners = np.array([ranks[points[i]] for i in triangles], np.int64).reshape(-1, 3)
    return polygon[corners if doubled_area(flat) > 0 else corners[:, ::-1]]


def _triangles(polygons: Floats) -> list[Floats]:
    """`polygons` is (n, corners, 3)."""
    if polygons.shape[1] == 3:
        return [polygons]
    local = polygons - polygons[:, :1]
    normals = np.cross(local, np.roll(local, -1, axis=1)).sum(axis=1)
    fans = polygons[:, np.reshape(fan(polygons.shape[1]), (-1, 3))]
    facing = np.einsum("ntk,nk->nt", facings(fans), normals)
    is_folded = (facing < -1e-9 * np.abs(facing).max(axis=1, keepdims=True)).any(axis=1)
    return [fans[~is_folded].reshape(-1, 3, 3), *map(_concave, polygons[is_folded], normals[is_folded])]


def _corner(word: str, count: int) -> int:
    index = int(word.partition("/")[0])
    if index == 0 or index < -count:
        raise ValueError
    return index - 1 if index > 0 else count + index


def _surface(corners: Floats, faces: list[list[int]]) -> Floats:
    if max(map(max, faces)) >= len(corners):
        raise ValueError("a face uses a vertex that is not there")
    by_size = defaultdict(list)
    for face in faces:
        by_size[len(face)].append(face)
    return np.concatenate([part for alike in by_size.values() for part in _triangles(corners[np.array(alike)])])


def obj_parts(path: Path, data: bytes) -> list[Part]:
    points: list[tuple[float, float, float]] = []
    faces: dict[tuple[str, str], dict[str, list[list[int]]]] = defaultdict(lambda: defaultdict(list))
    owner = ""
    group = ""
    material = ""
    count = 0
    for number, line in enumerate(decoded(data).replace("\\\n", " ").split("\n"), 1):
        tag, *words = line.partition("#")[0].split() or ("",)
        try:
            if tag == "v":
                # Exporters that follow the system's locale write decimal commas.
                x, y, z = (float(word.replace(",", ".")) for word in words[:3])
                points.append((x, y, z))
            elif tag == "f" and len(words) >= 3:
                faces[owner, group][material].append([_corner(word, len(points)) for word in words])
                count += len(words) - 2
        except ValueError:
            raise refusal(f"{path}, line {number}", f"cannot read {quoted(line)}", "export the file again") from None
        if tag == "o":
            owner = " ".join(words)
            group = ""
        elif tag == "g":
            group = " ".join(words)
        elif tag == "usemtl":
            material = " ".join(words)
        if count > MOST_TRIANGLES:
            raise too_many_triangles(path, count)
    corners = np.array(points, np.float64).reshape(-1, 3)
    parts = []
    for names, by_material in faces.items():
        surfaces = {material: _surface(corners, each) for material, each in by_material.items()}
        parts.append(Part(tuple(filter(None, names)), surfaces, np.zeros(3)))
    return parts
