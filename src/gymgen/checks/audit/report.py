"""An audit from end to end: from a level file and a character to goals, links and findings."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from gymgen.character.metrics.cautions import qualifications
from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import PASSABLE
from gymgen.checks.audit.changes import changes_of
from gymgen.checks.audit.findings import Finding, findings_of
from gymgen.checks.audit.reach import Goal, Leg, Progress, Reach, cell_for
from gymgen.checks.audit.spans import Spans
from gymgen.core.errors import Caution, Option, refusal
from gymgen.files.meshes.level import LevelMesh
from gymgen.world.geometry.mesh import Floats, facings

MOST_CELLS = 30_000_000  # Cells that triangles touch. Each million takes about 0.3 GB.
MOST_CELLS_ACROSS = 30_000
SMALLEST_LEVEL, LARGEST_LEVEL = 2, 500  # Body heights across. Outside these, the unit is probably wrong.
_UP = {"y": np.eye(3), "z": np.array([(1.0, 0, 0), (0, 0, -1), (0, 1, 0)])}


@dataclass(frozen=True)
class Axes:
    """The file's unit and up axis. Points are given and reported in them, as the user's editor shows them."""

    unit_m: float = 1
    up: str = "y"

    def to_metres(self, points: Floats) -> Floats:
        return np.asarray(points @ _UP[self.up] * self.unit_m)

    def to_file(self, points: Floats) -> Floats:
        return np.asarray(points @ _UP[self.up].T / self.unit_m)


@dataclass(frozen=True)
class Audit:
    triangles: Floats
    reach: Reach
    goals: list[Goal]
    findings: list[Finding]
    changes: list[Finding]
    warnings: list[str | Caution]

    @cached_property
    def links(self) -> list[Leg]:
        return [self.reach.leg_of(link) for link in (*self.reach.sure.links, *self.reach.doubtful_links)]

    @property
    def has_failed(self) -> bool:
        return bool(self.changes) or any(goal.tier not in PASSABLE for goal in self.goals)


def _check_size(path: Path, triangles: Floats, cell_m: float, mover: Mover) -> None:
    low, high = triangles.min(axis=1), triangles.max(axis=1)
    flat = np.abs(facings(triangles)[:, 1]) / 2
    cells = (flat / cell_m**2 + (high - low)[:, ::2].sum(axis=1) / cell_m + 1).sum()
    size_m = high.max(axis=0) - low.min(axis=0)
    if cells > MOST_CELLS or size_m.max() / cell_m > MOST_CELLS_ACROSS:
        across = " x ".join(mover.profile.notation.number(round(each)) for each in size_m[::2].tolist())
        what = f"at {across} {mover.profile.unit}, it is past the limit of {MOST_CELLS:,} cells"
        what += f", or {MOST_CELLS_ACROSS:,} across"
        fix = "if the file is in centimetres, say so; otherwise audit it a part at a time"
        raise refusal(path, what, fix, Option("unit", "cm"))


def _warnings(triangles: Floats, mover: Mover) -> Iterator[str | Caution]:
    profile, size_m = mover.profile, np.ptp(triangles, axis=(0, 1))
    if not SMALLEST_LEVEL <= size_m[::2].max() / profile.height <= LARGEST_LEVEL:
        show = profile.notation.show
        sizes = f"The level is {show(size_m[::2].max())} across, for a body {show(profile.height)} tall."
        yield Caution(f"{sizes} Check the file's unit.", Option("unit"))
    yield from qualifications(mover)
    if profile.wall_jump:
        yield "Routes by wall jumps are not searched, so what has no other route is called uncertain, not impossible."
    facing = facings(triangles)
    up, down, sideways = (np.maximum(each, 0).sum() for each in (facing[:, 1], -facing[:, 1], facing[:, 2]))
    if up < 0.1 * down:
        yield "Almost every level face looks down. Its normals may be flipped."
    elif size_m[1] > 2 * size_m[2] and sideways > 2 * up:
        yield Caution("The level seems to be standing on its side. If Z is up in this file, say so.", Option("up", "z"))


def audit_of(
    path: Path,
    level: LevelMesh,
    axes: Axes,
    movers: Sequence[Mover],
    *,
    start: Floats | None,
    goals: Mapping[str, Floats],
    progress: Progress = lambda share: None,
) -> Audit:
    """`movers` is the character, and then its old self if there is one to compare with. Points are the file's."""
    triangles, cell_m = axes.to_metres(level.triangles), min(map(cell_for, movers))
    _check_size(path, triangles, cell_m, movers[0])
    warnings = list(_warnings(triangles, movers[0]))
    if start is None and level.spawns:
        name, start = next(iter(level.spawns.items()))
        warnings += [f"The level has {len(level.spawns)} spawns, and {name} is used."] if len(level.spawns) > 1 else []
    if start is None and goals:
        raise refusal(
            Option("goals"),
            "a goal needs a start",
            "add a node called 'spawn' to the level, or give one",
            Option("start", "X,Y,Z"),
        )
    start_m = None if start is None else axes.to_metres(start)
    wanted = {} if start is None else {name: axes.to_metres(at) for name, at in (goals or level.goals).items()}

    spans = Spans.of(triangles, cell_m, lambda share: progress(0.2 * share))
    reaches = [
        Reach.of(spans, mover, start_m, lambda share, i=i: progress(0.2 + 0.8 * (i + share) / len(movers)))  # type: ignore[misc]
        for i, mover in enumerate(movers)
    ]
    if start is not None and start_m is not None and reaches[0].span_under(start_m) < 0:
        what = f"the body cannot stand at or below {','.join(f'{each:g}' for each in start.tolist())}"
        fix = "give a point on a floor, in the file's own units and axes."
        if len(floor := spans.points[reaches[0].sure.survey.patches.is_easy]):
            nearest = axes.to_file(floor[np.linalg.norm(floor - start_m, axis=1).argmin()])
            fix += f" The nearest is {','.join(f'{each + 0.0:g}' for each in nearest.round(2).tolist())}."
        options = [each.option for each in warnings if isinstance(each, Caution)]
        raise refusal(Option("start"), what, " ".join([fix, *map(str, warnings)]), *options)
    found = [[reach.goal(name, at) for name, at in wanted.items()] for reach in reaches]
    warnings += (f"There is nowhere to stand at {goal.name}." for goal in found[0] if not goal.has_floor)
    changes = changes_of(reaches[0], reaches[1], found[0], found[1]) if reaches[1:] else []
    return Audit(triangles, reaches[0], found[0], findings_of(reaches[0]), changes, warnings)
