"""One build at a time in a folder. The lock ends with its process, however that ends."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import filelock

from gymgen.core.errors import Option, refusal

LOCK = ".gymgen.lock"
LONGEST_WAIT_S = 30.0


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    try:
        with filelock.FileLock(folder / LOCK, timeout=LONGEST_WAIT_S):
            try:
                yield
            finally:
                with contextlib.suppress(OSError):  # Windows refuses, and there filelock removes it.
                    (folder / LOCK).unlink()
    except filelock.Timeout:
        what = "another gymgen is still writing here, or the folder is read-only"
        raise refusal(folder, what, "wait for it or stop it, or choose another folder", Option("folder")) from None
