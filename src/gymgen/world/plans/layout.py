"""A plan as a `Level`, or all the reasons why it cannot be one."""

import itertools
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gymgen.character.metrics.sheet import Metrics
from gymgen.character.metrics.sizes import Sizes
from gymgen.core.errors import GymgenError, listing
from gymgen.world.kit.catalogue import Kit
from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement
from gymgen.world.level import LEVELS, Group, Level, LevelLink, LevelRoom
from gymgen.world.plans import parapets
from gymgen.world.plans.arrangement import Arrangement, arranged
from gymgen.world.plans.cures import problems_with_fixes
from gymgen.world.plans.draft import OWN_PREFIX, Draft, Way
from gymgen.world.plans.furniture import standing_place
from gymgen.world.plans.lattice import Lattice
from gymgen.world.plans.links.table import LINK_KINDS
from gymgen.world.plans.plan import Plan, PlanLink, PlanRoom
from gymgen.world.plans.shell import Shell, roof_over

LONGEST_STEM = 42  # Of a piece's id. Blender cuts a name off at 63 letters.


class Layout(NamedTuple):
    """A plan, laid out for one character and one kit."""

    plan: Plan
    level: Level
    pieces: dict[str, Piece]  # Those that it adds to the kit.
    warnings: list[str]


class _Ids:
    """No two are alike, and each changes only if an earlier one of the same stem comes or goes."""

    def __init__(self) -> None:
        self._counts = Counter[str]()
        self._given = set[str]()

    def next(self, stem: str, *, is_numbered: bool = True) -> str:
        while True:
            self._counts[stem] += 1
            id = f"{stem}_{self._counts[stem]}" if is_numbered or self._counts[stem] > 1 else stem
            if id not in self._given:
                self._given.add(id)
                return id

    def named(self, group: str, placements: Iterable[Placement]) -> list[Placement]:
        return [each._replace(id=self.next(f"{group}_{each.piece.id.removeprefix(OWN_PREFIX)}")) for each in placements]


def _piece_id(stem: str, noun: str) -> str:
    if len(stem) > LONGEST_STEM:
        stem = f"{stem[: LONGEST_STEM - 9]}_{zlib.crc32(stem.encode()):08x}"
    return f"{OWN_PREFIX}{stem}_{noun}"


def _link_group(draft: Draft, plan: Plan, link: PlanLink, way: Way, ids: _Ids) -> Group:
    id = ids.next(f"{link.by}_{link.start.id}_{link.end.id}", is_numbered=False)
    placements = ids.named(id, way.placements)
    span = f"from {link.start.name} to {link.end.name}, in {plan.id}"
    if way.retuned:
        noun = LINK_KINDS[link.by].counts
        placement = way.retuned.placement(id=_piece_id(f"{plan.id}_{id}", f"{noun}_set"), summary=f"The {noun}s {span}")
        placements.append(placement._replace(id=ids.next(f"{id}_{noun}s", is_numbered=False)))
    placements += ids.named(id, roof_over(draft, way.roofs))
    if link.has_parapet and (parapet := parapets.of_corridor(draft, link, way.roofs)):
        placement = parapet.placement(id=_piece_id(f"{plan.id}_{id}", "parapet"), summary=f"The parapet {span}")
        placements.append(placement._replace(id=ids.next(f"{id}_parapet", is_numbered=False), is_mapped=False))
    # A window over a tall room has no floor on one side to try it from.
    is_unplayable = LINK_KINDS[link.by].is_barrier and link.start.storey != link.end.storey
    trials = () if is_unplayable else way.trials
    return Group(id, placements, [trial._replace(id=f"{id}_{number}") for number, trial in enumerate(trials, 1)])


