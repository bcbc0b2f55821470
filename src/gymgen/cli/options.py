"""The options that choose a character, shared by every command that takes one."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gymgen.cli.printing import argument, note, warn
from gymgen.core.errors import quoted
from gymgen.files.formats.table import DEFAULT_FORMATS, FORMATS

if TYPE_CHECKING:
    from gymgen.jobs.cast import CastRequest

Command = Callable[..., None]
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, in metres, seconds and degrees.")
force = click.option("--force", is_flag=True, help="Replace files that were edited, or that are in the way.")
godot = click.option("--godot", metavar="PATH", help="Godot 4's program. Default: $GODOT, or godot on the PATH.")
settings = click.option(
    "--set", "settings", multiple=True, metavar="KEY=VALUE", help="Change one of its values. Repeatable."
)
without = click.option(
    "--without", multiple=True, metavar="ABILITY", help="Take an ability away, such as dash. Repeatable."
)
formats = click.option(
    "--format",
    "formats",
    multiple=True,
    type=click.Choice(list(FORMATS), case_sensitive=False),
    help=f"Repeatable. Default: {' and '.join(DEFAULT_FORMATS)}.",
)


def _last_profile(context: click.Context, _: click.Parameter, sources: tuple[str, ...]) -> str | None:
    if dropped := [source for source in sources[:-1] if source != sources[-1]]:
        text = f"--profile was given {len(sources)} times, so only {quoted(sources[-1])} is used."
        if any("--with" in parameter.opts for parameter in context.command.params):
            together = " ".join(f"--with {argument(source)}" for source in (*dropped[1:], sources[-1]))
            text += f" For one kit that suits them all, write --profile {argument(dropped[0])} {together}"
        else:
            text += " Run the command once for each."
        warn([text])
    return sources[-1] if sources else None


def profile_option(*, required: bool, help: str) -> Callable[[Command], Command]:
    return click.option(
        "--profile", "-p", required=required, multiple=True, callback=_last_profile, metavar="NAME|FILE", help=help
    )


def typed_cast(
    source: str | None,
    settings: tuple[str, ...] = (),
    without: tuple[str, ...] = (),
    grid: str | None = None,
    others: tuple[str, ...] = (),
) -> "CastRequest":
    """Returns the characters that were asked for on the command line. With no profile, the source is empty."""
    from gymgen.jobs.cast import CastRequest

    return CastRequest(source or "", settings, grid, others, without, prefix="--", tell=note)


def cast_flags(cast: "CastRequest") -> list[str]:
    """Returns the flags as they would be typed, to ask for those characters again."""
    given = {"profile": [cast.source], "set": cast.settings, "with": cast.others, "without": cast.without}
    if cast.grid:
        given["grid"] = [cast.grid]
    return [f"--{name} {argument(value)}" for name, values in given.items() for value in values]


def with_options(command: Command, options: Sequence[Callable[[Command], Command]]) -> Command:
    """They are listed in the help in this order."""
    for option in reversed(options):
        command = option(command)
    return command


def game_options(command: Command) -> Command:
    """Adds the options that name a game to play, and passes them on as `game`: a `GameRequest`, or None."""

    @functools.wraps(command)
    def run(*, game: Path | None, player: str | None, godot: str | None, **rest: Any) -> None:
        if not game:
            if player or godot:
                raise click.UsageError("--player and --godot need the game's folder, as --game.")
            return command(game=None, **rest)
        from gymgen.jobs.game import GameRequest

        return command(game=GameRequest(game, player, godot), **rest)

    folder = click.Path(path_type=Path)
    game = click.option("--game", type=folder, metavar="DIR", help="A Godot 4 project. Its own code is run.")
    player = click.option("--player", metavar="SCENE", help="Its player's scene, if that is not found by itself.")
    return with_options(run, [game, player, godot])


def cast_options(*, grid: bool = True, cast: bool = True, required: bool = True) -> Callable[[Command], Command]:
    """Adds the options, and passes them on as one `CastRequest`."""
    options = [
        profile_option(required=required, help="The character: see 'gymgen profiles'."),
        settings,
        without,
    ]
    if grid:
        options.append(
            click.option("--grid", metavar="SIZE", help="Such as 0.25m, 16uu or 12in. Default: the profile's.")
        )
    if cast:
        help = "Another character who shares the kit. Repeatable."
        options.append(click.option("--with", "others", multiple=True, metavar="NAME|FILE", help=help))

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(
            profile: str | None,
            settings: tuple[str, ...],
            without: tuple[str, ...],
            grid: str | None = None,
            others: tuple[str, ...] = (),
            **rest: Any,
        ) -> None:
            command(typed_cast(profile, settings, without, grid, others), **rest)

        return with_options(run, options)

    return decorate
