"""Holding a level that was made from a plan to what its links say: each goal is no easier and no harder."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import PASSABLE, TIERS, Tier
from gymgen.character.profile.abilities import without
from gymgen.proof.audit.audit import audit_of
from gymgen.proof.audit.routes.goals import Goal
from gymgen.proof.audit.routes.result import Audit
from gymgen.proof.audit.routes.route_lines import route_of
from gymgen.world.level import Level
from gymgen.world.scene import LevelScene
from gymgen.world.short_cuts import ShortCut, short_cuts


class Departure(NamedTuple):
    """A goal that is not as the links say."""

    room: str
    meant: Tier
    goal: Goal
    lacking: str  # The ability that was taken away, to try its gates.
    short_cuts: Sequence[ShortCut]  # Where its route leaves the links, if it is easier than they say.

    @property
    def is_certain(self) -> bool:
        """A barrier that some engine may let the player past is only a doubt."""
        return self.meant in PASSABLE or self.goal.is_sure


def meant_tiers(level: Level, lacking: str = "", *, minds_squeezes: bool = True) -> dict[str, Tier]:
    """By room: the hardest link on the easiest way there. A squeeze is an opening that `[kit]` has made tight."""
    floors = {room.id: room.low[1] for room in level.rooms}
    onward = defaultdict(list)
    for link in level.links:
        for here, there in link.directions:
            tier = "impossible" if lacking and link.needs == lacking else link.tier
            is_a_drop = link.kind.is_easy_downward and floors[there] < floors[here]
            is_a_squeeze = tier == "challenging" and not link.is_jumped
            is_easy = is_a_drop or (is_a_squeeze and not minds_squeezes)
            onward[here].append((0 if is_easy else TIERS.index(tier), there))
    found: dict[str, Tier] = {}
    queue = [(0, room.id) for room in level.rooms if room.is_spawn]
    while queue:
        rank, room = heapq.heappop(queue)
        if room not in found:
            found[room] = TIERS[rank]
            for own, there in onward[room]:
                heapq.heappush(queue, (max(rank, own), there))
    return {id: found.get(id, "impossible") for id in floors}


def _departure(level: Level, audit: Audit, goal: Goal, *, room: str, meant: Tier, lacking: str) -> Departure:
    is_easier = TIERS.index(goal.tier) < TIERS.index(meant)
    stretches = route_of(audit.reach, goal) if is_easier else []
    walks = ((each.points / level.grid.fine_m).tolist() for each in stretches if not each.link)
    return Departure(room, meant, goal, lacking, list(short_cuts(level, walks)))


def departures(level: Level) -> Iterator[Departure]:
    """For the main character, and for it without each ability that a gate needs."""
    scene = LevelScene.of(level)
    profile = level.cast.lead.profile
    whole = meant_tiers(level)
    for lacking in dict.fromkeys(("", *(link.needs for link in level.links))):
        meant, at_best = (meant_tiers(level, lacking, minds_squeezes=each) for each in (True, False))
        # The other links were sized for the whole character, so only what is behind a gate is held to anything.
        rooms = [each.id for each in level.rooms if each.is_goal]
        rooms = [id for id in rooms if not lacking or meant[id] == "impossible" != whole[id]]
        if rooms:
            mover = Mover(without(profile, [lacking])) if lacking else level.cast.lead
            audit = audit_of(scene, [mover])
            goals = {goal.name: goal for goal in audit.goals}
            for id in rooms:
                if (goal := goals[f"goal_{id}"]).tier not in (meant[id], at_best[id]):
                    yield _departure(level, audit, goal, room=id, meant=meant[id], lacking=lacking)
