"""What `gymgen audit` reads from its options, and what it prints and saves."""

import re
from pathlib import Path

import click
import numpy as np

from gymgen.character.importers.values import number
from gymgen.character.motion.tiers import PASSABLE, TIERS
from gymgen.character.profile.schema import OWN_UNIT
from gymgen.checks.audit.findings import Finding, area_text, move_text
from gymgen.checks.audit.overlay import map_png, overlay_glb
from gymgen.checks.audit.reach import Leg
from gymgen.checks.audit.report import Audit, Axes
from gymgen.cli.printing import heading, table
from gymgen.core.errors import BadValue, quoted, refusal
from gymgen.core.json_text import JsonObject, json_text
from gymgen.core.text import printable
from gymgen.core.units import Units, plain
from gymgen.files.meshes.level import FARTHEST, LevelMesh
from gymgen.files.output.disk import replace_own
from gymgen.world.geometry.mesh import Floats

MOST_OF_A_KIND = 5
TITLES = {
    "lost_route": "Routes that were lost",
    "new_skip": "Skips that opened",
    "one_way": "One-way drops",
    "uncertain_jump": "Jumps that depend on the engine",
    "uncertain_ledge": "Ledges that depend on the engine",
    "uncertain_walk": "Steps, slopes and squeezes that depend on the engine",
    "narrow": "Narrow passages",
    "low": "Low passages",
    "unreachable": "Unreachable areas",
}


def point(text: str, flag: str) -> Floats:
    values = [number(part) for part in re.split(r"[,;\s]+", plain(text).strip("()[] "))]
    if len(values) != 3 or any(value is None or abs(value) > FARTHEST for value in values):
        raise refusal(flag, f"{quoted(text)} is not a point", f"give three numbers, as in {flag}=-1.5,0,12")
    return np.array(values, np.float64)


def unit_m(text: str, units: Units) -> float:
    try:
        return OWN_UNIT.read(text if re.match(r"\s*[\d.]", text) else f"1 {text}", Units(units.length, units.own))
    except BadValue as error:
        raise error.at("--unit") from None


def _listed(audit: Audit) -> list[Finding]:
    """The weightiest few of each kind."""
    found = [*audit.changes, *audit.findings]
    return [each for kind in TITLES for each in [each for each in found if each.kind == kind][:MOST_OF_A_KIND]]


def save_pictures(audit: Audit, axes: Axes, folder: Path) -> None:
    replace_own(folder / "overlay.glb", overlay_glb(audit, axes))
    replace_own(folder / "map.png", map_png(audit, _listed(audit)))


def print_json(audit: Audit, axes: Axes) -> None:
    def at(point_m: Floats) -> list[float]:
        return [round(each, 4) + 0.0 for each in axes.to_file(point_m).tolist()]

    def record(move: Leg) -> JsonObject:
        ends = {"from": at(move.start), "to": at(move.end), "kind": move.kind}
        sizes = {"gap": round(move.gap_m, 2), "rise": round(move.rise_m, 2) + 0.0}
        return {
            **ends,
            "tier": move.verdict.tier,
            "speed": round(move.verdict.speed_mps, 4),
            "needs": move.verdict.needs,
            **sizes,
        }

    document = {
        "goals": [
            {
                "name": goal.name,
                "at": at(goal.at),
                "tier": goal.tier,
                "route": [record(move) for move in goal.route],
                "hardest": goal.hardest and record(goal.hardest),
            }
            for goal in audit.goals
        ],
        "links": [record(move) for move in audit.links],
        "findings": [
            {"kind": each.kind, "at": at(each.at), "message": each.message}
            for each in (*audit.changes, *audit.findings)
        ],
    }
    click.echo(json_text(document), nl=False)


def print_report(audit: Audit, axes: Axes, level: LevelMesh, folder: Path) -> None:
    reach, units = audit.reach, audit.reach.mover.profile.notation

    def at(point_m: Floats) -> str:
        return ",".join(
            f"{round(each, 1 if axes.unit_m > 0.1 else 0) + 0.0:g}" for each in axes.to_file(point_m).tolist()
        )

    meshes = f", using {level.collider_count} collision meshes" if level.collider_count else ""
    click.secho(f"{reach.mover.profile.name} in {len(level.triangles):,} triangles{meshes}", bold=True)
    if reach.start is None:
        click.echo("There is no start, so no route is judged. Add --from=X,Y,Z, or a node called spawn.")
    else:
        cells = np.bincount(reach.shown_tiers[reach.shown_tiers >= 0], minlength=4)
        heading(f"Floor, by the easiest way there from {at(reach.start)}")
        table(
            [(tier, area_text(units, count * reach.spans.cell_m**2)) for tier, count in zip(TIERS, cells, strict=True)],
            right=(1,),
        )
    for goal in audit.goals:
        heading(f"Goal {printable(goal.name)}: {goal.tier}")
        moves = [
            (move.verdict.tier, move_text(units, move), f"from {at(move.start)}", "<- hardest" * (move is goal.hardest))
            for move in goal.route
        ]
        table(moves or [("no route" if goal.tier not in PASSABLE else "on foot all the way",)])
    listed, found = list(enumerate(_listed(audit), 1)), [*audit.changes, *audit.findings]
    for kind, title in TITLES.items():
        if rows := [
            (f"{i}.", f"at {at(each.at)}", printable(each.message), "") for i, each in listed if each.kind == kind
        ]:
            more = sum(each.kind == kind for each in found) - len(rows)
            heading(title + (f" (and {more} smaller, in --json)" if more else ""))
            table(rows, right=(0,))
    click.echo(f"\nThe numbers are on {folder / 'map.png'}. Open {folder / 'overlay.glb'} to see it in 3D.")
