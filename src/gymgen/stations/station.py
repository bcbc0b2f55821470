"""A station: what stands in it, what is written on it, and what it claims."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from gymgen.core.grid import Grid
from gymgen.geometry.lettering import LIFT_M, Label
from gymgen.geometry.solids import QUAD, Face, Point, Span
from gymgen.metrics.cast import Cast
from gymgen.metrics.gates import Gate, gates
from gymgen.metrics.sheet import Metrics
from gymgen.metrics.sizes import Sizes
from gymgen.motion.tiers import Obstacle, Verdict
from gymgen.pieces.kit import Kit
from gymgen.pieces.placement import Placement, added

LOWER_LANDING = 0.55  # Body heights: 1 m for a human.


@dataclass(frozen=True)
class Trial:
    """Stand at `start` and run straight at `goal`. There is a verdict for each member of the cast."""

    id: str
    obstacle: Obstacle
    verdicts: tuple[Verdict, ...]
    start: Point
    goal: Point

    def moved(self, by: Point) -> "Trial":
        return replace(self, start=added(self.start, by), goal=added(self.goal, by))


@dataclass(frozen=True)
class Paint:
    """A coloured patch on the ground, to write on."""

    material: str
    x: Span
    z: Span

    def moved(self, by: Point) -> "Paint":
        return replace(self, x=(self.x[0] + by[0], self.x[1] + by[0]), z=(self.z[0] + by[2], self.z[1] + by[2]))

    def face(self, grid: Grid) -> Face:
        (left, right), (near, far), y = self.x, self.z, grid.counts(LIFT_M / 2)
        return Face([(left, y, near), (left, y, far), (right, y, far), (right, y, near)], QUAD)


@dataclass(frozen=True)
class Station:
    """Its obstacles begin at z = 0. It needs clear ground for `front` before that, and is `depth` long after."""

    id: str
    width: int
    front: int
    depth: int
    placements: Sequence[Placement] = ()
    trials: Sequence[Trial] = ()
    labels: Sequence[Label] = ()
    paint: Sequence[Paint] = ()
    at: Point = (0, 0, 0)

    def moved(self, by: Point) -> "Station":
        return replace(
            self,
            at=added(self.at, by),
            placements=[each.moved(by) for each in self.placements],
            trials=[each.moved(by) for each in self.trials],
            labels=[each.moved(by) for each in self.labels],
            paint=[each.moved(by) for each in self.paint],
        )


@dataclass(frozen=True)
class Site:
    """What every station is built from."""

    metrics: Metrics
    kit: Kit
    kit_sizes: Sizes  # What `kit` was made to.

    @property
    def sizes(self) -> Sizes:
        return self.metrics.sizes

    @property
    def grid(self) -> Grid:
        return self.metrics.grid

    @property
    def cast(self) -> Cast:
        return self.metrics.cast

    @cached_property
    def gates(self) -> tuple[Gate, ...]:
        return tuple(gates(self.cast, self.grid))

    @cached_property
    def lane(self) -> int:
        """The width of a test lane, and of the aisle between stations."""
        return self.grid.whole(self.sizes.corridor_tight)

    @cached_property
    def slot(self) -> int:
        """The space between lanes: too narrow to get stuck in."""
        radius_m = min(mover.profile.radius for mover in self.cast)
        return self.grid.at_most(radius_m) or max(1, self.grid.at_most(radius_m, 1))

    @cached_property
    def drop(self) -> int:
        """How far below the take-off the lower landings are."""
        return self.grid.nearest(LOWER_LANDING * self.metrics.profile.height)

    @cached_property
    def pit_depth(self) -> int:
        """A pit from which the lowest landing could be climbed would be a way across."""
        return self.grid.whole(self.drop + self.sizes.ledge_impossible)
