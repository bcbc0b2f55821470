import sys
from pathlib import Path

import click

from gymgen.cli import options
from gymgen.cli.printing import argument, note, warn


@click.command("measure")
@click.argument("recordings", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="RECORDING...")
@options.profile_option(required=False, help="A profile to check against the play, and to take the rest from.")
@click.option(
    "--gym", type=click.Path(path_type=Path), metavar="DIR", help="The gym that was played: judge its trials."
)
@click.option(
    "--out", type=click.Path(path_type=Path), metavar="FILE", help="Write the profile here, not to the screen."
)
@click.option("--page", type=click.Path(path_type=Path), metavar="FILE", help="Default: output/NAME-jumps.html.")
@options.as_json
def command(
    recordings: tuple[Path, ...],
    profile: str | None,
    gym: Path | None,
    out: Path | None,
    page: Path | None,
    as_json: bool,
) -> None:
    """Make a profile from recorded play: CSV files, or the newest in a folder.

    With --profile, exits 1 if the player did something that it calls impossible.
    """
    from gymgen.cli import measure_text
    from gymgen.jobs.measure import measured_profile

    measurement, text, page = measured_profile(recordings, options.typed_cast(profile), gym=gym, out=out, page=page)
    if as_json:
        measure_text.print_json(measurement)
    else:
        click.echo(f"Wrote {out}: {len(measurement.values)} values.\n" if out else text, nl=False)
        measure_text.print_checks(measurement, to_stderr=not out)
    if page:
        note(f"Open {page} to see the jumps.")
    warn(measure_text.warnings(measurement))
    if out and not as_json:
        click.echo(f"\nNext: read it through, then run: gymgen build --profile {argument(out)}")
    sys.exit(1 if measurement.findings else 0)
