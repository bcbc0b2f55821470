"""Running straight at a goal: a walk, and the jumps that branch from it."""

import itertools
import math
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from gymgen.character.profile.schema import EARTH_GRAVITY_MPS2
from gymgen.proof.playtest.player import Player
from gymgen.proof.playtest.state import Input, State
from gymgen.proof.playtest.tactic import Approach, Jumper, Tactic
from gymgen.world.geometry.solids import Point

TOLERANCE = 0.06  # Of the body's height: how near the goal counts as there.
STALL_S = 0.3  # Without progress for this long, on the ground, the run has failed.
SLIDE_S = 2.0  # The same in the air, on the way down.
WAIT_TICKS = 3  # Waiting any longer against a wall before jumping changes nothing.
LONGEST_RUN_S = 120.0  # It ends a climb that goes on for ever. A shorter one would cut off a long glide.
PROGRESS = 0.01  # Of the tolerance: the least advance that counts.
STILL = 1e-3  # Of the radius: a tick's movement below which the body is standing.
# Of the radius: places that are this near count as one. Below a physics library's jitter, equal runs are played
# again; far above it, a run that would just have won is taken for one that just failed.
SAME_PLACE = 0.005
REMEMBERED_TICKS = 20_000  # Fewer would play shared ticks again, and more only costs memory.


@dataclass(frozen=True)
class Run:
    states: list[State]
    reached: bool
    missed_by_m: float = math.inf  # The nearest that it came to the goal, unless it was cut short as a repeat.
    fell_short: bool = False  # It failed, and was coming down below the goal before it had touched anything.


class Line(NamedTuple):
    """The way from the start to the goal, seen from above."""

    x: float
    z: float
    length_m: float


class _Headway:
    """Follows a run, to tell when it has stopped getting anywhere."""

    def __init__(self, *, tick_s: float, least_m: float) -> None:
        self._tick_s = tick_s
        self._least_m = least_m
        self._furthest_m = -math.inf
        self._stalled_s = 0.0

    def has_stalled(self, state: State, along_m: float) -> bool:
        if along_m > self._furthest_m + self._least_m or state.vy > 0 or state.mantle_to:
            self._furthest_m = max(self._furthest_m, along_m)
            self._stalled_s = 0
        else:
            self._stalled_s += self._tick_s
        return self._stalled_s > (STALL_S if state.grounded else SLIDE_S)


