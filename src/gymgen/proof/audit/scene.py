"""A level's scene, with its triangles in one array and indexed for the audit's queries."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gymgen.files.meshes.level import FARTHEST
from gymgen.proof.audit.arrays import Array
from gymgen.proof.audit.surface.faces import Boxes, Faces
from gymgen.world.geometry.mesh import Floats, Ints
from gymgen.world.landmarks import Connector, Landmark
from gymgen.world.scene import LevelScene


@dataclass(frozen=True)
class Scene:
    faces: Faces
    mesh_of: Ints  # By triangle, an index into `meshes`.
    meshes: list[str]
    box: Boxes  # The one that the audit keeps within.
    start: Floats | None
    targets: Sequence[Landmark]
    connectors: Sequence[Connector]

    @classmethod
    def of(cls, level: LevelScene) -> "Scene":
        start, goals, connectors = level.landmarks
        everywhere = np.array([[-FARTHEST] * 3, [FARTHEST] * 3]) * max(1, level.axes.unit_m)
        low, high = everywhere if level.box_m is None else level.box_m
        return cls(
            faces=Faces(level.triangles_m),
            mesh_of=np.repeat(np.arange(len(level.solids)), [len(solid.triangles_m) for solid in level.solids]),
            meshes=[solid.name for solid in level.solids],
            box=Boxes(low[None], high[None]),
            start=start.at_m if start else None,
            targets=goals,
            connectors=connectors,
        )

    def names_at(self, faces: Array) -> list[str]:
        """Of the meshes that some triangles are in, the commonest first."""
        meshes, counts = np.unique(self.mesh_of[faces], return_counts=True)
        return list(dict.fromkeys(self.meshes[mesh] for mesh in meshes[np.argsort(-counts, kind="stable")].tolist()))
