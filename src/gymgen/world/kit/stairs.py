"""Straight, L and U stairs. They collide as ramps: controllers judder on real steps, and Godot's cannot climb them."""

from collections.abc import Iterator

from gymgen.character.metrics.sizes import Sizes
from gymgen.character.motion.tiers import Obstacle
from gymgen.world.geometry.blocks import Blocks
from gymgen.world.geometry.solids import Box, Cell, Point2, Prism
from gymgen.world.kit import sockets
from gymgen.world.kit.flight import PITCH, Flight, under
from gymgen.world.kit.piece import Piece, Recipe, Socket, require


def _limits(sizes: Sizes, flight: Flight, width: int) -> list[Obstacle]:
    return [flight.obstacle(sizes), Obstacle("corridor", sizes.grid.metres(width))]


def steps(flight: Flight, *, width: int, length: int) -> Prism:
    cells: list[Cell] = [[(near, 0), (far, 0), (far, top), (near, top)] for (near, far), top in flight.treads(length)]
    return Prism.from_side(*cells, x=(0, width))


def straight(sizes: Sizes, *, rise: int, width: int, length: int | None = None, **pitch: float) -> Piece:
    require(not (length and "tread" in pitch), "a length or a tread, but not both")
    flight = Flight.chosen(sizes, rise=rise, **pitch)
    flight = flight.in_length(length) if length else flight
    length = length or sizes.grid.whole(flight.run)
    return Piece(
        [steps(flight, width=width, length=length)],
        sockets.through(sizes.grid, width=width, length=length, rise=rise),
        colliders=[Prism.from_side(*under(flight.ramp(length)), x=(0, width))],
        obstacles=_limits(sizes, flight, width),
    )


def _lower_half(flight: Flight, *, width: int, length: int, landing: Box) -> tuple[list[Box], list[Prism | Box]]:
    boxes = [Box((0, width), (0, top), span) for span, top in flight.treads(length)]
    return [*boxes, landing], [Prism.from_side(*under(flight.ramp(length)), x=(0, width)), landing]


def _upper_ramp(flight: Flight, *, length: int, start: int, direction: int, base: float) -> list[Cell]:
    line: list[Point2] = [(start + direction * along, round(base + y, 6)) for along, y in flight.ramp(length)]
    return under(line)


def l_shaped(sizes: Sizes, *, rise: int, width: int, **pitch: float) -> Piece:
    lower, upper = Flight.chosen(sizes, rise=rise, **pitch).halves()
    near = sizes.grid.whole(lower.run)
    out = sizes.grid.whole(width + upper.run) - width
    turn = (near, near + width)
    boxes, ramps = _lower_half(lower, width=width, length=near, landing=Box((0, width), (0, lower.rise), turn))
    boxes += (Box((width + a, width + b), (0, round(lower.rise + top, 6)), turn) for (a, b), top in upper.treads(out))
    ramps.append(Prism.from_front(*_upper_ramp(upper, length=out, start=width, direction=1, base=lower.rise), z=turn))
    middle = sizes.grid.middle(width)
    ends = Socket("bottom", (middle, 0, 0), "-z"), Socket("top", (width + out, rise, near + middle), "+x")
    return Piece([Blocks.of(*boxes)], ends, colliders=ramps, obstacles=_limits(sizes, lower, width))


def u_shaped(sizes: Sizes, *, rise: int, width: int, **pitch: float) -> Piece:
    lower, upper = Flight.chosen(sizes, rise=rise, **pitch).halves()
    near = sizes.grid.whole(lower.run)
    back = (width, 2 * width)
    landing = Box((0, 2 * width), (0, lower.rise), (near, near + width))
    boxes, ramps = _lower_half(lower, width=width, length=near, landing=landing)
    boxes += (Box(back, (0, round(lower.rise + top, 6)), (near - b, near - a)) for (a, b), top in upper.treads(near))
    ramps.append(Prism.from_side(*_upper_ramp(upper, length=near, start=near, direction=-1, base=lower.rise), x=back))
    middle = sizes.grid.middle(width)
    ends = Socket("bottom", (middle, 0, 0), "-z"), Socket("top", (width + middle, rise, 0), "-z")
    return Piece([Blocks.of(*boxes)], ends, colliders=ramps, obstacles=_limits(sizes, lower, width))


def recipes(sizes: Sizes) -> Iterator[Recipe]:
    storey = {"rise": sizes.storey, "width": sizes.stair_width}
    by_length = (*PITCH, "length")
    half = storey | {"rise": sizes.half_storey}
    yield Recipe("stairs_straight", "A straight flight up one storey", straight, storey, by_length)
    yield Recipe("stairs_half", "A straight flight up half a storey", straight, half, by_length)
    yield Recipe("stairs_l", "One storey, with a quarter turn toward +X", l_shaped, storey, PITCH)
    yield Recipe("stairs_u", "One storey, with a half turn toward +X", u_shaped, storey, PITCH)