@dataclass(frozen=True)
class Course:
    player: Player
    start: Point
    goal: Point
    _walks: dict[tuple[Approach, bool], Run] = field(default_factory=dict, init=False, compare=False)
    _run_ups: dict[Approach, list[State]] = field(default_factory=dict, init=False, compare=False)
    _dead_ends: dict[Tactic, set[Hashable]] = field(default_factory=dict, init=False, compare=False)

    @cached_property
    def _line(self) -> Line:
        x = self.goal[0] - self.start[0]
        z = self.goal[2] - self.start[2]
        length_m = math.hypot(x, z)
        return Line(x / length_m, z / length_m, length_m) if length_m else Line(0, 1, 0)

    @cached_property
    def _near_m(self) -> float:
        return TOLERANCE * self.player.profile.height

    @cached_property
    def _same_place_m(self) -> float:
        return SAME_PLACE * self.player.profile.radius

    @cached_property
    def _step(self) -> Callable[[State, Input], State]:
        """Tactics that differ in a late press share every tick before it, so those are played once."""
        return lru_cache(maxsize=REMEMBERED_TICKS)(self.player.step)

    @cached_property
    def _lost_below_m(self) -> float:
        """Feet below this height are out of reach of both the start and the goal, with a body's height to spare."""
        profile = self.player.profile
        return min(self.start[1], self.goal[1]) - profile.height - (profile.mantle_reach or 0)

    @cached_property
    def _kick_m(self) -> float:
        """One wall jump gains less height than this."""
        profile = self.player.profile
        up_mps = profile.wall_jump.up if profile.wall_jump else 0
        return up_mps**2 / (2 * (profile.gravity or EARTH_GRAVITY_MPS2)) + up_mps * self.player.tick_s

    def stands_at(self, feet: Point) -> bool:
        state = self.player.spawned(feet)
        return state.grounded and math.dist(state.feet, feet) < self._near_m

    def _along_m(self, state: State) -> float:
        x, _, z = state.feet
        return (x - self.start[0]) * self._line.x + (z - self.start[2]) * self._line.z

    def _is_there(self, state: State, along_m: float) -> bool:
        """To fly over the goal is to have reached it. The run goes on to its landing, for the replay."""
        return along_m >= self._line.length_m - self._near_m and state.feet[1] > self.goal[1] - self._near_m

    def _stick(self, approach: Approach, share: float = 1) -> Input:
        x = self._line.x * share
        z = self._line.z * share
        return Input(x, z, approach.gait, approach.boost, crouch=approach.crouch, mantle=approach.mantle)

    def _steering(self, approach: Approach) -> Callable[[State, float], Input]:
        """Returns the stick for a state and its distance along: straight at the goal, and at rest over it."""
        in_air = self._stick(approach)
        top_mps = self.player.top_speed_mps(in_air, crouched=approach.crouch)
        on_ground = self._stick(approach, min(1, approach.speed_mps / top_mps))
        at_rest = self._stick(approach, 0)
        backward = self._stick(approach, -1)
        # Steering back at the wall from any higher would step up onto the edge again.
        hugs_below_m = self.start[1] - self.player.profile.radius - self.player.profile.step_height

        def stick(state: State, along_m: float) -> Input:
            if along_m >= self._line.length_m:
                return at_rest
            if approach.drops_in and not (state.launched or state.grounded):
                return backward if state.feet[1] < hugs_below_m else at_rest
            return on_ground if state.grounded else in_air

        return stick

    def _headway(self) -> _Headway:
        return _Headway(tick_s=self.player.tick_s, least_m=PROGRESS * self._near_m)

    def _ticks(self) -> range:
        return range(round(LONGEST_RUN_S / self.player.tick_s))

    def _is_in_pit(self, state: State) -> bool:
        return state.feet[1] < self._lost_below_m

    def _missed_by_m(self, states: list[State]) -> float:
        """A hop at the far wall of a pit may come near the goal, and yet is not the best try. So it is left out."""
        before_pit = itertools.takewhile(lambda state: not self._is_in_pit(state), states)
        return min((math.dist(each.feet, self.goal) for each in before_pit), default=math.inf)

    def _first_state(self, approach: Approach) -> State:
        line = self._line
        speed_mps = self.player.top_speed_mps(self._stick(approach))
        ahead_m = approach.head_start_ticks * speed_mps * self.player.tick_s
        x, y, z = self.start
        state = self.player.spawned((x + line.x * ahead_m, y, z + line.z * ahead_m))
        if approach.flying_start:
            state.vx = line.x * speed_mps
            state.vz = line.z * speed_mps
        return state

    def _walked(self, approach: Approach, *, into_pits: bool) -> Run:
        stick = self._steering(approach)
        headway = self._headway()
        state = self._first_state(approach)
        states = [state]
        reached = False
        for _ in self._ticks():
            along_m = self._along_m(state)
            reached = reached or self._is_there(state, along_m)
            is_falling_away = self._is_in_pit(state) and not state.grounded
            # A fall is no headway, or a pit with no floor would be walked for ever.
            has_stalled = headway.has_stalled(state, -math.inf if is_falling_away else along_m)
            if (reached and state.grounded) or has_stalled or (is_falling_away and not into_pits):
                break
            state = self._step(state, stick(state, along_m))
            states.append(state)
        return Run(states, reached, self._missed_by_m(states))

    def walk(self, approach: Approach, *, into_pits: bool = False) -> Run:
        """Returns the run that presses nothing. With `into_pits` it goes on along the floor of any that it falls in."""
        if (approach, into_pits) not in self._walks:
            self._walks[approach, into_pits] = self._walked(approach, into_pits=into_pits)
        return self._walks[approach, into_pits]

    def _take_offs(self, tactic: Tactic, walk: Run) -> list[int]:
        """Returns the ticks of `walk` on which the tactic could leave the ground, in order."""
        player = self.player
        if tactic.approach.drops_in:  # Each later kick is the same one from lower down.
            kicks = (tick for tick, state in enumerate(walk.states) if player.can_kick(state))
            first = next(kicks, None)
            return [] if first is None else [first]
        ticks = []
        still_ticks = 0
        for tick, state in enumerate(walk.states):
            moved_m = math.dist(state.feet, walk.states[tick - 1].feet)
            is_still = tick > WAIT_TICKS and moved_m < STILL * player.profile.radius
            still_ticks = still_ticks + 1 if is_still else 0
            would_work = player.can_jump(state) if tactic.move is None else state.grounded
            if would_work and still_ticks < WAIT_TICKS:
                ticks.append(tick)
        if player.take_off_stride == 1:
            return ticks
        edges = (tick for tick in ticks[:-1] if walk.states[tick].grounded and not walk.states[tick + 1].grounded)
        return sorted({*ticks[:: -player.take_off_stride], *edges})

    def _situation(self, state: State, jumper: Jumper) -> Hashable:
        """Returns all that decides how a jump goes on from here."""
        return state.rounded(self._same_place_m), jumper.memory

    def _is_lost(self, state: State, jumper: Jumper) -> bool:
        """Returns whether the body has fallen further than anything that it has left could bring it back from."""
        depth_m = self._lost_below_m - state.feet[1]
        if depth_m <= 0:
            return False
        if state.grounded:  # The floor of a pit has take-offs of its own.
            return True
        kicks = jumper.kicks_left(state)
        return jumper.is_in_last_fall(state) and (not kicks or depth_m > kicks * self._kick_m)

    def _with_early_presses(self, tactic: Tactic, run_up: list[State]) -> list[State]:
        """Returns a run-up again with the presses that come before its take-off, which stays in the same place."""
        tick_s = self.player.tick_s
        early_ticks = min(len(run_up) - 1, round(-min(press.after_s for press in tactic.presses) / tick_s))
        if early_ticks <= 0:
            return run_up
        stick = self._steering(tactic.approach)
        states = run_up[:-early_ticks]
        for tick in range(-early_ticks, 0):
            state = states[-1]
            along_m = self._along_m(state)
            if along_m + math.hypot(state.vx, state.vz) * tick_s / 2 > self._along_m(run_up[-1]):
                break
            states.append(
                self._step(state, stick(state, along_m)._replace(abilities=tactic.abilities_down(tick * tick_s)))
            )
        return states

    def played(self, tactic: Tactic, take_off: int) -> Run:
        """Returns the run that takes off after so many ticks, wherever that is."""
        stick = self._steering(tactic.approach)
        run_up = self._run_ups.setdefault(tactic.approach, [])
        if not run_up:
            run_up.append(self._first_state(tactic.approach))
        while len(run_up) <= take_off:
            run_up.append(self._step(run_up[-1], stick(run_up[-1], self._along_m(run_up[-1]))))
        return self.jump(tactic, run_up[: take_off + 1], may_stop_at_a_repeat=False)

    def jump(self, tactic: Tactic, run_up: list[State], *, may_stop_at_a_repeat: bool = True) -> Run:
        """Returns the run that takes off at the end of `run_up`.

        A wall brings many take-offs to the same situation. One that has already failed from there is not played on.
        """
        stick = self._steering(tactic.approach)
        headway = self._headway()
        jumper = Jumper(self.player, tactic)
        dead_ends = self._dead_ends.setdefault(tactic, set()) if may_stop_at_a_repeat else set()
        run_up = self._with_early_presses(tactic, run_up) if tactic.presses else run_up
        situations: list[Hashable] = []
        state = run_up[-1]
        state = self._step(state, jumper.taking_off(stick(state, self._along_m(state))))
        flight = [state]
        reached = has_touched = is_short = False
        for _ in self._ticks():
            along_m = self._along_m(state)
            reached = reached or self._is_there(state, along_m)
            if (reached and state.grounded) or headway.has_stalled(state, along_m) or self._is_lost(state, jumper):
                break
            has_touched = has_touched or state.is_touching or state.grounded or bool(state.kicks_used)
            if not (has_touched or is_short):
                is_short = state.feet[1] < self.goal[1] - self._near_m and jumper.is_in_last_fall(state)
            if state.is_touching and not reached:
                situation = self._situation(state, jumper)
                if situation in dead_ends:
                    dead_ends.update(situations)
                    return Run(run_up + flight, reached=False, fell_short=is_short)
                situations.append(situation)
            wish = stick(state, along_m)
            state = self._step(state, jumper.flying(wish, state) if state.launched else wish)
            flight.append(state)
        if not reached:
            dead_ends.update(situations)
        return Run(
            run_up + flight, reached, self._missed_by_m([run_up[-1], *flight]), fell_short=is_short and not reached
        )

    def starts_with_an_air_jump(self, run: Run) -> bool:
        """Returns whether a run's first jump came too late for the ground, in a game that then spends an air jump."""
        take_off = next((before for before, state in itertools.pairwise(run.states) if state.launched), None)
        return bool(self.player.profile.air_jumps and take_off and not self.player.can_jump(take_off))

    def _is_no_better(self, earlier: State, later: State) -> bool:
        """Returns whether a take-off from further back is also no higher and no faster."""
        is_higher = earlier.feet[1] > later.feet[1] + self._same_place_m
        is_faster = math.hypot(earlier.vx, earlier.vz) > math.hypot(later.vx, later.vz) + 1e-9
        # In a game, a jump from past the edge may have cost an air jump.
        return not (is_higher or is_faster or (earlier.grounded and not later.grounded))

    def jumps(self, tactic: Tactic, walk: Run) -> Iterator[tuple[int, Run]]:
        """Yields each tick of `walk` that could be a winning take-off, the last first, with its run.

        Once a flight falls short through open air, the same flight from further back can only fall shorter. From
        the floor of a pit only height counts, and a take-off at the foot of its wall gains as much as any.
        """
        failed_from: State | None = None
        for tick in reversed(self._take_offs(tactic, walk)):
            take_off = walk.states[tick]
            if failed_from and self._is_no_better(take_off, failed_from):
                continue
            run = self.jump(tactic, walk.states[: tick + 1])
            if run.fell_short or (self._is_in_pit(take_off) and not run.reached):
                failed_from = take_off
            yield tick, run
