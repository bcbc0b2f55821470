"""Takes rooms or a link, and gives the small changes that a designer might make to them, for `cures` to try.

Each comes with the words that would go in the plan's file. A room's edits have a cost, so that the least comes first.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from gymgen.world.plans.cells import CELLS_PER_MODULE, Footprint, as_modules
from gymgen.world.plans.links.table import LINK_KINDS
from gymgen.world.plans.plan import FARTHEST_MODULES, HIGHEST_STOREY, Plan, PlanLink, PlanRoom, room_key

# How far a room is moved or widened, in cells: by half modules up to four modules, and then by whole ones. Going
# further makes a refusal slower, and gives fixes that redraw the level. Going less far leaves more with no fix.
DISTANCES = (*range(1, 9), *range(10, 25, 2))
MOST_STOREYS = 3  # By which a room is raised, lowered or made taller. The same holds of more, and of fewer.
DETOURS = (3, 5, 8, 12, 18)  # How far a path of jumps is led aside, in modules.
QUARTER = Fraction(1, 4)  # Of a storey. A plan that has only whole storeys is never told to use it.
# What an edit costs the designer's idea of the level, where moving a room by one cell costs 1. An edit whose cost is
# too low is offered where a small move would have done.
ROOF_COST = 1.5  # To change whether a room has a roof, or walls.
HEIGHT_COST = 1  # For each storey by which a room is made taller.
STOREY_COST = 4  # For each storey by which a room is raised or lowered.


ShowLength = Callable[[int], str]  # It gives a length as text in the user's units.


class Edit(NamedTuple):
    """One change to one table of a plan."""

    words: str  # What the designer is told to write.
    applied: Callable[[Plan], Plan]  # It returns a plan with the change made.
    room: PlanRoom | None = None  # The room as it is afterwards, if a room is what changes.
    is_structural: bool = False  # It changes roof, walls, height or storey, and so may need a second edit beside it.


def _as_written(room: PlanRoom) -> dict[str, str]:
    """Returns each value of a room that an edit may change, by its key, as the plan's file would have it."""
    footprint = room.footprint
    return {
        "at": f"[{as_modules(footprint.left)}, {as_modules(footprint.near)}]",
        "size": f"[{as_modules(footprint.width)}, {as_modules(footprint.length)}]",
        **({"floor": f'"{room.floor}"'} if room.floor else {"storey": f"{float(room.storey):g}"}),
        "height": f"{float(room.height):g}",
        "roof": str(room.roof).lower(),
        "walls": str(room.walls).lower(),
    }


def _room_edit(before: PlanRoom, after: PlanRoom) -> Edit:
    old_values = _as_written(before)
    lines = [f"{key} = {value}" for key, value in _as_written(after).items() if value != old_values[key]]
    words = f"in [{room_key(before.name)}], write {' and '.join(lines)}"
    return Edit(words, lambda plan: plan.with_rooms(after), after, is_structural=after.footprint == before.footprint)


def _on_storey(room: PlanRoom, storey: float | Fraction, show: ShowLength) -> PlanRoom:
    """Returns a room raised or lowered, with its floor written in the same way as before."""
    moved = room._replace(storey=storey)
    return moved._replace(floor=show(moved.y)) if room.floor else moved


def _restructured(room: PlanRoom, among: Sequence[PlanRoom], show: ShowLength) -> Iterator[tuple[float, PlanRoom]]:
    """Yields the room with another roof, walls, height or storey, each after its cost."""
    yield ROOF_COST, room._replace(roof=False)
    yield ROOF_COST, room._replace(walls=True)
    yield 2 * ROOF_COST, room._replace(roof=False, walls=False, sides=())
    step = QUARTER if any(each.storey % 1 or each.height % 1 for each in among) else 1
    for storeys in (step * count for count in range(1, int(MOST_STOREYS / step) + 1)):
        yield HEIGHT_COST * float(storeys), room._replace(height=room.height + storeys)
        yield STOREY_COST * float(storeys), _on_storey(room, room.storey + storeys, show)
        yield STOREY_COST * float(storeys), _on_storey(room, room.storey - storeys, show)
    if room.floor:  # It can also be put level with another room, or on top of one, at any height.
        for storey in (each for other in among for each in (other.storey, other.storey + other.height)):
            yield STOREY_COST * abs(float(storey - room.storey)), _on_storey(room, storey, show)


