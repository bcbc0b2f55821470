"""A plan as a `Level`, or all the reasons why it cannot be one."""

import itertools
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from gymgen.character.metrics.sheet import Metrics
from gymgen.character.metrics.sizes import Sizes
from gymgen.character.motion.tiers import TIERS
from gymgen.core.errors import BadValue, GymgenError, Problem, listing
from gymgen.world.kit.catalogue import Kit
from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement
from gymgen.world.level import LEVELS, Group, Level, LevelLink, LevelRoom
from gymgen.world.plans.draft import OWN_PREFIX, Crowded, Draft, Way
from gymgen.world.plans.furniture import furnished, standing_place
from gymgen.world.plans.lattice import Lattice
from gymgen.world.plans.links.table import LINK_KINDS
from gymgen.world.plans.plan import Plan, PlanLink, PlanRoom
from gymgen.world.plans.shell import Shell, roof_over

LONGEST_STEM = 42  # Of a piece's id. Blender cuts a name off at 63 letters.
MOST_TRIES = 4  # Each places first the links that the one before crowded out.


class Planned(NamedTuple):
    level: Level
    pieces: dict[str, Piece]  # Those that it adds to the kit.
    warnings: list[str]


@dataclass
class _Try:
    draft: Draft
    furniture: dict[str, list[Placement]] = field(default_factory=lambda: defaultdict(list))
    ways: dict[PlanLink, Way] = field(default_factory=dict)
    faults: dict[str, BadValue] = field(default_factory=dict)  # By where each is.
    notes: list[str] = field(default_factory=list)
    added: dict[str, Way] = field(default_factory=dict)

    def _add(self, way: Way, where: str) -> None:
        self.draft.add(way)
        self.added[where] = way
        self.notes += [f"{where}: {way.note}."] * bool(way.note)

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
                self.ways[link] = _checked(self.draft, LINK_KINDS[link.by].way(self.draft, link), link)
            except BadValue as error:
                self.faults[link.where] = error
            else:
                self._add(self.ways[link], link.where)

    def _blocks(self, earlier: Way, wanted: Way) -> bool:
        alone = self.draft.emptied()
        alone.add(earlier)
        return not alone.fits(wanted)

    def problems(self, plan: Plan) -> Iterator[Problem]:
        for where, error in self.faults.items():
            wanted = error.wanted if isinstance(error, Crowded) else None
            blockers = [name for name, way in self.added.items() if wanted and self._blocks(way, wanted)]
            names = listing([each.removeprefix(f"{plan.where}, ") for each in blockers])
            yield Problem(where, error.what + f": the best one by {names}" * bool(names), error.fix)

    def crowded_out(self, link: PlanLink) -> bool:
        return isinstance(self.faults.get(link.where), Crowded)


def _checked(draft: Draft, way: Way, link: PlanLink) -> Way:
    """A size that is typed in `[kit]`, or kept, may not suit the character."""
    is_barrier = link.by == "window" or "impossible" in (link.tier, link.otherwise)
    for obstacle, verdict in ((trial.obstacle, trial.verdict) for trial in way.trials):
        is_too_low = "crouch" in verdict.needs and link.by != "crouch"
        if is_too_low or not (verdict.passable or (is_barrier and verdict.tier == "impossible")):
            size = draft.metrics.units.show(obstacle.size, obstacle.measure)
            how = "a crouch" if is_too_low else verdict.tier
            what = f"its {obstacle.kind}, at {size}, is {how} for {draft.metrics.profile.name}"
            raise BadValue(what, "change that size in [kit], or do not keep the kit")
    return way


def _best_try(plan: Plan, empty: Draft) -> _Try:
    kinds, rooms = list(LINK_KINDS), set(empty.lattice.rooms)
    links = [link for link in plan.links if link.start in rooms and link.end in rooms]
    links.sort(key=lambda link: (not link.at, kinds.index(link.by)))
    tries = []
    for _ in range(MOST_TRIES):
        tries.append(latest := _Try(empty.emptied()))
        latest.furnish(plan)
        latest.join(links)
        if (reordered := sorted(links, key=latest.crowded_out, reverse=True)) == links:
            break
        links = reordered
    return min(tries, key=lambda each: len(each.faults))


