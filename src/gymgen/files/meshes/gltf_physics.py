"""Takes a glTF node, and gives what its physics extensions say of it: its collision shape, or that it is a trigger.

There are two families: OMI's, which Godot writes, and Khronos's, which Blender's add-on does. Each has an older form
too. pygltflib has no records for extensions, so these are plain JSON.
"""

from typing import NamedTuple

import pygltflib as gltf

from gymgen.core.json_text import JsonObject

PHYSICS_EXTENSIONS = (
    "OMI_physics_body",
    "OMI_physics_shape",
    "OMI_collider",
    "KHR_physics_rigid_bodies",
    "KHR_implicit_shapes",
    "KHR_collision_shapes",
)
_NO_SHAPE = -1  # OMI's own default for the index of a shape.


class NodePhysics(NamedTuple):
    shape: JsonObject | None = None  # As OMI writes one. It may instead name a `node`, whose meshes it is made of.
    is_trigger: bool = False  # It only reports what enters it.


def _khronos_physics(document: gltf.GLTF2, body: JsonObject) -> NodePhysics:
    if "collider" not in body:
        return NodePhysics(is_trigger="trigger" in body)
    geometry = body["collider"].get("geometry", body["collider"])  # The older form has no `geometry` in between.
    if "shape" in geometry:
        listed = document.extensions.get("KHR_implicit_shapes") or document.extensions["KHR_collision_shapes"]
        return NodePhysics(listed["shapes"][geometry["shape"]])
    return NodePhysics({"type": "convex" if geometry.get("convexHull") else "trimesh", **geometry})


def _older_omi_physics(document: gltf.GLTF2, collider: JsonObject) -> NodePhysics:
    """An `OMI_collider` is a shape, or else the index of one in the document's list."""
    if "collider" in collider:
        collider = document.extensions["OMI_collider"]["colliders"][collider["collider"]]
    return NodePhysics(is_trigger=True) if collider.get("isTrigger") else NodePhysics(collider)


def physics_of(document: gltf.GLTF2, node: gltf.Node) -> NodePhysics:
    if khronos_body := node.extensions.get("KHR_physics_rigid_bodies"):
        return _khronos_physics(document, khronos_body)

    body = node.extensions.get("OMI_physics_body", {})
    collider = body.get("collider", node.extensions.get("OMI_physics_shape", {}))
    shape_index = collider.get("shape", _NO_SHAPE)
    if shape_index > _NO_SHAPE:
        return NodePhysics(document.extensions["OMI_physics_shape"]["shapes"][shape_index])
    if older_collider := node.extensions.get("OMI_collider"):
        return _older_omi_physics(document, older_collider)
    return NodePhysics(is_trigger="trigger" in body or body.get("type") == "trigger")
