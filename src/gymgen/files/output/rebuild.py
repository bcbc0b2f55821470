"""Building into a folder that may hold an earlier build."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gymgen.core.errors import Caution, GymgenError, Option, listing, refusal
from gymgen.files.engines.packs import ENGINES, pack_for
from gymgen.files.folder import Destination, Output, plain_folder
from gymgen.files.formats.table import DEFAULT_FORMATS, FORMATS
from gymgen.files.manifest.names import MANIFEST
from gymgen.files.output.disk import unwritable
from gymgen.files.output.lock import locked
from gymgen.files.output.sync import Update, add_starters, apply, update_for
from gymgen.world.build import Build

if TYPE_CHECKING:
    from gymgen.files.manifest.model import FileRecord, ManifestRecord, OneOffRecord


def _listed(files: Iterable[FileRecord]) -> list[tuple[str, str]]:
    return [(file["path"], file["sha256"]) for file in files]


class Target(NamedTuple):
    folder: Path
    formats: Collection[str] = ()
    engine: str | None = None
    force: bool = False

    def output(self, build: Build) -> Output:
        destination = Destination(self.folder)
        if self.engine is None:
            if not set(self.formats) <= set(FORMATS):
                what = f"{self.formats!r} is not a list of formats"
                raise refusal(Option("formats"), what, f"choose from {', '.join(FORMATS)}")
            return plain_folder(build, self.formats or DEFAULT_FORMATS, destination)
        if self.engine not in ENGINES:
            raise refusal(
                Option("engine"), f"there is no pack for {self.engine!r}", f"choose from {', '.join(ENGINES)}"
            )
        if self.formats:
            what = f"the {self.engine} pack has the format that {self.engine} needs"
            raise refusal(Option("formats"), what, "leave it out")
        return pack_for(self.engine, build, destination)

    def earlier(self) -> ManifestRecord | None:
        """The build that is there. One that cannot be read stops this one, since its files would not be known."""
        if not (self.folder / MANIFEST).is_file():
            return None
        from gymgen.files.manifest.reading import read_manifest

        try:
            return read_manifest(self.folder)
        except GymgenError:
            if self.force:
                return None
            raise

    def update(self, output: Output, earlier: ManifestRecord | None) -> Update:
        listed = _listed(earlier["files"]) if earlier else []
        staying = {file["path"] for file in output.manifest["files"]}  # A build of one part lists the others' too.
        update = update_for(self.folder, output.files, index=MANIFEST, listed=listed, force=self.force, staying=staying)
        add_starters(self.folder, output.starters, update)
        return update

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            # A folder that cannot take a lock cannot take a build, but it may be up to date.
            with locked(self.folder) if os.access(self.folder, os.W_OK) else contextlib.nullcontext():
                yield
        except OSError as error:
            raise unwritable(self.folder, error) from None

    def write(self, output: Output) -> tuple[Update, ManifestRecord | None]:
        """What was done, and the build that it replaced."""
        with self.held():
            earlier = self.earlier()
            update = self.update(output, earlier)
            apply(self.folder, update, dict(_listed(output.manifest["files"])))
        return update, earlier

    def write_piece(self, files: dict[str, bytes], *, index: str) -> tuple[Update, OneOffRecord | None]:
        """Other pieces may share the folder, so nothing in it is removed."""
        from gymgen.files.manifest.reading import read_one_off

        with self.held():
            earlier = read_one_off(self.folder / index)
            if not earlier and (self.folder / index).exists() and not self.force:
                what = "this file is in the way, and is not gymgen's"
                fix = "choose another folder, or force it"
                raise refusal(self.folder / index, what, fix, Option("folder"), Option("force"))
            listed = _listed(earlier["hashes"]) if earlier else []
            update = update_for(self.folder, files, index=index, listed=listed, force=self.force, staying=None)
            apply(self.folder, update, {})
        return update, earlier

    def warnings(self, update: Update) -> Iterator[str | Caution]:
        for path, why in update.spared.items():
            yield Caution(f"{self.folder / path} {why}, so it was left as it is. Forcing replaces it.", Option("force"))
        for path, advice in update.advice.items():
            yield f"{self.folder / path} {advice}"
        if update.read_only:
            yield (
                f"{listing(update.read_only)} in {self.folder} had been made read-only, and changed all the same. "
                "Under Perforce, check the folder out, or reconcile it, so that the change is submitted."
            )
