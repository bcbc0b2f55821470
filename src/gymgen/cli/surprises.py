"""Warnings for a command that replaced something else than the user may have meant. Each names the way back."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from gymgen.cli.printing import argument
from gymgen.core.errors import listing
from gymgen.core.text import printable
from gymgen.files.output.kept_kit import sizes_to_restore
from gymgen.files.output.rebuild import Target
from gymgen.world.build import Build

if TYPE_CHECKING:
    from gymgen.files.manifest.model import ManifestRecord, OneOffRecord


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
    was, now = earlier["profile"].name, build.metrics.profile.name
    if was != now:
        yield (
            f"{target.folder} was built for {was}, and is now for {now}. To get it back, build there again with "
            f"--profile {argument(was)}. To have both, give this build another --out."
        )


def of_levels(earlier: ManifestRecord, build: Build, target: Target) -> Iterator[str]:
    was, now = [each["id"] for each in earlier["levels"]], [each.id for each in build.levels]
    if gone := [id for id in was if id not in now]:
        yield f"{target.folder} no longer has the level {listing(gone)}. To get it back, build there with its --level."
    metrics, sizes = build.metrics, {metric["id"]: metric["value"] for metric in earlier["metrics"]}
    sizes |= {size["id"]: size["value"] for size in (earlier["kept_kit"]["sizes"] if earlier["kept_kit"] else ())}
    built = {"module": build.kit_sizes.module, "storey": build.kit_sizes.storey}
    held = {id: size for id in built if (size := sizes.get(id))}
    moved = [id for id, size in held.items() if abs(size - metrics.grid.metres(built[id])) > 1e-6]
    if moved and (levels := [id for id in now if id in was]):
        changes = " and ".join(
            f"the {id} from {metrics.units.show(held[id])} to {metrics.show(built[id])}" for id in moved
        )
        lines = "".join(f"\n    {id} = {metrics.units.exactly(size)}" for id, size in held.items())
        yield (
            f"This build changes {changes}, which moves the rooms of {listing(levels)}. To hold them where they were, "
            f"put these lines in the profile, and build again.\n    [kit]{lines}"
        )


def of_kept_kit(earlier: ManifestRecord, build: Build, target: Target) -> Iterator[str]:
    if not earlier["kept_kit"] or build.kept:
        return
    metrics = build.metrics
    if sizes := sizes_to_restore(earlier, metrics):
        lines, typed = "", metrics.profile.kit.sizes
        for id, size in sizes.items():
            remark = "  # in place of what you typed" if id in typed else ""
            lines += f"\n    {id} = {metrics.units.exactly(size, metrics[id].kind)}{remark}"
        yield (
            f"The kit in {target.folder} was kept, and this build resizes it. To have those sizes again, put these "
            f"lines in the profile, and build again. (locked = true keeps a kit on every build.)\n    [kit]{lines}"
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
