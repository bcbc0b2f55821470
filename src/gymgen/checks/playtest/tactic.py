"""How a player means to cross a course, and their hands on the buttons once they are in the air."""

import math
from dataclasses import dataclass
from typing import Literal

from gymgen.checks.playtest.abilities.wall_jump import wall_to_kick
from gymgen.checks.playtest.character import Character
from gymgen.checks.playtest.state import Gait, Input, State


@dataclass(frozen=True)
class Tactic:
    """What the player does, apart from when they jump."""

    gait: Gait = "run"
    boost: bool = False
    crouch: bool = False  # All the way.
    tuck: bool = False  # Crouch in mid-air.
    mantle: bool = False
    move: int | None = None
    air_jump_after_s: float | None = None  # Counted from each apex.
    dash_after_s: float | None = None  # Likewise, once the air jumps are spent.
    glide: bool = False  # Once the air jumps are spent.
    kicks: Literal["none", "and_return", "and_cross"] = "none"  # Which way to steer after a wall jump.
    flying_start: bool = False
    speed_mps: float = math.inf  # The run-up is no faster than this.


class Jumper:
    """From a take-off to its landing."""

    def __init__(self, character: Character, tactic: Tactic) -> None:
        self._character, self._tactic, self._falling_s = character, tactic, 0.0

    def has_air_jump(self, state: State) -> bool:
        return self._tactic.air_jump_after_s is not None and state.air_jumps_used < self._character.profile.air_jumps

    def taking_off(self, wish: Input) -> Input:
        return wish._replace(jump=self._tactic.move is None, move=self._tactic.move)

    def _would_kick(self, state: State) -> bool:
        character = self._character
        return self._tactic.kicks != "none" and bool(wall_to_kick(character.profile, character.bodies, state))

    def flying(self, wish: Input, state: State) -> Input:
        tactic, is_rising = self._tactic, state.vy > 0
        self._falling_s = 0 if is_rising else self._falling_s + self._character.tick_s
        jumps_again = self.has_air_jump(state) and self._falling_s > (tactic.air_jump_after_s or 0)
        presses = not (is_rising or state.jump_held) and (jumps_again or self._would_kick(state))
        is_last_fall = not (is_rising or self.has_air_jump(state))
        if tactic.kicks == "and_cross" and state.kicked_normal and wish.heading:
            x, _, z = state.kicked_normal
            wish = wish._replace(x=x, z=z)
        return wish._replace(
            jump=presses or (is_rising and state.cuttable),
            crouch=tactic.crouch or tactic.tuck,
            dash=is_last_fall and tactic.dash_after_s is not None and self._falling_s > tactic.dash_after_s,
            glide=is_last_fall and tactic.glide,
        )
