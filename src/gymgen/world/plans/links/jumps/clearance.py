"""Takes a course of platforms, and gives the space that it needs, and any reason why it cannot be built as it is."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from gymgen.world.plans.cells import Column, Space
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.faults import DoesNotFit
from gymgen.world.plans.floor_areas import FloorArea
from gymgen.world.plans.heights import Heights, overlap
from gymgen.world.plans.links.jumps.decks import Course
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


def air_of(draft: Draft, course: Course) -> list[Volume]:
    """Returns, for each jump, the air that it needs: over the platforms at both of its ends, and over its gap."""
    grid = draft.sizes.grid
    plain_jump = grid.at_least(max(mover.free_jump_ceiling_m for mover in draft.cast.jumpers or draft.cast), 1)
    volumes = []
    for leap, (before, after) in zip(course.leaps, itertools.pairwise(course.decks), strict=True):
        gap = leap.ray.strip((0, leap.hop.gap), draft.sizes.stair_width)
        top = air_over(draft, leap.y)[1] if leap.hop.is_hard else leap.y + plain_jump
        heights = (min(before.y, after.y) - draft.sizes.slab, max(top, after.y + draft.sizes.door_height))
        volumes.append(Volume(shapely.union_all([before.outline, gap, after.outline]), heights))
    return volumes


def _columns_under(draft: Draft, outline: BaseGeometry) -> Iterator[Column]:
    left, near, right, far = outline.bounds
    size = draft.cell_size
    for x, z in draft.columns_over(FloorArea("", (left, right), (near, far))):
        if outline.intersection(shapely.box(x * size, z * size, (x + 1) * size, (z + 1) * size)).area > TOUCHING:
            yield x, z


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


def rooms_near(draft: Draft, spaces: list[Space]) -> list[PlanRoom]:
    """Returns the rooms that are over, under or around any of some spaces."""
    return list(dict.fromkeys(room for column, _ in spaces for room in draft.room_map.rooms_in(column)))


def check_nothing_is_in_the_way(draft: Draft, course: Course, air: list[Volume], rooms: list[PlanRoom]) -> None:
    for room in rooms:
        if any(part.meets(volume) for part in _shell_of(draft, room) for volume in air):
            raise DoesNotFit(f"'{room.name}' is in the way of its jumps", in_the_way=[room])
    for number, volume in enumerate(air):
        others = (*course.decks[:number], *course.decks[number + 2 :])
        if any(solid_of(draft, deck).meets(volume) for deck in others):
            raise DoesNotFit("its path runs into itself")


def check_it_cannot_be_skipped(sizer: ObstacleSizer, link: PlanLink, course: Course) -> None:
    """Refuses a course in which an easier jump leads past the hard one."""
    draft = sizer.draft
    metres = draft.sizes.grid.metres
    # A room with a wall on every side can be left only by the link's own entrance.
    start, end = (
        [] if room.walls and not room.sides else [Deck(floor_outline(draft, room), room.y)] for room in link.rooms
    )
    for number, leap in enumerate(course.leaps):
        if not leap.hop.is_hard:
            continue
        for before, after in itertools.product(
            [*start, *course.decks[: number + 1]], [*course.decks[number + 1 :], *end]
        ):
            gap = before.outline.distance(after.outline)
            too_easy_m = sizer.too_easy_with_m(metres(after.y - before.y))
            if not math.isnan(gap) and too_easy_m > 0 and metres(gap) <= too_easy_m:
                raise DoesNotFit(f"{sizer.description} could be skipped, since its path comes back too near to itself")