class _Ids:
    """No two are alike, and each changes only if an earlier one of the same stem comes or goes."""

    def __init__(self) -> None:
        self._counts, self._given = Counter[str](), set[str]()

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
    if way.retuned:
        noun = LINK_KINDS[link.by].retunes
        summary = f"The {noun} from {link.start.id} to {link.end.id}, in {plan.id}"
        piece = replace(way.retuned.piece, id=_piece_id(f"{plan.id}_{id}", noun), summary=summary)
        placements.append(way.retuned._replace(id=ids.next(f"{id}_{noun}", is_numbered=False), piece=piece))
    # A window over a tall room has no floor on one side to try it from.
    trials = way.trials if link.by != "window" or link.start.storey == link.end.storey else ()
    named = [trial._replace(id=f"{id}_{number}") for number, trial in enumerate(trials, 1)]
    return Group(id, [*placements, *ids.named(id, roof_over(draft, way.roofs))], named)


def _level_link(link: PlanLink, way: Way, group: Group) -> LevelLink:
    hardest = max(
        way.trials, key=lambda trial: (TIERS.index(trial.verdict.tier), trial.obstacle.jump * trial.obstacle.size)
    )
    path = [point for trial in way.trials for point in (trial.start, trial.goal)]
    return LevelLink(group.id, link.start.id, link.end.id, link.by, way.gate, hardest, len(way.trials), path)


def _level_room(draft: Draft, room: PlanRoom) -> LevelRoom:
    (left, near, right, far), storey = (each * draft.half for each in room.footprint), draft.sizes.storey
    low, high = (left, room.storey * storey, near), (right, room.top * storey, far)
    return LevelRoom(room.id, low, high, room.storeys, standing_place(draft, room), room.spawn, room.goal)


def _room_groups(best: _Try, rooms: Sequence[LevelRoom], ids: _Ids) -> Iterator[Group]:
    by_room = defaultdict(list)
    for planned, placement in Shell(best.draft).placements():
        by_room[planned.id].append(placement)
    for room in rooms:
        placements = ids.named(room.group, [*by_room[room.id], *best.furniture[room.id]])
        yield Group(room.group, placements, viewpoint=room.place, is_destination=bool(room.place))


def _doubts(plan: Plan, best: _Try) -> Iterator[str]:
    """What can be built, but was probably not meant."""
    joined = {room for link in plan.links for room in (link.start, link.end)}
    if alone := [room.id for room in plan.rooms if room not in joined and not room.spawn]:
        yield f"{plan.where}: no link leads to {listing(alone)}."
    for link in plan.links:
        left, near, right, far = link.start.footprint.around(link.end.footprint)
        if link.mark and not (left <= link.mark[0] <= right and near <= link.mark[1] <= far):
            yield f"{link.where}: 'at' is outside both rooms. It is counted from the plan's origin, not a room's."
    for room, placements in best.furniture.items():
        for one, other in itertools.combinations(placements, 2):
            if all(a < d and c < b for a, b, c, d in zip(*one.bounds, *other.bounds, strict=True)):
                yield f"{plan.where}: {one.piece.id} and {other.piece.id} overlap, in {room}."
                break


def planned(plan: Plan, metrics: Metrics, kit: Kit, sizes: Sizes) -> Planned:
    lattice = Lattice(plan.rooms, plan.where)
    best = _best_try(plan, Draft(metrics, kit, sizes, lattice))
    rooms = tuple(_level_room(best.draft, room) for room in lattice.rooms)
    for room in (each for each in rooms if not each.place and (each.is_spawn or each.is_goal)):
        best.faults[f"{plan.where}, rooms.{room.id}"] = BadValue("it has no free floor to stand on", "make it larger")
    if problems := [*plan.problems, *lattice.problems, *best.problems(plan)]:
        raise GymgenError(*problems)

    ids = _Ids()
    link_groups = {link: _link_group(best.draft, plan, link, best.ways[link], ids) for link in plan.links}
    level = Level(
        plan.id,
        metrics.grid,
        metrics.cast,
        spawn=next(room.place for room in rooms if room.is_spawn and room.place),
        groups=(*_room_groups(best, rooms, ids), *link_groups.values()),
        folder=LEVELS,
        rooms=rooms,
        links=tuple(_level_link(link, best.ways[link], group) for link, group in link_groups.items()),
    )
    pieces = {each.piece.id: each.piece for each in level.placements if kit.get(each.piece.id) is not each.piece}
    return Planned(level, dict(sorted(pieces.items())), [*best.notes, *_doubts(plan, best)])
