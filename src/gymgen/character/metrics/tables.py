"""Metrics as rows of text in the user's unit, for the terminal and the printed sheet alike."""

from gymgen.character.metrics.gates import gates
from gymgen.character.metrics.metric import Metric
from gymgen.character.metrics.sheet import Metrics
from gymgen.character.motion.tiers import TIERS, Obstacle, ObstacleKind

_SHARED: dict[str, ObstacleKind] = {
    **{f"{kind}_{tier}": kind for kind in ("gap", "ledge", "step") for tier in TIERS if tier != "uncertain"},
    "door_width": "door",
    "corridor_width": "corridor",
    "crouch_ceiling": "ceiling",
    "door_height": "ceiling",
}


def metric_row(metrics: Metrics, metric: Metric) -> tuple[str, str, str, str]:
    """Its id, value, raw value where snapping changed it, and rule."""
    value, raw = ("-" if each is None else metrics.units.show(each, metric.kind) for each in (metric.value, metric.raw))
    return (
        metric.id,
        value,
        "" if raw == value else f"from {raw}",
        metric.rule + (" [fine grid]" if metric.on_fine_grid else ""),
    )


def passage_rows(metrics: Metrics) -> list[list[str]]:
    """Who can pass each of the kit's obstacles, under a row of names."""
    rows = [["", "", *(mover.profile.name for mover in metrics.cast)]]
    for id, kind in _SHARED.items():
        if size_m := metrics[id].value:
            verdicts = metrics.cast.judge(Obstacle(kind, size_m))
            rows.append([id, metrics.units.show(size_m), *(" + ".join((each.tier, *each.needs)) for each in verdicts)])
    return rows


def gate_rows(metrics: Metrics) -> list[tuple[str, ...]]:
    number, show = metrics.units.number, metrics.units.show
    rows: list[tuple[str, ...]] = [
        (gate.name, gate.kind, f"{number(gate.low_m)} to {show(gate.high_m)}", f"build {metrics.show(gate.size)}")
        for gate in gates(metrics.cast, metrics.grid)
    ]
    return rows or [("none: these characters are too alike",)]
