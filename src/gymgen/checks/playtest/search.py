"""What a player would try on a course: just what a label says it needs, or everything they have."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from gymgen.character.profile.schema import Profile
from gymgen.checks.playtest.course import Course, Run, Tactic

# When to use an air jump, in times-to-apex after the last apex. Early gains height; late gains distance.
AIR_JUMP_WAITS = (0.8, 0, 0.55, 1.1, 0.3, 1.5, 2.2, 3.5)
# Against a barrier, every late take-off is tried, since those go farthest, and a sample of the earlier ones.
LATE_TAKE_OFFS_S = 0.3
EARLY_SAMPLES = 16


@dataclass(frozen=True)
class Outcome:
    run: Run  # A winning one if there is any; otherwise the player's best try.
    window_s: float | None = None  # How long there is to press jump, where a jump was needed and worked.


def _air_jump_tactics(profile: Profile, tactic: Tactic) -> list[Tactic]:
    return [replace(tactic, air_jump_after_s=wait * (profile.time_to_apex or 0)) for wait in AIR_JUMP_WAITS]


def stated_tactics(profile: Profile, *, speed_mps: float, needs: Sequence[str]) -> list[Tactic]:
    tactic = Tactic(
        gait="sprint" if speed_mps > profile.run_speed + 1e-6 else "run",
        speed_mps=speed_mps,
        boost="speed_boost" in needs,
        crouch="crouch" in needs,
        tuck="crouch_jump" in needs,
        mantle="mantle" in needs,
        move=next((i for i, move in enumerate(profile.moves) if move.name in needs), None),
    )
    return _air_jump_tactics(profile, tactic) if "air_jump" in needs else [tactic]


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
    for move, tuck in itertools.product((None, *range(len(profile.moves))), _tucks(profile)):
        tactic = replace(best, move=move, tuck=tuck)
        yield from _air_jump_tactics(profile, tactic) if profile.air_jumps else (tactic,)


def _sampled(take_offs: list[int], *, tick_s: float) -> list[int]:
    late_count = round(LATE_TAKE_OFFS_S / tick_s)
    late, early = take_offs[:late_count], take_offs[late_count:]
    return late + early[:: max(1, len(early) // EARLY_SAMPLES)]


def search(course: Course, tactics: Sequence[Tactic], *, jump: bool, expects_failure: bool = False) -> Outcome:
    tick_s = course.character.tick_s
    best_try = None
    for tactic in tactics:
        walk = course.walk(tactic)
        if walk.reached:
            return Outcome(walk)
        ticks = course.take_offs(tactic, walk) if jump else []
        if expects_failure:
            ticks = _sampled(ticks, tick_s=tick_s)
        wins = []
        for run in course.jumps(tactic, walk, ticks):
            best_try = best_try or run
            if run.reached:
                wins.append(run)
            if wins and expects_failure:
                return Outcome(run)
        if wins:
            return Outcome(wins[len(wins) // 2], len(wins) * tick_s)
        best_try = best_try or walk
    return Outcome(best_try or Run([], reached=False))
