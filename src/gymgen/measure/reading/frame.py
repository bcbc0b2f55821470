"""Refusing a recording whose unit or up axis is not what it says."""

import numpy as np

from gymgen.core.errors import refusal
from gymgen.files.recording import Recording
from gymgen.measure.events.arcs import steady_falls
from gymgen.measure.reading.track import Track

SLOWEST_MPS, FASTEST_MPS = 0.25, 60  # Of ordinary play.
SHORTEST_FALL_S = 0.15
CLEAR_S = 1.0  # Of falls along one axis, to be sure that it is the upright one.


def _check_unit(recording: Recording, track: Track) -> None:
    speed = np.linalg.norm(track.velocity, axis=1)
    moving = speed[speed > 0]
    if len(moving) < 60:
        return
    usual_mps = np.quantile(moving, 0.7)
    what = f"read in {recording.unit}, it has the player running at {usual_mps:.3g} m/s, so its unit must be another"
    if usual_mps > FASTEST_MPS:
        raise refusal(recording.path, what, "put its unit on a line at the top, such as: # unit = cm")
    if usual_mps < SLOWEST_MPS and recording.unit != "m":
        raise refusal(recording.path, what, "if it is in metres, remove the line that starts '# unit'")


def _falling_s(track: Track, axis: int) -> float:
    """Only gravity pulls steadily one way more often than the other."""
    down_s, up_s = (track.seconds(steady_falls(track, way * track.velocity[:, axis])) for way in (1, -1))
    return float(down_s[down_s > SHORTEST_FALL_S].sum() - up_s[up_s > SHORTEST_FALL_S].sum())


def _check_up(recording: Recording, track: Track) -> None:
    _, travel_y, travel_z = np.nansum(np.abs(track.velocity) * track.dt[:, None], axis=0)
    _, level_y, level_z = (np.abs(track.velocity) <= 2 * track.blur_mps[:, None]).mean(axis=0)
    y_s = _falling_s(track, 1)
    z_s = abs(_falling_s(track, 2))
    # A floor keeps the feet level for much of the time, and they go further over it than up and down.
    is_z_likelier = level_z > level_y + 0.1 and travel_y > max(10, travel_z)
    if is_z_likelier and (z_s > CLEAR_S or y_s < CLEAR_S):
        other = "z" if recording.up == "y" else "y"
        what = f"it was read with {recording.up} as up, but the player jumps and falls along {other}"
        raise refusal(recording.path, what, f"put this line at the top: # up = {other}")
    if y_s < -2 * CLEAR_S:
        what = f"the player falls toward +{recording.up}, so that axis points down"
        raise refusal(recording.path, what, f"negate the {recording.up} column, so that it points up")


def check_frame(recording: Recording, track: Track) -> None:
    _check_unit(recording, track)
    _check_up(recording, track)
