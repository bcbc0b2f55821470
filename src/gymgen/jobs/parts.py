"""Which parts of a build are written when a user asks for only some."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

from gymgen.core.errors import Caution, Option, listing, refusal
from gymgen.files.engines.packs import NEED_EVERY_PART

if TYPE_CHECKING:  # The help lists the parts, and must not wait for these.
    from gymgen.files.folder import Output
    from gymgen.files.manifest.model import KeptKitRecord, ManifestRecord
    from gymgen.files.output.rebuild import Target
    from gymgen.world.build import Build

PARTS = ("gym", "kit", "levels")


def with_what_they_need(parts: Collection[str], target: Target, earlier: ManifestRecord | None) -> set[str]:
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
    """Returns the files of those parts, with a warning if the rest is now out of date."""
    from gymgen.files.manifest.names import MANIFEST
    from gymgen.files.manifest.reading import document_in
    from gymgen.files.manifest.writing import kept_kit_record
    from gymgen.files.output.kept_kit import kit_in
    from gymgen.files.output.parts import only, stale_parts

    if not earlier:
        return only(parts, output, {}, kit_there=None)
    _check_they_can_share_a_manifest(build, target, earlier)
    document = document_in(target.folder / MANIFEST)
    is_retuned = earlier["profile"].model_dump() != build.metrics.profile.model_dump()
    stale = stale_parts(output, document, parts, is_retuned=is_retuned)
    kit_there: KeptKitRecord | None = None
    if "kit" in stale:  # A later build that keeps the kit must find the sizes that it really has.
        kit_there = earlier["kept_kit"] or {**kept_kit_record(kit_in(earlier)), "left_over": True}
    narrow = only(parts, output, document, kit_there=kit_there)
    if not stale:
        return narrow
    text = f"These parts of {target.folder} are from an earlier build, so their labels may not hold: {listing(stale)}."
    caution = Caution(f"{text} A whole build renews them, and so does naming each.", Option("only", stale[0]))
    return replace(narrow, warnings=(*narrow.warnings, caution))
