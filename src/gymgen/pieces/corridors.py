"""Corridors. Every tile is one module across with the passage down its middle, so any two of a width join.

They are open above, for seeing in while building: a `ceiling` or the next storey's `floor` closes them.
"""

from collections.abc import Iterator
from functools import partial

from gymgen.geometry.blocks import Blocks
from gymgen.geometry.solids import Box
from gymgen.metrics.sizes import Sizes
from gymgen.motion.tiers import Obstacle
from gymgen.pieces import sockets
from gymgen.pieces.piece import Piece, Recipe, require

JUNCTIONS = {
    "corner": ("A corridor that turns toward +X", ("back", "right")),
    "tee": ("A corridor that meets a crossing one", ("back", "left", "right")),
    "cross": ("A four-way crossing", ("back", "front", "left", "right")),
    "end": ("A dead end", ("back",)),
}


def _sides(kit: Sizes, width: int) -> tuple[int, int]:
    require(width + 2 <= kit.module, "a width less than the module")
    near = (kit.module - width) // 2
    return near, near + width


def _shell(kit: Sizes, *, length: int, width: int) -> list[Box]:
    (near, far), y, z = _sides(kit, width), (0, kit.ceiling_height), (0, length)
    return [Box((0, kit.module), (-kit.slab, 0), z), Box((0, near), y, z), Box((far, kit.module), y, z)]


def straight(kit: Sizes, *, length: int, width: int) -> Piece:
    return Piece(
        [Blocks.of(*_shell(kit, length=length, width=width))],
        sockets.through(kit.grid, width=kit.module, length=length),
        obstacles=[Obstacle("corridor", kit.grid.metres(width))],
    )


def tunnel(kit: Sizes, *, length: int, width: int, height: int) -> Piece:
    require(height < kit.ceiling_height, "a height below the ceiling")
    roof = Box(_sides(kit, width), (height, kit.ceiling_height), (0, length))
    return Piece(
        [Blocks.of(*_shell(kit, length=length, width=width), roof)],
        sockets.through(kit.grid, width=kit.module, length=length),
        obstacles=[Obstacle("corridor", kit.grid.metres(width)), Obstacle("ceiling", kit.grid.metres(height))],
    )


def junction(exits: tuple[str, ...], kit: Sizes, *, width: int) -> Piece:
    (near, far), whole, y = _sides(kit, width), (0, kit.module), (0, kit.ceiling_height)
    low, high = (0, near), (far, kit.module)
    closed = {"back": (whole, low), "front": (whole, high), "left": (low, whole), "right": (high, whole)}
    walls = [Box(x, y, z) for side, (x, z) in closed.items() if side not in exits]
    posts = [
        Box(x, y, z)
        for across, x in (("left", low), ("right", high))
        for along, z in (("back", low), ("front", high))
        if across in exits and along in exits
    ]
    return Piece(
        [Blocks.of(Box(whole, (-kit.slab, 0), whole), *walls, *posts)],
        [socket for socket in sockets.around(kit.grid, width=kit.module, length=kit.module) if socket.id in exits],
        obstacles=[Obstacle("corridor", kit.grid.metres(width))],
    )


def recipes(kit: Sizes) -> Iterator[Recipe]:
    for suffix, name, length in sockets.fractions(kit.module):
        sizes = {"length": length, "width": kit.corridor_width}
        yield Recipe(f"corridor_straight{suffix}", f"A {name} module of corridor", straight, sizes)
    for suffix, width in (("", kit.corridor_width), ("_tight", kit.corridor_tight), ("_wide", kit.corridor_wide)):
        note = suffix.replace("_", ", ")
        if suffix:
            sizes = {"length": kit.module, "width": width}
            yield Recipe(f"corridor_straight{suffix}", f"A full module of corridor{note}", straight, sizes)
        for name, (summary, exits) in JUNCTIONS.items():
            yield Recipe(f"corridor_{name}{suffix}", summary + note, partial(junction, exits), {"width": width})
    if kit.crouch_ceiling:
        sizes = {"length": kit.module, "width": kit.corridor_width, "height": kit.crouch_ceiling}
        yield Recipe("crouch_tunnel", "A corridor that is passed crouching", tunnel, sizes)
