"""Floors, ceilings, landings and platforms. A floor hangs below its pivot."""

from collections.abc import Iterator

from gymgen.geometry.blocks import Blocks
from gymgen.geometry.solids import Box
from gymgen.metrics.sizes import Sizes
from gymgen.motion.tiers import Obstacle
from gymgen.pieces import sockets
from gymgen.pieces.flight import Flight
from gymgen.pieces.piece import Piece, Recipe, Socket


def floor(kit: Sizes, *, width: int, length: int) -> Piece:
    slab = Box((0, width), (-kit.slab, 0), (0, length))
    return Piece([slab], sockets.around(kit.grid, width=width, length=length), material="floor")


def ceiling(kit: Sizes, *, width: int, length: int, height: int) -> Piece:
    slab = Box((0, width), (height, height + kit.slab), (0, length))
    limit = Obstacle("ceiling", kit.grid.metres(height))
    return Piece([slab], sockets.around(kit.grid, width=width, length=length), obstacles=[limit])


def stairwell(kit: Sizes) -> Piece:
    """The hole is as long as the flight, so there is headroom all the way up."""
    width, run = kit.module, kit.grid.whole(Flight.climbing(kit.storey, kit).run)
    landing = kit.grid.whole(kit.door_width + kit.wall_thickness)
    length = -(-(run + 2 * landing) // width) * width
    near = kit.grid.middle(length - run)
    side, y = (width - kit.stair_width) // 2, (-kit.slab, 0)
    slab = Blocks.of(
        Box((0, width), y, (0, near)),
        Box((0, width), y, (near + run, length)),
        Box((0, side), y, (near, near + run)),
        Box((width - side, width), y, (near, near + run)),
    )
    stairs = Socket("stairs", (width // 2, 0, near + run), "-z")
    return Piece([slab], (*sockets.around(kit.grid, width=width, length=length), stairs), material="floor")


def recipes(kit: Sizes) -> Iterator[Recipe]:
    for suffix, name, side in sockets.fractions(kit.module):
        yield Recipe(f"floor{suffix}", f"A {name} module of floor", floor, {"width": side, "length": side})
    yield Recipe("floor_stairwell", "A floor with the hole that `stairs_straight` comes up through", stairwell)
    for suffix, name, side in sockets.fractions(kit.module):
        sizes = {"width": side, "length": side, "height": kit.ceiling_height}
        yield Recipe(f"ceiling{suffix}", f"A {name} module of ceiling, where no floor is above", ceiling, sizes)
    lane = kit.stair_width
    yield Recipe("landing", "A square landing, as wide as the stairs", floor, {"width": lane, "length": lane})
    yield Recipe("landing_double", "A landing for two flights side by side", floor, {"width": 2 * lane, "length": lane})
    yield Recipe("platform", "A platform with room for a run-up", floor, {"width": lane, "length": kit.approach})
