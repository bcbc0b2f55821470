"""An audit as plain values: what a script gets, and what `--json` prints.

Every point is in the level file's own unit and axes, as its editor shows them. Sizes are in metres, and speeds in
metres a second. Each attribute is the JSON field of the same name, but for `from_`, since `from` is a keyword.
"""

from dataclasses import asdict, dataclass

from gymgen.character.motion.tiers import Tier
from gymgen.core.json_text import JsonObject
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.routes.findings.finding import Finding
from gymgen.proof.audit.routes.goals import Goal
from gymgen.proof.audit.routes.result import Audit
from gymgen.world.geometry.mesh import Floats
from gymgen.world.scene import Axes

# How many decimals are kept. More would show float noise in a diff of two reports, and fewer would hide real changes.
POINT_DECIMALS = 4
SPEED_DECIMALS = 4
SIZE_DECIMALS = 3
TIME_DECIMALS = 2

Position = tuple[float, float, float]


@dataclass(frozen=True)
class ReportedLink:
    """One way from a floor to another."""

    from_: Position  # Where the run-up begins.
    to: Position  # Where the feet come down.
    kind: str  # `jump`, `drop`, `mantle`, `link` if the level declares it, or `walk` for a hard stretch on foot.
    tier: Tier
    speed: float  # At which it gets that tier.
    needs: tuple[str, ...]  # The abilities that it takes.
    gap: float  # From edge to edge, seen from above.
    rise: float  # Of the landing over the take-off. It is negative for a way down.


@dataclass(frozen=True)
class ReportedTime:
    """How long the route to a goal takes from one start."""

    from_: str  # The start's name.
    time: float | None  # In seconds at a run, or None if there is no route.


@dataclass(frozen=True)
class ReportedGoal:
    """A goal or a forbidden place, and the easiest way to it from the start."""

    name: str
    at: Position
    tier: Tier
    route: tuple[ReportedLink, ...]  # In order. It is empty for a comfortable walk, and where there is no way.
    hardest: ReportedLink | None  # Of the route.
    needs: tuple[str, ...] = ()  # The abilities on its route.
    time: float | None = None  # In seconds at a run, from the first start. It is None if there is no route.
    times: tuple[ReportedTime, ...] = ()  # From each start, if there are several.
    reason: str = ""  # Why it is uncertain or impossible.


@dataclass(frozen=True)
class ReportedFinding:
    """A place that a designer should go and look at."""

    kind: str  # Such as `trap`, `one_way`, `narrow` or `unreachable`.
    at: Position
    message: str
    meshes: tuple[str, ...]  # The names of the meshes there.


@dataclass(frozen=True)
class Taken:
    """The names of the level's nodes, by what the audit took them as."""

    spawn: tuple[str, ...] = ()
    goals: tuple[str, ...] = ()
    links: tuple[str, ...] = ()  # Lifts, ladders, pads and teleporters.
    collision: tuple[str, ...] = ()  # Meshes and shapes that are there only to collide.
    replaced: tuple[str, ...] = ()  # Drawn meshes that those stand in for.
    markers: tuple[str, ...] = ()  # Small meshes that only show where a spawn, a goal or a link is.
    not_solid: tuple[str, ...] = ()  # By their names or their flags.
    ignored: tuple[str, ...] = ()  # Left out on request.
    scenery: tuple[str, ...] = ()  # Too far from any floor in play to matter.
    forbidden: tuple[str, ...] = ()
    pickups: tuple[str, ...] = ()
    deadly: tuple[str, ...] = ()  # Nodes and materials.
    doors: tuple[str, ...] = ()  # They are taken as open.


@dataclass(frozen=True)
class Report:
    """What a character can reach in a level."""

    goals: tuple[ReportedGoal, ...]
    links: tuple[ReportedLink, ...]  # Every sure or uncertain way between two floors that was found.
    findings: tuple[ReportedFinding, ...]  # Changes against an older profile first, then by the area at stake.
    taken: Taken
    warnings: tuple[str, ...]
    forbidden: tuple[ReportedGoal, ...] = ()  # Each must be impossible.


def report_of(audit: Audit) -> Report:
    """Returns the audit's results as plain values, which hold on to none of its arrays."""
    return Report(
        goals=tuple(_reported_goal(audit, goal) for goal in audit.goals),
        forbidden=tuple(_reported_goal(audit, place) for place in audit.forbidden),
        links=tuple(_reported_link(crossing, audit.axes) for crossing in audit.crossings),
        findings=tuple(_reported_finding(finding, audit.axes) for finding in audit.findings),
        taken=Taken(**{role: tuple(names) for role, names in audit.roles.items()}),
        warnings=tuple(str(warning) for warning in audit.warnings),
    )


def json_document(report: Report) -> JsonObject:
    """Returns the document that `--json` prints: the whole report but its warnings, which go to stderr."""
    return {
        "goals": [asdict(goal, dict_factory=_json_fields) for goal in report.goals],
        "forbidden": [asdict(place, dict_factory=_json_fields) for place in report.forbidden],
        "links": [asdict(link, dict_factory=_json_fields) for link in report.links],
        "findings": [asdict(finding) for finding in report.findings],
        "taken": asdict(report.taken),
    }


def _json_fields(fields: list[tuple[str, object]]) -> JsonObject:
    return {name.removesuffix("_"): value for name, value in fields}


def _position(point_m: Floats, axes: Axes) -> Position:
    # Adding 0.0 turns -0.0 into 0.0.
    x, y, z = (round(coordinate, POINT_DECIMALS) + 0.0 for coordinate in axes.to_file(point_m).tolist())
    return x, y, z


def _reported_link(crossing: Crossing, axes: Axes) -> ReportedLink:
    return ReportedLink(
        from_=_position(crossing.start, axes),
        to=_position(crossing.end, axes),
        kind=crossing.kind,
        tier=crossing.verdict.tier,
        speed=round(crossing.verdict.speed_mps, SPEED_DECIMALS),
        needs=crossing.verdict.needs,
        gap=round(crossing.gap_m, SIZE_DECIMALS),
        rise=round(crossing.rise_m, SIZE_DECIMALS) + 0.0,
    )


def _seconds(time_s: float | None) -> float | None:
    return None if time_s is None else round(time_s, TIME_DECIMALS)


def _reported_goal(audit: Audit, goal: Goal) -> ReportedGoal:
    axes = audit.axes
    times_s = audit.times_s.get(goal, ()) if len(audit.start_names) > 1 else ()
    return ReportedGoal(
        name=goal.name,
        at=_position(goal.at, axes),
        tier=goal.tier,
        route=tuple(_reported_link(crossing, axes) for crossing in goal.route),
        hardest=_reported_link(goal.hardest, axes) if goal.hardest else None,
        needs=goal.needs,
        time=_seconds(goal.time_s),
        times=tuple(map(ReportedTime, audit.start_names, map(_seconds, times_s))),
        reason=audit.reason_for(goal),
    )


def _reported_finding(finding: Finding, axes: Axes) -> ReportedFinding:
    return ReportedFinding(finding.kind, _position(finding.at, axes), finding.message, finding.meshes)
