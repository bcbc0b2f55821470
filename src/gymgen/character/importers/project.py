"""Finds and reads the files of a game project.

It takes the files and folders that the user gave, and gives the files that an importer may read, by suffix and by
name. The project's root is found by looking upward for an engine's marker. Everything under it is listed once, but for
caches, build output and links. References between files are settled from that list, so none can lead outside it.

A file is either searched, which is quick and never fails, or read, which refuses a bad file and records it, so
that a watched build knows what to watch.
"""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from gymgen.core.errors import GymgenError, refusal
from gymgen.core.text import decoded, read_bytes

# The largest scene or asset that is read. Lower refuses a big level, and higher lets one file fill the memory.
LARGEST_FILE_BYTES = 256 * 1024 * 1024
# The largest script that is parsed. Lower refuses a long controller, and higher makes generated code slow to read.
LARGEST_SCRIPT_BYTES = 2 * 1024 * 1024
# How many files and folders are listed. Lower refuses a big game, and higher searches a whole disk given by mistake.
MOST_FILES = 1_000_000

_SUFFIXES = {
    *(".unity", ".prefab", ".asset", ".cs"),
    *(".tscn", ".tres", ".gd", ".godot"),
    *(".cpp", ".h", ".ini", ".uasset", ".umap"),
}
# Folders that the engines make beside a project's own. Deeper down, the same names may be the user's.
_SKIPPED_AT_ROOT = {"library", "temp", "logs", "obj", "build", "builds", "packages", "saved", "usersettings"}
_SKIPPED_ANYWHERE = {
    *("packagecache", "node_modules", "thirdparty"),  # Installed packages.
    *("intermediate", "binaries", "deriveddatacache", "__pycache__"),  # Caches and build output.
    "_recovery",  # Unity's copies of scenes after a crash.
    *("__externalactors__", "__externalobjects__"),  # The parts of an Unreal map.
}
_WRITE_TO_A_PLAYER = re.compile(rb"(?:[Pp]layer|[Cc]haracter|[Mm]ovement|body)\w*(?:>\(\))?\.(\w+)\s*[-+*/]?=[^=]")


def shown(path: Path) -> str:
    """Returns a path as it is shown to the user: relative where that is shorter, and with forward slashes."""
    try:
        relative = Path(os.path.relpath(path))
    except ValueError:  # It is on another drive.
        relative = path
    return min(relative, path, key=lambda each: len(str(each))).as_posix()


def cut_short_error(path: Path) -> GymgenError:
    """Returns the error for a script or a scene that stops in the middle."""
    return refusal(shown(path), "it ends with a bracket still open", "save it again, or restore it")


def _is_project_root(folder: Path) -> bool:
    return (
        (folder / "project.godot").is_file() or (folder / "ProjectSettings").is_dir() or any(folder.glob("*.uproject"))
    )


def _project_root(path: Path) -> Path | None:
    """Returns the nearest folder around a path that has an engine's marker, or else the one that holds its `Assets`."""
    folders = (path, *path.parents) if path.is_dir() else tuple(path.parents)
    above_assets = (folder.parent for folder in folders if folder.name == "Assets")
    return next(filter(_is_project_root, folders), None) or next(above_assets, None)


def _listing(folder: str) -> list[os.DirEntry[str]]:
    """Returns what a folder holds, which is nothing if it cannot be opened."""
    try:
        with os.scandir(folder) as entries:
            return list(entries)
    except OSError:
        return []


def _is_skipped_folder(name: str, *, is_at_root: bool) -> bool:
    """Returns whether a folder, named in lower case, is hidden or is not the user's own. Unity hides `name~`."""
    is_hidden = name.startswith(".") or name.endswith("~")
    return is_hidden or name in _SKIPPED_ANYWHERE or (is_at_root and name in _SKIPPED_AT_ROOT)


def _is_engine_file(name: str) -> bool:
    """Returns whether a file, named in lower case, is of a kind that is read, and is not hidden."""
    suffix = name[name.rfind(".") :]  # Making a `Path` of every file in a project would be slow.
    return suffix in _SUFFIXES and not name.startswith(".")


def _engine_files(folder: Path, *, recursive: bool) -> list[Path]:
    """Returns the files in a folder that an importer may read, sorted. Links are not followed."""
    files = []
    unlisted = [str(folder)]
    count = 0
    while unlisted:
        entries = _listing(unlisted.pop())
        count += len(entries)
        if count > MOST_FILES:
            fix = "give the game's own folder, or the character's file"
            raise refusal(folder, f"it holds over {MOST_FILES:,} files", fix)
        is_root = any(each.name in ("ProjectSettings", "Assets") or each.name.endswith(".uproject") for each in entries)
        for entry in entries:
            name = entry.name.lower()
            if entry.is_dir(follow_symlinks=False):
                if recursive and not _is_skipped_folder(name, is_at_root=is_root):
                    unlisted.append(entry.path)
            elif _is_engine_file(name) and entry.is_file(follow_symlinks=False):
                files.append(Path(entry.path))
    return sorted(files)


