"""Spiral stairs: three quarters of a turn round a column, with a landing over the entrance."""

import math
from collections.abc import Iterator

from gymgen.character.metrics.sizes import Sizes
from gymgen.character.motion.tiers import Obstacle
from gymgen.world.geometry.solids import Box, Cell, Plate, Point, Point2, Prism, Solid
from gymgen.world.kit.flight import Flight
from gymgen.world.kit.piece import Piece, Recipe, Socket, require

TURN_RAD = 1.5 * math.pi
FEWEST_SEGMENTS = 12


def spiral(sizes: Sizes, *, rise: int, width: int) -> Piece:
    require(rise > sizes.slab, "a rise greater than the floor's thickness")
    flight = Flight.climbing(rise, sizes)
    # Steps are cut into segments, a multiple of three in all, so that the rim touches each side of the footprint.
    cuts = next(
        n for n in range(1, 3 * FEWEST_SEGMENTS) if n * flight.steps % 3 == 0 and n * flight.steps >= FEWEST_SEGMENTS
    )
    count = cuts * flight.steps
    # The inner edge is the steepest line up, so that is where the tread has its full depth.
    outer = sizes.grid.whole(flight.tread / cuts / math.sin(TURN_RAD / count) + width)
    inner = outer - width

    def rim(radius: float, segment: int) -> Point2:
        angle = TURN_RAD * segment / count
        return round(outer - radius * math.cos(angle), 6), round(outer + radius * math.sin(angle), 6)

    def ramp(radius: float, segment: int) -> Point:
        x, z = rim(radius, segment)
        return x, round(rise * segment / count, 6), z

    def wedge(i: int) -> Cell:
        return rim(inner, i), rim(outer, i), rim(outer, i + 1), rim(inner, i + 1)

    # The column is square in the entrance's quarter, to line the way in and the way out.
    column = Prism.from_above([*(rim(inner, i) for i in range(count + 1)), (width, width)], y=(0, rise))
    landing = Box((0, outer), (rise - sizes.slab, rise), (0, width))
    solids: list[Solid] = [column, landing]
    colliders = solids.copy()
    for step in range(flight.steps):
        cells = map(wedge, range(step * cuts, (step + 1) * cuts))
        solids.append(Prism.from_above(*cells, y=(flight.height(max(0, step - 1)), flight.height(step + 1))))
    for i in range(count):
        a, b, c, d = ramp(inner, i), ramp(outer, i), ramp(outer, i + 1), ramp(inner, i + 1)
        colliders += (Plate(top, flight.height(1)) for top in ((a, b, c), (a, c, d)))
    middle = sizes.grid.middle(width)
    return Piece(
        solids,
        (Socket("bottom", (middle, 0, 0), "-z"), Socket("top", (0, rise, middle), "-x")),
        colliders=colliders,
        obstacles=[
            flight.obstacle(sizes),
            Obstacle("corridor", sizes.grid.metres(width)),
            Obstacle("ceiling", sizes.grid.metres(rise - sizes.slab)),
        ],
    )


def recipes(sizes: Sizes) -> Iterator[Recipe]:
    usual = {"rise": sizes.storey, "width": sizes.stair_width}
    yield Recipe("stairs_spiral", "One storey round a column, leaving toward -X", spiral, usual)
