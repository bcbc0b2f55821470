"""Waiting for a profile, or anything that it is read from, to be saved."""

import contextlib
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

import watchfiles

from gymgen.core.errors import refusal
from gymgen.core.stamps import stamps_of

QUIET_MS = 20  # An editor's save is a burst of events. This much quiet ends it.
POLL_MS = 500  # Events can be lost, on network drives most of all, so the files are also looked at this often.


class Watcher:
    """`sources` gives the files that are read, and whether that is all of them: a broken file hides what it extends."""

    def __init__(self, sources: Callable[[], tuple[Collection[Path], bool]]) -> None:
        self._sources = sources
        self._paths: set[Path] = set()
        self._further: set[Path] = set()
        self._stamps: dict[str, str] = {}

    def watch_too(self, paths: Collection[Path]) -> None:
        """Adds the files that only the work itself finds, such as the parts of a scene."""
        self._further |= {path.resolve() for path in paths}
        self._stamps = stamps_of(self._further) | self._stamps

    def _stand_ins(self, found: Collection[Path]) -> dict[Path, Path]:
        """By each watched file that has gone, the file that its name leads to now, such as a shipped plan."""
        by_name = {path.stem.lower(): path for path in found}
        no_longer_read = self._paths - {path.resolve() for path in found}
        gone = (path for path in sorted(no_longer_read) if not path.exists())
        return {path: by_name[path.stem.lower()] for path in gone if path.stem.lower() in by_name}

    def refuse_stand_ins(self) -> None:
        """Call it after reading the sources, and before using them. An editor may take a file away while it saves."""
        found, _ = self._sources()
        for path in self._stand_ins(found):
            fix = "put it back, or start gymgen again to use the other file of that name"
            raise refusal(path, "this file has gone", fix)

    def saves(self) -> Iterator[None]:
        """Yields at once, and again after each save."""
        while True:
            found, is_complete = self._sources()
            still_awaited = self._stand_ins(found).keys() if is_complete else self._paths
            self._paths = {path.resolve() for path in found} | still_awaited
            # Taken before the build, so that a save during it is not missed.
            self._stamps = stamps_of(self._paths | self._further)
            yield
            paths = self._paths | self._further
            # Folders, not files: an editor that saves by renaming replaces the file that would be watched.
            folders = {next(folder for folder in path.parents if folder.is_dir()) for path in paths}
            events = watchfiles.watch(
                *folders, recursive=False, watch_filter=None, step=QUIET_MS, rust_timeout=POLL_MS, yield_on_timeout=True
            )
            with contextlib.closing(events):
                while stamps_of(paths) == self._stamps and (is_complete or self._sources()[0] == found):
                    next(events)
