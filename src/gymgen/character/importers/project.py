"""The files of a game project: found quickly, read once, and never from outside it."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from gymgen.core.errors import GymgenError, refusal
from gymgen.core.text import decoded, read_bytes

LARGEST_FILE_BYTES = 256 * 1024 * 1024
LARGEST_SCRIPT_BYTES = 2 * 1024 * 1024
MOST_FILES = 1_000_000
# Caches, build output and installed packages. Hidden folders are skipped too.
SKIPPED_AT_ROOT = {"library", "temp", "logs", "obj", "build", "builds", "packages", "saved", "usersettings"}
SKIPPED = {"packagecache", "node_modules", "intermediate", "binaries", "deriveddatacache", "thirdparty", "__pycache__"}
SKIPPED |= {
    "_recovery",
    "__externalactors__",
    "__externalobjects__",
}  # An editor's crash copies, and a map's own parts.
SUFFIXES = {".unity", ".prefab", ".asset", ".cs", ".tscn", ".tres", ".gd", ".godot", ".cpp", ".h", ".ini"}
SUFFIXES |= {".uasset", ".umap"}


def _is_root(folder: Path) -> bool:
    return (
        (folder / "project.godot").is_file() or (folder / "ProjectSettings").is_dir() or any(folder.glob("*.uproject"))
    )


def _root_of(path: Path) -> Path | None:
    folders = (path, *path.parents) if path.is_dir() else tuple(path.parents)
    assets = (folder.parent for folder in folders if folder.name == "Assets")
    return next(filter(_is_root, folders), None) or next(assets, None)


def _walk(folder: Path, *, deep: bool) -> list[Path]:
    found = []
    stack = [str(folder)]
    count = 0
    while stack:
        try:
            with os.scandir(stack.pop()) as listing:
                entries = list(listing)
        except OSError:
            continue
        if (count := count + len(entries)) > MOST_FILES:
            raise refusal(
                folder, f"it holds over {MOST_FILES:,} files", "give the game's own folder, or the character's file"
            )
        is_root = any(
            entry.name in ("ProjectSettings", "Assets") or entry.name.endswith(".uproject") for entry in entries
        )
        for entry in entries:
            name = entry.name.lower()
            if entry.is_dir(follow_symlinks=False):
                if deep and not (
                    name[0] == "." or name[-1] == "~" or name in SKIPPED or (is_root and name in SKIPPED_AT_ROOT)
                ):
                    stack.append(entry.path)
            elif name[name.rfind(".") :] in SUFFIXES and name[0] != "." and entry.is_file(follow_symlinks=False):
                found.append(Path(entry.path))
    return sorted(found)


class Project:
    """`given` is where to look for a character. References are followed anywhere in the project around it."""

    def __init__(self, given: Sequence[Path]) -> None:
        for path in given:
            if not path.exists():
                raise refusal(path, "there is no such file or folder", "check the path, and quote it if it has spaces")
        self.given = [path.resolve() for path in given]
        self.used: set[Path] = set()  # What the result may depend on.
        self._scripts: dict[Path, bytes] = {}
        self._walks: dict[tuple[Path, bool], list[Path]] = {}

    def _files_in(self, folder: Path, *, deep: bool) -> list[Path]:
        if (folder, deep) not in self._walks:
            self._walks[folder, deep] = _walk(folder, deep=deep)
        return self._walks[folder, deep]

    @cached_property
    def entries(self) -> list[Path]:
        return [file for path in self.given for file in (self._files_in(path, deep=True) if path.is_dir() else [path])]

    @cached_property
    def by_suffix(self) -> dict[str, list[Path]]:
        files = dict.fromkeys(self.entries)
        for path in self.given:
            root = _root_of(path)
            if root or not path.is_dir():
                files |= dict.fromkeys(self._files_in(root or path.parent, deep=root is not None))
        grouped = defaultdict(list)
        for file in files:
            grouped[file.suffix.lower()].append(file)
        return grouped

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        grouped = defaultdict(list)
        for file in (file for files in self.by_suffix.values() for file in files):
            grouped[file.name.lower()].append(file)
        return grouped

    def named(self, name: str, *, near: Path) -> Path | None:
        """The file called `name` that shares the most folders with `near`."""

        def closeness(file: Path) -> tuple[int, int]:
            pairs = zip(file.parts, near.parts, strict=False)
            return next((i for i, (a, b) in enumerate(pairs) if a != b), len(file.parts)), -len(file.parts)

        return max(self._by_name.get(name.lower(), ()), key=closeness, default=None)

    def all_named(self, name: str) -> list[Path]:
        return self._by_name.get(name.lower(), [])

    def head(self, path: Path, count: int) -> bytes:
        """For searching: a file that cannot be read holds nothing."""
        try:
            with path.open("rb") as file:
                return file.read(min(os.fstat(file.fileno()).st_size, count))
        except OSError:
            return b""

    def peek(self, path: Path) -> bytes:
        """As `head`, for the whole of a text file. Scripts are searched many times, so they are kept."""
        if (data := self._scripts.get(path)) is None:
            data = self.head(path, LARGEST_FILE_BYTES)
            data = decoded(data).encode() if b"\0" in data[:4] else data
            self._scripts |= {path: data} if path.suffix.lower() in (".cs", ".gd") else {}
        return data

    def sets(self, name: str) -> bool:
        """Whether any script gives another object's field of this name a value."""
        pattern = re.compile(rb"\." + re.escape(name.encode()) + rb"\s*([-+]?=[^=]|\+\+)")
        return any(pattern.search(self.peek(path)) for suffix in (".gd", ".cs") for path in self.by_suffix[suffix])

    def text(self, path: Path, *, most_bytes: int = LARGEST_FILE_BYTES) -> str:
        self.used.add(path)
        text = decoded(read_bytes(path, where=shown(path), most_bytes=most_bytes))
        if (at := text.find("\n<<<<<<< ")) >= 0:
            line = text.count("\n", 0, at) + 2
            raise refusal(f"{shown(path)}, line {line}", "it holds a merge conflict", "resolve the conflict first")
        return text


def cut_short(path: Path) -> GymgenError:
    return refusal(shown(path), "it ends with a bracket still open", "save it again, or restore it")


def shown(path: Path) -> str:
    """Relative where that is shorter, and with forward slashes."""
    try:
        relative = Path(os.path.relpath(path))
    except ValueError:  # Another drive.
        relative = path
    return min(relative, path, key=lambda each: len(str(each))).as_posix()
