"""Ramps. The slope ends on the fine grid, and a level top takes the footprint on to the next grid line."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from gymgen.character.metrics.sizes import Sizes
from gymgen.character.motion.tiers import Obstacle
from gymgen.world.geometry.solids import Point, Polyhedron, Prism
from gymgen.world.kit import sockets
from gymgen.world.kit.flight import lip
from gymgen.world.kit.piece import Piece, Recipe, Socket, require


class _Slope(NamedTuple):
    """A ramp, seen from its side."""

    rise: int
    run: int
    length: int  # With its level top.

    @property
    def obstacle(self) -> Obstacle:
        return Obstacle("slope", round(math.degrees(math.atan2(self.rise, self.run)), 6))

    def side_at(self, x: int) -> list[Point]:
        return [(x, 0, 0), (x, 0, self.length), (x, self.rise, self.length), (x, self.rise, self.run)]


def _slope(sizes: Sizes, *, rise: int, angle: float, is_barrier: bool = False, top: int = 0) -> _Slope:
    require(1 <= angle <= 89, "an angle from 1 to 89 degrees")
    grid = sizes.grid
    run_m = grid.metres(rise) / math.tan(math.radians(angle))
    run = max(1, grid.at_most(run_m, 1) if is_barrier else grid.at_least(run_m, 1))
    return _Slope(rise, run, grid.whole(run + max(top, lip(sizes))))


def ramp(sizes: Sizes, *, rise: int, width: int, angle: float, is_barrier: bool = False, top: int = 0) -> Piece:
    """No steeper than `angle`; or for a barrier, no gentler. `top` is the least length of the level part."""
    slope = _slope(sizes, rise=rise, angle=angle, is_barrier=is_barrier, top=top)
    _, run, length = slope
    side = list(dict.fromkeys([(0, 0), (length, 0), (length, rise), (run, rise)]))
    return Piece(
        [Prism.from_side(side, x=(0, width))],
        sockets.through(sizes.grid, width=width, length=length, rise=rise),
        obstacles=[slope.obstacle],
        material="impossible" if is_barrier else "wall",
    )


def bank(sizes: Sizes, *, rise: int, width: int, angle: float) -> Piece:
    """A ramp that also joins others at its sides."""
    plain = ramp(sizes, rise=rise, width=width, angle=angle)
    return replace(plain, sockets=(*plain.sockets, *sockets.ends(width)))


def _mirrored(polygon: Sequence[Point]) -> list[Point]:
    """Returns a polygon on the other side of the corner's diagonal."""
    return [(z, y, x) for x, y, z in polygon]


def outer_corner(sizes: Sizes, *, rise: int, angle: float) -> Piece:
    """It is high only at its far corner, so it takes a ramp round the outside of a raised floor."""
    slope = _slope(sizes, rise=rise, angle=angle)
    _, run, length = slope
    base = [(0, 0, 0), (length, 0, 0), (length, 0, length), (0, 0, length)]
    top = [(run, rise, run), (length, rise, run), (length, rise, length), (run, rise, length)]
    incline = [(0, 0, 0), (length, 0, 0), (length, rise, run), (run, rise, run)]
    side = slope.side_at(length)
    solid = Polyhedron([base, top, incline, side, _mirrored(incline), _mirrored(side)])
    return Piece([solid], sockets.corner_ends(length), obstacles=[slope.obstacle])


def inner_corner(sizes: Sizes, *, rise: int, angle: float) -> Piece:
    """It is low only at its pivot, so it takes a ramp round the inside of a sunken floor."""
    slope = _slope(sizes, rise=rise, angle=angle)
    _, run, length = slope
    base = [(0, 0, 0), (0, 0, length), (length, 0, length)]
    top = [(0, rise, run), (0, rise, length), (length, rise, length), (run, rise, run)]
    incline = [(0, 0, 0), (0, rise, run), (run, rise, run)]
    back = [(0, 0, length), (length, 0, length), (length, rise, length), (0, rise, length)]
    diagonal = [(0, 0, 0), (length, 0, length), (length, rise, length), (run, rise, run)]
    half: list[Sequence[Point]] = [base, top, incline, back, diagonal, slope.side_at(0)]
    ends = Socket("left", (0, 0, 0), "-x"), Socket("right", (0, 0, 0), "-z")
    return Piece([Polyhedron(half), Polyhedron(list(map(_mirrored, half)))], ends, obstacles=[slope.obstacle])


def recipes(sizes: Sizes) -> Iterator[Recipe]:
    half = {"rise": sizes.half_storey, "width": sizes.stair_width}
    yield Recipe("ramp", "Half a storey at a comfortable slope", ramp, half | {"angle": sizes.slope_comfortable})
    yield Recipe("ramp_gentle", "Half a storey at half that slope", ramp, half | {"angle": sizes.slope_comfortable / 2})
    yield Recipe(
        "ramp_steep", "Half a storey at the steepest sure slope", ramp, half | {"angle": sizes.slope_challenging}
    )
    turning = {"rise": sizes.half_storey, "angle": sizes.slope_comfortable}
    yield Recipe("ramp_wide", "A ramp along a module's whole edge", bank, turning | {"width": sizes.module})
    yield Recipe("ramp_corner_outer", "Takes `ramp_wide` round the corner of a raised floor", outer_corner, turning)
    yield Recipe("ramp_corner_inner", "Takes `ramp_wide` round the corner of a sunken floor", inner_corner, turning)
    if sizes.slope_impossible and sizes.ledge_impossible:
        # A steep ramp is no barrier unless it is also too high to jump onto.
        usual = half | {
            "rise": sizes.grid.whole(max(sizes.storey, sizes.ledge_impossible)),
            "angle": sizes.slope_impossible,
        }
        make = partial(ramp, is_barrier=True)
        yield Recipe("ramp_unwalkable", "Too steep to walk up and too high to jump", make, usual, is_barrier=True)
