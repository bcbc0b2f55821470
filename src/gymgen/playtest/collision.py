"""The triangles that a saved gym collides as."""

from pathlib import Path

import numpy as np

from gymgen.geometry.mesh import Floats, mesh_of
from gymgen.geometry.solids import Box
from gymgen.meshfiles.level import read_level
from gymgen.output import saved
from gymgen.pieces.placement import turn_matrix

COLLISION_FILES = ("gym_collision.glb", "gym_collision.gltf", "gym_collision.obj")
_UNIT_CUBE = mesh_of(Box((0, 1), (0, 1), (0, 1)).faces(), "", scale_m=1)


def _triangles(collider: saved.Collider) -> Floats:
    if collider.shape == "hull":
        return np.array(collider.points).reshape(-1, 3).take(collider.triangles, axis=0).reshape(-1, 3, 3)
    corners: Floats = np.where(_UNIT_CUBE.positions > 0, collider.max, collider.min)
    return corners[_UNIT_CUBE.triangles]


def from_manifest(manifest: saved.Manifest) -> Floats:
    parts = [
        _triangles(collider) @ turn_matrix(placement.yaw // 90) + placement.at
        for placement in manifest.placements
        for collider in placement.colliders
    ]
    return np.concatenate([np.empty((0, 3, 3)), *parts])


def saved_collision(folder: Path, manifest: saved.Manifest) -> tuple[Floats, str]:
    """The triangles, and where they came from. A pack for an engine has no collision file."""
    for name in COLLISION_FILES:
        if (folder / name).exists():
            return read_level(folder / name).triangles, name
    return from_manifest(manifest), "the manifest's colliders"
