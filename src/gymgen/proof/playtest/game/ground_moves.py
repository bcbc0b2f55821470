"""Finding by experiment how a player stands and runs: which way is forward, and what each button does on the ground."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from gymgen.proof.playtest.game.buttons import Button
from gymgen.proof.playtest.game.stage import LIFT_M, GameStage, Pose, Press
from gymgen.proof.playtest.obstacles import box
from gymgen.world.geometry.mesh import Floats

FLOOR = [box((-150, 150), (-4, 0), (-150, 150))]
ORIGIN = (0, 0, 0)
DROP_M = 3.0  # From how high the first player falls, since it is not yet known where its feet are.
# How long a new player is left alone: at first, and in every later try. A game that ignores buttons during an opening
# move is given the longer time always.
LANDING_S = 2.5
SETTLING_S = 0.2
CLEARANCE_M = 0.002  # Over its floor, where it is put. With less, it may begin inside that.
HOVER_M = 0.03  # Shapes that rest higher than this are held up by a ray or a spring.
PROBE_S = 1.0  # For which a button is held, to see what it does.
RUN_S = 2.5  # For which a gait is held. With less, a player who eases up to speed is not yet there.
STEADY_S = 0.3  # The time over which a speed is taken.
SLOWEST_MPS = 0.2  # A slower body is standing.
KEPT_SHARE = 0.75  # Of a speed. A body that still has this much of it has kept it.
LONG_RUN_S = 8.0  # For which a run is held, to see whether it ever stops getting faster.
LOWEST_JUMP_M = 0.05
OTHER_SPEED_SHARE = 0.04  # A gait differs from the run by more than this, and keeps within half of it.
CROUCH_SHARE = 0.95  # A body that is lower than this share of its height is crouching.
_FORWARD = re.compile(r"forward|ahead|front|up|^w$", re.IGNORECASE)
_JUMP = re.compile(r"jump|hop|^space$", re.IGNORECASE)


def feet_of(poses: Sequence[Pose]) -> Floats:
    return np.array([pose.feet for pose in poses], np.float64).reshape(-1, 3)


def speeds_mps(stage: GameStage, poses: Sequence[Pose]) -> Floats:
    """Returns the level speed in each tick."""
    x, _, z = np.diff(feet_of(poses), axis=0).T
    return np.asarray(np.hypot(x, z) / stage.tick_s)


def last_speed_mps(stage: GameStage, poses: Sequence[Pose]) -> float:
    return float(speeds_mps(stage, poses)[-stage.ticks(STEADY_S) :].sum() / stage.ticks(STEADY_S))


def held(stage: GameStage, buttons: Collection[Button], seconds: float) -> list[Pose]:
    return stage.tried(FLOOR, ORIGIN, [Press([each.name for each in buttons], stage.ticks(seconds))])


def stand_on_floor(stage: GameStage) -> Pose | None:
    """Drops a player on the floor, and tells the stage where its feet are. Returns None if it does not come to rest."""
    stage.adjust(origin_m=(0, DROP_M, 0), settling_ticks=stage.ticks(LANDING_S))
    poses = stage.tried(FLOOR, ORIGIN, [])
    if not poses or not -HOVER_M * 3 < poses[0].feet[1] < DROP_M / 2:
        return None
    x, y, z = poses[0].feet
    origin_x, origin_y, origin_z = stage.description()["origin"]
    origin_m = (origin_x - x, origin_y - LIFT_M + CLEARANCE_M, origin_z - z)
    stage.adjust(origin_m=origin_m, hover_m=y if y > HOVER_M else 0, settling_ticks=stage.ticks(SETTLING_S))
    return next(iter(stage.tried(FLOOR, ORIGIN, [])), None)


def _likeliest(candidates: Mapping[Button, float], usual: re.Pattern[str], *, least_share: float) -> Button | None:
    """Returns the button that does the most, or one with a usual name that does more than a share of that."""
    least = least_share * max(candidates.values(), default=0)
    named = (each for each in candidates if usual.search(each.action or each.name) and candidates[each] > least)
    return next(named, None) or max(candidates, key=candidates.__getitem__, default=None)


def _kept_mps(stage: GameStage, poses: Sequence[Pose]) -> float:
    """Returns the speed that a body must end with to have kept moving. A dash that eases out ends with less."""
    return KEPT_SHARE * float(np.quantile(speeds_mps(stage, poses), 0.95))


class Standing(NamedTuple):
    """What buttons do to a player who is standing still."""

    moving: dict[Button, float]  # Those that keep it moving, with the speed.
    rising: dict[Button, float]  # Those that lift it, with the height.
    crouching: dict[Button, float]  # Those that lower it, with its height then.

    @classmethod
    def of(cls, stage: GameStage, buttons: Sequence[Button]) -> "Standing":
        found = cls({}, {}, {})
        for button in buttons:
            poses = held(stage, [button], PROBE_S)
            if len(poses) <= stage.ticks(PROBE_S):  # The game took its player away.
                continue
            heights_m = feet_of(poses)[:, 1]
            lowest_m = min(pose.height_m for pose in poses[len(poses) // 2 :])
            if lowest_m < CROUCH_SHARE * poses[0].height_m:
                found.crouching[button] = lowest_m
            elif (rise_m := float(heights_m.max() - heights_m[0])) > LOWEST_JUMP_M:
                found.rising[button] = rise_m
            elif (speed_mps := last_speed_mps(stage, poses)) > max(SLOWEST_MPS, _kept_mps(stage, poses)):
                found.moving[button] = speed_mps
        return found

    @property
    def forward(self) -> Button | None:
        return _likeliest(self.moving, _FORWARD, least_share=0)

    def steering(self, forward: Button) -> list[Button]:
        """Returns the buttons that move it no faster than forward does, as those for back and sideways do."""
        return [each for each, mps in self.moving.items() if mps * KEPT_SHARE < self.moving[forward]]

    @property
    def jump(self) -> Button | None:
        return _likeliest(self.rising, _JUMP, least_share=0.5)

    @property
    def crouch(self) -> Button | None:
        return min(self.crouching, key=self.crouching.__getitem__, default=None)


def face_forward(stage: GameStage, forward: Button) -> float:
    """Turns the stage so that the player runs along +Z. Returns how far it still strays from that line, in metres."""
    feet = feet_of(held(stage, [forward], RUN_S))
    x, _, z = feet[-1] - feet[len(feet) // 2]
    stage.adjust(heading=math.atan2(x, z))
    sideways_m = feet_of(held(stage, [forward], RUN_S))[:, 0]
    stage.adjust(drift_m=float(sideways_m[-1]))
    return float(np.abs(sideways_m[len(sideways_m) // 3 :] - sideways_m[-1]).max())


def gaits_among(stage: GameStage, forward: Button, buttons: Sequence[Button], run_mps: float) -> dict[Button, float]:
    """Returns the buttons that keep a running player at another speed, with that speed."""
    gaits = {}
    for button in buttons:
        poses = held(stage, [forward, button], RUN_S)
        x, y, z = np.ptp(feet_of(poses), axis=0)
        if x > OTHER_SPEED_SHARE * z or y > LOWEST_JUMP_M:  # It turns the player, or lifts it.
            continue
        speeds = speeds_mps(stage, poses)
        # A sprint may run out, so its speed is the highest that lasts. A dash does not last a whole second.
        lasting = np.lib.stride_tricks.sliding_window_view(
            np.pad(speeds, (stage.ticks(PROBE_S), 0)), stage.ticks(PROBE_S)
        )
        is_steady = np.ptp(lasting, axis=1) <= 2 * OTHER_SPEED_SHARE * lasting.max(axis=1)
        speed_mps = float(lasting[is_steady, -1].max(initial=0))
        if speed_mps > SLOWEST_MPS and abs(speed_mps / run_mps - 1) > OTHER_SPEED_SHARE:
            gaits[button] = speed_mps
    return gaits


def keeps_gaining(stage: GameStage, buttons: Collection[Button], top_mps: float) -> bool:
    """Returns whether a long run gets faster than the top speed that was found."""
    return last_speed_mps(stage, held(stage, buttons, LONG_RUN_S)) > (1 + OTHER_SPEED_SHARE) * top_mps


def run_up_m(stage: GameStage, buttons: Collection[Button], share: float) -> float:
    """Returns how far the player runs before it has a share of its top speed with some buttons."""
    poses = held(stage, buttons, RUN_S)
    speeds = speeds_mps(stage, poses)
    top_mps = np.quantile(speeds, 0.9)
    return poses[int((speeds >= share * top_mps).argmax()) + 1].feet[2]
