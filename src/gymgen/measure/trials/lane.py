"""Which of a gym's trials were passed and failed in play, and the limits that this shows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.walking import OPENING_MARGIN_M
from gymgen.files.manifest.saved_level import SavedLevel
from gymgen.measure.events.motion import Motion
from gymgen.measure.samples import Flags, Stretches, Value
from gymgen.world.geometry.mesh import Floats
from gymgen.world.level import Trial

OPENINGS = ("door", "corridor", "ceiling")
ON_FLOOR_M = 0.06  # Some controllers hover.
PUSH_S = 0.3  # Against an obstacle, for a walk to count as stopped by it.
PERFECT_S = 0.05  # How early a jump may be, and be an honest try.
FEWEST_FAILURES = 2
WIDEST_MARGIN = 0.25


class TrialTally(NamedTuple):
    trial: Trial
    passes: list[int]  # The row at which each was made.
    failures: int
    honest_failures: int  # Those that a better player would not have passed either.

    @property
    def result(self) -> Literal["passed", "failed", "not tried"]:
        return "passed" if self.passes else "failed" if self.failures else "not tried"


@dataclass(frozen=True)
class _Lane:
    """Its trial runs along +Z."""

    motion: Motion
    mover: Mover
    trial: Trial
    feet: Floats
    low: Floats  # The corners of its obstacle.
    high: Floats

    @cached_property
    def is_gap(self) -> bool:
        return self.trial.obstacle.kind in ("gap", "headroom")

    @cached_property
    def face_z(self) -> float:
        """Where the floor ends, or the obstacle begins."""
        obstacle = self.trial.obstacle
        return float(self.low[2] - (obstacle.size if obstacle.kind == "gap" else obstacle.span_m) * self.is_gap)

    def visits(self) -> Iterator[slice]:
        """Times in the lane that began before the obstacle, each from where the body last stood there."""
        x, y, z = self.feet.T
        radius_m = self.mover.profile.radius
        is_in = (
            (x >= self.low[0])
            & (x <= self.high[0])
            & (z >= self.trial.start[2] - 1)
            & (z <= self.high[2] + 4 * radius_m)
        )
        is_in[1:] &= ~self.motion.track.is_cut
        for first, end in zip(*Stretches.where(is_in), strict=True):
            rows = slice(first, end)
            is_before = (np.abs(y[rows] - self.trial.start[1]) <= ON_FLOOR_M) & (z[rows] < self.face_z - 2 * radius_m)
            is_before &= self._stands[rows]
            backs = Stretches.where(is_before)
            for begin, until in zip(backs.end - 1, [*backs.first[1:], end - first], strict=False):
                if z[first + begin : first + until].max() >= self.face_z - 1.3 * radius_m:
                    yield slice(first + begin, first + until)

    @cached_property
    def _stands(self) -> Flags:
        """By row."""
        return np.asarray(~(np.r_[self.motion.is_air, False] & np.r_[False, self.motion.is_air]))

    def _jumps(self, rows: slice) -> list[int]:
        first, end = np.searchsorted(self.motion.flights.first, [rows.start - 1, rows.stop]).tolist()
        return [flight for flight in range(first, end) if self.motion.is_jump[flight]]

    def passed_at(self, rows: slice) -> int | None:
        _, y, z = self.feet[rows].T
        goal_y = self.trial.goal[1]
        stands = self._stands[rows]
        is_opening = self.trial.obstacle.kind in OPENINGS
        past_z = self.high[2] if is_opening else self.low[2]
        is_there = stands & (np.abs(y - goal_y) <= ON_FLOOR_M)
        if self.trial.obstacle.jump:  # A jump right over it has passed it too.
            is_there |= (y >= goal_y) & (z <= self.high[2])
        there = np.flatnonzero(is_there & (z >= past_z))
        if not len(there):
            return None
        has_fallen = (stands & (y < min(goal_y, self.trial.start[1]) - self.mover.profile.height))[: there[0]].any()
        has_jumped = self._jumps(slice(rows.start, rows.start + there[0])) and not self.trial.obstacle.jump
        return None if has_fallen or has_jumped else int(rows.start + there[0])

    def _is_full(self, flight: int) -> bool:
        height_m = self.motion.peak_y[flight] - self.trial.start[1]
        return bool(height_m >= 0.96 * self.mover.jumps.lowest_apex_m(self.mover.arc))

    def _is_best_leap(self, flight: int) -> bool:
        """At top speed all the way, straight, and from the last moment."""
        track = self.motion.track
        profile = self.mover.profile
        top_mps = self.mover.top_speed_mps
        first = int(self.motion.flights.first[flight])
        end = int(self.motion.flights.end[flight])
        top = first + int(track.y[first : end + 1].argmax())
        forward_mps = (self.feet[top, 2] - self.feet[first, 2]) / max(track.t[top] - track.t[first], 1e-9)
        is_late = self.feet[first, 2] >= self.face_z - PERFECT_S * top_mps
        reaches = self.feet[end, 2] >= self.low[2] - 2 * profile.radius - 0.25 * self.trial.obstacle.size
        return bool(is_late and reaches and forward_mps >= 0.97 * min(top_mps, profile.air_speed or top_mps))

    def _is_at_face(self, flight: int) -> bool:
        first = int(self.motion.flights.first[flight])
        end = int(self.motion.flights.end[flight])
        top = first + int(self.motion.track.y[first : end + 1].argmax())
        return bool(self.feet[top, 2] >= self.face_z - 1.2 * self.mover.profile.radius)

    def _is_stopped(self, rows: slice) -> bool:
        x, _, z = self.feet[rows].T
        radius_m = self.mover.profile.radius
        is_pushing = (z >= z.max() - 0.02) & self._stands[rows]
        if self.trial.obstacle.kind in OPENINGS:
            is_pushing &= np.abs(x - self.trial.goal[0]) <= radius_m / 4
        return bool(self.motion.track.dt[rows.start : rows.stop - 1] @ is_pushing[:-1] >= PUSH_S)

    def failure(self, rows: slice) -> Literal["honest", "poor"] | None:
        """None where it was no try at all."""
        jumps = self._jumps(rows)
        if not self.trial.obstacle.jump:
            return "honest" if self._is_stopped(rows) and not jumps else None
        if self.is_gap and self.feet[rows, 1].min() > min(self.trial.goal[1], self.trial.start[1]) - 0.3:
            return None
        is_well_made = self._is_best_leap if self.is_gap else self._is_at_face
        if any(self._is_full(flight) and is_well_made(flight) for flight in jumps):
            return "honest"
        return "poor" if jumps else None

    def outcome(self) -> TrialTally:
        tries = [(rows, self.passed_at(rows)) for rows in self.visits()]
        failures = [self.failure(rows) for rows, row in tries if row is None]
        passes = [row for _, row in tries if row is not None]
        return TrialTally(self.trial, passes, sum(map(bool, failures)), failures.count("honest"))


def _boxes(gym: SavedLevel) -> dict[str, Floats]:
    """By placement, the (n, 2, 3) corners of each collider."""
    return {
        id: np.array([[each.min(axis=(0, 1)), each.max(axis=(0, 1))] for each in colliders])
        for id, colliders in gym.colliders.items()
    }


def _share_on_floors(feet: Floats, boxes: Floats) -> float:
    low = boxes[:, 0]
    high = boxes[:, 1]
    margin = np.array([0.5, ON_FLOOR_M, 0.5])
    points = feet[:: len(feet) // 1000 + 1, None]
    return float(((points >= low - margin) & (points <= high + margin)).all(axis=2).any(axis=1).mean())


def in_gym(motion: Motion, gym: SavedLevel) -> Floats | None:
    """The feet in the gym's frame, which an engine may have turned or mirrored. None if they were never in it."""
    boxes = np.concatenate(list(_boxes(gym).values()))
    standing = np.flatnonzero(~motion.is_air)
    flips = [np.array([x, 1, z]) for z in (1, -1) for x in (1, -1)]
    shares = [_share_on_floors(motion.track.feet[standing] * flip, boxes) for flip in flips] if len(standing) else [0]
    flip = next(flip for flip, share in zip(flips, shares, strict=False) if share >= max(shares) - 0.005)
    return motion.track.feet * flip if max(shares) >= 0.9 else None


