"""An audit from end to end: it takes a level and a character, runs the stages in order, and gives an `Audit`."""

from collections.abc import Callable, Sequence

import numpy as np

from gymgen.character.motion.mover import Mover
from gymgen.proof.audit.cautions import cautions_about_axes, cautions_about_routes
from gymgen.proof.audit.refusals import empty_box, start_with_no_floor, too_large
from gymgen.proof.audit.routes.connectors import connector_crossings
from gymgen.proof.audit.routes.findings.changes import changes_of
from gymgen.proof.audit.routes.findings.inspection import Inspection
from gymgen.proof.audit.routes.goals import Goal, goal_of
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.routes.result import Audit
from gymgen.proof.audit.scene import Scene
from gymgen.proof.audit.surface.columns import VOID, Columns
from gymgen.proof.audit.surface.faces import NO_FLOOR, Faces
from gymgen.proof.audit.surface.tiles import PlayRange, Tiling, TooLarge, TrianglesByTile, in_play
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

Progress = Callable[[float], None]  # It is called with the share of the work that is done, from 0 to 1.


def _part_of(progress: Progress, start: float, end: float) -> Progress:
    """Returns the `Progress` of a step that takes the whole from `start` to `end`."""
    return lambda share: progress(start + (end - start) * share)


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
    connector_ends = [np.array(end) for each in scene.connectors for end in (each.start_m, each.end_m)]
    dropped_from = [scene.start, *connector_ends]
    floors = [_floor_below(scene.faces, point, height_m) for point in dropped_from]
    return np.array([*(goal.at_m for goal in scene.goals), *dropped_from, *floors])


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
    if len(played):
        return played
    if scene.start is None:
        raise empty_box()
    raise start_with_no_floor(scene, scene.start, movers[0].profile)


def _inspection(scene: Scene, columns: Columns, mover: Mover, progress: Progress) -> Inspection:
    """Runs the stages that depend on the character: walking, jumping and routes."""
    survey = Survey.of(columns, mover)
    progress(WALKING_SHARE)
    start = VOID
    if scene.start is not None:
        start = survey.landing(scene.start)
        if start == VOID:
            raise start_with_no_floor(scene, scene.start, mover.profile)
    connectors = list(connector_crossings(survey, scene.connectors))
    return Inspection(Reach.of(survey, start, connectors, _part_of(progress, WALKING_SHARE, 1)), scene)


def _goals(inspection: Inspection) -> list[Goal]:
    return [goal_of(inspection.reach, inspection.scene, landmark) for landmark in inspection.scene.goals]


def audit_of(level: LevelScene, movers: Sequence[Mover], progress: Progress = lambda share: None) -> Audit:
    """Returns what a character can reach. `movers` is that character, and then any old self to compare with."""
    scene = Scene.of(level)
    tiling = Tiling(min(mover.profile.radius for mover in movers) / CELLS_PER_RADIUS)
    played = _triangles_in_play(scene, movers, tiling)
    columns = Columns.of(scene.faces, tiling, played, scene.box, _part_of(progress, 0, SURFACE_SHARE))

    shares = np.linspace(SURFACE_SHARE, 1, len(movers) + 1).tolist()
    current, *older = (
        _inspection(scene, columns, mover, _part_of(progress, shares[i], shares[i + 1]))
        for i, mover in enumerate(movers)
    )
    goals = _goals(current)
    changes = changes_of(current, older[0], goals, _goals(older[0])) if older else []

    played_faces = np.unique(played.face)
    played_triangles = scene.faces.triangles[played_faces]
    return Audit(
        axes=level.axes,
        played=played_triangles,
        goals=goals,
        changes=changes,
        roles={**level.roles, "scenery": scene.names_without(played_faces)},
        warnings=[
            *level.warnings,
            *cautions_about_axes(played_triangles, movers[0].profile),
            *cautions_about_routes(current.reach, scene, goals),
        ],
        _inspection=current,
    )
