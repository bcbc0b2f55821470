"""Walls with a doorway, a window or an arch in the middle."""

import itertools
import math
from collections.abc import Iterator
from functools import partial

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


def pierced(sizes: Sizes, *, length: int, top: int, width: int, sill: int, head: int, short_by: int = 0) -> Blocks:
    left, right = _jambs(length=length, width=width)
    z = (0, sizes.wall_thickness)
    require(head < top, "an opening whose top is below the ceiling")
    require(right <= length - short_by, "room for a wall's thickness beside the opening")
    boxes = [Box((0, left), (0, top), z)]
    if right < length - short_by:
        boxes.append(Box((right, length - short_by), (0, top), z))
    boxes.append(Box((left, right), (head, top), z))
    if sill:
        boxes.append(Box((left, right), (0, sill), z))
    return Blocks.of(*boxes)


def doorway(sizes: Sizes, *, top: int, length: int, width: int, height: int) -> Piece:
    wall = pierced(sizes, length=length, top=top, width=width, sill=0, head=height)
    return Piece([wall], _sockets(sizes, length), obstacles=_limits(sizes, width=width, height=height))


def butt_doorway(sizes: Sizes, *, top: int, length: int, width: int, height: int) -> Piece:
    wall = pierced(sizes, length=length, top=top, width=width, sill=0, head=height, short_by=sizes.wall_thickness)
    *_, outside = _sockets(sizes, length)
    return Piece([wall], (*sockets.butt_ends(length), outside), obstacles=_limits(sizes, width=width, height=height))


def window(sizes: Sizes, *, top: int, length: int, width: int, sill: int, height: int) -> Piece:
    wall = pierced(sizes, length=length, top=top, width=width, sill=sill, head=sill + height)
    return Piece([wall], sockets.ends(length))


def arch(sizes: Sizes, *, top: int, length: int, width: int, height: int, short_by: int = 0) -> Piece:
    """The curve starts above `height`, so that the whole of the stated opening is clear."""
    left, right = _jambs(length=length, width=width)
    require(height < sizes.ceiling_height, "an opening whose top is below the ceiling")
    rise = min(width / 2, (min(top, sizes.ceiling_height) - height) * 0.75)
    angles = [math.pi * i / ARCH_SEGMENTS for i in range(ARCH_SEGMENTS + 1)]
    curve = [(round(left + width * (1 - math.cos(a)) / 2, 6), round(height + rise * math.sin(a), 6)) for a in angles]
    jambs = ((0, left), (right, length - short_by))
    cells: list[Cell] = [[(x, 0), (far, 0), (far, top), (x, top)] for x, far in jambs if x < far]
    cells += ([a, b, (b[0], top), (a[0], top)] for a, b in itertools.pairwise(curve))
    wall = Prism.from_front(*cells, z=(0, sizes.wall_thickness))
    return Piece([wall], _sockets(sizes, length), obstacles=_limits(sizes, width=width, height=height))


def _family(sizes: Sizes, infix: str, *, top: int, note: str = "") -> Iterator[Recipe]:
    full = {"length": sizes.module}
    half = {"length": sizes.module // 2}
    door = {"width": sizes.door_width, "height": sizes.door_height}
    whole = partial(doorway, top=top)
    short = partial(butt_doorway, top=top)
    # Where a half module is too short for the door, it is the least that holds it.
    least = {"length": max(sizes.module // 2, sizes.grid.whole(sizes.door_width + 2))}
    yield Recipe(f"doorway{infix}", f"A wall with a single door{note}", whole, full | door)
    yield Recipe(f"doorway{infix}_half", f"A half wall with a single door{note}", whole, least | door)
    for suffix, name, span in (("", "full", full), ("_half", "half", half)):
        if sizes.door_width + 2 * sizes.wall_thickness <= span["length"]:
            summary = f"A {name} doorway that stops at another wall{note}"
            yield Recipe(f"doorway{infix}{suffix}_butt", summary, short, span | door)
    double = {"width": min(2 * sizes.door_width, max(sizes.door_width, sizes.module - 2 * sizes.wall_thickness))}
    yield Recipe(f"doorway{infix}_double", f"A wall with a double door{note}", whole, full | door | double)
    sill = min(sizes.railing_height, sizes.door_height // 2)
    pane = {"width": sizes.corridor_width, "sill": sill, "height": sizes.door_height - sill}
    yield Recipe(f"window{infix}", f"A wall with a window{note}", partial(window, top=top), full | pane)
    opening = full | door | {"width": sizes.corridor_width}
    yield Recipe(f"arch{infix}", f"A wall with an arch as wide as a corridor{note}", partial(arch, top=top), opening)


def recipes(sizes: Sizes) -> Iterator[Recipe]:
    yield from _family(sizes, "", top=sizes.ceiling_height)
    yield from _family(sizes, "_storey", top=sizes.storey, note=", a storey high")
