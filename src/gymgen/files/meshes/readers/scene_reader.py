"""Takes a `.gymscene` file, and gives a `Part` for each of its objects, and one more for the colliders of each.

The packs' exporters write this format, and so does the script that reads a Godot scene.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from gymgen.core.text import decoded
from gymgen.files.meshes.collision import names_a_collider
from gymgen.files.meshes.parts import Contents, LevelFile, Part, PartMotion, Surfaces, check_triangle_count, moved
from gymgen.files.meshes.readers.scene_file import EVERY_LAYER, SceneFile, SceneShape, scene_file_of
from gymgen.files.meshes.readers.scene_motion import is_solid, motion_of
from gymgen.files.meshes.readers.scene_tree import SceneTree
from gymgen.files.meshes.readers.shapes import PRIMITIVES, height_field, hull_of
from gymgen.world.geometry.mesh import Floats

# How far an endless plane reaches past everything else. With less, a long jump misses it. More is slow to audit.
PLANE_MARGIN_M = 30


def _matrices(rows: Sequence[Sequence[float]]) -> Floats:
    """Returns (n, 4, 4) matrices from the file's twelve numbers for each."""
    matrices = np.tile(np.eye(4), (len(rows), 1, 1))
    matrices[:, :3] = np.reshape(rows, (-1, 4, 3)).transpose(0, 2, 1)
    return matrices


def _triangles_of(shape: SceneShape, *, are_faces_reversed: bool) -> Floats:
    """Returns a shape's triangles in its own space. A plane's are of any size, since it is endless."""
    points = np.reshape(shape.points, (-1, 3))
    if shape.type == "convex":
        return hull_of(points)
    if shape.type == "mesh":
        triangles = np.reshape(points if shape.triangles is None else points[shape.triangles], (-1, 3, 3))
        fronts = triangles[:, ::-1] if are_faces_reversed else triangles
        return np.concatenate([fronts, fronts[:, ::-1]]) if shape.is_two_sided else fronts
    if shape.type == "heights":
        heights = np.array(shape.heights, np.float64).reshape(-1, shape.columns)
        is_hole = np.zeros((len(heights) - 1, shape.columns - 1), bool)
        is_hole.flat[shape.holes] = True
        return height_field(heights, is_hole)
    return PRIMITIVES[shape.type]({"size": shape.size, "radius": shape.radius, "height": shape.height})


class _Reader:
    def __init__(self, scene: SceneFile, path: Path, mask: int | None) -> None:
        self._scene = scene
        self._tree = tree = SceneTree(scene, path)
        self._mask = scene.objects[tree.player].mask if tree.player is not None else mask or EVERY_LAYER
        self._shapes = [_triangles_of(each, are_faces_reversed=scene.are_faces_reversed) for each in scene.shapes]
        colliders = [collider for each in scene.objects for collider in each.colliders]
        check_triangle_count(path, sum(len(self._shapes[collider.shape]) for collider in colliders))

    def _plane_under_everything(self, matrix: Floats) -> Floats:
        """Returns a plane, in its own space, that is wide enough to lie under or over all the other colliders."""
        colliders = (collider for each in self._scene.objects for collider in each.colliders)
        others = (each for each in colliders if self._scene.shapes[each.shape].type != "plane")
        triangles = [moved(self._shapes[each.shape], _matrices([each.matrix])) for each in others]
        pivots = np.array([each.at for each in self._scene.objects])
        points = np.concatenate([pivots, *(each.reshape(-1, 3) for each in triangles)])
        own_points = (points - matrix[:3, 3]) @ np.linalg.pinv(matrix[:3, :3]).T
        low = own_points.min(axis=0)
        high = own_points.max(axis=0)
        width, _, length = high - low + 2 * PLANE_MARGIN_M / self._scene.unit
        return np.asarray(PRIMITIVES["plane"]({"sizeX": width, "sizeZ": length}) + (low + high) / 2 * (1, 0, 1))

    def _surfaces(self, number: int) -> Surfaces:
        copies = defaultdict(list)  # A grid of tiles has thousands of one shape.
        for collider in self._scene.objects[number].colliders:
            copies[collider.material, collider.shape].append(collider.matrix)
        surfaces: dict[str, list[Floats]] = defaultdict(list)
        for (material, shape), rows in copies.items():
            matrices = _matrices(rows)
            if self._scene.shapes[shape].type == "plane":
                surfaces[material] += [moved(self._plane_under_everything(each), each[None]) for each in matrices]
            else:
                surfaces[material].append(moved(self._shapes[shape], matrices))
        return {material: np.concatenate(triangles) for material, triangles in surfaces.items()}

    def _is_part_of_a_character(self, number: int) -> bool:
        tree = self._tree
        characters = (each for each in tree.lineages[number] if tree.objects[each].body == "character")
        return tree.player in tree.lineages[number] or not all(is_solid(tree, each) for each in characters)

    def _with_colliders(self, node: Part, number: int) -> Part:
        each = self._scene.objects[number]
        is_met = each.body == "trigger" or bool(each.layer & self._mask)
        is_a_helper = each.is_hidden and not any(map(names_a_collider, node.aliases))  # Such as a boolean's cutter.
        is_of_the_level = is_met and not is_a_helper and not self._is_part_of_a_character(number)
        return replace(
            node,
            surfaces=self._surfaces(number),
            is_solid=is_of_the_level and is_solid(self._tree, number),
            is_shape=each.body != "drawn",
            motion=motion_of(self._tree, number) if is_of_the_level else PartMotion.NONE,
            moves=_matrices(each.moves),
        )

    def parts(self) -> Iterator[Part]:
        tree = self._tree
        has_marked_start = any(each.is_start for each in tree.objects)
        for number in tree.depth_first:
            each = tree.objects[number]
            node = Part(
                names=tree.names(number),
                surfaces={},
                origin=np.array(each.at),
                label=tree.labels.get(number, ""),
                groups=tuple(each.groups),
                groups_above=tuple(
                    group for above in tree.lineages[number][:-1] for group in tree.objects[above].groups
                ),
                is_start=each.is_start if has_marked_start else number == tree.player,
            )
            if each.body != "drawn" or not each.colliders:
                yield node
            if each.colliders:
                collider = self._with_colliders(node, number)
                yield replace(collider, is_start=False) if collider.is_shape else collider


def contents_of_scene(scene: SceneFile, path: Path, *, mask: int | None = None) -> Contents:
    """`mask` has the layers that the player collides with, for a scene that does not hold the player."""
    return Contents(list(_Reader(scene, path, mask).parts()), scene.axes, scene.warnings)


def read(file: LevelFile) -> Contents:
    return contents_of_scene(scene_file_of(decoded(file.data()), file.path), file.path)
