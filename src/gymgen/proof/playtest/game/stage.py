"""A running game in gymgen's own frame, where the floor is at 0 and the player's forward is +Z.

A game's forward may be any way, and its camera cannot be turned with no window. So the world is turned instead.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gymgen.core.json_text import JsonObject
from gymgen.proof.playtest.game.connection import Connection
from gymgen.proof.playtest.obstacles import Solids
from gymgen.world.geometry.mesh import Floats
from gymgen.world.geometry.solids import Point

# How high the floor is in the game's own world. Games put a player back who falls much below 0, so with less a long
# fall is cut short. With much more, the engine's floats get coarse.
LIFT_M = 48.0


class Press(NamedTuple):
    """Some buttons that are held for a time, while all others are up."""

    buttons: Collection[str]
    ticks: int


class Pose(NamedTuple):
    feet: Point
    height_m: float
    is_grounded: bool


@dataclass(frozen=True)
class Frame:
    """How a player sits in its game's world. It is found by experiment."""

    heading: float = 0  # The angle from the game's +Z toward its +X, in radians, at which the player runs.
    origin_m: Point = (0, 0, 0)  # From its feet to its body's origin, in the game's axes.
    hover_m: float = 0  # How far over the floor its shapes rest.
    drift_m: float = 0  # How far toward +X it moves as it sets off.
    settling_ticks: int = 0  # From its spawn until it is at rest, and heeds its buttons.


class GameStage:
    def __init__(self, game: Connection, tick_rate: int, frame: Frame) -> None:
        self.game = game
        self.tick_s = 1 / tick_rate
        self.frame = frame
        self.tries = 0
        self.latest: object = None  # What its user knows the player's present state by. A spawn forgets it.
        self._solids: Solids | None = None

    def ticks(self, seconds: float) -> int:
        return max(1, round(seconds / self.tick_s))

    def adjust(self, **changes: float | Point) -> None:
        self.frame = replace(self.frame, **changes)  # type: ignore[arg-type]
        self._solids = None

    def _in_game(self, points: Floats) -> Floats:
        cos = math.cos(self.frame.heading)
        sin = math.sin(self.frame.heading)
        return np.asarray(points @ np.array([(cos, 0, -sin), (0, 1, 0), (sin, 0, cos)]) + (0, LIFT_M, 0))

    def play(self, presses: Sequence[Press]) -> list[Pose]:
        """Returns the pose after each tick. There are fewer if the game takes its player away."""
        orders = [{"buttons": sorted(buttons), "ticks": ticks} for buttons, ticks in presses if ticks > 0]
        cos = math.cos(self.frame.heading)
        sin = math.sin(self.frame.heading)
        hover_m = self.frame.hover_m
        return [
            Pose((x * cos - z * sin, y - LIFT_M - hover_m, x * sin + z * cos), height_m + hover_m, bool(is_grounded))
            for x, y, z, height_m, is_grounded in self.game.ask("play", presses=orders)["poses"]
        ]

    def spawn(self, solids: Solids, feet: Point) -> None:
        """Puts a new player among some solids. It has not yet settled."""
        if solids is not self._solids:
            self.game.ask("build", solids=[self._in_game(each).ravel().tolist() for each in solids])
            self._solids = solids
        self.tries += 1
        self.latest = None
        at = self._in_game(np.subtract(feet, (self.frame.drift_m, 0, 0))) + self.frame.origin_m
        self.game.ask("spawn", at=at.tolist())

    def tried(self, solids: Solids, feet: Point, presses: Sequence[Press]) -> list[Pose]:
        """Plays some presses with a new player. The first pose is that of the player at rest, before any of them."""
        self.spawn(solids, feet)
        settling = self.frame.settling_ticks
        return self.play([Press((), settling), *presses])[settling - 1 :]

    def description(self) -> JsonObject:
        """Returns what the adapter says of the player that is there now."""
        return self.game.ask("describe")
