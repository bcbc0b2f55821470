"""How a player means to cross a course, and their hands on the buttons once they are in the air."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

from gymgen.proof.playtest.player import Player
from gymgen.proof.playtest.state import Gait, Input, State

TAP_S = 0.06  # How long a tapped button is down. With less, a game with few ticks may miss it.


@dataclass(frozen=True)
class Approach:
    """How the player comes up to the take-off."""

    gait: Gait = "run"
    boost: bool = False
    crouch: bool = False  # All the way.
    mantle: bool = False
    speed_mps: float = math.inf  # The run-up is no faster than this.
    flying_start: bool = False
    head_start_ticks: float = 0  # A part of a tick's running, which moves every take-off that much further on.
    drops_in: bool = False  # Step off the edge and hug the wall below it, to take off by a wall jump.


class TimedPress(NamedTuple):
    """The use of one of a game's own abilities, whose workings are not known."""

    ability: str
    after_s: float  # From the take-off. It is negative for a press in the run-up.
    every_s: float = math.inf  # Until it is pressed again. At 0 it is held, and at infinity it is pressed once.

    def is_down(self, since_take_off_s: float) -> bool:
        since_s = since_take_off_s - self.after_s + 1e-9
        return since_s >= 0 and (not self.every_s or since_s % self.every_s < min(TAP_S, self.every_s / 2))


@dataclass(frozen=True)
class Tactic:
    """What the player does, apart from when they take off."""

    approach: Approach = Approach()
    move: int | None = None  # Take off by this move, and not by a jump.
    tuck: bool = False  # Crouch in mid-air.
    air_jump_after_s: float | None = None  # Counted from each apex.
    air_jump_rising_s: float | None = None  # Counted from each jump, in place of that, so that it comes on the way up.
    dash_after_s: float | None = None  # Counted from the last apex, and then from the end of each dash.
    dash_rising: bool = False  # Dash from the take-off on, without that wait.
    glide: bool = False  # Once the air jumps are spent.
    kicks: Literal["none", "and_return", "and_cross"] = "none"  # Which way to steer after a wall jump.
    presses: tuple[TimedPress, ...] = ()

    def abilities_down(self, since_take_off_s: float) -> frozenset[str]:
        return frozenset(press.ability for press in self.presses if press.is_down(since_take_off_s))


class Jumper:
    """Works the buttons from a take-off to its landing."""

    def __init__(self, player: Player, tactic: Tactic) -> None:
        self._player = player
        self._tactic = tactic
        self.falling_s = 0.0  # Since the last apex or dash.
        self._flying_s = 0.0  # Since the take-off.

    @property
    def memory(self) -> tuple[float, float]:
        """All that it remembers that bears on what it will press."""
        is_timed = self._tactic.presses or self._tactic.air_jump_rising_s is not None
        return self.falling_s, self._flying_s if is_timed else 0

    def has_air_jump(self, state: State) -> bool:
        return self._tactic.air_jump_after_s is not None and state.air_jumps_used < self._player.profile.air_jumps

    def is_in_last_fall(self, state: State) -> bool:
        """Returns whether only a wall could now send the body up again."""
        return state.vy <= 0 and not self.has_air_jump(state)

    def kicks_left(self, state: State) -> float:
        """Returns the most wall jumps that this tactic could still make."""
        wall_jump = self._player.profile.wall_jump
        if not wall_jump or self._tactic.kicks == "none":
            return 0
        left = (wall_jump.count or math.inf) - state.kicks_used
        if wall_jump.same_wall or self._tactic.kicks == "and_cross":
            return left
        # Running straight on meets only the wall ahead, after the one that it may have dropped in from.
        walls = 2 if self._tactic.approach.drops_in else 1
        return max(0, min(left, walls - state.kicks_used))

    def taking_off(self, wish: Input) -> Input:
        return wish._replace(
            jump=self._tactic.move is None, move=self._tactic.move, abilities=self._tactic.abilities_down(0)
        )

    def _presses_jump(self, state: State) -> bool:
        rising_s = self._tactic.air_jump_rising_s
        if (
            rising_s is not None
            and self.has_air_jump(state)
            and self._flying_s >= rising_s * (state.air_jumps_used + 1)
        ):
            return not state.jump_held
        if state.vy > 0:
            return state.cuttable
        if state.jump_held:  # A new press needs a tick with the button up.
            return False
        if self.has_air_jump(state) and self.falling_s > (self._tactic.air_jump_after_s or 0):
            return True
        return self._tactic.kicks != "none" and self._player.can_kick(state)

    def flying(self, wish: Input, state: State) -> Input:
        tactic = self._tactic
        self._flying_s += self._player.tick_s
        is_falling = state.vy <= 0 and not state.dash_ticks
        self.falling_s = self.falling_s + self._player.tick_s if is_falling else 0
        is_last_fall = self.is_in_last_fall(state)
        is_dash_due = is_last_fall and tactic.dash_after_s is not None and self.falling_s > tactic.dash_after_s
        x = wish.x
        z = wish.z
        if tactic.kicks == "and_cross" and state.kicked_normal and wish.heading:
            x, _, z = state.kicked_normal
        return Input(
            x,
            z,
            wish.gait,
            wish.boost,
            jump=self._presses_jump(state),
            crouch=wish.crouch or tactic.tuck,
            mantle=wish.mantle,
            dash=tactic.dash_rising or is_dash_due,
            glide=is_last_fall and tactic.glide,
            abilities=tactic.abilities_down(self._flying_s) if tactic.presses else wish.abilities,
        )
