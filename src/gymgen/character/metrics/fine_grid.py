"""Choosing the fine grid: the coarsest that holds every size, typed ones included."""

import itertools
import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction

from gymgen.character.metrics.cast import Cast
from gymgen.character.metrics.design import body_sizes, follows_movement, movement_sizes
from gymgen.character.metrics.metric import Metric
from gymgen.character.metrics.snapping import GROUP, Snapper, TooCoarse
from gymgen.core.grid import MOST_CELL, USUAL_MOST_CELL, Grid, subdivisions

Recorder = Callable[[Cast, Snapper], None]

FINE_ENOUGH = 1 / 24  # Of the body's height: about a third of a riser.
RULER_STEP_M = 0.5
MOST_TRIED = 12  # Grids that hold the typed sizes, in search of one that also holds good risers.
SHAPES_STAIRS = ("storey", "ceiling_height", "floor_thickness", "riser", "tread")
# The parts of a typed size that are built too.
PARTS = {"module": 4, "storey": 2, "ceiling_height": 2, "floor_thickness": 2}


def _coarsest_m(cast: Cast) -> float:
    return FINE_ENOUGH * min(mover.profile.height for mover in cast)


def _usual_grids(cast: Cast, size_m: Fraction) -> list[Grid]:
    """The coarsest that is fine enough comes first, and of those, one that holds the metric rulers."""
    grids = [Grid(size_m, cell) for cell in subdivisions(size_m)]
    enough = [grid for grid in grids if grid.fine_m <= _coarsest_m(cast)] or grids[-1:]
    return sorted(enough, key=lambda grid: not grid.holds(RULER_STEP_M, 1))


def _cell_for(size_m: Fraction, id: str, length_m: float) -> int:
    """The fewest counts to a cell in which a length is whole."""
    cells = length_m / PARTS.get(id, 1) / size_m
    cell = Fraction(cells).limit_denominator(MOST_CELL).denominator
    if not Grid(size_m, cell).holds(length_m / PARTS.get(id, 1), 1):
        raise TooCoarse(id, is_typed=True)
    return cell


def _unit(size_m: Fraction, typed: Mapping[str, float], *, multiple_of: int) -> int:
    """What the counts to a cell must be a multiple of, to hold these sizes."""
    unit = multiple_of
    for id, length_m in typed.items():
        if not id.startswith("slope"):
            unit = math.lcm(unit, _cell_for(size_m, id, length_m))
            if unit > MOST_CELL:
                raise TooCoarse(id, is_typed=True)
    return unit


def _detail(cell: int, *, usual: int) -> int:
    """The largest even part of a cell that is no coarser than the usual fine grid, in counts."""
    return max(step for step in range(1, max(1, cell // usual) + 1) if cell % (2 * step) == 0)


def _for_the_body(cast: Cast, size_m: Fraction) -> list[Snapper]:
    typed = {id: size for id, size in cast.lead.profile.kit.sizes.items() if not follows_movement(id)}
    usual = _usual_grids(cast, size_m)
    unit = _unit(size_m, typed, multiple_of=2)
    snappers = [Snapper(grid, typed) for grid in usual if grid.cell % unit == 0]
    if not typed:
        return snappers
    fewest = min(grid.cell for grid in usual)
    cells = [cell for cell in range(unit, MOST_CELL + 1, unit) if cell >= fewest][:MOST_TRIED] or [unit]
    snappers += (Snapper(Grid(size_m, cell), typed, detail=_detail(cell, usual=usual[0].cell)) for cell in cells)
    # Unless the stairs are typed, a grid that also holds the usual one leaves them as they were.
    both = math.lcm(unit, usual[0].cell)
    if both <= MOST_CELL and typed.keys().isdisjoint(SHAPES_STAIRS):
        snappers.insert(0, Snapper(Grid(size_m, both), typed, detail=both // usual[0].cell))
    return snappers


def _for_movement(cast: Cast, body: Snapper) -> list[Snapper]:
    """On the body's fine grid, or on one that divides it."""
    size_m = body.grid.size_m
    typed = cast.lead.profile.kit.sizes
    unit = _unit(size_m, {id: size for id, size in typed.items() if follows_movement(id)}, multiple_of=body.grid.cell)
    doublings = (unit * 2**power for power in itertools.count())
    cells = [unit, *itertools.takewhile(lambda cell: cell <= USUAL_MOST_CELL, doublings)]
    detail = body.detail * unit // body.grid.cell
    details = dict.fromkeys([*((cell, detail) for cell in cells), (cells[-1], 1)])
    return [Snapper(Grid(size_m, cell), typed, detail=step, rows=dict(body.rows)) for cell, step in details]


def _first_that_holds(cast: Cast, snappers: list[Snapper], rules: Recorder, *, last_resort: Snapper) -> Snapper:
    for snap in (*snappers, replace(last_resort, is_last_resort=True, rows=dict(last_resort.rows))):
        try:
            rules(cast, snap)
        except TooCoarse:
            if snap.is_last_resort:
                raise
        else:
            break
    return snap


def snapped(cast: Cast, size_m: Fraction) -> tuple[Snapper, list[Metric]]:
    """Raises `TooCoarse` where no fine grid under `size_m` holds every size."""
    snappers = _for_the_body(cast, size_m)
    usual = [each for each in snappers if each.grid.cell <= USUAL_MOST_CELL] or snappers[:1]
    body = _first_that_holds(cast, snappers, body_sizes, last_resort=max(usual, key=lambda each: each.grid.cell))
    snappers = _for_movement(cast, body)
    snap = _first_that_holds(cast, snappers, movement_sizes, last_resort=snappers[-1])
    rows = sorted(snap.rows.values(), key=lambda row: (row.group != GROUP, not follows_movement(row.id)))
    if not cast.is_solo:
        rows = [replace(row, rule=f"{row.rule} (whole cast)") if row.group == GROUP else row for row in rows]
    return snap, rows


def untyped(cast: Cast, snap: Snapper) -> Mapping[str, float | None]:
    """The sizes that the rules alone would give, on the grid that was chosen."""

    def both(cast: Cast, snap: Snapper) -> None:
        body_sizes(cast, snap)
        movement_sizes(cast, snap)

    plain = _first_that_holds(cast, [Snapper(snap.grid, detail=snap.detail)], both, last_resort=Snapper(snap.grid))
    return {id: row.value for id, row in plain.rows.items()}
