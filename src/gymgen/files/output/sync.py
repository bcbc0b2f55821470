"""Making a folder hold a build, and losing nothing: first the update is worked out by reading, then applied."""

import contextlib
import json
import os
import posixpath
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from gymgen.core.errors import Option, listing, refusal
from gymgen.files.folder import Starter
from gymgen.files.output.disk import (
    PARTIAL_SUFFIX,
    READ_ONLY_IS_FINAL,
    is_read_only,
    read_only_refusal,
    unwritable,
    write_whole,
)
from gymgen.files.output.ownership import GENERATED, JOURNAL, SIGNATURE, Ledger, as_written, digest, is_inside, pending

LARGEST_OWN_FILE_BYTES = 256 * 1024 * 1024


@dataclass
class Update:
    ledger: Ledger
    writes: dict[str, bytes] = field(default_factory=dict)  # In order, the index last.
    starters: dict[str, bytes] = field(default_factory=dict)
    mends: dict[str, bytes] = field(default_factory=dict)
    removals: list[str] = field(default_factory=list)
    spared: dict[str, str] = field(default_factory=dict)  # The user's files that are in the way, and why each is.
    advice: dict[str, str] = field(default_factory=dict)  # How the user can mend a starter of theirs.
    read_only: list[str] = field(default_factory=list)  # Found just before writing.

    @property
    def stale(self) -> list[str]:
        return [*self.writes, *self.mends, *self.removals, *self.spared]


def _on_disk(folder: Path, path: str) -> bytes | None:
    """None where nothing is there. Something that gymgen could not have written reads as empty."""
    file = folder / path
    if not os.path.lexists(file):
        return None
    if file.is_symlink() or not file.is_file() or file.stat().st_size > LARGEST_OWN_FILE_BYTES:
        return b""
    return as_written(path, file.read_bytes())


def _check_folders(folder: Path, paths: Iterable[str]) -> None:
    for parent, path in {posixpath.dirname(path): path for path in paths}.items():
        place = folder / parent
        if os.path.lexists(place) and not place.is_dir():
            raise refusal(
                place,
                "this is a file, where gymgen needs a folder",
                "move it, or choose another folder",
                Option("folder"),
            )
        if not is_inside(folder, path):
            raise refusal(
                place,
                "this is a link that leads out of the output folder",
                "remove the link, or choose another folder",
                Option("folder"),
            )


def update_for(
    folder: Path,
    files: Mapping[str, bytes],
    *,
    index: str,
    listed: Iterable[tuple[str, str]],
    force: bool,
    staying: Collection[str] | None,
) -> Update:
    """`index` is the file that lists the others, and `listed` is what the one on disk says.

    gymgen's earlier files are removed, but for those that are `staying`. With None for that, nothing is removed.
    """
    update = Update(Ledger.of([*listed, *pending(folder)]))
    known = update.ledger.hashes
    try:
        _check_folders(folder, files)
        for path in sorted(files, key=index.__eq__):
            data = _on_disk(folder, path)
            if data == files[path]:
                continue
            is_ours = data is None or path == index or update.ledger.wrote(path, data)
            if is_ours or (force and not (folder / path).is_dir()):
                update.writes[path] = files[path]
            else:
                update.spared[path] = "has been edited" if path in known else "is not gymgen's"
        for path in () if staying is None else sorted(known.keys() - files.keys() - set(staying)):
            if not (GENERATED.fullmatch(path) and is_inside(folder, path)) or not (data := _on_disk(folder, path)):
                continue
            if SIGNATURE in data and (force or update.ledger.wrote(path, data)):
                update.removals.append(path)
            elif not update.ledger.wrote(path, data):
                update.spared[path] = "has been edited, and is no longer part of the build"
    except OSError as error:
        raise unwritable(Path(error.filename or folder), error) from None
    return update


def add_starters(folder: Path, starters: Mapping[str, Starter], update: Update) -> None:
    try:
        _check_folders(folder, starters)
        for path, starter in starters.items():
            data = _on_disk(folder, path)
            if data is None:
                update.starters[path] = starter.data
            elif mended := starter.mended(data):
                update.mends[path] = mended
            elif advice := starter.advice(data):
                update.advice[path] = advice
    except OSError as error:
        raise unwritable(Path(error.filename or folder), error) from None


def _sweep(folder: Path) -> None:
    """Removes what a killed build was in the middle of writing."""
    for pattern in (f".*{PARTIAL_SUFFIX}", f"*/.*{PARTIAL_SUFFIX}"):
        for partial in folder.glob(pattern):
            if is_inside(folder, str(partial.relative_to(folder))):
                partial.unlink()


def apply(folder: Path, update: Update, hashes: Mapping[str, str]) -> None:
    """`hashes` are those of the new files that are already known."""
    update.read_only = [
        path for path in (*update.mends, *update.writes, *update.removals) if is_read_only(folder / path)
    ]
    if update.read_only and READ_ONLY_IS_FINAL:
        raise read_only_refusal(folder, f"{listing(update.read_only)} must change here, but are read-only")
    try:
        _sweep(folder)
        if update.writes or update.removals:
            written = ((path, hashes.get(path) or digest(data)) for path, data in update.writes.items())
            entries = [*update.ledger.entries, *written]
            write_whole(folder / JOURNAL, json.dumps(entries).encode())
        # Starters first: Unity gives a file a GUID of its own if it sees it without its .meta.
        for path, data in (update.starters | update.mends | update.writes).items():
            write_whole(folder / path, data)
        for path in update.removals:
            (folder / path).unlink(missing_ok=True)
            with contextlib.suppress(OSError):
                if (parent := (folder / path).parent) != folder:
                    parent.rmdir()
        (folder / JOURNAL).unlink(missing_ok=True)
    except OSError as error:
        raise unwritable(Path(error.filename or folder), error) from None
