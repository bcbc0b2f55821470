"""Holding a level that was made from a plan to what its links say: each goal is no easier and no harder.

It takes a `Level`, and gives a `Departure` for each goal that is not as meant. What is meant comes from the plan's own
graph of rooms and links. What is true comes from an audit of the level's solids, which knows nothing of that graph.
Each gate is tried too, by an audit of the character without the ability that it needs.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import PASSABLE, TIERS, Tier
from gymgen.character.profile.abilities import without
from gymgen.proof.audit.audit import audit_of
from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.routes.goals import Goal
from gymgen.proof.audit.routes.result import Audit
from gymgen.world.level import Level, LevelLink
from gymgen.world.scene import LevelScene
from gymgen.world.short_cuts import ShortCut, short_cuts


class Departure(NamedTuple):
    """A goal that is not as the links say."""

    room: str  # The id of the goal's room.
    meant: Tier  # What the links say.
    goal: Goal  # What the audit found.
    lacking: str  # The ability that was taken away to try its gates, or "" for the whole character.
    short_cuts: Sequence[ShortCut]  # Where its route leaves the links, if it is easier than they say.
    reason: str = ""  # Why the goal is not sure, if it is not.

    @property
    def is_certain(self) -> bool:
        """Whether it is surely a fault. A barrier that only some engines let the player past is not."""
        return self.meant in PASSABLE or self.goal.is_sure


class LevelCheck(NamedTuple):
    departures: Sequence[Departure]
    traps: Sequence[str]  # Where each is, in words.
    times_s: Mapping[str, Mapping[str, float | None]]  # As `Level` has them.


def _link_grade(link: LevelLink, *, goes_down: bool, goes_back: bool, lacking: str, at_easiest: bool) -> Grade:
    """Returns the grade that a link is meant to have in one direction."""
    if goes_down and link.kind.is_easy_downward:
        return Grade.COMFORTABLE
    if goes_back and link.way_back:
        if at_easiest:
            return Grade.COMFORTABLE
        return Grade.of(link.way_back) if link.way_back in PASSABLE and not lacking else Grade.IMPOSSIBLE
    if lacking and link.needs == lacking:
        return Grade.IMPOSSIBLE
    is_a_squeeze = link.tier == "challenging" and not link.is_jumped
    if is_a_squeeze and at_easiest:
        return Grade.COMFORTABLE
    return Grade.of(link.tier)


def meant_tiers(level: Level, lacking: str = "", *, at_easiest: bool = False) -> dict[str, Tier]:
    """Returns, by room, the tier of the hardest link on the easiest way there, for a character `lacking` an ability.

    Two things may be as easy as comfortable, and count so `at_easiest`. One is a squeeze, which is an opening that
    `[kit]` has made tight. The other is the way back over jumps that rise or fall, for which the plan asks no tier.
    """
    floor_heights = {room.id: room.low[1] for room in level.rooms}
    ways_out: dict[str, list[tuple[Grade, str]]] = defaultdict(list)
    for link in level.links:
        for here, there in link.directions:
            goes_down = floor_heights[there] < floor_heights[here]
            grade = _link_grade(
                link, goes_down=goes_down, goes_back=here == link.end, lacking=lacking, at_easiest=at_easiest
            )
            ways_out[here].append((grade, there))

    # Dijkstra's search, in which a route costs the grade of its hardest link.
    reached: dict[str, Tier] = {}
    queue = [(Grade.COMFORTABLE, next(room.id for room in level.rooms if room.is_spawn))]
    while queue:
        hardest, here = heapq.heappop(queue)
        if here not in reached:
            reached[here] = hardest.tier
            for grade, there in ways_out[here]:
                heapq.heappush(queue, (max(hardest, grade), there))
    return {room.id: reached.get(room.id, "impossible") for room in level.rooms}


def _rooms_to_check(level: Level, lacking: str) -> list[str]:
    """Returns the ids of the goal rooms that are held to their links.

    Without an ability, those are only the rooms behind its gates, since other links were sized for the whole character.
    """
    rooms = [room.id for room in level.rooms if room.is_goal]
    if not lacking:
        return rooms
    with_it = meant_tiers(level)
    without_it = meant_tiers(level, lacking)
    return [room for room in rooms if without_it[room] == "impossible" and with_it[room] != "impossible"]


def _short_cuts_to(level: Level, goal: Goal) -> list[ShortCut]:
    """Returns the places where the route to a goal leaves the plan's links."""
    walks = (line.points for line in goal.lines if line.crossing is None)
    return list(short_cuts(level, ((points / level.grid.fine_m).tolist() for points in walks)))


def _departures_in(audit: Audit, level: Level, lacking: str) -> Iterator[Departure]:
    """Yields the goals that are not as meant, by an audit of the main character without one ability or with all."""
    goals = {goal.name: goal for goal in audit.goals}
    meant = meant_tiers(level, lacking)
    easiest = meant_tiers(level, lacking, at_easiest=True)
    for room in _rooms_to_check(level, lacking):
        goal = goals[f"goal_{room}"]
        if not TIERS.index(easiest[room]) <= TIERS.index(goal.tier) <= TIERS.index(meant[room]):
            is_easier = TIERS.index(goal.tier) < TIERS.index(meant[room])
            cuts = _short_cuts_to(level, goal) if is_easier else []
            yield Departure(room, meant[room], goal, lacking, cuts, audit.reason_for(goal))


def _trapped_places(audit: Audit, level: Level) -> list[str]:
    """Returns, in words, each place that can be got into and not out of. A level may end in a room with a goal."""
    places = (level.place_of(finding.at) for finding in audit.findings if finding.kind == "trap")
    endings = {room.name for room in level.rooms if room.is_goal}
    return [place for place in dict.fromkeys(places) if place not in endings]


def _times_s(audit: Audit, level: Level) -> dict[str, dict[str, float | None]]:
    """Returns the seconds from each named start to each goal, by the ids of their rooms."""
    by_name = {goal.name: dict(zip(audit.start_names, audit.times_s[goal], strict=True)) for goal in audit.goals}
    return {
        start.id: {
            room.id: by_name[room.goal_name][f"spawn_{start.spawn_name}"] for room in level.rooms if room.is_goal
        }
        for start in level.rooms
        if start.spawn_name
    }


def checked(level: Level) -> LevelCheck:
    """Audits a level for the main character, and again without each ability that a gate needs."""
    scene = LevelScene.of(level)
    lead = level.cast.lead
    audit = audit_of(scene, [lead])
    departures = list(_departures_in(audit, level, ""))
    for lacking in dict.fromkeys(link.needs for link in level.links if link.needs):
        if _rooms_to_check(level, lacking):
            departures += _departures_in(audit_of(scene, [Mover(without(lead.profile, [lacking]))]), level, lacking)
    return LevelCheck(departures, _trapped_places(audit, level), _times_s(audit, level))
