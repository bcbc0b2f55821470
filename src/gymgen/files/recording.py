"""Reading a recording of play: CSV, as a recorder writes it, a spreadsheet saves it, or a crash leaves it.

It takes a path, and gives a `Recording` in metres with Y up. The header is the first line that names the columns t, x,
y and z, which also shows the delimiter. Above it, lines such as `# unit = cm` give the unit, the up axis and the body.
The rows below it are made plain, and then numpy parses them at once. Only if that fails are they read one by one, to
find the lines at fault. A few such lines are skipped, and many are refused.
"""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gymgen.character.profile.fields import kind_of
from gymgen.character.profile.schema import Profile
from gymgen.core.errors import BadValue, quoted, refusal
from gymgen.core.text import LFS_POINTER, read_text, refuse_lfs_pointer
from gymgen.core.units import Units
from gymgen.world.geometry.mesh import Floats, Ints

# About twelve hours, at 60 rows a second. The whole file is held in memory several times over.
LARGEST_FILE_BYTES = 128 * 1024 * 1024
# How many lines are searched for the header. Too few refuse a long preamble, and too many are slow to refuse a file.
LONGEST_PREAMBLE = 200
# No number in a row may be this large. It is past any world or clock, and far below where its square would overflow.
LARGEST_NUMBER = 1e10
# One bad row is skipped, and so is this share of all the rows. With more, what is left may hide whole jumps.
MOST_SKIPPED_SHARE = 0.05
FEWEST_ROWS = 3
COLUMNS = ("t", "x", "y", "z")
OPTIONAL_COLUMNS = ("grounded", "body_height")
# The profile's keys that a recorder may read from the character's body.
BODY_KEYS = ("shape", "height", "radius", "crouch_height", "skin", "step_height", "air_step", "max_slope", "controller")
_OTHER_COLUMN_NAMES = {
    "time": "t",
    "seconds": "t",
    "is_grounded": "grounded",
    "on_floor": "grounded",
    "bodyheight": "body_height",
}
# A line such as `# height = 1.8`, which a spreadsheet may have quoted, and padded with delimiters.
_SETTING = re.compile(r"[\s\"]*#\s*(?P<key>\w+)\s*=\s*(?P<value>.*?)[\s\",;]*")
# Of the packs' recorders, only Godot's names the body on its first line.
_GODOTS_TITLE = "# gymgen recording of "
_COMMENT_OR_EMPTY_ROW = re.compile(r"^(?:[ \t\"]*#.*|[ \t\",;]+)$", re.MULTILINE)

BodyValues = dict[str, float | str | bool]


class Recording(NamedTuple):
    path: Path
    t: Floats  # (rows,) Seconds, as they were written.
    feet: Floats  # (rows, 3) Metres, with Y up.
    grounded: Floats | None  # (rows,) Above 0 on the ground. None if the file has no such column.
    body: BodyValues  # The profile's values that the recorder read from the character, in metres and degrees.
    unit: str  # The length unit that the file was written in.
    up: str  # The axis that is up in the file: "y" or "z".
    body_height_m: Floats | None = None  # (rows,) How tall the body was. None if the file has no such column.
    row_numbers: Ints | None = None  # (rows,) The index of each among the file's rows. None if none was skipped.
    skipped_lines: tuple[int, ...] = ()  # The numbers of the lines that had no usable row, from 1.
    is_from_godot: bool = False  # Whether the Godot pack's recorder wrote it.


class _Header(NamedTuple):
    lines_above: int  # How many lines stand before it.
    delimiter: str  # A comma, a semicolon or a tab.
    names: list[str]  # Of every column, in lower case and with no unit.

    @property
    def used_names(self) -> list[str]:
        """The names t, x, y and z, and then those of the optional columns that are there."""
        return [name for name in (*COLUMNS, *OPTIONAL_COLUMNS) if name in self.names]

    @property
    def used_columns(self) -> list[int]:
        """The position of each used name."""
        return [self.names.index(name) for name in self.used_names]


