"""A kinematic character that does what a profile says, one tick at a time.

`step` changes nothing, so a search can branch from any state, and a recording replays exactly.
"""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

from gymgen.geometry.solids import Point
from gymgen.playtest.physics import BLOCKED, DOWN, Body, World
from gymgen.profile.loading import EARTH_GRAVITY_MPS2
from gymgen.profile.schema import Profile

Gait = Literal["walk", "run", "sprint"]
QUICKEST_AIR_TURN_S = 0.1  # With no acceleration time, partial air control would otherwise be as good as full.
MANTLE_HEIGHTS_PER_S = 2.5


class Input(NamedTuple):
    x: float = 0  # The stick, in the world's axes. Its length is at most 1.
    z: float = 0
    gait: Gait = "run"
    boost: bool = False
    jump: bool = False  # Held.
    crouch: bool = False
    move: int | None = None  # The index of the move to start.
    mantle: bool = True  # Whether to grab a ledge that is in reach.


@dataclass(slots=True)
class State:
    feet: Point
    vx: float = 0
    vy: float = 0
    vz: float = 0
    grounded: bool = False
    air_ticks: int = 0
    launched: bool = False  # It left the ground by a jump or a move, so coyote time is over.
    cuttable: bool = False  # Releasing jump shortens this rise.
    move_mps: float = 0  # A move's own speed, which lasts until landing.
    air_jumps_used: int = 0
    jump_held: bool = False
    press_age: int | None = None  # Ticks since a press that has not been used.
    crouched: bool = False
    lifted: bool = False
    mantle_to: Point | None = None

    def copy(self) -> "State":
        return State(*[getattr(self, name) for name in self.__slots__])


def _toward(x: float, z: float, wanted_x: float, wanted_z: float, most: float) -> tuple[float, float]:
    distance = math.hypot(wanted_x - x, wanted_z - z)
    if distance <= most:
        return wanted_x, wanted_z
    return x + (wanted_x - x) * most / distance, z + (wanted_z - z) * most / distance


