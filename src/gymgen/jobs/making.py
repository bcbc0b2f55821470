"""Making a build in memory: the kit, kept or new; the gym; and the level of each plan."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gymgen.character.metrics.sheet import metrics_of
from gymgen.character.profile.schema import Profile
from gymgen.files.output.kept_kit import build_keeping
from gymgen.world.build import Build, build_of, layouts_of, with_levels

if TYPE_CHECKING:  # A build with no plan, into a new folder, loads none of these.
    from gymgen.files.manifest.model import ManifestRecord
    from gymgen.jobs.short_cuts import AuditedLevel
    from gymgen.world.plans.plan import Plan


class Made(NamedTuple):
    build: Build
    audits: Sequence[AuditedLevel] = ()  # One for each level, if they were audited.


def keeps_kit(profile: Profile, *, on_request: bool = False) -> bool:
    """Whether a build holds the kit at the sizes that its folder already has."""
    return on_request or profile.kit.locked


def plans_called(names: Sequence[str]) -> list[Plan]:
    if not names:
        return []
    from gymgen.files.plans.reading import read_plans

    return read_plans(names)


def made(
    profile: Profile,
    others: Sequence[Profile],
    plans: Sequence[Plan] = (),
    *,
    earlier: ManifestRecord | None = None,
    keep_kit: bool = False,
    audit: bool = True,
) -> Made:
    """`earlier` is the build whose kit is kept, if one is."""
    if keeps_kit(profile, on_request=keep_kit):
        build = build_keeping(earlier, profile, others)
    else:
        build = build_of(metrics_of(profile, others))
    if not plans:
        return Made(build)
    layouts = layouts_of(build, plans)
    if not audit:
        return Made(with_levels(build, layouts))
    from gymgen.jobs.short_cuts import audited

    audits = [audited(layout, build) for layout in layouts]
    return Made(with_levels(build, [each.layout for each in audits]), audits)


def for_folder(build: Build, folder: Path, earlier: ManifestRecord | None) -> Build:
    """Returns the build with the pieces that copies of the folder's earlier levels still need."""
    if not (earlier and (earlier["levels"] or earlier["former_pieces"])):
        return build
    from gymgen.files.output.former_pieces import with_former_pieces

    return with_former_pieces(build, earlier, folder)
