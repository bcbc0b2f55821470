"""The public functions. `gymgen/__init__.py` exports them; everything else in the package is private."""

import os
import warnings
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from gymgen.character.loading import load
from gymgen.character.metrics.sheet import Metrics, metrics_of
from gymgen.character.profile.schema import Profile
from gymgen.files.output.kept_kit import build_keeping
from gymgen.files.output.rebuild import Target
from gymgen.world.build import Build, build_of


def load_profile(source: str | os.PathLike[str], overrides: Mapping[str, object] | None = None) -> Profile:
    """Read a profile by path or name. `overrides` is `--set`, as in `{"jump_height": 1.5, "grid": "16uu"}`."""
    return load(os.fspath(source), {"overrides": overrides or {}}).profile


def get_metrics(profile: Profile, *, cast: Sequence[Profile] = ()) -> Metrics:
    """The metrics sheet on the profile's grid. `cast` is `--with`."""
    return metrics_of(profile, cast)


def build(profile: Profile, *, cast: Sequence[Profile] = ()) -> Build:
    """The gym and the kit, in memory."""
    return build_of(metrics_of(profile, cast))


def write(
    build: Build,
    folder: str | os.PathLike[str],
    *,
    formats: Collection[str] = (),
    engine: str | None = None,
    force: bool = False,
) -> list[Path]:
    """Save a build as `gymgen build` would, and return the path of each of its files.

    A file that the user has edited is left alone, with a `UserWarning`, unless `force` is true.
    """
    target = Target(Path(folder), formats, engine, force)
    profile, *others = (mover.profile for mover in build.metrics.cast)
    if profile.kit.locked:
        build = build_keeping(target.earlier(), profile, others)
    output = target.output(build)
    update, _ = target.write(output)
    for warning in (*output.warnings, *target.warnings(update)):
        warnings.warn(str(warning), stacklevel=2)
    return [target.folder / path for path in (*output.files, *output.starters)]
