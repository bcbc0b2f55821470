"""Takes a level's solid meshes, and sorts them into colliders, the art that those stand for, and the rest.

A collider is a physics shape, or a mesh that is named as one. It stands for the drawn mesh that it names, or else for
its parent. Colliders that do neither stand for the drawn meshes that lie where they do, judged by bounding boxes.
"""

import itertools
import re
from typing import NamedTuple

import numpy as np
import shapely

from gymgen.files.meshes.parts import Part

# Unreal's prefixes, Godot's suffixes, and the usual words. Either group is the name of the mesh that it stands for.
_COLLIDER = re.compile(
    r"^u(?:cx|bx|sp|cp)_(?P<unreal>.*)"
    r"|^(?P<other>.*?)(?:^|[-_$ .])(?:(?:conv)?colonly|collisions?|colliders?)[-_ .\d]*$"
)
_COLLIDES_AS_DRAWN = re.compile(r"[-_$](?:conv)?col[-_ .\d]*$")  # Godot's suffixes for that.
# The share of a drawn mesh's box that colliders' boxes must hold, to stand for it. With less, a floor is lost to the
# collider of what stands on it; with more, art collides as well as its own collider.
COVERED_SHARE = 0.6
# How far art may stand out from its collider, as a share of the middle one of its three sizes. With more, a
# neighbour is lost; with less, trim collides.
LOOSENESS = 0.1
FLOAT_SLACK = 1e-6  # In the file's unit. Without it, a mesh with no width could lie in no box.
# (27, 3): the points at which a box is tested, as shares of its size.
_SAMPLES = np.array(list(itertools.product((0.1, 0.5, 0.9), repeat=3)))


class Collision(NamedTuple):
    colliders: list[Part]  # Physics shapes, and meshes that are named as colliders.
    replaced: list[Part]  # Drawn meshes that a collider names, or is the child of.
    covered: list[Part]  # Drawn meshes that lie where colliders of no particular mesh do.
    drawn: list[Part]  # The other drawn meshes, which collide as they are drawn.

    @property
    def covered_by_guess(self) -> list[Part]:
        """The covered meshes that have no physics shape of their own, on their node or on one beside it."""
        holders = {path for part in self.colliders if part.is_shape for path in _paths_to(part)}
        return [part for part in self.covered if not {part.names, part.names[:-1]} & holders]

    @property
    def without_colliders(self) -> list[Part]:
        """The meshes that collide as they are drawn, though their names do not say so and others have colliders."""
        if not self.colliders:
            return []
        return [part for part in self.drawn if not _COLLIDES_AS_DRAWN.search(part.name.lower())]


def _paths_to(part: Part) -> list[tuple[str, ...]]:
    """Returns the names down to a part, to its parent and to its grandparent, as far as it has those."""
    return [path for path in (part.names, part.names[:-1], part.names[:-2]) if path]


def names_a_collider(name: str) -> bool:
    return bool(_COLLIDER.search(name.lower()))


def _collider_name(part: Part) -> re.Match[str] | None:
    """Returns the match of the nearest name that marks a collider: the part's own, or that of a node above it."""
    matches = (_COLLIDER.search(name.lower()) for name in reversed(part.names))
    return next(filter(None, matches), None)


def names_of_art(collider: Part) -> list[str]:
    """Returns the names, in lower case, of the drawn meshes that a collider may be named after, likeliest first."""
    match = _collider_name(collider)
    name = (match["unreal"] or match["other"]) if match else ""
    if not (match and name):
        return []
    # Unreal numbers the hulls of one mesh, and so does gymgen's Godot pack.
    return [name, re.sub(r"_\d+$" if match["unreal"] else r"_hull_\d+$", "", name)]


def _owner_names(collider: Part, every_name: set[str]) -> set[str]:
    """Returns the names, in lower case, of the drawn meshes that a collider may stand for."""
    if collider.is_shape or not _collider_name(collider):
        return set()
    owner = next((name for name in names_of_art(collider) if name in every_name), "")
    own_name = collider.names[-1].lower()  # In a group of colliders, each may be named as its art is.
    return {owner, own_name} - {""}


def _covered(drawn: list[Part], colliders: list[Part]) -> list[Part]:
    """Returns the drawn meshes whose boxes lie mostly within the colliders' boxes."""
    if not (drawn and colliders):
        return []
    lows = np.array([collider.bounds[0] for collider in colliders])
    highs = np.array([collider.bounds[1] for collider in colliders])
    footprints = shapely.STRtree(shapely.box(lows[:, 0], lows[:, 2], highs[:, 0], highs[:, 2]))
    covered = []
    for part in drawn:
        low, high = part.bounds
        near = footprints.query(shapely.box(low[0], low[2], high[0], high[2]))
        slack = LOOSENESS * np.median(high - low) + FLOAT_SLACK
        points = (low + _SAMPLES * (high - low))[:, None]
        is_in_box = ((points >= lows[near] - slack) & (points <= highs[near] + slack)).all(axis=2)  # Points by boxes.
        if is_in_box.any(axis=1).mean() >= COVERED_SHARE:
            covered.append(part)
    return covered


def collision_of(parts: list[Part]) -> Collision:
    colliders = []
    drawn = []
    for part in parts:
        if part.is_shape or _collider_name(part):
            colliders.append(part)
        else:
            drawn.append(part)
    every_name = {part.name.lower() for part in parts}
    drawn_names = {part.name.lower() for part in drawn}
    drawn_paths = {part.names for part in drawn}

    replaced_names = set[str]()
    replaced_paths = set[tuple[str, ...]]()
    ownerless = []
    for collider in colliders:
        owner_names = _owner_names(collider, every_name)
        parent_path = collider.names[:-1]
        if owner_names & drawn_names:
            replaced_names |= owner_names
        elif not collider.is_shape and parent_path and parent_path in drawn_paths:
            replaced_paths.add(parent_path)
        else:
            ownerless.append(collider)

    replaced = [part for part in drawn if part.name.lower() in replaced_names or part.names in replaced_paths]
    rest = _without(drawn, replaced)
    covered = _covered(rest, ownerless)
    return Collision(colliders, replaced, covered, drawn=_without(rest, covered))


def _without(parts: list[Part], unwanted: list[Part]) -> list[Part]:
    dropped = set(unwanted)
    return [part for part in parts if part not in dropped]