class _Rows(NamedTuple):
    table: Floats  # (rows, used columns) In the file's own unit and axes.
    numbers: Ints | None = None  # (rows,) The index of each among the file's rows. None if none was skipped.
    skipped_lines: tuple[int, ...] = ()


class _SettingLine(NamedTuple):
    key: str
    value: str
    line_number: int  # From 1.


class _Preamble(NamedTuple):
    """What the lines above the header say."""

    units: Units  # Of every length in the file.
    up: str  # "y" or "z".
    body: BodyValues


def _column_name(cell: str) -> str:
    """Returns the name that a header's cell stands for, such as "t" for `Time (s)`."""
    name = re.sub(r"\s*[(\[].*", "", cell.strip(' "').lower())
    name = re.sub(r"[ -]+", "_", name)
    return _OTHER_COLUMN_NAMES.get(name, name)


def _find_header(path: Path, text: str) -> _Header:
    lines = text.split("\n", LONGEST_PREAMBLE)[:LONGEST_PREAMBLE]
    for lines_above, line in enumerate(lines):
        for delimiter in ",;\t":
            names = [_column_name(cell) for cell in line.split(delimiter)]
            if set(COLUMNS) <= set(names):
                return _Header(lines_above, delimiter, names)
    fix = "put the line t,x,y,z above the rows, with ,grounded after it if they have that too"
    raise refusal(path, "no line names the columns t, x, y and z", fix)


def _setting_lines(lines: list[str]) -> Iterator[_SettingLine]:
    for line_number, line in enumerate(lines, 1):
        if match := _SETTING.fullmatch(line):
            yield _SettingLine(match["key"].lower(), match["value"].strip("\"'").lower(), line_number)


def _up_axis(text: str) -> str:
    axis = text.removeprefix("+")
    if axis not in ("y", "z"):
        raise BadValue(f"{quoted(text)} is not an axis that can be up", "write y or z")
    return axis


def _body_value(key: str, text: str, units: Units) -> float | str | bool:
    """Returns a quantity in metres or degrees, true or false as a bool, and any other word as it is."""
    if kind := kind_of(Profile, key):
        return float(units.parse(text, kind))
    return {"true": True, "false": False}.get(text, text)


def _read_preamble(path: Path, lines: list[str]) -> _Preamble:
    """Reads the settings above the header. The unit comes first wherever it stands, since the lengths are in it."""
    units = Units()
    up = "y"
    body: BodyValues = {}
    for key, text, line_number in sorted(_setting_lines(lines), key=lambda line: line.key != "unit"):
        try:
            if key == "unit":
                units = Units(units.length_name(text))
            elif key == "up":
                up = _up_axis(text)
            elif key in BODY_KEYS:
                body[key] = _body_value(key, text, units)
        except BadValue as error:
            raise error.at(f"{path}, line {line_number}") from None
    return _Preamble(units, up, body)


def _as_plain_numbers(rows: str, delimiter: str) -> str:
    """Undoes a spreadsheet's quotes, decimal commas and words for truth. Every line keeps its number."""
    rows = rows.lower()
    # A recorder's own file has neither, and this search is far quicker than the substitution.
    may_have_comments_or_empty_rows = "#" in rows or re.search(r"\n[ \t\",;]", "\n" + rows)
    if may_have_comments_or_empty_rows:
        rows = _COMMENT_OR_EMPTY_ROW.sub("", rows)
    if delimiter != ",":
        rows = rows.replace(",", ".")
    elif '"' in rows:
        rows = re.sub(r'"(-?\d+),([\de+-]+)"', r"\1.\2", rows)
    return rows.replace('"', "").replace("true", "1").replace("false", "0").replace("\N{MINUS SIGN}", "-")


