"""A link that is a straight line of jumps over the void between two rooms that face each other.

Every gap is as hard as the plan asks, and there are as many as fit. Between gaps is a platform that is long enough for
a run-up, and a pier may stick out from each room. Those take up the slack. An impossible jump is the bare void.

Distances along the link are counted from the edge of its first room.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from gymgen.world.geometry.solids import Span
from gymgen.world.level import Trial
from gymgen.world.plans.cells import Edge, PlanCell, above
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.faults import DoesNotFit
from gymgen.world.plans.links.entrances import (
    floor_at_entrance,
    opening_at,
    require_one_storey,
    standing_depth,
    wide_entrances_along,
)
from gymgen.world.plans.links.kind import LinkKind
from gymgen.world.plans.links.sizing import ObstacleSizer
from gymgen.world.plans.plan import PlanLink, PlanRoom
from gymgen.world.plans.proposal import Proposal
from gymgen.world.plans.resizable import ResizableBoxes


def _run_up(draft: Draft) -> int:
    """Returns the length of floor that a player needs before a jump, which is the least length of a platform."""
    return draft.metrics.untyped_sizes.approach


def _storeys_of_air(draft: Draft) -> int:
    """Returns how many storeys a player's head may rise through in a jump."""
    highest_m = max(mover.band("ledge").never + mover.profile.height for mover in draft.cast.bounded)
    return math.ceil(draft.sizes.grid.counts(highest_m) / draft.sizes.storey)


class _RoomEnd(NamedTuple):
    """One end of the link, where it meets a room."""

    room: PlanRoom
    entrance: Edge  # It faces the void.

    def floor_depth(self, draft: Draft) -> int:
        """Returns how far back from the entrance a player can stand in the room."""
        footprint = self.room.footprint
        cells = footprint.width if self.entrance.faces_along_x else footprint.length
        return cells * draft.cell_size - standing_depth(draft)

    def is_enclosed(self, draft: Draft) -> bool:
        """Returns whether a jump from just inside the entrance could hit a wall or a ceiling."""
        cells_inside = self.entrance.reversed.cells_ahead()
        air = (above(cell, storeys) for cell in cells_inside for storeys in range(_storeys_of_air(draft)))
        return self.room.walls or any(map(draft.room_map.has_ceiling, air))

    def least_pier(self, draft: Draft) -> int:
        """Returns the length of pier that completes a run-up, and lets a player take off clear of wall and roof."""
        grid = draft.sizes.grid
        for_run_up = grid.whole(_run_up(draft) - self.floor_depth(draft))
        for_take_off = grid.at_least(_take_off_length_m(draft)) if self.is_enclosed(draft) else 0
        return max(for_take_off, for_run_up, 0)


def _take_off_length_m(draft: Draft) -> float:
    """Returns the floor that a take-off needs: the body's width, and the run during which a jump may be pressed."""
    return max(2 * mover.profile.radius + mover.top_speed_mps * mover.profile.rules.jump_window for mover in draft.cast)


def _too_near(sizer: ObstacleSizer, *, needed: int, apart: int) -> DoesNotFit:
    """Returns the error that the rooms are too near for even one jump as hard as was asked."""
    show = sizer.draft.show
    return DoesNotFit(f"{sizer.description} needs {show(needed)}, and these rooms are {show(apart)} apart")


def _gaps(sizer: ObstacleSizer, start: _RoomEnd, end: _RoomEnd, apart: int) -> list[Span]:
    """Returns where each gap begins and ends. The piers and the platforms share the length that is left over."""
    draft = sizer.draft
    grid = draft.sizes.grid
    if sizer.tier == "impossible":
        if grid.metres(apart) <= sizer.too_easy_m:
            raise _too_near(sizer, needed=sizer.least_size, apart=apart)
        return [(0, apart)]

    first_pier = start.least_pier(draft)
    both_piers = first_pier + end.least_pier(draft)
    between_piers = apart - both_piers
    gap = sizer.size(most=between_piers)
    if not gap:
        raise _too_near(sizer, needed=sizer.least_size + both_piers, apart=apart)
    platform = _run_up(draft)
    count = (between_piers + platform) // (gap + platform)
    left_over = between_piers - count * gap - (count - 1) * platform
    share = left_over // (count + 1) // grid.cell * grid.cell
    take_offs = (first_pier + share + index * (gap + platform + share) for index in range(count))
    return [(take_off, take_off + gap) for take_off in take_offs]


def _air_needed(draft: Draft, cells: list[PlanCell]) -> list[PlanCell]:
    """Returns the cells that jumps across these go through, and those below, where any top would be a way across."""
    storeys_needed = range(-1, _storeys_of_air(draft))
    return [above(cell, storeys) for cell in cells for storeys in storeys_needed]


