"""Which parts of a build are written when a user asks for only some."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

from gymgen.core.errors import Caution, Option, listing, refusal
from gymgen.files.engines.packs import NEED_EVERY_PART

if TYPE_CHECKING:  # The help lists the parts, and must not wait for these.
    from gymgen.files.folder import Output
    from gymgen.files.manifest.model import ManifestRecord
    from gymgen.files.output.rebuild import Target
    from gymgen.world.build import Build

PARTS = ("gym", "kit", "levels")


def _with_what_they_need(parts: Collection[str], target: Target, earlier: ManifestRecord | None) -> set[str]:
    needed = {*parts, "kit"} if "levels" in parts else {*parts}  # A level is made of the kit's pieces.
    if target.engine in NEED_EVERY_PART and not earlier:
        needed |= {"gym", "kit"}
    return needed


def _check_they_can_share_a_manifest(build: Build, target: Target, earlier: ManifestRecord) -> None:
    others_then = [profile.name for profile in earlier["cast"]]
    others_now = [] if build.metrics.cast.is_solo else [mover.profile.name for mover in build.metrics.cast]
    is_same = {
        "engine": earlier["engine"] == target.engine,
        "cast": others_then == others_now,
        "grid": earlier["grid"]["size"] == float(build.metrics.grid.size_m),
    }
    if changed := [name for name, holds in is_same.items() if not holds]:
        what = f"the build in {target.folder} has another {' and '.join(changed)}, so no part of it can stay"
        raise refusal(Option("only"), what, "leave this option out once, or choose another folder")


def narrowed(
    parts: Collection[str], build: Build, output: Output, target: Target, earlier: ManifestRecord | None
) -> Output:
    """Returns the files of those parts and of what they need, with a warning if the rest is now out of date."""
    from gymgen.files.manifest.names import MANIFEST
    from gymgen.files.manifest.reading import document_in
    from gymgen.files.manifest.writing import kept_kit_record
    from gymgen.files.output.kept_kit import kit_in
    from gymgen.files.output.parts import only, stale_parts

    needed = _with_what_they_need(parts, target, earlier)
    if not earlier:
        return only(needed, output, {}, kit_there=None)
    _check_they_can_share_a_manifest(build, target, earlier)
    document = document_in(target.folder / MANIFEST)
    stale = stale_parts(output, document, needed)
    narrow = only(needed, output, document, kit_there=kept_kit_record(kit_in(earlier)) if "kit" in stale else None)
    if not stale:
        return narrow
    text = f"These parts of {target.folder} are from an earlier build, so their labels may not hold: {listing(stale)}."
    return replace(narrow, warnings=(*narrow.warnings, Caution(f"{text} Name them too.", Option("only", stale[0]))))
