"""Running straight at a goal, and searching for the moment to jump."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from gymgen.geometry.solids import Point
from gymgen.playtest.character import Character, Gait, Input, State

TOLERANCE = 0.06  # Of the body's height: how near the goal counts as there.
STALL_S = 0.3  # Without progress for this long, on the ground, the run has failed.
SLIDE_S = 2.0  # The same in the air, on the way down.
WAIT_TICKS = 3  # Waiting any longer against a wall before jumping changes nothing.
LONGEST_RUN_S = 120.0


@dataclass(frozen=True)
class Plan:
    """What the player does, apart from when they jump."""

    gait: Gait = "run"
    boost: bool = False
    crouch: bool = False  # All the way.
    tuck: bool = False  # Crouch in mid-air.
    mantle: bool = False
    move: int | None = None
    air_jump_after_s: float | None = None  # Counted from each apex.
    flying_start: bool = False
    speed_mps: float = math.inf  # The run-up is no faster than this.


@dataclass(frozen=True)
class Run:
    states: Sequence[State]
    reached: bool


@dataclass(frozen=True)
class Course:
    character: Character
    start: Point
    goal: Point

    @cached_property
    def _line(self) -> tuple[float, float, float]:
        x, z = self.goal[0] - self.start[0], self.goal[2] - self.start[2]
        length_m = math.hypot(x, z)
        return (x / length_m, z / length_m, length_m) if length_m else (0.0, 1.0, 0.0)

    def stands_at(self, feet: Point) -> bool:
        state = self.character.spawned(feet)
        return state.grounded and abs(state.feet[1] - feet[1]) < TOLERANCE * self.character.profile.height

    def _wishes(self, plan: Plan) -> Input:
        return Input(self._line[0], self._line[1], plan.gait, plan.boost, crouch=plan.crouch, mantle=plan.mantle)

    def _continued(self, plan: Plan, state: State, *, jumping: bool) -> Run:
        character, (ux, uz, length_m) = self.character, self._line
        profile, tick_s = character.profile, character.tick_s
        near_m, ahead = TOLERANCE * profile.height, self._wishes(plan)
        share = min(1, plan.speed_mps / character.top_speed_mps(ahead, crouched=plan.crouch))
        running = ahead._replace(x=ahead.x * share, z=ahead.z * share)
        lost_m = min(self.start[1], self.goal[1]) - profile.height - (profile.mantle_reach or 0)
        states, best_m, stalled_s, falling_s = [state], -math.inf, 0.0, 0.0
        reached = False
        for tick in range(round(LONGEST_RUN_S / tick_s)):
            x, y, z = state.feet
            along_m = (x - self.start[0]) * ux + (z - self.start[2]) * uz
            # To fly over the goal is to have reached it. The run goes on to its landing, for the replay.
            reached = reached or (along_m >= length_m - near_m and y > self.goal[1] - near_m)
            if reached and state.grounded:
                break
            if along_m > best_m + near_m / 100 or state.vy > 0 or state.mantle_to:
                best_m, stalled_s = max(best_m, along_m), 0
            else:
                stalled_s += tick_s
            has_air_jump = plan.air_jump_after_s is not None and state.air_jumps_used < profile.air_jumps
            if (y < lost_m and state.vy <= 0 and not has_air_jump) or stalled_s > (
                STALL_S if state.grounded else SLIDE_S
            ):
                break
            # The player lets go of the stick once over the goal.
            wish = ahead._replace(x=0, z=0) if along_m >= length_m else running if state.grounded else ahead
            if jumping and tick == 0:
                wish = wish._replace(jump=plan.move is None, move=plan.move)
            elif jumping and state.launched:
                falling_s = falling_s + tick_s if state.vy <= 0 else 0
                again = has_air_jump and not state.jump_held and falling_s > (plan.air_jump_after_s or 0)
                wish = wish._replace(jump=again or (state.vy > 0 and state.cuttable), crouch=plan.crouch or plan.tuck)
            state = character.step(state, wish)
            states.append(state)
        return Run(states, reached)

    def walk(self, plan: Plan) -> Run:
        state = self.character.spawned(self.start)
        if plan.flying_start:
            speed_mps = self.character.top_speed_mps(self._wishes(plan))
            state.vx, state.vz = self._line[0] * speed_mps, self._line[1] * speed_mps
        return self._continued(plan, state, jumping=False)

    def take_offs(self, plan: Plan, walk: Run) -> list[int]:
        """The ticks of `walk` on which a jump would work, the last first."""
        ticks, still = [], 0
        for tick, state in enumerate(walk.states):
            is_still = (
                tick > 0 and math.dist(state.feet, walk.states[tick - 1].feet) < 1e-3 * self.character.profile.radius
            )
            still = still + 1 if is_still and tick > WAIT_TICKS else 0
            if still < WAIT_TICKS and (self.character.can_launch(state) if plan.move is None else state.grounded):
                ticks.append(tick)
        return ticks[::-1]

    def jumps(self, plan: Plan, walk: Run, ticks: Sequence[int]) -> Iterator[Run]:
        for tick in ticks:
            run = self._continued(plan, walk.states[tick], jumping=True)
            yield Run([*walk.states[:tick], *run.states], run.reached)
