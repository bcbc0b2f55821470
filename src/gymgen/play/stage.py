"""One build, ready to be walked."""

import json
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gymgen.exporters import gltf
from gymgen.exporters.manifest import manifest_record
from gymgen.exporters.records import Record
from gymgen.exporters.scene import Scenes
from gymgen.geometry.mesh import Floats
from gymgen.geometry.solids import Point
from gymgen.layout.build import Build
from gymgen.output.saved import Manifest
from gymgen.pieces.mannequin import footprint
from gymgen.pieces.placement import Placement, turn_matrix


@dataclass(frozen=True, eq=False)
class Stage:
    build: Build
    models: dict[str, bytes]  # The same meshes that `build` exports.
    triangles: Floats

    @classmethod
    def of(cls, build: Build) -> "Stage":
        grid = build.metrics.grid
        scenes, images = Scenes(grid), gltf.embedded_images(grid)
        half = footprint(build.metrics.profile, grid) / 2
        bodies = [
            scenes.placed(Placement(id, build.kit[id], (-half, 0, -half))) for id in ("mannequin", "mannequin_crouched")
        ]
        models = {"gym": [scenes.station(station) for station in build.stations], "body": bodies}
        triangles = [
            (mesh.positions @ turn_matrix(node.turns) + node.at_m)[mesh.triangles]
            for node in scenes.gym_collision(build.stations)
            for mesh in node.meshes
        ]
        return cls(
            build,
            {f"{name}.glb": gltf.glb(name, nodes, images) for name, nodes in models.items()},
            np.concatenate(triangles),
        )

    @cached_property
    def manifest(self) -> Manifest:
        return Manifest.model_validate_json(
            json.dumps(manifest_record(self.build, {}, {id: [] for id in self.build.kit}))
        )

    def is_inside(self, point: Point) -> bool:
        """A mesh is hollow to the physics, so a body wholly inside a block would seem to fit."""
        a, b, c = (self.triangles - point).transpose(1, 0, 2)
        weights = np.stack([p[:, 2] * q[:, 0] - p[:, 0] * q[:, 2] for p, q in ((b, c), (c, a), (a, b))], axis=1)
        area = weights.sum(axis=1)
        is_over = (weights * area[:, None] >= 0).all(axis=1) & (area != 0)
        heights = (weights * np.stack([a[:, 1], b[:, 1], c[:, 1]], axis=1)).sum(axis=1)[is_over] / area[is_over]
        # Each solid that the point is in has one more top above it than bottom.
        return bool(np.sign(area[is_over][heights > 0]).sum() > 0)

    def description(self) -> Record:
        """What the page needs for its menu, its help and its camera."""
        profile, units = self.manifest.profile, self.build.metrics.units
        trials = {trial.id: units.show(trial.obstacle.size, trial.obstacle.measure) for trial in self.build.trials}
        return {
            "profile": profile.model_dump(mode="json"),
            "warnings": self.build.warnings,
            "stations": [station.id for station in self.manifest.stations if not station.id.startswith("way_out")],
            "trials": [
                {"id": trial.id, "station": trial.station, "tier": trial.tier, "size": trials[trial.id]}
                for trial in self.manifest.trials
            ],
        }
