"""What every level's file is read into, and the limits on its size."""

import enum
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gymgen.core.errors import Caution, refusal
from gymgen.core.text import read_bytes, refuse_lfs_pointer
from gymgen.core.units import Units
from gymgen.world.geometry.mesh import Floats
from gymgen.world.scene import Axes

# A file is read whole, and each triangle is copied several times. With higher limits, a wrong file fills the memory
# before it is refused; with lower ones, real levels are refused.
LARGEST_FILE_BYTES = 512 * 1024 * 1024
MOST_TRIANGLES = 2_000_000  # Every copy of a mesh counts.
MOST_NODES = 200_000  # With more, a file takes minutes to read. With fewer, real scenes are refused.
# Each node keeps the names of all those above it. With a higher limit, a wrong file takes gigabytes to refuse; with a
# lower one, real scenes are refused.
DEEPEST_HIERARCHY = 256
FARTHEST = 1e9  # The largest coordinate. Much further out, a float is too coarse to hold a step.
NO_NAME = "(no name)"
NO_TRIANGLES = np.empty((0, 3, 3))
Surfaces = Mapping[str, Floats]  # By the name of their material, (n, 3, 3) triangles.


class PartMotion(enum.Enum):
    """What the game may do with a part, or do to a player who is at it. `moving.py` turns each into landmarks."""

    NONE = enum.auto()
    TRAVELS = enum.auto()  # It follows a known path, as a lift or a sliding door does.
    WANDERS = enum.auto()  # It is a solid that moves, on a path that is not known.
    OPENS = enum.auto()  # It is a door, whose path is not known.
    MAY_OPEN = enum.auto()  # A script may move it out of the way, or break it.
    LOOSE = enum.auto()  # It is a rigid body, which may be stood on or pushed aside.
    HOLDS_UP = enum.auto()  # The player may swim or climb in it.
    TELEPORTS = enum.auto()
    UNKNOWN = enum.auto()  # It may take the player anywhere, as a jump pad may.
    MAY_EXIT = (
        enum.auto()
    )  # The same, unless it is a goal. Where it puts the player is then taken to be the next level.


def moved(triangles: Floats, matrices: Floats) -> Floats:
    """Returns a copy of the triangles for each (4, 4) matrix. A mirrored copy is wound again, to face outward."""
    linear = matrices[:, :3, :3]
    translations = matrices[:, :3, 3]
    copies = triangles @ linear.transpose(0, 2, 1)[:, None] + translations[:, None, None]
    is_mirrored = np.linalg.det(linear) < 0
    copies[is_mirrored] = copies[is_mirrored][:, :, ::-1]
    return np.asarray(copies.reshape(-1, 3, 3))


@dataclass(frozen=True, eq=False)
class Part:
    """One node of a file. Its coordinates are in the world's space."""

    names: tuple[str, ...]  # From the root of the hierarchy down to its own. Any of them may be empty.
    surfaces: Surfaces  # An empty node has none.
    origin: Floats  # (3,): its pivot.
    is_solid: bool = True  # False if the file's own data says that nothing collides with it.
    is_shape: bool = False  # A physics shape, which is not drawn. One that is not solid is a trigger volume.
    label: str = ""  # What to call it, where its own name would not tell a designer which thing it is.
    groups: tuple[str, ...] = ()  # Its further names, such as Godot's groups or Unity's tag.
    groups_above: tuple[str, ...] = ()  # Those of the nodes above it.
    is_start: bool = False  # The file itself puts the player at its pivot.
    motion: PartMotion = PartMotion.NONE
    # (n, 4, 4): what takes it from where it was saved to each place on its path. A teleporter's one takes its pivot to
    # its way out.
    moves: Floats = field(default_factory=lambda: np.empty((0, 4, 4)))

    @property
    def name(self) -> str:
        """Returns its label, its own name, or else that of the nearest node above it that has one."""
        return self.label or next(filter(None, reversed(self.names)), NO_NAME)

    @property
    def aliases(self) -> tuple[str, ...]:
        """Returns every name that a pattern may know it by."""
        return (*self.names, *self.groups, *self.groups_above, *filter(None, [self.label]))

    @cached_property
    def triangles(self) -> Floats:
        """Returns the (n, 3, 3) triangles of all its materials."""
        return np.concatenate([NO_TRIANGLES, *self.surfaces.values()])

    @cached_property
    def bounds(self) -> Floats:
        """Returns its least and its greatest corner, (2, 3). For an empty node, both are its origin."""
        points = self.triangles.reshape(-1, 3) if len(self.triangles) else self.origin[None]
        return np.array([points.min(axis=0), points.max(axis=0)])

    def in_metres(self, axes: Axes) -> "Part":
        """Returns it in metres with +Y up, given that it is in those axes."""
        if axes == Axes():
            return self
        matrix = axes.matrix
        return replace(
            self,
            surfaces={material: moved(triangles, matrix[None]) for material, triangles in self.surfaces.items()},
            origin=axes.to_metres(self.origin),
            moves=matrix @ self.moves @ np.linalg.inv(matrix),
        )


class LevelFile(NamedTuple):
    """A level's file, and what some of the readers need to know."""

    path: Path
    notation: Units = Units()  # The profile's units, which are also those of a `.map`.
    godot: str | None = None  # The program, if the user named it.
    runs_scripts: bool = False  # A Godot level's own scripts may build it.
    unsaved_copy: Path | None = None  # A Godot scene as the editor has it now, to be read in the file's place.

    def data(self) -> bytes:
        data = read_bytes(self.path, where=str(self.path), most_bytes=LARGEST_FILE_BYTES)
        refuse_lfs_pointer(data, where=self.path, instead_of="the level")
        return data


class Contents(NamedTuple):
    parts: list[Part]  # Depth first, with each physics shape right after its node.
    axes: Axes = Axes()  # What the format says, or else what is usual in it.
    warnings: Sequence[str | Caution] = ()
    other_files: Sequence[Path] = ()  # Those that it was read from, beside its own.


def every_name(parts: Iterable[Part]) -> set[str]:
    """Returns the names of all the nodes and all the materials."""
    return {name for part in parts for name in (*part.aliases, *part.surfaces)}


def _check_count(path: Path, count: int, things: str, most: int) -> None:
    if count > most:
        what = f"it has {count:,} {things}, over the limit of {most:,}"
        raise refusal(path, what, "export the collision meshes alone, or one part of the level at a time")


def check_triangle_count(path: Path, count: int) -> None:
    _check_count(path, count, "triangles", MOST_TRIANGLES)


def check_node_count(path: Path, count: int) -> None:
    _check_count(path, count, "nodes", MOST_NODES)


def check_depth(path: Path, depth: int) -> None:
    if depth > DEEPEST_HIERARCHY:
        what = f"its nodes nest deeper than the limit of {DEEPEST_HIERARCHY}"
        raise refusal(path, what, "flatten the hierarchy, and export again")
