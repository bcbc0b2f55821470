"""What `gymgen build` says as it writes, checks or watches."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from gymgen.character.metrics.tables import controller_gain
from gymgen.cli import surprises
from gymgen.cli.level_text import print_audit, print_level
from gymgen.cli.options import cast_flags
from gymgen.cli.printing import argument, note, warn
from gymgen.cli.sheet_text import print_abilities, print_cast, print_kit, print_tiers, print_title
from gymgen.core.errors import listing
from gymgen.files.engines.packs import ENGINES
from gymgen.files.folder import Output
from gymgen.files.output.sync import Update
from gymgen.jobs.build import Prepared, all_prepared
from gymgen.jobs.project import Builds
from gymgen.world.build import Build

if TYPE_CHECKING:
    from gymgen.files.manifest.model import ManifestRecord
    from gymgen.files.output.watch import Watcher

MOST_STALE_FILES_LISTED = 8


def _print_changes(earlier: ManifestRecord, output: Output, *, in_detail: bool) -> None:
    from gymgen.cli.diff_text import print_brief_diff, print_diff
    from gymgen.files.manifest.diff import diff

    changes = diff(earlier, output.manifest)
    if in_detail:
        print_diff(changes, earlier, output.manifest)
    else:
        print_brief_diff(changes, earlier, output.manifest)


def _print_summary(build: Build) -> None:
    print_tiers(build.metrics)
    print_kit(build.metrics, build.kit_sizes, is_kept=bool(build.kept))
    print_abilities(build.metrics)
    print_cast(build.metrics)
    for level in build.levels:
        print_level(level)


def _print_files_written(prepared: Prepared, update: Update) -> None:
    folder = prepared.target.folder
    if update.writes or update.removals:
        removed = f", and removed {len(update.removals)}" if update.removals else ""
        click.echo(f"\nWrote {len(update.writes)} of {len(prepared.output.files)} files in {folder}{removed}.")
    else:
        click.echo(f"\nNothing needed writing in {folder}.")


def _print_next_step(prepared: Prepared) -> None:
    request, build, _, target, output, _ = prepared
    width, length = map(build.metrics.show, build.gym.extent)
    if not request.only:
        trials = len(build.gym.trials)
        click.echo(f"The gym is {width} x {length} with {trials} trials; the kit has {len(build.kit)} pieces.")
    if target.engine != "unreal" and (gain := controller_gain(build.metrics)):
        click.echo(gain)
    has_gym = not target.engine or output.manifest["placements"]  # A pack's first step is to open its gym.
    click.echo(f"Next: {output.next_step if has_gym else f'open {target.folder} in your engine'}.")
    if build.levels:
        click.echo(f"      {output.about_levels}.")
    if not target.engine:
        level = [f"--level {argument(name)}" for name in request.levels[:1]]
        click.echo(f"      To walk it in a browser: gymgen play {' '.join([*cast_flags(request.cast), *level])}")
        *others, last = ENGINES
        click.echo(f"      For a pack that plays on import, build with --engine {', '.join(others)} or {last}.")


def _warn_before_writing(prepared: Prepared) -> None:
    folder = prepared.target.folder
    if prepared.earlier:
        warn(surprises.of_kept_kit(prepared.earlier, prepared.build, prepared.output.manifest, prepared.target))
    elif prepared.loses_its_kit:
        cannot = f"The manifest in {folder} cannot be read, so its kit cannot be kept."
        warn([f"{cannot} Restore it to get those sizes back."])
    elif prepared.request.keep_kit:
        note(f"There is no earlier build in {folder}, so there is no kit to keep.")


def _warn_after_writing(prepared: Prepared, update: Update, replaced: ManifestRecord | None) -> None:
    _, build, _, target, output, _ = prepared
    warn((*build.warnings, *output.warnings, *target.warnings(update)))
    if replaced:
        warn(surprises.of_build(replaced, build, target))
        warn(surprises.of_upgrade(replaced, build))
        warn(surprises.of_lost_levels(replaced, output.manifest, target))
        warn(surprises.of_moved_rooms(replaced, build))
        warn(surprises.of_copies(replaced, output.manifest))
        warn(surprises.of_renamed_rooms(replaced, build))
    for text in surprises.of_former_pieces(build, output.manifest, target):
        note(text)
    for path in output.notices.keys() & update.writes.keys():
        note(output.notices[path])


def _write(prepared: Prepared, *, in_detail: bool) -> None:
    """A first build prints its summary. A rebuild prints only what changed, unless it is asked for the details."""
    _warn_before_writing(prepared)
    update, replaced = prepared.target.write(prepared.output)
    print_title(prepared.build.metrics)
    if replaced:
        _print_changes(replaced, prepared.output, in_detail=in_detail)
    if in_detail or not replaced:
        _print_summary(prepared.build)
    else:
        earlier_ids = {level["id"] for level in replaced["levels"]}
        for level in (each for each in prepared.build.levels if each.id not in earlier_ids):
            print_level(level)
    _print_files_written(prepared, update)
    if in_detail or not replaced or replaced["engine"] != prepared.target.engine:
        _print_next_step(prepared)
    _warn_after_writing(prepared, update, replaced)


def _print_audits(prepared: Prepared) -> None:
    for audited in prepared.audits:
        print_audit(audited)


def _write_all(ready: Sequence[Prepared], *, in_detail: bool) -> None:
    for number, prepared in enumerate(ready):
        if number:
            click.echo()
        _write(prepared, in_detail=in_detail)
    for prepared in ready:
        _print_audits(prepared)


def run(builds: Builds, *, in_detail: bool) -> bool:
    """Returns false if a level is not what its plan says. It is written all the same, to be looked at."""
    ready = all_prepared(builds.requests())
    _write_all(ready, in_detail=in_detail)
    return all(prepared.levels_hold for prepared in ready)


def _check(prepared: Prepared, *, in_detail: bool) -> bool:
    folder = prepared.target.folder
    stale = prepared.stale_files()
    if stale and prepared.earlier:
        _print_changes(prepared.earlier, prepared.output, in_detail=in_detail)
    if stale:
        click.echo(f"\n{folder} is out of date: {listing(stale, most=MOST_STALE_FILES_LISTED)}.")
    else:
        click.echo(f"{folder} is up to date.")
    _print_audits(prepared)
    return not stale and prepared.levels_hold


def check(builds: Builds, *, in_detail: bool) -> bool:
    """Writes nothing. Returns whether every folder is up to date, and every level is what its plan says."""
    ready = all_prepared([request._replace(force=False) for request in builds.requests()])
    verdicts = [_check(prepared, in_detail=in_detail) for prepared in ready]
    return all(verdicts)


def watch(builds: Builds, *, in_detail: bool) -> None:
    from gymgen.cli.watching import on_each_save

    def rebuild(watcher: Watcher, _count: int) -> None:
        ready = all_prepared(builds.requests())
        watcher.refuse_stand_ins()
        _write_all(ready, in_detail=in_detail)

    on_each_save(builds.sources, rebuild, after_error="The last good output is untouched.")
