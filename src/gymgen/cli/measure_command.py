import contextlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gymgen.cli import options
from gymgen.cli.printing import argument, note, progress_bar, warn

if TYPE_CHECKING:
    from gymgen.jobs.game import GameRequest


def _measure_game(asked: "GameRequest", profile: str | None, *, out: Path | None, force: bool, as_json: bool) -> None:
    from gymgen.cli import game_text
    from gymgen.jobs.game import measured_game_profile

    with progress_bar("Playing the game") as progress:
        measurement, text = measured_game_profile(asked, profile, out=out, force=force, progress=progress)
    if as_json:
        game_text.print_json(measurement)
    else:
        click.echo("" if out else text, nl=False)
        with contextlib.redirect_stdout(sys.stdout if out else sys.stderr):  # The profile alone may be sent to a file.
            game_text.print_summary(measurement)
    warn(game_text.warnings(measurement))
    if out and not as_json:
        gym = argument(asked.folder / "gym")
        click.echo(f"\nWrote {out}. Next: gymgen build --profile {argument(out)} --engine godot --out {gym}")


def _measure_recordings(
    recordings: tuple[Path, ...],
    profile: str | None,
    *,
    gym: Path | None,
    out: Path | None,
    page: Path | None,
    as_json: bool,
) -> None:
    from gymgen.cli import measure_text
    from gymgen.jobs.measure import measured_profile

    measured = measured_profile(recordings, options.typed_cast(profile), gym=gym, out=out, page=page)
    measurement = measured.measurement
    if as_json:
        measure_text.print_json(measurement)
    else:
        click.echo(f"Wrote {out}: {len(measurement.values)} values.\n" if out else measured.text, nl=False)
        measure_text.print_checks(measurement, to_stderr=not out)
    if measured.page:
        note(f"Open {measured.page} to see the jumps.")
    warn(measure_text.skipped_line_warnings(measured.skipped_lines))
    warn(measure_text.warnings(measurement))
    if out and not as_json:
        click.echo(f"\nNext: read it through, then run: gymgen build --profile {argument(out)}")
    if measured.is_of_godot:
        note(measure_text.better_way(measured.godot_folder))
    sys.exit(1 if measurement.findings else 0)


@click.command("measure")
@click.argument("recordings", nargs=-1, type=click.Path(path_type=Path), metavar="[RECORDING...]")
@options.game_options
@options.profile_option(required=False, help="A profile to check against the play, and to take the rest from.")
@click.option(
    "--gym", type=click.Path(path_type=Path), metavar="DIR", help="The gym that was played: judge its trials."
)
@click.option(
    "--out", type=click.Path(path_type=Path), metavar="FILE", help="Write the profile here, not to the screen."
)
@click.option("--force", is_flag=True, help="With --game: replace the profile that is at --out.")
@click.option("--page", type=click.Path(path_type=Path), metavar="FILE", help="Default: output/NAME-jumps.html.")
@options.as_json
def command(
    recordings: tuple[Path, ...],
    game: "GameRequest | None",
    profile: str | None,
    gym: Path | None,
    out: Path | None,
    force: bool,
    page: Path | None,
    as_json: bool,
) -> None:
    """Make a profile by playing a Godot game, or from recorded play.

    With --game, this runs the game's own code, with no window, and finds its player's controls and real limits.

    Recordings are CSV files, or the newest in a folder. With those and --profile, it exits 1 if the player did
    something that the profile calls impossible.
    """
    if game and (recordings or gym or page):
        raise click.UsageError("--game plays the game itself, so it takes no RECORDING, --gym or --page.")
    if game:
        _measure_game(game, profile, out=out, force=force, as_json=as_json)
    elif recordings:
        _measure_recordings(recordings, profile, gym=gym, out=out, page=page, as_json=as_json)
    else:
        raise click.UsageError("Give a RECORDING, or the folder of a Godot game with --game.")
