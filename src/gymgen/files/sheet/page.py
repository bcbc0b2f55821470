"""Makes a build's `sheet.html`, by giving its tables and drawings to the template of that name."""

from typing import NamedTuple

from gymgen.character.metrics.sheet import Metrics
from gymgen.character.motion.tiers import MEANINGS
from gymgen.core.pages import rendered
from gymgen.files.sheet import tables
from gymgen.files.sheet.floor_plans import floor_plans
from gymgen.files.sheet.jumps import jump_drawing
from gymgen.files.sheet.sections import sections
from gymgen.files.sheet.svg import Drawing
from gymgen.files.sheet.views import drawing_from_above, piece_drawing
from gymgen.world.build import Build
from gymgen.world.geometry.materials import palette_of
from gymgen.world.kit.piece import Piece
from gymgen.world.level import Level


class _ShownLevel(NamedTuple):
    id: str
    floor_plans: list[tuple[str, Drawing]]  # A title and a drawing for each storey.
    links: tables.SheetTable
    times: tables.SheetTable | None

    @classmethod
    def of(cls, level: Level) -> "_ShownLevel":
        return cls(level.id, list(floor_plans(level)), tables.link_table(level), tables.time_table(level))


class _ShownPiece(NamedTuple):
    id: str
    drawing: Drawing
    size: str  # Its width, height and length, such as "2 x 3 x 0.25 m".


def _shown_piece(metrics: Metrics, piece: Piece) -> _ShownPiece:
    sizes_m = [metrics.grid.metres(high - low) for low, high in zip(*piece.bounds, strict=True)]
    numbers = " x ".join(map(metrics.units.number, sizes_m))
    return _ShownPiece(piece.id, piece_drawing(piece), f"{numbers} {metrics.units.length}")


def sheet_html(build: Build) -> bytes:
    metrics = build.metrics
    cast = metrics.cast
    page = rendered(
        "files/sheet/sheet.html",
        name=metrics.profile.name,
        others=[mover.profile.name for mover in cast.movers[1:]],
        palette=palette_of(metrics.profile.colors),
        grid=metrics.show(metrics.grid.cell),
        fine_grid=metrics.show(1),
        warnings=build.warnings,
        tier_meanings=MEANINGS,
        tier_sizes=tables.tier_sizes(metrics),
        abilities=tables.ability_table(metrics),
        jump=jump_drawing(metrics) if cast.jumpers else None,
        sections=sections(metrics),
        gym=drawing_from_above(build.gym),
        levels=[_ShownLevel.of(level) for level in build.levels],
        kit=[_shown_piece(metrics, piece) for piece in build.kit.values()],
        metric_groups=tables.metric_groups(metrics),
        passages=None if cast.is_solo else tables.passage_table(metrics),
        gates=None if cast.is_solo else tables.gate_table(metrics),
    )
    return page.encode(errors="replace")  # A name from the command line may hold bytes that are no letter.
