import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gymgen.cli import options
from gymgen.cli.mesh_options import mesh_options

if TYPE_CHECKING:
    from gymgen.jobs.cast import CastRequest
    from gymgen.jobs.mesh import MeshRequest


@click.command("audit")
@click.argument("level", type=click.Path(path_type=Path), required=False)
@options.cast_options(grid=False, cast=False, required=False)
@mesh_options
@click.option("--against", metavar="NAME|FILE", help="An older profile: list lost routes and new skips.")
@click.option("--fail-on", multiple=True, metavar="KIND", help="Exit 1 on such a finding, such as trap. Repeatable.")
@click.option(
    "--out", type=click.Path(path_type=Path), metavar="DIR", help="For the report. Default: output/LEVEL-audit."
)
@click.option("--accept", is_flag=True, help="With no LEVEL: keep these results, and from now on report what changes.")
@click.option("--watch", is_flag=True, help="Audit again whenever a level or the profile is saved.")
@options.as_json
def command(
    cast: "CastRequest",
    level: Path | None,
    mesh: "MeshRequest",
    against: str | None,
    fail_on: tuple[str, ...],
    out: Path | None,
    accept: bool,
    watch: bool,
    as_json: bool,
) -> None:
    """Find what the character can reach in a level, or in all of a project's.

    LEVEL is a Godot scene, a Quake map, a pack's exported scene, or an FBX, glTF or OBJ file. Godot is run to read its
    scenes. With no LEVEL, run each [[audit]] of the nearest gymgen.toml.

    Exits 1 if a goal is uncertain or impossible, if a forbidden place is not impossible, or if --against or --fail-on
    finds something. Once a project's results are accepted, it exits 1 only for what has got worse.
    """
    if accept and (level or watch):
        raise click.UsageError("--accept is for one run of a whole project, so it takes no LEVEL and no --watch.")
    if watch and as_json:
        raise click.UsageError("--json prints one document, so it cannot be used with --watch.")
    from gymgen.cli import auditing
    from gymgen.jobs.audits.request import AuditRequest

    asked = AuditRequest(cast, mesh, against, fail_on, out)
    if watch:
        auditing.watch(asked, level)
    else:
        sys.exit(0 if auditing.run(asked, level, accept=accept, as_json=as_json) else 1)
