"""What the audit asks about a character, in the form that it asks."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Band
from gymgen.proof.audit.grades import Grades, graded, is_sure
from gymgen.proof.envelope import Envelope
from gymgen.world.geometry.mesh import Floats

SEAM_RADII = 1 / 15  # A step this low is a seam between meshes. The columns do not tell it from a slope.
STEEPEST_DEG = 88


def _gradient(degrees: float) -> float:
    return math.tan(math.radians(min(degrees, STEEPEST_DEG)))


@dataclass(frozen=True)
class Body:
    mover: Mover
    deepest_m: float  # The longest fall in the level.

    @property
    def radius_m(self) -> float:
        return self.mover.profile.radius

    @property
    def height_m(self) -> float:
        return self.mover.profile.height

    @cached_property
    def steps(self) -> Band:
        """One who can jump takes any sure step easily, since it is also a low ledge."""
        band = self.mover.band("step")
        easy_m = min(band.sure, self.mover.band("ledge").comfortable) if self.mover.can_jump else 0
        least_m = SEAM_RADII * self.radius_m
        return Band(max(least_m, band.comfortable, easy_m), max(least_m, band.sure), max(least_m, band.never))

    @cached_property
    def slopes(self) -> Band:
        """As gradients."""
        band = self.mover.band("slope")
        return Band(_gradient(band.comfortable), _gradient(band.sure), _gradient(band.never))

    @property
    def openings(self) -> Band:
        return self.mover.band("door")

    @property
    def standing_m(self) -> float:
        """The lowest ceiling that it surely stands under."""
        return self.mover.band("ceiling").sure

    @property
    def ceilings(self) -> Band:
        """At its lowest, crouched if it can."""
        return self.mover.crouch_band or self.mover.band("ceiling")

    def under(self, headroom_m: Floats, *, generous_m: Floats) -> Grades:
        """As on the sheet, it crouches only where it must."""
        standing = graded(self.mover.band("ceiling"), headroom_m, generous=generous_m)
        return np.where(is_sure(standing), standing, graded(self.ceilings, headroom_m, generous=generous_m))

    @property
    def widest_to_m(self) -> float:
        """The height up to which it has its full width, however it crouches."""
        rounding_m = self.radius_m if self.mover.profile.shape == "capsule" else 0
        return max(self.ceilings.never - rounding_m, self.ceilings.never / 2)

    @cached_property
    def recovery_m(self) -> float:
        """How far it can come back up after being forced below its take-off."""
        mover = self.mover
        return max(self.steps.never, mover.band("ledge").never - mover.jumps.highest_apex_m(mover.arc))

    @cached_property
    def surely(self) -> Envelope:
        return Envelope.of(self.mover, "sure", deepest_m=self.deepest_m)

    @cached_property
    def at_most(self) -> Envelope:
        return Envelope.of(self.mover, "never", deepest_m=self.deepest_m)
