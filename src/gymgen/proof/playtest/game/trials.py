"""Playing a build's trial with the game's own player, and saying by how much a false label is out."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from gymgen.character.motion.mover import SPEED_ROUNDING_MPS, Mover
from gymgen.character.motion.tiers import OPENINGS, Obstacle, Verdict
from gymgen.character.profile.abilities import abilities_of
from gymgen.files.manifest.saved_level import SavedLevel
from gymgen.proof.playtest.climbing import Climb, Play
from gymgen.proof.playtest.course import Course, Run
from gymgen.proof.playtest.game.controls import GameControls
from gymgen.proof.playtest.limits import LimitFinder, Way
from gymgen.proof.playtest.obstacles import LoneObstacle
from gymgen.proof.playtest.search import Outcome, breaking, finished, searching, trying
from gymgen.proof.playtest.tactic import Approach
from gymgen.proof.playtest.verify import COMFORT_WINDOW_S, Result, fault_of
from gymgen.world.level import Trial

NEAR_HEIGHTS = 2  # How far to the side of a trial solids are built. With less, a wall that it brushes is missing.
# A failed jump is improved on only if its obstacle is within this ratio of the player's limit. With more, the search is
# slower. With less, it may miss a way that the obstacle's surroundings open.
WORTH_IMPROVING_RATIO = 1.1


def _alone(level: SavedLevel, trial: Trial, near_m: float) -> LoneObstacle:
    """Returns a trial with the solids near it, turned and moved so that it starts at the origin and runs along +Z."""
    x, y, z = np.subtract(trial.goal, trial.start)
    length_m = math.hypot(x, z)
    sin, cos = (x / length_m, z / length_m) if length_m else (0, 1)
    turn = np.array([(cos, 0, sin), (0, 1, 0), (-sin, 0, cos)])
    solids = []
    for triangles in (each for own in level.colliders.values() for each in own):
        corners = (triangles.reshape(-1, 3) - trial.start) @ turn
        low_x, _, low_z = corners.min(axis=0)
        high_x, _, high_z = corners.max(axis=0)
        if low_x < near_m and high_x > -near_m and low_z < length_m + 3 * near_m and high_z > -near_m:
            solids.append(np.unique(corners, axis=0))
    return LoneObstacle(solids, (0, 0, 0), (0, float(y), length_m))


@dataclass(frozen=True)
class GameReferee:
    """Holds the labels of one character to one game."""

    mover: Mover
    controls: GameControls
    _limits: dict[tuple[object, ...], float | None] = field(default_factory=dict)

    def _way_against_barriers(self) -> Way:
        """Returns all that the player has, but for what the build was told to leave out."""
        profile = self.mover.profile
        owned = abilities_of(profile)
        measured = {need for row in profile.limits.jumps for need in row.needs}
        left_out = {*(measured - {*owned}), *self.mover.uncounted}
        best = self.controls.best_way
        had_a_sprint = len({row.speed for row in profile.limits.jumps}) > 1
        return Way(
            "run" if had_a_sprint and "sprint" not in owned else best.gait,
            best.air_jump and "air_jump" not in left_out,
            tuple(each for each in best.abilities if each.name not in left_out),
        )

    def _way_for(self, finder: LimitFinder, verdict: Verdict) -> Way:
        """Returns what a label allows. An ability that the game has no name for stands for all those that it has."""
        if not verdict.passable:
            return finder.farthest(self._way_against_barriers().at_each_gait)
        abilities = self.controls.abilities
        is_all_known = {"air_jump", "crouch", *(each.name for each in abilities)}.issuperset(verdict.needs)
        sprints = (
            verdict.tier != "comfortable" and verdict.speed_mps > self.mover.profile.run_speed + SPEED_ROUNDING_MPS
        )
        return Way(
            "sprint" if sprints and self.controls.sprint else "run",
            "air_jump" in verdict.needs and bool(self.controls.air_jumps),
            tuple(each for each in abilities if each.name in verdict.needs or not is_all_known),
        )

    def _found_limit(self, finder: LimitFinder, obstacle: Obstacle, way: Way, *, crouches: bool) -> float | None:
        approach = Approach("sprint" if way.gait == "sprint" else "run", crouch=crouches)
        match obstacle.kind:
            case "gap" if self.controls.jump:
                return finder.gap_m(way, obstacle.rise_m) or 0
            case "ledge" if self.controls.jump:
                return finder.ledge_m(way)
            case "step" | "ledge":
                return finder.step_m(approach)
            case "slope":
                return finder.slope_deg(approach, rise_m=finder.obstacles.height_m)
            case "door" | "corridor":
                return finder.door_m(approach)
            case "ceiling":
                return finder.ceiling_m(approach)
        return None

    def _limit(self, finder: LimitFinder, obstacle: Obstacle, verdict: Verdict) -> float | None:
        """Returns the hardest such obstacle that the player passes with what a label allows, if that can be found."""
        way = self._way_for(finder, verdict)
        crouches = obstacle.kind == "ceiling" and ("crouch" in verdict.needs or not verdict.passable)
        key = (obstacle.kind, obstacle.rise_m, way, crouches)
        if key not in self._limits:
            self._limits[key] = self._found_limit(finder, obstacle, way, crouches=crouches)
        return self._limits[key]

    def _jumped(self, finder: LimitFinder, course: Course, obstacle: Obstacle, verdict: Verdict) -> Outcome:
        is_for_height = obstacle.kind in ("ledge", "chimney")
        way = self._way_for(finder, verdict)
        tactic = finder.best_play(way, math.inf if is_for_height else obstacle.rise_m).tactic
        is_timed = (obstacle.kind, verdict.tier) == ("gap", "comfortable")
        if verdict.passable:
            tactic = replace(tactic, approach=replace(tactic.approach, head_start_ticks=0))
            outcome = finished(searching(course, [tactic], jump=True, enough_s=COMFORT_WINDOW_S if is_timed else 0))
        else:
            outcome = finished(breaking(course, jump=True, tactics=[tactic]))
        if outcome.run.reached:
            return outcome if is_timed else Outcome(outcome.run)
        limit = self._limit(finder, obstacle, verdict)
        take_off = next((tick - 1 for tick, state in enumerate(outcome.run.states) if state.launched), None)
        if take_off is None or (limit is not None and obstacle.size > WORTH_IMPROVING_RATIO * limit):
            return outcome

        def nearness(run: Run) -> float:
            return math.inf if run.reached else -run.missed_by_m

        climb = Climb(course, nearness, Play(tactic, take_off))
        climb.adjust_timings()
        return Outcome(climb.run, course.player.tick_s if climb.run.reached and is_timed else None)

    def _by_how_much(self, finder: LimitFinder, obstacle: Obstacle, verdict: Verdict, outcome: Outcome) -> str:
        units = self.mover.profile.notation
        if outcome.run.reached and verdict.passable:
            return f"it has {1000 * (outcome.window_s or 0):.0f} ms, and {1000 * COMFORT_WINDOW_S:.0f} is comfortable"
        limit = self._limit(finder, obstacle, verdict)
        if limit is None or math.isinf(limit):
            return "" if outcome.run.reached else f"it ends {units.about(outcome.run.missed_by_m)} from the goal"
        size, own, apart = (
            units.show(round(each, 2), obstacle.measure) for each in (obstacle.size, limit, abs(limit - obstacle.size))
        )
        is_within_limit = obstacle.size > limit if obstacle.kind in OPENINGS else obstacle.size < limit
        if is_within_limit and not outcome.run.reached:
            return f"this is {size}, which is within the player's limit of {own}, so something else stops it"
        return f"this is {size}, and the player's limit is {own}, so it is out by {apart}"

    def result(self, finder: LimitFinder, level: SavedLevel, trial: Trial) -> Result:
        verdict = trial.verdict
        obstacle = trial.obstacle
        course = finder.course(_alone(level, trial, NEAR_HEIGHTS * finder.obstacles.height_m))
        if obstacle.jump and self.controls.jump:
            outcome = self._jumped(finder, course, obstacle, verdict)
        else:
            outcome = finished(trying(course, verdict, jump=False))
        fault = fault_of(trial, verdict, outcome, course.player.take_off_stride * course.player.tick_s)
        if not course.stands_at(course.start):
            fault = "the player cannot stand at its start"
        elif fault and (amount := self._by_how_much(finder, obstacle, verdict, outcome)):
            fault = f"{fault}: {amount}"
        return Result(self.mover, trial, verdict, outcome, fault)
