"""Walls. Each stands on the edge of a floor, with its outer face on the grid line and its thickness inside."""

from collections.abc import Iterator

from gymgen.geometry.blocks import Blocks
from gymgen.geometry.solids import Box
from gymgen.metrics.sizes import Sizes
from gymgen.motion.tiers import Obstacle
from gymgen.pieces import sockets
from gymgen.pieces.piece import Piece, Recipe, Socket, require


def wall(kit: Sizes, *, length: int, height: int) -> Piece:
    return Piece([Box((0, length), (0, height), (0, kit.wall_thickness))], sockets.ends(length))


def barrier(kit: Sizes, *, length: int, height: int) -> Piece:
    plain = wall(kit, length=length, height=height)
    return Piece(
        plain.solids, plain.sockets, obstacles=[Obstacle("ledge", kit.grid.metres(height))], material="impossible"
    )


def corner(kit: Sizes, *, length: int, height: int) -> Piece:
    thickness, y = kit.wall_thickness, (0, height)
    require(length > thickness, "a length greater than the wall's thickness")
    legs = Blocks.of(Box((0, length), y, (0, thickness)), Box((0, thickness), y, (thickness, length)))
    return Piece([legs], (Socket("left", (0, 0, length), "+z"), Socket("right", (length, 0, 0), "+x")))


def tee(kit: Sizes, *, height: int) -> Piece:
    thickness, half, y = kit.wall_thickness, kit.module // 2, (0, height)
    walls = Blocks.of(Box((0, kit.module), y, (0, thickness)), Box((half, half + thickness), y, (thickness, half)))
    return Piece([walls], (*sockets.ends(kit.module), Socket("stem", (half, 0, half), "+z")))


def end(kit: Sizes, *, height: int) -> Piece:
    thickness, length, y = kit.wall_thickness, kit.module // 4, (0, height)
    pier = min(2 * thickness, length - 1)
    stub = Blocks.of(Box((0, length - pier), y, (0, thickness)), Box((length - pier, length), y, (0, 2 * thickness)))
    return Piece([stub], sockets.ends(length)[:1])


def recipes(kit: Sizes) -> Iterator[Recipe]:
    height = {"height": kit.ceiling_height}
    for suffix, name, length in sockets.fractions(kit.module):
        yield Recipe(f"wall{suffix}", f"A {name} module of wall, floor to ceiling", wall, {"length": length, **height})
    yield Recipe("wall_corner", "A corner with half-module legs", corner, {"length": kit.module // 2, **height})
    yield Recipe("wall_tee", "A wall with a half-module stem", tee, height)
    yield Recipe("wall_end", "A quarter wall that ends in a pier", end, height)
    sizes = {"length": kit.module, "height": max(kit.ledge_impossible, kit.ceiling_height)}
    yield Recipe("wall_unclimbable", "A wall that no jump or ability gets over", barrier, sizes, is_barrier=True)
