"""Walls. Each stands on the edge of a floor, with its outer face on the grid line and its thickness inside."""

from collections.abc import Iterator

from gymgen.character.metrics.sizes import Sizes
from gymgen.character.motion.tiers import Obstacle
from gymgen.world.geometry.blocks import Blocks
from gymgen.world.geometry.solids import Box
from gymgen.world.kit import sockets
from gymgen.world.kit.piece import Piece, Recipe, Socket, require


def wall(sizes: Sizes, *, length: int, height: int) -> Piece:
    return Piece([Box((0, length), (0, height), (0, sizes.wall_thickness))], sockets.ends(length))


def barrier(sizes: Sizes, *, length: int, height: int) -> Piece:
    plain = wall(sizes, length=length, height=height)
    return Piece(
        plain.solids, plain.sockets, obstacles=[Obstacle("ledge", sizes.grid.metres(height))], material="impossible"
    )


def corner(sizes: Sizes, *, length: int, height: int) -> Piece:
    thickness, y = sizes.wall_thickness, (0, height)
    require(length > thickness, "a length greater than the wall's thickness")
    legs = Blocks.of(Box((0, length), y, (0, thickness)), Box((0, thickness), y, (thickness, length)))
    return Piece([legs], (Socket("left", (0, 0, length), "+z"), Socket("right", (length, 0, 0), "+x")))


def tee(sizes: Sizes, *, height: int) -> Piece:
    thickness, half, y = sizes.wall_thickness, sizes.module // 2, (0, height)
    walls = Blocks.of(Box((0, sizes.module), y, (0, thickness)), Box((half, half + thickness), y, (thickness, half)))
    return Piece([walls], (*sockets.ends(sizes.module), Socket("stem", (half, 0, half), "+z")))


def end(sizes: Sizes, *, height: int) -> Piece:
    thickness, length, y = sizes.wall_thickness, sizes.module // 4, (0, height)
    pier = min(2 * thickness, length - 1)
    stub = Blocks.of(Box((0, length - pier), y, (0, thickness)), Box((length - pier, length), y, (0, 2 * thickness)))
    return Piece([stub], sockets.ends(length)[:1])


def recipes(sizes: Sizes) -> Iterator[Recipe]:
    height = {"height": sizes.ceiling_height}
    for suffix, name, length in sockets.fractions(sizes.module):
        yield Recipe(f"wall{suffix}", f"A {name} module of wall, floor to ceiling", wall, {"length": length, **height})
    yield Recipe("wall_corner", "A corner with half-module legs", corner, {"length": sizes.module // 2, **height})
    yield Recipe("wall_tee", "A wall with a half-module stem", tee, height)
    yield Recipe("wall_end", "A quarter wall that ends in a pier", end, height)
    usual = {"length": sizes.module, "height": max(sizes.ledge_impossible, sizes.ceiling_height)}
    yield Recipe("wall_unclimbable", "A wall that no jump or ability gets over", barrier, usual, is_barrier=True)
