"""Walls and the module, and what has to fit between the walls of one."""

import math

from gymgen.character.metrics.cast import Cast
from gymgen.character.metrics.rules.fitting import contradiction, fit, shown
from gymgen.character.metrics.snapping import BLOAT, Snapper
from gymgen.core.grid import Grid, is_base_2

# In body heights.
WALL_THICKNESS = 0.125
SMALLEST_MODULE = 2
THICKEST_WALL = 1.15  # Times its ideal, for the sake of a coarser step.
ROUND_MODULES_M = (1, 0.5, 0.1)
MOST_ROUNDING = 1.4  # How much larger a module may be for the sake of a round number.
WIDTHS = ("corridor_wide", "corridor_width", "corridor_tight", "stair_width", "door_width")


def _round_module(grid: Grid, least: int) -> int:
    """Quarters are on the grid, and designers expect 4 m or 512 units rather than 3.6 m or 448."""
    unit = 4 * grid.cell
    count = grid.whole(least, cells=4) // unit
    if is_base_2(grid.size_m):
        power = 1 << (count - 1).bit_length()
        three_quarters = power * 3 // 4
        return unit * (three_quarters if power >= 4 and three_quarters >= count else power)
    for round_m in ROUND_MODULES_M:
        step = math.lcm(unit, grid.nearest(round_m, 1))
        module = math.ceil(least / step) * step
        if grid.holds(round_m, 1) and module <= MOST_ROUNDING * least:
            return module
    return unit * count


def _module(snap: Snapper, *, ideal: int, essential: int) -> int:
    """Where four cells is too large a step, the wide corridor gives way; and failing that, the quarters."""
    grid = snap.grid
    larger = grid.whole(ideal, cells=4)
    if larger <= MOST_ROUNDING * ideal:
        return _round_module(grid, ideal)
    smaller = larger - 4 * grid.cell
    return smaller if smaller >= max(essential, ideal / BLOAT) else grid.whole(ideal, cells=2)


def record(snap: Snapper, cast: Cast) -> None:
    grid = snap.grid
    height_m = cast.most(lambda each: each.height)
    wall_m = WALL_THICKNESS * height_m
    rule = f"{WALL_THICKNESS:g} x height, rounded up"
    options = [grid.at_least(wall_m, step) for step in snap.steps(snap.detail)]
    wall = next((each for each in options if grid.metres(each) <= THICKEST_WALL * wall_m), options[-1])
    wall = snap.record("wall_thickness", wall, wall_m, rule, wants_grid=False)

    narrowest = max(snap["corridor_width"], snap["corridor_tight"], snap["stair_width"], 2 * snap["door_width"])
    essential = max(narrowest, snap.fixed("corridor_wide") or 0) + 2 * wall
    module_m = max(grid.metres(max(essential, snap["corridor_wide"] + 2 * wall)), SMALLEST_MODULE * height_m)
    ideal = grid.at_least(module_m, 1)
    rule = "a round size that holds the corridors"
    module = snap.record("module", _module(snap, ideal=ideal, essential=essential), module_m, rule)
    if 4 * wall >= module:
        what = f"walls {shown(snap, cast, wall)} thick are too much for a module of {shown(snap, cast, module)}"
        raise contradiction(cast, what, "make the module more than four times wall_thickness")
    for id in WIDTHS:
        fit(snap, cast, id, inside="module", room=module - 2 * wall, step=2 * snap.detail)
