"""Pillars, beams, railings and cover."""

import math
from collections.abc import Iterator

from gymgen.geometry.blocks import Blocks
from gymgen.geometry.solids import Box, Prism
from gymgen.metrics.sizes import Sizes
from gymgen.pieces import sockets
from gymgen.pieces.piece import Piece, Recipe

ROUND_SIDES = 16
MOST_BAYS = 64


def pillar(kit: Sizes, *, width: int, height: int) -> Piece:
    return Piece([Box((0, width), (0, height), (0, width))], sockets.around(kit.grid, width=width, length=width))


def round_pillar(kit: Sizes, *, width: int, height: int) -> Piece:
    angles = (math.tau * side / ROUND_SIDES for side in range(ROUND_SIDES))
    ring = [(round(width * (1 + math.cos(a)) / 2, 6), round(width * (1 + math.sin(a)) / 2, 6)) for a in angles]
    return Piece([Prism.from_above(ring, y=(0, height))], sockets.around(kit.grid, width=width, length=width))


def beam(kit: Sizes, *, width: int, length: int) -> Piece:
    return Piece([Box((0, width), (-kit.slab, 0), (0, length))], sockets.through(kit.grid, width=width, length=length))


def railing(kit: Sizes, *, length: int, height: int) -> Piece:
    bar = max(1, min(kit.wall_thickness // 3, height // 8, length // 4))
    z, middle = (0, bar), (height + 1) // 2
    bays = max(1, min(MOST_BAYS, round(length / height)))
    posts = [(length - bar) * bay // bays for bay in range(bays + 1)]
    rails = [Box((0, length), (top - bar, top), z) for top in (middle, height)]
    frame = Blocks.of(*rails, *(Box((x, x + bar), (0, height), z) for x in posts))
    # One panel, so that a capsule slides along it rather than catching on each post.
    return Piece([frame], sockets.ends(length), colliders=[Box((0, length), (0, height), z)])


def cover(kit: Sizes, *, length: int, height: int, depth: int) -> Piece:
    return Piece([Box((0, length), (0, height), (0, depth))], sockets.ends(length))


def recipes(kit: Sizes) -> Iterator[Recipe]:
    grid = kit.grid
    post = {"width": grid.whole(2 * kit.wall_thickness, cells=2), "height": kit.ceiling_height}
    yield Recipe("pillar", "A square pillar, floor to ceiling", pillar, post)
    yield Recipe("pillar_round", "A round pillar, floor to ceiling", round_pillar, post)
    sizes = {"width": grid.whole(kit.body_width / 2, cells=2), "length": kit.module}
    yield Recipe("beam", "A balance beam, level with the floor", beam, sizes)
    for suffix, name, length in sockets.fractions(kit.module):
        sizes = {"length": length, "height": kit.railing_height}
        yield Recipe(f"railing{suffix}", f"A {name} module of railing", railing, sizes)
    wall = {"length": kit.module // 2, "depth": grid.whole(kit.body_width)}
    yield Recipe("cover_half", "Hides a crouched body", cover, wall | {"height": kit.cover_half})
    yield Recipe("cover_full", "Hides a standing body", cover, wall | {"height": kit.cover_full})
