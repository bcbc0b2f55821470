"""`gymgen.toml`: its `[[build]]` and `[[audit]]` tables, whose keys are the options of those commands."""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from gymgen.character.profile import documents
from gymgen.character.profile.fields import Switch, key_of
from gymgen.core.errors import BadValue, GymgenError, Problem, quoted, suggestion
from gymgen.core.units import Units

NAME = "gymgen.toml"
ACCEPTED = "gymgen-accepted.json"  # The results of its audits that the user has accepted, beside it.
KINDS = ("build", "audit")
MOST_TABLES = 64  # Of each kind.
Readers = Mapping[str, Callable[[object], Any]]  # By key. Each checks a value, and raises `BadValue`.


class ProjectTable(NamedTuple):
    where: str  # What a message calls it.
    values: dict[str, Any]  # By key, as its reader gave it.


def nearest(start: Path | None = None) -> Path | None:
    """Returns the project file that is in a folder, or else in the closest one above it. The default is this folder."""
    here = start.resolve() if start else Path.cwd()
    return next((folder / NAME for folder in (here, *here.parents) if (folder / NAME).is_file()), None)


def as_text(value: object) -> str:
    if not isinstance(value, str) or not value.strip() or not value.isprintable():
        raise BadValue(f"{quoted(value)} is not a name or a path", "write it in quotes, with forward slashes")
    return value.strip()


def as_texts(value: object) -> tuple[str, ...]:
    return tuple(map(as_text, value if isinstance(value, list) else [value]))


def as_path(value: object) -> Path:
    return Path(as_text(value).replace("\\", "/"))


def as_switch(value: object) -> bool:
    return Switch().read(value, Units())


def as_choice(value: object, names: Collection[str]) -> str:
    name = as_text(value).lower()
    if name not in names:
        raise BadValue(f"{quoted(value)} is not one of the choices", suggestion(name, names))
    return name


def as_settings(value: object, prefix: str = "") -> tuple[str, ...]:
    """Returns each setting as KEY=VALUE, from a table or from a list that is so already."""
    if not isinstance(value, dict):
        return (f"{prefix.removesuffix('.')}={value}",) if prefix else as_texts(value)
    return tuple(text for key, inner in value.items() for text in as_settings(inner, f"{prefix}{key}."))


def how_to_start(kind: str) -> str:
    return f'start each {kind} with [[{kind}]], and then a line such as profile = "hero"'


def tables_in(
    path: Path, kind: str, readers: Readers, *, required: Mapping[str, str], spellings: Mapping[str, str]
) -> list[ProjectTable]:
    """Returns the tables of one kind, of which there may be none, and refuses all their mistakes at once.

    `required` has an example line for each key that a table must have, and `spellings` other names for some keys.
    """
    document = {key_of(key): value for key, value in documents.parsed(path, documents.text_of(path)).items()}
    strays = [key for key in document if key not in KINDS]
    problems = [Problem(str(path), f"{quoted(key)} is not inside a [[{kind}]]", how_to_start(kind)) for key in strays]
    found = document.get(kind, [])
    found = [found] if isinstance(found, dict) else found
    if not (isinstance(found, list) and all(isinstance(each, dict) for each in found) and len(found) <= MOST_TABLES):
        what = f"it must have from 1 to {MOST_TABLES} {kind}s"
        raise GymgenError(*problems, Problem(str(path), what, how_to_start(kind)))

    keys = {key_of(key): key for key in readers} | dict(spellings)
    tables = [ProjectTable(f"{path}, {kind} {number}", {}) for number in range(1, len(found) + 1)]
    for (where, values), typed in zip(tables, found, strict=True):
        for text, value in typed.items():
            try:
                if key_of(text) not in keys:
                    raise BadValue(
                        f"{'an' if kind == 'audit' else 'a'} {kind} has no such option", suggestion(text, readers)
                    )
                key = keys[key_of(text)]
                values[key] = readers[key](value)
            except BadValue as error:
                problems.append(Problem(where, f"{quoted(text)}: {error.what}", error.fix))
        missing = [key for key in required if key not in (keys.get(key_of(text)) for text in typed)]
        problems += [Problem(where, f"'{key}' is missing", f"add a line such as {required[key]}") for key in missing]
    if problems:
        raise GymgenError(*problems)
    return tables
