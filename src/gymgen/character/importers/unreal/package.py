"""An editor `.uasset` or `.umap` of Unreal 5.0 to 5.6: its names, its objects, and their tagged properties.

It is binary input from outside, so every count and offset is checked against the file before it is used.
"""

import math
import re
import struct
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from gymgen.character.importers.project import shown
from gymgen.core.errors import GymgenError, refusal
from gymgen.core.text import refuse_lfs_pointer

MAGIC = b"\xc1\x83\x2a\x9e"
OLDEST, NEWEST = 1000, 1017  # The object versions of Unreal 5.0 to 5.6.
# The object versions that changed the layout.
SOFT_PATHS = 1008
EXTENDED_TAGS = 1011
WHOLE_TYPE_NAMES = 1012
METADATA = 1014
VERSE_CELLS = 1015
SAVED_HASH = 1016
EDITOR_DATA_STRIPPED = 0x80000000
LEAST_IMPORT_BYTES = 28
LEAST_EXPORT_BYTES = 44
LEAST_NAME_BYTES = 8
DEEPEST = 8
MOST_TYPE_NAMES = 64
_NUMBERS = {"FloatProperty": "f", "DoubleProperty": "d", "IntProperty": "i"}
_ONE_INNER_NAME = ("ByteProperty", "EnumProperty", "ArrayProperty", "SetProperty", "OptionalProperty")
_NUMBER_TEXT = re.compile(rb"([\x02-\x14])\0\0\0(-?\d+\.\d+|\d{2,})\0")

Properties = dict[str, float | str]  # Those of a struct are dotted.


class _Damaged(Exception):
    pass


class Export(NamedTuple):
    name: str
    kind: int  # References: above 0 to an export, below it to an import.
    parent: int
    start: int
    end: int


class _Cursor:
    def __init__(self, data: bytes, at: int = 0, end: int | None = None) -> None:
        self.data = data
        self.at = at
        self.end = len(data) if end is None else end
        if not 0 <= at <= self.end <= len(data):
            raise _Damaged

    def take(self, count: int) -> bytes:
        if not 0 <= count <= self.end - self.at:
            raise _Damaged
        self.at += count
        return self.data[self.at - count : self.at]

    def numbers(self, codes: str) -> tuple[Any, ...]:
        return struct.unpack(f"<{codes}", self.take(struct.calcsize(f"<{codes}")))

    def integer(self, code: str = "i") -> int:
        return int(self.numbers(code)[0])

    def text(self) -> str:
        length = self.integer()
        data = self.take(length if length >= 0 else -2 * length)
        return data.decode("latin-1" if length >= 0 else "utf-16-le", errors="replace").rstrip("\0")


def _unreadable(path: Path, what: str) -> GymgenError:
    return refusal(shown(path), what, "copy the numbers from its Details panel, or use 'gymgen measure'")


def _damaged(path: Path) -> GymgenError:
    return refusal(
        shown(path), "this Unreal asset is damaged or cut short", "save it again in the editor, or restore it"
    )


