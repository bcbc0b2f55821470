"""Measuring a jump as it happens."""

import math
from dataclasses import dataclass

from gymgen.character.profile.schema import Profile
from gymgen.proof.playtest.state import State
from gymgen.world.geometry.solids import Point

MOST_TRAIL_POINTS = 2000
SETTLING_S = 0.25
ROLLING = 0.005  # Radii, by which one tick's drop is more than the last's.
STILL = 0.05  # Body heights a second.
LEVEL = 0.05  # Of the body's height: a landing that is this near the take-off's height is level with it.


@dataclass
class _Leap:
    points: list[Point]  # The feet, from the take-off on.
    flown_m: float = (
        0  # Above the take-off, by its own speed and a crouch's lift: less any step or mantle onto a ledge.
    )
    height_m: float = 0
    distance_m: float = 0  # While it was no lower than its take-off.
    landing: Point | None = None
    settling_s: float = SETTLING_S  # What is left of it.

    def extend(self, profile: Profile, before: State, after: State) -> None:
        tick_s = 1 / profile.tick_rate
        start = self.points[0]
        # The fastest that its own speed can have raised it on this tick. Any more was a step or a mantle.
        most_mps = max(before.vy, after.vy + (profile.gravity or 0) * tick_s) if max(before.vy, after.vy) > 0 else 0
        tucked_m = (profile.crouch_lift or 0) if after.lifted and not before.lifted else 0
        self.flown_m += min(after.feet[1] - before.feet[1], most_mps * tick_s + tucked_m)
        self.height_m = max(self.height_m, self.flown_m)
        if max(before.feet[1], after.feet[1]) > start[1]:
            self.distance_m = math.dist(start[::2], after.feet[::2])
        if len(self.points) < MOST_TRAIL_POINTS:
            self.points.append(after.feet)
        self.landing = after.feet if after.grounded else None

    def settle(self, profile: Profile, state: State) -> None:
        """A round foot touches down on an edge, or hovers, some ticks before it is at the floor's height."""
        self.settling_s -= 1 / profile.tick_rate
        if self.landing and state.grounded and self.settling_s > 0:
            self.landing = (self.landing[0], state.feet[1], self.landing[2])


@dataclass
class Readout:
    profile: Profile
    speed_mps: float = 0
    _shown: _Leap | None = None
    _current: _Leap | None = None
    _drop_m: float = 0  # On the last tick on the ground.
    _sunk_m: float = 0  # Below the floor that it is leaving.

    @property
    def trail(self) -> list[Point]:
        """The same list for as long as it is the same jump."""
        return self._shown.points if self._shown else []

    def watch(self, before: State, after: State) -> None:
        self.speed_mps = math.dist(before.feet[::2], after.feet[::2]) * self.profile.tick_rate
        if self._shown and self._shown.landing:
            self._shown.settle(self.profile, after)
        if before.grounded or not self._current:
            x, y, z = before.feet
            self._current = _Leap([(x, y + self._sunk_m, z)])
        if after.grounded:
            self._follow_the_floor(before, after)
        self._current.extend(self.profile, before, after)
        if after.launched:  # A step down or a fall is not a jump, and leaves the last one on show.
            self._shown = self._current

    def _follow_the_floor(self, before: State, after: State) -> None:
        """A round foot sinks ever faster as it rolls off an edge. On a slope, it sinks at a steady rate."""
        drop_m = before.feet[1] - after.feet[1] if before.grounded else 0
        is_rolling = drop_m > self._drop_m + ROLLING * self.profile.radius
        self._drop_m = drop_m
        self._sunk_m = min(self._sunk_m + drop_m, self.profile.radius) if is_rolling else 0

    def interrupt(self) -> None:
        self._current = None
        self.speed_mps = 0
        if self._shown:  # Where the body is put next is no part of its landing.
            self._shown.settling_s = 0

    def _landing(self, start: Point, end: Point) -> str:
        about = self.profile.notation.about
        if abs(rise_m := end[1] - start[1]) < LEVEL * self.profile.height:
            return "level"
        return (
            f"{about(rise_m)} up"
            if rise_m > 0
            else f"{about(-rise_m)} down, {about(math.dist(start[::2], end[::2]))} out"
        )

    def texts(self) -> dict[str, str]:
        about = self.profile.notation.about
        leap = self._shown
        return {
            "speed": about(self.speed_mps if self.speed_mps > STILL * self.profile.height else 0, "speed"),
            "height": about(leap.height_m) if leap else "-",
            "distance": about(leap.distance_m) if leap else "-",
            "landing": self._landing(leap.points[0], leap.landing) if leap and leap.landing else "-",
        }
