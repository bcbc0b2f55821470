"""The loop of a command's `--watch`."""

import contextlib
import time
from collections.abc import Callable

import click

from gymgen.cli.printing import error_text
from gymgen.core.errors import GymgenError
from gymgen.files.output.watch import Watcher
from gymgen.jobs.cast import Sources


def on_each_save(
    sources: Callable[[], Sources], work: Callable[[Watcher, int], None], *, after_error: str = ""
) -> None:
    """Does some work at once, and again after each save. The work is told how many times it has been done before."""
    watcher = Watcher(sources)
    with contextlib.suppress(KeyboardInterrupt):
        for count, _ in enumerate(watcher.saves()):
            try:
                work(watcher, count)
            except GymgenError as error:
                if not count and not sources().paths:  # There is not even a file to wait for.
                    raise
                click.echo(f"{error_text(error)}\n{after_error}".rstrip(), err=True)
            click.echo(f"\n[{time.strftime('%H:%M:%S')}] Waiting for a save. Ctrl+C stops.\n", err=True)
