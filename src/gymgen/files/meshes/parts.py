"""What a mesh file is read into, and the limits on its size."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from gymgen.core.errors import GymgenError, refusal
from gymgen.world.geometry.mesh import Floats

LARGEST_FILE_BYTES = 512 * 1024 * 1024
MOST_TRIANGLES = 2_000_000
NO_NAME = "(no name)"
NO_TRIANGLES = np.empty((0, 3, 3))
Surfaces = Mapping[str, Floats]  # By the name of their material, (n, 3, 3) triangles.


@dataclass(frozen=True, eq=False)
class Part:
    names: tuple[str, ...]  # From the root of the hierarchy down to its own.
    surfaces: Surfaces  # In the file's world space. An empty node has none.
    origin: Floats
    is_solid: bool = True
    is_shape: bool = False  # A physics shape, which collides and is not drawn.

    @property
    def name(self) -> str:
        return next(filter(None, reversed(self.names)), NO_NAME)

    @cached_property
    def triangles(self) -> Floats:
        return np.concatenate([NO_TRIANGLES, *self.surfaces.values()])

    @cached_property
    def bounds(self) -> Floats:
        """Its least and its greatest corner."""
        points = self.triangles.reshape(-1, 3) if len(self.triangles) else self.origin[None]
        return np.array([points.min(axis=0), points.max(axis=0)])


def too_many_triangles(path: Path, count: int) -> GymgenError:
    what = f"it has {count:,} triangles, over the limit of {MOST_TRIANGLES:,}"
    return refusal(path, what, "export the collision meshes alone, or one part of the level at a time")
