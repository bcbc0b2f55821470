"""Choosing the rows of one recording to keep, and giving each a true time.

It takes a `Recording` and gives `TimedRows`. Gravity is a second difference of height, so a small error in time or in
height is a large error in gravity. Three passes remove such errors:

1. Rounded times are restored, and time is made to go forward, through repeated rows and a clock that starts again.
2. If the game moves on a fixed tick, each time becomes a whole number of ticks. That undoes the rounding of written
   times. A recorder that ran on frames, faster than the ticks, gives one row for each tick.
3. Rows are thinned until they are far enough apart that the rounding of positions does not swamp gravity.
"""

import math
from typing import NamedTuple

import numpy as np

from gymgen.core.errors import refusal
from gymgen.files.recording import Recording
from gymgen.measure.reading.rounding import LONGEST_STEP_S, refuse_rounded_times, true_times
from gymgen.world.geometry.mesh import Floats, Ints

# A recording whose rows are usually further apart is refused, since a jump's rise would have too few rows to fit.
LONGEST_USUAL_STEP_S = 0.07
# Rows are thinned to this far apart, with a fixed tick and without. If they are closer, rounding swamps gravity. If
# they are further, short hops are missed.
CLOSEST_TICKS_S = 1 / 75
CLOSEST_FRAMES_S = 1 / 45
# A clock is broken if under this share of its rows have a new time, or if over this share of its steps go back.
# Stricter shares refuse a coarse clock or a few restarts, and looser ones accept rows that were sorted by position.
LEAST_NEW_TIMES_SHARE = 1 / 8
MOST_BACKWARD_SHARE = 0.05
# Over this many steps, times on a fixed tick drift from it by under this share of a tick. Too tight loses the tick to
# rounded times, and too loose finds one in frames that only jitter about a steady rate.
DRIFT_STEPS = 20
MOST_DRIFT_TICKS = 0.07
# A step that is longer than this many ticks has skipped one.
ONE_TICK_OR_LESS = 1.5
# A tick rate this near to a whole number is that number. Any looser would turn 59.94 into 60.
WHOLE_RATE_HZ = 0.05
# Frames outrun the ticks if this share of the moves follow a repeated position, among at least this many moves. Too low
# takes a few hitches for that, and too high misses frames that are only a little faster than the ticks.
LEAST_REPEATED_SHARE = 0.1
FEWEST_MOVES = 30
# Repeated positions show the tick only roughly, so it is taken to be the nearest of these.
USUAL_TICK_RATES = (20, 24, 25, 30, 32, 40, 45, 48, 50, 60, 64, 72, 75, 80, 90, 100, 120, 128, 144, 200, 240)


class TimedRows(NamedTuple):
    """The rows of one recording that are kept."""

    kept: Ints  # (rows,) Their indices in the recording.
    t: Floats  # (rows,) Seconds from the first, always rising.
    tick_s: float | None  # The game's fixed tick, of which every `t` is a multiple. None if it has none.


def _going_forward(recording: Recording, t: Floats) -> TimedRows:
    """Drops each row that repeats the time before it. Where the clock starts again, it pauses a second instead."""
    kept = np.flatnonzero(np.diff(t, prepend=-np.inf))
    steps_s = np.diff(t[kept])
    is_stuck = len(kept) < max(3, LEAST_NEW_TIMES_SHARE * len(t))
    if is_stuck or (steps_s < 0).mean() > MOST_BACKWARD_SHARE:
        fix = "keep the rows in the order that they were written, with t in seconds to four decimals"
        raise refusal(recording.path, "t does not go up from row to row", fix)
    usual_s = float(np.median(steps_s))
    if usual_s > LONGEST_USUAL_STEP_S:
        what = f"its rows are {usual_s:.3g} s apart, which is too far to see a jump"
        raise refusal(recording.path, what, "write a row on every tick, with t in seconds, not milliseconds or frames")
    forward_s = np.where(steps_s < 0, 1, steps_s)
    return TimedRows(kept, np.r_[0, forward_s.cumsum()], None)


