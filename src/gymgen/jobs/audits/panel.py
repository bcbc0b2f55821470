"""One level's audit as a list for an editor's panel, which only shows it. docs/scenes.md describes the file."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from gymgen.core.errors import listing
from gymgen.core.json_text import JsonObject
from gymgen.files.manifest.reading import read_manifest
from gymgen.jobs.audit import audit_file, save_pictures
from gymgen.jobs.audits.entries import ProjectAudits
from gymgen.jobs.mesh import MeshRequest
from gymgen.jobs.project_file import nearest
from gymgen.proof.audit.routes.findings.finding import ShownMove
from gymgen.proof.audit.routes.goals import Goal
from gymgen.proof.audit.routes.result import Audit
from gymgen.world.geometry.mesh import Floats

MOST_ROWS = 200  # An editor's list gets slow with many more, and the report has the rest.
DECIMALS = 3
LIFT_HEIGHTS = 0.05  # How far over the floor a line is drawn, in body heights. With less, the floor hides it.
MARK_HEIGHTS = 0.2  # Half the width of the cross that marks a place.


def _strokes(audit: Audit, at: Floats, lines: list[Floats]) -> list[float]:
    """Returns a cross at a place and some lines, as the two ends of each straight stroke, in one flat list."""
    height_m = audit.profile.height
    cross = [np.array([at - arm, at + arm]) for arm in MARK_HEIGHTS * height_m * np.eye(3)]
    ends = np.concatenate([np.stack([line[:-1], line[1:]], axis=1) for line in (*cross, *lines)])
    ends[..., 1] += LIFT_HEIGHTS * height_m
    return list(audit.axes.to_file(ends).round(DECIMALS).ravel().tolist())


def _row(
    audit: Audit, severity: str, text: str, *, at: Floats, move: ShownMove | None, route: Goal | None = None
) -> JsonObject:
    lines = [
        ShownMove.of(line.crossing).line if line.crossing else line.points for line in (route.lines if route else ())
    ]
    lines += [move.line] if move else []
    middle = (move.start + move.end) / 2 if move and severity != "well" else at
    span_m = float(np.linalg.norm(move.end - move.start)) if move else 0
    return {
        "severity": severity,
        "text": text,
        "at": audit.axes.to_file(middle).round(DECIMALS).tolist(),
        "size": round(max(span_m, 3 * audit.profile.height) / audit.axes.unit_m, DECIMALS),
        "strokes": _strokes(audit, at, lines),
    }


def _rows(audit: Audit) -> Iterator[JsonObject]:
    for goal in sorted((each for each in audit.goals if not each.is_sure), key=lambda goal: -goal.grade):
        text = f"{goal.name} is {goal.tier}. {audit.reason_for(goal)}"
        yield _row(audit, "broken", text, at=goal.at, move=audit.move_for(goal), route=goal)
    for place in audit.breaches:
        text = f"The forbidden place {place.name} is {place.tier}, and it must be impossible."
        yield _row(audit, "broken", text, at=place.at, move=audit.move_for(place), route=place)
    for finding in audit.listed:
        yield _row(audit, "finding", finding.message, at=finding.at, move=finding.move)
    for goal in (each for each in audit.goals if each.is_sure):
        way = (
            f"The hardest move is {audit.crossing_text(goal.hardest)}."
            if goal.hardest
            else "It is on foot all the way."
        )
        yield _row(audit, "well", f"{goal.name} is {goal.tier}. {way}", at=goal.at, move=None, route=goal)


def _headline(audit: Audit) -> str:
    findings = f"{len(audit.findings)} finding{'' if len(audit.findings) == 1 else 's'}"
    if len(audit.listed) < len(audit.findings):
        findings += ", not all listed here"
    if not audit.has_start:
        return f"There is no start, so no route is judged. Add the player, or a node called spawn. {findings}."
    if not audit.goals:
        return f"No goal is named. Call a node goal, or add [[audit]] with 'to' in gymgen.toml. {findings}."
    sure = sum(goal.is_sure for goal in audit.goals)
    forbidden = f" Open, though forbidden: {listing([each.name for each in audit.breaches])}." if audit.breaches else ""
    return f"{audit.character_name} surely reaches {sure} of {len(audit.goals)} goals. {findings}.{forbidden}"


def audit_for_panel(level: Path, pack: Path, typed: MeshRequest, out: Path) -> tuple[Audit, JsonObject]:
    """Audits a level as the project's `[[audit]]` would, or else with the pack's own character. `out` is a folder."""
    project = nearest(level.parent) or nearest(pack)
    asked = ProjectAudits(project, mesh=typed).audit_for(level) if project else None
    audit = asked.run() if asked else audit_file(level, read_manifest(pack)["profile"], typed)
    report = save_pictures(audit, level, out) / "report.html"
    rows = list(_rows(audit))[:MOST_ROWS]
    return audit, {"headline": _headline(audit), "report": str(report.resolve()), "rows": rows}
