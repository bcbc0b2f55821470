"""A level while it is laid out: what each link has built, and the floor that it needs kept clear."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from gymgen.character.metrics.cast import Cast
from gymgen.character.metrics.sheet import Metrics
from gymgen.character.metrics.sizes import Sizes
from gymgen.character.motion.tiers import Obstacle
from gymgen.core.errors import BadValue
from gymgen.world.geometry.solids import Point, Span
from gymgen.world.kit.catalogue import Kit
from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement, added, turned
from gymgen.world.level import Trial
from gymgen.world.plans.cells import Edge, PlanCell
from gymgen.world.plans.lattice import Lattice
from gymgen.world.plans.plan import PlanLink, PlanRoom

OWN_PREFIX = "plan_"  # Of the pieces that are made only because a plan needs them.


class Stance(NamedTuple):
    """Where a link is drawn from: +Z is ahead, and x is across."""

    at: Point
    turns: int

    def point(self, x: float, y: float, z: float) -> Point:
        return added(self.at, turned((x, y, z), self.turns))

    def moved(self, x: float, y: float, z: float, *, turns: int = 0) -> "Stance":
        return Stance(self.point(x, y, z), (self.turns + turns) % 4)

    def placed(self, piece: Piece) -> Placement:
        return Placement("", piece, self.at, self.turns)

    def plot(self, room: PlanRoom, x: Span, z: Span, *, shares: object = None) -> "Plot":
        (ax, _, az), (bx, _, bz) = self.point(x[0], 0, z[0]), self.point(x[1], 0, z[1])
        return Plot(room.id, (min(ax, bx), max(ax, bx)), (min(az, bz), max(az, bz)), shares)


class Plot(NamedTuple):
    """Some of a room's floor."""

    room: str
    x: Span
    z: Span
    shares: object = None  # Plots that have the same one may overlap, as the flights of a stair tower do.

    def meets(self, other: "Plot") -> bool:
        is_across = self.x[0] < other.x[1] and other.x[0] < self.x[1]
        is_along = self.z[0] < other.z[1] and other.z[0] < self.z[1]
        return is_across and is_along and (self.shares is None or self.shares != other.shares)

    def holds(self, other: "Plot") -> bool:
        return all(own[0] <= its[0] and its[1] <= own[1] for own, its in ((self.x, other.x), (self.z, other.z)))


class Way(NamedTuple):
    """One place for a link, with all that it would build and take there."""

    trials: Sequence[Trial]
    placements: Sequence[Placement] = ()
    openings: Mapping[Edge, str] = {}  # By the wall that each is in, its kind.
    taken: Sequence[Plot] = ()  # Where nothing else can stand or walk.
    clear: Sequence[Plot] = ()  # Where nothing else can stand.
    outdoors: Sequence[PlanCell] = ()  # Cells of no room, which it fills or flies through.
    floors: Sequence[PlanCell] = ()  # Those whose floor it brings with it.
    roofs: Sequence[PlanCell] = ()  # Those that it wants roofed.
    retuned: Placement | None = None  # All that a retune resizes, as one piece, so that it has one id.
    gate: str = ""  # The ability that it is impossible without.
    note: str = ""  # For the designer, where it is not just what they wrote.


@dataclass
class Draft:
    metrics: Metrics
    kit: Kit
    sizes: Sizes  # What the kit was made to.
    lattice: Lattice
    made: dict[str, Piece] = field(default_factory=dict)
    openings: dict[Edge, str] = field(default_factory=dict)
    outdoors: set[PlanCell] = field(default_factory=set)
    floors: set[PlanCell] = field(default_factory=set)
    _pierced: set[Edge] = field(default_factory=set)
    _taken: dict[str, list[Plot]] = field(default_factory=lambda: defaultdict(list))
    _clear: dict[str, list[Plot]] = field(default_factory=lambda: defaultdict(list))

    @property
    def cast(self) -> Cast:
        return self.metrics.cast

    @property
    def half(self) -> int:
        """The side of a cell."""
        return self.sizes.module // 2

    def show(self, counts: float) -> str:
        return self.metrics.show(counts)

    def stance(self, edge: Edge) -> Stance:
        return Stance((edge.x * self.half, edge.storey * self.sizes.storey, edge.z * self.half), edge.turns)

    def centred(self, edge: Edge) -> Stance:
        return self.stance(edge).moved(edge.cells * self.half // 2, 0, 0)

    def border(self, room: PlanRoom) -> int:
        """What its walls, or the posts of its roof, may take from its edge."""
        return self.sizes.wall_thickness if room.walls or room.roof else 0

    def inside(self, room: PlanRoom) -> Plot:
        wall = self.border(room)
        left, near, right, far = (each * self.half for each in room.footprint)
        return Plot(room.id, (left + wall, right - wall), (near + wall, far - wall))

    def fitted(self, id: str, summary: str, make: Callable[[], Piece]) -> Piece:
        """A piece that the kit lacks. It is made once."""
        if id not in self.made:
            self.made[id] = replace(make(), id=OWN_PREFIX + id, summary=summary)
        return self.made[id]

    def trial(self, obstacle: Obstacle, start: Point, goal: Point) -> Trial:
        return Trial("", obstacle, self.cast.judge(obstacle), start, goal)

    def is_free(self, plot: Plot) -> bool:
        return not any(map(plot.meets, self._taken[plot.room]))

    def fits(self, way: Way) -> bool:
        return (
            all(map(self.is_free, (*way.taken, *way.clear)))
            and not any(plot.meets(other) for plot in way.taken for other in self._clear[plot.room])
            and self._pierced.isdisjoint(part for edge in way.openings for part in edge.parts())
            and self.outdoors.isdisjoint(way.outdoors)
            and self.floors.isdisjoint(way.floors)
        )

    def add(self, way: Way) -> None:
        for plots, by_room in ((way.taken, self._taken), (way.clear, self._clear)):
            for plot in plots:
                by_room[plot.room].append(plot)
        self.openings |= way.openings
        self._pierced.update(part for edge in way.openings for part in edge.parts())
        self.outdoors.update(way.outdoors)
        self.floors.update(way.floors)

    def emptied(self) -> "Draft":
        return Draft(self.metrics, self.kit, self.sizes, self.lattice)

    def first_fit(self, ways: Iterable[Way]) -> Way:
        best = None
        for way in ways:
            if self.fits(way):
                return way
            best = best or way
        fix = "make the rooms larger, move a piece, or give the links positions with at = [x, z]"
        raise Crowded("every place for it is taken", fix, best)


class Crowded(BadValue):
    """The link might fit, had it been placed sooner."""

    def __init__(self, what: str, fix: str, wanted: Way | None = None) -> None:
        super().__init__(what, fix)
        self.wanted = wanted


def slots(span: Edge, link: PlanLink) -> list[Edge]:
    """The places for an opening along it: a module long, or else half of one. The nearest to its mark come first."""

    def rank(slot: Edge) -> tuple[float, tuple[float, float]]:
        return math.dist(slot.middle, link.mark or span.middle), slot.middle

    return [slot for cells in (2, 1) for slot in sorted(span.parts(cells), key=rank)]
