"""Finding a run to show. The work is done a little at a time, so that the game goes on meanwhile."""

import itertools
import math
from collections.abc import Generator, Iterator, Sequence
from typing import NamedTuple

from gymgen.character.profile.schema import Profile
from gymgen.play.places import Attempt, Place
from gymgen.proof.playtest.physics import World
from gymgen.proof.playtest.search import trying
from gymgen.proof.playtest.state import State
from gymgen.proof.playtest.verify import course_for
from gymgen.world.geometry.solids import Point


class Replay(NamedTuple):
    states: list[State]
    notice: str


def _followed(profile: Profile, line: Sequence[Point]) -> Iterator[State]:
    for a, b in itertools.pairwise(line):
        ticks = round(math.dist(a, b) / profile.run_speed * profile.tick_rate)
        x, y, z = ((far - near) / (ticks or 1) for near, far in zip(a, b, strict=True))
        for tick in range(1, ticks + 1):
            feet = (a[0] + x * tick, a[1] + y * tick, a[2] + z * tick)
            yield State(feet, vx=x * profile.tick_rate, vz=z * profile.tick_rate, grounded=True)


def finding_replay(world: World, profile: Profile, place: Place) -> Generator[None, None, Replay]:
    """It ends at the first attempt that fails."""
    states: list[State] = []
    for lap in place.replay:
        here = [states[-1].feet] if states else []
        if not isinstance(lap, Attempt):
            # A jump lands past the point where the next line begins, so that point is left out.
            states += _followed(profile, [*here, *lap[1:]] if here else lap)
            continue
        course = course_for(world, profile, lap.verdict, lap.start, lap.goal)
        outcome = yield from trying(course, lap.verdict, jump=lap.may_jump)
        states += (*_followed(profile, [*here, lap.start]), *outcome.run.states)
        if not outcome.run.reached:
            return Replay(states, f"{place.words}. No run here gets past, and this one comes nearest.")
    if place.ground:
        return Replay(states, f"{place.words}. This is a winning run.")
    return Replay(states, f"{place.words}. This is the easiest route: its jumps are played, and the rest is followed.")
