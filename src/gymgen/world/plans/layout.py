"""Takes a plan, a character and its kit, and gives a `Level`, or raises with all the reasons why there is none.

`arrangement` decides where everything goes. This module gathers the result into a group for each room and each link,
gives every placement and trial its id, and warns of what was probably not meant.
"""

import itertools
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gymgen.character.metrics.sheet import Metrics
from gymgen.character.metrics.sizes import Sizes
from gymgen.character.profile.abilities import owned
from gymgen.core.errors import GymgenError, listing
from gymgen.world.kit.catalogue import Kit
from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement
from gymgen.world.level import LEVELS, Group, Level, LevelLink, LevelRoom
from gymgen.world.plans import parapets
from gymgen.world.plans.arrangement import Arrangement, arranged
from gymgen.world.plans.cures import problems_with_fixes
from gymgen.world.plans.draft import EXTRA_PIECE_PREFIX, Draft
from gymgen.world.plans.floors import with_heights
from gymgen.world.plans.furniture import standing_place
from gymgen.world.plans.gate_signs import with_sign
from gymgen.world.plans.links.table import LINK_KINDS
from gymgen.world.plans.plan import Plan, PlanLink, PlanRoom
from gymgen.world.plans.proposal import Proposal
from gymgen.world.plans.room_map import RoomMap
from gymgen.world.plans.shell import Shell, roof_over

# Letters in the middle of an extra piece's id. With more, the whole may pass 63, where Blender cuts a name off. Any
# change renames pieces that users' copies of a level place.
LONGEST_STEM = 42


class Layout(NamedTuple):
    """A plan, laid out for one character and one kit."""

    plan: Plan
    level: Level
    pieces: dict[str, Piece]  # The pieces that the level adds to the kit, by id.
    warnings: list[str]  # Whole sentences, on what was built but was probably not meant.


class _Ids:
    """Gives out ids that are all different. An id changes only if an earlier one with the same stem comes or goes."""

    def __init__(self) -> None:
        self._counts = Counter[str]()  # By stem, the last number that was tried.
        self._given = set[str]()

    def next(self, stem: str, *, numbers_the_first: bool = False) -> str:
        """Returns the first id that is still free of `stem` (or else `stem_1`), `stem_2`, `stem_3` and so on."""
        while True:
            self._counts[stem] += 1
            number = self._counts[stem]
            id = f"{stem}_{number}" if numbers_the_first or number > 1 else stem
            if id not in self._given:
                self._given.add(id)
                return id

    def numbered(self, group_id: str, placements: Iterable[Placement]) -> list[Placement]:
        """Returns the placements, each with an id made of its group, its piece and a number."""
        named = []
        for placement in placements:
            stem = f"{group_id}_{placement.piece.id.removeprefix(EXTRA_PIECE_PREFIX)}"
            named.append(placement._replace(id=self.next(stem, numbers_the_first=True)))
        return named


def _piece_id(plan: Plan, group_id: str, noun: str) -> str:
    """Returns the id of a piece that is made for one room or link. A stem that is too long ends in its checksum."""
    stem = f"{plan.id}_{group_id}"
    if len(stem) > LONGEST_STEM:
        checksum = f"_{zlib.crc32(stem.encode()):08x}"
        stem = stem[: LONGEST_STEM - len(checksum)] + checksum
    return f"{EXTRA_PIECE_PREFIX}{stem}_{noun}"


def _link_group(draft: Draft, plan: Plan, link: PlanLink, proposal: Proposal, ids: _Ids) -> Group:
    """Returns all that is built for a link, and its trials."""
    kind = LINK_KINDS[link.by]
    id = ids.next(f"{link.by}_{link.start.id}_{link.end.id}")
    whereabouts = f"from {link.start.name} to {link.end.name}, in {plan.id}"

    placements = ids.numbered(id, proposal.placements)
    if proposal.resizable:
        noun = kind.counts
        piece_id = _piece_id(plan, id, f"{noun}_set")
        placement = proposal.resizable.placement(id=piece_id, summary=f"The {noun}s {whereabouts}")
        if proposal.needs:
            gate = next((trial for trial in proposal.trials if trial.verdict.needs), proposal.trials[0])
            placement = with_sign(placement, draft.sizes, needs=proposal.needs, trial=gate)
        if placement.piece.solids:
            placements.append(placement._replace(id=ids.next(f"{id}_{noun}s")))
    placements += ids.numbered(id, roof_over(draft, proposal.roof_cells))
    parapet = parapets.of_corridor(draft, link, proposal.roof_cells) if link.has_parapet else None
    if parapet:
        placement = parapet.placement(id=_piece_id(plan, id, "parapet"), summary=f"The parapet {whereabouts}")
        placements.append(placement._replace(id=ids.next(f"{id}_parapet"), is_mapped=False))

    # A window over a tall room has no floor on one side to try it from.
    is_unplayable = kind.is_barrier and link.rise > 0
    trials = () if is_unplayable else proposal.trials
    return Group(id, placements, [trial._replace(id=f"{id}_{number}") for number, trial in enumerate(trials, 1)])


