"""Joining recordings into one clean track, which every later stage reads.

It takes `Recording`s and gives a `Track`. The rows that `clock` keeps are laid end to end, with a pause between one
recording and the next. The track is cut at each pause and respawn, so that no speed is measured across one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gymgen.files.recording import Recording
from gymgen.measure.reading.clock import ONE_TICK_OR_LESS, TimedRows, timed_rows
from gymgen.measure.reading.rounding import FINEST_ROUNDING_M, LONGEST_STEP_S, position_rounding_m
from gymgen.measure.stretches import Flags, Stretches
from gymgen.world.geometry.mesh import Floats, Ints

# A respawn is one step that is longer than this, and this many times as fast as those beside it. If they are too low,
# a dash is cut out. If they are too high, a respawn nearby is measured as a burst of speed.
SHORTEST_RESPAWN_M = 1.5
RESPAWN_SPEED_RATIO = 4
# How far out any speed may be, besides the rounding of positions. With less, an engine's own jitter breaks up steady
# speeds. With more, gentle slopes pass for level floors.
LEAST_SPEED_ERROR_MPS = 0.005
# The body is changing its height if it does so faster than this. Too low never ends a crouch that eases out, and too
# high lets the end of one bend the arc after it.
RESIZING_MPS = 0.03


@dataclass(frozen=True)
class Track:
    """Where the feet were. A *row* is one position. A *step* is from one row to the next, and has the first's index."""

    t: Floats  # (rows,) Seconds on one clock that runs through all the recordings.
    feet: Floats  # (rows, 3) Metres, with Y up.
    grounded: Flags | None  # (rows,) Whether the game said that it was on the ground. None if that is not known.
    tick_s: float | None  # The game's fixed tick, of which every `t` is a multiple. None if it has none.
    is_cut: Flags  # (steps,) Whether the step is a pause or a respawn, and so not motion.
    names: list[str]  # The file name of each recording.
    source: Ints  # (rows,) The index of the recording that the row came from.
    recorded_t: Floats  # (rows,) Seconds, as that recording has them.
    rounding_m: float = FINEST_ROUNDING_M  # The size of the last decimal place of the positions.
    body_height_m: Floats | None = None  # (rows,) How tall the body was, or NaN. None if no recording says.
    # (steps,) Whether every row that was written in the step says that the body was off the ground, with none lost.
    is_written_in_air: Flags | None = None

    @property
    def y(self) -> Floats:
        """The height of each row, in metres."""
        return self.feet[:, 1]

    @property
    def step_count(self) -> int:
        return len(self.is_cut)

    @property
    def played_s(self) -> float:
        """How long the play lasted, without its pauses."""
        return float(self.dt[~self.is_cut].sum())

    @cached_property
    def dt(self) -> Floats:
        """How long each step lasts, in seconds."""
        return np.diff(self.t)

    @cached_property
    def velocity_mps(self) -> Floats:
        """The (steps, 3) velocity of each step. It is NaN across a cut, so every comparison with it is false."""
        return np.diff(self.feet, axis=0) / np.where(self.is_cut, np.nan, self.dt)[:, None]

    @cached_property
    def upward_mps(self) -> Floats:
        """The vertical speed of each step, which is negative in a fall."""
        return self.velocity_mps[:, 1].copy()

    @cached_property
    def speed_mps(self) -> Floats:
        """The horizontal speed of each step."""
        return np.asarray(np.hypot(self.velocity_mps[:, 0], self.velocity_mps[:, 2]))

    @cached_property
    def error_mps(self) -> Floats:
        """How far the rounding of positions may have put each step's speed out."""
        return self.rounding_m / self.dt + LEAST_SPEED_ERROR_MPS

    @cached_property
    def noise_mps(self) -> Floats:
        """The largest difference between two speeds at each step that may be only their errors."""
        return 2 * self.error_mps

    @cached_property
    def is_level(self) -> Flags:
        """Whether each step goes neither up nor down."""
        return np.abs(self.upward_mps) <= self.noise_mps

    @cached_property
    def growth_mps(self) -> Floats:
        """How fast the body grows taller in each step. It is 0 where its height is steady, or is not known."""
        if self.body_height_m is None:
            return np.zeros(self.step_count)
        growth_mps = np.diff(self.body_height_m) / self.dt
        return np.where(~self.is_cut & (np.abs(growth_mps) > RESIZING_MPS), growth_mps, 0)

    def clamped(self, steps: Ints) -> Ints:
        """Returns the steps, with any that are past an end of the track moved to that end."""
        return np.clip(steps, 0, self.step_count - 1)

    def is_one_tick(self, steps: Ints) -> Flags:
        """Returns whether each of these steps is a single tick. With no fixed tick, none is."""
        return self.dt[steps] <= ONE_TICK_OR_LESS * (self.tick_s or 0)

    def seconds(self, stretches: Stretches) -> Floats:
        """Returns how long each stretch of steps lasts."""
        return self.t[stretches.end] - self.t[stretches.first]

    def means(self, stretches: Stretches, values: Floats) -> Floats:
        """Returns the mean over time, in each stretch, of a value that every step has."""
        return stretches.totals(values * self.dt) / self.seconds(stretches)

    def distance_m(self, from_rows: Ints, to_rows: Ints) -> Floats:
        """Returns the horizontal distance between each pair of rows."""
        x, _, z = (self.feet[to_rows] - self.feet[from_rows]).T
        return np.asarray(np.hypot(x, z))

    def when(self, row: int) -> str:
        """Returns words by which a user can find a row, such as "at 41 s", or "at 41 s of second.csv"."""
        time = f"at {self.recorded_t[row]:.0f} s"
        return f"{time} of {self.names[self.source[row]]}" if len(self.names) > 1 else time


