"""A level's rules as they are played: what kills the character, what carries it, and which abilities it has won."""

import math
from collections.abc import Sequence

import numpy as np

from gymgen.character.profile.abilities import without
from gymgen.character.profile.schema import Profile
from gymgen.proof.playtest.behaviour import Bodies
from gymgen.proof.playtest.physics import World
from gymgen.proof.playtest.state import State
from gymgen.world.geometry.mesh import Floats, is_inside
from gymgen.world.geometry.solids import Point
from gymgen.world.landmarks import Connector, Hazard, Landmark, Pickup

# How far beyond its skin the body's touch is felt, as a share of its height. With less, it hovers over a
# deadly floor unharmed. With more, it dies over one that is sunk a little under the ground.
TOUCH_DEPTH = 0.01
ENTRANCE_RADII = 1.5  # How near the end of a connector takes the player. With more, one who walks past is taken.
MOST_STEPS = 120  # That are remembered. A creep to an edge would otherwise keep thousands.


class _Surface:
    """Some triangles that the body may touch: a solid, or the skin of a volume."""

    def __init__(self, triangles_m: Floats, profile: Profile) -> None:
        self._profile = profile
        self._bodies = Bodies(World(triangles_m), profile)
        self._low = triangles_m.min(axis=(0, 1)) - profile.height - profile.radius
        self._high = triangles_m.max(axis=(0, 1)) + profile.height + profile.radius

    def is_touched(self, before: State, after: State) -> bool:
        """Returns whether the body touches it during a tick, in which it may go farther than its own width."""
        strides = math.ceil(math.dist(before.feet, after.feet) / self._profile.radius)
        path = np.linspace(after.feet, before.feet, max(strides, 1), endpoint=False)
        path = path[((self._low <= path) & (path <= self._high)).all(axis=1)]
        body = self._bodies.of(after)
        # The controller keeps its skin between the body and a solid, so the body is tried a little out on each side.
        out_m = self._profile.skin + TOUCH_DEPTH * self._profile.height
        nudged = (path[:, None] + out_m * np.vstack([np.eye(3), -np.eye(3)])).reshape(-1, 3)
        return not all(body.fits((x, y, z)) for x, y, z in nudged.tolist())


class Referee:
    """Follows one character through a level."""

    def __init__(
        self, profile: Profile, deadly: Sequence[Hazard], pickups: Sequence[Pickup], connectors: Sequence[Connector]
    ) -> None:
        self._whole_profile = profile
        self._hazards = [(hazard.name, _Surface(hazard.triangles_m, profile)) for hazard in deadly]
        self._pickups = [(pickup, self._surface_of(pickup.place)) for pickup in pickups]
        self._trips = [trip for connector in connectors for trip in connector.trips]
        self._last_steps: list[Point] = []  # Where the feet were on the ground, within a radius of the last place.
        self._highest_y = -math.inf  # Of the feet, since they left it.
        self.won: set[str] = set()

    def _surface_of(self, place: Landmark) -> _Surface | None:
        return None if place.triangles_m is None else _Surface(place.triangles_m, self._whole_profile)

    @property
    def lacking(self) -> list[str]:
        """The abilities that are still to be won."""
        return list(dict.fromkeys(pickup.ability for pickup, _ in self._pickups if pickup.ability not in self.won))

    @property
    def profile(self) -> Profile:
        """The character as it is now."""
        return without(self._whole_profile, self.lacking)

    def _touches_point(self, state: State, point_m: Floats) -> bool:
        profile = self._whole_profile
        dx, dy, dz = (point_m - state.feet).tolist()
        return bool(np.hypot(dx, dz) <= 2 * profile.radius and -profile.radius <= dy <= profile.height)

    def _is_within(self, state: State, place: Landmark) -> bool:
        """Returns whether the body is inside a volume, whose skin it need never touch if it began there."""
        waist = np.array(state.feet) + np.array([0, self._whole_profile.height / 2, 0])
        is_in_box = ((place.box_m[0] <= waist) & (waist <= place.box_m[1])).all()
        return bool(is_in_box and place.triangles_m is not None and is_inside(place.triangles_m, waist))

    def win(self, before: State, after: State) -> list[str]:
        """Takes each pickup that the body touches, and returns the abilities that are new."""
        new = []
        for pickup, surface in self._pickups:
            if pickup.ability in self.won:
                continue
            is_touched = surface.is_touched(before, after) if surface else self._touches_point(after, pickup.place.at_m)
            if is_touched or self._is_within(after, pickup.place):
                self.won.add(pickup.ability)
                new.append(pickup.ability)
        return new

    def _is_at(self, state: State, point_m: Point) -> bool:
        profile = self._whole_profile
        is_level = abs(state.feet[1] - point_m[1]) <= profile.height / 2
        return is_level and math.dist(state.feet[::2], point_m[::2]) <= ENTRANCE_RADII * profile.radius

    def carried_to(self, before: State, after: State) -> Point | None:
        """Returns the way out of a connector whose entrance the body has just come to. It must leave to go back."""
        entered = (trip for trip in self._trips if self._is_at(after, trip[0]) and not self._is_at(before, trip[0]))
        return next((way_out for _, way_out in entered), None)

    def forget_the_fall(self) -> None:
        self._last_steps = []
        self._highest_y = -math.inf

    def _fall_that_ends_m(self, before: State, after: State) -> float:
        """Follows a flight, and on the tick that it lands lower than it began, returns the drop from its top."""
        if before.grounded:
            # A capsule sinks as it rolls off an edge, and that is part of the fall.
            radius_m = self._whole_profile.radius
            near = [step for step in self._last_steps if 0 < math.dist(step[::2], before.feet[::2]) <= radius_m]
            self._last_steps = [*near[-MOST_STEPS:], before.feet]
            self._highest_y = -math.inf
        self._highest_y = max(self._highest_y, before.feet[1])
        if before.grounded or not after.grounded:
            return 0
        take_off_y = max((y for _, y, _ in self._last_steps), default=self._highest_y)
        fallen_m = max(self._highest_y, take_off_y) - after.feet[1]
        self.forget_the_fall()
        return fallen_m if after.feet[1] < take_off_y - self._whole_profile.radius else 0

    def cause_of_death(self, before: State, after: State) -> str:
        """Returns a sentence on what killed the character during a tick, or ""."""
        fallen_m = self._fall_that_ends_m(before, after)
        profile = self._whole_profile
        if profile.fall_limit and fallen_m > profile.fall_limit:
            about = profile.notation.about
            return f"That fall was {about(fallen_m)}, and {about(profile.fall_limit)} is the most that is survived."
        return next((f"{name} is deadly." for name, surface in self._hazards if surface.is_touched(before, after)), "")
