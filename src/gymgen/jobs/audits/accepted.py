"""`gymgen-accepted.json`: the results that a team has looked at and lives with. It is meant to be committed."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from gymgen.core.errors import refusal
from gymgen.core.json_text import json_text
from gymgen.core.text import read_text
from gymgen.files.output.disk import write_whole
from gymgen.jobs.audits.summary import LevelSummary, Summary
from gymgen.jobs.project_file import ACCEPTED

VERSION = 1
LARGEST_FILE_BYTES = 64 * 1024 * 1024


class _Version(Summary):
    version: int


class _AcceptedFile(Summary):
    format: Literal["gymgen-accepted"] = "gymgen-accepted"
    version: int
    levels: tuple[LevelSummary, ...]


def read_accepted(folder: Path) -> Sequence[LevelSummary] | None:
    """Returns None if nothing has been accepted in a project."""
    path = folder / ACCEPTED
    if not path.exists():
        return None
    text = read_text(path, where=str(path), most_bytes=LARGEST_FILE_BYTES)
    try:
        # The version comes first, since a later one may have changed any other field.
        if (version := _Version.model_validate_json(text).version) > VERSION:
            what = f"it is version {version} of the format, and this gymgen reads version {VERSION}"
            raise refusal(path, what, "install a newer gymgen")
        accepted = _AcceptedFile.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        fault = f"{'.'.join(map(str, first['loc']))}: {first['msg']}".lstrip(": ")
        how = "it holds a merge conflict" if "\n<<<<<<< " in text else fault
        fix = "restore it from version control, or delete it and accept the levels again"
        raise refusal(path, f"this file is damaged ({how})", fix) from None
    return accepted.levels


def accept(folder: Path, levels: Sequence[LevelSummary]) -> Path:
    """Writes the file, with a line for each goal and each finding so that it merges well, and returns its path."""
    document = _AcceptedFile(version=VERSION, levels=tuple(levels)).model_dump(mode="json")
    write_whole(folder / ACCEPTED, json_text(document, spread=["levels"]).encode())
    return folder / ACCEPTED
