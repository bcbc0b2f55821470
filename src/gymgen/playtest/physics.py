"""The only calls into Rapier: a static world, and a body swept through it."""

import math
import platform
from typing import NamedTuple

import numpy as np

from gymgen.core.errors import refusal
from gymgen.geometry.mesh import Floats
from gymgen.geometry.solids import Point
from gymgen.profile.schema import Profile

try:
    import rapier3d as rapier
except ImportError as error:
    raise refusal(
        "this command",
        f"it needs the Rapier physics library, which cannot be loaded on {platform.system()} {platform.machine()} "
        f"({error}). Rapier has no Python build for Intel Macs or Windows on ARM",
        "run it on another machine, or on Windows under an x64 Python. Every other command works here",
    ) from None

THINNEST_SKIN_M = 0.005  # Rapier sticks without a skin, so the shape shrinks to make room for one.
DOWN = (0.0, -1.0, 0.0)
HAIR = 0.06  # Of the radius.
CEILING_NORMAL = -0.5
BLOCKED = 0.5  # The share of a tick's movement below which the body is against a wall.


class World:
    def __init__(self, triangles: Floats) -> None:
        """`triangles` is (n, 3, 3), counter-clockwise from outside."""
        self._world = rapier.PhysicsWorld()
        self._world.set_num_threads(1)
        if len(triangles):
            points = np.ascontiguousarray(triangles.reshape(-1, 3), np.float32)
            indices = np.arange(len(points), dtype=np.uint32).reshape(-1, 3)
            flags = rapier.TriMeshFlags.FIX_INTERNAL_EDGES | rapier.TriMeshFlags.DELETE_DEGENERATE_TRIANGLES
            self._world.add_collider(rapier.Collider.trimesh(points, indices, flags))
        self._world.step()
        self._world.update_query_pipeline()
        self.queries = self._world.query_pipeline

    def ray(self, origin: Point, direction: Point, reach_m: float) -> tuple[float, float] | None:
        """The distance to the first surface, and the upward part of its normal."""
        hit = self.queries.cast_ray_and_get_normal(rapier.Ray(origin, direction), reach_m, True)
        return (hit[1].toi, hit[1].normal.y) if hit else None


class Sweep(NamedTuple):
    feet: Point
    grounded: bool
    hit_ceiling: bool


