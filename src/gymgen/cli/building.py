"""What `gymgen build` does and says."""

import contextlib
import time
from dataclasses import dataclass
from pathlib import Path

import click

from gymgen.character.metrics.sheet import metrics_of
from gymgen.cli import surprises
from gymgen.cli.options import CastChoice
from gymgen.cli.printing import error_text, note, warn
from gymgen.cli.sheet_text import print_cast, print_tiers, print_title
from gymgen.core.errors import GymgenError, listing
from gymgen.core.text import slug
from gymgen.files.engines.packs import ENGINES
from gymgen.files.folder import Output
from gymgen.files.manifest.model import ManifestRecord
from gymgen.files.output.rebuild import Target
from gymgen.world.build import Build, build_of

MOST_LISTED = 8


def _explain(earlier: ManifestRecord, output: Output) -> None:
    from gymgen.cli.diff_text import print_diff
    from gymgen.files.manifest.diff import diff

    print_diff(diff(earlier, output.manifest), earlier, output.manifest)


@dataclass(frozen=True)
class Job:
    choice: CastChoice
    out: Path | None
    formats: tuple[str, ...]
    engine: str | None
    keep_kit: bool
    force: bool

    def _prepared(self) -> tuple[Build, Target, Output]:
        profile, others = self.choice.profiles()
        folder = self.out or Path("output", "-".join(filter(None, (slug(profile.name), self.engine))))
        target = Target(folder, self.formats, self.engine, self.force)
        if self.keep_kit and (earlier := target.earlier()):
            from gymgen.files.output.kept_kit import build_keeping

            build = build_keeping(earlier, profile, others)
        else:
            if self.keep_kit:
                note(f"There is no earlier build in {folder}, so there is no kit to keep.")
            build = build_of(metrics_of(profile, others))
        return build, target, target.output(build)

    def check(self) -> bool:
        _, target, output = self._prepared()
        earlier = target.earlier()
        stale = target.update(output, earlier).stale
        if not stale:
            click.echo(f"{target.folder} is up to date.")
            return True
        if earlier:
            _explain(earlier, output)
        click.echo(f"\n{target.folder} is out of date: {listing(stale, most=MOST_LISTED)}.")
        return False

    def run(self, *, is_first: bool = True) -> None:
        build, target, output = self._prepared()
        update, earlier = target.write(output)
        metrics = build.metrics
        print_title(metrics)
        if is_first:
            print_tiers(metrics)
            print_cast(metrics)
        if earlier:
            _explain(earlier, output)
        if update.writes or update.removals:
            removed = f", and removed {len(update.removals)}" if update.removals else ""
            click.echo(f"\nWrote {len(update.writes)} of {len(output.files)} files in {target.folder}{removed}.")
        else:
            click.echo(f"\nNothing needed writing in {target.folder}.")
        if is_first:
            width, length = map(metrics.show, build.gym.extent)
            trials, pieces = len(build.gym.trials), len(build.kit)
            click.echo(f"The gym is {width} x {length} with {trials} trials; the kit has {pieces} pieces.")
            click.echo(f"Next: {output.next_step}.")
            if not self.engine:
                *others, last = ENGINES
                engines = f"{', '.join(others)} or {last}"
                click.echo(f"      For a pack that plays on import, build with --engine {engines}.")
        warn((*build.warnings, *output.warnings, *target.warnings(update)))
        if earlier:
            warn(surprises.of_build(earlier, build, target))
        for path in output.notices.keys() & update.writes.keys():
            note(output.notices[path])

    def watch(self) -> None:
        from gymgen.files.output.watch import saves

        with contextlib.suppress(KeyboardInterrupt):
            for count, _ in enumerate(saves(self.choice.sources)):
                try:
                    self.run(is_first=count == 0)
                except GymgenError as error:
                    if not count and not self.choice.sources()[0]:  # Not even a file to wait for.
                        raise
                    click.echo(f"{error_text(error)}\nThe last good output is untouched.", err=True)
                click.echo(f"\n[{time.strftime('%H:%M:%S')}] Waiting for a save. Ctrl+C stops.\n", err=True)
