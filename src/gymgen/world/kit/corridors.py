"""Corridors. Every tile is one module across with the passage down its middle, so any two of a width join.

They are open above, for seeing in while building: a `ceiling` or the next storey's `floor` closes them.
"""

from collections.abc import Iterator
from functools import partial

from gymgen.character.metrics.sizes import Sizes
from gymgen.character.motion.tiers import Obstacle
from gymgen.world.geometry.blocks import Blocks
from gymgen.world.geometry.solids import Box
from gymgen.world.kit import sockets
from gymgen.world.kit.piece import Piece, Recipe, require

JUNCTIONS = {
    "corner": ("A corridor that turns toward +X", ("back", "right")),
    "tee": ("A corridor that meets a crossing one", ("back", "left", "right")),
    "cross": ("A four-way crossing", ("back", "front", "left", "right")),
    "end": ("A dead end", ("back",)),
}


def _sides(sizes: Sizes, width: int) -> tuple[int, int]:
    require(width + 2 <= sizes.module, "a width less than the module")
    near = (sizes.module - width) // 2
    return near, near + width


def _shell(sizes: Sizes, *, length: int, width: int) -> list[Box]:
    near, far = _sides(sizes, width)
    y = (0, sizes.ceiling_height)
    z = (0, length)
    return [Box((0, sizes.module), (-sizes.slab, 0), z), Box((0, near), y, z), Box((far, sizes.module), y, z)]


def straight(sizes: Sizes, *, length: int, width: int) -> Piece:
    return Piece(
        [Blocks.of(*_shell(sizes, length=length, width=width))],
        sockets.through(sizes.grid, width=sizes.module, length=length),
        obstacles=[Obstacle("corridor", sizes.grid.metres(width))],
    )


def tunnel(sizes: Sizes, *, length: int, width: int, height: int) -> Piece:
    require(height < sizes.ceiling_height, "a height below the ceiling")
    roof = Box(_sides(sizes, width), (height, sizes.ceiling_height), (0, length))
    return Piece(
        [Blocks.of(*_shell(sizes, length=length, width=width), roof)],
        sockets.through(sizes.grid, width=sizes.module, length=length),
        obstacles=[Obstacle("corridor", sizes.grid.metres(width)), Obstacle("ceiling", sizes.grid.metres(height))],
    )


def junction(exits: tuple[str, ...], sizes: Sizes, *, width: int) -> Piece:
    near, far = _sides(sizes, width)
    whole = (0, sizes.module)
    y = (0, sizes.ceiling_height)
    low = (0, near)
    high = (far, sizes.module)
    closed = {"back": (whole, low), "front": (whole, high), "left": (low, whole), "right": (high, whole)}
    walls = [Box(x, y, z) for side, (x, z) in closed.items() if side not in exits]
    posts = [
        Box(x, y, z)
        for across, x in (("left", low), ("right", high))
        for along, z in (("back", low), ("front", high))
        if across in exits and along in exits
    ]
    return Piece(
        [Blocks.of(Box(whole, (-sizes.slab, 0), whole), *walls, *posts)],
        [
            socket
            for socket in sockets.around(sizes.grid, width=sizes.module, length=sizes.module)
            if socket.id in exits
        ],
        obstacles=[Obstacle("corridor", sizes.grid.metres(width))],
    )


def recipes(sizes: Sizes) -> Iterator[Recipe]:
    for suffix, name, length in sockets.fractions(sizes.module):
        usual = {"length": length, "width": sizes.corridor_width}
        yield Recipe(f"corridor_straight{suffix}", f"A {name} module of corridor", straight, usual)
    for suffix, width in (("", sizes.corridor_width), ("_tight", sizes.corridor_tight), ("_wide", sizes.corridor_wide)):
        note = suffix.replace("_", ", ")
        if suffix:
            usual = {"length": sizes.module, "width": width}
            yield Recipe(f"corridor_straight{suffix}", f"A full module of corridor{note}", straight, usual)
        for name, (summary, exits) in JUNCTIONS.items():
            yield Recipe(f"corridor_{name}{suffix}", summary + note, partial(junction, exits), {"width": width})
    if sizes.crouch_ceiling:
        usual = {"length": sizes.module, "width": sizes.corridor_width, "height": sizes.crouch_ceiling}
        yield Recipe("crouch_tunnel", "A corridor that is passed crouching", tunnel, usual)
