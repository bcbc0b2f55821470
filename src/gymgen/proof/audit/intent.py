"""Holding a level that was made from a plan to what its links say: each goal is no easier and no harder.

It takes a `Level`, and gives a `Departure` for each goal that is not as meant. What is meant comes from the plan's own
graph of rooms and links. What is true comes from an audit of the level's solids, which knows nothing of that graph.
Each gate is tried too, by an audit of the character without the ability that it needs.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import PASSABLE, TIERS, Tier
from gymgen.character.profile.abilities import without
from gymgen.proof.audit.audit import audit_of
from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.routes.goals import Goal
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

    @property
    def is_certain(self) -> bool:
        """Whether it is surely a fault. A barrier that only some engines let the player past is not."""
        return self.meant in PASSABLE or self.goal.is_sure


def _link_grade(link: LevelLink, *, goes_down: bool, lacking: str, minds_squeezes: bool) -> Grade:
    """Returns the grade that a link is meant to have in one direction."""
    if goes_down and link.kind.is_easy_downward:
        return Grade.COMFORTABLE
    if lacking and link.needs == lacking:
        return Grade.IMPOSSIBLE
    is_a_squeeze = link.tier == "challenging" and not link.is_jumped
    if is_a_squeeze and not minds_squeezes:
        return Grade.COMFORTABLE
    return Grade.of(link.tier)


def meant_tiers(level: Level, lacking: str = "", *, minds_squeezes: bool = True) -> dict[str, Tier]:
    """Returns, by room, the tier of the hardest link on the easiest way there, for a character `lacking` an ability.

    A squeeze is an opening that `[kit]` has made tight. It counts as comfortable unless the caller `minds_squeezes`.
    """
    floor_heights = {room.id: room.low[1] for room in level.rooms}
    ways_out: dict[str, list[tuple[Grade, str]]] = defaultdict(list)
    for link in level.links:
        for here, there in link.directions:
            goes_down = floor_heights[there] < floor_heights[here]
            grade = _link_grade(link, goes_down=goes_down, lacking=lacking, minds_squeezes=minds_squeezes)
            ways_out[here].append((grade, there))

    # Dijkstra's search, in which a route costs the grade of its hardest link.
    reached: dict[str, Tier] = {}
    queue = [(Grade.COMFORTABLE, room.id) for room in level.rooms if room.is_spawn]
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


def _departures_lacking(level: Level, scene: LevelScene, lacking: str) -> Iterator[Departure]:
    """Yields the goals that are not as meant for the main character, without one ability or with all."""
    rooms = _rooms_to_check(level, lacking)
    if not rooms:
        return
    lead = level.cast.lead
    audit = audit_of(scene, [Mover(without(lead.profile, [lacking])) if lacking else lead])
    goals = {goal.name: goal for goal in audit.goals}
    meant = meant_tiers(level, lacking)
    meant_but_for_squeezes = meant_tiers(level, lacking, minds_squeezes=False)
    for room in rooms:
        goal = goals[f"goal_{room}"]
        if goal.tier not in (meant[room], meant_but_for_squeezes[room]):
            is_easier = TIERS.index(goal.tier) < TIERS.index(meant[room])
            yield Departure(room, meant[room], goal, lacking, _short_cuts_to(level, goal) if is_easier else [])


def departures(level: Level) -> Iterator[Departure]:
    """Yields the goals that are not as meant: for the main character, and for it without each ability of a gate."""
    scene = LevelScene.of(level)
    for lacking in dict.fromkeys(["", *(link.needs for link in level.links)]):
        yield from _departures_lacking(level, scene, lacking)
