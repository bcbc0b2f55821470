"""Places in a room for something that rises to the edge of a higher room beside it: blocks, or a flight."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gymgen.core.errors import listing
from gymgen.world.geometry.solids import Box
from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement
from gymgen.world.plans.cells import Edge, PlanCell
from gymgen.world.plans.draft import Draft, Plot, Stance, Way
from gymgen.world.plans.lattice import above
from gymgen.world.plans.links.openings import doorstep, mouth, shared_wall, wide_slots
from gymgen.world.plans.plan import DoesNotFit, PlanLink, PlanRoom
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
    overhead: Sequence[PlanRoom]  # The rooms that leave it no headroom.


def brinks(draft: Draft, link: PlanLink) -> list[Edge]:
    """Where the higher room can be entered, on the lower room's storey and facing out of that."""
    lower, upper = link.lower_first
    span = shared_wall(lower, upper, lower.storey)
    if lower.roof and lower.top <= upper.storey:
        raise DoesNotFit(f"the roof of '{lower.name}' is in the way")
    return wide_slots(draft, span, link)


def _cells_over(draft: Draft, plot: Plot, storeys: range) -> list[PlanCell]:
    xs, zs = (range(math.floor(low / draft.half), math.ceil(high / draft.half)) for low, high in (plot.x, plot.z))
    return list(itertools.product(xs, zs, storeys))


def rooms_over(draft: Draft, link: PlanLink, plot: Plot) -> list[PlanRoom]:
    """The rooms whose floors or roofs are over a plot of the lower room, up to the higher room's floor."""
    lower, upper = link.lower_first
    room_at = draft.lattice.room_at
    capped = filter(draft.lattice.is_capped, _cells_over(draft, plot, range(lower.storey, upper.storey)))
    return list(dict.fromkeys(room_at.get(above(cell)) or room_at[cell] for cell in capped))


def under_rooms(what: str, rooms: Sequence[PlanRoom]) -> DoesNotFit:
    names = listing([f"'{room.name}'" for room in rooms])
    return DoesNotFit(f"{what}, and every place for that is under {names}", in_the_way=rooms)


def _feet(middle: Stance, size: Ascent, wall: int) -> Iterator[tuple[Stance, int]]:
    """Along the wall either way, and then straight at it. Each has the side on which the room goes by: -1, 1 or 0."""
    back = size.length - size.landing // 2
    yield middle.moved(-back, 0, -wall, turns=1), 1
    yield middle.moved(back, 0, -wall - size.width, turns=3), -1
    yield middle.moved(-(size.width // 2), 0, -wall - size.length), 0


def _sill(draft: Draft, brink: Stance) -> Placement:
    """It bridges from the landing to the higher floor, where no wall's top does."""
    sizes = draft.sizes
    width = opening_width(draft.sizes, "arch", 1) or draft.sizes.door_width
    strip = Piece([Box((0, width), (-sizes.slab, 0), (0, sizes.wall_thickness))], material="floor")
    piece = draft.fitted("sill", "A strip of floor, as deep as a wall", lambda: strip)
    return brink.moved(-(width // 2), 0, -sizes.wall_thickness).placed(piece)


def _berths(draft: Draft, link: PlanLink, size: Ascent) -> Iterator[Berth]:
    """Every place where the lower room has the floor for it, whatever is overhead."""
    lower, upper = link.lower_first
    sizes = draft.sizes
    rise = (upper.storey - lower.storey) * sizes.storey
    inside = draft.inside(lower)
    wall = draft.border(lower)
    for slot in brinks(draft, link):
        top = slot.on(upper.storey)
        middle = draft.centred(slot)
        brink = middle.moved(0, rise, 0)
        on_walls = {part.reversed in draft.lattice.walls for part in slot.on(upper.storey - 1).parts()}
        for foot, side in _feet(middle, size, wall) if len(on_walls) == 1 else ():
            taken = foot.plot(lower, (0, size.width), (0, size.length))
            walkway = (min(0, side) * sizes.door_width, size.width + max(0, side) * sizes.door_width)
            clear = foot.plot(lower, walkway, (-size.run_up, size.length))
            if inside.holds(clear):
                steps = [clear, doorstep(draft, upper, top.reversed)]
                sill = [_sill(draft, brink)] if wall and on_walls == {False} else []
                air = _cells_over(draft, taken, range(lower.top, upper.storey + 1))
                way = Way((), sill, mouth(draft, top), taken=[taken], clear=steps, outdoors=air)
                yield Berth(foot, brink, way, rooms_over(draft, link, clear))


def berths(draft: Draft, link: PlanLink, sizes: Sequence[Ascent], *, noun: str) -> list[tuple[Ascent, Berth]]:
    """Returns each place for each size, or says why there is none. The smallest size comes last."""
    places = [(size, berth) for size in sizes for berth in _berths(draft, link, size)]
    if open_above := [(size, berth) for size, berth in places if not berth.overhead]:
        return open_above
    if places:
        raise under_rooms(f"{noun} must have open air overhead", min((berth.overhead for _, berth in places), key=len))
    lower, upper = link.lower_first
    length = sizes[-1].length + sizes[-1].run_up + 2 * draft.sizes.wall_thickness
    what = f"{noun} must have {draft.show(length)} of floor that leads up to '{upper.name}', which '{lower.name}' lacks"
    raise DoesNotFit(what)
