"""The GameObjects of one prefab or scene: their components, their parents, and which are characters."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from gymgen.character.importers.unity import assets as unity
from gymgen.character.importers.unity.assets import Object


@dataclass(frozen=True)
class Hierarchy:
    objects: dict[int, Object]

    @cached_property
    def components(self) -> dict[int, list[Object]]:
        grouped = defaultdict(list)
        for each in self.objects.values():
            grouped[each.links["m_GameObject"]].append(each)
        return grouped

    def on(self, game_object: int, kind: int) -> list[Object]:
        return [each for each in self.components[game_object] if each.kind == kind and each.text("m_Enabled") != "0"]

    def lineage(self, game_object: int) -> list[int]:
        """The object, then each of its parents."""
        chain = [game_object]
        while transforms := self.on(chain[-1], unity.TRANSFORM):
            parent = self.objects.get(transforms[0].links["m_Father"])
            if not parent or parent.links["m_GameObject"] in chain:
                break
            chain.append(parent.links["m_GameObject"])
        return chain

    def below(self, game_object: int) -> list[Object]:
        """The scripts on everything under it."""
        behaviours = (each for each in self.objects.values() if each.kind == unity.BEHAVIOUR)
        under = (each for each in behaviours if game_object in self.lineage(each.links["m_GameObject"])[1:])
        return [each for each in under if each.text("m_Enabled") != "0"]

    def scale(self, game_object: int, axis: str) -> float:
        scale = 1.0
        for transform in (each for id in self.lineage(game_object) for each in self.on(id, unity.TRANSFORM)):
            scale *= abs(found.value) if (found := transform.found(f"m_LocalScale.{axis}")) else 1
        return scale

    def bodies(self) -> Iterator[tuple[int, Object]]:
        """Each character's GameObject, and the shape that it moves with."""
        controllers = {
            each.links["m_GameObject"]: each for each in self.objects.values() if each.kind == unity.CONTROLLER
        }
        yield from controllers.items()
        owners: dict[int, Object] = {}
        for capsule in (each for each in self.objects.values() if each.kind == unity.CAPSULE):
            lineage = self.lineage(capsule.links["m_GameObject"])
            if (
                controllers.keys().isdisjoint(lineage)
                and capsule.text("m_IsTrigger") != "1"
                and capsule.text("m_Enabled") != "0"
            ):
                rigid = [id for id in lineage if self.on(id, unity.RIGID_BODY)] or lineage[:1]
                if self.on(rigid[0], unity.BEHAVIOUR) and (rigid[0] not in owners or rigid[0] == lineage[0]):
                    owners[rigid[0]] = capsule
        yield from owners.items()