def _shared_depth(first: Path, second: Path) -> int:
    """Returns how many parts of the first path come before it parts from the second. If it never does, that is all."""
    pairs = zip(first.parts, second.parts, strict=False)
    return next((depth for depth, (ours, theirs) in enumerate(pairs) if ours != theirs), len(first.parts))


class Project:
    """The paths that the user gave, where a character is looked for, and the project around them."""

    def __init__(self, given: Sequence[Path]) -> None:
        for path in given:
            if not path.exists():
                raise refusal(path, "there is no such file or folder", "check the path, and quote it if it has spaces")
        self.given = [path.resolve() for path in given]
        self.used: set[Path] = set()  # The files that were read, on which the result may depend.
        self._script_bytes: dict[Path, bytes] = {}
        self._listings: dict[tuple[Path, bool], list[Path]] = {}

    def _files_in(self, folder: Path, *, recursive: bool) -> list[Path]:
        if (folder, recursive) not in self._listings:
            self._listings[folder, recursive] = _engine_files(folder, recursive=recursive)
        return self._listings[folder, recursive]

    @cached_property
    def given_files(self) -> list[Path]:
        """The files that the user gave, and those under the folders that they gave."""
        files = []
        for path in self.given:
            files += self._files_in(path, recursive=True) if path.is_dir() else [path]
        return files

    @cached_property
    def by_suffix(self) -> dict[str, list[Path]]:
        """Every file that a reference may lead to, by its suffix in lower case. A suffix with no files gives [].

        Those are the files of the whole project, or else the neighbours of a file that is in no project.
        """
        files = list(self.given_files)
        for path in self.given:
            if root := _project_root(path):
                files += self._files_in(root, recursive=True)
            elif not path.is_dir():
                files += self._files_in(path.parent, recursive=False)
        grouped = defaultdict(list)
        for file in dict.fromkeys(files):
            grouped[file.suffix.lower()].append(file)
        return grouped

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        grouped = defaultdict(list)
        for files in self.by_suffix.values():
            for file in files:
                grouped[file.name.lower()].append(file)
        return grouped

    def all_named(self, name: str) -> list[Path]:
        """Returns every file with this name, in any case."""
        return self._by_name.get(name.lower(), [])

    def nearest_named(self, name: str, *, near: Path) -> Path | None:
        """Returns the file with this name that shares the most folders with `near`, and then is the least deep."""
        return max(self.all_named(name), key=lambda file: (_shared_depth(file, near), -len(file.parts)), default=None)

    def head(self, path: Path, byte_count: int) -> bytes:
        """Returns the start of a file, for searching. It is empty if the file cannot be read."""
        try:
            with path.open("rb") as file:
                return file.read(min(os.fstat(file.fileno()).st_size, byte_count))
        except OSError:
            return b""

    def peek(self, path: Path) -> bytes:
        """Returns a whole text file, for searching. It is empty if the file cannot be read."""
        if path in self._script_bytes:
            return self._script_bytes[path]
        data = self.head(path, LARGEST_FILE_BYTES)
        if b"\0" in data[:4]:  # It is UTF-16 or UTF-32, which a pattern of bytes would not match.
            data = decoded(data).encode()
        if path.suffix.lower() in (".cs", ".gd"):  # Scripts are small, and are searched many times.
            self._script_bytes[path] = data
        return data

    def peek_text(self, path: Path) -> str:
        """Returns what `peek` does, as text."""
        return self.peek(path).decode(errors="replace")

    def has_outside_write(self, field: str) -> bool:
        """Returns whether any script writes another object's field of this name, as in `player.can_dash = true`."""
        pattern = re.compile(rb"\." + re.escape(field.encode()) + rb"\s*([-+]?=[^=]|\+\+)")
        return any(pattern.search(self.peek(path)) for path in self.by_suffix[".gd"] + self.by_suffix[".cs"])

    @cached_property
    def writes_to_the_player(self) -> list[tuple[str, Path]]:
        """Each field that a script sets on what may be the player, as in `player.speed *= 2`, with that script."""
        scripts = self.by_suffix[".gd"] + self.by_suffix[".cs"]
        return [(name.decode(), path) for path in scripts for name in _WRITE_TO_A_PLAYER.findall(self.peek(path))]

    def read_text(self, path: Path, *, most_bytes: int = LARGEST_FILE_BYTES) -> str:
        """Returns a file's text, and records it as used. One that is unreadable or has a merge conflict is refused."""
        self.used.add(path)
        text = decoded(read_bytes(path, where=shown(path), most_bytes=most_bytes))
        before, marker, _ = text.partition("\n<<<<<<< ")
        if marker:
            line = (before + marker).count("\n") + 1
            raise refusal(f"{shown(path)}, line {line}", "it holds a merge conflict", "resolve the conflict first")
        return text
