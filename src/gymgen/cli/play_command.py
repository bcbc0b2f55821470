import contextlib
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gymgen.cli import options
from gymgen.cli.mesh_options import mesh_options
from gymgen.cli.printing import error_text, warn, warning_text
from gymgen.core.errors import GymgenError

if TYPE_CHECKING:
    from gymgen.jobs.cast import CastRequest
    from gymgen.jobs.mesh import MeshRequest

RETURNING_PAGE_S = 0.8  # One that is still open from an earlier run asks again within this time.


@click.command("play")
@options.cast_options()
@click.option("--level", metavar="PLAN|MESH", help="Walk a plan, or any level that audit reads. Default: the gym.")
@click.option("--kit-from", type=click.Path(path_type=Path), metavar="DIR", help="Use the kit that this build keeps.")
@mesh_options
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="Default: 27640, or another if that is taken.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def command(
    cast: "CastRequest",
    level: str | None,
    kit_from: Path | None,
    mesh: "MeshRequest",
    port: int | None,
    no_browser: bool,
) -> None:
    """Walk the gym, or a level, in your browser. Saving either file updates it."""
    import webbrowser

    from gymgen.files.output.watch import Watcher
    from gymgen.jobs.play import PlayRequest
    from gymgen.play.server import serving
    from gymgen.play.session import Latest

    asked = PlayRequest(cast, level, mesh, kit_from, worded=warning_text)
    watcher = Watcher(asked.sources)
    changes = watcher.saves()
    next(changes)  # It notes the files as they are, so that a save during the first build is not missed.
    latest = Latest(asked.stage())
    warn((*latest.stage.warnings, *latest.stage.problems))
    with contextlib.suppress(KeyboardInterrupt), serving(latest, port) as address:
        what, files = ("level", "profile or the level") if level else ("gym", "profile")
        click.echo(f"The {what} is at {address}\nSave the {files} to change it. Ctrl+C stops.")
        if not no_browser and not latest.has_page.wait(RETURNING_PAGE_S):
            webbrowser.open(address)
        for _ in changes:
            latest.is_rebuilding = True
            try:
                stage = asked.stage()
                watcher.refuse_stand_ins()
                latest.stage = stage
                latest.error = ""
                warn((*stage.warnings, *stage.problems))
                click.echo("Rebuilt.")
            except GymgenError as error:
                latest.error = error_text(error)
                click.echo(latest.error, err=True)
            latest.is_rebuilding = False
