"""Refusing a recording whose unit or up axis is not what it says.

It takes a recording with its own track, and raises an error that says which line to add. A wrong unit shows as a player
who is absurdly fast or slow. A wrong axis shows in where gravity pulls, and in which coordinate floors hold level.
"""

import numpy as np

from gymgen.core.errors import refusal
from gymgen.files.recording import Recording
from gymgen.measure.reading.pulls import steady_pulls
from gymgen.measure.reading.track import Track

Y_AXIS = 1
Z_AXIS = 2
# The usual speed of any real play is between these. A narrower range refuses real characters, and a wider one lets
# centimetres pass for metres.
SLOWEST_PLAY_MPS = 0.25
FASTEST_PLAY_MPS = 60
# The usual speed is the one that this share of the moving steps are under. Lower finds the starts and stops, and
# higher the falls. With fewer moving steps than the second number, one fall could decide it, so it is not judged.
USUAL_SPEED_QUANTILE = 0.7
FEWEST_MOVING_STEPS = 60
# A pull that is briefer may be the player starting or stopping. A longer limit would pass over small jumps.
SHORTEST_PULL_S = 0.15
# This long under gravity along an axis shows that it is upright. Less is fooled by turns, and more needs many jumps.
CONVINCING_PULL_S = 1.0
# Z may be up if it is level for this much more of the time than Y is, and Y has travelled this far. Lower limits
# refuse a short recording of jumps on the spot, and higher ones let a wrong axis through.
MORE_LEVEL_SHARE = 0.1
LEAST_TRAVEL_M = 10


def _check_unit(recording: Recording, track: Track) -> None:
    speeds_mps = np.linalg.norm(track.velocity_mps, axis=1)
    moving_mps = speeds_mps[speeds_mps > 0]
    if len(moving_mps) < FEWEST_MOVING_STEPS:
        return
    usual_mps = np.quantile(moving_mps, USUAL_SPEED_QUANTILE)
    what = f"read in {recording.unit}, it has the player running at {usual_mps:.3g} m/s, so its unit must be another"
    if usual_mps > FASTEST_PLAY_MPS:
        raise refusal(recording.path, what, "put its unit on a line at the top, such as: # unit = cm")
    if usual_mps < SLOWEST_PLAY_MPS and recording.unit != "m":
        raise refusal(recording.path, what, "if it is in metres, remove the line that starts '# unit'")


def _net_pull_s(track: Track, axis: int) -> float:
    """Returns how much longer the body is pulled steadily down an axis than up it. Only gravity favours one way."""

    def pulled_s(direction: int) -> float:
        seconds = track.seconds(steady_pulls(track, direction * track.velocity_mps[:, axis]))
        return float(seconds[seconds > SHORTEST_PULL_S].sum())

    return pulled_s(1) - pulled_s(-1)


def _has_floors_across_z(track: Track) -> bool:
    """Returns whether the feet move as if Z were up: they often keep their Z, and they travel further along Y."""
    axis_speeds_mps = np.abs(track.velocity_mps)
    travel_m = np.nansum(axis_speeds_mps * track.dt[:, None], axis=0)
    level_share = (axis_speeds_mps <= track.noise_mps[:, None]).mean(axis=0)
    is_z_more_level = level_share[Z_AXIS] > level_share[Y_AXIS] + MORE_LEVEL_SHARE
    return bool(is_z_more_level and travel_m[Y_AXIS] > max(LEAST_TRAVEL_M, travel_m[Z_AXIS]))


def _check_up_axis(recording: Recording, track: Track) -> None:
    """The track's Y is the axis that the recording says is up, and its Z is the other that could be."""
    y_pull_s = _net_pull_s(track, Y_AXIS)
    z_pull_s = abs(_net_pull_s(track, Z_AXIS))
    if _has_floors_across_z(track) and (z_pull_s > CONVINCING_PULL_S or y_pull_s < CONVINCING_PULL_S):
        other = "z" if recording.up == "y" else "y"
        what = f"it was read with {recording.up} as up, but the player jumps and falls along {other}"
        raise refusal(recording.path, what, f"put this line at the top: # up = {other}")
    if y_pull_s < -2 * CONVINCING_PULL_S:
        what = f"the player falls toward +{recording.up}, so that axis points down"
        raise refusal(recording.path, what, f"negate the {recording.up} column, so that it points up")


def check_unit_and_axis(recording: Recording, track: Track) -> None:
    """Raises a `GymgenError` if the motion shows that the recording's unit or up axis is wrong."""
    _check_unit(recording, track)
    _check_up_axis(recording, track)
