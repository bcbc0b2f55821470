"""Takes a move or a spot that is to be shown, and gives where to stand the player so that they see it.

The audit's points are on its own grid, and may be hard against a wall. So places round about are tried in the real
physics, and the best is the one with the body free, the thing in sight, and the camera clear.
"""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gymgen.play.camera import boom_share
from gymgen.proof.playtest.character import Character
from gymgen.proof.playtest.state import State
from gymgen.world.geometry.mesh import Floats, is_inside
from gymgen.world.geometry.solids import Point

SAME_FLOOR = 0.1  # Of the body's height.
# The places that are tried: these distances from the move's start, in radii, in these directions from straight back.
# With fewer, a cramped finding has no free place. With more, going to one is slow.
DISTANCES_RADII = (0, 1, 2, 4, 6, 9, 14)
TURNS_DEG = (0, 30, -30, 60, -60, 90, -90, 135, -135, 180)
# The best place is a little back and to one side, so that the body does not hide the move, and farther for a climb.
BEST_RADII = 4
BEST_TURN_DEG = 30
# What makes a place worse, where each radius from the best distance costs 1.
HIDDEN_COST = 20  # The thing cannot be seen from it.
NO_CAMERA_COST = 8  # The third-person camera has no room at all.
SIDEWAYS_COST = 6  # It is a quarter turn from the best direction.
LEAST_PITCH = -0.7  # Radians. Looking further down or up, one loses the body and the horizon.
USUAL_PITCH = -0.25
MOST_PITCH = 0.2


class Standpoint(NamedTuple):
    state: State
    yaw: float
    pitch: float


def freely_standing(character: Character, triangles: Floats, feet: Point, *, within_m: float) -> State | None:
    """Returns the body standing at a point, or None if it would not fit or has no floor within that height of it."""
    height_m = character.profile.height
    state = character.spawned(feet)
    x, y, z = state.feet
    is_on_the_floor = state.grounded and abs(y - feet[1]) < within_m
    if not is_on_the_floor or not character.bodies.standing.fits((x, y + SAME_FLOOR * height_m / 2, z)):
        return None
    # The physics takes a mesh as hollow, so a body would fit inside one.
    return None if is_inside(triangles, np.array([x, y + height_m / 4, z])) else state


def _is_in_sight(character: Character, feet: Point, target: Point) -> bool:
    up = np.array([0, character.profile.height / 2, 0])
    distance_m = math.dist(feet, target)
    x, y, z = np.subtract(target, feet) / (distance_m or 1)
    eye_x, eye_y, eye_z = feet + up
    return not distance_m or not character.bodies.standing.ray((eye_x, eye_y, eye_z), (x, y, z), distance_m)


def _looking(feet: Point, target: Point, *, otherwise_yaw: float, boom_m: float) -> tuple[float, float]:
    """Returns the yaw and the pitch at which a camera that is some way behind the feet has a target in view."""
    dx, dy, dz = (far - near for near, far in zip(feet, target, strict=True))
    yaw = math.atan2(dx, dz) if dx or dz else otherwise_yaw
    pitch = USUAL_PITCH + math.atan2(dy, math.hypot(dx, dz) + boom_m) / 2
    return yaw, min(MOST_PITCH, max(LEAST_PITCH, pitch))


def _candidates(character: Character, start: Point, end: Point) -> Iterator[tuple[float, Standpoint]]:
    """Yields each place to try, after its cost. Whether the body fits there is not yet known."""
    profile = character.profile
    x, y, z = start
    is_a_move = start != end
    heading = math.atan2(end[0] - x, end[2] - z)
    best_radii = max(BEST_RADII, (end[1] - y) / profile.radius)
    for radii, turn_deg in itertools.product(DISTANCES_RADII, TURNS_DEG):
        toward = heading + math.radians(turn_deg)
        back_m = radii * profile.radius
        feet = (x - back_m * math.sin(toward), y, z - back_m * math.cos(toward))
        yaw, pitch = _looking(feet, end, otherwise_yaw=toward, boom_m=2 * profile.height)
        look = (math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch))
        cost = abs(radii - best_radii) + NO_CAMERA_COST * (1 - boom_share(character, feet, look))
        cost += HIDDEN_COST * (not _is_in_sight(character, feet, start))
        cost += SIDEWAYS_COST * is_a_move * abs(abs(turn_deg) - BEST_TURN_DEG) / 90
        yield cost, Standpoint(State(feet), yaw, pitch)


def standpoint(character: Character, triangles: Floats, *, start: Point, end: Point) -> Standpoint | None:
    """Returns the best free place from which to see a move, if there is any. A move whose ends are one is a spot."""
    for _, candidate in sorted(_candidates(character, start, end), key=lambda pair: pair[0]):
        within_m = character.profile.height / 2
        if state := freely_standing(character, triangles, candidate.state.feet, within_m=within_m):
            return candidate._replace(state=state)
    return None
