"""Writing only some parts of a build. The rest stays as it is in the folder, and in its manifest."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, cast

from gymgen.core.json_text import JsonObject
from gymgen.files.folder import Output, manifest_bytes
from gymgen.files.manifest.model import KeptKitRecord, ManifestRecord
from gymgen.files.manifest.names import MANIFEST

# By each part, the paths of its files. The first that matches counts. Any other file is written with every part.
_PATHS = {
    "levels": re.compile(r"levels/|kit/(SM_)?plan_"),
    "kit": re.compile(r"kit[./]"),
    "gym": re.compile(r"gym[./_]"),
}
_GYM_FIELDS = ("stations", "placements", "trials")


def part_of(path: str) -> str | None:
    return next((part for part, pattern in _PATHS.items() if pattern.match(path)), None)


class _Records(NamedTuple):
    """One list of the manifest."""

    key: str  # The field that tells its records apart.
    part_of: Callable[[Any], str | None]


_LISTS = {
    "pieces": _Records("id", lambda piece: next(map(part_of, piece["files"]), None)),
    "models": _Records("path", lambda model: part_of(model["path"])),
    "levels": _Records("id", lambda _: "levels"),
    "former_pieces": _Records("id", lambda _: "levels"),
    "files": _Records("path", lambda file: part_of(file["path"])),
}


def _merged(new: Iterable[Any], old: Iterable[Any], records: _Records, parts: Collection[str]) -> list[Any]:
    """Returns the records that describe the folder afterwards: new ones for what is written, and old for the rest.

    A gym or a kit that is written replaces the old one whole. A level that this build does not name stays.
    """
    replaced_whole = set(parts) - {"levels"}
    standing = {each[records.key]: each for each in old if records.part_of(each) not in replaced_whole}
    merged = {}
    for record in new:
        id = record[records.key]
        if records.part_of(record) in (None, *parts):
            merged[id] = record
        elif id in standing:
            merged[id] = standing[id]
    return [*merged.values(), *(record for id, record in standing.items() if id not in merged)]


def _manifest(new: Mapping[str, Any], old: JsonObject, parts: Collection[str]) -> JsonObject:
    manifest = dict(new)
    for field, records in _LISTS.items():
        if field in new or field in old:
            manifest[field] = _merged(new.get(field, ()), old.get(field, ()), records, parts)
    if "gym" not in parts:
        manifest |= {field: old.get(field, []) for field in _GYM_FIELDS}
    return manifest


def stale_parts(output: Output, earlier: JsonObject, parts: Collection[str], *, is_retuned: bool) -> list[str]:
    """Returns the parts that have files which stay in the folder, and which a whole build would change.

    A file that this build does not make at all, such as another level's, is taken to change with any retune.
    """
    hashes = {file["path"]: file["sha256"] for file in output.manifest["files"]}
    stale = set()
    for file in earlier["files"]:
        part = part_of(file["path"])
        if file["path"] in hashes:
            is_stale = part not in parts and hashes[file["path"]] != file["sha256"]
        else:
            is_stale = is_retuned and (part == "levels" or part not in parts)
        if is_stale:
            stale.add(part)
    return [part for part in _PATHS if part in stale]


def only(parts: Collection[str], output: Output, earlier: JsonObject, *, kit_there: KeptKitRecord | None) -> Output:
    """`earlier` is the folder's manifest as it was written, and is empty if there is none.

    `kit_there` is the folder's kit, if that stays at other sizes than the new metrics give.
    """
    document = _manifest(output.manifest, earlier, parts)
    if kit_there:
        document["kept_kit"] = kit_there
    manifest = cast(ManifestRecord, document)
    files = {path: data for path, data in output.files.items() if part_of(path) in (None, *parts)}
    starters = {path: starter for path, starter in output.starters.items() if part_of(path) in (None, *parts)}
    files[MANIFEST] = manifest_bytes(manifest)
    return replace(output, files=files, starters=starters, manifest=manifest)
