"""The profile's own ways of leaving the ground, such as a dodge."""

from gymgen.character.profile.schema import Profile
from gymgen.proof.playtest.behaviour import Behaviour
from gymgen.proof.playtest.state import Input, State


class Moves(Behaviour):
    @staticmethod
    def is_in(profile: Profile) -> bool:
        return bool(profile.moves)

    def air_speed_mps(self, state: State, wish: Input) -> float | None:
        return state.move_mps

    def launches(self, state: State, wish: Input) -> bool:
        if wish.move is None or not state.grounded:
            return False
        move = self.profile.moves[wish.move]
        state.vy = (self.profile.jump_velocity or 0) if move.jump_velocity is None else move.jump_velocity
        state.cuttable = False
        if move.speed and wish.heading:
            x, z = wish.heading
            state.vx = x * move.speed
            state.vz = z * move.speed
            state.move_mps = move.speed
        return True

    def on_the_ground(self, state: State) -> None:
        state.move_mps = 0
