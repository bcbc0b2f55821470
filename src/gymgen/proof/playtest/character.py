"""A kinematic character that does what a profile says, one tick at a time.

`step` changes nothing, so a search can branch from any state, and a recording replays exactly.
"""

import math

from gymgen.character.profile.schema import EARTH_GRAVITY_MPS2, Profile
from gymgen.proof.playtest.abilities.air_jump import AirJump
from gymgen.proof.playtest.abilities.crouch import Crouch
from gymgen.proof.playtest.abilities.dash import Dashing
from gymgen.proof.playtest.abilities.glide import Gliding
from gymgen.proof.playtest.abilities.held_jump import HeldJump
from gymgen.proof.playtest.abilities.jump import PlainJump, can_launch
from gymgen.proof.playtest.abilities.mantle import Mantle
from gymgen.proof.playtest.abilities.moves import Moves
from gymgen.proof.playtest.abilities.wall_jump import Kicking, wall_to_kick
from gymgen.proof.playtest.behaviour import Behaviour, Bodies, Hooks
from gymgen.proof.playtest.physics import BLOCKED, World
from gymgen.proof.playtest.state import Input, State, toward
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
# The share of a tick's movement that may be lost with nothing touched. Any less, and rounding counts as a touch.
UNHINDERED = 0.01


class Character:
    take_off_stride = 1

    def __init__(self, world: World, profile: Profile) -> None:
        self.profile = profile
        self.tick_s = 1 / profile.tick_rate
        self.bodies = Bodies(world, profile)
        self._gaits_mps = profile.gaits
        self._hooks = Hooks([each(profile, self.bodies) for each in BEHAVIOURS if each.is_in(profile)])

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

    def can_jump(self, state: State) -> bool:
        return can_launch(self.profile, state)

    def can_kick(self, state: State) -> bool:
        return wall_to_kick(self.profile, self.bodies, state) is not None

    def _air_speed_mps(self, state: State, wish: Input) -> float:
        for each in self._hooks.air_speed_mps:
            if speed_mps := each.air_speed_mps(state, wish):
                return speed_mps
        return self.profile.air_speed or self.top_speed_mps(wish)

    def _steer(self, state: State, wish: Input) -> None:
        profile = self.profile
        if state.grounded:
            speed_mps = self.top_speed_mps(wish, crouched=state.crouched)
        else:
            speed_mps = self._air_speed_mps(state, wish)
        wanted_x = wish.x * speed_mps
        wanted_z = wish.z * speed_mps
        if wanted_x == state.vx and wanted_z == state.vz:
            return
        is_slowing = math.hypot(wanted_x, wanted_z) < math.hypot(state.vx, state.vz) - 1e-9
        time_s = profile.decel_time if is_slowing else profile.accel_time
        control = 1.0
        if not state.grounded and profile.air_control < 1:
            time_s = max(time_s, QUICKEST_AIR_TURN_S)
            control = profile.air_control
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
        for each in self._hooks.rise_m:
            if (rise_m := each.rise_m(state, wish)) is not None:
                return rise_m
        profile = self.profile
        before_mps = state.vy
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
        body = self.bodies.of(state)
        x, _, z = state.feet
        by_x = state.vx * self.tick_s
        by_z = state.vz * self.tick_s
        if state.grounded:
            # Pushing down while on the ground makes Rapier drop ticks and miss steps.
            sweep = body.walk(state.feet, (by_x, 0.0, by_z))
        else:
            sweep = body.sweep(state.feet, (by_x, self._fall_m(state, wish), by_z))
            state.air_ticks += 1
        state.feet = sweep.feet
        state.grounded = sweep.grounded and state.vy <= 0
        if sweep.hit_ceiling:
            state.vy = min(state.vy, 0)
        end_x, _, end_z = sweep.feet
        moved_m = math.hypot(end_x - x, end_z - z)
        wanted_m = math.hypot(by_x, by_z)
        state.is_touching = sweep.hit_ceiling or moved_m < (1 - UNHINDERED) * wanted_m
        return moved_m < BLOCKED * wanted_m

    def _launch(self, state: State, wish: Input) -> None:
        """Lets the first ability that would throw the character into the air do so."""
        for launcher in self._hooks.launches:
            if launcher.launches(state, wish):
                state.grounded = False
                state.launched = True
                state.press_age = None
                for each in self._hooks.when_launched:
                    each.when_launched(state, by=launcher)
                return

    def _land(self, state: State) -> None:
        state.vy = 0
        state.air_ticks = 0
        state.launched = False
        for each in self._hooks.on_the_ground:
            each.on_the_ground(state)

    def step(self, before: State, wish: Input) -> State:
        state = before.copy()
        hooks = self._hooks
        for each in hooks.takes_over:
            if each.takes_over(state):
                return state
        for each in hooks.before_steering:
            each.before_steering(state, wish)
        self._steer(state, wish)
        self._remember_press(state, wish)
        self._launch(state, wish)
        for each in hooks.before_travel:
            each.before_travel(state, wish)

        is_blocked = self._travel(state, wish)
        if state.grounded:
            self._land(state)
        if is_blocked:
            for each in hooks.when_blocked:
                each.when_blocked(state, wish)
        return state
