"""What a designer wrote down, and the limits on it."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from gymgen.character.motion.tiers import Tier
from gymgen.core.errors import BadValue, Problem
from gymgen.world.geometry.solids import Point
from gymgen.world.plans.cells import Footprint

MOST_ROOMS = 500
MOST_LINKS = 1500
MOST_PIECES = 2000
FARTHEST_MODULES = 250  # From the origin.
HIGHEST_STOREY = 50  # Above or below it.
MOST_SPACE = 10_000  # Square modules, over all storeys and all the plans of a build.


def room_key(name: str) -> str:
    """A room's table, as its header in the plan's file spells it."""
    is_bare = re.fullmatch(r"[A-Za-z0-9_-]+", name)
    return f"rooms.{name if is_bare else json.dumps(name, ensure_ascii=False)}"


class PlanRoom(NamedTuple):
    id: str  # In plain letters, for the names of nodes and files.
    name: str  # As the designer wrote it.
    footprint: Footprint
    storey: int = 0
    height: int = 1
    roof: bool = True
    walls: bool = True
    spawn: bool = False
    goal: bool = False
    has_parapet: bool = False  # gymgen sets this where the tops of its walls would be a short cut.

    @property
    def top(self) -> int:
        """The first storey that is above it."""
        return self.storey + self.height

    @property
    def storeys(self) -> range:
        return range(self.storey, self.top)

    def overlaps(self, other: "PlanRoom") -> bool:
        shared = self.footprint.shared_with(other.footprint)
        return min(shared.width, shared.length) > 0 and self.storey < other.top and other.storey < self.top

    @property
    def space(self) -> float:
        """In square modules."""
        return self.footprint.width * self.footprint.length * self.height / 4


class PlanLink(NamedTuple):
    where: str  # In its file, for a message.
    start: PlanRoom
    end: PlanRoom
    by: str
    tier: Tier | None = None
    needs: str = ""
    otherwise: Tier | None = None  # For a character that has no gate for `needs`.
    at: tuple[float, float] | None = None  # In modules.
    # gymgen sets these two where the link would open a short cut.
    has_parapet: bool = False
    away_from: tuple[Point, ...] = ()

    @property
    def rooms(self) -> tuple[PlanRoom, PlanRoom]:
        return self.start, self.end

    @property
    def mark(self) -> tuple[float, float] | None:
        """Where the designer wants it, in cells."""
        return self.at and (2 * self.at[0], 2 * self.at[1])

    @property
    def lower_first(self) -> tuple[PlanRoom, PlanRoom]:
        return (self.start, self.end) if self.start.storey <= self.end.storey else (self.end, self.start)


class PlanPiece(NamedTuple):
    where: str
    id: str
    room: PlanRoom
    at: tuple[float, float]  # In modules, from the room's corner.
    turns: int = 0
    up: float = 0  # In storeys.


class Plan(NamedTuple):
    """Of a file with mistakes, it is the part that could be read, so that the rest of them are found too."""

    id: str
    where: str
    rooms: tuple[PlanRoom, ...]
    links: tuple[PlanLink, ...] = ()
    pieces: tuple[PlanPiece, ...] = ()
    problems: tuple[Problem, ...] = ()

    def where_is(self, room: PlanRoom) -> str:
        return f"{self.where}, {room_key(room.name)}"

    def with_room(self, changed: PlanRoom) -> "Plan":
        """Returns the plan with this room in place of the one that has its id."""

        def current(room: PlanRoom) -> PlanRoom:
            return changed if room.id == changed.id else room

        return self._replace(
            rooms=tuple(map(current, self.rooms)),
            links=tuple(link._replace(start=current(link.start), end=current(link.end)) for link in self.links),
            pieces=tuple(piece._replace(room=current(piece.room)) for piece in self.pieces),
        )

    def with_link(self, changed: PlanLink) -> "Plan":
        """Returns the plan with this link in place of the one that is at its place in the file."""
        return self._replace(links=tuple(changed if link.where == changed.where else link for link in self.links))

    def without(self, where: str) -> "Plan":
        """Returns the plan less the link or the piece that is at that place in the file."""
        return self._replace(
            links=tuple(link for link in self.links if link.where != where),
            pieces=tuple(piece for piece in self.pieces if piece.where != where),
        )


class DoesNotFit(BadValue):
    """The rooms leave no place for a link, a piece or a marker.

    It gives no fix of its own, since a fix that looks right may not work. `cures` finds one by trying.
    """

    def __init__(self, what: str, *, in_the_way: Sequence[PlanRoom] = ()) -> None:
        super().__init__(what, "")
        self.in_the_way = in_the_way  # Rooms other than those that it is in.
