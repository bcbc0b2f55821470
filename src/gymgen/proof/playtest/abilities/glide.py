"""A fall whose speed is capped while the button is held."""

from gymgen.character.profile.schema import Profile
from gymgen.proof.playtest.behaviour import Behaviour
from gymgen.proof.playtest.state import Input, State


class Gliding(Behaviour):
    @staticmethod
    def is_in(profile: Profile) -> bool:
        return bool(profile.glide)

    def air_speed_mps(self, state: State, wish: Input) -> float | None:
        glide = self.profile.glide
        return glide.speed if glide and wish.glide and state.vy <= 0 else None

    def rise_m(self, state: State, wish: Input) -> float | None:
        glide = self.profile.glide
        if not (glide and wish.glide):
            return None
        next_tick_mps = (self.profile.gravity or 0) * self.profile.fall_gravity_multiplier * self.tick_s
        if state.vy - next_tick_mps > -glide.fall_speed:
            return None
        state.vy = -glide.fall_speed
        return state.vy * self.tick_s
