"""All that a search asks of whoever it drives. The Rapier character is one such player, and a game's is another."""

from typing import Protocol

from gymgen.character.profile.schema import Profile
from gymgen.proof.playtest.state import Input, State
from gymgen.world.geometry.solids import Point


class Player(Protocol):
    profile: Profile
    tick_s: float
    take_off_stride: int  # How many ticks apart take-offs are tried. It is more than 1 where ticks are slow to play.

    def spawned(self, feet: Point) -> State:
        """Returns it standing still, settled onto the floor if there is one."""

    def step(self, before: State, wish: Input) -> State:
        """Returns the next tick's state. Equal arguments give equal results."""

    def top_speed_mps(self, wish: Input, *, crouched: bool = False) -> float:
        """Returns its speed on the ground with the stick pushed all the way."""

    def can_jump(self, state: State) -> bool:
        """Returns whether a press on the next tick is a jump from the ground."""

    def can_kick(self, state: State) -> bool:
        """Returns whether a press on the next tick is a wall jump."""
