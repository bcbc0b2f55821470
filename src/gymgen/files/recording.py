"""A recording of play: CSV, as a recorder writes it, a spreadsheet saves it, or a crash leaves it."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gymgen.character.profile.fields import kind_of
from gymgen.character.profile.schema import Profile
from gymgen.core.errors import BadValue, GymgenError, quoted, refusal
from gymgen.core.text import LFS_POINTER, read_text, refuse_lfs_pointer
from gymgen.core.units import Units
from gymgen.world.geometry.mesh import Floats

LARGEST_FILE_BYTES = 128 * 1024 * 1024  # About twelve hours, at 60 rows a second.
LONGEST_PREAMBLE = 200  # Lines before the header.
FARTHEST = 1e10
COLUMNS = ("t", "x", "y", "z")
BODY_KEYS = ("shape", "height", "radius", "crouch_height", "skin", "step_height", "air_step", "max_slope", "controller")
_OTHER_NAMES = {"time": "t", "seconds": "t", "is_grounded": "grounded", "on_floor": "grounded"}
_SETTING = re.compile(r"[\s\"]*#\s*(?P<key>\w+)\s*=\s*(?P<value>.*?)[\s\",;]*")
_NOT_A_ROW = re.compile(r"^(?:[ \t\"]*#.*|[ \t\",;]+)$", re.MULTILINE)
Setting = float | str | bool


class Recording(NamedTuple):
    path: Path
    t: Floats
    feet: Floats  # (n, 3), in metres, with Y up.
    grounded: Floats | None
    body: dict[str, Setting]  # Profile keys that the recorder read from the character.
    unit: str
    up: str


class _Header(NamedTuple):
    line: int  # From 0.
    delimiter: str
    names: list[str]


def _header(path: Path, lines: list[str]) -> _Header:
    for number, line in enumerate(lines):
        for delimiter in ",;\t":
            names = [re.sub(r"\s*[(\[].*", "", cell.strip(' "').lower()) for cell in line.split(delimiter)]
            names = [_OTHER_NAMES.get(name, name) for name in names]
            if set(COLUMNS) <= set(names):
                return _Header(number, delimiter, names)
    fix = "put the line t,x,y,z above the rows, with ,grounded after it if they have that too"
    raise refusal(path, "no line names the columns t, x, y and z", fix)


def _settings(lines: list[str]) -> Iterator[tuple[str, str, int]]:
    """A spreadsheet pads each with delimiters, and may split it at a decimal comma."""
    for number, line in enumerate(lines, 1):
        if match := _SETTING.fullmatch(line):
            yield match["key"].lower(), match["value"].strip("\"'").lower(), number


def _frame_and_body(path: Path, lines: list[str]) -> tuple[Units, str, dict[str, Setting]]:
    units = Units()
    up = "y"
    body = dict[str, Setting]()
    for key, value, number in sorted(_settings(lines), key=lambda setting: setting[0] != "unit"):
        try:
            if key == "unit":
                units = Units(units.length_name(value))
            elif key == "up" and (up := value.removeprefix("+")) not in ("y", "z"):
                raise BadValue(f"{quoted(value)} is not an axis that can be up", "write y or z")
            elif key in BODY_KEYS:
                kind = kind_of(Profile, key)
                body[key] = (
                    float(units.parse(value, kind)) if kind else {"true": True, "false": False}.get(value, value)
                )
        except BadValue as error:
            raise error.at(f"{path}, line {number}") from None
    return units, up, body


def _plain(rows: str, header: _Header) -> str:
    """With decimal points, and with numbers for truth. Lines keep their places."""
    rows = rows.lower()
    if "#" in rows or re.search(r"\n[ \t\",;]", "\n" + rows):
        rows = _NOT_A_ROW.sub("", rows)
    if header.delimiter != ",":
        rows = rows.replace(",", ".")
    elif '"' in rows:
        rows = re.sub(r'"(-?\d+),([\de+-]+)"', r"\1.\2", rows)
    return rows.replace('"', "").replace("true", "1").replace("false", "0").replace("\N{MINUS SIGN}", "-")


def _without_cut_line(rows: str, header: _Header) -> str:
    """A last line with no end may have lost digits, unless it ends in a whole `grounded`."""
    whole, _, last = rows.rpartition("\n")
    cells = last.split(header.delimiter)
    is_whole = len(cells) == len(header.names) and header.names[-1] == "grounded" and cells[-1].strip() in ("0", "1")
    return rows if is_whole else whole


def _bad_row(path: Path, rows: str, header: _Header, columns: list[int]) -> GymgenError:
    for number, line in enumerate(rows.split("\n"), header.line + 2):
        cells = line.split(header.delimiter)
        try:
            if line and not all(abs(float(cells[column].replace("_", "?"))) < FARTHEST for column in columns):
                raise ValueError
        except (ValueError, IndexError):
            names = ", ".join(header.names[column] for column in columns)
            what = f"{quoted(line)} does not have a number for each of {names}"
            return refusal(f"{path}, line {number}", what, "delete that line")
    return refusal(path, "its rows are not plain numbers", "save it again as CSV")


def read_recording(path: Path) -> Recording:
    text = read_text(path, where=str(path), most_bytes=LARGEST_FILE_BYTES)
    refuse_lfs_pointer(text[: len(LFS_POINTER)].encode(), where=path, instead_of="the recording")
    header = _header(path, text.split("\n", LONGEST_PREAMBLE)[:LONGEST_PREAMBLE])
    *preamble, _, rows = (text + "\n" * (text.count("\n") == header.line)).split("\n", header.line + 1)
    units, up, body = _frame_and_body(path, preamble)

    rows = _without_cut_line(_plain(rows, header), header)
    if rows.strip().count("\n") < 2:
        raise refusal(path, "it has fewer than three rows", "play for a while with the recorder on")
    columns = [header.names.index(name) for name in (*COLUMNS, "grounded") if name in header.names]
    try:
        table = np.loadtxt(io.BytesIO(rows.encode()), delimiter=header.delimiter, usecols=columns, comments=None)
    except ValueError:
        raise _bad_row(path, rows, header, columns) from None
    if not (np.abs(table) < FARTHEST).all():
        raise _bad_row(path, rows, header, columns)

    feet = table[:, 1:4] * float(units.bare_size("length"))
    feet = feet[:, [0, 2, 1]] * (1, 1, -1) if up == "z" else feet
    return Recording(path, table[:, 0], feet, table[:, 4] if len(columns) > 4 else None, body, units.length, up)
