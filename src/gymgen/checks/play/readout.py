"""Measuring a jump as it happens."""

import math
from dataclasses import dataclass, field

from gymgen.checks.playtest.state import State
from gymgen.core.units import Units
from gymgen.world.geometry.solids import Point

MOST_TRAIL_POINTS = 2000


@dataclass
class Readout:
    speed_mps: float = 0
    trail: list[Point] = field(default_factory=list)  # The feet, from the last take-off to its landing.
    jumps: int = 0  # Counts each change of the trail to a new jump.
    _flight: list[Point] = field(default_factory=list)

    def watch(self, before: State, after: State, tick_s: float) -> None:
        self.speed_mps = math.dist(before.feet[::2], after.feet[::2]) / tick_s
        if before.grounded or not self._flight:
            self._flight = [before.feet]
        if len(self._flight) < MOST_TRAIL_POINTS:
            self._flight.append(after.feet)
        # A step down or a fall is not a jump, and leaves the last one on show.
        if after.launched and self.trail is not self._flight:
            self.trail, self.jumps = self._flight, self.jumps + 1

    def interrupt(self) -> None:
        self._flight, self.speed_mps = [], 0

    def texts(self, units: Units) -> dict[str, str]:
        texts = {"speed": units.show(round(self.speed_mps, 1), "speed"), "height": "-", "distance": "-"}
        if self.trail:
            start, end = self.trail[0], self.trail[-1]
            texts["height"] = units.show(round(max(point[1] for point in self.trail) - start[1], 2))
            texts["distance"] = units.show(round(math.dist(start[::2], end[::2]), 2))
        return texts
