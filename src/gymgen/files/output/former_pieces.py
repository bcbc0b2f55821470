"""Keeping the pieces that an earlier release made for a link, since users' copies of its level still place them.

Those pieces had their origin at their first block, which a retune moves. Each is still written under its old id, about
the origin that the copies have for it, so it follows a retune as its successor does. Deleting its files ends that.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from gymgen.core.grid import Grid
from gymgen.files.manifest.model import FormerPieceRecord, ManifestRecord
from gymgen.world.build import Build, FormerPiece
from gymgen.world.geometry.solids import Box
from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement
from gymgen.world.plans.draft import EXTRA_PIECE_PREFIX
from gymgen.world.plans.frames import LocalFrame
from gymgen.world.plans.resizable import ResizableBoxes

NEW_ENDINGS = {"_blocks": "_block_set", "_platforms": "_platform_set"}  # By how the old id ends.


def _still_placed(earlier: ManifestRecord) -> Iterator[FormerPieceRecord]:
    """Yields the old pieces of a folder that this release has not built into yet."""
    for placement in (each for level in earlier["levels"] for each in level["placements"]):
        id = placement["piece"] or ""
        for old, new in NEW_ENDINGS.items():
            if id.startswith(EXTRA_PIECE_PREFIX) and id.endswith(old):
                successor = id.removesuffix(old) + new
                yield {"id": id, "replaced_by": successor, "at": placement["at"], "yaw": placement["yaw"]}


def _not_deleted(earlier: ManifestRecord, folder: Path) -> Iterator[FormerPieceRecord]:
    """A piece whose successor is gone too was not singled out, so it is written again with the rest."""
    present = {each["id"] for each in earlier["pieces"] if any((folder / path).exists() for path in each["files"])}
    return (each for each in earlier["former_pieces"] if each["id"] in present or each["replaced_by"] not in present)


def _former_piece(record: FormerPieceRecord) -> FormerPiece:
    x, y, z = record["at"]
    return FormerPiece(record["id"], record["replaced_by"], (x, y, z), record["yaw"] // 90)


def _about_its_old_origin(former: FormerPiece, successor: Placement, grid: Grid) -> Piece:
    frame_now = LocalFrame(successor.at, successor.turns)
    boxes = [frame_now.box(hull.x, hull.y, hull.z) for hull in successor.piece.hulls if isinstance(hull, Box)]
    x, y, z = map(grid.counts, former.at_m)
    old_frame = LocalFrame((x, y, z), former.turns)
    resizable = ResizableBoxes(old_frame, boxes, successor.piece.material, successor.piece.obstacles)
    return resizable.placement(id=former.id, summary=f"{successor.piece.summary}, for older copies of it").piece


def with_former_pieces(build: Build, earlier: ManifestRecord, folder: Path) -> Build:
    """An old piece whose level is not being built is remembered all the same, so that it comes back with that level."""
    records = {each["id"]: each for each in (*_still_placed(earlier), *_not_deleted(earlier, folder))}
    formers = tuple(_former_piece(record) for id, record in records.items() if id not in build.kit)
    placed = {each.piece.id: each for level in build.levels for each in level.placements}
    pieces = {
        former.id: _about_its_old_origin(former, placed[former.replaced_by], build.metrics.grid)
        for former in formers
        if former.replaced_by in placed
    }
    return replace(build, kit={**build.kit, **pieces}, former_pieces=formers)
