"""A fix that works for each thing that does not fit in a plan.

Each small edit is tried in turn, and the first is offered that lets the thing be built and breaks nothing else. Each
fix is found with those before it already made, so following all of them gives a plan in which everything fits.
"""

import itertools
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from gymgen.core.errors import BadValue, Problem, listing
from gymgen.world.plans.arrangement import Arrangement, arranged
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.edits import Edit, link_edits, room_edits
from gymgen.world.plans.plan import DoesNotFit, Plan, PlanRoom

# The processor time that the search may take, for one fix and for all of a plan's. Past that, the fix is to take the
# thing out. With less, that is the fix more often; with more, a refusal is slow. Most fixes take a tenth of a second.
MOST_FOR_ONE_S = 3
MOST_FOR_ALL_S = 12


def _rooms_of(plan: Plan, where: str) -> list[PlanRoom]:
    """Returns the rooms of the link, the piece or the room that is at this place in the file."""
    return [
        *(room for link in plan.links if link.where == where for room in (link.end, link.start)),
        *(piece.room for piece in plan.pieces if piece.where == where),
        *(room for room in plan.rooms if plan.where_is(room) == where),
    ]


def _last_resort(plan: Plan, where: str) -> str:
    if any(plan.where_is(room) == where for room in plan.rooms):
        return "take out a piece or a link that stands in it"
    return "take it out, since no small change to its rooms was found that makes it fit"


@dataclass
class _Search:
    plan: Plan  # With each fix so far.
    faults: Mapping[str, BadValue]  # Those that it still has.
    like: Draft
    deadline_s: float

    def _faults_of(self, plan: Plan) -> Mapping[str, BadValue]:
        return arranged(plan, self.like).faults

    def _fault_alone(self, plan: Plan, where: str, in_the_way: Sequence[PlanRoom] = ()) -> BadValue | None:
        """Tries one thing with no other link or piece, and few rooms. That is quick, and rules out most edits."""
        ids = {room.id for room in (*_rooms_of(plan, where), *in_the_way)}
        part = plan._replace(
            rooms=tuple(room for room in plan.rooms if room.id in ids),
            links=tuple(link for link in plan.links if link.where == where),
            pieces=tuple(piece for piece in plan.pieces if piece.where == where),
        )
        return self._faults_of(part).get(where)

    def _breaks_a_link(self, plan: Plan, room: PlanRoom) -> bool:
        sound = (link for link in plan.links if room in link.rooms and link.where not in self.faults)
        return any(self._fault_alone(plan, link.where) for link in sound)

    def _promising(self, plan: Plan, where: str, fault: DoesNotFit, *, may_add: bool) -> Iterator[list[Edit]]:
        """Yields the edits of rooms that pass the quick tests: single ones, and then pairs if `may_add`."""
        ids_in_the_way = {room.id for room in fault.in_the_way}
        rooms = [*(room for room in plan.rooms if room.id in ids_in_the_way), *_rooms_of(plan, where)]
        halfway = []
        deadline_s = min(self.deadline_s, time.process_time() + MOST_FOR_ONE_S)
        for edit in room_edits(rooms):
            if time.process_time() > deadline_s:
                return
            if not edit.room or any(edit.room.overlaps(other) for other in plan.rooms if other.id != edit.room.id):
                continue
            edited = edit.applied(plan)
            left = self._fault_alone(edited, where, fault.in_the_way)
            is_progress = may_add and edit.is_structural and isinstance(left, DoesNotFit) and left.what != fault.what
            if (not left or is_progress) and not self._breaks_a_link(edited, edit.room):
                if isinstance(left, DoesNotFit):
                    halfway.append((edit, edited, left))
                else:
                    yield [edit]
        for first, edited, left in halfway[:1]:
            yield from ([first, *rest] for rest in self._promising(edited, where, left, may_add=False))

    def _try(self, edits: Sequence[Edit], where: str) -> bool:
        """Keeps the edits if they mend this fault, and make no other."""
        plan = self.plan
        for edit in edits:
            plan = edit.applied(plan)
        faults = self._faults_of(plan)
        is_cure = where not in faults and faults.keys() <= self.faults.keys()
        if is_cure:
            self.plan = plan
            self.faults = faults
        return is_cure

    def fix_for(self, where: str) -> str:
        fault = self.faults.get(where)
        if fault is None:
            return "the fixes above mend this too"
        if not isinstance(fault, DoesNotFit):
            return fault.fix
        other_kinds = ([edit] for link in self.plan.links if link.where == where for edit in link_edits(link))
        for edits in itertools.chain(self._promising(self.plan, where, fault, may_add=True), other_kinds):
            if time.process_time() <= self.deadline_s and self._try(edits, where):
                return "; and ".join(edit.words for edit in edits)
        fix = _last_resort(self.plan, where)
        self.plan = self.plan.without(where)
        return fix


def problems_with_fixes(plan: Plan, arrangement: Arrangement) -> Iterator[Problem]:
    search = _Search(plan, arrangement.faults, arrangement.draft, time.process_time() + MOST_FOR_ALL_S)
    for where, fault in arrangement.faults.items():
        blockers = listing([each.removeprefix(f"{plan.where}, ") for each in arrangement.blockers(fault)])
        what = f"{fault.what}: the best one by {blockers}" if blockers else fault.what
        yield Problem(where, what, search.fix_for(where) if isinstance(fault, DoesNotFit) else fault.fix)
