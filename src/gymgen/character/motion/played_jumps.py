"""Bounds on gaps and ledges from the limits that the game's own player was found to have.

Each row of limits is for one speed and one set of abilities. A technique surely does what any row with no more than it
has did, and never does more than a row with all that it has. Under a ceiling nothing was measured, so the estimated
bounds are used there, and moved as far as they were found to be out in the open.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gymgen.character.motion.jumps import HUMAN_WINDOW_S, JumpBounds
from gymgen.character.motion.technique import Technique
from gymgen.character.profile.played import JumpLimits

# The sure size and the never size, as shares of the hardest that was passed. The first allows for a take-off that falls
# badly between two ticks. The second allows for a better jump than the search found, which abilities make likelier.
PLAIN_SHARES = (0.985, 1.03)
SHARES_WITH_ABILITIES = (0.97, 1.06)
SAME_SPEED_RATIO = 1.002  # A profile rounds its speeds by less than this.
# Below the deepest landing that was tried, a sure gap is taken to grow at this share of the rate of a free fall.
DEEPER_SHARE = 0.8


@dataclass(frozen=True)
class _Row:
    limits: JumpLimits

    @property
    def _shares(self) -> tuple[float, float]:
        return SHARES_WITH_ABILITIES if self.limits.needs else PLAIN_SHARES

    @property
    def ledge_sure_m(self) -> float:
        return self._shares[0] * self.limits.ledge

    @property
    def ledge_never_m(self) -> float:
        return self._shares[1] * self.limits.ledge * self.limits.ledge_doubt

    @cached_property
    def _table(self) -> tuple[list[float], list[float]]:
        """The rises from the lowest up, and the gap at each."""
        rises_m, gaps_m = zip(*sorted(zip(self.limits.rises, self.limits.gaps, strict=True)), strict=True)
        return list(rises_m), list(gaps_m)

    def _fall_time(self, rise_m: float) -> float:
        """Returns something that grows as the time of a free fall from the highest ledge to a rise does."""
        return math.sqrt(max(0, self.limits.ledge - rise_m))

    def gap_sure_m(self, rise_m: float) -> float:
        """A gap grows ever more slowly with the fall, so the straight line between two that were passed is sure."""
        rises_m, gaps_m = self._table
        if rise_m >= rises_m[0]:
            top_m = max(self.ledge_sure_m, rises_m[-1])
            return self._shares[0] * float(np.interp(rise_m, [*rises_m, top_m], [*gaps_m, 0], right=0))
        deepest, next_up, asked = map(self._fall_time, (rises_m[0], rises_m[1], rise_m))
        rate = max(0, gaps_m[0] - gaps_m[1]) / (deepest - next_up) if deepest > next_up else 0
        return self._shares[0] * (gaps_m[0] + DEEPER_SHARE * rate * (asked - deepest))

    def gap_never_m(self, rise_m: float) -> float:
        """Between two rises, no gap is wider than a free fall would make it. Below them all, none beats a glide's."""
        if rise_m > self.ledge_never_m:
            return -math.inf
        rises_m, gaps_m = self._table
        if rise_m < rises_m[0]:
            gap_m = gaps_m[0] + max(0, gaps_m[0] - gaps_m[1]) * (rises_m[0] - rise_m) / (rises_m[1] - rises_m[0])
        else:
            # A high landing is as much in doubt as the ledge is, so it is taken as that much lower.
            lower_m = rise_m * self.limits.ledge / self.ledge_never_m if rise_m > 0 else rise_m
            times = [self._fall_time(each) for each in reversed(rises_m)]
            gap_m = float(np.interp(self._fall_time(lower_m), times, gaps_m[::-1]))
        return self._shares[1] * self.limits.gap_doubt * gap_m


@dataclass(frozen=True)
class PlayedJumps(JumpBounds):
    @cached_property
    def _estimate(self) -> JumpBounds:
        return JumpBounds(self.profile)

    @cached_property
    def _rows(self) -> list[_Row]:
        return [_Row(each) for each in self.profile.limits.jumps]

    def _rows_within(self, technique: Technique) -> list[_Row]:
        """Returns the rows that used no more than a technique has. A run's count even for a slower one."""
        run_mps = min(row.limits.speed for row in self._rows)
        fastest_mps = SAME_SPEED_RATIO * max(technique.ground_mps, run_mps)
        return [
            row for row in self._rows if row.limits.speed <= fastest_mps and {*row.limits.needs} <= {*technique.needs}
        ]

    def _rows_beyond(self, technique: Technique) -> list[_Row]:
        """Returns the rows that used all that a technique has, or only its own row if it has one."""
        as_fast = (row for row in self._rows if SAME_SPEED_RATIO * row.limits.speed >= technique.ground_mps)
        rows = [row for row in as_fast if {*row.limits.needs} >= {*technique.needs}]
        return [row for row in rows if row in self._rows_within(technique) and self._is_as_fast(technique, row)] or rows

    def _is_as_fast(self, technique: Technique, row: _Row) -> bool:
        return SAME_SPEED_RATIO * technique.ground_mps >= row.limits.speed

    def ledge_sure_m(self, technique: Technique) -> float:
        # A round foot may need its speed to get over an edge, so a slower jump has only what is estimated.
        slower_m = self._estimate.ledge_sure_m(technique)
        rows = self._rows_within(technique)
        return max(
            (row.ledge_sure_m if self._is_as_fast(technique, row) else min(row.ledge_sure_m, slower_m) for row in rows),
            default=0,
        )

    def ledge_never_m(self, technique: Technique) -> float:
        return min(
            (row.ledge_never_m for row in self._rows_beyond(technique)), default=self._estimate.ledge_never_m(technique)
        )

    def _is_modelled(self, technique: Technique) -> bool:
        return set(technique.needs).isdisjoint(self.profile.limits.counted)

    def gap_sure_m(self, technique: Technique, *, rise_m: float = 0, room_m: float = math.inf) -> float:
        if rise_m > self.ledge_sure_m(technique):
            return 0
        rows = self._rows_within(technique)
        open_m = max(
            (row.gap_sure_m(rise_m) * min(1, technique.ground_mps / row.limits.speed) for row in rows), default=0
        )
        if room_m >= self.ledge_never_m(technique):
            return open_m
        estimated_m = self._estimate.gap_sure_m(technique, rise_m=rise_m)
        if not (estimated_m and self._is_modelled(technique)):
            return 0
        return self._estimate.gap_sure_m(technique, rise_m=rise_m, room_m=room_m) * min(1, open_m / estimated_m)

    def gap_playable_m(self, technique: Technique, *, rise_m: float = 0, room_m: float = math.inf) -> float:
        sure_m = self.gap_sure_m(technique, rise_m=rise_m, room_m=room_m)
        return max(0, sure_m - technique.ground_mps * HUMAN_WINDOW_S)

    def gap_never_m(self, technique: Technique, *, rise_m: float = 0, room_m: float = math.inf) -> float:
        estimated_m = self._estimate.gap_never_m(technique, rise_m=rise_m)
        open_m = min((row.gap_never_m(rise_m) for row in self._rows_beyond(technique)), default=estimated_m)
        if math.isinf(room_m) or estimated_m <= 0 or not self._is_modelled(technique):
            return open_m
        roofed_m = self._estimate.gap_never_m(technique, rise_m=rise_m, room_m=room_m)
        return min(open_m, roofed_m * max(1, open_m / estimated_m))
