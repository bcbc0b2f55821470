"""What `gymgen audit` reads from its options, and what it prints."""

import re
from pathlib import Path

import click
import numpy as np

from gymgen.character.importers.values import number
from gymgen.character.profile.schema import OWN_UNIT
from gymgen.cli.printing import heading, table
from gymgen.core.errors import BadValue, listing, quoted, refusal
from gymgen.core.json_text import json_text
from gymgen.core.text import printable
from gymgen.core.units import Units, plain
from gymgen.files.meshes.level import FARTHEST
from gymgen.proof.audit.report.plain_report import json_document, report_of
from gymgen.proof.audit.routes.findings import Finding
from gymgen.proof.audit.routes.result import Audit
from gymgen.proof.audit.routes.wording import NO_START, ROLES, TITLES, area_text
from gymgen.world.geometry.mesh import Floats


def _numbers(text: str, count: int) -> Floats | None:
    values = [number(part) for part in re.split(r"[,;:\s()\[\]]+", plain(text).strip("()[] "))]
    if len(values) != count or any(value is None or abs(value) > FARTHEST for value in values):
        return None
    return np.array(values, np.float64)


def point(text: str, flag: str) -> Floats:
    if (values := _numbers(text, 3)) is None:
        raise refusal(flag, f"{quoted(text)} is not a point", f"give three numbers, as in {flag}=-1.5,0,12")
    return values


def two_points(text: str, flag: str, example: str) -> Floats:
    if (values := _numbers(text, 6)) is None:
        raise refusal(flag, f"{quoted(text)} is not two points", f"give six numbers, as in {flag}={example}")
    return values.reshape(2, 3)


def unit_m(text: str, units: Units) -> float:
    try:
        return OWN_UNIT.read(text if re.match(r"\s*[\d.]", text) else f"1 {text}", Units(units.length, units.own))
    except BadValue as error:
        raise error.at("--unit") from None


def print_json(audit: Audit) -> None:
    click.echo(json_text(json_document(report_of(audit))), nl=False)


def _print_roles(audit: Audit) -> None:
    for role, names in audit.roles.items():
        if names:
            distinct_names = list(dict.fromkeys(names))
            click.echo(f"  {ROLES[role]}: {printable(listing(distinct_names))}")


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
    for kind, title in TITLES.items():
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
