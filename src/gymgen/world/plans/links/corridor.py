"""A corridor of the kit's tiles, by the shortest way over free ground."""

import heapq
import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

from gymgen.character.motion.tiers import Obstacle
from gymgen.world.geometry.solids import Point
from gymgen.world.kit.placement import Placement
from gymgen.world.plans.cells import Edge, PlanCell
from gymgen.world.plans.draft import Crowded, Draft, LinkKind, Way
from gymgen.world.plans.links.openings import doorstep, mouth, on_one_storey, threshold
from gymgen.world.plans.plan import DoesNotFit, PlanLink, PlanRoom

TURN_COST = 6  # In cells of straight corridor.
OFF_CENTRE_COST, OFF_MARK_COST = 0.1, 50  # For each cell by which a mouth misses the middle of a side, or `at`.
MOST_PLACES = 20_000  # That are tried, before it is taken that there is no way.
WIDEST_DETOUR = 16  # Cells beyond the two rooms.


class _Step(NamedTuple):
    """From one cross-section of the corridor to the next."""

    start: Edge
    end: Edge

    @property
    def is_turn(self) -> bool:
        return self.start.turns != self.end.turns

    @property
    def cells(self) -> list[PlanCell]:
        return self.start.cells_ahead(2 if self.is_turn else 1)


def _steps(edge: Edge) -> Iterator[_Step]:
    yield _Step(edge, edge.advanced(1))
    yield _Step(edge, Edge(*edge.vertex(2, 2), edge.storey, (edge.turns + 1) % 4, 2))
    yield _Step(edge, Edge(*edge.vertex(0), edge.storey, (edge.turns + 3) % 4, 2))


def _mouths(draft: Draft, room: PlanRoom, mark: tuple[float, float] | None) -> dict[Edge, float]:
    """Those that are free, with what each costs."""

    def cost(slot: Edge, side: Edge) -> float:
        return (OFF_MARK_COST if mark else OFF_CENTRE_COST) * math.dist(slot.middle, mark or side.middle)

    if max(room.footprint.width, room.footprint.length) < 2:
        raise DoesNotFit(f"a corridor is a module wide, and '{room.name}' has no side that long")
    costs = {slot: cost(slot, side) for side in room.footprint.sides(room.storey) for slot in side.parts(2)}
    return {
        slot: each
        for slot, each in costs.items()
        if draft.fits(Way((), openings=mouth(draft, slot), clear=[doorstep(draft, room, slot)]))
    }


def _route(draft: Draft, link: PlanLink) -> list[_Step]:
    """By A*. It is empty if there is none."""
    goal = link.end.footprint
    left, near, right, far = goal.around(link.start.footprint, WIDEST_DETOUR)
    ends = {slot.reversed: cost for slot, cost in _mouths(draft, link.end, None).items()}

    def is_free(cell: PlanCell) -> bool:
        is_near = left <= cell[0] < right and near <= cell[1] < far
        return is_near and cell not in draft.lattice.room_at and cell not in draft.outdoors

    def still_to_go(edge: Edge) -> float:
        x, z = edge.middle
        across = max(0, goal.left - x, x - goal.right)
        along = max(0, goal.near - z, z - goal.far)
        must_turn = along > 0 if edge.turns % 2 else across > 0
        return ends.get(edge, across + along + (TURN_COST - 2) * must_turn)

    # Each is the least that a route could cost, its cost so far, negated, and its last step. So of two that
    # promise alike, the one that is further on is taken first.
    queue: list[tuple[float, float, _Step]] = []
    came_by: dict[Edge, _Step | None] = {}

    def go_on(edge: Edge, cost: float) -> None:
        for step in (each for each in _steps(edge) if each.end not in came_by and all(map(is_free, each.cells))):
            more = cost + (TURN_COST if step.is_turn else 1)
            heapq.heappush(queue, (more + still_to_go(step.end), -more, step))

    for slot, cost in _mouths(draft, link.start, link.mark).items():
        came_by[slot] = None
        go_on(slot, cost)
    while queue and len(came_by) < MOST_PLACES:
        _, negated_cost, step = heapq.heappop(queue)
        if step.end in ends:
            route = [step]
            while earlier := came_by[route[-1].start]:
                route.append(earlier)
            return route[::-1]
        if step.end not in came_by:
            came_by[step.end] = step
            go_on(step.end, -negated_cost)
    return []


def _tiles(draft: Draft, route: list[_Step]) -> Iterator[Placement]:
    for is_turn, group in itertools.groupby(route, key=lambda step: step.is_turn):
        steps = list(group)
        if is_turn:  # The kit's corner turns toward +X, so one that turns the other way is entered from its far end.
            backs = (
                each.start if each.end.turns == (each.start.turns + 1) % 4 else each.end.reversed for each in steps
            )
            yield from (draft.stance(back).placed(draft.kit["corridor_corner"]) for back in backs)
            continue
        for i in range(0, len(steps), 2):
            id = "corridor_straight" if steps[i + 1 :] else "corridor_straight_half"
            yield draft.stance(steps[i].start).placed(draft.kit[id])


def _waypoints(draft: Draft, route: list[_Step]) -> Iterator[Point]:
    yield draft.centred(route[0].start).point(0, 0, -threshold(draft))
    yield from (draft.centred(step.start).point(0, 0, draft.half) for step in route if step.is_turn)
    yield draft.centred(route[-1].end).point(0, 0, threshold(draft))


def _way(draft: Draft, link: PlanLink) -> Way:
    on_one_storey(link)
    route = _route(draft, link)
    cells = [cell for step in route for cell in step.cells]
    if not route or len(set(cells)) < len(cells):
        raise Crowded(f"there is no free ground, a module wide, from '{link.start.name}' to '{link.end.name}'")
    first = route[0].start
    last = route[-1].end.reversed
    width = Obstacle("corridor", draft.sizes.grid.metres(draft.sizes.corridor_width))
    return Way(
        trials=[draft.trial(width, *leg) for leg in itertools.pairwise(_waypoints(draft, route))],
        placements=list(_tiles(draft, route)),
        openings=mouth(draft, first) | mouth(draft, last),
        clear=[doorstep(draft, link.start, first), doorstep(draft, link.end, last)],
        outdoors=cells,
        floors=cells,
        roofs=cells,
    )


CORRIDOR = LinkKind("corridor", way=_way, is_plain=True)
