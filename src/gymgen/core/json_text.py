"""The layout of gymgen's JSON."""

import json
from collections.abc import Collection, Mapping
from typing import Any

JsonObject = dict[str, Any]

# The one thing in a document that is not plain data is a profile, which is a pydantic model.
_ENCODER = json.JSONEncoder(allow_nan=False, check_circular=False, default=lambda model: model.model_dump(mode="json"))


def _laid_out(value: object, indent: str, *, is_spread: bool) -> str:
    if not (isinstance(value, list) and value):
        return _ENCODER.encode(value)
    items = (_object(item, f"{indent}  ", ()) if is_spread else _ENCODER.encode(item) for item in value)
    return "[\n" + ",\n".join(f"{indent}  {item}" for item in items) + f"\n{indent}]"


def _object(document: Mapping[str, object], indent: str, spread: Collection[str]) -> str:
    lines = (
        f"{indent}  {json.dumps(key)}: {_laid_out(value, f'{indent}  ', is_spread=key in spread)}"
        for key, value in document.items()
    )
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def json_text(document: Mapping[str, object], *, spread: Collection[str] = ()) -> str:
    """One line for each item of a collection, so that a change in version control shows what changed.

    The items of those in `spread` have collections of their own, and are laid out in the same way.
    """
    return _object(document, "", spread) + "\n"
