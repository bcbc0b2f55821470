"""A link that is a roofed corridor of the kit's tiles, between two rooms on one storey.

An A* search finds the cheapest route over ground that no room or link has. It moves a cross-section of the corridor,
which is an `Edge` that is a module long and faces the way that the corridor goes.
"""

import heapq
import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

from gymgen.character.motion.tiers import Obstacle
from gymgen.world.geometry.solids import Point
from gymgen.world.kit.placement import Placement
from gymgen.world.plans.cells import CELLS_PER_MODULE, Edge, PlanCell
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.faults import CrowdedOut, DoesNotFit
from gymgen.world.plans.links.entrances import floor_at_entrance, opening_at, require_one_storey, standing_depth
from gymgen.world.plans.links.kind import LinkKind
from gymgen.world.plans.plan import PlanLink, PlanRoom
from gymgen.world.plans.proposal import Proposal

WIDTH_CELLS = CELLS_PER_MODULE  # That of the kit's corridor tiles.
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
        return self.start.cells_ahead(WIDTH_CELLS if self.is_turn else 1)


class _Queued(NamedTuple):
    """A step that the search may take next. The least is taken first, so of two that promise alike, the further on."""

    estimated_total: float  # The least that a whole route by this step could cost.
    negated_cost: float  # Minus the cost of the route as far as the end of this step.
    step: _Step


def _steps_from(section: Edge) -> Iterator[_Step]:
    """Yields the three steps from a cross-section: straight on, and round a corner to each side."""
    storey = section.storey
    far_corner = section.vertex(WIDTH_CELLS, WIDTH_CELLS)
    yield _Step(section, section.advanced(1))
    yield _Step(section, Edge(*far_corner, storey, (section.turns + 1) % 4, WIDTH_CELLS))
    yield _Step(section, Edge(*section.vertex(0), storey, (section.turns + 3) % 4, WIDTH_CELLS))


def _free_entrances(draft: Draft, room: PlanRoom, at_cells: tuple[float, float] | None) -> dict[Edge, float]:
    """Returns the cost of each entrance that a corridor could have in a room, leaving out those that are taken."""
    if max(room.footprint.width, room.footprint.length) < WIDTH_CELLS:
        raise DoesNotFit(f"a corridor is a module wide, and '{room.name}' has no side that long")
    cost_per_cell = OFF_POSITION_COST if at_cells else OFF_CENTRE_COST
    costs = {}
    for side in room.footprint.sides(room.storey):
        for entrance in side.parts(WIDTH_CELLS):
            floor = floor_at_entrance(draft, room, entrance)
            if draft.fits(Proposal(openings=opening_at(draft, entrance), kept_clear=[floor])):
                costs[entrance] = cost_per_cell * math.dist(entrance.middle, at_cells or side.middle)
    return costs


class _RouteSearch:
    """The A* search for one link's corridor."""

    def __init__(self, draft: Draft, link: PlanLink) -> None:
        self._draft = draft
        self._goal = link.end.footprint
        self._bounds = self._goal.around(link.start.footprint, WIDEST_DETOUR_CELLS)
        # The cost of ending, and of starting, at each cross-section where a route can.
        self._ends = {entrance.reversed: cost for entrance, cost in _free_entrances(draft, link.end, None).items()}
        self._starts = _free_entrances(draft, link.start, link.at_cells)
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
        is_in_bounds = left <= x < right and near <= z < far
        return is_in_bounds and cell not in self._draft.room_map.room_at and cell not in self._draft.outdoor_cells

    def _least_cost_to_go(self, section: Edge) -> float:
        """Returns an estimate, which errs low, of the cost from a cross-section to the end of the route."""
        if section in self._ends:
            return self._ends[section]
        x, z = section.middle
        cells_x = max(0, self._goal.left - x, x - self._goal.right)
        cells_z = max(0, self._goal.near - z, z - self._goal.far)
        cells_aside = cells_z if section.faces_along_x else cells_x
        turn_cost = TURN_COST - WIDTH_CELLS if cells_aside > 0 else 0  # A corner covers some of the distance too.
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


def _corner_tile(draft: Draft, step: _Step) -> Placement:
    """Returns the tile for a turn. The kit's corner turns toward +X, so for the other way it is laid backward."""
    turns_toward_x = step.end.turns == (step.start.turns + 1) % 4
    entry = step.start if turns_toward_x else step.end.reversed
    return draft.frame_at_start(entry).placed(draft.kit["corridor_corner"])


def _straight_tiles(draft: Draft, steps: list[_Step]) -> Iterator[Placement]:
    """Yields the tiles of a straight run: whole modules, and then half of one if a cell is left over."""
    for index in range(0, len(steps), CELLS_PER_MODULE):
        is_whole = len(steps) - index >= CELLS_PER_MODULE
        tile = draft.kit["corridor_straight" if is_whole else "corridor_straight_half"]
        yield draft.frame_at_start(steps[index].start).placed(tile)


def _tiles(draft: Draft, route: list[_Step]) -> Iterator[Placement]:
    for is_turn, steps in itertools.groupby(route, key=lambda step: step.is_turn):
        if is_turn:
            yield from (_corner_tile(draft, step) for step in steps)
        else:
            yield from _straight_tiles(draft, list(steps))


def _waypoints(draft: Draft, route: list[_Step]) -> Iterator[Point]:
    """Yields a point inside the first room, the middle of each corner, and a point inside the last room."""
    yield draft.frame_at_middle(route[0].start).point(0, 0, -standing_depth(draft))
    yield from (draft.frame_at_middle(step.start).point(0, 0, draft.cell_size) for step in route if step.is_turn)
    yield draft.frame_at_middle(route[-1].end).point(0, 0, standing_depth(draft))


def _place_corridor(draft: Draft, link: PlanLink) -> Proposal:
    require_one_storey(link)
    route = _RouteSearch(draft, link).route()
    cells = [cell for step in route for cell in step.cells]
    crosses_itself = len(set(cells)) < len(cells)
    if not route or crosses_itself:
        raise CrowdedOut(f"there is no free ground, a module wide, from '{link.start.name}' to '{link.end.name}'")
    first = route[0].start
    last = route[-1].end.reversed
    obstacle = Obstacle("corridor", draft.sizes.grid.metres(draft.sizes.corridor_width))
    return Proposal(
        trials=[draft.trial(obstacle, start, goal) for start, goal in itertools.pairwise(_waypoints(draft, route))],
        placements=list(_tiles(draft, route)),
        openings=opening_at(draft, first) | opening_at(draft, last),
        floor_cells=cells,
        roof_cells=cells,
        kept_clear=[floor_at_entrance(draft, link.start, first), floor_at_entrance(draft, link.end, last)],
        outdoor_cells=cells,
    )


CORRIDOR = LinkKind("corridor", place=_place_corridor, is_plain=True)