def _level_link(draft: Draft, link: PlanLink, proposal: Proposal, id: str) -> LevelLink:
    """Returns what the level records of a link: its rooms, its kind and the path that a player takes through it."""
    path = [point for trial in proposal.trials for point in (trial.start, trial.goal)]
    connector = None
    if proposal.connector:
        connector = proposal.connector._replace(name=id)
        for end_m in (connector.start_m, connector.end_m):
            x, y, z = map(draft.sizes.grid.counts, end_m)
            path.append((x, y, z))
    kind = LINK_KINDS[link.by]
    return LevelLink(
        id, link.start.id, link.end.id, kind, proposal.needs, proposal.trials, path, connector, proposal.way_back
    )


def _level_room(draft: Draft, room: PlanRoom) -> LevelRoom:
    """Returns what the level records of a room: its bounds, and a free place to stand in it."""
    left, near, right, far = (cells * draft.cell_size for cells in room.footprint)
    low = (left, room.y, near)
    high = (right, room.top, far)
    storeys = range(round(room.storey), max(round(room.storey) + 1, round(room.storey + room.height)))
    place = standing_place(draft, room)
    gives = next(iter(owned(draft.metrics.profile, [room.gives])), "")
    return LevelRoom(
        room.id, room.name, low, high, storeys, place, room.spawn, room.goal, room.spawn_name, gives, room.deadly
    )


def _room_groups(plan: Plan, arrangement: Arrangement, rooms: Iterable[LevelRoom], ids: _Ids) -> Iterator[Group]:
    """Yields a group for each room, with its floor, walls, roof, furniture and parapet."""
    shell_by_room = defaultdict(list)
    for planned, placement in Shell(arrangement.draft).placements():
        shell_by_room[planned.id].append(placement)
    for planned, room in zip(plan.rooms, rooms, strict=True):
        placements = ids.numbered(room.group, [*shell_by_room[room.id], *arrangement.furniture[room.id]])
        parapet = parapets.of_room(arrangement.draft, planned) if planned.has_parapet else None
        if parapet:
            summary = f"The parapet of {room.name}, in {plan.id}"
            placement = parapet.placement(id=_piece_id(plan, room.group, "parapet"), summary=summary)
            placements.append(placement._replace(id=ids.next(f"{room.group}_parapet")))
        yield Group(
            room.group, placements, viewpoint=room.place, is_destination=bool(room.place) and not planned.deadly
        )


def _is_wanted_outside_its_rooms(link: PlanLink) -> bool:
    if link.at_cells is None:
        return False
    x, z = link.at_cells
    left, near, right, far = link.start.footprint.around(link.end.footprint)
    return not (left <= x <= right and near <= z <= far)


def _bounds_overlap(one: Placement, other: Placement) -> bool:
    ends_by_axis = zip(*one.bounds, *other.bounds, strict=True)
    return all(low < other_high and other_low < high for low, high, other_low, other_high in ends_by_axis)


def _needs_no_link(plan: Plan, room: PlanRoom) -> bool:
    """Returns whether a room is the start, a hazard, or a solid-looking base that another room stands on."""
    on_top = (other for other in plan.rooms if other.y == room.top and not other.roof)
    return room.spawn or room.deadly or any(other.footprint == room.footprint and not room.goal for other in on_top)


def _warnings(plan: Plan, arrangement: Arrangement) -> Iterator[str]:
    """Yields a sentence on each thing that can be built, but was probably not meant."""
    yield from arrangement.notes
    joined = {room for link in plan.links for room in link.rooms}
    unjoined = [room.name for room in plan.rooms if room not in joined and not _needs_no_link(plan, room)]
    if unjoined:
        yield f"{plan.where}: no link leads to {listing(unjoined)}."
    for link in filter(_is_wanted_outside_its_rooms, plan.links):
        yield f"{link.where}: 'at' is outside both rooms. It is counted from the plan's origin, not a room's."
    for room in plan.rooms:
        for one, other in itertools.combinations(arrangement.furniture[room.id], 2):
            if _bounds_overlap(one, other):
                yield f"{plan.where}: {one.piece.id} and {other.piece.id} overlap, in {room.name}."
                break


def layout_of(plan: Plan, metrics: Metrics, kit: Kit, sizes: Sizes) -> Layout:
    """Returns a plan laid out with a kit that was made to `sizes`, or raises with all of the plan's problems."""
    plan = with_heights(plan, metrics.units, sizes)
    arrangement = arranged(plan, like=Draft(metrics, kit, sizes, RoomMap((), sizes)))
    draft = arrangement.draft
    problems = [*plan.problems, *problems_with_fixes(plan, arrangement)]
    if problems:
        raise GymgenError(*problems)

    ids = _Ids()
    link_groups = []
    links = []
    for link in plan.links:
        proposal = arrangement.accepted[link.where]
        group = _link_group(draft, plan, link, proposal, ids)
        link_groups.append(group)
        links.append(_level_link(draft, link, proposal, group.id))
    rooms = tuple(_level_room(draft, room) for room in plan.rooms)
    level = Level(
        plan.id,
        metrics.grid,
        metrics.cast,
        spawn=next(room.place for room in rooms if room.is_spawn and room.place),
        groups=(*_room_groups(plan, arrangement, rooms, ids), *link_groups),
        folder=LEVELS,
        rooms=rooms,
        links=tuple(links),
    )
    placed_pieces = (placement.piece for placement in level.placements)
    extra_pieces = {piece.id: piece for piece in placed_pieces if kit.get(piece.id) is not piece}
    return Layout(plan, level, dict(sorted(extra_pieces.items())), list(_warnings(plan, arrangement)))
