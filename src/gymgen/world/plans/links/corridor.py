"""A link that is a roofed corridor of the kit's tiles, between two rooms on one storey.

An A* search finds the cheapest route over ground that no room or link has. It moves a cross-section of the corridor,
which is an `Edge` that is as long as the corridor is wide and faces the way that the corridor goes.
"""

import heapq
import itertools
import math
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from gymgen.character.motion.tiers import Obstacle
from gymgen.core.errors import BadValue
from gymgen.world.geometry.solids import Point
from gymgen.world.kit import corridors
from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement
from gymgen.world.plans.cells import CELLS_PER_MODULE, Edge, PlanCell, Space, modules_text
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.faults import CrowdedOut, DoesNotFit
from gymgen.world.plans.links.entrances import (
    clear_width,
    floor_at_entrance,
    opening_at,
    require_one_storey,
    standing_depth,
)
from gymgen.world.plans.links.kind import LinkKind
from gymgen.world.plans.plan import PlanLink, PlanRoom
from gymgen.world.plans.proposal import Proposal
from gymgen.world.plans.wall_pieces import opening_width

# Costs, where one cell of straight corridor costs 1.
TURN_COST = 6  # With less, corridors zigzag. With more, they go a long way round to save a corner.
OFF_CENTRE_COST = 0.1  # For each cell from the middle of a room's side to the entrance. It should only break ties.
OFF_POSITION_COST = 50  # For each cell from the link's `at` to the entrance. With less, a shorter route overrules `at`.
# Limits on the search. With less, a winding route is missed. With more, a room that is walled in is refused slowly.
MOST_CROSS_SECTIONS = 20_000
WIDEST_DETOUR_CELLS = 16  # Beyond the rectangle around the two rooms.


class _Step(NamedTuple):
    """A cell's length of straight corridor, or one corner."""

    start: Edge  # The cross-section where it is entered.
    end: Edge  # The cross-section where it is left.

    @property
    def is_turn(self) -> bool:
        return self.start.turns != self.end.turns

    @property
    def cells(self) -> list[PlanCell]:
        return self.start.cells_ahead(self.start.cells if self.is_turn else 1)


class _Queued(NamedTuple):
    """A step that the search may take next. The least is taken first, so of two that promise alike, the further on."""

    estimated_total: float  # The least that a whole route by this step could cost.
    negated_cost: float  # Minus the cost of the route as far as the end of this step.
    step: _Step


def _steps_from(section: Edge) -> Iterator[_Step]:
    """Yields the three steps from a cross-section: straight on, and round a corner to each side."""
    width = section.cells
    far_corner = section.vertex(width, width)
    yield _Step(section, section.advanced(1))
    yield _Step(section, Edge(*far_corner, section.y, (section.turns + 1) % 4, width))
    yield _Step(section, Edge(*section.vertex(0), section.y, (section.turns + 3) % 4, width))


def _width_cells(link: PlanLink) -> int:
    """The kit's tiles are a module wide."""
    return link.width_cells or CELLS_PER_MODULE


def _width_text(link: PlanLink) -> str:
    return f"{modules_text(link.width_cells) if link.width_cells else 'a module'} wide"


def _free_entrances(
    draft: Draft, link: PlanLink, room: PlanRoom, at_cells: tuple[float, float] | None
) -> dict[Edge, float]:
    """Returns the cost of each entrance that a corridor could have in a room, leaving out those that are taken."""
    if max(room.footprint.width, room.footprint.length) < _width_cells(link):
        raise DoesNotFit(f"a corridor is {_width_text(link)}, and '{room.name}' has no side that long")
    cost_per_cell = OFF_POSITION_COST if at_cells else OFF_CENTRE_COST
    costs = {}
    for side in room.footprint.sides(room.y):
        for entrance in side.parts(_width_cells(link)):
            floor = floor_at_entrance(draft, room, entrance)
            if draft.fits(Proposal(openings=opening_at(draft, entrance), kept_clear=[floor])):
                costs[entrance] = cost_per_cell * math.dist(entrance.middle, at_cells or side.middle)
    return costs