def _ticks_from_times(rows: TimedRows) -> TimedRows | None:
    """Returns the rows with their times on a fixed tick, or None if the times keep to no tick."""
    steps_s = np.diff(rows.t)
    if len(steps_s) <= DRIFT_STEPS:
        return None
    is_play = steps_s < LONGEST_STEP_S

    # The shortest steps give a first guess. Counting the ticks in every step then refines it.
    shortest_s = np.quantile(steps_s, 0.1)
    tick_s = steps_s[steps_s < ONE_TICK_OR_LESS * shortest_s].mean()
    for _ in range(2):
        ticks_by_step = np.maximum(np.round(steps_s / tick_s), 1)
        tick_s = steps_s[is_play].sum() / ticks_by_step[is_play].sum()

    # Frames that only jitter about a steady rate drift off it, and ticks with rounded times do not.
    drift = np.cumsum((steps_s / tick_s - ticks_by_step) * is_play)
    recent_drift = np.abs(drift[DRIFT_STEPS:] - drift[:-DRIFT_STEPS])
    if np.quantile(recent_drift, 0.95) > MOST_DRIFT_TICKS:
        return None
    rate_hz = 1 / tick_s
    if abs(rate_hz - round(rate_hz)) < WHOLE_RATE_HZ:
        rate_hz = round(rate_hz)
    return TimedRows(rows.kept, np.r_[0, ticks_by_step.cumsum()] / rate_hz, float(1 / rate_hz))


def _ticks_from_repeats(rows: TimedRows, feet: Floats) -> TimedRows | None:
    """Returns one row for each tick, where frames outran the ticks and so repeated positions. Else returns None."""
    moved_rows = np.flatnonzero(np.diff(feet[rows.kept], axis=0).any(axis=1)) + 1
    waits_s = np.diff(rows.t[moved_rows])
    is_in_motion = waits_s < LONGEST_USUAL_STEP_S
    follows_a_repeat = np.diff(moved_rows)[is_in_motion] > 1
    if is_in_motion.sum() < FEWEST_MOVES or follows_a_repeat.mean() < LEAST_REPEATED_SHARE:
        return None
    usual_wait_s = waits_s[is_in_motion].mean()
    rate_hz = min(USUAL_TICK_RATES, key=lambda each: abs(each * usual_wait_s - 1))

    # A tick came between the frame that shows it and the frame before. The phase is the share of a tick by which the
    # game's ticks follow whole numbers. It wraps round, so its mean is taken on a circle.
    rough_ticks = (rows.t[moved_rows] + rows.t[moved_rows - 1]) / 2 * rate_hz
    phase = np.angle(np.exp(2j * np.pi * rough_ticks).mean()) / math.tau
    move_ticks = np.round(rough_ticks - phase)

    every_tick = np.arange(math.ceil(-phase), math.floor(rows.t[-1] * rate_hz - phase))
    latest_rows = np.r_[0, moved_rows][np.searchsorted(move_ticks, every_tick, "right")]
    return TimedRows(rows.kept[latest_rows], (every_tick - every_tick[0]) / rate_hz, 1 / rate_hz)


def _thinned(rows: TimedRows, height_rounding_m: float) -> TimedRows:
    """Returns every so many rows, far enough apart that gravity shows through the rounding of heights."""
    # At this spacing, one last digit of height is an acceleration of 1 m/s^2.
    clear_s = math.sqrt(height_rounding_m)
    if rows.tick_s:
        stride = math.ceil(max(CLOSEST_TICKS_S, clear_s) / rows.tick_s)
        bins = np.round(rows.t / rows.tick_s) // stride
    else:
        stride = math.ceil(max(CLOSEST_FRAMES_S, clear_s) / np.median(np.diff(rows.t)))
        bins = np.arange(len(rows.t), dtype=np.float64) // stride
    first_in_bin = np.flatnonzero(np.diff(bins, prepend=-1))
    return TimedRows(rows.kept[first_in_bin], rows.t[first_in_bin], rows.tick_s)


def timed_rows(recording: Recording, rounding_m: float) -> TimedRows:
    """Returns the rows to keep, with their true times. A recording whose clock is of no use is refused."""
    times = true_times(recording)
    rows = _going_forward(recording, times.t)
    rows = _ticks_from_repeats(rows, recording.feet) or _ticks_from_times(rows) or rows
    refuse_rounded_times(recording, times, rows.tick_s)
    return _thinned(rows, rounding_m)
