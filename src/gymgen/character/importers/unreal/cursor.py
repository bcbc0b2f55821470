"""Reads little-endian numbers and Unreal's strings from a range of bytes, one after another.

An asset is binary input from outside, so every read is checked against the end of the range. One that would pass it
raises `DamagedAsset`, which `package` turns into a message for the user.
"""

import struct
from collections.abc import Sequence
from typing import Any

GUID_BYTES = 16
NAME_BYTES = 8  # An index into the asset's names, and a number to put after the name.


class DamagedAsset(Exception):
    """A count, an offset or an index does not fit the file."""


class ByteCursor:
    """A position that moves forward through `data[start:end]`."""

    def __init__(self, data: bytes, start: int = 0, end: int | None = None) -> None:
        self._data = data
        self._position = start
        self._end = len(data) if end is None else end
        if not 0 <= start <= self._end <= len(data):
            raise DamagedAsset

    @property
    def bytes_left(self) -> int:
        return self._end - self._position

    def skip(self, byte_count: int) -> None:
        if not 0 <= byte_count <= self.bytes_left:
            raise DamagedAsset
        self._position += byte_count

    def take(self, byte_count: int) -> bytes:
        """Reads this many bytes."""
        start = self._position
        self.skip(byte_count)
        return self._data[start : self._position]

    def numbers(self, codes: str) -> tuple[Any, ...]:
        """Reads one number for each of `struct`'s format codes."""
        layout = f"<{codes}"
        return struct.unpack(layout, self.take(struct.calcsize(layout)))

    def integer(self, code: str = "i") -> int:
        """Reads one integer, which is signed and of four bytes unless `code` says otherwise."""
        return int(self.numbers(code)[0])

    def string(self) -> str:
        """Reads a count of characters and then the characters. A negative count means UTF-16."""
        length = self.integer()
        if length >= 0:
            return self.take(length).decode("latin-1").rstrip("\0")
        return self.take(-2 * length).decode("utf-16-le", errors="replace").rstrip("\0")

    def name(self, names: Sequence[str]) -> str:
        """Reads a reference to one of an asset's names. A number over zero adds an ending: 1 gives `Name_0`."""
        index, number = self.numbers("ii")
        if not 0 <= index < len(names):
            raise DamagedAsset
        name: str = names[index]
        return f"{name}_{number - 1}" if number else name