class Character:
    def __init__(self, world: World, profile: Profile) -> None:
        self.profile, self.tick_s = profile, 1 / profile.tick_rate
        self.standing = Body(world, profile, height_m=profile.height)
        self.crouched_m = profile.crouch_height or max(profile.height - (profile.crouch_lift or 0), profile.height / 4)
        self._crouching = Body(world, profile, height_m=self.crouched_m)

    def spawned(self, feet: Point) -> State:
        """Standing still, settled onto the floor if there is one."""
        x, y, z = feet
        drop_m = self.profile.height / 20
        sweep = self.standing.sweep((x, y + drop_m, z), (0, -2 * drop_m, 0))
        return State(sweep.feet, grounded=sweep.grounded)

    def top_speed_mps(self, wish: Input, *, crouched: bool = False) -> float:
        profile = self.profile
        speed_mps = {"walk": profile.walk_speed, "run": None, "sprint": profile.sprint_speed}[wish.gait]
        if crouched:
            speed_mps = profile.crouch_speed or profile.walk_speed
        return (speed_mps or profile.run_speed) * ((wish.boost and profile.speed_boost) or 1)

    def can_launch(self, state: State) -> bool:
        """Whether a press on the next tick is a jump from the ground."""
        is_late = (state.air_ticks + 1) * self.tick_s > self.profile.coyote_time + 1e-9
        return state.grounded or not (state.launched or is_late)

    def _body(self, state: State) -> Body:
        return self._crouching if state.crouched else self.standing

    def _posture(self, state: State, wish: Input) -> None:
        lift_m = self.profile.crouch_lift or 0
        state.lifted = state.lifted and not state.grounded
        if wish.crouch and not state.crouched and (self.profile.crouch_height or (lift_m and not state.grounded)):
            state.crouched = True
            if lift_m and not state.grounded:
                state.feet, state.lifted = self._crouching.sweep(state.feet, (0, lift_m, 0)).feet, True
        elif state.crouched and not wish.crouch:
            feet = self._crouching.sweep(state.feet, (0, -lift_m, 0)).feet if state.lifted else state.feet
            if self.standing.fits(feet):
                state.feet, state.crouched, state.lifted = feet, False, False

    def _steer(self, state: State, wish: Input) -> None:
        profile = self.profile
        if state.grounded:
            speed_mps = self.top_speed_mps(wish, crouched=state.crouched)
        else:
            speed_mps = state.move_mps or profile.air_speed or self.top_speed_mps(wish)
        wanted_x, wanted_z = wish.x * speed_mps, wish.z * speed_mps
        is_slowing = math.hypot(wanted_x, wanted_z) < math.hypot(state.vx, state.vz) - 1e-9
        time_s, control = profile.decel_time if is_slowing else profile.accel_time, 1.0
        if not state.grounded and profile.air_control < 1:
            time_s, control = max(time_s, QUICKEST_AIR_TURN_S), profile.air_control
        most_mps = profile.run_speed * control * self.tick_s / time_s if time_s else math.inf
        state.vx, state.vz = _toward(state.vx, state.vz, wanted_x, wanted_z, most_mps)

    def _launch(self, state: State, wish: Input) -> None:
        profile, age = self.profile, state.press_age
        age = 0 if wish.jump and not state.jump_held else None if age is None else age + 1
        state.press_age = age if age is not None and age * self.tick_s <= profile.jump_buffer_time + 1e-9 else None
        state.jump_held = wish.jump
        if profile.jump_velocity is None or (state.press_age is None and wish.move is None):
            return
        if wish.move is not None and state.grounded:
            move, length = profile.moves[wish.move], math.hypot(wish.x, wish.z)
            state.vy, state.cuttable = (
                profile.jump_velocity if move.jump_velocity is None else move.jump_velocity,
                False,
            )
            if move.speed and length:
                state.vx, state.vz, state.move_mps = (
                    wish.x * move.speed / length,
                    wish.z * move.speed / length,
                    move.speed,
                )
        elif (
            state.press_age is not None
            and self.can_launch(state)
            and not (state.grounded and self.standing.is_over_steep_ground(state.feet))
        ):
            state.vy, state.cuttable = profile.jump_velocity, True
        elif state.press_age == 0 and state.air_jumps_used < profile.air_jumps:
            state.vy, state.cuttable = profile.air_jump_velocity or profile.jump_velocity, True
            state.air_jumps_used += 1
        else:
            return
        state.grounded, state.launched, state.press_age = False, True, None

    def _fall_m(self, state: State, wish: Input) -> float:
        """Applies a tick of gravity, and returns the height gained in it."""
        profile, before = self.profile, state.vy
        gravity = profile.gravity or EARTH_GRAVITY_MPS2
        rising_gravity = gravity * (profile.jump_cut_gravity_multiplier if state.cuttable and not wish.jump else 1)
        rising_s = min(self.tick_s, max(0, before / rising_gravity))
        turning = before - rising_gravity * rising_s
        falling_s = self.tick_s - rising_s
        state.vy = max(
            turning - gravity * profile.fall_gravity_multiplier * falling_s, -(profile.terminal_fall_speed or math.inf)
        )
        if profile.integrator == "gravity-first":
            return state.vy * self.tick_s
        if profile.integrator == "move-first":
            return before * self.tick_s
        return ((before + turning) * rising_s + (turning + state.vy) * falling_s) / 2

    def _ledge_in_reach(self, state: State, wish: Input) -> Point | None:
        profile, length = self.profile, math.hypot(wish.x, wish.z)
        if not (length and profile.mantle_reach):
            return None
        ahead = (1.5 * profile.radius + 2 * profile.skin) / length
        x, y, z = state.feet[0] + wish.x * ahead, state.feet[1] + profile.mantle_reach, state.feet[2] + wish.z * ahead
        hit = self.standing.ray((x, y, z), DOWN, 0.98 * profile.mantle_reach)
        if hit is None or not self.standing.is_walkable(hit):
            return None
        top = (x, y - hit.distance_m + profile.radius / 10, z)
        return top if self._body(state).fits(top) else None

    def _climb(self, state: State, top: Point) -> None:
        """Up and then over, by sweeps, so that a mantle passes through nothing."""
        (x, y, z), stride_m = state.feet, MANTLE_HEIGHTS_PER_S * self.profile.height * self.tick_s
        across = _toward(0, 0, top[0] - x, top[2] - z, stride_m)
        by = (0.0, min(stride_m, top[1] - y), 0.0) if top[1] - y > stride_m / 75 else (across[0], 0.0, across[1])
        state.feet = self._body(state).sweep(state.feet, by).feet
        if math.dist(state.feet, (x, y, z)) <= max(stride_m / 750, BLOCKED * math.hypot(*by)):
            state.mantle_to = None

    def step(self, before: State, wish: Input) -> State:
        state = before.copy()
        if state.mantle_to:
            self._climb(state, state.mantle_to)
            return state
        self._posture(state, wish)
        self._steer(state, wish)
        self._launch(state, wish)
        # Pushing down while on the ground makes Rapier drop ticks and miss steps.
        by = (state.vx * self.tick_s, 0.0 if state.grounded else self._fall_m(state, wish), state.vz * self.tick_s)
        body = self._body(state)
        sweep = body.walk(state.feet, by) if state.grounded else body.sweep(state.feet, by)
        moved_m = math.hypot(sweep.feet[0] - state.feet[0], sweep.feet[2] - state.feet[2])
        was_grounded = state.grounded
        state.feet, state.grounded = sweep.feet, sweep.grounded and state.vy <= 0
        if sweep.hit_ceiling:
            state.vy = min(state.vy, 0)
        if state.grounded:
            state.vy, state.air_ticks, state.air_jumps_used, state.move_mps, state.launched = 0, 0, 0, 0, False
        elif not was_grounded:
            state.air_ticks += 1
        is_reaching = wish.jump if state.grounded else state.vy <= 0
        if wish.mantle and is_reaching and moved_m < BLOCKED * math.hypot(by[0], by[2]):
            state.mantle_to = self._ledge_in_reach(state, wish)
            if state.mantle_to:
                state.vx = state.vy = state.vz = 0
                state.grounded, state.launched = False, True
        return state
