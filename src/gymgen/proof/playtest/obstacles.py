"""One obstacle of any size, alone in the world, for finding the size at which a player fails.

Each is run at along +Z, on a floor at a height of 0 whose edge or foot is at a z of 0.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gymgen.world.geometry.mesh import Floats
from gymgen.world.geometry.solids import Point, Span

Solids = Sequence[Floats]  # Each is convex, and is given by its (n, 3) corners.
# In body heights. With less, a player who strays falls off the side, or one who lands fast runs off the end.
HALF_WIDTH = 4
LENGTH = 12
DEPTH = 12  # Of a pit's walls. It is more than the deepest landing that is tried.


class LoneObstacle(NamedTuple):
    solids: Solids
    start: Point
    goal: Point


def box(xs: Span, ys: Span, zs: Span) -> Floats:
    return np.array([(x, y, z) for x in xs for y in ys for z in zs], np.float64)


@dataclass(frozen=True)
class Obstacles:
    """Makes obstacles for a body of one size."""

    height_m: float
    radius_m: float
    run_up_m: float

    @property
    def _start(self) -> Point:
        return 0, 0, -self.run_up_m

    @property
    def _across(self) -> Span:
        return -HALF_WIDTH * self.height_m, HALF_WIDTH * self.height_m

    def _block(self, top_y: float, from_z: float, to_z: float | None = None) -> Floats:
        far_z = from_z + LENGTH * self.height_m if to_z is None else to_z
        return box(self._across, (-DEPTH * self.height_m, top_y), (from_z, far_z))

    def _floor(self, to_z: float) -> Floats:
        return self._block(0, -self.run_up_m - self.height_m, to_z)

    def _goal(self, y: float, edge_z: float) -> Point:
        """Returns a place that the whole body must be past an edge to reach."""
        return 0, y, edge_z + 2 * self.radius_m + self.height_m / 8

    def edge(self, down_to_y: float) -> LoneObstacle:
        """An edge with nothing past it. A flight from it is followed until it is below a height."""
        return LoneObstacle([self._floor(0)], self._start, (0, down_to_y, 1000 * self.height_m))

    def gap(self, width_m: float, *, rise_m: float) -> LoneObstacle:
        return LoneObstacle([self._floor(0), self._block(rise_m, width_m)], self._start, self._goal(rise_m, width_m))

    def ledge(self, height_m: float, *, at_z: float = 0) -> LoneObstacle:
        solids = [self._floor(at_z + self.height_m), self._block(height_m, at_z)]
        return LoneObstacle(solids, self._start, self._goal(height_m, at_z))

    def slope(self, degrees: float, *, rise_m: float) -> LoneObstacle:
        """The ramp begins under the floor, since Jolt rounds a thin edge into a lip that stops a box."""
        gradient = math.tan(math.radians(degrees))
        run_m = rise_m / gradient
        end_z = run_m + LENGTH * self.height_m
        foot_y = -self.radius_m
        outline = [(foot_y, foot_y / gradient), (rise_m, run_m), (rise_m, end_z), (foot_y, end_z)]
        ramp = np.array([(x, y, z) for x in self._across for y, z in outline], np.float64)
        return LoneObstacle([self._floor(end_z), ramp], self._start, self._goal(rise_m, run_m))

    def door(self, width_m: float) -> LoneObstacle:
        left, right = self._across
        jambs = [
            box(xs, (0, 3 * self.height_m), (0, self.radius_m)) for xs in ((left, -width_m / 2), (width_m / 2, right))
        ]
        return LoneObstacle([self._floor(LENGTH * self.height_m), *jambs], self._start, self._goal(0, self.radius_m))

    def ceiling(self, height_m: float) -> LoneObstacle:
        roof = box(self._across, (height_m, 4 * self.height_m), (0, self.height_m))
        return LoneObstacle([self._floor(LENGTH * self.height_m), roof], self._start, self._goal(0, self.height_m))
