"""Walls and floors that cut a room's corner, straight or round.

Each takes the place of the module at the corner with the least x and z, and meets the square pieces at its edges.
"""

import itertools
import math
from collections.abc import Iterator
from functools import partial

from gymgen.character.metrics.sizes import Sizes
from gymgen.world.geometry.solids import Point2, Prism
from gymgen.world.kit import sockets
from gymgen.world.kit.piece import Piece, Recipe, require

CURVE_SEGMENTS = 8  # In a quarter turn. With fewer, a camera that slides along the wall jolts at each.


def _line_across(length: int, *, inset: int, segments: int) -> list[Point2]:
    """Returns the x and z of points on a quarter circle about the far corner. One segment is the diagonal."""
    radius = length - inset
    angles = (math.pi / 2 * each / segments for each in range(segments + 1))
    return [(round(length - radius * math.cos(a), 6), round(length - radius * math.sin(a), 6)) for a in angles]


def wall(sizes: Sizes, *, length: int, height: int, segments: int) -> Piece:
    """Both ends are cut square to the grid, so that a straight wall meets them with no gap."""
    require(length > sizes.wall_thickness, "a length greater than the wall's thickness")
    outer = _line_across(length, inset=0, segments=segments)
    inner = _line_across(length, inset=sizes.wall_thickness, segments=segments)
    spokes = zip(outer, inner, strict=True)
    cells = [(*one, *reversed(following)) for one, following in itertools.pairwise(spokes)]
    return Piece([Prism.from_above(*cells, y=(0, height))], sockets.corner_ends(length))


def floor(sizes: Sizes, *, length: int, segments: int) -> Piece:
    outline = [*_line_across(length, inset=0, segments=segments), (length, length)]
    _, front, _, right = sockets.around(sizes.grid, width=length, length=length)
    return Piece([Prism.from_above(outline, y=(-sizes.slab, 0))], (front, right), material="floor")


def recipes(sizes: Sizes) -> Iterator[Recipe]:
    across = {"length": sizes.module}
    high = across | {"height": sizes.ceiling_height}
    for name, segments, how in (("diagonal", 1, "straight"), ("curved", CURVE_SEGMENTS, "in a quarter circle")):
        summary = f"A wall that cuts a module's corner {how}"
        yield Recipe(f"wall_{name}", summary, partial(wall, segments=segments), high)
        yield Recipe(f"floor_{name}", f"The floor inside `wall_{name}`", partial(floor, segments=segments), across)
