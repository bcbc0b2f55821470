"""Walls with a doorway, a window or an arch in the middle."""

import itertools
import math
from collections.abc import Iterator

from gymgen.geometry.blocks import Blocks
from gymgen.geometry.solids import Box, Cell, Prism
from gymgen.metrics.sizes import Sizes
from gymgen.motion.tiers import Obstacle
from gymgen.pieces import sockets
from gymgen.pieces.piece import Piece, Recipe, Socket, require

ARCH_SEGMENTS = 12


def _jambs(*, length: int, width: int) -> tuple[int, int]:
    require(width + 2 <= length, "a length greater than the opening's width")
    left = (length - width) // 2
    return left, left + width


def _sockets(kit: Sizes, length: int) -> tuple[Socket, ...]:
    return *sockets.ends(length), Socket("outside", (kit.grid.middle(length), 0, 0), "-z")


def _limits(kit: Sizes, *, width: int, height: int) -> list[Obstacle]:
    return [Obstacle("door", kit.grid.metres(width)), Obstacle("ceiling", kit.grid.metres(height))]


def _pierced(kit: Sizes, *, length: int, width: int, sill: int, head: int) -> Blocks:
    left, right = _jambs(length=length, width=width)
    top, z = kit.ceiling_height, (0, kit.wall_thickness)
    require(head < top, "an opening whose top is below the ceiling")
    under = [Box((left, right), (0, sill), z)] if sill else []
    return Blocks.of(
        Box((0, left), (0, top), z), Box((right, length), (0, top), z), Box((left, right), (head, top), z), *under
    )


def doorway(kit: Sizes, *, length: int, width: int, height: int) -> Piece:
    wall = _pierced(kit, length=length, width=width, sill=0, head=height)
    return Piece([wall], _sockets(kit, length), obstacles=_limits(kit, width=width, height=height))


def window(kit: Sizes, *, length: int, width: int, sill: int, height: int) -> Piece:
    return Piece([_pierced(kit, length=length, width=width, sill=sill, head=sill + height)], sockets.ends(length))


def arch(kit: Sizes, *, length: int, width: int, height: int) -> Piece:
    """The curve starts above `height`, so that the whole of the stated opening is clear."""
    left, right = _jambs(length=length, width=width)
    top = kit.ceiling_height
    require(height < top, "an opening whose top is below the ceiling")
    rise = min(width / 2, (top - height) * 0.75)
    angles = [math.pi * i / ARCH_SEGMENTS for i in range(ARCH_SEGMENTS + 1)]
    curve = [(round(left + width * (1 - math.cos(a)) / 2, 6), round(height + rise * math.sin(a), 6)) for a in angles]
    cells: list[Cell] = [[(x, 0), (far, 0), (far, top), (x, top)] for x, far in ((0, left), (right, length))]
    cells += ([a, b, (b[0], top), (a[0], top)] for a, b in itertools.pairwise(curve))
    wall = Prism.from_front(*cells, z=(0, kit.wall_thickness))
    return Piece([wall], _sockets(kit, length), obstacles=_limits(kit, width=width, height=height))


def recipes(kit: Sizes) -> Iterator[Recipe]:
    full, door = {"length": kit.module}, {"width": kit.door_width, "height": kit.door_height}
    yield Recipe("doorway", "A wall with a single door", doorway, full | door)
    half = max(kit.module // 2, kit.grid.whole(kit.door_width + 2))
    yield Recipe("doorway_half", "A half wall with a single door", doorway, {"length": half} | door)
    yield Recipe("doorway_double", "A wall with a double door", doorway, full | door | {"width": 2 * kit.door_width})
    sill = min(kit.railing_height, kit.door_height // 2)
    pane = {"width": kit.corridor_width, "sill": sill, "height": kit.door_height - sill}
    yield Recipe("window", "A wall with a window", window, full | pane)
    yield Recipe("arch", "A wall with an arch as wide as a corridor", arch, full | door | {"width": kit.corridor_width})
