"""What a player would try on a course: just what a label says it needs, or everything they have."""

import itertools
import math
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace

from gymgen.character.motion.tiers import Verdict
from gymgen.character.profile.schema import Profile
from gymgen.proof.playtest.course import Course, Run
from gymgen.proof.playtest.tactic import Approach, Tactic

# When to use an air jump, in times-to-apex after the last apex, the likeliest to win first. Early gains height, and
# late gains distance. Each wait is another sweep of the take-offs, and a hole in the list is a best jump missed.
AIR_JUMP_WAITS = (0.8, 0, 0.55, 1.1, 0.3, 1.5, 2.2, 3.5)
DASH_WAITS = (0.55, 0, 0.3, 0.15, 0.9)  # The same for a dash.
FEW_WAITS = 2  # How many of each list are tried in every pairing. The rest are tried one list at a time.
HEAD_STARTS_TICKS = (0.25, 0.5, 0.75)  # Without them, the last take-off may be up to a tick short of the best.
CREEP_RADII_PER_S = 2.0  # The speed at which to step off an edge. Much faster leaves the wall below out of reach.

Search = Generator[None, None, "Outcome"]  # It yields after each run, so that a caller may spread the work out.


@dataclass(frozen=True)
class Outcome:
    run: Run  # A winning one if there is any; otherwise the one that came nearest.
    window_s: float | None = None  # How long there is to press jump, where a jump was needed and worked.


def _waits_s(profile: Profile, waits: Sequence[float]) -> list[float]:
    apex_s = (profile.time_to_apex or 0) + profile.jump_hold_time / 2
    return [wait * apex_s for wait in waits]


def _timings(profile: Profile, tactic: Tactic, *, air_jump: bool, dash: bool, count: int | None = None) -> list[Tactic]:
    """Returns `tactic` with each pairing of the first `count` moments for its air jumps and for its dashes."""
    jumps_s = _waits_s(profile, AIR_JUMP_WAITS[:count]) if air_jump else [None]
    dashes_s = _waits_s(profile, DASH_WAITS[:count]) if dash else [None]
    return [
        replace(tactic, air_jump_after_s=jump_s, dash_after_s=dash_s)
        for jump_s, dash_s in itertools.product(jumps_s, dashes_s)
    ]


def stated_tactics(profile: Profile, *, speed_mps: float, needs: Sequence[str]) -> list[Tactic]:
    """Returns the ways to use the abilities in `needs`, and no other, from a standing start."""
    approach = Approach(
        gait="sprint" if speed_mps > profile.run_speed + 1e-6 else "run",
        speed_mps=speed_mps,
        boost="speed_boost" in needs,
        crouch="crouch" in needs,
        mantle="mantle" in needs,
    )
    tactic = Tactic(
        approach,
        tuck="crouch_jump" in needs,
        glide="glide" in needs,
        kicks="and_cross" if "wall_jump" in needs else "none",
        move=next((i for i, move in enumerate(profile.moves) if move.name in needs), None),
    )
    return _timings(profile, tactic, air_jump="air_jump" in needs, dash="dash" in needs and bool(profile.dash))


def _on_foot(profile: Profile) -> Iterator[Approach]:
    fastest = Approach("sprint", boost=True, flying_start=True)
    yield fastest
    yield Approach("run")
    if profile.crouch_height:
        yield replace(fastest, crouch=True)


def _launches(profile: Profile) -> Iterator[Tactic]:
    """Yields each way of leaving the ground: a jump, each move, and a kick off the wall below the edge."""
    fastest = Approach("sprint", boost=True, mantle=True, flying_start=True)
    yield Tactic(fastest)
    for move in range(len(profile.moves)):
        yield Tactic(fastest, move=move)
    if profile.wall_jump:
        creep_mps = CREEP_RADII_PER_S * profile.radius
        yield Tactic(replace(fastest, flying_start=False, speed_mps=creep_mps, drops_in=True))


def _tucks(profile: Profile) -> tuple[bool, ...]:
    """A tucked body fits wherever a standing one does, so a tuck is never worse unless it lifts the head."""
    if not (profile.crouch_height or profile.crouch_lift):
        return (False,)
    lifts_head = (profile.crouch_height or 0) + (profile.crouch_lift or 0) > profile.height
    return (True, False) if lifts_head else (True,)


def _glides(profile: Profile) -> tuple[bool, ...]:
    """A glide is never worse than a fall, unless it has a speed of its own, which may be slower."""
    if not profile.glide:
        return (False,)
    return (True, False) if profile.glide.speed else (True,)


