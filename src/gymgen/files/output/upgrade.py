"""The kit's sizes that changed because gymgen did, and not because the character did."""

import math
from typing import NamedTuple

from gymgen.character.metrics.metric import Metric
from gymgen.character.metrics.sheet import Metrics, metrics_of
from gymgen.character.metrics.sizes import Sizes
from gymgen.core.errors import GymgenError
from gymgen.files.manifest.model import ManifestRecord, MetricRecord
from gymgen.files.output.kept_kit import SAME_M, sizes_to_restore


class Upgrade(NamedTuple):
    reasons: list[str]  # One for each size that changed.
    holding: dict[str, float]  # What `[kit]` must say to have the earlier sizes again.


def _differ(one: float | None, other: float | None) -> bool:
    return abs((one or 0) - (other or 0)) > SAME_M


def _reason(was: MetricRecord, now: Metric, metrics: Metrics) -> str:
    def show(value: float | None) -> str:
        return metrics.units.show(value, now.kind) if value else "none"

    change = f"{now.id} goes from {show(was['value'])} to {show(now.value)}"
    if not now.value:
        return f"{change}, since {now.rule}."
    if _differ(was["raw"], now.raw) or now.kind != "length":
        return f"{change}, since its rule ({now.rule}) now gives {show(now.raw)}, and gave {show(was['raw'])}."
    step = math.gcd(round(metrics.grid.counts(now.value)), metrics.grid.cell)
    rounding = f"that is now rounded to another multiple of {metrics.show(step)}"
    return f"{change}, since its rule ({now.rule}) still gives {show(now.raw)}, but {rounding}."


def upgrade_of(earlier: ManifestRecord, metrics: Metrics) -> Upgrade | None:
    """Works out the earlier build's character again by today's rules. Any size that then differs is the upgrade's."""
    sizes = [each for each in earlier["metrics"] if each["id"] in Sizes.names() and each["value"]]
    changed = [each for each in sizes if _differ(each["value"], metrics[each["id"]].value)]
    if not changed:
        return None
    try:
        today = metrics_of(earlier["profile"], earlier["cast"][1:])
    except GymgenError:
        return None
    upgraded = [each for each in changed if _differ(each["value"], today[each["id"]].value)]
    if not upgraded:
        return None
    return Upgrade([_reason(each, today[each["id"]], today) for each in upgraded], sizes_to_restore(earlier, today))
