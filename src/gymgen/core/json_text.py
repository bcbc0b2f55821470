"""The layout of gymgen's JSON."""

import json
from collections.abc import Mapping
from typing import Any

JsonObject = dict[str, Any]

# The one thing in a document that is not plain data is a profile, which is a pydantic model.
_ENCODER = json.JSONEncoder(allow_nan=False, check_circular=False, default=lambda model: model.model_dump(mode="json"))


def _laid_out(value: object) -> str:
    if isinstance(value, list) and value:
        return "[\n" + ",\n".join(f"    {_ENCODER.encode(item)}" for item in value) + "\n  ]"
    return _ENCODER.encode(value)


def json_text(document: Mapping[str, object]) -> str:
    """One line for each item of a collection, so that a change in version control shows what changed."""
    return "{\n" + ",\n".join(f"  {json.dumps(key)}: {_laid_out(value)}" for key, value in document.items()) + "\n}\n"
