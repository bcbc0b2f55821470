"""glTF's physics shapes as triangles: OMI's, which Godot writes, and Khronos's, which Blender's add-on does."""

from typing import NamedTuple

import numpy as np
from scipy.spatial import ConvexHull, QhullError

from gymgen.core.errors import quoted, refusal
from gymgen.files.meshes.gltf_data import GltfData, Json
from gymgen.files.meshes.parts import NO_TRIANGLES
from gymgen.world.geometry.mesh import Floats, facings

EXTENSIONS = (
    "OMI_physics_body",
    "OMI_physics_shape",
    "OMI_collider",
    "KHR_physics_rigid_bodies",
    "KHR_implicit_shapes",
    "KHR_collision_shapes",
)
SIDES = 16  # Of a round shape, which is then at most 2% too thin.
ENDLESS_PLANE_M = 200.0


class Physics(NamedTuple):
    """What a node says of how it collides."""

    shape: Json | None = None  # As OMI writes one. It may also name a `node`, whose meshes it is made of.
    is_trigger: bool = False


def _listed(document: Json, index: int, *extensions: str, key: str = "shapes") -> Json:
    name = next((name for name in extensions if name in document["extensions"]), extensions[0])
    shape: Json = document["extensions"][name][key][index]
    return shape


def physics_of(document: Json, node: Json) -> Physics:
    stated = node.get("extensions", {})
    if khronos := stated.get("KHR_physics_rigid_bodies"):
        geometry = khronos.get("collider", {}).get("geometry", khronos.get("collider"))
        if geometry is None:
            return Physics(is_trigger="trigger" in khronos)
        if "shape" in geometry:
            return Physics(_listed(document, geometry["shape"], "KHR_implicit_shapes", "KHR_collision_shapes"))
        return Physics({"type": "convex" if geometry.get("convexHull") else "trimesh", **geometry})

    body = stated.get("OMI_physics_body", {})
    index = body.get("collider", stated.get("OMI_physics_shape", {})).get("shape", -1)
    if index >= 0:
        return Physics(_listed(document, index, "OMI_physics_shape"))
    if shape := stated.get("OMI_collider"):
        shape = _listed(document, shape["collider"], "OMI_collider", key="colliders") if "collider" in shape else shape
        return Physics(is_trigger=True) if shape.get("isTrigger") else Physics(shape)
    return Physics(is_trigger="trigger" in body or body.get("type") == "trigger")


def hull_of(points: Floats) -> Floats:
    try:
        hull = ConvexHull(points)
    except QhullError:  # It is flat, so its points are shaken apart.
        hull = ConvexHull(np.tile(points, (4, 1)), qhull_options="QJ")
    triangles = hull.points[hull.simplices]
    is_inward = (facings(triangles) * hull.equations[:, :3]).sum(axis=1) < 0
    return np.where(is_inward[:, None, None], triangles[:, ::-1], triangles)


def _turned(outline: list[tuple[float, float]]) -> Floats:
    """The hull of (radius, height) pairs turned about the Y axis."""
    angles = np.linspace(0, 2 * np.pi, SIDES, endpoint=False)
    return hull_of(np.array([(r * np.cos(a), y, r * np.sin(a)) for r, y in outline for a in angles]))


def _ball(radius: float, y: float) -> list[tuple[float, float]]:
    return [(radius * np.cos(a), y + radius * np.sin(a)) for a in np.linspace(-np.pi / 2, np.pi / 2, SIDES // 2 + 1)]


def _box(size: Floats) -> Floats:
    return hull_of(np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]) * size / 2)


def shape_triangles(data: GltfData, shape: Json) -> Floats:
    kind = shape["type"]
    sizes = shape.get(kind, shape)
    radius = sizes.get("radius", 0.5)
    bottom = sizes.get("radiusBottom", radius)
    top = sizes.get("radiusTop", radius)
    match kind:
        case "box":
            return _box(np.array(sizes.get("size", (1, 1, 1)), np.float64))
        case "plane":
            slab = _box(np.array([sizes.get("sizeX", ENDLESS_PLANE_M), 2, sizes.get("sizeZ", ENDLESS_PLANE_M)]))
            return slab - (0, 1, 0)
        case "sphere":
            return _turned(_ball(radius, 0))
        case "cylinder":
            half = sizes.get("height", 2) / 2
            return _turned([(bottom, -half), (top, half)])
        case "capsule":
            # With one `radius`, the height includes the caps. With two, it is between their centres.
            half = sizes.get("height", 2) / 2 - radius if "radius" in sizes else sizes.get("height", 1) / 2
            return _turned([*_ball(bottom, -half), *_ball(top, half)])
        case "convex" | "hull":
            return hull_of(data.points(sizes["mesh"]))
        case "trimesh" | "mesh":
            if sizes.get("convexHull"):
                return hull_of(data.points(sizes["mesh"]))
            return np.concatenate([NO_TRIANGLES, *data.surfaces(sizes["mesh"]).values()])
    raise refusal(data.path, f"it has a physics shape of type {quoted(kind)}, which is not read", "use a mesh for it")
