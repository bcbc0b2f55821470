"""A link that is a way out of a room, and a fall to a lower one beside it."""

from gymgen.core.errors import BadValue
from gymgen.world.plans.cells import Edge
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.links.ascent import entrances_to_higher_room, no_headroom, rooms_over
from gymgen.world.plans.links.entrances import floor_at_entrance, opening_at, standing_depth
from gymgen.world.plans.links.kind import LinkKind
from gymgen.world.plans.plan import PlanLink
from gymgen.world.plans.proposal import Proposal
from gymgen.world.plans.wall_pieces import opening_obstacles


def _drop_at(draft: Draft, link: PlanLink, below: Edge) -> Proposal:
    """`below` is the edge of the lower room that is under the way out."""
    way_out = below.at_height(link.start.y).reversed
    depth = standing_depth(draft)
    start = draft.frame_at_middle(way_out).point(0, 0, -depth)
    landing = draft.frame_at_middle(below).point(0, 0, -depth)
    width, _ = opening_obstacles(draft.sizes, "arch", way_out.cells)
    return Proposal(
        trials=[draft.trial(width, start, landing)],
        openings=opening_at(draft, way_out),
        kept_clear=[floor_at_entrance(draft, link.start, way_out), floor_at_entrance(draft, link.end, below)],
    )


def _place_drop(draft: Draft, link: PlanLink) -> Proposal:
    start, end = link.rooms
    if start.y <= end.y:
        fix = "swap 'from' and 'to'" if start.y < end.y else 'write by = "arch"'
        raise BadValue(f"a drop goes down, and '{end.name}' is no lower than '{start.name}'", fix)
    overhead = {
        entrance: rooms_over(draft, link, floor_at_entrance(draft, end, entrance))
        for entrance in entrances_to_higher_room(draft, link)
    }
    if all(overhead.values()):
        raise no_headroom("the drop", min(overhead.values(), key=len))
    proposals = (_drop_at(draft, link, entrance) for entrance, rooms in overhead.items() if not rooms)
    return draft.first_fit(proposals, away_from=link.away_from)


DROP = LinkKind("drop", place=_place_drop, built_as="an open edge", is_one_way=True, is_movable=True)
