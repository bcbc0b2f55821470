"""What every mesh file is read into, and the limits on its size."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from gymgen.core.errors import refusal
from gymgen.world.geometry.mesh import Floats

# A file is read whole, and each triangle is copied several times. With higher limits, a wrong file fills the memory
# before it is refused; with lower ones, real levels are refused.
LARGEST_FILE_BYTES = 512 * 1024 * 1024
MOST_TRIANGLES = 2_000_000  # Every copy of a mesh counts.
NO_NAME = "(no name)"
NO_TRIANGLES = np.empty((0, 3, 3))
Surfaces = Mapping[str, Floats]  # By the name of their material, (n, 3, 3) triangles.


@dataclass(frozen=True, eq=False)
class Part:
    """One node of a file. Its coordinates are in the file's world space, unit and axes."""

    names: tuple[str, ...]  # From the root of the hierarchy down to its own. Any of them may be empty.
    surfaces: Surfaces  # An empty node has none.
    origin: Floats  # (3,): its pivot.
    is_solid: bool = True  # False if the file's own data says that nothing collides with it.
    is_shape: bool = False  # A physics shape, which is not drawn. One that is not solid is a trigger volume.

    @property
    def name(self) -> str:
        """Returns its own name, or else that of the nearest node above it that has one."""
        return next(filter(None, reversed(self.names)), NO_NAME)

    @cached_property
    def triangles(self) -> Floats:
        """Returns the (n, 3, 3) triangles of all its materials."""
        return np.concatenate([NO_TRIANGLES, *self.surfaces.values()])

    @cached_property
    def bounds(self) -> Floats:
        """Returns its least and its greatest corner, (2, 3). For an empty node, both are its origin."""
        points = self.triangles.reshape(-1, 3) if len(self.triangles) else self.origin[None]
        return np.array([points.min(axis=0), points.max(axis=0)])


def every_name(parts: Iterable[Part]) -> set[str]:
    """Returns the names of all the nodes and all the materials."""
    return {name for part in parts for name in (*part.names, *part.surfaces)}


def check_triangle_count(path: Path, count: int) -> None:
    """Refuses a file that has been found to hold more than `MOST_TRIANGLES`."""
    if count > MOST_TRIANGLES:
        what = f"it has {count:,} triangles, over the limit of {MOST_TRIANGLES:,}"
        raise refusal(path, what, "export the collision meshes alone, or one part of the level at a time")
