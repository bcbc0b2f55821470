"""An audit from end to end: it takes a level and a character, runs the stages in order, and gives an `Audit`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gymgen.character.motion.mover import Mover
from gymgen.character.profile.abilities import without
from gymgen.core.progress import Progress, part_of
from gymgen.proof.audit.arrays import distinct
from gymgen.proof.audit.cautions import (
    cautions_about_axes,
    cautions_about_connectors,
    cautions_about_pickups,
    cautions_about_routes,
    cautions_about_zones,
)
from gymgen.proof.audit.refusals import empty_box, start_with_no_floor, too_large, too_tall
from gymgen.proof.audit.routes.findings.changes import changes_of
from gymgen.proof.audit.routes.findings.inspection import Inspection
from gymgen.proof.audit.routes.goals import Goal
from gymgen.proof.audit.routes.progression import Abilities, Progression, usable_pickups
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.routes.result import Audit
from gymgen.proof.audit.scene import Scene
from gymgen.proof.audit.surface.columns import VOID, Columns
from gymgen.proof.audit.surface.faces import NO_FLOOR, Faces
from gymgen.proof.audit.surface.tiles import MOST_TILES_ACROSS, PlayRange, Tiling, TooLarge, TrianglesByTile, in_play
from gymgen.proof.audit.vectors import xz_of
from gymgen.proof.audit.walking.survey import Survey
from gymgen.world.geometry.mesh import Floats
from gymgen.world.scene import LevelScene

# The fineness of the grid. With fewer, a door that the body fits may have no cell in it. Time and memory grow as the
# square of this, and the sizes in cells of all the stages assume it.
CELLS_PER_RADIUS = 2
# In body heights. What lies only under a longer fall is scenery, unless a goal or a connector is on it. Too low, and
# real routes down are missed. Too high, and a sea far below the level is sampled.
DEEPEST_FALL_HEIGHTS = 30
# In body heights above what can be jumped to. Too low, and high floors are not reported as unreachable. Too high, and
# the sky is sampled.
HIGHEST_SHOWN_HEIGHTS = 15
# Rough shares of the time, which only pace the progress bar: of the whole audit, and of one character's part of it.
SURFACE_SHARE = 0.2
WALKING_SHARE = 0.4


def _floor_below(faces: Faces, point: Floats, within_m: float) -> Floats:
    """Returns a point lowered to the highest floor that is near it and under it, going by the faces' bounds alone."""
    begins_under = (faces.bounds.low <= point + within_m).all(axis=1)
    reaches_it = (xz_of(faces.bounds.high) + within_m >= xz_of(point)).all(axis=1)
    tops_y = faces.bounds.high[begins_under & reaches_it & (faces.gradients < NO_FLOOR), 1]
    if not len(tops_y):
        return point
    return np.array([point[0], min(point[1], tops_y.max()), point[2]])


def _seeds(scene: Scene, height_m: float) -> Floats:
    """Returns where play spreads from: each landmark and the floor under it, or with no start, every face."""
    if scene.start is None:
        return np.clip(scene.faces.triangles[:, 0], scene.box.low, scene.box.high)
    landmarks = scene.landmarks
    connector_ends = [np.array(end) for each in landmarks.connectors for end in (each.start_m, each.end_m)]
    zone_middles = [box.mean(axis=0) for zone in landmarks.zones for box in zone.boxes_m]
    dropped_from = [*(start.at_m for start in landmarks.starts), *connector_ends, *zone_middles]
    floors = [_floor_below(scene.faces, point, height_m) for point in dropped_from]
    to_reach = (*landmarks.goals, *landmarks.forbidden, *(pickup.place for pickup in landmarks.pickups))
    return np.array([*(place.at_m for place in to_reach), *dropped_from, *floors])


def _refuse_too_tall(scene: Scene, played: TrianglesByTile, tiling: Tiling) -> None:
    """A line between two floors is followed cell by cell, so a level may be no taller than it may be wide."""
    most_m = MOST_TILES_ACROSS * tiling.tile_m
    floors = played[(scene.faces.gradients[played.face] < NO_FLOOR) & ~scene.faces.is_deadly[played.face]]
    if len(floors) and floors.high_y.max() - floors.low_y.min() > most_m:
        raise too_tall(scene, floors.face, most_m)


