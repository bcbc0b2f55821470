"""The kit at an earlier build's sizes, under a new profile."""

from collections.abc import Sequence

from gymgen.character.metrics.sheet import metrics_of
from gymgen.character.metrics.sizes import Sizes
from gymgen.character.profile.schema import Profile
from gymgen.core.errors import Option, refusal
from gymgen.files.manifest.model import ManifestRecord
from gymgen.world.build import Build, KeptKit, build_of
from gymgen.world.kit.piece import BadSize

MOST_SUBDIVISIONS = 16


def _kit_in(manifest: ManifestRecord) -> KeptKit:
    """The kit of a build, which may itself have been kept from one before."""
    if kept := manifest["kept_kit"]:
        cell, sizes = kept["subdivisions"], {size["id"]: size["value"] for size in kept["sizes"]}
        tiers = {piece["id"]: piece["tier"] for piece in kept["tiers"]}
    else:
        grid = manifest["grid"]
        cell = min(MOST_SUBDIVISIONS, max(1, round(grid["size"] / grid["fine"])))
        sizes = {metric["id"]: metric["value"] for metric in manifest["metrics"]}
        tiers = {piece["id"]: piece["tier"] for piece in manifest["pieces"] if piece["tier"]}
    if not sizes.keys() >= set(Sizes.names()):
        # A size that the earlier release did not have is the one that it would have had, so that it fits the rest.
        then = metrics_of(manifest["profile"], manifest["cast"][1:], holding=cell)
        sizes = {row.id: row.value for row in then} | sizes
    return KeptKit(cell, {name: sizes[name] for name in Sizes.names()}, tiers)


def build_keeping(earlier: ManifestRecord, profile: Profile, others: Sequence[Profile]) -> Build:
    show, grid_m = profile.notation.show, earlier["grid"]["size"]
    if abs(grid_m - profile.grid) > 1e-9:
        what = f"the kit there is on a {show(grid_m)} grid, not {show(profile.grid)}"
        fix = "do not keep the kit, or build on its grid"
        raise refusal(Option("keep_kit"), what, fix, Option("grid", f"{grid_m:.10g}m"))
    kept = _kit_in(earlier)
    metrics = metrics_of(profile, others, holding=kept.cell)
    try:
        return build_of(metrics, kept)
    except (LookupError, TypeError, ValueError, ArithmeticError, BadSize) as error:
        what = f"the sizes in the earlier manifest do not make a kit ({error})"
        fix = "restore manifest.json from version control, or do not keep the kit"
        raise refusal(Option("keep_kit"), what, fix) from None
