"""The only calls into Rapier: a static world, and a body swept through it."""

import math
from typing import NamedTuple

import numpy as np

from gymgen.character.profile.schema import Profile
from gymgen.core.platforms import needing
from gymgen.world.geometry.mesh import Floats
from gymgen.world.geometry.solids import Point

with needing(
    "the Rapier physics library",
    job="playing the gym",
    lacking="Intel Macs or Windows on ARM",
    otherwise="run it on another machine, or on Windows under an x64 Python. Building works here",
):
    import rapier3d as rapier

# Rapier's tolerances are fixed lengths that suit a human: it calls a body grounded 5 cm above a floor, and nudges it
# 0.1 mm off each surface. So each character is played in a copy of the world in which it is this tall.
HUMAN_HEIGHT = 1.8
# Lengths in that copy.
THINNEST_SKIN = 0.005  # Rapier sticks without a skin, so the shape shrinks to make room for one.
SUNK = 1e-4
STEP_SLACK = 1e-3
STEP_CLEARANCE = 0.01

DOWN = (0.0, -1.0, 0.0)
HAIR = 0.06  # Of the radius.
CEILING_NORMAL = -0.5
BLOCKED = 0.5  # The share of a tick's movement below which the body is against a wall.


class World:
    def __init__(self, triangles: Floats) -> None:
        """`triangles` is (n, 3, 3), counter-clockwise from outside."""
        self._triangles = triangles
        self._copies: dict[float, rapier.PhysicsWorld] = {}

    def queries(self, scale: float) -> rapier.QueryPipeline:
        if scale not in self._copies:
            copy = self._copies[scale] = rapier.PhysicsWorld()
            copy.set_num_threads(1)
            if len(self._triangles):
                points = np.ascontiguousarray(self._triangles.reshape(-1, 3) * scale, np.float32)
                indices = np.arange(len(points), dtype=np.uint32).reshape(-1, 3)
                flags = rapier.TriMeshFlags.FIX_INTERNAL_EDGES | rapier.TriMeshFlags.DELETE_DEGENERATE_TRIANGLES
                copy.add_collider(rapier.Collider.trimesh(points, indices, flags))
            copy.step()
            copy.update_query_pipeline()
        return self._copies[scale].query_pipeline


class Hit(NamedTuple):
    distance_m: float
    normal: Point

    @property
    def normal_y(self) -> float:
        return self.normal[1]


class Sweep(NamedTuple):
    feet: Point
    grounded: bool
    hit_ceiling: bool


