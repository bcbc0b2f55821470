"""What a player would try on a course: just what a label says it needs, or everything they have."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from gymgen.playtest.runs import Course, Plan, Run
from gymgen.profile.schema import Profile

# When to use an air jump, in times-to-apex after the last apex. Early gains height; late gains distance.
AIR_JUMP_WAITS = (0.8, 0, 0.55, 1.1, 0.3, 1.5, 2.2, 3.5)
# Against a barrier, every late take-off is tried, since those go farthest, and a sample of the earlier ones.
LATE_TAKE_OFFS_S = 0.3
EARLY_SAMPLES = 16


@dataclass(frozen=True)
class Outcome:
    run: Run  # A winning one if there is any; otherwise the player's best try.
    window_s: float | None = None  # How long there is to press jump, where a jump was needed and worked.


def _air_jump_plans(profile: Profile, plan: Plan) -> list[Plan]:
    return [replace(plan, air_jump_after_s=wait * (profile.time_to_apex or 0)) for wait in AIR_JUMP_WAITS]


def stated_plans(profile: Profile, *, speed_mps: float, needs: Sequence[str]) -> list[Plan]:
    moves = [i for i, move in enumerate(profile.moves) if move.name in needs]
    plan = Plan("sprint", "speed_boost" in needs, "crouch" in needs, "crouch_jump" in needs, "mantle" in needs)
    plan = replace(plan, speed_mps=speed_mps, gait="sprint" if speed_mps > profile.run_speed + 1e-6 else "run")
    plan = replace(plan, move=moves[0]) if moves else plan
    return _air_jump_plans(profile, plan) if "air_jump" in needs else [plan]


def best_plans(profile: Profile, *, jump: bool) -> Iterator[Plan]:
    best = Plan("sprint", boost=True, mantle=jump, flying_start=True)
    if not jump:
        yield from (best, Plan("run"), *([replace(best, crouch=True)] if profile.crouch_height else []))
        return
    tucks = (True, False) if profile.crouch_lift else (False, True) if profile.crouch_height else (False,)
    for move, tuck in itertools.product((None, *range(len(profile.moves))), tucks):
        plan = replace(best, move=move, tuck=tuck)
        yield from _air_jump_plans(profile, plan) if profile.air_jumps else (plan,)


def search(course: Course, plans: Sequence[Plan], *, jump: bool, expects_failure: bool = False) -> Outcome:
    tick_s = course.character.tick_s
    best_try = None
    for plan in plans:
        walk = course.walk(plan)
        if walk.reached:
            return Outcome(walk)
        ticks = course.take_offs(plan, walk) if jump else []
        if expects_failure:
            late = round(LATE_TAKE_OFFS_S / tick_s)
            ticks = ticks[:late] + ticks[late :: max(1, len(ticks[late:]) // EARLY_SAMPLES)]
        wins = []
        for run in course.jumps(plan, walk, ticks):
            best_try = best_try or run
            if run.reached:
                wins.append(run)
            if wins and expects_failure:
                return Outcome(run)
        if wins:
            return Outcome(wins[len(wins) // 2], len(wins) * tick_s)
        best_try = best_try or walk
    return Outcome(best_try or Run([], reached=False))
