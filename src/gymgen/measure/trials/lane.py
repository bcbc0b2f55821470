"""Judging each try at one trial.

It takes a `Motion`, the feet in the gym's own axes, and a trial with its obstacle's box, and gives a `TrialTally`. A
*try* runs from where the body last stood before the obstacle until it leaves the lane, or stands there again. It passes
if it gets beyond the obstacle at the goal's height. A failure is *honest* if a better player would have failed too.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import OPENINGS
from gymgen.measure.events.motion import Motion
from gymgen.measure.stretches import Stretches
from gymgen.world.geometry.mesh import Floats
from gymgen.world.level import Trial

# Feet this near a floor's height are on it. Too low misses a controller that hovers, and too high passes a low step.
ON_FLOOR_M = 0.06
# A lane reaches this far behind its trial's start, and this many radii past its obstacle. Too little cuts a try short,
# and too much takes in the next station.
LANE_BEHIND_M = 1
LANE_BEYOND_RADII = 4
# Distances of the feet before the obstacle's face, in radii. A body that touches the face is at 1.
BACKED_OFF_RADII = 2  # Standing further back begins a new try. Too low counts each bump against the face as one.
TRIED_RADII = 1.3  # Coming nearer makes it a try. Too high counts walking past.
AT_LEDGE_RADII = 1.2  # A jump that peaks nearer was well aimed. Too high calls an early jump honest.
# A walk was stopped if it spent this long within this much of its furthest point, and in an opening within this many
# radii of the middle. Looser values call a glance off the door's frame an honest failure.
PUSH_S = 0.3
AT_FURTHEST_M = 0.02
CENTRED_RADII = 0.25
# A try at a gap fell if it got this far below both sides. Too low counts stumbling at the edge as a failure.
FALLEN_M = 0.3
# An honest jump reaches this share of the full height. At a gap it also keeps this share of top speed, leaves no
# earlier than this before the edge, and comes down no shorter than this share of the gap and a body's width. Looser
# values put a barrier where a better player would pass, and stricter ones are never met by a person.
HONEST_HEIGHT_SHARE = 0.96
HONEST_SPEED_SHARE = 0.97
HONEST_EARLY_S = 0.05
HONEST_SHORTFALL_SHARE = 0.25


class TrialTally(NamedTuple):
    trial: Trial
    passed_rows: list[int]  # For each try that passed, the track's row at which it did.
    failures: int  # How many tries failed.
    honest_failures: int  # How many of those a better player would have failed too.

    @property
    def passes(self) -> int:
        return len(self.passed_rows)

    @property
    def tries(self) -> int:
        return self.passes + self.failures

    @property
    def result(self) -> Literal["passed", "failed", "not tried"]:
        if self.passes:
            return "passed"
        return "failed" if self.failures else "not tried"


@dataclass(frozen=True)
class PlayedLane:
    """One trial, which runs along +Z, and the play to judge by it. A try is a slice of the track's rows."""

    motion: Motion
    feet: Floats  # (rows, 3) The track's feet in the gym's axes, in metres.
    mover: Mover  # The character, whose size and speed say what an honest try is.
    trial: Trial
    low: Floats  # (3,) The least corner of the obstacle's box, in metres. A gap's box is its far side.
    high: Floats  # (3,) The greatest corner.

    def tally(self) -> TrialTally:
        passed_rows = []
        failures = []
        for rows in self._tries():
            passed_row = self._passed_row(rows)
            if passed_row is not None:
                passed_rows.append(passed_row)
            elif failure := self._failure(rows):
                failures.append(failure)
        return TrialTally(self.trial, passed_rows, len(failures), failures.count("honest"))

    @property
    def _radius_m(self) -> float:
        return self.mover.profile.radius

    @property
    def _is_gap(self) -> bool:
        """Whether there is a gap to cross, with or without a low ceiling over it."""
        return self.trial.obstacle.kind in ("gap", "headroom")

    @property
    def _lower_floor_y(self) -> float:
        """The height of the start or the goal, whichever is lower."""
        return min(self.trial.start[1], self.trial.goal[1])

    @cached_property
    def _face_z(self) -> float:
        """Where the obstacle begins. For a gap, that is where the floor ends."""
        obstacle = self.trial.obstacle
        if obstacle.kind == "gap":
            return float(self.low[2] - obstacle.size)
        if obstacle.kind == "headroom":
            return float(self.low[2] - obstacle.span_m)
        return float(self.low[2])

    def _visits(self) -> Stretches:
        """Returns each unbroken stretch of rows within the lane."""
        x, _, z = self.feet.T
        near_z = self.trial.start[2] - LANE_BEHIND_M
        far_z = self.high[2] + LANE_BEYOND_RADII * self._radius_m
        is_inside = (x >= self.low[0]) & (x <= self.high[0]) & (z >= near_z) & (z <= far_z)
        is_inside[1:] &= ~self.motion.track.is_cut
        return Stretches.where(is_inside)

    def _tries(self) -> Iterator[slice]:
        """Yields the rows of each approach that began on the floor before the obstacle, and came near it."""
        visits = self._visits()
        for first, end in zip(visits.first, visits.end, strict=True):
            _, y, z = self.feet[first:end].T
            is_on_start_floor = self.motion.is_standing[first:end] & (np.abs(y - self.trial.start[1]) <= ON_FLOOR_M)
            backed_off = Stretches.where(is_on_start_floor & (z < self._face_z - BACKED_OFF_RADII * self._radius_m))
            approach_ends = [*backed_off.first[1:], len(z)]
            for start, stop in zip(backed_off.end - 1, approach_ends, strict=False):
                if z[start:stop].max() >= self._face_z - TRIED_RADII * self._radius_m:
                    yield slice(first + start, first + stop)

    def _jumps(self, rows: slice) -> list[int]:
        """Returns the index of each flight that is a jump, and begins in these rows."""
        first, end = np.searchsorted(self.motion.flights.first, [rows.start - 1, rows.stop]).tolist()
        return [flight for flight in range(first, end) if self.motion.is_jump[flight]]

    def _passed_row(self, rows: slice) -> int | None:
        """Returns the row at which a try got past, or None if it did not, fell first, or jumped what must be walked."""
        obstacle = self.trial.obstacle
        _, y, z = self.feet[rows].T
        goal_y = self.trial.goal[1]
        is_standing = self.motion.is_standing[rows]
        is_at_goal_height = is_standing & (np.abs(y - goal_y) <= ON_FLOOR_M)
        if obstacle.jump:  # A jump right over it has passed it too.
            is_at_goal_height |= (y >= goal_y) & (z <= self.high[2])
        past_z = self.high[2] if obstacle.kind in OPENINGS else self.low[2]
        is_past = is_at_goal_height & (z >= past_z)
        if not is_past.any():
            return None

        arrival = int(is_past.argmax())
        is_in_the_pit = is_standing & (y < self._lower_floor_y - self.mover.profile.height)
        if is_in_the_pit[:arrival].any():
            return None
        if not obstacle.jump and self._jumps(slice(rows.start, rows.start + arrival)):
            return None
        return int(rows.start + arrival)

    def _failure(self, rows: slice) -> Literal["honest", "poor"] | None:
        """Returns how a try that did not pass failed, or None if the player never really attempted it."""
        jumps = self._jumps(rows)
        if not self.trial.obstacle.jump:
            return "honest" if not jumps and self._was_stopped(rows) else None
        has_fallen = self.feet[rows, 1].min() <= self._lower_floor_y - FALLEN_M
        if not jumps or (self._is_gap and not has_fallen):
            return None
        is_well_aimed = self._is_longest_leap if self._is_gap else self._peaks_at_the_face
        is_honest = any(self._is_full_height(flight) and is_well_aimed(flight) for flight in jumps)
        return "honest" if is_honest else "poor"

    def _was_stopped(self, rows: slice) -> bool:
        """Returns whether the body stood pushing against the obstacle, and did so in the middle of an opening."""
        x, _, z = self.feet[rows].T
        is_pushing = self.motion.is_standing[rows] & (z >= z.max() - AT_FURTHEST_M)
        if self.trial.obstacle.kind in OPENINGS:
            is_pushing &= np.abs(x - self.trial.goal[0]) <= CENTRED_RADII * self._radius_m
        pushing_s = self.motion.track.dt[rows.start : rows.stop - 1] @ is_pushing[:-1]
        return bool(pushing_s >= PUSH_S)

    def _peak_row(self, flight: int) -> int:
        first = int(self.motion.flights.first[flight])
        last = int(self.motion.flights.end[flight])
        return first + int(self.motion.track.y[first : last + 1].argmax())

    def _is_full_height(self, flight: int) -> bool:
        height_m = self.motion.peak_y[flight] - self.trial.start[1]
        return bool(height_m >= HONEST_HEIGHT_SHARE * self.mover.jumps.lowest_apex_m(self.mover.arc))

    def _peaks_at_the_face(self, flight: int) -> bool:
        return bool(self.feet[self._peak_row(flight), 2] >= self._face_z - AT_LEDGE_RADII * self._radius_m)

    def _is_longest_leap(self, flight: int) -> bool:
        """Returns whether a jump left at the last moment, went straight at top speed, and was kept up to its end."""
        t = self.motion.track.t
        z = self.feet[:, 2]
        first = self.motion.flights.first[flight]
        last = self.motion.flights.end[flight]
        peak = self._peak_row(flight)
        top_mps = self.mover.top_speed_mps
        top_in_air_mps = min(top_mps, self.mover.profile.air_speed or top_mps)

        is_late = z[first] >= self._face_z - HONEST_EARLY_S * top_mps
        forward_mps = (z[peak] - z[first]) / max(t[peak] - t[first], 1e-9)
        is_fast = forward_mps >= HONEST_SPEED_SHARE * top_in_air_mps
        is_kept_up = z[last] >= self.low[2] - 2 * self._radius_m - HONEST_SHORTFALL_SHARE * self.trial.obstacle.size
        return bool(is_late and is_fast and is_kept_up)
