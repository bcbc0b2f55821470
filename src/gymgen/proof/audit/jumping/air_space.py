"""What is in the way of a sure jump: under it, over it, and above its landing.

Each question is put to the triangles, over strips that are as wide as the body, so the answers are exact.
"""

from typing import NamedTuple

import numpy as np

from gymgen.proof.audit.arrays import Flags
from gymgen.proof.audit.jumping.lines import LARGEST_BUMP_M, JumpLines
from gymgen.proof.audit.surface.faces import HAIR_M, Strips
from gymgen.proof.audit.vectors import NO_LENGTH, leftward, xz_of
from gymgen.proof.audit.walking.body import Body
from gymgen.proof.audit.walking.survey import Survey
from gymgen.proof.envelope import FLAT_M
from gymgen.world.geometry.mesh import Floats, Ints

# How far past its take-off a jump is still over its own floor, as it is where it leaves an edge at a slant. Too low,
# and that floor is an obstacle. Too high, and a low one is missed.
OWN_FLOOR_RADII = 1.5
# On a slope, that floor may be above the take-off by this many cells' tilt. With less, a slope is its own obstacle.
OWN_FLOOR_TILTS = 5
SQUARE_RADII = 0.7  # Half the side of the square that fits in the body's circle. Over 0.707, its corners stick out.
# Half the width of the narrowest floor that is sure. Too low, and the top of a fence is a run-up. Too high, and a beam
# is not.
FOOTHOLD_RADII = 0.15
# How far over and under the grid's floor the real one is looked for. Too low, and slopes have none. Too high, and a
# lower floor is taken for it.
FLOOR_SEARCH_CELLS = 2


class Obstructions(NamedTuple):
    """What each of some jumps must pass between."""

    highest_y: Floats  # The highest thing to be cleared, which is at least the landing.
    ceiling_y: Floats  # The lowest thing overhead, or infinity.
    deadly_y: Floats  # The highest deadly thing that is near enough under it to matter, or minus infinity.
    deadly_ceiling_y: Floats  # The lowest deadly thing overhead, or infinity.


def _swept_half_width_m(body: Body) -> float:
    """Returns half the width that the body needs. It is a little short, so that a sure opening does not touch it."""
    return body.openings.sure / 2 - FLAT_M


def _strips_along(lines: JumpLines, from_m: Floats, to_m: Floats) -> Strips:
    return Strips(lines.xz_at(from_m), lines.heading, np.maximum(to_m - from_m, HAIR_M))


def obstructions(
    survey: Survey, lines: JumpLines, *, before_m: Floats, after_m: Floats, landing_y: Floats
) -> Obstructions:
    """Returns what is under and over each line, from `before_m` before its take-off to `after_m` after its gap."""
    body = survey.body
    take_off_y = lines.take_off_y(survey.columns)
    own_floor_ends_m = np.minimum(OWN_FLOOR_RADII * body.radius_m, np.maximum(lines.gap_m, 0) + after_m / 2)
    at_take_off = _strips_along(lines, -before_m, own_floor_ends_m)
    onward = _strips_along(lines, own_floor_ends_m, lines.gap_m + after_m)
    split_y = np.maximum(take_off_y, landing_y) + body.height_m / 2
    to_y = take_off_y + body.ledges.never + body.standing_m
    # The ground at the take-off is cleared by any jump, so only what stands up from it counts. Nothing counts that is
    # no higher than the landing. Leaving such faces out saves most of the work.
    own_floor_y = take_off_y + LARGEST_BUMP_M + OWN_FLOOR_TILTS * survey.columns.tilt_m(lines.source)
    counts_from_y = np.concatenate([np.maximum(own_floor_y, landing_y), landing_y + NO_LENGTH])
    floors_y, ceilings_y = survey.columns.faces.floors_and_ceilings(
        Strips.joined([at_take_off, onward]),
        half_width_m=_swept_half_width_m(body),
        from_y=np.minimum(counts_from_y, np.tile(split_y, 2)),
        split_y=np.tile(split_y, 2),
        to_y=np.tile(to_y, 2),
    )
    at_take_off_y, onward_y = floors_y.reshape(2, -1)
    standing_up_y = np.where(at_take_off_y > own_floor_y, at_take_off_y, -np.inf)
    highest_y = np.maximum(np.maximum(onward_y, standing_up_y), landing_y)

    deadly_y = np.full(len(lines), -np.inf)
    deadly_ceiling_y = np.full(len(lines), np.inf)
    if deadly := survey.columns.faces.deadly:
        from_y = np.minimum(take_off_y, landing_y) - body.radius_m
        whole = _strips_along(lines, np.zeros(len(lines)), lines.gap_m + after_m)
        deadly_y, deadly_ceiling_y = deadly.floors_and_ceilings(
            whole, half_width_m=_swept_half_width_m(body), from_y=from_y, split_y=split_y, to_y=to_y
        )
        deadly_y[deadly_y < from_y] = -np.inf
    return Obstructions(highest_y, ceilings_y.reshape(2, -1).min(axis=0), deadly_y, deadly_ceiling_y)


