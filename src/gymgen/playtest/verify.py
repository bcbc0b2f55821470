"""Playing each trial of a manifest, and holding the result against its label."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from gymgen.motion.tiers import PASSABLE
from gymgen.output import saved
from gymgen.playtest.character import Character
from gymgen.playtest.physics import World
from gymgen.playtest.runs import Course
from gymgen.playtest.search import Outcome, best_plans, search, stated_plans
from gymgen.profile.schema import Profile

COMFORT_WINDOW_S = 0.2


@dataclass(frozen=True)
class Result:
    name: str  # Of the character.
    verdict: saved.Verdict
    outcome: Outcome
    fault: str = ""  # Why the label is false, if it is.

    @property
    def passed(self) -> bool:
        return self.outcome.run.reached


@lru_cache(maxsize=16)
def _character(world: World, profile: Profile, integrator: str) -> Character:
    return Character(
        world, profile.model_copy(update={"integrator": integrator}) if profile.integrator == "any" else profile
    )


def _fault(trial: saved.Trial, verdict: saved.Verdict, outcome: Outcome, tick_s: float) -> str:
    if verdict.measured or verdict.tier == "uncertain":
        return ""
    if verdict.tier == "impossible":
        return "the character got past it" if outcome.run.reached else ""
    if not outcome.run.reached:
        return "the character could not get past it"
    # Presses on n ticks in a row span anything from n - 1 to n + 1 ticks of the player's time.
    is_rushed = outcome.window_s is not None and outcome.window_s + tick_s < COMFORT_WINDOW_S
    return (
        "there is too little time to press jump"
        if is_rushed and (trial.kind, verdict.tier) == ("gap", "comfortable")
        else ""
    )


def played(world: World, profile: Profile, trial: saved.Trial, verdict: saved.Verdict) -> Result:
    is_promised = verdict.tier in PASSABLE
    # Where the profile names no integrator, the label has to survive the one that is worst for it.
    character = _character(world, profile, "gravity-first" if is_promised else "move-first")
    (x, y, z), (goal_x, goal_y, goal_z) = trial.start, trial.goal
    course = Course(character, (x, y, z), (goal_x, goal_y, goal_z))
    if is_promised:
        speed_mps = min(verdict.speed, profile.run_speed) if verdict.tier == "comfortable" else verdict.speed
        plans = stated_plans(profile, speed_mps=speed_mps, needs=verdict.needs)
    else:
        plans = list(best_plans(profile, jump=trial.jump))
    outcome = search(course, plans, jump=trial.jump, expects_failure=not is_promised)
    # Otherwise a barrier would seem to hold in a mesh that has nothing there at all.
    if not (course.stands_at(course.start) and course.stands_at(course.goal)):
        return Result(profile.name, verdict, outcome, "its start or goal is not on a floor of the collision mesh")
    return Result(profile.name, verdict, outcome, _fault(trial, verdict, outcome, character.tick_s))


def results(world: World, manifest: saved.Manifest, trial: saved.Trial) -> Iterator[Result]:
    """The main character's result, then that of each other member of the cast."""
    yield played(world, manifest.profile, trial, trial)
    cast = {profile.name: profile for profile in manifest.cast}
    for verdict in trial.by:
        if verdict.name != manifest.profile.name:
            yield played(world, cast[verdict.name], trial, verdict)
