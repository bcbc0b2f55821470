"""Railings and the ladder. Each is drawn as bars, and collides as one panel, so that a capsule slides along it."""

import itertools
from collections.abc import Iterator

from gymgen.character.metrics.sizes import Sizes
from gymgen.world.geometry.blocks import Blocks
from gymgen.world.geometry.solids import Box, Cell, Prism
from gymgen.world.kit import sockets
from gymgen.world.kit.flight import Flight
from gymgen.world.kit.piece import Piece, Recipe, Socket, require

MOST_BAYS = 64  # Between posts, or between rungs. More only adds triangles.
RUNGS_TO_A_DOOR = 7  # Over a door's height. It puts a human's rungs 30 cm apart.


def _bar(sizes: Sizes, *, length: int, height: int) -> int:
    """Returns the thickness of a post or a rail."""
    return max(1, min(sizes.wall_thickness // 3, height // 8, length // 4))


def _posts(*, length: int, height: int, bar: int) -> list[int]:
    """Returns the x at which each post starts."""
    bays = max(1, min(MOST_BAYS, round(length / height)))
    return [(length - bar) * bay // bays for bay in range(bays + 1)]


def _rail_tops(height: int) -> tuple[int, int]:
    return (height + 1) // 2, height


def railing(sizes: Sizes, *, length: int, height: int) -> Piece:
    bar = _bar(sizes, length=length, height=height)
    z = (0, bar)
    rails = [Box((0, length), (top - bar, top), z) for top in _rail_tops(height)]
    posts = (Box((x, x + bar), (0, height), z) for x in _posts(length=length, height=height, bar=bar))
    return Piece([Blocks.of(*rails, *posts)], sockets.ends(length), colliders=[Box((0, length), (0, height), z)])


def sloped_railing(sizes: Sizes, *, length: int, height: int, rise: int) -> Piece:
    """Each post goes a riser below the slope, so that it meets the step under it."""
    bar = _bar(sizes, length=length, height=height)
    require(length > 2 * bar and height > 2 * bar, "a length and a height with room for two bars")
    feet = [(x, rise * x // (length - bar)) for x in _posts(length=length, height=height, bar=bar)]
    cells: list[Cell] = []
    for x, y in feet:
        low = max(0, y - sizes.riser)
        cells.append([(x, low), (x + bar, low), (x + bar, y + height), (x, y + height)])
    for ((x, y), (far_x, far_y)), top in itertools.product(itertools.pairwise(feet), _rail_tops(height)):
        if x + bar < far_x:
            under = top - bar
            cells.append([(x + bar, y + under), (far_x, far_y + under), (far_x, far_y + top), (x + bar, y + top)])
    panel = [(0, 0), (length, max(0, rise - sizes.riser)), (length, rise + height), (0, height)]
    ends = Socket("left", (0, 0, 0), "-x"), Socket("right", (length, rise, 0), "+x")
    return Piece([Prism.from_front(*cells, z=(0, bar))], ends, colliders=[Prism.from_front(panel, z=(0, bar))])


def ladder(sizes: Sizes, *, width: int, height: int) -> Piece:
    """It stands as a wall does, with its back on the grid line. The game supplies the climbing."""
    bar = _bar(sizes, length=width, height=height)
    rungs = max(1, min(MOST_BAYS, height // (2 * bar), round(RUNGS_TO_A_DOOR * height / sizes.door_height)))
    stiles = (Box(x, (0, height), (0, 2 * bar)) for x in ((0, bar), (width - bar, width)))
    tops = (height * rung // rungs for rung in range(1, rungs + 1))
    frame = Blocks.of(*stiles, *(Box((bar, width - bar), (top - bar, top), (bar, 2 * bar)) for top in tops))
    middle = sizes.grid.middle(width)
    ends = Socket("bottom", (middle, 0, 0), "-z"), Socket("top", (middle, height, 0), "-z")
    return Piece([frame], ends, colliders=[Box((0, width), (0, height), (0, 2 * bar))])


def recipes(sizes: Sizes) -> Iterator[Recipe]:
    grid = sizes.grid
    for suffix, name, length in sockets.fractions(sizes.module):
        usual = {"length": length, "height": sizes.railing_height}
        yield Recipe(f"railing{suffix}", f"A {name} module of railing", railing, usual)
    run = grid.whole(Flight.chosen(sizes, rise=sizes.half_storey).run)
    usual = {"length": run, "height": sizes.railing_height, "rise": sizes.half_storey}
    yield Recipe("railing_sloped", "A railing for `stairs_half`", sloped_railing, usual)
    usual = {"width": grid.whole(sizes.body_width), "height": sizes.storey}
    yield Recipe("ladder", "A ladder up one storey", ladder, usual)
