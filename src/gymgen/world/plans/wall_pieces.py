"""Gives the piece for a stretch of wall, and the size of the opening in it.

The piece is the kit's own where the kit has a suitable one. Otherwise it is made here, to the kit's sizes.
"""

from dataclasses import replace
from functools import partial

from gymgen.character.metrics.sizes import Sizes
from gymgen.character.motion.tiers import Obstacle
from gymgen.world.geometry.blocks import Blocks
from gymgen.world.geometry.solids import Box
from gymgen.world.kit import openings, sockets, walls
from gymgen.world.kit.piece import Piece
from gymgen.world.plans.cells import CELLS_PER_MODULE, Panel
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.proposal import Opening, OpeningKind

SUMMARIES = {
    "doorway": "A wall with a single door",
    "arch": "A wall with an arch",
    "crawlway": "A wall with a hole that is passed crouching",
    "window_barred": "A wall with a window that nobody gets through",
}
# Body widths from one bar of a window to the next. Near 1 the window looks passable, and less costs triangles.
BAR_PITCH = 0.5
LEAST_BAR_PITCH = 2  # Fine-grid counts: one for the bar, and one for the space beside it.


def opening_width(sizes: Sizes, kind: OpeningKind, cells: int, *, is_wide: bool = False) -> int:
    """Returns the width of an opening in a wall that is so many cells long, or 0 if the wall is too short for one."""
    # Another wall may stand across each end.
    widest = cells * (sizes.module // CELLS_PER_MODULE) - 2 * sizes.wall_thickness
    usual = sizes.door_width if kind == "doorway" else sizes.corridor_width
    if widest < min(sizes.door_width, usual):
        return 0
    return widest if is_wide else min(usual, widest)


def _opening_height(sizes: Sizes, kind: OpeningKind) -> int:
    if kind == "crawlway" and sizes.crouch_ceiling:
        return sizes.crouch_ceiling
    return sizes.door_height


def _bar_pitch(sizes: Sizes) -> int:
    return max(LEAST_BAR_PITCH, int(BAR_PITCH * sizes.body_width))


def opening_obstacles(sizes: Sizes, kind: OpeningKind, cells: int, *, is_wide: bool = False) -> list[Obstacle]:
    """Returns what an opening asks of the character. The obstacle that is the point of the opening comes first."""
    metres = sizes.grid.metres
    if kind == "window_barred":
        return [Obstacle("door", metres(_bar_pitch(sizes)))]
    width = Obstacle("door", metres(opening_width(sizes, kind, cells, is_wide=is_wide)))
    headroom = Obstacle("ceiling", metres(_opening_height(sizes, kind)))
    return [headroom, width] if kind == "crawlway" else [width, headroom]


def _barred_window(sizes: Sizes, *, top: int, length: int, width: int, short_by: int) -> Piece:
    """Returns a wall with a barred window. It collides as a plain wall, so that no controller catches on the bars."""
    sill = min(sizes.railing_height, sizes.door_height // 2)
    head = sizes.door_height
    wall = openings.pierced(sizes, length=length, top=top, width=width, sill=sill, head=head, short_by=short_by)

    pitch = _bar_pitch(sizes)
    bar_width = max(1, min(sizes.wall_thickness // 3, pitch // 2))
    window_left = (length - width) // 2
    first_bar = window_left + (width % pitch + pitch - bar_width) // 2  # This centres the row of bars.
    bar_lefts = range(first_bar, window_left + width - bar_width, pitch)
    bars = [Box((x, x + bar_width), (sill, head), (0, bar_width)) for x in bar_lefts]

    collider = Box((0, length - short_by), (0, top), (0, sizes.wall_thickness))
    return Piece([Blocks.of(*wall.boxes, *bars)], colliders=[collider])


def _wall_with_opening(sizes: Sizes, opening: Opening, *, is_tall: bool, is_butt: bool) -> Piece:
    kind = opening.kind
    cells = opening.panel.edge.cells
    top = sizes.storey if is_tall else sizes.ceiling_height
    length = cells * (sizes.module // CELLS_PER_MODULE)
    width = opening_width(sizes, kind, cells, is_wide=opening.is_wide)
    height = _opening_height(sizes, kind)
    short_by = sizes.wall_thickness if is_butt else 0
    if kind == "window_barred":
        piece = _barred_window(sizes, top=top, length=length, width=width, short_by=short_by)
    elif kind == "arch":
        piece = openings.arch(sizes, top=top, length=length, width=width, height=height, short_by=short_by)
    else:
        make = openings.butt_doorway if is_butt else openings.doorway
        piece = make(sizes, top=top, length=length, width=width, height=height)
    return replace(piece, sockets=sockets.butt_ends(length) if is_butt else sockets.ends(length))


def _suffixes(*, is_tall: bool, is_half: bool, is_butt: bool) -> str:
    """Returns the end of the id of a piece of wall.

    A tall wall is a whole storey high, where others leave room for a slab. A butt wall stops short of its far end, to
    leave room for a wall across it.
    """
    return "_storey" * is_tall + "_half" * is_half + "_butt" * is_butt


def opening_piece(draft: Draft, opening: Opening, *, is_tall: bool, is_butt: bool) -> Piece:
    """Returns the piece for a stretch of wall that has an opening."""
    kind = opening.kind
    cells = opening.panel.edge.cells
    id = kind + _suffixes(is_tall=is_tall, is_half=cells == 1, is_butt=is_butt)
    kit_may_have_it = kind == "doorway" or (kind == "arch" and cells > 1 and not is_butt)
    if opening.is_wide:
        id += f"_wide_{cells}"
    elif kit_may_have_it and id in draft.kit:
        return draft.kit[id]
    make = partial(_wall_with_opening, draft.sizes, opening, is_tall=is_tall, is_butt=is_butt)
    return draft.extra_piece(id, SUMMARIES[kind], make)


def _kit_has_walls_of(sizes: Sizes, height: int) -> bool:
    return height in (sizes.ceiling_height, sizes.storey)


def wall_piece(draft: Draft, panel: Panel, *, is_butt: bool) -> Piece:
    """Returns the piece for a stretch of plain wall that is one or two cells long."""
    sizes = draft.sizes
    edge, top = panel
    height = top - edge.y
    id = "wall" + _suffixes(is_tall=height == sizes.storey, is_half=edge.cells == 1, is_butt=is_butt)
    if _kit_has_walls_of(sizes, height):
        return draft.kit[id]
    make = partial(walls.butt if is_butt else walls.wall, sizes, length=edge.cells * draft.cell_size, height=height)
    return draft.extra_piece(f"{id}_{draft.height_id(height)}", f"A wall, {draft.show(height)} high", make)


def post_piece(draft: Draft, height: int) -> Piece:
    sizes = draft.sizes
    if _kit_has_walls_of(sizes, height):
        return draft.kit["wall_storey_post" if height == sizes.storey else "wall_post"]
    make = partial(walls.post, sizes, height=height)
    return draft.extra_piece(f"wall_post_{draft.height_id(height)}", f"A post, {draft.show(height)} high", make)


def lintel(draft: Draft, *, walls_met: int) -> Piece:
    """Returns a beam, one cell long, that stands in for a slab. It is shorter for each wall, 0 to 2, that it meets."""
    sizes = draft.sizes
    length = draft.cell_size - walls_met * sizes.wall_thickness
    beam = Box((0, length), (sizes.ceiling_height, sizes.storey), (0, sizes.wall_thickness))
    id = ("lintel", "lintel_butt", "lintel_between")[walls_met]
    return draft.extra_piece(id, "A beam where a slab would be", lambda: Piece([beam], sockets.ends(draft.cell_size)))
