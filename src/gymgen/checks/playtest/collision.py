"""The triangles that a level collides as, in metres."""

from pathlib import Path

import numpy as np

from gymgen.files.formats.table import FORMATS
from gymgen.files.meshes.level import read_level
from gymgen.world.geometry.mesh import Floats
from gymgen.world.level import Level


def triangles_of(level: Level) -> Floats:
    solids = (placement for placement in level.placements if placement.piece.is_solid)
    faces = (face for placement in solids for face in placement.faces(placement.piece.collision_faces))
    corners = [face.points[i] for face in faces for i in face.triangles]
    return np.array(corners, np.float64).reshape(-1, 3, 3) * level.grid.fine_m


def saved_triangles(folder: Path, level: Level) -> tuple[Floats, str]:
    """Those of the file that an engine would be given, and its name. A pack has no such file."""
    for suffix in (name for name, each in FORMATS.items() if each.overviews != "never"):
        path = folder / f"{level.id}_collision.{suffix}"
        if path.exists():
            return read_level(path).triangles, path.name
    return triangles_of(level), "the manifest's colliders"