def best_tactics(profile: Profile) -> Iterator[Tactic]:
    """Yields each launch with every ability at once, at each timing."""
    for launch, tuck, glide in itertools.product(_launches(profile), _tucks(profile), _glides(profile)):
        tactic = replace(launch, tuck=tuck, glide=glide, kicks="and_return")
        count = FEW_WAITS if profile.air_jumps and profile.dash else None
        yield from _timings(profile, tactic, air_jump=bool(profile.air_jumps), dash=bool(profile.dash), count=count)
        if profile.dash and profile.dash.gravity:  # The last fall alone may be too short to hold such dashes.
            rising = replace(tactic, dash_rising=True)
            yield from _timings(profile, rising, air_jump=bool(profile.air_jumps), dash=False)


def _refinements(profile: Profile, tactic: Tactic) -> Iterator[Tactic]:
    """Yields `tactic` with every other wait for one of its presses, and with its take-offs between the ticks."""
    if tactic.air_jump_after_s is not None and tactic.dash_after_s is not None:
        for wait_s in _waits_s(profile, AIR_JUMP_WAITS[FEW_WAITS:]):
            yield replace(tactic, air_jump_after_s=wait_s)
        for wait_s in _waits_s(profile, DASH_WAITS[FEW_WAITS:]):
            yield replace(tactic, dash_after_s=wait_s)
    if tactic.approach.flying_start:
        for ticks in HEAD_STARTS_TICKS:
            yield replace(tactic, approach=replace(tactic.approach, head_start_ticks=ticks))


def _runs(course: Course, tactic: Tactic) -> Iterator[Run]:
    """Yields the walk, and every jump from it that could win, from an edge or from the floor of a pit."""
    walk = course.walk(tactic.approach, into_pits=not tactic.approach.drops_in)
    yield walk
    for tick, run in course.jumps(tactic, walk):
        yield run
        if any(state.kicks_used for state in run.states):  # Otherwise these would be the same run again.
            run_up = walk.states[: tick + 1]
            yield course.jump(replace(tactic, kicks="and_cross"), run_up)
            yield course.jump(replace(tactic, kicks="none"), run_up)


def _rank(run: Run) -> tuple[bool, float]:
    """A winning run sorts first, and then the nearest miss."""
    return not run.reached, run.missed_by_m


def _best_of(course: Course, tactics: Sequence[Tactic]) -> Generator[None, None, tuple[Run, Tactic]]:
    """Returns the first run that wins, or else the nearest miss, with its tactic."""
    best = Run([], reached=False), tactics[0]
    for tactic in tactics:
        for run in _runs(course, tactic):
            if run.reached:
                return run, tactic
            if run.missed_by_m < best[0].missed_by_m:
                best = run, tactic
            yield
    return best


def breaking(course: Course, *, jump: bool, tactics: Sequence[Tactic] = ()) -> Search:
    """Looks for any way at all past a barrier. With no `tactics`, it tries all that the player's profile has."""
    profile = course.player.profile
    if not jump:
        walks = [course.walk(approach) for approach in _on_foot(profile)]
        return Outcome(next((walk for walk in walks if walk.reached), min(walks, key=_rank)))
    run, tactic = yield from _best_of(course, tactics or list(best_tactics(profile)))
    if not run.reached and (refinements := list(_refinements(profile, tactic))):
        refined, _ = yield from _best_of(course, refinements)
        run = min(run, refined, key=_rank)
    return Outcome(run)


def searching(course: Course, tactics: Sequence[Tactic], *, jump: bool, enough_s: float = math.inf) -> Search:
    """Looks for the first of `tactics` that wins, and counts its winning take-offs until they last `enough_s`."""
    take_off_s = course.player.take_off_stride * course.player.tick_s
    nearest = Run([], reached=False)
    for tactic in tactics:
        walk = course.walk(tactic.approach)
        if walk.reached:
            return Outcome(walk)
        nearest = min(nearest, walk, key=_rank)
        wins = []
        for _, run in course.jumps(tactic, walk) if jump else ():
            if run.reached:
                wins.append(run)
            else:
                nearest = min(nearest, run, key=_rank)
            if wins and len(wins) * take_off_s >= enough_s:
                break
            yield
        if wins:
            return Outcome(wins[len(wins) // 2], len(wins) * take_off_s)
    return Outcome(nearest)


def finished(search: Search) -> Outcome:
    while True:
        try:
            next(search)
        except StopIteration as end:
            outcome: Outcome = end.value
            return outcome


def trying(course: Course, verdict: Verdict, *, jump: bool) -> Search:
    """Plays the course as its label says it is done; or, where it says that it is not, in every way."""
    if not verdict.passable:
        return breaking(course, jump=jump)
    profile = course.player.profile
    speed_mps = min(verdict.speed_mps, profile.run_speed) if verdict.tier == "comfortable" else verdict.speed_mps
    return searching(course, stated_tactics(profile, speed_mps=speed_mps, needs=verdict.needs), jump=jump)
