"""A run of equal steps, seen from the side, with the ramp that stands in for it in collision."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

from gymgen.character.metrics.sizes import Sizes
from gymgen.character.motion.tiers import Obstacle
from gymgen.character.profile.own_pieces import MOST_RISERS
from gymgen.world.geometry.solids import Cell, Point2, Span
from gymgen.world.kit.piece import require

PITCH = ("riser", "steps", "tread")  # The ways in which a designer can size a flight.
MOST_STEPS = 16  # Between landings.
RISER_TOLERANCE = 1.6  # How far from the kit's riser, as a ratio, a riser may be for the sake of the fine grid.


def lip(sizes: Sizes) -> int:
    """The level part at the top of a ramp. Without it, PhysX catches a body with no step-up on the next floor."""
    return math.ceil(sizes.body_width / 8)


def under(line: list[Point2]) -> list[Cell]:
    """Convex cells below a line that rises and levels off by turns. A seam at a crest would catch, so there is none."""
    runs = (line[i : i + 3] for i in range(0, len(line) - 1, 2))
    return [list(dict.fromkeys([(run[0][0], 0), (run[-1][0], 0), *reversed(run)])) for run in runs]


class Flight(NamedTuple):
    rise: float
    steps: int
    tread: float  # Whole, unless a designer chose a flight that the fine grid does not hold.
    landing: int  # The length of a rest part of the way up.
    lip: int = 0

    @classmethod
    def climbing(cls, rise: float, sizes: Sizes) -> "Flight":
        """Equal risers within the limit, on the fine grid where a near enough one divides `rise`."""
        fewest = math.ceil(rise / sizes.riser_limit)
        ideal = max(fewest, round(rise / sizes.riser), 1)
        near = range(max(fewest, math.ceil(ideal / RISER_TOLERANCE)), math.floor(ideal * RISER_TOLERANCE) + 1)
        steps = min((count for count in near if rise % count == 0), key=lambda count: abs(count - ideal), default=ideal)
        return cls.of_steps(rise, steps, sizes)

    @classmethod
    def of_steps(cls, rise: float, steps: int, sizes: Sizes) -> "Flight":
        """At the kit's pitch, or a little gentler."""
        tread = math.ceil(round(rise / steps * sizes.tread / sizes.riser, 6))
        return cls(rise, steps, tread, sizes.stair_width, lip(sizes))

    @classmethod
    def chosen(
        cls,
        sizes: Sizes,
        *,
        rise: float,
        steps: float | None = None,
        riser: float | None = None,
        tread: float | None = None,
    ) -> "Flight":
        """By a designer's step count or riser, if they give one. The risers are equal, and make the whole rise."""
        if riser and not steps:
            steps = max(1, round(rise / riser))
        if steps is None:
            flight = cls.climbing(rise, sizes)
        else:
            require(1 <= steps <= MOST_RISERS, f"from 1 to {MOST_RISERS} steps")
            flight = cls.of_steps(rise, round(steps), sizes)
        return flight._replace(tread=tread) if tread else flight

    def in_length(self, length: int) -> "Flight":
        """With the tread at which it is `length` long: whole, unless that leaves the top step much the deepest."""
        tread = (length - (self.run - self.steps * self.tread)) / self.steps
        require(tread > 0, "a length that holds its landings")
        is_near_whole = (tread % 1) * self.steps <= tread // 1
        return self._replace(tread=tread // 1 if is_near_whole else math.floor(tread * 1e6) / 1e6)

    def halves(self) -> "tuple[Flight, Flight]":
        """Below and above a turn."""
        require(self.steps >= 2, "a rise of at least two steps")
        count = (self.steps + 1) // 2
        lower = self._replace(rise=self.height(count), steps=count)
        return lower, self._replace(rise=round(self.rise - lower.rise, 6), steps=self.steps - count)

    def height(self, steps: int) -> float:
        return round(self.rise * steps / self.steps, 6)

    def _parts(self) -> Iterator[tuple[float, int, int]]:
        """Where each part between landings starts, and its first and last step."""
        parts = math.ceil(self.steps / MOST_STEPS)
        for part in range(parts):
            first = self.steps * part // parts
            yield first * self.tread + part * self.landing, first, self.steps * (part + 1) // parts

    @property
    def run(self) -> float:
        return self.lip + max(start + (last - first) * self.tread for start, first, last in self._parts())

    def treads(self, length: float | None = None) -> list[tuple[Span, float]]:
        """The span and height of each step. The top one takes up any slack to `length`."""
        fronts = [start + step * self.tread for start, first, last in self._parts() for step in range(last - first)]
        spans = itertools.pairwise([*fronts, length or self.run])
        return [(span, self.height(step + 1)) for step, span in enumerate(spans)]

    def ramp(self, length: float | None = None) -> list[Point2]:
        """A line through the foot of each riser, so that it is flush with the floor at both ends."""
        line: list[Point2] = []
        for start, first, last in self._parts():
            line += [(start, self.height(first)), (start + (last - first) * self.tread, self.height(last))]
        return [*line, (length or self.run, self.rise)]

    def obstacle(self, sizes: Sizes, *, ramped: bool = True) -> Obstacle:
        metres = sizes.grid.metres
        return Obstacle("stairs", metres(self.rise / self.steps), span_m=metres(self.tread), ramped=ramped)