def _is_respawn(t: Floats, feet: Floats) -> Flags:
    """Returns whether each step is long, and far faster than both of the steps beside it."""
    lengths_m = np.linalg.norm(np.diff(feet, axis=0), axis=1)
    speeds_mps = lengths_m / np.diff(t)
    beside_mps = np.maximum(np.r_[0, speeds_mps[:-1]], np.r_[speeds_mps[1:], 0])
    return np.asarray((lengths_m > SHORTEST_RESPAWN_M) & (speeds_mps > RESPAWN_SPEED_RATIO * beside_mps))


def _on_one_clock(parts: list[TimedRows], tick_s: float | None) -> Floats:
    """Returns the times of all the rows, with a pause of about a second, in whole ticks, between recordings."""
    pause_s = round(1 / tick_s) * tick_s if tick_s else 1
    starts_s = np.cumsum([0, *(part.t[-1] + pause_s for part in parts[:-1])])
    return np.concatenate([part.t + start_s for part, start_s in zip(parts, starts_s, strict=True)])


def _is_written_in_air(grounded: Floats, part: TimedRows) -> Flags:
    """Returns whether each step of a recording, and the pause after it, has all its rows, and none on the ground."""
    steps_s = np.diff(part.t)
    if part.tick_s:
        has_every_row = np.diff(part.kept) >= np.round(steps_s / part.tick_s)
    else:
        has_every_row = steps_s <= ONE_TICK_OR_LESS * np.median(steps_s)
    rows_by_step = Stretches(part.kept[:-1], part.kept[1:]).one_longer()
    return np.append(has_every_row & (rows_by_step.totals(grounded > 0) == 0), False)


def _body_heights_m(recording: Recording) -> Floats:
    """Returns the body's height on each row, or NaN where the recording does not give one."""
    if recording.body_height_m is None:
        return np.full(len(recording.t), np.nan)
    return np.where(recording.body_height_m > 0, recording.body_height_m, np.nan)


def track_of(recordings: Sequence[Recording]) -> Track:
    """Returns the recordings as one track. It has a tick only if they share one, and `grounded` only if all have it."""
    roundings_m = [position_rounding_m(recording) for recording in recordings]
    parts = [timed_rows(recording, rounding_m) for recording, rounding_m in zip(recordings, roundings_m, strict=True)]
    tick_s = parts[0].tick_s if len({part.tick_s for part in parts}) == 1 else None

    def joined(columns: list[Floats]) -> Floats:
        """Returns the kept rows of one column from each recording, end to end."""
        return np.concatenate([column[part.kept] for column, part in zip(columns, parts, strict=True)])

    t = _on_one_clock(parts, tick_s)
    feet = joined([recording.feet for recording in recordings])
    # A column that never changes says nothing: the recorder may not have been able to read it.
    grounded = [each.grounded for each in recordings if each.grounded is not None and np.ptp(each.grounded)]
    has_grounded = len(grounded) == len(recordings)
    body_height_m = joined([_body_heights_m(recording) for recording in recordings])
    return Track(
        t=t,
        feet=feet,
        grounded=joined(grounded) > 0 if has_grounded else None,
        tick_s=tick_s,
        is_cut=(np.diff(t) > LONGEST_STEP_S) | _is_respawn(t, feet),
        names=[recording.path.name for recording in recordings],
        source=np.repeat(np.arange(len(parts)), [len(part.t) for part in parts]),
        recorded_t=joined([recording.t for recording in recordings]),
        rounding_m=max(roundings_m),
        body_height_m=body_height_m if np.isfinite(body_height_m).any() else None,
        is_written_in_air=np.concatenate(list(map(_is_written_in_air, grounded, parts)))[:-1] if has_grounded else None,
    )
