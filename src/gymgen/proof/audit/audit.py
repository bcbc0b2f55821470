"""An audit from end to end: from a level and a character to goals, links and findings."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from gymgen.character.metrics.cautions import qualifications
from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Tier, Verdict
from gymgen.core.errors import Caution, GymgenError, Option, listing, quoted, refusal
from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.routes.changes import changes_of
from gymgen.proof.audit.routes.findings import Finder
from gymgen.proof.audit.routes.goals import Goal, goal_of
from gymgen.proof.audit.routes.graph import Network
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.routes.result import Audit
from gymgen.proof.audit.scene import Scene
from gymgen.proof.audit.surface.columns import VOID, Columns
from gymgen.proof.audit.surface.faces import NO_FLOOR
from gymgen.proof.audit.surface.tiles import MOST_CELLS, MOST_TILES_ACROSS, Range, Shares, Tiling, TooLarge, in_play
from gymgen.proof.audit.walking.survey import Survey
from gymgen.world.geometry.mesh import Floats, facings
from gymgen.world.scene import Axes, LevelScene

CELLS_PER_RADIUS = 2
DEEPEST_FALL = 30  # Body heights. What lies only under a longer fall is scenery, unless a goal or a link is on it.
HIGHEST_SHOWN = 15  # Body heights above what can be jumped to.
SMALLEST_LEVEL, LARGEST_LEVEL = 2, 500  # Body heights across. Outside these, the unit is probably wrong.
Progress = Callable[[float], None]


def _too_large(path: str, scene: Scene, cells: Floats, mover: Mover, cell_m: float) -> GymgenError:
    mesh = int(np.bincount(scene.mesh_of, cells).argmax())
    units = mover.profile.notation
    size_m = np.ptp(scene.faces.triangles[scene.mesh_of == mesh], axis=(0, 1))
    hectares = MOST_CELLS * cell_m**2 / 1e4
    across_km = MOST_TILES_ACROSS * Tiling(cell_m).tile_m / 1e3
    limit = f"{hectares:.3g} hectares of surface, {across_km:.3g} km across"
    what = (
        f"it is past the limit for this body, of {limit}. Its largest mesh is {quoted(scene.meshes[mesh])}, "
        f"{units.roughly(size_m[0])} x {units.roughly(size_m[2])} {units.length}"
    )
    fix = "leave that mesh out, audit a part at a time, or say so if the file is in centimetres"
    options = [Option("ignore", "NAME"), Option("box", "X0,Y0,Z0,X1,Y1,Z1"), Option("unit", "cm")]
    if scene.start is None:
        fix = f"give a start, so that distant scenery is skipped; or {fix}"
        options = [Option("start", "X,Y,Z"), *options]
    return refusal(path, what, fix, *options)


def _seeds(scene: Scene, height_m: float) -> Floats:
    """Where the flood of tiles begins: at each marker, and on the floor under it."""
    faces = scene.faces
    if scene.start is None:
        return np.clip(faces.triangles[:, 0], scene.box.low, scene.box.high)
    dropped = [scene.start, *(np.array(end) for each in scene.connectors for trip in each.trips for end in trip)]
    seeds = [target.at_m for target in scene.targets]
    for point in dropped:
        is_under = (
            (faces.bounds.low <= point + height_m) & (faces.bounds.high + height_m >= (point[0], -np.inf, point[2]))
        ).all(axis=1)
        tops = faces.bounds.high[is_under & (faces.gradients < NO_FLOOR), 1]
        seeds += [point, np.array([point[0], min(point[1], tops.max() if len(tops) else point[1]), point[2]])]
    return np.array(seeds)


def _shares(path: str, scene: Scene, movers: Sequence[Mover], tiling: Tiling) -> Shares:
    height_m = max(mover.profile.height for mover in movers)
    down_m = DEEPEST_FALL * height_m
    bounded = [mover.bounded for mover in movers]
    across_m = max(mover.gap_m("never", rise_m=-down_m) for mover in bounded)
    up_m = max(mover.band("ledge").never for mover in bounded) + HIGHEST_SHOWN * height_m
    try:
        return in_play(
            scene.faces, tiling, seeds=_seeds(scene, height_m), reach=Range(across_m, up_m, down_m), box=scene.box
        )
    except TooLarge as error:
        raise _too_large(path, scene, error.cells, movers[0], tiling.cell_m) from None


def _doubts_about_axes(triangles: Floats, mover: Mover) -> Iterator[str | Caution]:
    profile = mover.profile
    size_m = np.ptp(triangles, axis=(0, 1))
    if not SMALLEST_LEVEL <= size_m[::2].max() / profile.height <= LARGEST_LEVEL:
        show = profile.notation.show
        sizes = f"The level is {show(size_m[::2].max())} across, for a body {show(profile.height)} tall."
        yield Caution(f"{sizes} Check the file's unit.", Option("unit"))
    facing = facings(triangles)
    up, down, sideways = (np.maximum(each, 0).sum() for each in (facing[:, 1], -facing[:, 1], facing[:, 2]))
    if up < 0.1 * down:
        yield "Almost every level face looks down. Its normals may be flipped."
    elif size_m[1] > 2 * size_m[2] and sideways > 3 * up:
        yield Caution("The level seems to be standing on its side. If Z is up in this file, say so.", Option("up", "z"))


def _no_floor(where: Option, point: Floats, scene: Scene, axes: Axes, mover: Mover) -> GymgenError:
    typed = ",".join(f"{each + 0.0:g}" for each in axes.to_file(point).round(4).tolist())
    fix = "give a point over a floor, in the file's own units and axes."
    faces = scene.faces
    if len(floors := faces.triangles[faces.gradients < 0.5].mean(axis=1)):
        nearest = axes.to_file(floors[np.linalg.norm(floors - point, axis=1).argmin()])
        fix += f" The nearest is {','.join(f'{each + 0.0:g}' for each in nearest.round(2).tolist())}."
    doubts = list(_doubts_about_axes(faces.triangles, mover))
    options = [each.option for each in doubts if isinstance(each, Caution)]
    if not ((scene.box.low <= point) & (point <= scene.box.high)).all():
        fix = "move it inside the box, or widen that"
        doubts = []
        options = [Option("box")]
    return refusal(where, f"the body cannot stand at or below {typed}", " ".join([fix, *map(str, doubts)]), *options)


def _declared_links(survey: Survey, scene: Scene) -> Iterator[Crossing]:
    """Less those with an end where this body cannot stand. One that begins overhead takes a jump to enter."""
    mover = survey.body.mover
    for name, (entrance, way_out) in ((each.name, trip) for each in scene.connectors for trip in each.trips):
        source = survey.landing(np.array(entrance))
        target = survey.landing(np.array(way_out))
        if VOID not in (source, target):
            start, end = survey.columns.points(np.array([source, target]))
            overhead_m = float(entrance[1] - start[1]) - mover.profile.height
            is_sure = overhead_m <= (mover.jumps.lowest_apex_m(mover.arc) if mover.can_jump else 0)
            tier: Tier = "comfortable" if overhead_m <= 0 else "challenging" if is_sure else "uncertain"
            verdict = Verdict(tier, mover.profile.run_speed)
            yield Crossing("link", start, end, source, target, verdict, rise_m=float(end[1] - start[1]), about=name)


def _reach(columns: Columns, scene: Scene, axes: Axes, mover: Mover, progress: Progress) -> Reach:
    survey = Survey.of(columns, mover)
    progress(0.4)
    start = VOID if scene.start is None else survey.landing(scene.start)
    if scene.start is not None and start == VOID:
        raise _no_floor(Option("start"), scene.start, scene, axes, mover)
    return Reach.of(survey, start, list(_declared_links(survey, scene)), lambda share: progress(0.4 + 0.6 * share))


def _warnings(reach: Reach, scene: Scene, level: LevelScene, goals: list[Goal]) -> Iterator[str | Caution]:
    yield from qualifications(reach.mover)
    if reach.beyond is Grade.UNCERTAIN:
        yield "Routes by wall jumps are not searched, so what has no other route is called uncertain, not impossible."
    if level.box_m is not None and not all(goal.is_sure for goal in goals):
        yield Caution("A route that leaves the box is not searched.", Option("box"))
    if barred := [goal for goal in goals if goal.grade is Grade.IMPOSSIBLE]:
        steered = Reach(Network(reach.survey, [*reach.network.links, *reach.ways_round]), reach.doubts, reach.start)
        if names := [goal.name for goal in barred if steered.has_route[reach.survey.patches.covering[goal.span]]]:
            yield f"No straight jump leads to {listing(names)}, but a player may steer round a wall in mid-air."
    if aloft := [link.about for link in reach.network.links if link.kind == "link" and not link.verdict.passable]:
        yield f"These links begin too far above their floor for a plain jump, so they are uncertain: {listing(aloft)}."
    if reach.is_buried:
        yield Caution("The start seems to be inside a solid mesh.", Option("start"))
    used = {link.about for link in reach.network.links if link.kind == "link"}
    if unused := list(dict.fromkeys(each.name for each in scene.connectors if each.name not in used)):
        yield f"These links have an end with no floor under it, and are left out: {listing(unused)}."
    yield from (
        f"There is nowhere to stand or to jump from near {goal.name}." for goal in goals if not goal.is_near_a_floor
    )


def audit_of(level: LevelScene, movers: Sequence[Mover], progress: Progress = lambda share: None) -> Audit:
    """`movers` is the character, and then its old self if there is one to compare with."""
    scene = Scene.of(level)
    tiling = Tiling(min(mover.profile.radius for mover in movers) / CELLS_PER_RADIUS)
    shares = _shares(level.where, scene, movers, tiling)
    if not len(shares) and scene.start is not None:
        raise _no_floor(Option("start"), scene.start, scene, level.axes, movers[0])
    if not len(shares):
        raise refusal(
            Option("box"), "nothing of the level is in it", "give its corners in the file's own units and axes"
        )
    columns = Columns.of(scene.faces, tiling, shares, scene.box, lambda share: progress(0.2 * share))

    def progress_of(rank: int) -> Progress:
        return lambda share: progress(0.2 + 0.8 * (rank + share) / len(movers))

    finders = [Finder(_reach(columns, scene, level.axes, each, progress_of(i)), scene) for i, each in enumerate(movers)]
    goals = [[goal_of(finder.reach, scene, target) for target in scene.targets] for finder in finders]
    is_played = np.bincount(scene.mesh_of[shares.face], minlength=len(scene.meshes)) > 0
    played = scene.faces.triangles[np.unique(shares.face)]
    return Audit(
        axes=level.axes,
        played=played,
        finder=finders[0],
        goals=goals[0],
        changes=changes_of(finders[0], finders[1], goals[0], goals[1]) if finders[1:] else [],
        roles={**level.roles, "scenery": [scene.meshes[mesh] for mesh in np.flatnonzero(~is_played).tolist()]},
        warnings=[
            *level.warnings,
            *_doubts_about_axes(played, movers[0]),
            *_warnings(finders[0].reach, scene, level, goals[0]),
        ],
    )
