"""Takes a glTF node, and gives what its physics extensions say of it: its shape, and whether that is a trigger.

There are two families: OMI's, which Godot writes, and Khronos's, which Blender's add-on does. Each has an older form
too. pygltflib has no records for extensions, so these are plain JSON.
"""

from collections.abc import Sequence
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
_KHRONOS_ROUND_SIZES = {"height": 0.5, "radiusBottom": 0.25, "radiusTop": 0.25}  # Its defaults. OMI's are larger.


class NodePhysics(NamedTuple):
    shape: JsonObject | None = None  # As OMI writes one. It may instead name a `node`, whose meshes it is made of.
    is_trigger: bool = False  # It only reports what enters it.
    follows_its_body: bool = False  # In the older forms, a shape is a trigger if it is under a body that is one.
    members: Sequence[int] = ()  # The nodes whose shapes are parts of this trigger.


def _with_khronos_defaults(shape: JsonObject) -> JsonObject:
    kind = shape["type"]
    sizes = shape.get(kind, {})
    if kind not in ("capsule", "cylinder") or "radius" in sizes:
        return shape
    return {**shape, kind: _KHRONOS_ROUND_SIZES | sizes}


def _khronos_shape(document: gltf.GLTF2, holder: JsonObject) -> JsonObject | None:
    """Returns the shape of a collider or a trigger. A trigger that only lists other nodes has none."""
    geometry = holder.get("geometry", holder)  # The older form has no `geometry` in between.
    if "shape" in geometry:
        listed = document.extensions.get("KHR_implicit_shapes") or document.extensions["KHR_collision_shapes"]
        return _with_khronos_defaults(listed["shapes"][geometry["shape"]])
    if "mesh" in geometry or "node" in geometry:
        return {"type": "convex" if geometry.get("convexHull") else "trimesh", **geometry}
    return None


def _khronos_physics(document: gltf.GLTF2, body: JsonObject) -> NodePhysics:
    if "collider" in body:
        return NodePhysics(_khronos_shape(document, body["collider"]))
    if "trigger" in body:
        trigger = body["trigger"]
        return NodePhysics(_khronos_shape(document, trigger), is_trigger=True, members=trigger.get("nodes", ()))
    return NodePhysics()


def _omi_shape(document: gltf.GLTF2, holder: JsonObject) -> JsonObject | None:
    index = holder.get("shape", _NO_SHAPE)
    return document.extensions["OMI_physics_shape"]["shapes"][index] if index > _NO_SHAPE else None


def _oldest_omi_physics(document: gltf.GLTF2, collider: JsonObject) -> NodePhysics:
    """An `OMI_collider` is a shape, or else the index of one in the document's list."""
    if "collider" in collider:
        collider = document.extensions["OMI_collider"]["colliders"][collider["collider"]]
    return NodePhysics(collider, is_trigger=bool(collider.get("isTrigger")), follows_its_body=True)


def physics_of(document: gltf.GLTF2, node: gltf.Node) -> NodePhysics:
    if khronos_body := node.extensions.get("KHR_physics_rigid_bodies"):
        return _khronos_physics(document, khronos_body)

    body = node.extensions.get("OMI_physics_body", {})
    if shape := _omi_shape(document, body.get("collider", {})):
        return NodePhysics(shape)
    if "trigger" in body:
        trigger = body["trigger"]
        return NodePhysics(_omi_shape(document, trigger), is_trigger=True, members=trigger.get("nodes", ()))
    if oldest_collider := node.extensions.get("OMI_collider"):
        return _oldest_omi_physics(document, oldest_collider)
    older_shape = _omi_shape(document, node.extensions.get("OMI_physics_shape", {}))
    return NodePhysics(older_shape, is_trigger=body.get("type") == "trigger", follows_its_body=True)
