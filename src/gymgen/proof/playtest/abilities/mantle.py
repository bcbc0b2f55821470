"""Grabbing a ledge, and climbing onto it."""

import math

from gymgen.character.profile.schema import Profile
from gymgen.proof.playtest.behaviour import Behaviour
from gymgen.proof.playtest.physics import BLOCKED, DOWN
from gymgen.proof.playtest.state import Input, State, toward
from gymgen.world.geometry.solids import Point

HEIGHTS_PER_S = 2.5
LOOK_AHEAD = 1.5  # Radii from the body's middle, to where the ledge is felt for.
LOOK_DOWN = 0.98  # Of the reach, so that the floor underfoot is not taken for a ledge.
CLEARANCE = 0.1  # Radii above the ledge.
# Of a tick's climb.
AT_THE_TOP = 1 / 75
STUCK = 1 / 750


class Mantle(Behaviour):
    @staticmethod
    def is_in(profile: Profile) -> bool:
        return bool(profile.mantle_reach)

    def _ledge_in_reach(self, state: State, wish: Input) -> Point | None:
        if not wish.heading:
            return None
        profile = self.profile
        reach_m = self.profile.mantle_reach or 0
        x, y, z = state.feet
        heading_x, heading_z = wish.heading
        ahead_m = LOOK_AHEAD * profile.radius + 2 * profile.skin
        x = x + heading_x * ahead_m
        y = y + reach_m
        z = z + heading_z * ahead_m
        hit = self.bodies.standing.ray((x, y, z), DOWN, LOOK_DOWN * reach_m)
        if hit is None or not self.bodies.standing.is_walkable(hit):
            return None
        top = (x, y - hit.distance_m + CLEARANCE * profile.radius, z)
        return top if self.bodies.of(state).fits(top) else None

    def when_blocked(self, state: State, wish: Input) -> None:
        is_reaching = wish.jump if state.grounded else state.vy <= 0
        if wish.mantle and is_reaching and (top := self._ledge_in_reach(state, wish)):
            state.mantle_to = top
            state.vx = state.vy = state.vz = 0
            state.grounded = False
            state.launched = True

    def takes_over(self, state: State) -> bool:
        """Up and then over, by sweeps, so that a mantle passes through nothing."""
        if not state.mantle_to:
            return False
        before = state.feet
        to_x, to_y, to_z = (top - feet for top, feet in zip(state.mantle_to, before, strict=True))
        stride_m = HEIGHTS_PER_S * self.profile.height * self.tick_s
        if to_y > AT_THE_TOP * stride_m:
            by = (0.0, min(stride_m, to_y), 0.0)
        else:
            x, z = toward(0, 0, to_x, to_z, stride_m)
            by = (x, 0.0, z)
        state.feet = self.bodies.of(state).sweep(before, by).feet
        if math.dist(state.feet, before) <= max(STUCK * stride_m, BLOCKED * math.hypot(*by)):
            state.mantle_to = None
        return True
