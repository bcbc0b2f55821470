"""Building into a folder. Every build is made in memory, and checked, before any is written."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gymgen.character.profile.schema import Profile
from gymgen.core.errors import GymgenError, Option, Problem, refusal
from gymgen.core.text import slug
from gymgen.files.folder import Output
from gymgen.files.manifest.names import MANIFEST
from gymgen.files.output.rebuild import Target
from gymgen.jobs.cast import CastRequest, Sources
from gymgen.jobs.making import for_folder, keeps_kit, made, plans_called
from gymgen.jobs.parts import narrowed, with_what_they_need
from gymgen.world.build import Build

if TYPE_CHECKING:
    from gymgen.files.manifest.model import ManifestRecord
    from gymgen.jobs.short_cuts import AuditedLevel


class BuildRequest(NamedTuple):
    """One build, as it was asked for on the command line or in `gymgen.toml`."""

    cast: CastRequest
    out: Path | None = None
    formats: tuple[str, ...] = ()
    engine: str | None = None
    keep_kit: bool = False
    force: bool = False
    levels: tuple[str, ...] = ()  # Plans, by path or name.
    audit: bool = True
    only: tuple[str, ...] = ()  # The parts to write. With none, it writes them all.
    origin: str = ""  # The place in gymgen.toml that asked for it, if the command line did not.

    def sources(self) -> Sources:
        return Sources.joined([self.cast.sources(), *map(_plan_sources, self.levels)])

    def target(self, profile: Profile) -> Target:
        name = "-".join(filter(None, (slug(profile.name), self.engine)))
        return Target(self.out or Path("output", name), self.formats, self.engine, self.force)


class Prepared(NamedTuple):
    """A build that is ready to be written, or to be compared with its folder."""

    request: BuildRequest
    build: Build
    audits: Sequence[AuditedLevel]
    target: Target
    output: Output
    earlier: ManifestRecord | None  # The build that the folder holds.

    @property
    def levels_hold(self) -> bool:
        """False if a goal of a level is easier or harder than its plan says."""
        return not any(each.failures for each in self.audits)

    @property
    def loses_its_kit(self) -> bool:
        """Whether it should keep the folder's kit, but was forced past a manifest that cannot be read."""
        return bool(self.build.kept) and not self.earlier and (self.target.folder / MANIFEST).exists()

    def stale_files(self) -> list[str]:
        return self.target.update(self.output, self.earlier).stale


def _plan_sources(name: str) -> Sources:
    from gymgen.files.plans.finding import find_plan

    try:
        return Sources([find_plan(name)], is_complete=True)
    except GymgenError:
        return Sources([], is_complete=False)


def prepared(request: BuildRequest) -> Prepared:
    if "levels" in request.only and not (request.levels or request.origin):
        raise refusal(
            Option("only"), "no plan is named, so there is no level to write", "name one", Option("level", "PLAN")
        )
    profile, others = request.cast.profiles()
    target = request.target(profile)
    earlier = target.earlier()
    plans = plans_called(request.levels)
    build, audits = made(profile, others, plans, earlier=earlier, keep_kit=request.keep_kit, audit=request.audit)
    build = for_folder(build, target.folder, earlier)
    output = target.output(build)
    if request.only:
        parts = with_what_they_need(request.only, target, earlier)
        output = narrowed(parts, build, output, target, earlier)
        if "levels" not in parts:  # They were laid out for the sheet, but there is nothing to say of them.
            build = replace(build, levels=())
            audits = ()
    return Prepared(request, build, audits, target, output, earlier)


def _placed(problem: Problem, request: BuildRequest) -> Problem:
    """An option that was not on the command line is not called by its flag."""
    is_in_project = request.origin and isinstance(problem.where, Option)
    return problem._replace(where=f"{request.origin}, {problem.where}") if is_in_project else problem


def all_prepared(requests: Sequence[BuildRequest]) -> list[Prepared]:
    """Prepares each build, or raises the mistakes of all of them at once."""
    ready = []
    problems: list[Problem] = []
    folders_taken: set[str] = set()
    for request in requests:
        try:
            ready.append(prepared(request))
        except GymgenError as error:
            problems += (_placed(problem, request) for problem in error.problems)
            continue
        folder = ready[-1].target.folder
        place = os.path.realpath(folder).lower()
        if place in folders_taken:
            problems.append(
                Problem(request.origin, f"another build also writes to {folder}", "give each its own 'out'")
            )
        folders_taken.add(place)
    if problems:
        raise GymgenError(*dict.fromkeys(problems))
    return ready


def output_of(build: Build, target: Target) -> Output:
    """Returns the files for a build that was made before its folder was known. A locked kit follows that folder."""
    profile, *others = (mover.profile for mover in build.metrics.cast)
    earlier = target.earlier()
    if keeps_kit(profile):
        build, _ = made(profile, others, build.plans, earlier=earlier, audit=False)
    return target.output(for_folder(build, target.folder, earlier))
