"""The level as one character finds it on foot."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gymgen.character.motion.mover import Mover
from gymgen.proof.audit.arrays import Array, Flags, lengths
from gymgen.proof.audit.grades import ROUNDING_M, is_sure
from gymgen.proof.audit.surface.columns import VOID, Columns
from gymgen.proof.audit.walking.body import Body
from gymgen.proof.audit.walking.clearance import Room, room_of
from gymgen.proof.audit.walking.ground import Ground, ground_of
from gymgen.proof.audit.walking.patches import NOWHERE, Patches, patches_of
from gymgen.proof.audit.walking.slides import rests_of
from gymgen.world.geometry.mesh import Floats, Ints

SUNKEN = 1 / 3  # Of the body's height: how far under its floor a marker may be.


@dataclass(frozen=True)
class Survey:
    columns: Columns
    body: Body
    ground: Ground
    room: Room
    patches: Patches

    @classmethod
    def of(cls, columns: Columns, mover: Mover) -> "Survey":
        body = Body(mover.bounded, columns.height_m)
        ground = ground_of(columns, body)
        room = room_of(columns, ground, body)
        return cls(columns, body, ground, room, patches_of(columns, ground, room, body))

    @property
    def cell_m(self) -> float:
        return self.columns.cell_m

    def fits(self, spans: Array | slice) -> Flags:
        """Whether the body can surely be there, if only crouched."""
        return is_sure(self.patches.grades[spans])

    def stands(self, spans: Array) -> Flags:
        return self.fits(spans) & (self.columns.headroom_m(spans) >= self.body.standing_m - ROUNDING_M)

    @cached_property
    def rests(self) -> Array:
        """By span, the one that a body put there ends on: itself, or the foot of a steep slope."""
        return rests_of(self.columns, self.ground, self.patches, self.body)

    def under(self, point: Floats, *, within_m: float) -> tuple[Ints, Floats]:
        """The spans that a body would come down on from round a point, and how far each is from it in plan."""
        steps = np.arange(-np.ceil(within_m / self.cell_m), np.ceil(within_m / self.cell_m) + 1) * self.cell_m
        offsets = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
        offsets = offsets[lengths(offsets) <= within_m + 1e-9]
        slot = self.columns.at(point[::2] + offsets, np.full(len(offsets), point[1] + SUNKEN * self.body.height_m))
        spans = self.rests[slot.span]
        is_open = (self.patches.covering[spans] != NOWHERE) & (slot.floor <= point[1] + SUNKEN * self.body.height_m)
        return spans[is_open].astype(np.int64), lengths(offsets[is_open])

    def landing(self, point: Floats) -> int:
        """Where a body ends that is put at a point and falls straight down. VOID if it has nowhere to stand."""
        spans, apart_m = self.under(point, within_m=2 * self.body.radius_m)
        if not len(spans):
            return VOID
        # Whatever is under any part of the body stops it.
        tops = self.columns.top[spans]
        is_caught = (apart_m <= apart_m.min() + self.body.radius_m / 2) & (tops <= point[1] + self.body.steps.sure)
        highest_m = tops[is_caught].max() if is_caught.any() else tops[apart_m.argmin()]
        is_alike = np.abs(tops - highest_m) <= self.body.steps.sure + self.body.radius_m
        costs = np.where(is_alike, apart_m + self.body.radius_m * ~self.fits(spans), np.inf)
        return int(spans[costs.argmin()])