def _space_of(draft: Draft, cell: PlanCell) -> Space:
    x, z, y = cell
    return (x, z), (y, y + draft.sizes.storey)


def _has_space(draft: Draft, cell: PlanCell) -> bool:
    """Returns whether a storey of corridor could stand on a cell."""
    column, heights = _space_of(draft, cell)
    in_the_column = [*(room.heights for room in draft.room_map.rooms_in(column)), *draft.outdoors_in(column)]
    return not any(draft.room_map.are_too_near(heights, other) for other in in_the_column)


class _RouteSearch:
    """The A* search for one link's corridor."""

    def __init__(self, draft: Draft, link: PlanLink) -> None:
        self._has_space = cache(partial(_has_space, draft))
        self._goal = link.end.footprint
        self._bounds = self._goal.around(link.start.footprint, WIDEST_DETOUR_CELLS)
        # The cost of ending, and of starting, at each cross-section where a route can.
        ends = _free_entrances(draft, link, link.end, None)
        self._ends = {entrance.reversed: cost for entrance, cost in ends.items()}
        self._starts = _free_entrances(draft, link, link.start, link.at_cells)
        self._queue: list[_Queued] = []  # A heap.
        self._reached_by: dict[Edge, _Step | None] = {}  # The last step to each cross-section. A start has none.

    def route(self) -> list[_Step]:
        """Returns the steps of the cheapest route from one room to the other, or no steps if it finds no route."""
        for entrance, cost in self._starts.items():
            self._reached_by[entrance] = None
            self._queue_steps_from(entrance, cost)
        while self._queue and len(self._reached_by) < MOST_CROSS_SECTIONS:
            _, negated_cost, step = heapq.heappop(self._queue)
            if step.end in self._ends:
                return self._route_ending_with(step)
            if step.end not in self._reached_by:
                self._reached_by[step.end] = step
                self._queue_steps_from(step.end, -negated_cost)
        return []

    def _is_free(self, cell: PlanCell) -> bool:
        x, z, _ = cell
        left, near, right, far = self._bounds
        return left <= x < right and near <= z < far and self._has_space(cell)

    def _least_cost_to_go(self, section: Edge) -> float:
        """Returns an estimate, which errs low, of the cost from a cross-section to the end of the route."""
        if section in self._ends:
            return self._ends[section]
        x, z = section.middle
        cells_x = max(0, self._goal.left - x, x - self._goal.right)
        cells_z = max(0, self._goal.near - z, z - self._goal.far)
        cells_aside = cells_z if section.faces_along_x else cells_x
        turn_cost = TURN_COST - section.cells if cells_aside > 0 else 0  # A corner covers some of the distance too.
        return cells_x + cells_z + turn_cost

    def _queue_steps_from(self, section: Edge, cost_so_far: float) -> None:
        for step in _steps_from(section):
            if step.end not in self._reached_by and all(map(self._is_free, step.cells)):
                cost = cost_so_far + (TURN_COST if step.is_turn else 1)
                heapq.heappush(self._queue, _Queued(cost + self._least_cost_to_go(step.end), -cost, step))

    def _route_ending_with(self, last: _Step) -> list[_Step]:
        backward = [last]
        while earlier := self._reached_by[backward[-1].start]:
            backward.append(earlier)
        return backward[::-1]


def _tile(draft: Draft, id: str, cells: int) -> Piece:
    """Returns one of the kit's tiles, or one like it that is so many cells wide and has the thinnest walls."""
    if cells == CELLS_PER_MODULE:
        return draft.kit[id]
    sizes = draft.sizes._replace(module=cells * draft.cell_size)
    width = clear_width(draft, cells)
    make = partial(corridors.junction, ("back", "right"), sizes, width=width)
    if id != "corridor_corner":
        make = partial(corridors.straight, sizes, length=round(draft.kit[id].far_corner.z), width=width)
    return draft.extra_piece(f"{id}_wide_{cells}", f"A tile of corridor, {modules_text(cells)} wide", make)


