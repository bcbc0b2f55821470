"""The kit at an earlier build's sizes, under a new profile; and what to type to get those sizes back."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from gymgen.character.metrics.sheet import Metrics, metrics_of
from gymgen.character.metrics.sizes import Sizes
from gymgen.character.profile.schema import KitSettings, Profile, exact
from gymgen.core.errors import GymgenError, Option, refusal
from gymgen.core.grid import MOST_CELL, Grid
from gymgen.world.build import Build, KeptKit, build_of

if TYPE_CHECKING:
    from gymgen.files.manifest.model import ManifestRecord

SAME_M = 1e-6


def kit_in(manifest: ManifestRecord) -> KeptKit:
    """The kit of a build, which may itself have been kept from one before."""
    grid = manifest["grid"]
    if kept := manifest["kept_kit"]:
        cell = kept["subdivisions"]
        sizes = {size["id"]: size["value"] for size in kept["sizes"]}
        tiers = {piece["id"]: piece["tier"] for piece in kept["tiers"]}
    else:
        cell = min(MOST_CELL, max(1, round(grid["size"] / grid["fine"])))
        sizes = {metric["id"]: metric["value"] for metric in manifest["metrics"]}
        tiers = {piece["id"]: piece["tier"] for piece in manifest["pieces"] if piece["tier"]}
    if "half_storey" not in sizes and (storey_m := sizes.get("storey")):
        # The first release rounded it down to the grid.
        cells = Grid(exact(grid["size"]), 1)
        sizes["half_storey"] = cells.metres(cells.at_most(storey_m / 2)) or storey_m
    if not sizes.keys() >= set(Sizes.names()):
        # A size that the earlier release did not have is the one that it would have had, so that it fits the rest.
        typed = {id: sizes[id] for id in ("module", "gap_impossible", "approach") if sizes.get(id)}
        then = metrics_of(_with_typed(manifest["profile"], typed), manifest["cast"][1:], holding=cell)
        sizes = {row.id: row.value for row in then} | sizes
    return KeptKit(cell, Sizes.among(sizes), tiers)


def _with_typed(profile: Profile, sizes: Mapping[str, float | None]) -> Profile:
    return profile.model_copy(update={"kit": profile.kit.model_copy(update=sizes)})


def _kept_from_now(build: Build) -> Build:
    """So that the next build, which keeps this kit, finds nothing to change."""
    metrics = build.metrics
    tiers = {id: tier for id, piece in build.kit.items() if (tier := piece.tier(metrics.cast.lead))}
    return replace(build, kept=KeptKit(metrics.grid.cell, Sizes.among({row.id: row.value for row in metrics}), tiers))


def build_keeping(earlier: ManifestRecord | None, profile: Profile, others: Sequence[Profile]) -> Build:
    if earlier is None:
        return _kept_from_now(build_of(metrics_of(profile, others)))
    where = f"{profile.name}, kit.locked" if profile.kit.locked else Option("keep_kit")
    show = profile.notation.show
    grid_m = earlier["grid"]["size"]
    if abs(grid_m - profile.grid) > 1e-9:
        what = f"the kit there is on a {show(grid_m)} grid, not {show(profile.grid)}"
        raise refusal(where, what, "do not keep the kit, or build on its grid", Option("grid", f"{grid_m:.10g}m"))
    kept = kit_in(earlier)
    metrics = metrics_of(profile, others, holding=kept.cell)
    try:
        return build_of(metrics, kept)
    except (LookupError, TypeError, ValueError, ArithmeticError) as error:
        what = f"the sizes in the earlier manifest do not make a kit ({error})"
        raise refusal(where, what, "restore manifest.json from version control, or do not keep the kit") from None


def _unlike(kept: KeptKit, metrics: Metrics) -> dict[str, float]:
    typable = {id: kept.sizes[id] for id in Sizes.names()}
    return {id: was for id, was in typable.items() if was and abs(was - (metrics[id].value or 0)) > SAME_M}


def sizes_to_restore(earlier: ManifestRecord, metrics: Metrics) -> dict[str, float]:
    """What `[kit]` must gain for these metrics to give the earlier kit. Typing one size can move others."""
    kept = kit_in(earlier)
    others = [mover.profile for mover in metrics.cast][1:]
    needed = _unlike(kept, metrics)
    profile = metrics.profile
    with contextlib.suppress(GymgenError):
        while needed and (more := _unlike(kept, metrics_of(_with_typed(profile, needed), others))).keys() - needed:
            needed |= more
        return {id: needed[id] for id in KitSettings.model_fields if id in needed}
    return {id: was for id in Sizes.names() if (was := kept.sizes[id])}
