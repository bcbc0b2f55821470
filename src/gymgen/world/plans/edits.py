"""The small changes that a designer might make to a plan, each in the words that would go in its file."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from gymgen.world.plans.cells import Footprint
from gymgen.world.plans.links.table import LINK_KINDS
from gymgen.world.plans.plan import FARTHEST_MODULES, HIGHEST_STOREY, Plan, PlanLink, PlanRoom, room_key

# How far a room is moved or widened, in cells: by half modules up to four modules, and then by whole ones. Going
# further makes a refusal slower, and gives fixes that redraw the level.
DISTANCES = (*range(1, 9), *range(10, 25, 2))
MOST_STOREYS = 3  # By which a room is raised, lowered or made taller.
# What an edit costs the designer's idea of the level, where moving a room by one cell costs 1.
ROOF_COST = 1.5
STOREY_COST = 4


class Edit(NamedTuple):
    words: str
    applied: Callable[[Plan], Plan]
    room: PlanRoom | None = None  # As it is afterwards, if a room is what changes.
    is_structural: bool = False  # It changes a roof, a height or a storey, and so may need a second edit beside it.


def _lines(was: PlanRoom, now: PlanRoom) -> list[str]:
    def values(room: PlanRoom) -> dict[str, str]:
        footprint = room.footprint
        return {
            "at": f"[{footprint.left / 2:g}, {footprint.near / 2:g}]",
            "size": f"[{footprint.width / 2:g}, {footprint.length / 2:g}]",
            **{key: str(getattr(room, key)).lower() for key in ("storey", "height", "roof", "walls")},
        }

    return [f"{key} = {value}" for key, value in values(now).items() if value != values(was)[key]]


def _edit(was: PlanRoom, now: PlanRoom) -> Edit:
    words = f"in [{room_key(was.name)}], write {' and '.join(_lines(was, now))}"
    return Edit(words, lambda plan: plan.with_room(now), now, is_structural=now.footprint == was.footprint)


def _restructured(room: PlanRoom) -> Iterator[tuple[float, PlanRoom]]:
    yield ROOF_COST, room._replace(roof=False)
    yield ROOF_COST, room._replace(walls=True)
    yield 2 * ROOF_COST, room._replace(roof=False, walls=False)
    for storeys in range(1, MOST_STOREYS + 1):
        yield storeys, room._replace(height=room.height + storeys)
        yield STOREY_COST * storeys, room._replace(storey=room.storey + storeys)
        yield STOREY_COST * storeys, room._replace(storey=room.storey - storeys)


def _reshaped(room: PlanRoom) -> Iterator[tuple[float, PlanRoom]]:
    """Yields the room moved along each axis, and widened on each side and at each corner."""
    left, near, right, far = room.footprint
    for distance, way_x, way_z in itertools.product(DISTANCES, (1, -1, 0), (1, -1, 0)):
        x = way_x * distance
        z = way_z * distance
        moved = Footprint(left + x, near + z, right + x, far + z)
        if not (x and z):
            yield distance, room._replace(footprint=moved)
        yield abs(x) + abs(z), room._replace(footprint=moved.around(room.footprint))


def _is_within_limits(room: PlanRoom) -> bool:
    left, near, _, _ = footprint = room.footprint
    farthest_cells = max(abs(left), abs(near), footprint.width, footprint.length)
    return farthest_cells <= 2 * FARTHEST_MODULES and max(abs(room.storey), room.height) <= HIGHEST_STOREY


def room_edits(rooms: Sequence[PlanRoom]) -> Iterator[Edit]:
    """Yields each edit of each room, the smallest first. Of equal ones, that of the earlier room comes first."""
    options = [(cost, room, changed) for room in rooms for cost, changed in (*_restructured(room), *_reshaped(room))]
    for _, room, changed in sorted(options, key=lambda option: option[0]):
        if changed != room and _is_within_limits(changed):
            yield _edit(room, changed)


def _as_kind(link: PlanLink, by: str) -> Edit:
    return Edit(f'in this link, write by = "{by}"', lambda plan: plan.with_link(link._replace(by=by)))


def link_edits(link: PlanLink) -> Iterator[Edit]:
    """Yields each other kind of link that would be as hard as this one. None is offered for a barrier."""
    has_tier = link.needs or link.tier not in (None, "comfortable")
    if LINK_KINDS[link.by].is_barrier:
        return
    for kind in LINK_KINDS.values():
        if kind.is_plain and kind.name != link.by and (kind.counts or not has_tier):
            yield _as_kind(link, kind.name)
