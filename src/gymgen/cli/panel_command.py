from pathlib import Path

import click

from gymgen.cli import options

PATH = click.Path(path_type=Path)
LIST = "panel.json"


@click.command("panel", hidden=True)
@click.argument("level", type=PATH)
@click.option("--pack", type=PATH, required=True, metavar="DIR", help="Its character is used if no [[audit]] has one.")
@click.option("--out", type=PATH, required=True, metavar="DIR", help=f"For {LIST} and the report.")
@click.option("--unsaved", type=PATH, metavar="FILE", help="A Godot scene as the editor has it now.")
@options.godot
def command(level: Path, pack: Path, out: Path, unsaved: Path | None, godot: str | None) -> None:
    """Audit a level for the panel that a pack adds to its editor. A refusal is written to the list too."""
    from gymgen.cli.printing import error_text, warning_text
    from gymgen.core.errors import GymgenError
    from gymgen.core.json_text import json_text
    from gymgen.files.output.disk import replace_own
    from gymgen.jobs.audits.panel import audit_for_panel
    from gymgen.jobs.mesh import MeshRequest

    empty = {"generator": "gymgen", "headline": "", "report": "", "warnings": [], "rows": []}
    try:
        audit, listed = audit_for_panel(level, pack, MeshRequest(godot=godot, unsaved_copy=unsaved), out)
    except GymgenError as error:
        replace_own(out / LIST, json_text(empty | {"headline": error_text(error)}).encode())
        raise
    warnings = list(map(warning_text, audit.warnings))
    replace_own(out / LIST, json_text(empty | listed | {"warnings": warnings}).encode())
