"""A kinematic character that does what a profile says, one tick at a time.

`step` changes nothing, so a search can branch from any state, and a recording replays exactly.
"""

import math

from gymgen.character.profile.schema import EARTH_GRAVITY_MPS2, Profile
from gymgen.checks.playtest.abilities.air_jump import AirJump
from gymgen.checks.playtest.abilities.crouch import Crouch
from gymgen.checks.playtest.abilities.dash import Dashing
from gymgen.checks.playtest.abilities.glide import Gliding
from gymgen.checks.playtest.abilities.held_jump import HeldJump
from gymgen.checks.playtest.abilities.jump import PlainJump
from gymgen.checks.playtest.abilities.mantle import Mantle
from gymgen.checks.playtest.abilities.moves import Moves
from gymgen.checks.playtest.abilities.wall_jump import Kicking
from gymgen.checks.playtest.behaviour import Behaviour, Bodies
from gymgen.checks.playtest.physics import BLOCKED, World
from gymgen.checks.playtest.state import Input, State, toward
from gymgen.world.geometry.solids import Point

# The table of abilities, in the order in which they may act.
BEHAVIOURS: tuple[type[Behaviour], ...] = (
    Crouch,
    Dashing,
    Gliding,
    Moves,
    PlainJump,
    Kicking,
    AirJump,
    HeldJump,
    Mantle,
)
QUICKEST_AIR_TURN_S = 0.1  # With no acceleration time, partial air control would otherwise be as good as full.
SETTLING = 1 / 20  # Of the height: how far above or below a spawn its floor may be.


class Character:
    def __init__(self, world: World, profile: Profile) -> None:
        self.profile, self.tick_s = profile, 1 / profile.tick_rate
        self.bodies, self._gaits_mps = Bodies(world, profile), profile.gaits
        self._behaviours = [each(profile, self.bodies) for each in BEHAVIOURS if each.is_in(profile)]

    def spawned(self, feet: Point) -> State:
        """Standing still, settled onto the floor if there is one."""
        x, y, z = feet
        drop_m = SETTLING * self.profile.height
        sweep = self.bodies.standing.sweep((x, y + drop_m, z), (0, -2 * drop_m, 0))
        return State(sweep.feet, grounded=sweep.grounded)

    def top_speed_mps(self, wish: Input, *, crouched: bool = False) -> float:
        profile = self.profile
        speed_mps = (profile.crouch_speed or profile.walk_speed) if crouched else self._gaits_mps.get(wish.gait)
        boost = profile.speed_boost if wish.boost else None
        return (speed_mps or profile.run_speed) * (boost or 1)

    def _steer(self, state: State, wish: Input) -> None:
        profile = self.profile
        if state.grounded:
            speed_mps = self.top_speed_mps(wish, crouched=state.crouched)
        else:
            special = (each.air_speed_mps(state, wish) for each in self._behaviours)
            speed_mps = next(filter(None, special), None) or profile.air_speed or self.top_speed_mps(wish)
        wanted_x, wanted_z = wish.x * speed_mps, wish.z * speed_mps
        is_slowing = math.hypot(wanted_x, wanted_z) < math.hypot(state.vx, state.vz) - 1e-9
        time_s = profile.decel_time if is_slowing else profile.accel_time
        control = 1.0
        if not state.grounded and profile.air_control < 1:
            time_s, control = max(time_s, QUICKEST_AIR_TURN_S), profile.air_control
        most_mps = profile.run_speed * control * self.tick_s / time_s if time_s else math.inf
        state.vx, state.vz = toward(state.vx, state.vz, wanted_x, wanted_z, most_mps)

    def _remember_press(self, state: State, wish: Input) -> None:
        if wish.jump and not state.jump_held:
            state.press_age = 0
        elif state.press_age is not None:
            state.press_age += 1
            if state.press_age * self.tick_s > self.profile.jump_buffer_time + 1e-9:
                state.press_age = None
        state.jump_held = wish.jump

    def _fall_m(self, state: State, wish: Input) -> float:
        """Applies a tick of gravity, and returns the height gained in it."""
        for each in self._behaviours:
            if (rise_m := each.rise_m(state, wish)) is not None:
                return rise_m
        profile, before_mps = self.profile, state.vy
        gravity = profile.gravity or EARTH_GRAVITY_MPS2
        is_cut = state.cuttable and not wish.jump
        rising_gravity = gravity * profile.jump_cut_gravity_multiplier if is_cut else gravity
        rising_s = min(self.tick_s, max(0, before_mps / rising_gravity))
        falling_s = self.tick_s - rising_s
        turning_mps = before_mps - rising_gravity * rising_s
        free_mps = turning_mps - gravity * profile.fall_gravity_multiplier * falling_s
        state.vy = max(free_mps, -(profile.terminal_fall_speed or math.inf))
        if profile.integrator == "gravity-first":
            return state.vy * self.tick_s
        if profile.integrator == "move-first":
            return before_mps * self.tick_s
        return ((before_mps + turning_mps) * rising_s + (turning_mps + state.vy) * falling_s) / 2

    def _travel(self, state: State, wish: Input) -> bool:
        """Moves by the velocity, and returns whether a wall was in the way."""
        body, (x, _, z) = self.bodies.of(state), state.feet
        by_x, by_z = state.vx * self.tick_s, state.vz * self.tick_s
        if state.grounded:
            # Pushing down while on the ground makes Rapier drop ticks and miss steps.
            sweep = body.walk(state.feet, (by_x, 0.0, by_z))
        else:
            sweep = body.sweep(state.feet, (by_x, self._fall_m(state, wish), by_z))
            state.air_ticks += 1
        state.feet, state.grounded = sweep.feet, sweep.grounded and state.vy <= 0
        if sweep.hit_ceiling:
            state.vy = min(state.vy, 0)
        end_x, _, end_z = sweep.feet
        return math.hypot(end_x - x, end_z - z) < BLOCKED * math.hypot(by_x, by_z)

    def step(self, before: State, wish: Input) -> State:
        state, behaviours = before.copy(), self._behaviours
        if any(each.takes_over(state) for each in behaviours):
            return state
        for each in behaviours:
            each.before_steering(state, wish)
        self._steer(state, wish)
        self._remember_press(state, wish)
        if launcher := next((each for each in behaviours if each.launches(state, wish)), None):
            state.grounded, state.launched, state.press_age = False, True, None
            for each in behaviours:
                each.when_launched(state, by=launcher)
        for each in behaviours:
            each.before_travel(state, wish)

        is_blocked = self._travel(state, wish)
        if state.grounded:
            state.vy, state.air_ticks, state.launched = 0, 0, False
            for each in behaviours:
                each.on_the_ground(state)
        if is_blocked:
            for each in behaviours:
                each.when_blocked(state, wish)
        return state
