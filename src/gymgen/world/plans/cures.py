"""Takes the faults of an arrangement, and gives each as a `Problem` whose fix has been tried and works.

Each small edit is tried in turn, and the first is offered that lets the thing be built and breaks nothing else. Each
fix is found with those before it already made, so following all of them gives a plan in which everything fits.

Throughout, `where` is the place in the plan's file of the link, the piece or the room that is at fault.
"""

import itertools
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from gymgen.core.errors import BadValue, Problem, listing
from gymgen.world.plans.arrangement import Arrangement, arranged
from gymgen.world.plans.cells import CELLS_PER_MODULE
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.edits import Edit, detours, gallery_edits, link_edits, room_edits
from gymgen.world.plans.faults import DoesNotFit
from gymgen.world.plans.plan import Plan, PlanRoom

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


def _stays_over_its_hall_and_under_its_galleries(plan: Plan, room: PlanRoom) -> bool:
    halls = (other for other in plan.rooms if other.id == room.inside)
    galleries = (other for other in plan.rooms if other.inside == room.id)
    return all(room.is_gallery_of(hall) for hall in halls) and all(
        room.footprint.holds(gallery.footprint) for gallery in galleries
    )


def _may_be_written(plan: Plan, room: PlanRoom) -> bool:
    """Returns whether an edited room is clear of the others, and still has the place of each of its pieces."""
    size = (room.footprint.width / CELLS_PER_MODULE, room.footprint.length / CELLS_PER_MODULE)
    places = (piece.at for piece in plan.pieces if piece.room.id == room.id)
    has_its_pieces = all(x <= size[0] and z <= size[1] for x, z in places)
    return (
        has_its_pieces
        and _stays_over_its_hall_and_under_its_galleries(plan, room)
        and not any(room.overlaps(other) for other in plan.rooms if room.id not in (other.id, other.inside))
    )


