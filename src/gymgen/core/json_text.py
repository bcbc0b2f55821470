"""Takes plain data, and gives gymgen's JSON text.

A document has a line for each item of its lists, so that a change in version control shows what changed. It is all
ASCII, so that no reader or console needs to be told its encoding.
"""

import json
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

JsonObject = dict[str, Any]
_Encode = Callable[[object], str]
_INDENT = "  "
# A string, which is passed over, or a number such as 1.5e-05.
_STRING_OR_SMALL_NUMBER = re.compile(r'"(?:[^"\\]|\\.)*"|(?P<digits>\d(?:\.\d+)?)e-0(?P<exponent>\d)')


def with_small_numbers_respelt(text: str) -> str:
    """Returns text with Python's 1.5e-05 as 0.000015, and its 3e-06 as 3e-6.

    That is how meshes and manifests spell them. A rebuild must give the same bytes, or it would rewrite every file.
    """

    def respelt(match: re.Match[str]) -> str:
        if not match["digits"]:
            return match[0]
        if match["exponent"] == "5":
            return "0.0000" + match["digits"].replace(".", "")
        return f"{match['digits']}e-{match['exponent']}"

    return _STRING_OR_SMALL_NUMBER.sub(respelt, text) if "e-0" in text else text


def _profile_fields(profile: Any) -> object:
    """The one thing in a document that is not plain data is a profile, which is a pydantic model."""
    return profile.model_dump(mode="json")


def _spaced_json(value: object) -> str:
    return json.dumps(value, allow_nan=False, default=_profile_fields)


def compact_json(value: object, *, is_ascii: bool = True) -> str:
    """Returns a value on one line, with no spaces."""
    text = json.dumps(value, separators=(",", ":"), ensure_ascii=is_ascii, allow_nan=False, default=_profile_fields)
    return with_small_numbers_respelt(text)


def _bracketed(opening: str, lines: list[str], closing: str, indent: str) -> str:
    """Returns lines with commas between them, one step further in than the pair of brackets around them."""
    body = ",\n".join(indent + _INDENT + line for line in lines)
    return f"{opening}\n{body}\n{indent}{closing}"


def _object_text(document: Mapping[str, object], indent: str, encode_item: _Encode, spread: Collection[str]) -> str:
    """Returns an object with a line for each field, and for each item of a field that is a list."""
    field_indent = indent + _INDENT
    fields = []
    for key, value in document.items():
        if not (isinstance(value, list) and value):
            text = _spaced_json(value)
        elif key in spread:
            items = [_object_text(item, field_indent + _INDENT, encode_item, spread=()) for item in value]
            text = _bracketed("[", items, "]", field_indent)
        else:
            text = _bracketed("[", [encode_item(item) for item in value], "]", field_indent)
        fields.append(f"{json.dumps(key)}: {text}")
    return _bracketed("{", fields, "}", indent)


def json_text(document: Mapping[str, object], *, spread: Collection[str] = (), is_compact: bool = False) -> str:
    """Returns a document as the text of a file.

    `spread` names the lists whose items have lists of their own, and so are laid out as the document is. With
    `is_compact`, an item has no spaces.
    """
    return _object_text(document, "", compact_json if is_compact else _spaced_json, spread) + "\n"
