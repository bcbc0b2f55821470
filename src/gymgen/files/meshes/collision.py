"""Which meshes are colliders, and which drawn meshes they stand for."""

import re
from typing import NamedTuple

import numpy as np
import shapely

from gymgen.files.meshes.parts import Part

# Unreal's prefixes, Godot's suffixes, and the usual words.
_COLLIDER = re.compile(
    r"^u(?:cx|bx|sp|cp)_(?P<unreal>.*)"
    r"|^(?P<other>.*?)(?:^|[-_$ .])(?:(?:conv)?colonly|collisions?|colliders?)[-_ .\d]*$"
)
COVERED_SHARE = 0.6  # Of a drawn mesh's box, which colliders' boxes must hold to stand for it.
LOOSENESS = 0.1  # Of the drawn mesh's least width: how far art may stand out from its collider.
_SHARES = np.array([(x, y, z) for x in (0.1, 0.5, 0.9) for y in (0.1, 0.5, 0.9) for z in (0.1, 0.5, 0.9)])


class Collision(NamedTuple):
    colliders: list[Part]
    replaced: list[Part]  # Drawn meshes that a collider names, or is the child of.
    covered: list[Part]  # Those that lie where colliders do, which name nothing.
    drawn: list[Part]  # The rest, which collide as they are drawn.


def _owners(part: Part, every_name: set[str]) -> set[str] | None:
    """The names of what a collider may stand for. None if it is no collider."""
    names = [name.lower() for name in part.names]
    if part.is_shape:
        return set()
    match = next(filter(None, map(_COLLIDER.search, reversed(names))), None)
    if not match:
        return None
    owner = match["unreal"] or match["other"] or ""
    if match["unreal"] and owner not in every_name:  # Unreal numbers the hulls of one mesh.
        owner = re.sub(r"_\d+$", "", owner)
    return {owner, names[-1]} - {""}


def _covered(drawn: list[Part], colliders: list[Part]) -> list[Part]:
    if not (drawn and colliders):
        return []
    boxes = np.array([each.bounds for each in colliders])
    tree = shapely.STRtree(shapely.box(*boxes[:, :, ::2].reshape(-1, 4).T))
    covered = []
    for part in drawn:
        low, high = part.bounds
        near = boxes[tree.query(shapely.box(low[0], low[2], high[0], high[2]))]
        points = (low + _SHARES * (high - low))[:, None]
        slack = LOOSENESS * np.median(high - low) + 1e-6
        is_held = ((points >= near[:, 0] - slack) & (points <= near[:, 1] + slack)).all(axis=2).any(axis=1)
        if is_held.mean() >= COVERED_SHARE:
            covered.append(part)
    return covered


def collision_of(parts: list[Part]) -> Collision:
    every_name = {part.name.lower() for part in parts}
    owners = {part: names for part in parts if (names := _owners(part, every_name)) is not None}
    drawn = [part for part in parts if part not in owners]
    drawn_names = {part.name.lower() for part in drawn}
    drawn_paths = {part.names for part in drawn}

    named = set[str]()
    paths = set[tuple[str, ...]]()
    unmatched = []
    for collider, names in owners.items():
        parent = collider.names[:-1]
        if names & drawn_names:
            named |= names
        elif not collider.is_shape and parent and parent in drawn_paths:
            paths.add(parent)
        else:
            unmatched.append(collider)
    is_replaced = {part: part.name.lower() in named or part.names in paths for part in drawn}
    rest = [part for part in drawn if not is_replaced[part]]
    covered = dict.fromkeys(_covered(rest, unmatched))
    return Collision(
        colliders=list(owners),
        replaced=[part for part in drawn if is_replaced[part]],
        covered=list(covered),
        drawn=[part for part in rest if part not in covered],
    )
