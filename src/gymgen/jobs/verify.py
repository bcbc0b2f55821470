"""Playing every trial of a saved build."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from gymgen.character.metrics.cast import Cast
from gymgen.core.errors import refusal
from gymgen.files.manifest.reading import read_manifest
from gymgen.files.manifest.saved_level import SavedLevel, gym_in, levels_in
from gymgen.proof.playtest.collision import saved_triangles
from gymgen.proof.playtest.physics import World
from gymgen.proof.playtest.verify import Result, results
from gymgen.world.level import Trial


class PlayedTrial(NamedTuple):
    id: str  # That of a planned level's trial starts with the level's.
    results: list[Result]  # One for each member of the cast.

    @classmethod
    def of(cls, level: SavedLevel, trial: Trial, results: Iterable[Result]) -> "PlayedTrial":
        return cls(trial.id if level.is_gym else f"{level.id}/{trial.id}", list(results))

    @property
    def is_false(self) -> bool:
        return any(result.fault for result in self.results)


class Verification(NamedTuple):
    cast: Cast
    trials: list[PlayedTrial]
    where: str  # Who played them and on what, as the end of a sentence.
    unknown_trials: int  # How many were not played, since they are of a kind that a later release added.

    @property
    def false_labels(self) -> list[str]:
        return [trial.id for trial in self.trials if trial.is_false]


def levels_to_play(place: Path) -> list[SavedLevel]:
    """Returns the gym and the planned levels of a build, and refuses one that has no trial."""
    manifest = read_manifest(place)
    levels = [gym_in(manifest), *levels_in(manifest)]
    if not any(level.trials for level in levels):
        raise refusal(place, "this build has no trial to play", "build its gym or a level there first")
    return levels


def verified(place: Path, progress: Callable[[float], None] = lambda _: None) -> Verification:
    """`place` is an output folder, or its manifest. `progress` is told what share of the trials has been played."""
    levels = levels_to_play(place)
    folder = place if place.is_dir() else place.parent
    meshes = {level: saved_triangles(folder, level) for level in levels if level.trials}
    count = sum(len(level.trials) for level in levels)
    played: list[PlayedTrial] = []
    for level, (triangles, _) in meshes.items():
        world = World(triangles)
        for trial in level.trials:
            progress(len(played) / count)
            played.append(PlayedTrial.of(level, trial, results(world, level, trial)))
    where = f"in Rapier, on {', '.join(dict.fromkeys(name for _, name in meshes.values()))}"
    return Verification(levels[0].cast, played, where, sum(level.unknown_trials for level in levels))
