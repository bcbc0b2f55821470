"""What `gymgen build` does and says."""

import contextlib
import time
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gymgen.cli import surprises
from gymgen.cli.options import Character
from gymgen.cli.printing import note, warn
from gymgen.cli.sheet_text import print_cast, print_tiers, print_title
from gymgen.core.errors import GymgenError, listing
from gymgen.core.format import MANIFEST
from gymgen.core.text import slug
from gymgen.exporters.folder import Output
from gymgen.layout.build import Build, build_of
from gymgen.metrics.sheet import metrics_of
from gymgen.output.rebuild import Target

if TYPE_CHECKING:
    from gymgen.output.saved import Manifest

MOST_LISTED = 8


def _explain(earlier: "Manifest", output: Output) -> None:
    from gymgen.cli.diff_text import print_diff
    from gymgen.output.diff import diff
    from gymgen.output.saved import Manifest

    now = Manifest.model_validate_json(output.files[MANIFEST])
    print_diff(diff(earlier, now), earlier, now)


@dataclass(frozen=True)
class Job:
    character: Character
    out: Path | None
    formats: tuple[str, ...]
    engine: str | None
    keep_kit: bool
    force: bool

    def _prepared(self) -> tuple[Build, Target, Output]:
        profile, others = self.character.profiles()
        folder = self.out or Path("output", "-".join(filter(None, (slug(profile.name), self.engine))))
        target = Target(folder, self.formats, self.engine, self.force)
        if self.keep_kit and (earlier := target.earlier()):
            from gymgen.output.kept import build_keeping

            build = build_keeping(earlier, profile, others)
        else:
            if self.keep_kit:
                note(f"There is no earlier build in {folder}, so there is no kit to keep.")
            build = build_of(metrics_of(profile, others))
        return build, target, target.output(build)

    def check(self) -> bool:
        _, target, output = self._prepared()
        earlier = target.earlier()
        stale = target.plan(output, earlier).stale
        if not stale:
            click.echo(f"{target.folder} is up to date.")
            return True
        if earlier:
            _explain(earlier, output)
        click.echo(f"\n{target.folder} is out of date: {listing(stale, most=MOST_LISTED)}.")
        return False

    def run(self, *, is_first: bool = True) -> None:
        build, target, output = self._prepared()
        changes, earlier = target.write(output)
        metrics = build.metrics
        print_title(metrics)
        if is_first:
            print_tiers(metrics)
            print_cast(metrics)
        if earlier:
            _explain(earlier, output)
        if changes.writes or changes.removals:
            removed = f", and removed {len(changes.removals)}" if changes.removals else ""
            click.echo(f"\nWrote {len(changes.writes)} of {len(output.files)} files in {target.folder}{removed}.")
        else:
            click.echo(f"\nNothing needed writing in {target.folder}.")
        if is_first:
            width, length = map(metrics.show, build.extent)
            click.echo(
                f"The gym is {width} x {length} with {len(build.trials)} trials; the kit has {len(build.kit)} pieces."
            )
            click.echo(f"Next: {output.next_step}.")
        warn((*build.warnings, *output.warnings, *target.warnings(changes)))
        if earlier:
            warn(surprises.of_build(earlier, build, target))
        for path in output.notices.keys() & changes.writes.keys():
            note(output.notices[path])

    def watch(self) -> None:
        from gymgen.output.watch import saves

        with contextlib.suppress(KeyboardInterrupt):
            for count, _ in enumerate(saves(self.character.sources)):
                try:
                    self.run(is_first=count == 0)
                except GymgenError as error:
                    if not count and not self.character.sources()[0]:  # Not even a file to wait for.
                        raise
                    click.echo(f"{error}\nThe last good output is untouched.", err=True)
                click.echo(f"\n[{time.strftime('%H:%M:%S')}] Waiting for a save. Ctrl+C stops.\n", err=True)
