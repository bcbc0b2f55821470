"""Takes a causeway of platforms, and gives the space that it needs, and any reason why it cannot be built as it is."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from gymgen.world.plans.cells import Column, Space
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.faults import DoesNotFit
from gymgen.world.plans.floor_areas import FloorArea
from gymgen.world.plans.heights import Heights, overlap
from gymgen.world.plans.links.jumps.decks import Causeway
from gymgen.world.plans.links.jumps.ends import air_over
from gymgen.world.plans.links.sizing import ObstacleSizer
from gymgen.world.plans.plan import PlanLink, PlanRoom
from gymgen.world.plans.platforms import Deck

TOUCHING = 0.01  # In counts, or square counts. Outlines that overlap by less than this only touch.


class Volume(NamedTuple):
    """An outline as seen from above, between two heights."""

    outline: BaseGeometry
    heights: Heights

    def meets(self, other: "Volume") -> bool:
        return overlap(self.heights, other.heights) and self.outline.intersection(other.outline).area > TOUCHING

    def area_in(self, room: PlanRoom) -> FloorArea:
        """Returns the least rectangle of a room's floor that holds it."""
        left, near, right, far = self.outline.bounds
        return FloorArea(room.id, (left, right), (near, far))


def floor_outline(draft: Draft, room: PlanRoom) -> shapely.Polygon:
    left, near, right, far = (cells * draft.cell_size for cells in room.footprint)
    return shapely.box(left, near, right, far)


def solid_of(draft: Draft, deck: Deck) -> Volume:
    return Volume(deck.outline, (deck.y - draft.sizes.slab, deck.y))


def air_of(draft: Draft, causeway: Causeway) -> list[Volume]:
    """Returns, for each jump, the air that it needs: over the platforms at both of its ends, and over its gap."""
    grid = draft.sizes.grid
    plain_jump = grid.at_least(max(mover.free_jump_ceiling_m for mover in draft.cast.jumpers or draft.cast), 1)
    volumes = []
    for jump, (before, after) in zip(causeway.jumps, itertools.pairwise(causeway.decks), strict=True):
        gap = jump.ray.strip((0, jump.hop.gap), draft.sizes.stair_width)
        top = air_over(draft, jump.y)[1] if jump.hop.is_hard else jump.y + plain_jump
        heights = (min(before.y, after.y) - draft.sizes.slab, max(top, after.y + draft.sizes.door_height))
        volumes.append(Volume(shapely.union_all([before.outline, gap, after.outline]), heights))
    return volumes


def _columns_under(draft: Draft, outline: BaseGeometry) -> list[Column]:
    left, near, right, far = outline.bounds
    columns = draft.columns_over(FloorArea("", (left, right), (near, far)))
    corners = np.array(columns).T * draft.cell_size
    cells = shapely.box(*(corners + TOUCHING), *(corners + draft.cell_size - TOUCHING))
    return list(itertools.compress(columns, shapely.intersects(outline, cells)))


def spaces_of(draft: Draft, volumes: list[Volume]) -> list[Space]:
    return [(column, volume.heights) for volume in volumes for column in _columns_under(draft, volume.outline)]


def _shell_of(draft: Draft, room: PlanRoom) -> Iterator[Volume]:
    """Yields a room's floor, its roof, and the band that its walls or its posts stand in."""
    sizes = draft.sizes
    outline = floor_outline(draft, room)
    yield solid_of(draft, Deck(outline, room.y))
    if room.roof:
        yield solid_of(draft, Deck(outline, room.top))
    if room.walls or room.roof:
        inside = outline.buffer(-sizes.wall_thickness, join_style="mitre")
        yield Volume(outline.difference(inside), room.heights)


def _meeting(volumes: list[Volume], others: list[Volume]) -> Iterator[tuple[int, int]]:
    """Yields the indices of each two volumes that share any space, one from each list."""
    tree = shapely.STRtree([other.outline for other in others])
    near_pairs = tree.query([volume.outline for volume in volumes]).T.tolist()
    return ((one, other) for one, other in near_pairs if volumes[one].meets(others[other]))


def rooms_under(draft: Draft, volumes: list[Volume]) -> list[PlanRoom]:
    """Returns the rooms that are over, under or around any of some volumes."""
    rooms = draft.room_map.rooms
    tree = shapely.STRtree([volume.outline for volume in volumes])
    touched, _ = tree.query([floor_outline(draft, room) for room in rooms])
    return [rooms[index] for index in np.unique(touched)]


def check_nothing_is_in_the_way(draft: Draft, causeway: Causeway, air: list[Volume]) -> None:
    for room in rooms_under(draft, air):
        if any(_meeting(list(_shell_of(draft, room)), air)):
            raise DoesNotFit(f"'{room.name}' is in the way of its jumps", in_the_way=[room])
    solids = [solid_of(draft, deck) for deck in causeway.decks]
    if any(deck not in (jump, jump + 1) for jump, deck in _meeting(air, solids)):
        raise DoesNotFit("its path runs into itself")


def check_it_cannot_be_skipped(sizer: ObstacleSizer, link: PlanLink, causeway: Causeway) -> None:
    """Refuses a causeway in which an easier jump leads past the hard one."""
    draft = sizer.draft
    metres = draft.sizes.grid.metres
    # A room with a wall on every side can be left only by the link's own entrance.
    start, end = (
        [] if room.walls and not room.sides else [Deck(floor_outline(draft, room), room.y)] for room in link.rooms
    )
    # Nothing that is wider apart than the longest jump, with the whole drop, needs to be judged.
    farthest = draft.sizes.grid.counts(sizer.too_easy_with_m(-metres(link.rise)))
    for number, jump in enumerate(causeway.jumps):
        if not jump.hop.is_hard:
            continue
        for before, after in itertools.product(
            [*start, *causeway.decks[: number + 1]], [*causeway.decks[number + 1 :], *end]
        ):
            gap = before.outline.distance(after.outline)
            if gap <= farthest and 0 < metres(gap) + TOUCHING <= sizer.too_easy_with_m(metres(after.y - before.y)):
                raise DoesNotFit(f"{sizer.description} could be skipped, since its path comes back too near to itself")
