"""The page itself. Every piece of text is escaped where it enters the markup."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from operator import methodcaller

from gymgen.character.metrics.figures import bounds
from gymgen.character.metrics.sheet import Metrics
from gymgen.character.metrics.snapping import GROUP as SHARED_GROUP
from gymgen.character.metrics.tables import ability_rows, gate_rows, metric_row, passage_rows, tier_cell
from gymgen.character.motion.tiers import MEANINGS, TIERS, ObstacleKind, measure_of
from gymgen.files.sheet.floor_plans import floor_plans
from gymgen.files.sheet.jumps import band_for_all, jump_drawing
from gymgen.files.sheet.markup import figure, page_html
from gymgen.files.sheet.sections import sections
from gymgen.files.sheet.views import drawing_from_above, piece_drawing
from gymgen.world.build import Build
from gymgen.world.geometry.materials import palette_of
from gymgen.world.link_words import LINK_HEADINGS, link_row

_KINDS: tuple[ObstacleKind, ...] = ("gap", "ledge", "step", "slope")


def _style(metrics: Metrics) -> str:
    colours = (
        f".{name} {{ fill: {each.hex}; background: {each.hex}; color: {each.ink}; }}\n"
        f".route-{name} {{ stroke: {each.hex}; }}\n"
        for name, each in palette_of(metrics.profile.colors).items()
        if each.has_grid
    )
    return "".join(colours)


def _tier_in(text: str) -> str:
    return next((tier for tier in TIERS if text.partition(" ")[0] == tier), "")


def _table(head: Sequence[str], rows: Iterable[Sequence[str]], styles: Sequence[str] = ()) -> str:
    def cells(tag: str, row: Sequence[str]) -> str:
        pairs = zip(row, itertools.chain(styles, itertools.repeat("")), strict=False)
        return "".join(f'<{tag} class="{style or _tier_in(text)}">{escape(text)}</{tag}>' for text, style in pairs)

    body = "".join(f"<tr>{cells('td', row)}</tr>\n" for row in rows)
    return f'<div class="wide"><table>\n<thead><tr>{cells("th", head)}</tr></thead>\n{body}</table></div>'


def _tiers(metrics: Metrics) -> Iterator[str]:
    yield '<table class="tiers"><tr><th></th>'
    yield from (f"<th>{tier.title()}<small>{MEANINGS[tier]}</small></th>" for tier in TIERS)
    for kind in _KINDS if metrics.cast.jumpers else _KINDS[2:]:
        measure = measure_of(kind)
        about = metrics.units.about
        band = band_for_all(metrics.cast, methodcaller("band", kind)) if kind in _KINDS[:2] else metrics.cast.band(kind)
        yield f"</tr><tr><th>{kind.title()}</th>"
        for tier in TIERS:
            if tier == "uncertain" and math.isinf(band.never):
                text = f"over {about(band.sure)}"
            elif tier == "uncertain":
                text = f"{about(band.sure, measure).rpartition(' ')[0]} to {about(band.never, measure)}"
            else:
                text = tier_cell(metrics, kind, tier)
            yield f'<td class="{tier}">{escape(text)}</td>'
    yield "</tr></table>"


def _bounds(metrics: Metrics) -> str:
    """A column for each character, to the same figures as the tiers and the chart."""
    about = metrics.units.about
    rows = []
    for own in zip(*map(bounds, metrics.cast), strict=True):
        rules = " / ".join(dict.fromkeys(each.rule for each in own))
        rows.append((own[0].id, *("-" if each.value is None else about(each.value, each.kind) for each in own), rules))
    names = ["Value"] if metrics.cast.is_solo else [mover.profile.name for mover in metrics.cast]
    return _table(("Metric", *names, "Rule"), rows, ("", *["number"] * len(names), "rule"))


def _metric_tables(metrics: Metrics) -> Iterator[str]:
    for group, members in itertools.groupby(metrics, key=lambda metric: metric.group):
        is_for_all = metrics.cast.is_solo or group in ("Bounds", SHARED_GROUP)
        yield f"<h2>{group}{'' if is_for_all else escape(f', for {metrics.profile.name}')}</h2>"
        if group == "Bounds":
            yield _bounds(metrics)
        else:
            rows = (metric_row(metrics, metric, rounds_raw=True) for metric in members)
            yield _table(("Metric", "Value", "Before snapping", "Rule"), rows, ("", "number", "number", "rule"))


def _body(build: Build) -> Iterator[str]:
    metrics = build.metrics
    profile = build.metrics.profile
    others = "".join(f", with {mover.profile.name}" for mover in metrics.cast.movers[1:])
    yield f"<h1>{escape(profile.name)}</h1>"
    grid = f"{metrics.show(metrics.grid.cell)} grid (fine grid {metrics.show(1)})"
    yield f"<p>{escape(f'Level metrics on a {grid}{others}.')}</p>"
    yield from (f"<p><b>Note:</b> {escape(text)}</p>" for text in build.warnings)
    yield "".join(_tiers(metrics))
    if by_ability := ability_rows(metrics):
        head, *abilities = by_ability
        whose = "" if metrics.cast.is_solo else escape(f", for {profile.name}")
        yield f"<h2>Sizes for each ability{whose}</h2>"
        yield "<p>A gate is impossible without that ability, and sure with it.</p>"
        yield _table(head, abilities)
    if metrics.cast.jumpers:
        caption = (
            "Colour is the tier of a landing whose near edge is there, using every ability. The arcs follow a point "
            "from the edge; a real body goes further, since it has width, coyote time and a step-up."
        )
        if not metrics.cast.is_solo:
            caption += " A sure landing is sure for everyone who jumps, and an impossible one stops them all."
        yield "<h2>The jump</h2>" + figure(jump_drawing(metrics), "Where a landing can be", caption)
    yield '<h2>The body and its spaces</h2><div class="row">'
    yield from (figure(drawing, title) for title, drawing in sections(metrics))
    yield "</div><h2>The gym</h2>" + figure(
        drawing_from_above(build.gym), "Plan", "Every station is approached from below."
    )
    for level in build.levels:
        yield f"<h2>The level {escape(level.id)}</h2>"
        yield "<p>From above, with x to the right and z down. Each line is a link, in the colour of its tier.</p>"
        yield '<div class="row">'
        yield from (figure(drawing, title) for title, drawing in floor_plans(level))
        yield "</div>"
        yield _table(LINK_HEADINGS, (link_row(level, link) for link in level.links))
    yield '<h2>The kit</h2><p>Width x height x length. Each is drawn to fit its cell.</p><div class="kit">'
    for piece in build.kit.values():
        sizes = [metrics.units.number(metrics.grid.metres(high - low)) for low, high in zip(*piece.bounds, strict=True)]
        yield figure(piece_drawing(piece), piece.id, f"{' x '.join(sizes)} {metrics.units.length}")
    yield "</div>"
    yield from _metric_tables(metrics)
    if not metrics.cast.is_solo:
        head, *passages = passage_rows(metrics)
        yield "<h2>Who can pass</h2>" + _table(head, passages, ("", "number"))
        yield "<h2>Sizes that let only one through</h2>" + _table(
            ("Who", "Obstacle", "Range", "On the grid"), gate_rows(metrics)
        )


def sheet_html(build: Build) -> bytes:
    return page_html(f"{build.metrics.profile.name}: level metrics", _body(build), style=_style(build.metrics))