def _triangles_in_play(scene: Scene, movers: Sequence[Mover], tiling: Tiling) -> TrianglesByTile:
    """Returns the triangles that any of the characters may come near. It refuses too many of them, and none."""
    height_m = max(mover.profile.height for mover in movers)
    down_m = DEEPEST_FALL_HEIGHTS * height_m
    play_range = PlayRange(
        across_m=max(mover.bounded.gap_m("never", rise_m=-down_m) for mover in movers),
        up_m=max(mover.bounded.band("ledge").never for mover in movers) + HIGHEST_SHOWN_HEIGHTS * height_m,
        down_m=down_m,
    )
    try:
        played = in_play(scene.faces, tiling, seeds=_seeds(scene, height_m), play_range=play_range, box=scene.box)
    except TooLarge as error:
        raise too_large(scene, tiling, error.cells, movers[0].profile.notation) from None
    _refuse_too_tall(scene, played, tiling)
    if not scene.faces.is_deadly[played.face].all():
        return played
    if scene.start is None:
        raise empty_box()
    raise start_with_no_floor(scene, scene.start, movers[0].profile)


class _Character:
    """Runs the stages that depend on the character, once for each set of abilities that it may have."""

    def __init__(self, scene: Scene, columns: Columns, mover: Mover, progress: Progress) -> None:
        self._scene = scene
        self._columns = columns
        self._mover = mover
        self._progress = progress
        self._reaches: dict[Abilities, Reach] = {}
        self._pickups = usable_pickups(scene.landmarks.pickups, mover.profile)

    def _reach_lacking(self, lacking: Abilities) -> Reach:
        if lacking not in self._reaches:
            progress = part_of(self._progress, 1, 1) if self._reaches else self._progress
            mover = Mover(without(self._mover.profile, lacking)) if lacking else self._mover
            # The backs of ceilings may be half of all the floor. They matter only as a way round that a route may take.
            survey = Survey.of(self._columns, mover, stands_on_backs=self._scene.start is not None)
            progress(WALKING_SHARE)
            self._reaches[lacking] = Reach.of(survey, self._scene, part_of(progress, WALKING_SHARE, 1))
        return self._reaches[lacking]

    def progression_from(self, start_m: Floats) -> Progression | None:
        """Returns all that can be played from a point, or None if there is nowhere to stand there."""
        first = self._reach_lacking(frozenset(pickup.ability for pickup in self._pickups))
        start = first.survey.landing(start_m)
        return None if start == VOID else Progression.of(self._scene, self._pickups, start, self._reach_lacking)

    def inspection(self) -> Inspection:
        scene = self._scene
        if scene.start is None:
            return Inspection(self._reach_lacking(frozenset()), scene)
        progression = self.progression_from(scene.start)
        if not progression:
            raise start_with_no_floor(scene, scene.start, self._mover.profile)
        return Inspection(progression.whole_reach, scene, progression)


def _times_s(goals: Sequence[Goal], others: Sequence[Progression | None]) -> dict[Goal, list[float | None]]:
    """Returns the time to each goal from the first start, and then from each of the others."""
    return {
        goal: [goal.time_s, *(each.goal(goal.landmark).time_s if each else None for each in others)] for goal in goals
    }


def audit_of(level: LevelScene, movers: Sequence[Mover], progress: Progress = lambda share: None) -> Audit:
    """Returns what a character can reach. `movers` is that character, and then any old self to compare with."""
    scene = Scene.of(level)
    tiling = Tiling(min(mover.profile.radius for mover in movers) / CELLS_PER_RADIUS)
    played = _triangles_in_play(scene, movers, tiling)
    columns = Columns.of(scene.faces, tiling, played, scene.box, part_of(progress, 0, SURFACE_SHARE))

    shares = np.linspace(SURFACE_SHARE, 1, len(movers) + 1).tolist()
    character, *older = (
        _Character(scene, columns, mover, part_of(progress, shares[i], shares[i + 1])) for i, mover in enumerate(movers)
    )
    inspection = character.inspection()
    other_starts = {start.name: character.progression_from(start.at_m) for start in level.landmarks.starts[1:]}
    inspection = replace(inspection, from_other_starts=list(filter(None, other_starts.values())))

    played_faces = distinct(played.face)
    played_triangles = scene.faces.triangles[played_faces[~scene.faces.is_deadly[played_faces]]]
    return Audit(
        profile=movers[0].profile,
        axes=level.axes,
        played=played_triangles,
        changes=changes_of(inspection, older[0].inspection()) if older else [],
        roles={**level.roles, "scenery": scene.names_without(played_faces)},
        warnings=[
            *level.warnings,
            *cautions_about_axes(played_triangles, movers[0].profile),
            *cautions_about_pickups(inspection, movers[0].profile),
            *cautions_about_routes(inspection),
            *cautions_about_connectors(inspection),
            *cautions_about_zones(inspection),
            *(f"There is nowhere to stand at or below {name}." for name, each in other_starts.items() if not each),
        ],
        times_s=_times_s(inspection.goals, list(other_starts.values())),
        files=level.files,
        unmatched=level.unmatched,
        _inspection=inspection,
    )
