"""The plain jump: from the ground, or within coyote time of it."""

from gymgen.character.profile.schema import Profile
from gymgen.proof.playtest.behaviour import Behaviour
from gymgen.proof.playtest.state import Input, State


def can_launch(profile: Profile, state: State) -> bool:
    """Whether a press on the next tick is a jump from the ground."""
    is_late = (state.air_ticks + 1) / profile.tick_rate > profile.coyote_time + 1e-9
    return state.grounded or not (state.launched or is_late)


class PlainJump(Behaviour):
    @staticmethod
    def is_in(profile: Profile) -> bool:
        return bool(profile.jump_velocity)

    def launches(self, state: State, wish: Input) -> bool:
        if state.press_age is None or not can_launch(self.profile, state):
            return False
        if state.grounded and self.bodies.standing.is_over_steep_ground(state.feet):
            return False
        state.vy = self.profile.jump_velocity or 0
        state.cuttable = True
        return True