def can_come_down(survey: Survey, feet: Floats, heading: Floats, *, from_y: Floats) -> Flags:
    """Returns whether a body can come straight down from a height onto each of some (n, 3) places.

    Its circle is tried as the square that fits inside it. For a real fall, its two diameters are tried as well.
    """
    body = survey.body
    waist_y = np.maximum(from_y, feet[:, 1]) + body.height_m / 2
    highest_ground_y = feet[:, 1] + body.steps.sure + body.radius_m * body.slopes.sure

    def is_clear(rows: Ints, along: Floats, *, half_length_m: float, half_width_m: float) -> Flags:
        """Returns whether a rectangle round each of those places has nothing in it from the ground to the waist."""
        strips = Strips(xz_of(feet)[rows] - along * half_length_m, along, np.full(len(rows), 2 * half_length_m))
        floor_y, _ = survey.columns.faces.floors_and_ceilings(
            strips, half_width_m=half_width_m, from_y=highest_ground_y[rows], split_y=waist_y[rows], to_y=waist_y[rows]
        )
        return floor_y <= highest_ground_y[rows]

    half_side_m = SQUARE_RADII * body.radius_m
    is_open = is_clear(np.arange(len(feet)), heading, half_length_m=half_side_m, half_width_m=half_side_m)
    falls = np.flatnonzero(is_open & (from_y > highest_ground_y))
    for diameter in (heading[falls], leftward(heading[falls])):
        is_open[falls] &= is_clear(falls, diameter, half_length_m=_swept_half_width_m(body), half_width_m=FLAT_M)
    return is_open


def real_floor_y(survey: Survey, feet: Floats, heading: Floats) -> Floats:
    """Returns the height of the triangles at each of some (n, 3) places, or minus infinity if there is no foothold.

    Cells go on past a floor's real edge, so by them alone a line could run beside the floor, over nothing. A foothold
    has floor a little to each side of the line.
    """
    aside = leftward(heading) * FOOTHOLD_RADII * survey.body.radius_m
    left_and_right = np.concatenate([xz_of(feet) + aside, xz_of(feet) - aside])
    spots = Strips(left_and_right, np.tile(heading, (2, 1)), np.full(len(left_and_right), HAIR_M))
    search_m = FLOOR_SEARCH_CELLS * survey.cell_m
    lowest_y = np.tile(feet[:, 1], 2) - search_m
    highest_y = np.tile(feet[:, 1], 2) + search_m
    floors_y, _ = survey.columns.faces.floors_and_ceilings(
        spots, half_width_m=HAIR_M, from_y=lowest_y, split_y=highest_y, to_y=highest_y
    )
    floors_y[floors_y < lowest_y] = -np.inf
    return np.asarray(floors_y.reshape(2, -1).mean(axis=0))
