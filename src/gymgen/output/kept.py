"""`--keep-kit`: the kit at an earlier build's sizes, under a new profile."""

from collections.abc import Sequence

from gymgen.core.errors import refusal
from gymgen.layout.build import Build, Kept, build_of
from gymgen.metrics.sheet import metrics_of
from gymgen.metrics.sizes import Sizes
from gymgen.output.saved import Manifest
from gymgen.pieces.piece import BadSize
from gymgen.profile.schema import Profile


def build_keeping(earlier: Manifest, profile: Profile, others: Sequence[Profile]) -> Build:
    show = profile.notation.show
    if abs(earlier.grid.size - profile.grid) > 1e-9:
        what = f"the kit there is on a {show(earlier.grid.size)} grid, not {show(profile.grid)}"
        raise refusal("--keep-kit", what, f"add --grid {earlier.grid.size:.10g}m, or leave out --keep-kit")
    kept = earlier.kept_kit
    cell = kept.subdivisions if kept else min(16, max(1, round(earlier.grid.size / earlier.grid.fine)))
    metrics = metrics_of(profile, others, holding=cell)
    values = {size.id: size.value for size in (kept.sizes if kept else earlier.metrics)}
    if not values.keys() >= set(Sizes.names()):
        # A size that the earlier release did not have is the one that it would have had, so that it fits the rest.
        values = {row.id: row.value for row in metrics_of(earlier.profile, earlier.cast[1:], holding=cell)} | values
    tiers = {piece.id: piece.tier for piece in (kept.tiers if kept else earlier.pieces) if piece.tier}
    try:
        return build_of(metrics, Kept(cell, {name: values[name] for name in Sizes.names()}, tiers))
    except (LookupError, TypeError, ValueError, ArithmeticError, BadSize) as error:
        fix = "restore manifest.json from version control, or leave out --keep-kit"
        raise refusal("--keep-kit", f"the sizes in the earlier manifest do not make a kit ({error})", fix) from None
