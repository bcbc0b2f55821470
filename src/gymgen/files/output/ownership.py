"""Which files in a folder are gymgen's own, and so may be replaced or removed."""

import contextlib
import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from gymgen.core.errors import GymgenError
from gymgen.core.text import read_text
from gymgen.files.formats.table import FORMATS

# Written before a build changes anything and removed after its manifest, so a killed build's files are known.
JOURNAL = ".gymgen-pending"
LARGEST_JOURNAL_BYTES = 8 * 1024 * 1024
_BINARY = tuple(f".{suffix}" for each in FORMATS.values() for suffix in each.binary)
_SUFFIXES = "|".join(sorted({suffix for each in FORMATS.values() for suffix in (*each.text, *each.binary)}))
# Every path that any build writes. A manifest is only a file in the folder, so its word alone deletes nothing.
GENERATED = re.compile(
    rf"(?:gym|gym_collision|kit|(?:kit|gym|levels|textures)/(?:SM_)?[a-z][a-z0-9_]*)\.(?:{_SUFFIXES})"
    r"|levels/[a-z][a-z0-9_]*\.tscn"
    r"|(?:Editor|Runtime)/Gymgen[A-Za-z]+\.cs|gymgen_[a-z]+\.(?:py|gd)|sheet\.html|manifest\.schema\.json"
)
SIGNATURE = b"gymgen"  # Every generated file has this in it.


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def as_written(path: str, data: bytes) -> bytes:
    """Git may have converted a text file's line ends. That is not an edit."""
    return data if path.endswith(_BINARY) else data.replace(b"\r\n", b"\n")


def is_inside(folder: Path, path: str) -> bool:
    """False where a link on the way leads out of the folder."""
    return (folder / path).parent.resolve().is_relative_to(folder.resolve())


class Ledger(NamedTuple):
    """For each path, the hashes of what gymgen has written there."""

    hashes: Mapping[str, frozenset[str]]

    @classmethod
    def of(cls, entries: Iterable[tuple[str, str]]) -> "Ledger":
        hashes = defaultdict(set)
        for path, sha256 in entries:
            hashes[path].add(sha256)
        return cls({path: frozenset(each) for path, each in hashes.items()})

    @property
    def entries(self) -> list[tuple[str, str]]:
        return sorted((path, sha256) for path, each in self.hashes.items() for sha256 in each)

    def wrote(self, path: str, data: bytes) -> bool:
        return digest(data) in self.hashes.get(path, ())


def pending(folder: Path) -> list[tuple[str, str]]:
    """What an unfinished build may have written."""
    with contextlib.suppress(GymgenError, ValueError, TypeError, RecursionError):
        text = read_text(folder / JOURNAL, where=JOURNAL, most_bytes=LARGEST_JOURNAL_BYTES)
        return [(str(path), str(sha256)) for path, sha256 in json.loads(text)]
    return []
