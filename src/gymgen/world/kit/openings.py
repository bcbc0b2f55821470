"""Walls with a doorway, a window or an arch in the middle."""

import itertools
import math
from collections.abc import Iterator

from gymgen.character.metrics.sizes import Sizes
from gymgen.character.motion.tiers import Obstacle
from gymgen.world.geometry.blocks import Blocks
from gymgen.world.geometry.solids import Box, Cell, Prism
from gymgen.world.kit import sockets
from gymgen.world.kit.piece import Piece, Recipe, Socket, require

ARCH_SEGMENTS = 12


def _jambs(*, length: int, width: int) -> tuple[int, int]:
    require(width + 2 <= length, "a length greater than the opening's width")
    left = (length - width) // 2
    return left, left + width


def _sockets(sizes: Sizes, length: int) -> tuple[Socket, ...]:
    return *sockets.ends(length), Socket("outside", (sizes.grid.middle(length), 0, 0), "-z")


def _limits(sizes: Sizes, *, width: int, height: int) -> list[Obstacle]:
    return [Obstacle("door", sizes.grid.metres(width)), Obstacle("ceiling", sizes.grid.metres(height))]


def _pierced(sizes: Sizes, *, length: int, width: int, sill: int, head: int) -> Blocks:
    left, right = _jambs(length=length, width=width)
    top, z = sizes.ceiling_height, (0, sizes.wall_thickness)
    require(head < top, "an opening whose top is below the ceiling")
    under = [Box((left, right), (0, sill), z)] if sill else []
    return Blocks.of(
        Box((0, left), (0, top), z), Box((right, length), (0, top), z), Box((left, right), (head, top), z), *under
    )


def doorway(sizes: Sizes, *, length: int, width: int, height: int) -> Piece:
    wall = _pierced(sizes, length=length, width=width, sill=0, head=height)
    return Piece([wall], _sockets(sizes, length), obstacles=_limits(sizes, width=width, height=height))


def window(sizes: Sizes, *, length: int, width: int, sill: int, height: int) -> Piece:
    return Piece([_pierced(sizes, length=length, width=width, sill=sill, head=sill + height)], sockets.ends(length))


def arch(sizes: Sizes, *, length: int, width: int, height: int) -> Piece:
    """The curve starts above `height`, so that the whole of the stated opening is clear."""
    left, right = _jambs(length=length, width=width)
    top = sizes.ceiling_height
    require(height < top, "an opening whose top is below the ceiling")
    rise = min(width / 2, (top - height) * 0.75)
    angles = [math.pi * i / ARCH_SEGMENTS for i in range(ARCH_SEGMENTS + 1)]
    curve = [(round(left + width * (1 - math.cos(a)) / 2, 6), round(height + rise * math.sin(a), 6)) for a in angles]
    cells: list[Cell] = [[(x, 0), (far, 0), (far, top), (x, top)] for x, far in ((0, left), (right, length))]
    cells += ([a, b, (b[0], top), (a[0], top)] for a, b in itertools.pairwise(curve))
    wall = Prism.from_front(*cells, z=(0, sizes.wall_thickness))
    return Piece([wall], _sockets(sizes, length), obstacles=_limits(sizes, width=width, height=height))


def recipes(sizes: Sizes) -> Iterator[Recipe]:
    full, door = {"length": sizes.module}, {"width": sizes.door_width, "height": sizes.door_height}
    yield Recipe("doorway", "A wall with a single door", doorway, full | door)
    half = max(sizes.module // 2, sizes.grid.whole(sizes.door_width + 2))
    yield Recipe("doorway_half", "A half wall with a single door", doorway, {"length": half} | door)
    yield Recipe("doorway_double", "A wall with a double door", doorway, full | door | {"width": 2 * sizes.door_width})
    sill = min(sizes.railing_height, sizes.door_height // 2)
    pane = {"width": sizes.corridor_width, "sill": sill, "height": sizes.door_height - sill}
    yield Recipe("window", "A wall with a window", window, full | pane)
    yield Recipe(
        "arch", "A wall with an arch as wide as a corridor", arch, full | door | {"width": sizes.corridor_width}
    )
