"""Reads the tables of a package, which is a `.uasset` or `.umap` that the editor of Unreal 5.0 to 5.6 saved.

It takes the file's bytes, and gives its names and its objects. A header says where three tables are: the names, the
imports, which are objects in other packages, and the exports, which are this package's own. An object refers to
another by a number: 1 is the first export, -1 is the first import, and 0 is nothing.

Every count and offset is checked against the file before it is used, and a file that fails is refused as damaged.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from gymgen.character.importers.project import shown
from gymgen.character.importers.unreal.cursor import GUID_BYTES, NAME_BYTES, ByteCursor, DamagedAsset
from gymgen.character.importers.unreal.properties import PropertyReader, PropertyValues
from gymgen.core.errors import GymgenError, refusal
from gymgen.core.text import refuse_lfs_pointer

MAGIC = b"\xc1\x83\x2a\x9e"  # Every package starts with these bytes.
FIRST_UNREAL_5_FORMAT = -8  # The number of the header's format counts down.
# The object versions of Unreal 5.0 and 5.6. Another may have a layout that would be misread.
OLDEST_VERSION = 1000
NEWEST_VERSION = 1017
# The object versions that added to the header.
VERSION_WITH_SOFT_PATHS = 1008
VERSION_WITH_METADATA = 1014
VERSION_WITH_VERSE_CELLS = 1015
VERSION_WITH_SAVED_HASH = 1016
IS_COOKED_FLAG = 0x80000000  # The editor's data was stripped, and with it the tags of properties.
HASH_BYTES = 20
# The least that one row of each table takes. They bound its count by the file's size; higher refuses a true asset.
LEAST_NAME_BYTES = 8
LEAST_IMPORT_BYTES = 28
LEAST_EXPORT_BYTES = 44

# A string that spells a number: a length of four bytes, the digits, and a closing zero.
_NUMBER_STRING = re.compile(rb"([\x02-\x14])\0\0\0(-?\d+\.\d+|\d{2,})\0")


class PackageExport(NamedTuple):
    """One of a package's own objects."""

    name: str
    class_reference: int  # Refers to its class.
    parent_reference: int  # If it is a class itself, refers to its base class.
    start: int  # Its data is at these offsets in the file.
    end: int


class _Import(NamedTuple):
    """An object of another package."""

    name: str
    outer_reference: int  # Refers to what holds it, which for a class is its package.


class _Table(NamedTuple):
    """Where the header says that a table is."""

    row_count: int
    start: int  # An offset in the file.


def _unreadable_error(path: Path, what: str) -> GymgenError:
    """Returns the error for a sound asset of a kind that cannot be read."""
    return refusal(shown(path), what, "copy the numbers from its Details panel, or use 'gymgen measure'")


def _cooked_error(path: Path) -> GymgenError:
    return _unreadable_error(path, "this asset is cooked, and only the editor's can be read")


def _damaged_error(path: Path) -> GymgenError:
    fix = "save it again in the editor, or restore it"
    return refusal(shown(path), "this Unreal asset is damaged or cut short", fix)


def _read_version(header: ByteCursor, path: Path) -> int:
    """Reads the start of a header, and returns its object version. One that cannot be read is refused."""
    header_format, _unreal_3_version, unreal_4_version = header.numbers("iii")
    if unreal_4_version == 0:
        raise _cooked_error(path)
    if header_format > FIRST_UNREAL_5_FORMAT:
        raise _unreadable_error(path, "this asset was saved by Unreal 4, and only 5.0 to 5.6 can be read")
    version = header.integer()
    if not OLDEST_VERSION <= version <= NEWEST_VERSION:
        raise _unreadable_error(path, f"this asset has version {version}, and only Unreal 5.0 to 5.6 can be read")
    return version


def _skip_to_flags(header: ByteCursor, version: int) -> None:
    """Moves from the end of a header's versions to the package's flags."""
    header.integer()  # The licensee's version.
    if version >= VERSION_WITH_SAVED_HASH:
        header.skip(HASH_BYTES)
        header.integer()  # The header's size.
    custom_version_count = header.integer()
    header.skip(custom_version_count * (GUID_BYTES + 4))  # Each is a GUID and an integer.
    if version < VERSION_WITH_SAVED_HASH:
        header.integer()  # The header's size.
    header.string()  # The package's name.


