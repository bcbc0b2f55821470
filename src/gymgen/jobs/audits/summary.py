"""What is kept of one level's audit: enough to list it, and to tell later what has changed."""

from collections.abc import Iterator

import numpy as np
from pydantic import BaseModel, ConfigDict

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import OPENINGS, ObstacleKind, Tier
from gymgen.proof.audit.routes.findings.finding import Finding
from gymgen.proof.audit.routes.goals import Goal
from gymgen.proof.audit.routes.result import Audit
from gymgen.world.geometry.mesh import Floats
from gymgen.world.geometry.solids import Point
from gymgen.world.landmarks import as_point

DECIMALS = 2  # Of a coordinate. With more, float noise would show in a diff of two accepted files.
_LIMIT_NAMES: dict[ObstacleKind, str] = {
    "ledge": "highest sure ledge",
    "gap": "widest sure gap",
    "ceiling": "lowest sure ceiling",
    "door": "narrowest sure opening",
    "step": "highest sure step",
    "slope": "steepest sure slope",
}


class Summary(BaseModel):
    model_config = ConfigDict(extra="ignore", allow_inf_nan=False, frozen=True)  # A later release may add fields.


class PlaceSummary(Summary):
    """A goal or a forbidden place."""

    name: str
    tier: Tier
    at: Point  # In the level's own unit and axes, as all points here are.
    reason: str = ""  # Why it is not sure.
    hardest: str = ""  # The hardest move on the way, in words.
    used: tuple[str, ...] = ()  # The names of the start, pickups, links and meshes on the way.


class FindingSummary(Summary):
    kind: str
    at: Point
    message: str = ""
    meshes: tuple[str, ...] = ()
    offset: Point = (0, 0, 0)  # From the least corner of its first mesh, which stays the same when that is moved.


class CharacterLimit(Summary):
    name: str  # Such as "highest sure ledge".
    size: float  # In metres or degrees, and negated for an opening, so that less is always worse.
    text: str  # The size in the profile's unit, such as "113 cm".


class Extent(Summary):
    """Where a mesh, a place or a link is."""

    name: str
    points: tuple[Point, Point]  # Two corners of its box, or the ends of the link.


class LevelSummary(Summary):
    level: str  # Its path from the project's folder.
    profile: str
    has_start: bool = True
    body_height: float = 1  # In the level's own unit.
    goals: tuple[PlaceSummary, ...] = ()
    forbidden: tuple[PlaceSummary, ...] = ()
    findings: tuple[FindingSummary, ...] = ()
    limits: tuple[CharacterLimit, ...] = ()
    extents: tuple[Extent, ...] = ()

    def to_accept(self) -> "LevelSummary":
        """Returns it with only the extents of what routes use, so that moving a prop does not change the saved file."""
        used = {name for goal in self.goals for name in goal.used}
        return self.model_copy(update={"extents": tuple(each for each in self.extents if each.name in used)})


def _rounded(audit: Audit, point_m: Floats) -> Point:
    return as_point(audit.axes.to_file(point_m).round(DECIMALS) + 0.0)  # Adding 0.0 turns -0.0 into 0.0.


def _place(audit: Audit, goal: Goal) -> PlaceSummary:
    hardest = audit.crossing_text(goal.hardest) if goal.hardest else ""
    at = _rounded(audit, goal.at)
    used = tuple(audit.names_used_by(goal))
    return PlaceSummary(
        name=goal.name, tier=goal.tier, at=at, reason=audit.reason_for(goal), hardest=hardest, used=used
    )


def _finding(audit: Audit, finding: Finding) -> FindingSummary:
    corner = audit.least_corner_of(finding.meshes[0]) if finding.meshes else np.zeros(3)
    return FindingSummary(
        kind=finding.kind,
        at=_rounded(audit, finding.at),
        message=finding.message,
        meshes=finding.meshes,
        offset=_rounded(audit, finding.at - corner),
    )


def _limits(mover: Mover) -> Iterator[CharacterLimit]:
    for kind, name in _LIMIT_NAMES.items():
        size = mover.band(kind).sure
        text = f"{size:.3g} degrees" if kind == "slope" else mover.profile.notation.about(size)
        yield CharacterLimit(name=name, size=round(-size if kind in OPENINGS else size, DECIMALS), text=text)


def summary_of(audit: Audit, *, level: str, profile: str) -> LevelSummary:
    return LevelSummary(
        level=level,
        profile=profile,
        has_start=audit.has_start,
        body_height=round(audit.profile.height / audit.axes.unit_m, DECIMALS),
        goals=tuple(_place(audit, goal) for goal in audit.goals),
        forbidden=tuple(_place(audit, place) for place in audit.forbidden),
        findings=tuple(_finding(audit, finding) for finding in audit.findings),
        limits=tuple(_limits(Mover(audit.profile))),
        extents=tuple(
            Extent(name=name, points=(_rounded(audit, one), _rounded(audit, other)))
            for name, (one, other) in audit.extents().items()
        ),
    )
