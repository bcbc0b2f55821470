"""The level as one character finds it on foot: all that this stage works out, in one value.

It also answers where a body ends that is put at a point, which is how starts, goals and connectors find their floors.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gymgen.character.motion.mover import Mover
from gymgen.proof.audit.arrays import Array, Flags
from gymgen.proof.audit.grades import ROUNDING_M, is_sure
from gymgen.proof.audit.surface.air import air_spaces
from gymgen.proof.audit.surface.columns import VOID, Columns
from gymgen.proof.audit.vectors import NO_LENGTH, lengths, xz_of
from gymgen.proof.audit.walking.body import Body
from gymgen.proof.audit.walking.clearance import Clearance, clearance_of
from gymgen.proof.audit.walking.ground import Ground, ground_of
from gymgen.proof.audit.walking.patches import NOWHERE, Patches, patches_of
from gymgen.proof.audit.walking.slides import resting_spans_of
from gymgen.world.geometry.mesh import Floats, Ints

# How far under its floor a marker may be, in body heights. Too low, and a carelessly placed start falls through the
# level. Too high, and one under a table is put on top of it.
SUNKEN_HEIGHTS = 1 / 3
# How far from a point a floor is looked for. Too low, and a start against a wall has none. Too high, and it may be
# moved through that wall.
NEARBY_RADII = 2


@dataclass(frozen=True, eq=False)
class Survey:
    columns: Columns
    body: Body
    ground: Ground
    clearance: Clearance
    patches: Patches
    use_of_walls: str  # What the character does on a wall to get higher, which is not searched. It may be empty.

    @classmethod
    def of(cls, columns: Columns, mover: Mover, *, stands_on_backs: bool) -> "Survey":
        body = Body(mover.bounded, columns.height_m)
        ground = ground_of(columns, body, stands_on_backs=stands_on_backs)
        clearance = clearance_of(columns, ground, body)
        patches = patches_of(columns, ground, clearance, body)
        return cls(columns, body, ground, clearance, patches, mover.use_of_walls)

    @property
    def cell_m(self) -> float:
        return self.columns.cell_m

    @cached_property
    def resting_spans(self) -> Array:
        """By span, the one that a body put there ends on: itself, or the foot of a steep slope."""
        return resting_spans_of(self.columns, self.ground, self.patches, self.body)

    @cached_property
    def air(self) -> Ints:
        """By span, a number shared by those with no wall between their open spaces. That of VOID is the outside's."""
        return air_spaces(self.columns, body_height_m=self.body.height_m)

    @cached_property
    def region_m2(self) -> Floats:
        """By patch, the area of its whole region."""
        return self.patches.region_cells * self.cell_m**2

    @cached_property
    def level_cells(self) -> Floats:
        """By patch, how many of the spans that it covers are surely a floor, by their slope and their headroom."""
        is_floor = is_sure(np.maximum(self.ground.footing, self.ground.overhead)) & self.ground.can_rest
        return self.patches.cells_where(is_floor)

    @cached_property
    def fitting_cells(self) -> Floats:
        """By patch, on how many of its spans the body surely fits."""
        return self.patches.cells_where(self.fits(slice(None)))

    def fits(self, spans: Array | slice) -> Flags:
        """Returns whether the body can surely be on each span, if only crouched."""
        return is_sure(self.patches.span_grades[spans])

    def stands(self, spans: Array) -> Flags:
        """Returns whether the body can surely stand upright on each span."""
        return self.fits(spans) & (self.columns.headroom_m(spans) >= self.body.standing_m - ROUNDING_M)

    def cramped_by_m(self, spans: Array) -> Array:
        """Returns how much narrower than comfortable it is at each span, or 0."""
        return np.asarray(np.maximum(self.body.openings.comfortable - self.clearance.width_m[spans], 0))

    def floors_under(self, point: Floats) -> tuple[Ints, Floats]:
        """Drops a body from each cell near a point. Returns the spans that it ends on, and how far aside it began."""
        within_m = NEARBY_RADII * self.body.radius_m
        within_cells = np.ceil(within_m / self.cell_m)
        along_axis_m = np.arange(-within_cells, within_cells + 1) * self.cell_m
        offsets = np.stack(np.meshgrid(along_axis_m, along_axis_m), axis=-1).reshape(-1, 2)
        offsets = offsets[lengths(offsets) <= within_m + NO_LENGTH]

        from_y = point[1] + SUNKEN_HEIGHTS * self.body.height_m
        space = self.columns.space_at(xz_of(point) + offsets, np.full(len(offsets), from_y))
        spans = self.resting_spans[space.span]
        is_in_the_open = space.floor_y <= from_y
        has_floor = is_in_the_open & (self.patches.covering[spans] != NOWHERE)
        return spans[has_floor].astype(np.int64), lengths(offsets[has_floor])

    def landing(self, point: Floats) -> int:
        """Returns the span that a body ends on if it is put at a point and falls, or VOID if it can stand on none."""
        spans, aside_m = self.floors_under(point)
        if not len(spans):
            return VOID
        radius_m = self.body.radius_m
        step_m = self.body.steps.sure
        tops_y = self.columns.top_y[spans]

        # The highest floor under any part of the body stops it.
        is_underfoot = (aside_m <= aside_m.min() + radius_m / 2) & (tops_y <= point[1] + step_m)
        stopped_y = tops_y[is_underfoot].max() if is_underfoot.any() else tops_y[aside_m.argmin()]

        # At about that height it takes the nearest span, but moves up to a radius more to one where it surely fits.
        is_at_that_height = np.abs(tops_y - stopped_y) <= step_m + radius_m
        costs_m = aside_m + np.where(self.fits(spans), 0, radius_m)
        return int(spans[np.where(is_at_that_height, costs_m, np.inf).argmin()])
