"""Metrics and casts as text for the terminal."""

import itertools

import click

from gymgen.cli.printing import heading, table
from gymgen.metrics.gates import gates
from gymgen.metrics.metric import Metric
from gymgen.metrics.sheet import Metrics
from gymgen.motion.tiers import TIERS, Obstacle, ObstacleKind

_SHARED: dict[str, ObstacleKind] = {
    **{f"{kind}_{tier}": kind for kind in ("gap", "ledge", "step") for tier in TIERS if tier != "uncertain"},
    "door_width": "door",
    "corridor_width": "corridor",
    "crouch_ceiling": "ceiling",
    "door_height": "ceiling",
}


def shown(metrics: Metrics, metric: Metric) -> str:
    return "-" if metric.value is None else metrics.units.show(metric.value, metric.kind)


def print_title(metrics: Metrics) -> None:
    names = ", ".join(mover.profile.name for mover in metrics.cast)
    uu = f"1 {metrics.units.length}" if metrics.units.lengths["uu"] != metrics.units.lengths["cm"] else "1 cm"
    click.secho(
        f"{names} on a {metrics.show(metrics.grid.cell)} grid (fine grid {metrics.show(1)}; 1 uu is {uu})", bold=True
    )


def print_sheet(metrics: Metrics) -> None:
    print_title(metrics)
    for group, members in itertools.groupby(metrics, key=lambda metric: metric.group):
        rows = [
            (
                metric.id,
                shown(metrics, metric),
                f"from {metrics.units.number(metric.raw, metric.kind)}"
                if metric.raw and metric.raw != metric.value
                else "",
                metric.rule + (" [fine grid]" if metric.on_fine_grid else ""),
            )
            for metric in members
        ]
        heading(group)
        table(rows, right=(1,))
    print_cast(metrics)


def print_tiers(metrics: Metrics) -> None:
    tiers = [tier for tier in TIERS if tier != "uncertain"]
    rows = [
        (kind, *(shown(metrics, metrics[f"{kind}_{tier}"]) for tier in tiers))
        for kind in ("gap", "ledge", "step", "slope")
    ]
    table([("", *tiers), *rows], right=(1, 2, 3))
    size = {metric.id: shown(metrics, metric) for metric in metrics}
    click.echo(
        f"  door {size['door_width']} x {size['door_height']}, corridor {size['corridor_width']}, "
        f"ceiling {size['ceiling_height']}, storey {size['storey']}, module {size['module']}"
    )


def print_cast(metrics: Metrics) -> None:
    if metrics.cast.is_solo:
        return
    rows = [["", "", *(mover.profile.name for mover in metrics.cast)]]
    for id, kind in _SHARED.items():
        if size_m := metrics[id].value:
            verdicts = metrics.cast.judge(Obstacle(kind, size_m))
            rows.append([id, metrics.units.show(size_m), *(" + ".join((each.tier, *each.needs)) for each in verdicts)])
    heading("Who can pass")
    table(rows, right=(1,))
    heading("Sizes that let only one through")
    number, show = metrics.units.number, metrics.units.show
    found = [
        (gate.name, gate.kind, f"{number(gate.low_m)} to {show(gate.high_m)}", f"build {metrics.show(gate.size)}")
        for gate in gates(metrics.cast, metrics.grid)
    ]
    table(found or [("none: these characters are too alike",)])
