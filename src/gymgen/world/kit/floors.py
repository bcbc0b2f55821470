"""Floors, ceilings, the roof, landings and platforms. A floor hangs below its pivot."""

from collections.abc import Iterator
from dataclasses import replace

from gymgen.character.metrics.sizes import Sizes
from gymgen.character.motion.tiers import Obstacle
from gymgen.world.geometry.blocks import Blocks
from gymgen.world.geometry.solids import Box, Prism
from gymgen.world.kit import sockets
from gymgen.world.kit.flight import Flight
from gymgen.world.kit.piece import Piece, Recipe, Socket


def floor(sizes: Sizes, *, width: int, length: int) -> Piece:
    slab = Box((0, width), (-sizes.slab, 0), (0, length))
    return Piece([slab], sockets.around(sizes.grid, width=width, length=length), material="floor")


def ceiling(sizes: Sizes, *, width: int, length: int, height: int) -> Piece:
    slab = Box((0, width), (height, height + sizes.slab), (0, length))
    limit = Obstacle("ceiling", sizes.grid.metres(height))
    return Piece([slab], sockets.around(sizes.grid, width=width, length=length), obstacles=[limit])


def roof(sizes: Sizes, *, width: int, length: int, height: int, rise: int) -> Piece:
    """It is a solid wedge, so it is also the ceiling below it, and closes the gable at each side."""
    eaves = height + sizes.slab
    wedge = Prism.from_side([(0, height), (length, height), (length, eaves + rise), (0, eaves)], x=(0, width))
    return replace(ceiling(sizes, width=width, length=length, height=height), solids=[wedge])


def stairwell(sizes: Sizes) -> Piece:
    """The hole is as long as the flight, so there is headroom all the way up."""
    width = sizes.module
    run = sizes.grid.whole(Flight.climbing(sizes.storey, sizes).run)
    landing = sizes.grid.whole(sizes.door_width + sizes.wall_thickness)
    length = -(-(run + 2 * landing) // width) * width
    near = sizes.grid.middle(length - run)
    side = (width - sizes.stair_width) // 2
    y = (-sizes.slab, 0)
    slab = Blocks.of(
        Box((0, width), y, (0, near)),
        Box((0, width), y, (near + run, length)),
        Box((0, side), y, (near, near + run)),
        Box((side + sizes.stair_width, width), y, (near, near + run)),
    )
    stairs = Socket("stairs", (side + sizes.grid.middle(sizes.stair_width), 0, near + run), "-z")
    return Piece([slab], (*sockets.around(sizes.grid, width=width, length=length), stairs), material="floor")


def recipes(sizes: Sizes) -> Iterator[Recipe]:
    for suffix, name, side in sockets.fractions(sizes.module):
        yield Recipe(f"floor{suffix}", f"A {name} module of floor", floor, {"width": side, "length": side})
    yield Recipe("floor_stairwell", "A floor with the hole that `stairs_straight` comes up through", stairwell)
    for suffix, name, side in sockets.fractions(sizes.module):
        usual = {"width": side, "length": side, "height": sizes.ceiling_height}
        yield Recipe(f"ceiling{suffix}", f"A {name} module of ceiling, where no floor is above", ceiling, usual)
    usual = {"width": sizes.module, "length": sizes.module, "height": sizes.ceiling_height, "rise": sizes.half_storey}
    yield Recipe("roof_pitched", "A module of ceiling whose top rises along +Z. Two make a gable", roof, usual)
    lane = sizes.stair_width
    yield Recipe("landing", "A square landing, as wide as the stairs", floor, {"width": lane, "length": lane})
    yield Recipe("landing_double", "A landing for two flights side by side", floor, {"width": 2 * lane, "length": lane})
    yield Recipe("platform", "A platform with room for a run-up", floor, {"width": lane, "length": sizes.approach})
