"""Reads the saved properties of one object in an Unreal asset.

It takes a cursor at the start of the object, and gives its numbers, names and references. An object is a list of
properties that ends with the name "None". Each has a name, a tag with its type and size, and then its value, so a type
that is of no interest can be skipped. Only the properties that differ from the object's parent are saved.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gymgen.character.importers.unreal.cursor import GUID_BYTES, NAME_BYTES, ByteCursor, DamagedAsset

# The object versions that changed the layout of a tag.
VERSION_WITH_EXTENSIONS = 1011
VERSION_WITH_WHOLE_TYPE_NAMES = 1012
# How deep structs are read inside structs. Fewer could lose a value, and many more could overflow the stack.
DEEPEST_STRUCT = 8
# How many names one type may have, as `Map<Name, Array<Int>>` has four. Fewer refuses a true asset; more is damage.
MOST_TYPE_NAMES = 64

# The flags of a tag, from VERSION_WITH_WHOLE_TYPE_NAMES.
_HAS_ARRAY_INDEX = 1
_HAS_GUID = 2
_HAS_EXTENSION = 4
_IS_TRUE = 16
# The flag of an extension that has data after it, and the size of that data on an object and on a property.
_HAS_OVERRIDE_DATA = 2
_OBJECT_OVERRIDE_BYTES = 1
_PROPERTY_OVERRIDE_BYTES = 5

_NUMBER_CODES = {"FloatProperty": "f", "DoubleProperty": "d", "IntProperty": "i"}
_DOUBLE_VECTOR_BYTES = 24
# How many names of inner types follow each type, before VERSION_WITH_WHOLE_TYPE_NAMES.
_INNER_NAME_COUNTS = {
    "ArrayProperty": 1,
    "ByteProperty": 1,
    "EnumProperty": 1,
    "MapProperty": 2,
    "OptionalProperty": 1,
    "SetProperty": 1,
}

PropertyValues = dict[str, float | str]  # By name. A struct's members are dotted, as in `RelativeScale3D.z`.


class _Tag(NamedTuple):
    """What comes between a property's name and its value."""

    type_name: str  # Such as "FloatProperty".
    inner_type: str  # A struct's own type, such as "Vector". It may be empty for any other property.
    size: int  # Of the value, in bytes.
    is_true: bool  # A bool keeps its value here.


def _skip_extension(cursor: ByteCursor, override_bytes: int) -> None:
    """Moves past an extension: a byte of flags, and then the editor's data on overrides if they say so."""
    if cursor.integer("B") & _HAS_OVERRIDE_DATA:
        cursor.skip(override_bytes)


@dataclass(frozen=True)
class PropertyReader:
    """Reads the objects of one asset."""

    version: int  # The asset's object version.
    names: Sequence[str]  # The asset's table of names.
    address_of: Callable[[int], str]  # Gives the address of the object that a reference points to.

    def read(self, cursor: ByteCursor) -> PropertyValues:
        """Returns the properties of the object that starts at the cursor."""
        if self.version >= VERSION_WITH_EXTENSIONS:
            _skip_extension(cursor, _OBJECT_OVERRIDE_BYTES)
        return dict(self._properties(cursor, depth=0))

    def _type_names(self, cursor: ByteCursor) -> list[str]:
        """Reads a type as a tree, root first. Each name is followed by the count of the types directly inside it."""
        type_names: list[str] = []
        unread = 1
        while unread:
            type_names.append(cursor.name(self.names))
            inner_count = cursor.integer()
            unread += inner_count - 1
            if inner_count < 0 or len(type_names) + unread > MOST_TYPE_NAMES:
                raise DamagedAsset
        return type_names

    def _tag(self, cursor: ByteCursor) -> _Tag:
        """Reads a tag in the layout that starts at VERSION_WITH_WHOLE_TYPE_NAMES."""
        type_name, *inner_types = self._type_names(cursor)
        size, flags = cursor.numbers("iB")
        if flags & _HAS_ARRAY_INDEX:
            cursor.integer()
        if flags & _HAS_GUID:
            cursor.skip(GUID_BYTES)
        if flags & _HAS_EXTENSION:
            _skip_extension(cursor, _PROPERTY_OVERRIDE_BYTES)
        return _Tag(type_name, inner_types[0] if inner_types else "", size, is_true=bool(flags & _IS_TRUE))

    def _older_tag(self, cursor: ByteCursor) -> _Tag:
        """Reads a tag in the layout from before VERSION_WITH_WHOLE_TYPE_NAMES."""
        type_name = cursor.name(self.names)
        size, _array_index = cursor.numbers("ii")
        inner_type = ""
        is_true = False
        if type_name == "StructProperty":
            inner_type = cursor.name(self.names)
            cursor.skip(GUID_BYTES)
        elif type_name == "BoolProperty":
            is_true = bool(cursor.integer("B"))
        else:
            cursor.skip(NAME_BYTES * _INNER_NAME_COUNTS.get(type_name, 0))
        has_guid = cursor.integer("B")
        if has_guid:
            cursor.skip(GUID_BYTES)
        if self.version >= VERSION_WITH_EXTENSIONS:
            _skip_extension(cursor, _PROPERTY_OVERRIDE_BYTES)
        return _Tag(type_name, inner_type, size, is_true)

    def _properties(self, cursor: ByteCursor, depth: int) -> Iterator[tuple[str, float | str]]:
        """Yields the name and the value of each property of interest in an object, or in a struct `depth` deep."""
        while (name := cursor.name(self.names)) != "None":
            tag = self._tag(cursor) if self.version >= VERSION_WITH_WHOLE_TYPE_NAMES else self._older_tag(cursor)
            value = ByteCursor(cursor.take(tag.size))
            if tag.type_name in _NUMBER_CODES:
                (number,) = value.numbers(_NUMBER_CODES[tag.type_name])
                if math.isfinite(number):
                    yield name, float(f"{number:.7g}")  # A float has seven digits, so this gives what was typed.
            elif tag.type_name == "BoolProperty":
                yield name, float(tag.is_true)
            elif tag.type_name in ("ObjectProperty", "ClassProperty"):
                yield name, self.address_of(value.integer())
            elif tag.type_name == "NameProperty":
                yield name, value.name(self.names)
            elif tag.inner_type == "Vector":
                components = value.numbers("ddd" if tag.size == _DOUBLE_VECTOR_BYTES else "fff")
                for axis, component in zip("xyz", components, strict=True):
                    if math.isfinite(component):
                        yield f"{name}.{axis}", component
            elif tag.inner_type in ("MemberReference", "NavAgentProperties") and depth < DEEPEST_STRUCT:
                for member, member_value in self._properties(value, depth + 1):
                    yield f"{name}.{member}", member_value
