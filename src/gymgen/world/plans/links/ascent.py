"""Places in a room for something that rises to the edge of a higher room beside it: blocks, or a flight."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

from gymgen.core.errors import BadValue
from gymgen.world.geometry.solids import Box
from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement
from gymgen.world.plans.cells import Edge, PlanCell
from gymgen.world.plans.draft import Draft, Plot, Stance, Way
from gymgen.world.plans.links.openings import doorstep, mouth, shared_wall, wide_slots
from gymgen.world.plans.plan import PlanLink
from gymgen.world.plans.wall_pieces import opening_width


class Ascent(NamedTuple):
    """Its size, from the foot to the far end of the landing at its top."""

    width: int
    length: int
    landing: int
    run_up: int  # The free floor before its foot.


class Berth(NamedTuple):
    foot: Stance  # At the corner of its foot, facing up it.
    brink: Stance  # On the edge of the higher floor, in the middle of the way in, facing into that room.
    way: Way  # With nothing built but the way in.


def brinks(draft: Draft, link: PlanLink) -> list[Edge]:
    """Where the higher room can be entered, on the lower room's storey and facing out of that."""
    lower, upper = link.lower_first
    span = shared_wall(lower, upper, lower.storey)
    if lower.roof and lower.top <= upper.storey:
        fix = f"give it roof = false, or height = {upper.storey - lower.storey + 1}"
        raise BadValue(f"the roof of '{lower.id}' is in the way", fix)
    return wide_slots(draft, span, link)


def _cells_over(draft: Draft, plot: Plot, storeys: range) -> list[PlanCell]:
    xs, zs = (range(math.floor(low / draft.half), math.ceil(high / draft.half)) for low, high in (plot.x, plot.z))
    return list(itertools.product(xs, zs, storeys))


def has_headroom(draft: Draft, link: PlanLink, plot: Plot) -> bool:
    """Whether no roof or floor is over it, up to the higher room."""
    lower, upper = link.lower_first
    return not any(map(draft.lattice.is_capped, _cells_over(draft, plot, range(lower.storey, upper.storey))))


def _feet(middle: Stance, size: Ascent, wall: int) -> Iterator[tuple[Stance, int]]:
    """Along the wall either way, and then straight at it. Each has the side on which the room goes by: -1, 1 or 0."""
    back = size.length - size.landing // 2
    yield middle.moved(-back, 0, -wall, turns=1), 1
    yield middle.moved(back, 0, -wall - size.width, turns=3), -1
    yield middle.moved(-(size.width // 2), 0, -wall - size.length), 0


def _sill(draft: Draft, brink: Stance) -> Placement:
    """It bridges from the landing to the higher floor, where no wall's top does."""
    sizes, width = draft.sizes, opening_width(draft.sizes, "arch", 1) or draft.sizes.door_width
    strip = Piece([Box((0, width), (-sizes.slab, 0), (0, sizes.wall_thickness))], material="floor")
    piece = draft.fitted("sill", "A strip of floor, as deep as a wall", lambda: strip)
    return brink.moved(-(width // 2), 0, -sizes.wall_thickness).placed(piece)


def berths(draft: Draft, link: PlanLink, size: Ascent) -> Iterator[Berth]:
    (lower, upper), sizes = link.lower_first, draft.sizes
    rise, inside = (upper.storey - lower.storey) * sizes.storey, draft.inside(lower)
    wall = draft.border(lower)
    for slot in brinks(draft, link):
        top, middle = slot.on(upper.storey), draft.centred(slot)
        brink = middle.moved(0, rise, 0)
        on_walls = {part.reversed in draft.lattice.walls for part in slot.on(upper.storey - 1).parts()}
        for foot, side in _feet(middle, size, wall) if len(on_walls) == 1 else ():
            taken = foot.plot(lower, (0, size.width), (0, size.length))
            walkway = (min(0, side) * sizes.door_width, size.width + max(0, side) * sizes.door_width)
            clear = foot.plot(lower, walkway, (-size.run_up, size.length))
            if inside.holds(clear) and has_headroom(draft, link, clear):
                steps = [clear, doorstep(draft, upper, top.reversed)]
                sill = [_sill(draft, brink)] if wall and on_walls == {False} else []
                air = _cells_over(draft, taken, range(lower.top, upper.storey + 1))
                yield Berth(foot, brink, Way((), sill, mouth(draft, top), taken=[taken], clear=steps, outdoors=air))


def too_small(draft: Draft, link: PlanLink, size: Ascent, what: str) -> BadValue:
    (lower, _), needed = link.lower_first, size.length + size.run_up + 2 * draft.sizes.wall_thickness
    modules = -(-needed // draft.half) / 2
    return BadValue(
        f"{what} {draft.show(needed)} of open floor with nothing above it, which '{lower.id}' lacks",
        f"make '{lower.id}' {modules:g} modules deep, and let the rooms share a module or more of wall",
    )
