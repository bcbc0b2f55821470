"""Replacing one file so that it is either the old one or the new one, never part of each."""

import contextlib
import os
import stat
import sys
import time
from pathlib import Path
from typing import BinaryIO

from gymgen.core.errors import GymgenError, Option, refusal
from gymgen.files.output.ownership import SIGNATURE

# Engines ignore names that start with a dot or end in .tmp, so they never import a half-written file.
PARTIAL_SUFFIX = ".gymgen.tmp"
# On Windows a virus scanner or an importing editor holds a file for a moment. These are the pauses between tries.
RETRY_PAUSES_S = (0.05, 0.2, 0.75)
LARGEST_HEADER_BYTES = 1024 * 1024
READ_ONLY_IS_FINAL = sys.platform == "win32"  # Elsewhere it is the folder that decides whether a file can be replaced.


def partial_path(path: Path) -> Path:
    return path.with_name(f".{path.name}{PARTIAL_SUFFIX}")


def is_read_only(path: Path) -> bool:
    try:
        return path.is_file() and not path.stat().st_mode & stat.S_IWUSR
    except OSError:
        return False


def read_only_refusal(where: Path, what: str) -> GymgenError:
    fix = "under Perforce or Plastic, check the folder out first; otherwise clear Read-only in its Properties"
    return refusal(where, what, fix)


def unwritable(path: Path, error: OSError) -> GymgenError:
    if isinstance(error, PermissionError) and is_read_only(path):
        return read_only_refusal(path, "cannot be written, since it is read-only")
    fix = (
        "close any program that has it open, check that the disk has room and that the path is a folder, and try again"
    )
    return refusal(path, f"cannot be written ({error.strerror or error})", fix)


def _replace(source: Path, target: Path) -> None:
    for pause_s in RETRY_PAUSES_S:
        with contextlib.suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause_s)
    source.replace(target)


def _created(path: Path) -> BinaryIO:
    """Never through a link that is there."""
    try:
        return path.open("xb")
    except (FileNotFoundError, FileExistsError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        return path.open("xb")


def write_whole(path: Path, data: bytes) -> None:
    partial = partial_path(path)
    try:
        with _created(partial) as file:
            file.write(data)
        _replace(partial, path)
    except OSError as error:
        with contextlib.suppress(OSError):
            partial.unlink()
        raise unwritable(path, error) from None


def create(path: Path, data: bytes, *, fix: str) -> None:
    """Write a file that the user will own, and never over one that is there."""
    if os.path.lexists(path):
        raise refusal(path, "is there already", fix)
    write_whole(path, data)


def replace_own(path: Path, data: bytes) -> None:
    """Write a report, over an earlier one but over nothing else."""
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        try:
            with path.open("rb") as file:
                is_own = SIGNATURE in file.read(LARGEST_HEADER_BYTES)
        except (PermissionError, IsADirectoryError) as error:
            raise unwritable(path, error) from None
        if not is_own:
            raise refusal(
                path,
                "this file is in the way, and is not gymgen's",
                "move it, or choose another folder",
                Option("folder"),
            )
    write_whole(path, data)
