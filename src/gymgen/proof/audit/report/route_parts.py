"""Takes a line of a route, and gives the part of it that is on each storey, with the arrows that go along it."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gymgen.proof.audit.report.storeys import Storeys
from gymgen.world.geometry.mesh import Floats

ARROW_SPACING_M = 6  # With less, the arrows hide the line when the whole level is in view.
SHORTEST_WITH_AN_ARROW_M = 1.5


class Arrow(NamedTuple):
    at: Floats
    degrees: float  # Clockwise from +X, as seen from above.


class RoutePart(NamedTuple):
    points: Floats  # (n, 3)
    storey: int
    leaves_for: int | None  # The storey that the route goes on in, if it goes to another from the last point.

    @property
    def arrows(self) -> Iterator[Arrow]:
        """Yields evenly spaced arrows. A very short part has none."""
        steps = np.diff(self.points[:, ::2], axis=0)
        along_m = np.r_[0, np.hypot(*steps.T).cumsum()]
        count = math.ceil(along_m[-1] / ARROW_SPACING_M) if along_m[-1] >= SHORTEST_WITH_AN_ARROW_M else 0
        for at_m in (np.arange(count) + 0.5) * along_m[-1] / max(1, count):
            dx, dz = steps[np.searchsorted(along_m, at_m) - 1]
            point = np.array([np.interp(at_m, along_m, axis) for axis in self.points.T])
            yield Arrow(point, math.degrees(math.atan2(dz, dx)))


def parts_of(points: Floats, storeys: Storeys) -> list[RoutePart]:
    """Returns a line cut wherever it passes from one storey into the next."""
    parts = []
    storey = storeys.at(points[0, 1])
    part = [points[0]]
    for start, end in itertools.pairwise(points):
        while storey != (last := storeys.at(end[1])):
            step = 1 if last > storey else -1
            cut_y = storeys.cuts_y[min(storey, storey + step)]
            crossing = start + (end - start) * (cut_y - start[1]) / (end[1] - start[1])
            parts.append(RoutePart(np.array([*part, crossing]), storey, storey + step))
            storey += step
            part = [crossing]
        part.append(end)
    return [*parts, RoutePart(np.array(part), storey, None)]
