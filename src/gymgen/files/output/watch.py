"""Waiting for a profile, or anything that it is read from, to be saved."""

import contextlib
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

import watchfiles

QUIET_MS = 20  # An editor's save is a burst of events. This much quiet ends it.
POLL_MS = 500  # Events can be lost, on network drives most of all, so the files are also looked at this often.
Stamps = dict[Path, tuple[int, int, int] | None]


def _stamps(paths: Collection[Path]) -> Stamps:
    stamps: Stamps = dict.fromkeys(paths)
    for path in paths:
        with contextlib.suppress(OSError):
            status = path.stat()
            stamps[path] = status.st_mtime_ns, status.st_size, status.st_ino
    return stamps


def saves(sources: Callable[[], tuple[Collection[Path], bool]]) -> Iterator[None]:
    """Yields at once, and again after each save.

    `sources` gives the files that are read, and whether that is all of them: a broken file hides what it extends.
    """
    paths: set[Path] = set()
    while True:
        found, is_complete = sources()
        paths = {path.resolve() for path in found} | (set() if is_complete else paths)
        # Taken before the build, so that a save during it is not missed.
        stamps = _stamps(paths)
        yield
        # Folders, not files: an editor that saves by renaming replaces the file that would be watched.
        folders = {next(folder for folder in path.parents if folder.is_dir()) for path in paths}
        events = watchfiles.watch(
            *folders, recursive=False, watch_filter=None, step=QUIET_MS, rust_timeout=POLL_MS, yield_on_timeout=True
        )
        with contextlib.closing(events):
            while _stamps(paths) == stamps and (is_complete or sources()[0] == found):
                next(events)
