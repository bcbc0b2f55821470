"""One level, ready to be walked."""

from dataclasses import dataclass

import numpy as np

from gymgen.character.motion.tiers import TIERS
from gymgen.character.profile.schema import Profile
from gymgen.checks.playtest.collision import triangles_of
from gymgen.core.json_text import JsonObject
from gymgen.files.formats.gltf_document import Looks, glb
from gymgen.files.formats.scene import Mesher
from gymgen.world.build import Build
from gymgen.world.geometry.materials import palette_of
from gymgen.world.geometry.mesh import Floats
from gymgen.world.geometry.solids import Point
from gymgen.world.kit.mannequin import footprint
from gymgen.world.kit.placement import Placement
from gymgen.world.level import Level


@dataclass(frozen=True, eq=False)
class Stage:
    level: Level
    models: dict[str, bytes]  # The same meshes that a build exports.
    triangles: Floats
    warnings: tuple[str, ...]

    @classmethod
    def of(cls, build: Build, level: Level) -> "Stage":
        mesher, looks = Mesher(build.metrics), Looks.embedded(build.metrics)
        half = footprint(build.metrics.profile, level.grid) / 2
        bodies = [Placement(id, build.kit[id], (-half, 0, -half)) for id in ("mannequin", "mannequin_crouched")]
        models = {
            "gym.glb": glb("gym", mesher.level(level, marks_spawn=False).nodes, looks),
            "body.glb": glb("body", [mesher.placed(body) for body in bodies], looks),
        }
        return cls(level, models, triangles_of(level), build.warnings)

    @property
    def profile(self) -> Profile:
        return self.level.cast.lead.profile

    def place_m(self, id: str) -> Point | None:
        """Where to stand for a group or a trial."""
        places = {group.id: group.viewpoint for group in self.level.groups}
        places |= {trial.id: trial.start for trial in self.level.trials}
        place = places.get(id)
        return place and self.level.grid.point_m(place)

    def is_inside(self, point: Point) -> bool:
        """A mesh is hollow to the physics, so a body wholly inside a block would seem to fit."""
        a, b, c = (self.triangles - point).transpose(1, 0, 2)
        weights = np.stack([p[:, 2] * q[:, 0] - p[:, 0] * q[:, 2] for p, q in ((b, c), (c, a), (a, b))], axis=1)
        area = weights.sum(axis=1)
        is_over = (weights * area[:, None] >= 0).all(axis=1) & (area != 0)
        heights = (weights * np.stack([a[:, 1], b[:, 1], c[:, 1]], axis=1)).sum(axis=1)[is_over] / area[is_over]
        # Each solid that the point is in has one more top above it than bottom.
        return bool(np.sign(area[is_over][heights > 0]).sum() > 0)

    def description(self) -> JsonObject:
        """What the page needs for its menu, its help and its camera."""
        groups, show = self.level.groups, self.profile.notation.show
        palette = palette_of(self.profile.colors)
        return {
            "profile": self.profile.model_dump(mode="json"),
            "warnings": self.warnings,
            "colours": {tier: {"fill": palette[tier].hex, "ink": palette[tier].ink} for tier in TIERS},
            "stations": [group.id for group in groups if group.is_destination],
            "trials": [
                {
                    "id": trial.id,
                    "station": group.id,
                    "tier": trial.verdict.tier,
                    "size": show(trial.obstacle.size, trial.obstacle.measure),
                }
                for group in groups
                for trial in group.trials
            ],
        }
