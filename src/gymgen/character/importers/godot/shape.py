"""Measures a Godot character's body from its collision shape.

It takes a scene's nodes and the body among them, and gives `height`, `radius` and `shape`. The size is that of the
first enabled capsule, cylinder or box directly under the body, as a start-up script leaves it, times the scale of
every node above it.
"""

import math
from typing import NamedTuple

from gymgen.character.importers.godot.scenes import Nodes, SceneNode, Scenes, ancestors
from gymgen.character.importers.godot.text_format import Section
from gymgen.character.importers.scripted import ScriptedMovement
from gymgen.character.importers.values import FoundValue, Values, mark_guesses
from gymgen.character.importers.words import mentions

# The sizes that Godot gives a shape, and then leaves out of the file.
DEFAULT_HEIGHT_M = 2
DEFAULT_RADIUS_M = 0.5
DEFAULT_BOX_SIDE_M = 1
# The tangent of the most that an upright shape leans. Lower doubts a slight tilt; higher trusts a shape on its side.
MOST_LEAN = 0.1
# A scale is rounded to this many decimals. With more, a turned node seems scaled; with fewer, a true scale is lost.
SCALE_DECIMALS = 4

_SHAPE_WORDS = {"CapsuleShape3D": "capsule", "CylinderShape3D": "cylinder", "BoxShape3D": "box"}


class _Collider(NamedTuple):
    """One collision shape of a body."""

    node: SceneNode  # Its `CollisionShape3D`, which places it.
    shape: Section  # Its resource, which has its type and its size.


def _axes(node: SceneNode) -> list[list[float]] | None:
    """Returns a node's x, y and z axes as vectors in its parent's space, or None if it has no transform."""
    numbers = node.properties["transform"].numbers() if "transform" in node.properties else []
    if len(numbers) != 12:  # A 3 x 3 matrix, row by row, and then a position.
        return None
    return [numbers[column:9:3] for column in range(3)]


def _world_scale(nodes: Nodes, node: SceneNode) -> tuple[float, float]:
    """Returns how much a node is scaled in the world: across, and then upward."""
    across = 1.0
    upward = 1.0
    for axes in filter(None, map(_axes, [*ancestors(nodes, node.path), node])):
        x, y, z = (math.hypot(*axis) for axis in axes)
        across *= max(x, z)
        upward *= y
    return round(across, SCALE_DECIMALS), round(upward, SCALE_DECIMALS)


def _leans(node: SceneNode) -> bool:
    """Returns whether a node's own y axis is turned away from its parent's by more than MOST_LEAN."""
    axes = _axes(node)
    if axes is None:
        return False
    x, y, z = axes[1]
    return math.hypot(x, z) > MOST_LEAN * abs(y)


def _standing_colliders(scenes: Scenes, nodes: Nodes, body: SceneNode) -> list[_Collider]:
    """Returns the body's enabled shapes. Those named for a crouch, a foot or a head count only if there is no other."""
    colliders = []
    for node in nodes.values():
        is_on_the_body = node.path[:-1] == body.path and node.type == "CollisionShape3D"
        is_disabled = "disabled" in node.properties and node.properties["disabled"].text == "true"
        if is_on_the_body and not is_disabled and "shape" in node.properties:
            shape = scenes.resource(node.properties["shape"])
            if shape and shape.attributes.get("type") in _SHAPE_WORDS:
                colliders.append(_Collider(node, shape))
    standing = [each for each in colliders if not mentions(each.node.name, "crouch|crawl|slid|foot|feet|head")]
    return standing or colliders


def _length(shape: Section, name: str, default_m: float) -> FoundValue:
    """Returns one of a shape's lengths, or Godot's default for it."""
    stated = shape.properties[name].found(name) if name in shape.properties else None
    return stated or FoundValue(default_m, shape.file, shape.line, "default", f"the shape's {name}")


def _saved_size(shape: Section) -> Values:
    """Returns a shape's height and radius as they are in its file. A box's radius is half of its wider side."""
    if shape.attributes["type"] != "BoxShape3D":
        return {
            "height": _length(shape, "height", DEFAULT_HEIGHT_M),
            "radius": _length(shape, "radius", DEFAULT_RADIUS_M),
        }
    size = shape.properties.get("size")
    if size is None:
        height = _length(shape, "size", DEFAULT_BOX_SIDE_M)
        return {"height": height, "radius": height.scaled(1 / 2)}
    x, y, z, *_ = (*size.numbers(), 0, 0)  # A damaged vector may be short.
    height = FoundValue(y, size.file, size.line, remark="size")
    return {"height": height, "radius": height.derive(max(x, z) / 2)}


def shape_values(scenes: Scenes, nodes: Nodes, body: SceneNode, movement: ScriptedMovement) -> Values:
    """Returns a body's `height`, `radius` and `shape`, or nothing if it has no shape that can be read."""
    colliders = _standing_colliders(scenes, nodes, body)
    if not colliders:
        return {}
    node, shape = colliders[0]
    size = _saved_size(shape)
    for key, found in movement.body_settings_at_startup({"height": "height", "radius": "radius"}).items():
        size[key] = found or size[key].as_guess("a script changes it when the game starts")
    across, upward = _world_scale(nodes, node)
    size = {"height": size["height"].scaled(upward), "radius": size["radius"].scaled(across)}
    if _leans(node):
        size = mark_guesses(size, size.keys(), "the shape is not upright")
    if len(colliders) > 1:
        size = mark_guesses(size, size.keys(), "the body has several shapes")
    return size | {"shape": FoundValue(0, shape.file, shape.line, word=_SHAPE_WORDS[shape.attributes["type"]])}
