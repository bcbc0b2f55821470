"""What `gymgen build` does and says. Every build is made in memory before any is written."""

from __future__ import annotations

import contextlib
import os
import time
from typing import TYPE_CHECKING, NamedTuple

import click

from gymgen.character.metrics.sheet import metrics_of
from gymgen.character.metrics.tables import controller_gain
from gymgen.cli import surprises
from gymgen.cli.job import Job
from gymgen.cli.jobs import Jobs
from gymgen.cli.level_text import print_audit, print_level
from gymgen.cli.printing import argument, error_text, note, warn
from gymgen.cli.sheet_text import print_abilities, print_cast, print_kit, print_tiers, print_title
from gymgen.core.errors import GymgenError, Option, Problem, listing
from gymgen.files.engines.packs import ENGINES
from gymgen.files.folder import Output
from gymgen.files.manifest.names import MANIFEST
from gymgen.files.output.kept_kit import build_keeping
from gymgen.files.output.rebuild import Target
from gymgen.world.build import Build, build_of

if TYPE_CHECKING:
    from gymgen.files.manifest.model import ManifestRecord
    from gymgen.proof.planning import Audited

MOST_LISTED = 8


class Prepared(NamedTuple):
    build: Build
    target: Target
    output: Output
    earlier: ManifestRecord | None
    job: Job
    audits: list[Audited]


def _prepared(job: Job) -> Prepared:
    profile, others = job.choice.profiles()
    folder = job.folder(profile)
    target = Target(folder, job.formats, job.engine, job.force)
    earlier = target.earlier()
    is_keeping = job.keep_kit or profile.kit.locked
    if is_keeping and not earlier and (folder / MANIFEST).exists():
        warn(
            [f"The manifest in {folder} cannot be read, so its kit cannot be kept. Restore it to get those sizes back."]
        )
    elif job.keep_kit and not earlier:
        note(f"There is no earlier build in {folder}, so there is no kit to keep.")
    build = build_keeping(earlier, profile, others) if is_keeping else build_of(metrics_of(profile, others))
    build, audits = job.with_its_levels(build)
    if earlier and build.levels:
        from gymgen.files.output.former_pieces import with_former_pieces

        build = with_former_pieces(build, earlier, folder)
    return Prepared(build, target, target.output(build), earlier, job, audits)


def _in_project(problem: Problem, job: Job) -> Problem:
    """An option that was not on the command line is not called by its flag."""
    is_option = isinstance(problem.where, Option)
    return (
        problem._replace(where=f"{job.choice.origin}, {problem.where}") if is_option and job.choice.origin else problem
    )


def _all_prepared(jobs: list[Job]) -> list[Prepared]:
    ready = []
    problems = list[Problem]()
    taken = set[str]()
    for job in jobs:
        try:
            ready.append(_prepared(job))
        except GymgenError as error:
            problems += (_in_project(problem, job) for problem in error.problems)
            continue
        folder = ready[-1].target.folder
        if (place := os.path.realpath(folder).lower()) in taken:
            problems.append(
                Problem(job.choice.origin, f"another build also writes to {folder}", "give each its own 'out'")
            )
        taken.add(place)
    if problems:
        raise GymgenError(*dict.fromkeys(problems))
    return ready


def _explain(earlier: ManifestRecord, output: Output) -> None:
    from gymgen.cli.diff_text import print_diff
    from gymgen.files.manifest.diff import diff

    print_diff(diff(earlier, output.manifest), earlier, output.manifest)


def _is_up_to_date(prepared: Prepared) -> bool:
    _, target, output, earlier, *_ = prepared
    stale = target.update(output, earlier).stale
    if not stale:
        click.echo(f"{target.folder} is up to date.")
        return True
    if earlier:
        _explain(earlier, output)
    click.echo(f"\n{target.folder} is out of date: {listing(stale, most=MOST_LISTED)}.")
    return False


