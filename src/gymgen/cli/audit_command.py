import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gymgen.cli import options
from gymgen.cli.mesh_options import mesh_options

if TYPE_CHECKING:
    from gymgen.jobs.cast import CastRequest
    from gymgen.jobs.mesh import MeshRequest

AUDIT_SHARE = 0.9  # Of the progress bar. Drawing the pictures takes the rest.


@click.command("audit")
@click.argument("level", type=click.Path(path_type=Path))
@options.cast_options(grid=False, cast=False)
@mesh_options
@click.option("--against", metavar="NAME|FILE", help="An older profile: list lost routes and new skips.")
@click.option("--fail-on", multiple=True, metavar="KIND", help="Exit 1 on such a finding, such as trap. Repeatable.")
@click.option(
    "--out", type=click.Path(path_type=Path), metavar="DIR", help="For the report. Default: output/LEVEL-audit."
)
@options.as_json
def command(
    cast: "CastRequest",
    level: Path,
    mesh: "MeshRequest",
    against: str | None,
    fail_on: tuple[str, ...],
    out: Path | None,
    as_json: bool,
) -> None:
    """Find what the character can reach in a GLB, glTF or OBJ level.

    Exits 1 if a goal is uncertain or impossible, if a forbidden place is not impossible, or if --against or --fail-on
    finds something.
    """
    from gymgen.cli import audit_text
    from gymgen.cli.printing import progress_bar, warn
    from gymgen.jobs.audit import audit_file, kinds_called, save_pictures

    failing_kinds = kinds_called(fail_on)
    profile = cast.lead().profile
    older = cast.another(against, option="against") if against else None
    with progress_bar("Auditing") as progress:
        audit = audit_file(level, profile, mesh, against=older, progress=lambda share: progress(AUDIT_SHARE * share))
        out = save_pictures(audit, level, out)
    if as_json:
        audit_text.print_json(audit)
    else:
        audit_text.print_report(audit, out)
    warn(audit.warnings)
    sys.exit(1 if audit.has_failed(failing_kinds) else 0)
