"""A level as the stages take it: its landmarks, and all its triangles in one array, each with the name of its mesh."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gymgen.files.meshes.level import FARTHEST
from gymgen.proof.audit.arrays import Array
from gymgen.proof.audit.surface.faces import Boxes, Faces
from gymgen.world.geometry.mesh import Floats, Ints
from gymgen.world.landmarks import Connector, Landmark
from gymgen.world.scene import Axes, LevelScene


@dataclass(frozen=True)
class Scene:
    where: str  # What a message calls the level.
    axes: Axes
    faces: Faces
    mesh_of: Ints  # By face, an index into `meshes`.
    meshes: list[str]  # The names of the level's solids.
    box: Boxes  # The one box that the audit keeps within.
    is_cropped: bool  # The user gave that box. If not, it holds everything.
    start: Floats | None  # (3,)
    goals: Sequence[Landmark]
    connectors: Sequence[Connector]

    @classmethod
    def of(cls, level: LevelScene) -> "Scene":
        landmarks = level.landmarks
        farthest_m = FARTHEST * max(1, level.axes.unit_m)
        everywhere = np.array([np.full(3, -farthest_m), np.full(3, farthest_m)])
        low, high = everywhere if level.box_m is None else level.box_m
        return cls(
            where=level.where,
            axes=level.axes,
            faces=Faces(level.triangles_m),
            mesh_of=np.repeat(np.arange(len(level.solids)), [len(solid.triangles_m) for solid in level.solids]),
            meshes=[solid.name for solid in level.solids],
            box=Boxes(low[None], high[None]),
            is_cropped=level.box_m is not None,
            start=landmarks.start.at_m if landmarks.start else None,
            goals=landmarks.goals,
            connectors=landmarks.connectors,
        )

    def names_at(self, faces: Array) -> list[str]:
        """Returns the names of the meshes that some faces are in, with the commonest first."""
        meshes, counts = np.unique(self.mesh_of[faces], return_counts=True)
        commonest_first = meshes[np.argsort(-counts, kind="stable")]
        return list(dict.fromkeys(self.meshes[mesh] for mesh in commonest_first.tolist()))

    def names_without(self, faces: Array) -> list[str]:
        """Returns the name of each mesh that has none of these faces."""
        counts = np.bincount(self.mesh_of[faces], minlength=len(self.meshes))
        return [self.meshes[mesh] for mesh in np.flatnonzero(counts == 0).tolist()]
