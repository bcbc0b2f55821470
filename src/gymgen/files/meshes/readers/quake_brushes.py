"""Takes the planes of a brush, and gives its triangles.

A corner is where three planes meet, if that is behind all the others. The corners on each plane are then put in order
round its middle. scipy's intersection of half-spaces needs a point inside, and finding one takes ten times as long.
"""

import itertools
from collections import defaultdict
from functools import cache

import numpy as np

from gymgen.files.meshes.parts import Surfaces
from gymgen.files.meshes.readers.quake_text import Brush
from gymgen.world.geometry.mesh import Floats, Ints

# In the map's units: how far off a plane a point may be, and be on it. With less, float error loses the tip of a cone.
# With more, a thin brush loses a side.
ON_PLANE = 1e-4
CORNER_DECIMALS = 3  # Corners that agree to this many are one, so that the faces of a brush share them exactly.
FEWEST_SIDES = 4  # Of a solid.
LEAST_SPREAD = 1e-9  # Three planes whose normals span a smaller volume do not meet at one point.


@cache
def _threes(count: int) -> Ints:
    return np.array(list(itertools.combinations(range(count), 3)), np.int64).reshape(-1, 3)


def _planes(brush: Brush) -> tuple[Floats, Floats]:
    """Returns the outward normal of each side, and its distance from the origin. A side with no area has zeros."""
    first, second, third = np.reshape(brush.sides, (-1, 3, 3)).transpose(1, 0, 2)
    normals = np.cross(first - second, third - second)
    normals = np.nan_to_num(normals / np.linalg.norm(normals, axis=1, keepdims=True))
    return normals, (normals * second).sum(axis=1)


def _corners(normals: Floats, distances: Floats) -> Floats:
    threes = _threes(len(normals))
    threes = threes[np.abs(np.linalg.det(normals[threes])) > LEAST_SPREAD]
    points = np.linalg.solve(normals[threes], distances[threes][..., None])[..., 0]
    return np.asarray(points[(points @ normals.T <= distances + ON_PLANE).all(axis=1)])


def surfaces_of(brush: Brush) -> Surfaces:
    """Returns a brush's triangles by texture. One whose planes enclose nothing has none, as in a compiler."""
    normals, distances = _planes(brush)
    exact = _corners(normals, distances)
    corners, first_of_each = np.unique(exact.round(CORNER_DECIMALS) + 0.0, axis=0, return_index=True)
    is_on_side = np.abs(normals @ exact[first_of_each].T - distances[:, None]) <= 2 * ON_PLANE  # Sides by corners.

    # Each corner's angle round the middle of each side, measured from that side's first corner.
    counts = is_on_side.sum(axis=1)
    offsets = corners - (is_on_side @ corners / np.maximum(counts, 1)[:, None])[:, None]
    towards_first = offsets[np.arange(len(normals)), is_on_side.argmax(axis=1)] if len(corners) else normals
    sideways = np.cross(normals, towards_first)
    angles = np.arctan2((offsets * sideways[:, None]).sum(axis=2), (offsets * towards_first[:, None]).sum(axis=2))
    in_order = np.argsort(np.where(is_on_side, angles, np.inf), axis=1).tolist()

    fans: dict[str, list[tuple[int, ...]]] = defaultdict(list)
    seen = set()  # An editor may write one plane twice.
    for texture, order, count, normal in zip(brush.textures, in_order, counts.tolist(), normals, strict=True):
        outline = tuple(order[:count])
        if normal.any() and frozenset(outline) not in seen:
            seen.add(frozenset(outline))
            fans[texture] += [(outline[0], *pair) for pair in itertools.pairwise(outline[1:])]
    if sum(len(outline) >= 3 for outline in seen) < FEWEST_SIDES:
        return {}
    return {texture: corners[np.array(fan)] for texture, fan in fans.items() if fan}
