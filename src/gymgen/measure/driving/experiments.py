"""Takes a player whose controls are known, and gives a profile's values, from a few clean moves on a flat floor.

What the search for the controls has counted or timed already is taken as it is. The jump, the dash and the glide are
recorded, and fitted as a person's recording would be.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from gymgen.files.recording import Recording
from gymgen.measure.events.motion import Motion
from gymgen.measure.fitting.fit import FIGURES, fit_values
from gymgen.measure.fitting.value import MeasuredValue
from gymgen.measure.reading.track import track_of
from gymgen.proof.playtest.game.air_moves import Jumps
from gymgen.proof.playtest.game.discovery import FoundPlayer, jumps_of
from gymgen.proof.playtest.game.ground_moves import FLOOR, ORIGIN, RUN_S, feet_of, held
from gymgen.proof.playtest.game.stage import LIFT_M, GameStage, Pose, Press
from gymgen.proof.playtest.obstacles import box

REPEATS = 2  # The fitters believe nothing that was seen only once.
PAUSE_S = 2  # Between two experiments on the recording's clock, so that no speed is measured across them.
DECIMALS = 5  # Of a position. An engine's floats hold no more.
FALL_S = 3.0  # Long enough for a fall to get to its top speed, if it has one.
TAP_TICKS = 3
# The fitted values that are used. The fitters' others rest on guesses that the experiments make needless.
_FITTED = (
    "air_speed",
    "jump_height",
    "jump_velocity",
    "gravity",
    "jump_hold_time",
    "fall_gravity_multiplier",
    "jump_cut_gravity_multiplier",
    "terminal_fall_speed",
    "integrator",
    "air_jump_velocity",
)
_FITTED_ABILITIES = ("dash", "glide")


def _fall(stage: GameStage, running: Sequence[str]) -> list[Pose]:
    ledge = [box((-2, 2), (-1, 0), (-2, 1))]
    poses = stage.tried(ledge, ORIGIN, [Press(running, stage.ticks(FALL_S))])
    return poses[: next((tick for tick, pose in enumerate(poses) if pose.feet[1] < -0.8 * LIFT_M), None)]


def _moves(stage: GameStage, found: FoundPlayer) -> Iterator[list[Pose]]:
    controls = found.controls
    yield stage.tried(
        FLOOR, ORIGIN, [Press((), stage.ticks(RUN_S / 10)), Press([controls.roles["forward"].name], stage.ticks(RUN_S))]
    )
    if not controls.jump:
        return
    jumps = jumps_of(stage, controls)
    yield jumps.recorded(jumps.in_a_row(1))
    yield jumps_of(stage, controls, gait="sprint").recorded(jumps.in_a_row(1))
    yield jumps.recorded([range(jumps.lag_ticks + TAP_TICKS)])
    yield _fall(stage, list(jumps.running))
    if controls.air_jumps:
        yield jumps.recorded(jumps.in_a_row(controls.air_jumps + 1))
    for name in (each for each in _FITTED_ABILITIES if each in found.presses):
        is_by_jump = found.presses[name].ability == controls.jump
        yield jumps.recorded(jumps.in_a_row(controls.air_jumps + 1 if is_by_jump else 1), [found.presses[name]])


def _as_recording(moves: Sequence[Sequence[Pose]], stage: GameStage) -> Recording:
    starts = np.cumsum([0, *(len(poses) + stage.ticks(PAUSE_S) for poses in moves[:-1])])
    ticks = np.concatenate([start + np.arange(len(poses)) for start, poses in zip(starts, moves, strict=True)])
    poses = [pose for each in moves for pose in each]
    grounded = np.array([pose.is_grounded for pose in poses], np.float64)
    return Recording(Path("the game"), ticks * stage.tick_s, feet_of(poses).round(DECIMALS), grounded, {}, "m", "y")


def _plain_parabola(jumps: Jumps) -> Iterator[MeasuredValue]:
    """Yields the jump that has the real one's height and its time to the top, for one that no fitter could follow."""
    height_m = jumps.plain.top_m
    rising_s = (jumps.rising_ticks - jumps.lag_ticks) * jumps.stage.tick_s
    yield MeasuredValue("jump_velocity", 2 * height_m / rising_s, 1, "jumps", "fitted")
    yield MeasuredValue("gravity", 2 * height_m / rising_s**2, 1, "jumps", "fitted")


def _accel_time_s(stage: GameStage, found: FoundPlayer) -> float:
    """Returns the time of the even start that lags as far behind a flying one as the real start does."""
    poses = held(stage, [found.controls.roles["forward"]], RUN_S)
    lag_s = (len(poses) - 1) * stage.tick_s - poses[-1].feet[2] / found.controls.speeds_mps["run"]
    return round(2 * lag_s + stage.tick_s, 3) if lag_s > stage.tick_s / 4 else 0


def _known_values(stage: GameStage, found: FoundPlayer) -> Iterator[MeasuredValue]:
    body = found.body
    controls = found.controls
    of_body = {"shape": body.shape, "height": body.height_m, "radius": body.radius_m, "skin": body.skin_m}
    of_body |= {"tick_rate": round(1 / stage.tick_s)} | (
        {"crouch_height": body.crouch_height_m} if body.crouch_height_m else {}
    )
    yield from (MeasuredValue(key, value, 1, "the body", "read") for key, value in of_body.items())  # type: ignore[arg-type]
    yield from (MeasuredValue(f"{gait}_speed", speed_mps, 1, "runs") for gait, speed_mps in controls.speeds_mps.items())
    yield MeasuredValue("accel_time", _accel_time_s(stage, found), 1, "starts")
    if not controls.jump:
        return
    yield MeasuredValue("coyote_time", controls.late_s, 1, "experiments")
    yield MeasuredValue("air_jumps", controls.air_jumps, 1, "jumps")
    if "crouch_jump" in found.presses:
        jumps = jumps_of(stage, controls)
        lift_m = jumps.leap(jumps.in_a_row(1), [found.presses["crouch_jump"]]).top_m - jumps.plain.top_m
        if 0 < lift_m <= body.height_m:
            yield MeasuredValue("crouch_lift", lift_m, 1, "jumps")


def values_of(stage: GameStage, found: FoundPlayer) -> dict[str, MeasuredValue]:
    """Returns each value by its key in a profile."""
    moves = list(_moves(stage, found)) * REPEATS
    fitted = fit_values(Motion.of(track_of([_as_recording(moves, stage)])), body={}, stated=None)
    wanted = {*_FITTED, *(each for each in _FITTED_ABILITIES if each in found.presses)}
    values = [
        each._replace(samples=max(1, each.samples // REPEATS))
        for key, each in fitted.items()
        if key.partition(".")[0] in wanted
    ]
    if found.controls.jump and "gravity" not in fitted:
        values += _plain_parabola(jumps_of(stage, found.controls))
    values += _known_values(stage, found)
    return {
        each.key: each._replace(value=float(f"{each.value:.{FIGURES}g}")) if isinstance(each.value, float) else each
        for each in values
    }
