"""The tree of GameObjects in one prefab or scene, and the characters' bodies in it.

It takes a file's objects. It gives each GameObject's components, parents and scale, by following the links from each
component to its GameObject and from each transform to its parent. A GameObject is named by its id throughout.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from gymgen.character.importers.unity.assets import Objects, UnityClass, UnityObject


class UnityBody(NamedTuple):
    """What makes a GameObject a character."""

    game_object: int  # The id of the GameObject that moves.
    shape: UnityObject  # Its CharacterController, or a CapsuleCollider on it or under it.


@dataclass(frozen=True)
class Hierarchy:
    """The objects of one prefab or scene, seen as a tree."""

    objects: Objects

    @cached_property
    def _by_game_object(self) -> dict[int, list[UnityObject]]:
        grouped = defaultdict(list)
        for component in self.objects.values():
            grouped[component.game_object].append(component)
        return grouped

    def _all(self, unity_class: UnityClass) -> list[UnityObject]:
        return [each for each in self.objects.values() if each.unity_class == unity_class]

    def components(self, game_object: int, unity_class: UnityClass) -> list[UnityObject]:
        """Returns a GameObject's enabled components of one class."""
        return [
            each for each in self._by_game_object[game_object] if each.unity_class == unity_class and each.is_enabled
        ]

    def with_parents(self, game_object: int) -> list[int]:
        """Returns a GameObject, and then each one above it, nearest first."""
        chain = [game_object]
        while transforms := self.components(chain[-1], UnityClass.TRANSFORM):
            parent = self.objects.get(transforms[0].parent)
            if not parent or parent.game_object in chain:
                break
            chain.append(parent.game_object)
        return chain

    def behaviours_below(self, game_object: int) -> list[UnityObject]:
        """Returns the enabled scripts on every GameObject under this one."""
        return [
            behaviour
            for behaviour in self._all(UnityClass.BEHAVIOUR)
            if game_object in self.with_parents(behaviour.game_object)[1:] and behaviour.is_enabled
        ]

    def world_scale(self, game_object: int, axis: str) -> float:
        """Returns the product of the scales of a GameObject and its parents, along "x", "y" or "z"."""
        scale = 1.0
        for each in self.with_parents(game_object):
            for transform in self.components(each, UnityClass.TRANSFORM):
                if local_scale := transform.found(f"m_LocalScale.{axis}"):
                    scale *= abs(local_scale.value)
        return scale

    def bodies(self) -> Iterator[UnityBody]:
        """Yields each CharacterController, and then each other solid capsule whose GameObject has a script.

        A capsule belongs to the nearest Rigidbody at or above it, if there is one. Of several capsules, the
        Rigidbody's own is preferred.
        """
        controllers = {each.game_object: each for each in self._all(UnityClass.CHARACTER_CONTROLLER)}
        capsules: dict[int, UnityObject] = {}
        for capsule in self._all(UnityClass.CAPSULE_COLLIDER):
            chain = self.with_parents(capsule.game_object)
            is_on_a_controller = any(each in controllers for each in chain)
            if is_on_a_controller or capsule.text("m_IsTrigger") == "1" or not capsule.is_enabled:
                continue
            with_rigid_body = [each for each in chain if self.components(each, UnityClass.RIGID_BODY)]
            owner = with_rigid_body[0] if with_rigid_body else capsule.game_object
            if self.components(owner, UnityClass.BEHAVIOUR) and (owner not in capsules or owner == capsule.game_object):
                capsules[owner] = capsule
        for game_object, shape in (*controllers.items(), *capsules.items()):
            yield UnityBody(game_object, shape)
