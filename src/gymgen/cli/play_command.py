import contextlib

import click

from gymgen.cli import options
from gymgen.cli.printing import error_text, warn
from gymgen.core.errors import GymgenError


@click.command("play")
@options.cast_choice()
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Default: any free one.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def command(choice: options.CastChoice, port: int, no_browser: bool) -> None:
    """Walk the gym in your browser. Saving the profile updates it."""
    import webbrowser

    from gymgen.checks.play.server import serving
    from gymgen.checks.play.session import Latest
    from gymgen.checks.play.stage import Stage
    from gymgen.files.output.watch import saves
    from gymgen.world.build import build_of

    def stage() -> Stage:
        build = build_of(choice.metrics())
        warn(build.warnings)
        return Stage.of(build, build.gym)

    changes = saves(choice.sources)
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
                latest.error = error_text(error)
                click.echo(latest.error, err=True)
