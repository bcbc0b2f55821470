"""Making a profile from recordings, and saving it with the page of its jumps."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gymgen.character.profile.documents import find, is_shipped
from gymgen.core.errors import Option, refusal
from gymgen.core.text import slug
from gymgen.files.manifest.reading import read_manifest
from gymgen.files.manifest.saved_level import gym_in
from gymgen.files.output.disk import create, replace_own
from gymgen.files.recording import read_recording
from gymgen.jobs.cast import CastRequest, Tell
from gymgen.measure.fitting.settings import GivenProfile
from gymgen.measure.measurement import Measurement, measure
from gymgen.measure.reporting.page import jumps_html
from gymgen.measure.reporting.profile_text import profile_text


class MeasuredProfile(NamedTuple):
    measurement: Measurement
    text: str  # The profile, as TOML.
    page: Path | None  # Where its jumps are drawn, if it has any.
    skipped_lines: dict[Path, tuple[int, ...]]  # The lines with no usable row, in each recording that has some.
    is_of_godot: bool  # Whether the game is Godot's, and so can be played by gymgen itself.
    godot_folder: Path | None  # That game's folder, if the recording is still in it.


def _newest_in(place: Path, tell: Tell) -> Path:
    """Returns a file as it is, or the newest recording in a folder. Older ones may be from before a retune."""
    if not place.is_dir():
        return place
    files = [each for each in place.iterdir() if each.suffix.lower() == ".csv" and each.is_file()]
    if not files:
        raise refusal(place, "this folder has no .csv file", "play with the recorder on first")
    newest = max(files, key=lambda each: (each.stat().st_mtime, each.name))
    tell(f"Using the newest recording, {newest}.")
    return newest


def _godot_folder(recording: Path) -> Path | None:
    """Returns the folder of the Godot game that a recording is in, or whose folder of recordings it is in."""
    folders = (recording.parent, Path(os.path.normpath(recording.parent / "..")))
    return next((folder for folder in folders if (folder / "project.godot").is_file()), None)


def as_parent(source: str, out: Path | None) -> str:
    """Returns the name by which a profile at `out` must extend this one."""
    path = find(source, where="profile")
    if is_shipped(path):
        return source
    try:
        return Path(os.path.relpath(path, out.parent if out else ".")).as_posix()
    except ValueError:  # They are on different drives.
        return path.resolve().as_posix()


def measured_profile(
    places: Sequence[Path], stated: CastRequest, *, gym: Path | None, out: Path | None, page: Path | None
) -> MeasuredProfile:
    """`stated` is the profile to check against the play, and to take the rest from. Its source may be empty."""
    given = GivenProfile(stated.source, stated._replace(tell=lambda _: None).lead().profile) if stated.source else None
    level = gym_in(read_manifest(gym)) if gym else None
    if level and not level.colliders:
        raise refusal(Option("gym"), "that build has no gym", "give the folder that was played in")
    paths = list(dict.fromkeys(_newest_in(place, stated.tell) for place in places))
    recordings = [read_recording(path) for path in paths]
    measurement = measure(recordings, given, level)

    text = profile_text(measurement, parent=as_parent(stated.source, out) if given else None)
    if out:
        create(out, text.encode(), fix="write it to another file, or move that one away first")
    if html := jumps_html(measurement):
        page = page or Path("output", f"{slug(paths[-1].stem)}-jumps.html")
        replace_own(page, html)
    godot_folder = _godot_folder(paths[-1])
    return MeasuredProfile(
        measurement=measurement,
        text=text,
        page=page if html else None,
        skipped_lines={each.path: each.skipped_lines for each in recordings if each.skipped_lines},
        is_of_godot=godot_folder is not None or recordings[-1].is_from_godot,
        godot_folder=godot_folder,
    )
