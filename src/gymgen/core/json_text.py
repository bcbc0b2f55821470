"""The layout of gymgen's JSON. It is all ASCII, so that no reader or console needs to be told its encoding."""

import json
from collections.abc import Callable, Collection, Mapping
from typing import Any

import orjson

JsonObject = dict[str, Any]
_Encode = Callable[[object], str]


def _plain(model: Any) -> object:
    """The one thing in a document that is not plain data is a profile, which is a pydantic model."""
    return model.model_dump(mode="json")


def _spaced(value: object) -> str:
    return json.dumps(value, allow_nan=False, default=_plain)


def _compact(value: object) -> str:
    """orjson is ten times as quick, but cannot escape letters."""
    text = orjson.dumps(value, default=_plain, option=orjson.OPT_SERIALIZE_NUMPY).decode()
    return text if text.isascii() else json.dumps(json.loads(text), separators=(",", ":"))


def _laid_out(value: object, indent: str, encode: _Encode, *, is_spread: bool) -> str:
    if not (isinstance(value, list) and value):
        return _spaced(value)
    items = (_object(item, f"{indent}  ", encode, ()) if is_spread else encode(item) for item in value)
    return "[\n" + ",\n".join(f"{indent}  {item}" for item in items) + f"\n{indent}]"


def _object(document: Mapping[str, object], indent: str, encode: _Encode, spread: Collection[str]) -> str:
    lines = (
        f"{indent}  {json.dumps(key)}: {_laid_out(value, f'{indent}  ', encode, is_spread=key in spread)}"
        for key, value in document.items()
    )
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def json_text(document: Mapping[str, object], *, spread: Collection[str] = (), is_compact: bool = False) -> str:
    """One line for each item of a collection, so that a change in version control shows what changed.

    The items of those in `spread` have collections of their own, and are laid out in the same way. With
    `is_compact` an item has no spaces.
    """
    return _object(document, "", _compact if is_compact else _spaced, spread) + "\n"
