"""Takes the sizes of a physics shape, and gives its triangles, facing outward, in its own space.

trimesh makes the boxes, the round shapes and the hulls. A size that a shape leaves out has OMI's default for glTF.
"""

from collections.abc import Callable

import numpy as np
import trimesh
from numpy.typing import NDArray

from gymgen.core.json_text import JsonObject
from gymgen.world.geometry.mesh import Floats, facings
from gymgen.world.geometry.solids import QUAD, Point2

SIDES = 16  # Of a round shape, which is then at most 2% too thin. More add triangles to every copy of it.
# The width of a plane with no size. A wider one makes the audit slow, and a level may reach past a narrower one.
ENDLESS_PLANE_M = 200.0
FEWEST_HULL_POINTS = 4  # Qhull refuses fewer, though it accepts a point twice.
# The volume between a face and the middle of its hull that counts as none, as a share of the cube of the hull's size.
# With less, float error picks one side of a flat hull; with more, a thin hull gets faces that look inward.
FLAT_VOLUME = 1e-12


def hull_of(points: Floats) -> Floats:
    """Returns the triangles of the convex hull of (n, 3) points. A flat hull has both its sides."""
    if not len(points):
        raise ValueError("a convex shape has no points")
    if len(points) < FEWEST_HULL_POINTS:
        points = np.tile(points, (FEWEST_HULL_POINTS, 1))
    # trimesh's repair cannot tell which way the faces of a flat hull look, and then needs networkx.
    hull = trimesh.convex.convex_hull(points, qhull_options=None, repair=False)
    triangles = np.asarray(hull.triangles)
    from_middle = triangles[:, 0] - hull.vertices.mean(axis=0)
    outwardness = (facings(triangles) * from_middle).sum(axis=1)
    flat = FLAT_VOLUME * np.ptp(points, axis=0).max() ** 3
    return np.concatenate([triangles[outwardness >= -flat], triangles[outwardness <= flat, ::-1]])


def _box(sizes: JsonObject) -> Floats:
    size = np.array(sizes.get("size", (1, 1, 1)), np.float64)
    return np.asarray(trimesh.creation.box(extents=np.abs(size)).triangles)


def _revolved(outline: list[Point2]) -> Floats:
    """Returns the hull of (radius, height) pairs turned about the Y axis.

    trimesh's own cylinder and capsule have one radius, and glTF's may have two.
    """
    about_z = trimesh.creation.revolve(outline, sections=SIDES, process=False)
    return hull_of(np.asarray(about_z.vertices)[:, [0, 2, 1]])


def _half_circle(radius: float, *, middle_y: float) -> list[Point2]:
    """Returns the outline of a ball, as (radius, height) pairs from its bottom to its top."""
    angles = np.linspace(-np.pi / 2, np.pi / 2, SIDES // 2 + 1)
    return [(radius * np.cos(angle), middle_y + radius * np.sin(angle)) for angle in angles]


def _plane(sizes: JsonObject) -> Floats:
    """Returns a plane, which has no thickness. It faces up, and down too if it is double-sided."""
    x = sizes.get("sizeX", ENDLESS_PLANE_M) / 2
    z = sizes.get("sizeZ", ENDLESS_PLANE_M) / 2
    corners = np.array([(-x, 0, -z), (-x, 0, z), (x, 0, z), (x, 0, -z)], np.float64)
    front = corners[np.reshape(QUAD, (2, 3))]
    return np.concatenate([front, front[:, ::-1]]) if sizes.get("doubleSided") else front


def _end_radii(sizes: JsonObject) -> tuple[float, float]:
    """Returns the radius at the bottom of a cylinder or a capsule, and at its top."""
    radius: float = sizes.get("radius", 0.5)
    return sizes.get("radiusBottom", radius), sizes.get("radiusTop", radius)


def _cylinder(sizes: JsonObject) -> Floats:
    bottom_radius, top_radius = _end_radii(sizes)
    top_y = sizes.get("height", 2) / 2
    return _revolved([(bottom_radius, -top_y), (top_radius, top_y)])


def _capsule(sizes: JsonObject) -> Floats:
    bottom_radius, top_radius = _end_radii(sizes)
    # With one `radius`, the height includes the caps. With two, it is between their centres.
    between_centres = sizes.get("height", 2) - 2 * sizes["radius"] if "radius" in sizes else sizes.get("height", 1)
    lower_cap = _half_circle(bottom_radius, middle_y=-between_centres / 2)
    upper_cap = _half_circle(top_radius, middle_y=between_centres / 2)
    return _revolved([*lower_cap, *upper_cap])


def _sphere(sizes: JsonObject) -> Floats:
    return _revolved(_half_circle(sizes.get("radius", 0.5), middle_y=0))


def height_field(heights: Floats, is_hole: NDArray[np.bool_]) -> Floats:
    """Returns the ground whose samples are one unit apart, from x and z of 0. Both arrays are indexed by z and then x.

    `is_hole` has an entry for each square. A height that is not a number also takes out the triangles that have it.
    """
    z, x = np.indices(heights.shape)
    points = np.stack([x, heights, z], axis=-1)
    squares = np.stack([points[1:, :-1], points[1:, 1:], points[:-1, 1:], points[:-1, :-1]], axis=2)[~is_hole]
    triangles = squares[:, np.reshape(QUAD, (2, 3))].reshape(-1, 3, 3)
    return np.asarray(triangles[~np.isnan(triangles).any(axis=(1, 2))])


PRIMITIVES: dict[str, Callable[[JsonObject], Floats]] = {
    "box": _box,
    "plane": _plane,
    "sphere": _sphere,
    "cylinder": _cylinder,
    "capsule": _capsule,
}
