"""Which flights pass between two walls that are too close together for the body.

`flight` follows the body as a thin pole, and leaves a trail of the points that it passed. Round each of those, this
looks for a wall that is too high to go over. From that wall it looks straight across the trail for another, and
measures the width between the two on the triangles.
"""

import math
from dataclasses import dataclass

import numpy as np

from gymgen.proof.audit.arrays import Array, Records
from gymgen.proof.audit.grades import ROUNDING_M
from gymgen.proof.audit.jumping.lines import STRIDE_CELLS
from gymgen.proof.audit.surface.columns import VOID
from gymgen.proof.audit.vectors import directions
from gymgen.proof.audit.walking.clearance import widths_between
from gymgen.proof.audit.walking.survey import Survey
from gymgen.world.geometry.mesh import Floats, Ints

# How far round a point the nearer wall is looked for. In a slit that is too narrow, it is within the body's radius of
# 2 cells. With less, such a slit is missed.
NEAR_WALL_CELLS = (1, 2)
_COMPASS = np.array([(math.cos(angle), math.sin(angle)) for angle in np.arange(8) * math.tau / 8])


@dataclass(frozen=True, eq=False)
class Trail(Records):
    """Points along flights, with the range of heights that the feet could be at there."""

    flight: Ints
    xz: Floats
    low_y: Floats
    high_y: Floats


def _first_walls(survey: Survey, trail: Trail, offsets: list[Floats]) -> Array:
    """Returns, for each point, the span of a wall too high to go over at the first offset that has one, or VOID."""
    body = survey.body
    walls = np.full(len(trail), VOID, np.int32)
    for offset in offsets:
        looking = np.flatnonzero(walls == VOID)
        space = survey.columns.space_at((trail.xz + offset)[looking], trail.low_y[looking] + body.shoulder_m)
        is_too_high = space.floor_y > trail.high_y[looking] + body.radius_m
        walls[looking] = np.where(is_too_high, space.span, VOID)
    return walls


def pinched_flights(survey: Survey, trail: Trail) -> Ints:
    """Returns the flight of each point of the trail at which the body cannot fit between the walls."""
    columns = survey.columns
    body = survey.body
    cell_m = survey.cell_m

    all_round = [direction * cells * cell_m for cells in NEAR_WALL_CELLS for direction in _COMPASS]
    near_walls = _first_walls(survey, trail, all_round)
    by_a_wall = trail[near_walls != VOID]
    near_walls = near_walls[near_walls != VOID]

    away = directions(by_a_wall.xz - columns.wall_xz(near_walls))
    across = [away * out_m for out_m in np.arange(cell_m / 2, body.openings.never, STRIDE_CELLS * cell_m)]
    far_walls = _first_walls(survey, by_a_wall, across)
    has_both = far_walls != VOID
    between_walls = by_a_wall[has_both]

    width_m = widths_between(
        columns,
        near_walls[has_both],
        far_walls[has_both],
        bottom_y=between_walls.low_y + body.shoulder_m / 2,
        top_y=between_walls.high_y + body.shoulder_m,
    )
    return between_walls.flight[width_m < body.openings.never - ROUNDING_M]
