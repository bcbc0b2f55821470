"""A plan as the designer wrote it: its rooms, links and pieces, and the limits on its size."""

import json
import math
import re
from fractions import Fraction
from typing import Literal, NamedTuple

from gymgen.character.motion.tiers import Tier
from gymgen.core.errors import Problem
from gymgen.world.geometry.solids import Point
from gymgen.world.plans.cells import CELLS_PER_MODULE, Footprint
from gymgen.world.plans.heights import Heights, in_storeys, overlap

# The largest plan that is accepted. Lower limits refuse real levels. With higher ones a slip, such as sizes typed in
# metres, takes minutes and much memory where it should be refused.
MOST_ROOMS = 500
MOST_LINKS = 1500
MOST_PIECES = 2000
FARTHEST_MODULES = 250  # From the origin.
HIGHEST_STOREY = 50  # Above or below the origin.
MOST_SQUARE_MODULES = 10_000  # Over all storeys and all the plans of a build.


Side = Literal["wall", "railing", "low", "none"]  # What stands on one side of a room.
COMPASS = ("south", "east", "north", "west")  # The side that faces outward at each number of quarter turns.


def room_key(name: str) -> str:
    """Returns the header of a room's table as the plan's file spells it, such as `rooms.hall`."""
    needs_no_quotes = re.fullmatch(r"[A-Za-z0-9_-]+", name)
    return f"rooms.{name if needs_no_quotes else json.dumps(name, ensure_ascii=False)}"


class PlanRoom(NamedTuple):
    """One `[rooms.NAME]` table of a plan."""

    id: str  # In plain letters, for the names of nodes and files.
    name: str  # As the designer wrote it.
    footprint: Footprint  # In cells.
    storey: float | Fraction = 0  # The storey that its floor is on.
    floor: str = ""  # The height of its floor as a length, if that was written in place of its storey.
    height: float | Fraction = 1  # In storeys.
    roof: bool = True  # Whether it has a roof.
    walls: bool = True  # Whether it has walls.
    sides: tuple[tuple[int, Side], ...] = ()  # Those that are named, each after the quarter turns at which it faces.
    inside: str = ""  # The id of the taller room that it is a gallery in.
    spawn: bool = False  # Whether the player starts in it.
    spawn_name: str = ""  # In plain letters, if it is one of several starts.
    gives: str = ""  # The ability that is won in it.
    deadly: bool = False  # Whether its floor kills.
    goal: bool = False  # Whether the audit looks for a route to it.
    has_parapet: bool = False  # gymgen sets this where the tops of its walls would be a short cut.
    storey_height: int = 0  # The kit's. It is set when the plan is laid out, and every height below depends on it.

    @property
    def y(self) -> int:
        """The height of its floor."""
        return math.floor(self.storey * self.storey_height)

    @property
    def top(self) -> int:
        return math.floor((self.storey + self.height) * self.storey_height)

    @property
    def heights(self) -> Heights:
        return self.y, self.top

    @property
    def storeys(self) -> list[Heights]:
        return in_storeys(self.heights, self.storey_height)

    @property
    def floor_text(self) -> str:
        """Where its floor is, in words for a message."""
        return f"at {self.floor}" if self.floor else f"on storey {float(self.storey):g}"

    @property
    def square_modules(self) -> float:
        """The room's area, counted once for each storey of its height."""
        return self.footprint.width * self.footprint.length * float(self.height) / CELLS_PER_MODULE**2

    def is_gallery_of(self, other: "PlanRoom") -> bool:
        """Returns whether it is meant to be inside another room, and is wholly within that and above its floor."""
        is_within = other.footprint.holds(self.footprint) and other.y < self.y and self.top <= other.top
        return self.inside == other.id and is_within

    def overlaps(self, other: "PlanRoom") -> bool:
        if self.is_gallery_of(other) or other.is_gallery_of(self):
            return False
        return overlap(self.heights, other.heights) and self.footprint.shared_with(other.footprint).has_area


