"""Walls. Each stands on the edge of a floor, with its outer face on the grid line and its thickness inside.

A wall always starts at its pivot. Where another wall already fills the square at its far end, its `_butt` twin stops
one thickness short, so that walls meet at any corner or tee with no overlap.
"""

from collections.abc import Iterator
from functools import partial

from gymgen.character.metrics.sizes import Sizes
from gymgen.character.motion.tiers import Obstacle
from gymgen.world.geometry.blocks import Blocks
from gymgen.world.geometry.solids import Box
from gymgen.world.kit import sockets
from gymgen.world.kit.piece import Piece, Recipe, Socket, require


def wall(sizes: Sizes, *, length: int, height: int) -> Piece:
    return Piece([Box((0, length), (0, height), (0, sizes.wall_thickness))], sockets.ends(length))


def butt(sizes: Sizes, *, length: int, height: int) -> Piece:
    """`length` is that of the wall that it stands in for."""
    thickness = sizes.wall_thickness
    require(length > thickness, "a length greater than the wall's thickness")
    return Piece([Box((0, length - thickness), (0, height), (0, thickness))], sockets.butt_ends(length))


def post(sizes: Sizes, *, height: int) -> Piece:
    square = (0, sizes.wall_thickness)
    return Piece([Box(square, (0, height), square)])


def barrier(sizes: Sizes, *, length: int, height: int) -> Piece:
    plain = wall(sizes, length=length, height=height)
    limit = Obstacle("ledge", sizes.grid.metres(height))
    return Piece(plain.solids, plain.sockets, obstacles=[limit], material="impossible")


def corner(sizes: Sizes, *, length: int, height: int) -> Piece:
    thickness = sizes.wall_thickness
    y = (0, height)
    require(length > thickness, "a length greater than the wall's thickness")
    legs = Blocks.of(Box((0, length), y, (0, thickness)), Box((0, thickness), y, (thickness, length)))
    return Piece([legs], sockets.corner_ends(length))


def tee(sizes: Sizes, *, height: int, is_mirrored: bool = False) -> Piece:
    thickness = sizes.wall_thickness
    half = sizes.module // 2
    y = (0, height)
    stem = (half - thickness, half) if is_mirrored else (half, half + thickness)
    walls = Blocks.of(Box((0, sizes.module), y, (0, thickness)), Box(stem, y, (thickness, half)))
    return Piece([walls], (*sockets.ends(sizes.module), Socket("stem", (half, 0, half), "+z")))


def end(sizes: Sizes, *, height: int) -> Piece:
    thickness = sizes.wall_thickness
    length = sizes.module // 4
    y = (0, height)
    pier = min(2 * thickness, length - 1)
    stub = Blocks.of(Box((0, length - pier), y, (0, thickness)), Box((length - pier, length), y, (0, 2 * thickness)))
    left, _ = sockets.ends(length)
    return Piece([stub], [left])


def _family(sizes: Sizes, id: str, *, height: int, reach: str, note: str = "") -> Iterator[Recipe]:
    high = {"height": height}
    full = high | {"length": sizes.module}
    half = high | {"length": sizes.module // 2}
    for suffix, name, length in sockets.fractions(sizes.module):
        yield Recipe(f"{id}{suffix}", f"A {name} module of wall, {reach}", wall, {"length": length, **high})
    yield Recipe(f"{id}_butt", f"A full wall that stops at another{note}", butt, full)
    yield Recipe(f"{id}_half_butt", f"A half wall that stops at another{note}", butt, half)
    yield Recipe(f"{id}_post", f"Fills a corner that two walls only touch{note}", post, high)
    yield Recipe(f"{id}_corner", f"A corner with half-module legs{note}", corner, {"length": sizes.module // 2, **high})
    yield Recipe(f"{id}_tee", f"A wall with a half-module stem{note}", tee, high)
    yield Recipe(
        f"{id}_tee_facing", f"The tee whose stem lines up with a facing one{note}", partial(tee, is_mirrored=True), high
    )
    yield Recipe(f"{id}_end", f"A quarter wall that ends in a pier{note}", end, high)


def recipes(sizes: Sizes) -> Iterator[Recipe]:
    yield from _family(sizes, "wall", height=sizes.ceiling_height, reach="floor to ceiling")
    if sizes.ledge_impossible:
        usual = {"length": sizes.module, "height": max(sizes.ledge_impossible, sizes.ceiling_height)}
        yield Recipe("wall_unclimbable", "A wall that no jump or ability gets over", barrier, usual, is_barrier=True)
    yield from _family(sizes, "wall_storey", height=sizes.storey, reach="a storey high", note=", a storey high")
