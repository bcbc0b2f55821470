"""A level as a manifest has it: its trials and its colliders, in metres. That is enough to play it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gymgen.character.metrics.cast import Cast
from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Verdict
from gymgen.files.manifest.model import (
    ColliderRecord,
    LevelRecord,
    ManifestRecord,
    PlacementRecord,
    TrialRecord,
    VerdictRecord,
)
from gymgen.files.manifest.reading import obstacle_in
from gymgen.world.geometry.mesh import Floats
from gymgen.world.geometry.solids import Box, Point
from gymgen.world.kit.placement import turn_matrix
from gymgen.world.level import LEVELS, Trial


@dataclass(frozen=True, eq=False)
class SavedLevel:
    id: str
    is_gym: bool
    cast: Cast
    trials: Sequence[Trial]  # Their starts and goals are in metres.
    unknown_trials: int  # How many are left out, since they are of a kind that a later release added.
    colliders: Mapping[str, Sequence[Floats]]  # By the id of each solid placement, the (n, 3, 3) triangles of each.

    @property
    def stem(self) -> str:
        """Its path in the output folder, with no suffix."""
        return self.id if self.is_gym else f"{LEVELS}/{self.id}"

    @property
    def triangles(self) -> Floats:
        return np.concatenate([np.empty((0, 3, 3)), *(each for own in self.colliders.values() for each in own)])


def _point(vector: list[float]) -> Point:
    x, y, z = vector
    return x, y, z


def _triangles(collider: ColliderRecord, placement: PlacementRecord) -> Floats:
    if collider["shape"] == "box":
        faces = Box(*zip(collider["min"], collider["max"], strict=True)).faces()
        corners = np.array([face.points[index] for face in faces for index in face.triangles], np.float64)
    else:
        corners = np.reshape(collider["points"], (-1, 3))[collider["triangles"]]
    return np.asarray(corners.reshape(-1, 3, 3) @ turn_matrix(placement["yaw"] // 90) + placement["at"])


def _verdict(record: VerdictRecord) -> Verdict:
    return Verdict(record["tier"], record["speed"], tuple(record["needs"]), record["measured"], record["by_controller"])


def _trial(record: TrialRecord) -> Trial | None:
    obstacle = obstacle_in(record)
    verdicts = (_verdict(record), *map(_verdict, record["by"][1:]))
    return obstacle and Trial(record["id"], obstacle, verdicts, _point(record["start"]), _point(record["goal"]))


def _saved_level(id: str, record: ManifestRecord | LevelRecord, manifest: ManifestRecord) -> SavedLevel:
    trials = list(filter(None, map(_trial, record["trials"])))
    solid = (each for each in record["placements"] if each["colliders"])
    return SavedLevel(
        id=id,
        is_gym=record is manifest,
        cast=Cast(tuple(map(Mover, (manifest["profile"], *manifest["cast"][1:])))),
        trials=trials,
        unknown_trials=len(record["trials"]) - len(trials),
        colliders={each["id"]: [_triangles(collider, each) for collider in each["colliders"]] for each in solid},
    )


def gym_in(manifest: ManifestRecord) -> SavedLevel:
    return _saved_level("gym", manifest, manifest)


def levels_in(manifest: ManifestRecord) -> list[SavedLevel]:
    """Returns the levels that were made from plans."""
    return [_saved_level(record["id"], record, manifest) for record in manifest["levels"]]