class PlanLink(NamedTuple):
    """One `[[links]]` table of a plan."""

    where: str  # Its place in the file, in words for a message. No two links have the same.
    start: PlanRoom  # The room in `from`.
    end: PlanRoom  # The room in `to`.
    by: str  # The name of its kind, in `LINK_KINDS`.
    tier: Tier | None = None  # How hard it should be, if the designer said.
    needs: str = ""  # The ability that it should be impossible without, which makes it a gate.
    otherwise: Tier | None = None  # The tier to build for a character that can have no such gate.
    at: tuple[float, float] | None = None  # Where the designer wants it: x and z, in modules from the plan's origin.
    width: float = 0  # In modules, if the designer said.
    via: tuple[tuple[float, float], ...] = ()  # The points that its path bends at, in modules from the plan's origin.
    # gymgen sets these two where the link would open a short cut.
    has_parapet: bool = False  # Whether its roof is blocked off.
    away_from: tuple[Point, ...] = ()  # Points of the level that it should be as far from as it can.

    @property
    def rooms(self) -> tuple[PlanRoom, PlanRoom]:
        return self.start, self.end

    @property
    def lower_first(self) -> tuple[PlanRoom, PlanRoom]:
        """The link's two rooms, with the lower one first."""
        return (self.start, self.end) if self.start.y <= self.end.y else (self.end, self.start)

    @property
    def rise(self) -> int:
        """How far apart its two floors are in height."""
        return abs(self.end.y - self.start.y)

    @property
    def is_stacked(self) -> bool:
        """Whether one of its rooms is over the other, and is not a gallery in it."""
        lower, upper = self.lower_first
        return lower.footprint.shared_with(upper.footprint).has_area and not upper.is_gallery_of(lower)

    @property
    def width_cells(self) -> int:
        return round(CELLS_PER_MODULE * self.width)

    @property
    def at_cells(self) -> tuple[float, float] | None:
        """Where the designer wants the link, as x and z in cells."""
        if self.at is None:
            return None
        x, z = self.at
        return CELLS_PER_MODULE * x, CELLS_PER_MODULE * z


class PlanPiece(NamedTuple):
    """One `[[pieces]]` table of a plan, which puts a piece of the kit in a room."""

    where: str  # Its place in the file, in words for a message.
    id: str  # That of the piece in the kit.
    room: PlanRoom
    at: tuple[float, float]  # Its pivot: x and z, in modules from the room's corner.
    turn: float = 0  # About the pivot, in degrees from 0 to 360.
    up: float = 0  # Storeys above the room's floor.
    size: tuple[tuple[str, object], ...] = ()  # Each size that differs from the kit's, as written, after its key.


class Plan(NamedTuple):
    """A whole plan. Of a file with mistakes, it holds what could be read, so that its other faults are found too."""

    id: str  # That of the level, in plain letters.
    where: str  # Its file, in words for a message.
    rooms: tuple[PlanRoom, ...]
    links: tuple[PlanLink, ...] = ()
    pieces: tuple[PlanPiece, ...] = ()
    problems: tuple[Problem, ...] = ()  # The mistakes that were found in reading the file.

    def where_is(self, room: PlanRoom) -> str:
        """Returns a room's place in the file, in words for a message."""
        return f"{self.where}, {room_key(room.name)}"

    def with_rooms(self, *changed: PlanRoom) -> "Plan":
        """Returns the plan with each of these rooms in place of the one that has its id."""
        by_id = {room.id: room for room in changed}

        def current(room: PlanRoom) -> PlanRoom:
            return by_id.get(room.id, room)

        return self._replace(
            rooms=tuple(map(current, self.rooms)),
            links=tuple(link._replace(start=current(link.start), end=current(link.end)) for link in self.links),
            pieces=tuple(piece._replace(room=current(piece.room)) for piece in self.pieces),
        )

    def with_link(self, changed: PlanLink) -> "Plan":
        """Returns the plan with this link in place of the one that is at its place in the file."""
        return self._replace(links=tuple(changed if link.where == changed.where else link for link in self.links))

    def without(self, where: str) -> "Plan":
        """Returns the plan without the link or the piece that is at this place in the file."""
        return self._replace(
            links=tuple(link for link in self.links if link.where != where),
            pieces=tuple(piece for piece in self.pieces if piece.where != where),
        )