class Package:
    """One asset or map. Its tables are read at once, and an object's properties when they are asked for."""

    def __init__(self, path: Path, data: bytes) -> None:
        self.path = path
        self._data = data
        refuse_lfs_pointer(data, where=shown(path), instead_of="the asset")
        if not data.startswith(MAGIC):
            raise refusal(shown(path), "this is not an Unreal asset", "check the path")
        try:
            self._read_tables(ByteCursor(data, len(MAGIC)))
        except DamagedAsset:
            raise _damaged_error(path) from None

    def _read_tables(self, header: ByteCursor) -> None:
        """Reads the header in the order that it is written, and then the three tables that it points to."""
        version = _read_version(header, self.path)
        _skip_to_flags(header, version)
        if header.integer("I") & IS_COOKED_FLAG:
            raise _cooked_error(self.path)
        names = _Table(*header.numbers("ii"))
        if version >= VERSION_WITH_SOFT_PATHS:
            header.numbers("ii")  # The table of soft paths.
        header.string()  # An id for translation.
        header.numbers("ii")  # The table of text to be translated.
        exports = _Table(*header.numbers("ii"))
        imports = _Table(*header.numbers("ii"))
        if version >= VERSION_WITH_VERSE_CELLS:
            header.numbers("iiii")  # Two tables for the Verse language.
        if version >= VERSION_WITH_METADATA:
            header.integer()  # Where the metadata is.
        end_of_exports = header.integer()

        self.names = self._read_names(names)
        self._imports = [self._read_import(row) for row in self._rows(imports, exports.start, LEAST_IMPORT_BYTES)]
        self.exports = [self._read_export(row) for row in self._rows(exports, end_of_exports, LEAST_EXPORT_BYTES)]
        self._property_reader = PropertyReader(version, self.names, self.address_of)

    def _read_names(self, table: _Table) -> list[str]:
        cursor = ByteCursor(self._data, table.start)
        if not 0 <= table.row_count <= cursor.bytes_left // LEAST_NAME_BYTES:
            raise DamagedAsset
        names = []
        for _ in range(table.row_count):
            names.append(cursor.string())
            cursor.integer()  # Its hashes.
        return names

    def _rows(self, table: _Table, end: int, least_row_bytes: int) -> Iterator[ByteCursor]:
        """Yields a cursor for each row. Rows grew from version to version, so their size comes from the table's."""
        if table.row_count == 0:
            return
        least_end = table.start + table.row_count * least_row_bytes
        if not 0 <= table.start <= least_end <= end <= len(self._data):
            raise DamagedAsset
        row_bytes = (end - table.start) // table.row_count
        for i in range(table.row_count):
            start = table.start + i * row_bytes
            yield ByteCursor(self._data, start, start + row_bytes)

    def _read_import(self, row: ByteCursor) -> _Import:
        row.skip(2 * NAME_BYTES)  # Its class's package and name.
        outer_reference = row.integer()
        return _Import(row.name(self.names), outer_reference)

    def _read_export(self, row: ByteCursor) -> PackageExport:
        class_reference, parent_reference, _template, _outer = row.numbers("iiii")
        name = row.name(self.names)
        _flags, size, start = row.numbers("Iqq")
        if not 0 <= start <= start + size <= len(self._data):
            raise DamagedAsset
        return PackageExport(name, class_reference, parent_reference, start, start + size)

    def _import_at(self, reference: int) -> _Import:
        """Returns the import that a reference points to. If it points to none, the result has no name."""
        return self._imports[-reference - 1] if 0 < -reference <= len(self._imports) else _Import("", 0)

    def _name_of(self, reference: int) -> str:
        """Returns the name of the object that a reference points to, which is empty if there is none."""
        if 0 < reference <= len(self.exports):
            return self.exports[reference - 1].name
        return self._import_at(reference).name

    def address_of(self, reference: int) -> str:
        """Returns the package and the name of an imported object, as in `/Game/Player/BP_Hero.BP_Hero_C`."""
        package = self._name_of(self._import_at(reference).outer_reference)
        return f"{package}.{self._name_of(reference)}"

    @cached_property
    def exports_by_class(self) -> dict[str, list[PackageExport]]:
        grouped: dict[str, list[PackageExport]] = {}
        for export in self.exports:
            grouped.setdefault(self._name_of(export.class_reference), []).append(export)
        return grouped

    def properties(self, export: PackageExport) -> PropertyValues:
        """Returns an object's numbers, names and references that differ from its parent's."""
        try:
            return self._property_reader.read(ByteCursor(self._data, export.start, export.end))
        except DamagedAsset:
            raise _damaged_error(self.path) from None

    def numbers_on_pins(self, node: PackageExport) -> list[float]:
        """Returns the numbers that are typed on a graph node's pins. They are strings after its properties."""
        strings = _NUMBER_STRING.findall(self._data, node.start, node.end)
        return [float(digits) for length, digits in strings if ord(length) == len(digits) + 1]
