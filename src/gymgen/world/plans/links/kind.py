"""What a kind of link must supply."""

from collections.abc import Callable
from dataclasses import dataclass

from gymgen.world.level import LinkTraits
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.plan import PlanLink
from gymgen.world.plans.proposal import Proposal


@dataclass(frozen=True, kw_only=True)
class LinkKind(LinkTraits):
    """A kind of link: the traits that the rest of gymgen reads, and the function that places one."""

    place: Callable[[Draft, PlanLink], Proposal]  # It returns a proposal that fits, or raises `DoesNotFit`.
    takes_a_width: bool = False
    takes_bends: bool = False  # Those of `via`.
