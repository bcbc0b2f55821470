"""Recordings as one clean track: on the game's ticks if it has any, and cut at each respawn."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gymgen.core.errors import refusal
from gymgen.files.recording import Recording
from gymgen.measure.samples import Flags, Stretches
from gymgen.world.geometry.mesh import Floats, Ints

LONGEST_STEP_S = 0.25  # Between two rows. A longer one is a pause.
SLOWEST_ROWS_S = 0.07
# Acceleration is a second difference, so rows are thinned to this far apart. Rounding would swamp it otherwise.
CLOSEST_TICKS_S = 1 / 75
CLOSEST_FRAMES_S = 1 / 45
OFF_TICK = 0.07  # Of a tick: how far a row's time may be from one.
STUTTER_SHARE = 0.1
USUAL_TICK_RATES = (20, 24, 25, 30, 32, 40, 45, 48, 50, 60, 64, 72, 75, 80, 90, 100, 120, 128, 144, 200, 240)
# A respawn is a step that is far faster than those round it.
TELEPORT_M = 1.5
TELEPORT_RATIO = 4


@dataclass(frozen=True)
class Track:
    """A step is from one row to the next, and has the number of the first. Across a cut its velocity is NaN."""

    t: Floats
    feet: Floats
    grounded: Flags | None
    tick_s: float | None  # Where there is one, every `t` is a whole number of them.
    is_cut: Flags  # By step.
    names: list[str]  # Of the recordings.
    source: Ints  # By row, an index into those.
    own_t: Floats  # By row, as its recording has it.

    @property
    def y(self) -> Floats:
        return self.feet[:, 1]

    @cached_property
    def dt(self) -> Floats:
        return np.diff(self.t)

    @cached_property
    def velocity(self) -> Floats:
        return np.diff(self.feet, axis=0) / np.where(self.is_cut, np.nan, self.dt)[:, None]

    @cached_property
    def rising(self) -> Floats:
        return self.velocity[:, 1].copy()

    @cached_property
    def speed(self) -> Floats:
        """Over the ground."""
        return np.asarray(np.hypot(self.velocity[:, 0], self.velocity[:, 2]))

    @cached_property
    def blur_mps(self) -> Floats:
        """By step: how far rounding may have put its speed out."""
        return _resolution_m(self.y) / self.dt + 0.005

    def seconds(self, steps: Stretches) -> Floats:
        return self.t[steps.end] - self.t[steps.first]

    def means(self, steps: Stretches, values: Floats) -> Floats:
        return steps.totals(values * self.dt) / self.seconds(steps)

    def apart_m(self, a: Ints, b: Ints) -> Floats:
        """Over the ground, between two rows."""
        return np.asarray(np.hypot(*(self.feet[b] - self.feet[a])[:, ::2].T))

    def when(self, row: int) -> str:
        return f"at {self.own_t[row]:.0f} s" + (f" of {self.names[self.source[row]]}" if self.names[1:] else "")


class _Rows(NamedTuple):
    """Those of one recording that are kept."""

    kept: Ints
    t: Floats
    tick_s: float | None


def _resolution_m(heights: Floats) -> float:
    """The last decimal place that was written."""
    some = heights[:: len(heights) // 5000 + 1]
    if len(np.unique(some)) < 20:
        return 1e-4
    return next((step for step in (1e-2, 1e-3, 1e-4) if np.abs(some - np.round(some / step) * step).max() < 1e-8), 2e-5)


def _forward(recording: Recording) -> _Rows:
    """A row at the time of the one before is dropped. Where the clock starts again, it is made to go on."""
    index = np.flatnonzero(np.diff(recording.t, prepend=-np.inf))
    steps_s = np.diff(recording.t[index])
    if len(index) < len(recording.t) / 8 or len(index) < 3 or (steps_s < 0).mean() > 0.05:
        fix = "keep the rows in the order that they were written, with t in seconds to four decimals"
        raise refusal(recording.path, "t does not go up from row to row", fix)
    if (usual_s := float(np.median(steps_s))) > SLOWEST_ROWS_S:
        what = f"its rows are {usual_s:.3g} s apart, which is too far to see a jump"
        raise refusal(recording.path, what, "write a row on every tick, with t in seconds, not milliseconds or frames")
    return _Rows(index, np.r_[0, np.where(steps_s < 0, 1, steps_s).cumsum()], None)


def _on_ticks(rows: _Rows) -> _Rows:
    steps_s = np.diff(rows.t)
    tick_s = steps_s[steps_s < 1.5 * np.quantile(steps_s, 0.1)].mean()
    for _ in range(2):
        ticks = np.maximum(np.round(steps_s / tick_s), 1)
        is_short = steps_s < LONGEST_STEP_S
        tick_s = steps_s[is_short].sum() / ticks[is_short].sum()
    # Frames that only jitter about a steady rate drift off it, and ticks with rounded times do not.
    drift = np.cumsum((steps_s / tick_s - ticks) * is_short)
    if np.quantile(np.abs(drift[20:] - drift[:-20]), 0.95) > OFF_TICK if len(drift) > 20 else True:
        return rows
    rate = round(1 / tick_s) if abs(1 / tick_s - round(1 / tick_s)) < 0.05 else 1 / tick_s
    return _Rows(rows.kept, np.r_[0, ticks.cumsum()] / rate, float(1 / rate))


def _without_stutter(rows: _Rows, feet: Floats) -> _Rows | None:
    """Frames that are quicker than the ticks repeat each position. This finds the ticks, or None where they do not."""
    moves = np.flatnonzero(np.diff(feet[rows.kept], axis=0).any(axis=1)) + 1
    waits_s = np.diff(rows.t[moves])
    is_in_motion = waits_s < SLOWEST_ROWS_S
    if is_in_motion.sum() < 30 or (np.diff(moves)[is_in_motion] > 1).mean() < STUTTER_SHARE:
        return None
    rate = min(USUAL_TICK_RATES, key=lambda each: abs(each * waits_s[is_in_motion].mean() - 1))
    # A tick came between the frame that shows it and the one before.
    ticks = (rows.t[moves] + rows.t[moves - 1]) / 2 * rate
    phase = np.angle(np.exp(2j * np.pi * ticks).mean()) / math.tau
    shown_at = np.round(ticks - phase)
    every = np.arange(math.ceil(-phase), math.floor(rows.t[-1] * rate - phase))
    latest = np.r_[0, moves][np.searchsorted(shown_at, every, "right")]
    return _Rows(rows.kept[latest], (every - every[0]) / rate, 1 / rate)


def _thinned(rows: _Rows, resolution_m: float) -> _Rows:
    closest_s = max(CLOSEST_TICKS_S if rows.tick_s else CLOSEST_FRAMES_S, math.sqrt(resolution_m))
    if rows.tick_s:
        bins = np.round(rows.t / rows.tick_s) // math.ceil(closest_s / rows.tick_s)
    else:
        bins = np.arange(len(rows.t), dtype=np.float64) // math.ceil(closest_s / np.median(np.diff(rows.t)))
    kept = np.flatnonzero(np.diff(bins, prepend=-1))
    return _Rows(rows.kept[kept], rows.t[kept], rows.tick_s)


def _rows(recording: Recording) -> _Rows:
    rows = _forward(recording)
    return _thinned(_without_stutter(rows, recording.feet) or _on_ticks(rows), _resolution_m(recording.feet[:, 1]))


def _teleports(t: Floats, feet: Floats) -> Flags:
    steps_m = np.linalg.norm(np.diff(feet, axis=0), axis=1)
    speed = steps_m / np.diff(t)
    beside = np.maximum(np.r_[0, speed[:-1]], np.r_[speed[1:], 0])
    return np.asarray((steps_m > TELEPORT_M) & (speed > TELEPORT_RATIO * beside))


def track_of(recordings: Sequence[Recording]) -> Track:
    each = [_rows(recording) for recording in recordings]
    tick_s = each[0].tick_s if len({rows.tick_s for rows in each}) == 1 else None
    pause_s = round(1 / tick_s) * tick_s if tick_s else 1
    starts_s = np.cumsum([0, *(rows.t[-1] + pause_s for rows in each)])
    t = np.concatenate([rows.t + start_s for rows, start_s in zip(each, starts_s, strict=False)])

    def joined(columns: list[Floats]) -> Floats:
        return np.concatenate([column[rows.kept] for column, rows in zip(columns, each, strict=True)])

    feet = joined([recording.feet for recording in recordings])
    known = [one.grounded for one in recordings if one.grounded is not None and np.ptp(one.grounded)]
    return Track(
        t=t,
        feet=feet,
        grounded=joined(known) > 0 if len(known) == len(recordings) else None,
        tick_s=tick_s,
        is_cut=(np.diff(t) > LONGEST_STEP_S) | _teleports(t, feet),
        names=[recording.path.name for recording in recordings],
        source=np.repeat(np.arange(len(each)), [len(rows.t) for rows in each]),
        own_t=joined([recording.t for recording in recordings]),
    )
