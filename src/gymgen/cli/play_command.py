import contextlib

import click

from gymgen.cli import options
from gymgen.cli.printing import warn
from gymgen.core.errors import GymgenError


@click.command("play")
@options.character()
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Default: any free one.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def command(character: options.Character, port: int, no_browser: bool) -> None:
    """Walk the gym in your browser. Saving the profile updates it."""
    import webbrowser

    from gymgen.layout.build import build_of
    from gymgen.output.watch import saves
    from gymgen.play.server import serving
    from gymgen.play.session import Latest
    from gymgen.play.stage import Stage

    def stage() -> Stage:
        build = build_of(character.metrics())
        warn(build.warnings)
        return Stage.of(build)

    changes = saves(character.sources)
    next(changes)
    latest = Latest(stage())
    with contextlib.suppress(KeyboardInterrupt), serving(latest, port) as address:
        click.echo(f"The gym is at {address}\nSave the profile to change it. Ctrl+C stops.")
        if not no_browser:
            webbrowser.open(address)
        for _ in changes:
            try:
                latest.stage, latest.error = stage(), ""
                click.echo("Rebuilt.")
            except GymgenError as error:
                latest.error = str(error)
                click.echo(latest.error, err=True)
