"""Warnings for a command that replaced something else than the user may have meant. Each names the way back."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from gymgen.cli.printing import argument
from gymgen.core.errors import listing
from gymgen.core.text import printable
from gymgen.files.output.kept_kit import sizes_to_restore
from gymgen.files.output.rebuild import Target
from gymgen.world.build import Build

if TYPE_CHECKING:
    from gymgen.character.metrics.sheet import Metrics
    from gymgen.files.manifest.model import LevelRecord, ManifestRecord, OneOffRecord


def _kit_lines(metrics: Metrics, sizes: Mapping[str, float]) -> str:
    """Returns a `[kit]` table to paste into a profile, on lines of its own."""
    lines = ["", "[kit]"]
    for id, size in sizes.items():
        remark = "  # in place of what you typed" if id in metrics.profile.kit.sizes else ""
        lines.append(f"{id} = {metrics.units.exactly(size, metrics[id].kind)}{remark}")
    return "\n    ".join(lines)


def of_upgrade(earlier: ManifestRecord, build: Build) -> Iterator[str]:
    from gymgen.files.output.upgrade import upgrade_of

    if not (build.kept or earlier["kept_kit"]) and (upgrade := upgrade_of(earlier, build.metrics)):
        reasons = "".join(f"\n  {reason}" for reason in upgrade.reasons)
        yield (
            f"This version of gymgen changes some sizes, whatever the tuning:{reasons}\n  To hold the earlier sizes, "
            f"put these lines in the profile, and build again.{_kit_lines(build.metrics, upgrade.holding)}"
        )


def of_former_pieces(build: Build, manifest: ManifestRecord, target: Target) -> Iterator[str]:
    files = {piece["id"]: piece["files"] for piece in manifest["pieces"]}
    old_ids = {former.replaced_by: former.id for former in build.former_pieces}
    swaps = "".join(
        f"\n  {level.id}, {node.id}: {old_id} is now {node.piece.id}. Then delete {' and '.join(files[old_id])}."
        for level in build.levels
        for node in level.placements
        if (old_id := old_ids.get(node.piece.id))
    )
    if swaps:
        yield (
            "The levels now place these blocks and platforms as new pieces, whose origins no retune moves. The old "
            f"pieces are still in {target.folder}, at their old origins, for any copy of a level that you have "
            "edited. To swap one, delete its node from your copy, and paste in the node of that name from the "
            f"rebuilt level.{swaps}"
        )


def of_renamed_rooms(earlier: ManifestRecord, build: Build) -> Iterator[str]:
    """Two names may have the same plain letters. The first in the plan gets those as its id."""
    old_ids = {(level["id"], room["name"]): room["id"] for level in earlier["levels"] for room in level["rooms"]}
    for level in build.levels:
        for room in (each for each in level.rooms if old_ids.get((level.id, each.name), each.id) != each.id):
            yield (
                f"In {level.id}, the id of {room.name} was {old_ids[level.id, room.name]}, and is now {room.id}, "
                "so its nodes and its links' pieces are renamed. To undo that, keep the rooms in the order that they "
                "had in the plan, and put new ones last."
            )


def _has_left_over_kit(manifest: ManifestRecord) -> bool:
    """Whether its kit was not kept on request, but only left by a build of the gym alone."""
    return bool(manifest["kept_kit"] and manifest["kept_kit"].get("left_over"))


def _places(level: LevelRecord, new_ids: Mapping[str, str]) -> dict[str, object]:
    """By each placement's id, where it is. Old pieces that are kept count as their successors, wherever those are."""
    swapped = {*new_ids.keys(), *new_ids.values()}
    return {
        each["id"]: None if each["piece"] in swapped else (each["piece"], each["at"], each["yaw"])
        for each in level["placements"]
    }


