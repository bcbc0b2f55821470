"""Writing only some parts of a build. The rest stays as it is in the folder, and in its manifest."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any, cast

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


def _merged(new: Iterable[Any], old: Iterable[Any], *, key: str, is_written: Callable[[Any], bool]) -> list[Any]:
    """Returns the records that describe the folder afterwards: new ones for what is written, and old for the rest."""
    standing = {record[key]: record for record in old}
    current = (record if is_written(record) else standing.get(record[key]) for record in new)
    merged = {record[key]: record for record in current if record}
    return [*merged.values(), *(record for id, record in standing.items() if id not in merged)]


def _manifest(new: Mapping[str, Any], old: JsonObject, parts: Collection[str]) -> JsonObject:
    def has_path(path: str) -> bool:
        return part_of(path) in (None, *parts)

    tests: dict[str, tuple[str, Callable[[Any], bool]]] = {
        "pieces": ("id", lambda piece: all(map(has_path, piece["files"]))),
        "models": ("path", lambda model: has_path(model["path"])),
        "levels": ("id", lambda _: "levels" in parts),
        "former_pieces": ("id", lambda _: "levels" in parts),
        "files": ("path", lambda file: has_path(file["path"])),
    }
    manifest = dict(new)
    for field, (key, is_written) in tests.items():
        if field in new or field in old:
            manifest[field] = _merged(new.get(field, ()), old.get(field, ()), key=key, is_written=is_written)
    if "gym" not in parts:
        manifest |= {field: old.get(field, []) for field in _GYM_FIELDS}
    return manifest


def stale_parts(output: Output, earlier: JsonObject, parts: Collection[str]) -> list[str]:
    """Returns the parts that the folder has, that are not written, and that a whole build would change."""
    hashes = {file["path"]: file["sha256"] for file in output.manifest["files"]}
    changed = (each["path"] for each in earlier.get("files", ()) if hashes.get(each["path"]) != each["sha256"])
    stale = {part_of(path) for path in changed if path in hashes}
    return [part for part in _PATHS if part in stale and part not in parts]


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
    return replace(output, files=files, starters=starters, manifest=manifest, is_whole=False)
