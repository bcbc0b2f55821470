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
from gymgen.world.geometry.blocks import Blocks
from gymgen.world.geometry.solids import Box, Point, Span
from gymgen.world.kit.catalogue import Kit
from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement, added, turned
from gymgen.world.landmarks import Connector
from gymgen.world.level import LinkTraits, Trial
from gymgen.world.plans.cells import Edge, Footprint, PlanCell
from gymgen.world.plans.lattice import Lattice
from gymgen.world.plans.plan import DoesNotFit, PlanLink, PlanRoom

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

    @property
    def inverse(self) -> "Stance":
        """The stance that turns the level's points into this one's."""
        x, y, z = turned(self.at, -self.turns)
        return Stance((-x, -y, -z), -self.turns % 4)

    def _spans(self, x: Span, y: Span, z: Span) -> list[Span]:
        corners = (self.point(*corner) for corner in zip(x, y, z, strict=True))
        return [(min(ends), max(ends)) for ends in zip(*corners, strict=True)]

    def box(self, x: Span, y: Span, z: Span) -> Box:
        return Box(*self._spans(x, y, z))

    def plot(self, room: PlanRoom, x: Span, z: Span, *, shares: object = None) -> "Plot":
        level_x, _, level_z = self._spans(x, (0, 0), z)
        return Plot(room.id, level_x, level_z, shares)


class Retuned(NamedTuple):
    """Boxes that a retune resizes, moves or recounts. They are one piece, so that a copy of the level follows.

    A copy keeps the place of each piece and takes its new mesh, so the piece's origin must never move. It is a corner
    of the rooms, and not of the boxes.
    """

    anchor: Stance
    boxes: Sequence[Box]  # In the level's own space.
    material: str = "wall"
    obstacles: Sequence[Obstacle] = ()

    def placement(self, *, id: str, summary: str) -> Placement:
        inverse = self.anchor.inverse
        blocks = Blocks.of(*(inverse.box(box.x, box.y, box.z) for box in self.boxes))
        piece = Piece([blocks], obstacles=self.obstacles, material=self.material, id=id, summary=summary)
        return self.anchor.placed(piece)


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
    retuned: Retuned | None = None
    connector: Connector | None = None  # If the game must carry the player. The link gives it its name.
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

    def corner(self, footprint: Footprint, storey: int) -> Stance:
        """The corner with the least x and z, unturned."""
        return self.stance(Edge(footprint.left, footprint.near, storey, 0))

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

    def connector(self, start: Point, end: Point, *, is_two_way: bool) -> Connector:
        point_m = self.sizes.grid.point_m
        return Connector("", point_m(start), point_m(end), is_two_way)

    def is_pierced(self, wall: Edge) -> bool:
        """Whether an opening is in this wall, which is one cell long."""
        return wall in self._pierced

    def is_removed(self, wall: Edge) -> bool:
        """Whether a link has taken this wall away. The wall is one cell long."""
        return any(kind == "open" and wall in edge.parts() for edge, kind in self.openings.items())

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

    def emptied(self, lattice: Lattice | None = None) -> "Draft":
        """Returns a draft with nothing built, in the same rooms unless others are given."""
        return Draft(self.metrics, self.kit, self.sizes, lattice or self.lattice)

    def first_fit(self, ways: Iterable[Way], *, away_from: Sequence[Point] = ()) -> Way:
        """Returns the first way that fits. Given points to keep away from, it tries the farthest from them first."""
        if away_from:
            ways = sorted(ways, key=lambda way: -_clearance(way, away_from))
        best = None
        for way in ways:
            if self.fits(way):
                return way
            best = best or way
        raise Crowded("every place for it is taken", wanted=best)


def _clearance(way: Way, points: Sequence[Point]) -> float:
    """How near the places where one stands on a way come to any of the points, as seen from above."""
    return min(math.dist(trial.goal[::2], point[::2]) for trial in way.trials for point in points)


@dataclass(frozen=True, kw_only=True)
class LinkKind(LinkTraits):
    """A kind of link. `way` finds a place for one in a draft, or raises `DoesNotFit`."""

    way: Callable[[Draft, PlanLink], Way]


class Crowded(DoesNotFit):
    """The link might fit, had it been placed sooner."""

    def __init__(self, what: str, *, wanted: Way | None = None) -> None:
        super().__init__(what)
        self.wanted = wanted


def slots(span: Edge, link: PlanLink) -> list[Edge]:
    """The places for an opening along it: a module long, or else half of one. The nearest to its mark come first."""

    def rank(slot: Edge) -> tuple[float, tuple[float, float]]:
        return math.dist(slot.middle, link.mark or span.middle), slot.middle

    return [slot for cells in (2, 1) for slot in sorted(span.parts(cells), key=rank)]
