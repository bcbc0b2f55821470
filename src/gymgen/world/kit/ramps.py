"""Ramps. The slope ends on the fine grid, and a level top takes the footprint on to the next grid line."""

import math
from collections.abc import Iterator
from functools import partial

from gymgen.character.metrics.sizes import Sizes
from gymgen.character.motion.tiers import Obstacle
from gymgen.world.geometry.solids import Prism
from gymgen.world.kit import sockets
from gymgen.world.kit.flight import lip
from gymgen.world.kit.piece import Piece, Recipe, require


def ramp(sizes: Sizes, *, rise: int, width: int, angle: float, is_barrier: bool = False, top: int = 0) -> Piece:
    """No steeper than `angle`; or for a barrier, no gentler. `top` is the least length of the level part."""
    require(1 <= angle <= 89, "an angle from 1 to 89 degrees")
    grid = sizes.grid
    run_m = grid.metres(rise) / math.tan(math.radians(angle))
    run = max(1, grid.at_most(run_m, 1) if is_barrier else grid.at_least(run_m, 1))
    length = grid.whole(run + max(top, lip(sizes)))
    side = list(dict.fromkeys([(0, 0), (length, 0), (length, rise), (run, rise)]))
    return Piece(
        [Prism.from_side(side, x=(0, width))],
        sockets.through(grid, width=width, length=length, rise=rise),
        obstacles=[Obstacle("slope", round(math.degrees(math.atan2(rise, run)), 6))],
        material="impossible" if is_barrier else "wall",
    )


def recipes(sizes: Sizes) -> Iterator[Recipe]:
    half = {"rise": sizes.half_storey, "width": sizes.stair_width}
    yield Recipe("ramp", "Half a storey at a comfortable slope", ramp, half | {"angle": sizes.slope_comfortable})
    yield Recipe("ramp_gentle", "Half a storey at half that slope", ramp, half | {"angle": sizes.slope_comfortable / 2})
    yield Recipe(
        "ramp_steep", "Half a storey at the steepest sure slope", ramp, half | {"angle": sizes.slope_challenging}
    )
    if sizes.slope_impossible and sizes.ledge_impossible:
        # A steep ramp is no barrier unless it is also too high to jump onto.
        usual = half | {
            "rise": sizes.grid.whole(max(sizes.storey, sizes.ledge_impossible)),
            "angle": sizes.slope_impossible,
        }
        make = partial(ramp, is_barrier=True)
        yield Recipe("ramp_unwalkable", "Too steep to walk up and too high to jump", make, usual, is_barrier=True)
