"""What a player would try on a course: just what a label says it needs, or everything they have."""

import itertools
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace

from gymgen.character.motion.tiers import Verdict
from gymgen.character.profile.schema import Profile
from gymgen.checks.playtest.course import Course, Run
from gymgen.checks.playtest.tactic import Tactic

# When to use an air jump, in times-to-apex after the last apex. Early gains height; late gains distance.
AIR_JUMP_WAITS = (0.8, 0, 0.55, 1.1, 0.3, 1.5, 2.2, 3.5)
DASH_WAITS = (0.55, 0, 0.3, 0.15, 0.9)
FEW_WAITS = 2  # Of each, against a barrier, where several abilities would make too many.
# Against a barrier, every late take-off is tried, since those go farthest, and a sample of the earlier ones.
LATE_TAKE_OFFS_S = 0.3
EARLY_SAMPLES = 16


@dataclass(frozen=True)
class Outcome:
    run: Run  # A winning one if there is any; otherwise the one that came nearest.
    window_s: float | None = None  # How long there is to press jump, where a jump was needed and worked.


def _timings(profile: Profile, tactic: Tactic, *, air_jump: bool, dash: bool, is_brief: bool = False) -> list[Tactic]:
    """`tactic` with each moment for its air jumps and its dash."""
    apex_s, count = (profile.time_to_apex or 0) + profile.jump_hold_time / 2, FEW_WAITS if is_brief else None
    jumps = [wait * apex_s for wait in AIR_JUMP_WAITS[:count]] if air_jump else [None]
    dashes = [wait * apex_s for wait in DASH_WAITS[:count]] if dash else [None]
    return [
        replace(tactic, air_jump_after_s=jump_s, dash_after_s=dash_s)
        for jump_s, dash_s in itertools.product(jumps, dashes)
    ]


def stated_tactics(profile: Profile, *, speed_mps: float, needs: Sequence[str]) -> list[Tactic]:
    tactic = Tactic(
        gait="sprint" if speed_mps > profile.run_speed + 1e-6 else "run",
        speed_mps=speed_mps,
        boost="speed_boost" in needs,
        crouch="crouch" in needs,
        tuck="crouch_jump" in needs,
        mantle="mantle" in needs,
        glide="glide" in needs,
        kicks="and_cross" if "wall_jump" in needs else "none",
        move=next((i for i, move in enumerate(profile.moves) if move.name in needs), None),
    )
    return _timings(profile, tactic, air_jump="air_jump" in needs, dash="dash" in needs and bool(profile.dash))


def _tucks(profile: Profile) -> tuple[bool, ...]:
    """Whether to crouch in the air, the likelier to win first."""
    if profile.crouch_lift:
        return True, False
    return (False, True) if profile.crouch_height else (False,)


def best_tactics(profile: Profile, *, jump: bool) -> Iterator[Tactic]:
    best = Tactic("sprint", boost=True, mantle=jump, flying_start=True)
    if not jump:
        yield from (best, Tactic("run"))
        if profile.crouch_height:
            yield replace(best, crouch=True)
        return
    moves, glides = (None, *range(len(profile.moves))), (True, False) if profile.glide else (False,)
    is_brief = bool(profile.air_jumps and (profile.dash or profile.glide or profile.wall_jump))
    for move, tuck, glide in itertools.product(moves, _tucks(profile), glides):
        tactic = replace(best, move=move, tuck=tuck, glide=glide, kicks="and_return")
        for timed in _timings(
            profile, tactic, air_jump=bool(profile.air_jumps), dash=bool(profile.dash), is_brief=is_brief
        ):
            yield timed
            if profile.wall_jump:
                yield replace(timed, kicks="and_cross")


def _sampled(take_offs: list[int], *, tick_s: float) -> list[int]:
    late_count = round(LATE_TAKE_OFFS_S / tick_s)
    late, early = take_offs[:late_count], take_offs[late_count:]
    return late + early[:: max(1, len(early) // EARLY_SAMPLES)]


def searching(
    course: Course, tactics: Sequence[Tactic], *, jump: bool, expects_failure: bool = False
) -> Generator[None, None, Outcome]:
    """It yields after each run, so that a caller may spread the work out."""
    tick_s, best_try = course.character.tick_s, Run([], reached=False)
    for tactic in tactics:
        walk = course.walk(tactic)
        if walk.reached:
            return Outcome(walk)
        ticks = course.take_offs(tactic, walk) if jump else []
        if expects_failure:
            ticks = _sampled(ticks, tick_s=tick_s)
        wins = []
        for run in itertools.chain([walk], course.jumps(tactic, walk, ticks)):
            if run.reached and expects_failure:
                return Outcome(run)
            if run.reached:
                wins.append(run)
            elif run.missed_by_m < best_try.missed_by_m:
                best_try = run
            yield
        if wins:
            return Outcome(wins[len(wins) // 2], len(wins) * tick_s)
    return Outcome(best_try)


def finished(work: Generator[None, None, Outcome]) -> Outcome:
    while True:
        try:
            next(work)
        except StopIteration as end:
            outcome: Outcome = end.value
            return outcome


def trying(course: Course, verdict: Verdict, *, jump: bool) -> Generator[None, None, Outcome]:
    """As the label says it is done; or, where it says that it is not, in every way."""
    profile = course.character.profile
    if verdict.passable:
        speed_mps = min(verdict.speed_mps, profile.run_speed) if verdict.tier == "comfortable" else verdict.speed_mps
        tactics = stated_tactics(profile, speed_mps=speed_mps, needs=verdict.needs)
    else:
        tactics = list(best_tactics(profile, jump=jump))
    return searching(course, tactics, jump=jump, expects_failure=not verdict.passable)
