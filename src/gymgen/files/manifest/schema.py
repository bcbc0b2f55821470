"""`manifest.schema.json`, which `docs/tools/generate.py` writes from the model."""

import ast
import inspect
import itertools
import json
from collections.abc import Iterator
from types import ModuleType

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from gymgen.character.profile import played
from gymgen.character.profile import schema as profile_schema
from gymgen.files.manifest.model import ManifestRecord


class _Published(GenerateJsonSchema):
    """Users' tools know a definition as `Piece` or `Kit`, without the suffix that its class has here."""

    def normalize_name(self, name: str) -> str:
        return super().normalize_name(name).removesuffix("Record").removesuffix("Settings")


def _settings_in(module: ModuleType) -> Iterator[tuple[str, str, str]]:
    """The table, key and docstring of each setting. pydantic could read them, but would on every start."""
    tables = (node for node in ast.parse(inspect.getsource(module)).body if isinstance(node, ast.ClassDef))
    for table in tables:
        for pair in itertools.pairwise(table.body):
            match pair:
                case ast.AnnAssign(target=ast.Name(key)), ast.Expr(ast.Constant(str(text))):
                    alias = getattr(module, table.name).model_fields[key].alias
                    yield _Published().normalize_name(table.name), alias or key, text


def schema_text() -> str:
    schema = TypeAdapter(ManifestRecord).json_schema(schema_generator=_Published)
    for name, table in (("Manifest", schema), *schema["$defs"].items()):
        table["title"] = name
        table.pop("additionalProperties", None)  # A later release may add to any of them.
    for name, key, text in (*_settings_in(profile_schema), *_settings_in(played)):
        schema["$defs"][name]["properties"][key]["description"] = text
    return json.dumps({"$schema": _Published.schema_dialect, **schema}, indent=1) + "\n"
