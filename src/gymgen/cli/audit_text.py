"""What `gymgen audit` reads from its options, and what it prints."""

import re
from pathlib import Path

import click
import numpy as np

from gymgen.character.importers.values import number
from gymgen.character.profile.schema import OWN_UNIT
from gymgen.cli.printing import heading, table
from gymgen.core.errors import BadValue, listing, quoted, refusal
from gymgen.core.json_text import JsonObject, json_text
from gymgen.core.text import printable
from gymgen.core.units import Units, plain
from gymgen.files.meshes.level import FARTHEST
from gymgen.proof.audit.jumping.crossing import Link
from gymgen.proof.audit.routes.result import Audit
from gymgen.proof.audit.routes.wording import NO_START, ROLES, TITLES, area_text, move_text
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
    def at(point_m: Floats) -> list[float]:
        return [round(each, 4) + 0.0 for each in audit.axes.to_file(point_m).tolist()]

    def record(link: Link) -> JsonObject:
        return {
            "from": at(link.start),
            "to": at(link.end),
            "kind": link.kind,
            "tier": link.verdict.tier,
            "speed": round(link.verdict.speed_mps, 4),
            "needs": link.verdict.needs,
            "gap": round(link.gap_m, 3),
            "rise": round(link.rise_m, 3) + 0.0,
        }

    document = {
        "goals": [
            {
                "name": goal.name,
                "at": at(goal.at),
                "tier": goal.tier,
                "route": [record(leg) for leg in goal.route],
                "hardest": goal.hardest and record(goal.hardest),
            }
            for goal in audit.goals
        ],
        "links": [record(link) for link in audit.links],
        "findings": [
            {"kind": each.kind, "at": at(each.at), "message": each.message, "meshes": each.meshes}
            for each in audit.findings
        ],
        "taken": audit.roles,
    }
    click.echo(json_text(document), nl=False)


def _print_goals(audit: Audit) -> None:
    for goal in audit.goals:
        heading(f"Goal {printable(goal.name)}: {goal.tier}")
        rows = [
            (
                leg.verdict.tier,
                printable(move_text(audit.reach.mover, leg)),
                f"from {audit.axes.text(leg.start)}",
                "<- hardest" if leg is goal.hardest else "",
            )
            for leg in goal.route
        ]
        table(rows or [("on foot all the way" if goal.is_sure else "no route",)])


def _print_findings(audit: Audit) -> None:
    for kind, title in TITLES.items():
        rows = []
        for i, finding in enumerate(audit.listed, 1):
            meshes = f" ({', '.join(finding.meshes)})" if finding.meshes else ""
            if finding.kind == kind:
                rows.append((f"{i}.", f"at {audit.axes.text(finding.at)}", printable(finding.message + meshes), ""))
        if rows:
            more = sum(each.kind == kind for each in audit.findings) - len(rows)
            heading(title + (f" (and {more} smaller, in the report)" if more else ""))
            table(rows, right=(0,))


def print_report(audit: Audit, folder: Path) -> None:
    reach = audit.reach
    units = audit.reach.mover.profile.notation
    click.secho(f"{reach.mover.profile.name} in {len(audit.played):,} triangles", bold=True)
    for role, names in audit.roles.items():
        if names:
            click.echo(f"  {ROLES[role]}: {printable(listing(list(dict.fromkeys(names))))}")
    if reach.has_start:
        heading(f"Floor, by the easiest way there from {audit.axes.text(audit.start)}")
        table([(grade.tier, area_text(units, size_m2)) for grade, size_m2 in audit.floor_m2.items()], right=(1,))
    else:
        click.echo(f"{NO_START.removesuffix('.')} (--from=X,Y,Z).")
    _print_goals(audit)
    _print_findings(audit)
    click.echo(f"\nOpen {folder / 'report.html'} to see it on a map, or {folder / 'overlay.glb'} to see it in 3D.")
