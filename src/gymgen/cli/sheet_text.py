"""Metrics and casts as text for the terminal."""

import itertools

import click

from gymgen.character.metrics.sheet import Metrics
from gymgen.character.metrics.sizes import Sizes
from gymgen.character.metrics.tables import ability_rows, gate_rows, metric_row, passage_rows, tier_cell
from gymgen.character.motion.tiers import TIERS, ObstacleKind
from gymgen.cli.printing import heading, table
from gymgen.core.text import printable


def print_title(metrics: Metrics) -> None:
    names = ", ".join(mover.profile.name for mover in metrics.cast)
    uu = f"1 {metrics.units.length}" if metrics.units.lengths["uu"] != metrics.units.lengths["cm"] else "1 cm"
    click.secho(
        f"{names} on a {metrics.show(metrics.grid.cell)} grid (fine grid {metrics.show(1)}; 1 uu is {uu})", bold=True
    )


def print_sheet(metrics: Metrics) -> None:
    print_title(metrics)
    for group, members in itertools.groupby(metrics, key=lambda metric: metric.group):
        heading(group)
        table([metric_row(metrics, metric) for metric in members], right=(1,))
    print_cast(metrics)


def print_tiers(metrics: Metrics) -> None:
    tiers = [tier for tier in TIERS if tier != "uncertain"]
    kinds: tuple[ObstacleKind, ...] = ("gap", "ledge", "step", "slope")
    rows = [(kind, *(tier_cell(metrics, kind, tier) for tier in tiers)) for kind in kinds]
    table([("", *tiers), *rows], right=(1, 2, 3))
    if left_out := ", ".join(dict.fromkeys(name for mover in metrics.cast for name in mover.uncounted)):
        click.echo(f"  Those are impossible but for {printable(left_out)}.")


def print_kit(metrics: Metrics, sizes: Sizes, *, is_kept: bool) -> None:
    show = metrics.show
    click.echo(
        f"  {'kept kit: ' if is_kept else ''}door {show(sizes.door_width)} x {show(sizes.door_height)}, "
        f"corridor {show(sizes.corridor_width)}, ceiling {show(sizes.ceiling_height)}, storey {show(sizes.storey)}, "
        f"module {show(sizes.module)}"
    )


def print_abilities(metrics: Metrics) -> None:
    if rows := ability_rows(metrics):
        heading(f"By ability, for {metrics.profile.name}. A gate is impossible without it")
        table(rows, right=range(1, len(rows[0])))
    if metrics.cast.lead.chimney_band:
        rows_by_tier = {tier: metrics[f"chimney_{tier}"] for tier in TIERS if tier != "uncertain"}
        widths = [f"{metric_row(metrics, row)[1]} {tier}" for tier, row in rows_by_tier.items() if row.value]
        click.echo(f"  chimney: {', '.join(widths) or 'none is sure'}")


def print_cast(metrics: Metrics) -> None:
    if not metrics.cast.is_solo:
        heading("Who can pass")
        table(passage_rows(metrics), right=(1,))
        heading("Sizes that let only one through")
        table(gate_rows(metrics))
