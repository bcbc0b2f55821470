"""What the player asks for on a tick, and all that a character remembers between ticks."""

import math
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Literal, NamedTuple

from gymgen.world.geometry.solids import Point

Gait = Literal["walk", "run", "sprint"]


class Input(NamedTuple):
    x: float = 0  # The stick, in the world's axes. Its length is at most 1.
    z: float = 0
    gait: Gait = "run"
    boost: bool = False
    jump: bool = False  # Held.
    crouch: bool = False
    move: int | None = None  # The index of the move to start.
    mantle: bool = True  # Whether to grab a ledge that is in reach.
    dash: bool = False  # Start one.
    glide: bool = False  # Held.
    abilities: frozenset[str] = frozenset()  # Those of a game's own whose buttons are down.

    @property
    def heading(self) -> tuple[float, float] | None:
        """The stick's direction, unless it is at rest."""
        length = math.hypot(self.x, self.z)
        return (self.x / length, self.z / length) if length else None


@dataclass(slots=True, unsafe_hash=True)
class State:
    """Changed only during the tick that makes it. After that it is a value, which runs may share."""

    feet: Point
    vx: float = 0
    vy: float = 0
    vz: float = 0
    grounded: bool = False
    air_ticks: int = 0
    launched: bool = False  # It left the ground by a jump or a move, so coyote time is over.
    cuttable: bool = False  # Releasing jump shortens this rise.
    move_mps: float = 0  # A move's own speed, which lasts until landing.
    air_jumps_used: int = 0
    jump_held: bool = False
    press_age: int | None = None  # Ticks since a press that has not been used.
    crouched: bool = False
    lifted: bool = False
    mantle_to: Point | None = None
    hold_ticks: int = 0  # Left of a held jump.
    dash_ticks: int = 0  # Left of a dash.
    dash_heading: tuple[float, float] = (0, 0)
    is_dash_counted: bool = False
    air_dashes_used: int = 0
    kicks_used: int = 0
    kicked_normal: Point | None = None  # Of the last wall.
    is_touching: bool = False  # A wall, an edge or a ceiling held it back on this tick.
    history: object = None  # What a game's own player needs, to get back to this state.

    def copy(self) -> "State":
        return State(*_values_of(self))

    def rounded(self, spacing_m: float) -> "State":
        """Returns a copy that equals those of other states which differ only by jitter, or by what no longer counts."""
        state = self.copy()
        x, y, z = self.feet
        state.feet = (round(x / spacing_m), round(y / spacing_m), round(z / spacing_m))
        state.history = None
        if self.launched:  # Time in the air counts only toward coyote time.
            state.air_ticks = 0
        return state


_values_of = attrgetter(*(field.name for field in fields(State)))


def toward(x: float, z: float, wanted_x: float, wanted_z: float, most: float) -> tuple[float, float]:
    distance = math.hypot(wanted_x - x, wanted_z - z)
    if distance <= most:
        return wanted_x, wanted_z
    return x + (wanted_x - x) * most / distance, z + (wanted_z - z) * most / distance
