"""What a mesh file is read into, and the limits on its size."""

from dataclasses import dataclass
from pathlib import Path

from gymgen.core.errors import GymgenError, refusal
from gymgen.world.geometry.mesh import Floats

LARGEST_FILE_BYTES = 512 * 1024 * 1024
MOST_TRIANGLES = 2_000_000


@dataclass(frozen=True)
class Part:
    names: tuple[str, ...]  # From the root of the hierarchy down to its own.
    triangles: Floats  # (n, 3, 3), in the file's world space. An empty node has none.
    origin: Floats
    is_solid: bool = True


def too_many_triangles(path: Path, count: int) -> GymgenError:
    what = f"it has {count:,} triangles, over the limit of {MOST_TRIANGLES:,}"
    return refusal(path, what, "export the collision meshes alone, or one part of the level at a time")
