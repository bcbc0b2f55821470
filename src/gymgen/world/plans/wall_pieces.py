"""The piece for each stretch of wall: the kit's own, or one that is fitted where the kit has none."""

from dataclasses import replace
from functools import partial

from gymgen.character.metrics.sizes import Sizes
from gymgen.character.motion.tiers import Obstacle
from gymgen.world.geometry.blocks import Blocks
from gymgen.world.geometry.solids import Box
from gymgen.world.kit import openings, sockets
from gymgen.world.kit.piece import Piece
from gymgen.world.plans.draft import Draft

SUMMARIES = {
    "doorway": "A wall with a single door",
    "arch": "A wall with an arch",
    "crawlway": "A wall with a hole that is passed crouching",
    "window_barred": "A wall with a window that nobody gets through",
}
BAR_PITCH = 0.5  # Body widths.


def opening_width(sizes: Sizes, kind: str, cells: int) -> int:
    """It leaves room for a wall across each end. For a door that is too wide for that, it is 0."""
    most = cells * (sizes.module // 2) - 2 * sizes.wall_thickness
    if kind == "doorway":
        return sizes.door_width if sizes.door_width <= most else 0
    return min(sizes.corridor_width, most) if most >= min(sizes.door_width, sizes.corridor_width) else 0


def bar_pitch(sizes: Sizes) -> int:
    return max(2, int(BAR_PITCH * sizes.body_width))


def _barred(sizes: Sizes, *, top: int, length: int, width: int, short_by: int) -> Piece:
    """It collides as a plain wall, so that no controller squeezes through or catches on it."""
    sill = min(sizes.railing_height, sizes.door_height // 2)
    thickness = sizes.wall_thickness
    pitch = bar_pitch(sizes)
    wall = openings.pierced(
        sizes, length=length, top=top, width=width, sill=sill, head=sizes.door_height, short_by=short_by
    )
    left = (length - width) // 2
    bar = max(1, min(thickness // 3, pitch // 2))
    lefts = range(left + (width % pitch + pitch - bar) // 2, left + width - bar, pitch)
    bars = [Box((x, x + bar), (sill, sizes.door_height), (0, bar)) for x in lefts]
    return Piece([Blocks.of(*wall.boxes, *bars)], colliders=[Box((0, length - short_by), (0, top), (0, thickness))])


def _with_opening(sizes: Sizes, kind: str, *, cells: int, is_tall: bool, is_butt: bool) -> Piece:
    top = sizes.storey if is_tall else sizes.ceiling_height
    length = cells * (sizes.module // 2)
    width = opening_width(sizes, kind, cells)
    short_by = sizes.wall_thickness * is_butt
    if kind == "window_barred":
        piece = _barred(sizes, top=top, length=length, width=width, short_by=short_by)
    elif kind == "arch":
        piece = openings.arch(sizes, top=top, length=length, width=width, height=sizes.door_height, short_by=short_by)
    else:
        make = openings.butt_doorway if is_butt else openings.doorway
        piece = make(sizes, top=top, length=length, width=width, height=opening_height(sizes, kind))
    return replace(piece, sockets=sockets.butt_ends(length) if is_butt else sockets.ends(length))


def opening_height(sizes: Sizes, kind: str) -> int:
    return (kind == "crawlway" and sizes.crouch_ceiling) or sizes.door_height


def opening_limits(sizes: Sizes, kind: str, cells: int) -> list[Obstacle]:
    """The one that it is there for comes first."""
    metres = sizes.grid.metres
    if kind == "window_barred":
        return [Obstacle("door", metres(bar_pitch(sizes)))]
    limits = [
        Obstacle("door", metres(opening_width(sizes, kind, cells))),
        Obstacle("ceiling", metres(opening_height(sizes, kind))),
    ]
    return limits[::-1] if kind == "crawlway" else limits


def wall_piece(draft: Draft, kind: str, *, cells: int, is_tall: bool, is_butt: bool) -> Piece:
    """`kind` is "wall", or one of `SUMMARIES`."""
    id = kind + "_storey" * is_tall + "_half" * (cells == 1) + "_butt" * is_butt
    is_the_kits = kind in ("wall", "doorway") or (kind == "arch" and cells == 2 and not is_butt)
    if is_the_kits and id in draft.kit:
        return draft.kit[id]
    make = partial(_with_opening, draft.sizes, kind, cells=cells, is_tall=is_tall, is_butt=is_butt)
    return draft.fitted(id, SUMMARIES[kind], make)


def lintel(draft: Draft, *, walls_met: int) -> Piece:
    """Half a module of what a wall lacks of a storey."""
    sizes = draft.sizes
    length = draft.half - walls_met * sizes.wall_thickness
    beam = Box((0, length), (sizes.ceiling_height, sizes.storey), (0, sizes.wall_thickness))
    id = ("lintel", "lintel_butt", "lintel_between")[walls_met]
    return draft.fitted(id, "A beam where a slab would be", lambda: Piece([beam], sockets.ends(draft.half)))
