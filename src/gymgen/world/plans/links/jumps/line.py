"""Places a straight line of jumps between two rooms that face each other at one height.

Every gap is as hard as the plan asks, and there are as many as fit. Between gaps is a platform that is long enough for
a run-up, and a pier may stick out from each room. Those take up the slack. An impossible jump is the bare void.

Distances along the link are counted from the edge of its first room.
"""

from collections.abc import Iterator

import shapely

from gymgen.world.geometry.solids import Span
from gymgen.world.level import Trial
from gymgen.world.plans.cells import Edge
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.faults import DoesNotFit
from gymgen.world.plans.heights import overlap
from gymgen.world.plans.links.entrances import (
    opening_at,
    standing_depth,
    wide_entrances_along,
)
from gymgen.world.plans.links.jumps.ends import RoomEnd, air_over, run_up
from gymgen.world.plans.links.sizing import ObstacleSizer
from gymgen.world.plans.plan import PlanLink, PlanRoom
from gymgen.world.plans.platforms import Deck, Platforms
from gymgen.world.plans.proposal import Proposal


def _gaps(sizer: ObstacleSizer, start: RoomEnd, end: RoomEnd, apart: int) -> list[Span]:
    """Returns where each gap begins and ends. The piers and the platforms share the length that is left over."""
    draft = sizer.draft
    grid = draft.sizes.grid
    if sizer.tier == "impossible":
        if grid.metres(apart) <= sizer.too_easy_m:
            raise sizer.too_near(needed=sizer.least_size, apart=apart)
        return [(0, apart)]

    first_pier = start.least_pier(draft)
    both_piers = first_pier + end.least_pier(draft)
    between_piers = apart - both_piers
    gap = sizer.size(most=between_piers)
    if not gap:
        raise sizer.too_near(needed=sizer.least_size + both_piers, apart=apart)
    platform = run_up(draft)
    count = (between_piers + platform) // (gap + platform)
    left_over = between_piers - count * gap - (count - 1) * platform
    share = left_over // (count + 1) // grid.cell * grid.cell
    take_offs = (first_pier + share + index * (gap + platform + share) for index in range(count))
    return [(take_off, take_off + gap) for take_off in take_offs]


def _room_in_the_way(draft: Draft, entrance: Edge, cells_apart: int) -> PlanRoom | None:
    """Returns a room that is in the air which the jumps need, or has a top just below. A bare floor does no harm."""
    y, highest = air_over(draft, entrance.y)
    for column in entrance.columns_ahead(cells_apart):
        for room in draft.room_map.rooms_in(column):
            is_bare_and_below = not (room.roof or room.walls) and room.y < y - draft.sizes.slab
            if overlap(room.heights, (y - draft.sizes.storey, highest)) and not is_bare_and_below:
                return room
    return None


def _platforms(
    draft: Draft, link: PlanLink, entrance: Edge, gaps: list[Span], apart: int, first_trial: Trial
) -> Platforms:
    """Returns the piers and the platforms, which fill all that is not a gap. One gap may be the whole void."""
    width = min(draft.sizes.stair_width, entrance.cells * draft.cell_size)
    frame = draft.frame_at_middle(entrance).moved(-(width // 2), 0, 0)
    near_ends = [0, *(landing for _, landing in gaps)]
    far_ends = [*(take_off for take_off, _ in gaps), apart]
    spans = [(near, far) for near, far in zip(near_ends, far_ends, strict=True) if near < far]
    areas = (frame.floor_area(link.start, (0, width), span) for span in spans)
    decks = [Deck(shapely.box(area.x[0], area.z[0], area.x[1], area.z[1]), entrance.y) for area in areas]
    pivot = draft.frame_at_corner(link.start.footprint.between(link.end.footprint), entrance.y)
    return Platforms(pivot.origin, decks, draft.sizes.slab, first_trial.verdict.tier, [first_trial.obstacle])


def _trials(sizer: ObstacleSizer, start: RoomEnd, gaps: list[Span]) -> Iterator[Trial]:
    """Yields a trial for each gap. It starts a run-up before the gap, or as far back as there is floor."""
    draft = sizer.draft
    middle = draft.frame_at_middle(start.entrance)
    farthest_back = -start.floor_depth(draft)
    for take_off, landing in gaps:
        run_from = middle.point(0, 0, max(farthest_back, take_off - run_up(draft)))
        goal = middle.point(0, 0, landing + standing_depth(draft))
        yield draft.trial(sizer.obstacle(landing - take_off), run_from, goal)
        farthest_back = round(landing) + draft.sizes.body_width // 2


def _jumps_from(sizer: ObstacleSizer, link: PlanLink, entrance: Edge, cells_apart: int) -> Proposal:
    """Returns the proposal for a line of jumps from one entrance of the first room, straight across to the other."""
    draft = sizer.draft
    apart = cells_apart * draft.cell_size
    start = RoomEnd(link.start, entrance)
    end = RoomEnd(link.end, entrance.advanced(cells_apart).reversed)
    gaps = _gaps(sizer, start, end, apart)
    trials = list(_trials(sizer, start, gaps))
    first_pier = gaps[0][0]
    last_pier = apart - gaps[-1][1]
    columns = entrance.columns_ahead(cells_apart)
    deck = entrance.y - draft.sizes.slab
    _, highest = air_over(draft, entrance.y)
    return Proposal(
        trials=trials,
        resizable=_platforms(draft, link, entrance, gaps, apart, trials[0]),
        openings=opening_at(draft, start.entrance) + opening_at(draft, end.entrance),
        kept_clear=[start.floor_needed(draft, first_pier), end.floor_needed(draft, last_pier)],
        outdoors=[(column, (deck, highest)) for column in columns],
        open_air=[
            (column, (entrance.y - draft.sizes.storey, deck)) for column in columns
        ],  # A top there is a way over.
        needs=sizer.needs,
        note=sizer.note,
    )


def place_line(draft: Draft, link: PlanLink, edge: Edge, cells_apart: int) -> Proposal:
    """`edge` is the part of the first room's side that faces the other room."""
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
