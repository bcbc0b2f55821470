"""The manifest's part that needs no geometry, which is also what `gymgen metrics` prints."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gymgen.character.metrics.gates import Gate, gates
from gymgen.character.metrics.metric import Metric
from gymgen.character.metrics.sheet import Metrics
from gymgen.core.grid import Grid
from gymgen.core.units import SI

if TYPE_CHECKING:
    from gymgen.files.manifest.model import GateRecord, MetricRecord, MetricsRecord


def rounded(value: float) -> float:
    return round(value, 9) + 0.0


def _metric(metric: Metric) -> MetricRecord:
    return {
        "id": metric.id,
        "value": None if metric.value is None else rounded(metric.value),
        "raw": None if metric.raw is None else rounded(metric.raw),
        "unit": SI[metric.kind],
        "rule": metric.rule,
        "group": metric.group,
        "on_fine_grid": metric.on_fine_grid,
        "measured": metric.measured,
    }


def _gate(gate: Gate, grid: Grid) -> GateRecord:
    return {
        "kind": gate.kind,
        "name": gate.name,
        "min": rounded(gate.low_m),
        "max": rounded(gate.high_m),
        "size": grid.metres(gate.size),
    }


def metrics_record(metrics: Metrics) -> MetricsRecord:
    grid = metrics.grid
    cast = metrics.cast
    record: MetricsRecord = {
        "profile": metrics.profile,
        "grid": {"size": float(grid.size_m), "fine": grid.fine_m},
        "metrics": [_metric(metric) for metric in metrics],
    }
    if not cast.is_solo:
        record["cast"] = [mover.profile for mover in cast]
        record["gates"] = [_gate(gate, grid) for gate in gates(cast, grid)]
    return record
