"""Takes a level's parts, and gives the meshes that a character collides with, its markers, and what was left out.

Those that the user's patterns match are dropped, and those that the file calls not solid are set aside.
`collision.py` sorts the rest, `markers.py` finds the named places, and `deadly.py` what kills.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from gymgen.core.errors import Option, quoted, refusal
from gymgen.files.meshes.collision import Collision, collision_of
from gymgen.files.meshes.deadly import Deadly, deadly_among
from gymgen.files.meshes.markers import Markers, markers_of
from gymgen.files.meshes.nodes import FileNode, glob_test, nodes_of
from gymgen.files.meshes.parts import FARTHEST, LevelFile, Part, PartMotion, every_name
from gymgen.files.meshes.readers.table import contents_of
from gymgen.files.meshes.shells import with_backs
from gymgen.world.geometry.mesh import Floats

# How the names of meshes that nothing collides with end: Godot's suffix, the usual words, and gymgen's own lettering.
_NOT_SOLID = re.compile(r"(?:^|[-_$ .])(?:noimp|nocol|no_?collision|non_?solid|triggers?|labels)[-_ .\d]*$")


@dataclass(frozen=True)
class LevelMesh:
    """A level's parts, sorted by what they are for."""

    collision: Collision
    nodes: list[FileNode]
    deadly: Deadly
    not_solid: list[Part]  # Meshes that the file itself, by a name or by its data, says that nothing collides with.
    in_motion: list[Part]  # Those that move, or that move the player.
    starts: list[Part]  # Those at which the file itself puts the player.
    ignored: dict[str, list[str]]  # For each of the user's patterns, the nodes and materials that it left out.

    @cached_property
    def markers(self) -> Markers:
        return markers_of(self.nodes)

    @cached_property
    def solids(self) -> dict[Part, Floats]:
        """Returns the (n, 3, 3) triangles of each part that collides, with both sides where they may be flipped."""
        parts = [*self.collision.colliders, *self.collision.drawn]
        return dict(zip(parts, with_backs([part.triangles for part in parts]), strict=True))

    @cached_property
    def backs(self) -> dict[Part, int]:
        """Returns how many of the last triangles of each solid are backs that were added."""
        return {part: len(triangles) - len(part.triangles) for part, triangles in self.solids.items()}

    @property
    def triangles(self) -> Floats:
        """Returns all the triangles that collide."""
        return np.concatenate(list(self.solids.values()))


def _ignoring(parts: list[Part], pattern: str) -> tuple[list[Part], list[str]]:
    """Returns the parts without the nodes and the materials that match a pattern, and the names that matched."""
    is_ignored = glob_test(pattern, every_name(parts))
    kept = []
    matched = []
    for part in parts:
        if nodes := [name for name in part.aliases if is_ignored(name.lower())]:
            matched.append(nodes[0])
        elif materials := [name for name in part.surfaces if is_ignored(name.lower())]:
            matched += materials
            surfaces = {name: triangles for name, triangles in part.surfaces.items() if name not in materials}
            # If no triangle is left, the node still marks the place where they were.
            kept.append(replace(part, surfaces=surfaces, origin=part.bounds.mean(axis=0)))
        else:
            kept.append(part)
    return kept, list(dict.fromkeys(matched))


def _is_solid(part: Part) -> bool:
    """A physics shape collides in the game whatever it is called, so only a drawn mesh is judged by its names."""
    return part.is_solid and (part.is_shape or not any(_NOT_SOLID.search(name.lower()) for name in part.names))


def level_of(path: Path, parts: list[Part], ignore: Sequence[str] = (), deadly: Sequence[str] = ()) -> LevelMesh:
    """Sorts the parts that were read from `path`, which are in metres, and refuses a level that has nothing solid.

    `ignore` and `deadly` have patterns, with * and ?, for names of nodes and materials.
    """
    ignored = {}
    for pattern in ignore:
        parts, ignored[pattern] = _ignoring(parts, pattern)
    if not all((np.abs(part.bounds) < FARTHEST).all() for part in parts):
        what = "it has a vertex that is not a number, or is absurdly far away"
        raise refusal(path, what, "delete it, and export again")
    if runaway := next((part for part in parts if not (np.abs(part.moves) < FARTHEST).all()), None):
        raise refusal(path, f"{quoted(runaway.name)} moves absurdly far", "correct its path, and save the level again")

    meshes = [part for part in parts if len(part.triangles)]
    solid = [part for part in meshes if _is_solid(part)]
    not_solid = [part for part in meshes if not _is_solid(part)]
    if not solid and any(ignored.values()):
        raise refusal(Option("ignore"), f"it leaves nothing solid in {path}", "use a narrower pattern")
    if not solid:
        raise refusal(path, "it holds no solid triangles", "check that the level's meshes were part of the export")
    return LevelMesh(
        collision=collision_of(solid),
        nodes=nodes_of(parts),
        deadly=deadly_among(parts, deadly),
        not_solid=not_solid,
        in_motion=[part for part in meshes if part.motion is not PartMotion.NONE],
        starts=[part for part in parts if part.is_start],
        ignored=ignored,
    )


def read_level(path: Path, ignore: Sequence[str] = (), deadly: Sequence[str] = ()) -> LevelMesh:
    """Reads a level's file, in its format's own unit and axes."""
    contents = contents_of(LevelFile(path))
    return level_of(path, [part.in_metres(contents.axes) for part in contents.parts], ignore, deadly)