def _corner_tile(draft: Draft, step: _Step) -> Placement:
    """Returns the tile for a turn. The kit's corner turns toward +X, so for the other way it is laid backward."""
    turns_toward_x = step.end.turns == (step.start.turns + 1) % 4
    entry = step.start if turns_toward_x else step.end.reversed
    return draft.frame_at_start(entry).placed(_tile(draft, "corridor_corner", entry.cells))


def _straight_tiles(draft: Draft, steps: list[_Step]) -> Iterator[Placement]:
    """Yields the tiles of a straight run: whole modules, and then half of one if a cell is left over."""
    for index in range(0, len(steps), CELLS_PER_MODULE):
        is_whole = len(steps) - index >= CELLS_PER_MODULE
        start = steps[index].start
        tile = _tile(draft, "corridor_straight" if is_whole else "corridor_straight_half", start.cells)
        yield draft.frame_at_start(start).placed(tile)


def _tiles(draft: Draft, route: list[_Step]) -> Iterator[Placement]:
    for is_turn, steps in itertools.groupby(route, key=lambda step: step.is_turn):
        if is_turn:
            yield from (_corner_tile(draft, step) for step in steps)
        else:
            yield from _straight_tiles(draft, list(steps))


def _waypoints(draft: Draft, route: list[_Step]) -> Iterator[Point]:
    """Yields a point inside the first room, the middle of each corner, and a point inside the last room."""
    yield draft.frame_at_middle(route[0].start).point(0, 0, -standing_depth(draft))
    half_width = route[0].start.cells * draft.cell_size // 2
    yield from (draft.frame_at_middle(step.start).point(0, 0, half_width) for step in route if step.is_turn)
    yield draft.frame_at_middle(route[-1].end).point(0, 0, standing_depth(draft))


def _built_along(draft: Draft, route: list[_Step]) -> Proposal:
    """Returns the tiles and the roof of a route, and the space that they take."""
    cells = [cell for step in route for cell in step.cells]
    outdoors = [_space_of(draft, cell) for cell in cells]
    return Proposal(placements=list(_tiles(draft, route)), floor_cells=cells, roof_cells=cells, outdoors=outdoors)


def straight_corridor(draft: Draft, start: Edge, length_cells: int) -> Proposal | None:
    """Returns a corridor straight ahead from an edge, with no openings or trials, or None if a room is in its way."""
    heights = (start.y, start.y + draft.sizes.storey)
    rooms = (room for column in start.columns_ahead(length_cells) for room in draft.room_map.rooms_in(column))
    if any(draft.room_map.are_too_near(heights, room.heights) for room in rooms):
        return None
    return _built_along(draft, [_Step(start.advanced(n), start.advanced(n + 1)) for n in range(length_cells)])


def _place_corridor(draft: Draft, link: PlanLink) -> Proposal:
    require_one_storey(link)
    route = _RouteSearch(draft, link).route()
    cells = [cell for step in route for cell in step.cells]
    crosses_itself = len(set(cells)) < len(cells)
    if not route or crosses_itself:
        raise CrowdedOut(f"there is no free ground, {_width_text(link)}, from '{link.start.name}' to '{link.end.name}'")
    first = route[0].start
    last = route[-1].end.reversed
    is_wide = first.cells != CELLS_PER_MODULE
    width = clear_width(draft, first.cells) if is_wide else draft.sizes.corridor_width
    if is_wide and not opening_width(draft.sizes, "arch", first.cells):
        raise BadValue(f"it would be only {draft.show(width)} between its walls", "take away 'width'")
    obstacle = Obstacle("corridor", draft.sizes.grid.metres(width))
    return _built_along(draft, route)._replace(
        trials=[draft.trial(obstacle, start, goal) for start, goal in itertools.pairwise(_waypoints(draft, route))],
        openings=opening_at(draft, first, is_wide=is_wide) + opening_at(draft, last, is_wide=is_wide),
        kept_clear=[floor_at_entrance(draft, link.start, first), floor_at_entrance(draft, link.end, last)],
    )


CORRIDOR = LinkKind("corridor", place=_place_corridor, is_plain=True, takes_a_width=True)
