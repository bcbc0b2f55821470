"""Finding a profile's file, and parsing it into plain tables."""

import json
import os
import re
import tomllib
from pathlib import Path
from typing import Any

from gymgen.core.errors import GymgenError, quoted, refusal, suggestion
from gymgen.core.resources import PACKAGE
from gymgen.core.text import printable, read_text, slug

LARGEST_FILE_BYTES = 256 * 1024
DEEPEST_NESTING = 16
SUFFIXES = (".toml", ".json")
ENGINE_SUFFIXES = (".asset", ".prefab", ".unity", ".cs", ".tscn", ".gd", ".cpp", ".h", ".ini", ".uasset")
# Word processors and chat programs put these in; none means anything in a profile.
_TYPOGRAPHY = {0xA0: " ", 0x202F: " ", 0x200B: None, 0x2212: "-"}
_CURLY_QUOTES = {0x201C: '"', 0x201D: '"', 0x201E: '"', 0x2018: "'", 0x2019: "'"}


def shipped_folder() -> Path:
    packed = PACKAGE / "kits"
    return packed if packed.is_dir() else PACKAGE.parent.parent / "kits"


def profiles_in(folder: Path) -> dict[str, Path]:
    try:
        paths = sorted(path for path in folder.iterdir() if path.suffix.lower() in SUFFIXES and path.is_file())
    except OSError:
        return {}
    return {path.stem.lower(): path for path in paths}  # TOML sorts last, and so wins over JSON.


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except (OSError, ValueError):  # Too long for a path, or not one at all.
        return False


def is_project(path: Path) -> bool:
    """Whether it is a game engine's file or folder, and not a profile."""
    return path.suffix.lower() in ENGINE_SUFFIXES or path.is_dir()


def find(name: str, *, where: str, child: Path | None = None) -> Path:
    """A path, else a profile in `kits/`, else a shipped one. A parent is looked for beside its child first."""
    base = child.parent if child else Path()
    path = base / name.replace("\\", "/")
    if _is_file(path):
        return path
    known: dict[str, Path] = {}
    for folder in (shipped_folder(), Path("kits"), *([base] if child else [])):
        # A local hero.toml may extend "hero": that means the next one along, not itself.
        known |= {stem: file for stem, file in profiles_in(folder).items() if not (child and file.samefile(child))}
    if "/" in name or "\\" in name:
        if _is_file(with_suffix := Path(f"{path}.toml")):
            return with_suffix
    elif match := known.get(name.lower().removesuffix(".toml")) or known.get(slug(name)):
        return match
    if name.strip() and os.path.isdir(path):  # noqa: PTH112 - this one takes any text without raising.
        return path
    fix = suggestion(name, known, "give the path of a .toml or .json file, or a name from 'gymgen profiles'")
    raise refusal(where, f"there is no profile called {quoted(name)}", fix)


def is_shipped(path: Path) -> bool:
    return path.parent == shipped_folder()


def label(path: Path) -> str:
    """How messages name a file."""
    return f"{path.stem} (shipped)" if is_shipped(path) else str(path)


def _syntax_error(where: str, text: str, message: str, line: int, *, is_json: bool) -> GymgenError:
    lines = text.split("\n")
    shown = lines[min(line, len(lines)) - 1].strip()
    fix = 'write each setting once, on its own line, and any text or unit in quotes: height = 1.8, or "180 cm"'
    if is_json:
        fix = "JSON needs quoted keys and a comma between items, and allows no comment or last comma"
    elif re.search(r"=\s*#", shown):
        fix = 'put a colour in quotes, as in "#33aa55", since # starts a comment'
    elif "\\" in shown:
        fix = "write a path with forward slashes, or in single quotes"
    return refusal(f"{where}, line {line}", f"cannot read {quoted(shown)} ({message})", fix)


def _parse(text: str, *, where: str, is_json: bool) -> Any:
    def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        table: dict[str, Any] = {}
        for key, value in pairs:
            if key in table:
                raise refusal(where, f"{quoted(key)} is set twice", "remove one of them")
            table[key] = value
        return table

    try:
        return json.loads(text, object_pairs_hook=once_each) if is_json else tomllib.loads(text)
    except json.JSONDecodeError as error:
        raise _syntax_error(where, text, error.msg, error.lineno, is_json=True) from None
    except tomllib.TOMLDecodeError as error:
        message, _, place = str(error).rpartition(" (at ")
        line = re.search(r"\d+", place)
        number = int(line[0]) if line else text.rstrip().count("\n") + 1
        raise _syntax_error(where, text, message, number, is_json=False) from None
    except (RecursionError, ValueError):
        raise _too_deep(where) from None


def _too_deep(where: str) -> GymgenError:
    what = f"is nested more than {DEEPEST_NESTING} deep, or holds a number thousands of digits long"
    return refusal(where, what, "check that it is a profile")


def _is_deep(value: object, room: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    items = value.values() if isinstance(value, dict) else value
    return room == 0 or any(_is_deep(item, room - 1) for item in items)


def text_of(path: Path) -> str:
    if is_shipped(path):
        return path.read_text("utf-8")
    return read_text(path, where=label(path), most_bytes=LARGEST_FILE_BYTES).translate(_TYPOGRAPHY)


def parsed(path: Path, text: str) -> dict[str, Any]:
    where = label(path)
    is_json = text.lstrip().startswith("{") or path.suffix.lower() == ".json"
    # tomllib takes quadratic time over a key with thousands of dots.
    if not is_json and re.search(rf"^[^#=\n.]*(\.[^#=\n.]*){{{DEEPEST_NESTING}}}", text, re.MULTILINE):
        raise _too_deep(where)
    try:
        document = _parse(text, where=where, is_json=is_json)
    except GymgenError:
        # Only now, since curly quotes inside a well-formed name belong to the name.
        document = _parse(text.translate(_CURLY_QUOTES), where=where, is_json=is_json)
    if _is_deep(document, DEEPEST_NESTING):
        raise _too_deep(where)
    if not isinstance(document, dict):
        raise refusal(where, "this is not a table of settings", 'write it like {"height": 1.8, "radius": 0.3}')
    return document


def description(path: Path) -> str:
    """The comment on a profile's first line."""
    first = read_text(path, where=label(path), most_bytes=LARGEST_FILE_BYTES).partition("\n")[0]
    return printable(first.lstrip("# ")) if first.startswith("#") else ""
