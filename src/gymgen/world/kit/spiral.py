"""Spiral stairs. The kit's is three quarters of a turn round a column, with a landing over the entrance."""

from collections.abc import Iterator

from gymgen.character.metrics.sizes import Sizes
from gymgen.character.motion.tiers import Obstacle
from gymgen.world.geometry.solids import Box, Solid
from gymgen.world.kit.flight import PITCH, Flight
from gymgen.world.kit.helix import QUARTER_DEG, Helix
from gymgen.world.kit.piece import Piece, Recipe, Socket, require
from gymgen.world.kit.placement import FACINGS

TURN_DEG = 270
LEAST_TURN_DEG = 15


def _limits(sizes: Sizes, helix: Helix) -> list[Obstacle]:
    return [helix.flight.obstacle(sizes), Obstacle("corridor", sizes.grid.metres(helix.outer - helix.inner))]


def _round_a_column(sizes: Sizes, helix: Helix) -> Piece:
    rise = helix.flight.rise
    width = helix.outer - helix.inner
    require(rise > sizes.slab, "a rise greater than the floor's thickness")
    fixed: list[Solid] = [helix.column(), Box((0, helix.outer), (rise - sizes.slab, rise), (0, width))]
    middle = sizes.grid.middle(width)
    return Piece(
        [*fixed, *helix.steps()],
        (Socket("bottom", (middle, 0, 0), "-z"), Socket("top", (0, rise, middle), "-x")),
        colliders=[*fixed, *helix.ramp()],
        obstacles=[*_limits(sizes, helix), Obstacle("ceiling", sizes.grid.metres(rise - sizes.slab))],
    )


def _free_standing(sizes: Sizes, helix: Helix) -> Piece:
    """Just the steps. The top has a socket only where it faces along an axis."""
    flight = helix.flight
    radius = helix.outer - sizes.grid.middle(helix.outer - helix.inner)
    x, z = helix.rim(radius, 0)
    top_x, top_z = helix.rim(radius, helix.segments)
    ends = [Socket("bottom", (x, 0, z), "-z")]
    quarters, left_over = divmod(helix.turn_deg, QUARTER_DEG)
    if not left_over:
        ends.append(Socket("top", (top_x, flight.rise, top_z), FACINGS[round(quarters) % 4]))
    limits = _limits(sizes, helix)
    if helix.turn_deg > TURN_DEG:  # It passes over its own start.
        headroom = flight.rise * min(1, 360 / helix.turn_deg) - flight.height(2)
        require(headroom > 0, "more than two steps to a turn")
        limits.append(Obstacle("ceiling", sizes.grid.metres(headroom)))
    return Piece(helix.steps(), ends, colliders=helix.ramp(), obstacles=limits)


def spiral(sizes: Sizes, *, rise: int, width: int, angle: float, **pitch: float) -> Piece:
    flight = Flight.chosen(sizes, rise=rise, **pitch)
    require(
        LEAST_TURN_DEG <= angle <= max(TURN_DEG, QUARTER_DEG * flight.steps),
        "an angle of 15 degrees or more, and of at most 90 to a step",
    )
    helix = Helix.of(sizes, flight, width=width, turn_deg=angle)
    return _round_a_column(sizes, helix) if angle == TURN_DEG else _free_standing(sizes, helix)


def recipes(sizes: Sizes) -> Iterator[Recipe]:
    usual = {"rise": sizes.storey, "width": sizes.stair_width, "angle": TURN_DEG}
    yield Recipe("stairs_spiral", "One storey round a column, leaving toward -X", spiral, usual, PITCH)
