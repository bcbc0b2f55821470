"""Jumping again in mid-air."""

from gymgen.character.profile.schema import Profile
from gymgen.proof.playtest.behaviour import Behaviour
from gymgen.proof.playtest.state import Input, State


class AirJump(Behaviour):
    @staticmethod
    def is_in(profile: Profile) -> bool:
        return bool(profile.air_jumps)

    def launches(self, state: State, wish: Input) -> bool:
        is_new_press = state.press_age == 0
        if not is_new_press or state.air_jumps_used >= self.profile.air_jumps:
            return False
        state.vy = self.profile.air_jump_velocity or self.profile.jump_velocity or 0
        state.cuttable = True
        state.air_jumps_used += 1
        return True

    def on_the_ground(self, state: State) -> None:
        state.air_jumps_used = 0
