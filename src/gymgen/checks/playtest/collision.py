"""The triangles that a level collides as, in metres."""

from pathlib import Path

import numpy as np

from gymgen.files.formats.table import FORMATS
from gymgen.files.meshes.level import read_level
from gymgen.world.geometry.mesh import Floats
from gymgen.world.level import Level


def triangles_of(level: Level) -> Floats:
    solids = [placement.collision_triangles for placement in level.placements if placement.piece.is_solid]
    return np.concatenate([np.empty((0, 3, 3)), *solids]) * level.grid.fine_m


def saved_triangles(folder: Path, level: Level) -> tuple[Floats, str]:
    """Those of the file that an engine would be given, and its name. A pack has no such file."""
    for suffix in (name for name, each in FORMATS.items() if each.overviews != "never"):
        path = folder / f"{level.stem}_collision.{suffix}"
        if path.exists():
            return read_level(path).triangles, path.name
    return triangles_of(level), "the manifest's colliders"
