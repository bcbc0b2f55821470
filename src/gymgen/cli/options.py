"""The options that choose a character, shared by every command that takes one."""

import functools
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from gymgen.cli.printing import argument, note, warn
from gymgen.core.errors import BadValue, quoted, refusal
from gymgen.files.formats.table import DEFAULT_FORMATS, FORMATS

if TYPE_CHECKING:
    from gymgen.character.metrics.sheet import Metrics
    from gymgen.character.profile.schema import Profile

Command = Callable[..., None]
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, in metres, seconds and degrees.")
force = click.option("--force", is_flag=True, help="Replace files that were edited, or that are in the way.")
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


def pairs(texts: Iterable[str], *, flag: str, example: str) -> dict[str, str]:
    found = {}
    for text in texts:
        key, equals, value = (part.strip() for part in text.partition("="))
        if not (key and equals and value):
            raise refusal(flag, f"{quoted(text)} is not KEY=VALUE", f"write it like {example}")
        found[key] = value[1:-1] if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'" else value
    return found


def taken_away(profile: "Profile", names: Iterable[str], *, where: str) -> "Profile":
    from gymgen.character.profile.abilities import without

    for name in names:
        try:
            lesser = without(profile, [name])
        except BadValue as error:
            raise error.at(where) from None
        if lesser.model_dump() == profile.model_dump():
            note(f"{profile.name} has no {name} to take away.")
        profile = lesser
    return profile


class CastChoice(NamedTuple):
    """What the user asked for. Nothing is read until it is needed, so that it can be read again."""

    source: str
    settings: tuple[str, ...]
    grid: str | None
    others: tuple[str, ...]
    without: tuple[str, ...] = ()
    origin: str = ""  # The place in gymgen.toml that asked for it, if the command line did not.

    def _where(self, option: str) -> str:
        return f"{self.origin}, {option}" if self.origin else f"--{option}"

    @property
    def flags(self) -> list[str]:
        """As they would be typed, to ask for it again."""
        given = {"profile": [self.source], "set": self.settings, "with": self.others, "without": self.without}
        given |= {"grid": [self.grid]} if self.grid else {}
        return [f"--{name} {argument(value)}" for name, values in given.items() for value in values]

    def profiles(self) -> "tuple[Profile, list[Profile]]":
        from gymgen.character.loading import load

        overrides = {self._where("set"): pairs(self.settings, flag=self._where("set"), example="jump_height=1.5")}
        if self.grid is not None:
            overrides[self._where("grid")] = {"grid": self.grid}
        main = load(self.source, overrides, where=self._where("profile"))
        others = [load(other, where=self._where("with")) for other in self.others]
        for text in (text for loaded in (main, *others) for text in loaded.notes):
            note(text)
        return taken_away(main.profile, self.without, where=self._where("without")), [
            loaded.profile for loaded in others
        ]

    def sources(self) -> tuple[list[Path], bool]:
        """The files that the profiles are read from, and whether all of them could be found and parsed."""
        from gymgen.character.loading import sources

        found = [sources(source) for source in (self.source, *self.others)]
        return [path for paths, _ in found for path in paths], all(is_complete for _, is_complete in found)

    def metrics(self) -> "Metrics":
        from gymgen.character.metrics.sheet import metrics_of

        return metrics_of(*self.profiles())


def with_options(command: Command, options: Sequence[Callable[[Command], Command]]) -> Command:
    """They are listed in the help in this order."""
    for option in reversed(options):
        command = option(command)
    return command


def cast_choice(*, grid: bool = True, cast: bool = True, required: bool = True) -> Callable[[Command], Command]:
    """Adds the options, and passes them on as one `CastChoice`. With no profile, its source is empty."""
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
            command(CastChoice(profile or "", settings, grid, others, without), **rest)

        return with_options(run, options)

    return decorate
