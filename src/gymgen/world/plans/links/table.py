"""Every kind of link, in the order in which they are placed. Those that a retune resizes come last."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from gymgen.world.plans.draft import Draft, Way
from gymgen.world.plans.links import climb, corridor, jumps, openings, stairs
from gymgen.world.plans.plan import PlanLink


class LinkKind(NamedTuple):
    way: Callable[[Draft, PlanLink], Way]
    retunes: str = ""  # What it has more or fewer of, to keep its tier. Only such a link takes a tier.


LINK_KINDS = {
    "open": LinkKind(openings.no_wall),
    "arch": LinkKind(partial(openings.through, "arch")),
    "door": LinkKind(partial(openings.through, "doorway")),
    "crouch": LinkKind(openings.crawlway),
    "window": LinkKind(partial(openings.through, "window_barred")),
    "stairs": LinkKind(stairs.way),
    "corridor": LinkKind(corridor.way),
    "climb": LinkKind(climb.way, retunes="block"),
    "jumps": LinkKind(jumps.way, retunes="platform"),
}
