"""The files of an output folder, by path."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gymgen.character.metrics.sheet import Metrics
from gymgen.core.errors import Caution
from gymgen.core.json_text import json_text
from gymgen.core.resources import resource
from gymgen.files.formats.scene import Mesher, Model
from gymgen.files.formats.table import FORMATS, NOTICES
from gymgen.files.manifest.names import MANIFEST, SCHEMA
from gymgen.files.manifest.writing import manifest_of, one_off_of
from gymgen.files.sheet.page import sheet_html
from gymgen.world.build import Build
from gymgen.world.kit.custom import Custom
from gymgen.world.level import LEVELS

if TYPE_CHECKING:
    from gymgen.files.manifest.model import ManifestRecord, OneOffRecord, PackRecord


class Starter(NamedTuple):
    """A file that is written once, since the engine or the user then rewrites it."""

    data: bytes
    # For one that an earlier release wrote wrongly. Each is given what is there, and returns nothing if that is sound.
    mended: Callable[[bytes], bytes | None] = lambda _: None
    advice: Callable[[bytes], str | None] = lambda _: None  # Where the file is the user's to mend.


@dataclass(frozen=True)
class Output:
    files: dict[str, bytes]
    manifest: ManifestRecord
    next_step: str = ""
    about_levels: str = ""  # Where they are, and which of their files a rebuild replaces.
    starters: dict[str, Starter] = field(default_factory=dict)
    warnings: tuple[Caution, ...] = ()
    notices: dict[str, str] = field(default_factory=dict)  # By path: what to know when that file arrives or changes.


class Destination(NamedTuple):
    """The folder that a pack is for. An engine's references must outlast a rebuild, so a pack may look at it."""

    path: Path

    def existing(self, path: str) -> bytes:
        """Empty where there is no such file."""
        try:
            return (self.path / path).read_bytes()
        except OSError:
            return b""

    def identity(self, build: Build, *, is_root: Callable[[Path], bool]) -> str:
        """What tells two packs in one project apart. It has no part of the path that differs between teammates."""
        folder = Path(os.path.abspath(self.path))  # noqa: PTH100 - resolving would follow a link out of the project.
        root = next(filter(is_root, (folder, *folder.parents)), folder)
        cast = [mover.profile.name for mover in build.metrics.cast]
        parts = [part.lower() for part in folder.relative_to(root.parent).parts]
        return json.dumps([cast, str(build.metrics.grid.size_m), parts])


def manifest_bytes(manifest: ManifestRecord) -> bytes:
    return json_text(manifest, spread=["levels"], is_compact=True).encode()


class Folder:
    """Collects files. Paths are relative, with forward slashes."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}

    def add(self, model: Model, formats: Collection[str]) -> list[str]:
        """Returns its main file in each format."""
        chosen = [name for name in FORMATS if name in formats]
        for name in chosen:
            self.files.update(FORMATS[name].files(model))
        return [f"{model.stem}.{name}" for name in chosen]

    def finished(self, build: Build, piece_files: Mapping[str, Sequence[str]], pack: PackRecord) -> Output:
        """With the sheet, the schema, and the manifest that lists them all."""
        self.files["sheet.html"] = sheet_html(build)
        self.files[SCHEMA] = resource("gymgen.files.manifest", SCHEMA)
        manifest = manifest_of(build, self.files, piece_files, pack)
        return Output(self.files | {MANIFEST: manifest_bytes(manifest)}, manifest)


def _overview_formats(formats: Collection[str]) -> list[str]:
    always = [name for name in formats if FORMATS[name].overviews == "always"]
    return always or [name for name in formats if FORMATS[name].overviews == "alone"]


def plain_folder(build: Build, formats: Collection[str], destination: Destination) -> Output:
    folder = Folder()
    mesher = Mesher(build.metrics)
    overview_formats = _overview_formats(formats)
    for level in (build.gym, *build.levels):
        folder.add(mesher.level(level), formats)
        folder.add(mesher.collision(level), overview_formats)
    folder.add(mesher.showroom(build.showroom.group), overview_formats)
    piece_files = {id: folder.add(mesher.piece(piece, folder="kit"), formats) for id, piece in build.kit.items()}
    next_step = f"open {destination.path / 'sheet.html'}"
    about_levels = f"Each level is in {destination.path / LEVELS}. A rebuild replaces those files, so edit the plan"
    output = folder.finished(build, piece_files, {})
    return replace(output, next_step=next_step, about_levels=about_levels, notices=NOTICES)


def piece_folder(metrics: Metrics, custom: Custom, formats: Collection[str]) -> tuple[dict[str, bytes], OneOffRecord]:
    folder = Folder()
    paths = folder.add(Mesher(metrics).piece(custom.piece), formats)
    record = one_off_of(metrics, custom, folder.files, paths)
    return folder.files | {f"{custom.piece.id}.json": json_text(record).encode()}, record
