"""Metrics as JSON records, and the layout of gymgen's JSON. Apart from the manifest, so that it needs no geometry."""

import json
from collections.abc import Mapping
from typing import Any

from gymgen.core.units import SI
from gymgen.metrics.gates import gates
from gymgen.metrics.metric import Metric
from gymgen.metrics.sheet import Metrics
from gymgen.profile.schema import Profile

Record = dict[str, Any]


def rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 9) + 0.0


def profile_record(profile: Profile) -> Record:
    return profile.model_dump(mode="json")


def _metric(metric: Metric) -> Record:
    return {
        "id": metric.id,
        "value": rounded(metric.value),
        "raw": rounded(metric.raw),
        "unit": SI[metric.kind],
        "rule": metric.rule,
        "group": metric.group,
        "on_fine_grid": metric.on_fine_grid,
        "measured": metric.measured,
    }


def metrics_record(metrics: Metrics) -> Record:
    grid = metrics.grid
    record: Record = {
        "profile": profile_record(metrics.profile),
        "grid": {"size": float(grid.size_m), "fine": grid.fine_m},
        "metrics": [_metric(metric) for metric in metrics],
    }
    if not metrics.cast.is_solo:
        record["cast"] = [profile_record(mover.profile) for mover in metrics.cast]
        record["gates"] = [
            {
                "kind": gate.kind,
                "name": gate.name,
                "min": rounded(gate.low_m),
                "max": rounded(gate.high_m),
                "size": grid.metres(gate.size),
            }
            for gate in gates(metrics.cast, grid)
        ]
    return record


def json_text(document: Mapping[str, Any]) -> str:
    """One line for each item of a collection, so that a change in version control shows what changed."""

    def laid_out(value: object) -> str:
        if isinstance(value, list) and value:
            return "[\n" + ",\n".join(f"    {json.dumps(item, allow_nan=False)}" for item in value) + "\n  ]"
        return json.dumps(value, allow_nan=False)

    return "{\n" + ",\n".join(f"  {json.dumps(key)}: {laid_out(value)}" for key, value in document.items()) + "\n}\n"
