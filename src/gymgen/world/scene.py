"""Any level as the audit and `play` take it, whether it came from a plan or from a user's file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from gymgen.core.errors import Caution
from gymgen.world.geometry.mesh import Floats
from gymgen.world.landmarks import Landmarks

if TYPE_CHECKING:
    from gymgen.world.level import Level

# What a node of a file was taken for. These are keys of the audit's JSON.
Role = Literal[
    "spawn",
    "goals",
    "forbidden",
    "pickups",
    "deadly",
    "links",
    "doors",
    "collision",
    "replaced",
    "markers",
    "not_solid",
    "ignored",
    "scenery",
]
# By the axis that is up in a file and whether it is left-handed, where its x, its y and its z point in gymgen's axes.
# Each is as that editor's own glTF importer has it.
_DIRECTIONS = {
    ("y", False): ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    ("z", False): ((1, 0, 0), (0, 0, -1), (0, 1, 0)),
    ("y", True): ((-1, 0, 0), (0, 1, 0), (0, 0, 1)),
    ("z", True): ((1, 0, 0), (0, 0, 1), (0, 1, 0)),
}


@dataclass(frozen=True)
class Axes:
    """A file's own unit and axes, in which its designer types points and reads them."""

    unit_m: float = 1
    up: str = "y"
    is_left_handed: bool = False
    is_an_editors: bool = False  # They are those of an editor, which converts any glTF file that it imports to them.

    @property
    def _directions(self) -> Floats:
        return np.array(_DIRECTIONS[self.up, self.is_left_handed], np.float64)

    @property
    def matrix(self) -> Floats:
        """The (4, 4) matrix that does what `to_metres` does."""
        matrix = np.eye(4)
        matrix[:3, :3] = self._directions.T * self.unit_m
        return matrix

    def to_metres(self, points: Floats) -> Floats:
        return np.reshape(points.reshape(-1, 3) @ self._directions * self.unit_m, points.shape)

    def to_file(self, points: Floats) -> Floats:
        return np.reshape(points.reshape(-1, 3) @ self._directions.T / self.unit_m, points.shape)

    def box_in_metres(self, corners: Floats) -> Floats:
        """Returns the least and the greatest corner of the box that has these two opposite corners."""
        return np.sort(self.to_metres(corners), axis=0)

    def text(self, point_m: Floats) -> str:
        """Returns a point as it would be typed, to about a tenth of a metre."""
        digits = 1 if self.unit_m > 0.1 else 0
        return ",".join(f"{round(each, digits) + 0.0:g}" for each in self.to_file(point_m).tolist())


class SolidMesh(NamedTuple):
    """One thing that the character collides with."""

    name: str
    triangles_m: Floats  # (n, 3, 3), facing outward.
    backs: int = 0  # How many of the last triangles were added as the backs of faces that look inward.
    is_a_stop: bool = False  # It is the floor of a platform that moves, at each place where that stops.


@dataclass(frozen=True)
class LevelScene:
    """A level's solids and its landmarks, in metres with +Y up."""

    where: str  # What a message calls it.
    solids: Sequence[SolidMesh]
    landmarks: Landmarks
    axes: Axes = field(default_factory=Axes)
    box_m: Floats | None = None  # (2, 3): the corners of the only part that is wanted, if not all of it is.
    roles: Mapping[Role, list[str]] = field(default_factory=dict)  # The names of the nodes that have each.
    warnings: Sequence[str | Caution] = ()
    unmatched: Sequence[str] = ()  # The user's patterns that name nothing in it.
    files: Sequence[Path] = ()  # All that it was read from.

    @classmethod
    def of(cls, level: "Level") -> "LevelScene":
        placements = (each for each in level.placements if each.piece.is_solid)
        solids = [SolidMesh(each.id, level.grid.fine_m * each.collision_triangles) for each in placements]
        return cls(level.id, solids, level.landmarks)

    @property
    def triangles_m(self) -> Floats:
        return np.concatenate([np.empty((0, 3, 3)), *(solid.triangles_m for solid in self.solids)])
