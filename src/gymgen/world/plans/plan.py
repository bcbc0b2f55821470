"""What a designer wrote down, and the limits on it."""

from typing import NamedTuple

from gymgen.character.motion.tiers import Tier
from gymgen.core.errors import Problem
from gymgen.world.plans.cells import Footprint

MOST_ROOMS, MOST_LINKS, MOST_PIECES = 500, 1500, 2000
FARTHEST_MODULES = 250  # From the origin.
HIGHEST_STOREY = 50  # Above or below it.
MOST_SPACE = 10_000  # Square modules, over all storeys and all the plans of a build.


class PlanRoom(NamedTuple):
    id: str
    footprint: Footprint
    storey: int = 0
    height: int = 1
    roof: bool = True
    walls: bool = True
    spawn: bool = False
    goal: bool = False

    @property
    def top(self) -> int:
        """The first storey that is above it."""
        return self.storey + self.height

    @property
    def storeys(self) -> range:
        return range(self.storey, self.top)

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
