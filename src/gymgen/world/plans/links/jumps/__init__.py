"""A link by jumps over the void between two rooms.

Rooms that face each other at one height get a straight `line`, in which every gap is as hard as the plan asks. Any
others get a `path`, which may rise, fall and bend. For that, `hops` chooses the jumps, `decks` draws their platforms,
and `clearance` checks that nothing is in their way and that the hardest cannot be skipped. `ends` serves both.
"""

from gymgen.world.plans.draft import Draft
from gymgen.world.plans.links.jumps.line import place_line
from gymgen.world.plans.links.jumps.path import place_path
from gymgen.world.plans.links.kind import LinkKind
from gymgen.world.plans.plan import PlanLink
from gymgen.world.plans.proposal import Proposal


def _place_jumps(draft: Draft, link: PlanLink) -> Proposal:
    facing = link.start.footprint.facing(link.end.footprint, link.start.y)
    if facing and not link.rise and not link.via:
        return place_line(draft, link, *facing)
    return place_path(draft, link)


JUMPS = LinkKind("jumps", place=_place_jumps, counts="platform", is_movable=True, is_plain=True, takes_bends=True)
