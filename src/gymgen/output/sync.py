"""Making a folder hold a build, and losing nothing: first a plan that only reads, then the writes."""

import contextlib
import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from gymgen.core.errors import listing, refusal
from gymgen.exporters.folder import Starter
from gymgen.output.disk import (
    PARTIAL_SUFFIX,
    READ_ONLY_IS_FINAL,
    is_read_only,
    read_only_refusal,
    unwritable,
    write_whole,
)
from gymgen.output.ownership import GENERATED, JOURNAL, SIGNATURE, Ledger, as_written, digest, is_inside, pending

LARGEST_OWN_FILE_BYTES = 256 * 1024 * 1024


@dataclass
class Plan:
    ledger: Ledger
    writes: dict[str, bytes] = field(default_factory=dict)  # In order, the index last.
    starters: dict[str, bytes] = field(default_factory=dict)
    mends: dict[str, bytes] = field(default_factory=dict)
    removals: list[str] = field(default_factory=list)
    kept: dict[str, str] = field(default_factory=dict)  # The user's files that are in the way, and why each is.
    advice: dict[str, str] = field(default_factory=dict)  # How the user can mend a starter of theirs.
    read_only: list[str] = field(default_factory=list)  # Found just before writing.

    @property
    def stale(self) -> list[str]:
        return [*self.writes, *self.mends, *self.removals, *self.kept]


def _on_disk(folder: Path, path: str) -> bytes | None:
    """None where nothing is there. Something that gymgen could not have written reads as empty."""
    file = folder / path
    if not os.path.lexists(file):
        return None
    if file.is_symlink() or not file.is_file() or file.stat().st_size > LARGEST_OWN_FILE_BYTES:
        return b""
    return as_written(path, file.read_bytes())


def _check_folders(folder: Path, paths: Iterable[str]) -> None:
    for parent, path in {str(Path(path).parent): path for path in paths}.items():
        place = folder / parent
        if os.path.lexists(place) and not place.is_dir():
            raise refusal(place, "this is a file, where gymgen needs a folder", "move it, or choose another --out")
        if not is_inside(folder, path):
            raise refusal(
                place, "this is a link that leads out of the output folder", "remove the link, or choose another --out"
            )


def plan(
    folder: Path,
    files: Mapping[str, bytes],
    *,
    index: str,
    listed: Iterable[tuple[str, str]],
    force: bool,
    prune: bool = True,
) -> Plan:
    """`index` is the file that lists the others, and `listed` is what the one on disk says."""
    result = Plan(Ledger.of([*listed, *pending(folder)]))
    known = result.ledger.hashes
    try:
        _check_folders(folder, files)
        for path in sorted(files, key=index.__eq__):
            data = _on_disk(folder, path)
            if data == files[path]:
                continue
            if (
                data is None
                or path == index
                or result.ledger.wrote(path, data)
                or (force and not (folder / path).is_dir())
            ):
                result.writes[path] = files[path]
            else:
                result.kept[path] = "has been edited" if path in known else "is not gymgen's"
        for path in sorted(known.keys() - files.keys()) if prune else ():
            if not (GENERATED.fullmatch(path) and is_inside(folder, path)) or not (data := _on_disk(folder, path)):
                continue
            if SIGNATURE in data and (force or result.ledger.wrote(path, data)):
                result.removals.append(path)
            elif not result.ledger.wrote(path, data):
                result.kept[path] = "has been edited, and is no longer part of the build"
    except OSError as error:
        raise unwritable(Path(error.filename or folder), error) from None
    return result


def plan_starters(folder: Path, starters: Mapping[str, Starter], changes: Plan) -> None:
    try:
        _check_folders(folder, starters)
        for path, starter in starters.items():
            data = _on_disk(folder, path)
            if data is None:
                changes.starters[path] = starter.data
            elif mended := starter.mended(data):
                changes.mends[path] = mended
            elif advice := starter.advice(data):
                changes.advice[path] = advice
    except OSError as error:
        raise unwritable(Path(error.filename or folder), error) from None


def _sweep(folder: Path) -> None:
    """Removes what a killed build was in the middle of writing."""
    for pattern in (f".*{PARTIAL_SUFFIX}", f"*/.*{PARTIAL_SUFFIX}"):
        for partial in folder.glob(pattern):
            if is_inside(folder, str(partial.relative_to(folder))):
                partial.unlink()


def apply(folder: Path, changes: Plan) -> None:
    changes.read_only = [
        path for path in (*changes.mends, *changes.writes, *changes.removals) if is_read_only(folder / path)
    ]
    if changes.read_only and READ_ONLY_IS_FINAL:
        raise read_only_refusal(folder, f"{listing(changes.read_only)} must change here, but are read-only")
    try:
        _sweep(folder)
        if changes.writes or changes.removals:
            entries = [*changes.ledger.entries, *((path, digest(data)) for path, data in changes.writes.items())]
            write_whole(folder / JOURNAL, json.dumps(entries).encode())
        # Starters first: Unity gives a file a GUID of its own if it sees it without its .meta.
        for path, data in (changes.starters | changes.mends | changes.writes).items():
            write_whole(folder / path, data)
        for path in changes.removals:
            (folder / path).unlink(missing_ok=True)
            with contextlib.suppress(OSError):
                if (parent := (folder / path).parent) != folder:
                    parent.rmdir()
        (folder / JOURNAL).unlink(missing_ok=True)
    except OSError as error:
        raise unwritable(Path(error.filename or folder), error) from None