class Package:
    def __init__(self, path: Path, data: bytes) -> None:
        self.path = path
        self._data = data
        refuse_lfs_pointer(data, where=shown(path), instead_of="the asset")
        if not data.startswith(MAGIC):
            raise refusal(shown(path), "this is not an Unreal asset", "check the path")
        try:
            self._read_tables(_Cursor(data, len(MAGIC)))
        except _Damaged:
            raise _damaged(path) from None

    def _read_version(self, cursor: _Cursor) -> int:
        legacy, _, ue4 = cursor.numbers("iii")
        if ue4 == 0:
            raise _unreadable(self.path, "this asset is cooked, and only the editor's can be read")
        if legacy > -8:
            raise _unreadable(self.path, "this asset was saved by Unreal 4, and only 5.0 to 5.6 can be read")
        if not OLDEST <= (version := cursor.integer()) <= NEWEST:
            raise _unreadable(self.path, f"this asset has version {version}, and only Unreal 5.0 to 5.6 can be read")
        return version

    def _read_tables(self, cursor: _Cursor) -> None:
        self.version = version = self._read_version(cursor)
        cursor.take(4 + 24 * (version >= SAVED_HASH))  # The licensee's version; a hash, and the header's size.
        cursor.take(20 * cursor.integer())  # Custom versions.
        cursor.take(4 * (version < SAVED_HASH))
        cursor.text()
        if cursor.integer("I") & EDITOR_DATA_STRIPPED:
            raise _unreadable(self.path, "this asset is cooked, and only the editor's can be read")
        name_count, names_at = cursor.numbers("ii")
        cursor.take(8 * (version >= SOFT_PATHS))
        cursor.text()
        cursor.take(8)  # Text to be translated.
        export_count, exports_at, import_count, imports_at = cursor.numbers("iiii")
        cursor.take(16 * (version >= VERSE_CELLS) + 4 * (version >= METADATA))
        depends_at = cursor.integer()

        names = _Cursor(self._data, names_at)
        if not 0 <= name_count <= (names.end - names.at) // LEAST_NAME_BYTES:
            raise _Damaged
        self.names = [(names.text(), names.take(4))[0] for _ in range(name_count)]
        self._imports = [
            self._import(row) for row in self._rows(import_count, imports_at, exports_at, LEAST_IMPORT_BYTES)
        ]
        self.exports = [
            self._export(row) for row in self._rows(export_count, exports_at, depends_at, LEAST_EXPORT_BYTES)
        ]

    def _rows(self, count: int, start: int, end: int, least_bytes: int) -> Iterator[_Cursor]:
        """A table's rows grew from version to version, so their size is taken from where the next table starts."""
        if count < 0 or (count and not 0 <= start <= start + count * least_bytes <= end <= len(self._data)):
            raise _Damaged
        size = (end - start) // max(count, 1)
        return (_Cursor(self._data, start + i * size, start + (i + 1) * size) for i in range(count))

    def _name(self, cursor: _Cursor) -> str:
        index, number = cursor.numbers("ii")
        if not 0 <= index < len(self.names):
            raise _Damaged
        return f"{self.names[index]}_{number - 1}" if number else str(self.names[index])

    def _import(self, row: _Cursor) -> tuple[str, int]:
        """Its name, and what it is in."""
        row.take(16)
        outer = row.integer()
        return self._name(row), outer

    def _export(self, row: _Cursor) -> Export:
        kind, parent, _, _ = row.numbers("iiii")
        name = self._name(row)
        _, size, start = row.numbers("Iqq")
        return Export(name, kind, parent, start, _Cursor(self._data, start, start + size).end)

    def name_of(self, reference: int) -> str:
        """Empty where it points to nothing."""
        if 0 < reference <= len(self.exports):
            return self.exports[reference - 1].name
        return self._imports[-reference - 1][0] if 0 < -reference <= len(self._imports) else ""

    def path_of(self, reference: int) -> str:
        """As in `/Game/Player/BP_Hero.BP_Hero_C`."""
        outer = self._imports[-reference - 1][1] if 0 < -reference <= len(self._imports) else 0
        return f"{self.name_of(outer)}.{self.name_of(reference)}"

    @cached_property
    def by_class(self) -> dict[str, list[Export]]:
        found: dict[str, list[Export]] = {}
        for export in self.exports:
            found.setdefault(self.name_of(export.kind), []).append(export)
        return found

    def _type_names(self, cursor: _Cursor) -> list[str]:
        names = list[str]()
        waiting = 1
        while waiting:
            names.append(self._name(cursor))
            waiting += (inner := cursor.integer()) - 1
            if inner < 0 or len(names) + waiting > MOST_TYPE_NAMES:
                raise _Damaged
        return names

    def _skip_extension(self, cursor: _Cursor, size: int) -> None:
        cursor.take(size * bool(cursor.integer("B") & 2))

    def _tag(self, cursor: _Cursor) -> tuple[list[str], int, bool]:
        """A property's type, the size of its value, and its truth if it is a bool."""
        if self.version >= WHOLE_TYPE_NAMES:
            kinds = self._type_names(cursor)
            size, flags = cursor.numbers("iB")
            cursor.take(4 * bool(flags & 1) + 16 * bool(flags & 2))  # An index in an array; a GUID.
            if flags & 4:
                self._skip_extension(cursor, 5)
            return kinds, size, bool(flags & 16)
        kinds = [self._name(cursor)]
        size, _ = cursor.numbers("ii")
        if kinds[0] == "StructProperty":
            kinds.append(self._name(cursor))
            cursor.take(16)
        is_true = kinds[0] == "BoolProperty" and bool(cursor.integer("B"))
        cursor.take(16 if kinds[0] == "MapProperty" else 8 * (kinds[0] in _ONE_INNER_NAME))
        cursor.take(16 * bool(cursor.integer("B")))
        if self.version >= EXTENDED_TAGS:
            self._skip_extension(cursor, 5)
        return kinds, size, is_true

    def _properties(self, cursor: _Cursor, depth: int) -> Iterator[tuple[str, float | str]]:
        while (key := self._name(cursor)) != "None":
            (kind, *inner), size, is_true = self._tag(cursor)
            value = _Cursor(cursor.take(size))
            if kind in _NUMBERS:
                yield from (
                    [(key, float(f"{number:.7g}"))] if math.isfinite(number := value.numbers(_NUMBERS[kind])[0]) else []
                )
            elif kind == "BoolProperty":
                yield key, float(is_true)
            elif kind in ("ObjectProperty", "ClassProperty"):
                yield key, self.path_of(value.integer())
            elif kind == "NameProperty":
                yield key, self._name(value)
            elif inner[:1] == ["Vector"]:
                parts = zip("xyz", value.numbers("ddd" if size == 24 else "fff"), strict=True)
                yield from ((f"{key}.{axis}", part) for axis, part in parts if math.isfinite(part))
            elif inner[:1] in (["MemberReference"], ["NavAgentProperties"]) and depth < DEEPEST:
                yield from ((f"{key}.{name}", each) for name, each in self._properties(value, depth + 1))

    def properties(self, export: Export) -> Properties:
        """The numbers, names and references that differ from its parent's."""
        try:
            cursor = _Cursor(self._data, export.start, export.end)
            if self.version >= EXTENDED_TAGS:
                self._skip_extension(cursor, 1)
            return dict(self._properties(cursor, 0))
        except _Damaged:
            raise _damaged(self.path) from None

    def typed_numbers(self, node: Export) -> list[float]:
        """Those on a graph node's pins, which are kept as text after its properties."""
        found = _NUMBER_TEXT.findall(self._data, node.start, node.end)
        return [float(text) for length, text in found if ord(length) == len(text) + 1]
