"""Blocks up to a higher room. The first is the hardest, and the last is level with that room's floor."""

import itertools
import math
from collections.abc import Iterator

from gymgen.core.errors import BadValue
from gymgen.world.geometry.blocks import Blocks
from gymgen.world.geometry.solids import Box
from gymgen.world.kit.piece import Piece
from gymgen.world.plans.cells import Edge
from gymgen.world.plans.draft import Draft, Way
from gymgen.world.plans.links.ascent import Ascent, Berth, berths, brinks, has_headroom, too_small
from gymgen.world.plans.links.openings import doorstep, mouth, threshold
from gymgen.world.plans.links.sizing import Challenge
from gymgen.world.plans.plan import PlanLink

LEAST_DEPTH = 1.5  # Of a block, in body widths.


def _too_low(challenge: Challenge, link: PlanLink, rise: int) -> BadValue:
    draft, (lower, upper) = challenge.draft, link.lower_first
    storeys = math.ceil((challenge.least - rise) / draft.sizes.storey)
    has = f"'{upper.id}' is {draft.show(rise)} above '{lower.id}'"
    what = f"{challenge.words} needs {draft.show(challenge.least)}, and {has}"
    return BadValue(what, f"raise '{upper.id}' by {'one storey' if storeys == 1 else f'{storeys} storeys'}")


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


def _blocks(challenge: Challenge, heights: list[int], size: Ascent, berth: Berth) -> Way:
    draft, depth, middle, trials = challenge.draft, size.landing, size.width / 2, []
    for i, (low, high) in enumerate(itertools.pairwise([0, *heights])):
        start = berth.foot.point(middle, low, (i - 1) * depth + draft.sizes.body_width / 2)
        trials.append(
            draft.trial(challenge.obstacle(high - low), start, berth.foot.point(middle, high, (i + 0.5) * depth))
        )
    blocks = Blocks.of(*(Box((0, size.width), (0, y), (i * depth, (i + 1) * depth)) for i, y in enumerate(heights)))
    retuned = berth.foot.placed(Piece([blocks], obstacles=[trials[0].obstacle], material=trials[0].verdict.tier))
    return berth.way._replace(trials=trials, retuned=retuned, gate=challenge.needs, note=challenge.note)


def _cliff(challenge: Challenge, link: PlanLink, slot: Edge, rise: int) -> Way:
    """With no blocks, it is a drop that only goes one way."""
    draft, (lower, upper) = challenge.draft, link.lower_first
    middle, top, back = draft.centred(slot), slot.on(upper.storey), threshold(draft)
    trial = draft.trial(challenge.obstacle(rise), middle.point(0, 0, -back), middle.point(0, rise, back))
    clear = [doorstep(draft, lower, slot), doorstep(draft, upper, top.reversed)]
    return Way([trial], openings=mouth(draft, top), clear=clear, note=challenge.note)


def way(draft: Draft, link: PlanLink) -> Way:
    lower, upper = link.lower_first
    if not (rise := (upper.storey - lower.storey) * draft.sizes.storey):
        raise BadValue(f"both rooms are on storey {lower.storey}", f"raise '{upper.id}', or use a door or jumps")
    slots, challenge = brinks(draft, link), Challenge.of(draft, link, "ledge")
    if challenge.tier == "impossible":
        if draft.sizes.grid.metres(rise) <= challenge.too_easy_m:
            raise _too_low(challenge, link, rise)
        if not (open_above := [slot for slot in slots if has_headroom(draft, link, doorstep(draft, lower, slot))]):
            raise BadValue(f"another room is over '{lower.id}', where the drop would be", "move that room")
        return draft.first_fit(_cliff(challenge, link, slot, rise) for slot in open_above)
    heights = _heights(challenge, link, rise)
    sizes = list(_sizes(draft, len(heights)))
    if not (places := [(size, berth) for size in sizes for berth in berths(draft, link, size)]):
        raise too_small(draft, link, sizes[-1], f"{len(heights)} blocks need")
    return draft.first_fit(_blocks(challenge, heights, *place) for place in places)
