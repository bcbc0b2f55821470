"""How a command ends. Only a check that found something exits 1, so click's own endings are replaced."""

import contextlib
import errno
import os
import signal
import sys
from collections.abc import Iterator

import click

from gymgen.cli.printing import error_text
from gymgen.core.errors import GymgenError, Problem

BAD_INPUT = 2
# 128 plus the signal's number, as shells report them.
INTERRUPTED = 130
READER_GONE = 141
SHOW_CURSOR = "\x1b[?25h"


def _silence_stdout() -> None:
    """Discards what stdout still holds. Python flushes it on the way out, and would report that failure too."""
    with contextlib.suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _say(text: object) -> None:
    """Prints to stderr, if that can still be written."""
    with contextlib.suppress(OSError):
        click.echo(text, err=True)


@contextlib.contextmanager
def boundary() -> Iterator[None]:
    """Turns a user's mistake, Ctrl+C or a failure to print into a message and an exit code. Nothing else does."""
    try:
        yield
    except GymgenError as error:
        _say(error_text(error))
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        _say("\nStopped.")
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        _silence_stdout()
        sys.exit(READER_GONE)
    except OSError as error:
        # Files report their own failures, so a full disk that gets this far is the one under stdout.
        if error.errno not in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
            raise
        _silence_stdout()
        _say(Problem("stdout", f"cannot be written ({error.strerror})", "free some room, or send it somewhere else"))
        sys.exit(BAD_INPUT)


@contextlib.contextmanager
def stopping_at_once() -> Iterator[None]:
    """Lets Ctrl+C end the process itself, in work that writes no file. Some libraries swallow KeyboardInterrupt."""

    def stop(*_: object) -> None:
        cursor = SHOW_CURSOR if sys.stderr.isatty() and sys.platform != "win32" else ""  # A progress bar hides it.
        with contextlib.suppress(OSError):
            os.write(2, f"{cursor}\nStopped.\n".encode())
        os._exit(INTERRUPTED)

    earlier = signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, earlier)