def _room_in_the_way(draft: Draft, entrance: Edge, cells_apart: int) -> PlanRoom | None:
    """Returns a room that is in the air which the jumps from an entrance need. A bare floor below does no harm."""
    for cell in _air_needed(draft, entrance.cells_ahead(cells_apart)):
        room = draft.room_map.room_at.get(cell)
        if room and (room.top > entrance.storey or room.roof or room.walls):
            return room
    return None


def _platforms(
    draft: Draft, link: PlanLink, entrance: Edge, gaps: list[Span], apart: int, first_trial: Trial
) -> ResizableBoxes | None:
    """Returns the piers and the platforms, which fill all that is not a gap, or None if one gap is the whole void."""
    width = min(draft.sizes.stair_width, entrance.cells * draft.cell_size)
    frame = draft.frame_at_middle(entrance).moved(-(width // 2), 0, 0)
    near_ends = [0, *(landing for _, landing in gaps)]
    far_ends = [*(take_off for take_off, _ in gaps), apart]
    spans = [(near, far) for near, far in zip(near_ends, far_ends, strict=True) if near < far]
    if not spans:
        return None
    slabs = [frame.box((0, width), (-draft.sizes.slab, 0), span) for span in spans]
    pivot = draft.frame_at_corner(link.start.footprint.between(link.end.footprint), entrance.storey)
    return ResizableBoxes(pivot, slabs, material=first_trial.verdict.tier, obstacles=[first_trial.obstacle])


def _trials(sizer: ObstacleSizer, start: _RoomEnd, gaps: list[Span]) -> Iterator[Trial]:
    """Yields a trial for each gap. It starts a run-up before the gap, or as far back as there is floor."""
    draft = sizer.draft
    middle = draft.frame_at_middle(start.entrance)
    farthest_back = -start.floor_depth(draft)
    for take_off, landing in gaps:
        run_from = middle.point(0, 0, max(farthest_back, take_off - _run_up(draft)))
        goal = middle.point(0, 0, landing + standing_depth(draft))
        yield draft.trial(sizer.obstacle(landing - take_off), run_from, goal)
        farthest_back = round(landing) + draft.sizes.body_width // 2


def _jumps_from(sizer: ObstacleSizer, link: PlanLink, entrance: Edge, cells_apart: int) -> Proposal:
    """Returns the proposal for a line of jumps from one entrance of the first room, straight across to the other."""
    draft = sizer.draft
    apart = cells_apart * draft.cell_size
    start = _RoomEnd(link.start, entrance)
    end = _RoomEnd(link.end, entrance.advanced(cells_apart).reversed)
    gaps = _gaps(sizer, start, end, apart)
    trials = list(_trials(sizer, start, gaps))
    first_pier = gaps[0][0]
    last_pier = apart - gaps[-1][1]
    return Proposal(
        trials=trials,
        resizable=_platforms(draft, link, entrance, gaps, apart, trials[0]),
        openings=opening_at(draft, start.entrance) | opening_at(draft, end.entrance),
        kept_clear=[  # The part of each run-up that is in a room.
            floor_at_entrance(draft, start.room, start.entrance, least_depth=_run_up(draft) - first_pier),
            floor_at_entrance(draft, end.room, end.entrance, least_depth=_run_up(draft) - last_pier),
        ],
        outdoor_cells=_air_needed(draft, entrance.cells_ahead(cells_apart)),
        needs=sizer.needs,
        note=sizer.note,
    )


def _place_jumps(draft: Draft, link: PlanLink) -> Proposal:
    require_one_storey(link)
    start, end = link.rooms
    facing = start.footprint.facing(end.footprint, start.storey)
    if not facing:
        raise DoesNotFit(f"'{start.name}' and '{end.name}' do not face each other along x or along z")
    edge, cells_apart = facing
    sizer = ObstacleSizer.for_link(draft, link, "gap")
    entrances = wide_entrances_along(draft, edge, link)
    in_the_way = {entrance: _room_in_the_way(draft, entrance, cells_apart) for entrance in entrances}
    unblocked = [entrance for entrance in entrances if not in_the_way[entrance]]
    room = in_the_way[entrances[0]]
    if room and not unblocked:
        what = f"there is no void between them, since '{room.name}' is there, or just over or under it"
        raise DoesNotFit(what, in_the_way=[room])
    proposals = (_jumps_from(sizer, link, entrance, cells_apart) for entrance in unblocked)
    return draft.first_fit(proposals, away_from=link.away_from)


JUMPS = LinkKind("jumps", place=_place_jumps, counts="platform", is_movable=True, is_plain=True)
