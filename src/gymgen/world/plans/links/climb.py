"""A link that is a row of ever higher blocks, up to a higher room beside the one that they stand in.

The first block is as hard as the plan asks, and the rest share the remaining rise evenly. The last is level with the
higher floor. An impossible climb has no blocks, so it is a drop that goes only one way.
"""

import itertools
import math

from gymgen.world.plans.cells import Edge
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.faults import DoesNotFit
from gymgen.world.plans.links.ascent import (
    AscentPlace,
    AscentSize,
    ascent_places,
    entrances_to_higher_room,
    no_headroom,
    rooms_over,
)
from gymgen.world.plans.links.entrances import floor_at_entrance, opening_at, standing_depth
from gymgen.world.plans.links.kind import LinkKind
from gymgen.world.plans.links.sizing import ObstacleSizer
from gymgen.world.plans.plan import PlanLink
from gymgen.world.plans.proposal import Proposal
from gymgen.world.plans.resizable import ResizableBoxes

# Body widths along a side of the smallest block. With less a landing is hard to make, and with more, small rooms are
# refused.
LEAST_BLOCK_SIDE = 1.5


def _too_low(sizer: ObstacleSizer, link: PlanLink, rise: int) -> DoesNotFit:
    """Returns the error that the whole rise is less than the one ledge that was asked for."""
    show = sizer.draft.show
    lower, upper = link.lower_first
    actual = f"'{upper.name}' is {show(rise)} above '{lower.name}'"
    return DoesNotFit(f"{sizer.description} needs {show(sizer.least_size)}, and {actual}")


def _block_heights(sizer: ObstacleSizer, link: PlanLink, rise: int) -> list[int]:
    """Returns the height of each block's top above the lower floor, the lowest first."""
    ledge = sizer.size(most=rise)
    if not ledge:
        raise _too_low(sizer, link, rise)
    has_a_hard_move = sizer.too_easy_m > 0  # An easy climb has none, so all its moves are alike.
    heights = [ledge] if has_a_hard_move else []
    climbed = sum(heights)
    remaining = rise - climbed
    count = math.ceil(remaining / ledge)
    return heights + [climbed + remaining * number // count for number in range(1, count + 1)]


def _row_sizes(draft: Draft, block_count: int) -> list[AscentSize]:
    """Returns the sizes to try for a row of square blocks, from as wide as stairs down to the least that will do."""
    sizes = draft.sizes
    # These two are even, so that a block's middle is on the grid.
    least = math.ceil(LEAST_BLOCK_SIDE * sizes.body_width / 2) * 2
    halfway = (sizes.stair_width + least) // 4 * 2
    sides = sorted({least, max(least, halfway), max(least, sizes.stair_width)}, reverse=True)
    return [AscentSize(width=side, length=block_count * side, landing=side, run_up=side) for side in sides]


def _blocks_at(sizer: ObstacleSizer, link: PlanLink, heights: list[int], place: AscentPlace) -> Proposal:
    """Returns the proposal for a row of blocks at one place, with a trial for getting onto each."""
    draft = sizer.draft
    side = place.size.width
    boxes = []
    trials = []
    for index, (low, high) in enumerate(itertools.pairwise([0, *heights])):
        front = index * side
        boxes.append(place.foot.box((0, side), (0, high), (front, front + side)))
        start = place.foot.point(side / 2, low, front - side + draft.sizes.body_width / 2)
        goal = place.foot.point(side / 2, high, front + side / 2)
        trials.append(draft.trial(sizer.obstacle(high - low), start, goal))
    lower, _ = link.lower_first
    pivot = draft.frame_at_corner(lower.footprint, lower.y)
    blocks = ResizableBoxes(pivot, boxes, material=trials[0].verdict.tier, obstacles=[trials[0].obstacle])
    return place.proposal._replace(trials=trials, resizable=blocks, needs=sizer.needs, note=sizer.note)


def _drop_at(sizer: ObstacleSizer, link: PlanLink, entrance: Edge, rise: int) -> Proposal:
    """Returns the proposal for a bare drop at one entrance, with a trial that shows that it cannot be climbed."""
    draft = sizer.draft
    lower, upper = link.lower_first
    middle = draft.frame_at_middle(entrance)
    upper_entrance = entrance.at_height(upper.y)
    depth = standing_depth(draft)
    below = floor_at_entrance(draft, lower, entrance)
    on_top = floor_at_entrance(draft, upper, upper_entrance.reversed)
    return Proposal(
        trials=[draft.trial(sizer.obstacle(rise), middle.point(0, 0, -depth), middle.point(0, rise, depth))],
        openings=opening_at(draft, upper_entrance),
        kept_clear=[below, on_top],
        note=sizer.note,
    )


def _place_drop(sizer: ObstacleSizer, link: PlanLink, entrances: list[Edge], rise: int) -> Proposal:
    """Returns the best free place for a drop that is too high to climb, and that has nothing overhead."""
    draft = sizer.draft
    lower, _ = link.lower_first
    if draft.sizes.grid.metres(rise) <= sizer.too_easy_m:
        raise _too_low(sizer, link, rise)
    overhead = {entrance: rooms_over(draft, link, floor_at_entrance(draft, lower, entrance)) for entrance in entrances}
    if all(overhead.values()):
        raise no_headroom("the drop", overhead[entrances[0]])
    return draft.first_fit(_drop_at(sizer, link, entrance, rise) for entrance in entrances if not overhead[entrance])


def _place_climb(draft: Draft, link: PlanLink) -> Proposal:
    rise = link.rise
    if not rise:
        raise DoesNotFit(f"a climb joins two storeys, and both rooms are {link.start.floor_text}")
    entrances = entrances_to_higher_room(draft, link)
    sizer = ObstacleSizer.for_link(draft, link, "ledge")
    if sizer.tier == "impossible":
        return _place_drop(sizer, link, entrances, rise)
    heights = _block_heights(sizer, link, rise)
    places = ascent_places(draft, link, _row_sizes(draft, len(heights)), noun="the blocks")
    return draft.first_fit((_blocks_at(sizer, link, heights, place) for place in places), away_from=link.away_from)


CLIMB = LinkKind("climb", place=_place_climb, counts="block", is_easy_downward=True, is_movable=True, is_plain=True)
