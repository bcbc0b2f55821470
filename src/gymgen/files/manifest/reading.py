"""A saved manifest, checked against the model."""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, get_args

from pydantic import TypeAdapter, ValidationError

from gymgen.character.motion.tiers import Obstacle, ObstacleKind
from gymgen.character.profile.consistency import conflicts
from gymgen.character.profile.schema import JUMP
from gymgen.core.errors import BadValue, GymgenError, Option, refusal
from gymgen.core.text import read_text
from gymgen.files.manifest.model import (
    ClaimRecord,
    ManifestRecord,
    OneOffRecord,
)
from gymgen.files.manifest.names import FORMAT, MANIFEST, VERSION

LARGEST_MANIFEST_BYTES = 64 * 1024 * 1024
_KINDS: dict[str, ObstacleKind] = {kind: kind for kind in get_args(ObstacleKind)}


def _damaged(path: Path, how: str) -> GymgenError:
    fix = "restore it from version control, or run the build again, and force it, which keeps no kit"
    return refusal(path, f"this manifest is damaged ({how})", fix, Option("force"))


def document_in(path: Path) -> dict[str, Any]:
    """Returns a manifest as it was written, with no default filled in. Only its format and version are checked."""
    text = read_text(path, where=str(path), most_bytes=LARGEST_MANIFEST_BYTES)
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        is_merging = "\n<<<<<<< " in text
        raise _damaged(path, "it holds a merge conflict" if is_merging else f"it is not JSON: {error}") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        fix = "check the folder: it must be a new one, or one that gymgen built"
        raise refusal(path, "this is not a gymgen manifest", fix)
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        what = f"this manifest is format version {version}, and this gymgen reads up to version {VERSION}"
        raise refusal(path, what, "install a newer gymgen, or build into another folder")
    return document


def _first_fault(error: ValidationError) -> str:
    first = error.errors()[0]
    cause = first.get("ctx", {}).get("error")
    what = cause.what if isinstance(cause, BadValue) else first["msg"]
    return f"{'.'.join(map(str, first['loc']))}: {what}"


def _contradictions(manifest: ManifestRecord) -> Iterator[str]:
    for profile in (manifest["profile"], *manifest["cast"]):
        if len({getattr(profile, key) is None for key in JUMP}) > 1:
            yield "a profile has only part of a jump"
        if profile.unit not in profile.notation.lengths:
            yield "a profile's unit is not known"
        yield from (conflict.what for conflict in conflicts(profile))
    names = [profile.name for profile in manifest["cast"]]
    trials = (trial for level in (manifest, *manifest["levels"]) for trial in level["trials"])
    if any([verdict["name"] for verdict in trial["by"]] != names for trial in trials):
        yield "a trial's verdicts are not those of the cast"


@cache
def _adapter() -> TypeAdapter[ManifestRecord]:
    return TypeAdapter(ManifestRecord)


def read_manifest(place: Path) -> ManifestRecord:
    """`place` is an output folder, or its manifest."""
    path = place / MANIFEST if place.is_dir() else place
    if not path.exists():
        what = f"there is no {MANIFEST} here" if place.is_dir() else "there is no such folder or file"
        raise refusal(place, what, "give a folder that 'gymgen build' wrote")
    try:
        # A profile is strict where a person types it. Here it may hold settings that a later release added.
        manifest = _adapter().validate_python(document_in(path), extra="ignore")
    except ValidationError as error:
        raise _damaged(path, _first_fault(error)) from None
    for contradiction in _contradictions(manifest):
        raise _damaged(path, contradiction)
    return manifest


def read_one_off(path: Path) -> OneOffRecord | None:
    """None where `path` is missing, or is anything else."""
    try:
        text = read_text(path, where=str(path), most_bytes=LARGEST_MANIFEST_BYTES)
        return TypeAdapter(OneOffRecord).validate_json(text)
    except (GymgenError, ValueError):
        return None


def obstacle_in(claim: ClaimRecord) -> Obstacle | None:
    """None for a kind that a later release added."""
    kind = _KINDS.get(claim["kind"])
    return kind and Obstacle(kind, claim["size"], claim["rise"], claim["span"], claim["ramped"])
