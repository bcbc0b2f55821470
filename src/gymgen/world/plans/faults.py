"""The errors that say that something in a plan has no place. Any other mistake is a plain `BadValue`."""

from collections.abc import Sequence

from gymgen.core.errors import BadValue
from gymgen.world.plans.plan import PlanRoom
from gymgen.world.plans.proposal import Proposal


class DoesNotFit(BadValue):
    """The rooms leave no place for a room, a link, a piece, the spawn or a goal.

    It gives no fix of its own, since a fix that looks right may not work. `cures` finds one by trying.
    """

    def __init__(self, what: str, *, in_the_way: Sequence[PlanRoom] = ()) -> None:
        super().__init__(what, "")
        self.in_the_way = in_the_way  # The rooms to blame, other than those that it is in.


class CrowdedOut(DoesNotFit):
    """What was placed earlier has taken every place for a link, so the link might fit if it were placed sooner."""

    def __init__(self, what: str, *, first_choice: Proposal | None = None) -> None:
        super().__init__(what)
        self.first_choice = first_choice  # The place that it would have had.
