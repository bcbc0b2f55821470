"""Finding a place for each piece and each link of a plan, and noting those that have none."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from gymgen.core.errors import BadValue
from gymgen.world.kit.placement import Placement
from gymgen.world.plans.draft import Crowded, Draft, Way
from gymgen.world.plans.furniture import furnished, standing_place
from gymgen.world.plans.lattice import Lattice
from gymgen.world.plans.links.table import LINK_KINDS
from gymgen.world.plans.plan import DoesNotFit, Plan, PlanLink

# Each try places first the links that the one before crowded out. With fewer, a tight plan may be refused.
MOST_TRIES = 4


@dataclass
class Arrangement:
    """One try at placing everything. Faults and ways that were added are keyed by their place in the plan's file."""

    draft: Draft
    furniture: dict[str, list[Placement]] = field(default_factory=lambda: defaultdict(list))  # By the room's id.
    ways: dict[PlanLink, Way] = field(default_factory=dict)
    faults: dict[str, BadValue] = field(default_factory=dict)
    added: dict[str, Way] = field(default_factory=dict)

    @property
    def notes(self) -> list[str]:
        return [f"{where}: {way.note}." for where, way in self.added.items() if way.note]

    def _add(self, way: Way, where: str) -> None:
        self.draft.add(way)
        self.added[where] = way

    def furnish(self, plan: Plan) -> None:
        for wanted in plan.pieces:
            try:
                way = furnished(self.draft, wanted)
            except BadValue as error:
                self.faults[wanted.where] = error
            else:
                self._add(way, wanted.where)
                self.furniture[wanted.room.id] += way.placements

    def join(self, links: Iterable[PlanLink]) -> None:
        for link in links:
            try:
                way = LINK_KINDS[link.by].way(self.draft, link)
                _check_it_suits_the_character(self.draft, way, link)
            except BadValue as error:
                self.faults[link.where] = error
            else:
                self.ways[link] = way
                self._add(way, link.where)

    def check_markers(self, plan: Plan) -> None:
        for room in self.draft.lattice.rooms:
            if (room.spawn or room.goal) and not standing_place(self.draft, room):
                self.faults[plan.where_is(room)] = DoesNotFit("it has no free floor to stand on")

    def is_crowded_out(self, link: PlanLink) -> bool:
        return isinstance(self.faults.get(link.where), Crowded)

    def blockers(self, error: BadValue) -> list[str]:
        """Returns the links and the pieces that have taken the best place for a link that was crowded out."""
        if not (isinstance(error, Crowded) and error.wanted):
            return []
        return [where for where, way in self.added.items() if self._blocks(way, error.wanted)]

    def _blocks(self, earlier: Way, wanted: Way) -> bool:
        alone = self.draft.emptied()
        alone.add(earlier)
        return not alone.fits(wanted)


def _check_it_suits_the_character(draft: Draft, way: Way, link: PlanLink) -> None:
    """Refuses a way whose size is wrong for the character, as one that is typed in `[kit]`, or kept, may be."""
    kind = LINK_KINDS[link.by]
    is_barrier = kind.is_barrier or "impossible" in (link.tier, link.otherwise)
    for obstacle, verdict in ((trial.obstacle, trial.verdict) for trial in way.trials):
        is_too_low = "crouch" in verdict.needs and not kind.is_crouched
        if is_too_low or not (verdict.passable or (is_barrier and verdict.tier == "impossible")):
            size = draft.metrics.units.show(obstacle.size, obstacle.measure)
            how = "a crouch" if is_too_low else verdict.tier
            what = f"its {obstacle.kind}, at {size}, is {how} for {draft.metrics.profile.name}"
            raise BadValue(what, "change that size in [kit], or do not keep the kit")


def arranged(plan: Plan, like: Draft) -> Arrangement:
    """Returns the try that has the fewest faults, with the character and the kit of another draft."""
    lattice = Lattice(plan.rooms, plan.where)
    kinds = list(LINK_KINDS)
    rooms = set(lattice.rooms)
    links = [link for link in plan.links if rooms.issuperset(link.rooms)]
    links.sort(key=lambda link: (not link.at, kinds.index(link.by)))
    tries = []
    for _ in range(MOST_TRIES):
        latest = Arrangement(like.emptied(lattice))
        latest.furnish(plan)
        latest.join(links)
        tries.append(latest)
        reordered = sorted(links, key=latest.is_crowded_out, reverse=True)
        if reordered == links:
            break
        links = reordered
    best = min(tries, key=lambda each: len(each.faults))
    best.check_markers(plan)
    return best
