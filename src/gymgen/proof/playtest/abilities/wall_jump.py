"""A launch from a wall."""

import math

from gymgen.character.profile.schema import Profile
from gymgen.proof.playtest.behaviour import Behaviour, Bodies
from gymgen.proof.playtest.state import Input, State
from gymgen.world.geometry.solids import Point

TOUCH = 0.15  # Radii beyond the skin at which a wall counts as touched.
LEANING = 0.3  # The most that a wall's normal may point up or down.
SAME_WALL = 0.5  # How near two normals are, when they are one wall's.
_HEADINGS = [(math.sin(math.tau * i / 8), 0.0, math.cos(math.tau * i / 8)) for i in range(8)]


def wall_to_kick(profile: Profile, bodies: Bodies, state: State) -> Point | None:
    """The normal of a wall that a press would kick off from."""
    kick = profile.wall_jump
    if not kick or state.grounded or state.kicks_used >= (kick.count or math.inf):
        return None
    x, y, z = state.feet
    origin = (x, y + min(profile.radius, profile.height / 2), z)
    reach_m = (1 + TOUCH) * profile.radius + profile.skin
    if not bodies.standing.is_anything_near(origin, reach_m):  # One query, in place of a ray for each heading.
        return None
    for hit in filter(None, (bodies.standing.ray(origin, heading, reach_m) for heading in _HEADINGS)):
        is_again = state.kicked_normal and math.dist(hit.normal, state.kicked_normal) < SAME_WALL
        if abs(hit.normal_y) < LEANING and (kick.same_wall or not is_again):
            return hit.normal
    return None


class Kicking(Behaviour):
    @staticmethod
    def is_in(profile: Profile) -> bool:
        return bool(profile.wall_jump)

    def launches(self, state: State, wish: Input) -> bool:
        kick = self.profile.wall_jump
        normal = wall_to_kick(self.profile, self.bodies, state) if state.press_age is not None else None
        if not (kick and normal):
            return False
        x, _, z = normal
        state.vx = x * kick.out
        state.vy = kick.up
        state.vz = z * kick.out
        state.kicks_used += 1
        state.kicked_normal = normal
        state.cuttable = False
        state.move_mps = 0
        return True

    def on_the_ground(self, state: State) -> None:
        state.kicks_used = 0
        state.kicked_normal = None
