"""Takes a finished draft, and gives the railings and the low walls that stand on the sides of its rooms.

A fence is left out where a link goes through it, and stops short where it meets a wall, a post or another fence.
"""

from collections.abc import Callable, Iterator
from functools import partial

from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement
from gymgen.world.kit.railings import railing
from gymgen.world.kit.walls import wall
from gymgen.world.plans.cells import Panel
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.plan import PlanRoom

_SUFFIXES = ("", "_butt", "_between")  # Of a piece's id, by how many of its ends stop short.


def _fence(draft: Draft, side: str, *, ends_met: int) -> Piece:
    sizes = draft.sizes
    length = draft.cell_size - ends_met * sizes.wall_thickness
    id, summary, make = ("railing", "A railing", railing) if side == "railing" else ("wall_low", "A low wall", wall)
    return draft.extra_piece(
        id + _SUFFIXES[ends_met], summary, partial(make, sizes, length=length, height=sizes.railing_height)
    )


def _is_built(draft: Draft, fence: Panel) -> bool:
    is_pierced = any(draft.pierced.takes_any(side.line, fence.heights) for side in (fence.edge, fence.edge.reversed))
    return not is_pierced and not draft.room_map.has_wall_on(fence.edge)


def fences(draft: Draft, filled_ends: Callable[[Panel], tuple[bool, bool]]) -> Iterator[tuple[PlanRoom, Placement]]:
    """`filled_ends` says whether a wall or a post is in the corner at the start of a panel, and at its far end."""
    planned = (
        (room, side, Panel(edge, room.y + draft.sizes.railing_height))
        for room in draft.room_map.rooms
        for turns, side in room.sides
        if side in ("railing", "low")
        for edge in room.footprint.side(turns, room.y).reversed.parts()
    )
    fenced = {fence: (room, side) for room, side, fence in planned if _is_built(draft, fence)}
    for fence, (room, side) in fenced.items():
        edge, top = fence
        meets_start, is_end_filled = filled_ends(fence)
        meets_end = is_end_filled or Panel(edge.round_the_corner, top) in fenced
        inset = draft.sizes.wall_thickness if meets_start else 0
        piece = _fence(draft, side, ends_met=meets_start + meets_end)
        yield room, draft.frame_at_start(edge).moved(inset, 0, 0).placed(piece)
