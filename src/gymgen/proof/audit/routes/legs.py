"""One stretch of a route, with the same abilities all the way: its crossings, its lines and its time."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.routes.graph import ON_FOOT, Transitions
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.vectors import xz_of
from gymgen.world.geometry.mesh import Floats
from gymgen.world.landmarks import Landmark


class RouteLine(NamedTuple):
    """A walk, or a crossing."""

    points: Floats  # (n, 3)
    crossing: Crossing | None = None  # None on foot.


@dataclass(frozen=True, eq=False)
class Leg:
    """The way from a reach's start to a landmark. It is worked out only when it is asked for."""

    reach: Reach
    span: int  # Its last floor.
    grade: Grade  # The hardest that it may be.
    landmark: Landmark
    touch: Crossing | None = None  # The jump from that floor to the landmark, if it takes one.

    @cached_property
    def _transitions(self) -> Transitions:
        return self.reach.transitions_to(self.span, self.grade)

    @cached_property
    def crossings(self) -> list[Crossing]:
        return [*self.reach.crossings_along(self._transitions), *filter(None, [self.touch])]

    @property
    def needs(self) -> list[str]:
        by_touch = self.touch.verdict.needs if self.touch else ()
        return [*self.reach.graph.abilities_of(self._transitions), *by_touch]

    @property
    def patches(self) -> list[int]:
        """Those that it passes over, in order."""
        return [self.reach.patch_at(self.reach.start), *self._transitions.target.tolist()]

    def _lines(self) -> Iterator[RouteLine]:
        reach = self.reach
        walk_start = reach.start
        walk_patches = [reach.patch_at(walk_start)]
        for index, patch in zip(self._transitions.crossing.tolist(), self._transitions.target.tolist(), strict=True):
            if index != ON_FOOT:
                crossing = reach.graph.crossings[index]
                yield RouteLine(reach.graph.walk_lines.between(walk_start, crossing.source, walk_patches))
                yield RouteLine(np.array([reach.columns.point(crossing.source), crossing.end]), crossing)
                walk_start = crossing.target
                walk_patches = []
            walk_patches.append(patch)
        yield RouteLine(reach.graph.walk_lines.between(walk_start, self.span, walk_patches))
        if self.touch:
            yield RouteLine(np.array([self.touch.start, self.landmark.at_m]), self.touch)

    @cached_property
    def lines(self) -> list[RouteLine]:
        return list(self._lines())

    def _crossing_s(self, crossing: Crossing) -> float:
        """Returns the time in the air, or that to run as far if it is longer. What a connector takes is not known."""
        if crossing.is_connector:
            return 0
        mover = self.reach.mover
        take_off = self.reach.columns.point(crossing.source)
        landing = crossing.end if crossing.is_touch else self.reach.columns.point(crossing.target)
        rise_m = float(landing[1] - take_off[1])
        if crossing.kind == "walk":
            return math.dist(take_off, landing) / mover.profile.run_speed
        if crossing.kind == "drop":
            air_s = mover.arc.fall_s(max(0, -rise_m))
        elif crossing.is_touch and rise_m > 0:
            air_s = mover.arc.rise_s(rise_m) if mover.can_jump else 0
        else:
            air_s = mover.arc.air_time_s(landing_m=min(rise_m, mover.arc.height_m))
        speed_mps = max(crossing.verdict.speed_mps, mover.profile.run_speed)
        return max(air_s, math.dist(xz_of(take_off), xz_of(landing)) / speed_mps)

    @cached_property
    def time_s(self) -> float:
        walks = (line.points for line in self.lines if line.crossing is None)
        walked_m = sum(float(np.linalg.norm(np.diff(points, axis=0), axis=1).sum()) for points in walks)
        crossings_s = sum(self._crossing_s(line.crossing) for line in self.lines if line.crossing)
        return walked_m / self.reach.mover.profile.run_speed + crossings_s
