"""Blocks up to a higher room. The first is the hardest, and the last is level with that room's floor."""

import itertools
import math
from collections.abc import Iterator

from gymgen.world.plans.cells import Edge
from gymgen.world.plans.draft import Draft, LinkKind, Retuned, Way
from gymgen.world.plans.links.ascent import Ascent, Berth, berths, brinks, rooms_over, under_rooms
from gymgen.world.plans.links.openings import doorstep, mouth, threshold
from gymgen.world.plans.links.sizing import Challenge
from gymgen.world.plans.plan import DoesNotFit, PlanLink

LEAST_DEPTH = 1.5  # Of a block, in body widths.


def _too_low(challenge: Challenge, link: PlanLink, rise: int) -> DoesNotFit:
    show = challenge.draft.show
    lower, upper = link.lower_first
    has = f"'{upper.name}' is {show(rise)} above '{lower.name}'"
    return DoesNotFit(f"{challenge.words} needs {show(challenge.least)}, and {has}")


def _heights(challenge: Challenge, link: PlanLink, rise: int) -> list[int]:
    if not (size := challenge.size(most=rise)):
        raise _too_low(challenge, link, rise)
    first = size if challenge.too_easy_m else 0  # An easy climb has no hardest move, so all are alike.
    count = math.ceil((rise - first) / size)
    return [first] * bool(first) + [first + (rise - first) * (i + 1) // count for i in range(count)]


def _sizes(draft: Draft, count: int) -> Iterator[Ascent]:
    """The roomiest first."""
    sizes = draft.sizes
    least = math.ceil(LEAST_DEPTH * sizes.body_width / 2) * 2
    for depth in sorted({least, max(least, sizes.stair_width), max(least, (sizes.stair_width + least) // 4 * 2)})[::-1]:
        yield Ascent(depth, count * depth, landing=depth, run_up=depth)


def _blocks(challenge: Challenge, link: PlanLink, heights: list[int], size: Ascent, berth: Berth) -> Way:
    draft = challenge.draft
    depth = size.landing
    boxes = []
    trials = []
    for number, (low, high) in enumerate(itertools.pairwise([0, *heights])):
        front = number * depth
        start = berth.foot.point(size.width / 2, low, front - depth + draft.sizes.body_width / 2)
        goal = berth.foot.point(size.width / 2, high, front + depth / 2)
        boxes.append(berth.foot.box((0, size.width), (0, high), (front, front + depth)))
        trials.append(draft.trial(challenge.obstacle(high - low), start, goal))
    lower, _ = link.lower_first
    retuned = Retuned(draft.corner(lower.footprint, lower.storey), boxes, trials[0].verdict.tier, [trials[0].obstacle])
    return berth.way._replace(trials=trials, retuned=retuned, gate=challenge.needs, note=challenge.note)


def _cliff(challenge: Challenge, link: PlanLink, slot: Edge, rise: int) -> Way:
    """With no blocks, it is a drop that only goes one way."""
    draft = challenge.draft
    lower, upper = link.lower_first
    middle = draft.centred(slot)
    top = slot.on(upper.storey)
    back = threshold(draft)
    trial = draft.trial(challenge.obstacle(rise), middle.point(0, 0, -back), middle.point(0, rise, back))
    clear = [doorstep(draft, lower, slot), doorstep(draft, upper, top.reversed)]
    return Way([trial], openings=mouth(draft, top), clear=clear, note=challenge.note)


def _one_way_drop(challenge: Challenge, link: PlanLink, slots: list[Edge], rise: int) -> Way:
    draft = challenge.draft
    lower, _ = link.lower_first
    if draft.sizes.grid.metres(rise) <= challenge.too_easy_m:
        raise _too_low(challenge, link, rise)
    overhead = {slot: rooms_over(draft, link, doorstep(draft, lower, slot)) for slot in slots}
    if all(overhead.values()):
        raise under_rooms("the drop must have open air overhead", overhead[slots[0]])
    return draft.first_fit(_cliff(challenge, link, slot, rise) for slot in slots if not overhead[slot])


def _way(draft: Draft, link: PlanLink) -> Way:
    lower, upper = link.lower_first
    rise = (upper.storey - lower.storey) * draft.sizes.storey
    if not rise:
        raise DoesNotFit(f"a climb joins two storeys, and both rooms are on storey {lower.storey}")
    slots = brinks(draft, link)
    challenge = Challenge.of(draft, link, "ledge")
    if challenge.tier == "impossible":
        return _one_way_drop(challenge, link, slots, rise)
    heights = _heights(challenge, link, rise)
    places = berths(draft, link, list(_sizes(draft, len(heights))), noun="the blocks")
    return draft.first_fit((_blocks(challenge, link, heights, *place) for place in places), away_from=link.away_from)


CLIMB = LinkKind("climb", way=_way, counts="block", is_easy_downward=True, is_movable=True, is_plain=True)
