"""Pillars, beams, cover, the cube and the cylinder."""

import math
from collections.abc import Iterator

from gymgen.character.metrics.sizes import Sizes
from gymgen.world.geometry.solids import Box, Prism
from gymgen.world.kit import sockets
from gymgen.world.kit.piece import Piece, Recipe

ROUND_SIDES = 16


def pillar(sizes: Sizes, *, width: int, height: int) -> Piece:
    return Piece([Box((0, width), (0, height), (0, width))], sockets.around(sizes.grid, width=width, length=width))


def round_pillar(sizes: Sizes, *, width: int, height: int) -> Piece:
    angles = (math.tau * side / ROUND_SIDES for side in range(ROUND_SIDES))
    ring = [(round(width * (1 + math.cos(a)) / 2, 6), round(width * (1 + math.sin(a)) / 2, 6)) for a in angles]
    return Piece([Prism.from_above(ring, y=(0, height))], sockets.around(sizes.grid, width=width, length=width))


def beam(sizes: Sizes, *, width: int, length: int) -> Piece:
    return Piece(
        [Box((0, width), (-sizes.slab, 0), (0, length))], sockets.through(sizes.grid, width=width, length=length)
    )


def cover(sizes: Sizes, *, length: int, height: int, depth: int) -> Piece:
    return Piece([Box((0, length), (0, height), (0, depth))], sockets.ends(length))


def cube(sizes: Sizes, *, width: int, height: int, length: int) -> Piece:
    return Piece([Box((0, width), (0, height), (0, length))], sockets.around(sizes.grid, width=width, length=length))


def recipes(sizes: Sizes) -> Iterator[Recipe]:
    grid = sizes.grid
    post = {"width": grid.whole(2 * sizes.wall_thickness, cells=2), "height": sizes.ceiling_height}
    yield Recipe("pillar", "A square pillar, floor to ceiling", pillar, post)
    yield Recipe("pillar_round", "A round pillar, floor to ceiling", round_pillar, post)
    usual = {"width": grid.whole(sizes.body_width / 2, cells=2), "length": sizes.module}
    yield Recipe("beam", "A balance beam, level with the floor", beam, usual)
    wall = {"length": sizes.module // 2, "depth": grid.whole(sizes.body_width)}
    yield Recipe("cover_half", "Hides a crouched body", cover, wall | {"height": sizes.cover_half})
    yield Recipe("cover_full", "Hides a standing body", cover, wall | {"height": sizes.cover_full})
    side = sizes.module // 4
    yield Recipe("cube", "A plain block", cube, {"width": side, "height": side, "length": side})
    yield Recipe("cylinder", "A round block", round_pillar, {"width": sizes.module // 2, "height": side})
