"""What `gymgen audit` prints."""

from pathlib import Path

import click

from gymgen.cli.printing import heading, table
from gymgen.core.errors import listing
from gymgen.core.json_text import json_text
from gymgen.core.text import printable
from gymgen.proof.audit.report.plain_report import json_document, report_of
from gymgen.proof.audit.report.titles import FINDING_TITLES, NO_START, ROLE_TITLES
from gymgen.proof.audit.routes.findings.finding import Finding
from gymgen.proof.audit.routes.result import Audit
from gymgen.proof.audit.routes.wording import area_text


def print_json(audit: Audit) -> None:
    click.echo(json_text(json_document(report_of(audit))), nl=False)


def _print_roles(audit: Audit) -> None:
    for role, names in audit.roles.items():
        if names:
            distinct_names = list(dict.fromkeys(names))
            click.echo(f"  {ROLE_TITLES[role]}: {printable(listing(distinct_names))}")


def _print_floor_areas(audit: Audit) -> None:
    heading(f"Floor, by the easiest way there from {audit.axes.text(audit.start)}")
    table([(grade.tier, area_text(audit.units, size_m2)) for grade, size_m2 in audit.floor_m2.items()], right=(1,))


def _print_goals(audit: Audit) -> None:
    for goal in audit.goals:
        heading(f"Goal {printable(goal.name)}: {goal.tier}")
        rows = [
            (
                crossing.verdict.tier,
                printable(audit.crossing_text(crossing)),
                f"from {audit.axes.text(crossing.start)}",
                "<- hardest" if crossing is goal.hardest else "",
            )
            for crossing in goal.route
        ]
        table(rows or [("on foot all the way" if goal.is_sure else "no route",)])


def _finding_row(audit: Audit, finding: Finding, rank: int) -> tuple[str, ...]:
    meshes = f" ({', '.join(finding.meshes)})" if finding.meshes else ""
    return f"{rank}.", f"at {audit.axes.text(finding.at)}", printable(finding.message + meshes), ""


def _print_findings(audit: Audit) -> None:
    for kind, title in FINDING_TITLES.items():
        ranked = enumerate(audit.listed, 1)
        rows = [_finding_row(audit, finding, rank) for rank, finding in ranked if finding.kind == kind]
        if rows:
            unlisted = sum(finding.kind == kind for finding in audit.findings) - len(rows)
            heading(f"{title} (and {unlisted} smaller, in the report)" if unlisted else title)
            table(rows, right=(0,))


def print_report(audit: Audit, folder: Path) -> None:
    """Prints an audit for a person to read. `folder` is where its pictures were written."""
    click.secho(f"{audit.character_name} in {len(audit.played):,} triangles", bold=True)
    _print_roles(audit)
    if audit.has_start:
        _print_floor_areas(audit)
    else:
        click.echo(f"{NO_START.removesuffix('.')} (--from=X,Y,Z).")
    _print_goals(audit)
    _print_findings(audit)
    click.echo(f"\nOpen {folder / 'report.html'} to see it on a map, or {folder / 'overlay.glb'} to see it in 3D.")