def of_copies(earlier: ManifestRecord, manifest: ManifestRecord) -> Iterator[str]:
    """A copy of a level takes each piece's new mesh, but not a new place for it, nor a piece that comes or goes."""
    is_retuned = earlier["profile"].model_dump() != manifest["profile"].model_dump() or _has_left_over_kit(earlier)
    new_ids = {each["id"]: each["replaced_by"] for each in manifest.get("former_pieces", ())}
    before = {level["id"]: level for level in earlier["levels"]}
    for level in (each for each in manifest.get("levels", ()) if is_retuned and each["id"] in before):
        was = _places(before[level["id"]], new_ids)
        now = _places(level, new_ids)
        changed = [id for id in was | now if was.get(id, "absent") != now.get(id, "absent")]
        if changed and before[level["id"]]["rooms"] == level["rooms"]:
            yield (
                f"In {level['id']}, these pieces have moved, come or gone: {listing(changed, most=6)}. If you have "
                "edited a copy of that level by hand, make the same changes there."
            )


def of_build(earlier: ManifestRecord, build: Build, target: Target) -> Iterator[str]:
    if earlier["engine"] != target.engine:
        engine = printable(earlier["engine"] or "")
        held = f"a pack for {engine}" if engine else "a plain build"
        lost = "its scripts and other files" if engine else "its files"
        way_back = f"with --engine {engine}" if engine else "without --engine"
        yield (
            f"{target.folder} held {held}, and {lost} have been removed or replaced. To get them back, build there "
            f"again {way_back}. To have both, give this build another --out."
        )
    was = earlier["profile"].name
    now = build.metrics.profile.name
    if was != now:
        yield (
            f"{target.folder} was built for {was}, and is now for {now}. To get it back, build there again with "
            f"--profile {argument(was)}. To have both, give this build another --out."
        )


def of_lost_levels(earlier: ManifestRecord, manifest: ManifestRecord, target: Target) -> Iterator[str]:
    now = {level["id"] for level in manifest.get("levels", ())}
    if gone := [level["id"] for level in earlier["levels"] if level["id"] not in now]:
        yield f"{target.folder} no longer has the level {listing(gone)}. To get it back, build there with its --level."


def of_moved_rooms(earlier: ManifestRecord, build: Build) -> Iterator[str]:
    was = {level["id"] for level in earlier["levels"]}
    metrics = build.metrics
    sizes = {metric["id"]: metric["value"] for metric in earlier["metrics"]}
    sizes |= {size["id"]: size["value"] for size in (earlier["kept_kit"]["sizes"] if earlier["kept_kit"] else ())}
    built = {"module": build.kit_sizes.module, "storey": build.kit_sizes.storey}
    held = {id: size for id in built if (size := sizes.get(id))}
    moved = [id for id, size in held.items() if abs(size - metrics.grid.metres(built[id])) > 1e-6]
    if moved and (levels := [level.id for level in build.levels if level.id in was]):
        changes = " and ".join(
            f"the {id} from {metrics.units.show(held[id])} to {metrics.show(built[id])}" for id in moved
        )
        yield (
            f"This build changes {changes}, which moves the rooms of {listing(levels)}. To hold them where they were, "
            f"put these lines in the profile, and build again.{_kit_lines(metrics, held)}"
        )


def of_kept_kit(earlier: ManifestRecord, build: Build, manifest: ManifestRecord, target: Target) -> Iterator[str]:
    if not earlier["kept_kit"] or manifest.get("kept_kit") or _has_left_over_kit(earlier):
        return
    metrics = build.metrics
    if sizes := sizes_to_restore(earlier, metrics):
        yield (
            f"The kit in {target.folder} was kept, and this build resizes it. To have those sizes again, put these "
            f"lines in the profile, and build again. (locked = true keeps a kit on every build.)"
            f"{_kit_lines(metrics, sizes)}"
        )


def of_piece(earlier: OneOffRecord, now: OneOffRecord, target: Target) -> Iterator[str]:
    if (earlier["min"], earlier["max"], earlier["colliders"]) != (now["min"], now["max"], now["colliders"]):
        extent = " x ".join(f"{high - low:g}" for low, high in zip(earlier["min"], earlier["max"], strict=True))
        sizes = " ".join(f"--size {size['id']}={size['value']:g}{printable(size['unit'])}" for size in earlier["sizes"])
        yield (
            f"{target.folder} held a {now['id']} of other proportions ({extent} m), so every placed copy changes. To "
            f"get it back, make it again with {sizes or 'its earlier --size and --profile'}. To have both, give this "
            "one another --out."
        )
