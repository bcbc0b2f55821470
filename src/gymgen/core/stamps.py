"""Telling whether files have changed, without reading them."""

from collections.abc import Iterable
from pathlib import Path


def _stamp(path: Path) -> str:
    try:
        status = path.stat()
    except OSError:
        return "missing"
    return f"{status.st_mtime_ns} {status.st_size} {status.st_ino}"


def were_saved_before(paths: Iterable[Path], time_ns: int) -> bool:
    """Returns whether no file has been saved since some work began, so that its result is of the files as they are."""
    return all(path.exists() and path.stat().st_mtime_ns < time_ns for path in paths)


def stamps_of(paths: Iterable[Path]) -> dict[str, str]:
    """Returns, by each path, a text that changes whenever its file is saved. It can be kept as JSON."""
    return {str(path): _stamp(path) for path in paths}
