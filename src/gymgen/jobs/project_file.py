"""`gymgen.toml`: the builds that a bare `gymgen build` makes. Its keys are that command's options."""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

from gymgen.character.profile import documents
from gymgen.character.profile.fields import Switch, key_of
from gymgen.core.errors import BadValue, GymgenError, Problem, quoted, suggestion
from gymgen.core.units import Units
from gymgen.files.engines.packs import ENGINES
from gymgen.files.formats.table import FORMATS
from gymgen.jobs.build import BuildRequest
from gymgen.jobs.cast import CastRequest
from gymgen.jobs.parts import PARTS

NAME = "gymgen.toml"
MOST_BUILDS = 64
_EXAMPLE = 'start each build with [[build]], and then a line such as profile = "hero"'


def nearest() -> Path | None:
    """Returns the project file that is in this folder, or else in the closest one above it."""
    here = Path.cwd()
    return next((folder / NAME for folder in (here, *here.parents) if (folder / NAME).is_file()), None)


def _text(value: object) -> str:
    if not isinstance(value, str) or not value.strip() or not value.isprintable():
        raise BadValue(f"{quoted(value)} is not a name or a path", "write it in quotes, with forward slashes")
    return value.strip()


def _texts(value: object) -> tuple[str, ...]:
    return tuple(map(_text, value if isinstance(value, list) else [value]))


def _one_of(value: object, names: Collection[str]) -> str:
    name = _text(value).lower()
    if name not in names:
        raise BadValue(f"{quoted(value)} is not one of the choices", suggestion(name, names))
    return name


def _settings(value: object, prefix: str = "") -> tuple[str, ...]:
    """Returns each setting as KEY=VALUE, from a table or from a list that is so already."""
    if not isinstance(value, dict):
        return (f"{prefix.removesuffix('.')}={value}",) if prefix else _texts(value)
    return tuple(text for key, inner in value.items() for text in _settings(inner, f"{prefix}{key}."))


_READERS: dict[str, Callable[[object], Any]] = {
    "profile": _text,
    "with": _texts,
    "set": _settings,
    "without": _texts,
    "grid": str,
    "out": lambda value: Path(_text(value).replace("\\", "/")),
    "engine": lambda value: _one_of(value, ENGINES),
    "format": lambda value: tuple(_one_of(each, FORMATS) for each in _texts(value)),
    "levels": _texts,
    "only": lambda value: tuple(_one_of(each, PARTS) for each in _texts(value)),
    "no_audit": lambda value: Switch().read(value, Units()),
    "keep_kit": lambda value: Switch().read(value, Units()),
    "force": lambda value: Switch().read(value, Units()),
}
_KEYS = {key_of(key): key for key in _READERS} | {"formats": "format", "level": "levels"}


def _request(table: Mapping[str, object], where: str, problems: list[Problem]) -> BuildRequest:
    values: dict[str, Any] = {}
    for text, value in table.items():
        key = _KEYS.get(key_of(text))
        try:
            if key is None:
                raise BadValue("a build has no such option", suggestion(text, _READERS))
            values[key] = _READERS[key](value)
        except BadValue as error:
            problems.append(Problem(where, f"{quoted(text)}: {error.what}", error.fix))
    if "profile" not in map(key_of, table):
        problems.append(Problem(where, "'profile' is missing", 'add a line such as profile = "hero"'))
    cast = CastRequest(
        source=values.get("profile", ""),
        settings=values.get("set", ()),
        grid=values.get("grid"),
        others=values.get("with", ()),
        without=values.get("without", ()),
        prefix=f"{where}, ",
    )
    return BuildRequest(
        cast,
        out=values.get("out"),
        formats=values.get("format", ()),
        engine=values.get("engine"),
        keep_kit=values.get("keep_kit", False),
        force=values.get("force", False),
        levels=values.get("levels", ()),
        audit=not values.get("no_audit", False),
        only=values.get("only", ()),
        origin=where,
    )


def builds_in(path: Path) -> list[BuildRequest]:
    document = {key_of(key): value for key, value in documents.parsed(path, documents.text_of(path)).items()}
    tables = document.pop("build", [])
    tables = [tables] if isinstance(tables, dict) else tables
    problems = [Problem(str(path), f"{quoted(key)} is not inside a [[build]]", _EXAMPLE) for key in document]
    are_tables = isinstance(tables, list) and all(isinstance(each, dict) for each in tables)
    if not (are_tables and 0 < len(tables) <= MOST_BUILDS):
        raise GymgenError(*problems, Problem(str(path), f"it must have from 1 to {MOST_BUILDS} builds", _EXAMPLE))
    requests = [_request(table, f"{path}, build {number}", problems) for number, table in enumerate(tables, 1)]
    if problems:
        raise GymgenError(*problems)
    return requests
