"""A jump that keeps its launch speed while the button is held."""

from gymgen.character.profile.schema import Profile
from gymgen.proof.playtest.abilities.jump import PlainJump
from gymgen.proof.playtest.behaviour import Behaviour
from gymgen.proof.playtest.state import Input, State


class HeldJump(Behaviour):
    @staticmethod
    def is_in(profile: Profile) -> bool:
        return bool(profile.jump_hold_time)

    def when_launched(self, state: State, *, by: Behaviour) -> None:
        state.hold_ticks = round(self.profile.jump_hold_time / self.tick_s) if isinstance(by, PlainJump) else 0

    def rise_m(self, state: State, wish: Input) -> float | None:
        if not (state.hold_ticks and wish.jump and state.vy > 0):
            state.hold_ticks = 0
            return None
        state.hold_ticks -= 1
        return state.vy * self.tick_s
