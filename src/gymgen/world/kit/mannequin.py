"""A figure of the character's exact height, on a disc of its exact radius. It faces +Z, and does not collide."""

import math

from gymgen.character.metrics.rules.openings import CROUCHED
from gymgen.character.profile.schema import Profile
from gymgen.core.grid import Grid
from gymgen.world.geometry.blocks import Blocks
from gymgen.world.geometry.solids import Box, Prism
from gymgen.world.kit.piece import Piece

DISC_SIDES = 16
DISC_HEIGHT = 0.012
# Boxes as (x, y, z) spans: x and z in radii from the middle, y in heights. Those off the middle are mirrored.
Part = tuple[tuple[float, float], tuple[float, float], tuple[float, float]]
STANDING: tuple[Part, ...] = (
    ((0.08, 0.5), (DISC_HEIGHT, 0.05), (-0.25, 0.6)),  # foot
    ((0.08, 0.5), (0.05, 0.48), (-0.25, 0.25)),  # leg
    ((-0.5, 0.5), (0.48, 0.83), (-0.35, 0.35)),  # trunk
    ((-0.9, 0.9), (0.76, 0.83), (-0.25, 0.25)),  # shoulders
    ((0.62, 0.9), (0.44, 0.76), (-0.2, 0.2)),  # arm
    ((-0.15, 0.15), (0.83, 0.87), (-0.15, 0.15)),  # neck
    ((-0.32, 0.32), (0.87, 1), (-0.32, 0.32)),  # head
    ((-0.25, 0.25), (0.92, 0.96), (0.32, 0.48)),  # visor
)
CROUCHING: tuple[Part, ...] = (
    ((0.08, 0.5), (DISC_HEIGHT, 0.3), (0.4, 0.8)),  # shin
    ((0.08, 0.5), (0.22, 0.36), (-0.7, 0.8)),  # thigh
    ((-0.5, 0.5), (0.22, 0.72), (-0.7, 0)),  # trunk
    ((-0.88, 0.88), (0.61, 0.72), (-0.45, -0.05)),  # shoulders
    ((0.6, 0.88), (0.42, 0.61), (-0.45, -0.05)),  # arm
    ((0.6, 0.88), (0.42, 0.51), (-0.05, 0.45)),  # forearm
    ((-0.15, 0.15), (0.72, 0.78), (-0.35, -0.05)),  # neck
    ((-0.32, 0.32), (0.78, 1), (-0.45, 0.2)),  # head
    ((-0.25, 0.25), (0.86, 0.93), (0.2, 0.36)),  # visor
)


def footprint(profile: Profile, grid: Grid) -> int:
    return grid.at_least(2 * profile.radius)


def mannequin(profile: Profile, grid: Grid, *, crouched: bool = False) -> Piece:
    height = grid.counts((profile.crouch_height or CROUCHED * profile.height) if crouched else profile.height)
    radius = grid.counts(profile.radius)
    middle = footprint(profile, grid) / 2

    def across(a: float, b: float) -> tuple[float, float]:
        return round(middle + radius * a, 6), round(middle + radius * b, 6)

    boxes = [
        Box(across(*span), (round(height * low, 6), round(height * high, 6)), across(*z))
        for x, (low, high), z in (CROUCHING if crouched else STANDING)
        for span in dict.fromkeys((x, (-x[1], -x[0])))
    ]
    ring = [across(math.cos(a), math.sin(a)) for a in (math.tau * side / DISC_SIDES for side in range(DISC_SIDES))]
    disc = Prism.from_above(ring, y=(0, boxes[0].y[0]))
    return Piece(
        [disc, Blocks.of(*boxes)],
        material="mannequin",
        is_solid=False,
        id="mannequin_crouched" if crouched else "mannequin",
        summary=f"The character {'crouched' if crouched else 'standing'}, for scale",
    )
