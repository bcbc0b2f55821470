"""Writing one piece of the kit at a size of the user's choosing."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from gymgen.character.metrics.sheet import Metrics
from gymgen.core.text import slug
from gymgen.files.folder import piece_folder
from gymgen.files.formats.table import DEFAULT_FORMATS
from gymgen.files.manifest.model import OneOffRecord
from gymgen.files.output.rebuild import Target
from gymgen.files.output.sync import Update
from gymgen.world.kit.custom import Custom, custom_piece


class WrittenPiece(NamedTuple):
    custom: Custom
    target: Target
    update: Update
    record: OneOffRecord
    earlier: OneOffRecord | None  # The piece of that id which the folder held.


def _default_folder(metrics: Metrics, id: str, sizes: Mapping[str, str]) -> Path:
    """Each size has a folder of its own, so that making another does not change the one that is already placed."""
    words = (slug(f"{key}_{value}".replace(" ", "")) for key, value in sorted(sizes.items()))
    return Path("output", f"{slug(metrics.profile.name)}-pieces", "-".join([id, *words]))


def write_piece(
    metrics: Metrics, id: str, sizes: Mapping[str, str], *, out: Path | None, formats: Sequence[str], force: bool
) -> WrittenPiece:
    custom = custom_piece(metrics, id, sizes)
    target = Target(out or _default_folder(metrics, custom.piece.id, sizes), force=force)
    files, record = piece_folder(metrics, custom, formats or DEFAULT_FORMATS)
    update, earlier = target.write_piece(files, index=f"{custom.piece.id}.json")
    return WrittenPiece(custom, target, update, record, earlier)
