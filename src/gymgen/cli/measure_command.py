import os
import sys
from pathlib import Path

import click

from gymgen.cli import options
from gymgen.cli.printing import argument, note, warn
from gymgen.core.errors import refusal


def _newest_in(place: Path) -> Path:
    """A folder's older recordings may be from before a retune."""
    if not place.is_dir():
        return place
    files = [each for each in place.iterdir() if each.suffix.lower() == ".csv" and each.is_file()]
    if not files:
        raise refusal(place, "this folder has no .csv file", "play with the recorder on first")
    newest = max(files, key=lambda each: (each.stat().st_mtime, each.name))
    note(f"Using the newest recording, {newest}.")
    return newest


def _as_parent(source: str, out: Path | None) -> str:
    """The profile's name, as a file at `out` must give it."""
    from gymgen.character.profile.documents import find, is_shipped

    path = find(source, where="--profile")
    if is_shipped(path):
        return source
    try:
        return Path(os.path.relpath(path, out.parent if out else ".")).as_posix()
    except ValueError:  # They are on different drives.
        return path.resolve().as_posix()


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
    from gymgen.character.loading import load
    from gymgen.cli import measure_text
    from gymgen.core.text import slug
    from gymgen.files.manifest.reading import read_manifest
    from gymgen.files.manifest.saved_level import gym_in
    from gymgen.files.output.disk import create, replace_own
    from gymgen.files.recording import read_recording
    from gymgen.measure.measurement import GivenProfile, measure
    from gymgen.measure.reporting.page import jumps_html
    from gymgen.measure.reporting.profile_text import profile_text

    known = GivenProfile(profile, load(profile, where="--profile").profile) if profile else None
    level = gym_in(read_manifest(gym)) if gym else None
    paths = list(dict.fromkeys(map(_newest_in, recordings)))
    measurement = measure([read_recording(path) for path in paths], known, level)

    text = profile_text(measurement, parent=_as_parent(profile, out) if profile else None)
    if out:
        create(out, text.encode(), fix="choose another --out, or move that file away first")
    if html := jumps_html(measurement):
        page = page or Path("output", f"{slug(paths[-1].stem)}-jumps.html")
        replace_own(page, html)
    if as_json:
        measure_text.print_json(measurement)
    else:
        click.echo(f"Wrote {out}: {len(measurement.values)} values.\n" if out else text, nl=False)
        measure_text.print_checks(measurement, to_stderr=not out)
    if html:
        note(f"Open {page} to see the jumps.")
    warn(measure_text.warnings(measurement))
    if out and not as_json:
        click.echo(f"\nNext: read it through, then run: gymgen build --profile {argument(out)}")
    sys.exit(1 if measurement.findings else 0)
