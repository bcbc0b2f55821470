"""A run of equal steps, seen from the side, with the ramp that stands in for it in collision."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

from gymgen.character.metrics.sizes import Sizes
from gymgen.character.motion.tiers import Obstacle
from gymgen.world.geometry.solids import Cell, Point2

MOST_STEPS = 16  # Between landings.
RISER_TOLERANCE = 1.6  # How far from the kit's riser, as a ratio, a riser may be for the sake of the fine grid.


def lip(sizes: Sizes) -> int:
    """The level part at the top of a ramp. Without it, PhysX catches a body with no step-up on the next floor."""
    return math.ceil(sizes.body_width / 8)


def under(line: list[Point2]) -> list[Cell]:
    """Convex cells below a line that rises and levels off by turns. A seam at a crest would catch, so there is none."""
    runs = (line[i : i + 3] for i in range(0, len(line) - 1, 2))
    return [list(dict.fromkeys([(run[0][0], 0), (run[-1][0], 0), *reversed(run)])) for run in runs]


@dataclass(frozen=True)
class Flight:
    rise: float
    steps: int
    tread: int
    landing: int  # The length of a rest part of the way up.
    lip: int = 0

    @classmethod
    def climbing(cls, rise: float, sizes: Sizes) -> "Flight":
        """Equal risers within the limit, on the fine grid where a near enough one divides `rise`."""
        fewest = math.ceil(rise / sizes.riser_limit)
        ideal = max(fewest, round(rise / sizes.riser), 1)
        near = range(max(fewest, math.ceil(ideal / RISER_TOLERANCE)), math.floor(ideal * RISER_TOLERANCE) + 1)
        steps = min((count for count in near if rise % count == 0), key=lambda count: abs(count - ideal), default=ideal)
        return cls(
            rise, steps, math.ceil(round(rise / steps * sizes.tread / sizes.riser, 6)), sizes.stair_width, lip(sizes)
        )

    def height(self, steps: int) -> float:
        return round(self.rise * steps / self.steps, 6)

    def _parts(self) -> Iterator[tuple[int, int, int]]:
        """Where each part between landings starts, and its first and last step."""
        parts = math.ceil(self.steps / MOST_STEPS)
        for part in range(parts):
            first = self.steps * part // parts
            yield first * self.tread + part * self.landing, first, self.steps * (part + 1) // parts

    @property
    def run(self) -> int:
        return self.lip + max(start + (last - first) * self.tread for start, first, last in self._parts())

    def treads(self, length: int | None = None) -> list[tuple[tuple[int, int], float]]:
        """The span and height of each step. The top one takes up any slack to `length`."""
        fronts = [start + step * self.tread for start, first, last in self._parts() for step in range(last - first)]
        spans = itertools.pairwise([*fronts, length or self.run])
        return [(span, self.height(step + 1)) for step, span in enumerate(spans)]

    def ramp(self, length: int | None = None) -> list[Point2]:
        """A line through the foot of each riser, so that it is flush with the floor at both ends."""
        line: list[Point2] = []
        for start, first, last in self._parts():
            line += [(start, self.height(first)), (start + (last - first) * self.tread, self.height(last))]
        return [*line, (length or self.run, self.rise)]

    def obstacle(self, sizes: Sizes, *, ramped: bool = True) -> Obstacle:
        metres = sizes.grid.metres
        return Obstacle("stairs", metres(self.rise / self.steps), span_m=metres(self.tread), ramped=ramped)
