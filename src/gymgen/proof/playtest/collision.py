"""The triangles that a saved level collides as, in metres."""

from pathlib import Path

from gymgen.files.formats.table import FORMATS
from gymgen.files.manifest.saved_level import SavedLevel
from gymgen.files.meshes.level import read_level
from gymgen.world.geometry.mesh import Floats


def saved_triangles(folder: Path, level: SavedLevel) -> tuple[Floats, str]:
    """Those of the file that an engine would be given, and its name. A pack has no such file."""
    for suffix in (name for name, each in FORMATS.items() if each.overviews != "never"):
        path = folder / f"{level.stem}_collision.{suffix}"
        if path.exists():
            return read_level(path).triangles, path.name
    return level.triangles, "the manifest's colliders"
