"""A level file as the meshes that a character collides with, its named markers, and what was left out."""

import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from gymgen.core.errors import Option, refusal
from gymgen.core.text import read_bytes, refuse_lfs_pointer
from gymgen.files.meshes.collision import Collision, collision_of
from gymgen.files.meshes.markers import Markers, markers_of
from gymgen.files.meshes.obj_reader import obj_parts
from gymgen.files.meshes.parts import LARGEST_FILE_BYTES, Part
from gymgen.world.geometry.mesh import Floats

SUFFIXES = (".glb", ".gltf", ".obj")
FARTHEST = 1e9
_NOT_SOLID = re.compile(r"(?:^|[-_$ .])(?:noimp|nocol|no_?collision|non_?solid|triggers?|labels)[-_ .\d]*$")


@dataclass(frozen=True)
class LevelMesh:
    """In the file's own units and axes."""

    collision: Collision
    markers: Markers
    not_solid: list[Part]  # By the file's own word.
    ignored: dict[str, list[str]]  # For each of the user's patterns, the nodes and materials that it left out.

    @cached_property
    def solids(self) -> dict[Part, Floats]:
        """Each part that collides, with its triangles facing outward."""
        return {part: _outward(part.triangles) for part in (*self.collision.colliders, *self.collision.drawn)}

    @property
    def triangles(self) -> Floats:
        return np.concatenate(list(self.solids.values()))


@np.errstate(all="ignore")  # A vertex that is not a number is refused below, with a better message.
def _parts(path: Path) -> list[Part]:
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise refusal(path, "this is not a .glb, .gltf or .obj file", "export the level in one of those formats")
    data = read_bytes(path, where=str(path), most_bytes=LARGEST_FILE_BYTES)
    refuse_lfs_pointer(data, where=path, instead_of="the mesh")
    try:
        if suffix == ".obj":
            return obj_parts(path, data)
        from gymgen.files.meshes.gltf_reader import gltf_parts

        return gltf_parts(path, data)
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RuntimeError, struct.error) as error:
        reason = error if type(error) is ValueError else "its structure is not valid"
        raise refusal(path, f"this file is damaged or cannot be read: {reason}", "export it again") from None


def _outward(triangles: Floats) -> Floats:
    """A closed shell with faces that look inward is a room, or a block with flipped normals. It gets both sides."""
    corners = np.ascontiguousarray(triangles.reshape(-1, 3) + 0.0).view("V24").ravel()
    starts = np.unique(corners, return_inverse=True)[1].reshape(-1, 3)
    a = starts.ravel()
    b = np.roll(starts, 1, axis=1).ravel()
    edges = np.unique(np.minimum(a, b) * len(corners) + np.maximum(a, b), return_inverse=True)[1]
    count = len(triangles)
    face = np.arange(len(a)) // 3
    joins = sparse.csr_array((np.ones(len(a)), (face, count + edges)), shape=(count + len(a),) * 2)
    shell = csgraph.connected_components(joins, directed=False)[1][:count]

    def has(holds_by_edge: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.bincount(shell[face], holds_by_edge[edges]) > 0

    is_open = has(np.bincount(edges, a != b) % 2 > 0)
    is_mixed = has(np.bincount(edges, np.sign(a - b)) != 0)
    local = triangles - triangles[0, 0]
    is_inside_out = np.bincount(shell, (np.cross(local[:, 1], local[:, 2]) * local[:, 0]).sum(axis=1)) < 0
    return np.concatenate([triangles, triangles[(~is_open & (is_mixed | is_inside_out))[shell], ::-1]])


def _without(parts: list[Part], pattern: str) -> tuple[list[Part], list[str]]:
    """What is left, and the names that matched. Brackets are plain text, as they are common in names."""
    glob = pattern.lower().replace("[", "[[]")

    def matching(names: Sequence[str]) -> list[str]:
        return [name for name in names if name and fnmatchcase(name.lower(), glob)]

    kept = []
    found = []
    for part in parts:
        nodes = matching(part.names)
        materials = matching(list(part.surfaces))
        found += nodes[:1] or materials
        if not nodes:
            surfaces = {name: each for name, each in part.surfaces.items() if name not in materials}
            kept.append(replace(part, surfaces=surfaces, origin=part.bounds.mean(axis=0)) if materials else part)
    return kept, list(dict.fromkeys(found))


def level_of(path: Path, parts: list[Part], ignore: Sequence[str] = ()) -> LevelMesh:
    ignored = {}
    for pattern in ignore:
        parts, ignored[pattern] = _without(parts, pattern)
    if not all((np.abs(part.bounds) < FARTHEST).all() for part in parts):
        what = "it has a vertex that is not a number, or is absurdly far away"
        raise refusal(path, what, "delete it, and export again")

    def is_solid(part: Part) -> bool:
        return part.is_solid and not any(_NOT_SOLID.search(name.lower()) for name in part.names)

    meshes = [part for part in parts if len(part.triangles)]
    solid = list(filter(is_solid, meshes))
    if not solid and any(ignored.values()):
        raise refusal(Option("ignore"), f"it leaves nothing solid in {path}", "use a narrower pattern")
    if not solid:
        raise refusal(path, "it holds no solid triangles", "check that the level's meshes were part of the export")
    return LevelMesh(collision_of(solid), markers_of(parts), [part for part in meshes if not is_solid(part)], ignored)


def read_level(path: Path, ignore: Sequence[str] = ()) -> LevelMesh:
    """`ignore` has patterns, with * and ?, for the names of nodes and materials to leave out."""
    return level_of(path, _parts(path), ignore)
