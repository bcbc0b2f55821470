"""A level as the stages take it: its landmarks, and all its triangles in one array, each with the name of its mesh.

What is deadly is among the faces too. So it stands in the way as any solid does, and is never a floor.
"""

from dataclasses import dataclass

import numpy as np

from gymgen.files.meshes.parts import FARTHEST
from gymgen.proof.audit.arrays import Array, Flags, expanded
from gymgen.proof.audit.surface.faces import Boxes, Faces
from gymgen.proof.envelope import FLAT_M
from gymgen.world.geometry.mesh import Floats, Ints, facings, is_inside
from gymgen.world.landmarks import Landmarks
from gymgen.world.scene import Axes, LevelScene, SolidMesh

# With no start, a level is made of rooms that face inward if their backs are this share of its area. It would be a half
# if there were nothing else. Too low, and the inside of a flipped crate is a room.
INWARD_SHARE = 1 / 3


def _is_built_inward(triangles: Floats, is_back: Flags, start: Floats | None) -> bool:
    """Returns whether the closed meshes that face inward are rooms, and not blocks whose normals are flipped."""
    if not is_back.any():
        return False
    if start is not None:
        return is_inside(triangles[is_back], start + np.array([0, FLAT_M, 0]))
    areas = np.linalg.norm(facings(triangles), axis=1)
    return bool(areas[is_back].sum() > INWARD_SHARE * areas.sum())


@dataclass(frozen=True, eq=False)
class Scene:
    where: str  # What a message calls the level.
    axes: Axes
    faces: Faces
    mesh_of: Ints  # By face, an index into `meshes`.
    meshes: list[str]  # The names of the level's solids, and then of its hazards.
    is_inside_of_a_room: Flags  # By face: it belongs to a room that was modelled facing inward.
    is_outside_of_a_block: Flags  # By face: it is the back that was given to a block whose normals are flipped.
    is_a_stop: Flags  # By face: it stands for a platform that moves.
    box: Boxes  # The one box that the audit keeps within.
    is_cropped: bool  # The user gave that box. If not, it holds everything.
    start: Floats | None  # (3,): the first of the landmarks' starts.
    landmarks: Landmarks

    @classmethod
    def of(cls, level: LevelScene) -> "Scene":
        landmarks = level.landmarks
        start = landmarks.starts[0].at_m if landmarks.starts else None
        meshes = [*level.solids, *(SolidMesh(*hazard) for hazard in landmarks.deadly)]
        triangles = np.concatenate([mesh.triangles_m for mesh in meshes])
        counts = np.array([len(mesh.triangles_m) for mesh in meshes])
        backs = np.array([mesh.backs for mesh in meshes])
        mesh_of, rank_in_mesh = expanded(counts)
        is_back = rank_in_mesh >= (counts - backs)[mesh_of]
        is_of_a_room = (backs > 0)[mesh_of] & _is_built_inward(triangles, is_back, start)

        everywhere = np.array([np.full(3, -FARTHEST), np.full(3, FARTHEST)])
        low, high = everywhere if level.box_m is None else level.box_m
        return cls(
            where=level.where,
            axes=level.axes,
            faces=Faces(triangles, is_deadly=mesh_of >= len(level.solids), is_outside_of_a_room=is_of_a_room & is_back),
            mesh_of=mesh_of,
            meshes=[mesh.name for mesh in meshes],
            is_inside_of_a_room=is_of_a_room & ~is_back,
            is_outside_of_a_block=is_back & ~is_of_a_room,
            is_a_stop=np.array([mesh.is_a_stop for mesh in meshes])[mesh_of],
            box=Boxes(low[None], high[None]),
            is_cropped=level.box_m is not None,
            start=start,
            landmarks=landmarks,
        )

    def names_at(self, faces: Array) -> list[str]:
        """Returns the names of the meshes that some faces are in, with the commonest first."""
        meshes, counts = np.unique(self.mesh_of[faces], return_counts=True)
        commonest_first = meshes[np.argsort(-counts, kind="stable")]
        return list(dict.fromkeys(self.meshes[mesh] for mesh in commonest_first.tolist()))

    def boxes_by_name(self) -> dict[str, Floats]:
        """Returns the (2, 3) box round all the meshes of each name."""
        names, name_of_mesh = np.unique(self.meshes, return_inverse=True)
        low = np.full((len(names), 3), np.inf)
        high = -low
        np.minimum.at(low, name_of_mesh[self.mesh_of], self.faces.bounds.low)
        np.maximum.at(high, name_of_mesh[self.mesh_of], self.faces.bounds.high)
        boxes = np.stack([low, high], axis=1)
        return {name: box for name, box in zip(names.tolist(), boxes, strict=True) if np.isfinite(box).all()}

    def names_without(self, faces: Array) -> list[str]:
        """Returns the name of each solid that has none of these faces."""
        counts = np.bincount(self.mesh_of[faces], minlength=len(self.meshes))
        solids = len(self.meshes) - len(self.landmarks.deadly)
        return [self.meshes[mesh] for mesh in np.flatnonzero(counts[:solids] == 0).tolist()]
