"""Where a link can go through a room's edge, and what it needs there: an opening in any wall, and clear floor.

An entrance is the `Edge` that a link goes through. It faces out of the room, and is one or two cells long unless the
link has a `width`.
"""

import math

from gymgen.core.errors import BadValue
from gymgen.world.plans.cells import CELLS_PER_MODULE, Edge, Footprint, Panel, modules_text
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.faults import DoesNotFit
from gymgen.world.plans.floor_areas import FloorArea
from gymgen.world.plans.plan import PlanLink, PlanRoom
from gymgen.world.plans.proposal import Opening, OpeningKind
from gymgen.world.plans.wall_pieces import opening_width


def require_one_storey(link: PlanLink) -> None:
    """Refuses a link whose rooms have their floors at different heights."""
    start, end = link.rooms
    if link.rise:
        raise DoesNotFit(f"'{start.name}' is {start.floor_text}, and '{end.name}' {end.floor_text}")


def require_a_rise(link: PlanLink) -> None:
    if not link.rise:
        raise DoesNotFit(f"'{link.start.name}' and '{link.end.name}' are on one storey")


def shared_edge(one: PlanRoom, other: PlanRoom, y: int) -> Edge:
    """Returns the edge where two rooms touch, facing out of the first. Rooms that do not touch are refused."""
    what = f"'{one.name}' and '{other.name}' share no wall"
    facing = one.footprint.facing(other.footprint, y)
    if not facing:
        raise DoesNotFit(what)
    edge, cells_apart = facing
    if cells_apart:
        raise DoesNotFit(f"{what}: they are {modules_text(cells_apart)} apart")
    return edge


def entrances_along(edge: Edge, link: PlanLink) -> list[Edge]:
    """Returns every place for an entrance along an edge: those that are a module long, and then those of half that.

    A link that has a `width` has only entrances of that length.

    Of each length, the nearest to the link's `at` come first, or if it has none, the nearest to the edge's middle.
    """
    wanted = link.at_cells or edge.middle

    def rank(entrance: Edge) -> tuple[float, tuple[float, float]]:
        return math.dist(entrance.middle, wanted), entrance.middle

    if link.width_cells > edge.cells:
        raise DoesNotFit(f"it is {modules_text(link.width_cells)} wide, and its rooms share {modules_text(edge.cells)}")
    if link.width_cells:
        return sorted(edge.parts(link.width_cells), key=rank)
    return [*sorted(edge.parts(CELLS_PER_MODULE), key=rank), *sorted(edge.parts(1), key=rank)]


def wide_entrances_along(draft: Draft, edge: Edge, link: PlanLink, kind: OpeningKind = "arch") -> list[Edge]:
    """Returns the entrances along an edge that are wide enough for an opening, the best first. There must be some."""
    sizes = draft.sizes
    entrances = [entrance for entrance in entrances_along(edge, link) if opening_width(sizes, kind, entrance.cells)]
    if entrances:
        return entrances
    needed = draft.show(sizes.door_width + 2 * sizes.wall_thickness)
    if edge.cells == 1:
        raise DoesNotFit(f"it needs {needed} of wall, and these rooms have {draft.show(draft.cell_size)} for it")
    what = f"it needs {needed} of wall, and a module is {draft.show(sizes.module)}"
    raise BadValue(what, "narrow door_width in [kit], or widen module")


def opening_at(draft: Draft, entrance: Edge, kind: OpeningKind = "arch", *, is_wide: bool = False) -> list[Opening]:
    """Returns the opening to cut at an entrance, for `Proposal.openings`. It is empty where there is no wall.

    In a fence, or in a wall that is less than a storey high, it is a gap.
    """
    wall = draft.room_map.wall_on(entrance)
    if not wall:
        return []
    panel = Panel(wall, wall.y + draft.sizes.storey)
    return [Opening(panel, kind if draft.room_map.can_hold_an_opening(wall) else "open", is_wide)]


def where_a_hatch_may_be(link: PlanLink) -> Footprint:
    """Returns the cells where one of a link's rooms is right over the other, less a cell all round for the walls."""
    lower, upper = link.lower_first
    if lower.top != upper.y:
        raise DoesNotFit(f"'{lower.name}' does not reach up to the floor of '{upper.name}'")
    left, near, right, far = lower.footprint.shared_with(upper.footprint)
    return Footprint(left + 1, near + 1, right - 1, far - 1)


def is_clear_below(draft: Draft, link: PlanLink, hatch: Footprint) -> bool:
    """Returns whether no gallery is between a hatch and the lower of a link's rooms."""
    lower, _ = link.lower_first
    return not any(room.inside == lower.id for column in hatch.columns() for room in draft.room_map.rooms_in(column))


def clear_width(draft: Draft, cells: int) -> int:
    """Returns what is left of so many cells between two walls."""
    return cells * draft.cell_size - 2 * draft.sizes.wall_thickness


def standing_depth(draft: Draft) -> int:
    """Returns how far in from a room's edge a player stands, clear of its wall, at the start or the end of a trial."""
    return draft.sizes.wall_thickness + draft.sizes.body_width


def floor_at_entrance(draft: Draft, room: PlanRoom, entrance: Edge, *, least_depth: float = 0) -> FloorArea:
    """Returns the floor just inside a room's entrance, which must be kept clear for a player to use it."""
    half_width = opening_width(draft.sizes, "arch", entrance.cells, is_wide=entrance.cells > CELLS_PER_MODULE) / 2
    depth = max(least_depth, standing_depth(draft) + draft.sizes.body_width / 2)
    return draft.frame_at_middle(entrance).floor_area(room, (-half_width, half_width), (-depth, 0))