@dataclass
class _FixSearch:
    """The search for the fixes of one plan, one fault after another."""

    plan: Plan  # With each fix so far.
    faults: Mapping[str, BadValue]  # The faults that it still has, by `where`.
    like: Draft  # It has the character and the kit.
    deadline_s: float  # The processor time at which the search gives up.

    def fix_for(self, where: str) -> str:
        """Returns the fix for one fault, in words, and makes that fix in the search's own plan."""
        fault = self.faults.get(where)
        if fault is None:
            return "the fixes above mend this too"
        if not isinstance(fault, DoesNotFit):
            return fault.fix
        deadline_s = min(self.deadline_s, time.process_time() + MOST_FOR_ONE_S)
        of_rooms = self._promising_edits(self.plan, where, fault, deadline_s, may_pair=True)
        links = [link for link in self.plan.links if link.where == where]
        longer_paths = ([edit] for link in links for edit in detours(link) if self._fits_alone(edit, where))
        of_the_link = ([edit] for link in links for edit in link_edits(link))
        for edits in itertools.chain(longer_paths, of_rooms, of_the_link):
            if time.process_time() <= self.deadline_s and self._keep_if_they_mend(edits, where):
                return "; and ".join(edit.words for edit in edits)
        return self._last_resort(where, fault)

    def _last_resort(self, where: str, fault: DoesNotFit) -> str:
        """Returns the fix for a fault that no edit mends without breaking something else."""
        room = next((room for room in self.plan.rooms if self.plan.where_is(room) == where), None)
        if not room:
            self.plan = self.plan.without(where)
            return "take it out, since no small change to its rooms was found that makes it fit"
        if not fault.in_the_way:
            return "take out a piece or a link that stands in it"
        hall = next((other for other in self.plan.rooms if other.id == room.inside), None)
        moves = (
            edit for edit in room_edits([room], self.like.show) if edit.room and _may_be_written(self.plan, edit.room)
        )
        edits = (gallery_edits(room, hall, self.like.show) if hall else []) or list(itertools.islice(moves, 1))
        if not edits:
            return "move it to where there is no other room"
        for edit in edits:
            self.plan = edit.applied(self.plan)
        self.faults = arranged(self.plan, self.like).faults
        return "; and ".join(
            [*(edit.words for edit in edits), "build again, since its links may then need changes too"]
        )

    def _fits_alone(self, edit: Edit, where: str) -> bool:
        return time.process_time() <= self.deadline_s and not self._fault_alone(edit.applied(self.plan), where)

    def _keep_if_they_mend(self, edits: Sequence[Edit], where: str) -> bool:
        """Returns whether the edits mend a fault in the whole plan and make no other. If they do, they are kept."""
        plan = self.plan
        for edit in edits:
            plan = edit.applied(plan)
        faults = arranged(plan, self.like).faults
        is_cure = where not in faults and faults.keys() <= self.faults.keys()
        if is_cure:
            self.plan = plan
            self.faults = faults
        return is_cure

    def _promising_edits(
        self, plan: Plan, where: str, fault: DoesNotFit, deadline_s: float, *, may_pair: bool
    ) -> Iterator[list[Edit]]:
        """Yields the edits of rooms that pass the quick tests: single ones, and then pairs if `may_pair`.

        Every pair starts with the same edit: the smallest structural one that turns the fault into a different fault.
        """
        ids_in_the_way = {room.id for room in fault.in_the_way}
        rooms = [*(room for room in plan.rooms if room.id in ids_in_the_way), *_rooms_of(plan, where)]
        if where == plan.where_is(rooms[-1]):  # Of two rooms that overlap, the later is likelier to be the mistake.
            rooms.reverse()
        half_cure: tuple[Edit, DoesNotFit] | None = None  # That first edit, and the fault that it leaves.
        for edit in room_edits(rooms, self.like.show):
            if time.process_time() > deadline_s:
                return
            if not edit.room or not _may_be_written(plan, edit.room):
                continue
            edited = edit.applied(plan)
            remaining = self._fault_alone(edited, where, fault.in_the_way)
            if remaining is None:
                if not self._breaks_a_link(edited, edit.room):
                    yield [edit]
            elif may_pair and not half_cure and edit.is_structural and isinstance(remaining, DoesNotFit):
                is_progress = remaining.what != fault.what
                if is_progress and not self._breaks_a_link(edited, edit.room):
                    half_cure = edit, remaining
        if half_cure:
            first, fault_left = half_cure
            for rest in self._promising_edits(first.applied(plan), where, fault_left, deadline_s, may_pair=False):
                yield [first, *rest]

    def _fault_alone(self, plan: Plan, where: str, in_the_way: Sequence[PlanRoom] = ()) -> BadValue | None:
        """Returns the fault that a thing has with no other link or piece, and only the rooms that matter to it.

        That is much quicker than placing the whole plan, and it rules out most edits.
        """
        room_ids = {room.id for room in (*_rooms_of(plan, where), *in_the_way)}
        room_ids |= {room.inside for room in plan.rooms if room.id in room_ids}
        part = plan._replace(
            rooms=tuple(room for room in plan.rooms if room.id in room_ids),
            links=tuple(link for link in plan.links if link.where == where),
            pieces=tuple(piece for piece in plan.pieces if piece.where == where),
        )
        return arranged(part, self.like).faults.get(where)

    def _breaks_a_link(self, plan: Plan, room: PlanRoom) -> bool:
        """Returns whether an edited room has a link that fitted before the edit, and now does not fit even alone."""
        sound_links = (link for link in plan.links if room in link.rooms and link.where not in self.faults)
        return any(self._fault_alone(plan, link.where) for link in sound_links)


def problems_with_fixes(plan: Plan, arrangement: Arrangement) -> Iterator[Problem]:
    """Yields a problem for each fault of an arrangement, which names whatever has taken its place, and gives a fix."""
    search = _FixSearch(plan, arrangement.faults, arrangement.draft, time.process_time() + MOST_FOR_ALL_S)
    for where, fault in arrangement.faults.items():
        blockers = listing([blocker.removeprefix(f"{plan.where}, ") for blocker in arrangement.blockers(fault)])
        what = f"{fault.what}: the best one by {blockers}" if blockers else fault.what
        fix = search.fix_for(where) if isinstance(fault, DoesNotFit) else fault.fix
        yield Problem(where, what, fix)