class Body:
    """The character's shape at one height, positioned by its feet."""

    def __init__(self, world: World, profile: Profile, *, height_m: float) -> None:
        self._world, self._profile = world, profile
        self._queries, self._tick_s = world.queries, 1 / profile.tick_rate
        skin_m = max(profile.skin, min(THINNEST_SKIN_M, HAIR * profile.radius))
        radius_m, half_m = (size_m - (skin_m - profile.skin) for size_m in (profile.radius, height_m / 2))
        self._lift_m = half_m + skin_m
        if profile.shape == "capsule":
            self._shape = rapier.SharedShape.capsule_y(max(half_m - radius_m, 0.001 * radius_m), radius_m)
            self._lift_m = max(half_m, 1.001 * radius_m) + skin_m
        elif profile.shape == "cylinder":
            self._shape = rapier.SharedShape.cylinder(half_m, radius_m)
        else:
            self._shape = rapier.SharedShape.cuboid(radius_m, half_m, radius_m)

        def controller(*, steps: bool, snap_m: float) -> rapier.KinematicCharacterController:
            # A least tread below the radius would lose step height.
            step = rapier.CharacterAutostep(profile.step_height, radius_m, False)
            return rapier.KinematicCharacterController(
                offset=skin_m,
                autostep=step if steps and profile.step_height else None,
                max_slope_climb_angle=math.radians(profile.max_slope),
                min_slope_slide_angle=math.radians(profile.max_slope),
                snap_to_ground=snap_m or None,
            )

        self._on_ground = controller(steps=True, snap_m=max(profile.step_height, profile.radius / 2))
        self._sliding = controller(steps=False, snap_m=0)
        self._in_air = controller(steps=profile.air_step, snap_m=0)

    def _pose(self, feet: Point) -> rapier.Isometry3:
        return rapier.Isometry3.from_translation(feet[0], feet[1] + self._lift_m, feet[2])

    def is_over_steep_ground(self, feet: Point) -> bool:
        """Rapier calls any touch from below "grounded", so that alone would let repeated jumps climb a cliff."""
        profile = self._profile
        hit = self._world.ray((feet[0], feet[1] + profile.radius, feet[2]), DOWN, profile.radius + profile.height / 2)
        return hit is not None and not self.is_walkable(hit[1])

    def is_walkable(self, normal_y: float) -> bool:
        return normal_y >= math.cos(math.radians(self._profile.max_slope)) - 1e-3

    def walk(self, feet: Point, by: Point) -> Sweep:
        """With a thin skin Rapier lets a body sink into the floor, by drift or under a low lintel. That is undone."""
        sweep = self._stepped(feet, by)
        if sweep.feet[1] > feet[1] - 1e-4 or self.fits(sweep.feet):
            return sweep
        raised = (sweep.feet[0], feet[1] + THINNEST_SKIN_M / 2, sweep.feet[2])
        return Sweep(raised if self.fits(raised) else feet, grounded=True, hit_ceiling=False)

    def _stepped(self, feet: Point, by: Point) -> Sweep:
        """Rapier's own step sometimes sticks, at the body's skin or on a high riser. Then it is made by hand."""
        first = self.sweep(feet, by, on_ground=True)
        profile, (x, y, z), length_m = self._profile, feet, math.hypot(by[0], by[2])
        if math.hypot(first.feet[0] - x, first.feet[2] - z) >= BLOCKED * length_m:
            return first
        ux, uz, hair_m = by[0] / length_m, by[2] / length_m, HAIR * profile.radius
        ahead_m, top_m = (
            profile.radius + profile.skin + length_m + hair_m,
            profile.step_height + profile.skin / 2 + 1e-3,
        )
        tread = self._world.ray((x + ux * ahead_m, y + top_m, z + uz * ahead_m), DOWN, top_m + hair_m)
        rise_m = top_m - tread[0] if tread else 0
        if (tread and not self.is_walkable(tread[1])) or self.is_over_steep_ground(feet):
            return first
        if rise_m > hair_m and profile.shape == "capsule":  # Far enough for the round foot to rest on the edge.
            length_m = max(length_m, profile.radius / 2 + profile.skin)
        up = self._swept(self._sliding, feet, (0, max(0, rise_m) + min(hair_m, 0.01), 0))
        over = self._swept(self._sliding, up.feet, (ux * length_m, 0, uz * length_m))
        if math.dist(over.feet, up.feet) < BLOCKED * length_m:
            return first
        return self._swept(self._sliding, over.feet, (0, -2 * hair_m, 0))._replace(grounded=True)

    def sweep(self, feet: Point, by: Point, *, on_ground: bool = False) -> Sweep:
        return self._swept(self._on_ground if on_ground else self._in_air, feet, by)

    def _swept(self, controller: rapier.KinematicCharacterController, feet: Point, by: Point) -> Sweep:
        hits: list[rapier.CharacterCollision] = []
        moved = controller.move_shape(
            self._tick_s,
            None,
            None,
            self._queries,
            self._shape,
            self._pose(feet),
            by,
            None,
            hits.append if by[1] > 0 else None,
        )
        step = moved.translation
        hit_ceiling = any(hit.hit.normal1.y < CEILING_NORMAL for hit in hits) if hits else False
        return Sweep((feet[0] + step.x, feet[1] + step.y, feet[2] + step.z), moved.grounded, hit_ceiling)

    def fits(self, feet: Point) -> bool:
        touching: list[object] = []
        self._queries.intersect_shape(self._pose(feet), self._shape, touching.append)
        return not touching