def _without_unfinished_line(rows: str, header: _Header) -> str:
    """Drops a last line that has no line end, since it may have lost digits. One that ends in `grounded` has not."""
    finished, _, last = rows.rpartition("\n")
    cells = last.split(header.delimiter)
    ends_in_grounded = header.names[-1] == "grounded" and cells[-1].strip() in ("0", "1")
    return rows if ends_in_grounded and len(cells) == len(header.names) else finished


def _numbers_in(line: str, delimiter: str, columns: list[int]) -> list[float] | None:
    """Returns a line's numbers in these columns, or None unless each has one that can be used."""
    # Python's float() allows underscores between digits, and numpy does not.
    cells = line.replace("_", "?").split(delimiter)
    try:
        numbers = [float(cells[column]) for column in columns]
    except (ValueError, IndexError):
        return None
    return numbers if all(abs(number) < LARGEST_NUMBER for number in numbers) else None


def _good_rows(path: Path, rows: str, header: _Header) -> _Rows:
    """Reads the rows one by one, and skips those that lack a number. If too many do, the first is named in an error."""
    columns = header.used_columns
    lines = {number: line for number, line in enumerate(rows.split("\n"), header.lines_above + 2) if line}
    parsed = [_numbers_in(line, header.delimiter, columns) for line in lines.values()]
    good = [index for index, numbers in enumerate(parsed) if numbers]
    skipped = tuple(number for number, numbers in zip(lines, parsed, strict=True) if not numbers)

    is_too_many = len(skipped) > max(1, MOST_SKIPPED_SHARE * len(lines))
    if skipped and (is_too_many or len(good) < FEWEST_ROWS):
        what = f"{quoted(lines[skipped[0]])} does not have a number for each of {', '.join(header.used_names)}"
        fix = "delete that line"
        if len(skipped) > 1:
            fix = f"mend or delete the {len(skipped):,} lines like it, which are too many to skip"
        raise refusal(f"{path}, line {skipped[0]}", what, fix)
    return _Rows(np.array([parsed[index] for index in good]), np.array(good), skipped)


def _read_rows(path: Path, rows: str, header: _Header) -> _Rows:
    rows = _without_unfinished_line(_as_plain_numbers(rows, header.delimiter), header)
    if len(re.split(r"\n+", rows.strip(), maxsplit=FEWEST_ROWS)) < FEWEST_ROWS:
        raise refusal(path, "it has fewer than three rows", "play for a while with the recorder on")
    try:
        stream = io.BytesIO(rows.encode())
        table = np.loadtxt(stream, delimiter=header.delimiter, usecols=header.used_columns, comments=None)
    except ValueError:
        return _good_rows(path, rows, header)
    return _Rows(table) if (np.abs(table) < LARGEST_NUMBER).all() else _good_rows(path, rows, header)


def read_recording(path: Path) -> Recording:
    text = read_text(path, where=str(path), most_bytes=LARGEST_FILE_BYTES)
    refuse_lfs_pointer(text[: len(LFS_POINTER)].encode(), where=path, instead_of="the recording")
    header = _find_header(path, text)
    lines = text.split("\n", header.lines_above + 1)  # All that is below the header stays in one piece.
    preamble = _read_preamble(path, lines[: header.lines_above])
    rows = _read_rows(path, "".join(lines[header.lines_above + 1 :]), header)
    columns = dict(zip(header.used_names, rows.table.T, strict=True))

    unit_m = float(preamble.units.bare_size("length"))
    feet = rows.table[:, 1:4] * unit_m
    if preamble.up == "z":
        feet = feet[:, [0, 2, 1]] * (1, 1, -1)  # A quarter turn about X, so that nothing is mirrored.
    return Recording(
        path=path,
        t=columns["t"],
        feet=feet,
        grounded=columns.get("grounded"),
        body=preamble.body,
        unit=preamble.units.length,
        up=preamble.up,
        body_height_m=columns["body_height"] * unit_m if "body_height" in columns else None,
        row_numbers=rows.numbers,
        skipped_lines=rows.skipped_lines,
        is_from_godot=any(_GODOTS_TITLE in line for line in lines[: header.lines_above]),
    )
