"""Links between two rooms that touch: a door, an arch, a crawlway, a barred window, or no wall at all.

Each proposes every place along the shared wall, with one trial straight through it. `shell` builds the wall itself.
"""

from collections.abc import Sequence
from functools import partial

from gymgen.character.motion.tiers import TIERS, Obstacle
from gymgen.core.errors import BadValue
from gymgen.world.plans.cells import Edge, Panel
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.faults import DoesNotFit
from gymgen.world.plans.links.entrances import (
    clear_width,
    entrances_along,
    floor_at_entrance,
    opening_at,
    require_one_storey,
    shared_edge,
    standing_depth,
    wide_entrances_along,
)
from gymgen.world.plans.links.kind import LinkKind
from gymgen.world.plans.plan import PlanLink
from gymgen.world.plans.proposal import Opening, OpeningKind, Proposal
from gymgen.world.plans.wall_pieces import opening_obstacles


def _straight_through(
    draft: Draft, link: PlanLink, entrance: Edge, obstacle: Obstacle, openings: Sequence[Opening]
) -> Proposal:
    """Returns the proposal to walk through one entrance, with clear floor on each side that has a floor there."""
    middle = draft.frame_at_middle(entrance)
    depth = standing_depth(draft)
    trial = draft.trial(obstacle, middle.point(0, 0, -depth), middle.point(0, 0, depth))
    sides = ((link.start, entrance), (link.end, entrance.reversed))
    kept_clear = [floor_at_entrance(draft, room, outward) for room, outward in sides if room.y == entrance.y]
    return Proposal(trials=[trial], openings=openings, kept_clear=kept_clear)


def _hardest(draft: Draft, obstacles: list[Obstacle]) -> Obstacle:
    """Returns the obstacle that is hardest for any of the cast, by tier and then by the abilities that it needs."""

    def hardness(obstacle: Obstacle) -> tuple[int, int]:
        return max((TIERS.index(verdict.tier), len(verdict.needs)) for verdict in draft.cast.judge(obstacle))

    return max(obstacles, key=hardness)


def _place_opening(kind: OpeningKind, draft: Draft, link: PlanLink) -> Proposal:
    """Returns the best free place for an opening in the wall between a link's rooms."""
    lower, upper = link.lower_first
    may_overlook_a_tall_room = kind == "window_barred" and upper.y + draft.sizes.storey <= lower.top
    if not may_overlook_a_tall_room:
        require_one_storey(link)
    edge = shared_edge(link.start, link.end, upper.y)
    wall = draft.room_map.wall_on(edge)
    if not wall:
        raise DoesNotFit("neither room has walls")
    if kind != "arch" and not draft.room_map.has_wall_on(edge):
        raise BadValue("that side of the room has no wall", 'write by = "arch", which leaves a gap in a fence')
    is_wide = bool(link.width_cells)

    def proposal_at(entrance: Edge) -> Proposal:
        obstacle = _hardest(draft, opening_obstacles(draft.sizes, kind, entrance.cells, is_wide=is_wide))
        return _straight_through(draft, link, entrance, obstacle, opening_at(draft, entrance, kind, is_wide=is_wide))

    entrances = wide_entrances_along(draft, edge, link, kind)
    if kind != "arch":  # Any other opening would lose its point as a gap.
        entrances = [each for each in entrances if opening_at(draft, each, kind)[0].kind == kind]
    if not entrances:
        raise DoesNotFit("it needs a wall that is a storey high")
    return draft.first_fit(map(proposal_at, entrances))


def _place_crawlway(draft: Draft, link: PlanLink) -> Proposal:
    profile = draft.metrics.profile
    if not (draft.sizes.crouch_ceiling and profile.crouch_height):
        raise BadValue(f"{profile.name} cannot crouch", "give the profile a crouch_height, or use a door")
    return _place_opening("crawlway", draft, link)


def _remove_wall(draft: Draft, link: PlanLink) -> Proposal:
    """Returns the proposal to take away the wall between a link's rooms, or its `width` of that, as high as both go."""
    require_one_storey(link)
    edge = shared_edge(link.start, link.end, link.start.y)
    top = min(link.start.top, link.end.top)

    def proposal_at(entrance: Edge) -> Proposal:
        gap = entrance if link.width_cells else edge
        wall = draft.room_map.wall_on(gap)
        removed = [Opening(Panel(wall, top), "open")] if wall else []
        if not link.width_cells and any(draft.taken_away.clashes_with(each.panel.lines) for each in removed):
            raise BadValue("another link has already opened this wall", "remove one of them")
        obstacle = Obstacle("corridor", draft.sizes.grid.metres(clear_width(draft, gap.cells)))
        return _straight_through(draft, link, entrance, obstacle, removed)

    return draft.first_fit(map(proposal_at, entrances_along(edge, link)))


OPEN = LinkKind("open", place=_remove_wall, built_as="no wall", is_plain=True, takes_a_width=True)
ARCH = LinkKind("arch", place=partial(_place_opening, "arch"), takes_a_width=True)
DOOR = LinkKind("door", place=partial(_place_opening, "doorway"), takes_a_width=True)
CROUCH = LinkKind("crouch", place=_place_crawlway, is_crouched=True, takes_a_width=True)
WINDOW = LinkKind(
    "window", place=partial(_place_opening, "window_barred"), built_as="barred", is_barrier=True, takes_a_width=True
)
