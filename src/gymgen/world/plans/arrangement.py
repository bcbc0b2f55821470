"""Takes a plan, and gives a place for each of its pieces and links, or the fault that leaves it with none.

The pieces go first. Then come the links that have an `at`, and then the other links, each lot in the order of
`LINK_KINDS`. Each takes the best place that is left. If some are crowded out, it all starts again with those first.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from gymgen.character.profile.abilities import abilities_of, owned
from gymgen.core.errors import BadValue, suggestion
from gymgen.world.kit.placement import Placement
from gymgen.world.plans.cells import as_modules
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.faults import CrowdedOut, DoesNotFit
from gymgen.world.plans.furniture import place_piece, standing_place
from gymgen.world.plans.links.table import LINK_KINDS
from gymgen.world.plans.plan import Plan, PlanLink, PlanRoom
from gymgen.world.plans.progression import abilities_lacked, can_do_without
from gymgen.world.plans.proposal import Proposal
from gymgen.world.plans.room_map import RoomMap

# How many orders of the links are tried. With fewer, a tight plan may be refused. With more, a refusal is slower.
MOST_TRIES = 4


@dataclass
class Arrangement:
    """One try at placing everything in a plan."""

    draft: Draft
    accepted: dict[str, Proposal] = field(default_factory=dict)  # By the `where` of each link and piece that fits.
    faults: dict[str, BadValue] = field(default_factory=dict)  # By the `where` of each link, piece and room at fault.
    furniture: dict[str, list[Placement]] = field(default_factory=lambda: defaultdict(list))  # By the room's id.

    @property
    def notes(self) -> list[str]:
        """A sentence on each link or piece that differs from what the plan asked for."""
        return [f"{where}: {proposal.note}." for where, proposal in self.accepted.items() if proposal.note]

    def _accept(self, proposal: Proposal, where: str) -> None:
        self.draft.accept(proposal)
        self.accepted[where] = proposal

    def note_overlaps(self, plan: Plan) -> None:
        for room, others in self.draft.room_map.overlaps.items():
            self.faults[plan.where_is(room)] = DoesNotFit(_overlaps_text(room, others), in_the_way=others)

    def give_up_low_floor(self) -> None:
        """Keeps links, starts and goals off all floor that has a gallery or another room less than a storey over it."""
        draft = self.draft
        for room in draft.room_map.rooms:
            others = {other for column in room.footprint.columns() for other in draft.room_map.rooms_in(column)}
            low_ones = (other for other in others if 0 < other.y - room.y < draft.sizes.storey)
            draft.accept(Proposal(occupied=[draft.area_of(room, other.footprint) for other in low_ones]))

    def place_pieces(self, plan: Plan) -> None:
        for wanted in plan.pieces:
            try:
                proposal = place_piece(self.draft, wanted)
            except BadValue as error:
                self.faults[wanted.where] = error
            else:
                self._accept(proposal, wanted.where)
                self.furniture[wanted.room.id] += proposal.placements

    def place_links(self, links: Iterable[PlanLink], lacked: Mapping[str, Sequence[str]]) -> None:
        """`lacked` has the abilities that are not yet won at each link, by its `where`."""
        for link in links:
            try:
                for room in link.rooms:
                    _check_headroom(self.draft, room)
                proposal = LINK_KINDS[link.by].place(self.draft.lacking(lacked.get(link.where, ())), link)
                _check_it_suits_the_character(self.draft, proposal, link)
            except BadValue as error:
                self.faults[link.where] = error
            else:
                self._accept(proposal, link.where)

    def check_landmarks(self, plan: Plan) -> None:
        """Records a fault for each room whose spawn, goal or pickup cannot be had."""
        profile = self.draft.metrics.profile
        for room in self.draft.room_map.rooms:
            if room.gives and not owned(profile, [room.gives]) and not can_do_without(plan, room.gives):
                fix = suggestion(room.gives, abilities_of(profile), "give it to the profile, or take away 'gives'")
                self.faults[plan.where_is(room)] = BadValue(f"{profile.name} has no {room.gives} to win", fix)
            elif room.spawn or room.goal or room.gives:
                try:
                    _check_headroom(self.draft, room)
                except DoesNotFit as error:
                    self.faults[plan.where_is(room)] = error
                if not standing_place(self.draft, room):
                    self.faults.setdefault(plan.where_is(room), DoesNotFit("it has no free floor to stand on"))

    def is_crowded_out(self, link: PlanLink) -> bool:
        return isinstance(self.faults.get(link.where), CrowdedOut)

    def blockers(self, fault: BadValue) -> list[str]:
        """Returns the `where` of each link and piece that has taken the best place of a link that was crowded out."""
        if not (isinstance(fault, CrowdedOut) and fault.first_choice):
            return []
        return [where for where, proposal in self.accepted.items() if self._blocks(proposal, fault.first_choice)]

    def _blocks(self, earlier: Proposal, later: Proposal) -> bool:
        """Returns whether one proposal is enough, by itself, to keep another out."""
        draft = self.draft.emptied()
        draft.accept(earlier)
        return not draft.fits(later)


def _check_headroom(draft: Draft, room: PlanRoom) -> None:
    """Refuses a room that is to be stood in, but has a roof or a floor less than a storey over the whole of it."""
    corner = (room.footprint.left, room.footprint.near)
    for other in draft.room_map.rooms_with_a_slab(corner, (room.y, room.y + draft.sizes.ceiling_height)):
        if other.footprint.holds(room.footprint):
            over_it = "its roof" if other.y <= room.y else f"'{other.name}'"
            raise DoesNotFit(f"'{room.name}' has less than a storey under {over_it}", in_the_way=[other])


def _check_it_suits_the_character(draft: Draft, proposal: Proposal, link: PlanLink) -> None:
    """Refuses a link whose size is wrong for the character, as a size that is typed in `[kit]`, or kept, may be."""
    kind = LINK_KINDS[link.by]
    may_be_impossible = kind.is_barrier or "impossible" in (link.tier, link.otherwise)
    for trial in proposal.trials:
        verdict = trial.verdict
        forces_a_crouch = "crouch" in verdict.needs and not kind.is_crouched
        has_a_right_tier = verdict.passable or (may_be_impossible and verdict.tier == "impossible")
        if forces_a_crouch or not has_a_right_tier:
            size = draft.metrics.units.show(trial.obstacle.size, trial.obstacle.measure)
            how_hard = "a crouch" if forces_a_crouch else verdict.tier
            what = f"its {trial.obstacle.kind}, at {size}, is {how_hard} for {draft.metrics.profile.name}"
            raise BadValue(what, "change that size in [kit], or do not keep the kit")


def _overlap_text(room: PlanRoom, other: PlanRoom) -> str:
    shared = room.footprint.shared_with(other.footprint)
    size = f"{as_modules(shared.width)} x {as_modules(shared.length)}"
    higher = max(room, other, key=lambda each: each.y)
    return f"'{other.name}' {higher.floor_text}, by {size} modules"


def _overlaps_text(room: PlanRoom, others: Sequence[PlanRoom]) -> str:
    if hall := next((other for other in others if other.id == room.inside), None):
        return f"a gallery must be clear above the floor of '{hall.name}', and no higher than its top"
    return f"it overlaps {' and '.join(_overlap_text(room, other) for other in others)}"


def arranged(plan: Plan, like: Draft) -> Arrangement:
    """Returns the try at placing a plan that has the fewest faults. The character and the kit are those of `like`."""
    room_map = RoomMap(plan.rooms, like.sizes)
    mapped_rooms = set(room_map.rooms)
    kind_names = list(LINK_KINDS)
    links = [link for link in plan.links if mapped_rooms.issuperset(link.rooms)]
    links.sort(key=lambda link: (not link.at, kind_names.index(link.by)))
    lacked = abilities_lacked(plan)
    tries = []
    for _ in range(MOST_TRIES):
        latest = Arrangement(like.emptied(room_map))
        latest.note_overlaps(plan)
        latest.give_up_low_floor()
        latest.place_pieces(plan)
        latest.place_links(links, lacked)
        tries.append(latest)
        crowded_out_first = sorted(links, key=latest.is_crowded_out, reverse=True)
        if crowded_out_first == links:
            break
        links = crowded_out_first
    best = min(tries, key=lambda arrangement: len(arrangement.faults))
    best.check_landmarks(plan)
    return best