def _print_next_step(prepared: Prepared) -> None:
    build, target, output, _, job, _ = prepared
    width, length = map(build.metrics.show, build.gym.extent)
    click.echo(
        f"The gym is {width} x {length} with {len(build.gym.trials)} trials; the kit has {len(build.kit)} pieces."
    )
    if target.engine != "unreal" and (gain := controller_gain(build.metrics)):
        click.echo(gain)
    click.echo(f"Next: {output.next_step}.")
    if build.levels:
        click.echo(f"      {output.about_levels}.")
    if not target.engine:
        level = [f"--level {argument(name)}" for name in job.levels[:1]]
        click.echo(f"      To walk it in a browser: gymgen play {' '.join([*job.choice.flags, *level])}")
        *others, last = ENGINES
        click.echo(f"      For a pack that plays on import, build with --engine {', '.join(others)} or {last}.")


def _write(prepared: Prepared, *, is_first: bool) -> None:
    build, target, output, earlier, *_ = prepared
    if earlier:
        warn(surprises.of_kept_kit(earlier, build, target))
    update, earlier = target.write(output)
    print_title(build.metrics)
    if is_first:
        print_tiers(build.metrics)
        print_kit(build.metrics, build.kit_sizes, is_kept=bool(build.kept))
        print_abilities(build.metrics)
        print_cast(build.metrics)
        for level in build.levels:
            print_level(level)
    if earlier:
        _explain(earlier, output)
    if update.writes or update.removals:
        removed = f", and removed {len(update.removals)}" if update.removals else ""
        click.echo(f"\nWrote {len(update.writes)} of {len(output.files)} files in {target.folder}{removed}.")
    else:
        click.echo(f"\nNothing needed writing in {target.folder}.")
    if is_first:
        _print_next_step(prepared)
    warn((*build.warnings, *output.warnings, *target.warnings(update)))
    if earlier:
        warn(surprises.of_build(earlier, build, target))
        warn(surprises.of_upgrade(earlier, build))
        warn(surprises.of_levels(earlier, build, target))
        warn(surprises.of_copies(earlier, output.manifest))
    if build.former_pieces:
        note(surprises.of_former_pieces(build, output.manifest, target))
    for path in output.notices.keys() & update.writes.keys():
        note(output.notices[path])


def _levels_hold(prepared: Prepared) -> bool:
    for audited in prepared.audits:
        print_audit(audited)
    return not any(audited.failures for audited in prepared.audits)


def check(jobs: Jobs) -> bool:
    ready = _all_prepared([job._replace(force=False) for job in jobs.read()])
    verdicts = [holds(each) for each in ready for holds in (_is_up_to_date, _levels_hold)]
    return all(verdicts)


def _write_all(ready: list[Prepared], *, is_first: bool) -> bool:
    for number, prepared in enumerate(ready):
        if number:
            click.echo()
        _write(prepared, is_first=is_first)
    verdicts = [_levels_hold(prepared) for prepared in ready]
    return all(verdicts)


def run(jobs: Jobs) -> bool:
    """False if a level is not what its plan says. It is written all the same, to be looked at."""
    return _write_all(_all_prepared(jobs.read()), is_first=True)


def watch(jobs: Jobs) -> None:
    from gymgen.files.output.watch import Watcher

    watcher = Watcher(jobs.sources)
    with contextlib.suppress(KeyboardInterrupt):
        for count, _ in enumerate(watcher.saves()):
            try:
                ready = _all_prepared(jobs.read())
                watcher.refuse_stand_ins()
                _write_all(ready, is_first=count == 0)
            except GymgenError as error:
                paths, _ = jobs.sources()
                if not count and not paths:  # Not even a file to wait for.
                    raise
                click.echo(f"{error_text(error)}\nThe last good output is untouched.", err=True)
            click.echo(f"\n[{time.strftime('%H:%M:%S')}] Waiting for a save. Ctrl+C stops.\n", err=True)
