"""The kit pieces that a plan puts in its rooms, and a free place in a room to stand."""

import itertools
import math

from gymgen.core.errors import BadValue, quoted, suggestion
from gymgen.world.geometry.solids import Point, Span
from gymgen.world.kit.placement import Placement
from gymgen.world.plans.draft import Draft, Plot, Stance, Way
from gymgen.world.plans.plan import DoesNotFit, PlanPiece, PlanRoom


def _shift(span: Span, within: Span) -> float:
    return max(0, within[0] - span[0]) - max(0, span[1] - within[1])


def _check_height(draft: Draft, wanted: PlanPiece, placement: Placement) -> None:
    room = wanted.room
    sizes = draft.sizes
    (_, bottom, _), (_, top, _) = placement.bounds
    if bottom < (floor := room.storey * sizes.storey):
        fix = f"lift it, with up = {math.ceil(100 * (wanted.up + (floor - bottom) / sizes.storey)) / 100:g} or more"
        raise BadValue(f"{wanted.id} hangs below its pivot, into the floor", fix)
    is_roofed = any(map(draft.lattice.is_capped, room.footprint.cells(room.top - 1)))
    if is_roofed and top > room.top * sizes.storey - sizes.slab:
        raise DoesNotFit(f"{wanted.id} reaches {draft.show(top - floor)}, which is through the roof of '{room.name}'")


def furnished(draft: Draft, wanted: PlanPiece) -> Way:
    """One that would be in a wall is moved in, to stand against it."""
    if wanted.id not in draft.kit:
        raise BadValue(
            f"the kit has no piece called {quoted(wanted.id)}", suggestion(wanted.id, draft.kit, "see sheet.html")
        )
    room = wanted.room
    sizes = draft.sizes
    inside = draft.inside(wanted.room)
    x, z = (round((corner + 2 * at) * draft.half) for corner, at in zip(room.footprint[:2], wanted.at, strict=True))
    placement = Stance((x, round((room.storey + wanted.up) * sizes.storey), z), wanted.turns).placed(
        draft.kit[wanted.id]
    )
    (left, _, near), (right, _, far) = placement.bounds
    dx = _shift((left, right), inside.x)
    dz = _shift((near, far), inside.z)
    plot = Plot(room.id, (left + dx, right + dx), (near + dz, far + dz))
    if not inside.holds(plot):
        size = f"{draft.show(right - left)} x {draft.show(far - near)}"
        raise DoesNotFit(f"{wanted.id} is {size}, which does not fit in '{room.name}'")
    _check_height(draft, wanted, placement)
    note = ""
    if max(abs(dx), abs(dz)) > sizes.wall_thickness:
        note = f"{wanted.id} would stick out of '{room.name}', so it is moved in by {draft.show(math.hypot(dx, dz))}"
    is_in_the_way = placement.piece.is_solid and wanted.up < 1
    return Way((), [placement.moved((dx, 0, dz))], taken=[plot] if is_in_the_way else [], note=note)


def standing_place(draft: Draft, room: PlanRoom) -> Point | None:
    """The nearest to its middle."""
    inside = draft.inside(room)
    body = draft.sizes.body_width
    step = max(1, draft.half // 2)
    middle = [round(each * draft.half) for each in room.footprint.middle]

    def is_free(x: int, z: int) -> bool:
        plot = Plot(room.id, (x - body / 2, x + body / 2), (z - body / 2, z + body / 2))
        return inside.holds(plot) and draft.is_free(plot)

    for rings in range(max(room.footprint.width, room.footprint.length) + 1):
        offsets = (each for each in itertools.product(range(-rings, rings + 1), repeat=2) if rings in map(abs, each))
        for across, along in sorted(offsets, key=lambda each: math.hypot(*each)):
            if is_free(x := middle[0] + across * step, z := middle[1] + along * step):
                return x, room.storey * draft.sizes.storey, z
    return None
