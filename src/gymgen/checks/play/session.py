"""One page's character. The page asks for each frame, so a slow or hidden page slows the game and loses no input."""

import math
from collections import deque
from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from gymgen.checks.play.readout import Readout
from gymgen.checks.play.stage import Stage
from gymgen.checks.playtest.character import Character
from gymgen.checks.playtest.physics import DOWN, World
from gymgen.checks.playtest.state import Gait, Input, State
from gymgen.checks.playtest.verify import results
from gymgen.core.json_text import JsonObject
from gymgen.world.geometry.solids import Point

LONGEST_FRAME_S = 0.1
# In body heights.
EYE = 0.9
CAMERA_DISTANCE = 2.4
Axis = Annotated[float, Field(ge=-1.001, le=1.001)]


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
    go: str | None = None  # A station or a trial.
    replay: str | None = None


@dataclass
class Latest:
    """Shared with the thread that rebuilds."""

    stage: Stage
    error: str = ""


class Session:
    def __init__(self, latest: Latest) -> None:
        self._latest, self._home, self._readout = latest, "", Readout()
        self._replay: deque[State] = deque()
        self._unspent_s, self._tapped, self._is_described = 0.0, False, False
        self._move: int | None = None
        self._dash = False
        self._sent = (0, 0)  # Which jump's trail the page has, and how much of it.
        self._load(latest.stage)
        self._state = self._before = self._character.spawned(self._home_m())

    def _load(self, stage: Stage) -> None:
        self._stage, self._world, self._is_described = stage, World(stage.triangles), False
        self._character = Character(self._world, stage.profile)
        self._lowest_m = stage.triangles[:, :, 1].min() - 3 * self._character.profile.height

    def _place(self, state: State) -> None:
        self._state = self._before = state
        self._replay.clear()
        self._readout.interrupt()

    def _swap(self, stage: Stage) -> None:
        """The same spot in the new gym, or the top of whatever now stands there."""
        self._load(stage)
        (x, y, z), height_m = self._state.feet, self._character.profile.height
        sky_m = stage.triangles[:, :, 1].max()
        while y < sky_m and (
            stage.is_inside((x, y + height_m / 4, z))
            or not self._character.bodies.standing.fits((x, y + height_m / 100, z))
        ):
            y += height_m / 8
        self._place(self._character.spawned((x, y, z)))

    def _home_m(self) -> Point:
        level = self._stage.level
        return self._stage.place_m(self._home) or level.grid.point_m(level.spawn)

    def _go(self, id: str) -> None:
        if self._stage.place_m(id):
            self._home = id
        self._place(self._character.spawned(self._home_m()))

    def _start_replay(self, id: str) -> str:
        level = self._stage.level
        trial = next((each for each in level.trials if each.id == id), None)
        if trial is None:
            return ""
        self._go(id)
        run = next(results(self._world, level, trial)).outcome.run
        self._replay.extend(run.states)
        return f"{id}: {'a winning run' if run.reached else 'no run gets past, and this is the best try'}"

    def _tick(self, controls: Controls) -> None:
        self._before = self._state
        if self._replay:
            self._state = self._replay.popleft()
        else:
            length = max(1, math.hypot(controls.x, controls.z))
            # A new press needs a tick with the button up before it.
            jump = not self._state.jump_held if self._tapped else controls.jump
            self._tapped = self._tapped and not jump
            move = self._move if self._move is not None and self._move < len(self._character.profile.moves) else None
            wish = Input(
                controls.x / length, controls.z / length, controls.gait, controls.boost, jump, controls.crouch, move
            )
            wish = wish._replace(dash=self._dash, glide=controls.glide)
            self._state, self._move, self._dash = self._character.step(self._state, wish), None, False
        self._readout.watch(self._before, self._state, self._character.tick_s)

    def _view(self, look: Point) -> JsonObject:
        character, share = self._character, self._unspent_s / self._character.tick_s
        x, y, z = (a + (b - a) * share for a, b in zip(self._before.feet, self._state.feet, strict=True))
        height_m = character.profile.height
        eye_m = EYE * (character.bodies.crouched_m if self._state.crouched else height_m)
        wall = (
            character.bodies.standing.ray((x, y + eye_m, z), (-look[0], -look[1], -look[2]), CAMERA_DISTANCE * height_m)
            if any(look)
            else None
        )
        floor = character.bodies.standing.ray((x, y + eye_m / 2, z), DOWN, y + eye_m - self._lowest_m)
        return {
            "feet": (x, y, z),
            "eye": eye_m,
            "camera": 0.9 * (wall.distance_m if wall else CAMERA_DISTANCE * height_m),
            "floor": y + eye_m / 2 - floor.distance_m if floor else self._lowest_m,
            "velocity": (self._state.vx, self._state.vz),
            "grounded": self._state.grounded,
            "crouched": self._state.crouched,
            "replaying": bool(self._replay),
        }

    def _new_trail(self) -> JsonObject:
        readout, (jump, count) = self._readout, self._sent
        count = count if jump == readout.jumps else 0
        self._sent = readout.jumps, len(readout.trail)
        return {"from": count, "points": readout.trail[count:]}

    def advance(self, controls: Controls) -> JsonObject:
        reply: JsonObject = {"error": self._latest.error}
        if (stage := self._latest.stage) is not self._stage:
            self._swap(stage)
        if not self._is_described:
            reply["stage"], self._is_described = self._stage.description(), True
        if controls.x or controls.z or controls.tapped:
            self._replay.clear()
        if controls.replay:
            reply["notice"], reply["turned"] = self._start_replay(controls.replay), True
        elif controls.go is not None or self._state.feet[1] < self._lowest_m:
            self._go(controls.go or "")
            reply["turned"] = True
        self._tapped, self._move = (
            self._tapped or controls.tapped,
            self._move if controls.move is None else controls.move,
        )
        self._dash = self._dash or controls.dash
        self._unspent_s += min(controls.seconds, LONGEST_FRAME_S)
        while self._unspent_s >= self._character.tick_s:
            self._unspent_s -= self._character.tick_s
            self._tick(controls)
        texts = self._readout.texts(self._stage.profile.notation)
        return reply | self._view(controls.look) | {"readout": texts, "trail": self._new_trail()}
