"""Takes an OBJ file, and gives a `Part` for each of its objects and groups.

trimesh's loader is not used. It fans every polygon from its first corner, which covers the notch of a concave floor,
and it merges objects that share a material. Here a polygon is fanned only if no triangle of the fan folds back, and
shapely triangulates the rest.
"""

from collections import defaultdict

import numpy as np
import shapely

from gymgen.core.errors import quoted, refusal
from gymgen.core.text import decoded
from gymgen.files.meshes.parts import Contents, LevelFile, Part, check_triangle_count
from gymgen.world.geometry.mesh import Floats, facings
from gymgen.world.geometry.solids import doubled_area, fan, triangulated

# The area that a triangle of a fan may fold back by, as a share of the largest one's. With none, float error sends
# every polygon that has three corners in a line to shapely, which is slow.
FOLD_TOLERANCE = 1e-9
_Faces = list[list[int]]  # For each face, the indices of its vertices, from 0.


def _fans(polygons: Floats) -> Floats:
    """Returns, for (n, corners, 3) polygons, the (n, corners - 2, 3, 3) triangles around each first corner."""
    return polygons[:, np.reshape(fan(polygons.shape[1]), (-1, 3))]


def _concave_triangles(polygon: Floats, normal: Floats) -> Floats:
    """Returns the triangles of one polygon, wound as it is. One that crosses itself can only be fanned."""
    along_normal = np.abs(normal).argmax()
    outline = [(u, v) for u, v in np.delete(polygon, along_normal, axis=1).tolist()]
    shape = shapely.Polygon(outline)
    if not shape.is_valid:
        return np.asarray(_fans(polygon[None])[0])
    points, indices = triangulated(shape)
    corner_by_point = {point: corner for corner, point in enumerate(outline)}
    corners = np.array([corner_by_point[points[i]] for i in indices], np.int64).reshape(-1, 3)
    is_counter_clockwise = doubled_area(outline) > 0
    return polygon[corners if is_counter_clockwise else corners[:, ::-1]]


def _polygon_triangles(polygons: Floats) -> Floats:
    """Returns the triangles of (n, corners, 3) polygons."""
    if polygons.shape[1] == 3:
        return polygons
    spokes = polygons - polygons[:, :1]
    normals = np.cross(spokes, np.roll(spokes, -1, axis=1)).sum(axis=1)
    fans = _fans(polygons)
    # For each triangle, in proportion to its area, and below 0 if it faces away from its polygon's normal.
    areas = np.einsum("ntk,nk->nt", facings(fans), normals)
    is_folded = (areas < -FOLD_TOLERANCE * np.abs(areas).max(axis=1, keepdims=True)).any(axis=1)
    concave = map(_concave_triangles, polygons[is_folded], normals[is_folded])
    return np.concatenate([fans[~is_folded].reshape(-1, 3, 3), *concave])


def _face_triangles(vertices: Floats, faces: _Faces) -> Floats:
    """Returns the triangles of faces. Those with the same number of corners are worked out together."""
    if max(map(max, faces)) >= len(vertices):
        raise ValueError("a face uses a vertex that is not there")
    by_corner_count = defaultdict(list)
    for face in faces:
        by_corner_count[len(face)].append(face)
    return np.concatenate([_polygon_triangles(vertices[np.array(alike)]) for alike in by_corner_count.values()])


def _vertex_index(corner: str, vertex_count: int) -> int:
    """Returns the index, from 0, of a corner such as "7/2/3". OBJ counts from 1, or back from the latest vertex."""
    number = int(corner.partition("/")[0])
    if number == 0 or number < -vertex_count:
        raise ValueError
    return number - 1 if number > 0 else vertex_count + number


class _ObjContents:
    """What the lines of a file have said so far. A face belongs to the latest object, group and material."""

    def __init__(self) -> None:
        self.vertices: list[tuple[float, float, float]] = []
        # By the names of their object and their group, and then by material.
        self.faces: dict[tuple[str, str], dict[str, _Faces]] = defaultdict(lambda: defaultdict(list))
        self.triangle_count = 0
        self._object = ""
        self._group = ""
        self._material = ""

    def read(self, tag: str, words: list[str]) -> None:
        """Takes in one line, or raises ValueError. Lines that do not shape or name a face are passed over."""
        if tag == "v":
            # Exporters that follow the system's locale write decimal commas.
            x, y, z = words[:3]
            self.vertices.append((float(x.replace(",", ".")), float(y.replace(",", ".")), float(z.replace(",", "."))))
        elif tag == "f" and len(words) >= 3:
            face = [_vertex_index(word, len(self.vertices)) for word in words]
            self.faces[self._object, self._group][self._material].append(face)
            self.triangle_count += len(face) - 2
        elif tag == "o":
            self._object = " ".join(words)
            self._group = ""
        elif tag == "g":
            self._group = " ".join(words)
        elif tag == "usemtl":
            self._material = " ".join(words)


def read(file: LevelFile) -> Contents:
    path = file.path
    contents = _ObjContents()
    lines = decoded(file.data()).replace("\\\n", " ").split("\n")  # A backslash continues a line.
    for number, line in enumerate(lines, 1):
        words = line.partition("#")[0].split()
        if not words:
            continue
        try:
            contents.read(words[0], words[1:])
        except ValueError:
            raise refusal(f"{path}, line {number}", f"cannot read {quoted(line)}", "export the file again") from None
        if words[0] == "f":
            check_triangle_count(path, contents.triangle_count)

    vertices = np.array(contents.vertices, np.float64).reshape(-1, 3)
    parts = []
    for names, by_material in contents.faces.items():
        surfaces = {material: _face_triangles(vertices, faces) for material, faces in by_material.items()}
        parts.append(Part(tuple(filter(None, names)), surfaces, origin=np.zeros(3)))
    return Contents(parts)
