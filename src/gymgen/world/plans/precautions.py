"""Takes a short cut that an audit found in a plan's level, and gives changed plans that may close it.

Only what gymgen chose itself is changed: it adds a parapet, or moves a link. The caller audits each result.
"""

from collections.abc import Iterator

from gymgen.world.level import Level, LevelLink
from gymgen.world.plans.plan import Plan, PlanLink
from gymgen.world.short_cuts import Foothold, ShortCut


def _planned_link(plan: Plan, level: Level, link: LevelLink) -> PlanLink:
    """Returns the link of a plan that a link of its level was built from. Both list them in the same order."""
    return plan.links[level.links.index(link)]


def _with_parapet(plan: Plan, level: Level, top: Foothold) -> Iterator[Plan]:
    """Yields the plan with a parapet on the corridor or the walls that a short cut goes over, unless it has one.

    A room's roof is the designer's, so a room that has one is left as it is.
    """
    if isinstance(top.owner, LevelLink):
        link = _planned_link(plan, level, top.owner)
        if not link.has_parapet:
            yield plan.with_link(link._replace(has_parapet=True))
        return
    room = plan.rooms[level.rooms.index(top.owner)]
    if room.walls and not room.roof and not room.has_parapet:
        yield plan.with_rooms(room._replace(has_parapet=True))


def _moved_away(plan: Plan, level: Level, foothold: Foothold, other: Foothold) -> Iterator[Plan]:
    """Yields the plan with the link at one end of a short cut moved away from the other end, if it can be.

    A link is moved only once, and never if the designer has given it a position.
    """
    if isinstance(foothold.owner, LevelLink):
        link = _planned_link(plan, level, foothold.owner)
        if foothold.owner.kind.is_movable and not link.at and not link.away_from:
            yield plan.with_link(link._replace(away_from=(other.at,)))


def precautions(plan: Plan, level: Level, short_cut: ShortCut) -> Iterator[Plan]:
    """Yields the plan with each change that may close the short cut, and that it does not have yet."""
    if short_cut.start.is_on_furniture:  # The designer put it there, and should decide.
        return
    for top in short_cut.over:
        yield from _with_parapet(plan, level, top)
    yield from _moved_away(plan, level, short_cut.end, short_cut.start)
    yield from _moved_away(plan, level, short_cut.start, short_cut.end)
