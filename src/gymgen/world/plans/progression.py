"""Takes a plan, and gives the abilities that the player may still lack at each of its links."""

from collections import defaultdict

from gymgen.character.profile.fields import key_of
from gymgen.world.plans.links.table import LINK_KINDS
from gymgen.world.plans.plan import Plan, PlanLink, PlanRoom


def _links_before(plan: Plan, ability: str) -> list[PlanLink]:
    """Returns the links that are come to without passing a room that gives an ability, or a gate for it."""
    ways_out: dict[str, list[tuple[PlanLink, PlanRoom]]] = defaultdict(list)
    for link in plan.links:
        kind = LINK_KINDS[link.by]
        is_a_barrier = kind.is_barrier or (link.tier == "impossible" and not kind.is_easy_downward)
        if not is_a_barrier and key_of(link.needs) != key_of(ability):
            ways_out[link.start.id].append((link, link.end))
            if not kind.is_one_way:
                ways_out[link.end.id].append((link, link.start))

    links = []
    reached = set[str]()
    waiting = [room for room in plan.rooms if room.spawn]
    while waiting:
        room = waiting.pop()
        if room.id not in reached and key_of(room.gives) != key_of(ability):
            reached.add(room.id)
            for link, beyond in ways_out[room.id]:
                links.append(link)
                waiting.append(beyond)
    return links


def can_do_without(plan: Plan, ability: str) -> bool:
    """Returns whether a plan has gates for an ability, and says of each what to build for a character who lacks it."""
    gates = [link for link in plan.links if key_of(link.needs) == key_of(ability)]
    return bool(gates) and all(link.otherwise for link in gates)


def abilities_lacked(plan: Plan) -> dict[str, list[str]]:
    """Returns the abilities by each link's `where`. A link that is meant to be impossible must stop all of them."""
    lacked = defaultdict(list)
    for ability in dict.fromkeys(room.gives for room in plan.rooms if room.gives):
        for where in {link.where for link in _links_before(plan, ability) if link.tier != "impossible"}:
            lacked[where].append(ability)
    return lacked
