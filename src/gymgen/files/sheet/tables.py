"""The sheet's tables, as cells of text in the user's unit. Each cell names the CSS class that it is shown in."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gymgen.character.metrics.figures import bounds
from gymgen.character.metrics.sheet import Metrics
from gymgen.character.metrics.snapping import GROUP as SHARED_GROUP
from gymgen.character.metrics.tables import ability_rows, gate_rows, metric_row, passage_rows, tier_cell
from gymgen.character.motion.tiers import TIERS, ObstacleKind, measure_of
from gymgen.files.sheet.jumps import band_for_all
from gymgen.world.level import Level
from gymgen.world.link_words import LINK_HEADINGS, link_row, time_rows

_JUMPED: tuple[ObstacleKind, ...] = ("gap", "ledge")
_WALKED: tuple[ObstacleKind, ...] = ("step", "slope")
_BOUNDS_GROUP = "Bounds"


class TableCell(NamedTuple):
    text: str
    style: str  # A class of sheet.css, the name of a tier for that tier's colour, or nothing.


class SheetTable(NamedTuple):
    head: list[TableCell]
    rows: list[list[TableCell]]


class MetricGroup(NamedTuple):
    title: str
    table: SheetTable
    is_for_all: bool  # It covers the whole cast, and not the main character alone.


def _cell(text: str, column_style: str) -> TableCell:
    """Returns a cell in its column's style. Where that has none, text that starts with a tier takes its colour."""
    first_word = text.partition(" ")[0]
    if not column_style and first_word in TIERS:
        return TableCell(text, first_word)
    return TableCell(text, column_style)


def _table(head: Sequence[str], rows: Iterable[Sequence[str]], column_styles: Sequence[str] = ()) -> SheetTable:
    """`column_styles` are for the first columns, and the rest have no style."""

    def cells(row: Sequence[str]) -> list[TableCell]:
        styles = itertools.chain(column_styles, itertools.repeat(""))
        return list(map(_cell, row, styles))

    return SheetTable(cells(head), [cells(row) for row in rows])


def _uncertain_range(metrics: Metrics, kind: ObstacleKind) -> str:
    """Returns the sizes of an obstacle that are neither sure nor impossible, such as "between 1.13 and 1.9 m"."""
    cast = metrics.cast
    band = band_for_all(cast, lambda mover: mover.band(kind)) if kind in _JUMPED else cast.band(kind)
    if math.isinf(band.never):
        return f"over {metrics.units.about(band.sure)}"
    sure = metrics.units.about(band.sure, measure_of(kind))
    never = metrics.units.about(band.never, measure_of(kind))
    sure_without_unit = sure.rpartition(" ")[0]
    return f"between {sure_without_unit} and {never}"


def tier_sizes(metrics: Metrics) -> dict[ObstacleKind, list[TableCell]]:
    """Returns, for each kind of obstacle that the cast can pass, its size in each tier."""

    def row(kind: ObstacleKind) -> Iterator[TableCell]:
        for tier in TIERS:
            text = _uncertain_range(metrics, kind) if tier == "uncertain" else tier_cell(metrics, kind, tier)
            yield TableCell(text, style=tier)

    kinds = (*_JUMPED, *_WALKED) if metrics.cast.jumpers else _WALKED
    return {kind: list(row(kind)) for kind in kinds}


def _bounds_table(metrics: Metrics) -> SheetTable:
    """Returns the bounds with a column for each character, rounded as the tiers and the jump's chart round them."""
    rows = []
    for of_each_member in zip(*map(bounds, metrics.cast), strict=True):
        values = ["-" if each.value is None else metrics.units.about(each.value, each.kind) for each in of_each_member]
        distinct_rules = dict.fromkeys(each.rule for each in of_each_member)
        rows.append((of_each_member[0].id, *values, " / ".join(distinct_rules)))
    names = ["Value"] if metrics.cast.is_solo else [mover.profile.name for mover in metrics.cast]
    return _table(("Metric", *names, "Rule"), rows, ("", *("number" for _ in names), "rule"))


def metric_groups(metrics: Metrics) -> Iterator[MetricGroup]:
    """Yields a table for each group of metrics. Between them they hold every metric."""
    for group, members in itertools.groupby(metrics, key=lambda metric: metric.group):
        if group == _BOUNDS_GROUP:
            table = _bounds_table(metrics)
        else:
            rows = (metric_row(metrics, metric, rounds_raw=True) for metric in members)
            table = _table(("Metric", "Value", "Before snapping", "Rule"), rows, ("", "number", "number", "rule"))
        yield MetricGroup(group, table, is_for_all=group in (_BOUNDS_GROUP, SHARED_GROUP))


def ability_table(metrics: Metrics) -> SheetTable | None:
    """Returns the sizes for each of the main character's abilities, or None if it has none."""
    rows = ability_rows(metrics)
    return _table(rows[0], rows[1:]) if rows else None


def passage_table(metrics: Metrics) -> SheetTable:
    """Returns the tier of each of the kit's obstacles for each member of the cast."""
    head, *rows = passage_rows(metrics)
    return _table(head, rows, ("", "number"))


def gate_table(metrics: Metrics) -> SheetTable:
    """Returns the sizes that let one member of the cast through, and stop the others."""
    return _table(("Who", "Obstacle", "Range", "On the grid"), gate_rows(metrics))


def time_table(level: Level) -> SheetTable | None:
    """Returns the seconds from each of a plan's starts to each goal, if it has named starts and was audited."""
    rows = time_rows(level)
    return _table(rows[0], rows[1:]) if rows else None


def link_table(level: Level) -> SheetTable:
    """Returns how each link of a plan was built, and its tier."""
    return _table(LINK_HEADINGS, (link_row(level, link) for link in level.links))