def _reshaped(room: PlanRoom) -> Iterator[tuple[float, PlanRoom]]:
    """Yields the room moved along each axis, cut back on each side, and widened on each side and corner, with costs."""
    left, near, right, far = room.footprint
    for distance, sign_x, sign_z in itertools.product(DISTANCES, (1, -1, 0), (1, -1, 0)):
        x = sign_x * distance
        z = sign_z * distance
        moved = Footprint(left + x, near + z, right + x, far + z)
        is_diagonal = x != 0 and z != 0
        if not is_diagonal:
            yield distance, room._replace(footprint=moved)
            yield distance, room._replace(footprint=moved.shared_with(room.footprint))
        yield abs(x) + abs(z), room._replace(footprint=moved.around(room.footprint))


def _is_within_limits(room: PlanRoom) -> bool:
    """Returns whether a plan's file could hold this room."""
    footprint = room.footprint
    most_cells = max(abs(footprint.left), abs(footprint.near), footprint.width, footprint.length)
    most_storeys = max(abs(float(room.storey)), room.height)
    has_floor = min(footprint.width, footprint.length) > 0
    return has_floor and most_cells <= CELLS_PER_MODULE * FARTHEST_MODULES and most_storeys <= HIGHEST_STOREY


def room_edits(rooms: Sequence[PlanRoom], show: ShowLength) -> Iterator[Edit]:
    """Yields each edit of each room, the cheapest first. Of equal ones, that of the earlier room comes first."""
    options = [
        (cost, room, changed)
        for room in rooms
        for cost, changed in (*_restructured(room, rooms, show), *_reshaped(room))
    ]
    for _, room, changed in sorted(options, key=lambda option: option[0]):
        if changed != room and _is_within_limits(changed):
            yield _room_edit(room, changed)


def _kind_edit(link: PlanLink, by: str) -> Edit:
    return Edit(f'in this link, write by = "{by}"', lambda plan: plan.with_link(link._replace(by=by)))


def _via_edit(changed: PlanLink) -> Edit:
    points = ", ".join(f"[{x:g}, {z:g}]" for x, z in changed.via)
    words = f"in this link, write via = [{points}]" if points else "in this link, take away 'via'"
    return Edit(words, partial(Plan.with_link, changed=changed))


def detours(link: PlanLink) -> Iterator[Edit]:
    """Yields a straight path that rises or falls, led out to one side and back by ever more, so that it is longer."""
    if link.via or not link.rise or not LINK_KINDS[link.by].takes_bends or link.tier == "impossible":
        return
    (x, z), (end_x, end_z) = ([cells / CELLS_PER_MODULE for cells in room.footprint.middle] for room in link.rooms)
    runs_along_x = abs(end_x - x) >= abs(end_z - z)
    for modules in (sign * distance for distance in DETOURS for sign in (1, -1)):
        via = (
            ((x, z + modules), (end_x, end_z + modules))
            if runs_along_x
            else ((x + modules, z), (end_x + modules, end_z))
        )
        yield _via_edit(link._replace(via=via))


def gallery_edits(gallery: PlanRoom, hall: PlanRoom, show: ShowLength) -> list[Edit]:
    """Returns the edits that put a gallery above its hall's floor, and the hall's top above the gallery's."""
    edits = []
    if gallery.storey < hall.storey + QUARTER:
        raised = _on_storey(gallery, math.ceil(hall.storey / QUARTER + 1) * QUARTER, show)
        edits.append(_room_edit(gallery, raised))
        gallery = raised
    height = math.ceil((gallery.storey + gallery.height - hall.storey) / QUARTER) * QUARTER
    return [*edits, _room_edit(hall, hall._replace(height=height))] if height > hall.height else edits


def link_edits(link: PlanLink) -> Iterator[Edit]:
    """Yields the link without each of its bends, and then as each other plain kind that can have its tier.

    A barrier keeps its kind, as does a link that is passed crouching, since no plain kind asks that of the player.
    """
    for number in range(len(link.via)):
        fewer = link._replace(via=(*link.via[:number], *link.via[number + 1 :]))
        yield _via_edit(fewer)
    if LINK_KINDS[link.by].is_barrier or LINK_KINDS[link.by].is_crouched:
        return
    is_meant_to_be_hard = link.needs or link.tier not in (None, "comfortable")
    for kind in LINK_KINDS.values():
        takes_a_tier = bool(kind.counts)
        takes_its_keys = (
            (takes_a_tier or not is_meant_to_be_hard) and (kind.takes_a_width or not link.width) and not link.via
        )
        if kind.is_plain and kind.name != link.by and takes_its_keys:
            yield _kind_edit(link, kind.name)
