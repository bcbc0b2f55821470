"""Playing each trial of a level, and holding the result against its label."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Verdict
from gymgen.character.profile.schema import Profile
from gymgen.files.manifest.saved_level import SavedLevel
from gymgen.proof.playtest.character import Character
from gymgen.proof.playtest.course import Course
from gymgen.proof.playtest.physics import World
from gymgen.proof.playtest.search import Outcome, finished, trying
from gymgen.world.geometry.solids import Point
from gymgen.world.level import Trial

COMFORT_WINDOW_S = 0.2


@dataclass(frozen=True)
class Result:
    mover: Mover
    trial: Trial
    verdict: Verdict
    outcome: Outcome
    fault: str = ""  # Why the label is false, if it is.

    @property
    def name(self) -> str:
        return self.mover.profile.name

    @property
    def passed(self) -> bool:
        return self.outcome.run.reached


@lru_cache(maxsize=16)
def _character(world: World, profile: Profile, integrator: str) -> Character:
    return Character(
        world, profile.model_copy(update={"integrator": integrator}) if profile.integrator == "any" else profile
    )


def course_for(world: World, profile: Profile, verdict: Verdict, start_m: Point, goal_m: Point) -> Course:
    """Where the profile names no integrator, the label has to survive the one that is worst for it."""
    return Course(_character(world, profile, "gravity-first" if verdict.passable else "move-first"), start_m, goal_m)


def fault_of(trial: Trial, verdict: Verdict, outcome: Outcome, tick_s: float) -> str:
    """Returns why a label is false, or "". `tick_s` is the time between two take-offs that were tried."""
    if verdict.tier == "uncertain":
        return ""
    if verdict.tier == "impossible":
        return "the character got past it" if outcome.run.reached else ""
    if not outcome.run.reached:
        return "the character could not get past it"
    if (trial.obstacle.kind, verdict.tier) != ("gap", "comfortable") or outcome.window_s is None:
        return ""
    # Presses on n ticks in a row span anything from n - 1 to n + 1 ticks of the player's time.
    return "there is too little time to press jump" if outcome.window_s + tick_s < COMFORT_WINDOW_S else ""


def _played(course: Course, mover: Mover, trial: Trial, verdict: Verdict) -> Result:
    outcome = finished(trying(course, verdict, jump=trial.obstacle.jump))
    if course.stands_at(course.start) and course.stands_at(course.goal):
        is_of_another_engine = verdict.measured or verdict.by_controller
        fault = "" if is_of_another_engine else fault_of(trial, verdict, outcome, course.player.tick_s)
    else:  # Otherwise a barrier would seem to hold in a mesh that has nothing there at all.
        fault = "its start or goal is not on a floor of the collision mesh"
    return Result(mover, trial, verdict, outcome, fault)


def results(world: World, level: SavedLevel, trial: Trial) -> Iterator[Result]:
    """Yields the main character's result, then that of each other member of the cast."""
    for mover, verdict in zip(level.cast, trial.verdicts, strict=True):
        yield _played(course_for(world, mover.profile, verdict, trial.start, trial.goal), mover, trial, verdict)
