"""The `[[build]]` tables of `gymgen.toml`, which a bare `gymgen build` makes."""

from pathlib import Path

from gymgen.core.errors import refusal
from gymgen.files.engines.packs import ENGINES
from gymgen.files.formats.table import FORMATS
from gymgen.jobs.build import BuildRequest
from gymgen.jobs.cast import CastRequest
from gymgen.jobs.parts import PARTS
from gymgen.jobs.project_file import (
    MOST_TABLES,
    ProjectTable,
    Readers,
    as_choice,
    as_path,
    as_settings,
    as_switch,
    as_text,
    as_texts,
    how_to_start,
    tables_in,
)

_READERS: Readers = {
    "profile": as_text,
    "with": as_texts,
    "set": as_settings,
    "without": as_texts,
    "grid": str,
    "out": as_path,
    "engine": lambda value: as_choice(value, ENGINES),
    "format": lambda value: tuple(as_choice(each, FORMATS) for each in as_texts(value)),
    "levels": as_texts,
    "only": lambda value: tuple(as_choice(each, PARTS) for each in as_texts(value)),
    "no_audit": as_switch,
    "keep_kit": as_switch,
    "force": as_switch,
}
_OTHER_SPELLINGS = {"formats": "format", "level": "levels"}


def _request(table: ProjectTable) -> BuildRequest:
    where, values = table
    cast = CastRequest(
        source=values["profile"],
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
    tables = tables_in(path, "build", _READERS, required={"profile": 'profile = "hero"'}, spellings=_OTHER_SPELLINGS)
    if not tables:
        raise refusal(path, f"it must have from 1 to {MOST_TABLES} builds", how_to_start("build"))
    return list(map(_request, tables))
