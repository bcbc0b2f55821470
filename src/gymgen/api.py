"""The public functions. `gymgen/__init__.py` exports them; everything else in the package is private."""

import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from gymgen.core.errors import refusal
from gymgen.exporters.folder import DEFAULT_FORMATS, FORMATS, plain_folder
from gymgen.layout.build import Build, build_of
from gymgen.metrics.sheet import Metrics, metrics_of
from gymgen.output.disk import write_whole
from gymgen.profile.loading import load
from gymgen.profile.schema import Profile


def load_profile(source: str | os.PathLike[str], overrides: Mapping[str, object] | None = None) -> Profile:
    """Read a profile by path or name. `overrides` is `--set`, as in `{"jump_height": 1.5, "grid": "16uu"}`."""
    return load(os.fspath(source), overrides, where="profile").profile


def get_metrics(profile: Profile, *, cast: Sequence[Profile] = ()) -> Metrics:
    """The metrics sheet on the profile's grid. `cast` is `--with`."""
    return metrics_of(profile, cast)


def build(profile: Profile, *, cast: Sequence[Profile] = ()) -> Build:
    """The gym and the kit, in memory."""
    return build_of(metrics_of(profile, cast))


def write(build: Build, folder: str | os.PathLike[str], *, formats: Collection[str] = DEFAULT_FORMATS) -> list[Path]:
    """Save a build, and return the path of each of its files."""
    if not formats or not set(formats) <= set(FORMATS):
        raise refusal("formats", f"{formats!r} is not a list of formats", f"choose from {', '.join(FORMATS)}")
    files = plain_folder(build, formats)
    for path, data in files.items():
        write_whole(Path(folder, path), data)
    return [Path(folder, path) for path in files]
