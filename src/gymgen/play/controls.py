"""What the page sends on each frame, and what the character is asked for on each tick."""

import math
from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from gymgen.proof.playtest.state import Gait, Input, State

Axis = Annotated[float, Field(ge=-1.001, le=1.001)]
Coordinate = Annotated[float, Field(ge=-1e9, le=1e9)]


class Whereabouts(BaseModel):
    """Where the player last stood. The page keeps it, for when gymgen is started again."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    level: str
    home: str
    offset: tuple[Coordinate, Coordinate, Coordinate] = (0, 0, 0)  # From that place, which a rebuild may move.
    captioned: str = ""  # The id of the place whose words are on screen.


class Controls(BaseModel):
    """What the page sends."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    seconds: Annotated[float, Field(ge=0)] = 0
    x: Axis = 0
    z: Axis = 0
    gait: Gait = "run"
    boost: bool = False
    crouch: bool = False
    jump: bool = False
    glide: bool = False
    dash: bool = False  # Pressed since the last frame.
    tapped: bool = False  # Jump was pressed since the last frame, even if it has been released again.
    move: Annotated[int, Field(ge=0)] | None = None
    look: tuple[Axis, Axis, Axis] = (0, 0, 1)
    go: str | None = None  # The id of a place.
    again: bool = False  # Go back to the last one that the player was at.
    replay: str | None = None
    dismiss: bool = False  # Take away the caption, and the move that is drawn.
    resume: Whereabouts | None = None

    @property
    def is_active(self) -> bool:
        return bool(self.x or self.z or self.tapped or self.dash or self.move is not None)


@dataclass
class Presses:
    """A frame may pass with no tick in it, so a press is kept until a tick uses it."""

    jump: bool = False
    dash: bool = False
    move: int | None = None

    def add(self, controls: Controls, *, move_count: int) -> None:
        self.jump = self.jump or controls.tapped
        self.dash = self.dash or controls.dash
        if controls.move is not None and controls.move < move_count:
            self.move = controls.move

    def spent(self, controls: Controls, state: State) -> Input:
        # A new press needs a tick with the button up before it.
        is_jump_down = not state.jump_held if self.jump else controls.jump
        length = max(1, math.hypot(controls.x, controls.z))
        held = Input(controls.x / length, controls.z / length, controls.gait, controls.boost, crouch=controls.crouch)
        wish = held._replace(jump=is_jump_down, glide=controls.glide, dash=self.dash, move=self.move)
        self.jump = self.jump and not is_jump_down
        self.dash = False
        self.move = None
        return wish
