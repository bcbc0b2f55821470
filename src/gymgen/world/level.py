"""A level: a spawn, named groups of placements, and trials. Formats, packs, the sheet and `play` all take one."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from gymgen.character.metrics.cast import Cast
from gymgen.character.motion.tiers import TIERS, Obstacle, Tier, Verdict
from gymgen.character.profile.abilities import id_of
from gymgen.core.grid import Grid
from gymgen.world.geometry.lettering import LIFT_M, Label
from gymgen.world.geometry.solids import QUAD, Face, Point, Span
from gymgen.world.kit.piece import Facing
from gymgen.world.kit.placement import Placement, added
from gymgen.world.landmarks import Connector, Hazard, Landmark, Landmarks, Pickup

LEVELS = "levels"  # The folder for those that are made from plans.
DEADLY_SUFFIX = "_deadly"  # It ends the id of a piece that kills. The audit knows a node of a mesh by the same word.


class Trial(NamedTuple):
    """Stand at `start` and run straight at `goal`. Those are in the unit of the level that has the trial."""

    id: str
    obstacle: Obstacle
    verdicts: tuple[Verdict, ...]  # One for each member of the cast.
    start: Point
    goal: Point

    @property
    def verdict(self) -> Verdict:
        """The main character's."""
        return self.verdicts[0]

    def moved(self, by: Point) -> "Trial":
        return self._replace(start=added(self.start, by), goal=added(self.goal, by))


class Paint(NamedTuple):
    """A coloured patch on the ground, to write on."""

    material: str
    x: Span
    z: Span
    is_mapped: bool = False  # It shows in the view from above.

    def moved(self, by: Point) -> "Paint":
        left, right = self.x
        near, far = self.z
        x, _, z = by
        return self._replace(x=(left + x, right + x), z=(near + z, far + z))

    def face(self, grid: Grid) -> Face:
        left, right = self.x
        near, far = self.z
        y = grid.counts(LIFT_M / 2)
        return Face([(left, y, near), (left, y, far), (right, y, far), (right, y, near)], QUAD)


class Group(NamedTuple):
    """A part of a level that has a name in the engine's outliner, such as a station of the gym."""

    id: str
    placements: Sequence[Placement] = ()
    trials: Sequence[Trial] = ()
    labels: Sequence[Label] = ()
    paint: Sequence[Paint] = ()
    viewpoint: Point | None = None  # Where to stand to see it.
    is_destination: bool = False  # A player may ask to be taken to its viewpoint.
    caption_at: Point | None = None  # Where its name goes in the view from above.
    facing: Facing = "+z"  # At its viewpoint.


class LevelRoom(NamedTuple):
    id: str
    name: str  # As the designer wrote it.
    low: Point
    high: Point
    storeys: range  # The whole ones that are nearest to it.
    place: Point | None  # Where to stand in it, if anywhere is free.
    is_spawn: bool = False
    is_goal: bool = False
    spawn_name: str = ""  # If it is one of several starts.
    gives: str = ""  # The ability that is won in it.
    is_deadly: bool = False

    @property
    def group(self) -> str:
        """Not its own id, which an engine or the audit may take for a marker's."""
        return f"room_{self.id}"

    @property
    def goal_name(self) -> str:
        return f"goal_{self.id}"


@dataclass(frozen=True)
class LinkTraits:
    """What the rest of gymgen needs to know of a kind of link, so that nothing has to test its name."""

    name: str  # What a plan says in `by`.
    counts: str = ""  # What a retune gives it more or fewer of, such as "block". Only such a link takes a tier.
    built_as: str = ""  # How the sheet describes it, if its size says nothing.
    is_barrier: bool = False  # It is meant to stop the player.
    is_crouched: bool = False  # It is meant to be passed crouching.
    is_easy_downward: bool = False  # However hard it is to go up, the player can drop down.
    is_one_way: bool = False  # It goes only from its first room to its second.
    is_movable: bool = False  # It is built in the open, and can be moved away from a short cut.
    is_plain: bool = False  # It asks nothing of the character, so it may be offered in place of another kind.