def _level_link(draft: Draft, link: PlanLink, way: Way, group: Group) -> LevelLink:
    path = [point for trial in way.trials for point in (trial.start, trial.goal)]
    connector = way.connector._replace(name=group.id) if way.connector else None
    if connector:
        ends = (map(draft.sizes.grid.counts, end) for end in (connector.start_m, connector.end_m))
        path += ((x, y, z) for x, y, z in ends)
    return LevelLink(group.id, link.start.id, link.end.id, LINK_KINDS[link.by], way.gate, way.trials, path, connector)


def _level_room(draft: Draft, room: PlanRoom) -> LevelRoom:
    left, near, right, far = (each * draft.half for each in room.footprint)
    storey = draft.sizes.storey
    low = (left, room.storey * storey, near)
    high = (right, room.top * storey, far)
    return LevelRoom(room.id, room.name, low, high, room.storeys, standing_place(draft, room), room.spawn, room.goal)


def _room_groups(plan: Plan, arrangement: Arrangement, rooms: Iterable[LevelRoom], ids: _Ids) -> Iterator[Group]:
    shells = defaultdict(list)
    for planned, placement in Shell(arrangement.draft).placements():
        shells[planned.id].append(placement)
    for planned, room in zip(plan.rooms, rooms, strict=True):
        placements = ids.named(room.group, [*shells[room.id], *arrangement.furniture[room.id]])
        if planned.has_parapet and (parapet := parapets.of_room(arrangement.draft, planned)):
            summary = f"The parapet of {room.name}, in {plan.id}"
            placement = parapet.placement(id=_piece_id(f"{plan.id}_{room.group}", "parapet"), summary=summary)
            placements.append(placement._replace(id=ids.next(f"{room.group}_parapet", is_numbered=False)))
        yield Group(room.group, placements, viewpoint=room.place, is_destination=bool(room.place))


def _warnings(plan: Plan, arrangement: Arrangement) -> Iterator[str]:
    """Yields what can be built, but was probably not meant."""
    yield from arrangement.notes
    joined = {room for link in plan.links for room in link.rooms}
    if alone := [room.name for room in plan.rooms if room not in joined and not room.spawn]:
        yield f"{plan.where}: no link leads to {listing(alone)}."
    for link in plan.links:
        left, near, right, far = link.start.footprint.around(link.end.footprint)
        if link.mark and not (left <= link.mark[0] <= right and near <= link.mark[1] <= far):
            yield f"{link.where}: 'at' is outside both rooms. It is counted from the plan's origin, not a room's."
    for room in plan.rooms:
        for one, other in itertools.combinations(arrangement.furniture[room.id], 2):
            if all(a < d and c < b for a, b, c, d in zip(*one.bounds, *other.bounds, strict=True)):
                yield f"{plan.where}: {one.piece.id} and {other.piece.id} overlap, in {room.name}."
                break


def layout_of(plan: Plan, metrics: Metrics, kit: Kit, sizes: Sizes) -> Layout:
    arrangement = arranged(plan, Draft(metrics, kit, sizes, Lattice((), plan.where)))
    draft = arrangement.draft
    if problems := [*plan.problems, *draft.lattice.problems, *problems_with_fixes(plan, arrangement)]:
        raise GymgenError(*problems)

    ids = _Ids()
    rooms = tuple(_level_room(draft, room) for room in plan.rooms)
    link_groups = {link: _link_group(draft, plan, link, arrangement.ways[link], ids) for link in plan.links}
    level = Level(
        plan.id,
        metrics.grid,
        metrics.cast,
        spawn=next(room.place for room in rooms if room.is_spawn and room.place),
        groups=(*_room_groups(plan, arrangement, rooms, ids), *link_groups.values()),
        folder=LEVELS,
        rooms=rooms,
        links=tuple(_level_link(draft, link, arrangement.ways[link], group) for link, group in link_groups.items()),
    )
    pieces = {each.piece.id: each.piece for each in level.placements if kit.get(each.piece.id) is not each.piece}
    return Layout(plan, level, dict(sorted(pieces.items())), list(_warnings(plan, arrangement)))
