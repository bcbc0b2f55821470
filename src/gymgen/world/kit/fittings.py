"""Pillars, beams, railings, cover and the cube."""

import math
from collections.abc import Iterator

from gymgen.character.metrics.sizes import Sizes
from gymgen.world.geometry.blocks import Blocks
from gymgen.world.geometry.solids import Box, Prism
from gymgen.world.kit import sockets
from gymgen.world.kit.piece import Piece, Recipe

ROUND_SIDES = 16
MOST_BAYS = 64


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


def railing(sizes: Sizes, *, length: int, height: int) -> Piece:
    bar = max(1, min(sizes.wall_thickness // 3, height // 8, length // 4))
    z = (0, bar)
    middle = (height + 1) // 2
    bays = max(1, min(MOST_BAYS, round(length / height)))
    posts = [(length - bar) * bay // bays for bay in range(bays + 1)]
    rails = [Box((0, length), (top - bar, top), z) for top in (middle, height)]
    frame = Blocks.of(*rails, *(Box((x, x + bar), (0, height), z) for x in posts))
    # One panel, so that a capsule slides along it rather than catching on each post.
    return Piece([frame], sockets.ends(length), colliders=[Box((0, length), (0, height), z)])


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
    for suffix, name, length in sockets.fractions(sizes.module):
        usual = {"length": length, "height": sizes.railing_height}
        yield Recipe(f"railing{suffix}", f"A {name} module of railing", railing, usual)
    wall = {"length": sizes.module // 2, "depth": grid.whole(sizes.body_width)}
    yield Recipe("cover_half", "Hides a crouched body", cover, wall | {"height": sizes.cover_half})
    yield Recipe("cover_full", "Hides a standing body", cover, wall | {"height": sizes.cover_full})
    side = sizes.module // 4
    yield Recipe("cube", "A plain block", cube, {"width": side, "height": side, "length": side})