class RapierBody:
    """The character's shape at one height, positioned by its feet. Only what goes into Rapier is scaled."""

    def __init__(self, world: World, profile: Profile, *, height_m: float) -> None:
        scale = self._scale = HUMAN_HEIGHT / profile.height
        self._profile = profile
        self._queries = world.queries(scale)
        self._tick_s = 1 / profile.tick_rate
        skin_m = max(profile.skin, min(THINNEST_SKIN / scale, HAIR * profile.radius))
        radius, half = (scale * (size_m - (skin_m - profile.skin)) for size_m in (profile.radius, height_m / 2))
        if profile.shape == "capsule":
            half = max(half, 1.001 * radius)
            self._shape = rapier.SharedShape.capsule_y(half - radius, radius)
        elif profile.shape == "cylinder":
            self._shape = rapier.SharedShape.cylinder(half, radius)
        else:
            self._shape = rapier.SharedShape.cuboid(radius, half, radius)
        self._lift = half + scale * skin_m

        def controller(*, steps: bool, snap_m: float) -> rapier.KinematicCharacterController:
            # A least tread below the radius would lose step height.
            step = rapier.CharacterAutostep(scale * profile.step_height, radius, False)
            return rapier.KinematicCharacterController(
                offset=scale * skin_m,
                autostep=step if steps and profile.step_height else None,
                max_slope_climb_angle=math.radians(profile.max_slope),
                min_slope_slide_angle=math.radians(profile.max_slope),
                snap_to_ground=scale * snap_m or None,
            )

        self._on_ground = controller(steps=True, snap_m=max(profile.step_height, profile.radius / 2))
        self._sliding = controller(steps=False, snap_m=0)
        self._in_air = controller(steps=profile.air_step, snap_m=0)

    def _scaled(self, point: Point) -> Point:
        scale = self._scale
        return point[0] * scale, point[1] * scale, point[2] * scale

    def _pose(self, feet: Point) -> rapier.Isometry3:
        x, y, z = self._scaled(feet)
        return rapier.Isometry3.from_translation(x, y + self._lift, z)

    def ray(self, origin: Point, direction: Point, reach_m: float) -> Hit | None:
        ray = rapier.Ray(self._scaled(origin), direction)
        found = self._queries.cast_ray_and_get_normal(ray, reach_m * self._scale, True)
        if not found:
            return None
        _, hit = found
        return Hit(hit.toi / self._scale, (hit.normal.x, hit.normal.y, hit.normal.z))

    def is_anything_near(self, point: Point, reach_m: float) -> bool:
        return self._queries.project_point(self._scaled(point), True, max_dist=reach_m * self._scale) is not None

    def is_over_steep_ground(self, feet: Point) -> bool:
        """Rapier calls any touch from below "grounded", so that alone would let repeated jumps climb a cliff."""
        profile = self._profile
        x, y, z = feet
        hit = self.ray((x, y + profile.radius, z), DOWN, profile.radius + profile.height / 2)
        return hit is not None and not self.is_walkable(hit)

    def is_walkable(self, hit: Hit) -> bool:
        return hit.normal_y >= math.cos(math.radians(self._profile.max_slope)) - 1e-3

    def walk(self, feet: Point, by: Point) -> Sweep:
        """With a thin skin Rapier lets a body sink into the floor, by drift or under a low lintel. That is undone."""
        sweep = self._stepped(feet, by)
        x, y, z = sweep.feet
        if y > feet[1] - SUNK / self._scale or self.fits(sweep.feet):
            return sweep
        raised = (x, feet[1] + THINNEST_SKIN / self._scale / 2, z)
        return Sweep(raised if self.fits(raised) else feet, grounded=True, hit_ceiling=False)

    def _stepped(self, feet: Point, by: Point) -> Sweep:
        """Rapier's own step sometimes sticks, at the body's skin or on a high riser. Then it is made by hand."""
        first = self.sweep(feet, by, on_ground=True)
        profile = self._profile
        x, y, z = feet
        length_m = math.hypot(by[0], by[2])
        if math.hypot(first.feet[0] - x, first.feet[2] - z) >= BLOCKED * length_m:
            return first
        heading_x = by[0] / length_m
        heading_z = by[2] / length_m
        hair_m = HAIR * profile.radius
        ahead_m = profile.radius + profile.skin + length_m + hair_m
        top_m = profile.step_height + profile.skin / 2 + STEP_SLACK / self._scale
        tread = self.ray((x + heading_x * ahead_m, y + top_m, z + heading_z * ahead_m), DOWN, top_m + hair_m)
        if (tread and not self.is_walkable(tread)) or self.is_over_steep_ground(feet):
            return first
        rise_m = max(0, top_m - tread.distance_m) if tread else 0
        if rise_m > hair_m and profile.shape == "capsule":  # Far enough for the round foot to rest on the edge.
            length_m = max(length_m, profile.radius / 2 + profile.skin)
        up = self._swept(self._sliding, feet, (0, rise_m + min(hair_m, STEP_CLEARANCE / self._scale), 0))
        over = self._swept(self._sliding, up.feet, (heading_x * length_m, 0, heading_z * length_m))
        if math.dist(over.feet, up.feet) < BLOCKED * length_m:
            return first
        return self._swept(self._sliding, over.feet, (0, -2 * hair_m, 0))._replace(grounded=True)

    def sweep(self, feet: Point, by: Point, *, on_ground: bool = False) -> Sweep:
        return self._swept(self._on_ground if on_ground else self._in_air, feet, by)

    def _swept(self, controller: rapier.KinematicCharacterController, feet: Point, by: Point) -> Sweep:
        hits: list[rapier.CharacterCollision] = []
        on_hit = hits.append if by[1] > 0 else None
        pose = self._pose(feet)
        shift = self._scaled(by)
        moved = controller.move_shape(self._tick_s, None, None, self._queries, self._shape, pose, shift, None, on_hit)
        step = moved.translation
        scale = self._scale
        hit_ceiling = any(hit.hit.normal1.y < CEILING_NORMAL for hit in hits) if hits else False
        end = (feet[0] + step.x / scale, feet[1] + step.y / scale, feet[2] + step.z / scale)
        return Sweep(end, moved.grounded, hit_ceiling)

    def fits(self, feet: Point) -> bool:
        touching: list[object] = []
        self._queries.intersect_shape(self._pose(feet), self._shape, touching.append)
        return not touching
