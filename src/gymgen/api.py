"""The public functions. `gymgen/__init__.py` exports them; everything else in the package is private."""

import os
import warnings
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from gymgen.character.loading import load
from gymgen.character.metrics.sheet import Metrics, metrics_of
from gymgen.character.profile.schema import Profile
from gymgen.core.errors import quoted, refusal
from gymgen.files.output.rebuild import Target
from gymgen.jobs.build import output_of
from gymgen.jobs.making import made, plans_called
from gymgen.world.build import Build

if TYPE_CHECKING:
    from gymgen.proof.audit.report.plain_report import Report

File = str | os.PathLike[str]
Place = str | Sequence[float]  # A pattern for the names of nodes, or x, y and z.


def _check_profiles(argument: str, *values: object) -> None:
    for value in values:
        if not isinstance(value, Profile):
            raise refusal(argument, f"{quoted(value)} is not a Profile", "get one from gymgen.load_profile")


def load_profile(source: File, overrides: Mapping[str, object] | None = None) -> Profile:
    """Read a profile by path or name. `overrides` is `--set`, as in `{"jump_height": 1.5, "grid": "16uu"}`."""
    return load(os.fspath(source), {"overrides": overrides or {}}).profile


def get_metrics(profile: Profile, *, cast: Sequence[Profile] = ()) -> Metrics:
    """Return the metrics sheet on the profile's grid. `cast` is `--with`."""
    cast = tuple(cast)
    _check_profiles("profile or cast", profile, *cast)
    return metrics_of(profile, cast)


def build(profile: Profile, *, cast: Sequence[Profile] = (), levels: Iterable[File] = ()) -> Build:
    """Make the gym, the kit and the level of each plan, in memory. A plan is given by its name or its path.

    Each level is audited, and a goal that is not as its links say is among the build's `warnings`.
    """
    cast = tuple(cast)
    _check_profiles("profile or cast", profile, *cast)
    names = [os.fspath(each) for each in ([levels] if isinstance(levels, str | os.PathLike) else levels)]
    result, audits = made(profile, cast, plans_called(names))
    found = (text for audited in audits for text in audited.warnings)
    return replace(result, piece_warnings=(*result.piece_warnings, *found))


def write(
    build: Build, folder: File, *, formats: Collection[str] = (), engine: str | None = None, force: bool = False
) -> list[Path]:
    """Save a build as `gymgen build` would, and return the path of each of its files.

    A file that the user has edited is left alone, with a `UserWarning`, unless `force` is true.
    """
    target = Target(Path(folder), tuple(formats), engine, force)
    output = output_of(build, target)
    update, _ = target.write(output)
    for warning in (*output.warnings, *target.warnings(update)):
        warnings.warn(str(warning), stacklevel=2)
    return [target.folder / path for path in (*output.files, *output.starters)]


def _as_text(place: Place) -> str:
    return ",".join(map(str, place)) if isinstance(place, Iterable) and not isinstance(place, str) else str(place)


def _as_texts(places: Iterable[Place]) -> tuple[str, ...]:
    """Returns each of some places or patterns as text. One text alone is taken as one, and not as its letters."""
    return (places,) if isinstance(places, str) else tuple(map(_as_text, places))


def audit(
    path: File,
    profile: Profile,
    *,
    start: Place | None = None,
    goals: Iterable[Place] = (),
    links: Iterable[tuple[Place, Place]] = (),
    ignore: Iterable[str] = (),
    box: tuple[Place, Place] | None = None,
    unit: str | None = None,
    up: str | None = None,
    against: Profile | None = None,
    forbid: Iterable[Place] = (),
    deadly: Iterable[str] = (),
    gives: Mapping[str, Place] | None = None,
    godot: File | None = None,
    run_scripts: bool = False,
) -> "Report":
    """Find what the character can reach in a level, as `gymgen audit` would. It prints and writes nothing.

    `start`, `goals` and `links` are `--from`, `--to` and `--link`. Points are in the file's own unit and axes.
    """
    from gymgen.jobs.audit import audit_file
    from gymgen.jobs.mesh import MeshRequest
    from gymgen.proof.audit.report.plain_report import report_of

    _check_profiles("profile or against", *filter(None, (profile, against)))
    mesh = MeshRequest(
        start=None if start is None else _as_text(start),
        goals=_as_texts(goals),
        forbid=_as_texts(forbid),
        deadly=_as_texts(deadly),
        gives=tuple(f"{ability}={_as_text(place)}" for ability, place in (gives or {}).items()),
        links=tuple(":".join(map(_as_text, ends)) for ends in links),
        ignore=_as_texts(ignore),
        box=None if box is None else ":".join(map(_as_text, box)),
        unit=unit,
        up=up,
        godot=None if godot is None else os.fspath(godot),
        run_scripts=run_scripts,
    )
    return report_of(audit_file(Path(path), profile, mesh, against=against))
