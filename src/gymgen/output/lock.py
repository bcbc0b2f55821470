"""One build at a time in a folder. The lock leaves no file behind, and ends with its process however that ends."""

import contextlib
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from gymgen.core.errors import refusal

LONGEST_WAIT_S = 30.0
PAUSE_S = 0.05

if sys.platform == "win32":

    def _try_lock(folder: Path) -> int | None:
        try:
            # Windows deletes a temporary file when its last handle closes, and a dying process closes them all.
            return os.open(folder / ".gymgen.lock", os.O_CREAT | os.O_EXCL | os.O_WRONLY | os.O_TEMPORARY)
        except (FileExistsError, PermissionError):
            with contextlib.suppress(OSError):  # Opening it so also clears one that a power cut left.
                os.close(os.open(folder / ".gymgen.lock", os.O_RDONLY | os.O_TEMPORARY))
            return None

else:
    import fcntl

    def _try_lock(folder: Path) -> int | None:
        handle = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(handle)
            return None
        except OSError:  # Some network drives have no locks. Files are still replaced whole.
            pass
        return handle


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    deadline = time.monotonic() + LONGEST_WAIT_S
    while (handle := _try_lock(folder)) is None:
        if time.monotonic() > deadline:
            what = "another gymgen is still writing here, or the folder is read-only"
            raise refusal(folder, what, "wait for it or stop it, or choose another --out")
        time.sleep(PAUSE_S)
    try:
        yield
    finally:
        os.close(handle)
