"""Building into a folder that may hold an earlier build."""

import contextlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from gymgen.core.errors import GymgenError, listing, refusal
from gymgen.core.format import MANIFEST
from gymgen.core.text import read_text
from gymgen.exporters.folder import DEFAULT_FORMATS, FORMATS, Destination, Output, plain_folder
from gymgen.layout.build import Build
from gymgen.output.disk import unwritable
from gymgen.output.lock import locked
from gymgen.output.sync import Plan, apply, plan, plan_starters

if TYPE_CHECKING:
    from gymgen.output.saved import Manifest, OneOff

LARGEST_PIECE_RECORD_BYTES = 8 * 1024 * 1024


@dataclass(frozen=True)
class Target:
    folder: Path
    formats: Collection[str] = ()
    engine: str | None = None
    force: bool = False

    def output(self, build: Build) -> Output:
        if self.engine is None:
            if not set(self.formats) <= set(FORMATS):
                raise refusal(
                    "formats", f"{self.formats!r} is not a list of formats", f"choose from {', '.join(FORMATS)}"
                )
            return plain_folder(build, self.formats or DEFAULT_FORMATS, self.folder)
        from gymgen.engines.packs import PACKS

        if self.engine not in PACKS:
            raise refusal("engine", f"there is no pack for {self.engine!r}", f"choose from {', '.join(PACKS)}")
        if self.formats:
            raise refusal(
                "--format", f"the {self.engine} pack has the format that {self.engine} needs", "leave out --format"
            )
        return PACKS[self.engine](build, Destination(self.folder))

    def earlier(self) -> "Manifest | None":
        """The build that is there. One that cannot be read stops this one, since its files would not be known."""
        if not (self.folder / MANIFEST).is_file():
            return None
        from gymgen.output.saved import read_manifest

        try:
            return read_manifest(self.folder)
        except GymgenError:
            if self.force:
                return None
            raise

    def plan(self, output: Output, earlier: "Manifest | None") -> Plan:
        listed = [(file.path, file.sha256) for file in earlier.files] if earlier else []
        changes = plan(self.folder, output.files, index=MANIFEST, listed=listed, force=self.force)
        plan_starters(self.folder, output.starters, changes)
        return changes

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with locked(self.folder):
                yield
        except OSError as error:
            raise unwritable(self.folder, error) from None

    def write(self, output: Output) -> "tuple[Plan, Manifest | None]":
        """What was done, and the build that it replaced."""
        with self.held():
            earlier = self.earlier()
            changes = self.plan(output, earlier)
            apply(self.folder, changes)
        return changes, earlier

    def _earlier_piece(self, index: str) -> "OneOff | None":
        from gymgen.output.saved import OneOff

        path = self.folder / index
        with contextlib.suppress(GymgenError, ValueError):
            return OneOff.model_validate_json(read_text(path, where=str(path), most_bytes=LARGEST_PIECE_RECORD_BYTES))
        if path.exists() and not self.force:
            raise refusal(path, "this file is in the way, and is not gymgen's", "choose another --out, or add --force")
        return None

    def write_piece(self, files: dict[str, bytes], *, index: str) -> "tuple[Plan, OneOff | None]":
        """Other pieces may share the folder, so nothing in it is removed."""
        with self.held():
            earlier = self._earlier_piece(index)
            listed = [(file.path, file.sha256) for file in earlier.hashes] if earlier else []
            changes = plan(self.folder, files, index=index, listed=listed, force=self.force, prune=False)
            apply(self.folder, changes)
        return changes, earlier

    def warnings(self, changes: Plan) -> Iterator[str]:
        for path, why in changes.kept.items():
            yield f"{self.folder / path} {why}, so it was left as it is. --force replaces it."
        for path, advice in changes.advice.items():
            yield f"{self.folder / path} {advice}"
        if changes.read_only:
            yield (
                f"{listing(changes.read_only)} in {self.folder} had been made read-only, and changed all the same. "
                "Under Perforce, check the folder out, or reconcile it, so that the change is submitted."
            )
