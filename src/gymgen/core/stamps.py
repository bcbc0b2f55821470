"""Telling whether files have changed, without reading them."""

from collections.abc import Iterable
from pathlib import Path


def _stamp(path: Path) -> str:
    try:
        status = path.stat()
    except OSError:
        return "missing"
    return f"{status.st_mtime_ns} {status.st_size} {status.st_ino}"


def stamps_of(paths: Iterable[Path]) -> dict[str, str]:
    """Returns, by each path, a text that changes whenever its file is saved. It can be kept as JSON."""
    return {str(path): _stamp(path) for path in paths}
