"""One level, ready to be walked: the gym, a level from a plan, or any mesh that has been audited."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import trimesh

from gymgen.character.motion.tiers import TIERS
from gymgen.character.profile.schema import Profile
from gymgen.core.errors import listing
from gymgen.core.json_text import JsonObject
from gymgen.files.formats.gltf_document import Looks, glb
from gymgen.files.formats.scene import Mesher, Node
from gymgen.play.places import Heading, Place, audit_headings, headings_of, point_of
from gymgen.proof.audit.report.overlay import flat_mesh, tint_nodes
from gymgen.proof.audit.routes.result import Audit
from gymgen.proof.envelope import FLAT_M
from gymgen.world.build import Build
from gymgen.world.geometry.materials import palette_of
from gymgen.world.geometry.mesh import Floats, facings
from gymgen.world.geometry.solids import Point
from gymgen.world.kit.mannequin import footprint
from gymgen.world.kit.placement import Placement
from gymgen.world.landmarks import Connector, Hazard, Pickup
from gymgen.world.level import Level
from gymgen.world.scene import Axes, LevelScene

SPAWN = "spawn"


def _models(build: Build, nodes: Sequence[Node], audit: Audit | None) -> dict[str, bytes]:
    mesher = Mesher(build.metrics)
    looks = Looks.embedded(build.metrics)
    half = footprint(build.metrics.profile, build.metrics.grid) / 2
    bodies = [Placement(id, build.kit[id], (-half, 0, -half)) for id in ("mannequin", "mannequin_crouched")]
    models = {"gym": nodes, "body": [mesher.placed(body) for body in bodies]}
    if audit and (tint := list(tint_nodes(audit, [], Axes()))):
        models["tint"] = tint
    return {f"{name}.glb": glb(name, each, looks) for name, each in models.items()}


def _grey_nodes(triangles: Floats) -> list[Node]:
    facing = facings(triangles)
    is_floor = facing[:, 1] > np.hypot(facing[:, 0], facing[:, 2])
    parts = {"floor": triangles[is_floor], "wall": triangles[~is_floor]}
    return [Node(name, [flat_mesh(name, each, Axes())], is_solid=True) for name, each in parts.items() if len(each)]


def _deadly_nodes(audit: Audit) -> Iterator[Node]:
    """Yields what is deadly, in the colour of the impossible."""
    if hazards := [hazard.triangles_m for hazard in audit.landmarks.deadly]:
        # A deadly surface may be that of a solid too, and two in one plane would flicker.
        lifted = np.concatenate(hazards) + np.array([0, FLAT_M, 0])
        yield Node("deadly", [flat_mesh("impossible", lifted, Axes())])


def _pickup_nodes(pickups: Sequence[Pickup], profile: Profile) -> Iterator[Node]:
    marker = trimesh.creation.icosphere(subdivisions=0, radius=profile.radius / 2).triangles
    for number, pickup in enumerate(pickups):
        yield Node(f"pickup_{number}", [flat_mesh("challenging", marker + pickup.place.at_m, Axes())])


def _notes_on_pickups(pickups: Sequence[Pickup]) -> Iterator[str]:
    for ability in dict.fromkeys(pickup.ability for pickup in pickups):
        places = listing([pickup.place.name for pickup in pickups if pickup.ability == ability])
        yield f"You start without {ability.replace('_', ' ')}, and win it at {places}."


@dataclass(frozen=True, eq=False)
class Stage:
    name: str
    profile: Profile
    spawn_m: Point
    models: dict[str, bytes]  # For a level of gymgen's, the same meshes that a build exports.
    triangles: Floats
    headings: tuple[Heading, ...]
    warnings: tuple[str, ...]
    problems: tuple[str, ...] = ()  # Where a plan's level is not as its links say. They stay on screen.
    is_two_sided: bool = False  # A user's walls may have no back.
    deadly: Sequence[Hazard] = ()
    pickups: Sequence[Pickup] = ()
    connectors: Sequence[Connector] = ()

    @classmethod
    def of(cls, build: Build, level: Level, audit: Audit | None = None) -> "Stage":
        landmarks = level.landmarks
        nodes = Mesher(build.metrics).level(level, marks_spawn=False).nodes
        models = _models(build, [*nodes, *_pickup_nodes(landmarks.pickups, build.metrics.profile)], audit)
        headings = (*(audit_headings(audit, level.room_names) if audit else ()), *headings_of(level))
        spawn_m = level.grid.point_m(level.spawn)
        return cls(
            level.id,
            build.metrics.profile,
            spawn_m,
            models,
            LevelScene.of(level).triangles_m,
            headings,
            warnings=(*build.warnings, *_notes_on_pickups(landmarks.pickups)),
            deadly=landmarks.deadly,
            pickups=landmarks.pickups,
            connectors=landmarks.connectors,
        )

    @classmethod
    def of_mesh(cls, build: Build, name: str, audit: Audit, warnings: Sequence[str]) -> "Stage":
        nodes = [*_grey_nodes(audit.played), *_deadly_nodes(audit), *_pickup_nodes(audit.pickups, audit.profile)]
        models = _models(build, nodes, audit)
        spawn_m = point_of(audit.start)
        headings = (Heading(SPAWN, Place(SPAWN, SPAWN, spawn_m)), *audit_headings(audit, {}))
        return cls(
            name,
            build.metrics.profile,
            spawn_m,
            models,
            audit.played,
            headings,
            warnings=(*warnings, *_notes_on_pickups(audit.pickups)),
            is_two_sided=True,
            deadly=audit.landmarks.deadly,
            pickups=audit.pickups,
            connectors=audit.landmarks.connectors,
        )

    @cached_property
    def places(self) -> dict[str, Place]:
        entries = (place for heading in self.headings for place in heading.entries)
        own = (heading.place for heading in self.headings if heading.place)
        return {place.id: place for place in (*entries, *own)}

    def place(self, id: str) -> Place:
        return self.places.get(id) or Place(SPAWN, SPAWN, self.spawn_m)

    def description(self) -> JsonObject:
        """What the page needs for its menu, its help and its shadows."""
        palette = palette_of(self.profile.colors)
        return {
            "name": self.name,
            "profile": self.profile.model_dump(mode="json"),
            "warnings": self.warnings,
            "problems": self.problems,
            "colours": {tier: {"fill": palette[tier].hex, "ink": palette[tier].ink} for tier in TIERS},
            "models": list(self.models),
            "bounds": [self.triangles.min(axis=(0, 1)).tolist(), self.triangles.max(axis=(0, 1)).tolist()],
            "isTwoSided": self.is_two_sided,
            "headings": [
                {"title": title, "id": place and place.id, "entries": [each.record() for each in entries], "note": note}
                for title, place, entries, note in self.headings
            ],
        }