def outcomes_of(motion: Motion, mover: Mover, gym: SavedLevel, feet: Floats) -> Iterator[TrialTally]:
    """Of each trial that has a lane of its own."""
    boxes = _boxes(gym)
    for trial in (each for each in gym.trials if each.id in boxes):
        own = boxes[trial.id]
        own = own[own[:, 0, 1] < trial.goal[1]] if trial.obstacle.kind == "headroom" else own  # The pier, not its roof.
        yield _Lane(motion, mover, trial, feet, own[:, 0].min(axis=0), own[:, 1].max(axis=0)).outcome()


def _can_be_measured(mover: Mover, kind: str) -> bool:
    """A failure with abilities may only be poor timing, and a low ceiling may have been crouched under."""
    if kind in ("gap", "ledge"):
        return not mover.abilities and not mover.profile.unmodelled
    return kind != "ceiling" or not mover.profile.crouch_height


def measured_values(outcomes: list[TrialTally], mover: Mover) -> Iterator[Value]:
    """The hardest size that was passed, where one not much harder was honestly failed."""
    margins = []
    for kind in (
        each for each in ("gap", "ledge", "step", "slope", "door", "ceiling") if _can_be_measured(mover, each)
    ):
        sign = -1 if kind in OPENINGS else 1
        alike = [each for each in outcomes if each.trial.obstacle.kind == kind and not each.trial.obstacle.rise_m]
        passed = max((sign * each.trial.obstacle.size for each in alike if each.passes), default=None)
        harder = [each for each in alike if passed is not None and sign * each.trial.obstacle.size > passed]
        fewest = FEWEST_FAILURES if kind in ("gap", "ledge") else 1
        failed = min(
            (sign * each.trial.obstacle.size for each in harder if each.honest_failures >= fewest), default=None
        )
        if passed is None or failed is None:
            continue
        # The barrier is put past the failure, and at a gap also past what coyote time and a perfect jump would add.
        unused_m = (PERFECT_S + mover.profile.coyote_time) * mover.top_speed_mps if kind == "gap" else 0
        margin = (failed + unused_m - passed) / abs(passed) if failed - passed > OPENING_MARGIN_M else 0
        if margin <= WIDEST_MARGIN:
            margins.append(margin)
            yield Value(
                f"measured.{kind}", abs(passed), sum(len(each.passes) + each.failures for each in alike), "tries"
            )
    if max(margins, default=0) > mover.profile.rules.measured_margin:
        yield Value("rules.measured_margin", float(np.ceil(100 * max(margins)) / 100), len(margins), "limits", "fitted")
