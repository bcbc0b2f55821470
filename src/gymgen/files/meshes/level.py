"""A level file as the triangles that a character collides with, and its named markers."""

import re
import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gymgen.core.errors import refusal
from gymgen.core.text import read_bytes
from gymgen.files.meshes.obj_reader import obj_parts
from gymgen.files.meshes.parts import LARGEST_FILE_BYTES, Part
from gymgen.world.geometry.mesh import Floats

FARTHEST = 1e9
# Unreal's prefixes, Godot's suffixes, and the usual words.
_COLLIDER = re.compile(
    r"^u(?:cx|bx|sp|cp)_(?P<unreal>.*)"
    r"|^(?P<other>.*?)(?:^|[-_$ .])(?:(?:conv)?colonly|collisions?|colliders?)[-_ .\d]*$"
)
_NOT_SOLID = re.compile(r"(?:^|[-_$ .])(?:noimp|nocol|no_?collision|non_?solid|triggers?|labels)[-_ .\d]*$")
_SPAWN = re.compile(
    r"(?:^|[-_ .])(?:(?:player[-_ ]?)?spawn(?:[-_ ]?point)?|player[-_ ]?start)[-_ .\d]*$|^start$|^spawn[-_ ]player$"
)
_GOAL = re.compile(r"^goals?(?:$|[-_ .\d])|^(?:exit|finish)[-_ .\d]*$")


@dataclass(frozen=True)
class LevelMesh:
    """In the file's own units and axes."""

    triangles: Floats
    spawns: dict[str, Floats]
    goals: dict[str, Floats]
    collider_count: int  # Collision meshes that were used in place of what is drawn.


@np.errstate(all="ignore")  # A vertex that is not a number is refused below, with a better message.
def _parts(path: Path) -> list[Part]:
    suffix = path.suffix.lower()
    if suffix not in (".glb", ".gltf", ".obj"):
        raise refusal(path, "this is not a .glb, .gltf or .obj file", "export the level in one of those formats")
    data = read_bytes(path, where=str(path), most_bytes=LARGEST_FILE_BYTES)
    if data.startswith(b"version https://git-lfs"):
        raise refusal(path, "this is a Git LFS pointer, not the mesh", "run 'git lfs pull'")
    try:
        if suffix == ".obj":
            return obj_parts(path, data)
        from gymgen.files.meshes.gltf_reader import gltf_parts

        return gltf_parts(path, data)
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError, struct.error) as error:
        reason = error if type(error) is ValueError else "its structure is not valid"
        raise refusal(path, f"this file is damaged or cannot be read: {reason}", "export it again") from None


def _collision(parts: list[Part]) -> tuple[list[Part], int]:
    """Each collision mesh stands in for the mesh that it names or belongs to; a whole layer of them, for everything."""
    colliders, drawn, owners, has_layer = [], [], set(), False
    for part in parts:
        names = [name.lower() for name in part.names]
        match = next(filter(None, map(_COLLIDER.search, reversed(names))), None)
        if not match:
            drawn.append(part)
            continue
        colliders.append(part)
        owner, depth = match["unreal"] or match["other"] or "", names.index(match.string)
        owners |= {owner, re.sub(r"_\d+$", "", owner), *(names[depth - 1 : depth] if depth else ())}
        has_layer |= not owner and (depth == 0 or depth < len(names) - 1)
    if has_layer:
        return colliders, len(colliders)
    return colliders + [part for part in drawn if not part.names or part.names[-1].lower() not in owners], len(
        colliders
    )


def _markers(parts: list[Part], pattern: re.Pattern[str]) -> dict[str, Floats]:
    found = [part for part in parts if part.names and pattern.search(part.names[-1].lower())]
    groups = {part.names[:-1] for part in found}
    markers: dict[str, Floats] = {}
    for part in (part for part in found if part.names not in groups):
        name = part.names[-1]
        at = (
            (part.triangles.min(axis=(0, 1)) + part.triangles.max(axis=(0, 1))) / 2
            if len(part.triangles)
            else part.origin
        )
        markers[f"{name} ({len(markers) + 1})" if name in markers else name] = at
    return markers


def _outward(triangles: Floats) -> Floats:
    """A closed mesh with faces that look inward is a room, or a block with flipped normals. It gets both sides."""
    corners = np.ascontiguousarray(triangles.reshape(-1, 3) + 0.0).view("V24").ravel()
    starts = np.unique(corners, return_inverse=True)[1].reshape(-1, 3)
    a, b = starts.ravel(), np.roll(starts, 1, axis=1).ravel()
    edges = np.unique(np.minimum(a, b) * len(corners) + np.maximum(a, b), return_inverse=True)[1]
    if (np.bincount(edges, a != b) % 2).any():
        return triangles
    local = triangles - triangles[0, 0]
    is_flipped = (
        np.bincount(edges, np.sign(a - b)).any() or (np.cross(local[:, 1], local[:, 2]) * local[:, 0]).sum() < 0
    )
    return np.concatenate([triangles, triangles[:, ::-1]]) if is_flipped else triangles


def read_level(path: Path) -> LevelMesh:
    parts = _parts(path)
    solid = [
        part
        for part in parts
        if part.is_solid
        and len(part.triangles)
        and not any(_NOT_SOLID.search(name.lower()) for name in part.names)
        and not any(_SPAWN.search(name.lower()) for name in part.names[-1:])
    ]
    used, collider_count = _collision(solid)
    if not used:
        raise refusal(path, "it holds no solid triangles", "check that the level's meshes were part of the export")
    if not all((np.abs(part.triangles) < FARTHEST).all() for part in used):
        raise refusal(
            path, "it has a vertex that is not a number, or is absurdly far away", "delete it, and export again"
        )
    triangles = np.concatenate([_outward(part.triangles) for part in used])
    return LevelMesh(triangles, _markers(parts, _SPAWN), _markers(parts, _GOAL), collider_count)
