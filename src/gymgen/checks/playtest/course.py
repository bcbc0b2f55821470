"""Running straight at a goal, and searching for the moment to jump."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from gymgen.checks.playtest.abilities.jump import can_launch
from gymgen.checks.playtest.character import Character
from gymgen.checks.playtest.state import Input, State
from gymgen.checks.playtest.tactic import Jumper, Tactic
from gymgen.world.geometry.solids import Point

TOLERANCE = 0.06  # Of the body's height: how near the goal counts as there.
STALL_S = 0.3  # Without progress for this long, on the ground, the run has failed.
SLIDE_S = 2.0  # The same in the air, on the way down.
WAIT_TICKS = 3  # Waiting any longer against a wall before jumping changes nothing.
LONGEST_RUN_S = 120.0
PROGRESS = 0.01  # Of the tolerance: the least advance that counts.
STILL = 1e-3  # Of the radius: a tick's movement below which the body is standing.
REMEMBERED_TICKS = 20_000  # Several tactics' worth, at 60 ticks a second.


@dataclass(frozen=True)
class Run:
    states: Sequence[State]
    reached: bool
    missed_by_m: float = math.inf  # The nearest that it came to the goal.


class Line(NamedTuple):
    """From the start to the goal, seen from above."""

    x: float
    z: float
    length_m: float


@dataclass(frozen=True)
class Course:
    character: Character
    start: Point
    goal: Point

    @cached_property
    def _line(self) -> Line:
        (start_x, _, start_z), (goal_x, _, goal_z) = self.start, self.goal
        x, z = goal_x - start_x, goal_z - start_z
        length_m = math.hypot(x, z)
        return Line(x / length_m, z / length_m, length_m) if length_m else Line(0, 1, 0)

    @cached_property
    def _step(self) -> Callable[[State, Input], State]:
        """Tactics that differ in a late press share every tick before it, so those are played once."""
        return lru_cache(maxsize=REMEMBERED_TICKS)(self.character.step)

    def stands_at(self, feet: Point) -> bool:
        state = self.character.spawned(feet)
        return state.grounded and math.dist(state.feet, feet) < TOLERANCE * self.character.profile.height

    def _full_stick(self, tactic: Tactic) -> Input:
        return Input(self._line.x, self._line.z, tactic.gait, tactic.boost, crouch=tactic.crouch, mantle=tactic.mantle)

    def _continued(self, tactic: Tactic, state: State, *, jumping: bool) -> Run:
        character, line, profile = self.character, self._line, self.character.profile
        (start_x, start_y, start_z), (_, goal_y, _) = self.start, self.goal
        near_m = TOLERANCE * profile.height
        lost_m = min(start_y, goal_y) - profile.height - (profile.mantle_reach or 0)
        in_air = self._full_stick(tactic)
        share = min(1, tactic.speed_mps / character.top_speed_mps(in_air, crouched=tactic.crouch))
        on_ground = in_air._replace(x=line.x * share, z=line.z * share)
        over_goal = in_air._replace(x=0, z=0)

        jumper, states = Jumper(character, tactic), [state]
        furthest_m, stalled_s, reached = -math.inf, 0.0, False
        for tick in range(round(LONGEST_RUN_S / character.tick_s)):
            x, y, z = state.feet
            along_m = (x - start_x) * line.x + (z - start_z) * line.z
            # To fly over the goal is to have reached it. The run goes on to its landing, for the replay.
            reached = reached or (along_m >= line.length_m - near_m and y > goal_y - near_m)
            if along_m > furthest_m + PROGRESS * near_m or state.vy > 0 or state.mantle_to:
                furthest_m, stalled_s = max(furthest_m, along_m), 0
            else:
                stalled_s += character.tick_s
            has_fallen = y < lost_m and state.vy <= 0 and not jumper.has_air_jump(state)
            has_stalled = stalled_s > (STALL_S if state.grounded else SLIDE_S)
            if (reached and state.grounded) or has_fallen or has_stalled:
                break

            wish = on_ground if state.grounded else in_air
            if along_m >= line.length_m:
                wish = over_goal
            if jumping and tick == 0:
                wish = jumper.taking_off(wish)
            elif jumping and state.launched:
                wish = jumper.flying(wish, state)
            state = self._step(state, wish)
            states.append(state)
        return Run(states, reached, min(math.dist(each.feet, self.goal) for each in states))

    def walk(self, tactic: Tactic) -> Run:
        state = self.character.spawned(self.start)
        if tactic.flying_start:
            speed_mps = self.character.top_speed_mps(self._full_stick(tactic))
            state.vx, state.vz = self._line.x * speed_mps, self._line.z * speed_mps
        return self._continued(tactic, state, jumping=False)

    def take_offs(self, tactic: Tactic, walk: Run) -> list[int]:
        """The ticks of `walk` on which a jump would work, the last first."""
        profile, ticks, still_ticks = self.character.profile, [], 0
        for tick, state in enumerate(walk.states):
            is_still = tick > WAIT_TICKS and math.dist(state.feet, walk.states[tick - 1].feet) < STILL * profile.radius
            still_ticks = still_ticks + 1 if is_still else 0
            would_work = can_launch(profile, state) if tactic.move is None else state.grounded
            if would_work and still_ticks < WAIT_TICKS:
                ticks.append(tick)
        return ticks[::-1]

    def jumps(self, tactic: Tactic, walk: Run, ticks: Sequence[int]) -> Iterator[Run]:
        for tick in ticks:
            run = self._continued(tactic, walk.states[tick], jumping=True)
            yield Run([*walk.states[:tick], *run.states], run.reached, run.missed_by_m)