class LevelLink(NamedTuple):
    """How two rooms are joined, as it was built. The player passes its trials, or is carried by its connector."""

    id: str  # That of its group.
    start: str  # The id of a room.
    end: str
    kind: LinkTraits
    needs: str  # The ability that it is impossible without, if it is a gate.
    trials: Sequence[Trial]
    path: Sequence[Point]
    connector: Connector | None = None
    way_back: Tier | None = None  # The tier of its jumps from its end to its start, if they rise or fall.

    @property
    def hardest(self) -> Trial | None:
        def hardness(trial: Trial) -> tuple[int, float]:
            return TIERS.index(trial.verdict.tier), trial.obstacle.size if trial.obstacle.jump else 0

        return max(self.trials, key=hardness, default=None)

    @property
    def tier(self) -> Tier:
        return self.hardest.verdict.tier if self.hardest else "comfortable"

    @property
    def is_jumped(self) -> bool:
        return any(trial.obstacle.jump for trial in self.trials)

    @property
    def directions(self) -> list[tuple[str, str]]:
        """The room that is left and the room that is entered, for each direction in which it goes."""
        there = (self.start, self.end)
        return [there] if self.kind.is_one_way else [there, (self.end, self.start)]


@dataclass(frozen=True, eq=False)
class Level:
    """Every point is in counts of `grid`, and every verdict is for `cast`. The player starts facing +Z."""

    id: str
    grid: Grid
    cast: Cast
    spawn: Point
    groups: tuple[Group, ...]
    folder: str = ""  # Within an output folder.
    rooms: tuple[LevelRoom, ...] = ()  # Only a level from a plan has these.
    links: tuple[LevelLink, ...] = ()
    # Of an audited level with several starts: the seconds from each to each goal, by the ids of their rooms.
    times_s: Mapping[str, Mapping[str, float | None]] = field(default_factory=dict)

    @property
    def stem(self) -> str:
        """Its path in an output folder, with no suffix."""
        return f"{self.folder}/{self.id}" if self.folder else self.id

    @cached_property
    def landmarks(self) -> Landmarks:
        """Each is named as its node is."""
        point_m = self.grid.point_m
        goals = [Landmark.at(room.goal_name, point_m(room.place)) for room in self.rooms if room.is_goal and room.place]
        connectors = [link.connector for link in self.links if link.connector]
        named = [(f"spawn_{room.spawn_name}", room.place) for room in self.rooms if room.spawn_name and room.place]
        starts = [Landmark.at(name, point_m(place)) for name, place in (("spawn", self.spawn), *named)]
        deadly = [
            Hazard(each.id, self.grid.fine_m * each.collision_triangles)
            for each in self.placements
            if each.piece.id.endswith(DEADLY_SUFFIX)
        ]
        return Landmarks(starts, goals, connectors, pickups=list(self._pickups()), deadly=deadly)

    def _pickups(self) -> Iterator[Pickup]:
        counts = Counter[str]()
        for room in self.rooms:
            if room.gives and room.place:
                counts[room.gives] += 1
                number = f"_{counts[room.gives]}" if counts[room.gives] > 1 else ""
                yield Pickup(
                    room.gives,
                    Landmark.at(
                        f"gives_{id_of(self.cast.lead.profile, room.gives)}{number}", self.grid.point_m(room.place)
                    ),
                )

    @cached_property
    def room_names(self) -> dict[str, str]:
        """The name of each room, by its id."""
        return {room.id: room.name for room in self.rooms}

    def place_of(self, point_m: Iterable[float]) -> str:
        """The nearest room, or the top of it."""
        at = [self.grid.counts(each) for each in point_m]

        def apart(room: LevelRoom) -> tuple[float, float]:
            nearest = [min(max(each, low), high) for each, low, high in zip(at, room.low, room.high, strict=True)]
            return round(math.dist(at, nearest)), -room.low[1]

        room = min(self.rooms, key=apart)
        if at[1] > room.high[1] - 1:
            return f"the top of {room.name}"
        return f"near {room.name}" if apart(room)[0] else room.name

    @property
    def placements(self) -> Iterator[Placement]:
        return (placement for group in self.groups for placement in group.placements)

    @property
    def trials(self) -> list[Trial]:
        return [trial for group in self.groups for trial in group.trials]

    @cached_property
    def bounds(self) -> tuple[Point, Point]:
        x, y, z = zip(*(corner for placement in self.placements for corner in placement.bounds), strict=True)
        return (min(x), min(y), min(z)), (max(x), max(y), max(z))

    @property
    def extent(self) -> tuple[float, float]:
        """Its width and length."""
        (low_x, _, low_z), (high_x, _, high_z) = self.bounds
        return high_x - low_x, high_z - low_z
